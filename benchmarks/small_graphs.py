"""A hunt for small graphs whose solve takes much longer than a dense one, in CPU time on one core.

python benchmarks/small_graphs.py                   300 random cases of 300 to 1,500 nodes
python benchmarks/small_graphs.py --cases=50 --seed=2 --nodes=1500,3000

A case draws a shape, a way to weight it, an operator, a last rank and perhaps a window. The dense
solve is `numpy.linalg.eigh`, for all the pairs of the same matrix. The hunt needs Unix.
"""

import sys
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
from families import FAMILIES, attachment, joined
from scipy import sparse
from solver import within
from threadpoolctl import threadpool_limits

from eigenlens.core import Graph, InputError, spectrum
from eigenlens.core.solvers.matrix import Family
from eigenlens.core.spectral.operators import OPERATORS, definition_of

OPTIONS = {"cases": "300", "seed": "1", "nodes": "300,1500"} | dict(
    word[2:].split("=") for word in sys.argv[1:] if "=" in word
)
PATIENCE = 30  # a solve is stopped at this many times the dense one
LAST_RANKS = 1, 5, 10, 20, 50, 100, 300


def random_graph(n, rng):
    return joined(n, *rng.integers(n, size=(2, n * rng.choice([2, 5, 30]))))


def tree(n, rng):
    return joined(n, *np.array(nx.random_labeled_tree(n, seed=int(rng.integers(2**31))).edges).T)


def core_with_leaves(n, rng):
    """A power law, with as many leaves again on a few of its nodes."""
    rows, columns = attachment(n // 2, rng)
    leaves = np.arange(n // 2, n)
    return joined(n, np.r_[rows, leaves], np.r_[columns, rng.integers(20, size=len(leaves))])


def cliques(n, rng):
    """A ring of equal cliques, whose eigenvalues are repeated many times."""
    size = int(rng.choice([4, 10, 50]))
    return joined(n, *np.array(nx.ring_of_cliques(n // size, size).edges).T)


def petals(n, rng):
    """Copies of one random graph around a hub."""
    count = int(rng.choice([3, 7, 30]))
    petal = random_graph(n // count, rng)
    rows, columns = sparse.block_diag([petal] * count).nonzero()
    stalks = petal.shape[0] * np.arange(count)
    return joined(n + 1, np.r_[rows, stalks], np.r_[columns, np.full(count, n)])


def even(edges, rng):
    return edges.data


def spread_edges(edges, rng):
    return 10 ** rng.uniform(-rng.choice([3, 8, 16, 40]), 0, edges.nnz)


def spread_nodes(edges, rng):
    scale = 10 ** rng.uniform(-rng.choice([2, 5, 12, 40]), 0, edges.shape[0])
    return scale[edges.row] * scale[edges.col]


def light_nodes(edges, rng):
    """Some nodes have tiny degrees."""
    is_light = rng.random(edges.shape[0]) < rng.choice([0.02, 0.2, 0.7])
    scale = np.where(is_light, 10.0 ** -rng.choice([4, 9, 30]), 1)
    return scale[edges.row] * scale[edges.col]


def light_part(edges, rng):
    """Every edge that touches a large part of the graph is tiny, so that part is even within."""
    is_light = rng.random(edges.shape[0]) < rng.choice([0.3, 0.7])
    return np.where(is_light[edges.row] | is_light[edges.col], 10.0 ** -rng.choice([9, 30]), 1)


def narrow_kernel(edges, rng):
    """A Gaussian kernel whose width is too small for the distances."""
    points = rng.standard_normal((edges.shape[0], 3))
    squares = ((points[edges.row] - points[edges.col]) ** 2).sum(axis=1)
    return np.exp(-np.minimum(squares * rng.choice([1, 5, 20]), 300))


SHAPES = (*FAMILIES, random_graph, tree, core_with_leaves, cliques, petals)
WEIGHTINGS = even, spread_edges, spread_nodes, light_nodes, light_part, narrow_kernel


def cases() -> Iterator[tuple[str, Graph, dict[str, Any]]]:
    for case in range(int(OPTIONS["cases"])):
        rng = np.random.default_rng([int(OPTIONS["seed"]), case])
        shape, weighting = rng.choice(SHAPES), rng.choice(WEIGHTINGS)
        nodes = int(np.exp(rng.uniform(*np.log(np.array(OPTIONS["nodes"].split(","), int)))))
        edges = sparse.triu(shape(nodes, rng), 1, format="coo")
        edges.data = weighting(edges, rng)
        graph = Graph.from_matrix(edges + edges.T)
        asked = {"k": int(rng.choice(LAST_RANKS)), "operator": str(rng.choice(OPERATORS))}
        if rng.random() < 0.25:
            asked["near"] = float(rng.choice([-1, 0, 0.3, 0.9, 1]))
        yield f"{case}: {shape.__name__}, {weighting.__name__}, {graph.n} nodes", graph, asked


def main() -> None:
    found, refused = [], 0
    for name, graph, asked in cases():
        family = Family(graph.within, graph.between, definition_of(asked["operator"]))
        start = time.process_time()
        np.linalg.eigh(family.at(1).toarray())
        dense = time.process_time() - start
        try:
            seconds, _ = within(PATIENCE * dense, partial(spectrum, graph, **asked), runs=1)
        except InputError as error:
            refused += 1
            print(f"{name}, {asked}: {error}", flush=True)
            continue
        found.append((min(seconds / dense, PATIENCE), dense, f"{name}, {asked}"))
    for ratio, dense, name in sorted(found, reverse=True)[:12]:
        print(f"{ratio:5.1f} times a dense solve of {dense:.3f} s | {name}")
    ratios = np.array([ratio for ratio, *_ in found])
    lost = max((ratio - 1) * dense for ratio, dense, _ in found)
    print(
        f"Of {len(ratios) + refused} cases, {refused} were refused and {np.sum(ratios > 3)} took "
        f"over 3 times a dense solve. The median is {np.median(ratios):.2f} times, "
        f"and the worst {ratios.max():.1f}. The most time lost is {lost:.2f} s."
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
