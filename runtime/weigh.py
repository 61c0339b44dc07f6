"""Run the weighted rules: give each sentence the candidates whose rules add up to the highest score."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from .batches import Batch
from .candidates import Proposer
from .coding import Coder, Sites
from .features import Describer
from .lattice import Lattice, Scores
from .matching import Matcher
from .program import Program, Table

#: After so many different words and tags the decoder starts afresh, so that memory stays flat.
MAX_CELLS = 60_000


class Scorer:
    """Adds up the weights of tables that all see the same neighbour."""

    def __init__(self, tables: Sequence[Table], coder: Coder) -> None:
        self._coder = coder
        self.matcher = Matcher(tables, coder.values)
        # Weights are whole numbers, which floats add exactly, so no tie depends on the order of the rules.
        self._weights = [
            np.array([sum(table.rows[index][1] for index in rows) for rows in holding], float)
            for table, holding in zip(tables, self.matcher.holding)
        ]

    def __call__(self, sites: Sites) -> Scores:
        scores = np.zeros(len(sites.rows))
        for weights, states in zip(self._weights, self.matcher(self._coder.asker(sites), len(scores))):
            scores += weights.take(states)
        return scores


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
        self._taggers = taggers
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

    def lattice(self, batch: Batch, tags: Sequence[str], pinned: Sequence[int]) -> Lattice:
        """The candidates, given the tags that the rules chose. A pinned row has no other."""
        if len(self.coder) > MAX_CELLS:
            self._start()
        self.coder.load(batch.columns, self._taggers)
        return self.proposer(
            batch, self._taggers, self.coder.tags.codes(tags[batch.start : batch.stop]), pinned
        )

    def __call__(self, batch: Batch, tags: Sequence[str], pinned: Sequence[int]) -> dict[int, str]:
        """The new tag of each row where the best candidate is not the tag that the rules chose."""
        lattice = self.lattice(batch, tags, pinned)
        nodes, links = np.zeros(len(lattice.rows)), np.zeros(len(lattice.left))
        for neighbour, scorer in self.scorers.items():
            where, sites = lattice.sites(neighbour)
            (links if neighbour else nodes)[where] += scorer(sites)
        path = lattice.best(nodes, links)
        # The chosen tag is its row's first candidate.
        changed = path[lattice.rows[path - 1] == lattice.rows[path]]
        named = self.coder.tags.named
        return {
            row: named[tag]
            for row, tag in zip(lattice.rows[changed].tolist(), lattice.tags[changed].tolist())
        }
