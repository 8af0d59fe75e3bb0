"""Points joined to their nearest neighbours."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from . import limits
from .progress import report

TREE_FEATURES = 10  # With more features than this, a k-d tree is slower than trying every pair.
BLOCK_DISTANCES = 4_000_000  # Without a tree, about this many distances are held at once.
BLOCK_ROWS = 2000  # With a tree, progress is reported after this many rows.
WEAKEST = 1e-6  # No weight is smaller than this, so that an outlier keeps its edges.


def centred(points: np.ndarray, standardize: bool) -> np.ndarray:
    """Centre and scale a table of (rows, features), ready for taking distances between its rows."""
    scaled = points / np.maximum(np.abs(points).max(axis=0 if standardize else None), 1e-300)
    scaled -= scaled.mean(axis=0)
    if standardize:
        scaled /= np.where(np.ptp(scaled, axis=0) > 0, scaled.std(axis=0), np.inf)
    return scaled


def joined(points: np.ndarray, k: int, size: int) -> sparse.csr_array:
    """Join each of the points, (rows, features), to its k nearest, by `neighbour_weights`."""
    distances, nearest = map(np.concatenate, zip(*_nearest(points, k), strict=True))
    return neighbour_weights(distances, nearest, size)


def neighbour_weights(distances: np.ndarray, nearest: np.ndarray, size: int) -> sparse.csr_array:
    """Join each row to its k nearest with the weight `exp(-d_ij^2 / (s_i s_j))`.

    `s_i` is the distance from row i to its k-th neighbour, so dense and sparse regions are alike.
    The arguments are (rows, k), and the result is (size, size). An infinite distance is no edge.
    """
    listed = np.isfinite(distances)
    reach = distances.max(axis=1, where=listed, initial=0)
    reach[reach == 0] = reach[reach > 0].min() if reach.any() else 1  # Such a row has k copies.
    weights = np.exp(-(distances / reach[:, None]) * (distances / reach[nearest]))
    ends = np.nonzero(listed)[0], nearest[listed]
    matrix = sparse.csr_array((np.maximum(weights, WEAKEST)[listed], ends), (size, size))
    return matrix.maximum(matrix.T)


def _nearest(points: np.ndarray, k: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each block of rows, the distances to their k nearest other rows, and which those are."""
    from scipy.spatial import KDTree

    n, features = points.shape
    tree = KDTree(points) if features <= TREE_FEATURES else None
    if tree is None:
        limits.require_within(n, limits.OBSERVATIONS, f"rows of over {TREE_FEATURES} features")
    squares = np.einsum("ij,ij->i", points, points)
    step = max(BLOCK_DISTANCES // n, 1) if tree is None else BLOCK_ROWS
    for start in range(0, n, step):
        report("Finding nearest neighbours", start / n)
        block = points[start : start + step]
        own = np.arange(start, start + len(block))
        if tree is not None:
            distances, nearest = tree.query(block, k + 1)
            other = nearest != own[:, None]
            other[other.all(axis=1), -1] = False  # Among exact copies, a row may not find itself.
            yield distances[other].reshape(-1, k), nearest[other].reshape(-1, k)
        else:
            apart = squares - 2 * block @ points.T
            apart[own - start, own] = np.inf
            nearest = np.argpartition(apart, k - 1, axis=1)[:, :k].copy()
            squared = np.take_along_axis(apart, nearest, axis=1) + squares[own, None]
            yield np.sqrt(np.maximum(squared, 0)), nearest
