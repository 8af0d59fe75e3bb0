"""Random edges that change smoothly with their settings, at a cost in proportion to the edges.

Every pair of nodes in a block has a fixed uniform mark, and is an edge when the mark is below the
density. Raising a density therefore only adds edges, and growing a block keeps those it had. Only
the marks below the density are ever made: [0, 1) is cut into slabs that double in width, and each
slab visits the pairs by geometric skips. A pair's mark is the least that any slab gives it.
"""

from collections.abc import Iterator

import numpy as np

from ..progress import report

SLAB_EDGES = np.concatenate([[0.0], 2.0 ** np.arange(-24, 1)])
DRAWS_AT_ONCE = 2**20


def marks_below(
    density: float, blocks: np.ndarray, pairs: int, seed: int
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Yield (position in `blocks`, pair number, mark) for marks below `density`.

    `blocks` holds an integer key for each block of `pairs` pairs; equal keys get equal marks.
    A pair may come more than once, with different marks.
    """
    block_keys = _hash(_hash(np.array([seed], np.uint64)) + blocks.astype(np.uint64))
    for slab in range(np.searchsorted(SLAB_EDGES, density)):
        low, high = SLAB_EDGES[slab : slab + 2]
        # The chance that a pair's mark lies in this slab, given that it lies in no lower one.
        hit = (high - low) / (1 - low)
        expected = hit * pairs
        # This many skips pass the last pair, unless the count of hits is 7 deviations above its
        # mean.
        draws = min(pairs, int(expected + 7 * np.sqrt(expected)) + 6)
        step = max(1, DRAWS_AT_ONCE // max(draws, 1))
        for start in range(0, len(blocks), step):
            report("Drawing edges")
            keys = _hash(block_keys[start : start + step] + np.uint64(slab))
            bits = _hash(keys[:, None] + np.arange(draws, dtype=np.uint64))
            uniform = ((bits >> np.uint64(32)) + 0.5) / 2**32
            skips = np.log(uniform) / np.log1p(-hit) if hit < 1 else np.zeros_like(uniform)
            pair = np.cumsum(skips.astype(np.int64) + 1, axis=1) - 1
            mark = low + (high - low) / 2**32 * bits.astype(np.uint32)
            kept = (pair < pairs) & (mark < density)
            if kept.any():
                yield np.nonzero(kept)[0] + start, pair[kept], mark[kept]


def in_triangle(pair: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pair numbers as (i, j) with i < j; the first m(m - 1)/2 are the pairs of m nodes."""
    j = ((1 + np.sqrt(1 + 8 * pair)) / 2).astype(np.int64)
    return pair - j * (j - 1) // 2, j


def in_square(pair: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pair numbers as (i, j); the first m^2 fill an m by m square."""
    shell = np.sqrt(pair).astype(np.int64)
    along = pair - shell**2
    return np.minimum(along, shell), np.where(along < shell, shell, along - shell)


def _hash(counter: np.ndarray) -> np.ndarray:
    """SplitMix64 of each counter. Unlike a random stream, it can be evaluated anywhere, in bulk."""
    bits = (counter + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits ^ (bits >> np.uint64(31))
