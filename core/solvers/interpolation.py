"""Earlier solves of one graph, and what they say about its eigenvectors at another coupling.

Single eigenvectors swap and flip as eps moves, but the projector on their span is smooth, so that
is what is interpolated.
"""

from dataclasses import dataclass

import numpy as np

from .krylov import random_rows
from .matrix import Family, Matrix
from .rayleigh_ritz import Ritz

HISTORY_BYTES = 128 * 2**20
HISTORY_SOLVES = 10
POINTS = 4  # the solves that one interpolation uses, which makes it a cubic
STEADY = 10.0  # the most that interpolation may magnify the solves' own errors
ACCURATE_GUARD = 0.003  # a guard is interpolated too if its residual is under this share of the gap
STRIDE = 1.6  # the distance between solves, as a multiple of their `reach`
# The reach is multiplied by these after an interpolation passes its check, fails it by less than
# the factor `NEAR_MISS`, and fails it by more.
AFTER_A_PASS, AFTER_A_NEAR_MISS, AFTER_A_MISS = 1.1, 0.7, 0.4
NEAR_MISS = 2


@dataclass(frozen=True, eq=False)
class Solve:
    """What a solve leaves behind. Values are those of the form, not divided by its unit."""

    eps: float
    vectors: np.ndarray  # (n, wanted and guards), in single precision
    accurate: int  # this many of them are exact enough; the others would add noise to a projector
    last: float  # the last wanted eigenvalue
    edge: float  # no eigenvalue outside `vectors` is larger

    @classmethod
    def of(cls, ritz: Ritz, eps: float, unit: float) -> "Solve":
        count = len(ritz.excess)
        last, edge = ritz.values[count - 1], (ritz.values + ritz.norms)[count - 1 :].min()
        guards = int(np.cumprod(ritz.norms[count:] < ACCURATE_GUARD * (last - edge)).sum())
        vectors = ritz.vectors.astype(np.float32)
        return cls(eps, vectors, count + guards, last * unit, edge * unit)


class History:
    """The latest solves of one family for `count` pairs, within a bound on their memory."""

    def __init__(self, family: Family, count: int) -> None:
        self.family, self.count = family, count
        self.solves: list[Solve] = []  # the most recently used last
        self.asked: list[float] = []  # the latest couplings that were asked for
        self.trust = 1.0  # it scales the reach, and falls when an interpolation fails its check
        self._frames: dict[frozenset[Solve], tuple[list[Solve], np.ndarray]] = {}

    @property
    def nbytes(self) -> int:
        frames = sum(stack.nbytes for _, stack in list(self._frames.values()))
        return frames + sum(solve.vectors.nbytes for solve in self.solves)

    def add(self, solve: Solve) -> None:
        room = min(HISTORY_SOLVES, HISTORY_BYTES // solve.vectors.nbytes)
        others = [other for other in self.solves if other.eps != solve.eps]
        self.solves = [*others, solve][-room:] if room else []

    def around(self, eps: float, points: int = POINTS) -> list[Solve]:
        """The nearest solves, nearest first, but for any that would magnify errors at eps."""
        used: list[Solve] = []
        for solve in sorted(self.solves, key=lambda solve: abs(solve.eps - eps)):
            if len(used) < points and np.abs(self._weights([*used, solve], eps)).sum() < STEADY:
                used.append(solve)
        self.solves = [solve for solve in self.solves if solve not in used] + used[::-1]
        return used

    def spans(self, eps: float) -> bool:
        """Whether there are solves on both sides of eps, or on it."""
        known = [solve.eps for solve in self.solves]
        return bool(known) and min(known) <= eps <= max(known)

    def reach(self, matrix: Matrix, solve: Solve) -> float:
        """How far eps can go from a solve before an eigenvalue outside it may become wanted."""
        rate = self.family.drift_rate(matrix, solve.last) * matrix.terms.unit
        return (solve.last - solve.edge) / rate * self.trust if rate else np.inf

    def learn(self, passed: bool, excess: float, points: int) -> None:
        """Reach further after an interpolation that passed its check, and less far after a miss."""
        if passed:
            self.trust = min(1, AFTER_A_PASS * self.trust)
        elif points > 2:  # a line through two solves may miss at any distance
            self.trust *= AFTER_A_NEAR_MISS if excess < NEAR_MISS else AFTER_A_MISS

    def ahead(self, matrix: Matrix, eps: float) -> float | None:
        """A coupling beyond eps to solve now, so that the next few steps can be interpolated.

        It is None unless eps is moving away from the known solves in small steps.
        """
        step = min((abs(eps - other) for other in self.asked), default=np.inf)
        self.asked = [*self.asked[-3:], eps]
        if not self.solves or self.spans(eps):
            return None
        behind = sorted(self.solves, key=lambda solve: abs(solve.eps - eps))[:3]
        nearest, spread = behind[0], abs(behind[0].eps - behind[-1].eps)
        stride = min(STRIDE * self.reach(matrix, nearest), max(3 * step, 2 * spread))
        # An interpolation holds its solves twice: as they are, and turned to match one another.
        has_room = 2 * POINTS * nearest.vectors.nbytes <= HISTORY_BYTES
        if not has_room or stride < abs(eps - nearest.eps) + 1.2 * step:
            return None
        return nearest.eps + stride if eps > nearest.eps else max(nearest.eps - stride, eps / 3)

    def interpolate(self, used: list[Solve], eps: float) -> np.ndarray:
        """A basis close to the eigenvectors at eps, shape (n, wanted and guards)."""
        key = frozenset(used)
        if key not in self._frames:
            reference, *others = _projectors(used)
            stack = np.repeat(used[0].vectors[None], len(used), axis=0)
            for frame, basis in zip(stack[1:], others, strict=True):
                frame[:, : basis.shape[1]] = basis @ (basis.T @ reference)
            # Two stacks are kept, since a slider is followed in both directions at once.
            self._frames = dict([*self._frames.items(), (key, (used, stack))][-2:])
        order, stack = self._frames[key]
        return np.tensordot(self._weights(order, eps).astype(np.float32), stack, 1)

    def mixtures(self, used: list[Solve], eps: float, count: int) -> np.ndarray:
        """Random combinations of the wanted eigenvectors at eps, roughly; shape (count, n)."""
        wanted = used[0].vectors[:, : self.count]
        mix = random_rows(count, self.count, np.float32, seed=1) @ wanted.T
        projected = [(mix @ basis) @ basis.T for basis in _projectors(used)]
        return np.tensordot(self._weights(used, eps).astype(np.float32), projected, 1)

    def _weights(self, used: list[Solve], eps: float) -> np.ndarray:
        """The weights of Lagrange's interpolation at eps.

        Its variable is the coupling's share of the largest degree. Like the eigenvectors, and
        unlike eps itself, that levels off as the coupling grows.
        """
        within, between = self.family.largest_row_sums
        couplings = np.array([eps, *(solve.eps for solve in used)]) * between
        here, *rest = couplings / (within + couplings)
        known = np.array(rest)
        with np.errstate(divide="ignore", invalid="ignore"):
            ratios = (here - known) / (known[:, None] - known)
            np.fill_diagonal(ratios, 1)
            return ratios.prod(axis=1)


def _projectors(used: list[Solve]) -> list[np.ndarray]:
    """A basis for each solve's projector. All have the same number of vectors."""
    rank = min(solve.accurate for solve in used)
    return [solve.vectors[:, :rank] for solve in used]
