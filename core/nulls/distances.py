"""The null for a graph with a map: weights are dealt again among pairs equally far apart.

Distance alone makes regions, so any graph on a map beats its shuffled edges. What is dealt is
`w_ij / sqrt(d_i d_j)`, zeros included, and the weighted degrees are then restored.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from ..graph import Graph
from ..spectral.operators import scaled
from .protocol import Null
from .rewiring import with_degrees

MAPPED = 0.9  # At least this share of the nodes must have coordinates.
# About NEAR_PAIRS pairs, and at least FEWEST_NEAR for each node, are sorted into bands of distance.
# All other pairs count as equally far.
NEAR_PAIRS, FEWEST_NEAR = 1_000_000, 30
BAND_WIDTH = 1.05  # The distances in one band differ by at most this factor.
FEWEST_PAIRS = 20  # A band with fewer pairs is joined to the next.


class DealtByDistance(Null):
    name = "map"
    title = "distance alone"
    drawn = "shuffles of the weights among pairs equally far apart"
    keeps = "how the weights fall with distance, and every node's total weight"
    strictness = 3
    explains_regions = True
    fewest_nodes = 20

    @classmethod
    def applies(cls, graph: Graph) -> bool:
        if graph.coordinates is None or graph.layout or graph.signed:
            return False
        return bool(np.isfinite(graph.coordinates).all(axis=1).mean() >= MAPPED)

    def surrogates(self, random: np.random.Generator) -> Iterator[sparse.csr_array]:
        n, degrees = len(self.nodes), self.weights.sum(axis=1)
        roots = np.sqrt(np.where(degrees > 0, degrees, 1))
        upper = sparse.triu(scaled(self.weights, 1 / roots), 1, format="coo")
        keys, measures = _near_pairs(self._positions())
        edge_keys = upper.row.astype(np.int64) * n + upper.col
        at = np.searchsorted(keys, edge_keys)
        is_near = np.append(keys, -1)[at] == edge_keys
        values, far = np.zeros(len(keys)), upper.data[~is_near]
        values[at[is_near]] = upper.data[is_near]
        bands = max(
            (_bands(each, n) for each in measures), key=lambda bands: _explained(values, bands)
        )
        order = np.argsort(bands, kind="stable")
        keys, values = keys[order], values[order]
        ends = np.append(0, np.cumsum(np.bincount(bands)))
        while True:
            for start, stop in pairwise(ends):
                random.shuffle(values[start:stop])
            rows, columns = np.divmod(keys[values > 0], n)
            anywhere = random.integers(n, size=len(far))
            rows = np.append(rows, anywhere)
            columns = np.append(columns, (anywhere + random.integers(1, n, len(far))) % n)
            pairs = rows.astype(np.int32), columns.astype(np.int32)
            one_way = sparse.csr_array((np.append(values[values > 0], far), pairs), (n, n))
            yield with_degrees(scaled(one_way + one_way.T, roots), degrees)

    def _positions(self) -> np.ndarray:
        assert self.graph.coordinates is not None
        positions = self.graph.coordinates[self.nodes]
        if self.graph.counties:  # A degree of longitude is shorter than one of latitude.
            positions[:, 0] *= np.cos(np.radians(np.nanmean(positions[:, 1])))
        return positions


def _near_pairs(positions: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
    """The near pairs, as ascending keys `i n + j` with i < j, and three measures of their distance.

    If j is the r-th nearest to i, and i the s-th nearest to j, they are `sqrt(r s)`, `min(r, s)`
    and the plain distance. The first suits towns of uneven density, the second a graph of nearest
    neighbours, and the third one of everything within a radius.
    """
    from scipy.spatial import KDTree

    n, known = len(positions), np.flatnonzero(np.isfinite(positions).all(axis=1))
    if len(known) < 2:
        return np.zeros(0, np.int64), [np.zeros(0)]
    count = min(len(known) - 1, max(NEAR_PAIRS // n, FEWEST_NEAR))
    nearest = known[KDTree(positions[known]).query(positions[known], count + 1)[1]]
    closeness = np.tile(np.arange(count + 1, 0, -1), len(known))
    outward = sparse.csr_array((closeness, (known.repeat(count + 1), nearest.ravel())), (n, n))
    both = sparse.triu(outward + 1j * outward.T, 1, format="csr").tocoo()
    there, back = (np.maximum(count + 1 - part, 1) for part in (both.data.real, both.data.imag))
    apart = np.linalg.norm(positions[both.row] - positions[both.col], axis=1)
    keys = both.row.astype(np.int64) * n + both.col
    return keys, [np.sqrt(there * back), np.minimum(there, back), apart]


def _bands(distances: np.ndarray, n: int) -> np.ndarray:
    """Each pair's band of distance, counted from 0. The nearest thousandth share the first.

    Bands with few pairs are joined, since a shuffle among so few would just give the data back.
    """
    positive = distances[distances > 0]
    least = np.quantile(positive, 0.001) if len(positive) else 1.0
    narrow = (np.log(np.maximum(distances / least, 1)) / np.log(BAND_WIDTH)).astype(np.int16)
    counts = np.bincount(narrow)
    joined = (np.cumsum(counts) - counts) // max(n // 4, FEWEST_PAIRS)
    return np.unique(joined, return_inverse=True)[1].astype(np.int16)[narrow]


def _explained(values: np.ndarray, bands: np.ndarray) -> float:
    """The sum of squares of the values that their bands' means account for."""
    return float((np.bincount(bands, values) ** 2 / np.maximum(np.bincount(bands), 1)).sum())
