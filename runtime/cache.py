"""A memo that hot loops can call through `map` at the speed of a dict."""

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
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


def picker(keys: Sequence[Any]) -> Callable[[Any], Sequence[Any]]:
    """`itemgetter`, the fastest way to gather, made to return a sequence for any number of keys."""
    return itemgetter(*keys) if len(keys) > 1 else lambda items: [items[key] for key in keys]
