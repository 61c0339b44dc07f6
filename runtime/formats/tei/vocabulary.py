"""Which elements are a file's tokens, and where they keep the word."""

import re
from typing import NamedTuple

from ...errors import InputError
from ..reader import MAX_PIECE, Options
from ..stream import Stream
from .patterns import OPAQUE_MARKUP


class Vocabulary(NamedTuple):
    #: The local names of the token elements.
    tokens: tuple[bytes, ...]
    #: The attribute with the word of a token that has no text.
    word: str
    #: Whether that attribute comes before the text. A token with neither is then none.
    prefers_attribute: bool = False
    #: The tokens that may be punctuation without a tag.
    marks: tuple[bytes, ...] = ()
    #: An attribute that marks an element as a node of the syntax alone.
    empty_node: str = ""

    def is_mark(self, element: bytes) -> bool:
        return element.rpartition(b":")[2] in self.marks

    def __str__(self) -> str:
        *others, last = (f"<{name.decode()}>" for name in self.tokens)
        return f"{', '.join(others)} or {last}" if others else last


TEI = Vocabulary((b"w", b"pc", b"c"), "norm", marks=(b"pc", b"c"))
#: By the element that gives each away.
_KNOWN = {
    "w": TEI,
    "tok": Vocabulary((b"tok", b"dtok"), "form"),
    "word": Vocabulary((b"word",), "form", prefers_attribute=True, empty_node="artificial"),
    "t": Vocabulary((b"t",), "word", prefers_attribute=True),
}
_TELLING = re.compile(
    rb"<(?:[^\s<>:/]++:)?(?:(w|tok)[\s/>]|(word)\s[^<>]*?\bform\s*=|(t)\s[^<>]*?\bword\s*=)"
)
_NAME = re.compile(r"[^\W\d][\w.-]*")


def vocabulary_of(stream: Stream, options: Options) -> Vocabulary:
    """That which the options name, or else that of the first known token. It leaves the stream unread."""
    if options.token_element:
        names = [name.strip(" <>").rpartition(":")[2] for name in options.token_element.split(",")]
        if not all(map(_NAME.fullmatch, names)):
            raise InputError(f'{stream.name}: "{options.token_element}" is not a list of element names')
        known = _KNOWN.get(names[0], Vocabulary((), "form"))
        found = known._replace(tokens=tuple(name.encode() for name in names))
    else:
        found = _first_known(stream)
    return found._replace(word=options.word_attr, prefers_attribute=True) if options.word_attr else found


def _first_known(stream: Stream) -> Vocabulary:
    size = 8 * 1024
    while True:
        more = (len(stream.head) > size or stream.look(size)) and size < MAX_PIECE
        text = stream.head[:size].decode(stream.encoding, "replace").encode()
        # What is left of a comment that the cut has opened may hold false tokens too.
        text = re.sub(OPAQUE_MARKUP, b"", text).partition(b"<!")[0]
        if found := _TELLING.search(text):
            return _KNOWN[found[found.lastindex or 0].decode()]
        if (not more and len(stream.head) <= size) or size >= MAX_PIECE:
            return TEI
        size *= 2
