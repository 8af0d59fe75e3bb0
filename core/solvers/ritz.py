"""Approximate eigenpairs, and the residual check that every iterative result must pass."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import linalg

from ..errors import InputError
from .matrix import Matrix

# The first three are relative to the largest wanted eigenvalue.
LARGEST_RESIDUAL = 5e-6
VALUE_ERROR = 1e-9  # residual^2 / gap
SUFFICIENT_RESIDUAL = 1e-10  # whatever the gap, as when the block cuts through an eigenspace
VECTOR_ERROR = 2.5e-4  # residual / gap; the IPR is a fourth power
ROUNDING = 2e-13  # relative to the norm: what double precision can tell apart


@dataclass(frozen=True)
class Pairs:
    """Values (p,), orthonormal vectors (n, p), and how far each value may be off (p,)."""

    values: np.ndarray
    vectors: np.ndarray
    errors: np.ndarray


@dataclass(frozen=True)
class Ritz:
    """The best pairs in a subspace, most wanted first. Those past the wanted ones are guards."""

    values: np.ndarray
    vectors: np.ndarray
    norms: np.ndarray  # of the residuals
    excess: np.ndarray  # (wanted,) each residual over the one allowed
    gaps: np.ndarray  # (wanted,) from each value to those that the subspace misses

    @property
    def converged(self) -> bool:
        return bool((self.excess <= 1).all())

    def resolution(self, count: int) -> float:
        """Eigenvectors whose values are closer than this can be mixed and still pass the check."""
        return max(2e-6 * abs(self.values[0]), 3 * self.norms[:count].max(), ROUNDING)

    def crowd(self, count: int) -> int:
        """How many pairs lie above the last of the first `count`, or cannot be told from it."""
        level = self.values[count - 1] - self.resolution(count)
        return int(np.cumprod(self.values + self.norms / 10 >= level).sum())

    @property
    def pairs(self) -> Pairs:
        count = len(self.excess)
        norms = self.norms[:count]
        errors = norms * norms / np.maximum(self.gaps, norms + ROUNDING)
        return Pairs(self.values[:count], self.vectors[:, :count], errors + ROUNDING)


def remoteness(values: np.ndarray, near: float | None) -> np.ndarray:
    """The key that sorts the most wanted eigenvalue first."""
    return -values if near is None else np.abs(values - near)


def allowance(
    values: np.ndarray, norms: np.ndarray, count: int, near: float | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The residuals allowed to the first `count` pairs, and the gaps that they follow from."""
    key = remoteness(values, near)
    edge = (key - norms)[count - 1 :].max()
    gaps = np.maximum(edge - key[:count], 0)
    size = np.abs(values[:count]).max()
    by_gap = np.minimum(VECTOR_ERROR * gaps, np.sqrt(VALUE_ERROR * size * gaps))
    allowed = np.clip(by_gap, SUFFICIENT_RESIDUAL * size, LARGEST_RESIDUAL * size)
    return np.maximum(allowed, ROUNDING), gaps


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
    basis = np.ascontiguousarray(basis, dtype=np.float64)
    whiten, independence = whitening(basis.T)
    if independence < 0.05:
        basis = np.ascontiguousarray(orthonormal(basis.T).T)
        whiten = np.eye(basis.shape[1])
    image = matrix @ basis
    values, rotation = np.linalg.eigh(whiten @ (basis.T @ image) @ whiten.T)
    order = np.argsort(remoteness(values, near), kind="stable")[:width]
    values, rotation = values[order], whiten.T @ rotation[:, order]
    vectors = basis @ rotation
    stretch = matrix.stretch if matrix.stretch is not None and matrix.stretch.min() < 0.1 else None
    if rough and stretch is None:
        # |r|^2 = |Ax|^2 - theta^2 is quick, and will do unless its rounding decides the check.
        squares = np.einsum("ij,ij->j", rotation, image.T @ image @ rotation) - values**2
        norms = np.sqrt(np.abs(squares) + 4e-15 * (values**2).max())
        allowed, gaps = allowance(values, norms, count, near)
        if (norms[:count] <= allowed).all():
            return Ritz(values, vectors, norms, norms[:count] / allowed, gaps)
    residuals = image @ rotation
    for rows in row_chunks(vectors):
        residuals[rows] -= vectors[rows] * values
    norms = column_norms(residuals)
    allowed, gaps = allowance(values, norms, count, near)
    checked = norms[:count]
    if stretch is not None:
        # The walk's vectors magnify any error on nodes of low degree.
        shown = (column_norms(residuals, stretch) / column_norms(vectors, stretch))[:count]
        checked = np.where(checked > ROUNDING / 20, np.maximum(checked, shown / 2), checked)
    return Ritz(values, vectors, norms, checked / allowed, gaps)


def whitening(rows: np.ndarray) -> tuple[np.ndarray, float]:
    """M such that `M @ rows` is orthonormal, and the rows' independence: 1 at best, 0 for no M."""
    gram = rows @ rows.T
    factorize, invert = _cholesky(rows.dtype)
    factor, failed = factorize(gram, lower=True)
    if failed:
        return gram, 0.0
    inverse = invert(factor, lower=True)[0]
    return inverse, 1 / float(np.abs(inverse * np.sqrt(gram.diagonal())).max())


def orthonormal(rows: np.ndarray, against: np.ndarray | None = None) -> np.ndarray:
    """Orthonormal rows that span `rows` less their part in the orthonormal rows `against`.

    Where the rows are dependent, random directions make up the number.
    """
    for attempt in range(8):
        kept = 1.0
        if against is not None and len(against):
            overlap = against @ rows.T
            rows = rows - overlap.T @ against
            lost = np.einsum("ij,ij->j", overlap, overlap)
        whiten, independence = whitening(rows)
        if independence > 3 * np.finfo(rows.dtype).eps ** 0.5:
            if against is not None and len(against):
                kept = 1 / (1 + float((np.abs(whiten) @ np.sqrt(lost)).max()))
            rows = whiten @ rows
            if min(independence, kept) > 0.4:
                break
        else:
            noise = np.random.default_rng([attempt, 0 if against is None else len(against)])
            size = np.abs(rows).max(axis=1, keepdims=True)
            dither = noise.standard_normal(rows.shape, rows.dtype) * np.finfo(rows.dtype).eps
            rows = rows / np.where(size > 0, size, 1) + dither / rows.shape[1] ** 0.5
            rows = linalg.qr(rows.T, mode="economic", check_finite=False)[0].T
    return rows


def column_norms(vectors: np.ndarray, stretch: np.ndarray | None = None) -> np.ndarray:
    if stretch is None:
        return np.sqrt(np.einsum("ij,ij->j", vectors, vectors))
    return np.sqrt(sum(stretch[rows] ** 2 @ vectors[rows] ** 2 for rows in row_chunks(vectors)))


def row_chunks(array: np.ndarray) -> list[slice]:
    """Slices small enough that temporaries stay in the processor's cache."""
    step = max(1, 2**15 // array.shape[1])
    return [slice(start, start + step) for start in range(0, len(array), step)]


def has_cluster(values: np.ndarray, size: int, resolution: float) -> bool:
    """Whether `size` of the sorted values lie within `resolution` of one another.

    A Krylov space grown from b vectors holds up to b copies of each eigenvalue, so a cluster of b
    may have more members.
    """
    spans = values[size - 1 :] - values[: max(0, len(values) - size + 1)]
    return bool((np.abs(spans) <= resolution).any())


def not_converged() -> InputError:
    return InputError(
        "The eigenvalues lie too close together to tell apart. Try another k, eps or operator.", "k"
    )


@cache
def _cholesky(dtype: np.dtype) -> tuple:
    return linalg.get_lapack_funcs(("potrf", "trtri"), dtype=dtype)
