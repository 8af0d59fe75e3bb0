"""The top pairs from no earlier solve: Lanczos in single precision.

A short run on the matrix itself is enough where the eigenvalues fall away quickly. Otherwise that
run tells where the wanted ones end, and Lanczos goes on with a function of the matrix that spreads
them out: a Chebyshev polynomial, which needs as many products but far less orthogonalization, or,
for a matrix that is nearly dense, an inverse.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack

from ..progress import report
from .filtering import lower_end
from .lanczos import Krylov, Steps, chebyshev, lanczos, random_rows
from .matrix import Matrix
from .ritz import allowance

SINGLE_PRECISION = 2e-7  # the least residual worth asking of it
LARGEST_GROWTH = 8.0  # the logarithm of the polynomial at the top eigenvalue
NEARLY_DONE = 1e3  # residuals over those allowed
HINTED_BLOCK = 4  # a narrower block gains nothing from a hint
LARGEST_DENSE = 6000  # nodes
DEEPEST = 1500  # block products; past them the crowding calls for another method

Run = tuple[Steps, Krylov, float, int]  # at its first look, with the lower end and the block size


@dataclass(frozen=True)
class Start:
    basis: np.ndarray  # (n, wanted and guards)
    low: float  # the lower end of the spectrum
    block: int  # how many copies of an eigenvalue it is sure to hold
    hinted: bool  # all but one of the starting vectors came from the hint
    steps: int  # that would have been enough, where Lanczos ran on the matrix itself; else 0
    converged: bool


@dataclass(frozen=True)
class Hint:
    """From solves at nearby couplings."""

    mixtures: Callable[[int], np.ndarray]  # so many rows, close to the span of the wanted vectors
    steps: int  # that Lanczos took there


def lanczos_start(matrix: Matrix, count: int, hint: Hint | None) -> Start:
    width = count + max(10, count // 4)
    steps, krylov, low, block = _on_inverse(matrix, width, hint) or _on_matrix(
        matrix, count, width, hint
    )
    while (excess := _excess(krylov, count, width)) > 1 and krylov.depth < DEEPEST:
        report("Finding eigenvectors", max(0, 1 - np.log10(excess) / 6))
        # Once residuals start to fall they fall quickly, the more so the sooner they start.
        pace = max(0.8, krylov.steps / 40)
        krylov = steps.send(1 + int(np.log(excess) * pace))

    # A few guards do where the eigenvalues fall away quickly.
    values = krylov.values
    clear = values[count - 1] - values[:width] > 0.06 * (values[count - 1] - low)
    width = max(count + 8, int(np.argmax(clear))) if clear.any() else width
    hinted = hint is not None and block >= HINTED_BLOCK
    # A hint ends the run early; the one random vector must have had time to show what it lacks.
    slope = (values[count - 1] - values[width - 1]) / (values[width - 1] - low + 1e-30)
    seen = krylov.depth * np.arccosh(1 + 2 * max(slope, 0)) > np.log(100 * matrix.n**0.5)
    sure = excess <= 1 and (seen or not hinted)
    enough = krylov.steps - int(min(6, -np.log(excess + 1e-9) / 1.5))
    return Start(
        krylov.vectors(width), low, block, hinted, enough * (krylov.steps == krylov.depth), sure
    )


def _first_rows(block: int, n: int, hint: Hint | None) -> np.ndarray:
    rows = random_rows(block, n, np.float32)
    if hint and block >= HINTED_BLOCK:
        rows[1:] = hint.mixtures(block - 1)
    return rows


def _on_matrix(matrix: Matrix, count: int, width: int, hint: Hint | None) -> Run:
    """Lanczos on the matrix and, unless that is nearly done at first look, on a polynomial."""
    # Wider blocks need more vectors in all, but BLAS and long rows multiply each for less.
    if cheap := bool(matrix.blocks) and matrix.rest.nnz < matrix.cost / 2:
        block = 8 if count > 20 else 4
    else:
        block = 2 if count < 40 else 16
    keep = width + block
    capacity = 2 * keep + 6 * block + 30
    look = keep + 4 * block if block > 8 else max(9 * count // 4 + 6 * block, 32)
    start = _first_rows(block, matrix.n, hint)
    if cheap:
        capacity = max(capacity, 7 * keep // 2)
        if hint and keep < block * hint.steps < capacity - 4 * block:  # it will take about as long
            look = block * hint.steps
    steps = lanczos(matrix.product(0, 1), start, keep, capacity, look)
    krylov = next(steps)
    low = lower_end(krylov.values, krylov.norms)
    if _excess(krylov, count, width) < NEARLY_DONE:
        return steps, krylov, low, block

    hinted = hint is not None and block >= HINTED_BLOCK
    cut = _value_at_rank(krylov, 2 * width, 1 if hinted else block, matrix.n)
    centre, radius = (cut + low) / 2, max((cut - low) / 2, 1e-9)
    # Products should outweigh the rest of a step. An odd degree needs no precise lower end.
    upkeep = capacity * matrix.n / 3 + 4 * capacity**2 + 3e5 / block
    most = LARGEST_GROWTH / np.arccosh(max((krylov.values[0] - centre) / radius, 1.001))
    degree = int(min(1 + (2 if block > 2 else 5) * upkeep / matrix.cost, most, 31))
    degree -= 1 - degree % 2
    if degree <= 1:
        return steps, krylov, low, block
    if not hinted:
        above = max(block, int((krylov.values > cut).sum()))
        start = (
            krylov.rotation[:, :above] @ random_rows(above, block, np.float32)
        ).T @ krylov.basis
    del krylov, steps

    def told(krylov: Krylov) -> Krylov:
        sizes = np.maximum(krylov.values, 1)
        values = centre + radius * np.cosh(np.arccosh(sizes) / degree)
        norms = krylov.norms * (values - centre + radius / 5) / sizes
        return replace(krylov, values=values, norms=norms, depth=degree * krylov.steps)

    product = chebyshev(matrix.product(centre, 2 / radius), degree)
    steps = _retold(lanczos(product, start, keep, capacity, 2 * keep, precise=True), told)
    return steps, next(steps), low, block


def _on_inverse(matrix: Matrix, width: int, hint: Hint | None) -> Run | None:
    """Lanczos on `(shift - matrix)^-1` by dense Cholesky factors, where that beats products."""
    n, block = matrix.n, 16
    if n**3 > min(400 * width * matrix.rest.nnz, LARGEST_DENSE**3) or matrix.rest.nnz < n * n / 16:
        return None
    scout = next(lanczos(matrix.__matmul__, random_rows(1, n, np.float64), 1, 20, 20))
    low, top = lower_end(scout.values, scout.norms), scout.values[0] + scout.norms[0]
    span = top - _value_at_rank(scout, width, 1, n)
    if not 0 < span < (top - low) / 4:  # an inverse spreads only what lies close to its shift
        return None
    shift = min(top, matrix.terms.top) + span / 10
    report("Factorizing")
    full = matrix.toarray(np.float32)
    np.negative(full, out=full)
    full.flat[:: n + 1] += shift
    factor, failed = lapack.spotrf(full.T, lower=True, clean=False, overwrite_a=True)
    if failed:
        return None

    def told(krylov: Krylov) -> Krylov:
        norms = krylov.norms / krylov.values * (top - low) / 2
        return replace(
            krylov, values=shift - 1 / krylov.values, norms=norms, depth=3 * krylov.steps
        )

    def solve(vectors: np.ndarray) -> np.ndarray:
        return lapack.spotrs(factor, vectors, lower=True)[0]

    start, capacity = _first_rows(block, n, hint), min(3 * width + 12 * block, n // 2)
    steps = _retold(
        lanczos(solve, start, width + block, capacity, 2 * width + (8 if hint else 12) * block),
        told,
    )
    return steps, next(steps), low, block


def _retold(steps: Steps, told: Callable[[Krylov], Krylov]) -> Steps:
    """Lanczos on a function of the matrix, told in the matrix's own values and residuals."""
    krylov = next(steps)
    while True:
        krylov = steps.send((yield told(krylov)))


def _value_at_rank(krylov: Krylov, rank: int, block: int, n: int) -> float:
    """A value with about `rank` eigenvalues above it, by quadrature on `block` random starts."""
    above = np.cumsum((krylov.rotation[:block] ** 2).sum(axis=0)) * n / block
    return float(krylov.values[min(int(np.searchsorted(above, rank)) + block // 2, len(above) - 1)])


def _excess(krylov: Krylov, count: int, width: int) -> float:
    values, norms = krylov.values[:width], krylov.norms[:width]
    allowed = np.maximum(
        np.minimum(allowance(values, norms, count) / 1.5, 2e-6 * abs(values[0])),
        SINGLE_PRECISION * abs(values[0]),
    )
    return float((norms[:count] / np.maximum(allowed, 1e-12)).max())
