"""The ways to tag whole sentences with their candidates, and the one that scores highest.

A token with one candidate cuts a sentence into *runs* that can be decoded apart. Runs are short and many, so
Viterbi's algorithm takes its nth step in all of them at once, as one operation on arrays.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..features.arrays import NO_CELL, Codes, Positions

Scores = NDArray[np.float64]


def spread(firsts: Codes, counts: Codes) -> Codes:
    """Ranges, end to end.

    >>> spread(np.array([10, 20]), np.array([2, 3])).tolist()
    [10, 11, 20, 21, 22]
    """
    offsets: Codes = (firsts + counts - counts.cumsum()).repeat(counts)
    return offsets + np.arange(len(offsets))


class Lattice:
    """A *node* is a candidate, or the edge of a sentence. A *link* joins two neighbouring nodes.

    `rows` and `tags` give each candidate in the text's order, and `starts` the first row of each sentence.
    Every token needs a candidate.
    """

    def __init__(self, rows: Codes, tags: Codes, starts: Codes) -> None:
        edges = np.append(rows.searchsorted(starts), len(rows))
        #: Each node's row, which is -1 for an edge, and its tag.
        self.rows = np.insert(rows, edges, -1)
        self.tags = np.insert(tags, edges, NO_CELL)
        self._firsts = np.flatnonzero(np.diff(self.rows, prepend=0))
        counts = np.diff(self._firsts, append=len(self.rows))
        #: The nodes that have a rival.
        self.contested = np.flatnonzero((counts > 1).repeat(counts))

        places = np.arange(len(counts))
        depths = places[1:] - np.maximum.accumulate(np.where(counts == 1, places, 0))[:-1]
        linked = np.flatnonzero(counts[1:] * counts[:-1] > 1)
        linked = linked[depths[linked].argsort(kind="stable")]
        #: The places that links lead to, step by step, and the nodes there.
        self._places = linked + 1
        widths = counts[self._places]
        self._targets = spread(self._firsts[self._places], widths)
        fans = counts[linked].repeat(widths)
        #: The two nodes of each link. Two tokens without a choice need none.
        self.left = spread(self._firsts[linked].repeat(widths), fans)
        self.right = self._targets.repeat(fans)

        self._fans = np.append(0, fans.cumsum())
        by_place = np.append(0, np.bincount(depths[linked])[1:].cumsum())
        by_target = np.append(0, widths.cumsum())[by_place]
        #: For each step: its places, its targets and its links.
        self.steps = [
            (slice(*places), slice(*targets), slice(*links))
            for places, targets, links in zip(
                *(pairwise(ends.tolist()) for ends in (by_place, by_target, self._fans[by_target]))
            )
        ]

    def positions(self, neighbour: int) -> tuple[Codes, Positions]:
        """Where rules apply that see the candidate at an offset of -1 or 1: links. For 0: contested nodes."""
        if not neighbour:
            return self.contested, Positions(self.rows[self.contested], {0: self.tags[self.contested]})
        own, other = (self.right, self.left) if neighbour < 0 else (self.left, self.right)
        links = np.flatnonzero(self.rows[own] >= 0)
        own, other = own[links], other[links]
        return links, Positions(self.rows[own], {0: self.tags[own], neighbour: self.tags[other]})

    def most(self, nodes: Scores) -> Scores:
        """For each node, the highest score among its token's candidates."""
        return np.maximum.reduceat(nodes, self._firsts).repeat(np.diff(self._firsts, append=len(nodes)))

    def sweep(self, nodes: Scores, links: Scores, combine: np.ufunc) -> tuple[Scores, Scores]:
        """For each node and each link, the combined score of the paths from its run's start through it."""
        reached, through = np.zeros(len(self.rows)), links + nodes[self.right]
        for _, targets, step in self.steps:
            through[step] += reached[self.left[step]]
            reached[self._targets[targets]] = combine.reduceat(
                through[step], self._fans[targets] - step.start
            )
        return reached, through

    def shares(self, nodes: Scores, links: Scores) -> Scores:
        """The probability of each node, and then of each link."""
        reached, through = self.sweep(nodes, links, np.logaddexp)
        of_links = np.exp(through - reached[self.right])
        of_nodes = np.ones(len(nodes))
        of_nodes[self.contested] = 0
        for _, _, step in reversed(self.steps):
            of_links[step] *= of_nodes[self.right[step]]
            # The first step leaves nodes without a rival, which are certain.
            if step.start:
                np.add.at(of_nodes, self.left[step], of_links[step])
        return np.append(of_nodes, of_links)

    def best(self, nodes: Scores, links: Scores) -> Codes:
        """Each token's node on the best path. Ties go to the earlier candidate, from the last token back."""
        reached, through = self.sweep(nodes, links, np.maximum)
        sources = np.where(through == reached[self.right], self.left, len(self.rows))
        back = np.zeros(len(self.rows), np.intp)
        back[self._targets] = np.minimum.reduceat(sources, self._fans[:-1])
        path = self._firsts.copy()
        for step, _, _ in reversed(self.steps):
            places = self._places[step]
            path[places - 1] = back[path[places]]
        return path[self.rows[path] >= 0]
