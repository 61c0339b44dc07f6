"""Find a landmark for each of many tokens at once.

Each function takes arrays with an item for each token of some whole sentences, and gives the index of each
token's landmark among them, or `NOWHERE`.
"""

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

NOWHERE = -1


def nearest(side: int, fits: Flags, stops: Flags, spans: Indices, own: Indices) -> Indices:
    """For only the `own` tokens: the nearest of the same span that `stops` the search, if it `fits`.

    Side 0 is either side.

    >>> fits, stops = np.array([1, 0, 0, 0], bool), np.array([1, 0, 1, 0], bool)
    >>> nearest(-1, fits, stops, np.zeros(4, np.intp), np.arange(4)).tolist()
    [-1, 0, 0, -1]
    """
    if not side:
        before, after = nearest(-1, fits, stops, spans, own), nearest(1, fits, stops, spans, own)
        is_nearer = (after != NOWHERE) & ((before == NOWHERE) | (after - own < own - before))
        return np.where(is_nearer, after, before)
    # The first token's search to the left and the last one's to the right both end on the appended item.
    places, so_far = np.concatenate([stops.nonzero()[0], [NOWHERE]]), stops.cumsum().take(own)
    found = places.take(so_far if side > 0 else so_far - stops.take(own) - 1)
    return np.where(fits.take(found) & (spans.take(found) == spans.take(own)), found, NOWHERE)


def head(distances: Indices, fits: Flags, spans: Indices) -> Indices:
    """The token at each one's distance, if it fits. A root's distance is 0."""
    found = np.arange(len(fits)) + distances
    is_inside = (distances != 0) & (found >= 0) & (found < len(fits))
    found = np.where(is_inside, found, NOWHERE)
    return np.where(fits[found] & (spans[found] == spans), found, NOWHERE)


def child(distances: Indices, fits: Flags, spans: Indices) -> Indices:
    """The first token that fits among those whose head each one is."""
    heads = head(distances, np.ones_like(fits), spans)
    children = np.flatnonzero(fits & (heads != NOWHERE))
    parents, firsts = np.unique(heads[children], return_index=True)
    found = np.full(len(fits), NOWHERE)
    found[parents] = children[firsts]
    return found
