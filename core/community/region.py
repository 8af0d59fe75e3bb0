"""The seeds, and the part of a graph around them that local methods work on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from .. import limits
from ..errors import InputError
from ..graph import Graph
from ..lazy import cached_property
from ..progress import report
from ..spectral.operators import scaled
from .conductance import SweepCut, conductance, least, prefix_weights, ranking

MEMBER_SCORE = 0.25  # where a seed scores 1
GROWTH_ROUNDS = 100  # along a thin graph, such as a path, a region ends this many hops out


@dataclass(frozen=True, eq=False)
class Region:
    """m nodes of a graph of n. A walk that leaves them is lost.

    Weights are in units of the largest degree of a seed, so their scale plays no part.
    """

    nodes: np.ndarray  # (m,) indices in the graph, ascending
    weights: sparse.csr_array  # (m, m)
    degrees: np.ndarray  # (m,) in the whole graph; positive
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
        """The members, (m,) bools, as a graph of their own, less those that have no edge there."""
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
        """Of each prefix of `order`, in the whole graph."""
        volumes = np.cumsum(self.degrees[order])
        return conductance(volumes, prefix_weights(self.weights, order), self.volume)

    def sweep(self, scores: np.ndarray, size: int | None = None) -> SweepCut:
        """Along `order`, with indices in the graph. The cut is at `size`, if that is given.

        Else it is at the least conductance among the sets of the seeds and nodes that score at
        least `MEMBER_SCORE`; without that floor, half of the graph would often win.
        """
        order = self.order(scores)
        curve = self.conductances(order)
        if size is None:
            fewest = len(self.seeds)
            most = max(fewest, np.count_nonzero(scores[order] >= MEMBER_SCORE - 1e-9))
            size = fewest + least(curve[fewest - 1 : most])
        return SweepCut(self.nodes[order], curve, size)


def node_indices(graph: Graph, nodes: Iterable[int | str]) -> np.ndarray:
    """Indices, ids or labels as distinct indices, ascending."""
    if isinstance(nodes, str) or not isinstance(nodes, Iterable):
        nodes = [nodes]
    indices = np.array([graph.node(node) if isinstance(node, str) else node for node in nodes])
    if indices.size and (indices.dtype.kind not in "iu" or indices.ndim != 1):
        raise InputError("Name each node by its index, a whole number, or by its id.", "seeds")
    if (outside := indices[(indices < 0) | (indices >= graph.n)]).size:
        raise InputError(
            f"There is no node {outside[0]}; indices run from 0 to {graph.n - 1}.", "seeds"
        )
    return np.unique(indices).astype(np.intp)


def checked_seeds(graph: Graph, seeds: Iterable[int | str], degrees: np.ndarray) -> np.ndarray:
    """The seeds as indices, if a walk can start from each."""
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
    """All nodes that have edges if they are at most `size`; else that many near the seeds.

    `start` is a smaller region's nodes and a walk's mass on them, to grow from.
    """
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
    rows = graph.within[nodes]
    return rows + eps * graph.between[nodes] if eps and graph.coupled else rows


def _nearest(
    graph: Graph, nodes: np.ndarray, mass: np.ndarray, eps: float, degrees: np.ndarray, size: int
) -> np.ndarray:
    """Walk on, and at each step admit the new nodes with most mass for their degree."""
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
        room = min(size - len(nodes), max(2 * len(nodes), size // 10))
        kept = np.sort(np.concatenate([np.flatnonzero(old), order[~old[order]][:room]]))
        nodes, mass = reached[kept], arrived[kept]
        if len(nodes) >= size:
            break
    return nodes
