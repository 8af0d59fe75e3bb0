"""Chebyshev filtering: improve a block of Ritz vectors by damping all that lies below them.

With T_k the Chebyshev polynomial on the unwanted interval and r the residual of (theta, x),
`z_k = T_k(A) x - T_k(theta) x` obeys `z_{k+1} = 2 A z_k - z_{k-1} + 2 T_k(theta) r`. Only z, which
is as small as the error, is computed in single precision, so the result is not limited to it.
"""

from dataclasses import dataclass

import numpy as np

from ..progress import report
from .lanczos import lanczos, random_rows
from .matrix import Matrix, Product
from .ritz import Ritz, column_norms, orthonormal, row_chunks

# These three are natural logarithms of growth factors.
GAIN = 10.0  # the most that one pass asks for
SPREAD = 12.0  # between two vectors filtered together
DEFLATION = 9.0  # of the top vector between two removals
BAND = 32  # the narrowest block that is worth its own products
RUNAWAY = 30.0  # a correction this large is an eigenvector that the block lacked


@dataclass(frozen=True)
class Filtered:
    basis: np.ndarray
    probed: bool  # the probes had their full degree


def lower_end(values: np.ndarray, norms: np.ndarray) -> float:
    """A little below the least eigenvalue, judged from Lanczos pairs in descending order."""
    return max(values[-1] - norms[-1], -1) - 0.01 * (values[-1] < 0) * abs(values[-1]) - 1e-6


def estimate_lower_end(matrix: Matrix, steps: int) -> float:
    """`lower_end` from a few steps of its own."""
    start = random_rows(1, matrix.n, np.float64)
    krylov = next(lanczos(matrix.__matmul__, start, 1, steps, steps))
    return lower_end(krylov.values, krylov.norms)


class Filter:
    """One pass over `ritz`, which damps the interval from `low` up to its last guard.

    `degree` bounds the pass: where the guards lie too close to the wanted values for that many
    products, as inside a repeated eigenvalue, the interval ends lower.
    """

    def __init__(self, ritz: Ritz, low: float, degree: int, probes: int) -> None:
        self.ritz, self.probes = ritz, probes
        count, values = len(ritz.excess), ritz.values
        last = values[count - 1]
        low = min(low, values[-1] - 1e-3 * abs(values[-1]) - 1e-9)
        edge = values[-1]
        if probes:  # the last guard may lie far below eigenvalues that the block lacks
            edge = max((edge + last) / 2, np.median(values[count - 1 :]))
        cut = min(edge, last - (last - low) * (GAIN / 2 / degree) ** 2)
        self.crowded = cut < edge
        self.centre, self.radius = (cut + low) / 2, (cut - low) / 2
        self.points = np.append((values - self.centre) / self.radius, np.ones(probes))
        self.rates = np.arccosh(np.maximum(self.points, 1))  # growth per degree
        self.last_rate = self.rates[count - 1]

        gains = np.minimum(np.log(np.maximum(6 * ritz.excess, 1)), GAIN) * (ritz.excess > 0.5)
        wanted = np.ceil(gains / self.rates[:count]).astype(int)
        # A probe starts with about 1 / sqrt(n) of any eigenvector that the block lacks.
        probing = np.log(200 * len(ritz.vectors) ** 0.5) / self.last_rate if probes else 0
        rest = np.repeat([wanted.max(), int(np.ceil(probing))], [len(values) - count, probes])
        self.degrees = np.maximum.accumulate(np.append(wanted, rest))

    def bands(self) -> list[slice]:
        """Runs of vectors that share a degree, from the top down."""
        bands, degrees = [], self.degrees
        start = int(np.searchsorted(degrees, 1))
        while start < len(degrees):
            rest = slice(start, None)
            apart = (self.rates[start] - np.maximum(self.rates[rest], self.last_rate)) * degrees[
                rest
            ]
            wasteful = degrees[rest] > 1.3 * degrees[min(start + BAND, len(degrees)) - 1] + 1
            wasteful[-BAND // 2 :] = False
            wasteful[1:] |= degrees[rest][1:] > 2 * degrees[rest][:-1] + 10
            ends = np.flatnonzero((apart > SPREAD) | wasteful)
            stop = start + int(ends[0]) if len(ends) else len(degrees)
            bands.append(slice(start, stop))
            start = stop
        return bands

    def apply(self, matrix: Matrix, seed: int) -> Filtered:
        """The filtered vectors, followed by the filtered random probes."""
        n, width = self.ritz.vectors.shape
        doubled = matrix.product(self.centre, 2 / self.radius)
        basis = np.zeros((n, width + self.probes))
        basis[:, :width] = self.ritz.vectors
        above = np.empty((width, n), np.float32)
        done, probed = 0, True
        for band in self.bands():
            degree = int(self.degrees[band.stop - 1])
            # Vectors that would outgrow this band are taken out of it as it goes.
            outgrow = (self.rates[: band.start] - self.rates[band.stop - 1]) * degree > SPREAD
            if (needed := int(outgrow.sum())) > done:
                fresh = basis[:, done:needed].T.astype(np.float32)
                above[done:needed], done = orthonormal(fresh, above[:done]), needed
            forcing = np.empty((n, band.stop - band.start), np.float32)
            known = slice(band.start, min(band.stop, width))
            sizes = np.ones(forcing.shape[1])
            held = len(sizes[: max(0, known.stop - known.start)])
            sizes[:held] = self.ritz.norms[known] + 1e-30
            vectors = np.ascontiguousarray(self.ritz.vectors[:, known])
            if held:
                residuals = matrix @ vectors
                vectors = vectors * self.ritz.values[known]
                residuals -= vectors
                np.divide(residuals, sizes[:held], out=forcing[:, :held])
                del residuals
            del vectors
            forcing[:, held:] = random_rows(len(sizes) - held, n, np.float32, seed).T
            forcing[:, held:] *= (12 / n) ** 0.5
            sizes[:held] /= self.radius
            change, growth, whole = self._recur(doubled, forcing, sizes, band, above[:needed])
            probed &= whole
            for rows in row_chunks(change):
                basis[rows, band] = basis[rows, band] * growth + change[rows] * sizes
        return Filtered(basis, probed)

    def _recur(
        self,
        doubled: Product,
        forcing: np.ndarray,
        sizes: np.ndarray,
        band: slice,
        above: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray, bool]:
        """z over `sizes` and T(theta), at the band's degree or, if z runs away, before it."""
        degree, points = int(self.degrees[band.stop - 1]), self.points[band]
        period = int(np.clip(DEFLATION / max(self.rates[0], 1e-9), 1, 25))
        if len(above):
            forcing -= above.T @ (above @ forcing)
        previous, change = np.zeros_like(forcing), forcing.copy()
        before, growth = np.ones(len(points)), points
        chunks = row_chunks(forcing)
        for step in range(1, degree):
            report("Refining eigenvectors", step / degree)
            if step % period == 0:
                expected = np.maximum(np.abs(growth), np.cosh(step * self.last_rate))
                if (column_norms(change) * sizes > RUNAWAY * expected * step).any():
                    return change, growth, False
                if len(above):
                    change -= above.T @ (above @ change)
                    previous -= above.T @ (above @ previous)
            following = doubled(change)
            push = (2 * growth).astype(np.float32)
            for rows in chunks:
                part = following[rows]
                part -= previous[rows]
                part += forcing[rows] * push
            previous, change = change, following
            before, growth = growth, 2 * points * growth - before
        if len(above):
            change -= above.T @ (above @ change)
        return change, growth, True
