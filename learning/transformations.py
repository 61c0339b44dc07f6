"""Transformation-based learning: find the correction that fixes most and breaks least, apply it, and repeat.

It starts from any tags, so it serves a merge and a tagger alike. Counting every template anew after each
rule would be slow. So a survey shortlists rules, each is scored exactly when it comes to the top of the
list, and the next survey is made when the list's best has fallen well below the score that it began with.
"""

import heapq
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..grammar.nodes import Correct, OtherFeature, Rule, Text
from ..runtime.cache import Cache
from ..runtime.coding import Codes
from ..runtime.features import CHOSEN, by_source
from ..runtime.retag import Retagger
from .cases import measured
from .sample import Sample
from .table import Comparison, FeatureTable, Question

#: A survey serves until the best score is down to this share of its first.
_STALE = 0.5
#: The most rules that one survey takes from one template.
_SHORTLIST = 200


class Template(NamedTuple):
    """The rules that test these questions and set `part`: to a value, or to that of the feature `copy`."""

    part: str
    questions: tuple[Question, ...]
    copy: str | None = None


class _Candidate(NamedTuple):
    #: Fixes minus breakages, negated for the heap. Ties go to the earlier template.
    loss: int
    template: int
    answers: tuple[int, ...]
    value: int


def learn_corrections(
    sample: Sample,
    tags: Sequence[str],
    templates: Sequence[Template],
    limit: int,
    *,
    min_gain: int = 3,
    settled: Collection[int] = (),
) -> list[Rule]:
    """At most `limit` rules that bring `tags` nearer to the gold. Those in `settled` rows count as right."""
    learner = _Learner(sample, tags, templates, settled)
    rules: list[Rule] = []
    while len(rules) < limit:
        before, heap = len(rules), learner.survey(min_gain)
        floor = 0.0
        while heap and len(rules) < limit and -heap[0].loss >= floor:
            best = heapq.heappop(heap)
            cases, new = learner.changes(best)
            gain = learner.gain(cases, new)
            if gain < min_gain or not learner.can_say(best):
                continue
            if gain < floor or (heap and gain < -heap[0].loss):
                heapq.heappush(heap, best._replace(loss=-gain))
            else:
                floor = floor or _STALE * gain
                rules.append(learner.apply(best, cases, new))
        if len(rules) == before:
            break
    return rules


class _Learner:
    """A case is a token, counted from the first of the sample's rows. Only words are scored."""

    def __init__(
        self, sample: Sample, tags: Sequence[str], templates: Sequence[Template], settled: Collection[int]
    ) -> None:
        asked = list({q: None for t in templates for q in (t.part, *t.questions, t.copy) if q})
        self._table = table = FeatureTable(sample, asked)
        self._templates = templates
        self._rows = np.array(sample.rows)
        self._scored = np.isin(self._rows, sample.words)
        self._tags, self._chosen = table.tags, table.tags.codes(tags)
        gold = table.tags.codes(tags[row] if row in settled else tag for row, tag in enumerate(sample.gold))
        parts = sorted({template.part for template in templates})
        self._gold = gold[self._rows]
        self._gold_parts = dict(zip(parts, table.answers(parts, self._rows, gold)))
        self._answers = dict(zip(asked, table.answers(asked, self._rows, self._chosen)))
        self._changing = [question for question in asked if _reads_chosen(question)]
        retag, names, values = Retagger(sample.tagset), self._tags.named, table.values.named
        self._retagged: Cache[tuple[int, str, int], int] = Cache(
            lambda key: self._tags[retag(names[key[0]], key[1], values[key[2]])]
        )

    def _retag(self, cases: Codes, part: str, values: Codes) -> Codes:
        old = self._chosen[self._rows[cases]].tolist()
        keys = zip(old, [part] * len(old), values.tolist())
        return np.fromiter(map(self._retagged.__getitem__, keys), np.intp)

    def survey(self, min_gain: int) -> list[_Candidate]:
        """A heap of rules, scored as if each broke every right tag that it meets."""
        is_right = self._chosen[self._rows] == self._gold
        wrong, right = np.flatnonzero(self._scored & ~is_right), np.flatnonzero(self._scored & is_right)
        fixable = {
            part: wrong[self._retag(wrong, part, values[wrong]) == self._gold[wrong]]
            for part, values in self._gold_parts.items()
        }
        heap = [
            candidate
            for index, template in enumerate(self._templates)
            for candidate in self._shortlist(index, fixable[template.part], right, min_gain)
        ]
        heapq.heapify(heap)
        return heap

    def _shortlist(self, index: int, fixed: Codes, right: Codes, min_gain: int) -> Iterator[_Candidate]:
        part, questions, copy = self._templates[index]
        values = self._gold_parts[part]
        if copy:
            fixed = fixed[self._answers[copy][fixed] == values[fixed]]
            values = np.zeros_like(values)
        # Number the contexts of the fixable errors, a question at a time. Follow the right tags in them.
        contexts, shared = np.zeros_like(fixed), np.zeros_like(right)
        for question in questions:
            answers = self._answers[question]
            size = len(self._table.values) + 2
            known, contexts, counts = np.unique(
                contexts * size + answers[fixed], return_inverse=True, return_counts=True
            )
            often = counts[contexts] >= min_gain
            fixed, contexts = fixed[often], contexts[often]
            if not len(fixed):
                return
            possible = np.zeros(size, bool)
            possible[answers[fixed]] = True
            alike = possible[answers[right]]
            right, keys = right[alike], shared[alike]
            keys = keys * size + answers[right]
            shared = np.searchsorted(known, keys).clip(max=len(known) - 1)
            alike = known[shared] == keys
            right, shared = right[alike], shared[alike]
        rules, first, fixes = np.unique(
            contexts * size + values[fixed], return_index=True, return_counts=True
        )
        gains = fixes - np.bincount(shared, minlength=len(known))[contexts[first]]
        # A right tag that has the value already comes to no harm.
        has_it = self._gold_parts[part][right] == self._answers[copy or part][right]
        unharmed = np.sort((shared * size + values[right])[has_it])
        gains += np.searchsorted(unharmed, rules, "right") - np.searchsorted(unharmed, rules)
        for best in np.argsort(-gains, kind="stable")[: min(_SHORTLIST, (gains >= min_gain).sum())]:
            case = fixed[first[best]]
            tested = tuple(int(self._answers[question][case]) for question in questions)
            yield _Candidate(-int(gains[best]), index, tested, int(values[case]))

    def can_say(self, candidate: _Candidate) -> bool:
        part, questions, copy = self._templates[candidate.template]
        tests = [*zip(questions, candidate.answers), *([] if copy else [(part, candidate.value)])]
        return all(self._table.can_say(*test) for test in tests)

    def changes(self, candidate: _Candidate) -> tuple[Codes, Codes]:
        """Where the rule would change a tag, and to what."""
        part, (first, *others), copy = self._templates[candidate.template]
        cases = np.flatnonzero(self._answers[first] == candidate.answers[0])
        for question, answer in zip(others, candidate.answers[1:]):
            cases = cases[self._answers[question][cases] == answer]
        new = self._retag(
            cases, part, self._answers[copy][cases] if copy else np.full_like(cases, candidate.value)
        )
        changed = new != self._chosen[self._rows[cases]]
        return cases[changed], new[changed]

    def gain(self, cases: Codes, new: Codes) -> int:
        gold, scored = self._gold[cases], self._scored[cases]
        return int((new == gold)[scored].sum() - (self._chosen[self._rows[cases]] == gold)[scored].sum())

    def apply(self, candidate: _Candidate, cases: Codes, new: Codes) -> Rule:
        table, (part, questions, copy) = self._table, self._templates[candidate.template]
        self._chosen[self._rows[cases]] = new
        near = np.unique((cases[:, None] + np.arange(-2, 3)).clip(0, len(self._rows) - 1))
        for question, answers in zip(
            self._changing, table.answers(self._changing, self._rows[near], self._chosen)
        ):
            self._answers[question][near] = answers
        action = Correct(
            Text(part), OtherFeature(copy) if copy else Text(table.values.named[candidate.value])
        )
        fixes = (new == self._gold[cases])[self._scored[cases]]
        conditions = tuple(map(table.condition, questions, candidate.answers))
        return Rule(conditions, action, *measured(fixes))


def _reads_chosen(question: Question) -> bool:
    names = question if isinstance(question, Comparison) else [question]
    return any(source.column == CHOSEN for source in by_source(names))
