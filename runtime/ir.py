"""The rules that a compiled module holds as data rather than as code: corrections, weights and proposals."""

from collections.abc import Sequence
from typing import Any, NamedTuple

#: The most tags that weighted rules choose among, for one token.
MAX_CANDIDATES = 32

#: A feature, then the values that it must be among or the feature that it must equal, then whether to negate.
Test = tuple[str, str | tuple[str, ...], bool]


class Correction(NamedTuple):
    """One change to one tag."""

    row: int
    #: The rule's index in the program.
    rule: int
    old: str
    new: str
    #: The chosen tags that the rule saw, by their offsets. Beyond the sentence they are None.
    around: Sequence[str | None]


class CorrectionRule(NamedTuple):
    #: Its index in the program's rules.
    number: int
    tests: Sequence[Test]
    #: `Tag`, `POS` or an attribute.
    part: str
    value: str
    #: Whether `value` names a feature to copy.
    copies: bool

    @property
    def features(self) -> list[str]:
        tested = [name for test in self.tests for name in test[:2] if isinstance(name, str)]
        return [*tested, self.value] if self.copies else tested

    @property
    def is_needed(self) -> Test:
        """Whether the part has some other value than the rule would give it."""
        return self.part, self.value if self.copies else (self.value,), True


#: A feature's name, which its value answers. Or "yes" or "no" answers whether a feature equals another, or
#: is among some values.
Question = str | tuple[str, str | tuple[str, ...]]


def features_of(question: Question) -> list[str]:
    return [question] if isinstance(question, str) else [name for name in question if isinstance(name, str)]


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
