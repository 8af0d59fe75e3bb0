"""How many eigenvalues lie in each part of the spectrum, and on which nodes, without eigenvectors.

Let the weights `w_b(lambda)` of some windows b sum to 1, and let z have random signs. The square of
`sqrt(w_b)(A) z` on node i then has the mean `rho_i = sum_j w_b(lambda_j) u_ij^2`, which is the
window's local density. One Chebyshev recurrence on z serves all the windows, as in the kernel
polynomial method. That method multiplies `w_b(A) z` by z instead, which leaves the noise of every
eigenvector on every node. A square keeps a localized window's noise on its own nodes.
"""

from dataclasses import dataclass

import numpy as np
from scipy import fft, special

from ..errors import ConvergenceError
from ..progress import report
from .krylov import scout
from .matrix import NARROW, Matrix

SPREAD = 0.6  # a window's standard deviation, in widths; narrower ones would not sum evenly
STEPS_A_WINDOW = 2  # Chebyshev terms; the first that is left out is under 1e-3 of the largest
SCOUTING_STEPS = 24
MARGIN = 0.02  # of the spectrum's width, for eigenvalues beyond those that were scouted
TERMS_BYTES = 2**29  # for the terms of the probes that are multiplied together
WIDEST_BLOCK = 16  # probes; they fill a cache line in single precision
CHUNK = 2048  # entries of each term that are combined at once, so that the sums stay in the cache


@dataclass(frozen=True)
class Windows:
    """`count` windows of one width, from `low` to `high`. Neighbours overlap, like bell curves."""

    low: float
    high: float
    count: int

    @property
    def width(self) -> float:
        return (self.high - self.low) / self.count

    @property
    def edges(self) -> np.ndarray:
        return np.linspace(self.low, self.high, self.count + 1)

    @property
    def middles(self) -> np.ndarray:
        return self.low + self.width * (np.arange(self.count) + 0.5)

    def weights(self, values: np.ndarray) -> np.ndarray:
        """How much each value counts in each window, (count, values). Columns sum to 1."""
        distances = (values - self.middles[:, None]) / (SPREAD * self.width)
        return special.softmax(-(distances**2) / 2, axis=0)


class LocalDensity:
    """Running sums over random probes. Values are those of the matrix, within [-1, 1].

    A call that is cancelled leaves the sums as they were.
    """

    def __init__(self, matrix: Matrix, linked: np.ndarray, windows: int, seed: int) -> None:
        self.matrix, self.linked, self.seed = matrix, linked, seed
        outline = scout(matrix, min(SCOUTING_STEPS, matrix.n // 2))
        low, high = outline.values[-1], outline.values[0]
        if matrix.terms.trivial is not None:
            high = matrix.terms.top
        room = MARGIN * max(high - low, 1e-4)
        self.windows = Windows(min(low, high - room), high, windows)
        self._expand(low - outline.norms[-1] - room, high + outline.norms[0] + room)
        self.probes = 0
        self._counts = np.zeros(windows)
        self._density = np.zeros((windows, matrix.n), np.float32)
        # The products of each probe with itself, which would bias a square of the sums.
        self._own_totals, self._own_squares = np.zeros((2, windows))
        self._totals, self._squares = np.zeros((2, windows))

    @property
    def block(self) -> int:
        """How many probes are best added at once."""
        room = TERMS_BYTES // (4 * self.matrix.n * self._series.shape[1])
        return 1 if room < NARROW else min(WIDEST_BLOCK, 1 << (room.bit_length() - 1))

    @property
    def counts(self) -> np.ndarray:
        """The eigenvalues in each window."""
        return self._counts * (self.linked.sum() / self._counts.sum())

    @property
    def nodes(self) -> np.ndarray:
        """`(sum rho)^2 / sum rho^2` for each window, from all pairs of different probes."""
        return (self._totals**2 - self._own_totals) / np.maximum(
            self._squares - self._own_squares, 1e-300
        )

    def add(self, probes: int) -> None:
        random = np.random.default_rng([self.seed, self.probes])
        signs = random.integers(2, size=(self.matrix.n, probes), dtype=np.int8) * 2 - 1
        signs *= self.linked[:, None]
        terms = self._terms(signs)
        if terms is None:  # an eigenvalue lies outside the interval, so take the certain one
            self._expand(-1, 1)
            if (terms := self._terms(signs)) is None:
                raise ConvergenceError("The spectrum could not be scanned.", None)
        self._gather(terms)

    def _expand(self, low: float, high: float) -> None:
        """Find the Chebyshev series of the windows' roots, on an interval that holds all values."""
        low, high = max(low, -1) - 1e-6, min(high, self.matrix.terms.top) + 1e-6
        centre, radius = (low + high) / 2, (high - low) / 2
        steps = int(np.ceil(STEPS_A_WINDOW * 2 * radius / self.windows.width))
        steps = min(steps, 2 * STEPS_A_WINDOW * self.windows.count)
        points = np.cos(np.pi * (np.arange(4 * steps) + 0.5) / (4 * steps))
        series = fft.dct(np.sqrt(self.windows.weights(centre + radius * points))) / len(points)
        series[:, 0] /= 2
        self._series = series[:, :steps].astype(np.float32)
        self._doubled = self.matrix.product(centre, 2 / radius)

    def _terms(self, signs: np.ndarray) -> np.ndarray | None:
        """`T_k(A) signs` for every k, (steps, n, probes); None if they grow."""
        terms = np.empty((self._series.shape[1], *signs.shape), np.float32)
        terms[0] = signs
        np.multiply(self._doubled(terms[0]), 0.5, out=terms[1])
        with np.errstate(over="ignore", invalid="ignore"):
            for step in range(2, len(terms)):
                report("Scanning the spectrum")
                np.subtract(self._doubled(terms[step - 1]), terms[step - 2], out=terms[step])
            # On the interval no Chebyshev polynomial passes 1.
            bounded = np.vdot(terms[-1], terms[-1]) <= 1.05 * np.count_nonzero(signs)
        return terms if bounded else None

    def _gather(self, terms: np.ndarray) -> None:
        steps, n, probes = terms.shape
        stretch, count = self.matrix.stretch, self.windows.count
        shown = np.ones(n, np.float32) if stretch is None else (stretch**2).astype(np.float32)
        totals, ones = np.zeros((count, probes)), np.ones(probes, np.float32)
        self._squares[:] = 0
        for start in range(0, n, rows := max(CHUNK // probes, 1)):
            part = slice(start, start + rows)
            squares = self._series @ terms[:, part].reshape(steps, -1)
            squares *= squares
            self._counts += squares @ np.ones(squares.shape[1], np.float32)
            # The walk shows its vectors stretched, and their nodes are counted as they are shown.
            if stretch is not None:
                squares *= np.repeat(shown[part], probes)
            self._own_squares += np.vecdot(squares, squares)
            by_probe = squares.reshape(count, -1, probes)
            totals += np.ones(by_probe.shape[1], np.float32) @ by_probe
            density = self._density[:, part]
            density += (squares.reshape(-1, probes) @ ones).reshape(count, -1)
            self._squares += np.vecdot(density, density)
        self._totals += totals.sum(axis=1)
        self._own_totals += (totals**2).sum(axis=1)
        self.probes += probes
