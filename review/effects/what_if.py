"""What a score would be if one rule were dropped, or named another tagger. The engine itself answers.

Later corrections may mend or spoil what a rule did, so counting its own right and wrong decisions would
mislead. No sentence sees another's merged values, so one run tries a different edit in each sentence.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import compress
from operator import ne
from typing import NamedTuple

from ...runtime.cache import picker
from ...runtime.corpus.inputs import Corpus
from ...runtime.corpus.tokens import TokenTable
from ...runtime.engine.back_ends import BackEnds
from ...runtime.engine.choices import winner_of
from ...runtime.engine.chosen import Chosen
from ...runtime.engine.decide import CorpusEngine, Decided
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
#: Called now and then. It raises an exception to stop the work.
Pause = Callable[[], None]


def go_on() -> None:
    pass


def net(gain: Mapping[str, int]) -> int:
    """A gain as one number: that in the layers of the tag or, where no tag changes, that in lemmas."""
    of_tags = [gain[layer] for layer in TAG_LAYERS if layer in gain]
    return sum(of_tags) if of_tags else gain.get("Lemma", 0)


class _Skipping(BackEnds):
    """In each row of `skipped`, passes over some rules, no two of which are in one list."""

    skipped: Mapping[int, Container[int]] = {}

    def first_match(
        self,
        rules: RuleList,
        table: TokenTable,
        rows: Sequence[int],
        chosen: Chosen | None = None,
        since: Sequence[int] | None = None,
    ) -> list[int]:
        found = dict(zip(rows, super().first_match(rules, table, rows, chosen, since)))
        if again := [row for row in rows if found[row] in self.skipped.get(row, ())]:
            later = [found[row] + 1 for row in again]
            found.update(zip(again, self.tables.first_match(rules, table, again, chosen, later)))
        return [found[row] for row in rows]

    def in_turn(
        self, rules: RuleList, table: TokenTable, rows: Sequence[int], chosen: Chosen
    ) -> Iterator[tuple[int, list[int]]]:
        for rule, found in super().in_turn(rules, table, rows, chosen):
            if kept := [row for row in found if rule not in self.skipped.get(row, ())]:
                yield rule, kept


class WhatIf(CorpusEngine):
    """Tries edits of a program that has no weights. Only choices that its module lists can be dropped.

    `together` has the indexes of the rules that are dropped as one, which an edit cites by the first.
    """

    back_ends_class = _Skipping
    _back_ends: _Skipping

    def __init__(self, corpus: Corpus, program: Program, together: Iterable[Sequence[int]] = ()) -> None:
        super().__init__(corpus, program)
        self._together = {rule: rules for rules in together for rule in rules}
        #: For some rows, the layers that an edited choice sets.
        self._set: dict[int, dict[str, str]] = {}

    def dropping(self, sentences: Sentences, choices: bool) -> _Places:
        """Each correction, and perhaps each choice."""
        found = [(change.rule, change.row) for change in sentences.decided.corrections]
        rows, self._back_ends.skipped = sentences.decided.disputes.rows, {}
        # A choice matters wherever it is the first of its list to hold, even if its tagger abstains.
        for rules in self._program.choices.values() if choices and rows else ():
            conditional = {rule.number for rule in rules.rules if rule.tests}
            first = self._back_ends.first_match(rules, sentences.table, rows)
            found += ((rule, row) for rule, row in zip(first, rows) if rule in conditional)
        places: _Places = defaultdict(dict)
        for rule, row in found:
            places[Edit(self._together.get(rule, [rule])[0], DROPPED)][row] = {}
        return places

    def naming_others(self, sentences: Sentences) -> _Places:
        places: _Places = defaultdict(dict)
        for layer in LAYERS:
            for row, rule, winner in zip(*sentences.decided.disputes.layer(layer)):
                values = [value_in(layer, each.tags, each.lemmas, row) for each in sentences.table.votes]
                for tagger, value in enumerate(values if winner else (), 1):
                    if tagger != self._program.rules[rule][0] and value != values[winner - 1]:
                        value = value or self._otherwise(rule, layer, values)
                        places[Edit(rule, tagger)].setdefault(row, {})[layer] = value
        return places

    def _otherwise(self, rule: int, layer: str, values: Sequence[str]) -> str:
        """Where a rule's tagger abstains, the choice passes to an ELSE."""
        others = (self._program.otherwise.get(target, rule) for target in (layer, "Tagger"))
        _, winner = winner_of([self._program.choice(other) for other in others if other != rule], values)
        return values[(winner or 1) - 1]

    def gains(self, sentences: Sentences, places: _Places, pause: Pause = go_on) -> dict[Edit, Gain]:
        """Each run tries one edit in each sentence or, without corrections, in each token."""
        table, gains = sentences.table, {edit: Gain() for edit in places}
        waiting: defaultdict[range, dict[Edit, None]] = defaultdict(dict)
        for edit, rows in places.items():
            if self._program.corrections:
                first = table.sentence_numbers[table.start]
                for row in rows:
                    waiting[table.sentences[table.sentence_numbers[row] - first]][edit] = None
            elif edit.tagger == DROPPED:
                for row in rows:
                    waiting[range(row, row + 1)][edit] = None
            else:
                # No later rule can see the new values.
                for row, values in rows.items():
                    _score(gains[edit], sentences, row, values.items())
        while trial := {scope: edits.popitem()[0] for scope, edits in waiting.items() if edits}:
            pause()
            edits = {row: edit for scope, edit in trial.items() for row in scope}
            self._back_ends.skipped = {
                row: self._together.get(rule, (rule,)) for row, (rule, k) in edits.items() if k == DROPPED
            }
            self._set = {row: own for row, edit in edits.items() if (own := places[edit].get(row))}
            after = self.decide(table, tried := sorted(edits)).chosen
            for row in _changed(tried, sentences.decided.chosen, after):
                new = ((layer, value_in(layer, after.tags, after.lemmas, row)) for layer in LAYERS)
                _score(gains[edits[row]], sentences, row, new)
        return gains

    def _choose(self, table: TokenTable, only: Sequence[int] | None = None) -> Decided:
        decided = super()._choose(table, only)
        tags, lemmas = decided.chosen.tags, decided.chosen.lemmas
        for row, values in self._set.items():
            tags.put([row], [tag_of(map(values.get, TAG_LAYERS, layers_of(tags[row])))])
            if "Lemma" in values:
                lemmas.put([row], [values["Lemma"]])
        return decided


def _changed(rows: Sequence[int], before: Chosen, after: Chosen) -> set[int]:
    pick, columns = picker(rows), ((before.tags, after.tags), (before.lemmas, after.lemmas))
    return {row for old, new in columns if old for row in compress(rows, map(ne, pick(old), pick(new)))}


def _score(gain: Gain, sentences: Sentences, row: int, values: Iterable[tuple[str, str]]) -> None:
    """Add what a token gains by new values in some layers."""
    for layer, new in values:
        if new != (old := merged_in(sentences, layer, row)) and (gold := gold_in(sentences, layer, row)):
            gain[layer] += (new == gold) - (old == gold)
