"""Run the corrections over whole sentences: each rule in turn, finding all its matches before it applies any.

No sentence sees another's chosen tags, so each skips ahead to its own next rule that holds. A round applies
that rule in every sentence, and then looks again at only the tokens near a match.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from .batches import Batch
from .cache import Cache, picker
from .coding import NO_CELL, Coder, Codes, Sites
from .program import Correction, Program
from .retag import Retagger
from .sieve import Sieve
from .tagset import ABSENT

#: The offsets at which a correction sees chosen tags, in the order that lets them index a list.
_AROUND = np.array([[0], [1], [2], [-2], [-1]])


class _Text(NamedTuple):
    #: For each row, the number of its tag, and of its sentence. Rows outside the batch are in sentence 0.
    tags: Codes
    sentences: Codes

    def around(self, rows: Codes) -> Codes:
        """For each offset, the tags that far from the rows, within their sentences."""
        near = rows + _AROUND
        return np.where(self.sentences.take(near) == self.sentences.take(rows), self.tags.take(near), NO_CELL)


class Corrector:
    """The coder must know the rules' features. `fixed` holds tags that stay, being a mark's own text."""

    def __init__(self, program: Program, coder: Coder, fixed: Collection[str] = ()) -> None:
        self._rules, self._coder, self._fixed = program.corrections, coder, fixed
        self._sieve = Sieve([rule.tests for rule in self._rules], coder)
        retag = Retagger(program.tagset)
        self._retagged: Cache[tuple[str, str, str], str] = Cache(lambda change: retag(*change))

    def __call__(self, batch: Batch, tags: Codes) -> list[Correction]:
        """The changes, rule by rule. `tags` has the number of each row's tag, from the loaded coder."""
        rows, never = np.arange(batch.start, batch.stop), len(self._rules)
        text = _Text(tags.copy(), np.zeros_like(tags))
        text.sentences[rows] = 1 + self._coder.starts()[rows].cumsum()
        #: For each row, the next rule that holds there. For each sentence, the first that it has yet to try.
        turns, since = np.full_like(tags, never), np.zeros(text.sentences.max() + 1, np.intp)
        made: list[Correction] = []
        while True:
            sites = Sites(rows, dict(zip(_AROUND.flat, text.around(rows))))
            turns[rows] = self._sieve(self._coder.asker(sites), since.take(text.sentences.take(rows)))
            waiting = np.flatnonzero(turns < never)
            if not len(waiting):
                return sorted(made, key=lambda change: (change.rule, change.row))
            sentences, due = text.sentences[waiting], np.full_like(since, never)
            np.minimum.at(due, sentences, turns[waiting])
            matches = waiting[turns[waiting] == due[sentences]]
            made += self._apply(text, matches, turns[matches])
            since[sentences] = due[sentences] + 1
            near = matches + _AROUND
            rows = near[text.sentences[near] == text.sentences[matches]]

    def _apply(self, text: _Text, rows: Codes, turns: Codes) -> list[Correction]:
        """Apply a rule in each of the rows."""
        coder, around = self._coder, text.around(rows)
        ask = coder.asker(Sites(rows, dict(zip(_AROUND.flat, around))))
        seen = zip(*(picker(codes)(coder.tags.named) for codes in around.tolist()))
        made = []
        for index, (row, turn, tags) in enumerate(zip(rows.tolist(), turns.tolist(), seen)):
            number, _, part, value, copies = self._rules[turn]
            if copies:
                value = coder.values.named[ask(value)[index]] or ABSENT
            new = self._retagged[tags[0], part, value]
            if new != tags[0] and tags[0] not in self._fixed:
                text.tags[row] = coder.tags[new]
                made.append(Correction(row, number, tags[0], new, tags))
        return made
