"""Run the corrections over whole sentences. Each in turn finds all its matches, and then applies them."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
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
        self._actions = rules.actions
        self._results = Cache(partial(_result, self._actions, retag))

    def __call__(self, table: TokenTable, chosen: Chosen, only: Sequence[int] | None = None) -> list[Change]:
        """Correct the chosen tags and lemmas, and return the changes, rule by rule."""
        made: list[Change] = []
        for rule, rows in self._back_ends.in_turn(self._rules, table, only or table.rows, chosen):
            for change in self._changes(table, chosen, rule, rows):
                chosen.column(change.target).set(change.row, change.new)
                made.append(change)
        return made

    def _changes(self, table: TokenTable, chosen: Chosen, rule: int, rows: list[int]) -> list[Change]:
        changes = []
        values = zip(*[self._values(edit, table, chosen, rows) for edit in self._actions[rule].edits])
        for row, wanted in zip(rows, values):
            old = chosen.tags[row]
            if old in self._fixed:
                continue
            tag, lemma = self._results[rule, old, wanted]
            if tag != old:
                changes.append(Change(row, rule, old, tag))
            if lemma and lemma != chosen.lemmas[row]:
                changes.append(Change(row, rule, chosen.lemmas[row], lemma, "lemma"))
        return changes

    def _values(self, edit: Correction, table: TokenTable, chosen: Chosen, rows: list[int]) -> list[str]:
        if not edit.copies:
            return [edit.value] * len(rows)
        (records,) = self._back_ends.records((edit.value,))(table, rows, chosen)
        return [edit.filled(record[edit.value] or ABSENT) or ABSENT for record in records]


def _result(
    actions: Mapping[int, Correction], retag: Retagger, case: tuple[int, str, tuple[str, ...]]
) -> tuple[str, str]:
    """The tag, and the lemma or "", that a rule makes of a tag, given the value of each of its edits."""
    rule, tag, values = case
    wanted = {edit.part: value for edit, value in zip(actions[rule].edits, values)}
    lemma = wanted.pop("Lemma", ABSENT)
    return retag.together(tag, list(wanted.items())), "" if lemma in (ABSENT, NO_LEMMA) else lemma
