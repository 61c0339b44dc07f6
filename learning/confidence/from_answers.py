"""`CONFIDENCE` lines from a few answers, which show how often a dispute is settled rightly.

No answer shows how often taggers that agree are wrong. That is inferred from how often all of them were wrong
in the answered disputes.
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from ...grammar.nodes import Confidence, Statement, condition
from ...runtime.engine.weights import MAX_LEAD
from ..feature_table import Comparison
from ..training_set import SILENT
from .from_gold import Outcomes, shown_as

#: The errors of taggers that agree, over the share of disputes in which none is right. Measured on the
#: learning parts of the benchmarks, where it is mostly between 0.1 and 0.4.
_IF_AGREED = 0.2
#: Before any answer, none is taken to be right in one dispute of so many. A lone tagger errs as often.
_PRIOR_DISPUTES = 10


class _Disputes(NamedTuple):
    """One layer's answered disputes."""

    #: Two columns: by how much weight the taggers that gave the merged value lead the others, and `Margin`.
    clues: NDArray[np.float64]
    right: NDArray[np.bool_]
    #: In how many of them no tagger was right.
    missed: int


def confidence_from_answers(outcomes: Outcomes) -> list[Statement]:
    """A logistic regression, in which the layers share all but an intercept."""
    layers = outcomes.sample.layers
    disputes = [_disputes(outcomes, layer) for layer in layers]
    rows, right = [], []
    for own, this_layer in zip(disputes, np.eye(len(layers))):
        # An even dispute is taken to have gone each way once.
        clues = np.vstack([own.clues, np.zeros((2, 2))])
        rows.append(np.column_stack([clues, np.tile(this_layer, (len(clues), 1))]))
        right += [*own.right, True, False]
    model = LogisticRegression().fit(np.vstack(rows), right)
    per_weight, per_margin, *offsets = model.coef_[0]
    return [
        line
        for layer, own, offset in zip(layers, disputes, offsets)
        for line in _lines(outcomes, layer, own, model.intercept_[0] + offset, per_weight, per_margin)
    ]


def _disputes(outcomes: Outcomes, layer: str) -> _Disputes:
    sample, trust = outcomes.sample, outcomes.trust[layer]
    gold, said = sample.gold_values(layer), sample.votes(layer)[:, [k - 1 for k in trust]]
    differ = ((said != said.max(axis=1, keepdims=True)) & (said != SILENT)).any(axis=1)
    rows = np.flatnonzero(differ & (gold != SILENT))
    gold, said, merged = gold[rows], said[rows], sample.merged(layer, outcomes.chosen)[rows]
    lead = np.where(said == merged[:, None], 1, -1) @ np.array([*trust.values()])
    clues = np.column_stack([lead, outcomes.margins(layer)[rows]])
    return _Disputes(clues, merged == gold, int((said != gold[:, None]).all(axis=1).sum()))


def _lines(
    outcomes: Outcomes, layer: str, own: _Disputes, if_even: float, per_weight: float, per_margin: float
) -> Iterator[Confidence]:
    name, trust = shown_as(layer), outcomes.trust[layer]
    missed = (own.missed + 1) / (len(own.right) + _PRIOR_DISPUTES)
    if len(trust) == 1:
        yield Confidence(name, Decimal(f"{logit(1 - missed):.2f}"))
        return
    if_agreed = logit(1 - _IF_AGREED * missed)
    if outcomes.margins(layer).any():
        # Where the taggers agree there is one candidate, which has the greatest margin.
        if_agreed -= per_margin * MAX_LEAD
        yield Confidence(name, Decimal(f"{per_margin:.2f}"), per_margin=True)
    yield Confidence(name, Decimal(f"{if_agreed:.2f}"))
    disputed, if_all_for = condition(f"Agree_{layer}", "no"), if_even + per_weight * sum(trust.values())
    yield Confidence(name, Decimal(f"{if_all_for - if_agreed:.2f}"), (disputed,))
    for k, weight in trust.items():
        if against := Decimal(f"{-2 * per_weight * weight:.2f}"):
            differs = outcomes.table.condition(Comparison(layer, f"{layer}_{k}"), 0)
            yield Confidence(name, against, (disputed, differs))
