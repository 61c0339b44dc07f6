"""The answers that a sample's rows give to a learner's questions, as the runtime computes them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..compiler.checks.values import Vocabulary
from ..grammar.nodes import Condition, OtherFeature, Text, condition
from ..runtime.engine.chosen import Chosen
from ..runtime.features.arrays import Answers, Coder, Codes, FeatureArrays, Positions
from ..runtime.features.describe import Describer
from ..runtime.features.registry import CHOSEN, CHOSEN_LEMMA, parse_feature
from ..runtime.ir import features_of
from .training_set import TrainingSet


class Comparison(NamedTuple):
    """Two features, taken as one whose value is 1 where they are equal and 0 where they are not."""

    feature: str
    other: str


#: What a learner can test: a feature's name, or a comparison.
Question = str | Comparison


class FeatureTable:
    def __init__(self, sample: TrainingSet, questions: Sequence[Question] = ()) -> None:
        self.sample = sample
        # The order of its numbers breaks ties, so it is not one that earlier rules have used.
        self.coder = Coder(Describer(sample.tagset), bytes.decode)
        self.coder.lexicon = sample.lexicon
        self.coder.add(questions)
        self.arrays = FeatureArrays(sample.table, self.coder)
        self._vocabulary = Vocabulary(sample.tagset)
        #: The numbers of the features' values, and those of the tags.
        self.values, self.tags = self.coder.values, self.coder.tags

    def coded(self, chosen: Chosen) -> dict[str, Codes]:
        """The number of every row's chosen "tag" and, where there are any, "lemma"."""
        columns = {name: chosen.column(name) for name in ("tag", "lemma")}
        return {name: self.coder.cells[name].codes(column) for name, column in columns.items() if column}

    def answers(
        self, questions: Sequence[Question], rows: Codes, chosen: Mapping[str, Codes] = {}
    ) -> list[Codes]:
        """Each question's answer in each of the rows."""
        seen = {CHOSEN if name == "tag" else CHOSEN_LEMMA: codes for name, codes in chosen.items()}
        return list(
            map(Answers(self.arrays.seeing(seen) if seen else self.arrays, Positions(rows)), questions)
        )

    def can_say(self, question: Question, answer: int) -> bool:
        """Whether a rule may test for this answer. `check` would take a corpus's stray tags for typos."""
        if not self._is_readable(question):
            return False
        feature = parse_feature(question) if isinstance(question, str) else None
        fault = feature and self._vocabulary.fault(feature, Text(self.values.named[answer]), True)
        return not fault or fault.severity != "error"

    def _is_readable(self, question: Question) -> bool:
        return all(self.sample.can_read(self.coder.features[name]) for name in features_of([question]))

    def condition(self, question: Question, *answers: int) -> Condition:
        """The test for one of the answers. A comparison takes only one."""
        if isinstance(question, str):
            return condition(question, *sorted(self.values.named[answer] for answer in answers))
        return Condition(Text(question.feature), OtherFeature(question.other), negated=not answers[0])
