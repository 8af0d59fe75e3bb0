"""Groups for a graph that has none, and the diagonal blocks that groups cut out of a matrix."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .. import limits
from ..arguments import is_whole, require_type
from ..errors import InputError
from ..graph import Graph, Partition
from ..solvers.dense import pairs_of
from ..solving import spectrum
from ..spectral.clustering import latent_clusters
from ..spectral.eigengaps import cluster_count
from ..spectral.eigenpairs import Spectrum

RANKS_SEARCHED = 60  # the eigengap that gives the number of groups is sought among these
SMALL_COMPONENT = 0.05  # a component is small if it has under this share of the largest's nodes
LEFT_OVER = "small components"
DENSE_BLOCK = 400  # nodes; past this the graph solver is faster than a dense solve


def with_groups(graph: Graph, count: int | None = None, known: Spectrum | None = None) -> Graph:
    """The graph itself if it has groups; otherwise a copy with `count` spectral clusters.

    By default `count` is the transition rank or, failing that, the rank after the widest
    eigengap. Small components would each use up a cluster, so they share one further group.
    In the copy eps scales the edges between clusters, and `eps = 1` is the graph as it was.

    `known` is a spectrum of this graph's walk. The graph is then taken at its coupling, and its
    ranks are searched, which saves a solve unless there are small components or a `count`.

    >>> triangles = np.kron(np.eye(2), 1 - np.eye(3))
    >>> with_groups(Graph.from_matrix(triangles)).groups[2:4]
    ('cluster 1', 'cluster 2')
    """
    require_type(graph, Graph)
    if graph.groups is not None:
        return graph
    weights = graph.weights(known.eps if known else None)
    _, component = connected_components(weights, directed=False)
    sizes = np.bincount(component, weights.sum(axis=1) > 0)
    kept = np.flatnonzero(sizes[component] >= SMALL_COMPONENT * sizes.max())
    most = min(len(kept), limits.EXPLAINED_GROUPS - 1)
    if count is not None and not (is_whole(count) and 1 <= count <= most):
        raise InputError(f"Ask for 1 to {most:,} groups, not {count!r:.40}.", "count")

    if known is None or count is not None or len(kept) < np.count_nonzero(weights.sum(axis=1)):
        ranks = min(RANKS_SEARCHED, len(known.values) - 1) if known else RANKS_SEARCHED
        large = Graph.from_matrix(weights[kept][:, kept])
        codes = _clusters(spectrum(large, max(1, ranks if count is None else count - 1)), count)
    else:
        codes = _clusters(known, None)[kept]
    names = np.full(graph.n, LEFT_OVER, dtype=object)
    names[kept] = [f"cluster {code + 1}" for code in codes]
    note = f"The graph has no groups of its own; spectral clustering found {codes.max() + 1}."
    if len(kept) < graph.n:
        note += f" The {graph.n - len(kept):,} nodes of small components form one more."
    split = Graph.from_matrix(weights, groups=names)
    return replace(
        graph,
        within=split.within,
        between=split.between,
        groups=split.groups,
        notes=(*graph.notes, note),
        default_eps=1.0,
        group_noun="cluster",
    )


def groups_of(graph: Graph) -> Partition:
    """The groups, or a refusal if there are none or too many to explain."""
    require_type(graph, Graph)
    if graph.partition is None:
        raise InputError("The graph has no groups. Find some first, with `with_groups`.")
    limits.require_within(len(graph.partition.names), limits.EXPLAINED_GROUPS, "groups")
    return graph.partition


def leading_modes(
    block: sparse.csr_array, degrees: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Up to `count` top eigenpairs of `D^-1/2 block D^-1/2`, largest first.

    The `degrees` must be positive. They may count edges that leave the block.
    """
    size, scale = len(degrees), degrees**-0.5
    if size <= DENSE_BLOCK:
        return pairs_of(block.toarray() * scale * scale[:, None], min(count, size))
    found = spectrum(
        Graph.from_matrix(block * scale * scale[:, None]), count - 1, operator="adjacency"
    )
    return found.values, found.vectors


def _clusters(result: Spectrum, count: int | None) -> np.ndarray:
    count = count or result.transition or cluster_count(result.values[: RANKS_SEARCHED + 1])
    return latent_clusters(result.vectors[:, :count], result.metric)
