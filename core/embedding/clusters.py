"""k-means on an embedding's rows, and how well its clusters fit the edges or known classes.

k-means stands here for what a user will do with the coordinates, so it is the measure of them. The
library's own clusters of eigenvectors come from `spectral.clustering`.
"""

import warnings

import numpy as np
from scipy import sparse

from ..graph import Partition
from ..progress import report
from ..readers.readings.node_table import UNKNOWN

STARTS = 4
STEPS = 15
MOST_ROWS = 4_000  # the centres are fitted to a sample of this size
SAME_POINT = 1e-12  # rows are equal if their squared distance is under this share of the longest's


def unit_rows(coordinates: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1. A row of zeros stays as it is."""
    lengths = np.linalg.norm(coordinates, axis=1, keepdims=True)
    return coordinates / np.where(lengths > 0, lengths, 1)


def cluster_codes(coordinates: np.ndarray) -> np.ndarray:
    """k-means of the unit rows, with a cluster a dimension and at least two. Zero rows get -1."""
    placed, codes = coordinates.any(axis=1), np.full(len(coordinates), -1)
    codes[placed] = k_means(unit_rows(coordinates[placed]), max(coordinates.shape[1], 2))
    return codes


def agreements(
    coordinates: np.ndarray, classes: Partition, linked: np.ndarray
) -> tuple[float, float]:
    """The adjusted Rand index of k-means with known classes: on the rows, and on the unit rows.

    Only nodes that are `linked` and have a class count.
    """
    counting = linked & is_known(classes)
    points, codes = coordinates[counting], classes.codes[counting]
    if (count := len(np.unique(codes))) < 2:
        return 0.0, 0.0
    plain, scaled = (k_means(each, count) for each in (points, unit_rows(points)))
    return adjusted_rand(plain, codes), adjusted_rand(scaled, codes)


def is_known(classes: Partition) -> np.ndarray:
    """For each node, whether it has a class."""
    return np.array([name not in ("", UNKNOWN) for name in classes.names])[classes.codes]


def k_means(points: np.ndarray, count: int) -> np.ndarray:
    """A code for each row: the best of a few seeded runs of SciPy's k-means."""
    from scipy.cluster.vq import kmeans2, vq

    random = np.random.default_rng(0)
    sample = random.permutation(points)[:MOST_ROWS]
    runs = []
    for start in range(STARTS):
        report("Clustering", start / STARTS)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # an empty cluster
            centres, _ = kmeans2(sample, _far_apart(sample, count, random), STEPS, minit="matrix")
        runs.append((float(np.sum(vq(sample, centres)[1] ** 2)), centres))
    return vq(points, min(runs, key=lambda run: run[0])[1])[0]


def _far_apart(points: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Up to `count` rows to start from. Each is the best of a few drawn by squared distance.

    SciPy's own start takes the first that it draws, and so more often puts two in one cluster.
    """
    squares = np.einsum("ij,ij->i", points, points)
    chosen, nearest = [0], np.sum((points - points[0]) ** 2, axis=1)
    while len(chosen) < count and nearest.max() > SAME_POINT * squares.max():
        drawn = random.choice(len(points), 2 + int(np.log(count)), p=nearest / nearest.sum())
        apart = squares[drawn, None] + squares - 2 * points[drawn] @ points.T
        after = np.clip(apart, 0, nearest)
        best = after.sum(axis=1).argmin()
        chosen.append(drawn[best])
        nearest = after[best]
    return points[chosen]


def modularity(weights: sparse.csr_array, codes: np.ndarray) -> float:
    """The share of the weight inside the clusters, less what the degrees alone would put there."""
    inside = np.repeat(codes, np.diff(weights.indptr)) == codes[weights.indices]
    total = weights.data.sum()
    volumes = np.bincount(codes, weights.sum(axis=1)) / total
    return float(weights.data[inside].sum() / total - volumes @ volumes)


def adjusted_rand(one: np.ndarray, other: np.ndarray) -> float:
    """Agreement of two sets of codes on which pairs go together: 1 if whole, 0 if by chance.

    >>> adjusted_rand(np.array([0, 0, 1, 1]), np.array([1, 1, 0, 0]))
    1.0
    """

    def pairs(codes: np.ndarray) -> float:
        sizes = np.unique(codes, return_counts=True)[1].astype(float)
        return float(sizes @ (sizes - 1) / 2)

    both = pairs(one.astype(np.int64) * (other.max() + 1) + other)
    first, second = pairs(one), pairs(other)
    by_chance = first * second / max(pairs(np.zeros(len(one))), 1)
    room = (first + second) / 2 - by_chance
    return (both - by_chance) / room if room else 1.0
