"""Give the different keys of an array small numbers, as `numpy.unique` does, but mostly without sorting."""

import numpy as np
from numpy.typing import NDArray

from ..runtime.features.arrays import Codes

#: Keys below this are numbered through an array.
DENSE = 1 << 22

Ranks = NDArray[np.unsignedinteger]


def renumber(keys: Codes) -> tuple[Ranks, Codes]:
    """Each key's rank among the different keys, and those keys."""
    size = keys.max(initial=0) + 1
    if size > 2 * DENSE:
        distinct, ranks = np.unique(keys, return_inverse=True)
        return ranks.astype(np.uint32), distinct
    seen = np.zeros(size, bool)
    seen[keys] = True
    distinct = np.flatnonzero(seen)
    numbers = np.empty(size, np.min_scalar_type(len(distinct)))
    numbers[distinct] = np.arange(len(distinct))
    return numbers[keys], distinct
