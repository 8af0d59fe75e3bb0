"""Is a graph flat, like points in a space that are joined to those near them?

Such a graph beats its shuffles everywhere, with no place in it. It shows itself by soft borders:
a region's edge can be smoothed into a gentle slope, where a block's is a step. Sparse random
graphs have soft borders too, so there must also be long paths, or triangles across the borders.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from .cuts import Ties

SMOOTHING_STEPS = 4
# A border is soft if smoothing leaves less than this share of the leak. It leaves 0.25 to 0.6 for a
# region in a space, and over 0.7 for a block.
SOFT = 0.63
LONG_PATHS = 2.0  # Paths are long at this multiple of those in a random graph of the same degree.
# In a space, an edge across a border closes triangles at least ACROSS_BORDERS times as often as one
# inside does, and one inside does so at least BEYOND_RANDOM times as often as in a random graph.
ACROSS_BORDERS, BEYOND_RANDOM = 0.25, 3.0
EXAMINED_SETS, EXAMINED_MEMBERS = 12, 200  # A sample of this size is enough, and bounds the cost.


def is_flat(ties: Ties, sets: Sequence[np.ndarray]) -> bool:
    """Judge by the borders of the largest of these sets. None of them may lie inside another."""
    sets = sorted(sets, key=len, reverse=True)[:EXAMINED_SETS]
    if not sets or np.median(_sharpness(ties, sets)) >= SOFT:
        return False
    across, beyond_random = np.median([_triangles(ties, each) for each in sets], axis=0)
    return bool(across >= ACROSS_BORDERS and beyond_random >= BEYOND_RANDOM) or _is_long(ties)


def _sharpness(ties: Ties, sets: Sequence[np.ndarray]) -> np.ndarray:
    """The share of each set's leak that is left once a lazy walk has smoothed its indicator."""
    degrees, heights = ties.degrees, np.zeros((ties.n, len(sets)))
    for column, members in enumerate(sets):
        heights[members, column] = 1
    heights -= degrees @ heights / ties.total
    losses = []
    for _ in range(SMOOTHING_STEPS + 1):
        pulled = ties.weights @ heights
        losses.append(1 - (heights * pulled).sum(axis=0) / (degrees @ heights**2))
        heights = (heights + pulled / np.where(degrees > 0, degrees, 1)[:, None]) / 2
    return np.where(losses[0] > 1e-9, losses[-1] / np.maximum(losses[0], 1e-9), 1)


def _triangles(ties: Ties, members: np.ndarray) -> tuple[float, float]:
    """Two ratios of how often edges close triangles.

    The first compares the edges that leave the set with those inside it. The second compares those
    inside it with a random graph that has the same degrees.
    """
    some = members[:: 1 + len(members) // EXAMINED_MEMBERS]
    rows, degrees = ties.weights[some], ties.degrees
    two_steps = rows @ sparse.diags_array(1 / np.where(degrees > 0, degrees, 1)) @ ties.weights
    closed = rows.multiply(two_steps).sum(axis=0)
    weight, inside = rows.sum(axis=0), np.isin(np.arange(ties.n), members)
    if not closed[inside].any() or not weight[~inside].any():
        return 0.0, 0.0
    within, across = (closed[part].sum() / weight[part].sum() for part in (inside, ~inside))
    at_random = degrees[some] @ (rows @ degrees) / weight.sum() / ties.total
    return across / within, within / at_random


def _is_long(ties: Ties) -> bool:
    counts = np.diff(ties.weights.indptr)
    steps = csgraph.shortest_path(ties.weights, unweighted=True, indices=int(counts.argmax()))
    reached = np.isfinite(steps)
    at_random = np.log(reached.sum()) / np.log(max(counts[reached].mean(), 2))
    return bool(steps[reached].mean() >= LONG_PATHS * at_random)
