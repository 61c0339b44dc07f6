"""Learn how likely each merged value is to be right, from how the rules fared on text that they had not seen.

It is a logistic regression with an L1 penalty, whose terms are written as `CONFIDENCE` lines.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from ...grammar.nodes import Confidence, Statement
from ...runtime.corpus.tokens import TokenTable
from ...runtime.engine.chosen import Chosen
from ...runtime.features.arrays import Codes
from ..defaults import Trust, learn_trust
from ..feature_table import FeatureTable
from ..ranks import renumber
from ..training_set import SILENT, TrainingSet
from ..validation import Trial
from ..weighted.folding import fold_rules
from ..weighted.rule_numbers import RuleNumbers, as_patterns

#: The inverse of the penalty.
_FREEDOM = 0.25
#: With fewer right or wrong values than this, a layer gets one probability for all its values.
_MIN_CASES = 10
#: The columns of the intercept and of the margin are made so much larger, which all but frees them.
_UNPENALISED = 10.0


def shown_as(layer: str) -> str:
    """Where a file has one place for its tags, they count as XPOS."""
    return "XPOS" if layer == "Tag" else layer


class Outcomes:
    """The trials' folds as one text, with the values that were merged for them."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        folds = [trial.held_out for trial in trials]
        joined = TokenTable.joined([(fold.table, fold.rows) for fold in folds])
        self.sample = sample = TrainingSet(folds[0].name, joined, folds[0].tagset, folds[0].only_answers)
        self.chosen = Chosen(joined)
        for name in ("tag", "lemma") if self.chosen.lemmas else ("tag",):
            columns = (trial.decided.chosen.column(name) for trial in trials)
            cut = (column[fold.rows.start : fold.rows.stop] for column, fold in zip(columns, folds))
            self.chosen.column(name).put(sample.rows, chain.from_iterable(cut))
        edges = sample.rows.start, len(sample.gold) - sample.rows.stop
        #: For each row, the index of its trial.
        self.folds: Codes = np.pad(np.repeat(range(len(folds)), [len(fold.rows) for fold in folds]), edges)
        leads = [trial.engine.leads(trial.decided) for trial in trials]
        self._leads: dict[str, NDArray[np.float64]] = {}
        for layer in set().union(*leads):
            own = (each.get(layer, np.zeros(len(fold.gold)))[fold.rows] for each, fold in zip(leads, folds))
            self._leads[layer] = np.pad(np.concatenate(list(own)), edges)
        self.trust = learn_trust(sample)
        self.table = FeatureTable(sample)

    def margins(self, layer: str) -> NDArray[np.float64]:
        """Each row's `Margin`."""
        return self._leads.get(shown_as(layer), np.zeros(len(self.sample.gold)))

    def design(self, layer: str) -> tuple[Codes, NDArray[np.bool_], csr_array, RuleNumbers]:
        """The rows that have gold, whether each is right, and the terms that hold in each.

        The last column has the margin.
        """
        sample, table = self.sample, self.table
        gold = sample.gold_values(layer)
        rows = np.flatnonzero(gold != SILENT)
        patterns = as_patterns(_forms(sample, layer, self.trust))
        table.coder.add(chain(*patterns))
        state, numbers = table.coded(self.chosen), RuleNumbers(table)
        answers = cache(lambda question: renumber(table.answers([question], rows, state)[0]))
        found = np.column_stack([numbers.enter(each, list(map(answers, each))) for each in patterns])
        holds = found >= 0
        ends = np.append(0, holds.sum(axis=1).cumsum())
        terms = csr_array((np.ones(ends[-1]), found[holds], ends), (len(rows), numbers.size))
        matrix = hstack([terms, csr_array(self.margins(layer)[rows, None])], "csr")
        matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
        return rows, sample.merged(layer, self.chosen)[rows] == gold[rows], matrix, numbers


def fit_odds(matrix: csr_array, right: NDArray[np.bool_]) -> tuple[float, NDArray[np.float64]]:
    """The intercept and the weights, which give the logarithm of the odds of being right."""
    if min(right.sum(), (~right).sum()) < _MIN_CASES:
        return float(logit((right.sum() + 1) / (len(right) + 2))), np.zeros(matrix.shape[1])
    model = LogisticRegression(
        C=_FREEDOM, l1_ratio=1, solver="liblinear", intercept_scaling=_UNPENALISED, tol=1e-3, random_state=0
    )
    model.fit(matrix, right)
    return float(model.intercept_[0]), model.coef_[0]


def learn_confidence(outcomes: Outcomes) -> list[Statement]:
    lines: list[Statement] = []
    for layer in outcomes.sample.layers:
        _, right, matrix, numbers = outcomes.design(layer)
        intercept, weights = fit_odds(matrix, right)
        name = shown_as(layer)
        lines.append(Confidence(name, Decimal(f"{intercept:.2f}")))
        if per_margin := Decimal(f"{weights[-1]:.2f}"):
            lines.append(Confidence(name, per_margin, per_margin=True))
        lines += (Confidence.of(name, rule) for rule in fold_rules(numbers.rules(weights[:-1])))
    return lines


def _forms(sample: TrainingSet, layer: str, trust: Trust) -> Iterator[str]:
    """What may tell a right value from a wrong one."""
    voters, pos = list(trust[layer])[:5], "UPOS" if "UPOS" in sample.layers else "POS"
    votes = [f"{layer}={layer}_{k}" for k in voters]
    yield from (*votes, " ".join(votes), pos, "Lower", f"{pos} Shape First", f"{pos} Suffix1")
    # A short word is a common one.
    yield from (f"Lower=Prefix{length}" for length in (2, 4, 7))
    for other in sample.layers:
        yield " ".join(f"{other}={other}_{k}" for k in list(trust[other])[:3])
    for witness in sample.witnessed:
        yield f"{pos} {witness}"
    if sample.taggers > 1:
        agree = f"Agree_{layer}"
        yield from (agree, f"{agree} {pos}", f"{agree} Agree_{pos}", f"{agree} Shape")
        yield from (f"{agree} {side}_{agree}" for side in ("Prev", "Next"))
    if layer == "Lemma":
        yield from (f"Lemma=Lower Lemma=Word {clue}" for clue in (pos, "Shape First"))
        return
    yield from (layer, f"{layer} Suffix1", f"Prev_{pos} {pos}", f"{pos} Next_{pos}")
    for part in sample.agreeing if layer == sample.attribute_layer else ():
        yield from (f"{pos} {part}", " ".join(f"{part}_{k}" for k in voters[:2]))
        yield from (f"{pos} {side}_{pos} {part}={side}_{part}" for side in ("Prev", "Next"))
