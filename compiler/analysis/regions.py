"""What a rule's conditions say, as a set of inputs.

A `Box` holds one test for each feature. Features are independent here, and each can take values that no
rule names, so what is proved about boxes holds under any tagset.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import count
from typing import NamedTuple

from ...grammar.nodes import Condition, Rule, RuleFile
from ...runtime.ir import Test
from ..lower import Lowering

#: How many values are tried for features that must differ from each other.
_TRIES = 2_000


class TooHard(Exception):
    """A search used up its steps or its time. Questions about boxes are NP-complete."""


class Values(NamedTuple):
    """The named values, or all but those."""

    named: frozenset[str]
    negated: bool = False

    def __invert__(self) -> "Values":
        return Values(self.named, not self.negated)

    def __and__(self, other: "Values") -> "Values":
        if self.negated:
            return (
                Values(self.named | other.named, True) if other.negated else Values(other.named - self.named)
            )
        return Values(self.named - other.named if other.negated else self.named & other.named)

    def __or__(self, other: "Values") -> "Values":
        return ~(~self & ~other)

    def within(self, other: "Values") -> bool:
        if self.negated:
            return other.negated and other.named <= self.named
        return self.named.isdisjoint(other.named) if other.negated else self.named <= other.named


ANY = Values(frozenset(), True)
NONE = ~ANY
#: A comparison is a test on a pair of features, whose value is this one where they are equal.
EQUAL = "equal"
SAME = Values(frozenset({EQUAL}))

Key = str | tuple[str, str]
Box = Mapping[Key, Values]
#: `(feature,)` stands for a value that no rule names. A feature that an input leaves out has its own.
Value = str | tuple[str]
Input = Mapping[str, Value]


def one_of(*values: str) -> Values:
    return Values(frozenset(values))


def pair(one: str, other: str) -> Key:
    return min(one, other), max(one, other)


def features_in(keys: Iterable[Key]) -> set[str]:
    return {name for key in keys for name in ((key,) if isinstance(key, str) else key)}


def as_region(test: Test) -> tuple[Key, Values]:
    if isinstance(test.operand, str):
        return pair(test.feature, test.operand), Values(SAME.named, test.negated)
    return test.feature, Values(frozenset(test.operand), test.negated)


def as_test(rules: RuleFile, condition: Condition) -> tuple[Key, Values]:
    return as_region(Lowering(rules).test(condition))


def as_boxes(rules: RuleFile, chosen: Iterable[Rule]) -> Iterator[Box]:
    """The box of each chosen rule of a file."""
    region = cache(as_region)
    for tests in map(Lowering(rules).tests, chosen):
        box: dict[Key, Values] = {}
        for key, values in map(region, tests):
            box[key] = box[key] & values if key in box else values
        yield box


def meet(one: Box, other: Box) -> Box | None:
    """The inputs in both boxes, or None where their tests on some feature exclude each other."""
    both = dict(one)
    for key, values in other.items():
        known = both.setdefault(key, values)
        if known != values:
            both[key] = known & values
            if both[key] == NONE:
                return None
    return both


def unsettled(box: Box, other: Box) -> list[Key]:
    """The tests of `other` that do not follow from those of `box`."""
    return [
        key
        for key, values in other.items()
        if (known := box.get(key, ANY)) != values and not known.within(values)
    ]


def value_of(point: Input, key: Key) -> Value:
    if isinstance(key, str):
        return point.get(key, (key,))
    return EQUAL if value_of(point, key[0]) == value_of(point, key[1]) else ""


def example(box: Box) -> Input | None:
    """An input in the box, with unnamed values wherever it allows them. None where the box is empty.

    Raises `TooHard` where the box has too many features that must differ.

    >>> example({"Case_1": one_of("dative"), pair("Case_1", "Case_2"): SAME})
    {'Case_1': 'dative', 'Case_2': 'dative'}
    """
    point: dict[str, Value] = {}
    links = {}
    for key, (named, negated) in box.items():
        if not named and not negated:
            return None
        if not isinstance(key, str):
            links[key] = not negated
        elif not negated:
            point[key] = min(named)
    if not links:
        return point
    linked = _satisfy(box, links)
    return None if linked is None else point | linked


def is_empty(box: Box) -> bool:
    """Whether it can be shown that no input is in the box."""
    try:
        return example(box) is None
    except TooHard:
        return False


def _satisfy(box: Box, links: dict[tuple[str, str], bool]) -> dict[str, Value] | None:
    """Values for the compared features. Those that must be equal follow one leader."""
    leader = {name: name for name in sorted(features_in(links))}
    for (one, other), equal in links.items():
        if equal:
            leader = {name: leader[one] if led == leader[other] else led for name, led in leader.items()}
    allowed = dict.fromkeys(leader.values(), ANY)
    for name, led in leader.items():
        allowed[led] &= box.get(name, ANY)
    apart = {pair(leader[one], leader[other]) for (one, other), equal in links.items() if not equal}
    if any((led, led) in apart for led in allowed):
        return None
    bounded = sorted(
        (led for led in allowed if not allowed[led].negated), key=lambda led: len(allowed[led].named)
    )
    tries = count()

    def assign(chosen: dict[str, str]) -> dict[str, str] | None:
        if len(chosen) == len(bounded):
            return chosen
        if next(tries) == _TRIES:
            raise TooHard
        led = bounded[len(chosen)]
        # Unused values that suit the same features are interchangeable, so one of them is enough.
        tried = set()
        taken = {value for other, value in chosen.items() if pair(led, other) in apart}
        # With more values than features to differ from, one of the first few is always free.
        for value in sorted(allowed[led].named - taken)[: 1 + sum(led in link for link in apart)]:
            is_used = value in chosen.values()
            kind = value if is_used else tuple(value in allowed[each].named for each in bounded)
            if kind not in tried and (found := assign({**chosen, led: value})):
                return found
            tried.add(kind)
        return None

    chosen = assign({})
    return None if chosen is None else {name: chosen.get(led, (led,)) for name, led in leader.items()}
