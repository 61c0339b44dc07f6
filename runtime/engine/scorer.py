"""Add up the weights of the rules that hold, for each candidate or each pair of neighbouring candidates."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from ..features.arrays import Answers, Coder, Codes, FeatureArrays, Positions
from ..features.registry import CHOSEN, Source
from ..ir import Table, features_of
from .all_matches import Matcher
from .lattice import Scores

#: How many positions are scored at a time. Each holds a few hundred answers meanwhile.
_CHUNK = 8_000
#: How many sums are remembered, as a power of two, and an odd number that scatters cells over them.
_SLOT_BITS, _SCATTER = 17, 0x1E3779B97F4A7C15


class _Sum:
    def __init__(self, tables: Sequence[Table], coder: Coder) -> None:
        self._matcher = Matcher(tables, coder.values)
        self._rules = [
            [[*map(table.outcome, rows)] for rows in holding]
            for table, holding in zip(tables, self._matcher.holding)
        ]
        # Weights are whole numbers, which floats add exactly, so no tie depends on the order of the rules.
        self._weights = [
            np.array([sum(weight for _, weight in rules) for rules in states], float)
            for states in self._rules
        ]

    def __call__(self, arrays: FeatureArrays, positions: Positions) -> Scores:
        scores = np.zeros(len(positions.rows))
        for start in range(0, len(scores), _CHUNK):
            part = slice(start, start + _CHUNK)
            ask, sums = Answers(arrays, positions.only(part)), scores[part]
            for weights, states in zip(self._weights, self._matcher(ask, len(sums))):
                sums += weights.take(states)
        return scores

    def holding(self, ask: Answers) -> Iterator[tuple[Codes, list[list[tuple[int, int]]]]]:
        return zip(self._matcher(ask, len(ask.rows)), self._rules)


class Scorer:
    """For tables that all see the same neighbour.

    About half of them read only the token itself, or only the two candidates. Those cells recur, so the sum
    of such tables is remembered: each combination of cells has a slot, and takes it from any other.
    """

    def __init__(self, tables: Sequence[Table], coder: Coder) -> None:
        recurring = [table for table in tables if _recurs(table, coder)]
        self._recurring = _Sum(recurring, coder)
        self._others = _Sum([table for table in tables if not _recurs(table, coder)], coder)
        # No candidate has the number 0, so an empty slot matches none.
        self._sources = {Source(CHOSEN)}.union(*(_sources(table, coder) for table in recurring))
        self._cells = np.zeros((1 << _SLOT_BITS, len(self._sources)), np.int32)
        self._sums, self._takers = np.zeros(1 << _SLOT_BITS), np.zeros(1 << _SLOT_BITS, np.int32)

    def __call__(self, arrays: FeatureArrays, positions: Positions) -> Scores:
        ask = Answers(arrays, positions)
        columns = [ask.cells(source) for source in self._sources]
        slots = np.zeros_like(positions.rows)
        for column in columns:
            slots = (slots + column) * _SCATTER
        slots = slots >> (64 - _SLOT_BITS) & (1 << _SLOT_BITS) - 1
        sums, known = self._sums.take(slots), self._cells.take(slots, 0)
        new = np.flatnonzero(np.any([old != column for old, column in zip(known.T, columns)], 0))
        sums[new] = self._recurring(arrays, positions.only(new))
        # Of those that want the same slot, one gets it.
        self._takers[slots[new]] = new
        kept = new[self._takers[slots[new]] == new]
        self._sums[slots[kept]] = sums[kept]
        self._cells[slots[kept]] = np.transpose([column[kept] for column in columns])
        return sums + self._others(arrays, positions)

    def holding(
        self, arrays: FeatureArrays, positions: Positions
    ) -> Iterator[tuple[Codes, list[list[tuple[int, int]]]]]:
        """For each table: each position's state, and the index and weight of each state's rules."""
        ask = Answers(arrays, positions)
        return chain(self._recurring.holding(ask), self._others.holding(ask))


def _sources(table: Table, coder: Coder) -> set[Source]:
    features = [coder.features[name] for name in features_of(table.questions)]
    words = {each.source._replace(column="word", tagger=0) for each in features if each.is_lexical}
    return {each.source for each in features} | words


def _recurs(table: Table, coder: Coder) -> bool:
    sources = _sources(table, coder)
    if table.neighbour:
        return sources <= {Source(CHOSEN), Source(CHOSEN, table.neighbour)}
    return all(not each.offset and each.column in ("word", "tag", "tags", CHOSEN) for each in sources)
