"""A sample's features as arrays of numbers. The values come from the runtime's own definitions."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..grammar.nodes import Condition, OtherFeature, Text, condition
from ..runtime.features import CHOSEN, Describer, Feature, by_source
from .sample import Sample

Codes = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Comparison(NamedTuple):
    """Two features, taken as one whose value is 1 where they are equal and 0 where they are not."""

    feature: str
    other: str


#: What a learner can test: a feature's name, or a comparison.
Question = str | Comparison


class Numbering(dict[Any, int]):
    """Gives each new item the next number."""

    def __init__(self) -> None:
        self.named: list[Any] = []

    def __missing__(self, item: Any) -> int:
        self[item] = len(self.named)
        self.named.append(item)
        return self[item]

    def codes(self, items: Iterable[Any]) -> Codes:
        return np.fromiter(map(self.__getitem__, items), np.intp)


class FeatureTable:
    """All features share one numbering of their values, so that any two can be compared."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.values = Numbering()
        self._describer = Describer(sample.tagset)
        #: For each column: its distinct cells, and each row's cell.
        self._columns: dict[str, tuple[Numbering, Codes]] = {}
        #: For each feature, whatever its offset: each distinct cell's value.
        self._lookups: dict[tuple[object, ...], Codes] = {}
        self._sentences = np.cumsum([bool(start) for start in sample.columns["start"]])

    def choose(self, tags: Sequence[str]) -> tuple[Numbering, Codes]:
        """Fill the column of chosen tags. The caller may go on to change it in place."""
        self._columns[CHOSEN] = _number(tags)
        self._lookups = {key: lookup for key, lookup in self._lookups.items() if key[0] != CHOSEN}
        return self._columns[CHOSEN]

    def answers(self, questions: Sequence[Question], rows: Codes) -> list[Codes]:
        """Each question's answer in each of the rows."""
        names = [name for each in questions for name in ((each,) if isinstance(each, str) else each)]
        found = {}
        for (column, offset), features in by_source(dict.fromkeys(names)).items():
            cells, codes = self._column(column)
            seen = codes[rows + offset]
            if column == CHOSEN and offset:
                seen[self._sentences[rows + offset] != self._sentences[rows]] = cells[None]
            for feature, lookup in zip(features, self._look_up(features, cells)):
                found[feature.name] = lookup[seen]
        return [
            found[each] if isinstance(each, str) else (found[each[0]] == found[each[1]]).astype(np.intp)
            for each in questions
        ]

    def condition(self, question: Question, answer: int) -> Condition:
        if isinstance(question, str):
            return condition(question, self.values.named[answer])
        return Condition(Text(question.feature), OtherFeature(question.other), negated=not answer)

    def _column(self, name: str) -> tuple[Numbering, Codes]:
        if name not in self._columns:
            columns, taggers = self.sample.columns, range(1, self.sample.taggers + 1)
            cells = columns.get(name) or zip(*(columns[f"{name[:-1]}{k}"] for k in taggers))
            self._columns[name] = _number(cells)
        return self._columns[name]

    def _look_up(self, features: list[Feature], cells: Numbering) -> list[Codes]:
        keys = {f: (f.source.column, f.base, f.tagger) for f in features}
        # The chosen column gains cells as tags are corrected.
        missing = [f for f in features if len(self._lookups.get(keys[f], ())) < len(cells)]
        if missing:
            records = list(map(self._describer.records(missing, bytes.decode).__getitem__, cells))
            for feature in missing:
                self._lookups[keys[feature]] = self.values.codes(record[feature.name] for record in records)
        return [self._lookups[keys[feature]] for feature in features]


def _number(cells: Iterable[Any]) -> tuple[Numbering, Codes]:
    numbering = Numbering()
    return numbering, numbering.codes(cells)
