"""Graphs in which nothing is localized but by chance, and graphs with a known host."""

from dataclasses import replace

import networkx as nx
import numpy as np
from scipy import sparse

from eigenlens.core import Graph, load


def of_network(network):
    return Graph.from_matrix(nx.to_scipy_sparse_array(network))


def gnp(n, degree, seed):
    return of_network(nx.fast_gnp_random_graph(n, degree / n, seed=seed))


def attachment(n, edges, seed):
    return of_network(nx.barabasi_albert_graph(n, edges, seed=seed))


def regular(n, degree, seed):
    return of_network(nx.random_regular_graph(degree, n, seed=seed))


def cloud(n, dimensions, seed):
    return load(np.random.default_rng(seed).standard_normal((n, dimensions)), kind="observations")


def log_normal(n, degree, seed, sigma=1.5):
    """G(n, p) with independent, widely spread weights."""
    upper = sparse.triu(gnp(n, degree, seed).within, format="csr")
    upper.data = np.random.default_rng(seed).lognormal(0, sigma, upper.nnz)
    return Graph.from_matrix(upper + upper.T)


def permuted_within_groups(graph, seed):
    """The groups and their coupling, with the weights inside each group in a random order."""
    random, blocks = np.random.default_rng(seed), []
    for nodes in map(graph.partition.members, range(len(graph.partition.names))):
        block, upper = np.zeros((len(nodes),) * 2), np.triu_indices(len(nodes), 1)
        block[upper] = random.permutation(graph.within[nodes][:, nodes].toarray()[upper])
        blocks.append(block + block.T)
    return replace(graph, within=Graph.from_matrix(sparse.block_diag(blocks)).within)


def anonymous(graph, seed):
    """The weights alone, with the nodes shuffled; and each new node's old index."""
    old = np.random.default_rng(seed).permutation(graph.n)
    return Graph.from_matrix(graph.weights()[old][:, old]), old


def planted(kind, n, degree, size, seed):
    """G(n, p) with a clique laid over it, or a pocket or 2-module tied in; and those nodes."""
    random = np.random.default_rng(seed)
    weights, nodes = gnp(n, degree, seed).within.toarray(), random.permutation(n)
    host, rest = nodes[:size], nodes[size:]
    if kind != "clique":
        weights[host] = weights[:, host] = 0
        ends = random.choice(host, size), random.choice(rest, size)
        weights[ends] = weights[ends[::-1]] = 1
    same_module = np.arange(size)[:, None] % 2 == np.arange(size) % 2
    density = {"clique": 1, "pocket": 12 / size, "2-module": np.where(same_module, 0.8, 0.2)}[kind]
    inside = np.triu(random.random((size, size)) < density, 1)
    weights[np.ix_(host, host)] = inside + inside.T
    return Graph.from_matrix(weights), np.sort(host)


def jaccard(one, other):
    return len(np.intersect1d(one, other)) / len(np.union1d(one, other))
