"""Approximate eigenpairs, and the residual check that every iterative result must pass.

The bounds by the gap are in Parlett, The Symmetric Eigenvalue Problem, chapter 11.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from ..progress import report
from .budget import BLAS_SPEED, dense_solve_work, spend
from .matrix import Matrix
from .tall import combined, inner_products, rotated

# The first four are relative to the largest wanted eigenvalue.
LARGEST_RESIDUAL = 5e-6  # no larger residual passes, whatever the gap
AIMED_RESIDUAL = 2e-6  # what an iteration aims at
VALUE_ERROR = 1e-9  # the bound on residual^2 / gap, which bounds an eigenvalue's error
SUFFICIENT_RESIDUAL = 1e-11  # this passes even with no gap, as when the block splits an eigenspace
VECTOR_ERROR = 2.5e-4  # the bound on residual / gap; the IPR, a fourth power, errs 4 times as much
# The next two are relative to the bound on the matrix's norm.
ROUNDING = 2e-13  # a residual that double precision can be relied on to reach
RESOLUTION = 1e-10  # closer eigenvalues count as one, since rounding would mix their vectors
EVEN = 0.1  # if no stretch is smaller, degrees lie within 100 times and need no check of their own
CLEARANCE = 3  # residuals; a guard that is a tenth part a copy of the last pair lies closer to it

Pairs = tuple[np.ndarray, np.ndarray]  # values (p,) and orthonormal vectors (n, p)


@dataclass(frozen=True)
class Ritz:
    """The best pairs in a subspace, most wanted first. Those past the wanted ones are guards."""

    values: np.ndarray
    vectors: np.ndarray
    norms: np.ndarray  # the lengths of the residuals
    excess: np.ndarray  # for each wanted pair, the ratio of its residual to the one allowed

    @property
    def converged(self) -> bool:
        return bool((self.excess <= 1).all())

    def resolution(self, count: int) -> float:
        """Eigenvectors whose values are closer than this can be mixed and still pass the check."""
        return max(AIMED_RESIDUAL * abs(self.values[0]), 3 * self.norms[:count].max(), ROUNDING)

    def crowd(self, count: int) -> int:
        """How many pairs lie above the last of the first `count`, or cannot be told from it."""
        level = self.values[count - 1] - self.resolution(count)
        return int(np.cumprod(self.values + self.norms / 10 >= level).sum())

    @property
    def ends_clear(self) -> bool:
        """Whether the last wanted eigenvalue plainly has no copy among the guards."""
        count = len(self.excess)
        return stands_clear(self.values, self.norms, count, self.resolution(count))

    @property
    def pairs(self) -> Pairs:
        return self.values[: len(self.excess)], self.vectors[:, : len(self.excess)]


def stands_clear(values: np.ndarray, norms: np.ndarray, count: int, resolution: float = 0) -> bool:
    """Whether the first guard is plainly no copy of the last of the first `count` pairs."""
    return bool(values[count] + CLEARANCE * norms[count] + resolution < values[count - 1])


def remoteness(values: np.ndarray, near: float | None) -> np.ndarray:
    """The key that sorts the most wanted eigenvalue first."""
    return -values if near is None else np.abs(values - near)


def allowance(
    values: np.ndarray, norms: np.ndarray, count: int, near: float | None = None
) -> np.ndarray:
    """The largest residuals that keep the first `count` pairs accurate, given their outer gaps."""
    gaps, size = _outer_gaps(values, norms, count, near)[:count], np.abs(values[:count]).max()
    by_gap = np.minimum(VECTOR_ERROR * gaps, np.sqrt(VALUE_ERROR * size * gaps))
    return np.minimum(by_gap, LARGEST_RESIDUAL * size)


def _outer_gaps(
    values: np.ndarray, norms: np.ndarray, count: int, near: float | None
) -> np.ndarray:
    """The estimated distance from each value to the eigenvalues outside the block."""
    key = remoteness(values, near)
    return np.maximum((key - norms)[count - 1 :].max() - key, 0)


def excess_of(
    matrix: Matrix,
    values: np.ndarray,
    norms: np.ndarray,
    count: int,
    near: float | None,
    lengths: np.ndarray | None = None,
) -> np.ndarray:
    """The ratio of each residual to the one allowed, for vectors of these `lengths` when shown.

    The block misses about `r_j / gap_j` of eigenvector j. So pair i may hold that much of it,
    times `r_i` over the distance between their values.
    """
    lengths = np.ones(len(values)) if lengths is None else lengths
    apart = np.abs(values[:count, None] - values)
    np.fill_diagonal(apart, np.inf)
    missed = norms / np.maximum(_outer_gaps(values, norms, count, near), norms + ROUNDING)
    mixing = (missed * lengths / np.maximum(apart, RESOLUTION)).max(axis=1) / lengths[:count]
    allowed = np.minimum(allowance(values, norms, count, near), VECTOR_ERROR / (mixing + 1e-30))
    nearest, size = apart.min(axis=1), np.abs(values[:count]).max()
    enough = np.where(nearest > RESOLUTION, VECTOR_ERROR * nearest, np.inf)
    enough = np.minimum(enough, max(SUFFICIENT_RESIDUAL * size, ROUNDING))
    return norms[:count] / (enough if matrix.exacting else np.maximum(allowed, enough))


def rayleigh_ritz(
    matrix: Matrix,
    basis: np.ndarray,
    count: int,
    width: int,
    near: float | None = None,
    rough: bool = False,
) -> Ritz:
    """The `width` most wanted pairs in the span of `basis`, of which `count` are checked.

    With `rough`, residuals that pass may be overstated by up to 1e-7, which saves a product.
    """
    spend(4 * basis.size * basis.shape[1] / BLAS_SPEED + dense_solve_work(basis.shape[1]))
    basis = np.ascontiguousarray(basis, dtype=np.float64)
    whiten, independence = whitening(basis.T)
    if independence < 0.05:
        basis = np.ascontiguousarray(orthonormal(basis.T).T)
        whiten = np.eye(basis.shape[1])
    report("Checking eigenvectors")
    image = matrix @ basis
    report("Checking eigenvectors")
    values, rotation = np.linalg.eigh(whiten @ inner_products(basis.T, image.T) @ whiten.T)
    order = np.argsort(remoteness(values, near), kind="stable")[:width]
    values, rotation = values[order], whiten.T @ rotation[:, order]
    vectors = rotated(basis, rotation)
    stretch, lengths = matrix.stretch, None
    if stretch is not None and (matrix.exacting or stretch.min() > EVEN):
        stretch = None
    if rough and stretch is None:
        # |r|^2 = |Ax|^2 - theta^2 is quick, and will do unless its rounding decides the check.
        gram = inner_products(image.T, image.T)
        squares = np.einsum("ij,ij->j", rotation, gram @ rotation) - values**2
        norms = np.sqrt(np.abs(squares) + 4e-15 * (values**2).max())
        if (excess := excess_of(matrix, values, norms, count, near, lengths)).max() <= 1:
            return Ritz(values, vectors, norms, excess)
    report("Checking eigenvectors")
    residuals = rotated(image, rotation)
    del image
    residuals -= vectors * values
    checked = norms = column_norms(residuals)
    if stretch is not None:
        # The walk's vectors magnify any error on nodes of low degree.
        lengths = np.sqrt(stretch**2 @ vectors**2)
        shown = np.sqrt(stretch**2 @ residuals**2) / lengths
        checked = np.where(norms > ROUNDING / 20, np.maximum(norms, shown / 2), norms)
    return Ritz(values, vectors, norms, excess_of(matrix, values, checked, count, near, lengths))


def whitening(rows: np.ndarray) -> tuple[np.ndarray, float]:
    """A matrix M such that `M @ rows` is orthonormal, and how independent the rows are.

    That runs from 1 for orthogonal rows down to 0 for dependent ones, for which M is meaningless.
    """
    gram = inner_products(rows, rows)
    factorize, invert = linalg.get_lapack_funcs(("potrf", "trtri"), dtype=rows.dtype)
    factor, failed = factorize(gram, lower=True)
    if failed:
        return gram, 0.0
    inverse = invert(factor, lower=True)[0]
    return inverse, 1 / float(np.abs(inverse * np.sqrt(gram.diagonal())).max())


def orthonormal(rows: np.ndarray, against: np.ndarray | None = None) -> np.ndarray:
    """Orthonormal rows that span `rows` less their part in the orthonormal rows `against`.

    Where the rows are dependent, random directions make up the number.
    """
    against = rows[:0] if against is None else against
    for attempt in range(8):  # Cholesky QR is repeated until a pass cancels few digits
        shared = inner_products(rows, against)
        rows = rows - combined(shared, against)
        whiten, independence = whitening(rows)
        if independence > 3 * np.finfo(rows.dtype).eps ** 0.5:
            rows = whiten @ rows
            kept = 1 / (1 + float((np.abs(whiten) @ column_norms(shared.T)).max()))
            if min(independence, kept) > 0.4:
                break
        else:
            noise = np.random.default_rng([attempt, len(against)])
            size = np.abs(rows).max(axis=1, keepdims=True)
            dither = noise.standard_normal(rows.shape, rows.dtype) * np.finfo(rows.dtype).eps
            rows = rows / np.where(size > 0, size, 1) + dither / rows.shape[1] ** 0.5
            rows = linalg.qr(rows.T, mode="economic", check_finite=False)[0].T
    return rows


def column_norms(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->j", vectors, vectors))


def has_cluster(values: np.ndarray, size: int, resolution: float) -> bool:
    """Whether `size` of the sorted values lie within `resolution` of one another.

    A Krylov space grown from b vectors holds up to b copies of each eigenvalue, so a cluster of b
    may have more members.
    """
    spans = values[size - 1 :] - values[: max(0, len(values) - size + 1)]
    return bool((np.abs(spans) <= resolution).any())
