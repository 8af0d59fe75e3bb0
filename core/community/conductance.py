"""Sweep cuts: rank the nodes by a score, and cut the ranking where the conductance is least."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..arguments import checked_whole
from ..freezing import FrozenArrays
from ..lazy import frozen

TIE_DIGITS = 10  # two conductances, or two scores over the largest, tie if this many digits agree
EMPTY_SIDE = 1e-12  # a side with less than this share of the other's volume is rounding error


@dataclass(frozen=True, eq=False)
class SweepCut(FrozenArrays):
    """The sets `order[:1]`, `order[:2]`, ... with the conductance of each, and a chosen size."""

    order: np.ndarray  # (m,) node indices, highest score first
    conductance: np.ndarray  # (m,) from 0 to 1; entry i is that of `order[: i + 1]`
    size: int

    @property
    def members(self) -> np.ndarray:
        """The nodes before the chosen cut, in index order."""
        return self.cut(self.size)

    def cut(self, size: int) -> np.ndarray:
        """The first `size` nodes, in index order; all of `order` if it has fewer."""
        return frozen(np.sort(self.order[: checked_whole(size, "size")]))


def sweep_cut(weights: sparse.csr_array, scores: np.ndarray) -> SweepCut:
    """Rank all nodes by score, and choose the smallest prefix of least conductance.

    Conductance is `cut(S) / min(vol(S), vol(rest))`, and 1 where a side has no edges.

    >>> path = sparse.csr_array(np.eye(4, k=1) + np.eye(4, k=-1))
    >>> sweep_cut(path, np.array([0.1, 0.2, 0.8, 0.9])).members.tolist()
    [2, 3]
    """
    order = ranking(scores)
    degrees = weights.sum(axis=1)
    volumes = np.cumsum(degrees[order])
    curve = conductance(volumes, prefix_weights(weights, order), volumes[-1])
    return SweepCut(order, curve, least(curve) + 1)


def ranking(scores: np.ndarray) -> np.ndarray:
    """Indices by falling score. Scores that differ by rounding alone keep their index order."""
    return np.argsort(-np.round(scores / (np.abs(scores).max() or 1), TIE_DIGITS), kind="stable")


def least(curve: np.ndarray) -> int:
    """The index of the first minimum of a curve of conductances. Rounding errors break no tie."""
    return int(np.argmax(curve <= curve.min() + 10.0**-TIE_DIGITS))


def prefix_weights(weights: sparse.csr_array, order: np.ndarray) -> np.ndarray:
    """`s^T W s` for the indicator s of each prefix of `order`, which may leave nodes out."""
    place, steps = np.full(weights.shape[0], len(order)), np.arange(len(order))
    place[order], rows = steps, weights[order]
    # An edge is inside from the moment its later end joins.
    joins = np.maximum(np.repeat(steps, np.diff(rows.indptr)), place[rows.indices])
    return np.cumsum(np.bincount(joins, rows.data, len(order) + 1)[:-1])


def conductance(volume: np.ndarray, inside: np.ndarray, total: float) -> np.ndarray:
    """The conductance of sets with `volume = s^T D s` and `inside = s^T W s`.

    `total` is the volume of the whole graph.
    """
    smaller = np.minimum(volume, total - volume)
    proper = smaller > EMPTY_SIDE * volume
    return np.where(proper, np.clip((volume - inside) / np.where(proper, smaller, 1), 0, 1), 1.0)
