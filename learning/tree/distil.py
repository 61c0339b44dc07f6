"""Distillation: a model that nobody could read labels made-up cases, and rules are learned from those too.

A made-up case is a real token between the neighbours of two other cases in which the taggers gave the same
tags. There are more of them than of real cases, and their labels carry less noise.
"""

import warnings
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import diags_array, vstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from ...grammar.nodes import Condition, OtherFeature
from ...runtime.features.arrays import Codes, Numbering
from ...runtime.features.registry import Source, by_source
from ..training_set import TrainingSet
from .disagreements import Cases, Tests, Values

NETWORKS = 2
#: A network sees each case at least `_EPOCHS` times, and takes at least `_STEPS` steps of `_BATCH` cases.
_EPOCHS, _STEPS, _BATCH = 8, 200, 200
#: What the teacher's opinion counts for, beside the truth, in a real case.
_TRUST = 0.5


class Distilled(NamedTuple):
    """The real cases, then as many made-up ones again for each copy."""

    #: The matrix of cases by tests.
    holds: Any
    #: How likely each tagger is to be right.
    right: Values


def distil(sample: TrainingSet, cases: Cases, tests: Tests, copies: int, seed: int) -> Distilled:
    random = np.random.default_rng(abs(seed))
    real = tests.holds.tocsr()
    sides = np.array(list(map(_side, tests.conditions)))
    left, own, right = (real @ diags_array(sides == side, dtype=np.float32) for side in (-1, 0, 1))
    said = sample.table.answers("tag")
    tags = Numbering().codes(tuple(each[row] for each in said) for row in cases.rows.tolist())
    made_up = (own + left[_mates(tags, random)] + right[_mates(tags, random)] for _ in range(copies))
    holds = vstack([real, *made_up], "csr")
    # The sums of several threads come out in no fixed order, and the same seed must give the same rules.
    with threadpool_limits(1):
        opinion = np.mean([_network(real, cases, random).predict_proba(holds) for _ in range(NETWORKS)], 0)
    opinion[: len(cases.rows)] = _TRUST * opinion[: len(cases.rows)] + (1 - _TRUST) * cases.right
    return Distilled(holds, opinion.astype(np.float64))


def _side(condition: Condition) -> int:
    """Whether a test looks to the left of the token (-1), to its right (1), or at the token alone."""
    named = condition.operand if isinstance(condition.operand, OtherFeature) else condition.feature
    (source,) = by_source([named.text])
    return -1 if source == Source("start") else int(np.sign(source.offset))


def _mates(tags: Codes, random: np.random.Generator) -> Codes:
    """For each case, a random one with the same tags."""
    mates = np.empty_like(tags)
    mates[np.argsort(tags, kind="stable")] = np.lexsort([random.random(len(mates)), tags])
    return mates


def _network(holds: Any, cases: Cases, random: np.random.Generator) -> Any:
    size = len(cases.rows)
    network = MLPClassifier(
        (64,),
        alpha=0.1,
        batch_size=min(_BATCH, size),
        learning_rate_init=0.003,
        max_iter=max(_EPOCHS, min(_STEPS, _STEPS * _BATCH // size)),
        random_state=int(random.integers(2**32)),
    )
    with warnings.catch_warnings():
        # Stopping early is what keeps the network from learning the cases by heart.
        warnings.simplefilter("ignore", ConvergenceWarning)
        # It reports Ctrl-C as a warning, and would carry on.
        warnings.filterwarnings("error", "Training interrupted")
        try:
            return network.fit(holds, cases.right)
        except UserWarning:
            raise KeyboardInterrupt from None
