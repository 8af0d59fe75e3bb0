"""LAPACK, for matrices small enough to hold in full."""

import numpy as np
from scipy.linalg import lapack

from .ritz import ROUNDING, Pairs, remoteness


def dense_pairs(full: np.ndarray, count: int, near: float | None) -> Pairs:
    """The `count` most wanted pairs of a symmetric array whose norm is at most 1."""
    few = len(full) > 100 and count < min(300, len(full) / 3)
    if few and (pairs := _selected(full, count, near)):
        return pairs
    values, vectors = np.linalg.eigh(full)
    chosen = np.argsort(remoteness(values, near), kind="stable")[:count]
    return values[chosen], vectors[:, chosen]


def _selected(full: np.ndarray, count: int, near: float | None) -> Pairs | None:
    """All values of the tridiagonal form, then inverse iteration for the wanted vectors alone.

    LAPACK's own subset drivers find the values by bisection, which takes longer than all the rest.
    Inverse iteration can fail on a tight cluster; then the result is None.
    """
    n = len(full)
    reflectors, diagonal, beside, tau, _ = lapack.dsytrd(full.T, lower=True, lwork=32 * n)
    values, _ = lapack.dsterf(diagonal, beside)
    values = values[np.sort(np.argsort(remoteness(values, near), kind="stable")[:count])]
    one_block = np.ones(n, np.int32), np.full(n, n, np.int32)
    vectors, _ = lapack.dstein(diagonal, beside, values, *one_block)
    vectors[1:] = lapack.dormqr("L", "N", reflectors[1:, :-1], tau, vectors[1:], 64 * (n + 65))[0]

    # One random combination tests every residual and every inner product at once.
    mix = np.random.default_rng(0).standard_normal(count)
    mixed = vectors @ mix
    residual, overlap = full @ mixed - vectors @ (values * mix), mixed @ vectors - mix
    if not (np.linalg.norm(residual) < ROUNDING and np.linalg.norm(overlap) < 1e-10):
        return None
    return values, vectors
