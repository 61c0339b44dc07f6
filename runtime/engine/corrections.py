"""Run the corrections over whole sentences: each rule in turn, finding all its matches before it applies any.

No sentence sees another's chosen tags, so each skips ahead to its own next rule that holds. A round applies
that rule in every sentence, and then looks again at only the tokens near a match. A long sentence would take
a round for each of its matches, so it is cut into segments that go ahead on their own.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import compress, count, pairwise
from operator import attrgetter
from typing import NamedTuple

from ..cache import Cache
from ..corpus.tokens import MAX_SENTENCE, TokenTable
from ..ir import Correction
from ..program import RuleList
from ..tags.retag import Retagger
from ..tags.tagset import ABSENT
from .back_ends import BackEnds
from .chosen import Chosen

#: A segment ends halfway between two matches that are further apart than so many times the rules' reach.
_QUIET = 6


class Change(NamedTuple):
    """What one correction did to one tag."""

    row: int
    #: The rule's index in the program.
    rule: int
    old: str
    new: str


class _Segment(NamedTuple):
    start: int
    stop: int
    #: The next rule that holds in each row that has one.
    waiting: dict[int, int]


class Corrector:
    """`fixed` holds marks that are their own tags."""

    def __init__(
        self, rules: RuleList, back_ends: BackEnds, retag: Retagger, fixed: Collection[str] = ()
    ) -> None:
        self._rules, self._back_ends, self._fixed = rules, back_ends, fixed
        self._actions = {each.number: each.action for each in rules.rules if type(each.action) is Correction}
        self._reach = max(map(abs, rules.offsets))
        self._retagged: Cache[tuple[str, str, str], str] = Cache(lambda change: retag(*change))

    def __call__(self, table: TokenTable, chosen: Chosen) -> list[Change]:
        """Correct the chosen tags, and return the changes, rule by rule."""
        waiting = [(table.start + index, rule) for index, rule in self._matches(table, chosen, table.rows)]
        if not waiting:
            return []
        segments = _segments(table, waiting, _QUIET * self._reach)
        cuts = [segment.start for segment in segments if not table.starts[segment.start]]
        made = self._rounds(table, chosen, segments)
        # Seldom, one change leads to the next until another segment sees it. Then only sentences are safe.
        changed = {change.row for change in made}
        if any(not changed.isdisjoint(range(cut - self._reach, cut + self._reach)) for cut in cuts):
            for change in reversed(made):
                chosen.put([change.row], [change.old])
            made = self._rounds(table, chosen, _segments(table, waiting, MAX_SENTENCE))
        return sorted(made, key=attrgetter("rule", "row"))

    def _matches(
        self, table: TokenTable, chosen: Chosen, rows: Sequence[int], since: Sequence[int] | None = None
    ) -> Iterator[tuple[int, int]]:
        """Each index into the rows at which some rule holds, with the first such rule."""
        found = self._back_ends.first_match(self._rules, table, rows, chosen, since)
        return ((index, found[index]) for index in compress(count(), map(self._rules.no_rule.__ne__, found)))

    def _rounds(self, table: TokenTable, chosen: Chosen, segments: list[_Segment]) -> list[Change]:
        made: list[Change] = []
        reach = self._reach
        while segments:
            changes: list[Change] = []
            rows: list[int] = []
            since: list[int] = []
            owners: list[dict[int, int]] = []
            for start, stop, waiting in segments:
                rule = min(waiting.values())
                near: set[int] = set()
                for row, next_rule in waiting.items():
                    if next_rule == rule:
                        changes.append(self._change(table, chosen, row, rule))
                        near.update(range(max(row - reach, start), min(row + reach + 1, stop)))
                for row in near.intersection(waiting):
                    del waiting[row]
                rows += near
                since += [rule + 1] * len(near)
                owners += [waiting] * len(near)
            changes = [each for each in changes if each.new != each.old and each.old not in self._fixed]
            chosen.put([each.row for each in changes], [each.new for each in changes])
            made += changes
            for index, rule in self._matches(table, chosen, rows, since):
                owners[index][rows[index]] = rule
            segments = [segment for segment in segments if segment.waiting]
        return made

    def _change(self, table: TokenTable, chosen: Chosen, row: int, rule: int) -> Change:
        part, value, copies = self._actions[rule]
        if copies:
            value = self._back_ends.records((value,)).at(table, row, chosen.tags)[value] or ABSENT
        old = chosen.tags[row]
        return Change(row, rule, old, self._retagged[old, part, value])


def _segments(table: TokenTable, waiting: list[tuple[int, int]], quiet: int) -> list[_Segment]:
    """Cut the table between matches: where a sentence starts, or else where they are far apart."""
    cuts, groups = [table.start], [dict(waiting[:1])]
    for (previous, _), (row, rule) in pairwise(waiting):
        between = table.starts[previous + 1 : row + 1]
        if True in between:
            cuts.append(previous + 1 + between.index(True))
        elif len(between) > quiet:
            cuts.append((previous + row + 1) // 2)
        else:
            groups[-1][row] = rule
            continue
        groups.append({row: rule})
    return list(map(_Segment, cuts, [*cuts[1:], table.stop], groups))
