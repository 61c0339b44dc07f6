"""Have lxml judge whether a file is well formed, and read its prolog. Nothing outside the file is read."""

import re
from typing import Any, NamedTuple

from lxml import etree

from ..errors import InputError
from .reader import MAX_PIECE
from .stream import Stream

_SAFE: dict[str, Any] = {"resolve_entities": False, "load_dtd": False, "no_network": True}
_MARKED = ("UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE")
#: The bytes that cannot spoil a value or a word. Line feeds are left out, to be counted.
_HARMLESS = bytes(byte for byte in b"\t\r" + bytes(range(32, 256)) if byte not in b"<&]\xef")
_SOUND_REFERENCE = re.compile(rb"&(?:amp|quot|lt|gt|apos|#(?:3[2-9]|[4-9]\d|[1-9]\d\d\d?));")


class Prolog(NamedTuple):
    encoding: str
    #: The replacement text of each internal entity.
    entities: dict[str, str]
    #: The root's namespace, and the prefixes that it declares.
    namespace: str
    prefixes: dict[str | None, str]


class _NoEvents:
    def close(self) -> None:
        pass


def _parser(**options: Any) -> Any:
    return etree.XMLParser(target=_NoEvents(), **_SAFE, **options)  # type: ignore[call-overload]


def _feed(parser: Any, data: bytes) -> None:
    parser.feed(data)
    # With no tree to build, lxml only logs an undeclared prefix or entity. An entity that an
    # external DTD may declare has a type of its own.
    for entry in parser.feed_error_log.filter_from_errors():
        if entry.type != etree.ErrorTypes.WAR_UNDECLARED_ENTITY:
            raise etree.XMLSyntaxError(entry.message, entry.type, entry.line, entry.column)


def read_prolog(stream: Stream) -> Prolog:
    """Looks as far as the root's start tag, and leaves the stream unread."""
    size = 2048
    # A byte-order mark names the encoding, but lxml passes on only what a declaration says.
    marked = next((name for name in _MARKED if stream.head.startswith("\ufeff".encode(name))), None)
    skip = len("\ufeff".encode(marked)) if marked else 0
    while True:
        more = len(stream.head) > size or stream.look(size)
        parser = etree.XMLPullParser(["start"], encoding=marked, **_SAFE)
        try:
            parser.feed(stream.head[skip:size])
            if any(parser.read_events()):
                break
            if not more or size > MAX_PIECE:
                parser.close()
                break
        except etree.XMLSyntaxError as error:
            raise _malformed(stream.name, error) from None
        size *= 2
    # Only a finished parse reports the encoding, so this one is told to overlook the missing end.
    root = etree.fromstring(stream.head[skip:size], etree.XMLParser(recover=True, encoding=marked, **_SAFE))
    info = root.getroottree().docinfo
    declared = info.internalDTD.iterentities() if info.internalDTD else ()
    entities = {entity.name: entity.content for entity in declared if entity.content is not None}
    return Prolog(marked or info.encoding or "utf-8", entities, etree.QName(root).namespace or "", root.nsmap)


class Checker:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._parser = _parser(encoding="utf-8")

    def check(self, text: bytes, between: bytes | None, tokens: int) -> int:
        """Check the next piece of the file, and count its lines.

        `between` is the piece without its tokens, given where every token was a plain word in a
        layout that lxml has passed. Such tokens can be wrong only in their characters. If those are sound,
        lxml is spared the tokens, which would take it as long as the rest of a merge.
        """
        telling = text.translate(None, _HARMLESS)
        lines = telling.count(b"\n")
        if (
            between is not None
            and self._stream.seekable
            and telling.count(b"<") == between.count(b"<") + 2 * tokens
            and _sound_characters(text, telling.translate(None, b"<\n"))
        ):
            text = between
        try:
            _feed(self._parser, text)
        except etree.XMLSyntaxError as error:
            raise self._locate(error) from None
        return lines

    def finish(self) -> None:
        try:
            self._parser.close()
        except etree.XMLSyntaxError as error:
            raise self._locate(error, "the XML is cut off") from None

    def _locate(self, error: etree.XMLSyntaxError, cause: str = "") -> InputError:
        """The parser has not seen every token, so a second one finds the error's true line and column."""
        if self._stream.seekable:
            parser = _parser()
            try:
                for data in self._stream.again():
                    _feed(parser, data)
                parser.close()
            except etree.XMLSyntaxError as exact:
                error = exact
        return _malformed(self._stream.name, error, cause)


def _sound_characters(text: bytes, telling: bytes) -> bool:
    try:
        text.decode()
    except UnicodeDecodeError:
        return False
    start = -1
    for _ in range(telling.count(b"&")):
        start = text.find(b"&", start + 1)
        if not _SOUND_REFERENCE.match(text, start):
            return False
    return not (
        telling.translate(None, b"&]\xef")
        or (b"]]" in telling and b"]]>" in text)
        or (b"\xef" in telling and re.search(b"\xef\xbf[\xbe\xbf]", text))
    )


def _malformed(name: str, error: etree.XMLSyntaxError, cause: str = "") -> InputError:
    line, column = error.position
    detail = re.sub(r"\s*, line \d+, column \d+$", "", error.msg)
    if "ncoding" in detail:
        cause = "the bytes do not fit the encoding, which is UTF-8 unless the XML declaration names another"
    return InputError(f"{name}:{max(line, 1)}:{max(column, 1)}: {cause or 'malformed XML'}: {detail}")
