"""The seeds, and the part of a graph around them that local methods work on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from .. import limits
from ..arguments import is_whole, require_type
from ..errors import InputError
from ..freezing import FrozenArrays
from ..graph import Graph
from ..lazy import cached_property
from ..progress import report
from ..spectral.operators import scaled
from .conductance import SweepCut, conductance, least, prefix_weights, ranking

MEMBER_SCORE = 0.25  # the automatic cut takes no node that scores less; a seed scores 1
GROWTH_ROUNDS = 100  # along a thin graph, such as a path, a region ends this many hops out
# In a round a region gains up to twice its nodes, or this share of its final size if that is more.
LEAST_GROWTH = 0.1


@dataclass(frozen=True, eq=False)
class Region(FrozenArrays):
    """The m nodes around some seeds, out of a graph of n. A walk that leaves them does not return.

    Weights are in units of the largest degree of a seed, so their scale plays no part.
    """

    nodes: np.ndarray  # (m,) indices in the graph, ascending
    weights: sparse.csr_array  # (m, m)
    degrees: np.ndarray  # (m,) each node's degree in the whole graph, which is positive
    seeds: np.ndarray  # indices in the region
    n: int
    volume: float  # of the whole graph
    graph: Graph

    @cached_property
    def symmetric(self) -> sparse.csr_array:
        """`D^-1/2 W D^-1/2`, shape (m, m)."""
        return scaled(self.weights, self.degrees**-0.5)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Values on the region, (m,), as values on the graph, (n,), with zeros elsewhere."""
        everywhere = np.zeros(self.n)
        everywhere[self.nodes] = values
        return everywhere

    def holding(self, nodes: np.ndarray) -> np.ndarray:
        """The indicator, (m,) bools, of some nodes of the graph."""
        return np.isin(self.nodes, nodes)

    def alone(self, members: np.ndarray) -> "Region":
        """The members, (m,) bools, as a graph of their own, without those isolated in it."""
        degrees = self.weights @ members * members
        kept = np.flatnonzero(degrees)
        seeds = np.flatnonzero(np.isin(kept, self.seeds))
        weights = self.weights[kept][:, kept]
        return replace(
            self,
            nodes=self.nodes[kept],
            weights=weights,
            degrees=degrees[kept],
            seeds=seeds,
            n=len(kept),
            volume=degrees.sum(),
        )

    def order(self, scores: np.ndarray) -> np.ndarray:
        """The seeds, then the other nodes that have a positive score, best first."""
        order = ranking(scores)
        is_seed = np.isin(order, self.seeds)
        return np.concatenate([order[is_seed], order[~is_seed & (scores[order] > 0)]])

    def conductances(self, order: np.ndarray) -> np.ndarray:
        """The conductance, in the whole graph, of each prefix of `order`."""
        volumes = np.cumsum(self.degrees[order])
        return conductance(volumes, prefix_weights(self.weights, order), self.volume)

    def sweep(self, scores: np.ndarray, size: int | None = None) -> SweepCut:
        """The sweep cut of some scores, (m,), with its nodes given as indices in the graph.

        Unless a `size` is given, it is cut where the conductance is least. That cut holds all the
        seeds, and no other node that scores under `MEMBER_SCORE`. Without that floor, half of the
        graph would often win.
        """
        order = self.order(scores)
        curve = self.conductances(order)
        if size is None:
            fewest = len(self.seeds)
            most = max(fewest, np.count_nonzero(scores[order] >= MEMBER_SCORE - 1e-9))
            size = fewest + least(curve[fewest - 1 : most])
        return SweepCut(self.nodes[order], curve, size)


def node_indices(graph: Graph, nodes: Iterable[int | str], name: str = "seeds") -> np.ndarray:
    """Indices, ids or labels as distinct indices, ascending. An error blames the setting `name`."""
    require_type(graph, Graph)
    if isinstance(nodes, str) or not np.iterable(nodes):
        nodes = [nodes]
    named = [graph.node(node) if isinstance(node, str) else node for node in nodes]
    if not all(map(is_whole, named)):
        raise InputError("Name each node by its index, a whole number, or by its id.", name)
    if outside := [node for node in named if not 0 <= node < graph.n]:
        raise InputError(
            f"There is no node {outside[0]}; indices run from 0 to {graph.n - 1}.", name
        )
    return np.unique(np.array(named, np.intp))


def checked_seeds(graph: Graph, seeds: Iterable[int | str], degrees: np.ndarray) -> np.ndarray:
    """The seeds as distinct indices. A seed that no walk can start from is refused."""
    indices = node_indices(graph, seeds)
    if len(indices) == 0:
        raise InputError("Choose at least one seed.", "seeds")
    limits.require_within(len(indices), limits.SEEDS, "seeds", "seeds")
    if (isolated := indices[degrees[indices] == 0]).size:
        raise InputError(
            f"Seed {graph.labels[isolated[0]]} has no edges, so no walk leaves it. Choose another.",
            "seeds",
        )
    return indices


def region_around(
    graph: Graph,
    seeds: Iterable[int | str],
    eps: float | None,
    size: int,
    start: tuple[np.ndarray, np.ndarray] | None = None,
) -> Region:
    """The `size` nodes that a walk from the seeds reaches best.

    If the graph has no more nodes than that, the region is all of those that have edges. To grow
    a smaller region instead of starting anew, give its nodes and a walk's mass on them as `start`.
    """
    require_type(graph, Graph)
    graph.require_no_negatives("A random walk from seeds")
    eps = graph.checked_eps(eps)
    degrees = graph.degrees(eps)
    seeds = checked_seeds(graph, seeds, degrees)
    if graph.n <= size:
        nodes = np.flatnonzero(degrees)
    else:
        nodes, mass = start or (seeds, np.ones(len(seeds)))
        nodes = _nearest(graph, nodes, mass, eps, degrees, size)
    whole = len(nodes) == graph.n
    weights = graph.weights(eps) if whole else rows_of(graph, nodes, eps)[:, nodes]
    unit = degrees[seeds].max()
    return Region(
        nodes,
        weights / unit,
        degrees[nodes] / unit,
        np.searchsorted(nodes, seeds),
        graph.n,
        degrees.sum() / unit,
        graph,
    )


def rows_of(graph: Graph, nodes: np.ndarray, eps: float) -> sparse.csr_array:
    """These nodes' rows of the weights at eps, without forming the rows of the others."""
    rows = graph.within[nodes]
    return rows + eps * graph.between[nodes] if eps and graph.coupled else rows


def _nearest(
    graph: Graph, nodes: np.ndarray, mass: np.ndarray, eps: float, degrees: np.ndarray, size: int
) -> np.ndarray:
    """Grow `nodes` along a lazy walk. A step admits the nodes with most mass for their degree."""
    for _ in range(GROWTH_ROUNDS):
        report("Walking from the seeds")
        rows = rows_of(graph, nodes, eps)
        flow = rows.data * np.repeat(mass / degrees[nodes], np.diff(rows.indptr))
        reached, where = np.unique(np.concatenate([nodes, rows.indices]), return_inverse=True)
        if len(reached) == len(nodes):
            break
        arrived = np.bincount(where, np.concatenate([mass, flow])) / 2
        order = ranking(arrived / degrees[reached])
        old = np.zeros(len(reached), bool)
        old[where[: len(nodes)]] = True
        room = min(size - len(nodes), max(2 * len(nodes), int(LEAST_GROWTH * size)))
        kept = np.sort(np.concatenate([np.flatnonzero(old), order[~old[order]][:room]]))
        nodes, mass = reached[kept], arrived[kept]
        if len(nodes) >= size:
            break
    return nodes
