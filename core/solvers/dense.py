"""LAPACK, for matrices small enough to hold in full."""

from contextlib import suppress

import numpy as np
from scipy import linalg

from .matrix import Matrix
from .rayleigh_ritz import Pairs, remoteness

SUBSET_SHARE = 0.2  # for a larger share of the pairs, divide and conquer finds them all sooner


def dense_pairs(matrix: Matrix, count: int, near: float | None) -> Pairs:
    """The `count` most wanted pairs."""
    return pairs_of(matrix.toarray(), count, near)


def pairs_of(symmetric: np.ndarray, count: int, near: float | None = None) -> Pairs:
    """The `count` largest eigenvalues, or those closest to `near`, with the most wanted first."""
    n, values = len(symmetric), np.empty(0)
    if near is None and count < SUBSET_SHARE * n:
        # Inside a large cluster of eigenvalues this driver can fail, or come back short.
        with suppress(linalg.LinAlgError):
            values, vectors = linalg.eigh(symmetric, subset_by_index=(n - count, n - 1))
    if len(values) < count:
        values, vectors = np.linalg.eigh(symmetric)
    chosen = np.argsort(remoteness(values, near), kind="stable")[:count]
    return values[chosen], vectors[:, chosen]
