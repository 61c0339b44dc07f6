"""Find the few tests that together tell the tokens which a change would fix from those that it would break.

A *fact* is one answer to one question, and has a number. A test holds where a token has one of its facts.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...runtime.features.arrays import Codes
from ..choices.disagreements import Values
from ..feature_table import FeatureTable, Question

#: How many tests a search may add, and how many conjunctions of each length it extends.
DEPTH, BEAM = 2, 3
#: The most values in one test, as in `Lower IN {da, ko}`.
MAX_VALUES = 8
#: What a test must earn, in tokens. One that was picked from many values is likelier to be a fluke, so it
#: costs `CHOICE_COST` more for each unit of their number's logarithm. Each further value costs `VALUE_COST`.
TEST_COST, CHOICE_COST, VALUE_COST = 0.7, 0.15, 1.5
#: What breaking a tag costs, where fixing one earns 1.
HARM = 1.1
#: An answer that fewer tokens give is no fact.
_MIN_TOKENS = 3

Test = tuple[int, ...]


class Facts:
    """Each token's fact for each question. Fact 0 stands for all the answers that no rule may test."""

    def __init__(self, table: FeatureTable, questions: Sequence[Question], answers: Sequence[Codes]) -> None:
        self.questions = questions
        #: For each fact: the index of its question, its answer, and what testing it costs.
        self.columns, self.answers, costs = [0], [0], [0.0]
        self._numbers: list[Codes] = []
        for column, (question, given) in enumerate(zip(questions, answers)):
            counts = np.bincount(given)
            common = [n for n in np.flatnonzero(counts >= _MIN_TOKENS).tolist() if table.can_say(question, n)]
            self._numbers.append(np.zeros(len(counts) + 1, np.intp))
            self._numbers[-1][common] = len(self.answers) + np.arange(len(common))
            self.columns += [column] * len(common)
            self.answers += common
            costs += [TEST_COST + CHOICE_COST * np.log1p(len(common))] * len(common)
        self.costs = np.array(costs)
        shape, kind = (len(answers[0]), len(questions)), np.min_scalar_type(len(costs))
        # Counting reads all of a token's facts, and testing reads one question's.
        self.by_token, self.by_question = np.empty(shape, kind), np.empty(shape[::-1], kind)
        for column, given in enumerate(answers):
            self.update(column, slice(None), given)

    def update(self, column: int, tokens: Codes | slice, answers: Codes) -> None:
        facts = self._numbers[column].take(answers, mode="clip")
        self.by_token[tokens, column] = self.by_question[column, tokens] = facts

    def passing(self, tests: Sequence[Test], tokens: Codes | None = None) -> Codes:
        """Those of the tokens, or of all, at which the tests hold."""
        for first, *others in tests:
            column = self.by_question[self.columns[first]]
            given = column if tokens is None else column.take(tokens)
            holds = given == first
            for fact in others:
                holds |= given == fact
            tokens = holds.nonzero()[0] if tokens is None else tokens[holds]
        return np.arange(len(self.by_token)) if tokens is None else tokens


class Conjunction(NamedTuple):
    tests: tuple[Test, ...]
    #: The tokens that pass the tests, and whose tags the change would make right, or wrong.
    fixed: Codes
    broken: Codes
    cost: float
    #: What it earns, after the cost of its tests.
    worth: float


class Search:
    """`weights` says what fixing each token earns."""

    def __init__(self, facts: Facts, weights: Values) -> None:
        self._facts, self._weights = facts, weights

    def start(self, tests: tuple[Test, ...], fixed: Codes, broken: Codes, cost: float = 0) -> Conjunction:
        return Conjunction(tests, fixed, broken, cost, self._weights[fixed].sum() - HARM * len(broken) - cost)

    def _narrow(self, parent: Conjunction, *tests: Test) -> Conjunction:
        facts = self._facts
        cost = parent.cost + sum(facts.costs[test[0]] + VALUE_COST * (len(test) - 1) for test in tests)
        fixed, broken = facts.passing(tests, parent.fixed), facts.passing(tests, parent.broken)
        return self.start(parent.tests + tests, fixed, broken, cost)

    def _stakes(self, parent: Conjunction, columns: slice = slice(None)) -> tuple[Codes, Values, Codes]:
        """The facts that earn more than one fix does, with what they earn and how many tags they break."""
        fixed, broken = (self._facts.by_token.take(each, 0)[:, columns] for each in parent[1:3])
        earned = np.bincount(fixed.ravel(), self._weights[parent.fixed].repeat(fixed.shape[1]), 1)
        facts = 1 + (earned[1:] > 1).nonzero()[0]
        breaks = np.bincount(broken.ravel(), minlength=len(earned))
        return facts, earned[facts].astype(float), breaks[facts]

    def best(self, start: Conjunction) -> Conjunction:
        """The most valuable way to add tests that a beam search finds."""
        best, beam = start, [start]
        for remaining in reversed(range(DEPTH)):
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
            if isinstance(self._facts.questions[column], str):
                facts, earned, breaks = self._stakes(without, slice(column, column + 1))
                gains = earned - HARM * breaks
                order = np.argsort(-gains, kind="stable")[:MAX_VALUES]
                tests[index] = tuple(facts[order[gains[order] > VALUE_COST]].tolist()) or tests[index]
            if without.tests and without.worth >= self._narrow(without, tests[index]).worth:
                del tests[index]
        return self._narrow(start, *tests)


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
