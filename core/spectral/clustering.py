"""Clusters from latent coordinates, and the basis that points at them."""

import numpy as np
from scipy import linalg

from ..progress import report

MOST_STEPS = 60
SETTLED = 1e-5  # the relative gain below which a step of quartimax is the last
NUDGE = 0.1


def latent_clusters(vectors: np.ndarray) -> np.ndarray:
    """Split the nodes into k clusters by k leading eigenvectors, (n, k). Returns codes, (n,).

    Pivoted QR picks one typical node for each cluster, the basis is turned to point at those
    nodes, and each node joins its largest coordinate (Damle, Minden and Ying). No random start
    is involved, so the answer is the same on every run.

    >>> latent_clusters(np.array([[1, 1], [1, 1], [1, -1.0]])).tolist()
    [0, 0, 1]
    """
    nearest = np.abs(vectors @ _towards_typical_nodes(vectors)).argmax(axis=1)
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


def quartimax(basis: np.ndarray, steps: int = MOST_STEPS) -> np.ndarray:
    """The rotation R, (m, m), of orthonormal columns that makes `sum (basis @ R)^4` largest."""
    single = basis.astype(np.float32)  # any rotation keeps the span, so the search may be rough
    # On a symmetric graph the plain start can be a saddle, which the steps would never leave.
    nudge = (
        NUDGE * np.random.default_rng(0).normal(size=[basis.shape[1]] * 2) / basis.shape[1] ** 0.5
    )
    rotation, total = _nearest_rotation(_towards_typical_nodes(single) + nudge), 0.0
    for step in range(steps):
        report("Unmixing", step / steps)
        turned = single @ rotation.astype(np.float32)
        gradient = single.T @ (turned * turned * turned)
        before, total = total, float(np.vdot(gradient, rotation))
        if total <= before * (1 + SETTLED):
            break
        rotation = _nearest_rotation(gradient)
    return rotation


def _towards_typical_nodes(vectors: np.ndarray) -> np.ndarray:
    _, pivots = linalg.qr(vectors.T, mode="r", pivoting=True)
    return _nearest_rotation(vectors[pivots[: vectors.shape[1]]].T)


def _nearest_rotation(matrix: np.ndarray) -> np.ndarray:
    left, _, right = np.linalg.svd(matrix.astype(float))
    return left @ right
