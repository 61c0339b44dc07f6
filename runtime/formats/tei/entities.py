"""Text in XML: references, escapes, and the text of an element with markup inside."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ...errors import InputError
from .patterns import MARKUP

#: The most characters that the entities in one word or value may expand to.
MAX_EXPANSION = 100_000
#: How deep entities may nest, and elements inside a token.
MAX_NESTING = 40
#: The readings in a `choice` that a tagger passes over for the regular one.
ORIGINALS = (b"orig", b"sic", b"abbr")

_EXPAND = "expand the entities first, as `xmllint --loaddtd --noent` does"
_PREDEFINED = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_ESCAPES = {ord(c): f"&{name};" for name, c in _PREDEFINED.items()} | {c: f"&#{c};" for c in b"\t\n\r"}
_ESCAPES_WITHIN = {quote: _ESCAPES | {ord(other): other} for quote, other in ("\"'", "'\"")}
_BLANKS = str.maketrans("\t\n\r", "   ")


class Entities:
    """Expands the references of one file."""

    def __init__(self, declared: dict[str, str], name: str, tokens: Collection[bytes] = ()) -> None:
        self._declared = declared
        self._name = name
        for entity, content in declared.items():
            if not set(re.findall(rb"<(?:[^\s<>:]+:)?([^\s<>:/]+)[\s/>]", content.encode())).isdisjoint(
                tokens
            ):
                raise InputError(f"{name}: the entity &{entity}; holds a token; {_EXPAND}")

    def expand(self, text: str, depth: int = 0) -> str:
        """References to entities that the file does not define stay as they are."""
        if "&" not in text:
            return text
        pieces = re.split(r"&([^\s&;]+);", text)
        size = 0
        for index in range(1, len(pieces), 2):
            pieces[index] = self._replacement(pieces[index], depth)
            size += len(pieces[index]) + 1
            if size > MAX_EXPANSION or depth > MAX_NESTING:
                limits = f"{MAX_EXPANSION:,} characters or {MAX_NESTING} levels"
                raise InputError(f"{self._name}: the entities in {text[:40]} pass the limit of {limits}")
        return "".join(pieces)

    def _replacement(self, name: str, depth: int) -> str:
        # A bad reference stays as it is, until lxml, which may lag behind the reader, refuses it.
        if number := re.fullmatch(r"#0*([0-9]{1,7})|#x0*([0-9a-fA-F]{1,6})", name):
            code = int(number[1]) if number[1] else int(number[2], 16)
            if 0 < code < 0xD800 or 0xDFFF < code <= 0x10FFFF:
                return chr(code)
        if name in _PREDEFINED or name not in self._declared:
            return _PREDEFINED.get(name, f"&{name};")
        return self.expand(re.sub(r"<[^>]*>", "", self._declared[name]), depth + 1)

    def value(self, quoted: bytes) -> str:
        """What an attribute's value means. It may be copied to another file, so all of it must be known."""
        text = quoted[1:-1].decode()
        for name in re.findall(r"&([^#\s&;]+);", text) if "&" in text else ():
            if name not in _PREDEFINED and name not in self._declared:
                raise InputError(f"{self._name}: the value {text[:40]} needs an external DTD; {_EXPAND}")
        return self.expand(text if text.isprintable() else text.replace("\r\n", " ").translate(_BLANKS))


def quote(value: str, mark: str) -> bytes:
    if not value.isprintable() and re.search("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", value):
        raise InputError(f"the value {value!r} holds a character that XML forbids")
    return f"{mark}{value if value.isalnum() else value.translate(_ESCAPES_WITHIN[mark])}{mark}".encode()


class Content(NamedTuple):
    #: The element's text, without markup, but with its references as written.
    text: bytes
    holds_tokens: bool
    #: False where the data ends before the element does.
    complete: bool


class _Element(NamedTuple):
    name: bytes
    #: Its text and that of its children, each with the child's name.
    pieces: list[tuple[bytes, bytes]]

    def text(self) -> bytes:
        """A `choice` gives one reading."""
        readings = [piece for piece in self.pieces if piece[0]] if self.name == b"choice" else []
        if readings:
            return next((text for name, text in readings if name not in ORIGINALS), readings[0][1])
        return b"".join(text for _, text in self.pieces)


def content(data: bytes, start: int, place: str, tokens: Collection[bytes]) -> Content:
    """What lies in the element whose start tag ends at `start`."""
    stack = [_Element(b"", [])]
    holds_tokens = False
    match = re.compile(MARKUP).match
    while (opening := data.find(b"<", start)) >= 0 and (markup := match(data, opening)):
        stack[-1].pieces.append((b"", data[start:opening]))
        start = markup.end()
        closing, name, _, empty = markup.groups()
        if markup[0].startswith(b"<![CDATA["):
            stack[-1].pieces.append((b"", markup[0][9:-3].replace(b"&", b"&amp;")))
        elif closing:
            element = stack.pop()
            if not stack:
                return Content(element.text(), holds_tokens, True)
            stack[-1].pieces.append((element.name, element.text()))
        elif name:
            local = name.rpartition(b":")[2]
            # TEI's `c` may be one letter of a word.
            holds_tokens |= local in tokens and local != b"c"
            stack += [] if empty else [_Element(local, [])]
        if len(stack) > MAX_NESTING + 1:
            raise InputError(f"{place}: elements inside a token pass the limit of {MAX_NESTING} levels")
    return Content(b"", holds_tokens, False)
