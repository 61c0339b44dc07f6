"""Features as arrays of numbers, for many tokens at once. The values are those of `features.py`."""

from collections.abc import Callable, Iterable, Mapping
from struct import pack
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..cache import picker
from ..corpus.cursor import Columns
from ..ir import Question, features_of
from .registry import CHOSEN, Describe, Describer, Feature, Landmark, Source, by_source

Codes = NDArray[np.intp]

#: The number of the cell beyond the text, or beyond the sentence, in every column.
NO_CELL = 0
#: After so many different words and tags a coder is replaced, so that memory stays flat.
MAX_CELLS = 100_000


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
        # numpy itself takes twice as long to read Python's integers.
        numbers = [*map(self.__getitem__, items)]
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


class Coder:
    """Numbers the cells of each column, and the values of all features, so that any two can be compared.

    The values "no" and "yes" are 0 and 1. Every tag column shares `tags`.
    """

    def __init__(
        self,
        questions: Iterable[Question],
        describer: Describer,
        spell: Callable[[bytes], str],
    ) -> None:
        # glibc gives freed memory back once it passes twice the largest block yet freed. Without this
        # block, up to a third of the time goes to faulting the same pages in again.
        np.empty(30_000_000, np.uint8)
        self.values = Numbering(["no", "yes"])
        self.features: dict[str, Feature] = {}
        # For each kind of cell, one feature for all that differ only in where they look.
        readings: dict[str, dict[tuple[str, int], Feature]] = {}
        names = ["POS", "First", *(name for question in questions for name in features_of(question))]
        landmarks = [each.landmark for group in by_source(names).values() for each in group if each.landmark]
        names += (name for each in landmarks for name in ("Shape", *dict(each.kind)))
        for group in by_source(names).values():
            for feature in group:
                self.features[feature.name] = feature
                readings.setdefault(_kind(feature.source.column), {})[_reading(feature)] = feature
        self._cells = {kind: Numbering([None]) for kind in readings}
        self.tags = self._cells[CHOSEN]
        #: For each feature, its kind's table of values, and its row there.
        self._lookups: dict[str, tuple[PerCell, int]] = {}
        tables = {
            kind: _value_table(self._cells[kind], describer.columns([*each.values()], spell), self.values)
            for kind, each in readings.items()
        }
        for name, feature in self.features.items():
            kind = _kind(feature.source.column)
            self._lookups[name] = tables[kind], [*readings[kind]].index(_reading(feature))
        self._columns: Columns = {}
        self._taggers = 0
        self._coded: dict[str, Codes] = {}

    def __len__(self) -> int:
        """How many cells it remembers."""
        return sum(map(len, self._cells.values()))

    def cells(self, column: str) -> Numbering:
        return self._cells[_kind(column)]

    def lookup(self, name: str) -> Codes:
        """A feature's value for each cell that has a number."""
        table, reading = self._lookups[name]
        values: Codes = table()[reading]
        return values

    def load(self, columns: Columns, taggers: int) -> None:
        """Turn to a table, unless it is the one loaded."""
        if columns is not self._columns:
            self._columns, self._taggers, self._coded = columns, taggers, {}

    def column(self, name: str) -> Codes:
        if name not in self._coded:
            if name == "tags":
                self._coded[name] = self._all_tags()
            elif name == "lemmas":
                self._coded[name] = self.cells(name).codes(zip(*self._of_each("lemma")))
            else:
                self._coded[name] = self.cells(name).codes(self._columns[name])
        return self._coded[name]

    def _of_each(self, name: str) -> list[list[Any]]:
        return [self._columns[f"{name}{k + 1}"] for k in range(self._taggers)]

    def said(self) -> Codes:
        """A row of tags for each tagger."""
        return np.array([self.column(f"tag{k + 1}") for k in range(self._taggers)])

    def _all_tags(self) -> Codes:
        """The taggers mostly agree, so only one row for each tag on which they do is looked up."""
        said = self.said()
        stand_ins = np.zeros(len(self.tags), np.intp)
        rows = np.arange(said.shape[1])
        agreed = (said == said[0]).all(0)
        stand_ins[said[0, agreed]] = rows[agreed]
        sources = np.where(agreed, stand_ins.take(said[0]), rows)
        own = np.flatnonzero(sources == rows)
        rows[own] = self._cells["tags"].codes(zip(*map(picker(own.tolist()), self._of_each("tag"))))
        return rows.take(sources)

    def starts(self) -> NDArray[np.bool_]:
        """Whether a sentence starts at each row."""
        return np.equal(self.column("start"), self._cells["start"][True])

    def asker(self, sites: Positions) -> "Asker":
        return Asker(self, sites)

    def at_landmark(self, landmark: Landmark, column: str) -> Codes:
        """For each row, a column's cell at its landmark."""
        if (name := f"{column} {landmark}") not in self._coded:
            if (found := str(landmark)) not in self._coded:
                self._coded[found] = self._find(landmark)
            rows = self._coded[found]
            self._coded[name] = np.where(rows, self.column(column).take(rows), NO_CELL)
        return self._coded[name]

    def _find(self, landmark: Landmark) -> Codes:
        """For each row, the row of its landmark. Row 0, which is never a part of a batch, stands for none."""
        tags = self.column(f"tag{landmark.tagger}")
        fits = np.all([self.lookup(part) == self.values[value] for part, value in landmark.kind], 0)[tags]
        spans, found = self._spans(landmark.in_clause), np.append(np.flatnonzero(fits), 0)
        so_far, rows = fits.cumsum(), np.arange(len(tags))
        before, after = (np.where(spans[r] == spans, r, 0) for r in (found[so_far - fits - 1], found[so_far]))
        if landmark.side:
            return before if landmark.side < 0 else after
        return np.where((after > 0) & ((before == 0) | (after - rows < rows - before)), after, before)

    def _spans(self, of_clauses: bool) -> Codes:
        """The number of each row's sentence, or of its clause. A mark is a clause by itself."""
        if (name := f"spans {of_clauses}") not in self._coded:
            starts = self.starts()
            if of_clauses:
                words = self.column("word")
                marks = self.lookup("Shape")[words] == self.values["punctuation"]
                starts |= marks | np.roll(marks, 1)
            self._coded[name] = starts.cumsum()
        return self._coded[name]


class Asker:
    """Gives the number of a question's answer at each site."""

    def __init__(self, coder: Coder, sites: Positions) -> None:
        self._coder, self._rows = coder, sites.rows
        self._cells = {Source(CHOSEN, offset): tags for offset, tags in sites.candidates.items()}
        self._values: dict[str, Codes] = {}

    def cells(self, source: Source) -> Codes:
        if source not in self._cells:
            self._cells[source] = self._coder.column(source.column).take(self._rows + source.offset)
        return self._cells[source]

    def _read(self, name: str) -> Codes:
        if name not in self._values:
            coder, feature = self._coder, self._coder.features[name]
            if feature.landmark:
                cells = coder.at_landmark(feature.landmark, feature.source.column).take(self._rows)
            else:
                cells = self.cells(feature.source)
            self._values[name] = coder.lookup(name).take(cells)
        return self._values[name]

    def __call__(self, question: Question) -> Codes:
        if isinstance(question, str):
            return self._read(question)
        name, operand = question
        if isinstance(operand, str):
            return np.equal(self._read(name), self._read(operand)).astype(np.intp)
        return np.array(np.isin(self._read(name), self._coder.values.codes(operand)), np.intp)


def _value_table(cells: Numbering, describe: Describe, values: Numbering) -> PerCell:
    return PerCell(cells, lambda new: np.array([*map(values.codes, describe(cells.named[new]))]))


def _kind(column: str) -> str:
    kind = column.rstrip("0123456789")
    return CHOSEN if kind == "tag" else kind


def _reading(feature: Feature) -> tuple[str, int]:
    return feature.base, feature.tagger if feature.source.column == "tags" else 0
