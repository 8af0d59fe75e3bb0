"""The top pairs, nearly, by block Lanczos: in single precision, unless the matrix is exacting.

A short run on the matrix itself is enough where the eigenvalues fall away quickly. Otherwise it
tells where the wanted ones end, and Lanczos goes on with a function of the matrix that spreads them
out: a Chebyshev polynomial, which saves orthogonalization (Fang and Saad, SIAM J. Sci. Comput. 34,
2012), or the inverse of a nearly dense matrix.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from ..progress import report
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

SINGLE_PRECISION = 2e-7  # the least residual worth asking of it
MARGIN = 1.5  # by which Lanczos's own residuals must pass, since the check's differ by rounding
CLEAR_GUARD = 0.06  # this share of the spectrum below the last pair, a guard makes the rest idle
LARGEST_GROWTH = 8.0  # the logarithm of the polynomial at the top; more drowns the last pairs
NARROW_GROWTH = 5.5  # the same for two vectors, whose longer run gathers more rounding
LARGEST_DEGREE = 61  # products then outweigh all else in a step
STEP_OVERHEAD = 3e5  # Python's own time in a step, in sparse entries
NEARLY_DONE = 1e3  # residuals over those allowed, under which a new start would cost more
HINTED_BLOCK = 4  # a narrower block gains nothing from a hint
GUARDS = 10  # the fewest pairs that are followed beyond the wanted ones
WIDE_BLOCK = 16  # fills a cache line in single precision
# Where the squared size of the basis passes this many times n, a look costs about as much as these
# steps. Taking them is then better than looking too early.
COSTLY_LOOK, OVERSHOOT = 23, 8
LARGEST_DENSE = 6000  # nodes, whose Cholesky factor takes 144 MB
DENSE_SPEED = 400  # n^3 over entries times vectors, where that factor costs what it saves
DEEPEST = 6000  # block products; past them the crowding calls for another method


@dataclass(frozen=True)
class Estimate:
    basis: np.ndarray  # (n, wanted and guards)
    low: float  # the lower end of the spectrum
    copies: int  # of each eigenvalue that it is sure to hold; 0 if it may lack any
    hinted: bool  # all but one of the starting vectors came from the hint
    steps: int  # that would have been enough, where Lanczos ran on the matrix itself; else 0


@dataclass(frozen=True)
class Hint:
    """From solves at nearby couplings."""

    rows: np.ndarray  # (WIDE_BLOCK, n), close to the span of the wanted vectors
    steps: int  # that Lanczos took there
    vectors: np.ndarray  # (n, p), of the nearest solve


def top_by_lanczos(
    matrix: Matrix, count: int, hint: Hint | None, on_look: Callable[[Krylov], None] | None = None
) -> Estimate:
    """`on_look` is shown each Krylov space that is not yet enough."""
    width = count + max(GUARDS, count // 4)
    steps, krylov, low = _on_inverse(matrix, width, hint) or _on_matrix(
        matrix, count, width, hint, eager=on_look is not None
    )
    while (excess := _excess_to_a_gap(krylov, count, width)) > 1 and krylov.depth < DEEPEST:
        report("Finding eigenvectors", max(0, 1 - np.log10(excess) / 6))
        wait = 1 + int(np.log(excess))  # a step gains a factor of e or less, as a rule
        if on_look:
            on_look(krylov)
            wait = min(wait, 3)
        krylov = steps.send(wait if krylov.block > 2 else min(wait, 6))  # where looks are cheap

    values, last = krylov.values, krylov.values[count - 1]
    clear = last - values[:width] > CLEAR_GUARD * (last - low)
    width = max(count + 8, int(np.argmax(clear))) if clear.any() else width
    hinted = hint is not None and krylov.block >= HINTED_BLOCK
    # A hint ends the run early; the one random vector must have had time to show what it lacks.
    slope = (last - values[width - 1]) / (values[width - 1] - low + 1e-30)
    seen = krylov.depth * np.arccosh(1 + 2 * max(slope, 0)) > np.log(100 * matrix.n**0.5)
    copies = (krylov.block - hinted) * (excess <= 1 and (seen or not hinted))
    spare = int(min(6, -np.log(excess + 1e-9) / 1.5))
    enough = (krylov.steps - spare) * (krylov.steps == krylov.depth)
    return Estimate(krylov.vectors(width), low, copies, hinted, enough)


def converged_ranks(krylov: Krylov, count: int) -> int:
    """How many of the first `count` pairs look converged, with all before them."""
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
    """Lanczos at its first look, and the lower end: on the matrix, or else on a polynomial."""
    # Wider blocks need more vectors in all, but BLAS and long rows multiply each for less.
    on_blas = bool(matrix.blocks) and matrix.rest.nnz < matrix.cost / 2
    block = (8 if count > 20 else 4) if on_blas else (2 if count < 40 else WIDE_BLOCK)
    keep = width + block
    capacity = 2 * keep + 6 * block + 30
    # Where eigenvalues fall away quickly, each takes a little over two vectors.
    look = max(9 * count // 4 + 6 * block, 32) if on_blas else keep + block * (block // 4)
    if on_blas:
        capacity = max(capacity, 7 * keep // 2)
        if look**2 > COSTLY_LOOK * matrix.n:
            look += OVERSHOOT * block
        if hint and keep < block * hint.steps < capacity - 4 * block:  # it will take about as long
            look = block * hint.steps
    start = _first_rows(block, matrix.n, hint)
    steps = lanczos(matrix.product(0, 1), start, keep, capacity, look)
    krylov = next(steps)
    low, random = krylov.lower_end, 1 if hint and block >= HINTED_BLOCK else block
    cut = krylov.value_at_rank(2 * width, random)
    centre, radius = (cut + low) / 2, max((cut - low) / 2, 1e-9)
    # Products should outweigh the rest of a step. An odd degree needs no precise lower end.
    upkeep = capacity * matrix.n / 3 + 4 * capacity**2 + STEP_OVERHEAD / block
    growth = LARGEST_GROWTH if block > 2 else NARROW_GROWTH
    most = growth / np.arccosh(max((krylov.values[0] - centre) / radius, 1.001))
    degree = int(min(1 + (2 if block > 2 else 10) * upkeep / matrix.cost, most, LARGEST_DEGREE))
    degree -= 1 - degree % 2
    if degree <= 1 or _excess(krylov, count, width) < NEARLY_DONE:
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
    """The same on `(shift - matrix)^-1` by dense Cholesky factors, where that beats products."""
    n, entries, block = matrix.n, matrix.rest.nnz, WIDE_BLOCK
    if n > LARGEST_DENSE or n**3 > DENSE_SPEED * width * entries or entries < n * n / 16:
        return None
    outline = scout(matrix, 20)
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
    steps = lanczos(
        lambda vectors: lapack.spotrs(factor, vectors, lower=True)[0],
        _first_rows(block, n, hint),
        keep=width + block,
        capacity=min(3 * width + 12 * block, n // 2),
        first_look=2 * width + (8 if hint else 12) * block,
        undo=lambda values, norms: (shift - 1 / values, norms / values * (top - low) / 2),
        degree=3,  # a solve gains at least as much as three products
    )
    return steps, next(steps), low


def _excess_to_a_gap(krylov: Krylov, count: int, width: int) -> float:
    """One more pair counts until it stands clear, since it may be a copy of the last."""
    return _excess(krylov, count + (not stands_clear(krylov.values, krylov.norms, count)), width)


def _excess(krylov: Krylov, count: int, width: int) -> float:
    """The worst residual over the one aimed at."""
    values, norms = krylov.values[:width], krylov.norms[:width]
    size = np.abs(values[:count]).max()
    if krylov.basis.dtype == np.float64:  # for an exacting matrix
        return float(norms[:count].max() / (SUFFICIENT_RESIDUAL * size / MARGIN + ROUNDING))
    aim = np.minimum(allowance(values, norms, count) / MARGIN, AIMED_RESIDUAL * size)
    return float((norms[:count] / np.maximum(aim, max(SINGLE_PRECISION * size, 1e-12))).max())
