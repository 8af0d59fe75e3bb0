"""Block Lanczos with full reorthogonalization and thick restarts."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from ..progress import report
from .matrix import NARROW, Product
from .ritz import orthonormal, whitening


@dataclass(frozen=True)
class Krylov:
    """The Ritz pairs of a Krylov space, largest first. Valid until the iteration goes on."""

    values: np.ndarray
    norms: np.ndarray  # of the residuals
    steps: int
    depth: int  # block products with the matrix so far
    rotation: np.ndarray
    basis: np.ndarray

    def vectors(self, count: int) -> np.ndarray:
        return self.basis.T @ self.rotation[:, :count]


Steps = Generator[Krylov, int | None, None]


def lanczos(
    product: Product,
    start: np.ndarray,
    keep: int,
    capacity: int,
    first_look: int,
    magnitude: bool = False,
    precise: bool = False,
) -> Steps:
    """Ever better Ritz pairs of a symmetric `product`, from the rows of `start`, in their dtype.

    The basis grows to `capacity` vectors and then falls back to its best `keep`. The pairs are
    first given at `first_look` vectors. The caller may send the number of steps until the next.
    With `magnitude`, largest means farthest from zero. With `precise`, the small projected problem
    is solved in double precision whatever the vectors are.
    """
    block, n = start.shape
    capacity = max(capacity, keep + 2 * block)
    basis = np.empty((capacity + block, n), start.dtype)
    projected = np.zeros((capacity, capacity), float if precise else start.dtype)  # lower half
    basis[:block] = orthonormal(start)
    coupled_from, size, depth, look = 0, block, 0, max(first_look, keep)
    while True:
        report("Finding eigenvectors")
        newest, recent = slice(size - block, size), basis[coupled_from:size]
        image = product(basis[newest].T).T
        overlap = image @ recent.T
        projected[newest, coupled_from:size] = overlap
        remainder = image - overlap @ recent
        whiten, independence = whitening(remainder)
        fresh = whiten @ remainder if independence > 0.01 else remainder
        basis[size : size + block] = fresh = orthonormal(fresh, basis[:size])
        coupled_from, depth = size - block, depth + 1
        full = size + block > capacity
        if size >= look or full:
            values, rotation = linalg.eigh(
                projected[:size, :size], driver="evd", check_finite=False
            )
            order = np.argsort(-np.abs(values) if magnitude else -values)
            values, rotation = values[order].astype(float), rotation[:, order].astype(start.dtype)
            norms = np.linalg.norm((fresh @ remainder.T) @ rotation[newest], axis=0)
            asked = yield Krylov(values, norms, depth, depth, rotation, basis[:size])
            if full:
                basis[:keep] = rotation[:, :keep].T @ basis[:size]
                basis[keep : keep + block] = fresh
                projected[:] = 0
                projected[range(keep), range(keep)] = values[:keep]
                coupled_from, size = 0, keep
            look = size + block * (asked or max(2, size // 6 // block))
        size += block


def chebyshev(doubled: Product, degree: int) -> Product:
    """The product with `T_degree(A)`, given that with 2A."""

    def product(vectors: np.ndarray) -> np.ndarray:
        previous = vectors if vectors.shape[1] < NARROW else np.ascontiguousarray(vectors)
        current = doubled(previous)
        current /= 2
        for _ in range(degree - 1):
            report("Finding eigenvectors")
            following = doubled(current)
            following -= previous
            previous, current = current, following
        return current

    return product


def random_rows(count: int, n: int, dtype: type, seed: int = 0) -> np.ndarray:
    return np.random.default_rng(seed).random((count, n), dtype) - 0.5
