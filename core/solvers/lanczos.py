"""Block Lanczos with full reorthogonalization and thick restarts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ..progress import report
from .ritz import orthonormal, whitening

Product = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Krylov:
    """The Ritz pairs of a Krylov space, largest first. Valid until the iteration goes on."""

    values: np.ndarray
    norms: np.ndarray  # of the residuals
    depth: int  # block products so far
    rotation: np.ndarray
    basis: np.ndarray

    def vectors(self, count: int) -> np.ndarray:
        return self.basis.T @ self.rotation[:, :count]


def lanczos(
    product: Product,
    start: np.ndarray,
    keep: int,
    capacity: int,
    first_look: int,
    magnitude: bool = False,
) -> Iterator[Krylov]:
    """Ever better Ritz pairs of a symmetric `product`, from the rows of `start`, in their dtype.

    The basis grows to `capacity` vectors and then falls back to its best `keep`. The pairs are
    first given at `first_look` vectors. With `magnitude`, largest means farthest from zero.
    """
    block, n = start.shape
    capacity = max(capacity, keep + 2 * block)
    basis = np.empty((capacity + block, n), start.dtype)
    projected = np.zeros((capacity, capacity))  # only its lower triangle is filled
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
            values, rotation = np.linalg.eigh(projected[:size, :size])
            order = np.argsort(-np.abs(values) if magnitude else -values)
            values, rotation = values[order], rotation[:, order].astype(start.dtype)
            norms = np.linalg.norm((fresh @ remainder.T) @ rotation[newest], axis=0)
            yield Krylov(values, norms, depth, rotation, basis[:size])
            # Looking costs size^3, and growing n * size a vector.
            look = size + max(2 * block, size // 8, 12 * size * size // n)
            if full:
                basis[:keep] = rotation[:, :keep].T @ basis[:size]
                basis[keep : keep + block] = fresh
                projected[:] = 0
                projected[range(keep), range(keep)] = values[:keep]
                coupled_from, size, look = 0, keep, capacity
        size += block


def random_rows(count: int, n: int, dtype: type, seed: int = 0) -> np.ndarray:
    return np.random.default_rng(seed).random((count, n), dtype) - 0.5
