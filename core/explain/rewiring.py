"""Random graphs with the degrees of a given one.

Edges (a, b) and (c, d) become (a, d) and (c, b), for many pairs of edges at once. A swap goes ahead
only if none of its four edges, old or new, occurs anywhere else among the edges and the proposals.
That rule reads the same backwards, so the chain favours no graph over another with those degrees.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from .. import limits
from ..errors import InputError
from ..graph import Graph
from ..progress import report

MOVES_PER_EDGE = 3  # between one graph and the next, and twice that before the first
MOST_ROUNDS = 60  # for the same; a graph such as a star has no swap to make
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
    upper = sparse.triu(weights, 1, format="coo")
    loops = sparse.diags_array(weights.diagonal())
    strengths = upper.sum(axis=0) + upper.sum(axis=1)
    linked = np.flatnonzero(strengths)
    n, ends = len(linked), np.searchsorted(linked, np.array(upper.coords))
    # Most swaps collide in a dense graph, so there it is the missing edges that are swapped.
    dense = upper.nnz > n * (n - 1) / 4
    ends = _complement(ends, n) if dense else ends
    random = np.random.default_rng(seed)
    ends = _swapped(ends, n, random)
    while True:
        ends = _swapped(ends, n, random)
        rows, columns = linked[_complement(ends, n) if dense else ends]
        one_way = sparse.csr_array((random.permutation(upper.data), (rows, columns)), upper.shape)
        yield Graph.from_matrix(_scaled(one_way + one_way.T, strengths) + loops)


def _complement(ends: np.ndarray, n: int) -> np.ndarray:
    absent = ~np.eye(n, dtype=bool)
    absent[ends[0], ends[1]] = absent[ends[1], ends[0]] = False
    return np.array(np.nonzero(np.triu(absent)))


def _swapped(ends: np.ndarray, n: int, random: np.random.Generator) -> np.ndarray:
    """Run the chain on edges, shape (2, m), until they have moved `MOVES_PER_EDGE` times each."""
    m = ends.shape[1]
    if m < 2:
        return ends
    moves = 0
    for _ in range(MOST_ROUNDS):
        report("Rewiring")
        # The number of pairs varies so that on a tiny graph the chain cannot fall into a cycle,
        # nor its proposals always block each other.
        pairs = m // 2 if m > 1000 else int(random.integers(1, m // 2 + 1))
        ends = ends.take(random.permutation(m), axis=1)
        ends = np.where(random.integers(2, size=m, dtype=bool), ends, ends[::-1])
        (a, b), (c, d) = ends[:, :pairs], ends[:, pairs : 2 * pairs]
        proposed = np.array([ends[0, : 2 * pairs], np.concatenate([d, b])])
        alone = _occur_once(np.hstack([ends, proposed]), n)
        free = (alone[: 2 * pairs] & alone[m:]).reshape(2, pairs).all(axis=0) & (a != d) & (c != b)
        np.copyto(ends[1, : 2 * pairs], proposed[1], where=np.tile(free, 2))
        moves += 2 * int(free.sum())
        if moves >= MOVES_PER_EDGE * m and m > 1000:
            break
    return ends


def _occur_once(ends: np.ndarray, n: int) -> np.ndarray:
    keys = np.minimum(*ends) * n + np.maximum(*ends)
    order = np.argsort(keys)
    differs = np.diff(keys[order], prepend=-1, append=-1) != 0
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
