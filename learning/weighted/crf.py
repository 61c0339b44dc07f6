"""Fit the weights of a conditional random field over lattices, by AdaGrad with an L1 penalty."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...runtime.engine.lattice import Lattice, Scores

Weights = NDArray[np.float32]
Mask = NDArray[np.bool_]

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
    #: 1 for each node that should lose to a rival.
    wrong: Scores
    #: A row for each node and then for each link, with 1 in the column of each rule that holds there.
    holds: csr_array


def fit(
    minibatches: Sequence[Minibatch],
    random: np.random.Generator,
    penalty: float = PENALTY,
    margin: float = MARGIN,
    *,
    start: Weights | float = 0,
    free: Mask | bool = True,
    unaided: Mask | None = None,
) -> Weights:
    """Each rule's weight, averaged over the last pass. Only the `free` ones move away from their `start`.

    The `unaided` rules must also do the whole job alone. Beside the taggers' votes, which settle most tokens,
    they would learn only from the few that are left.
    """
    learned, total = np.zeros((2, minibatches[0].holds.shape[1]), np.float32)
    squares = np.full_like(learned, DAMPING)
    for remaining in reversed(range(PASSES)):
        for index in random.permutation(len(minibatches)):
            slope = free * gradient(minibatches[index], start + learned, margin)
            if unaided is not None:
                slope += unaided * gradient(minibatches[index], unaided * learned, margin)
            squares += slope * slope
            rates = RATE / np.sqrt(squares)
            learned -= rates * slope
            shrinkage = rates * (penalty / len(minibatches))
            learned -= np.clip(learned, -shrinkage, shrinkage)
            if not remaining:
                total += learned
    return np.array(start + total / len(minibatches))


def gradient(minibatch: Minibatch, weights: Weights, margin: float) -> Weights:
    """How much more often each rule holds on all paths than on the right ones, by their probabilities."""
    lattice, wrong, holds = minibatch
    nodes, links = np.split((holds @ weights).astype(float), [len(wrong)])
    excess = lattice.shares(nodes + margin * wrong, links) - lattice.shares(nodes + _NEVER * wrong, links)
    slope: Weights = holds.T @ excess.astype(np.float32)
    return slope
