"""Lowered rules, which both back ends and the compiler's analyses read. Sets are resolved, and text is gone.

A rule holds where all its tests do. A test names features that `parse_feature` knows.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from .features.registry import Landmark, by_source, parse_feature

if TYPE_CHECKING:
    from decimal import Decimal

#: The most tags that weighted rules choose among, for one token.
MAX_CANDIDATES = 32


@dataclass(frozen=True, slots=True)
class Pattern:
    """A regular expression for RE2, whose time is in step with the text's length whatever the pattern."""

    expression: str

    @property
    def compiled(self) -> Any:
        return _compiled(self.expression)

    def found_in(self, value: str) -> bool:
        return self.compiled.search(value) is not None


@lru_cache(maxsize=1024)
def _compiled(expression: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    return re2.compile(expression, options)


def matching_together(patterns: Sequence[Pattern]) -> Callable[[str], list[int] | None]:
    """A function from a value to the indices of the patterns that are found in it, if any are."""
    import re2

    together = re2.Set.SearchSet(patterns[0].compiled.options)
    try:
        for pattern in patterns:
            together.Add(pattern.expression)
        together.Compile()
    except re2.error:
        # They are too large for one automaton.
        return lambda value: [index for index, pattern in enumerate(patterns) if pattern.found_in(value)]
    return cast("Callable[[str], list[int] | None]", together.Match)


@dataclass(frozen=True, slots=True)
class AnyOf:
    """Holds where all the tests of one option do."""

    options: "tuple[tuple[Test, ...], ...]"


class LongSet(tuple[str, ...]):
    """Values so many that a module writes them once, and wherever they are tested only their name."""

    name: str

    def __repr__(self) -> str:
        return self.name


#: The values that a feature must be among, the name of a feature that it must equal, or a pattern that
#: it must match. A test with alternatives has no feature of its own.
Operand = tuple[str, ...] | str | Pattern | AnyOf


class Test(NamedTuple):
    feature: str
    operand: Operand
    negated: bool

    @property
    def values(self) -> tuple[str, ...]:
        return self.operand if isinstance(self.operand, tuple) else ()


class Search(NamedTuple):
    """The tests of `Prev(target BARRIER barrier)`: on the token to find, and on one that ends the search."""

    target: tuple[Test, ...]
    barrier: tuple[Test, ...]


class Choice(NamedTuple):
    #: "Tagger" or a layer. Each target has a list of rules, of which the first that holds wins.
    target: str
    #: From 1. It is 0 for a vote, and None in the default of a list, which leaves the choice to the next.
    tagger: int | None
    #: Each voter with its weight, as a whole number. Without any, every tagger has one vote.
    weights: tuple[tuple[int, int], ...] = ()


class Correction(NamedTuple):
    #: A layer, `Tag`, `POS` or an attribute.
    part: str
    value: str
    #: Whether `value` names a feature to copy.
    copies: bool
    #: In place of the feature's whole value: a pattern for it, then pieces of text and numbers of groups.
    template: tuple[Any, ...] = ()
    #: The rule's further corrections. All read the token as it was before any of them.
    also: "tuple[Correction, ...]" = ()

    @property
    def edits(self) -> "tuple[Correction, ...]":
        return self, *self.also

    def filled(self, value: str) -> str:
        """What it sets, where the feature that it copies has a value."""
        if not self.template:
            return value
        found = Pattern(self.template[0]).compiled.search(value)
        return "".join(each if isinstance(each, str) else found[each] or "" for each in self.template[1:])

    @property
    def is_needed(self) -> Test:
        """Whether the part has some other value than the correction would give it."""
        return Test(self.part, self.value if self.copies else (self.value,), True)


class Weight(NamedTuple):
    weight: "Decimal"


class Proposal(NamedTuple):
    tags: tuple[str, ...]


Action = Choice | Correction | Weight | Proposal


class Rule(NamedTuple):
    #: Its index among the file's rules.
    number: int
    tests: tuple[Test, ...]
    action: Action

    @property
    def guards(self) -> tuple[Test, ...]:
        """What must hold for the rule to fire: its tests, and that a correction has something to change."""
        action = self.action
        if type(action) is not Correction or action.also or action.template:
            return self.tests
        return self.tests if is_inclusive(*action.is_needed[:2]) else (*self.tests, action.is_needed)


def is_inclusive(feature: str, operand: object) -> bool:
    """Whether a test names values of a UD feature, and so holds of a token that has others beside them.

    >>> is_inclusive("PronType_1", ("Rel",)), is_inclusive("Case_1", ("genitive",))
    (True, False)
    """
    parsed = parse_feature(feature) if isinstance(operand, tuple) else None
    if not isinstance(operand, tuple) or not parsed or not parsed.attribute or parsed.agreement:
        return False
    return any(value[:1].isupper() or value[:1] in "123456789" for value in operand)


#: A feature's name, which its value answers. Or a feature and an operand, which "yes" or "no" answers.
Question = str | tuple[str, Operand]


def plain_tests(tests: Iterable[Test]) -> Iterator[Test]:
    """The tests, with those of their alternatives in place of each `AnyOf`."""
    for test in tests:
        if isinstance(test.operand, AnyOf):
            yield from plain_tests(chain(*test.operand.options))
        else:
            yield test


def mapped(test: Test, change: Callable[[Test], Test]) -> Test:
    """A test with a change made to each of its plain tests."""
    if not isinstance(test.operand, AnyOf):
        return change(test)
    options = tuple(tuple(mapped(each, change) for each in option) for option in test.operand.options)
    return test._replace(operand=AnyOf(options))


def as_data(value: Any) -> Any:
    """Any of the above as the literals that a module holds. `read_operand` and `read_tests` go back."""
    if isinstance(value, Pattern):
        return {"matches": value.expression}
    if isinstance(value, AnyOf):
        return {"any": as_data(value.options)}
    return tuple(map(as_data, value)) if isinstance(value, tuple) and type(value) is not LongSet else value


def read_operand(data: Any) -> Operand:
    if not isinstance(data, dict):
        return cast("Operand", data)
    return Pattern(data["matches"]) if "matches" in data else AnyOf(tuple(map(read_tests, data["any"])))


def read_tests(data: Iterable[Any]) -> tuple[Test, ...]:
    return tuple([Test(feature, read_operand(operand), negated) for feature, operand, negated in data])


def search_for(landmark: Landmark, searches: Mapping[str, Search]) -> Search:
    if landmark.search:
        return searches[landmark.search]
    whose = f"_{landmark.tagger}" if landmark.tagger else ""
    return Search(tuple(Test(part + whose, (value,), False) for part, value in landmark.kind), ())


def inner_features(landmark: Landmark, searches: Mapping[str, Search]) -> list[str]:
    """The features by which it is found."""
    target, barrier = search_for(landmark, searches)
    needed = features_of(target + barrier) + ["Shape"] * landmark.in_clause
    return needed + (["Field[id]", "Field[head]"] if landmark.relation else [])


def with_inner(names: Iterable[str], searches: Mapping[str, Search]) -> list[str]:
    """Some features, and then those that it takes to find their landmarks."""
    found = dict.fromkeys(names)
    for source in by_source(found):
        if source.landmark:
            found |= dict.fromkeys(with_inner(inner_features(source.landmark, searches), searches))
    return list(found)


def moves(landmark: Landmark, searches: Mapping[str, Search]) -> bool:
    """Whether a landmark is found by chosen values, so that a correction may move it."""
    inner = with_inner(features_of(chain(*search_for(landmark, searches))), searches)
    return any(source.is_chosen for source in by_source(inner))


def _parts(asked: Iterable[Question | Test]) -> Iterator[Operand]:
    tests = (
        Test(each, (), False) if isinstance(each, str) else Test(each[0], each[1], False) for each in asked
    )
    return (part for test in plain_tests(tests) for part in test[:2])


def features_of(asked: Iterable[Question | Test]) -> list[str]:
    """The features that some questions or tests read, each once, in order."""
    return list(dict.fromkeys(part for part in _parts(asked) if isinstance(part, str)))


def patterns_of(asked: Iterable[Question | Test]) -> list[Pattern]:
    return [part for part in _parts(asked) if isinstance(part, Pattern)]


class Table(NamedTuple):
    """Weighted rules, or rules that propose candidates, which all ask the same questions."""

    #: The offset of the other candidate that they see: -1, 1, or 0 for none.
    neighbour: int
    questions: Sequence[Question]
    #: For each rule: its index, its weight or its tags, then each question's answer, or a list of answers.
    rows: Sequence[Sequence[Any]]

    def outcome(self, index: int) -> tuple[int, Any]:
        """A row's rule, and its weight or its tags."""
        return self.rows[index][0], self.rows[index][1]
