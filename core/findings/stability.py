"""Does a vector survive the loss of a few edges?"""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from .. import limits
from ..graph import Graph
from ..solving import spectrum
from ..spectral.eigenpairs import Spectrum
from ..spectral.operators import scaled

DROPPED = 0.05
SURVIVES = 0.8  # the squared cosine that a real vector keeps
RESAMPLES, MAJORITY = 5, 3
SPARE_RANKS = 10  # a vector may fall this far, and still be found
INHABITED = 0.1  # of some rank's mass


def stability(result: Spectrum, ranks: list[int], seed: int) -> np.ndarray:
    """For each of `ranks`, its best squared cosine with an eigenvector after 5% of the edges are
    dropped: the median over `RESAMPLES` such graphs, each solved afresh. Where the first
    `MAJORITY` agree on whether it `SURVIVES`, the rest could not change that, and do not count."""
    if not ranks:
        return np.zeros(0)
    graph = result.graph
    # In a window, vectors fall out at both ends.
    wanted = np.array(ranks if result.near is None else [len(result.values)]) + SPARE_RANKS
    most = min(limits.EIGENPAIRS, limits.VECTOR_ENTRIES // graph.n - 1)
    vectors, random, overlaps = result.vectors[:, ranks], np.random.default_rng(seed), []
    for _ in range(RESAMPLES):
        thinned, pieces = _resampled(result, random)
        reach = wanted + pieces - 1  # each piece's trivial vector may come first
        other = spectrum(thinned, min(reach.max(), most), result.eps, result.operator, result.near)
        squares = other.overlaps(vectors)
        overlaps.append((squares * (np.arange(squares.shape[1]) <= reach[:, None])).max(axis=1))
        agreed = np.ptp(np.sign(np.array(overlaps[:MAJORITY]) - SURVIVES), axis=0) == 0
        if len(overlaps) >= MAJORITY and agreed.all():
            break
    return np.where(agreed, np.median(overlaps[:MAJORITY], axis=0), np.median(overlaps, axis=0))


def _resampled(result: Spectrum, random: np.random.Generator) -> tuple[Graph, int]:
    """The thinned graph, and how many pieces it has.

    Thinning breaks off twigs, whose trivial vectors would fill the first ranks. So a piece is left
    out unless it is the largest, or some rank lives on it.
    """
    within, between = (
        _thinned(part, random) for part in (result.graph.within, result.graph.between)
    )
    count, piece = csgraph.connected_components(within + result.eps * between, connection="strong")
    kept = np.arange(count) == np.bincount(piece).argmax()
    if count > 1:
        for vector in result.vectors.T:
            kept |= np.bincount(piece, vector**2) >= INHABITED
        within, between = (scaled(part, 1.0 * kept[piece]) for part in (within, between))
    return Graph.from_matrix(within, between), int(kept.sum())


def _thinned(weights: sparse.csr_array, random: np.random.Generator) -> sparse.csr_array:
    upper = sparse.triu(weights, 1, format="csr")
    upper.data[random.choice(upper.nnz, int(DROPPED * upper.nnz), replace=False)] = 0
    return upper + upper.T + sparse.diags_array(weights.diagonal())
