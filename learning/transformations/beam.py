"""Find a few tests that together tell the tokens which a change would fix from those that it would break."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...runtime.features.arrays import Codes
from ..feature_table import Question
from .facts import Facts, Test

Values = NDArray[np.float64]

#: How many conjunctions of each length a search extends.
BEAM = 3
#: The most values in one test, as in `Lower IN {da, ko}`.
MAX_VALUES = 8
#: What breaking a value costs, where fixing one earns 1.
HARM = 1.1
#: How many tokens are counted at a time. Counting takes eight bytes for each of their facts.
_CHUNK = 10_000


class Conjunction(NamedTuple):
    tests: tuple[Test, ...]
    #: The tokens that pass the tests, and whose values the change would make right, or wrong.
    fixed: Codes
    broken: Codes
    cost: float
    #: What it earns, after the cost of its tests.
    worth: float


class Search:
    """`weights` says what fixing each token earns, and `value_cost` what each value in a set must earn.

    It adds no more tests than `depth`.
    """

    def __init__(self, facts: Facts, weights: Values, value_cost: float, depth: int) -> None:
        self._facts, self._weights, self._value_cost, self._depth = facts, weights, value_cost, depth

    def start(self, tests: tuple[Test, ...], fixed: Codes, broken: Codes, cost: float = 0) -> Conjunction:
        return Conjunction(tests, fixed, broken, cost, self._weights[fixed].sum() - HARM * len(broken) - cost)

    def _narrow(self, parent: Conjunction, *tests: Test) -> Conjunction:
        facts = self._facts
        cost = parent.cost + sum(facts.costs[test[0]] + self._value_cost * (len(test) - 1) for test in tests)
        fixed, broken = facts.passing(tests, parent.fixed), facts.passing(tests, parent.broken)
        return self.start(parent.tests + tests, fixed, broken, cost)

    def _stakes(self, parent: Conjunction, column: int | None = None) -> tuple[Codes, Values, Codes]:
        """The facts that earn more than one fix does, with what they earn and how many values they break."""
        table = self._facts.by_token if column is None else self._facts.by_question[column][:, None]
        earned = np.zeros(len(self._facts.costs))
        for tokens in _chunks(parent.fixed):
            weights = self._weights[tokens].repeat(table.shape[1])
            earned += np.bincount(table.take(tokens, 0).ravel(), weights, len(earned))
        facts = 1 + (earned[1:] > 1).nonzero()[0]
        breaks = np.zeros(len(facts), np.intp)
        for tokens in _chunks(parent.broken):
            breaks += np.bincount(table.take(tokens, 0).ravel(), minlength=len(earned))[facts]
        return facts, earned[facts], breaks

    def best(self, start: Conjunction) -> Conjunction:
        """The most valuable way to add tests that a beam search finds."""
        best, beam = start, [start]
        for remaining in reversed(range(self._depth)):
            offers: list[tuple[float, int, int]] = []
            for index, parent in enumerate(beam):
                # Breaking nothing is the most that a further test can do for it.
                if parent.worth + HARM * len(parent.broken) <= max(best.worth, 0):
                    continue
                facts, earned, breaks = self._stakes(parent)
                costs = self._facts.costs[facts] + parent.cost
                worth = earned - HARM * breaks - costs
                if len(facts) and worth.max() > best.worth:
                    best = self._narrow(parent, (int(facts[worth.argmax()]),))
                if remaining:
                    offers += _promising(start, index, facts, earned, breaks, costs)
            beam = [self._narrow(beam[index], (fact,)) for _, index, fact in sorted(offers)[:BEAM]]
        return self.loosen(start, best.tests[len(start.tests) :])

    def loosen(self, start: Conjunction, tests: Sequence[Test]) -> Conjunction:
        """Add the tests, each with all the values that pay. One that does not pay is left out."""
        tests = list(tests)
        for index in reversed(range(len(tests))):
            without = self._narrow(start, *tests[:index], *tests[index + 1 :])
            column = self._facts.columns[tests[index][0]]
            if takes_sets(self._facts.questions[column]):
                facts, earned, breaks = self._stakes(without, column)
                gains = earned - HARM * breaks
                order = np.argsort(-gains, kind="stable")[:MAX_VALUES]
                tests[index] = tuple(facts[order[gains[order] > self._value_cost]].tolist()) or tests[index]
            if without.tests and without.worth >= self._narrow(without, tests[index]).worth:
                del tests[index]
        return self._narrow(start, *tests)

    def cross_validate(self, start: Conjunction, folds: Codes, least: float) -> tuple[int, int]:
        """How many values are fixed and broken where each fold is tested on what the others find.

        `folds` has each token's fold. A find that is worth less than `least` is not tested.
        """
        fixed = broken = 0
        of_fixed, of_broken = folds[start.fixed], folds[start.broken]
        for fold in range(folds[-1] + 1):
            rest = self.start(start.tests, start.fixed[of_fixed != fold], start.broken[of_broken != fold])
            found = self.best(rest)
            if found.worth >= least:
                fixed += len(self._facts.passing(found.tests, start.fixed[of_fixed == fold]))
                broken += len(self._facts.passing(found.tests, start.broken[of_broken == fold]))
        return fixed, broken


def _chunks(tokens: Codes) -> Iterator[Codes]:
    return (tokens[start : start + _CHUNK] for start in range(0, len(tokens), _CHUNK))


def takes_sets(question: Question) -> bool:
    """A set of endings is mostly an accident of the text."""
    return isinstance(question, str) and not question.endswith("Suffix2")


def _promising(
    start: Conjunction, parent: int, facts: Codes, earned: Values, breaks: Codes, costs: Values
) -> Iterator[tuple[float, int, int]]:
    """Facts that may lose as they are, and yet lead to a good rule, by FOIL's gain, which is negated."""
    usual = len(start.fixed) / (len(start.fixed) + len(start.broken))
    promise = earned * np.log(earned / (earned + breaks + 1) / usual) - costs
    seen = set()
    for index in np.argsort(-promise, kind="stable")[: 2 * BEAM].tolist():
        # Facts with the same figures are nearly always those of the same tokens.
        if promise[index] > 0 and (figures := (earned[index], breaks[index])) not in seen:
            seen.add(figures)
            yield -promise[index], parent, int(facts[index])
