"""What a rule's conditions say, as a set of inputs.

A `Box` holds one test for each feature. Features are independent here, and each can take values that no
rule names, so what is proved about boxes holds under any tagset. Any other condition is a `Claim`.
"""

from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from itertools import count
from typing import NamedTuple

from ...grammar.nodes import Rule, RuleFile, TagRow, TagsetName, Term
from ...runtime.features.registry import parse_feature
from ...runtime.ir import AnyOf, Pattern, Test, is_inclusive
from ...runtime.tags.tagset import Tagset, TagTable
from ..aliases import resolved_test, speaks_ud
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
#: The test on a claim that it is true.
YES = Values(frozenset({"yes"}))

Key = str | tuple[str, str]
Box = Mapping[Key, Values]
#: `(feature,)` stands for a value that no rule names. A feature that an input leaves out has its own.
Value = str | tuple[str]
Input = Mapping[str, Value]


def one_of(*values: str) -> Values:
    return Values(frozenset(values))


def pair(one: str, other: str) -> Key:
    return min(one, other), max(one, other)


class Claim(str):
    """A condition that a box treats as a feature of its own: alternatives, a pattern, or some values of a
    feature that can have several at once. Its text tells it from every other."""

    feature: str
    operand: AnyOf | Pattern | tuple[str, ...]
    #: It is true exactly where one of these holds. A pattern and a single value have none.
    options: list[Box]

    @classmethod
    def of(
        cls, feature: str, operand: AnyOf | Pattern | tuple[str, ...], options: Iterable[Box] = ()
    ) -> "Claim":
        claim = cls((feature, operand))
        claim.feature, claim.operand, claim.options = feature, operand, list(options)
        return claim

    @classmethod
    def among(cls, feature: str, values: Iterable[str]) -> "Claim":
        named = tuple(sorted(set(values)))
        single: list[Box] = [{cls.of(feature, (value,)): YES} for value in named]
        return cls.of(feature, named, single if len(named) != 1 else ())

    @property
    def is_value(self) -> bool:
        return isinstance(self.operand, tuple) and len(self.operand) == 1


def features_in(keys: Iterable[Key]) -> set[str]:
    names: set[str] = set()
    for key in keys:
        if isinstance(key, Claim):
            names |= features_in(inner for option in key.options for inner in option) or {key.feature}
        else:
            names.update((key,) if isinstance(key, str) else key)
    return names


def multi_valued(files: Iterable[RuleFile], tagset: Tagset | None = None) -> frozenset[str]:
    """The attributes that can have several values at once, as UD's `PronType=Int,Rel` has.

    Their values are spelt as UD's are. A table says whether it has any such.
    """
    if isinstance(tagset, TagTable) and not tagset.has_several:
        return frozenset()
    tests = {test for file in files for test in map(Lowering(file).test, file.conditions())}
    features = (parse_feature(test.feature) for test in tests if is_inclusive(*test[:2]))
    return frozenset(feature.base for feature in features if feature)


class Regions:
    """Makes boxes of a file's rules. The attributes in `several` are taken to be `multi_valued`."""

    def __init__(
        self, file: RuleFile, several: frozenset[str] = frozenset(), tagset: Tagset | None = None
    ) -> None:
        self._has_table = isinstance(tagset, TagTable)
        self.file, self._lowering, self._several = file, Lowering(file), several
        self._region = cache(self._as_region)

    @cached_property
    def is_ud(self) -> bool:
        """Whether `Tag` and `POS` mean UPOS and features, or XPOS only where their values say so."""
        names = [s.path.text.upper() for s in self.file.statements if isinstance(s, TagsetName)]
        if (
            names
            or self._has_table
            or any(isinstance(statement, TagRow) for statement in self.file.statements)
        ):
            return names == ["UD"]
        return speaks_ud(self._lowering.rules(), self._lowering.searches)

    def test(self, term: Term) -> tuple[Key, Values]:
        return self._region(self._lowering.test(term))

    def box(self, rule: Rule) -> Box:
        return self._box(self._lowering.tests(rule))

    def _box(self, tests: Iterable[Test]) -> Box:
        box: dict[Key, Values] = {}
        for key, values in map(self._region, tests):
            box[key] = box[key] & values if key in box else values
        return box

    def _as_region(self, test: Test) -> tuple[Key, Values]:
        plain, in_ud = resolved_test(test, False), resolved_test(test, True)
        name, operand, negated = in_ud if in_ud != plain and self.is_ud else plain
        truth = ~YES if negated else YES
        if isinstance(operand, str):
            return pair(name, operand), Values(SAME.named, negated)
        if isinstance(operand, AnyOf):
            return Claim.of(name, operand, map(self._box, operand.options)), truth
        if isinstance(operand, Pattern):
            return Claim.of(name, operand), truth
        feature = parse_feature(name) if self._several and operand else None
        if feature and feature.base in self._several and not feature.agreement:
            return Claim.among(name, operand), truth
        return name, Values(frozenset(operand), negated)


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
