"""Number the rules that patterns give, so that a linear model can weigh them, and write them out again."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...grammar.nodes import Rule, Weigh
from ...runtime.features.arrays import Codes
from ..feature_table import Comparison, FeatureTable, Question
from ..ranks import DENSE, Ranks, renumber

#: A rule that holds at fewer positions than this is not worth weighing.
MIN_POSITIONS = 3
#: Weights are multiples of this, so that many rules share one and can be joined.
STEP = Decimal("0.05")

#: The questions that a rule asks. Each combination of answers is a rule to weigh.
Pattern = tuple[Question, ...]


def as_pattern(form: str) -> Pattern:
    """`Case=Prev_Case` asks whether the two are equal."""
    parts = (part.partition("=") for part in dict.fromkeys(form.split()))
    return tuple(Comparison(name, other) if other else name for name, _, other in parts)


def as_patterns(forms: Iterable[str]) -> list[Pattern]:
    """Each once, whatever the order of its questions."""
    return list({frozenset(pattern): pattern for pattern in map(as_pattern, forms) if pattern}.values())


class RuleNumbers:
    def __init__(self, table: FeatureTable) -> None:
        self._table = table
        self.size = 0
        #: For each pattern: the numbers of its rules, and their answers to each question.
        self._rules: dict[Pattern, tuple[range, list[Codes]]] = {}

    def enter(self, pattern: Pattern, answers: Sequence[tuple[Ranks, Codes]]) -> Codes:
        """Number a pattern's rules, and return the one that holds at each position, or -1.

        `answers` has each question's answers at the positions, as `renumber` gives them.
        """
        keys = np.zeros(len(answers[0][0]), np.intp)
        for codes, values in answers:
            if keys.max(initial=0) * len(values) > DENSE:
                keys = renumber(keys)[0].astype(np.intp)
            keys = keys * len(values) + codes
        groups = renumber(keys)[0].astype(np.intp)
        frequent = np.bincount(groups) >= MIN_POSITIONS
        examples = np.empty(len(frequent), np.intp)
        examples[groups] = np.arange(len(groups))
        own = range(self.size, self.size + np.count_nonzero(frequent))
        self._rules[pattern] = own, [values[codes[examples[frequent]]] for codes, values in answers]
        self.size = own.stop
        return np.where(frequent, own.start + frequent.cumsum() - 1, -1)[groups]

    def rules(self, weights: NDArray[np.floating]) -> Iterator[Rule]:
        """The rules whose weight is not rounded to nothing, in the order of their numbers."""
        steps = np.rint(weights / float(STEP)).astype(int)
        numbers = np.flatnonzero(steps)
        can_say, condition = cache(self._table.can_say), cache(self._table.condition)
        weigh = cache(lambda count: Weigh(STEP * count))
        for pattern, (own, answers) in self._rules.items():
            chosen = numbers[(numbers >= own.start) & (numbers < own.stop)]
            for count, *row in zip(
                steps[chosen].tolist(), *(each[chosen - own.start].tolist() for each in answers)
            ):
                if all(map(can_say, pattern, row)):
                    yield Rule(tuple(map(condition, pattern, row)), weigh(count))

    def weights_of(self, comparisons: Mapping[Pattern, float]) -> NDArray[np.float32]:
        """Each rule's weight, where only some patterns of one comparison have one, for where they hold."""
        weights = np.zeros(self.size, np.float32)
        for pattern, weight in comparisons.items():
            own, (holds,) = self._rules[pattern]
            weights[own.start : own.stop] = weight * holds
        return weights

    def flags(self, patterns: Iterable[Pattern]) -> NDArray[np.bool_]:
        """For each rule, whether it is of one of these patterns."""
        flags = np.zeros(self.size, bool)
        for own, _ in map(self._rules.__getitem__, patterns):
            flags[own.start : own.stop] = True
        return flags
