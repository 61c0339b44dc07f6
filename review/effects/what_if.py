"""What a score would be if one rule were dropped, or named another tagger. The engine itself answers.

Later corrections may mend or spoil what a rule did, so counting its own right and wrong decisions would
mislead. No sentence sees another's merged values, so one run tries a different edit in each sentence.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from ...runtime.corpus.inputs import Corpus
from ...runtime.corpus.tokens import TokenTable
from ...runtime.engine.back_ends import BackEnds
from ...runtime.engine.choices import winner_of
from ...runtime.engine.chosen import Chosen
from ...runtime.engine.decide import CorpusEngine, Decided
from ...runtime.ir import Choice
from ...runtime.program import Program, RuleList
from ...runtime.tags.layers import LAYERS, TAG_LAYERS, layers_of, tag_of
from ..sentences import Sentences
from .tokens import gold_in, merged_in, value_in

#: In place of a tagger's number.
DROPPED = 0


class Edit(NamedTuple):
    #: The rule's index in the program.
    rule: int
    #: The tagger that it would name, or `DROPPED`.
    tagger: int


#: For each layer, how many more values would be right.
Gain = Counter[str]
#: For each edit, the rows in which it may make a difference, each with any layers that it sets anew.
_Places = defaultdict[Edit, dict[int, dict[str, str]]]


def net(gain: Mapping[str, int]) -> int:
    """A gain as one number: that in the layers of the tag or, where no tag changes, that in lemmas."""
    of_tags = [gain[layer] for layer in TAG_LAYERS if layer in gain]
    return sum(of_tags) if of_tags else gain.get("Lemma", 0)


def firings(decided: Decided) -> Iterator[tuple[int, int, str]]:
    """The rule, the row and the layer of each choice that gave a value."""
    for layer in LAYERS:
        for row, rule, winner in zip(*decided.disputes.layer(layer)):
            if winner:
                yield rule, row, layer


class _Skipping(BackEnds):
    """In each row of `skipped`, passes over one rule."""

    skipped: Mapping[int, int] = {}

    def first_match(
        self,
        rules: RuleList,
        table: TokenTable,
        rows: Sequence[int],
        chosen: Chosen | None = None,
        since: Sequence[int] | None = None,
    ) -> list[int]:
        found = dict(zip(rows, super().first_match(rules, table, rows, chosen, since)))
        if again := [row for row in rows if found[row] == self.skipped.get(row)]:
            later = [found[row] + 1 for row in again]
            found.update(zip(again, self.tables.first_match(rules, table, again, chosen, later)))
        return [found[row] for row in rows]

    def in_turn(
        self, rules: RuleList, table: TokenTable, rows: Sequence[int], chosen: Chosen
    ) -> Iterator[tuple[int, list[int]]]:
        for rule, found in super().in_turn(rules, table, rows, chosen):
            if kept := [row for row in found if self.skipped.get(row) != rule]:
                yield rule, kept


class WhatIf(CorpusEngine):
    """Tries edits of a program that has no weights. Only choices that its module lists can be dropped."""

    back_ends_class = _Skipping
    _back_ends: _Skipping

    def __init__(self, corpus: Corpus, program: Program) -> None:
        super().__init__(corpus, program)
        #: For some rows, the layers that an edited choice sets.
        self._set: dict[int, dict[str, str]] = {}

    def dropping_corrections(self, sentences: Sentences) -> _Places:
        places: _Places = defaultdict(dict)
        for change in sentences.decided.corrections:
            places[Edit(change.rule, DROPPED)][change.row] = {}
        return places

    def dropping_choices(self, sentences: Sentences) -> _Places:
        """A choice matters wherever it is the first of its list to hold, even if its tagger abstains."""
        places: _Places = defaultdict(dict)
        rows, self._back_ends.skipped = sentences.decided.disputes.rows, {}
        for rules in self._program.choices.values() if rows else ():
            conditional = {rule.number for rule in rules.rules if rule.tests}
            for row, rule in zip(rows, self._back_ends.first_match(rules, sentences.table, rows)):
                if rule in conditional:
                    places[Edit(rule, DROPPED)][row] = {}
        return places

    def naming_others(self, sentences: Sentences) -> _Places:
        places: _Places = defaultdict(dict)
        program, votes = self._program, sentences.table.votes
        for rule, row, layer in firings(sentences.decided):
            values = [value_in(layer, each.tags, each.lemmas, row) for each in votes]
            # Where a tagger abstains, the choice passes to an ELSE.
            otherwise = [program.otherwise.get(target, rule) for target in (layer, "Tagger")]
            fallbacks = [program.choice(other) for other in otherwise if other != rule]
            for tagger in sentences.taggers:
                if tagger != program.rules[rule][0]:
                    _, winner = winner_of([Choice(layer, tagger), *fallbacks], values)
                    places[Edit(rule, tagger)].setdefault(row, {})[layer] = values[(winner or 1) - 1]
        return places

    def gains(self, sentences: Sentences, places: _Places) -> Iterator[tuple[Edit, Gain]]:
        """What each edit gains, in parts: one for each sentence or, without corrections, for each token."""
        table, before = sentences.table, sentences.decided.chosen
        waiting: defaultdict[range, dict[Edit, None]] = defaultdict(dict)
        for edit, rows in places.items():
            if edit.tagger != DROPPED and not self._program.corrections:
                yield edit, _own_gain(sentences, rows)
                continue
            for row in rows:
                scope = range(row, row + 1)
                if self._program.corrections:
                    scope = table.sentences[table.sentence_numbers[row] - table.sentence_numbers[table.start]]
                waiting[scope][edit] = None
        while trial := {scope: edits.popitem()[0] for scope, edits in waiting.items() if edits}:
            skipped: dict[int, int] = {}
            self._back_ends.skipped, self._set = skipped, {}
            for scope, edit in trial.items():
                if edit.tagger == DROPPED:
                    skipped |= dict.fromkeys(scope, edit.rule)
                self._set |= {row: places[edit][row] for row in scope if places[edit].get(row)}
            after = self.decide(table, sorted(chain(*trial))).chosen
            for scope, edit in trial.items():
                yield edit, _gain(sentences, scope, before, after)

    def _choose(self, table: TokenTable, only: Sequence[int] | None = None) -> Decided:
        decided = super()._choose(table, only)
        tags, lemmas = decided.chosen.tags, decided.chosen.lemmas
        for row, values in self._set.items():
            tags.put([row], [tag_of(map(values.get, TAG_LAYERS, layers_of(tags[row])))])
            if "Lemma" in values:
                lemmas.put([row], [values["Lemma"]])
        return decided


def _own_gain(sentences: Sentences, rows: dict[int, dict[str, str]]) -> Gain:
    """The gain from some new values, where no later rule can see them."""
    gain = Gain()
    for row, values in rows.items():
        for layer, new in values.items():
            if new != (old := merged_in(sentences, layer, row)) and (gold := gold_in(sentences, layer, row)):
                gain[layer] += (new == gold) - (old == gold)
    return gain


def _gain(sentences: Sentences, rows: range, before: Chosen, after: Chosen) -> Gain:
    gain = Gain()
    for row in rows:
        if before.tags[row] != after.tags[row] or (before.lemmas and before.lemmas[row] != after.lemmas[row]):
            for layer in LAYERS:
                old, new = (value_in(layer, each.tags, each.lemmas, row) for each in (before, after))
                if old != new and (gold := gold_in(sentences, layer, row)):
                    gain[layer] += (new == gold) - (old == gold)
    return gain
