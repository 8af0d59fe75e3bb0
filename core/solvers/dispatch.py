"""The choice of method for one connected graph, and the use of its solves at other couplings."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial

import numpy as np

from ..errors import ConvergenceError
from .budget import OverBudget, dense_solve_work, limited_to
from .chebyshev import NEARLY_CONVERGED, refined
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

# LAPACK is the fastest method while the rows stay under both of these lines. Each is a number of
# rows, and a number more for each wanted pair.
LAPACK_LINES = (500, 5), (250, 15)
LARGEST_FALLBACK = 6000  # rows; up to here LAPACK takes over from an iteration that crawls

# The shapes of graph that call for shift and invert.
SPARSE_FILL = 1 / 50  # a matrix with a larger share of its entries is not tested for flatness
THIN_COST = 16  # the most work for each node, in one product, of a graph that is called thin
THIN_WIDTH = 1.5  # its largest `factor_width`, in roots of the number of nodes
BAND_LENGTH = 8  # a band is long if it has this many times its width for each wanted pair
BAND_DEGREE = 50  # a band with a lower mean degree is found by the test for flatness
SLIVER = 5e-4  # the wanted share of the spectrum, under which preconditioning beats polynomials
# What it takes to finish a solve, for each wanted pair, by either of two methods.
SOLVES_A_PAIR, FILTERS_A_PAIR = 20, 4

END_STEPS = 20  # of Lanczos, to tell a window inside the spectrum from one at its end
HINTING_SOLVES = 3  # the earlier solves that Lanczos's starting vectors are mixed from
FAMILIAR = 0.3  # a vector with less of its length in the span of the nearest solve is new
EARLY_GROWTH = 1.5  # checks are costly, so each early result has this many times more pairs

# Past these sizes, one call that cannot be cancelled may take a second.
LONG_DENSE = 1500  # rows
LONG_FACTORIZATION = 2e9  # operations
LONG_FLAT = 700_000  # entries of a flat graph that is factored
LONG_TREE = 7_000_000  # entries of a graph whose spanning tree is sought
LONG_BLOCK = 4e9  # operations in one product with all the vectors
SPARSE_OPERATIONS = 4  # the dense operations that one sparse entry counts as there
BASIS_ROWS = 3  # Lanczos solves a dense problem with this many rows for each pair

Early = Callable[[Pairs], None]


class Dispatcher:
    """Finds the `count` most wanted pairs of a family's matrices.

    The last of them only tells whether the one before is repeated. Where it plainly is not, that
    last pair may be rough.
    """

    def __init__(self, family: Family, count: int, near: float | None) -> None:
        self.family, self.count, self.near = family, min(count, family.n), near
        self.history = History(family, self.count - 1)
        self.by_factors: bool | None = None  # decided at the first solve
        self.separator: int | None = None  # its size, if the graph is flat
        self.by_gradients = True  # until conjugate gradients have failed once

    def solve(self, matrix: Matrix, eps: float, early: Early | None = None) -> Pairs:
        """The pairs of `matrix`, which is the family's at eps, in the form's own scale.

        Where Lanczos finds the first pairs well before the rest, `early` is given them, checked.
        """
        unit = matrix.terms.unit
        near = None if self.near is None else self.near / unit
        scaled = early and (lambda pairs: early((pairs[0] * unit, pairs[1])))
        pairs = None
        if any(matrix.n > rows + more * self.count for rows, more in LAPACK_LINES):
            pairs = self._within_budget(matrix, eps, near, scaled)
        values, vectors = pairs or self._densely(matrix, near)
        return values * unit, vectors

    def _densely(self, matrix: Matrix, near: float | None) -> Pairs:
        is_long = matrix.n > LONG_DENSE  # only such a call gains from BLAS's own threads
        with nullcontext() if is_long else one_numpy_thread():
            return cancellable(is_long, dense_pairs, matrix, self.count, near)

    def _within_budget(
        self, matrix: Matrix, eps: float, near: float | None, early: Early | None
    ) -> Pairs | None:
        """The pairs by iteration; None once that has failed, or cost as much as a dense solve."""
        if matrix.n > LARGEST_FALLBACK:
            return self._iteratively(matrix, eps, near, early)
        with suppress(OverBudget, ConvergenceError), limited_to(dense_solve_work(matrix.n)):
            return self._iteratively(matrix, eps, near, early)
        return None

    @one_numpy_thread()
    def _iteratively(
        self, matrix: Matrix, eps: float, near: float | None, early: Early | None
    ) -> Pairs:
        if near is None:
            return self._top(matrix, eps, early)
        return self._at_an_end(matrix, eps, near) or cancellable(
            self._is_long_to_factor(matrix), window, matrix, self.count, near
        )

    def _at_an_end(self, matrix: Matrix, eps: float, near: float) -> Pairs | None:
        """A window at either end of the spectrum, as the top of the matrix or of its negative.

        That needs no factors, and is often a hundred times as fast. It is None for a window
        elsewhere, and for an operator that cannot take negated weights.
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
        # All other eigenvalues lie beyond the last of these. So these are the nearest to `near` if
        # that last one is the farthest of them.
        are_nearest = sign * near >= (values.max() + values.min()) / 2
        return (sign * values, vectors) if are_nearest else None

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
                long = _has_long_blocks(matrix, count) or matrix.cost > LONG_TREE
                return cancellable(long, top_by_inverse, matrix, count, False)
            self.by_gradients = False
        if not self.by_factors:
            if ritz := self._interpolated(matrix, eps) or self._by_lanczos(matrix, eps, early):
                return ritz.values[:count], ritz.vectors[:, :count]
            self.by_factors = True
        return cancellable(self._is_long_to_factor(matrix), top_by_inverse, matrix, count)

    def _is_long_to_factor(self, matrix: Matrix) -> bool:
        if _has_long_blocks(matrix, self.count) or matrix.entries.nnz > LONG_FLAT:
            return True
        if self.separator is not None:
            return self.separator > LONG_DENSE
        return matrix.n * factor_width(matrix.entries) ** 2 > LONG_FACTORIZATION

    def _interpolated(self, matrix: Matrix, eps: float) -> Ritz | None:
        """The pairs from solves on either side of eps, if they pass the check."""
        history, unit, count = self.history, matrix.terms.unit, self.count - 1
        if (ahead := history.ahead(matrix, eps)) is not None:
            self._by_lanczos(self.family.at(ahead), ahead)
        if not history.spans(eps):
            return None
        used = history.around(eps)
        distance = abs(eps - used[0].eps)
        if distance > history.reach(matrix, used[0]):
            return None
        basis = history.interpolate(used, eps)
        ritz = rayleigh_ritz(matrix, basis, count, basis.shape[1], rough=True)
        # Residuals cannot show an eigenvalue that rose from outside the basis; this bound does.
        drift = distance * self.family.drift_rate(matrix, used[0].last)
        none_rose = used[0].edge / unit + drift < ritz.values[count - 1]
        passed = ritz.converged and ritz.ends_clear and none_rose
        history.learn(passed, ritz.excess.max(), len(used))
        return ritz if passed else None

    def _by_lanczos(self, matrix: Matrix, eps: float, early: Early | None = None) -> Ritz | None:
        """The pairs, from a start that earlier solves suggest; None if factors prove cheaper."""
        history, count = self.history, self.count - 1
        hint = None
        if used := history.around(eps, HINTING_SOLVES):
            hint = Hint(history.mixtures(used, eps, WIDE_BLOCK), used[0].vectors)
        long = _has_long_blocks(matrix, count)
        ritz = cancellable(long, _by_polynomials, matrix, count, hint, early=early)
        if ritz:
            history.add(Solve.of(ritz, eps, matrix.terms.unit))
        return ritz


def _by_polynomials(
    matrix: Matrix, count: int, hint: Hint | None, early: Early | None = None
) -> Ritz | None:
    """The checked pairs, or None where a factorization proves cheaper.

    One more pair is checked if it may be a copy of the last.
    """
    given = 1

    def hand_out(krylov: Krylov) -> None:
        nonlocal given
        # A run that started from a hint may not have found a new eigenvector yet.
        if early is None or (hint is not None and krylov.block >= HINTED_BLOCK):
            return
        if (ranks := converged_ranks(krylov, count)) > EARLY_GROWTH * given:
            given, width = ranks, ranks + GUARDS
            ritz = rayleigh_ritz(matrix, krylov.vectors(width), ranks, width, rough=True)
            for passed in range(ranks, 1, -1):
                first = replace(ritz, excess=ritz.excess[:passed])
                if first.converged and not _may_lack_copies(first, krylov.block):
                    early(first.pairs)
                    break

    # Where eps is moving, one more exact pair lets the next interpolation reach further.
    found = top_by_lanczos(matrix, count + (hint is not None), hint, early and hand_out)
    ritz = rayleigh_ritz(matrix, found.basis, count, found.basis.shape[1], rough=True)
    # Random probes are needed wherever Lanczos may have missed a wanted eigenvalue.
    is_unsure = not found.copies or ritz.excess.max() > NEARLY_CONVERGED
    probe = is_unsure or _may_lack_copies(ritz, found.copies)
    if hint and found.hinted:
        # The run had one random vector, which finds only one copy of an eigenvalue that is new.
        probe |= column_norms(hint.vectors.T @ found.basis[:, :count]).min() <= FAMILIAR
    low = found.low
    del found
    give_up = partial(_factors_win, matrix, count)
    checked = refined(matrix, ritz, low, probe, give_up)
    if checked and not checked.ends_clear:
        ritz = rayleigh_ritz(matrix, checked.vectors, count + 1, len(checked.values))
        checked = refined(matrix, ritz, low, True, give_up)
    return checked


def _may_lack_copies(ritz: Ritz, copies: int) -> bool:
    """Whether an eigenvalue has as many copies as Lanczos could find, and so may have more."""
    count = len(ritz.excess)
    return has_cluster(ritz.values[: ritz.crowd(count)], copies, ritz.resolution(count))


def _factors_win(matrix: Matrix, count: int, degree: int) -> bool:
    """Whether shift and invert costs less than a few filters of this degree."""
    width = factor_width(matrix.entries)
    operations = matrix.n * width**2
    solves = SOLVES_A_PAIR * count * matrix.n * width
    products = FILTERS_A_PAIR * (count + GUARDS) * degree * matrix.cost
    return operations < LONGEST_FACTORIZATION and operations + solves < products


def _may_crowd(matrix: Matrix, count: int) -> bool:
    """Whether the wanted eigenvalues would crowd against a known top, were the graph flat.

    Dense blocks put only one eigenvalue each near the top, so a few of them make no such crowd.
    """
    few_blocks = matrix.blocks and len(matrix.blocks.spans) < 2 * count
    is_sparse = matrix.cost < SPARSE_FILL * matrix.n**2
    return matrix.terms.trivial is not None and not few_blocks and is_sparse


def _is_thin(matrix: Matrix) -> bool:
    """Whether the graph is nearly a tree or a narrow band, whatever its spectrum."""
    n = matrix.n
    return matrix.cost < THIN_COST * n and factor_width(matrix.entries) < THIN_WIDTH * n**0.5


def _is_long_band(matrix: Matrix, count: int) -> bool:
    """Whether a graph too dense to look flat is still a chain, as many periods of votes are."""
    widest, degree = matrix.n / (BAND_LENGTH * count), matrix.entries.nnz / matrix.n
    # A band is at least half as wide as its mean degree, which is quicker to find than its width.
    return BAND_DEGREE < degree < 2 * widest and factor_width(matrix.entries) < widest


def _is_sliver(matrix: Matrix, count: int) -> bool:
    """Whether single nodes, or pairs, already give `count` Rayleigh quotients close to the top."""
    if matrix.terms.trivial is None or matrix.blocks:
        return False
    if (diagonal := matrix.terms.diagonal) is not None:
        return int(np.sum(diagonal > -SLIVER)) >= count
    return int(np.sum(matrix.rest.data > 1 - SLIVER)) >= 2 * count  # each pair has two entries


def _has_long_blocks(matrix: Matrix, count: int) -> bool:
    """Whether one step with all the wanted vectors at once may take a second."""
    operations = count * (count * matrix.n + SPARSE_OPERATIONS * matrix.cost)
    return operations > LONG_BLOCK or BASIS_ROWS * count > LONG_DENSE
