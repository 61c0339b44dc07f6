"""The token table: what each tagger said of a stretch of text. Files and lists in memory both become one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, compress, pairwise
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from ..cache import Cache
from ..errors import InputError
from ..features.registry import FIELD, REACH

if TYPE_CHECKING:
    from ..features.arrays import FeatureArrays

#: A text without sentence breaks is given one after this many tokens.
MAX_SENTENCE = 1_000
#: What stands for a tag or a lemma, and for a word, beyond the text's ends. No text holds a NUL.
EDGE, EDGE_WORD = "\0", b"\0"

#: From a word as it is written to its text.
Spell = Callable[[bytes], str]


class Tokens(NamedTuple):
    """One input's tokens, as parallel lists. A list that nobody asked for stays empty."""

    #: As they are written, which is in UTF-8 but may be with escapes.
    words: list[bytes]
    #: Whether a sentence starts at each.
    starts: list[bool]
    #: "" where a token has none, or is unpaired. Likewise the lemmas.
    tags: list[str]
    lemmas: list[str]
    #: Each whole token as it is written, and the text before it.
    written: list[bytes]
    spacing: list[bytes]

    @classmethod
    def of(cls, **columns: list[Any]) -> Self:
        return cls._make(columns.get(name, []) for name in cls._fields)

    @property
    def columns(self) -> tuple[list[Any], ...]:
        return self

    def changed(self, change: Callable[[list[Any]], list[Any]]) -> Self:
        """These tokens with each list that is in use cut, filtered or copied alike."""
        return type(self)(*[change(column) if column else [] for column in self.columns])


_EDGES = Tokens([EDGE_WORD], [True], [EDGE], [EDGE], [b""], [b""]).columns


def _lacking(field: tuple[str, int]) -> list[str]:
    raise InputError(f"a condition reads {field[0]}, and here only the words and the layers are known")


_NO_FIELDS = Cache(_lacking)


class TokenTable:
    """The rows `start` to `stop`, with `REACH` or more rows of text, or of its edge, on each side."""

    start = REACH

    def __init__(self, taggers: list[Tokens], gold: Tokens | None, stop: int, before: int = 0) -> None:
        #: What each tagger said; what rules see of it, which is the first tagger's tag where it abstains;
        #: and what it votes for and may give, which is blank there, and in a layer where it is a witness.
        self.said = self.taggers = self.votes = taggers
        self.words, self.starts = taggers[0][:2]
        self.gold, self.stop, self.rows = gold, stop, range(self.start, stop)
        #: How many tokens came before row `start`.
        self.before = before
        #: The other columns that rules read, by their names and their inputs' numbers.
        self.fields: Mapping[tuple[str, int], list[str]] = _NO_FIELDS
        #: The columns as arrays of numbers, once some rules have needed them. Later rules use them again.
        self.arrays: FeatureArrays | None = None

    def seen_as(self, taggers: list[Tokens], votes: list[Tokens]) -> "TokenTable":
        """The same rows, with abstentions marked."""
        table = TokenTable(taggers, self.gold, self.stop, self.before)
        table.said, table.votes, table.fields = self.said, votes, self.fields
        return table

    @classmethod
    def from_lists(cls, taggers: Sequence[Tokens], gold: Tokens | None = None) -> Self:
        """A whole text, from each tagger's tokens. They are copied."""
        return cls([*map(_with_edges, taggers)], gold and _with_edges(gold), REACH + len(taggers[0].words))

    @classmethod
    def joined(cls, parts: Sequence[tuple["TokenTable", range]]) -> Self:
        """One text, made of some rows of each of some tables."""

        def join(inputs: Sequence[Tokens]) -> Tokens:
            cut = (each.changed(itemgetter(slice(r.start, r.stop))) for each, (_, r) in zip(inputs, parts))
            return Tokens._make([*chain(*columns)] for columns in zip(*cut))

        tables = [table for table, _ in parts]
        taggers = [*map(join, zip(*(table.taggers for table in tables)))]
        gold = tables[0].gold and join([table.gold for table in tables if table.gold])
        whole = cls.from_lists(taggers, gold)
        whole.said = [_with_edges(join(each)) for each in zip(*(table.said for table in tables))]
        if any(table.votes is not table.taggers for table in tables):
            whole.votes = [_with_edges(join(each)) for each in zip(*(table.votes for table in tables))]
        return whole

    @cached_property
    def sentences(self) -> list[range]:
        starts = compress(self.rows, self.starts[self.start :])
        return [range(*ends) for ends in pairwise([*starts, self.stop])]

    @cached_property
    def sentence_numbers(self) -> list[int]:
        return list(accumulate(self.starts))

    def clear(self) -> None:
        """Free the tokens before the next ones are read, which then take memory that is still in cache."""
        for column in _columns(self.said):
            column.clear()
        self.arrays = None

    def column(self, name: str, tagger: int) -> list[Any]:
        """The column `word`, `start`, `tag` or `lemma`, or a field. Tagger 0 is the gold standard."""
        if name in ("word", "start"):
            return self.words if name == "word" else self.starts
        if name.startswith(FIELD):
            return self.fields[name.removeprefix(FIELD), tagger]
        tokens = self.taggers[tagger - 1] if tagger else self.gold
        assert tokens
        return tokens.tags if name == "tag" else tokens.lemmas

    def answers(self, name: str) -> list[list[str]]:
        """Each tagger's votes in the column `tag` or `lemma`."""
        return [each.tags if name == "tag" else each.lemmas for each in self.votes]


def _columns(inputs: Iterable[Tokens]) -> Iterator[list[Any]]:
    return chain.from_iterable(each.columns for each in inputs)


def _with_edges(tokens: Tokens) -> Tokens:
    return Tokens._make(
        [edge * REACH + own + edge * REACH if own else [] for own, edge in zip(tokens.columns, _EDGES)]
    )


def batches(chunks: Iterable[list[Tokens]], size: int = 1, has_gold: bool = False) -> Iterator[TokenTable]:
    """Tables of at least `size` rows with their neighbours, so that no decision depends on a file's cuts.

    A chunk has each tagger's tokens, and then any gold ones, and is emptied. With their starts, sentences
    are kept whole.
    """
    held: list[Tokens] = []
    before = 0

    def table(inputs: list[Tokens], stop: int) -> TokenTable:
        return TokenTable(inputs[: len(inputs) - has_gold], inputs[-1] if has_gold else None, stop, before)

    for chunk in chunks:
        inputs = held = held or [_with_edges(each).changed(lambda column: column[:REACH]) for each in chunk]
        for column, more in zip(_columns(inputs), _columns(chunk)):
            column.extend(more)
            more.clear()
        words, starts = inputs[0][:2]
        if len(words) < size:
            continue
        stop = max(len(words) - REACH, REACH)
        if starts:
            stop = _last_sentence(starts, stop)
        if stop > REACH:
            held = [Tokens._make([column[stop - REACH :] for column in each]) for each in inputs]
            yield table(inputs, stop)
            before += stop - REACH
    if held:
        words, starts = held[0][:2]
        stop = len(words)
        for column, edge in zip(_columns(held), _EDGES * len(held)):
            column.extend(edge * REACH if column else ())
        if starts:
            _last_sentence(starts, stop - 1)
        yield table(held, stop)


def _last_sentence(starts: list[bool], limit: int) -> int:
    """The last row up to `limit` at which a sentence starts. Breaks sentences that are too long."""
    row = REACH
    while True:
        try:
            row = starts.index(True, row + 1, min(row + MAX_SENTENCE, limit) + 1)
        except ValueError:
            if row + MAX_SENTENCE > limit:
                return row
            row += MAX_SENTENCE
            starts[row] = True
