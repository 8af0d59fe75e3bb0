"""One connected graph followed along eps: the choice of method, and the use of earlier solves."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial

import numpy as np

from ..errors import ConvergenceError
from .chebyshev import NEAR, refined
from .dense import dense_pairs
from .interpolation import History, Solve
from .isolation import cancellable
from .krylov import Krylov, scout
from .lanczos import GUARDS, HINTED_BLOCK, WIDE_BLOCK, Hint, converged_ranks, top_by_lanczos
from .matrix import Family, Matrix
from .rayleigh_ritz import Pairs, Ritz, column_norms, has_cluster, rayleigh_ritz
from .shift_invert import LONGEST_FACTORIZATION, top_by_inverse, window
from .spectral_transforms import factor_width, flat_separator
from .threads import one_numpy_thread

FAMILIAR = 0.3  # a vector with less of its length in the span of the nearest solve is new
SLIVER = 5e-4  # the wanted share of the spectrum, under which preconditioning beats polynomials
BAND_LENGTHS = 8  # widths for each wanted pair; a polynomial's degree grows with them
DENSE_DEGREE = 50
END_STEPS = 20  # of Lanczos, to tell a window inside the spectrum from one at its end
# Past these sizes, one call that cannot be cancelled may take a second.
LONG_DENSE = 1500  # rows
LONG_FACTORIZATION = 2e9  # operations
LONG_FLAT = 700_000  # entries of a flat graph, to be factored
LONG_BLOCK = 4e9  # operations in one product with all the vectors

Early = Callable[[Pairs], None]


class Dispatcher:
    """Finds the `count` most wanted pairs of a family's matrices.

    The last of them only tells whether the one before is repeated. Where it plainly is not, that
    last pair may be rough.
    """

    def __init__(self, family: Family, count: int, near: float | None) -> None:
        self.family, self.count, self.near = family, min(count, family.n), near
        self.history = History(family, self.count - 1)
        self.by_factors: bool | None = None
        self.separator: int | None = None  # of a flat graph
        self.by_gradients = True  # until they fail

    def solve(self, matrix: Matrix, eps: float, early: Early | None = None) -> Pairs:
        """The pairs of `matrix`, which is the family's at eps, in the form's own scale.

        Where Lanczos finds the first pairs well before the rest, `early` is given them, checked.
        """
        unit, count = matrix.terms.unit, self.count
        near = None if self.near is None else self.near / unit
        is_dense = matrix.n <= min(500 + 5 * count, 250 + 15 * count)  # where LAPACK wins
        # Only a long call to LAPACK gains from BLAS's threads. Other work is shared out by pieces.
        with nullcontext() if is_dense and matrix.n > LONG_DENSE else one_numpy_thread():
            if is_dense:
                pairs = cancellable(matrix.n > LONG_DENSE, dense_pairs, matrix, count, near)
            elif near is not None:
                pairs = self._at_an_end(matrix, eps, near) or cancellable(
                    self._is_long_to_factor(matrix), window, matrix, count, near
                )
            else:
                scaled = early and (lambda pairs: early((pairs[0] * unit, pairs[1])))
                pairs = self._top(matrix, eps, scaled)
        return pairs[0] * unit, pairs[1]

    def _at_an_end(self, matrix: Matrix, eps: float, near: float) -> Pairs | None:
        """A window at either end of a plain matrix: the top of it, or of its negative.

        That needs no factors, and is often a hundred times as fast.
        """
        family = self.family
        if not family.operator.takes_signs:
            return None
        outline = scout(matrix, END_STEPS).values
        if outline[-1] < near < outline[0]:
            return None
        if (sign := 1 if near >= outline[0] else -1) < 0:
            family = Family(-family.within, -family.between, family.operator)
            matrix = replace(family.at(eps), exacting=matrix.exacting)
        values, vectors = Dispatcher(family, self.count, None)._top(matrix, eps, None)
        # All other eigenvalues lie beyond the last of these, which must itself be the farthest.
        nearest = sign * near >= (values.max() + values.min()) / 2
        return (sign * values, vectors) if nearest else None

    def _top(self, matrix: Matrix, eps: float, early: Early | None) -> Pairs:
        count = self.count
        if self.by_factors is None:
            crowds = _may_crowd(matrix, count)
            self.separator = flat_separator(matrix) if crowds else None
            self.by_factors = (
                self.separator is not None
                or _is_thin(matrix)
                or (crowds and _is_long_band(matrix, count))
            )
        if not self.by_factors and self.by_gradients and _is_sliver(matrix, count):
            with suppress(ConvergenceError):
                long = _has_long_blocks(matrix, count) or matrix.cost > 10 * LONG_FLAT
                return cancellable(long, top_by_inverse, matrix, count, False)
            self.by_gradients = False
        if not self.by_factors:
            if ritz := self._interpolated(matrix, eps) or self._iterated(matrix, eps, early):
                return ritz.values[:count], ritz.vectors[:, :count]
            self.by_factors = True
        return cancellable(self._is_long_to_factor(matrix), top_by_inverse, matrix, count)

    def _is_long_to_factor(self, matrix: Matrix) -> bool:
        if _has_long_blocks(matrix, self.count) or matrix.entries.nnz > LONG_FLAT:
            return True
        if self.separator is not None:
            return self.separator > LONG_DENSE
        return matrix.n * factor_width(matrix) ** 2 > LONG_FACTORIZATION

    def _interpolated(self, matrix: Matrix, eps: float) -> Ritz | None:
        """The pairs from solves on either side of eps, if they pass the check."""
        history, unit, count = self.history, matrix.terms.unit, self.count - 1
        if (ahead := history.ahead(matrix, eps)) is not None:
            self._iterated(self.family.at(ahead), ahead)
        if not history.spans(eps):
            return None
        used = history.around(eps)
        distance = abs(eps - used[0].eps)
        if distance > history.reach(matrix, eps, used[0]):
            return None
        basis = history.interpolate(used, eps)
        ritz = rayleigh_ritz(matrix, basis, count, basis.shape[1], rough=True)
        # Residuals cannot show an eigenvalue that rose from outside the basis; this bound does.
        drift = distance * self.family.drift_rate(matrix, used[0].last)
        if (
            ritz.converged
            and ritz.ends_clear
            and used[0].edge / unit + drift < ritz.values[count - 1]
        ):
            history.trust = min(1, 1.1 * history.trust)
            return ritz
        if len(used) > 2:
            history.trust *= 0.7 if ritz.excess.max() < 2 else 0.4
        return None

    def _iterated(self, matrix: Matrix, eps: float, early: Early | None = None) -> Ritz | None:
        history, count = self.history, self.count - 1
        hint = None
        if used := history.around(eps, 3):
            hint = Hint(history.mixtures(used, eps, WIDE_BLOCK), used[0].steps, used[0].vectors)
        long = _has_long_blocks(matrix, count)
        ritz, steps = cancellable(long, _by_polynomials, matrix, count, hint, early=early)
        if ritz:
            history.add(Solve.of(ritz, eps, matrix.terms.unit, steps))
        return ritz


def _by_polynomials(
    matrix: Matrix, count: int, hint: Hint | None, early: Early | None = None
) -> tuple[Ritz | None, int]:
    """The checked pairs, or None where a factorization proves cheaper; and Lanczos's steps.

    One more pair is checked if it may be a copy of the last.
    """
    given = 1

    def hand_out(krylov: Krylov) -> None:
        """Each check costs, so it waits for half as many pairs again."""
        nonlocal given
        hinted = hint is not None and krylov.block >= HINTED_BLOCK  # it may lack a pair so far
        if early and not hinted and (ranks := converged_ranks(krylov, count)) > 1.5 * given:
            given, width = ranks, ranks + GUARDS
            ritz = rayleigh_ritz(matrix, krylov.vectors(width), ranks, width, rough=True)
            for passed in range(ranks, 1, -1):
                first = replace(ritz, excess=ritz.excess[:passed])
                if first.converged and not _may_lack_copies(first, krylov.block):
                    early(first.pairs)
                    break

    # Along eps, an exact guard lets interpolation reach further.
    found = top_by_lanczos(matrix, count + (hint is not None), hint, early and hand_out)
    ritz = rayleigh_ritz(matrix, found.basis, count, found.basis.shape[1], rough=True)
    # Random probes are needed wherever Lanczos may have missed a wanted eigenvalue.
    probe = not found.copies or ritz.excess.max() > NEAR or _may_lack_copies(ritz, found.copies)
    if hint and found.hinted:  # its one random vector finds only one copy of anything new
        probe |= column_norms(hint.vectors.T @ found.basis[:, :count]).min() <= FAMILIAR
    low, steps = found.low, found.steps
    del found
    give_up = partial(_factors_win, matrix, count)
    checked = refined(matrix, ritz, low, probe, give_up)
    if checked and not checked.ends_clear:
        ritz = rayleigh_ritz(matrix, checked.vectors, count + 1, len(checked.values))
        checked = refined(matrix, ritz, low, True, give_up)
    return checked, steps


def _may_lack_copies(ritz: Ritz, copies: int) -> bool:
    count = len(ritz.excess)
    return has_cluster(ritz.values[: ritz.crowd(count)], copies, ritz.resolution(count))


def _factors_win(matrix: Matrix, count: int, degree: int) -> bool:
    """Whether shift and invert costs less than a few filters of this degree."""
    width = factor_width(matrix)
    operations = matrix.n * width**2
    solves = 20 * count * matrix.n * width
    products = 4 * degree * (count + 10) * matrix.cost
    return operations < LONGEST_FACTORIZATION and operations + solves < products


def _may_crowd(matrix: Matrix, count: int) -> bool:
    """Whether, if the graph is flat, the wanted eigenvalues crowd against a known top.

    They do not on a few dense blocks, where they run past the crowd.
    """
    few_blocks = matrix.blocks and len(matrix.blocks.spans) < 2 * count
    return matrix.terms.trivial is not None and not few_blocks and matrix.cost < matrix.n**2 / 50


def _is_thin(matrix: Matrix) -> bool:
    """Whether the graph is nearly a tree or a narrow band, whatever its spectrum."""
    return matrix.cost < 16 * matrix.n and factor_width(matrix) < 1.5 * matrix.n**0.5


def _is_long_band(matrix: Matrix, count: int) -> bool:
    """Whether a graph too dense to look flat is still a chain, as many periods of votes are."""
    widest, degree = matrix.n / (BAND_LENGTHS * count), matrix.entries.nnz / matrix.n
    return DENSE_DEGREE < degree < 2 * widest and factor_width(matrix) < widest


def _is_sliver(matrix: Matrix, count: int) -> bool:
    """Whether single nodes, or pairs, already give `count` Rayleigh quotients close to the top."""
    if matrix.terms.trivial is None or matrix.blocks:
        return False
    if (diagonal := matrix.terms.diagonal) is not None:
        return int(np.sum(diagonal > -SLIVER)) >= count
    return int(np.sum(matrix.rest.data > 1 - SLIVER)) >= 2 * count


def _has_long_blocks(matrix: Matrix, count: int) -> bool:
    """Lanczos also solves a dense problem with three rows for each pair."""
    return count * (count * matrix.n + 4 * matrix.cost) > LONG_BLOCK or 3 * count > LONG_DENSE
