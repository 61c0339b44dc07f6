"""One input's tokens, buffered, so that they can be looked at ahead and taken in any number."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import count
from operator import iadd

from ..cache import Cache
from ..errors import InputError
from ..formats.reader import Block, Reader
from ..tags.layers import LAYERS, NO_FEATS, tag_of
from .tokens import Tokens

#: Tokens wait in memory until the first tag shows how to read them, so it must come within so many.
MAX_UNTAGGED = 200_000
#: A tagger that gives no features to so many tokens is taken to give none.
_FEATS_SAMPLE = 2_000
#: The fields that hold the layers of a tag, in their order.
TAG_FIELDS = ("upos", "feats", "tag")


class Cursor:
    """Holds words, tags and written tokens, and on request their `spacing`, `starts` and `lemmas`."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.buffer = Tokens.of()
        self._extra: Collection[str] = ()
        #: The number, from 0, of the token at the front of the buffer.
        self.position = 0
        #: The fields that make up its tags, and whether a tagger's lemma comes with them.
        self.tag_fields: Collection[str] = TAG_FIELDS
        self.moves_lemmas = True
        self._blocks = reader.blocks()
        self._early: deque[Block] = deque()
        self._recent: deque[tuple[int, Block]] = deque()
        self._read = 0
        self._reads_feats = False
        self._tags = Cache(self._tag)
        # The first block, or the first few, show where the file keeps its tags.
        untagged = 0
        while reader.fields.keys().isdisjoint(TAG_FIELDS):
            block = next(self._blocks, None)
            if block is None or untagged >= MAX_UNTAGGED:
                where = f" in its first {MAX_UNTAGGED:,} tokens" if block else ""
                raise InputError(
                    f"{reader.name}: no tags were found{where}; name their place with --tag-attr or --columns"
                )
            untagged += len(block.tokens)
            self._early.append(block)

    @cached_property
    def _has_feats(self) -> bool:
        """Whether a token without features has none, rather than a tagger that gives none."""
        for index in count():
            if index == len(self._early):
                seen = sum(len(block.tokens) for block in self._early)
                if seen >= _FEATS_SAMPLE or not (block := next(self._blocks, None)):
                    break
                self._early.append(block)
            if any(self.field("feats", self._early[index].tokens)):
                return True
        return False

    def _tag(self, fields: tuple[str, str, str]) -> str:
        upos, feats, xpos = fields
        is_tagged = upos or "upos" not in self.reader.fields or "upos" not in self.tag_fields or xpos
        if not feats and self._reads_feats and is_tagged and (upos or xpos not in self.reader.marks):
            feats = NO_FEATS
        return tag_of((upos, feats, xpos))

    @property
    def layers(self) -> list[str]:
        """The layers that a merge into this input can write."""
        names = {*self.tag_fields, *["lemma"] * self.moves_lemmas}.intersection(self.reader.fields)
        return [layer for layer, name in zip(LAYERS, (*TAG_FIELDS, "lemma")) if name in names]

    def begin(self, extra: Collection[str]) -> None:
        self._extra = extra
        self._reads_feats = "feats" in self.tag_fields and "feats" in self.reader.fields and self._has_feats

    def fill(self, size: int) -> int:
        """Buffer at least `size` tokens if the file has them. Returns how many are buffered."""
        while len(self.buffer.words) < size:
            block = self._early.popleft() if self._early else next(self._blocks, None)
            if block is None:
                break
            self._add(block)
        return len(self.buffer.words)

    def _add(self, block: Block) -> None:
        tags, lemmas, starts = block.tags, [], []
        names = [name if name in self.tag_fields else "" for name in ("upos", "feats")]
        if "tag" not in self.tag_fields or not self.reader.fields.keys().isdisjoint(names):
            xpos = tags if "tag" in self.tag_fields else [tag * (tag in self.reader.marks) for tag in tags]
            tags = self._tags.each(zip(*self.fields(names, block.tokens), xpos))
        if "lemmas" in self._extra:
            lemmas = list(self.field("lemma", block.tokens))
        if "starts" in self._extra:
            starts = self.reader.starts(block.gaps, block.tokens, block.previous)
        # `place` needs the block's tokens and gaps intact.
        spacing = block.gaps.copy() if "spacing" in self._extra else []
        new = Tokens(block.words, starts, tags, lemmas, block.tokens.copy(), spacing)
        self.buffer = Tokens._make(map(iadd, self.buffer, new)) if self.buffer.words else new
        while self._recent and self._recent[0][0] + len(self._recent[0][1].tokens) <= self.position:
            self._recent.popleft()
        self._recent.append((self._read, block._replace(words=[], tags=[])))
        self._read += len(block.tokens)

    def field(self, name: str, tokens: Sequence[bytes]) -> Sequence[str]:
        return self.fields([name], tokens)[0]

    def fields(self, names: Sequence[str], tokens: Sequence[bytes]) -> list[Sequence[str]]:
        """For each name, its value in each token, which is "" where the file has no such field."""
        known = {name: self.reader.fields[name] for name in names if name in self.reader.fields}
        values = dict(zip(known, self.reader.read_all(list(known.values()), tokens)))
        return [values.get(name) or [""] * len(tokens) for name in names]

    def take(self, size: int) -> Tokens:
        taken, self.buffer = self.buffer, self.buffer.changed(lambda column: column[size:])
        for column in taken:
            del column[size:]
        self.position += size
        return taken

    def chunks(self, extra: Collection[str]) -> Iterator[list[Tokens]]:
        """This input alone, for `batches`."""
        self.begin(extra)
        while size := self.fill(1):
            yield [self.take(size)]

    def replace(self, start: int, stop: int, size: int) -> None:
        """Put `size` blanks in place of some buffered tokens. Later tokens keep their true positions."""
        words, _, tags, lemmas, written, _ = self.buffer
        words[start:stop] = written[start:stop] = [b""] * size
        tags[start:stop] = [""] * size
        if "lemmas" in self._extra:
            lemmas[start:stop] = [""] * size
        self.position += stop - start - size

    def gaps(self, start: int, stop: int) -> list[bytes]:
        """The text before each of some buffered tokens, which are given by their numbers in the file."""
        gaps: list[bytes] = []
        for first, block in self._recent:
            gaps += block.gaps[max(start - first, 0) : max(stop - first, 0)]
        return gaps

    def starts(self, start: int, stop: int) -> list[bool]:
        """Whether each of those tokens starts a sentence."""
        starts: list[bool] = []
        for first, block in self._recent:
            rows = slice(max(start - first, 0), max(stop - first, 0))
            if tokens := block.tokens[rows]:
                previous = block.tokens[rows.start - 1] if rows.start else block.previous
                starts += self.reader.starts(block.gaps[rows], tokens, previous)
        return starts

    def place(self, index: int) -> str:
        """The file and line of a buffered token, or of the last one where `index` is past the end."""
        number = min(self.position + index, self._read - 1)
        first, block = next((pair for pair in reversed(self._recent) if pair[0] <= number), self._recent[0])
        before = block.tokens[: max(number - first, 0)]
        lines = b"".join(before + block.gaps[1 : len(before) + 1]).count(self.reader.newline)
        return f"{self.reader.name}:{block.line + lines}"
