"""Tokens in XML: `w`, `pc` and `c` elements, wherever they stand.

One regular expression splits each chunk at its tokens, and lxml checks that the chunk is well formed.
No tree is built and nothing is serialised, so every byte outside a changed value survives.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, compress, count
from operator import not_
from unicodedata import normalize

from ..cache import Cache, picker
from .fields import Field
from .reader import Block, Options, Reader
from .stream import Stream
from .xml_attributes import Attributes
from .xml_check import Checker, read_prolog
from .xml_scopes import Scopes
from .xml_syntax import OPAQUE
from .xml_text import Entities, content

_BOUNDARY = rb"\0|</?(?:[^\s/<>:]+:)?(?:s|p|u|ab|head|div|text)[\s/>]"


class _Matches:
    """A text, split by the token pattern: the gaps, and a list for each of the pattern's groups."""

    def __init__(self, pattern: re.Pattern[bytes], text: bytes) -> None:
        parts = pattern.split(text)
        self.text = text
        self.gaps, self.tokens, self.names, self.unfamiliar, self.tags, self.words = (
            parts[i::6] for i in range(6)
        )
        #: The matches that turn out to be no tokens.
        self.strays: set[int] = set()

    def offsets(self) -> list[int]:
        """Where each match starts in the text."""
        return list(accumulate(map(len, chain.from_iterable(zip(self.gaps, self.tokens)))))[::2]

    def end_before(self, index: int, offset: int) -> None:
        self.text = self.text[:offset]
        del self.gaps[index + 1 :]
        for column in (self.tokens, self.names, self.unfamiliar, self.tags, self.words):
            del column[index:]


class TeiReader(Reader):
    def __init__(self, stream: Stream, options: Options) -> None:
        super().__init__(stream)
        prolog = read_prolog(stream)
        stream.use_encoding(prolog.encoding)
        stream.remedy = "its XML declaration must name its true encoding"
        self._entities = Entities(prolog.entities, self.name)
        self._scopes = Scopes(prolog, self._entities)
        self._checker = Checker(stream)
        self._attributes = Attributes(options, self._entities, self.name)
        self.fields = self._attributes.fields
        self._mark_tags: Cache[bytes, str] = Cache(self._mark_tag)
        self._includes = False

    def cut(self, data: bytes, last: bool) -> tuple[Block, bytes]:
        found = _Matches(self._attributes.token_pattern, data if last else data[: _safe_end(data)])
        plain = all(found.words) or self._complete(found, last)
        familiar = found.unfamiliar.count(None) == len(found.tokens)
        usual = self._scopes.usual_names.issuperset(found.names)
        between = b" x".join(found.gaps) if plain and familiar and usual else None
        self.line += self._checker.check(found.text, between, len(found.tokens))
        if last:
            self._checker.finish()
        if not usual or self._scopes.matter(between or found.text):
            self._includes |= b"/XInclude" in found.text
            places = self._scopes.walk(found.text)
        else:
            places = {}
        foreign = (
            {i: places[offset] for i, offset in enumerate(found.offsets()) if offset in places}
            if places
            else {}
        )
        found.strays.update(index for index in foreign if foreign[index])
        if not familiar:
            self._learn(found)
        tags = self._tags(found, originals=foreign)
        return _without(Block(found.gaps, found.tokens, found.words, tags), found.strays), data[
            len(found.text) :
        ]

    def _complete(self, found: _Matches, last: bool) -> bool:
        """Find the words that are not plain text, and hold back what the chunk's end cuts short.

        True where nothing but that was amiss.
        """
        offsets = found.offsets()
        plain = True
        place = f"{self.name}, after line {self.line}"
        for index in list(compress(count(), map(not_, found.words))):
            token = found.tokens[index]
            if not found.names[index]:
                found.strays.add(index)
                found.tags[index] = b""
                complete = index + 1 < len(offsets) or re.compile(b"(?s)<(?:%b)" % OPAQUE).match(token)
            elif found.words[index] is None and not token.endswith(b"/>"):
                complete = inside = content(found.text, offsets[index] + len(token), place)
                if inside:
                    found.words[index] = inside.text
                    if inside.holds_tokens and not self._attributes.is_analysed(token):
                        found.strays.add(index)
            else:
                complete = True
                found.words[index] = self._attributes.normal_form(token)
            if not complete and not last:
                found.strays.discard(index)
                found.end_before(index, offsets[index])
                break
            plain = False
        return plain

    def _learn(self, found: _Matches) -> None:
        had_tag = "tag" in self.fields
        unfamiliar = (
            i for i, mark in enumerate(found.unfamiliar) if mark is not None and i not in found.strays
        )
        self._attributes.learn([found.tokens[i] for i in unfamiliar])
        if not had_tag and "tag" in self.fields:
            # The pattern did not yet know which attribute to capture.
            tags = _Matches(self._attributes.token_pattern, found.text).tags
            found.tags = [tag or b"" for tag in tags]

    def _tags(self, found: _Matches, originals: Mapping[int, bool]) -> list[str]:
        tags = list(picker(found.tags)(self._attributes.tags))
        names, words, marks = found.names, found.words, self._mark_tags
        for index in list(compress(count(), map(not_, found.tags))):
            name = names[index]
            if name and name[-1:] == b"c":
                tags[index] = marks[words[index]]
                if not tags[index] and not name.endswith(b"pc"):
                    found.strays.add(index)
        found.strays.update(i for i in originals if not self._attributes.is_analysed(found.tokens[i]))
        return tags

    def _mark_tag(self, word: bytes) -> str:
        """Punctuation without a tag is its own tag."""
        tag = self.spell(word)
        self.marks.add(tag)
        return tag

    def spell(self, word: bytes) -> str:
        return normalize("NFC", " ".join(self._entities.expand(word.decode()).split()))

    def starts(self, gaps: Sequence[bytes]) -> list[bool]:
        boundary = re.compile(_BOUNDARY).search
        hide = re.compile(b"(?s)<(?:%b)" % OPAQUE).sub
        return [bool(gap and boundary(gap) and boundary(hide(b"", gap))) for gap in gaps]

    def read(self, field: Field, tokens: Sequence[bytes]) -> Sequence[str]:
        return self._attributes.read(field, tokens)

    def write(self, tokens: Sequence[bytes], changes: Mapping[Field, Sequence[str]]) -> list[bytes]:
        return self._attributes.write(tokens, changes)

    def no_tokens(self) -> str:
        if self._includes:
            return f"{self.name}: this corpus root only includes other files; merge those files, or their folders"
        return f"{self.name}: the file holds no tokens (<w>, <pc> or <c> elements)"


def _safe_end(data: bytes) -> int:
    """Where a chunk can end without cutting a tag in two, and mostly without cutting a token."""
    end = data.rfind(b"<")
    if data[end + 1 : end + 2] in b"/":
        end = data.rfind(b"<", 0, max(end, 0))
    return max(end, 0)


def _without(block: Block, strays: set[int]) -> Block:
    """The block with some matches folded into the gaps."""
    if not strays:
        return block
    gaps: list[bytes] = []
    pieces: list[bytes] = []
    start = 0
    for index in [*sorted(strays), len(block.tokens)]:
        pieces.append(block.gaps[start])
        if index > start:
            gaps += [b"".join(pieces), *block.gaps[start + 1 : index]]
            pieces = [block.gaps[index]]
        pieces += block.tokens[index : index + 1]
        start = index + 1
    keep = picker([index for index in range(len(block.tokens)) if index not in strays])
    return Block(
        [*gaps, b"".join(pieces)], list(keep(block.tokens)), list(keep(block.words)), list(keep(block.tags))
    )
