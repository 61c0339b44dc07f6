"""The back end that holds rules as arrays, and runs them on all the rows of a table at once."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from ..cache import picker
from ..corpus.tokens import Spell, TokenTable
from ..features.arrays import MAX_CELLS, Answers, Coder, Codes, FeatureArrays, Positions, as_codes, widened
from ..features.describe import Describer
from ..features.registry import CHOSEN, CHOSEN_LEMMA, Landmark, by_source
from ..ir import Search, Test, with_inner
from ..lexicon.lookup import Lexicon
from ..program import RuleList
from ..tags.tagset import TagTable
from .chosen import Chosen, Column
from .first_match import FirstMatch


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
        self._matchers: dict[tuple[RuleList, frozenset[str]], tuple[FirstMatch, Codes]] = {}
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
            self._coder, self._matchers = table.arrays.coder, {}
        self._coder.searches |= self._searches
        self._coder.lexicon = self._lexicon or self._coder.lexicon
        return table.arrays

    def seeing(
        self, table: TokenTable, chosen: Chosen | None, lemmas: bool, rows: Codes | None = None
    ) -> FeatureArrays:
        """The table's arrays with the chosen tags, and perhaps lemmas, as they are now."""
        arrays = self.arrays(table)
        if not chosen:
            return arrays
        columns = {CHOSEN: "tag", CHOSEN_LEMMA: "lemma"} if lemmas else {CHOSEN: "tag"}
        return arrays.seeing(
            {column: self.codes(table, chosen, name) for column, name in columns.items()}, rows
        )

    def landmarks(
        self, names: Iterable[str], table: TokenTable, rows: Sequence[int], chosen: Chosen | None
    ) -> dict[Landmark, list[int]]:
        """Where the landmarks of some features are from each of the rows, or 0 where there is none."""
        names, at = with_inner(names, self._searches), np.array(rows, np.intp)
        sources = by_source(names)
        arrays = self.seeing(table, chosen, any(source.column == CHOSEN_LEMMA for source in sources), at)
        arrays.coder.add(names)
        return {s.landmark: arrays.find(s.landmark, at).tolist() for s in sources if s.landmark}

    def codes(self, table: TokenTable, chosen: Chosen, name: str = "tag") -> Codes:
        """The number of each row's chosen "tag" or "lemma"."""
        column = chosen.column(name)
        if name not in self._chosen or self._chosen[name][0] is not column:
            self._chosen[name] = column, self.arrays(table).column(name, 1).copy(), 0
        _, codes, shown = self._chosen[name]
        if rows := column.edited[shown:]:
            codes[np.fromiter(rows, np.intp)] = self._coder.cells[name].codes(picker(rows)(column))
        self._chosen[name] = column, codes, len(column.edited)
        return codes

    def several(self, table: TokenTable, chosen: Chosen | None) -> frozenset[str]:
        """The values such as `Int,Rel` that rules may meet in a table."""
        arrays = self.arrays(table)
        if isinstance(self._describer.tagset, TagTable) and not self._describer.tagset.has_several:
            return frozenset()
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
        found: list[int] = self._first_match(rules, table, _array(rows), chosen, since).tolist()
        return found

    def matches(
        self,
        rules: RuleList,
        table: TokenTable,
        rows: Sequence[int],
        chosen: Chosen,
        since: Sequence[int] | None,
    ) -> dict[int, int]:
        found = self._first_match(rules, table, at := _array(rows), chosen, since)
        hits = found != rules.no_rule
        return dict(zip(at[hits].tolist(), found[hits].tolist()))

    def _first_match(
        self,
        rules: RuleList,
        table: TokenTable,
        at: Codes,
        chosen: Chosen | None,
        since: Sequence[int] | None,
    ) -> Codes:
        several = self.several(table, chosen)
        if (rules, several) not in self._matchers:
            tests = [
                [Test(f, widened(f, each, several), n) for f, each, n in rule.guards] for rule in rules.rules
            ]
            self._coder.add(chain(rules.features, *tests))
            numbers = np.array([*(rule.number for rule in rules.rules), rules.no_rule])
            self._matchers[rules, several] = FirstMatch(tests, self._coder), numbers
        match, numbers = self._matchers[rules, several]
        ask = Answers(self.seeing(table, chosen, rules.sees_lemmas, at), Positions(at))
        first = numbers.searchsorted(_array(since)) if since else np.zeros_like(at)
        return numbers.take(match(ask, first))


def _array(numbers: Sequence[int]) -> Codes:
    return np.arange(numbers.start, numbers.stop) if isinstance(numbers, range) else as_codes(numbers)
