"""Whether a graph's groups are linked as a path, a ring or a grid: the TwoLevel scaffolds."""

import numpy as np
from scipy import sparse

from ..graph import Partition
from ..sources.twolevel import TwoLevel

STANDS_OUT = 2  # links must be this many times as dense on a scaffold as off it


def best_scaffold(
    weights: sparse.csr_array, groups: Partition
) -> tuple[str, np.ndarray, np.ndarray]:
    """The scaffold, the groups' codes in bead order, and which beads it joins, (beads, beads).

    The best scaffold explains most of the variance in the density of links between groups. The
    groups are tried in their own order, and in the orders in which the Laplacian's eigenvectors
    would put a path and a ring. If no scaffold stands out, the links are "unstructured".
    """
    count = len(groups.names)
    own = np.arange(count)
    totals = (groups.indicator @ weights @ groups.indicator.T).toarray()
    density = totals / np.outer(groups.sizes, groups.sizes)
    np.fill_diagonal(density, 0)
    if count < 3 or not density.any():
        return "path", own, _joined("path", count)

    density /= density.max()
    modes = np.linalg.eigh(np.diag(density.sum(axis=1)) - density)[1]
    orders = (own, np.argsort(modes[:, 1]), np.argsort(np.arctan2(modes[:, 1], modes[:, 2])))
    others = ~np.eye(count, dtype=bool)
    best, most = ("unstructured", own, others), 0.0
    for scaffold in ("path", "ring", "grid"):
        joined = _joined(scaffold, count)
        apart = others & ~joined
        for order in orders if apart.any() else ():
            ordered = density[np.ix_(order, order)]
            on, off = ordered[joined].mean(), ordered[apart].mean()
            explained = (on - off) ** 2 * joined.sum() * apart.sum()
            # The margin keeps rounding from preferring a later, equal candidate.
            if on > STANDS_OUT * off and explained > most * (1 + 1e-9):
                best, most = (scaffold, order, joined), explained
    return best


def _joined(scaffold: str, count: int) -> np.ndarray:
    """Which beads a scaffold joins, (count, count). It is read from a model with 1-node beads."""
    if count == 1:
        return np.zeros((1, 1), dtype=bool)
    bare = {"beads": "E", "count": count, "size": 1, "links": "matched", "scaffold": scaffold}
    return TwoLevel.checked(bare).build().between.toarray() > 0
