"""Lazy random walks from the seeds, step by step and summed."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from ..arguments import checked_positive, checked_whole, require_type
from ..freezing import FrozenArrays
from ..graph import Graph
from ..progress import report
from .region import checked_seeds, region_around
from .short_walks import REGION_NODES, RitzSettings

MAX_STEPS = 2_000
MAX_DAMPING = 0.99  # PageRank then needs about `MAX_STEPS` steps
MAX_TIME = 1_000
KEPT_ENTRIES = 8_000_000  # 64 MB of steps are kept; those between them are walked again
TAIL = 1e-8  # the weight of the longer walks that a sum leaves out


@dataclass(frozen=True, eq=False)
class Walk(FrozenArrays):
    """The walk `S = (laziness I + W D^-1) / (1 + laziness)`, from step 0 to `steps`.

    It starts on the seeds in proportion to their degrees. Where there are communities, `distance`
    falls fast while the walk mixes inside one, and slowly as it leaks out (Simon and Ando).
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
        step = checked_whole(step, "step", 0, self.steps)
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
    """Follow a lazy random walk from the seeds over the whole graph, in bounded memory.

    Parameters
    ----------
    graph
        The graph. No weight may be negative.
    seeds
        The nodes to start from, as indices, ids or labels. There may be up to 100.
    eps
        The coupling; by default the data set's own.
    laziness
        How much the walk prefers to stay put, from 0 to 100. At 1 it stays half of the time.
    steps
        The number of steps, from 0 to 2,000.

    Returns
    -------
    Walk
        `forward(step)` is the chance of being at each node, and `backward(step)` the chance that a
        walk now on a seed began there. For each step, `distance` is the total variation from
        equilibrium, and `group_mass` the chance of being in each group.

    Examples
    --------
    >>> import eigenlens as el
    >>> triangle = el.Graph.from_matrix([[0, 1, 1], [1, 0, 1], [1, 1, 0]])
    >>> el.lazy_walk(triangle, [0]).forward(1).tolist()
    [0.5, 0.25, 0.25]
    """
    require_type(graph, Graph)
    laziness = RitzSettings.checked({"laziness": laziness}).laziness
    steps = checked_whole(steps, "steps", 0, MAX_STEPS)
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
    """Score the nodes by personalized PageRank from the seeds, divided by degree.

    That is `sum_k damping^k (D^-1 W)^k q`, where q is the indicator of the seeds. Only the 10,000
    nodes nearest the seeds are scored.

    Parameters
    ----------
    graph
        The graph. No weight may be negative.
    seeds
        The nodes to start from, as indices, ids or labels. There may be up to 100.
    eps
        The coupling; by default the data set's own.
    damping
        The chance that the walk goes on at each step, above 0 and at most 0.99.

    Returns
    -------
    numpy.ndarray
        A score for each node, scaled so that the largest is 1.

    Examples
    --------
    >>> import eigenlens as el
    >>> edge = el.Graph.from_matrix([[0, 1], [1, 0]])
    >>> el.pagerank_scores(edge, [0], damping=0.5).round(6).tolist()
    [1.0, 0.5]
    """
    damping = checked_positive(damping, "damping", MAX_DAMPING)
    return _summed(graph, seeds, eps, damping ** np.arange(np.log(TAIL) / np.log(damping) + 1))


def heat_scores(
    graph: Graph, seeds: Iterable[int | str], eps: float | None = None, *, time: float = 5.0
) -> np.ndarray:
    """Score the nodes by the heat that spreads from the seeds, divided by degree.

    That is `exp(-time (I - D^-1 W)) q`, where q is the indicator of the seeds. Only the 10,000
    nodes nearest the seeds are scored.

    Parameters
    ----------
    graph
        The graph. No weight may be negative.
    seeds
        The nodes to start from, as indices, ids or labels. There may be up to 100.
    eps
        The coupling; by default the data set's own.
    time
        The mean number of steps of the walk, above 0 and at most 1,000.

    Returns
    -------
    numpy.ndarray
        A score for each node, scaled so that the largest is 1.

    Examples
    --------
    >>> import eigenlens as el
    >>> edge = el.Graph.from_matrix([[0, 1], [1, 0]])
    >>> el.heat_scores(edge, [0], time=1).round(3).tolist()  # the second is tanh(1)
    [1.0, 0.762]
    """
    time = checked_positive(time, "time", MAX_TIME)
    # The number of steps has a Poisson law. Six standard deviations and ten steps cover its tail.
    k = np.arange(time + 6 * np.sqrt(time) + 10)
    return _summed(graph, seeds, eps, np.exp(k * np.log(time) - time - special.gammaln(k + 1)))


def _summed(
    graph: Graph, seeds: Iterable[int | str], eps: float | None, coefficients: np.ndarray
) -> np.ndarray:
    """`sum_k coefficients[k] (D^-1 W)^k q` by Horner's rule, scaled so that the largest is 1."""
    region = region_around(graph, seeds, eps, REGION_NODES)
    total = np.zeros(len(region.nodes))
    for coefficient in coefficients[::-1]:
        report("Walking from the seeds")
        total = region.weights @ total / region.degrees
        total[region.seeds] += coefficient
    return region.spread(total / total.max())
