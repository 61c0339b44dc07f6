"""Fit the weights of a conditional random field over lattices, by AdaGrad with an L1 penalty."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...runtime.engine.lattice import Lattice, Scores

PASSES = 8
#: What each unit of weight costs, which leaves most rules with none.
PENALTY = 2.5
RATE = 0.1
#: Keeps the first steps of a rare rule short.
DAMPING = 0.3
#: A head start for wrong candidates in training, which makes right ones win by a margin.
MARGIN = 2.0
#: A score that rules a candidate out.
_NEVER = -1e4


class Minibatch(NamedTuple):
    """The sentences of one step."""

    lattice: Lattice
    #: 1 for each node that loses to a gold one. A token whose gold tag is no candidate has no wrong nodes.
    wrong: Scores
    #: A row for each node and then for each link, with 1 in the column of each rule that holds there.
    holds: csr_array


def fit(
    minibatches: Sequence[Minibatch], unaided: NDArray[np.bool_], random: np.random.Generator
) -> NDArray[np.float32]:
    """Each rule's weight, averaged over the last pass.

    The `unaided` rules must also do the whole job alone. Beside the taggers' votes, which settle most tokens,
    they would learn only from the few that are left.
    """
    weights, total = np.zeros((2, minibatches[0].holds.shape[1]), np.float32)
    squares = np.full_like(weights, DAMPING)
    for remaining in reversed(range(PASSES)):
        for index in random.permutation(len(minibatches)):
            slope = gradient(minibatches[index], weights) + unaided * gradient(
                minibatches[index], unaided * weights
            )
            squares += slope * slope
            rates = RATE / np.sqrt(squares)
            weights -= rates * slope
            shrinkage = rates * (PENALTY / len(minibatches))
            weights -= np.clip(weights, -shrinkage, shrinkage)
            if not remaining:
                total += weights
    return np.array(total / len(minibatches))


def gradient(minibatch: Minibatch, weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """How much more often each rule holds on all paths than on the right ones, by their probabilities."""
    lattice, wrong, holds = minibatch
    nodes, links = np.split((holds @ weights).astype(float), [len(wrong)])
    excess = shares(lattice, nodes + MARGIN * wrong, links) - shares(lattice, nodes + _NEVER * wrong, links)
    slope: NDArray[np.float32] = holds.T @ excess.astype(np.float32)
    return slope


def shares(lattice: Lattice, nodes: Scores, links: Scores) -> Scores:
    """The probability of each node, and then of each link."""
    reached, through = lattice.sweep(nodes, links, np.logaddexp)
    of_links = np.exp(through - reached[lattice.right])
    of_nodes = np.ones(len(nodes))
    of_nodes[lattice.contested] = 0
    for _, _, step in reversed(lattice.steps):
        of_links[step] *= of_nodes[lattice.right[step]]
        # The first step leaves nodes without a rival, which are certain.
        if step.start:
            np.add.at(of_nodes, lattice.left[step], of_links[step])
    return np.append(of_nodes, of_links)
