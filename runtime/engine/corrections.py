"""Run the corrections over whole sentences: each rule in turn, finding all its matches before it applies any.

No sentence sees another's chosen tags, so each skips ahead to its own next rule that holds. A round applies
that rule in every sentence, and then looks again at only the tokens near a match. A long sentence would take
a round for each of its matches, so it is cut into segments that go ahead on their own.
"""

from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from ..cache import Cache
from ..corpus.tokens import TokenTable
from ..ir import Correction
from ..program import RuleList
from ..tags.layers import NO_LEMMA
from ..tags.retag import Retagger
from ..tags.tagset import ABSENT
from .back_ends import BackEnds
from .chosen import Chosen

#: A segment ends halfway between two matches that are further apart than so many times the rules' reach.
_QUIET = 6


class Change(NamedTuple):
    """What one correction did to one tag, or to one lemma."""

    row: int
    #: The rule's index in the program.
    rule: int
    old: str
    new: str
    target: str = "tag"


class Corrector:
    """`fixed` holds marks that are their own tags."""

    def __init__(
        self, rules: RuleList, back_ends: BackEnds, retag: Retagger, fixed: Collection[str] = ()
    ) -> None:
        self._rules, self._back_ends, self._fixed = rules, back_ends, fixed
        self._actions = {each.number: each.action for each in rules.rules if type(each.action) is Correction}
        self._reach = max(map(abs, rules.offsets), default=0)
        self._retagged: Cache[tuple[str, tuple[tuple[str, str], ...]], str] = Cache(
            lambda edit: retag.together(*edit)
        )

    def __call__(self, table: TokenTable, chosen: Chosen, only: Sequence[int] | None = None) -> list[Change]:
        """Correct the chosen tags, and return the changes, rule by rule."""
        waiting = self._back_ends.matches(self._rules, table, only or table.rows, chosen)
        cuts = [
            (one + other) // 2
            for one, other in pairwise(waiting)
            if other - one > _QUIET * (self._reach or 1) and not self._rules.seen_far
        ]
        made: list[Change] = []
        # Seldom, one change leads to the next until another segment sees it. Then only sentences are safe.
        if not self._rounds(table, chosen, waiting.copy(), cuts, made):
            while made:
                undone = made.pop()
                chosen.column(undone.target).put([undone.row], [undone.old])
            self._rounds(table, chosen, waiting, [], made)
        return sorted(made, key=attrgetter("rule", "row"))

    def _rounds(
        self, table: TokenTable, chosen: Chosen, waiting: dict[int, int], cuts: list[int], made: list[Change]
    ) -> bool:
        """`waiting` has each row's next rule. False where a change came within sight of a cut."""
        unsafe = {cut + offset for cut in cuts for offset in range(-self._reach, self._reach)}
        while waiting:
            sentence = table.sentence_numbers
            segments = {row: sentence[row] + bisect(cuts, row) for row in waiting}
            due = {
                segments[row]: waiting[row] for row in sorted(waiting, key=waiting.__getitem__, reverse=True)
            }
            matches = {row: rule for row, rule in waiting.items() if rule == due[segments[row]]}
            changes = self._changes(table, chosen, matches)
            rows = [change.row for change in changes]
            if not unsafe.isdisjoint(rows):
                return False
            before = self._seen_far(table, chosen, rows)
            for row, _, _, new, target in changes:
                chosen.column(target).put([row], [new])
            made += changes
            # From which rule on each row is tried again.
            since = {row: rule + 1 for row, rule in matches.items()}
            for row, old, now in zip(rows, before, self._seen_far(table, chosen, rows)):
                first, stop = bisect_left(sentence, sentence[row]), bisect(sentence, sentence[row])
                if old == now:
                    first, stop = max(first, row - self._reach), min(stop, row + self._reach + 1)
                since |= dict.fromkeys(range(first, stop), matches[row] + 1)
            waiting = {row: rule for row, rule in waiting.items() if row not in since}
            waiting.update(self._back_ends.matches(self._rules, table, [*since], chosen, [*since.values()]))
        return True

    def _seen_far(self, table: TokenTable, chosen: Chosen, rows: list[int]) -> Sequence[object]:
        """What rules may see of each row from anywhere in its sentence."""
        parts = self._rules.seen_far
        return [*zip(*self._back_ends.records(parts)(table, rows, chosen))] if parts else [()] * len(rows)

    def _changes(self, table: TokenTable, chosen: Chosen, matches: dict[int, int]) -> list[Change]:
        by_action: defaultdict[Correction, list[int]] = defaultdict(list)
        for row, rule in matches.items():
            by_action[self._actions[rule]].append(row)
        changes = []
        for action, rows in by_action.items():
            parts = [edit.part for edit in action.edits]
            for row, values in zip(rows, zip(*(self._values(e, table, chosen, rows) for e in action.edits))):
                old, wanted = chosen.tags[row], dict(zip(parts, values))
                if old in self._fixed:
                    continue
                lemma = wanted.pop("Lemma", ABSENT)
                if wanted and (new := self._retagged[old, tuple(wanted.items())]) != old:
                    changes.append(Change(row, matches[row], old, new))
                if lemma not in (ABSENT, NO_LEMMA) and lemma != chosen.lemmas[row]:
                    changes.append(Change(row, matches[row], chosen.lemmas[row], lemma, "lemma"))
        return changes

    def _values(self, edit: Correction, table: TokenTable, chosen: Chosen, rows: list[int]) -> list[str]:
        if not edit.copies:
            return [edit.value] * len(rows)
        (records,) = self._back_ends.records((edit.value,))(table, rows, chosen)
        return [edit.filled(record[edit.value] or ABSENT) or ABSENT for record in records]
