"""A few examples from any number, each as likely to be kept as any other."""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import Generic, TypeVar

T = TypeVar("T")


class Reservoir(Generic[T]):
    """Keeps those with the lowest random lots, so samples of a text's stretches give that of the whole."""

    def __init__(self, size: int) -> None:
        self._size = size
        #: A heap of each example after its lot and its number, both negated so that the next to go is first.
        self._kept: list[tuple[float, int, T]] = []
        #: How many examples were offered.
        self.seen = 0

    @property
    def examples(self) -> list[T]:
        """Those kept, in the order in which they came."""
        return [example for _, _, example in sorted(self._kept, key=lambda kept: -kept[1])]

    def offer(self, lot: float, make: Callable[[], T]) -> None:
        """Count an example, and make it only if it is to be kept."""
        self.seen += 1
        if len(self._kept) < self._size or (self._kept and -lot > self._kept[0][0]):
            self._keep(-lot, -self.seen, make())

    def update(self, later: "Reservoir[T]") -> None:
        for lot, number, example in later._kept:
            self._keep(lot, number - self.seen, example)
        self.seen += later.seen

    def _keep(self, lot: float, number: int, example: T) -> None:
        heappush(self._kept, (lot, number, example))
        if len(self._kept) > self._size:
            heappop(self._kept)
