"""Krylov spaces, by block Lanczos with thick restarts (Wu and Simon, SIMAX 22, 2000)."""

from collections.abc import Callable, Generator
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from ..progress import report
from .budget import BLAS_SPEED, dense_solve_work, spend
from .matrix import Matrix, Product
from .rayleigh_ritz import Pairs, orthonormal, whitening
from .strips import NARROW
from .tall import MEMORY_BOUND, combined, inner_products, rotated

STEP_WORK = 100_000  # Python's own time in one step of Lanczos, in sparse entries
LOOK_WORK = 50  # for each entry of the small eigenproblem, beside its cubic cost


@dataclass(frozen=True)
class Krylov:
    """The Ritz pairs of a Krylov space, largest first. The next step overwrites its basis."""

    values: np.ndarray
    norms: np.ndarray  # the lengths of the residuals
    block: int
    depth: int  # the block products with the matrix so far
    rotation: np.ndarray  # from the basis to the Ritz vectors
    basis: np.ndarray  # its last block is the next one, which `rotation` leaves out
    residuals: np.ndarray  # as combinations of that last block

    def vectors(self, count: int) -> np.ndarray:
        return rotated(self.basis[: -self.block].T, self.rotation[:, :count])

    def purify(self, out: np.ndarray) -> None:
        """Write into `out` the first vectors, each improved by one more product.

        That product costs nothing, since it is the vector itself plus its residual.
        """
        count = out.shape[1]
        rest = self.residuals[:, :count] / self.values[:count]
        np.matmul(self.basis.T, np.vstack([self.rotation[:, :count], rest]), out=out)

    @property
    def lower_end(self) -> float:
        """An estimate that lies a little below the least eigenvalue."""
        return max(self.values[-1] - self.norms[-1], -1) + min(self.values[-1], 0) / 100 - 1e-6

    def shares(self, random: int) -> np.ndarray:
        """How many eigenvalues each value stands for, by quadrature on the `random` first starts.

        See Lin, Saad and Yang, SIAM Review 58, 2016.
        """
        return (self.rotation[:random] ** 2).mean(axis=0) * self.basis.shape[1]

    def value_at_rank(self, rank: int, random: int) -> float:
        """An estimate of the eigenvalue at this rank, from the `shares`."""
        index = np.searchsorted(np.cumsum(self.shares(random)), rank) + random // 2
        return float(self.values.take(index, mode="clip"))


Steps = Generator[Krylov, int | None, None]


def lanczos(
    product: Product,
    start: np.ndarray,
    keep: int,
    capacity: int,
    first_look: int,
    magnitude: bool = False,
    undo: Callable[[np.ndarray, np.ndarray], Pairs] | None = None,
    degree: int = 1,
) -> Steps:
    """Ever better Ritz pairs of a symmetric `product`, from the rows of `start`, in their dtype.

    The basis grows to `capacity` vectors and then falls back to its best `keep`. The pairs are
    first given at `first_look` vectors. The caller may send the number of steps until the next.
    With `magnitude`, largest means farthest from zero. Where `product` is a function of the matrix,
    worth `degree` products, `undo` turns values and residual norms into the matrix's own.
    """
    block, n = start.shape
    capacity = max(capacity, keep + 2 * block)
    basis = np.empty((capacity + block, n), start.dtype)
    # Only the lower half of the projected matrix is filled. A function of the matrix spreads the
    # values too far for single precision.
    projected = np.zeros((capacity, capacity), float if undo else start.dtype)
    basis[:block] = orthonormal(start)
    coupled_from, size, steps, look = 0, block, 0, max(first_look, keep)
    while True:
        report("Finding eigenvectors")
        spend(STEP_WORK + 2 * size * n * max(block, MEMORY_BOUND) / BLAS_SPEED)
        newest, recent = slice(size - block, size), basis[coupled_from:size]
        image = product(basis[newest].T).T
        shared = inner_products(image, recent)
        projected[newest, coupled_from:size] = shared
        remainder = image - combined(shared, recent)
        whiten, independence = whitening(remainder)
        fresh = whiten @ remainder if independence > 0.01 else remainder
        basis[size : size + block] = fresh = orthonormal(fresh, basis[:size])
        coupled_from, steps = size - block, steps + 1
        full = size + block > capacity
        if size >= look or full:
            spend(dense_solve_work(size) + LOOK_WORK * size**2)
            values, rotation = linalg.eigh(projected[:size, :size], driver="evd")
            order = np.argsort(-np.abs(values) if magnitude else -values)
            values, rotation = values[order].astype(float), rotation[:, order].astype(start.dtype)
            residuals = (fresh @ remainder.T) @ rotation[newest]
            norms, held = np.linalg.norm(residuals, axis=0), basis[: size + block]
            shown, norms = undo(values, norms) if undo else (values, norms)
            asked = yield Krylov(shown, norms, block, degree * steps, rotation, held, residuals)
            if full:
                basis[:keep] = combined(rotation[:, :keep].T, basis[:size])
                basis[keep : keep + block] = fresh
                projected[:] = 0
                projected[range(keep), range(keep)] = values[:keep]
                coupled_from, size = 0, keep
            look = size + block * (asked or max(2, size // 6 // block))
        size += block


def scout(matrix: Matrix, steps: int) -> Krylov:
    """An outline of the whole spectrum, from a few steps on one random vector."""
    return next(lanczos(matrix.__matmul__, random_rows(1, matrix.n, np.float64), 1, steps, steps))


def chebyshev(doubled: Product, degree: int) -> Product:
    """The product with the Chebyshev polynomial `T_degree(A)`, given the product with 2A."""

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
