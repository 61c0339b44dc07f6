"""Each layer's `ELSE`: a weighted vote, or one tagger where that outweighs all the others."""

from collections.abc import Mapping
from decimal import Decimal

import numpy as np

from ..grammar.nodes import MAJORITY, TARGETS, Choose, Rule, Target
from .training_set import SILENT, TrainingSet
from .vote import Ballots, Weights, fit_votes

#: For each layer, its voters with their weights, the heaviest first.
Trust = dict[str, dict[int, float]]

#: The weight of a tagger that is asked only where no other answers.
_LEAST = 0.01


def target_of(layer: str) -> Target:
    """The list of choices that decides a layer."""
    return next((target for target in TARGETS if target == layer), "Tagger")


def ballots(sample: TrainingSet, evidence: Mapping[str, Weights] = {}) -> list[Ballots]:
    """Each layer's votes on the tokens that have gold. `evidence` is laid out like a layer's votes."""
    found = []
    for layer in sample.layers:
        gold = sample.gold_values(layer)
        rows = np.flatnonzero(gold != SILENT)
        opinion = evidence[layer][rows] if layer in evidence else None
        # With gold, each layer has cases enough to speak for itself.
        related = sample.only_answers and layer != "Lemma"
        found.append(Ballots(sample.votes(layer)[rows], gold[rows], related, opinion))
    return found


def learn_trust(sample: TrainingSet) -> Trust:
    return as_trust(sample, fit_votes(ballots(sample)).weights)


def as_trust(sample: TrainingSet, weights: Weights) -> Trust:
    """`weights` has a row for each layer."""
    trust = {}
    for layer, row in zip(sample.layers, weights.tolist()):
        # Two taggers that are both worse than chance still differ in how much worse.
        shift = max(0, _LEAST * len(row) - max(row[k - 1] for k in sample.voters(layer)))
        voters = sorted(sample.voters(layer), key=lambda k: -row[k - 1])
        trust[layer] = {k: max(row[k - 1] + shift, _LEAST) for k in voters}
    return trust


def default_rule(layer: str, weights: Mapping[int, float]) -> Rule:
    best, *others = weights
    # Where the best tagger abstains, the first input's value stays, which may not be the next best one's.
    if not others or (weights[best] >= sum(weights[k] for k in others) and 1 in (best, others[0])):
        return Rule((), Choose(target_of(layer), best))
    votes = tuple((k, Decimal(f"{weights[k]:.2f}")) for k in sorted(weights))
    return Rule((), Choose(target_of(layer), MAJORITY, weights=votes))


def best_overall(trust: Trust) -> int:
    """The tagger that weighs most in the layers of a tag, or else the first."""
    totals: dict[int, float] = {1: 0}
    for weights in (weights for layer, weights in trust.items() if layer != "Lemma"):
        for k, weight in weights.items():
            totals[k] = totals.get(k, 0) + weight
    return max(sorted(totals), key=totals.__getitem__)
