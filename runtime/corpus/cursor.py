"""One input's tokens, buffered, so that they can be looked at ahead and taken in any number."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from itertools import compress, repeat
from operator import iadd, ne

from ..cache import picker, put, rows_where
from ..errors import InputError
from ..formats.reader import Block, Reader
from ..formats.tags import TAG_FIELDS
from ..tags.layers import LAYERS
from .tokens import Tokens

#: Tokens wait in memory until the first tag shows how to read them, so it must come within so many.
MAX_UNTAGGED = 200_000
#: How many tokens at the start of an input show which values go together in it.
OPENING = 100_000


class Cursor:
    """Holds words, tags and written tokens, and on request their `spacing`, `starts` and `lemmas`.

    With `keeps_opening`, it can give its `opening` at any time.
    """

    def __init__(self, reader: Reader, keeps_opening: bool = False) -> None:
        self.reader = reader
        self.buffer = Tokens.of()
        self._extra: Collection[str] = ()
        #: The number, from 0, of the token at the front of the buffer.
        self.position = 0
        #: Whether its lemma comes with its tag.
        self.moves_lemmas = not reader.options.layers
        self._opening: list[bytes] = []
        self._blocks = _noted(reader.blocks(), self._opening) if keeps_opening else reader.blocks()
        self._early: deque[Block] = deque()
        self._recent: deque[tuple[int, Block]] = deque()
        self._read = 0
        # The first block, or the first few, show where the file keeps its tags.
        untagged = 0
        while not self._early or reader.no_tags(self._early[-1]):
            block = next(self._blocks, None)
            if block is None or untagged >= MAX_UNTAGGED:
                raise self._no_tags(f" in its first {MAX_UNTAGGED:,} tokens" if block else "")
            untagged += len(block.tokens)
            self._early.append(block)

    def _no_tags(self, where: str) -> InputError:
        named = self.reader.options.tag_attr
        problem = f"its tokens have no {named}" if named else "no tags were found"
        return InputError(
            f"{self.reader.name}: {problem}{where}; name the tag's place with --tag-attr or --columns"
        )

    @property
    def layers(self) -> list[str]:
        """The layers that a merge into this input can write."""
        names = {*self.reader.tag_fields, *["lemma"] * self.moves_lemmas}.intersection(self.reader.fields)
        return [layer for layer, name in zip(LAYERS, (*TAG_FIELDS, "lemma")) if name in names]

    def begin(self, extra: Collection[str]) -> None:
        self._extra = extra
        if "lemmas" in extra:
            self.reader.expect_lemmas()

    def fill(self, size: int) -> int:
        """Buffer at least `size` tokens if the file has them. Returns how many are buffered."""
        while len(self.buffer.words) < size:
            block = self._early.popleft() if self._early else next(self._blocks, None)
            if block is None:
                break
            self._add(block)
        return len(self.buffer.words)

    def _add(self, block: Block) -> None:
        lemmas, starts = [], []
        if "lemmas" in self._extra:
            lemmas = block.lemmas or list(self.field("lemma", block.tokens))
        if "starts" in self._extra:
            starts = self.reader.starts(block.gaps, block.tokens, block.previous)
        # `place` needs the block's tokens and gaps intact.
        spacing = block.gaps.copy() if "spacing" in self._extra else []
        new = Tokens(block.words, starts, block.tags, lemmas, block.tokens.copy(), spacing)
        self.buffer = Tokens._make(map(iadd, self.buffer, new)) if self.buffer.words else new
        while self._recent and self._recent[0][0] + len(self._recent[0][1].tokens) <= self.position:
            self._recent.popleft()
        self._recent.append((self._read, block._replace(words=[], tags=[], lemmas=None)))
        self._read += len(block.tokens)

    def opening(self) -> list[bytes]:
        """The first `OPENING` tokens as they are written."""
        while len(self._opening) < OPENING and (block := next(self._blocks, None)):
            self._early.append(block)
        return self._opening

    def lemmas_beside(self, written: list[bytes], first: "Cursor", theirs: Tokens) -> list[str]:
        """The lemmas of some tokens, or blanks, that pair with the first input's."""
        if self.reader.fields.get("lemma") == first.reader.fields.get("lemma"):
            lemmas, rows = theirs.lemmas.copy(), rows_where(map(ne, written, theirs.written))
            put(lemmas, rows, repeat(""))
            rows = list(compress(rows, picker(rows)(written)))
        else:
            lemmas, rows = [""] * len(written), rows_where(written)
        put(lemmas, rows, self.field("lemma", picker(rows)(written)))
        return lemmas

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
        if excerpt := self.reader.stream.excerpt:
            lines += excerpt.skipped_lines
        return f"{self.reader.name}:{block.line + lines}"


def _noted(blocks: Iterator[Block], opening: list[bytes]) -> Iterator[Block]:
    for block in blocks:
        opening += block.tokens[: OPENING - len(opening)]
        yield block
