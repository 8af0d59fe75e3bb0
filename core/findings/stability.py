"""Does a vector survive the loss of a few edges?"""

import numpy as np
from scipy import sparse

from .. import limits
from ..graph import Graph
from ..solving import spectrum
from ..spectral.eigenpairs import Spectrum

DROPPED = 0.05
RESAMPLES = 5
SPARE_RANKS = 10  # a vector may fall this far, and still be found


def stability(result: Spectrum, ranks: list[int], seed: int) -> np.ndarray:
    """For each of `ranks`, its best squared cosine with an eigenvector after 5% of the edges are
    dropped: the median over `RESAMPLES` such graphs, each solved afresh."""
    if not ranks:
        return np.zeros(0)
    graph = result.graph
    # In a window, vectors fall out at both ends.
    reach = np.array(ranks if result.near is None else [len(result.values)]) + SPARE_RANKS
    last = min(reach.max(), limits.EIGENPAIRS, limits.VECTOR_ENTRIES // result.graph.n - 1)
    vectors, random, overlaps = result.vectors[:, ranks], np.random.default_rng(seed), []
    for _ in range(RESAMPLES):
        thinned = Graph.from_matrix(_thinned(graph.within, random), _thinned(graph.between, random))
        other = spectrum(thinned, last, result.eps, result.operator, result.near)
        squares = other.overlaps(vectors)
        overlaps.append((squares * (np.arange(squares.shape[1]) <= reach[:, None])).max(axis=1))
    return np.median(overlaps, axis=0)


def _thinned(weights: sparse.csr_array, random: np.random.Generator) -> sparse.csr_array:
    upper = sparse.triu(weights, 1, format="csr")
    upper.data[random.choice(upper.nnz, int(DROPPED * upper.nnz), replace=False)] = 0
    return upper + upper.T + sparse.diags_array(weights.diagonal())
