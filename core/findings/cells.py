"""How many leading ranks only tell weakly coupled sets of nodes apart.

Such a set is called a *cell* here. Cells are found from the vectors alone, without known groups.
"""

import numpy as np

from ..spectral.eigengaps import wide_gaps
from ..spectral.eigenpairs import Spectrum
from ..spectral.overlaps import overlaps_between

# A span counts as closed if it holds this share of the square of each of its vectors. Waves along a
# path must not pass, and their span holds 2/3 of the square of the last wave.
CLOSED = 0.8
MOST_CELLS = 300


def ranks_before_gap(result: Spectrum) -> np.ndarray:
    """For each rank, how many of the leading ranks before it stand for cells; 1 if none do.

    Vectors span the indicators of some cells if, and only if, their span also holds their
    entrywise squares. Of the leading spans that nearly do so, and that end before the rank, the
    one that ends at the widest eigengap is taken.
    """
    count = len(result.values)
    if result.near is not None or count < 2:
        return np.ones(count, int)
    vectors = _with_trivial(result, min(count - 1, MOST_CELLS))
    held = np.cumsum(overlaps_between(vectors, vectors**2, result.metric), axis=0)
    closed = np.minimum.accumulate(held, axis=1).diagonal() >= CLOSED
    closed = closed[result.definition.subtracts_chance :]
    allowed = np.pad(closed, (1, count - 1 - len(closed)))
    wide = wide_gaps(result.values, allowed & (np.diff(result.eigenspace, prepend=0) > 0))
    before = np.ones(count, int)
    before[wide] = wide
    return np.maximum.accumulate(before)


def _with_trivial(result: Spectrum, count: int) -> np.ndarray:
    """The first `count` vectors, after a constant one if the operator has none, as modularity."""
    vectors = result.vectors[:, :count]
    if not result.definition.subtracts_chance:
        return vectors
    return np.column_stack([np.full(len(vectors), len(vectors) ** -0.5), vectors])
