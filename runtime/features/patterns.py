"""Match many patterns against the numbered values of features.

A call to RE2 costs far more than its matching does, so each value is tried once, by many patterns together.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..cache import picker
from ..ir import Pattern, matching_together

#: A value's matches are the bits of one signed number.
_TOGETHER = 63
_UNTRIED = -1


class _Group:
    def __init__(self, patterns: Sequence[Pattern], values: list[str]) -> None:
        self._match, self._values = matching_together(patterns), values
        self._known = np.empty(0, np.int64)

    def bits(self, codes: NDArray[np.intp]) -> NDArray[np.int64]:
        if len(self._known) < len(self._values):
            self._known = np.append(self._known, np.full(len(self._values), _UNTRIED))
        if new := list(set(codes[self._known.take(codes) == _UNTRIED].tolist())):
            matches = map(self._match, picker(new)(self._values))
            self._known[new] = [sum(1 << index for index in each) if each else 0 for each in matches]
        return self._known.take(codes)


class Patterns:
    """`values` holds each value at its number, and may grow."""

    def __init__(self, values: list[str]) -> None:
        self._values = values
        self._places: dict[Pattern, tuple[_Group, int]] = {}

    def add(self, patterns: Iterable[Pattern]) -> None:
        new = [pattern for pattern in dict.fromkeys(patterns) if pattern not in self._places]
        for start in range(0, len(new), _TOGETHER):
            own = new[start : start + _TOGETHER]
            group = _Group(own, self._values)
            self._places |= {pattern: (group, index) for index, pattern in enumerate(own)}

    def matches(self, pattern: Pattern, codes: NDArray[np.intp]) -> NDArray[np.intp]:
        """1 for each value that the pattern matches, and 0 for the others."""
        self.add([pattern])
        group, index = self._places[pattern]
        return (group.bits(codes) >> index & 1).astype(np.intp)
