"""Random graphs with the degrees of a given one.

Edges (a, b) and (c, d) become (a, d) and (c, b), for many pairs of edges at once. A swap goes ahead
only if none of its four edges, old or new, occurs anywhere else among the edges and the proposals.
That rule reads the same backwards, so the chain favours no graph over another with those degrees.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ..progress import report

# Each edge is moved about this often before the first graph, and once between later graphs.
FIRST_MOVES = 4
MOST_ROUNDS = 60  # This ends the first mixing in a graph with few swaps to make, such as a star.
# If the missing edges are under this share of those present, only the weights are worth shuffling.
FEW_MISSING = 0.02
LARGE_EDGES = 100_000  # Past this, graphs cost much and differ little, so one round parts them.
TINY_EDGES = 1000  # Up to this, the number of swaps that a round proposes is random.
SCALING_STEPS = 100
DEGREE_TOLERANCE = 1e-3  # Weighted degrees are restored to this relative error.


def rewired(
    weights: sparse.csr_array, random: np.random.Generator, side: np.ndarray | None = None
) -> Iterator[sparse.csr_array]:
    """Yield, without end, graphs in which each node has as many edges as in `weights`.

    The weights are dealt over the new edges at random, and self-loops are left out. With `side`,
    which is true on one of two kinds of node, every edge still joins the two kinds.
    """
    upper = sparse.triu(weights, 1, format="coo")
    linked = np.flatnonzero(np.bincount(np.concatenate(upper.coords), minlength=upper.shape[0]))
    position = np.zeros(upper.shape[0], np.int64)
    position[linked] = np.arange(n := len(linked))
    ends, side = position[np.array(upper.coords)], None if side is None else side[linked]
    pairs = n * (n - 1) / 2 if side is None else side.sum() * (~side).sum()
    # Most swaps collide in a dense graph, so there it is the missing edges that are swapped.
    dense = upper.nnz > pairs / 2
    ends = _complement(ends, n, side) if dense else ends
    if side is not None:
        ends = np.where(side[ends[0]], ends, ends[::-1])
    rounds = moves = 0
    most = MOST_ROUNDS if ends.shape[1] > FEW_MISSING * upper.nnz else 1
    while moves < FIRST_MOVES * ends.shape[1] and rounds < most:
        ends, moved = _swapped(ends, n, random, keep_sides=side is not None)
        rounds, moves = rounds + 1, moves + moved
    while True:
        rows, columns = linked[_complement(ends, n, side) if dense else ends].astype(np.int32)
        one_way = sparse.csr_array((random.permutation(upper.data), (rows, columns)), upper.shape)
        yield one_way + one_way.T
        # The number of rounds is fixed, since counting moves would favour graphs that allow many.
        for _ in range(1 if upper.nnz > LARGE_EDGES else max(1, round(rounds / FIRST_MOVES))):
            ends, _ = _swapped(ends, n, random, keep_sides=side is not None)


def _complement(ends: np.ndarray, n: int, side: np.ndarray | None) -> np.ndarray:
    absent = ~np.eye(n, dtype=bool) if side is None else side[:, None] != side
    absent[ends[0], ends[1]] = absent[ends[1], ends[0]] = False
    return np.array(np.nonzero(np.triu(absent)))


def _swapped(
    ends: np.ndarray, n: int, random: np.random.Generator, keep_sides: bool
) -> tuple[np.ndarray, int]:
    """One round of the chain on edges, shape (2, m), and how many of them it moved."""
    report("Shuffling the edges")
    if (m := ends.shape[1]) < 2:
        return ends, m
    # The number of pairs varies so that on a tiny graph the chain cannot fall into a cycle, nor
    # its proposals always block each other.
    pairs = m // 2 if m > TINY_EDGES else int(random.integers(1, m // 2 + 1))
    ends = ends.take(random.permutation(m), axis=1)
    if not keep_sides:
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


def with_degrees(weights: sparse.csr_array, strengths: np.ndarray) -> sparse.csr_array:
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
