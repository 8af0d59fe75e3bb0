"""How many eigenvalues lie in each part of the spectrum, and on which nodes, without eigenvectors.

Let the weights `w_b(lambda)` of some windows b sum to 1, and let z have random signs. The square of
`sqrt(w_b)(A) z` on node i then has the mean `rho_i = sum_j w_b(lambda_j) u_ij^2`, which is the
window's local density. One Chebyshev recurrence on z serves all the windows, as in the kernel
polynomial method. That method multiplies `w_b(A) z` by z instead, which leaves the noise of every
eigenvector on every node. A square keeps a localized window's noise on its own nodes.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import fft, linalg, special

from ..errors import ConvergenceError
from ..progress import report
from .krylov import random_rows
from .matrix import Matrix
from .strips import Strip
from .tall import pieces
from .threads import one_numpy_thread, shared_out

SPREAD = 0.6  # a window's standard deviation, in widths; narrower ones would not sum evenly
STEPS_A_WINDOW = 2  # Chebyshev terms; the first one left out is under 1e-3 of the largest
SCOUTING_STEPS = 40  # of Lanczos, to find the ends of the spectrum
MARGIN = 0.03  # of the spectrum's width, for eigenvalues beyond those that were scouted
EXHAUSTED = 1e-6  # a Lanczos vector this short is rounding: there are no more distinct values
MOST_BYTES = 1_800_000_000  # for the matrix, the density, and the terms of one block of probes
ENTRY_BYTES = 24  # for each entry of the matrix, which is held as it is, shifted, and in strips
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

    @one_numpy_thread()
    def __init__(self, matrix: Matrix, linked: np.ndarray, windows: int, seed: int) -> None:
        # Only a copy in single precision is kept. A large constant on the diagonal would use up its
        # digits, so the mean eigenvalue is taken out first.
        self.origin = float(matrix.trace() / linked.sum())
        self.matrix, self.linked, self.seed = matrix.shifted(self.origin, 1), linked, seed
        low, high = (self.origin + end for end in _extreme_values(self.matrix, linked))
        if matrix.terms.trivial is not None:
            high = matrix.terms.top
        room = MARGIN * max(high - low, 1e-4)
        self.windows = Windows(min(low, high - room), high, windows)
        self._expand(low - room, high + room)
        self.probes = 0
        self._counts = np.zeros(windows)
        self._density = np.zeros((windows, matrix.n), np.float32)
        # The products of each probe with itself, which would bias a square of the sums.
        self._own_totals, self._own_squares = np.zeros((2, windows))
        self._totals, self._squares = np.zeros((2, windows))

    @property
    def block(self) -> int:
        """How many probes are best added at once."""
        left = MOST_BYTES - self._density.nbytes - int(ENTRY_BYTES * self.matrix.cost)
        room = max(1, left // (4 * self.matrix.n * self._series.shape[1]))
        return min(WIDEST_BLOCK, 1 << (room.bit_length() - 1))

    @property
    def counts(self) -> np.ndarray:
        """How many eigenvalues lie in each window."""
        return self._counts * (self.linked.sum() / self._counts.sum())

    @property
    def nodes(self) -> np.ndarray:
        """`(sum rho)^2 / sum rho^2` for each window, from all pairs of different probes."""
        return (self._totals**2 - self._own_totals) / np.maximum(
            self._squares - self._own_squares, 1e-300
        )

    @one_numpy_thread()
    def add(self, probes: int) -> None:
        """Filter this many more random vectors, and add them to the sums."""
        # They need a stream of their own, as the graph may have been drawn by `default_rng(seed)`.
        random = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=[self.probes]))
        signs = random.integers(2, size=(self.matrix.n, probes), dtype=np.int8) * 2 - 1
        signs *= self.linked[:, None]
        terms = self._terms(signs)
        if terms is None:  # an eigenvalue lies outside the interval, so the widest one is taken
            self._expand(-1, 1)
            if (terms := self._terms(signs)) is None:
                raise ConvergenceError("The spectrum could not be scanned.", None)
        runs = pieces(self.matrix.n, terms.size * self.windows.count)
        sums = np.sum(shared_out(partial(self._gather, terms), runs), axis=0)
        self._counts += sums[0]
        self._own_squares += sums[1]
        self._squares = sums[2]
        self._totals += sums[3:].sum(axis=0)
        self._own_totals += (sums[3:] ** 2).sum(axis=0)
        self.probes += probes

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
        self._doubled = self.matrix.shifted(centre - self.origin, 2 / radius)

    def _terms(self, signs: np.ndarray) -> np.ndarray | None:
        """`T_k(A) signs` for every k, (steps, n, probes); None if an eigenvalue lies outside."""
        terms = np.empty((self._series.shape[1], *signs.shape), np.float32)
        terms[0] = signs

        def advance(step: int, strip: Strip) -> None:
            out = terms[step, strip.rows]
            with np.errstate(over="ignore", invalid="ignore"):
                doubled = self._doubled.rows_times(strip, terms[step - 1])
                if step == 1:
                    np.multiply(doubled, 0.5, out=out)
                else:
                    np.subtract(doubled, terms[step - 2, strip.rows], out=out)

        for step in range(1, len(terms)):
            report("Scanning the spectrum")
            shared_out(partial(advance, step), self._doubled.strips)
        # On the interval no Chebyshev polynomial passes 1.
        bounded = np.vdot(terms[-1], terms[-1]) <= 1.05 * np.count_nonzero(signs)
        return terms if bounded else None

    def _gather(self, terms: np.ndarray, nodes: slice) -> np.ndarray:
        """Add these nodes' squares to the density, and return their sums, (3 + probes, windows).

        The rows are the counts, the squares of single probes, those of the density, and then each
        probe's total.
        """
        steps, _, probes = terms.shape
        stretch, count = self.matrix.stretch, self.windows.count
        sums, ones = np.zeros((3 + probes, count)), np.ones(max(CHUNK, probes), np.float32)
        for start in range(nodes.start, nodes.stop, rows := max(CHUNK // probes, 1)):
            part = slice(start, min(start + rows, nodes.stop))
            squares = self._series @ terms[:, part].reshape(steps, -1)
            squares *= squares
            sums[0] += squares @ ones[: squares.shape[1]]
            # The walk shows its vectors stretched, and their nodes are counted as they are shown.
            if stretch is not None:
                squares *= np.repeat((stretch[part] ** 2).astype(np.float32), probes)
            density = self._density[:, part]
            density += (squares.reshape(-1, probes) @ ones[:probes]).reshape(count, -1)
            sums[1] += np.vecdot(squares, squares)
            sums[2] += np.vecdot(density, density)
            sums[3:] += (ones[: density.shape[1]] @ squares.reshape(count, -1, probes)).T
        return sums


def _extreme_values(matrix: Matrix, linked: np.ndarray) -> tuple[float, float]:
    """Estimates of the least and the largest eigenvalue by plain Lanczos. They err inwards.

    Without a basis to keep orthogonal, rounding makes copies of values, which do not move the ends.
    """
    matrix = replace(matrix)  # the layout that single vectors need is then dropped with this copy
    vector = (random_rows(1, matrix.n, np.float32) * linked).T
    vector /= np.linalg.norm(vector)
    before = np.zeros_like(vector)
    diagonal, beside = [], [0.0]
    for _ in range(SCOUTING_STEPS):
        report("Scanning the spectrum")
        image = matrix @ vector - beside[-1] * before
        diagonal.append(float(np.vdot(vector, image)))
        image -= diagonal[-1] * vector
        beside.append(float(np.linalg.norm(image)))
        if beside[-1] < EXHAUSTED:
            break
        before, vector = vector, image / beside[-1]
    values = linalg.eigvalsh_tridiagonal(diagonal, beside[1:-1])
    return float(values[0]), float(values[-1])
