"""Lanczos around a shift (Ericsson and Ruhe, Math. Comp. 35, 1980): for windows, and for top
eigenvalues too crowded for polynomials."""

from dataclasses import replace
from itertools import islice

import numpy as np

from ..errors import ConvergenceError
from .conjugate_gradients import iterated_inverse
from .krylov import Krylov, lanczos, random_rows, scout
from .matrix import Matrix, Product
from .rayleigh_ritz import (
    ROUNDING,
    Pairs,
    Ritz,
    column_norms,
    excess_of,
    has_cluster,
    orthonormal,
    rayleigh_ritz,
    remoteness,
)
from .spectral_transforms import factor_width, inverse, peak

NUDGE = 1e-10  # keeps a shift off an eigenvalue that it names exactly
TOLERANCE = 1e-12  # for the transformed pairs; the check on the matrix itself follows
SETTLED = 1e-12  # a pair with a smaller residual is final, and later rounds stay orthogonal to it
PEAK_FOOT = 1.3  # a polynomial ranks eigenvalues only where it stands clear of its ripples
HOPEFUL = 0.3  # pairs are worth a check once their estimated residuals are this share of the limit
GUARDS = 4
ROUNDS, ITERATED_ROUNDS = 16, 4  # the most rounds with factors, and with conjugate gradients
MOST_LOOKS = 200  # in one round
LOOKS_AT_A_SHIFT = 20  # with factors at the top, after which the shift is moved closer
OUTLINE_STEPS = 100  # of Lanczos, to estimate how many eigenvalues a window of some width holds
LONGEST_FACTORIZATION = 2e11  # operations, which take about a minute


def top_by_inverse(matrix: Matrix, count: int, factor: bool = True) -> Pairs:
    """The top `count` pairs, by shift and invert: with factors, or else conjugate gradients."""
    shift = matrix.terms.top + (NUDGE / 100 if matrix.spike is None else NUDGE)
    search = _Search(matrix, count, None)
    product = inverse(matrix, shift, definite=True) if factor else iterated_inverse(matrix, shift)
    if (trivial := matrix.terms.trivial) is not None:
        search.settled = orthonormal(trivial[None] / trivial.max()).T
    elif ritz := search.settle_on_shift(product):
        return ritz.pairs
    for _ in range(ROUNDS):
        block = search.block
        ritz, stalled = search.round(
            product, looks=LOOKS_AT_A_SHIFT if factor else MOST_LOOKS, shift=shift
        )
        assert ritz is not None
        if search.finished:
            return ritz.pairs
        if not factor:
            product = iterated_inverse(replace(matrix, exacting=True), shift)
            if search.rounds > ITERATED_ROUNDS:
                break
        elif stalled and not ritz.converged and search.block == block:
            # The bound on the top is loose, or a few outliers stand above the crowd. So the shift
            # moves down to the first pair that has not settled.
            first = int(np.argmin(_is_settled(ritz)))
            shift = ritz.values[first] + ritz.norms[first] + NUDGE
            product = inverse(matrix, shift, definite=False)
    raise ConvergenceError


def window(matrix: Matrix, count: int, near: float) -> Pairs:
    """The `count` pairs nearest to `near`, by shift and invert if the factors are affordable."""
    near = float(np.clip(near, -1, matrix.terms.top))
    search = _Search(matrix, count, near)
    operations = matrix.n * factor_width(matrix.entries) ** 2
    # A polynomial takes a few times n products, since its degree grows as the window narrows.
    if operations < min(LONGEST_FACTORIZATION, 30 * matrix.n * matrix.cost):
        product = inverse(matrix, near + NUDGE, definite=False)
        if ritz := search.settle_on_shift(product):
            return ritz.pairs
        for _ in range(ROUNDS):
            ritz, _ = search.round(product, looks=MOST_LOOKS)
            if ritz and search.finished:
                return ritz.pairs
        raise ConvergenceError

    # Otherwise a polynomial is peaked at `near`, wide enough for about twice the wanted pairs.
    outline = scout(matrix, OUTLINE_STEPS)
    values, norms, shares = outline.values, outline.norms, outline.shares(1)
    slack = (values[0] - values[-1]) / 100
    ends = values[-1] - norms[-1] - slack, values[0] + norms[0] + slack
    near = search.near = float(np.clip(near, *ends))
    widths, ranks = np.geomspace(1e-6, 2, 150), np.cumsum(shares) - shares / 2
    above, below = (np.interp(-near - side * widths, -values, ranks) for side in (1, -1))
    half_width = widths[np.argmax(below - above >= min(2 * count + 30, (below - above)[-1]))]
    del outline
    # Many copies of one eigenvalue would call for a peak with no width, and so an endless degree.
    half_width = max(half_width, (ends[1] - ends[0]) * max(count, 30) / matrix.n / 8)
    for _ in range(ROUNDS):
        block = search.block
        ritz, _ = search.round(
            peak(matrix, near, half_width, ends), looks=MOST_LOOKS, least=PEAK_FOOT
        )
        if ritz and search.finished:
            return ritz.pairs
        if search.block == block and (ritz is None or len(ritz.excess) < count):
            half_width *= 2
    raise ConvergenceError


def _is_settled(ritz: Ritz) -> np.ndarray:
    return (ritz.excess <= 1) & (ritz.norms[: len(ritz.excess)] < SETTLED)


class _Search:
    """Rounds of Lanczos, each kept orthogonal to the pairs that earlier ones settled."""

    def __init__(self, matrix: Matrix, count: int, near: float | None) -> None:
        self.matrix, self.count, self.near = matrix, count, near
        self.settled = np.empty((matrix.n, 0))
        self.block = 3 if count < 40 else 8  # a wider one needs more solves, each costing less
        self.rounds, self.finished = 0, False

    def settle_on_shift(self, product: Product) -> Ritz | None:
        """Settle any eigenvalue that equals the shift, since it would swamp the rest in rounding.

        If its copies are all that is wanted, they are returned.
        """
        for width in (1, 8, self.count):
            rows = random_rows(min(width, self.count), self.matrix.n, np.float64)
            for _ in range(3):
                image = product(rows.T)
                rows = orthonormal(image.T)
            on_shift = column_norms(image) > 0.01 / NUDGE
            if not on_shift.all():
                break
        if not (found := int(on_shift.sum())):
            return None
        ritz = rayleigh_ritz(self.matrix, rows[on_shift].T, found, found, self.near)
        self.settled = ritz.vectors[:, ritz.norms < SETTLED]
        return ritz if found == self.count and ritz.converged else None

    def round(
        self, product: Product, looks: int, least: float = 0, shift: float | None = None
    ) -> tuple[Ritz | None, bool]:
        """The pairs after one more round, and whether Lanczos ran out of `looks`.

        Pairs that `product` magnifies by less than `least` are left out, so there may be too few.
        Given the `shift` of an inverse, the first round ends as soon as the pairs pass their check.
        """
        matrix, settled, count = self.matrix, self.settled, self.count
        self.rounds += 1

        def clear(vectors: np.ndarray) -> np.ndarray:
            return (vectors.T - np.dot(vectors.T @ settled, settled.T)).T

        wanted = min(count, max(count - settled.shape[1], self.block)) + GUARDS
        start = clear(random_rows(self.block, matrix.n, np.float64, self.rounds).T).T
        keep = wanted + wanted // 4 + self.block
        capacity = min(2 * keep + 8 * self.block + 20, matrix.n - count - 2 * self.block)
        steps = lanczos(lambda x: clear(product(clear(x))), start, keep, capacity, 2 * wanted, True)
        stalled, tolerance = True, TOLERANCE * (1e4 if least and self.rounds == 1 else 1)
        for krylov in islice(steps, looks):
            if shift is not None and self.rounds == 1 and self._may_pass(krylov, wanted, shift):
                basis = np.empty((matrix.n, settled.shape[1] + wanted))
                basis[:, wanted:] = settled
                krylov.purify(basis[:, :wanted])
                ritz, shift = self._checked(basis)[0], None
                if self.finished:
                    return ritz, False
            sizes = np.abs(krylov.values[:wanted])
            sizes = sizes[sizes >= least]
            if (krylov.norms[: len(sizes)] <= tolerance * sizes).all():
                stalled = False
                break
        found = krylov.vectors(len(sizes))
        del krylov, steps
        if self.rounds > 1 and not least:  # one more product damps what the first round left
            found = clear(product(clear(found)))
        ritz, crowded = self._checked(np.hstack([settled, found]))
        if ritz:
            self.settled = ritz.vectors[:, : len(ritz.excess)][:, _is_settled(ritz)]
        if crowded:
            self.block = min(4 * self.block, self.count, matrix.n // 10)
        return ritz, stalled

    def _may_pass(self, krylov: Krylov, wanted: int, shift: float) -> bool:
        """Whether the purified vectors should pass the check, by their estimated residuals."""
        values = krylov.values[:wanted]
        norms, count = krylov.norms[:wanted] / values**2, self.count - self.settled.shape[1]
        if count < 1 or (values >= 0).any():
            return False
        return excess_of(self.matrix, shift + 1 / values, norms, count, None).max() < HOPEFUL

    def _checked(self, basis: np.ndarray) -> tuple[Ritz | None, bool]:
        """The best pairs in the basis, and whether copies of one may still be missing."""
        if not (count := min(self.count, basis.shape[1])):
            return None, False
        ritz = rayleigh_ritz(self.matrix, basis, count, count + GUARDS, self.near)
        # Copies can be missing only if this round found as many of one eigenvalue as its block has
        # vectors. The last eigenvalue is exempt, since no more copies of it are wanted.
        key = remoteness(ritz.values[:count], self.near)
        new = column_norms(self.settled.T @ ritz.vectors[:, :count]) ** 2 < 1 - 0.1 / count
        last = key[-1] if count == self.count else np.inf
        resolution = max(50 * ROUNDING, 3 * ritz.norms[:count].max() * ritz.converged)
        crowded = has_cluster(key[new & (key < last - ROUNDING)], self.block, resolution)
        self.finished = count == self.count and ritz.converged and not crowded
        return ritz, crowded
