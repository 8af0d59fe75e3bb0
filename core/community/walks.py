"""Lazy random walks from the seeds, step by step and summed."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from ..errors import InputError
from ..graph import Graph
from ..progress import report
from .region import checked_seeds, region_around
from .short_walks import REGION_NODES, RitzSettings

MAX_STEPS = 2_000
KEPT_ENTRIES = 8_000_000  # 64 MB of steps are kept; those between them are walked again
TAIL = 1e-8  # the weight of the longer walks that a sum leaves out


@dataclass(frozen=True, eq=False)
class Walk:
    """The walk `S = (laziness I + W D^-1) / (1 + laziness)`, from step 0 to `steps`.

    It starts on the seeds in proportion to their degrees. A fall in `distance` that is fast and
    then slow shows local mixing and then equilibration between communities (Simon and Ando).
    """

    transition: sparse.csr_array  # S
    degrees: np.ndarray
    distance: np.ndarray  # (steps + 1,) total variation from `d / sum(d)`, from 1 down to 0
    group_mass: np.ndarray | None  # (steps + 1, groups) the chance of being in each group
    kept: np.ndarray  # the forward walk at every `stride`-th step
    stride: int

    @property
    def steps(self) -> int:
        return len(self.distance) - 1

    @property
    def nbytes(self) -> int:
        return self.kept.nbytes + 12 * self.transition.nnz

    def forward(self, step: int) -> np.ndarray:
        """`p = S^step p_0`: where the walker is. Shape (n,), sum 1; it tends to `d / sum(d)`."""
        if not 0 <= step <= self.steps:
            raise InputError(f"The walk has steps 0 to {self.steps}, not {step}.", "step")
        mass = self.kept[step // self.stride].copy()
        for _ in range(step % self.stride):
            report("Walking from the seeds")
            mass = self.transition @ mass
        return mass

    def backward(self, step: int) -> np.ndarray:
        """`q ~ (S^T)^step q_0`: where a walker now on a seed began. Sum 1; it tends to `1 / n`."""
        chance = self.forward(step) / np.where(self.degrees > 0, self.degrees, 1)
        return chance / chance.sum()


def lazy_walk(
    graph: Graph,
    seeds: Iterable[int | str],
    eps: float | None = None,
    *,
    laziness: float = 1.0,
    steps: int = 200,
) -> Walk:
    """Walk on the whole graph. The result gives any step quickly, in bounded memory.

    >>> lazy_walk(Graph.from_matrix(1 - np.eye(3)), [0]).forward(1).tolist()
    [0.5, 0.25, 0.25]
    """
    RitzSettings.checked({"laziness": laziness})
    if not 0 <= steps <= MAX_STEPS:
        raise InputError(f"A walk takes from 0 to {MAX_STEPS:,} steps, not {steps}.", "steps")
    graph.require_no_negatives("A random walk from seeds")
    degrees = graph.degrees(eps)
    indices = checked_seeds(graph, seeds, degrees)
    moves = graph.weights(eps) @ sparse.diags_array(1 / np.where(degrees > 0, degrees, 1))
    transition = ((laziness * sparse.eye_array(graph.n) + moves) / (1 + laziness)).tocsr()
    mass = np.zeros(graph.n)
    mass[indices] = degrees[indices] / degrees[indices].sum()
    limit = degrees / degrees.sum()

    stride = steps // max(KEPT_ENTRIES // graph.n, 1) + 1
    kept, distance = np.empty((steps // stride + 1, graph.n)), np.empty(steps + 1)
    groups = graph.partition
    if groups is not None and len(groups.names) * (steps + 1) > KEPT_ENTRIES:
        groups = None
    group_mass = []
    for step in range(steps + 1):
        report("Walking from the seeds", step / (steps + 1))
        if step % stride == 0:
            kept[step // stride] = mass
        distance[step] = np.abs(mass - limit).sum() / 2
        if groups is not None:
            group_mass.append(groups.indicator @ mass)
        mass = transition @ mass
    by_group = None if groups is None else np.array(group_mass)
    return Walk(transition, degrees, distance, by_group, kept, stride)


def pagerank_scores(
    graph: Graph, seeds: Iterable[int | str], eps: float | None = None, *, damping: float = 0.85
) -> np.ndarray:
    """`sum_k damping^k (D^-1 W)^k q_0`: personalized PageRank over degree, (n,), largest 1."""
    if not 0 < damping <= 0.99:
        raise InputError(f"Damping must be above 0 and at most 0.99, not {damping}.", "damping")
    return _summed(graph, seeds, eps, damping ** np.arange(np.log(TAIL) / np.log(damping) + 1))


def heat_scores(
    graph: Graph, seeds: Iterable[int | str], eps: float | None = None, *, time: float = 5.0
) -> np.ndarray:
    """`exp(-time (I - D^-1 W)) q_0`: the heat kernel over degree, (n,), largest 1."""
    if not 0 < time <= 1000:
        raise InputError(f"The time must be above 0 and at most 1000, not {time}.", "time")
    k = np.arange(time + 6 * np.sqrt(time) + 10)  # a Poisson law is spent by then
    return _summed(graph, seeds, eps, np.exp(k * np.log(time) - time - special.gammaln(k + 1)))


def _summed(
    graph: Graph, seeds: Iterable[int | str], eps: float | None, coefficients: np.ndarray
) -> np.ndarray:
    region = region_around(graph, seeds, eps, REGION_NODES)
    total = np.zeros(len(region.nodes))
    for coefficient in coefficients[::-1]:
        report("Walking from the seeds")
        total = region.weights @ total / region.degrees
        total[region.seeds] += coefficient
    return region.spread(total / total.max())
