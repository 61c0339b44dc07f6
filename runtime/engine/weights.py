"""Run the weighted rules: give each sentence the candidates whose rules add up to the highest score."""

from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np

from ..cache import picker
from ..corpus.tokens import Batch
from ..features.arrays import MAX_CELLS, Coder, Codes, Positions
from ..features.registry import Describer
from ..ir import Table
from ..program import Program
from .all_matches import Matcher
from .candidates import Proposer
from .lattice import Lattice, Scores

#: How many sites are scored at a time. Each holds a few hundred answers meanwhile.
_CHUNK = 8_000


class Scorer:
    """Adds up the weights of tables that all see the same neighbour."""

    def __init__(self, tables: Sequence[Table], coder: Coder) -> None:
        self._coder = coder
        self._matcher = Matcher(tables, coder.values)
        self._rules = [
            [[*map(table.outcome, rows)] for rows in holding]
            for table, holding in zip(tables, self._matcher.holding)
        ]
        # Weights are whole numbers, which floats add exactly, so no tie depends on the order of the rules.
        self._weights = [
            np.array([sum(weight for _, weight in rules) for rules in states], float)
            for states in self._rules
        ]

    def __call__(self, sites: Positions) -> Scores:
        scores = np.zeros(len(sites.rows))
        for start in range(0, len(scores), _CHUNK):
            part = slice(start, start + _CHUNK)
            ask = self._coder.asker(
                Positions(sites.rows[part], {k: tags[part] for k, tags in sites.candidates.items()})
            )
            sums = scores[part]
            for weights, states in zip(self._weights, self._matcher(ask, len(sums))):
                sums += weights.take(states)
        return scores

    def holding(self, sites: Positions) -> Iterator[tuple[Codes, list[list[tuple[int, int]]]]]:
        """For each table: each site's state, and the index and weight of each state's rules."""
        return zip(self._matcher(self._coder.asker(sites), len(sites.rows)), self._rules)


class Weigher:
    """`fixed` holds tags that stay as they are, being a mark's own text."""

    def __init__(
        self,
        program: Program,
        describer: Describer,
        spell: Callable[[bytes], str],
        fixed: Collection[str],
        taggers: int,
    ) -> None:
        self._program = program
        self._describer, self._spell = describer, spell
        self._fixed = fixed
        self.taggers = taggers
        self._start()

    def _start(self) -> None:
        program = self._program
        questions = [
            question for table in program.weights + program.proposals for question in table.questions
        ]
        self.coder = Coder(questions, self._describer, self._spell)
        self.proposer = Proposer(program.proposals, self.coder, program.tagset, self._fixed)
        self.scorers = {
            neighbour: Scorer(
                [table for table in program.weights if table.neighbour == neighbour], self.coder
            )
            for neighbour in sorted({table.neighbour for table in program.weights})
        }

    def decode(self, batch: Batch, tags: Sequence[str], pinned: Sequence[int]) -> tuple[Lattice, Codes]:
        """The candidates and each token's best one, given the chosen tags. A pinned row has no other."""
        if len(self.coder) > MAX_CELLS:
            self._start()
        self.coder.load(batch.columns, self.taggers)
        chosen = self.coder.tags.codes(tags[batch.start : batch.stop])
        lattice = self.proposer(batch, self.taggers, chosen, pinned)
        nodes, links = np.zeros(len(lattice.rows)), np.zeros(len(lattice.left))
        for neighbour, scorer in self.scorers.items():
            where, sites = lattice.sites(neighbour)
            (links if neighbour else nodes)[where] += scorer(sites)
        return lattice, lattice.best(nodes, links)

    def __call__(self, batch: Batch, tags: Sequence[str], pinned: Sequence[int]) -> dict[int, str]:
        """The new tag of each row where the best candidate is not the tag that the rules chose."""
        lattice, path = self.decode(batch, tags, pinned)
        # The chosen tag is its row's first candidate.
        changed = path[lattice.rows[path - 1] == lattice.rows[path]]
        new = picker(lattice.tags[changed].tolist())(self.coder.tags.named)
        return dict(zip(lattice.rows[changed].tolist(), new))
