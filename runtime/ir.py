"""Lowered rules, which both back ends and the compiler's analyses read. Sets are resolved, and text is gone.

A rule holds where all its tests do. A test names features that `parse_feature` knows.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from .features.registry import parse_feature

if TYPE_CHECKING:
    from decimal import Decimal

#: The most tags that weighted rules choose among, for one token.
MAX_CANDIDATES = 32


class Test(NamedTuple):
    feature: str
    #: The values that the feature must be among, or the name of the feature that it must equal.
    operand: tuple[str, ...] | str
    negated: bool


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
        if type(self.action) is not Correction or is_inclusive(*self.action.is_needed[:2]):
            return self.tests
        return *self.tests, self.action.is_needed


def is_inclusive(feature: str, operand: object) -> bool:
    """Whether a test names values of a UD feature, and so holds of a token that has others beside them.

    >>> is_inclusive("PronType_1", ("Rel",)), is_inclusive("Case_1", ("genitive",))
    (True, False)
    """
    parsed = parse_feature(feature) if isinstance(operand, tuple) else None
    if not isinstance(operand, tuple) or not parsed or not parsed.attribute or parsed.agreement:
        return False
    return any(value[:1].isupper() or value[:1] in "123456789" for value in operand)


#: A feature's name, which its value answers. Or "yes" or "no" answers whether a feature equals another, or
#: is among some values.
Question = str | tuple[str, str | tuple[str, ...]]


def features_of(asked: Iterable[Question | Test]) -> list[str]:
    """The features that some questions or tests read, each once, in order."""
    parts = (part for each in asked for part in ((each,) if isinstance(each, str) else each))
    return list(dict.fromkeys(part for part in parts if isinstance(part, str)))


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
