"""The search for sets that keep to themselves. Data and surrogates go through the same one.

A set's *leak* is the share of its edges' weight that leaves it, over the share that would leave if
edges ignored it. That is its normalized cut: 0 for a separate component, and 1 for a random set.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from ..graph import degrees_of
from ..lazy import cached_property
from ..nulls.protocol import without_loops
from ..progress import report
from ..spectral.clustering import quartimax

RUNG_RATIO = 1.3  # Each rung of the ladder unmixes this many times the vectors of the last.
FULL_LADDER = 6  # That ratio skips no count up to this one.
# Past it, the GAP_RUNGS widest eigengaps each add a rung, if they are WIDE_GAP times the median
# gap.
GAP_RUNGS, WIDE_GAP = 2, 10
NODES_FOR_A_MODE = 3  # Modes of fewer nodes than this give no place, so the ladder ends there.
UNMIXING_STEPS = 10
LEAST_MASS = 0.7  # A mode's set holds at least this share of the mass on the mode's positive side.
# A sweep passes the nodes that hold NEARLY_ALL_MASS, and goes on to OVERRUN times their number, so
# that it reaches the faintest members.
NEARLY_ALL_MASS, OVERRUN = 0.97, 1.15
VANISHED = 1e-4  # A sweep ends at this share of the peak, as smaller entries may be rounding error.
FIT_WEIGHT = (
    6  # The larger this is, the more a cut in a dense graph must follow its vector's shape.
)
SAFE_SCALE = 1e15  # Weights beyond this, or below its inverse, are rescaled to avoid overflow.
BATCH_ENTRIES = 8_000_000  # Sweeps are batched into arrays of about this many entries.
SMALL_LADDER = 50_000  # Vectors with fewer entries than this have all their rungs in one batch.


@dataclass(frozen=True, eq=False)
class Ties:
    """A graph's weights without self-loops, with ways to measure leaks. Degrees ignore signs."""

    weights: sparse.csr_array

    @classmethod
    def of(cls, weights: Any) -> Self:
        """The ties of any symmetric matrix. An extreme scale is brought to 1; leaks ignore it."""
        weights = without_loops(sparse.csr_array(weights))
        largest = np.abs(weights.data).max(initial=0) or 1
        return cls(weights if 1 / SAFE_SCALE < largest < SAFE_SCALE else weights / largest)

    @property
    def n(self) -> int:
        return self.weights.shape[0]

    @cached_property
    def degrees(self) -> np.ndarray:
        return degrees_of(self.weights)

    @cached_property
    def total(self) -> float:
        return float(self.degrees.sum())

    @cached_property
    def half_edge(self) -> float:
        """Half the median weight, which is added to every cut.

        Without it, a separate component would have a leak of zero, and would beat any null.
        """
        sample = np.sort(np.abs(self.weights.data[:: 1 + self.weights.nnz // 1000]))
        return float(sample[len(sample) // 2]) / 2 if len(sample) else 1.0

    def leak(
        self, volume: np.ndarray, inside: np.ndarray, total: float | None = None
    ) -> np.ndarray:
        """The leaks of sets with `volume = s^T D s` and `inside = s^T W s`, for indicators s."""
        expected = volume * (1 - volume / (total or self.total or 1))
        cut = np.maximum(volume - inside, 0) + self.half_edge
        return cut / (np.maximum(expected, 0) + self.half_edge)

    def towards(self, members: np.ndarray) -> np.ndarray:
        """The weight that joins each node to the members, (n,)."""
        if 10 * len(members) > self.n:  # For a large set, one product is quicker than picking rows.
            return self.weights @ np.bincount(members, minlength=self.n).astype(float)
        rows = self.weights[members]
        return np.bincount(rows.indices, rows.data, self.n)

    def levels(self, vectors: np.ndarray) -> np.ndarray:
        """Each column's Rayleigh quotient in the walk."""
        lengths = np.maximum(self.degrees @ vectors**2, 1e-300)
        return np.einsum("ij,ij->j", vectors, self.weights @ vectors) / lengths

    def leak_of(self, members: np.ndarray) -> float:
        return float(self.leak(self.degrees[members].sum(), self.towards(members)[members].sum()))

    def prefix_leaks(
        self, orders: np.ndarray, lengths: np.ndarray, signs: np.ndarray | None = None
    ) -> np.ndarray:
        """The leak of each prefix of each row of `orders`, and 1 past that row's length.

        With `signs`, (rows, n), a prefix is two sides that are joined to each other. An edge then
        leaks if it leaves the prefix or stays on one side.
        """
        swept = np.arange(orders.shape[1]) < lengths[:, None]
        which, step = (each.astype(np.int32) for each in np.nonzero(swept))
        position = np.full((len(orders), self.n), orders.shape[1], np.int32)
        position[which, nodes := orders[swept]] = step
        rows = self.weights[nodes]
        counts = np.diff(rows.indptr)
        others = rows.indices + np.repeat(which * self.n, counts)
        # An edge is inside from the moment that its later end joins.
        rows.data *= position.take(others) < np.repeat(step, counts)
        if signs is not None:
            rows.data *= -signs.take(others) * np.repeat(signs[which, nodes], counts)
        joining = np.zeros(orders.shape)
        joining[swept] = rows @ np.ones(self.n)
        volumes, inside = self.degrees[orders].cumsum(axis=1), 2 * joining.cumsum(axis=1)
        return np.where(swept, self.leak(volumes, inside, None if signs is None else np.inf), 1)


@dataclass(frozen=True, eq=False)
class Sweep:
    """The nodes from a vector's peak downwards, with the leak of each prefix."""

    order: np.ndarray
    leaks: np.ndarray
    size: int  # The chosen prefix has this length. It is tight, and holds most of the mass.

    @property
    def members(self) -> np.ndarray:
        """The chosen prefix, with its leading members first."""
        return self.order[: self.size]

    @property
    def leak(self) -> float:
        return float(self.leaks[self.size - 1])


def sweeps(ties: Ties, vectors: np.ndarray, alternating: bool = False) -> list[Sweep]:
    """Sweep each row of `vectors` down its positive side or, if `alternating`, its magnitude."""
    at_once = max(1, BATCH_ENTRIES // (ties.weights.nnz + 10 * ties.n))
    return [
        each
        for start in range(0, len(vectors), at_once)
        for each in _sweeps(ties, vectors[start : start + at_once], alternating)
    ]


def _sweeps(ties: Ties, vectors: np.ndarray, alternating: bool) -> Iterator[Sweep]:
    heights = np.abs(vectors) if alternating else vectors.clip(0)
    orders = np.argsort(-heights, axis=1)
    heights = np.take_along_axis(heights, orders, axis=1)
    held = np.cumsum(heights**2, axis=1)
    first, last = (
        (held < share * held[:, -1:]).sum(axis=1) for share in (LEAST_MASS, NEARLY_ALL_MASS)
    )
    reached = np.count_nonzero(heights > VANISHED * heights[:, :1], axis=1)
    lengths = np.minimum((OVERRUN * last).astype(int) + 3, reached).clip(1)
    orders, heights = orders[:, : lengths.max()], heights[:, : lengths.max()]
    leaks = ties.prefix_leaks(orders, lengths, np.sign(vectors) if alternating else None)
    steps = np.arange(lengths.max())
    allowed = (steps >= np.minimum(first, lengths - 1)[:, None]) & (steps < lengths[:, None])
    # In a dense graph every set leaks much, and a larger one a little less. There the choice also
    # weighs how closely a prefix's indicator follows the vector.
    degrees = ties.degrees[orders]
    fit = np.cumsum(degrees * heights, axis=1) ** 2 / np.maximum(degrees.cumsum(axis=1), 1e-300)
    fit = fit * allowed / np.maximum((fit * allowed).max(axis=1, keepdims=True), 1e-300)
    weight = FIT_WEIGHT * leaks.min(axis=1, where=allowed, initial=1, keepdims=True) ** 2
    sizes = np.where(allowed, -np.log(leaks) * fit**weight, -np.inf).argmax(axis=1) + 1
    for order, leak, length, size in zip(orders, leaks, lengths, sizes.tolist(), strict=True):
        yield Sweep(order[:length].astype(np.int32), leak[:length], size)


def rungs(levels: np.ndarray, nodes: int) -> list[int]:
    """How many leading vectors each rung of the ladder unmixes, given their levels.

    A wide gap gets a rung of its own, since the vectors before it span their places exactly.

    >>> rungs(np.append(np.linspace(1, 0.9, 7), np.linspace(0.4, 0.3, 13)), 1000)
    [2, 3, 4, 5, 6, 7, 8, 10, 13, 17, 20]
    """
    most, counts = min(len(levels), max(2, nodes // NODES_FOR_A_MODE)), [2]
    while counts[-1] < most:
        counts.append(round(RUNG_RATIO * counts[-1]))
    if most > FULL_LADDER:
        gaps = -np.diff(levels[FULL_LADDER - 1 : most])
        widest = np.argsort(-gaps)[:GAP_RUNGS]
        counts += (FULL_LADDER + widest[gaps[widest] > WIDE_GAP * np.median(np.abs(gaps))]).tolist()
    return sorted({min(count, most) for count in counts})


def ladder(
    levels: np.ndarray, vectors: np.ndarray, metric: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the ladder's modes in batches. A batch is each mode's rung, and the modes as rows.

    The columns of `vectors` are orthogonal under the node weights `metric`. Each mode is turned so
    that its heavier side is positive.
    """
    root = np.sqrt(metric / metric.max())[:, None]
    vectors = vectors / np.maximum(np.linalg.norm(vectors * root, axis=0), 1e-300)
    counts = list(enumerate(rungs(levels, len(vectors))))
    for some in [counts] if vectors.size < SMALL_LADDER else [[each] for each in counts]:
        report("Looking for places")
        bands = [vectors[:, :count] for _, count in some]
        modes = np.vstack([quartimax(band * root, UNMIXING_STEPS).T @ band.T for band in bands])
        modes[np.einsum("ij,ij,ij->i", modes, modes, np.abs(modes)) < 0] *= -1
        yield np.repeat(*np.array(some).T), modes
