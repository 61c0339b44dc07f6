"""Run the corrections over whole sentences: each rule in turn, finding all its matches before it applies any.

No sentence sees another's chosen tags, so each skips ahead to its own next rule that holds. A round applies
that rule in every sentence, and then looks again at only the tokens near a match. A long sentence would take
a round for each of its matches, so it is cut into *lanes* that go ahead on their own.
"""

from collections.abc import Collection
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ..cache import Cache, picker
from ..corpus.tokens import Batch
from ..features.arrays import NO_CELL, Coder, Codes, Positions
from ..ir import Correction
from ..program import Program
from ..tags.retag import Retagger
from ..tags.tagset import ABSENT
from .first_match import FirstMatch

#: The offsets at which a correction sees chosen tags, in the order that lets them index a list.
_AROUND = np.array([[0], [1], [2], [-2], [-1]])
#: A lane ends halfway between two matches that are further apart than this.
_QUIET = 12


class _Text(NamedTuple):
    #: For each row, the number of its tag, and of its sentence. Rows outside the batch are in sentence 0.
    tags: Codes
    sentences: Codes

    def around(self, rows: Codes) -> Codes:
        """For each offset, the tags that far from the rows, within their sentences."""
        near = rows + _AROUND
        return np.where(self.sentences.take(near) == self.sentences.take(rows), self.tags.take(near), NO_CELL)


class Corrector:
    """The coder must know what the rules test and set. `fixed` holds marks that are their own tags."""

    def __init__(self, program: Program, coder: Coder, fixed: Collection[str] = ()) -> None:
        self._rules, self._coder, self._fixed = program.corrections, coder, fixed
        self._sieve = FirstMatch([(*rule.tests, rule.is_needed) for rule in self._rules], coder)
        retag = Retagger(program.tagset)
        self._retagged: Cache[tuple[str, str, str], str] = Cache(lambda change: retag(*change))

    def __call__(self, batch: Batch, tags: Codes) -> list[Correction]:
        """The changes, rule by rule. `tags` has the number of each row's tag, from the loaded coder."""
        rows, never = np.arange(batch.start, batch.stop), len(self._rules)
        text = _Text(tags, np.zeros_like(tags))
        text.sentences[rows] = 1 + self._coder.starts()[rows].cumsum()
        turns = np.full_like(tags, never)
        turns[rows] = self._next_rules(text, rows, np.zeros_like(rows))
        waiting = np.flatnonzero(turns < never)
        cuts = ((waiting[:-1] + waiting[1:]) // 2)[np.diff(waiting) > _QUIET]
        pieces = np.bincount(cuts, minlength=len(tags)).cumsum()
        made = self._rounds(text._replace(tags=tags.copy()), turns.copy(), text.sentences + pieces)
        changed = np.array([change.row for change in made], np.intp)
        # Seldom, one change leads to the next until another lane sees it. Then only sentences can be trusted.
        if (pieces[changed + _AROUND] != pieces[changed]).any():
            made = self._rounds(text._replace(tags=tags.copy()), turns, text.sentences)
        return sorted(made, key=attrgetter("rule", "row"))

    def _next_rules(self, text: _Text, rows: Codes, since: Codes) -> Codes:
        return self._sieve(
            self._coder.asker(Positions(rows, dict(zip(_AROUND.flat, text.around(rows))))), since
        )

    def _rounds(self, text: _Text, turns: Codes, lanes: Codes) -> list[Correction]:
        """`turns` has the next rule that holds in each row, and `lanes` the number of each row's lane."""
        never, made = len(self._rules), list[Correction]()
        #: For each lane, the first rule that it has yet to try.
        since = np.zeros(lanes.max() + 1, np.intp)
        while len(waiting := np.flatnonzero(turns < never)):
            busy, due = lanes[waiting], np.full_like(since, never)
            np.minimum.at(due, busy, turns[waiting])
            matches = waiting[turns[waiting] == due[busy]]
            made += self._apply(text, matches, turns[matches])
            since[busy] = due[busy] + 1
            near = matches + _AROUND
            rows = near[text.sentences[near] == text.sentences[matches]]
            turns[rows] = self._next_rules(text, rows, since[lanes[rows]])
        return made

    def _apply(self, text: _Text, rows: Codes, turns: Codes) -> list[Correction]:
        """Apply a rule in each of the rows."""
        coder, around = self._coder, text.around(rows)
        ask = coder.asker(Positions(rows, dict(zip(_AROUND.flat, around))))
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
