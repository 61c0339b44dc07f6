"""The one place that chooses between the generated functions and the array tables.

Both find the first rule of a list that holds in each of some rows. Only the tables hold weighted rules.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Literal

from ..cache import Cache, picker
from ..corpus.tokens import Spell, TokenTable
from ..features.describe import Describer
from ..features.nearby import Nearby, is_by_tag
from ..features.registry import Landmark
from ..ir import Search
from ..lexicon.lookup import Lexicon
from ..program import RuleList
from .chosen import Chosen
from .dispatch import Dispatch

if TYPE_CHECKING:
    from .tables import Tables

#: "auto" takes the quicker of the two. Any other is used wherever the module holds what it needs.
BackEnd = Literal["auto", "dispatch", "tables"]
#: Tables pay for their fixed cost from so many tokens on.
_MIN_TOKENS = 200


def _tables(*given: Any) -> "Tables":
    # Rules that only choose do not wait for numpy to load.
    from .tables import Tables

    return Tables(*given)


class _Locator:
    """Finds landmarks for the generated functions."""

    def __init__(self, nearby: Nearby, tables: Callable[[], "Tables"]) -> None:
        self._nearby, self._tables, self._is_by_tag = nearby, tables, Cache(is_by_tag)

    def __call__(
        self, landmarks: Sequence[Landmark], table: TokenTable, rows: Sequence[int], chosen: Chosen | None
    ) -> list[Sequence[int]]:
        is_short, pick = len(table.rows) < _MIN_TOKENS, picker(rows)
        return [
            pick(self._nearby(each, table, chosen.tags if chosen else ()))
            if is_short and self._is_by_tag[each]
            else self._tables().landmark(each, table, rows, chosen)
            for each in landmarks
        ]


class BackEnds:
    def __init__(
        self,
        describer: Describer,
        spell: Spell,
        wanted: BackEnd,
        searches: Mapping[str, Search] = {},
        lexicon: Lexicon | None = None,
    ) -> None:
        self._wanted = wanted
        self._tables = cache(partial(_tables, describer, spell, searches, lexicon))
        self._dispatch = Dispatch(describer, spell, _Locator(Nearby(describer, spell), self._tables), lexicon)
        self.records = self._dispatch.records

    @property
    def tables(self) -> "Tables":
        return self._tables()

    def first_match(
        self,
        rules: RuleList,
        table: TokenTable,
        rows: Sequence[int],
        chosen: Chosen | None = None,
        since: Sequence[int] | None = None,
    ) -> list[int]:
        """For each row, the number of the first rule that holds there, or the list's `no_rule`.

        Corrections see the `chosen` tags, and in each row only those from its `since` on are tried.
        """
        back_end = self.tables if self._in_tables(rules, table, chosen) else self._dispatch
        return back_end.first_match(rules, table, rows, chosen, since)

    def in_turn(
        self, rules: RuleList, table: TokenTable, rows: Sequence[int], chosen: Chosen
    ) -> Iterator[tuple[int, list[int]]]:
        """Each correction that holds in some of the rows, which are whole sentences in order, and where.

        The caller may change the chosen values there, and the later corrections then see that.
        """
        back_end = self.tables if self._in_tables(rules, table, chosen) else self._dispatch
        return back_end.in_turn(rules, table, rows, chosen)

    def _in_tables(self, rules: RuleList, table: TokenTable, chosen: Chosen | None) -> bool:
        if not rules.function or not rules.rules:
            return not rules.function
        if self._wanted == "auto":
            # A module lists its choices only beside corrections, which need the same arrays.
            return len(table.rows) >= _MIN_TOKENS and bool(rules.features or chosen)
        return self._wanted == "tables"
