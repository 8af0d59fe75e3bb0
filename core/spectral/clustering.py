"""The one clustering by eigenvectors, and the rotation that makes a basis most localized."""

import numpy as np
from scipy import linalg

from ..progress import report

MOST_STEPS = 60
SETTLED = 1e-5  # quartimax stops once a step gains less than this share
NUDGE = 0.1  # the size of the fixed random change to quartimax's first rotation


def latent_clusters(vectors: np.ndarray, metric: np.ndarray | None = None) -> np.ndarray:
    """Split the nodes into k clusters by k leading eigenvectors, (n, k). Returns codes, (n,).

    The vectors must be orthogonal under the node weights `metric`, which are equal by default.
    Pivoted QR picks one typical node for each cluster, the basis is turned to point at those
    nodes, and each node joins its largest coordinate (Damle, Minden and Ying). No random start
    is involved, so the answer is the same on every run. Codes count up in the order of the nodes.

    >>> latent_clusters(np.array([[1, 1], [1, 1], [1, -2.0]])).tolist()
    [0, 0, 1]
    """
    basis = orthonormal_columns(vectors, metric)
    nearest = np.abs(basis @ _towards_typical_nodes(basis)).argmax(axis=1)
    _, first_seen, codes = np.unique(nearest, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first_seen))[codes]


def orthonormal_columns(vectors: np.ndarray, metric: np.ndarray | None) -> np.ndarray:
    """Vectors that are orthogonal under `metric`, rescaled to be orthonormal in the plain sense."""
    weighted = vectors if metric is None else vectors * np.sqrt(metric)[:, None]
    return weighted / np.linalg.norm(weighted, axis=0)


def quartimax(basis: np.ndarray, steps: int = MOST_STEPS) -> np.ndarray:
    """The rotation R, (m, m), of orthonormal columns that makes `sum (basis @ R)^4` largest."""
    single = basis.astype(np.float32)  # the rotation stays exact; only its search is rough
    # On a graph with symmetries the start can be a saddle point, which the steps would never leave.
    size = basis.shape[1]
    nudge = NUDGE * np.random.default_rng(0).normal(size=(size, size)) / size**0.5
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
    """The rotation that best points each column at one of the k nodes that pivoted QR picks."""
    _, pivots = linalg.qr(vectors.T, mode="r", pivoting=True)
    return _nearest_rotation(vectors[pivots[: vectors.shape[1]]].T)


def _nearest_rotation(matrix: np.ndarray) -> np.ndarray:
    """The orthogonal matrix that is closest to `matrix`: the factor of its polar decomposition."""
    left, _, right = np.linalg.svd(matrix.astype(float))
    return left @ right
