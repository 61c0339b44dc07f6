"""Run the weighted rules: give each sentence the candidates whose rules add up to the highest score."""

from collections.abc import Collection, Sequence

import numpy as np

from ..cache import picker
from ..corpus.tokens import TokenTable
from ..features.arrays import Coder, Codes, Numbering, widened
from ..ir import Question, Table
from ..program import Program
from ..tags.layers import TAG_LAYERS, layers_of
from .candidates import Proposer
from .chosen import Chosen
from .lattice import Lattice, Scores
from .scorer import Scorer
from .tables import Tables

#: The lead of a value that has no rival, or none worth the name.
MAX_LEAD = 8


class Weigher:
    def __init__(self, program: Program, tables: Tables) -> None:
        self._program, self.tables = program, tables
        #: The text's marks that are their own tags.
        self.marks: Collection[str] = ()
        self._made_for: object = None

    def _start(self, coder: Coder, several: frozenset[str]) -> None:
        program, self._made_for = self._program, (id(coder), several)
        weights, proposals = (
            [widened_table(t, several) for t in each] for each in (program.weights, program.proposals)
        )
        coder.add(question for table in weights + proposals for question in table.questions)
        self.proposer = Proposer(proposals, coder, program.tagset)
        self.scorers = {
            neighbour: Scorer([table for table in weights if table.neighbour == neighbour], coder)
            for neighbour in sorted({table.neighbour for table in weights})
        }

    def _scored(
        self, table: TokenTable, chosen: Chosen, pinned: Sequence[int]
    ) -> tuple[Lattice, Scores, Scores]:
        """The candidates, given the chosen tags, with the scores of the nodes and of the links."""
        arrays = self.tables.seeing(table, chosen, lemmas=False)
        # The proposed tags may bring more such values.
        while self._made_for != (id(arrays.coder), several := self.tables.several(table, chosen)):
            self._start(arrays.coder, several)
        lattice = self.proposer(arrays, table.rows, self.tables.codes(table, chosen), pinned, self.marks)
        nodes, links = np.zeros(len(lattice.rows)), np.zeros(len(lattice.left))
        for neighbour, scorer in self.scorers.items():
            where, positions = lattice.positions(neighbour)
            (links if neighbour else nodes)[where] += scorer(arrays, positions)
        return lattice, nodes, links

    def decode(self, table: TokenTable, chosen: Chosen, pinned: Sequence[int]) -> tuple[Lattice, Codes]:
        """The candidates and each token's best one, given the chosen tags. A pinned row has no other."""
        lattice, nodes, links = self._scored(table, chosen, pinned)
        return lattice, lattice.best(nodes, links)

    def leads(
        self, table: TokenTable, chosen: Chosen, pinned: Sequence[int], final: Chosen
    ) -> dict[str, Scores]:
        """For each layer, the log-odds of each row's final value among all paths, from 0 to `MAX_LEAD`."""
        lattice, nodes, links = self._scored(table, chosen, pinned)
        shares = lattice.shares(nodes / self._program.unit, links / self._program.unit)[: len(nodes)]
        tags, coder = self.tables.codes(table, final), self.tables.arrays(table).coder
        leads = {}
        for layer, cells in zip(TAG_LAYERS, zip(*map(layers_of, coder.tags.named))):
            values = Numbering().codes(cells)
            agrees = (values[lattice.tags] == values[tags[lattice.rows]]) & (lattice.rows >= 0)
            share = np.bincount(lattice.rows[agrees], shares[agrees], len(tags)).clip(0.5, 1 - 1e-9)
            leads[layer] = np.minimum(np.log(share / (1 - share)), MAX_LEAD)
        return leads

    def __call__(self, table: TokenTable, chosen: Chosen, pinned: Sequence[int]) -> dict[int, str]:
        """The new tag of each row where the best candidate is not the tag that the rules chose."""
        lattice, path = self.decode(table, chosen, pinned)
        # The chosen tag is its row's first candidate.
        changed = path[lattice.rows[path - 1] == lattice.rows[path]]
        new = picker(lattice.tags[changed].tolist())(self.tables.arrays(table).coder.tags.named)
        return dict(zip(lattice.rows[changed].tolist(), new))


def widened_table(table: Table, several: frozenset[str]) -> Table:
    def answer(question: Question, given: str | Sequence[str]) -> Sequence[str]:
        values = (given,) if isinstance(given, str) else tuple(given)
        return widened(question, values, several) if isinstance(question, str) else values

    if not several:
        return table
    questions = [
        each if isinstance(each, str) else (each[0], widened(*each, several)) for each in table.questions
    ]
    rows = [(*row[:2], *map(answer, table.questions, row[2:])) for row in table.rows]
    return Table(table.neighbour, questions, rows)
