"""Tools that keep work on whole columns inside C: bounded memos, and gathering and scattering rows."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, compress, count, repeat
from operator import is_, itemgetter, setitem
from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Cache(dict[K, V]):
    """Computes a missing value, and starts afresh when full, so that memory stays flat."""

    __slots__ = ("_compute",)
    LIMIT = 20_000

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        if len(self) >= self.LIMIT:
            self.clear()
        value = self[key] = self._compute(key)
        return value

    def each(self, keys: Iterable[K]) -> list[V]:
        return list(map(self.__getitem__, keys))


class Memo(dict[Hashable, V]):
    """Like `Cache`, for results that are cheaper to compute for many rows at once."""

    def each(
        self, rows: Sequence[int], keys: Sequence[Hashable], compute: Callable[[Sequence[int]], Sequence[V]]
    ) -> list[V]:
        """The result for each row. `compute` is given the rows whose keys are new."""
        results: list[Any] = list(map(self.get, keys))
        if new := rows_where(map(is_, results, repeat(None))):
            pick = picker(new)
            computed = compute(pick(rows))
            put(results, new, computed)
            if len(self) >= Cache.LIMIT:
                self.clear()
            self.update(zip(pick(keys), computed))
        return results


def put(column: list[V], rows: Iterable[int], values: Iterable[V]) -> None:
    deque(map(setitem, repeat(column), rows, values), maxlen=0)


def picker(keys: Sequence[Any]) -> Callable[[Any], Sequence[Any]]:
    """`itemgetter`, the fastest way to gather, made to return a sequence for any number of keys."""
    return itemgetter(*keys) if len(keys) > 1 else lambda items: [items[key] for key in keys]


_ROWS = list(range(20_000))


def rows_where(flags: Iterable[object]) -> list[int]:
    """The indexes of the true flags. Those of a batch come ready-made, which halves the cost."""
    return list(compress(chain(_ROWS, count(len(_ROWS))), flags))
