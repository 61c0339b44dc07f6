"""Lowered rules, which both back ends and the compiler's analyses read. Sets are resolved, and text is gone.

A rule holds where all its tests do. A test names features that `parse_feature` knows.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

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
    #: "Tagger" or "Lemma". Each target has a list of rules, of which the first that holds wins.
    target: str
    #: From 1. It is 0 for the majority, and None where the lemma follows the tag.
    tagger: int | None


class Correction(NamedTuple):
    #: `Tag`, `POS` or an attribute.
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
        return (*self.tests, self.action.is_needed) if type(self.action) is Correction else self.tests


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
