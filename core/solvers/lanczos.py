"""The top pairs estimated by block Lanczos, in single precision unless the matrix is exacting.

A short run on the matrix itself is enough where the eigenvalues fall away quickly. Otherwise it
tells where the wanted ones end, and Lanczos goes on with a function of the matrix that spreads them
out: a Chebyshev polynomial, which saves orthogonalization (Fang and Saad, SIAM J. Sci. Comput. 34,
2012), or the inverse of a nearly dense matrix.

A *look* solves the small eigenproblem of the Krylov space, to see how far its pairs have come.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from ..progress import report
from .budget import BLAS_SPEED, spend
from .krylov import Krylov, Steps, chebyshev, lanczos, random_rows, scout
from .matrix import Matrix
from .rayleigh_ritz import (
    AIMED_RESIDUAL,
    ROUNDING,
    SUFFICIENT_RESIDUAL,
    Pairs,
    allowance,
    stands_clear,
)

SINGLE_PRECISION = 2e-7  # the least relative residual that single precision can be asked for
MARGIN = 1.5  # Lanczos's own residuals must pass by this factor, as the check's differ by rounding
GUARDS = 10  # the fewest pairs that are followed beyond the wanted ones
KEPT_GUARDS = 8  # the fewest of those that are passed on to the check
CLEAR_GUARD = 0.06  # after a guard this share of the spectrum below the last pair, none is needed
DEEPEST = 6000  # block products; past them the crowding calls for another method

# Wider blocks of vectors need more vectors in all, but each is multiplied for less.
NARROW_BLOCK, WIDE_BLOCK = 2, 16  # for a sparse matrix; the wider fills a cache line
WIDE_FROM = 40  # wanted pairs
BLAS_BLOCKS, WIDER_ON_BLAS_FROM = (4, 8), 21  # the same for a matrix that is mostly dense blocks
HINTED_BLOCK = 4  # a narrower block gains nothing from a hint

# The most steps between looks, where looks are cheap and where early results are awaited.
NARROW_WAIT, EAGER_WAIT = 6, 3
DECADES = 6  # by which residuals fall in a typical run; it only scales the report of progress

# The polynomial may grow to these logarithms at the top eigenvalue; more drowns the last pairs in
# rounding. The narrow block takes the lower one, since its run is longer and gathers more rounding.
LARGEST_GROWTH, NARROW_GROWTH = 8.0, 5.5
LARGEST_DEGREE = 61  # products then outweigh all else in a step

LARGEST_DENSE = 6000  # nodes, whose Cholesky factor takes 144 MB
DENSE_FILL = 1 / 16  # a matrix with a smaller share of its entries is not inverted
DENSE_SPEED = 400  # that factor costs what it saves where n^3 is this many entries times vectors
OUTLINE_STEPS = 20  # of Lanczos, to place the shift of the inverse


@dataclass(frozen=True)
class Estimate:
    basis: np.ndarray  # (n, wanted and guards)
    low: float  # the lower end of the spectrum
    copies: int  # it is sure to hold this many copies of each eigenvalue; 0 if it may lack any
    hinted: bool  # whether all but one of the starting vectors came from the hint


@dataclass(frozen=True)
class Hint:
    """What solves at nearby couplings suggest for the start of a run."""

    rows: np.ndarray  # (WIDE_BLOCK, n), close to the span of the wanted vectors
    vectors: np.ndarray  # (n, p), of the nearest solve


def top_by_lanczos(
    matrix: Matrix, count: int, hint: Hint | None, on_look: Callable[[Krylov], None] | None = None
) -> Estimate:
    """The top `count` pairs and some guards. `on_look` sees each space that is not yet enough."""
    width = count + max(GUARDS, count // 4)
    steps, krylov, low = _on_inverse(matrix, width, hint) or _on_matrix(
        matrix, count, width, hint, eager=on_look is not None
    )
    while (excess := _excess_to_a_gap(krylov, count, width)) > 1 and krylov.depth < DEEPEST:
        report("Finding eigenvectors", max(0, 1 - np.log10(excess) / DECADES))
        wait = 1 + int(np.log(excess))  # a step gains a factor of e or less, as a rule
        if on_look:
            on_look(krylov)
            wait = min(wait, EAGER_WAIT)
        krylov = steps.send(min(wait, NARROW_WAIT) if krylov.block == NARROW_BLOCK else wait)

    values, last = krylov.values, krylov.values[count - 1]
    clear = last - values[:width] > CLEAR_GUARD * (last - low)
    width = max(count + KEPT_GUARDS, int(np.argmax(clear))) if clear.any() else width
    hinted = hint is not None and krylov.block >= HINTED_BLOCK
    # A hint shortens the run. An eigenvector that the hint lacks starts as about 1 / sqrt(n) of the
    # one random vector, and the run must have been long enough for that to grow into view.
    slope = (last - values[width - 1]) / (values[width - 1] - low + 1e-30)
    grew = krylov.depth * np.arccosh(1 + 2 * max(slope, 0)) > np.log(100 * matrix.n**0.5)
    copies = (krylov.block - hinted) * (excess <= 1 and (grew or not hinted))
    return Estimate(krylov.vectors(width), low, copies, hinted)


def converged_ranks(krylov: Krylov, count: int) -> int:
    """How many pairs look converged, counting from the first up to at most `count`."""
    ends = range(int(np.cumprod(krylov.norms[:count] < AIMED_RESIDUAL).sum()), 0, -1)
    return next((end for end in ends if _excess(krylov, end, end + GUARDS) <= 1), 0)


def _first_rows(block: int, n: int, hint: Hint | None) -> np.ndarray:
    rows = random_rows(block, n, np.float32)
    if hint and block >= HINTED_BLOCK:
        rows[1:] = hint.rows[: block - 1]
    return rows


def _on_matrix(
    matrix: Matrix, count: int, width: int, hint: Hint | None, eager: bool
) -> tuple[Steps, Krylov, float]:
    """A run on the matrix or on a polynomial of it, its first look, and the spectrum's lower end.

    An `eager` run takes that look sooner.
    """
    if on_blas := bool(matrix.blocks) and matrix.rest.nnz < matrix.cost / 2:
        block = BLAS_BLOCKS[count >= WIDER_ON_BLAS_FROM]
    else:
        block = WIDE_BLOCK if count >= WIDE_FROM else NARROW_BLOCK
    keep = width + block
    capacity = 2 * keep + 6 * block + 30
    # On dense blocks the eigenvalues fall away quickly, and each takes a little over two vectors.
    look = max(9 * count // 4 + 6 * block, 32) if on_blas else keep + block * (block // 4)
    start = _first_rows(block, matrix.n, hint)
    steps = lanczos(matrix.product(0, 1), start, keep, capacity, look)
    krylov = next(steps)
    low, random = krylov.lower_end, 1 if hint and block >= HINTED_BLOCK else block
    # The polynomial damps the interval from the lower end up to a little below the wanted values.
    cut = krylov.value_at_rank(2 * width, random)
    centre, radius = (cut + low) / 2, max((cut - low) / 2, 1e-9)
    # The products of a step should outweigh its orthogonalization, by more for a narrow block.
    growth, weight = (NARROW_GROWTH, 10) if block == NARROW_BLOCK else (LARGEST_GROWTH, 2)
    orthogonalizing = capacity * matrix.n / 3
    most = growth / np.arccosh(max((krylov.values[0] - centre) / radius, 1.001))
    degree = int(min(1 + weight * orthogonalizing / matrix.cost, most, LARGEST_DEGREE))
    degree -= 1 - degree % 2  # an odd polynomial is negative below the interval, which does no harm
    if degree <= 1 or _excess(krylov, count, width) <= 1:
        return steps, krylov, low
    del krylov, steps

    def undo(values: np.ndarray, norms: np.ndarray) -> Pairs:
        sizes = np.maximum(values, 1)
        values = centre + radius * np.cosh(np.arccosh(sizes) / degree)
        return values, norms * (values - centre + radius / 5) / sizes

    dtype = np.float64 if matrix.exacting else np.float32
    product = chebyshev(matrix.product(centre, 2 / radius, dtype), degree)
    start = start.astype(dtype)
    look = keep if eager else 3 * keep // 2
    steps = lanczos(product, start, keep, capacity, look, undo=undo, degree=degree)
    return steps, next(steps), low


def _on_inverse(
    matrix: Matrix, width: int, hint: Hint | None
) -> tuple[Steps, Krylov, float] | None:
    """The same for `(shift - matrix)^-1` by dense Cholesky factors; None if products do better."""
    n, entries, block = matrix.n, matrix.rest.nnz, WIDE_BLOCK
    if n > LARGEST_DENSE or n**3 > DENSE_SPEED * width * entries or entries < DENSE_FILL * n * n:
        return None
    outline = scout(matrix, OUTLINE_STEPS)
    low, top = outline.lower_end, outline.values[0] + outline.norms[0]
    span = top - outline.value_at_rank(width, 1)
    if not 0 < span < (top - low) / 4:  # an inverse spreads only what lies close to its shift
        return None
    shift = min(top, matrix.terms.top) + span / 10
    report("Factorizing")
    full = -matrix.toarray(np.float32)
    full.flat[:: n + 1] += shift
    factor, failed = lapack.spotrf(full.T, lower=True, clean=False, overwrite_a=True)
    if failed:
        return None

    def solve(vectors: np.ndarray) -> np.ndarray:
        spend(n * vectors.size / BLAS_SPEED)
        return lapack.spotrs(factor, vectors, lower=True)[0]

    steps = lanczos(
        solve,
        _first_rows(block, n, hint),
        keep=width + block,
        capacity=min(3 * width + 12 * block, n // 2),
        first_look=2 * width + (8 if hint else 12) * block,
        undo=lambda values, norms: (shift - 1 / values, norms / values * (top - low) / 2),
        degree=3,  # a solve gains at least as much as three products
    )
    return steps, next(steps), low


def _excess_to_a_gap(krylov: Krylov, count: int, width: int) -> float:
    """`_excess`, with one more pair if that may be a copy of the last."""
    return _excess(krylov, count + (not stands_clear(krylov.values, krylov.norms, count)), width)


def _excess(krylov: Krylov, count: int, width: int) -> float:
    """The largest ratio, among the first `count` pairs, of a residual to the one aimed at."""
    values, norms = krylov.values[:width], krylov.norms[:width]
    size = np.abs(values[:count]).max()
    if krylov.basis.dtype == np.float64:  # the matrix is exacting
        return float(norms[:count].max() / (SUFFICIENT_RESIDUAL * size / MARGIN + ROUNDING))
    aim = np.minimum(allowance(values, norms, count) / MARGIN, AIMED_RESIDUAL * size)
    return float((norms[:count] / np.maximum(aim, max(SINGLE_PRECISION * size, 1e-12))).max())
