"""Find where each correction holds when its turn comes, in all the rows of a table at once.

Most tests read what no correction changes, or else the token's own chosen tag. Masks answer those for all
the rules together, and leave each rule a few *candidate* rows. Its other tests are asked only there.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ..features.arrays import Answers, Coder, Codes, FeatureArrays, Positions
from ..features.registry import CHOSEN, Source
from ..ir import Test, features_of
from .first_match import Bits, FirstMatch, sole_source

_OWN_TAG = Source(CHOSEN)


class InTurn:
    """`rules` holds each rule's tests. The coder must know their features."""

    def __init__(self, rules: Sequence[Sequence[Test]], coder: Coder) -> None:
        fixed: list[list[Test]] = [[] for _ in rules]
        own: list[list[Test]] = [[] for _ in rules]
        #: For each rule, the tests that wait for its turn.
        self.later: list[list[Test]] = [[] for _ in rules]
        for index, tests in enumerate(rules):
            for test in sorted(tests, key=lambda test: _cost(test, coder)):
                source = sole_source(test[:2], coder)
                is_fixed = source and not source.is_chosen and not source.landmark
                (fixed if is_fixed else own if source == _OWN_TAG else self.later)[index].append(test)
        self.fixed, self.own = FirstMatch(fixed, coder), FirstMatch(own, coder)


def _cost(test: Test, coder: Coder) -> tuple[int, bool]:
    """Searches come last. Before them come the tests that most tokens pass."""
    searches = sum(bool(coder.features[name].landmark) for name in features_of([test]))
    return searches, test.negated


class Candidates:
    """The candidates among some rows, in rising order, as the chosen values in `arrays` now are."""

    def __init__(self, rules: InTurn, arrays: FeatureArrays, rows: Codes) -> None:
        self._rules, self._arrays, self._rows = rules, arrays, rows
        ask = Answers(arrays, Positions(rows))
        self._fixed = _as_bytes(rules.fixed.holding(ask))
        #: A line for every eight rules, with a byte for each row.
        self._lines = (self._fixed & _as_bytes(rules.own.holding(ask))).T.copy()

    def matches(self, first: int) -> Iterator[tuple[int, Codes]]:
        """Each rule from the `first` on that holds, with its rows, which the caller may then retag."""
        for index, tests in enumerate(self._rules.later[first:], first):
            places = (self._lines[index >> 3] & 1 << (index & 7)).astype(bool).nonzero()[0]
            rows = self._rows.take(places)
            for test in tests:
                if not len(rows):
                    break
                rows = rows.compress(Answers(self._arrays, Positions(rows)).holds(test))
            if len(rows):
                yield index, rows
                self._update(rows)

    def _update(self, rows: Codes) -> None:
        own = self._rules.own.holding(Answers(self._arrays, Positions(rows)))
        places = self._rows.searchsorted(rows)
        self._lines[:, places] = (self._fixed.take(places, 0) & _as_bytes(own)).T


def _as_bytes(bits: Bits) -> NDArray[np.uint8]:
    return bits.view(np.uint8).reshape(-1, bits.itemsize)
