"""Learn a decision list from the bottom up: each new rule goes on top, as an exception to all below it.

A rule then has to describe only the cases that it gets right, so it stays short and its tests stay positive.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...runtime.features.arrays import Codes
from .disagreements import Values

MAX_TESTS = 4
#: The most values in one test, as in `Case_1 IN {genitive, locative}`.
MAX_VALUES = 8
#: How many conjunctions of each length are extended, and how many are offered as rules.
BEAM, POOL = 8, 30
#: How many rules are taken from the pool before the search fills it anew.
PER_SEARCH = 4
#: What each test of a rule must earn, in cases, and what each further value of a test must.
TEST_COST, VALUE_COST = 0.4, 1.0
#: Keeps the beam from filling with conjunctions of very few cases.
_SMOOTHING = 20


class Choice(NamedTuple):
    #: For each of the rule's tests, the columns of the matrix of tests of which one must hold.
    tests: tuple[tuple[int, ...], ...]
    #: A column of the values.
    tagger: int
    #: The cases in which all the tests hold.
    cases: Codes


def learn_list(holds: Any, groups: Codes, values: Values, fallback: Values, limit: int) -> list[Choice]:
    """At most `limit` rules, the first to be tried first.

    `holds` is a matrix of cases by tests, and tests in the same one of the `groups` may be joined in a set.
    `values` says what each tagger's answer is worth in each case, and `fallback` what the case is worth
    where no rule holds.
    """
    search = _Search(holds, groups)
    worth = fallback.copy()
    rules: list[Choice] = []
    pool: dict[tuple[object, ...], Choice] = {}
    # Rules that fall idle make room for others, so there are searches to spare.
    for _ in range(3 * limit // (2 * PER_SEARCH) + 1):
        for tagger in range(values.shape[1]):
            pool |= {(frozenset(c.tests), tagger): c for c in search(values[:, tagger] - worth, tagger)}
        choices = list(pool.values())
        covers = _covers(choices, values)
        costs = TEST_COST * np.array([len(choice.tests) for choice in choices])
        before = len(rules)
        while (gains := covers @ (values.T - worth).ravel() - costs).max(initial=0) > 0:
            if len(rules) == min(limit, before + PER_SEARCH):
                break
            best = choices[gains.argmax()]
            best = search.widen(best, values[:, best.tagger] - worth)
            worth[best.cases] = values[best.cases, best.tagger]
            rules.insert(0, best)
        if len(rules) == before:
            break
        pool = {key: choice for (key, choice), gain in zip(pool.items(), gains) if gain > 0}
        rules, worth = _without_idle(rules, values, fallback)
    return rules


def _covers(choices: list[Choice], values: Values) -> Any:
    """A row for each rule, with a 1 for each pair of its tagger and one of its cases."""
    places = np.concatenate([np.empty(0, np.intp), *(c.cases + c.tagger * len(values) for c in choices)])
    ends = np.cumsum([0, *(len(choice.cases) for choice in choices)])
    return csr_array((np.ones(len(places)), places, ends), (len(choices), values.size))


def _without_idle(rules: list[Choice], values: Values, fallback: Values) -> tuple[list[Choice], Values]:
    """The rules that those above them have not made useless, and what each case is worth under them."""
    above = np.zeros(len(values), np.intp)
    for rule in rules:
        above[rule.cases] += 1
    worth = fallback.copy()
    kept: list[Choice] = []
    for rule in reversed(rules):
        above[rule.cases] -= 1
        decided = rule.cases[above[rule.cases] == 0]
        if (values[decided, rule.tagger] - worth[decided]).sum() > TEST_COST * len(rule.tests):
            worth[rule.cases] = values[rule.cases, rule.tagger]
            kept.insert(0, rule)
    return kept, worth


class _Search:
    """A beam search for the conjunctions whose cases gain most."""

    def __init__(self, holds: Any, groups: Codes) -> None:
        self._by_case = holds.tocsr()
        self._by_test = holds.tocsc()
        self._groups = groups
        self._all = np.arange(holds.shape[0])

    def __call__(self, gains: Values, tagger: int) -> Iterator[Choice]:
        # What each case would win and what it would lose.
        stakes = np.column_stack([gains.clip(min=0), -gains.clip(max=0)]).astype(np.float32)
        usual = stakes[:, 0].sum() / max(stakes.sum(), 1)
        beam = [Choice((), tagger, self._all)]
        while beam and len(beam[0].tests) < MAX_TESTS:
            at_stake = [choice.cases[gains[choice.cases] != 0] for choice in beam]
            sums = np.array([self._by_case[cases].T @ stakes[cases] for cases in at_stake])
            won, lost = sums[:, :, 0], sums[:, :, 1]
            yield from self._extend(beam, won - lost, POOL)
            # A short conjunction may lose on the whole, and yet be the way to a good one.
            beam = self._extend(beam, (won - usual * (won + lost)) / np.sqrt(won + lost + _SMOOTHING), BEAM)

    def _extend(self, beam: list[Choice], scores: Values, size: int) -> list[Choice]:
        """The extensions of the beam with the highest scores, no two of which hold in the same cases."""
        flat = scores.ravel()
        positive = np.flatnonzero(flat > 0)
        found = {choice.cases.tobytes(): choice for choice in beam}
        for index in positive[np.argsort(-flat[positive], kind="stable")[: 10 * size]]:
            parent, test = divmod(int(index), scores.shape[1])
            tests, tagger, cases = beam[parent]
            cases = self._passing(cases, (test,))
            found.setdefault(cases.tobytes(), Choice((*tests, (test,)), tagger, cases))
            if len(found) == len(beam) + size:
                break
        return list(found.values())[len(beam) :]

    def _passing(self, cases: Codes, *tests: tuple[int, ...]) -> Codes:
        ends = self._by_test.indptr
        for alternatives in tests:
            passing = np.zeros(len(self._all), bool)
            for test in alternatives:
                passing[self._by_test.indices[ends[test] : ends[test + 1]]] = True
            cases = cases[passing[cases]]
        return cases

    def widen(self, choice: Choice, gains: Values) -> Choice:
        """Give each test the other values of its feature that would gain too."""
        tests = list(choice.tests)
        for index, (test,) in enumerate(choice.tests):
            cases = self._passing(self._all, *tests[:index], *tests[index + 1 :])
            others = np.setdiff1d(np.flatnonzero(self._groups == self._groups[test]), test)
            stakes = np.zeros(len(gains))
            stakes[cases] = gains[cases]
            earned = self._by_test[:, others].T @ stakes
            best = np.argsort(-earned, kind="stable")[: MAX_VALUES - 1]
            tests[index] += tuple(others[best[earned[best] > VALUE_COST]].tolist())
        return Choice(tuple(tests), choice.tagger, self._passing(self._all, *tests))
