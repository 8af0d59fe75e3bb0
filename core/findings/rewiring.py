"""Random graphs with the degrees of a given one.

Edges (a, b) and (c, d) become (a, d) and (c, b), for many pairs of edges at once. A swap goes ahead
only if none of its four edges, old or new, occurs anywhere else among the edges and the proposals.
That rule reads the same backwards, so the chain favours no graph over another with those degrees.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy import sparse

from .. import limits
from ..errors import InputError
from ..graph import Graph
from ..progress import report

FIRST_MOVES = 4  # of each edge before the first graph; from one graph to the next it is one
MOST_ROUNDS = 60  # before the first graph; one such as a star has no swap to make
FEW_MISSING = 0.02  # of the edges; in a graph so nearly complete, only the weights have a pattern
LARGE_EDGES = 100_000  # past this, draws cost much and differ little, so one round parts them
SCALING_STEPS = 100
DEGREE_TOLERANCE = 1e-3  # relative, on weighted degrees


def null_graphs(graph: Graph, eps: float | None = None, seed: int = 0) -> Iterator[Graph]:
    """Yield, without end, random graphs in which each node has as many edges as in `W(eps)`.

    Self-loops stay. Unequal weights are shuffled over the edges and then scaled, `s_i w_ij s_j`,
    to restore each node's weighted degree, as far as the new edges allow. Groups are not kept.

    >>> from eigenlens.core import load
    >>> graph = load("twolevel")
    >>> bool((next(null_graphs(graph)).degrees() == graph.degrees()).all())
    True
    """
    if seed < 0:
        raise InputError(f"The seed must be zero or more, not {seed}.", "seed")
    weights = graph.weights(eps)
    limits.require_within(weights.nnz // 2, limits.NULL_EDGES, "edges in each null graph")
    return map(Graph.from_matrix, islice(shuffles(weights, seed), 2, None, 3))


def shuffles(
    weights: sparse.csr_array, seed: int, restored: bool = True
) -> Iterator[sparse.csr_array]:
    """The chain of which `null_graphs` takes every third; unless `restored`, it is not scaled."""
    upper = sparse.triu(weights, 1, format="coo")
    loops = sparse.diags_array(weights.diagonal(), format="csr")
    strengths = upper.sum(axis=0) + upper.sum(axis=1)
    linked = np.flatnonzero(strengths)
    n, ends = len(linked), np.searchsorted(linked, np.array(upper.coords))
    # Most swaps collide in a dense graph, so there it is the missing edges that are swapped.
    dense = upper.nnz > n * (n - 1) / 4
    ends = _complement(ends, n) if dense else ends
    random = np.random.default_rng(seed)
    rounds = moves = 0
    most = MOST_ROUNDS if ends.shape[1] > FEW_MISSING * upper.nnz else 1
    while moves < FIRST_MOVES * ends.shape[1] and rounds < most:
        ends, moved = _swapped(ends, n, random)
        rounds, moves = rounds + 1, moves + moved
    while True:
        rows, columns = linked[_complement(ends, n) if dense else ends]
        one_way = sparse.csr_array((random.permutation(upper.data), (rows, columns)), upper.shape)
        both_ways = one_way + one_way.T
        yield (_scaled(both_ways, strengths) if restored else both_ways) + loops
        # A fixed number of rounds, since counting moves would favour graphs that allow many.
        for _ in range(1 if upper.nnz > LARGE_EDGES else max(1, round(rounds / FIRST_MOVES))):
            ends, _ = _swapped(ends, n, random)


def _complement(ends: np.ndarray, n: int) -> np.ndarray:
    absent = ~np.eye(n, dtype=bool)
    absent[ends[0], ends[1]] = absent[ends[1], ends[0]] = False
    return np.array(np.nonzero(np.triu(absent)))


def _swapped(ends: np.ndarray, n: int, random: np.random.Generator) -> tuple[np.ndarray, int]:
    """One round of the chain on edges, shape (2, m), and how many of them it moved."""
    report("Shuffling the edges")
    if (m := ends.shape[1]) < 2:
        return ends, m
    # The number of pairs varies so that on a tiny graph the chain cannot fall into a cycle, nor
    # its proposals always block each other.
    pairs = m // 2 if m > 1000 else int(random.integers(1, m // 2 + 1))
    ends = ends.take(random.permutation(m), axis=1)
    ends = np.where(random.integers(2, size=m, dtype=bool), ends, ends[::-1])
    (a, b), (c, d) = ends[:, :pairs], ends[:, pairs : 2 * pairs]
    proposed = np.array([ends[0, : 2 * pairs], np.concatenate([d, b])])
    alone = _occur_once(np.hstack([ends, proposed]), n)
    free = (alone[: 2 * pairs] & alone[m:]).reshape(2, pairs).all(axis=0) & (a != d) & (c != b)
    np.copyto(ends[1, : 2 * pairs], proposed[1], where=np.tile(free, 2))
    return ends, 2 * int(free.sum())


def _occur_once(ends: np.ndarray, n: int) -> np.ndarray:
    keys = np.minimum(*ends) * n + np.maximum(*ends)
    order = np.argsort(keys)
    keys, differs = keys[order], np.ones(len(keys) + 1, dtype=bool)
    np.not_equal(keys[1:], keys[:-1], out=differs[1:-1])
    once = np.empty(len(keys), dtype=bool)
    once[order] = differs[:-1] & differs[1:]
    return once


def _scaled(weights: sparse.csr_array, strengths: np.ndarray) -> sparse.csr_array:
    """`diag(s) W diag(s)` with row sums near `strengths`, by symmetric Sinkhorn steps."""
    scale = np.ones(len(strengths))
    for _ in range(SCALING_STEPS):
        report("Restoring the degrees")
        sums = scale * (weights @ scale)
        ratio = np.divide(strengths, sums, out=np.ones_like(sums), where=sums > 0)
        if np.abs(ratio - 1).max() < DEGREE_TOLERANCE:
            break
        scale *= np.sqrt(ratio)
    # The two scales are multiplied first, so that rounding leaves the result exactly symmetric.
    weights.data *= np.repeat(scale, np.diff(weights.indptr)) * scale[weights.indices]
    return weights
