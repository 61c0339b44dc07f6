"""Why weighted rules gave a token its tag: its candidates' scores, and the rules that set the best two apart.

Each candidate is scored between the tags that its neighbours got, so the winner's score is the highest.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .batches import Batch
from .coding import NO_CELL, Codes, Sites
from .lattice import spread
from .weigh import Scorer, Weigher


class Contest(NamedTuple):
    """Scores and weights are whole numbers, in the program's unit."""

    #: Each candidate with its score, the winner first and the runner-up second.
    candidates: list[tuple[str, int]]
    #: Each rule that adds more to one of those two: its index, and what it adds to the winner's lead.
    #: The heaviest come first.
    rules: list[tuple[int, int]]
    #: The rules that made the winner a candidate, where no tagger did.
    proposers: list[int]
    #: Whether the winner is an earlier candidate than the runner-up.
    wins_ties: bool

    @property
    def decisive(self) -> list[int]:
        """The proposers, and each rule without which the runner-up would beat the winner."""
        lead = self.candidates[0][1] - self.candidates[1][1]
        return [*self.proposers, *(rule for rule, weight in self.rules if weight >= lead + self.wins_ties)]


class Contests:
    """The contests of a batch, which the weigher decodes again."""

    def __init__(self, weigher: Weigher, batch: Batch, tags: Sequence[str], pinned: Sequence[int]) -> None:
        lattice, path = weigher.decode(batch, tags, pinned)
        self._scorers, self._named = weigher.scorers, weigher.coder.tags.named
        self._won = np.full(len(tags), NO_CELL)
        self._won[lattice.rows[path]] = lattice.tags[path]
        self._starts = np.array(batch.columns["start"], bool)
        self._starts[batch.stop] = True

        rows, candidates = lattice.rows[lattice.contested], lattice.tags[lattice.contested]
        scores = np.zeros(len(rows))
        for scorer, where, sites in self._views(rows, candidates):
            scores[where] += scorer(sites)
        order = np.lexsort((-scores, candidates != self._won[rows], rows))
        self._order, self._candidates, self._scores = order, candidates[order], scores[order]
        contested, firsts = np.unique(rows, return_index=True)
        self._firsts = np.append(firsts, len(rows))
        #: The rows with more than one candidate, each with its number among them.
        self.rows = {row: index for index, row in enumerate(contested.tolist())}
        said = [weigher.coder.column(f"tag{k + 1}")[contested] for k in range(weigher.taggers)]
        novel = contested[np.all(self._won[contested] != np.array(said), axis=0)]
        #: The rows whose winner no tagger gave, each with the proposals that hold there.
        self.novel = dict(zip(novel.tolist(), weigher.proposer.holding(novel)))

        self._rules: list[list[tuple[int, int]]] = []
        states = []
        for scorer, where, sites in self._views(
            contested.repeat(2), self._candidates[spread(firsts, np.full_like(firsts, 2))]
        ):
            for found, rules in scorer.holding(sites):
                states.append(np.full(2 * len(contested), len(self._rules), np.int32))
                states[-1][where] += found.astype(np.int32)
                self._rules += rules
        #: Indices into `_rules`, for each contest's winner and then its runner-up.
        self._states = np.transpose(states)

    def _views(self, rows: Codes, candidates: Codes) -> Iterator[tuple[Scorer, Codes, Sites]]:
        """Where rules see each candidate: at its own token, and from a neighbour's."""
        for offset, scorer in self._scorers.items():
            beside = np.where(self._joined(rows, offset), self._won[rows + offset], NO_CELL)
            yield scorer, np.arange(len(rows)), Sites(rows, {offset: beside, 0: candidates})
            if offset:
                where = np.flatnonzero(self._joined(rows, -offset))
                others = rows[where] - offset
                yield scorer, where, Sites(others, {0: self._won[others], offset: candidates[where]})

    def _joined(self, rows: Codes, offset: int) -> Codes:
        """Whether the token at an offset of -1 or 1 is in the same sentence."""
        return np.array(~self._starts[rows + max(offset, 0)], np.intp)

    def __getitem__(self, row: int) -> Contest:
        index = self.rows[row]
        own = slice(*self._firsts[index : index + 2])
        tags = [self._named[tag] for tag in self._candidates[own].tolist()]
        pair = self._states[2 * index : 2 * index + 2]
        leads: dict[int, int] = {}
        for sign, states in zip((1, -1), pair[:, pair[0] != pair[1]].tolist()):
            for state in states:
                for rule, weight in self._rules[state]:
                    leads[rule] = leads.get(rule, 0) + sign * weight
        rules = sorted((each for each in leads.items() if each[1]), key=lambda each: (-abs(each[1]), each[0]))
        first, second = self._order[own][:2]
        proposers = sorted(rule for rule, offered in self.novel.get(row, ()) if tags[0] in offered)
        return Contest(
            list(zip(tags, map(int, self._scores[own].tolist()))), rules, proposers, bool(first < second)
        )
