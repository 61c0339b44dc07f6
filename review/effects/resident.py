"""A corpus that stays in memory, so that edited rules are run and scored on it at once."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import accumulate, compress
from time import monotonic
from typing import NamedTuple

from ...compiler.build import checked_to_program
from ...grammar.diagnostics import RuleError
from ...runtime.answers.spelling import Spelling
from ...runtime.cache import picker
from ...runtime.engine.choices import Choices, Disputes
from ...runtime.engine.decide import CorpusEngine, Decided
from ...runtime.errors import InputError
from ...runtime.program import Program
from ...runtime.tags.layers import LAYERS
from ...runtime.tags.tagset import TagTable
from ..alone import put_own_tokens, score_alone
from ..inputs import Inputs
from ..layer_scores import LayerScore, LayerScorer
from ..rule_source import RuleSource
from ..sentences import Sentences
from .kinds import Classifier, Kind, differing
from .reach import Reach, is_local
from .tokens import gold_in, merged_in
from .what_if import Gain, Pause, WhatIf, go_on

#: One in so many of the sentences with gold is held back: the last ones.
HELD_BACK = 5
#: The tokens in a batch. Between two batches, a newer edit can stop the work on an older one.
_BATCH, _WEIGHED_BATCH = 40_000, 8_000
#: After so many seconds, no further rule is given a run of its own.
_PATIENCE = 1.5


class Change(NamedTuple):
    token: int
    layer: str
    #: One of `compare.KINDS`.
    outcome: str
    old: str


class ResidentCorpus:
    """The texts as rules under one tagset see them. Their tokens are numbered from 0, over all files."""

    def __init__(self, texts: Inputs, rules: RuleSource) -> None:
        self.texts, self.tagset = texts, rules.program.tagset
        self.table = self.tagset if isinstance(self.tagset, TagTable) else None
        size = _WEIGHED_BATCH if rules.program.weights else _BATCH
        self.batches = [each for (each,) in texts.decide(rules.program, lemmas=True, batch_size=size)]
        self.alone = score_alone(texts)
        self.notes, self.names, self.gold_tokens = texts.notes(), texts.names, texts.gold_tokens
        #: The number of each batch's first token, and then the number of tokens.
        self.offsets = [0, *accumulate(len(batch.table.rows) for batch in self.batches)]
        self.classifier = Classifier(self.tagset)
        #: The first token of the part that is held back.
        self.held_back = self._held_back()
        self.first = Run(self, rules, self.batches)

    def _held_back(self) -> int:
        """Answers alone are too few to spare any."""
        if self.texts.only_answers:
            return self.offsets[-1]
        starts = [
            offset + rows.start - batch.table.start
            for offset, batch in zip(self.offsets, self.batches)
            if batch.has_gold
            for rows in batch.table.sentences
            if any(batch.counted[rows.start : rows.stop])
        ]
        return starts[-(len(starts) // HELD_BACK)] if len(starts) >= HELD_BACK else self.offsets[-1]

    @cached_property
    def spelling(self) -> Spelling:
        """What tells a mistyped tag from those of this text."""
        spelling = Spelling(self.tagset)
        for batch in self.batches:
            spelling.add(batch.table)
        return spelling

    def suits(self, program: Program) -> bool:
        """Whether rules have the table, or the lack of one, that the texts were read under."""
        read, wanted = (getattr(each, "tags", None) for each in (self.tagset, program.tagset))
        return read is wanted or read == wanted

    def run(self, rules: RuleSource, pause: Pause = go_on) -> "Run":
        batches = []
        for read, engine in self._engines(rules.program, pause):
            batches.append(_again(read, rules.program, engine, engine.decide_again(read.table, read.engine)))
        return Run(self, rules, batches)

    def preview(self, rules: RuleSource, earlier: "Run", pause: Pause = go_on) -> "Run":
        """As `run`, but quicker after a small edit. It may then have only merged values, and no reasons."""
        if not is_local(earlier.rules, rules):
            return self.run(rules, pause)
        reach, batches = Reach(earlier.rules.program, rules.program), []
        for (read, engine), old in zip(self._engines(rules.program, pause), earlier.batches):
            # Even where no row is reached, the engine checks the rules against the text.
            rows = reach.rows(old) or [*read.sentence(read.table.start)]
            new = engine.decide_again(read.table, read.engine, rows).chosen
            merged = Decided(read.table, Disputes([], [], [], Choices()))
            for name in ("tag", "lemma"):
                if column := merged.chosen.column(name):
                    column[:] = old.decided.chosen.column(name)
                    column.put(rows, picker(rows)(new.column(name)))
            batches.append(_again(read, rules.program, engine, merged))
        return Run(self, rules, batches, is_preview=True)

    def _engines(self, program: Program, pause: Pause) -> Iterator[tuple[Sentences, CorpusEngine]]:
        """Each batch as it was read, with an engine for its file."""
        engine_for = lru_cache(maxsize=1)(partial(CorpusEngine, program=program))
        for read in self.batches:
            pause()
            yield read, engine_for(read.engine.corpus)


def _again(read: Sentences, program: Program, engine: CorpusEngine, decided: Decided) -> Sentences:
    """The same sentences under other rules. What the gold says need not be worked out anew."""
    batch = Sentences(read.vocabulary, program, engine, decided)
    batch.answers, batch.gold, batch.counted = read.answers, read.gold, read.counted
    return batch


class Run:
    """What one state of the rules makes of a resident corpus. Each view is worked out on demand."""

    def __init__(
        self, corpus: ResidentCorpus, rules: RuleSource, batches: list[Sentences], is_preview: bool = False
    ) -> None:
        assert rules.source, "a compiled module cannot be edited"
        self.corpus, self.rules, self.source, self.batches = corpus, rules, rules.source, batches
        #: A preview gives only scores and changes.
        self.is_preview = is_preview
        self._differences: tuple[Run, list[list[int]]] | None = None
        self._gains: dict[int, Gain] = {}

    def place(self, token: int) -> tuple[Sentences, int]:
        """A token's sentences and its row there."""
        index = bisect(self.corpus.offsets, token) - 1
        return self.batches[index], token - self.corpus.offsets[index] + self.batches[index].table.start

    def numbered(self) -> Iterator[tuple[Sentences, int]]:
        """Each batch, with what to add to a row to get its token's number."""
        return (
            (batch, offset - batch.table.start) for batch, offset in zip(self.batches, self.corpus.offsets)
        )

    def not_held_back(self, tokens: Sequence[int]) -> list[int]:
        """Those of some tokens that may be shown with their gold values."""

        def is_held_back(token: int) -> bool:
            batch, row = self.place(token)
            return bool(batch.counted[row])

        start = self.corpus.held_back
        return [token for token in tokens if token < start or not is_held_back(token)]

    def _changed(self, other: "Run") -> list[list[int]]:
        """For each batch, the rows in which the merged values differ."""
        if self._differences and self._differences[0] is other:
            return self._differences[1]
        changed = []
        for new, old in zip(self.batches, other.batches):
            one, another = new.decided.chosen, old.decided.chosen
            columns = (one.tags, another.tags), (one.lemmas, another.lemmas)
            changed.append(sorted({row for a, b in columns if a != b for row in differing(new, a, b)}))
        if other is self.corpus.first:
            self._differences = other, changed
        return changed

    @cached_property
    def _scorers(self) -> tuple[LayerScorer, LayerScorer]:
        """Those of all the text, and of the part held back. Only the first run counts every token."""
        first, held_back = self.corpus.first, self.corpus.held_back
        if self is first:
            whole, held = (LayerScorer(self.batches[0].vocabulary.has_ud_gold) for _ in range(2))
            for batch, shift in self.numbered():
                if batch.has_gold:
                    whole.add(batch.table, batch.decided.chosen, batch.counted)
                    if (start := held_back - shift) < batch.table.stop:
                        flags = [""] * start + batch.counted[max(start, 0) :]
                        held.add(batch.table, batch.decided.chosen, flags)
            whole.result(), held.result()
            return whole, held
        whole, held = deepcopy(first._scorers)
        for (batch, shift), old, rows in zip(self.numbered(), first.batches, self._changed(first)):
            rows = list(compress(rows, map(batch.counted.__getitem__, rows))) if batch.has_gold else []
            for scorer, start in ((whole, 0), (held, held_back - shift)):
                own = [row for row in rows if row >= start]
                scorer.revise(batch.table, own, old.decided.chosen, batch.decided.chosen)
        return whole, held

    @cached_property
    def scores(self) -> dict[str, LayerScore]:
        """Each layer's score, as `eval` gives it."""
        scorer = self._scorers[0]
        scores = scorer.result(self.corpus.gold_tokens)
        if scorer.as_udeval:
            put_own_tokens(scores, self.corpus.alone)
        return scores

    @cached_property
    def held_back_scores(self) -> dict[str, tuple[int, int]]:
        """For each layer, how many values that are held back are right, and how many there are."""
        held = self._scorers[1]
        return {
            layer: (score.merged.correct, held.paired if held.as_udeval else score.merged.gold)
            for layer, score in held.result().items()
        }

    def changes(self, earlier: "Run") -> list[Change]:
        """Each value that differs from an earlier run's, in the text's order."""
        found = []
        for (new, shift), old, rows in zip(self.numbered(), earlier.batches, self._changed(earlier)):
            for row in rows:
                for layer in LAYERS:
                    before, after = merged_in(old, layer, row), merged_in(new, layer, row)
                    if before != after:
                        gold = gold_in(new, layer, row)
                        outcome = {after: "fixed", before: "broken"}.get(gold, "still wrong")
                        found.append(Change(row + shift, layer, outcome if gold else "unjudged", before))
        return found

    @cached_property
    def fired(self) -> dict[int, list[int]]:
        """By a rule's index, the tokens on which it fired or, if it is a weight, was decisive."""
        found: defaultdict[int, set[int]] = defaultdict(set)
        for batch, shift in self.numbered():
            for decision in batch.decisive:
                found[decision.rule].add(decision.row + shift)
        return {rule: sorted(tokens) for rule, tokens in found.items()}

    @cached_property
    def written(self) -> dict[int, list[int]]:
        """By its line, the indexes of each rule as it is written, its own first.

        A THEN is one rule for each layer that it chooses. A tree's node comes with all the nodes below it.
        """
        found: defaultdict[int, list[int]] = defaultdict(list)
        for index, rule in enumerate(self.source.rules):
            found[rule.span.line].append(index)
        for index, rule in enumerate(self.source.rules if self.source.is_tree else ()):
            for above in rule.conditions[:-1]:
                found[above.span.line].append(index)
        return dict(found)

    def gains(self, near: int = 0, pause: Pause = go_on) -> dict[int, Gain]:
        """By its line, what would be lost without each written rule but an ELSE. It takes gold.

        Some rules take a run of their own, as all do beside weights. Of those, a call adds the nearest to a
        line, for as long as `_PATIENCE` lasts.
        """
        deadline = monotonic() + _PATIENCE
        wanted = [line for line in self.written if self.can_gain(line)]
        if wanted and not self._gains and not self.rules.program.weights:
            self._gains = self._gains_by_skipping(wanted, pause)
        for line in sorted(set(wanted) - self._gains.keys(), key=lambda line: abs(line - near)):
            # A file may be no good without the rule.
            with suppress(RuleError, InputError):
                self._gains[line] = self._gain_by_deleting(line, pause)
            if monotonic() > deadline:
                break
        return self._gains

    def can_gain(self, line: int) -> bool:
        return bool(self.scores) and not any(self.source.rules[each].is_else for each in self.written[line])

    def _gains_by_skipping(self, lines: list[int], pause: Pause) -> dict[int, Gain]:
        """Those of the rules that the engine can pass over, which are tried many to a run."""
        lines = list(filter(self._can_skip, lines))
        listed = self.rules.program
        if not all(each.rules for each in listed.choices.values()):
            listed = checked_to_program(
                self.source, self.rules.checked_tagset, self.corpus.table, True, list_choices=True
            )
        gains: defaultdict[int, Gain] = defaultdict(Counter)
        together = [self.written[line] for line in lines]
        what_if_for = lru_cache(maxsize=1)(partial(WhatIf, program=listed, together=together))
        for batch in self.batches:
            what_if = what_if_for(batch.engine.corpus)
            for edit, gain in what_if.gains(batch, what_if.dropping(batch, choices=True), pause).items():
                gains[self.source.rules[edit.rule].span.line].subtract(gain)
        return {line: gains[line] for line in lines}

    def _can_skip(self, line: int) -> bool:
        """It must have one rule in a list at most, and not the only one: that would reorder the others."""
        own = Counter(self.source.rules[index].action.target for index in self.written[line])
        return all(count == 1 < self._list_sizes[target] for target, count in own.items())

    @cached_property
    def _list_sizes(self) -> Counter[str]:
        return Counter(rule.action.target for rule in self.source.rules)

    def _gain_by_deleting(self, line: int, pause: Pause) -> Gain:
        pause()
        spans = {self.source.rules[index].span for index in self.written[line]}
        others = tuple(each for each in self.source.statements if each.span not in spans)
        edited = RuleSource.from_source(replace(self.source, statements=others), self.corpus.table)
        without, gain = self.corpus.run(edited, pause), Gain()
        for change in self.changes(without):
            if change.outcome != "unjudged":
                gain[change.layer] += (change.outcome == "fixed") - (change.outcome == "broken")
        return gain

    @cached_property
    def errors(self) -> dict[Kind, list[int]]:
        """The tokens of each kind of error, the largest kind first."""
        return self._by_kind(self.corpus.classifier.errors)

    @cached_property
    def disagreements(self) -> dict[Kind, list[int]]:
        return self._by_kind(self.corpus.classifier.disagreements)

    def _by_kind(self, classify: Callable[[Sentences], dict[Kind, list[int]]]) -> dict[Kind, list[int]]:
        found: defaultdict[Kind, list[int]] = defaultdict(list)
        for batch, shift in self.numbered():
            for kind, rows in classify(batch).items():
                found[kind] += (row + shift for row in rows)
        return dict(sorted(found.items(), key=lambda item: (-len(item[1]), item[0])))

    def agreed(self, kind: Kind, tokens: Iterable[int]) -> int:
        """How many of these errors all the taggers make."""
        places = map(self.place, tokens)
        return sum(self.corpus.classifier.agreed(batch, kind, [row]) for batch, row in places)
