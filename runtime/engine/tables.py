"""The back end that holds rules as arrays, and runs them on all the rows of a table at once."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, TypeVar, cast

import numpy as np

from ..cache import picker
from ..corpus.tokens import Spell, TokenTable
from ..features.arrays import MAX_CELLS, Answers, Coder, Codes, FeatureArrays, Positions, as_codes, widened
from ..features.describe import Describer
from ..features.registry import CHOSEN, CHOSEN_LEMMA, Landmark, by_source
from ..ir import Search, Test, inner_features, with_inner
from ..lexicon.lookup import Lexicon
from ..program import RuleList
from .chosen import Chosen, Column
from .first_match import FirstMatch
from .in_turn import Candidates, InTurn

M = TypeVar("M", FirstMatch, InTurn)


class Tables:
    def __init__(
        self,
        describer: Describer,
        spell: Spell,
        searches: Mapping[str, Search] = {},
        lexicon: Lexicon | None = None,
    ) -> None:
        self._describer, self._spell, self._searches = describer, spell, searches
        self._lexicon = lexicon
        self._coder = Coder(describer, spell)
        self._matchers: dict[tuple[object, RuleList, frozenset[str]], Any] = {}
        #: The landmarks whose features the coder knows, and whether each is found by chosen lemmas.
        self._ready: dict[Landmark, bool] = {}
        #: For tags and for lemmas: the chosen ones last seen, their numbers, and how many edits those show.
        self._chosen: dict[str, tuple[Column, Codes, int]] = {}

    def arrays(self, table: TokenTable) -> FeatureArrays:
        """The table's arrays. Those that earlier rules left there serve again."""
        if not table.arrays or table.arrays.coder.describer is not self._describer:
            is_full = len(self._coder) > MAX_CELLS
            table.arrays = FeatureArrays(
                table, Coder(self._describer, self._spell) if is_full else self._coder
            )
        if table.arrays.coder is not self._coder:
            self._coder, self._matchers, self._ready = table.arrays.coder, {}, {}
        self._coder.searches |= self._searches
        self._coder.lexicon = self._lexicon or self._coder.lexicon
        return table.arrays

    def seeing(self, table: TokenTable, chosen: Chosen | None, lemmas: bool) -> FeatureArrays:
        """The table's arrays with the chosen tags, and perhaps lemmas, as they are now."""
        arrays = self.arrays(table)
        if not chosen:
            return arrays
        columns = {CHOSEN: "tag", CHOSEN_LEMMA: "lemma"} if lemmas else {CHOSEN: "tag"}
        return arrays.seeing({column: self.codes(table, chosen, name) for column, name in columns.items()})

    def landmark(
        self, landmark: Landmark, table: TokenTable, rows: Sequence[int], chosen: Chosen | None
    ) -> list[int]:
        """Where it is from each of the rows, or -1."""
        coder = self.arrays(table).coder
        if landmark not in self._ready:
            names = with_inner(inner_features(landmark, self._searches), self._searches)
            coder.add(names)
            self._ready[landmark] = any(source.column == CHOSEN_LEMMA for source in by_source(names))
        found = self.seeing(table, chosen, self._ready[landmark]).find(landmark, _array(rows))
        located: list[int] = np.where(found, found, -1).tolist()
        return located

    def codes(self, table: TokenTable, chosen: Chosen, name: str = "tag") -> Codes:
        """The number of each row's chosen "tag" or "lemma"."""
        column = chosen.column(name)
        if name not in self._chosen or self._chosen[name][0] is not column:
            self._chosen[name] = column, self.arrays(table).column(name, 1).copy(), 0
        _, codes, shown = self._chosen[name]
        if rows := column.edited[shown:]:
            codes[as_codes(rows)] = self._coder.cells[name].codes(picker(rows)(column))
        self._chosen[name] = column, codes, len(column.edited)
        return codes

    def several(self, table: TokenTable, chosen: Chosen | None) -> frozenset[str]:
        """The values such as `Int,Rel` that rules may meet in a table."""
        arrays = self.arrays(table)
        for k in range(len(table.taggers)):
            arrays.column("tag", k + 1)
        if chosen:
            self.codes(table, chosen)
        return arrays.coder.several()

    def first_match(
        self,
        rules: RuleList,
        table: TokenTable,
        rows: Sequence[int],
        chosen: Chosen | None = None,
        since: Sequence[int] | None = None,
    ) -> list[int]:
        several = self.several(table, chosen)
        ask = Answers(self.seeing(table, chosen, rules.sees_lemmas), Positions(_array(rows)))
        numbers = as_codes(rules.numbers)
        first = numbers.searchsorted(_array(since)) if since else None
        found: list[int] = numbers.take(self._matcher(FirstMatch, rules, several)(ask, first)).tolist()
        return found

    def in_turn(
        self, rules: RuleList, table: TokenTable, rows: Sequence[int], chosen: Chosen
    ) -> Iterator[tuple[int, list[int]]]:
        first = 0
        while True:
            several = self.several(table, chosen)
            arrays = self.seeing(table, chosen, rules.sees_lemmas)
            candidates = Candidates(self._matcher(InTurn, rules, several), arrays, _array(rows))
            for index, found in candidates.matches(first):
                yield rules.rules[index].number, found.tolist()
                first = index + 1
                # This brings the arrays up to date.
                for name in ("tag", "lemma") if rules.sees_lemmas else ("tag",):
                    self.codes(table, chosen, name)
                if arrays.coder.several() != several:
                    break
            else:
                return

    def _matcher(self, kind: type[M], rules: RuleList, several: frozenset[str]) -> M:
        if (kind, rules, several) not in self._matchers:
            tests = [
                [Test(f, widened(f, each, several), n) for f, each, n in rule.guards] for rule in rules.rules
            ]
            self._coder.add(chain(rules.features, *tests))
            self._matchers[kind, rules, several] = kind(tests, self._coder)
        return cast("M", self._matchers[kind, rules, several])


def _array(numbers: Sequence[int]) -> Codes:
    return np.arange(numbers.start, numbers.stop) if isinstance(numbers, range) else as_codes(numbers)
