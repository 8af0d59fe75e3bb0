"""The ranks that stand for weakly coupled groups, here called cells. No labels are used."""

import numpy as np

from ..spectral.eigengaps import wide_gaps
from ..spectral.eigenpairs import Spectrum
from ..spectral.overlaps import overlaps_between

CLOSED = 0.8  # a span of waves holds only 2/3 of the square of its last wave
MOST_CELLS = 300


def ranks_before_gap(result: Spectrum) -> np.ndarray:
    """For each rank, how many of the ranks before it stand for cells; 1 if there are none.

    Vectors span the indicators of some cells if, and only if, their span holds their squares too.
    Of the spans that nearly do, the one before the widest eigengap is taken.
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
    vectors = result.vectors[:, :count]
    if not result.definition.subtracts_chance:
        return vectors
    return np.column_stack([np.full(len(vectors), len(vectors) ** -0.5), vectors])
