"""Find the rule that fixes most and breaks least, apply it, and repeat.

The errors suggest *drafts*, such as "Ncfsg should be Ncfpa", and a search gives a draft the tests that say
when. Searching every draft after each rule would be slow, so they wait in a heap, under what they were last
worth, and only the top one is searched anew. It becomes a rule only if it pays in cross-validation.
"""

import heapq
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from math import sqrt
from typing import NamedTuple

from ...grammar.nodes import Rule
from ...runtime.cache import Cache
from ...runtime.engine.corrections import Change
from .beam import Conjunction, Search
from .text import Draft, TrainingText

#: A rule is taken if it is worth this share of the most that another can be expected to be.
_NEARLY = 0.9
#: After so many rules, the errors that they have made or uncovered suggest new drafts.
_SURVEY = 25
#: The fewest held-out values that a rule must gain.
_LEAST_GAIN = 2


class Caution(NamedTuple):
    """How much evidence a rule needs, in tokens."""

    #: What it must be worth, and what each value in a set must.
    worth: float
    value_worth: float
    #: By how many standard deviations its held-out fixes must outnumber its breaks. None holds nothing out.
    deviations: float | None
    #: How many tests the search may add to a draft.
    depth: int = 2


#: Rules that are safe even beside strong taggers, and rules that pay only where much is left to gain.
FIRM, TENTATIVE = Caution(4, 2.5, 1.5), Caution(1, 1.5, 0, depth=3)


class Found(NamedTuple):
    #: A correction. Its share counts the held-out values that it fixed, of those that it fixed or broke.
    rule: Rule
    #: What it did to the training text, and what of that was right.
    changes: list[Change]
    fixes: list[Change]


def learn_transformations(text: TrainingText, limit: int, caution: Caution) -> list[Found]:
    """At most `limit` rules, which are applied to the text."""
    search = Search(text.facts, text.weights, caution.value_worth, caution.depth)

    def start(draft: Draft) -> Conjunction:
        return search.start(draft.tests, *text.stakes(draft))

    def take(draft: Draft, best: Conjunction) -> Found | None:
        share: tuple[Decimal | None, int | None] = None, None
        if caution.deviations is not None:
            fixed, broken = search.cross_validate(start(draft), text.folds, caution.worth / 2)
            if fixed - broken < max(_LEAST_GAIN, 1 + caution.deviations * sqrt(fixed + broken)):
                return None
            share = Decimal(f"{100 * fixed / (fixed + broken):.1f}"), fixed + broken
        pinned, others = best.tests[: draft.pinned], best.tests[draft.pinned :]
        tests = search.loosen(start(draft._replace(tests=pinned)), others).tests
        rule = text.rule(draft._replace(tests=tests))
        return Found(replace(rule, confidence=share[0], support=share[1]), *text.apply(rule))

    rules: list[Found] = []
    heap: list[tuple[float, Draft]] = []
    surveyed = Counter[Draft]()
    while len(rules) < limit:
        before, drafts = len(rules), text.drafts()
        for draft in drafts - surveyed:
            if drafts[draft] >= caution.worth:
                heapq.heappush(heap, (-drafts[draft], draft))
        surveyed |= drafts
        searched: Cache[Draft, Conjunction] = Cache(lambda draft: search.best(start(draft)))
        while heap and len(rules) < min(limit, before + _SURVEY):
            _, draft = heapq.heappop(heap)
            best = searched[draft]
            if best.worth < caution.worth:
                continue
            if not heap or best.worth >= _NEARLY * -heap[0][0]:
                if not (found := take(draft, best)):
                    continue
                rules.append(found)
                searched.clear()
            heapq.heappush(heap, (-best.worth, draft))
        if len(rules) == before:
            break
    return rules
