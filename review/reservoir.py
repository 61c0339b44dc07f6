"""A few examples from any number, each as likely to be kept as any other."""

from collections.abc import Callable
from random import Random
from typing import Generic, TypeVar

T = TypeVar("T")


class Reservoir(Generic[T]):
    """Reservoir sampling. With a seeded `random`, the same examples give the same sample."""

    def __init__(self, size: int, random: Random) -> None:
        self._size = size
        self._random = random
        #: Those kept, in the order in which they came.
        self.examples: list[T] = []
        #: How many examples were offered.
        self.seen = 0

    def offer(self, make: Callable[[], T]) -> None:
        """Count an example, and make it only if it is to be kept."""
        self.seen += 1
        if self.seen > self._size:
            index = self._random.randrange(self.seen)
            if index >= self._size:
                return
            del self.examples[index]
        self.examples.append(make())
