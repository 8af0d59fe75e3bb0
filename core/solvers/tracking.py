"""One connected graph followed along eps: the choice of method, and starts from earlier solves."""

from dataclasses import dataclass

import numpy as np

from .dense import dense_pairs
from .filtering import Filter, estimate_lower_end, lower_end
from .lanczos import lanczos, random_rows
from .matrix import Family, Matrix
from .ritz import Pairs, Ritz, allowance, may_hide_copies, not_converged, rayleigh_ritz
from .shifting import LONGEST_FACTORIZATION, top_by_inverse, window
from .transforms import factor_width

HISTORY_BYTES = 128 * 2**20  # but always one solve
HISTORY_SOLVES = 8
SINGLE_PRECISION = 2e-7  # the least residual worth asking of it
FIRST_DEGREE, TRUSTED_DEGREE, LAST_DEGREE = 40, 400, 40_000
PASSES = 60
PROBES = 2


@dataclass(frozen=True)
class _Solve:
    """What an earlier solve left. Values are those of the form, not divided by its unit."""

    eps: float
    frame: np.ndarray  # spans its block, turned to match the solve before it
    low: float
    edge: float  # above every eigenvalue outside the block


class Tracker:
    """Finds the `count` most wanted pairs of a family's matrices."""

    def __init__(self, family: Family, count: int, near: float | None) -> None:
        self.family, self.count, self.near = family, min(count, family.n), near
        self.history: list[_Solve] = []  # the most recently used last
        self.by_inverse: bool | None = None

    @property
    def nbytes(self) -> int:
        return sum(solve.frame.nbytes for solve in self.history)

    def solve(self, matrix: Matrix, eps: float) -> Pairs:
        """The pairs of `matrix`, which is the family's at eps, in the form's own scale."""
        unit = matrix.terms.unit
        near = None if self.near is None else self.near / unit
        if matrix.n <= 500 + 5 * self.count:
            pairs = dense_pairs(matrix.toarray(), self.count, near)
        elif near is not None:
            pairs = window(matrix, self.count, near)
        else:
            if self.by_inverse is None:
                self.by_inverse = _is_mesh(matrix)
            ritz = None if self.by_inverse else self._by_polynomials(matrix, eps)
            pairs = top_by_inverse(matrix, self.count) if ritz is None else ritz.pairs
        return Pairs(pairs.values * unit, pairs.vectors, pairs.errors * unit)

    def _by_polynomials(self, matrix: Matrix, eps: float) -> Ritz | None:
        """The checked pairs, or None where a factorization proves the cheaper way."""
        count, unit = self.count, matrix.terms.unit
        used = self._neighbours(eps)
        ritz = None
        if used:
            nearest = used[0]
            ritz = rayleigh_ritz(matrix, self._predict(used, eps), count, nearest.frame.shape[1])
            drift = self.family.drift(matrix, eps, nearest.eps)
            # An eigenvalue from outside the block may have risen past the wanted ones.
            probes = PROBES * int(nearest.edge / unit + drift >= ritz.values[count - 1])
            if ritz.converged and not probes:
                return ritz
            low = nearest.low / unit - drift
            if drift > 0.02 * (ritz.values[-1] - low):
                low = estimate_lower_end(matrix, 12)
            if np.median(ritz.norms) > 0.05 * (ritz.values[-1] - low):
                ritz, used = None, []
        margin = 30.0 if used else 3.0  # later couplings start from this one, so overshoot
        if ritz is None:
            ritz, low, probes = _from_nothing(matrix, count)

        degree, worst = FIRST_DEGREE, np.inf
        for attempt in range(PASSES):
            if ritz.converged and not probes:
                self._remember(eps, ritz, low * unit, unit, used)
                return ritz
            if attempt in (2, 6):
                low = min(low, estimate_lower_end(matrix, 15 * attempt))
            if ritz.excess.max() > max(1, worst / 30):  # the last pass did little
                degree = min(3 * degree, LAST_DEGREE)
                if degree > TRUSTED_DEGREE / 2 and self._inverse_is_cheaper(matrix, degree):
                    self.by_inverse = True
                    return None
            worst = ritz.excess.max()
            step = Filter(ritz, low, max(degree, TRUSTED_DEGREE), margin, probes)
            if step.crowded:
                step = Filter(ritz, low, degree, margin, probes)
            filtered, width = step.apply(matrix, seed=attempt + 1), len(ritz.values)
            before = ritz.values[:count] + ritz.norms[:count]
            del step, ritz
            ritz = rayleigh_ritz(matrix, filtered.basis, count, width)
            if probes:
                rose = (ritz.values[:count] > before + 1e-12).any()
                probes = min(4 * probes, width) if rose or not filtered.probed else 0
            del filtered
        raise not_converged()

    def _inverse_is_cheaper(self, matrix: Matrix, degree: int) -> bool:
        width = factor_width(matrix)
        operations = matrix.n * width**2
        solves = 20 * self.count * matrix.n * width
        products = 4 * degree * (self.count + 10) * matrix.cost
        return operations < LONGEST_FACTORIZATION and operations + solves < products

    def _position(self, eps: float) -> float:
        """The coupling's share of the weight: the eigenvectors are smoother in it than in eps."""
        within, between = (float(sums.max()) for sums in self.family.row_sums)
        return eps * between / (within + eps * between)

    def _neighbours(self, eps: float) -> list[_Solve]:
        """The nearest earlier solves, as many as extrapolate steadily to eps."""
        here = self._position(eps)
        used = sorted(self.history, key=lambda solve: abs(self._position(solve.eps) - here))[:3]
        while len(used) > 1 and not np.abs(self._weights(used, eps)).sum() < 100:
            used.pop()
        self.history = [s for s in self.history if all(s is not u for u in used)] + used[::-1]
        return used

    def _weights(self, used: list[_Solve], eps: float) -> np.ndarray:
        """Lagrange's."""
        known = np.array([self._position(solve.eps) for solve in used])
        with np.errstate(divide="ignore", invalid="ignore"):
            ratios = (self._position(eps) - known) / (known[:, None] - known)
            np.fill_diagonal(ratios, 1)
            return ratios.prod(axis=1)

    def _predict(self, used: list[_Solve], eps: float) -> np.ndarray:
        weights = self._weights(used, eps)
        frame = weights[0] * used[0].frame
        for weight, solve in zip(weights[1:], used[1:], strict=True):
            frame += weight * solve.frame
        return frame

    def _remember(
        self, eps: float, ritz: Ritz, low: float, unit: float, used: list[_Solve]
    ) -> None:
        frame = ritz.vectors
        if used:
            left, _, right = np.linalg.svd(frame.T @ used[0].frame)
            frame = frame @ (left @ right)
        edge = (ritz.values + ritz.norms)[self.count - 1 :].min() * unit
        history = [solve for solve in self.history if used and solve.eps != eps]
        room = max(1, min(HISTORY_SOLVES, HISTORY_BYTES // frame.nbytes))
        self.history = [*history, _Solve(eps, frame, low, edge)][-room:]


def _is_mesh(matrix: Matrix) -> bool:
    """Whether the graph is no thicker than a plane: slow for polynomials, and quick to factor."""
    return matrix.cost < 16 * matrix.n and factor_width(matrix) < 1.5 * matrix.n**0.5


def _from_nothing(matrix: Matrix, count: int) -> tuple[Ritz, float, int]:
    """Single-precision Lanczos: the pairs, the spectrum's lower end, and the probes needed."""
    block = 2 if count < 30 else 8
    width = count + max(10, count // 4)
    keep = width + block
    capacity = 2 * keep + 16 * block + 20
    single = matrix.mapped(0, 1)
    start = random_rows(block, matrix.n, np.float32)
    low = 0.0
    for krylov in lanczos(single.__matmul__, start, keep, capacity, 2 * count + 6 * block):
        values, norms = krylov.values, krylov.norms
        low = min(low, lower_end(values, norms))
        allowed, _ = allowance(values[:width], norms[:width], count)
        floor = SINGLE_PRECISION * np.abs(values).max()
        if (norms[:count] <= np.maximum(allowed / 2, floor)).all() or krylov.depth >= 400:
            break
    # A few guards do where the eigenvalues fall away quickly.
    clear = values[count - 1] - values[:width] > 0.06 * (values[count - 1] - low)
    width = max(count + 8, int(np.argmax(clear))) if clear.any() else width
    basis = krylov.vectors(width)
    del krylov, single
    ritz = rayleigh_ritz(matrix, basis, count, width)
    suspect = may_hide_copies(-ritz.values[:count], block, 10 * floor)
    return ritz, low, PROBES * int(suspect or not ritz.converged)
