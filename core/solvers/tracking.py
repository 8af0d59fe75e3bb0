"""One connected graph followed along eps: the choice of method, and the use of earlier solves."""

from functools import partial

from .dense import dense_pairs
from .finishing import finished
from .history import History, Solve
from .matrix import Family, Matrix
from .ritz import Pairs, Ritz, column_norms, has_cluster, rayleigh_ritz
from .shifting import LONGEST_FACTORIZATION, top_by_inverse, window
from .starting import Hint, Start, lanczos_start
from .transforms import factor_width


class Tracker:
    """Finds the `count` most wanted pairs of a family's matrices."""

    def __init__(self, family: Family, count: int, near: float | None) -> None:
        self.family, self.count, self.near = family, min(count, family.n), near
        self.history = History(family, self.count)
        self.by_inverse: bool | None = None

    def solve(self, matrix: Matrix, eps: float) -> Pairs:
        """The pairs of `matrix`, which is the family's at eps, in the form's own scale."""
        unit = matrix.terms.unit
        near = None if self.near is None else self.near / unit
        if matrix.n <= min(500 + 5 * self.count, 250 + 15 * self.count):
            pairs = dense_pairs(matrix.toarray(), self.count, near)
        elif near is not None:
            pairs = window(matrix, self.count, near)
        else:
            if self.by_inverse is None:
                self.by_inverse = _is_mesh(matrix)
            ritz = None
            if not self.by_inverse:
                ritz = self._interpolated(matrix, eps) or self._iterated(matrix, eps)
            pairs = top_by_inverse(matrix, self.count) if ritz is None else ritz.pairs
        return pairs[0] * unit, pairs[1]

    def _interpolated(self, matrix: Matrix, eps: float) -> Ritz | None:
        """The pairs from solves on either side of eps, if they pass the check."""
        history, unit = self.history, matrix.terms.unit
        if (ahead := history.ahead(matrix, eps)) is not None:
            self._iterated(self.family.at(ahead), ahead)
        if not history.spans(eps):
            return None
        used = history.around(eps)
        distance = abs(eps - used[0].eps)
        if distance > history.reach(matrix, eps, used[0]):
            return None
        basis = history.interpolate(used, eps)
        ritz = rayleigh_ritz(matrix, basis, self.count, basis.shape[1], rough=True)
        # Residuals cannot show an eigenvalue that rose from outside the basis; this bound does.
        highest_missed = used[0].edge / unit + distance * self.family.drift_rate(
            matrix, used[0].last
        )
        if ritz.converged and highest_missed < ritz.values[self.count - 1]:
            history.trust = min(1, 1.1 * history.trust)
            return ritz
        if len(used) > 2:
            history.trust *= 0.7 if ritz.excess.max() < 2 else 0.4
        return None

    def _iterated(self, matrix: Matrix, eps: float) -> Ritz | None:
        """The checked pairs, or None where a factorization proves the cheaper way."""
        count, unit, history = self.count, matrix.terms.unit, self.history
        used = history.around(eps, 3)
        hint = Hint(lambda rows: history.mixtures(used, eps, rows), used[0].steps) if used else None
        start = lanczos_start(matrix, count, hint)
        ritz = rayleigh_ritz(matrix, start.basis, count, start.basis.shape[1], rough=True)
        probe, low, steps = not _is_complete(start, ritz, used), start.low, start.steps
        del start
        checked = finished(matrix, ritz, low, probe, partial(self._factor, matrix))
        if checked is None:
            self.by_inverse = True
        else:
            history.add(Solve.of(checked, eps, unit, steps))
        return checked

    def _factor(self, matrix: Matrix, degree: int) -> bool:
        """Whether shift and invert costs less than a few filters of this degree."""
        width = factor_width(matrix)
        operations = matrix.n * width**2
        solves = 20 * self.count * matrix.n * width
        products = 4 * degree * (self.count + 10) * matrix.cost
        return operations < LONGEST_FACTORIZATION and operations + solves < products


def _is_mesh(matrix: Matrix) -> bool:
    """Whether the graph is no thicker than a plane: slow for polynomials, and quick to factor."""
    return matrix.cost < 16 * matrix.n and factor_width(matrix) < 1.5 * matrix.n**0.5


def _is_complete(start: Start, ritz: Ritz, used: list[Solve]) -> bool:
    """Whether Lanczos can have missed no wanted eigenvalue, so that no random probes are needed."""
    count = len(ritz.excess)
    if not start.converged or ritz.excess.max() > 1e3:
        return False
    if has_cluster(
        ritz.values[: ritz.crowd(count)], start.block - start.hinted, ritz.resolution(count)
    ):
        return False
    # A hinted start has one random vector, which finds only one copy of anything new.
    return not start.hinted or column_norms(used[0].vectors.T @ start.basis[:, :count]).min() > 0.3
