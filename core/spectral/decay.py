"""How fast a vector falls away from its peak."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csgraph

from ..graph import Graph

FLOORS = 1e-12, 1e-5  # of the peak: the solvers' own error in an entry lies between these
LEAST_FALL = 30  # from the first distance to the last; a wave or noise falls by a few times
LEAST_FIT = 0.8  # the share of the variance that the line must explain


@dataclass(frozen=True, eq=False)
class Decay:
    """`|v|` falls as `height * exp(-distance / length)`, if it has a `length`."""

    peak: int  # the node with the largest entry
    distances: np.ndarray  # (n,) edges from the peak; infinite on other components
    length: float | None  # None where the entries do not fall along such a curve
    height: float
    reach: int  # the last distance that was fitted


def decay(graph: Graph, vector: np.ndarray) -> Decay:
    """Fit a straight line to the logarithm of a vector's size against distance from its peak.

    Parameters
    ----------
    graph
        Distances count its edges, whatever their weights.
    vector
        It has an entry for each node. Its size at a distance is their root mean square there.

    Returns
    -------
    Decay
        Its `length` is the number of edges over which the vector falls by a factor of e.

    Examples
    --------
    >>> chain = Graph.from_matrix(np.eye(41, k=1) + np.eye(41, k=-1))
    >>> round(decay(chain, np.exp(-np.abs(np.arange(41) - 20) / 3)).length, 6)
    3.0
    """
    peak = int(np.abs(vector).argmax())
    distances = csgraph.dijkstra(graph.absolute.weights(1.0), indices=peak, unweighted=True)
    reached = np.isfinite(distances)
    shells = distances[reached].astype(int)
    sizes = np.sqrt(np.bincount(shells, vector[reached] ** 2) / np.bincount(shells))
    # Far from the peak a localized vector holds only that error, which the fit must stay above.
    floor = sizes[0] * np.clip(100 * np.median(sizes[len(sizes) // 2 :]) / sizes[0], *FLOORS)
    reach = int(np.flatnonzero(sizes >= floor)[-1])
    if reach < 2:
        return Decay(peak, distances, None, float(sizes[0]), reach)
    steps, logs = np.arange(reach + 1), np.log(np.maximum(sizes[: reach + 1], floor))
    slope, start = np.polyfit(steps, logs, 1)
    falls = -slope * reach > np.log(LEAST_FALL) and np.corrcoef(steps, logs)[0, 1] ** 2 > LEAST_FIT
    return Decay(peak, distances, float(-1 / slope) if falls else None, float(np.exp(start)), reach)
