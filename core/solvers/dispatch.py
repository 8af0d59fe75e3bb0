"""One connected graph followed along eps: the choice of method, and the use of earlier solves."""

from functools import partial

from .chebyshev import NEAR, refined
from .dense import dense_pairs
from .interpolation import History, Solve
from .lanczos import WIDE_BLOCK, Hint, top_by_lanczos
from .matrix import Family, Matrix
from .rayleigh_ritz import Pairs, Ritz, column_norms, has_cluster, rayleigh_ritz
from .shift_invert import LONGEST_FACTORIZATION, top_by_inverse, window
from .spectral_transforms import factor_width

FAMILIAR = 0.3  # a vector with less of its length in the span of the nearest solve is new


class Dispatcher:
    """Finds the `count` most wanted pairs of a family's matrices."""

    def __init__(self, family: Family, count: int, near: float | None) -> None:
        self.family, self.count, self.near = family, min(count, family.n), near
        self.history = History(family, self.count)
        self.by_inverse: bool | None = None

    def solve(self, matrix: Matrix, eps: float) -> Pairs:
        """The pairs of `matrix`, which is the family's at eps, in the form's own scale."""
        unit = matrix.terms.unit
        near = None if self.near is None else self.near / unit
        if matrix.n <= min(500 + 5 * self.count, 250 + 15 * self.count):  # where LAPACK wins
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
        drift = distance * self.family.drift_rate(matrix, used[0].last)
        if ritz.converged and used[0].edge / unit + drift < ritz.values[self.count - 1]:
            history.trust = min(1, 1.1 * history.trust)
            return ritz
        if len(used) > 2:
            history.trust *= 0.7 if ritz.excess.max() < 2 else 0.4
        return None

    def _iterated(self, matrix: Matrix, eps: float) -> Ritz | None:
        """The checked pairs, or None where a factorization proves the cheaper way."""
        count, unit, history = self.count, matrix.terms.unit, self.history
        used = history.around(eps, 3)
        hint = Hint(history.mixtures(used, eps, WIDE_BLOCK), used[0].steps) if used else None
        found = top_by_lanczos(matrix, count, hint)
        ritz = rayleigh_ritz(matrix, found.basis, count, found.basis.shape[1], rough=True)
        # Random probes are needed wherever Lanczos may have missed a wanted eigenvalue.
        probe = not found.copies or ritz.excess.max() > NEAR
        probe = probe or has_cluster(
            ritz.values[: ritz.crowd(count)], found.copies, ritz.resolution(count)
        )
        if found.hinted:  # its one random vector finds only one copy of anything new
            probe |= column_norms(used[0].vectors.T @ found.basis[:, :count]).min() <= FAMILIAR
        low, steps = found.low, found.steps
        del found
        checked = refined(matrix, ritz, low, probe, partial(self._factor, matrix))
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
