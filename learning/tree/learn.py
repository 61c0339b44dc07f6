"""Learn a tree within the features and the format of 2009.

scikit-learn's tree asks yes or no. Where a test holds, the 2009 walk steps into a node; where it does not,
the walk tries the node's next sibling, and after the last sibling it stays with the parent's tagger.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from ...grammar.nodes import DEFAULT_TAGGER, Choose, Condition, Rule, RuleFile, Statement, condition
from ...runtime.features.arrays import Codes
from ...runtime.features.registry import features_of_2009
from ..settings import Progress, Settings, TooLittleData
from ..training_set import TrainingSet
from .disagreements import Cases, Tests, find_cases, find_tests, measured
from .distil import distil

MAX_NODES = 1_500
#: The fewest disagreements to learn from.
MIN_CASES = 10
COPIES = 4
#: Deeper trees outgrow the stack of programs that read them recursively.
_MAX_DEPTH = 200
_MIN_LEAF = 10


def learn_tree(sample: TrainingSet, settings: Settings, progress: Progress) -> list[Statement]:
    """What goes below the kept rules. The sample must have whole tags."""
    if (found := len(find_cases(sample).rows)) < MIN_CASES:
        raise TooLittleData(
            f"{sample.name}: there is too little data: a tree needs {MIN_CASES} disagreements that "
            f"one tagger gets right, and found {found} in {len(sample.words):,} words"
        )
    kept = settings.kept
    rows, fired, _ = sample.decide(kept.top, kept.file).tags
    written = len(RuleFile(tuple(kept.top)).rules)
    cases = find_cases(sample, {row for row, rule in zip(rows, fired) if rule < written})
    rules = _nodes(sample, cases, settings.max_rules, settings.seed)
    progress(f"nodes: {len(rules):,}")
    return [*rules, *(rule for rule in kept.defaults if rule.action.target == "Tagger")]


def _nodes(sample: TrainingSet, cases: Cases, limit: int | None, seed: int) -> list[Rule]:
    """The nodes as rules, each after its children. Two of the `limit` are spared for the last resort."""
    tests = find_tests(sample, features_of_2009(sample.tagset, sample.taggers), cases.rows)
    leaves = (limit or MAX_NODES) - 1
    rules: list[Rule] = []
    tagger = int(cases.right.sum(axis=0).argmax()) + 1
    if tests.conditions and leaves > 1:
        holds, right = distil(sample, cases, tests, COPIES, seed)
        model = DecisionTreeRegressor(
            max_depth=_MAX_DEPTH, max_leaf_nodes=leaves, min_samples_leaf=_MIN_LEAF, random_state=seed % 2**32
        )
        rules, tagger = _Nodes(model.fit(holds.toarray(), right).tree_, tests, cases).below(
            0, (), np.arange(len(cases.rows))
        )
    return rules + list(_last_resort(tagger)) if leaves else []


def _last_resort(tagger: int) -> Iterator[Rule]:
    """Where no node holds, tagger 2 wins. Any other takes two nodes, of which one always holds."""
    for answer in ("yes", "no") if tagger != DEFAULT_TAGGER else ():
        yield Rule((condition("Agree_POS", answer),), Choose("Tagger", tagger))


class _Nodes:
    def __init__(self, tree: Any, tests: Tests, cases: Cases) -> None:
        self._no, self._yes, self._tests = tree.children_left, tree.children_right, tree.feature
        self._winners = tree.value[:, :, 0].argmax(axis=1) + 1
        self._conditions = tests.conditions
        self._holds = tests.holds.toarray() > 0
        self._right = cases.right

    def below(self, node: int, path: tuple[Condition, ...], cases: Codes) -> tuple[list[Rule], int]:
        """The rules for a node's children, and the tagger that wins where none of them holds."""
        subtrees = []
        while self._yes[node] >= 0:
            passing = self._holds[cases, self._tests[node]]
            tested = (*path, self._conditions[self._tests[node]])
            rules, tagger = self.below(self._yes[node], tested, cases[passing])
            confidence, _ = measured(self._right[cases[passing], tagger - 1])
            subtrees.append([*rules, Rule(tested, Choose("Tagger", tagger), confidence)])
            node, cases = self._no[node], cases[~passing]
        tagger = int(self._winners[node])
        while subtrees and [rule.action for rule in subtrees[-1]] == [Choose("Tagger", tagger)]:
            subtrees.pop()
        return [rule for subtree in subtrees for rule in subtree], tagger
