"""Find an input that some rules miss, or prove that there is none.

Equivalence, simplification and the check for shadowed rules all ask this one question. A set of rules is
an integer with a bit for each, so that trying an input against thousands of them is a few operations.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from typing import NamedTuple

from .claims import Claims
from .regions import (
    ANY,
    Box,
    Claim,
    Input,
    Key,
    TooHard,
    Value,
    Values,
    example,
    features_in,
    meet,
    unsettled,
    value_of,
)

#: Of the rules that hold on an input, so many are compared to find the one to exclude next.
_WEIGHED = 32
#: The steps that a proof about one rule may take.
_STEPS = 500
#: A shift is a multiple of this.
_BLOCK = 1024


def members(rules: int) -> Iterator[int]:
    number = -1
    while rules:
        step = (rules ^ (rules - 1)).bit_length()
        number += step
        yield number
        rules >>= step


def before(number: int) -> int:
    return (1 << number) - 1


def after(number: int, rules: int) -> int:
    """Those of the rules that follow one. Python is slow to mask by a negative number."""
    return rules >> (number + 1) << (number + 1)


class _Shifted(NamedTuple):
    """A set of rules as `bits << shift`. Unshifted, each value in a long file would take kilobytes."""

    bits: int = 0
    shift: int = 0

    def toggled(self, other: "_Shifted") -> "_Shifted":
        low, high = sorted((self, other), key=lambda each: each.shift)
        return _Shifted(low.bits ^ (high.bits << (high.shift - low.shift)), low.shift)


@dataclass(slots=True)
class _Branching:
    """A choice point: the ways to make one rule fail, and the tests that have defeated those tried so far."""

    ways: Iterator[tuple[Key, Box]]
    blamed: set[Key]
    narrowed: set[Key]


class Index:
    """Numbered boxes, filed by the values that they test.

    Searches raise `TooHard` once `time.thread_time` passes the `deadline`.
    """

    def __init__(self, boxes: Iterable[Box], deadline: float = math.inf) -> None:
        self._deadline = deadline
        self.boxes = list(boxes)
        self._claims = Claims()
        # For each key: the rules that fail on an unnamed value, and for each value those that name it.
        self._strict: dict[Key, int] = defaultdict(int)
        self._naming: dict[Key, dict[Value, _Shifted]] = defaultdict(dict)
        sharing: dict[tuple[Key, Values], list[int]] = defaultdict(list)
        for number, box in enumerate(self.boxes):
            for test in box.items():
                sharing[test].append(number)
        for (key, values), numbers in sharing.items():
            self._toggle(key, values, numbers)

    def is_out_of_time(self) -> bool:
        return self._deadline < math.inf and time.thread_time() > self._deadline

    def _toggle(self, key: Key, values: Values, numbers: list[int]) -> None:
        self._claims.add(key)
        shift = numbers[0] - numbers[0] % _BLOCK
        rules = _Shifted(sum(1 << (number - shift) for number in numbers), shift)
        self._strict[key] ^= 0 if values.negated else rules.bits << shift
        naming = self._naming[key]
        for value in values.named:
            naming[value] = naming[value].toggled(rules) if value in naming else rules

    def replace(self, number: int, box: Box) -> None:
        for key, values in self.boxes[number].items() ^ box.items():
            self._toggle(key, values, [number])
        self.boxes[number] = box

    def _failing(self, key: Key, value: Value) -> int:
        bits, shift = self._naming[key].get(value, (0, 0))
        return self._strict[key] ^ (bits << shift if shift else bits)

    def holding(self, point: Input, among: int) -> int:
        """The rules that hold on an input."""
        failing = 0
        for key, strict in self._strict.items():
            is_named = key in point or not isinstance(key, str)
            failing |= self._failing(key, value_of(point, key)) if is_named else strict
        return among ^ (among & failing)

    def near(self, box: Box, among: int) -> int:
        """The rules that may overlap a box: all that do, and few that do not."""
        for key, (named, negated) in box.items():
            if not negated and key in self._strict:
                failing = among
                for value in named:
                    failing &= self._failing(key, value)
                among ^= failing
        return among

    def overlaps(self, box: Box, among: int) -> Iterator[tuple[int, Box]]:
        """Each rule that overlaps the box, with the overlap, up to the first that holds all over it."""
        for number in members(self.near(box, among)):
            if self.is_out_of_time():
                raise TooHard
            both = meet(box, self.boxes[number])
            if both is not None:
                yield number, both
                if both == box:
                    return

    def escape(
        self,
        box: Box,
        among: int,
        steps: int | None = None,
        objection: Callable[[Input], Box | None] | None = None,
    ) -> Box | None:
        """A part of the box on whose `example` none of the rules holds, or None where they cover the box.

        `objection` may turn an input down, by giving a box around it to avoid as well.
        """
        path: list[_Branching] = []
        for _ in count() if steps is None else range(steps):
            if self.is_out_of_time():
                break
            point = example(box)
            if point is None:
                links = [key for key in box if not isinstance(key, str)]
                blamed = {*links, *features_in(links), *(key for key in box if box[key] == ~ANY)}
            else:
                obstacle = self._obstacle(box, self.holding(point, among))
                if obstacle is None and self._claims:
                    obstacle = self._claims.objection(point)
                if obstacle is None and objection:
                    obstacle = objection(point)
                if obstacle is None:
                    return box
                blamed = set(obstacle)
                path.append(_Branching(_ways_around(box, obstacle), set(), set()))
            following = _next_way(path, blamed)
            if following is None:
                return None
            box = following
        raise TooHard

    def _obstacle(self, box: Box, catching: int) -> Box | None:
        """Of the rules that catch an input, the one with the fewest ways around it."""
        best, fewest = None, 0
        for number in islice(members(catching), _WEIGHED):
            ways = len(unsettled(box, self.boxes[number]))
            if best is None or ways < fewest:
                best, fewest = self.boxes[number], ways
                if not ways:
                    break
        return best


def is_empty(box: Box) -> bool:
    """Whether no input passes the box's tests. Where that is too hard to prove, some input may."""
    try:
        if any(isinstance(key, Claim) for key in box):
            return Index([box]).escape(box, 0, _STEPS) is None
        return example(box) is None
    except TooHard:
        return False


def _ways_around(box: Box, obstacle: Box) -> Iterator[tuple[Key, Box]]:
    """The rest of the box, in parts that do not overlap: each fails one more of the obstacle's tests."""
    for key in unsettled(box, obstacle):
        known = box.get(key, ANY)
        yield key, {**box, key: known & ~obstacle[key]}
        box = {**box, key: known & obstacle[key]}


def _next_way(path: list[_Branching], blamed: set[Key]) -> Box | None:
    """The next part to try. Backjumps over choices that had no share in the failure."""
    while path:
        branching = path[-1]
        if not branching.narrowed or not branching.narrowed.isdisjoint(blamed):
            blamed = branching.blamed = branching.blamed | blamed
            for key, box in branching.ways:
                branching.narrowed.add(key)
                return box
        path.pop()
    return None
