"""The back end that holds rules as arrays, and runs them on all the rows of a table at once."""

from collections.abc import Sequence

import numpy as np

from ..cache import picker
from ..corpus.tokens import Spell, TokenTable
from ..features.arrays import MAX_CELLS, Answers, Coder, Codes, FeatureArrays, Positions
from ..features.describe import Describer
from ..program import RuleList
from .chosen import Chosen
from .first_match import FirstMatch


class Tables:
    def __init__(self, describer: Describer, spell: Spell) -> None:
        self._describer, self._spell = describer, spell
        self._coder = Coder(describer, spell)
        self._matchers: dict[RuleList, tuple[FirstMatch, Codes]] = {}
        #: The chosen tags that were last seen, their numbers, and how many of their edits those show.
        self._chosen: tuple[Chosen, Codes, int] | None = None

    def arrays(self, table: TokenTable) -> FeatureArrays:
        """The table's arrays. Those that earlier rules left there serve again."""
        if not table.arrays or table.arrays.coder.describer is not self._describer:
            is_full = len(self._coder) > MAX_CELLS
            table.arrays = FeatureArrays(
                table, Coder(self._describer, self._spell) if is_full else self._coder
            )
        if table.arrays.coder is not self._coder:
            self._coder, self._matchers = table.arrays.coder, {}
        return table.arrays

    def codes(self, table: TokenTable, chosen: Chosen) -> Codes:
        """The number of each row's chosen tag."""
        if not self._chosen or self._chosen[0] is not chosen:
            self._chosen = chosen, self.arrays(table).column("tag", 1).copy(), 0
        _, codes, shown = self._chosen
        if rows := chosen.edited[shown:]:
            codes[np.fromiter(rows, np.intp)] = self._coder.tags.codes(picker(rows)(chosen.tags))
        self._chosen = chosen, codes, len(chosen.edited)
        return codes

    def first_match(
        self,
        rules: RuleList,
        table: TokenTable,
        rows: Sequence[int],
        chosen: Chosen | None = None,
        since: Sequence[int] | None = None,
    ) -> list[int]:
        arrays = self.arrays(table)
        if rules not in self._matchers:
            self._coder.add(rules.features)
            numbers = np.array([*(rule.number for rule in rules.rules), rules.no_rule])
            self._matchers[rules] = FirstMatch(rules.rules, self._coder), numbers
        match, numbers = self._matchers[rules]
        at = np.arange(rows.start, rows.stop) if isinstance(rows, range) else np.fromiter(rows, np.intp)
        positions = arrays.around(at, self.codes(table, chosen), rules.offsets) if chosen else Positions(at)
        first = numbers.searchsorted(np.fromiter(since, np.intp)) if since else np.zeros_like(at)
        found: list[int] = numbers.take(match(Answers(arrays, positions), first)).tolist()
        return found
