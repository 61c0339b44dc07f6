"""Tokens in XML: TEI's `w`, `pc` and `c` or another vocabulary's elements, wherever they stand.

One regular expression splits each chunk at its tokens, and lxml checks that the chunk is well formed.
No tree is built and nothing is serialised, so every byte outside a changed value survives.
"""

import codecs
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, chain, compress
from operator import not_
from unicodedata import normalize

from ...cache import Cache, picker, rows_where
from ..fields import Field
from ..reader import XML, Block, Changes, Options, Reader
from ..stream import Stream
from ..tags import Found
from .attributes import Attributes
from .conventions import named_attribute
from .defaults import refuse_defaults
from .entities import Entities, content
from .namespaces import Scopes
from .patterns import OPAQUE_MARKUP
from .values import WITHOUT_DOCTYPE, Values
from .vocabulary import vocabulary_of
from .wellformed import Checker, read_prolog

_NAME = re.compile(rb"\A<([^\s/>!?]*)")
_C = re.compile(rb"<(?:[^\s/>:]++:)?c[\s/>]").match
_PLAIN = re.compile(rb"([^<]*+)</[^<>]++>").match
#: A file's conventions are judged from this many tokens, if they lie within this many bytes.
_SAMPLE, _SAMPLE_BYTES = 100, 1 << 20
_SKIM = re.compile(rb">([^<>\s][^<>]*+)</").findall
_NO_TAG = b"\0"
_BOUNDARY = re.compile(rb"\0|</?(?:[^\s/<>:]++:)?(?:s|sentence|p|u|ab|head|div|text)[\s/>]").search
_HIDE = re.compile(OPAQUE_MARKUP).sub


class _Matches:
    """A text, split by the token pattern: the gaps, and a list for each of the pattern's groups."""

    def __init__(self, pattern: re.Pattern[bytes], text: bytes) -> None:
        parts = pattern.split(text)
        self.text = text
        self.gaps, self.tokens, self.captured, self.words = parts[::4], parts[1::4], parts[2::4], parts[3::4]
        #: The name of each match that is not a familiar token. That of opaque markup is empty.
        self.unfamiliar: dict[int, bytes] = {}
        if not all(self.words):
            for index in rows_where(map(not_, self.words)):
                self.unfamiliar[index] = _NAME.findall(self.tokens[index])[0]
        #: The matches that turn out to be no tokens.
        self.strays: set[int] = set()

    @cached_property
    def offsets(self) -> list[int]:
        """Where each match starts in the text."""
        return list(accumulate(map(len, chain.from_iterable(zip(self.gaps, self.tokens)))))[::2]

    def count(self) -> int:
        """How many matches are not opaque markup."""
        return len(self.tokens) - list(self.unfamiliar.values()).count(b"")

    def between(self) -> bytes:
        """The text with a letter for each run of familiar tokens."""
        pieces, start = [], 0
        for index in [*self.unfamiliar, len(self.tokens)]:
            last = self.gaps[index : index + 1] if index > start else []
            pieces.append(b"x ".join([self.gaps[start], *filter(None, self.gaps[start + 1 : index]), *last]))
            pieces += self.tokens[index : index + 1]
            start = index + 1
        return b"".join(pieces)

    def end_before(self, index: int) -> None:
        self.text = self.text[: self.offsets[index]]
        self.unfamiliar = {other: name for other, name in self.unfamiliar.items() if other < index}
        del self.gaps[index + 1 :]
        for column in (self.tokens, self.captured, self.words, self.offsets):
            del column[index:]


class TeiReader(Reader):
    format = XML
    sentence_start = rb"(?=<(?:\w++:)?s(?:entence)?[\s>])"

    def __init__(self, stream: Stream, options: Options) -> None:
        super().__init__(stream, options)
        prolog = read_prolog(stream)
        stream.remedy = "its XML declaration must name its true encoding"
        stream.refuse_mislabelled(stream.remedy)
        self._vocabulary = vocabulary = vocabulary_of(stream, options)
        self._entities = Entities(prolog.entities, self.name, vocabulary.tokens)
        self.spelling = XML, *prolog.entities.items()
        self._scopes = Scopes(prolog, self._entities, vocabulary.tokens)
        self._checker = Checker(stream)
        values = Values(self._entities) if prolog.has_doctype else WITHOUT_DOCTYPE
        self._attributes = Attributes(options, values, vocabulary, self._scopes.usual_names, self.name)
        refuse_defaults(stream, prolog, vocabulary.tokens, self._attributes.names, self._scopes.namespaces)
        self.fields = self._attributes.fields
        self._tags_and_marks: Cache[bytes, str] = Cache(self._tag)
        self._includes = False
        #: Whether a mark without text has been met, such as a no-break space.
        self._blank_marks = False

    def cut(self, data: bytes, last: bool) -> tuple[Block, bytes]:
        found = _Matches(self._attributes.token_pattern, data if last else data[: _safe_end(data)])
        if not self.fields and not last and len(data) < _SAMPLE_BYTES and 0 < found.count() < _SAMPLE:
            return Block([b""], [], [], []), data
        self._complete(found, last)
        familiar = len(found.tokens) - len(found.unfamiliar)
        between = found.between() if familiar else found.text
        self.line += self._checker.check(found.text, between, len(found.tokens), familiar)
        if last:
            self._checker.finish()
        self._includes |= not self.fields and b"/XInclude" in found.text
        prefixed = {name for name in found.unfamiliar.values() if b":" in name}
        if prefixed.difference(self._scopes.usual_names) or self._scopes.matter(between):
            self._apply_scopes(found)
            self.needs_whole_file |= any(self.cuts) and self._scopes.declares(found.text)
        tags = self._tags_and_marks.each([tag or word for tag, word in zip(found.captured, found.words)])
        if found.unfamiliar:
            self._tag_unfamiliar(found, tags)
        if self._blank_marks:
            found.strays.update(row for row in rows_where(map(not_, tags)) if self._is_space(found, row))
        block = Block(found.gaps, found.tokens, found.words, tags)
        return _without(block, found.strays), data[len(found.text) :]

    def _complete(self, found: _Matches, last: bool) -> None:
        """Find the words of unfamiliar tokens, and hold back what the chunk's end cuts short."""
        place = f"{self.name}, after line {self.line}"
        for index in found.unfamiliar:
            token = found.tokens[index]
            found.captured[index] = _NO_TAG
            text, is_token, complete = b"", True, True
            if not found.unfamiliar[index]:
                is_token = False
                complete = index + 1 < len(found.tokens) or bool(re.match(OPAQUE_MARKUP, token))
            elif token.endswith(b"/>"):
                pass
            elif plain := _PLAIN(found.gaps[index + 1]):
                text = plain[1]
            else:
                inside = content(
                    found.text, found.offsets[index] + len(token), place, self._vocabulary.tokens
                )
                text, complete = inside.text, inside.complete
                is_token = not inside.holds_tokens or self._attributes.is_analysed(token)
            if not complete and not last:
                found.end_before(index)
                break
            found.words[index] = text if is_token else b""
            if not is_token:
                found.strays.add(index)
        self._take_words_from_attribute(found)

    def _take_words_from_attribute(self, found: _Matches) -> None:
        vocabulary, words = self._vocabulary, found.words
        rows = [
            row
            for row in found.unfamiliar
            if row not in found.strays and (vocabulary.prefers_attribute or not words[row])
        ]
        if not rows:
            return
        tokens = picker(rows)(found.tokens)
        for row, word in zip(rows, self._attributes.written(vocabulary.word, tokens)):
            words[row] = word or words[row]
        if vocabulary.prefers_attribute:
            found.strays.update(row for row in rows if not words[row].strip())
        if vocabulary.empty_node:
            found.strays.update(compress(rows, self._attributes.written(vocabulary.empty_node, tokens)))

    def _apply_scopes(self, found: _Matches) -> None:
        if places := self._scopes.walk(found.text):
            for index, offset in enumerate(found.offsets):
                if offset in places and (
                    places[offset] or not self._attributes.is_analysed(found.tokens[index])
                ):
                    found.strays.add(index)

    def _tag_unfamiliar(self, found: _Matches, tags: list[str]) -> None:
        rows = [index for index in found.unfamiliar if index not in found.strays]
        tokens = [found.tokens[index] for index in rows]
        if self._attributes.learn(tokens):
            self._tags.gives_features |= self._attributes.give_features()
            self._tags.forget()
            self._tags_and_marks.clear()
        self.tokens_recur = not self._attributes.have_ids()
        picked = self._attributes.picked(tokens)
        read = [tag if run else "" for run, tag in zip(picked, self._tags.each(picked))]
        for index, token, tag in zip(rows, tokens, read):
            if not tag and self._vocabulary.is_mark(found.unfamiliar[index]):
                is_mark = not self._attributes.is_analysed(token) or not self.spell(found.words[index])
                tag = self._mark(found.words[index]) if is_mark else ""
            tags[index] = tag

    def _is_space(self, found: _Matches, row: int) -> bool:
        return bool(_C(found.tokens[row])) and not self.spell(found.words[row])

    def _tag(self, captured: bytes) -> str:
        """What the pattern picked up is a run of attributes, or else the text of a mark."""
        if not captured[:1].isspace():
            return "" if captured == _NO_TAG else self._mark(captured)
        gave_features = self._tags.gives_features
        tag = self._tags.of(captured)
        if self._tags.gives_features != gave_features:
            self._tags_and_marks.clear()
        return tag

    def _layers(self, written: bytes) -> Found:
        return self._attributes.layers(written)

    def cannot_apply(self, option: str) -> str:
        options = self.options
        if option == "encoding":
            with suppress(LookupError):
                if self.stream.encoding.startswith(
                    codecs.lookup(options.encoding or "").name.removesuffix("-sig")
                ):
                    return ""
            return f"XML names its own encoding, which is {self.stream.encoding} here"
        name = {"tag_attr": named_attribute(options), "lemma_attr": options.lemma_attr}.get(option)
        if name and not self._attributes.has_met(name) and not options.untagged:
            return f"its tokens have no attribute {name}"
        return "it is XML, which has no columns" if option == "columns" else ""

    def _mark(self, word: bytes) -> str:
        """Punctuation without a tag is its own tag."""
        tag = sys.intern(self.spell(word))
        if tag:
            self.marks.add(tag)
        self._blank_marks |= not tag
        return tag

    def spell(self, word: bytes) -> str:
        text = word.decode()
        return normalize("NFC", text if text.isalnum() else " ".join(self._entities.expand(text).split()))

    def skim(self, piece: bytes) -> list[bytes]:
        return _SKIM(piece)

    def open_elements(self, piece: bytes, before: list[bytes]) -> list[bytes]:
        return self._scopes.open_after(piece, before)

    def is_boundary(self, gap: bytes) -> bool:
        return bool(_BOUNDARY(gap) and _BOUNDARY(_HIDE(b"", gap)))

    def read_all(self, fields: Sequence[Field], tokens: Sequence[bytes]) -> list[Sequence[str]]:
        return self._attributes.read_all(fields, tokens)

    def write(self, tokens: Sequence[bytes], changes: Changes) -> list[bytes]:
        return self._attributes.write(tokens, changes)

    def close(self) -> None:
        super().close()
        self._checker.close()
        # The cache refers back to the reader, and the cycle would keep both until a collection.
        self._tags_and_marks = Cache(bytes.decode)

    def no_tags(self, block: Block) -> bool:
        # Lemmas alone are more likely to mean that the tag's attribute is one that has to be named.
        return not any(block.tags) or bool(self.cannot_apply("tag_attr")) or super().no_tags(block)

    def no_tokens(self) -> str:
        if self._includes:
            return f"{self.name}: this corpus root only includes other files; merge those instead"
        wanted = f"{self._vocabulary} elements"
        if self._vocabulary.prefers_attribute:
            wanted += f" with text or a {self._vocabulary.word} attribute"
        return f"{self.name}: the file holds no tokens ({wanted}); name others with --token-element"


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
