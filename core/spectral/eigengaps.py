"""The one rule by which gaps between eigenvalues suggest a number of clusters.

The gap *at* rank r lies between the eigenvalues of ranks r - 1 and r. If it is wide, the r vectors
before it belong together, and suggest r clusters. A gap is wide if no earlier one is wider.
Callers differ only in which gaps they allow to take part.
"""

import numpy as np

AS_WIDE = 0.999  # a gap of this share of another ties with it, so that rounding decides nothing


def wide_gaps(values: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """The ranks, ascending, whose gap is allowed and as wide as every allowed gap before it.

    `allowed` has a bool for the gap at each rank. Its first entry is ignored, as rank 0 has no gap.

    >>> wide_gaps(np.array([1, 0.9, 0.85, 0.5, 0.4, -0.3]), np.ones(6, bool)).tolist()
    [1, 3, 5]
    """
    gaps = _gaps(values, allowed)
    return np.flatnonzero((gaps > 0) & (gaps >= AS_WIDE * np.maximum.accumulate(gaps)))


def widest_gap(values: np.ndarray, allowed: np.ndarray | bool = True) -> int:
    """The rank of the widest allowed gap from rank 2 on, or of the first such if several tie.

    The gap at rank 1 is left out: it is often the widest, and suggests only a single cluster.
    Where no gap is allowed the answer is 2, and for fewer than three eigenvalues it is 1.

    >>> widest_gap(np.array([1, 0.3, 0.25, 0.1, 0.05]))
    3
    """
    gaps = _gaps(values, allowed)[2:]
    return 2 + int(np.argmax(gaps >= AS_WIDE * gaps.max())) if len(gaps) else 1


def cluster_count(values: np.ndarray, floor: float = 0.0) -> int:
    """How many clusters the walk's leading eigenvalues suggest: the rank of their widest gap.

    A cluster is a set in which the walk lingers, so only an eigenvalue above `floor` marks one.

    >>> cluster_count(np.array([1, 0.9, 0.8, 0.3, -0.1, -0.9]))
    3
    """
    return widest_gap(values, np.append(False, values[:-1] > floor))


def _gaps(values: np.ndarray, allowed: np.ndarray | bool) -> np.ndarray:
    """The width of the gap at each rank, or 0 where it is not allowed."""
    return np.abs(np.diff(values, prepend=values[0])) * allowed
