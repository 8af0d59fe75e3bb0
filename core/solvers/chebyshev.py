"""Chebyshev-filtered subspace iteration (Zhou, Saad, Tiago and Chelikowsky, J. Comput. Phys. 219,
2006): improve a block of Ritz vectors by damping all that lies below them.

With T_k the Chebyshev polynomial on the unwanted interval and r the residual of (theta, x),
`z_k = T_k(A) x - T_k(theta) x` obeys `z_{k+1} = 2 A z_k - z_{k-1} + 2 T_k(theta) r`. Only z, which
is as small as the error, is computed in single precision, so the result is not limited to it.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from .. import limits
from ..errors import ConvergenceError
from ..progress import report
from .krylov import random_rows, scout
from .matrix import Matrix, Product
from .rayleigh_ritz import SUFFICIENT_RESIDUAL, Ritz, column_norms, orthonormal, rayleigh_ritz
from .tall import pieces
from .threads import shared_out

FIRST_DEGREE, LAST_DEGREE = 20, 40_000
TRUSTED_DEGREE = 400  # before a longer filter, the caller is asked whether another method is better
PASSES = 60
SCOUTED_PASSES = 2, 6  # before these passes, the lower end of the spectrum is estimated again
PROBES = 2  # the random vectors in the first pass
MORE_PROBES = 4  # their number grows by this factor whenever they may have found something
HEADWAY = 30  # a pass that shrinks the worst residual by a smaller factor is stuck
NEARLY_CONVERGED, HOPELESS = 1e3, 1e5  # ratios of a residual to the one that is allowed
# The next three are natural logarithms of growth factors. Single precision holds about 16.
GAIN = 10.0  # the most that one pass tries to shrink a residual
SPREAD = 12.0  # the most that one vector may outgrow another that is filtered with it
DEFLATION = 9.0  # the most that the top vector may grow before it is projected out again
RUNAWAY = 30.0  # a correction this many times its expected size is a vector that the block lacked
ELEMENTWISE_WORK = 20  # multiplications in BLAS that take as long as updating one entry of z


def refined(
    matrix: Matrix, ritz: Ritz, low: float, probe: bool, give_up: Callable[[int], bool]
) -> Ritz | None:
    """`ritz` filtered until it passes its check and, with `probe`, random vectors find no more.

    It is None if `give_up(degree)` says so when filters must be that long.
    """
    count, probes = len(ritz.excess), PROBES * probe
    widest = min(matrix.n // 4, 2 * count + 500, limits.VECTOR_ENTRIES // 4 // matrix.n)
    degree, worst = FIRST_DEGREE, float("inf")
    for attempt in range(PASSES):
        if ritz.converged and not probes:
            return replace(ritz, excess=ritz.excess[:count])
        if attempt in SCOUTED_PASSES:  # a lower end that is too high would spoil every pass
            low = min(low, scout(matrix, 15 * attempt).lower_end)
        width, stuck = len(ritz.values), ritz.excess.max() > max(1, worst / HEADWAY)
        worst, wanted = ritz.excess.max(), len(ritz.excess)
        # If every vector of the block lies in the last pair's cluster, the block is too narrow.
        if stuck and ritz.crowd(count) == width < widest:
            probes = min(2 * width, widest - width)
        elif stuck:
            degree = min(3 * degree, LAST_DEGREE)
        if (degree > TRUSTED_DEGREE or worst > HOPELESS) and give_up(max(degree, TRUSTED_DEGREE)):
            return None

        step = Filter(ritz, low, max(degree, TRUSTED_DEGREE), probes)
        step = Filter(ritz, low, degree, probes) if step.crowded else step
        basis, probed = step.apply(matrix, seed=attempt + 1)
        before = ritz.values[:count] + ritz.norms[:count]
        del step, ritz
        ritz = rayleigh_ritz(matrix, basis, wanted, width)
        if probes:
            # No filter can split a tight cluster around the last pair, but a block that holds all
            # of it can. An exact eigenvalue needs no splitting.
            exact = ritz.norms[:count].max() <= SUFFICIENT_RESIDUAL * abs(ritz.values[0])
            crowd = ritz.crowd(count)
            if grew := crowd > wanted or crowd == width:
                width = max(width, min(basis.shape[1], widest))
                grew = not exact and wanted < widest
            if grew:
                ritz = rayleigh_ritz(matrix, basis, min(crowd, widest), width)
            rose = (ritz.values[:count] > before + 1e-12).any()
            # A guard just below the last pair, with a large residual, may be part of an eigenvector
            # above it.
            loose = (ritz.values + 10 * ritz.norms)[crowd : crowd + 1] > ritz.values[count - 1]
            found = rose or grew or not probed or (loose.any() and attempt < SCOUTED_PASSES[-1])
            probes = min(MORE_PROBES * probes, width, widest) if found else 0
        del basis
    raise ConvergenceError


class Filter:
    """One pass over `ritz`, which damps the interval from `low` up to its last guard.

    `degree` bounds the pass: where the guards lie too close to the wanted values for that many
    products, as inside a repeated eigenvalue, the interval ends lower.
    """

    def __init__(self, ritz: Ritz, low: float, degree: int, probes: int) -> None:
        self.ritz, self.probes = ritz, probes
        count, values = len(ritz.excess), ritz.values
        last, edge = values[count - 1], values[-1]
        low = min(low, edge - 1e-3 * abs(edge) - 1e-9)
        if probes:  # the last guard may lie far below eigenvalues that the block lacks
            edge = max((edge + last) / 2, np.median(values[count - 1 :]))
        cut = min(edge, last - (last - low) * (GAIN / 2 / degree) ** 2)
        self.crowded = cut < edge
        self.centre, self.radius = (cut + low) / 2, (cut - low) / 2
        self.points = np.append((values - self.centre) / self.radius, np.ones(probes))
        self.rates = np.arccosh(np.maximum(self.points, 1))  # the logarithm of growth per degree
        self.last_rate = self.rates[count - 1]

        gains = np.minimum(np.log(np.maximum(6 * ritz.excess, 1)), GAIN) * (ritz.excess > 0.5)
        wanted = np.ceil(gains / self.rates[:count]).astype(int)
        # A probe starts with about 1 / sqrt(n) of any eigenvector that the block lacks.
        probing = np.log(200 * len(ritz.vectors) ** 0.5) / self.last_rate if probes else 0
        rest = np.repeat([wanted.max(), int(np.ceil(probing))], [len(values) - count, probes])
        self.degrees = np.maximum.accumulate(np.append(wanted, rest))

    def bands(self) -> Iterator[slice]:
        """Runs of vectors that grow at similar rates, and so can be filtered together."""
        start = int(np.searchsorted(self.degrees, 1))
        while len(degrees := self.degrees[start:]):
            rates = np.maximum(self.rates[start:], self.last_rate)
            ends = (self.rates[start] - rates) * degrees > SPREAD
            stop = start + int(np.append(ends, True).argmax())
            yield slice(start, stop)
            start = stop

    def apply(self, matrix: Matrix, seed: int) -> tuple[np.ndarray, bool]:
        """The filtered vectors followed by the probes, and whether no filter was cut short."""
        ritz, (n, width) = self.ritz, self.ritz.vectors.shape
        doubled = matrix.product(self.centre, 2 / self.radius)
        basis = np.pad(ritz.vectors, ((0, 0), (0, self.probes)))
        above, done, probed = np.empty((width, n), np.float32), 0, True
        for band in self.bands():
            degree = self.degrees[band.stop - 1]
            # Vectors that would outgrow this band are taken out of it as it goes.
            outgrow = (self.rates[: band.start] - self.rates[band.stop - 1]) * degree > SPREAD
            if (needed := int(outgrow.sum())) > done:
                fresh = basis[:, done:needed].T.astype(np.float32)
                above[done:needed], done = orthonormal(fresh, above[:done]), needed
            vectors, norms = ritz.vectors[:, band], ritz.norms[band] + 1e-30
            residuals = (matrix @ vectors - vectors * ritz.values[band]) if len(norms) else vectors
            probes = random_rows(band.stop - band.start - len(norms), n, np.float32, seed).T
            forcing = np.hstack([residuals / norms, probes * (12 / n) ** 0.5], dtype=np.float32)
            sizes = np.append(norms / self.radius, np.ones(probes.shape[1]))
            del residuals
            change, growth, whole = self._recur(doubled, forcing, sizes, band, above[:needed])
            probed &= whole
            basis[:, band] = basis[:, band] * growth + change * sizes
        return basis, probed

    def _recur(
        self, doubled: Product, forcing: np.ndarray, sizes: np.ndarray, band: slice, top: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, bool]:
        """The module's recurrence for one band, with the vectors `top` projected out.

        It returns z divided by `sizes`, T(theta), and whether it reached the band's degree. It
        stops sooner if z runs away.
        """

        def deflated(vectors: np.ndarray) -> np.ndarray:
            return vectors - top.T @ (top @ vectors) if len(top) else vectors

        degree, points = int(self.degrees[band.stop - 1]), self.points[band]
        period = int(np.clip(DEFLATION / max(self.rates[0], 1e-9), 1, 25))
        previous, change = np.zeros_like(forcing), (forcing := deflated(forcing))
        before, growth = np.ones(len(points)), points
        for step in range(1, degree):
            report("Refining eigenvectors", step / degree)
            if step % period == 0:
                expected = np.maximum(np.abs(growth), np.cosh(step * self.last_rate))
                if (column_norms(change) * sizes > RUNAWAY * expected * step).any():
                    return change, growth, False
                previous, change = deflated(previous), deflated(change)
            following = doubled(change)
            add_terms = partial(_add_terms, following, previous, forcing, 2 * growth)
            shared_out(add_terms, pieces(len(change), ELEMENTWISE_WORK * change.size))
            previous, change = change, following
            before, growth = growth, 2 * points * growth - before
        return deflated(change), growth, True


def _add_terms(
    product: np.ndarray, previous: np.ndarray, forcing: np.ndarray, sizes: np.ndarray, nodes: slice
) -> None:
    """Turn `2 A z_k` into `z_{k+1}` on these nodes, in place."""
    product[nodes] -= previous[nodes]
    product[nodes] += forcing[nodes] * sizes.astype(np.float32)
