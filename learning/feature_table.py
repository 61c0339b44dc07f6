"""The answers that a sample's rows give to a learner's questions, as the runtime computes them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..compiler.checks.values import Vocabulary
from ..grammar.nodes import Condition, OtherFeature, Text, condition
from ..runtime.features.arrays import NO_CELL, Coder, Codes, Positions
from ..runtime.features.registry import OFFSETS, Describer, parse_feature
from .training_set import TrainingSet


class Comparison(NamedTuple):
    """Two features, taken as one whose value is 1 where they are equal and 0 where they are not."""

    feature: str
    other: str


#: What a learner can test: a feature's name, or a comparison.
Question = str | Comparison


class FeatureTable:
    def __init__(self, sample: TrainingSet, questions: Sequence[Question]) -> None:
        self.coder = Coder(questions, Describer(sample.tagset), bytes.decode)
        self.coder.load(sample.columns, sample.taggers)
        self._vocabulary = Vocabulary(sample.tagset)
        self._sentences = np.cumsum([bool(start) for start in sample.columns["start"]])
        #: The numbers of the features' values, and those of the tags.
        self.values, self.tags = self.coder.values, self.coder.tags

    def answers(self, questions: Sequence[Question], rows: Codes, chosen: Codes | None = None) -> list[Codes]:
        """Each question's answer in each of the rows. `chosen` holds the number of every row's tag."""
        seen = {}
        if chosen is not None:
            for offset in OFFSETS.values():
                within = self._sentences[rows + offset] == self._sentences[rows]
                seen[offset] = np.where(within, chosen[rows + offset], NO_CELL)
        return list(map(self.coder.asker(Positions(rows, seen)), questions))

    def can_say(self, question: Question, answer: int) -> bool:
        """Whether a rule may test for this answer. `check` would take a corpus's stray tags for typos."""
        feature = parse_feature(question) if isinstance(question, str) else None
        fault = feature and self._vocabulary.fault(feature, Text(self.values.named[answer]), True)
        return not fault or fault.severity != "error"

    def condition(self, question: Question, *answers: int) -> Condition:
        """The test for one of the answers. A comparison takes only one."""
        if isinstance(question, str):
            return condition(question, *sorted(self.values.named[answer] for answer in answers))
        return Condition(Text(question.feature), OtherFeature(question.other), negated=not answers[0])
