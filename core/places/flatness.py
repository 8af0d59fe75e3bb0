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
SOFT = 0.63  # smoothing leaves 0.25 to 0.6 of a region's leak in a space, and over 0.7 of a block's
LONG_PATHS = 2.0  # times the mean path of a random graph of the same degree
# In a space, an edge across a border closes triangles nearly as often as one inside does, and both
# do so far more often than in a random graph.
ACROSS_BORDERS, BEYOND_RANDOM = 0.25, 3.0
EXAMINED_SETS, EXAMINED_MEMBERS = 12, 200


def is_flat(ties: Ties, sets: Sequence[np.ndarray]) -> bool:
    """Judged by the largest of these sets, of which none lies inside another."""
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
    """How often edges that leave the set close triangles, relative to those inside it; and how
    often those inside do, relative to a random graph with the same degrees."""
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
