"""The one measure of how alike two vectors are.

Their *overlap* is their squared cosine under node weights, the `metric`:

    (sum_i m_i x_i y_i)^2 / (sum_i m_i x_i^2 * sum_i m_i y_i^2)

It runs from 0 to 1. The weights are those under which the operator's eigenvectors are orthogonal:
the degrees for the random walk, and equal weights for a symmetric matrix. Two ranks of a spectrum
therefore overlap by 0, and a vector's overlaps with all the ranks sum to 1. The plain cosine has
neither property for the walk.
"""

import numpy as np
from scipy import linalg


def cosines_between(
    vectors: np.ndarray, others: np.ndarray, metric: np.ndarray | None = None
) -> np.ndarray:
    """The cosine of each column of `vectors`, (n, p), with each of `others`, (n, q); shape (p, q).

    Its square is the overlap. Without a `metric` all nodes weigh the same. A zero column gives 0.
    """
    weights = np.ones(len(vectors)) if metric is None else metric
    own, theirs = (_lengths(each, weights) for each in (vectors, others))
    return ((vectors.T * weights) @ others) / own[:, None] / theirs


def overlaps_between(
    vectors: np.ndarray,
    others: np.ndarray,
    metric: np.ndarray | None = None,
    eigenspace: np.ndarray | None = None,
) -> np.ndarray:
    """The overlap of each column of `vectors` with each column of `others`; shape (p, q).

    Columns of `others` that share a number in `eigenspace` are an arbitrary basis of their span.
    Each of them then gets the overlap with the closest vector in that span.

    >>> overlaps_between(np.array([[1.0], [1]]), np.array([[3.0], [-1]]), np.array([1, 3])).item()
    0.0
    """
    overlaps = cosines_between(vectors, others, metric) ** 2
    if eigenspace is not None:
        root = 1.0 if metric is None else np.sqrt(metric)[:, None]
        for space in np.flatnonzero(np.bincount(eigenspace) > 1):
            inside = eigenspace == space
            basis = linalg.orth(others[:, inside] * root)
            overlaps[:, inside] = overlaps_between(vectors * root, basis).sum(axis=1)[:, None]
    return overlaps.clip(max=1)


def _lengths(vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each column's length. That of a zero column is infinite, so that dividing by it gives 0."""
    squares = weights @ np.square(vectors)
    return np.sqrt(np.where(squares > 0, squares, np.inf))
