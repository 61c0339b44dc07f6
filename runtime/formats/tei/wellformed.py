"""Have lxml judge whether a file is well formed, and read its prolog. Nothing outside the file is read."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from lxml import etree

from ...errors import InputError, not_text
from ..reader import MAX_PIECE
from ..stream import Stream
from ..unread import refuse_root
from .patterns import OPAQUE_MARKUP

_SAFE: dict[str, Any] = {"resolve_entities": False, "load_dtd": False, "no_network": True}
_MARKED = ("UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE")
#: The bytes that cannot spoil a value or a word. Line feeds are left out, to be counted.
_HARMLESS = bytes(byte for byte in b"\t\r" + bytes(range(32, 256)) if byte not in b"<&]\xef")
_SOUND_REFERENCE = re.compile(rb"&(?:amp|quot|lt|gt|apos|#(?:3[2-9]|[4-9]\d|[1-9]\d\d\d?));")


class Prolog(NamedTuple):
    #: The replacement text of each internal entity.
    entities: dict[str, str]
    #: The root's namespace, and the prefixes that it declares.
    namespace: str
    prefixes: dict[str | None, str]
    has_doctype: bool
    #: The replacement texts of the parameter entities, which have names of their own.
    parameters: list[str]


class _NoEvents:
    def close(self) -> None:
        pass


#: A parser is a cycle with large buffers, of which Python's collector is unaware, so each is used again.
_IDLE: list[Any] = []


def _parser(**options: Any) -> Any:
    return etree.XMLParser(target=_NoEvents(), **_SAFE, **options)  # type: ignore[call-overload]


def _raise_logged(log: Any) -> None:
    """With no tree to build, lxml only logs some errors, such as an undeclared prefix."""
    for entry in log.filter_from_errors():
        # This one means that an external DTD may declare the entity.
        if entry.type != etree.ErrorTypes.WAR_UNDECLARED_ENTITY:
            raise etree.XMLSyntaxError(entry.message, entry.type, entry.line, entry.column)


def read_prolog(stream: Stream) -> Prolog:
    """Looks a little past the root's start tag, sets the stream's encoding, and leaves it unread."""
    # A byte-order mark names the encoding, but lxml passes on only what a declaration says.
    marked = next((name for name in _MARKED if stream.head.startswith("\ufeff".encode(name))), None)
    skip = len("\ufeff".encode(marked)) if marked else 0
    lenient = etree.XMLParser(recover=True, encoding=marked, **_SAFE)
    size = 512
    try:
        while True:
            more = (len(stream.head) > size or stream.look(size)) and size < MAX_PIECE
            root: Any = etree.fromstring(stream.head[skip:size], lenient)
            if root is not None and (len(root) or not more):
                break
            if not more:
                root = etree.fromstring(stream.head[skip:], etree.XMLParser(encoding=marked, **_SAFE))
                break
            size *= 2
    except etree.XMLSyntaxError as error:
        raise _malformed(stream.name, error) from None
    info = root.getroottree().docinfo
    declared = info.internalDTD.iterentities() if info.internalDTD else ()
    try:
        refuse_root(str(root.tag).rpartition("}")[2], stream.name)
        encoding, namespace = marked or info.encoding or "utf-8", root.nsmap.get(root.prefix, "")
        stream.use_encoding(encoding)
        entities, parameters = _by_kind([(entity.name, entity.content) for entity in declared], stream)
        return Prolog(entities, namespace, root.nsmap, bool(info.doctype), parameters)
    except UnicodeDecodeError:
        # The lenient parser let a forbidden character into a declaration.
        first = lenient.error_log[0]
        logged = etree.XMLSyntaxError(first.message, first.type, first.line, first.column)
        raise _malformed(stream.name, logged) from None


def _by_kind(declared: list[tuple[str, str | None]], stream: Stream) -> tuple[dict[str, str], list[str]]:
    """The internal general entities, and the parameter ones. lxml lists both in order, unmarked."""
    head = stream.head.decode(stream.encoding, "replace").encode() if declared else b""
    first_is_parameter: dict[str, bool] = {}
    for markup in re.findall(OPAQUE_MARKUP, head):
        if found := re.match(rb"<!ENTITY\s++(%\s++)?(\S++)", markup):
            first_is_parameter.setdefault(found[2].decode(), bool(found[1]))
    general, parameters, seen = {}, [], set()
    for name, text in declared:
        is_parameter = first_is_parameter.get(name, False) != (name in seen)
        seen.add(name)
        if text is not None and is_parameter:
            parameters.append(text)
        elif text is not None:
            general[name] = text
    return general, parameters


class Checker:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        try:
            self._parser = _IDLE.pop()
        except IndexError:
            self._parser = _parser(encoding="utf-8")
        self._at_start = True
        self._line = 1

    def check(self, text: bytes, between: bytes, tokens: int, familiar: int) -> int:
        """Check the next piece of the file, and count its lines.

        `between` is the piece without those of its `tokens` that are `familiar`: plain words in a layout
        that lxml has passed. Those can be wrong only in their characters. If these are sound, lxml is
        spared such tokens, which would take it as long as the rest of a merge.
        """
        telling = text.translate(None, _HARMLESS)
        lines = telling.count(b"\n")
        try:
            # The feed parser may lag behind its input, and the reader must not go on with bad bytes.
            text.decode()
        except UnicodeDecodeError as error:
            raise self._locate(not_text(self._stream.name, error, self._line, self._stream.remedy)) from None
        self._line += lines
        if (
            familiar
            and self._stream.seekable
            and telling.count(b"<") == between.count(b"<") + 2 * familiar
            and _sound_characters(text, telling.translate(None, b"<\n"))
        ):
            text = between
        if self._at_start:
            text = re.sub(OPAQUE_MARKUP, _without_quotes, text)
            self._at_start = not tokens or not re.search(rb"</\w", re.sub(OPAQUE_MARKUP, b"", text))
        try:
            self._parser.feed(text)
            _raise_logged(self._parser.feed_error_log)
        except etree.XMLSyntaxError as error:
            raise self._locate(_malformed(self._stream.name, error)) from None
        return lines

    def finish(self) -> None:
        cause = "the XML is cut off"
        try:
            self._parser.close()
            cause = ""
            _raise_logged(self._parser.feed_error_log)
        except etree.XMLSyntaxError as error:
            raise self._locate(_malformed(self._stream.name, error, cause), cause) from None

    def close(self) -> None:
        if self._parser is not None:
            with suppress(etree.XMLSyntaxError):
                self._parser.close()
            _IDLE.append(self._parser)
            self._parser = None

    def _locate(self, rough: InputError, cause: str = "") -> InputError:
        """The parser has not seen every token, so a second one finds the error's true line and column."""
        if self._stream.seekable:
            parser = _parser()
            # Whatever stops this parse is in its log.
            with suppress(etree.XMLSyntaxError, OSError, EOFError):
                etree.parse(self._stream.again(), parser)
            try:
                _raise_logged(parser.error_log)
            except etree.XMLSyntaxError as exact:
                return _malformed(self._stream.name, exact, cause)
        return rough


def _without_quotes(markup: re.Match[bytes]) -> bytes:
    """A lone quote in a DTD's comment stalls libxml2's feed parser until the end of the file."""
    is_remark = markup[0].startswith((b"<!--", b"<?")) and not re.match(rb"<\?xml\s", markup[0])
    return re.sub(b"[\"']", b"!", markup[0]) if is_remark else markup[0]


def _sound_characters(text: bytes, telling: bytes) -> bool:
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
    elif "EntityRef" in detail:
        cause = "malformed XML, in which & must be written &amp;"
    return InputError(f"{name}:{max(line, 1)}:{max(column, 1)}: {cause or 'malformed XML'}: {detail}")
