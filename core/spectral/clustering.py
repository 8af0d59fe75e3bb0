"""Clusters from latent coordinates."""

import numpy as np
from scipy import linalg


def latent_clusters(vectors: np.ndarray) -> np.ndarray:
    """Split the nodes into k clusters by k leading eigenvectors, (n, k). Returns codes, (n,).

    Pivoted QR picks one typical node for each cluster, the basis is turned to point at those
    nodes, and each node joins its largest coordinate (Damle, Minden and Ying). No random start
    is involved, so the answer is the same on every run.

    >>> latent_clusters(np.array([[1, 1], [1, 1], [1, -1.0]])).tolist()
    [0, 0, 1]
    """
    _, pivots = linalg.qr(vectors.T, mode="r", pivoting=True)
    left, _, right = np.linalg.svd(vectors[pivots[: vectors.shape[1]]].T)
    nearest = np.abs(vectors @ (left @ right)).argmax(axis=1)
    _, first_seen, codes = np.unique(nearest, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first_seen))[codes]


def cluster_count(values: np.ndarray) -> int:
    """The rank after the widest gap in the walk's leading eigenvalues, past the first gap.

    A cluster is a place where the walk lingers, so only positive eigenvalues mark one.

    >>> cluster_count(np.array([1, 0.9, 0.8, 0.3, -0.1, -0.9]))
    3
    """
    gaps = -np.diff(values)[1:] * (values[1:-1] > 0)
    return int(gaps.argmax()) + 2 if len(gaps) else 1
