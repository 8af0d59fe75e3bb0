"""How fast a vector falls away from its peak."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csgraph

from ..arguments import require_type
from ..errors import InputError
from ..graph import Graph

FLOORS = 1e-12, 1e-5  # the solvers' own error in an entry lies between these shares of the peak
ABOVE_ERROR = 100  # the fit ends where the vector has fallen to this many times that error
LEAST_FALL = 30  # a decay falls by this factor over the fit; a wave or noise falls by a few times
LEAST_FIT = 0.8  # the share of the variance that the line must explain


@dataclass(frozen=True, eq=False)
class Decay:
    """The fit of `height * exp(-distance / length)` to a vector's size."""

    peak: int  # the node with the largest entry
    distances: np.ndarray  # (n,) edges from the peak; infinite on other components
    length: float | None  # None where the entries do not fall along such a curve
    height: float  # the curve's value at the peak
    reach: int  # the last distance that was fitted


def decay(graph: Graph, vector: np.ndarray) -> Decay:
    """Fit a straight line to the logarithm of a vector's size against distance from its peak.

    Parameters
    ----------
    graph
        Distances count its edges, whatever their weights.
    vector
        An entry for each node. Its size at a distance is the root mean square of the entries there.

    Returns
    -------
    Decay
        Its `length` is the number of edges over which the vector falls by a factor of e, or
        None if it does not fall along such a curve. `peak` is the node with the largest entry,
        `distances` holds each node's distance from it, and `reach` is the last one that was fitted.

    Examples
    --------
    >>> chain = Graph.from_matrix(np.eye(41, k=1) + np.eye(41, k=-1))
    >>> round(decay(chain, np.exp(-np.abs(np.arange(41) - 20) / 3)).length, 6)
    3.0
    """
    require_type(graph, Graph)
    vector = _checked_vector(vector, graph.n)
    peak = int(np.abs(vector).argmax())
    distances = csgraph.dijkstra(graph.absolute.weights(1.0), indices=peak, unweighted=True)
    reached = np.isfinite(distances)
    shells = distances[reached].astype(int)
    sizes = np.sqrt(np.bincount(shells, vector[reached] ** 2) / np.bincount(shells))
    # Far from the peak a localized vector holds only the solver's error, which must not be fitted.
    floor = sizes[0] * np.clip(
        ABOVE_ERROR * np.median(sizes[len(sizes) // 2 :]) / sizes[0], *FLOORS
    )
    reach = int(np.flatnonzero(sizes >= floor)[-1])
    if reach < 2:
        return Decay(peak, distances, None, float(sizes[0]), reach)
    steps, logs = np.arange(reach + 1), np.log(np.maximum(sizes[: reach + 1], floor))
    slope, start = np.polyfit(steps, logs, 1)
    falls = -slope * reach > np.log(LEAST_FALL) and np.corrcoef(steps, logs)[0, 1] ** 2 > LEAST_FIT
    return Decay(peak, distances, float(-1 / slope) if falls else None, float(np.exp(start)), reach)


def _checked_vector(vector: np.ndarray, n: int) -> np.ndarray:
    with suppress(TypeError, ValueError):
        given = np.asarray(vector)
        if given.shape == (n,) and np.isrealobj(given) and np.isfinite(given).all() and given.any():
            return given.astype(float)
    raise InputError(f"Give a vector of {n:,} finite numbers that are not all zero.", "vector")
