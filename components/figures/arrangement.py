"""Where nodes go on an axis and in a drawing, so that structure shows."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ...core.findings.shapes import HIGH_IPR, shape
from ...core.graph import Graph
from ...core.solving import spectrum
from ...core.spectral.clustering import latent_clusters
from ...core.spectral.eigengaps import cluster_count
from ...core.spectral.eigenpairs import Spectrum

SPECTRAL_ORDER_NODES = 20_000  # a larger graph is not solved only to order its nodes
MOST_CLUSTERS = 40
MOST_HOSTS = 100
GIVEN_ORDER_DISCOUNT = 0.85  # the order given may mean something, so another must be clearly better
DRAWN_NODES = 1_200  # a graph with more nodes or edges than these has no node-link drawing
DRAWN_EDGES = 30_000


def node_order(graph: Graph) -> np.ndarray:
    """The nodes from first to last, shape (n,).

    Groups stay together. Without groups, it is whichever order keeps edges shortest: as given,
    by breadth-first search, or by spectral cluster and then Fiedler vector.
    """
    if graph.partition is not None:
        return np.argsort(graph.partition.codes, kind="stable")
    graph = graph.absolute
    if not graph.edge_count:  # a diagonal matrix
        return np.arange(graph.n)
    weights = graph.weights(1.0)
    orders = [np.arange(graph.n), csgraph.reverse_cuthill_mckee(weights, symmetric_mode=True)]
    if 3 < graph.n <= SPECTRAL_ORDER_NODES:
        orders.append(_spectral_order(graph))
    edges = weights.tocoo()

    def span(order: np.ndarray) -> float:
        place = np.argsort(order)
        return np.log1p(np.abs(place[edges.row] - place[edges.col])) @ edges.data

    spans = np.array([span(order) for order in orders])
    spans[0] *= GIVEN_ORDER_DISCOUNT
    return orders[spans.argmin()]


def with_hosts_together(order: np.ndarray, result: Spectrum) -> np.ndarray:
    """`order`, with the nodes of each host moved up to the first of them.

    Where two hosts share nodes, the one that fewer edges leave is gathered last, and stays whole.
    """
    ranks = np.flatnonzero(result.ipr * len(order) >= HIGH_IPR)[:MOST_HOSTS]
    shapes = [each for rank in ranks if (each := shape(result, rank)).concentrated]
    for each in sorted(shapes, key=lambda each: -each.conductance):
        inside = np.isin(order, each.members, kind="table")
        start = inside.argmax()
        order = np.concatenate([order[:start], order[inside], order[start:][~inside[start:]]])
    return order


def drawable(graph: Graph) -> bool:
    return graph.n <= DRAWN_NODES and graph.within.nnz + graph.between.nnz <= 2 * DRAWN_EDGES


def node_link_positions(weights: sparse.csr_array) -> np.ndarray:
    """A force-directed layout, shape (n, 2), the same on every run and with its long side level."""
    import networkx as nx

    network = nx.from_scipy_sparse_array(weights / weights.data.mean() if weights.nnz else weights)
    places = nx.spring_layout(network, seed=0, method="energy", iterations=60)
    positions = np.array([places[node] for node in range(weights.shape[0])])
    return positions @ np.linalg.eigh(positions.T @ positions)[1][:, ::-1]


def _spectral_order(graph: Graph) -> np.ndarray:
    result = spectrum(graph, k=min(MOST_CLUSTERS, graph.n // 3 + 1), eps=1.0)
    if (count := cluster_count(result.values)) < 2:
        return np.arange(graph.n)
    clusters = latent_clusters(result.vectors[:, :count], result.metric)
    fiedler = result.vectors[:, 1]
    centre = np.bincount(clusters, fiedler) / np.bincount(clusters)
    return np.lexsort((fiedler, clusters, centre[clusters]))
