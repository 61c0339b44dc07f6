"""Transformation-based learning: find the correction that fixes most and breaks least, apply it, and repeat.

It starts from any tags, so it serves a merge and a tagger alike. The errors suggest *drafts*, such as "Ncfsg
should be Ncfpa", and a search gives a draft the tests that say when. Searching every draft after each rule
would be slow, so they wait in a heap, under what they were last worth, and only the top one is searched anew.
"""

import heapq
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ...compiler.lower import lower
from ...grammar.nodes import Correct, OtherFeature, Rule, RuleFile, Text
from ...runtime.cache import Cache
from ...runtime.engine.back_ends import BackEnds
from ...runtime.engine.chosen import Chosen
from ...runtime.engine.corrections import Corrector
from ...runtime.features.arrays import Codes
from ...runtime.features.describe import shared_describer
from ...runtime.features.registry import CHOSEN, OFFSETS, by_source
from ...runtime.ir import features_of
from ...runtime.program import RuleList
from ...runtime.tags.retag import Retagger
from ...runtime.tags.tagset import ABSENT
from ..choices.disagreements import Values, measured
from ..feature_table import FeatureTable, Question
from ..ranks import renumber
from ..training_set import TrainingSet
from .beam import Conjunction, Facts, Search, Test

#: The fewest errors that make a draft, and the least that a rule must be worth, in tokens.
MIN_ERRORS, MIN_WORTH = 4, 1.0
#: How many tokens are taken to be about one subject, and the fewest such passages in a text.
PASSAGE, MIN_PASSAGES = 2000, 32
#: A rule is taken if it is worth this share of the most that another can be expected to be.
_NEARLY = 0.9
#: After so many rules, the errors that they have made or uncovered suggest new drafts.
_SURVEY = 25


class Template(NamedTuple):
    """The drafts that test these questions and set `part`: to a value, or to that of the feature `copy`."""

    part: str
    questions: tuple[Question, ...]
    copy: str = ""


class _Draft(NamedTuple):
    tests: tuple[Test, ...]
    part: str
    copy: str
    #: The number of the value to set, where none is copied.
    value: int


def learn_corrections(
    sample: TrainingSet,
    tags: Sequence[str],
    templates: Sequence[Template],
    questions: Sequence[Question],
    limit: int,
    settled: Collection[int] = (),
) -> list[Rule]:
    """At most `limit` rules that bring `tags` nearer to the gold. Those in `settled` rows count as right.

    Each is the draft of a template, with tests of the `questions` added.
    """
    text = _Text(sample, tags, templates, questions, settled)
    rules: list[Rule] = []
    heap: list[tuple[float, _Draft]] = []
    surveyed = Counter[_Draft]()
    while len(rules) < limit:
        before, drafts = len(rules), text.drafts()
        for draft in drafts - surveyed:
            heapq.heappush(heap, (-drafts[draft], draft))
        surveyed |= drafts
        search = Cache(text.search)
        while heap and len(rules) < min(limit, before + _SURVEY):
            _, draft = heapq.heappop(heap)
            best = search[draft]
            if best.worth >= MIN_WORTH:
                if not heap or best.worth >= _NEARLY * -heap[0][0]:
                    rules.append(text.apply(draft._replace(tests=best.tests)))
                    search.clear()
                heapq.heappush(heap, (-best.worth, draft))
        if len(rules) == before:
            break
    return rules


class _Text:
    """The sample, as the rules so far have tagged it. A token is counted from the first of its rows."""

    def __init__(
        self,
        sample: TrainingSet,
        tags: Sequence[str],
        templates: Sequence[Template],
        questions: Sequence[Question],
        settled: Collection[int],
    ) -> None:
        self._templates = templates
        tested = list(dict.fromkeys([*(q for each in templates for q in each.questions), *questions]))
        read = sorted({name for each in templates for name in (each.part, each.copy) if name})
        self._table = table = FeatureTable(sample, [*tested, *read, "Lower"])
        self._rows = rows = np.array(sample.rows)
        self._tags = table.tags.codes(tags)
        self._chosen = self._tags[sample.rows.start : sample.rows.stop]
        gold = table.tags.codes(tags[row] if row in settled else tag for row, tag in enumerate(sample.gold))
        # No tag is right for a token that is not scored.
        self._gold = np.where(np.isin(rows, sample.words), gold[rows], -1)
        parts = sorted({each.part for each in templates})
        self._wanted = dict(zip(parts, table.answers(parts, rows, gold)))
        self._read = dict(zip(read, table.answers(read, rows, self._tags)))
        self._facts = Facts(table, tested, table.answers(tested, rows, self._tags))
        self._search = Search(self._facts, self._novelty())
        self._changing = [question for question in dict.fromkeys(tested + read) if _reads_chosen(question)]
        self._retagger = Retagger(sample.tagset)
        self._tokens, self._merged = sample.table, Chosen(sample.table)
        self._merged.tags.put(sample.rows, tags[sample.rows.start : sample.rows.stop])
        self._back_ends = BackEnds(shared_describer(sample.tagset, ABSENT), bytes.decode, "tables")
        self._retagged = {part: cache(partial(self._retag, part)) for part in parts}

    def _retag(self, part: str, value: int, tag: int) -> int:
        table = self._table
        return table.tags[self._retagger(table.tags.named[tag], part, table.values.named[value])]

    def _novelty(self) -> Values:
        """What fixing each token earns. All the like errors on one word in one passage earn 1 together.

        A text repeats its names and terms, and a tagger its mistakes, which makes neither likelier elsewhere.
        """
        (words,) = self._table.answers(["Lower"], self._rows)
        passages = self._rows // min(PASSAGE, len(self._rows) // MIN_PASSAGES + 1)
        wrong = self._wrong()
        errors = np.column_stack([words, passages, self._chosen, self._gold])[wrong]
        _, kinds, counts = np.unique(errors, axis=0, return_inverse=True, return_counts=True)
        weights = np.ones(len(words))
        weights[wrong] = 1 / counts[kinds.ravel()]
        return weights

    def _wrong(self) -> Codes:
        return np.flatnonzero((self._chosen != self._gold) & (self._gold >= 0))

    def _changes(self, tokens: Codes, part: str, values: Codes) -> tuple[Codes, Codes]:
        """Those of the tokens whose tags change when the part gets these values, and their new tags."""
        differs = values != self._read[part][tokens]
        tokens, size = tokens[differs], len(self._table.tags)
        ranks, wanted = renumber(values[differs])
        ranks, pairs = renumber(ranks.astype(np.intp) * size + self._chosen[tokens])
        retagged = map(self._retagged[part], wanted[pairs // size].tolist(), (pairs % size).tolist())
        new = np.fromiter(retagged, np.intp).take(ranks)
        differs = new != self._chosen[tokens]
        return tokens[differs], new[differs]

    def _effect(self, draft: _Draft) -> tuple[Codes, Codes]:
        tokens = self._facts.passing(draft.tests)
        values = self._read[draft.copy][tokens] if draft.copy else np.full_like(tokens, draft.value)
        return self._changes(tokens, draft.part, values)

    def _weigh(self, draft: _Draft) -> Conjunction:
        tokens, new = self._effect(draft)
        gold = self._gold[tokens]
        return self._search.start(draft.tests, tokens[new == gold], tokens[self._chosen[tokens] == gold])

    def drafts(self) -> Counter[_Draft]:
        """Each draft that could fix enough errors, and how many."""
        return Counter(dict(each for template in self._templates for each in self._drafts(template)))

    def _drafts(self, template: Template) -> Iterator[tuple[_Draft, int]]:
        part, questions, copy = template
        wrong, wanted = self._wrong(), self._wanted[part]
        tokens, new = self._changes(wrong, part, (self._read[copy] if copy else wanted)[wrong])
        fixed = tokens[new == self._gold[tokens]]
        facts = self._facts.by_question[:, fixed][list(map(self._facts.questions.index, questions))]
        values = repeat(0) if copy else wanted[fixed].tolist()
        for (value, *tested), count in Counter(zip(values, *facts.tolist())).items():
            if count >= MIN_ERRORS and all(tested) and (copy or self._table.can_say(part, value)):
                yield _Draft(tuple(zip(tested)), part, copy, value), count

    def search(self, draft: _Draft) -> Conjunction:
        return self._search.best(self._weigh(draft))

    def apply(self, draft: _Draft) -> Rule:
        """Loosen the draft's tests, its template's too, and make its changes."""
        table, facts = self._table, self._facts
        tests = self._search.loosen(self._weigh(draft._replace(tests=())), draft.tests).tests
        conditions = tuple(
            table.condition(facts.questions[facts.columns[test[0]]], *(facts.answers[fact] for fact in test))
            for test in tests
        )
        outcome = OtherFeature(draft.copy) if draft.copy else Text(table.values.named[draft.value])
        rule = Rule(conditions, Correct(Text(draft.part), outcome))
        tokens, new = self._run(rule)
        self._chosen[tokens] = new
        near = np.unique((tokens[:, None] + [*OFFSETS.values()]).clip(0, len(self._rows) - 1))
        for question, answers in zip(
            self._changing, table.answers(self._changing, self._rows[near], self._tags)
        ):
            if question in facts.questions:
                facts.update(facts.questions.index(question), near, answers)
            if question in self._read:
                self._read[question][near] = answers
        gold = self._gold[tokens]
        return Rule(conditions, rule.action, *measured((new == gold)[gold >= 0]))

    def _run(self, rule: Rule) -> tuple[Codes, Codes]:
        """The tokens whose tags the engine changes by a rule, and their new tags."""
        assert isinstance(rule.action, Correct)
        rules = lower(RuleFile((rule,)))
        listed = RuleList(
            features_of([*rules[0].tests, *rules[0].guards, rule.action.part.text]), None, rules, no_rule=1
        )
        changes = Corrector(listed, self._back_ends, self._retagger)(self._tokens, self._merged)
        tokens = np.array([change.row for change in changes], np.intp) - self._tokens.start
        return tokens, self._table.tags.codes(change.new for change in changes)


def _reads_chosen(question: Question) -> bool:
    return any(source.column == CHOSEN for source in by_source(features_of([question])))
