"""A few corrections for one kind of error, each on its own, for a person to choose among."""

from collections.abc import Collection, Sequence

import numpy as np

from ..grammar.nodes import Rule
from ..runtime.engine.chosen import Chosen
from ..runtime.features.arrays import Codes
from .feature_sets import FeatureSets
from .feature_table import FeatureTable
from .training_set import TrainingSet
from .transformations.beam import Search
from .transformations.greedy import FIRM, TENTATIVE
from .transformations.text import MIN_ERRORS, Draft, Template, TrainingText

#: How many of the most promising drafts are searched.
_SEARCHED = 40
#: A rule is left out where one before it makes more than this share of its fixes.
_OVERLAP = 0.6


class _OneKind(TrainingText):
    """A text in which only some of the errors suggest drafts, and count as fixed."""

    def __init__(
        self, sample: TrainingSet, chosen: Chosen, layer: str, feature: str, rows: Collection[int]
    ) -> None:
        self._errors = np.array(sorted(rows), np.intp) - sample.rows.start
        self.min_errors = min(MIN_ERRORS, 1 + len(rows) // 10)
        sets = FeatureSets(sample, layer, sample.voters(layer))
        part = layer if feature in ("XPOS", "POS") else feature
        templates = [*sets.correcting_templates(), Template(part, (part,)), Template(part, (part, "Lower"))]
        super().__init__(FeatureTable(sample), layer, chosen, templates, sets.correcting_questions())

    def _wrong(self) -> Codes:
        return np.intersect1d(super()._wrong(), self._errors)

    def stakes(self, draft: Draft) -> tuple[Codes, Codes]:
        fixed, broken = super().stakes(draft)
        return np.intersect1d(fixed, self._errors), broken


def suggest_rules(
    sample: TrainingSet, chosen: Chosen, layer: str, feature: str, rows: Collection[int], limit: int = 3
) -> list[Rule]:
    """Rules for the errors in some rows, which are errors in one feature of a layer. The best comes first."""
    layer = layer if layer in sample.layers else "Tag"
    if not rows or layer not in sample.layers:
        return []
    text = _OneKind(sample, chosen, layer, feature, rows)
    search = Search(text.facts, text.weights, TENTATIVE.value_worth, FIRM.depth)
    found = [
        (search.best(search.start(draft.tests, *text.stakes(draft))), draft)
        for draft, _ in text.drafts().most_common(_SEARCHED)
    ]
    rules: list[Rule] = []
    fixes: list[Sequence[int]] = []
    for best, draft in sorted(found, key=lambda pair: -pair[0].worth):
        is_new = all(np.isin(best.fixed, earlier).mean() <= _OVERLAP for earlier in fixes if len(best.fixed))
        if len(best.fixed) > len(best.broken) and is_new and len(rules) < limit:
            rules.append(text.rule(draft._replace(tests=best.tests)))
            fixes.append(best.fixed.tolist())
    return rules
