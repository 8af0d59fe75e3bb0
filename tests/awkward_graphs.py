"""Graphs on which eigensolvers go wrong, and the dense solve that results are checked against."""

from functools import cache, lru_cache

import numpy as np
from scipy import linalg, sparse

from eigenlens.core import Graph


def path(n, weights=1.0):
    beside = np.broadcast_to(weights, n - 1).astype(float)
    return sparse.diags_array([beside, beside], offsets=[1, -1], format="csr")


def cycle(n):
    return path(n) + sparse.csr_array(([1.0, 1.0], ([0, n - 1], [n - 1, 0])), (n, n))


def complete(n):
    return sparse.csr_array(1 - np.eye(n))


def from_edges(n, rows, columns, weights=1.0):
    one_way = sparse.csr_array((np.broadcast_to(weights, len(rows)), (rows, columns)), (n, n))
    return one_way + one_way.T


def star(leaves):
    return from_edges(leaves + 1, np.zeros(leaves, int), np.arange(1, leaves + 1))


def binary_tree(n):
    return from_edges(n, (np.arange(1, n) - 1) // 2, np.arange(1, n))


def product(*factors):
    """The Cartesian product: a grid of paths, a torus of cycles, a cube of edges."""
    return sparse.kronsum(factors[0], product(*factors[1:])) if factors[1:] else factors[0]


def cube(dimension):
    return product(*[path(2)] * dimension)


def disjoint(*parts):
    return sparse.block_diag(parts, format="csr")


def isolates(n):
    return sparse.csr_array((n, n))


def random_graph(n, degree, seed=0):
    rows, columns = np.random.default_rng(seed).integers(n, size=(2, n * degree // 2))
    return from_edges(n, rows[rows != columns], columns[rows != columns]).sign()


def nested(sizes, degrees, seed=0):
    """Equal blocks inside blocks; the last size is the graph's. Each has that many edges a node."""
    rng, n = np.random.default_rng(seed), sizes[-1]
    starts = [rng.integers(n, size=int(n * degree / 2)) for degree in degrees]
    ends = [
        s - s % size + rng.integers(size, size=len(s))
        for s, size in zip(starts, sizes, strict=True)
    ]
    return from_edges(n, np.concatenate(starts), np.concatenate(ends))


def joined_grids(side, count, seed=0):
    """A ring of grids, each with one edge to the next."""
    rng, firsts = np.random.default_rng(seed), side**2 * np.arange(count)
    starts, ends = firsts + rng.integers(side**2, size=(2, count))
    bridges = from_edges(count * side**2, starts, np.roll(ends, 1))
    return disjoint(*[product(path(side), path(side))] * count) + bridges


def uneven(matrix, decades, seed=0):
    """The same edges, with the degrees spread over so many decades."""
    scale = sparse.diags_array(
        10 ** np.random.default_rng(seed).uniform(0, decades, matrix.shape[0])
    )
    return scale @ matrix @ scale


def lollipop(head, tail):
    return disjoint(complete(head), path(tail)) + from_edges(head + tail, [head - 1], [head])


def flower(petals, petal):
    """Copies of one graph, each joined to a hub: most eigenvalues come `petals - 1` times."""
    size = petal.shape[0]
    stalks = from_edges(1 + petals * size, np.zeros(petals, int), 1 + size * np.arange(petals))
    return disjoint(isolates(1), *[petal] * petals) + stalks


SMALL = {
    "one edge": lambda: path(2),
    "one loop": lambda: sparse.csr_array([[2.0]]),
    "loops": lambda: path(6) + sparse.diags_array(np.arange(6.0)),
    "path": lambda: path(30),
    "cycle": lambda: cycle(24),
    "complete": lambda: complete(12),
    "star": lambda: star(30),
    "eight paths": lambda: disjoint(*map(path, range(10, 18))),
    "triangle and isolate": lambda: disjoint(complete(3), isolates(1)),
    "steep path": lambda: path(100, 10 ** (6 * np.arange(99) / 98)),
    "grid": lambda: product(path(15), path(15)),
    "8-cube": lambda: cube(8),
    "wide star": lambda: star(200),
}

# Large enough for the iterative methods, and small enough for a dense solve to check them.
LARGE = {
    "10-cube": lambda: cube(10),
    "long path": lambda: path(900),
    "long steep path": lambda: path(900, np.geomspace(1, 1e6, 899)),
    "torus": lambda: product(cycle(30), cycle(30)),
    "3-D torus": lambda: product(cycle(10), cycle(10), cycle(10)),
    "large star": lambda: star(900),
    "large complete": lambda: complete(450),
    "tree": lambda: binary_tree(1023),
    "lollipop": lambda: lollipop(40, 860),
    "flower": lambda: flower(22, random_graph(40, 20)),
    "random": lambda: random_graph(900, 16),
    "random with crumbs": lambda: random_graph(1000, 3),
    "uneven": lambda: uneven(random_graph(900, 16), 5),
    "twins": lambda: disjoint(*[random_graph(450, 12)] * 2, isolates(2), path(3)),
}


@cache
def awkward(name):
    return Graph.from_matrix((SMALL | LARGE)[name]())


def dense_operator(weights, operator):
    """The operator by its definition, for weights with no isolated node."""
    degrees = weights.sum(axis=1)
    return {
        "walk": lambda: weights / degrees[:, None],
        "adjacency": lambda: weights,
        "laplacian": lambda: np.diag(degrees) - weights,
        "normalized": lambda: np.eye(len(degrees)) - weights / np.outer(degrees, degrees) ** 0.5,
        "modularity": lambda: weights - np.outer(degrees, degrees) / degrees.sum(),
        "regularized": lambda: weights / (degrees + degrees.mean())[:, None],
    }[operator]()


def masses(degrees, operator):
    """What the rows of a walk are divided by; ones for the symmetric operators."""
    return {"walk": degrees, "regularized": degrees + degrees.sum() / len(degrees)}.get(
        operator, degrees**0
    )


@lru_cache(maxsize=1)
def dense_solve(graph, eps, operator):
    degrees = graph.degrees(eps)
    active = degrees > 0
    full = dense_operator(graph.weights(eps).toarray()[active][:, active], operator)
    root = np.sqrt(masses(degrees[active, None], operator))
    values, vectors = linalg.eigh(root * full / root.T, driver="evd")
    order = slice(None, None, 1 if operator in ("laplacian", "normalized") else -1)
    return active, full, root, values[order], vectors[:, order]


def check(result, k):
    """Assert that a `Spectrum`, asked for ranks 0 to k, agrees with a dense solve."""
    active, full, root, values, vectors = dense_solve(result.graph, result.eps, result.operator)
    norm = np.abs(values).max() or 1
    count, first = min(k + 1, len(values)), 0
    assert result.values.shape == (count,)
    if result.near is not None:
        distances = np.sort(np.abs(values - result.near))[:count]
        found = np.sort(np.abs(result.values - result.near))
        np.testing.assert_allclose(found, distances, rtol=0, atol=1e-9 * norm)
        runs = np.lib.stride_tricks.sliding_window_view(values, count)
        first = int(np.argmin(np.abs(runs - result.values).max(axis=1)))
    ranks = slice(first, first + count)
    np.testing.assert_allclose(result.values, values[ranks], rtol=0, atol=1e-9 * norm)
    np.testing.assert_allclose(result.square_sum, values @ values, rtol=1e-9, atol=1e-12 * norm**2)

    found = result.vectors[active]
    assert not result.vectors[~active].any()
    np.testing.assert_allclose(np.linalg.norm(found, axis=0), 1)
    assert np.linalg.norm(full @ found - found * result.values, axis=0).max() <= 1e-5 * norm
    symmetric = root * found / np.linalg.norm(root * found, axis=0)
    # Entries that are solved for anew may turn a vector a little within its eigenspace.
    turned = (result.eigenspace[:, None] == result.eigenspace) & (root.max() > 1e3 * root.min())
    assert (
        np.abs(symmetric.T @ symmetric - np.eye(count))
        <= np.where(turned, 1e-2, 1e-5 if turned.any() else 1e-8)
    ).all()

    exact = vectors[:, ranks] / root
    if root.max() > 1e3 * root.min():
        exact = by_inverse_iteration(full, values[ranks], exact * root * root)
    check_vectors(result, values, ranks, exact)


def by_inverse_iteration(walk, values, left):
    """The walk's vectors from its own matrix, since `D^-1/2` would magnify rounding."""
    starts = left / np.abs(left).max(axis=0) + np.random.default_rng(0).random(left.shape)
    for value, vector in zip(values, starts.T, strict=True):
        factors = linalg.lu_factor(walk - (value + 3e-14) * np.eye(len(walk)))
        for _ in range(8):
            vector[:] = linalg.lu_solve(factors, vector)
            vector /= np.abs(vector).max()
    return starts


def check_vectors(result, values, ranks, exact):
    """Assert that ranks are marked by the stated resolution, and that all others are accurate."""
    degrees = result.graph.degrees(result.eps)
    times = {"adjacency": 1, "modularity": 1, "laplacian": 2}.get(result.operator)
    steps = np.abs(np.diff(values, prepend=np.inf, append=np.inf))
    steps /= times * degrees.max() if times else 1
    gaps = np.minimum(steps[1:], steps[:-1])[ranks]
    assert result.repeated[gaps < 0.99e-10].all()
    assert not result.repeated[gaps > 1.01e-10].any()
    joined, steps = np.diff(result.eigenspace) == 0, steps[1:][ranks][:-1]
    assert joined[steps < 0.99e-10].all() and not joined[steps > 1.01e-10].any()

    simple = ~result.repeated
    found, exact = result.vectors[degrees > 0][:, simple], exact[:, simple]
    exact = exact * np.sign((exact * found).sum(axis=0)) / np.linalg.norm(exact, axis=0)
    assert np.linalg.norm(found - exact, axis=0).max(initial=0) < 1e-3
    np.testing.assert_allclose(result.ipr[simple], (exact**4).sum(axis=0), rtol=1e-3)
