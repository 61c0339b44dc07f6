"""Fit the taggers' weights in each layer's vote, by logistic regression on who was right against whom.

The penalty pulls a layer's weights toward each other, which is the plain vote, and toward those of the
related layers. So a few cases move the vote only a little, and many can leave one tagger to decide alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from ..runtime.features.arrays import Codes
from .training_set import SILENT

Weights = NDArray[np.float64]

#: How far a weight may be expected to stray: all of a layer's together, a tagger's in all the related layers,
#: and a tagger's in one layer.
_LAYER_SPREAD, _TAGGER_SPREAD, _OWN_SPREAD = 0.5, 0.25, 0.25
#: The same for the weight of other evidence.
_EVIDENCE_SPREAD = 0.5


class Ballots(NamedTuple):
    """One layer's votes, on the tokens whose right value is known."""

    #: A row for each token and a column for each tagger: the number of its value, or `SILENT`.
    said: Codes
    gold: Codes
    #: Whether a tagger that is good in another such layer is likely to be good in this one.
    related: bool = True
    #: Laid out like `said`: what some other model thinks of each value, as a logarithm of odds.
    evidence: Weights | None = None

    def only(self, tokens: NDArray[np.bool_]) -> "Ballots":
        evidence = None if self.evidence is None else self.evidence[tokens]
        return Ballots(self.said[tokens], self.gold[tokens], self.related, evidence)


class Votes(NamedTuple):
    #: A row for each layer and a column for each tagger.
    weights: Weights
    #: What the other evidence weighs.
    evidence: float


def fit_votes(layers: Sequence[Ballots]) -> Votes:
    taggers = layers[0].said.shape[1]
    # Each tagger is taken to have been right once against nobody, so that it starts with a vote.
    contrasts = [np.concatenate([_contrasts(layer), np.eye(taggers, taggers + 1)]) for layer in layers]
    bases = [_basis(index, layers) for index in range(len(layers))]
    rows = np.concatenate([each @ basis for each, basis in zip(contrasts, bases)])
    rows, counts = np.unique(rows, axis=0, return_counts=True)
    # Each contrast is shown both ways round, at half its weight.
    model = LogisticRegression(C=0.5, fit_intercept=False, max_iter=1000)
    model.fit(np.concatenate([rows, -rows]), np.repeat([1, 0], len(rows)), np.tile(counts, 2))
    fitted = np.array([basis @ model.coef_[0] for basis in bases])
    return Votes(fitted[:, :taggers], float(fitted[0, taggers]))


def winners(layer: Ballots, weights: Weights, evidence: float = 0) -> Codes:
    """Each token's value, by a vote that no rule can say, since it counts the other evidence."""
    said = layer.said
    totals = (said[:, :, None] == said[:, None, :]) @ weights
    if layer.evidence is not None:
        totals += evidence * layer.evidence
    return np.take_along_axis(said, np.where(said == SILENT, -np.inf, totals).argmax(1, keepdims=True), 1)[
        :, 0
    ]


def _contrasts(layer: Ballots) -> Weights:
    """A row for each wrong value that rivals a right one.

    It has 1 for each tagger that was right, -1 for each that gave this value, and then the evidence's lead.
    """
    said = layer.said
    right = (said == layer.gold[:, None]) & (said != SILENT)
    evidence = np.zeros(said.shape) if layer.evidence is None else layer.evidence
    for_right = evidence[np.arange(len(said)), right.argmax(axis=1)]
    rows = []
    for tagger in range(said.shape[1]):
        alike = said == said[:, [tagger]]
        is_first = (alike.argmax(axis=1) == tagger) & (said[:, tagger] != SILENT)
        rivals = is_first & ~right[:, tagger] & right.any(axis=1)
        lead = (for_right - evidence[:, tagger])[rivals]
        rows.append(np.column_stack([right[rivals].astype(float) - alike[rivals], lead]))
    return np.concatenate(rows)


def _basis(index: int, layers: Sequence[Ballots]) -> Weights:
    """How one layer's weights, and then that of the evidence, are made of the penalised coefficients."""
    taggers = layers[index].said.shape[1]
    this_layer, each_tagger = np.eye(len(layers))[index], np.eye(taggers)
    of_taggers = np.column_stack(
        [
            _LAYER_SPREAD * np.tile(this_layer, (taggers, 1)),
            _TAGGER_SPREAD * layers[index].related * each_tagger,
            _OWN_SPREAD * np.kron(this_layer, each_tagger),
        ]
    )
    basis = np.pad(of_taggers, (0, 1))
    basis[-1, -1] = _EVIDENCE_SPREAD
    return basis
