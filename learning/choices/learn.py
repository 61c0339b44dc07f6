"""Learn the rules that choose whose tag, or whose lemma, to take."""

from dataclasses import replace
from typing import Literal

import numpy as np

from ...grammar.nodes import Choose, Condition, Rule, Text
from ...runtime.features.arrays import Codes
from ..feature_sets import choosing_questions
from ..training_set import TrainingSet
from .decision_list import learn_list
from .disagreements import Cases, find_tests
from .distil import distil

#: How many made-up cases are learned from for each real one.
COPIES = 2


def learn_choices(
    sample: TrainingSet,
    target: Literal["Tagger", "Lemma"],
    cases: Cases,
    fallback: Codes,
    limit: int,
    seed: int,
) -> list[Rule]:
    """At most `limit` rules, for cases that go to the taggers in `fallback` where no rule holds."""
    tests = find_tests(sample, choosing_questions(sample) if limit else [], cases.rows)
    if not tests.conditions:
        return []
    holds, right = distil(sample, cases, tests, COPIES, seed)
    # A real case and its copies count as one.
    values = right / (COPIES + 1)
    otherwise = values[np.arange(len(values)), np.tile(fallback - 1, COPIES + 1)]
    rules = []
    for choice in learn_list(holds, tests.groups, values, otherwise, limit):
        conditions = tuple(_join([tests.conditions[test] for test in group]) for group in choice.tests)
        rules.append(Rule(conditions, Choose(target, choice.tagger + 1)))
    return rules


def _join(conditions: list[Condition]) -> Condition:
    """One condition for several values of a feature."""
    if len(conditions) == 1:
        return conditions[0]
    values = sorted(
        value.text for each in conditions if isinstance(each.operand, tuple) for value in each.operand
    )
    return replace(conditions[0], operand=tuple(map(Text, values)))
