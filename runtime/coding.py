"""Features as arrays of numbers, for many tokens at once. The values are those of `features.py`."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .cursor import Columns
from .features import CHOSEN, Describer, Feature, Source, by_source
from .program import Question, features_of

Codes = NDArray[np.intp]

#: The number of the cell beyond the text, or beyond the sentence, in every column.
NO_CELL = 0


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


class Sites(NamedTuple):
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
        self.values = Numbering(["no", "yes"])
        self._describer, self._spell = describer, spell
        self._features: dict[str, Feature] = {}
        #: For each kind of cell, one feature for all that differ only in where they look.
        self._readings: dict[str, dict[tuple[str, int], Feature]] = {}
        names = ["POS", "First", *(name for question in questions for name in features_of(question))]
        for group in by_source(names).values():
            for feature in group:
                self._features[feature.name] = feature
                self._readings.setdefault(_kind(feature.source.column), {})[_reading(feature)] = feature
        self._cells = {kind: Numbering([None]) for kind in self._readings}
        self.tags = self._cells[CHOSEN]
        self._lookups = {
            kind: {reading: np.zeros(0, np.intp) for reading in readings}
            for kind, readings in self._readings.items()
        }
        self._columns: Columns = {}
        self._taggers = 0
        self._coded: dict[str, Codes] = {}

    def __len__(self) -> int:
        """How many cells it remembers."""
        return sum(map(len, self._cells.values()))

    def load(self, columns: Columns, taggers: int) -> None:
        """Turn to another table."""
        self._columns, self._taggers, self._coded = columns, taggers, {}

    def column(self, name: str) -> Codes:
        if name not in self._coded:
            cells = self._columns.get(name) or zip(
                *(self._columns[f"{name[:-1]}{k + 1}"] for k in range(self._taggers))
            )
            self._coded[name] = self._cells[_kind(name)].codes(cells)
        return self._coded[name]

    def asker(self, sites: Sites) -> Callable[[Question], Codes]:
        """A function from a question to the number of its answer at each site."""
        cells = {(Source(CHOSEN, offset), ""): tags for offset, tags in sites.candidates.items()}

        @cache
        def read(name: str) -> Codes:
            feature = self._features[name]
            place = feature.source, feature.nearest
            if place not in cells:
                column, offset = feature.source
                cells[place] = (
                    self._nearest(feature).take(sites.rows)
                    if feature.nearest
                    else self.column(column).take(sites.rows + offset)
                )
            values: Codes = self._lookup(feature).take(cells[place])
            return values

        def ask(question: Question) -> Codes:
            if isinstance(question, str):
                return read(question)
            name, operand = question
            if isinstance(operand, str):
                return np.equal(read(name), read(operand)).astype(np.intp)
            return np.array(np.isin(read(name), self.values.codes(operand)), np.intp)

        return ask

    def _nearest(self, feature: Feature) -> Codes:
        """For each row, the tag that a feature such as `Prev[V]_Case_2` reads."""
        column, side = feature.source
        name = f"{column} {side} {feature.nearest}"
        if name not in self._coded:
            tags = self.column(column)
            sentences = (self.column("start") == self._cells["start"][True]).cumsum()
            found = np.flatnonzero(self._lookup(self._features["POS"])[tags] == self.values[feature.nearest])
            rows = np.arange(len(tags))
            index = found.searchsorted(rows) - 1 if side < 0 else found.searchsorted(rows, "right")
            # Row 0, which is never a part of a batch, stands for no token.
            nearest = np.append(found, 0)[index]
            within = (nearest > 0) & (sentences[nearest] == sentences)
            self._coded[name] = np.where(within, tags[nearest], NO_CELL)
        return self._coded[name]

    def _lookup(self, feature: Feature) -> Codes:
        """The feature's value for each cell that has a number."""
        kind = _kind(feature.source.column)
        lookups, readings = self._lookups[kind], self._readings[kind]
        if new := self._cells[kind].named[len(lookups[_reading(feature)]) :]:
            records = list(map(self._describer.records([*readings.values()], self._spell).__getitem__, new))
            for reading, each in readings.items():
                values = self.values.codes([record[each.name] for record in records])
                lookups[reading] = np.append(lookups[reading], values)
        return lookups[_reading(feature)]


def _kind(column: str) -> str:
    kind = column.rstrip("0123456789")
    return CHOSEN if kind == "tag" else kind


def _reading(feature: Feature) -> tuple[str, int]:
    return feature.base, feature.tagger if feature.source.column == "tags" else 0
