"""LAPACK, for matrices small enough to hold in full."""

import numpy as np
from scipy import linalg

from .matrix import Matrix
from .rayleigh_ritz import Pairs, remoteness


def dense_pairs(matrix: Matrix, count: int, near: float | None) -> Pairs:
    """The `count` most wanted pairs."""
    n, full = matrix.n, matrix.toarray()
    if near is None and count < n / 5:  # past a fifth, divide and conquer finds them all sooner
        values, vectors = linalg.eigh(full, subset_by_index=(n - count, n - 1))
        if len(values) == count:  # bisection can come back short from inside a large eigenspace
            return values, vectors
    values, vectors = np.linalg.eigh(full)
    chosen = np.argsort(remoteness(values, near), kind="stable")[:count]
    return values[chosen], vectors[:, chosen]
