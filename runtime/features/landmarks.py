"""Find a landmark for each of many tokens at once.

`spans` numbers each row's sentence or clause, which a search does not leave.
"""

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

#: No feature reaches a table's first row, so it stands for a token that is not there.
NO_ROW = 0


def nearest(side: int, stops: Indices, fits: Flags, spans: Indices, rows: Indices) -> Indices:
    """The nearest of the rows that `stops` lists, if that one `fits`. Side 0 is either side.

    `stops` is in order, and begins and ends with a row that does not fit.

    >>> stops, fits = np.array([0, 1, 3, 5]), np.array([0, 1, 0, 0], bool)
    >>> nearest(-1, stops, fits, np.zeros(6, np.intp), np.arange(1, 5)).tolist()
    [0, 1, 1, 0]
    """
    if not side:
        before, after = nearest(-1, stops, fits, spans, rows), nearest(1, stops, fits, spans, rows)
        is_nearer = (after != NO_ROW) & ((before == NO_ROW) | (after - rows < rows - before))
        return np.where(is_nearer, after, before)
    index = stops.searchsorted(rows, "right") if side > 0 else stops.searchsorted(rows) - 1
    found = stops.take(index)
    return np.where(fits.take(index) & (spans.take(found) == spans.take(rows)), found, NO_ROW)


def heads(distances: Indices, fits: Flags, spans: Indices) -> Indices:
    """For every row, the one at its distance, if that fits. A root's distance is 0."""
    found = np.arange(len(fits)) + distances
    found = np.where((distances != 0) & (found >= 0) & (found < len(fits)), found, NO_ROW)
    return np.where(fits[found] & (spans[found] == spans), found, NO_ROW)


def children(distances: Indices, fits: Flags, spans: Indices) -> Indices:
    """For every row, the first that fits among those whose head it is."""
    above = heads(distances, np.ones_like(fits), spans)
    below = np.flatnonzero(fits & (above != NO_ROW))
    parents, firsts = np.unique(above[below], return_index=True)
    found = np.full(len(fits), NO_ROW)
    found[parents] = below[firsts]
    return found
