"""Graphs with the kinds of structure that decide which eigensolver wins. Each is connected."""

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial import Delaunay, KDTree

from eigenlens.core.spectral.operators import scaled


def symmetric_form(weights, operator):
    """The matrix that one would hand to SciPy for the walk, the Laplacian or the adjacency."""
    degrees = weights.sum(axis=1)
    return {
        "walk": lambda: scaled(weights, np.where(degrees > 0, degrees, np.inf) ** -0.5),
        "laplacian": lambda: weights - sparse.diags_array(degrees, format="csr"),
        "adjacency": lambda: weights,
    }[operator]()


def joined(n, rows, columns, weights=1.0):
    """The largest component of the graph with these edges."""
    pairs = sparse.coo_array((np.ones(len(rows)), (rows, columns)), (n, n))
    upper = sparse.triu(pairs + pairs.T, 1, format="csr").sign()
    upper.data *= weights(upper.nnz) if callable(weights) else weights
    matrix = upper + upper.T
    labels = csgraph.connected_components(matrix)[1]
    inside = labels == np.bincount(labels).argmax()
    return matrix[inside][:, inside]


def nearest(points, count):
    found = KDTree(points).query(points, count + 1)[1][:, 1:]
    return joined(len(points), np.repeat(np.arange(len(points)), count), found.ravel())


def triangle_sides(points):
    corners = Delaunay(points).simplices
    return corners.ravel(), np.roll(corners, 1, axis=1).ravel()


def attachment(n, rng):
    return np.array(nx.barabasi_albert_graph(n, 3, seed=int(rng.integers(2**31))).edges).T


def chain(n, rng):
    """A time series, each moment joined to its 20 nearest."""
    return nearest(np.cumsum(rng.uniform(0.5, 1.5, n))[:, None], 20)


def mesh(n, rng):
    return joined(n, *triangle_sides(rng.random((n, 2))))


def road(n, rng):
    """A planar spanning tree with some more short streets: a mean degree of about 2.7."""
    points = rng.random((n, 2))
    streets = sparse.triu(joined(n, *triangle_sides(points)), format="coo")
    streets.data = np.linalg.norm(points[streets.row] - points[streets.col], axis=1)
    tree, more = csgraph.minimum_spanning_tree(streets).tocoo(), rng.random(streets.nnz) < 0.17
    return joined(n, np.r_[tree.row, streets.row[more]], np.r_[tree.col, streets.col[more]])


def neighbours_in_2(n, rng):
    return nearest(rng.random((n, 2)), 15)


def neighbours_in_20(n, rng):
    return nearest(rng.standard_normal((n, 20)), 10)


def power_law(n, rng):
    return joined(n, *attachment(n, rng))


def spread_weights(n, rng):
    """A power law whose weights span six orders of magnitude."""
    return joined(n, *attachment(n, rng), lambda edges: 10 ** rng.uniform(0, 6, edges))


def blocks(n, rng):
    """Twenty planted groups; a node has 16 edges within its own, and 2 to anywhere."""
    rows = rng.integers(n, size=9 * n)
    columns = rng.integers(n // 20, size=9 * n) + rows // (n // 20) * (n // 20)
    columns[:n] = rng.integers(n, size=n)
    return joined(n, rows, columns % n)


FLAT = (chain, mesh, road, neighbours_in_2)  # their factors stay sparse
FAMILIES = (*FLAT, neighbours_in_20, power_law, spread_weights, blocks)
