"""Why weighted rules gave a token its tag: its candidates' scores, and the rules that set the best two apart.

Each candidate is scored between the tags that its neighbours got, so the winner's score is the highest.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from ..corpus.tokens import TokenTable
from ..features.arrays import NO_CELL, Codes, Positions
from .chosen import Chosen
from .lattice import Scores, spread
from .scorer import Scorer
from .weights import Weigher


class Margin(NamedTuple):
    """Scores and weights are whole numbers, in the program's unit."""

    #: Each candidate with its score, the winner first and the runner-up second.
    candidates: list[tuple[str, int]]
    #: Each rule that adds more to one of those two: its index, and what it adds to the winner's lead.
    #: The heaviest come first.
    rules: list[tuple[int, int]]
    #: The rules that made the winner a candidate, where no tagger did.
    proposers: list[int]


class Margins:
    """The margins of a table, which the weigher decodes again."""

    def __init__(self, weigher: Weigher, table: TokenTable, chosen: Chosen, pinned: Sequence[int]) -> None:
        lattice, path = weigher.decode(table, chosen, pinned)
        arrays = weigher.tables.seeing(table, chosen, lemmas=False)
        self._scorers, self._named = weigher.scorers, arrays.coder.tags.named
        self._whole = arrays.coder.describer.tagset.whole
        self._won = np.full(len(table.words), NO_CELL)
        self._won[lattice.rows[path]] = lattice.tags[path]
        self._starts = arrays.starts

        rows, candidates = lattice.rows[lattice.contested], lattice.tags[lattice.contested]
        scores = np.zeros(len(rows))
        for scorer, where, positions in self._views(rows, candidates):
            scores[where] += scorer(arrays, positions)
        order = np.lexsort((-scores, candidates != self._won[rows], rows))
        self._candidates, self._scores = candidates[order], scores[order]
        contested, firsts = np.unique(rows, return_index=True)
        self._firsts = np.append(firsts, len(rows))
        #: What a rule must add to the winner's lead to be decisive. A tie goes to the earlier candidate.
        self._needed = self._scores[firsts] - self._scores[firsts + 1] + (order[firsts] < order[firsts + 1])
        #: The rows with more than one candidate, each with its number among them.
        self.rows = {row: index for index, row in enumerate(contested.tolist())}
        novel = contested[np.all(self._won[contested] != arrays.said()[:, contested], axis=0)]
        #: The rows whose winner no tagger gave, each with the proposals that hold there.
        self.novel = dict(zip(novel.tolist(), weigher.proposer.holding(arrays, novel)))

        self._rules: list[list[tuple[int, int]]] = []
        states = []
        for scorer, where, positions in self._views(
            contested.repeat(2), self._candidates[spread(firsts, np.full_like(firsts, 2))]
        ):
            for found, rules in scorer.holding(arrays, positions):
                states.append(np.full(2 * len(contested), len(self._rules), np.int32))
                states[-1][where] += found.astype(np.int32)
                self._rules += rules
        #: For each table and each token: the winner's index into `_rules`, and the runner-up's.
        self._states = np.reshape(states, (len(states), len(contested), 2))

    def _views(self, rows: Codes, candidates: Codes) -> Iterator[tuple[Scorer, Codes, Positions]]:
        """Where rules see each candidate: at its own token, and from a neighbour's."""
        for offset, scorer in self._scorers.items():
            beside = np.where(self._joined(rows, offset), self._won[rows + offset], NO_CELL)
            yield scorer, np.arange(len(rows)), Positions(rows, {offset: beside, 0: candidates})
            if offset:
                where = np.flatnonzero(self._joined(rows, -offset))
                others = rows[where] - offset
                yield scorer, where, Positions(others, {0: self._won[others], offset: candidates[where]})

    def _joined(self, rows: Codes, offset: int) -> Codes:
        """Whether the token at an offset of -1 or 1 is in the same sentence."""
        return np.array(~self._starts[rows + max(offset, 0)], np.intp)

    def at(self, rows: Sequence[int]) -> dict[int, Margin]:
        """The margins of some of `rows`."""
        indexes = np.array([self.rows[row] for row in rows], np.intp)
        leads = self._leads(indexes, np.full(len(indexes), -np.inf))
        return {row: self._margin(row, rules) for row, rules in zip(rows, leads)}

    def decisive(self) -> dict[int, Margin]:
        """The tokens that a proposal won, or that the runner-up would win but for one rule.

        Each holds only such rules.
        """
        leads = zip(self.rows, self._leads(np.arange(len(self.rows)), self._needed))
        return {row: self._margin(row, rules) for row, rules in leads if rules or row in self.novel}

    def _margin(self, row: int, rules: list[tuple[int, int]]) -> Margin:
        own = slice(*self._firsts[self.rows[row] :][:2])
        tags = [self._named[tag] for tag in self._candidates[own].tolist()]
        proposers = sorted(
            rule for rule, offered in self.novel.get(row, ()) if self._whole(tags[0]) in offered
        )
        return Margin(list(zip(tags, map(int, self._scores[own].tolist()))), rules, proposers)

    def _leads(self, indexes: Codes, least: Scores) -> list[list[tuple[int, int]]]:
        """For each token: the rules that add at least so much to the winner's lead, the heaviest first."""
        tokens, rules, weights = self._votes(indexes)
        # A rule sees a candidate twice at most: at its own token, and from a neighbour's.
        heavy = 2 * np.abs(weights) >= least[tokens]
        width = rules.max(initial=0) + 1
        pairs, inverse = np.unique(tokens[heavy] * width + rules[heavy], return_inverse=True)
        leads = np.bincount(inverse, weights[heavy])
        tokens, rules = np.divmod(pairs, width)
        kept = np.flatnonzero((leads != 0) & (leads >= least[tokens]))
        kept = kept[np.lexsort((-np.abs(leads[kept]), tokens[kept]))]
        found = list(zip(rules[kept].tolist(), map(int, leads[kept].tolist())))
        ends = tokens[kept].searchsorted(np.arange(len(indexes) + 1))
        return [found[start:stop] for start, stop in pairwise(ends.tolist())]

    def _votes(self, indexes: Codes) -> tuple[Codes, Codes, Scores]:
        """Where a table tells the best two apart: the token, and each rule with its signed weight."""
        states = self._states[:, indexes]
        tables, tokens = np.nonzero(states[..., 0] != states[..., 1])
        met = states[tables, tokens].ravel()
        used = np.flatnonzero(np.bincount(met))
        listed = [self._rules[state] for state in used.tolist()]
        sizes = np.zeros(len(self._rules), np.intp)
        sizes[used] = list(map(len, listed))
        rules, weights = np.array([*chain.from_iterable(listed)], float).reshape(-1, 2).T
        counts = sizes[met]
        votes = spread((sizes.cumsum() - sizes)[met], counts)
        signs = np.tile([1, -1], len(tokens)).repeat(counts)
        return tokens.repeat(2).repeat(counts), rules.astype(np.intp)[votes], weights[votes] * signs
