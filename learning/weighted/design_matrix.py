"""Every rule that the patterns give on the training lattices, and where each one holds."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...compiler.targets.weight_tables import neighbour_of
from ...runtime.engine.lattice import Lattice
from ...runtime.features.arrays import Answers, Positions
from ..feature_table import FeatureTable
from ..ranks import renumber
from .rule_numbers import Pattern, RuleNumbers

#: A row for each pattern and a column for each position: the rule that holds there, or -1.
_Found = NDArray[np.int32]


class DesignMatrix(RuleNumbers):
    """The patterns may see the previous token's candidate, but not the next one's."""

    def __init__(self, table: FeatureTable, lattices: Sequence[Lattice], patterns: Sequence[Pattern]) -> None:
        super().__init__(table)
        at_nodes, at_links = (self._find(lattices, patterns, neighbour) for neighbour in (0, -1))
        #: For each lattice: a row for each node and then for each link, and a column for each rule.
        self.holds: list[csr_array] = []
        # The matrices are most of learning's memory, so they share their ones, and replace what was found.
        ones = np.ones(max(nodes.size + links.size for nodes, links in zip(at_nodes, at_links)), np.float32)
        for lattice in lattices:
            columns, ends = _rows(lattice, at_nodes.pop(0), at_links.pop(0))
            self.holds.append(csr_array((ones[: len(columns)], columns, ends), (len(ends) - 1, self.size)))

    def _find(self, lattices: Sequence[Lattice], patterns: Sequence[Pattern], neighbour: int) -> list[_Found]:
        each = [lattice.positions(neighbour)[1] for lattice in lattices]
        rows = np.concatenate([positions.rows for positions in each])
        seen = {at: np.concatenate([positions.candidates[at] for positions in each]) for at in {0, neighbour}}
        # One `Answers` would keep every feature that it has read, in eight bytes for each position.
        answers = cache(
            lambda question: renumber(Answers(self._table.arrays, Positions(rows, seen))(question))
        )
        own = [pattern for pattern in patterns if neighbour_of(pattern) == neighbour]
        found = [np.empty((len(own), len(positions.rows)), np.int32) for positions in each]
        ends = np.cumsum([len(positions.rows) for positions in each])
        for index, pattern in enumerate(own):
            numbers = self.enter(pattern, [answers(question) for question in pattern])
            for table, part in zip(found, np.split(numbers, ends)):
                table[index] = part
        return found


def _rows(
    lattice: Lattice, at_nodes: _Found, at_links: _Found
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The rules that hold at each node and then at each link, end to end, and the offsets between them."""
    counts = np.zeros(1 + len(lattice.rows) + len(lattice.left), np.int32)
    counts[1 + lattice.contested] = (at_nodes >= 0).sum(axis=0)
    counts[1 + len(lattice.rows) + lattice.positions(-1)[0]] = (at_links >= 0).sum(axis=0)
    columns = np.concatenate([at_nodes.T.ravel(), at_links.T.ravel()])
    return columns[columns >= 0], counts.cumsum(dtype=np.int32)
