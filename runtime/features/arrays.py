"""Features as arrays of numbers, for many tokens at once. The values are the registry's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import partial, reduce
from itertools import chain
from struct import pack
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..cache import picker
from ..corpus.tokens import EDGE, EDGE_WORD, Spell, TokenTable
from ..ir import (
    Pattern,
    Question,
    Search,
    Test,
    features_of,
    is_inclusive,
    moves,
    patterns_of,
    search_for,
    with_inner,
)
from ..lexicon.lookup import Lexicon
from ..tags.tagset import ABSENT, TagTable
from . import landmarks
from .describe import Describer
from .patterns import Patterns
from .registry import CHOSEN, CHOSEN_LEMMA, FOUND, REACH, Feature, Landmark, Source, by_source

Codes = NDArray[np.intp]
Flags = NDArray[np.bool_]
T = TypeVar("T")

#: The number of the cell beyond the text, or beyond the sentence, in every column.
NO_CELL = 0
#: After so many different words and tags a coder is replaced, so that memory stays flat.
MAX_CELLS = 70_000


class Numbering(dict[Any, int]):
    """Gives each new item the next number."""

    def __init__(self, first: Iterable[Any] = ()) -> None:
        self.named: list[Any] = []
        self.codes(first)

    def __missing__(self, item: Any) -> int:
        self[item] = len(self.named)
        self.named.append(item)
        return self[item]

    def codes(self, items: Iterable[Any]) -> Codes:
        return np.fromiter(map(self.__getitem__, items), np.intp)


def as_codes(numbers: Sequence[int]) -> Codes:
    # numpy itself takes twice as long to read Python's integers.
    return np.frombuffer(bytearray(pack(f"{len(numbers)}n", *numbers)), np.intp)


class PerCell:
    """An array with a column for each cell that has a number. `compute` gives those of some new cells."""

    def __init__(self, cells: Numbering, compute: Callable[[slice], NDArray[Any]]) -> None:
        self._cells, self._compute = cells, compute
        self._known = len(cells)
        self._array = compute(slice(0, self._known))

    def __call__(self) -> NDArray[Any]:
        """The array, up to date. It may end in spare columns."""
        if self._known < len(self._cells):
            new = slice(self._known, len(self._cells))
            if new.stop > self._array.shape[-1]:
                spare = np.empty_like(self._array, shape=(*self._array.shape[:-1], new.stop))
                self._array = np.append(self._array, spare, -1)
            self._array[..., new], self._known = self._compute(new), new.stop
        return self._array


class Positions(NamedTuple):
    """Where questions are asked: a row for each, and the candidate that it sees at each offset."""

    rows: Codes
    candidates: Mapping[int, Codes] = {}

    def only(self, some: Codes | slice) -> "Positions":
        return Positions(self.rows[some], {offset: tags[some] for offset, tags in self.candidates.items()})


class Coder:
    """Numbers the cells of each column, and the values of all features, so that any two can be compared.

    The values "no" and "yes" are 0 and 1. Every tag column shares `tags`.
    """

    def __init__(self, describer: Describer, spell: Spell) -> None:
        self.describer, self._spell = describer, spell
        self.values, self.tags = Numbering(["no", "yes"]), Numbering([EDGE])
        self.cells = {
            "word": Numbering([EDGE_WORD]),
            "start": Numbering([True, False]),
            **{column: Numbering([EDGE]) for column in ("lemmas", "tags")},
            **dict.fromkeys(("lemma", CHOSEN_LEMMA), Numbering([EDGE])),
            **dict.fromkeys(("tag", CHOSEN), self.tags),
        }
        self.features: dict[str, Feature] = {}
        #: The searches that features name. A name means the same in every program.
        self.searches: dict[str, Search] = {}
        self._moving: dict[Landmark, bool] = {}
        self.lexicon: Lexicon | None = None
        self.patterns = Patterns(self.values.named)
        self._several, self._scanned = frozenset[str](), 0
        #: For each way to read a cell: a table of values, and its row there.
        self._lookups: dict[tuple[str, str, int], tuple[PerCell, int]] = {}
        self._by_name: dict[str, tuple[PerCell, int]] = {}
        self._among: dict[tuple[str, ...], Flags] = {}
        self._passing: dict[Test, Flags] = {}

    def __len__(self) -> int:
        """How many cells it remembers."""
        return sum(len(cells) for column, cells in self.cells.items() if column not in (CHOSEN, CHOSEN_LEMMA))

    def add(self, questions: Iterable[Question | Test]) -> None:
        """Get ready for some questions. The features of one column are worked out together."""
        asked = list(questions)
        names = with_inner(["POS", *features_of(asked)], self.searches)
        self.patterns.add(patterns_of(chain(asked, *chain(*self.searches.values()))))
        new: dict[str, dict[tuple[str, str, int], Feature]] = {}
        for feature in chain(*by_source(names).values()):
            self.features[feature.name] = feature
            if feature.definition is not FOUND and (reading := _reading(feature)) not in self._lookups:
                new.setdefault(reading[0], {})[reading] = feature
        for column, readings in new.items():
            self.cells.setdefault(column, Numbering([EDGE]))
            describe = partial(self.describer.columns, [*readings.values()], self._spell)
            table = _value_table(self.cells[column], describe, self.values)
            self._lookups |= {reading: (table, row) for row, reading in enumerate(readings)}

    def several(self) -> frozenset[str]:
        """The values such as `Int,Rel` that the tags so far have. A test for `Rel` must hold of those too."""
        tagset = self.describer.tagset
        if self._scanned == len(self.tags) or (isinstance(tagset, TagTable) and not tagset.has_several):
            return self._several
        described = map(tagset.describe, self.tags.named[self._scanned :])
        if new := {value for parts in described for value in parts.values() if "," in value[1:-1]}:
            self._several |= new
            self._passing.clear()
        self._scanned = len(self.tags)
        return self._several

    def moves(self, landmark: Landmark) -> bool:
        if landmark not in self._moving:
            self._moving[landmark] = moves(landmark, self.searches)
        return self._moving[landmark]

    def listed(self, name: str, words: Codes, tags: Codes) -> Codes:
        """A feature of the lexicon, for some words with their tags."""
        assert self.lexicon
        known, base, size = self.lexicon.features, self.features[name].base, len(self.tags)
        pairs, inverse = np.unique(words * size + tags, return_inverse=True)
        written, tag_names = self.cells["word"].named, self.tags.named
        values = (
            ABSENT if NO_CELL in (word, tag) else known[self._spell(written[word]), tag_names[tag]][base]
            for word, tag in (divmod(pair, size) for pair in pairs.tolist())
        )
        return self.values.codes(values)[inverse]

    def lookup(self, name: str) -> Codes:
        """A feature's value for each cell that has a number."""
        if name not in self._by_name:
            self._by_name[name] = self._lookups[_reading(self.features[name])]
        table, row = self._by_name[name]
        values: Codes = table()[row]
        return values

    def among(self, values: tuple[str, ...]) -> Flags:
        """For each value's number, whether it is one of these. The last item serves every higher number."""
        if values not in self._among:
            codes = [self.values[value] for value in values]
            self._among[values] = np.zeros(max(codes, default=0) + 2, bool)
            self._among[values][codes] = True
        return self._among[values]

    def passing(self, test: Test) -> Flags:
        """Likewise, whether it passes a test that lists values."""
        several = self.several()
        if test not in self._passing:
            self._passing[test] = self.among(widened(test.feature, test.values, several)) != test.negated
        return self._passing[test]


def _value_table(cells: Numbering, describe: Callable[[list[Any]], list[Any]], values: Numbering) -> PerCell:
    return PerCell(cells, lambda new: np.array([*map(values.codes, describe(cells.named[new]))]))


def _reading(feature: Feature) -> tuple[str, str, int]:
    """What features share that differ only in where they look."""
    column = feature.source.column
    return (
        {CHOSEN: "tag", CHOSEN_LEMMA: "lemma"}.get(column, column),
        feature.base,
        feature.tagger if column == "tags" else 0,
    )


class FeatureArrays:
    """The columns of one token table, as a coder numbers their cells. Each is coded when it is first read."""

    def __init__(self, table: TokenTable, coder: Coder) -> None:
        # The table may own these arrays, and a cycle would keep both until a collection.
        self._table, self.coder = table.seen_as(table.taggers, table.votes), coder
        self._coded: dict[object, Codes] = {}
        self._finders: dict[Landmark, Callable[[Codes], Codes]] = {}
        #: The chosen tags and lemmas, by their columns' names.
        self.chosen: Mapping[str, Codes] = {}

    def seeing(self, chosen: Mapping[str, Codes]) -> Self:
        """The same arrays with some chosen values."""
        view = copy(self)
        view.chosen = chosen
        return view

    def column(self, name: str, tagger: int = 0) -> Codes:
        if (name, tagger) not in self._coded:
            if name == "tags":
                codes = self._all_tags()
            elif name == "lemmas":
                codes = self.coder.cells[name].codes(zip(*self._table.answers("lemma")))
            else:
                codes = self.coder.cells[name].codes(self._table.column(name, tagger))
            codes[landmarks.NO_ROW] = NO_CELL
            self._coded[name, tagger] = codes
        return self._coded[name, tagger]

    def said(self) -> Codes:
        """A row for each tagger, of the tags that it votes for."""
        if "votes" not in self._coded:
            self._coded["votes"] = np.array(
                [
                    self.column("tag", k)
                    if tags is self._table.column("tag", k)
                    else self.coder.tags.codes(tags)
                    for k, tags in enumerate(self._table.answers("tag"), 1)
                ]
            )
        return self._coded["votes"]

    def _all_tags(self) -> Codes:
        """The taggers mostly agree, so only one row for each tag on which they do is looked up."""
        said = self.said()
        stand_ins = np.zeros(len(self.coder.tags), np.intp)
        rows = np.arange(said.shape[1])
        agreed = (said == said[0]).all(0)
        stand_ins[said[0, agreed]] = rows[agreed]
        sources = np.where(agreed, stand_ins.take(said[0]), rows)
        own = np.flatnonzero(sources == rows)
        rows[own] = self.coder.cells["tags"].codes(
            zip(*map(picker(own.tolist()), self._table.answers("tag")))
        )
        return rows.take(sources)

    @property
    def starts(self) -> Flags:
        """Whether a sentence starts at each row."""
        if "starts" not in self._coded:
            self._coded["starts"] = np.frombuffer(bytes(self._table.starts), bool)
        return self._coded["starts"].view(bool)

    def neighbours(self, offset: int) -> Codes:
        """For each row, the one so far from it, if that is in its sentence."""
        if offset not in self._coded:
            sentences = self._spans(False)
            near = np.arange(offset, len(sentences) + offset)
            self._coded[offset] = near * (sentences.take(near, mode="clip") == sentences)
        return self._coded[offset]

    def find(self, landmark: Landmark, rows: Codes) -> Codes:
        """The row of each one's landmark, or 0."""
        if self.chosen and self.coder.moves(landmark):
            return self._finder(landmark, self._sentences_of(rows))(rows)
        if landmark not in self._finders:
            every = np.arange(self._table.start, self._table.stop)
            finder = self._finder(landmark, every)
            # Where many rows ask, and some more than once, it pays to find all beforehand.
            if 4 * len(rows) > len(every):
                finder = np.concatenate([np.zeros(REACH, np.intp), finder(every)]).take
            self._finders[landmark] = finder
        return self._finders[landmark](rows)

    def _sentences_of(self, rows: Codes) -> Codes:
        """All the rows of the sentences in which some rows lie."""
        sentences, start = self._spans(False), self._table.start
        is_asked = np.zeros(sentences[-1] + 1, bool)
        is_asked[sentences.take(rows)] = True
        return np.flatnonzero(is_asked.take(sentences[start : self._table.stop])) + start

    def _finder(self, landmark: Landmark, rows: Codes) -> Callable[[Codes], Codes]:
        """What gives the landmarks of any among the rows of some whole sentences."""
        target, barrier = search_for(landmark, self.coder.searches)
        ask, spans = Answers(self, Positions(rows)), self._spans(landmark.in_clause)
        fits, passes = np.zeros(len(spans), bool), ask.passes(target)
        fits[rows] = passes
        if landmark.relation:
            follow = landmarks.heads if landmark.relation == "Head" else landmarks.children
            return follow(self._head_distances(), fits, spans).take
        is_stop = fits.copy()
        if barrier:
            is_stop[rows] |= ask.passes(barrier)
        is_stop[0] = is_stop[-1] = True
        stops = is_stop.nonzero()[0]
        return partial(landmarks.nearest, landmark.side, stops, fits.take(stops), spans)

    def _head_distances(self) -> Codes:
        """How far on each row's head is, or 0. A token without an id has its position for one."""
        if "heads" not in self._coded:
            ids, heads = (
                np.array(
                    [
                        int(text) if text.isdecimal() and len(text) < 19 else 0
                        for text in self._table.fields[name, 1]
                    ]
                )
                for name in ("id", "head")
            )
            positions = np.arange(len(ids)) - np.flatnonzero(self.starts).take(self._spans(False) - 1) + 1
            self._coded["heads"] = np.where(heads, heads - np.where(ids, ids, positions), 0)
        return self._coded["heads"]

    def _spans(self, of_clauses: bool) -> Codes:
        """The number of each row's sentence, or of its clause. A mark is a clause by itself."""
        if (name := f"spans {of_clauses}") not in self._coded:
            starts = self.starts
            if of_clauses:
                words = self.column("word")
                marks = self.coder.lookup("Shape")[words] == self.coder.values["punctuation"]
                starts = starts | marks | np.roll(marks, 1)
            self._coded[name] = starts.cumsum()
        return self._coded[name]


class Answers:
    """Gives the number of a question's answer at each position."""

    def __init__(self, arrays: FeatureArrays, positions: Positions) -> None:
        self._arrays, self._coder, self.rows = arrays, arrays.coder, positions.rows
        self._positions = positions
        self._cells = {Source(CHOSEN, offset): tags for offset, tags in positions.candidates.items()}
        self._landmarks: dict[Landmark, Codes] = {}
        self._values: dict[str, Codes] = {}

    def only(self, indices: Codes) -> "Answers":
        """For questions at some of the positions."""
        return Answers(self._arrays, self._positions.only(indices))

    def cells(self, source: Source) -> Codes:
        if (cells := self._cells.get(source)) is None:
            arrays, rows = self._arrays, self.rows
            name, offset, tagger, landmark = source
            is_chosen = source.is_chosen
            if landmark:
                rows = self._find(landmark)
            elif offset:
                rows = arrays.neighbours(offset).take(rows) if is_chosen else rows + offset
            column = arrays.chosen[name] if is_chosen else arrays.column(name, tagger)
            cells = self._cells[source] = column.take(rows)
        return cells

    def _find(self, landmark: Landmark) -> Codes:
        if landmark not in self._landmarks:
            self._landmarks[landmark] = self._arrays.find(landmark, self.rows)
        return self._landmarks[landmark]

    def _read(self, name: str) -> Codes:
        if (values := self._values.get(name)) is None:
            feature = self._coder.features[name]
            if feature.definition is FOUND and feature.landmark:
                values = np.sign(self._find(feature.landmark))
            elif feature.is_lexical:
                words = self.cells(feature.source._replace(column="word", tagger=0))
                values = self._coder.listed(name, words, self.cells(feature.source))
            else:
                # A column gets its numbers before they are looked up.
                cells = self.cells(feature.source)
                values = self._coder.lookup(name).take(cells)
            self._values[name] = values
        return values

    def __call__(self, question: Question) -> Codes:
        if isinstance(question, str):
            return self._read(question)
        name, operand = question
        if isinstance(operand, tuple):
            return self._coder.among(operand).take(self._read(name), mode="clip").astype(np.intp)
        return self.holds(Test(name, operand, False)).astype(np.intp)

    def passes(self, tests: Iterable[Test]) -> Flags:
        """Whether all of some tests hold, at each position."""
        return reduce(np.logical_and, map(self.holds, tests), np.ones(len(self.rows), bool))

    def holds(self, test: Test) -> Flags:
        name, operand, negated = test
        found: Flags
        if isinstance(operand, tuple):
            values = self._read(name)
            return self._coder.passing(test).take(values, mode="clip")
        if isinstance(operand, str):
            found = self._read(name) == self._read(operand)
        elif isinstance(operand, Pattern):
            found = self._coder.patterns.matches(operand, self._read(name)) != 0
        else:
            found = reduce(np.logical_or, map(self.passes, operand.options), np.zeros(len(self.rows), bool))
        return ~found if negated else found


def widened(feature: str, operand: T, several: frozenset[str]) -> T | tuple[str, ...]:
    """A test's values, with each of `several` that includes one of them.

    >>> widened("PronType", ("Rel",), frozenset({"Int,Rel", "Dem,Int"}))
    ('Rel', 'Int,Rel')
    """
    if not several or not isinstance(operand, tuple) or not is_inclusive(feature, operand):
        return operand
    including = (each for each in sorted(several) if not set(operand).isdisjoint(each.split(",")))
    return tuple(dict.fromkeys([*operand, *including]))
