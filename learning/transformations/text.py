"""A training text as the rules so far have left it, and what a further rule would do to one of its layers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import compress, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...compiler.lower import lower
from ...grammar.nodes import Correct, OtherFeature, Rule, RuleFile, Text
from ...runtime.engine.back_ends import BackEnds
from ...runtime.engine.chosen import Chosen
from ...runtime.engine.corrections import Change, Corrector
from ...runtime.features.arrays import Codes
from ...runtime.features.describe import shared_describer
from ...runtime.features.registry import OFFSETS, by_source
from ...runtime.ir import features_of
from ...runtime.program import RuleList
from ...runtime.tags.retag import Retagger
from ...runtime.tags.tagset import ABSENT
from ..feature_table import FeatureTable, Question
from ..ranks import renumber
from ..training_set import SILENT, TrainingSet, column_of
from .beam import Values
from .facts import Facts, Test

#: The fewest errors that make a draft, and the most drafts that are searched.
MIN_ERRORS, MAX_DRAFTS = 3, 3_000
#: How many tokens are taken to be about one subject, and the fewest such passages in a text.
PASSAGE, MIN_PASSAGES = 2000, 32
#: The runs of text in which a draft is cross-validated.
FOLDS = 6


class Template(NamedTuple):
    """The drafts that test these questions and set `part`: to a value, or to that of the feature `copy`."""

    part: str
    questions: tuple[Question, ...]
    copy: str = ""
    #: Whether the questions set two taggers side by side, and count only where those differ.
    is_dispute: bool = False
    #: Whether the first question is the part of speech, which must have the new value in the gold.
    is_for_one_pos: bool = False


class Draft(NamedTuple):
    tests: tuple[Test, ...]
    part: str
    copy: str
    #: The number of the value to set, where none is copied.
    value: int
    #: How many of its first tests a rule must keep as they are.
    pinned: int


class TrainingText:
    """A token is counted from the first of the sample's rows. Those in `settled` rows count as right."""

    min_errors = MIN_ERRORS

    def __init__(
        self,
        table: FeatureTable,
        layer: str,
        chosen: Chosen,
        templates: Sequence[Template],
        questions: Sequence[Question],
        settled: Sequence[int] = (),
    ) -> None:
        sample = table.sample
        self._table, self._sample, self._layer, self._templates = table, sample, layer, templates
        tested = list(dict.fromkeys([*(q for each in templates for q in each.questions), *questions]))
        read = sorted(
            {layer, "POS", *(name for each in templates for name in (each.part, each.copy) if name)}
        )
        table.coder.add([*tested, *read, "Lower"])
        self._rows = rows = np.arange(sample.rows.start, sample.rows.stop)
        self._column = column = column_of(layer)
        self._cells = table.coder.cells[column]

        #: The tags and lemmas as they are now.
        self.merged = copy_of(chosen, sample)
        self._state = table.coded(chosen)
        #: Each token's tag or lemma, as a view of the state.
        self._chosen = self._state[column][sample.rows.start : sample.rows.stop]

        gold = table.arrays.column(column, 0).copy()
        gold[list(settled)] = self._state[column][list(settled)]
        parts = sorted({layer, *(each.part for each in templates), *(["POS"] if column == "tag" else [])})
        self._wanted = {part: table.coder.lookup(part)[gold[rows]] for part in parts}
        self._gold = np.where(sample.gold_values(layer)[rows] == SILENT, SILENT, self._wanted[layer])

        def answers(question: Question) -> Codes:
            # One at a time, since each takes eight bytes for a token.
            return table.answers([question], rows, self._state)[0]

        self._read: dict[str, NDArray[Any]] = {name: answers(name).astype(np.int32) for name in read}
        self.facts = Facts(tested, answers, table.can_say)
        self._changing = [each for each in dict.fromkeys([*tested, *read]) if _reads_chosen(each)]

        known = np.cumsum(self._gold != SILENT)
        self.folds: Codes = np.minimum(known * FOLDS // max(known[-1], 1), FOLDS - 1)
        self.weights = self._novelty(answers("Lower"), known)
        self._retagger = Retagger(sample.tagset)
        self._back_ends = BackEnds(
            shared_describer(sample.tagset, ABSENT), bytes.decode, "tables", lexicon=sample.lexicon
        )
        self._results = {part: cache(partial(self._result, part)) for part in parts}

    def _wrong(self) -> Codes:
        return np.flatnonzero((self._read[self._layer] != self._gold) & (self._gold != SILENT))

    def _novelty(self, words: Codes, known: Codes) -> Values:
        """What fixing each token earns. Like errors on one word in one passage earn their number's root.

        A text repeats its names and terms, and a tagger its mistakes, which makes neither likelier elsewhere.
        """
        passages = known // min(PASSAGE, known[-1] // MIN_PASSAGES + 1)
        wrong = self._wrong()
        errors = [each[wrong] for each in (words, passages, self._chosen, self._gold)]
        _, kinds, counts = np.unique(np.column_stack(errors), axis=0, return_inverse=True, return_counts=True)
        weights = np.ones(len(known))
        weights[wrong] = counts[kinds.ravel()] ** -0.5
        return weights

    def _result(self, part: str, value: int, tag: int) -> int:
        """The layer's value once a part of a tag is set."""
        table = self._table
        new = self._retagger(table.tags.named[tag], part, table.values.named[value])
        return table.values[self._sample.value_in(self._layer, new) or ABSENT]

    def _changes(self, tokens: Codes, part: str, values: Codes) -> tuple[Codes, Codes]:
        """Those of the tokens whose layer changes when the part gets these values, and its new values."""
        differs = values != self._read[part][tokens]
        if part in ("UPOS", "Feats", "Lemma") or (part == "XPOS" != self._sample.attribute_layer):
            differs &= values != self._table.values[ABSENT]
            return tokens[differs], values[differs]
        tokens, size = tokens[differs], len(self._table.tags)
        ranks, wanted = renumber(values[differs])
        ranks, pairs = renumber(ranks.astype(np.intp) * size + self._chosen[tokens])
        results = map(self._results[part], wanted[pairs // size].tolist(), (pairs % size).tolist())
        new = np.fromiter(results, np.intp).take(ranks)
        differs = new != self._read[self._layer][tokens]
        return tokens[differs], new[differs]

    def stakes(self, draft: Draft) -> tuple[Codes, Codes]:
        """The tokens that a draft would fix, and those that it would break."""
        tokens = self.facts.passing(draft.tests)
        values = self._read[draft.copy][tokens] if draft.copy else np.full_like(tokens, draft.value)
        tokens, new = self._changes(tokens, draft.part, values)
        gold = self._gold[tokens]
        return tokens[new == gold], tokens[self._read[self._layer][tokens] == gold]

    def drafts(self) -> Counter[Draft]:
        """Each draft that could fix enough errors, and how many."""
        wrong = self._wrong()
        found = Counter(dict(each for template in self._templates for each in self._drafts(template, wrong)))
        return Counter(dict(found.most_common(MAX_DRAFTS)))

    def _drafts(self, template: Template, wrong: Codes) -> Iterator[tuple[Draft, int]]:
        part, questions, copy, is_dispute, is_for_one_pos = template
        wanted = self._wanted[part]
        if is_for_one_pos:
            wrong = wrong[self._wanted["POS"][wrong] == self._read["POS"][wrong]]
        pinned = len(questions) if is_dispute else int(is_for_one_pos)
        tokens, new = self._changes(wrong, part, (self._read[copy] if copy else wanted)[wrong])
        fixed = tokens[new == self._gold[tokens]]
        facts = [
            self.facts.by_question[self.facts.questions.index(each)][fixed].tolist() for each in questions
        ]
        values = repeat(0, len(fixed)) if copy else wanted[fixed].tolist()
        for (value, *tested), count in Counter(zip(values, *facts)).items():
            if count < self.min_errors or not all(tested) or not (copy or self._table.can_say(part, value)):
                continue
            # A comparison's answer is 0 where its features differ.
            answers = [self.facts.answers[fact] for fact in tested]
            if not is_dispute or answers == [0] or len(set(answers)) > 1:
                yield Draft(tuple(zip(tested)), part, copy, value, pinned), count

    def rule(self, draft: Draft) -> Rule:
        """The draft as a correction."""
        table, facts = self._table, self.facts
        conditions = tuple(
            table.condition(facts.questions[facts.columns[test[0]]], *(facts.answers[fact] for fact in test))
            for test in draft.tests
        )
        outcome = OtherFeature(draft.copy) if draft.copy else Text(table.values.named[draft.value])
        return Rule(conditions, Correct(Text(draft.part), outcome))

    def apply(self, rule: Rule) -> tuple[list[Change], list[Change]]:
        """Have the engine run a correction. Returns its changes, and those of them that are right."""
        assert isinstance(rule.action, Correct)
        (lowered,) = lower(RuleFile((rule,)))
        features = features_of([*lowered.tests, *lowered.guards, rule.action.part.text])
        corrector = Corrector(RuleList(features, None, [lowered], 1), self._back_ends, self._retagger)
        changes = corrector(self._sample.table, self.merged)
        tokens = np.array([change.row for change in changes], np.intp) - self._rows[0]
        self._chosen[tokens] = self._cells.codes(change.new for change in changes)
        near = np.unique((tokens[:, None] + [*OFFSETS.values()]).clip(0, len(self._rows) - 1))
        for question, answers in zip(
            self._changing, self._table.answers(self._changing, self._rows[near], self._state)
        ):
            if question in self.facts.questions:
                self.facts.update(self.facts.questions.index(question), near, answers)
            if question in self._read:
                self._read[question][near] = answers
        is_fixed = self._read[self._layer][tokens] == self._gold[tokens]
        return changes, list(compress(changes, is_fixed))


def copy_of(chosen: Chosen, sample: TrainingSet) -> Chosen:
    copy, rows = Chosen(sample.table), sample.rows
    for name in ("tag", "lemma") if chosen.lemmas else ("tag",):
        old, new = copy.column(name), chosen.column(name)
        changed = [row for row in rows if old[row] != new[row]]
        old.put(changed, [new[row] for row in changed])
    return copy


def _reads_chosen(question: Question) -> bool:
    return any(source.is_chosen for source in by_source(features_of([question])))
