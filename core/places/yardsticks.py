"""How tight a set of each size can be in one surrogate."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import eigsh

from ..graph import Graph
from ..progress import report
from ..solvers.dense import pairs_of
from ..solving import spectrum
from ..spectral.operators import scaled
from .cuts import Ties, ladder, sweeps
from .nesting import LARGEST_SHARE

LIKE_SIZE = 1.25  # Two sets are of like size if their sizes differ by at most this factor.
DENSE_NODES = 300  # Up to this size a dense solve is quickest.
# Shuffled edges give a featureless spectrum, so past this size a loose tolerance finds the same
# sets.
ROUGH_NODES, ROUGH_TOLERANCE = 20_000, 0.02
NEGLIGIBLE = 0.02  # The lightest weights, up to this share of the total, are left out of a solve.
# Small sets are sought by short walks: at most WALKS of them, or one for every NODES_FOR_A_WALK.
WALKS, NODES_FOR_A_WALK = 16, 25
WALK_STEPS, WALK_REACH = 4, 64  # Each takes so many steps, and yields sets of up to so many nodes.


@dataclass(frozen=True, eq=False)
class Yardstick:
    """The least leak that the search met at each size, and the sets that it chose.

    `leaks` is indexed by the size of the smaller side of a cut. It is 1 where nothing was tight.
    """

    leaks: np.ndarray
    sets: list[np.ndarray]

    def least_leak(self, size: int) -> float:
        low, high = int(size / LIKE_SIZE), int(np.ceil(size * LIKE_SIZE))
        return float(self.leaks[min(max(low, 1), len(self.leaks) - 1) : high + 1].min())


def yardstick(weights: sparse.csr_array, vectors: int, alternating: bool, rough: bool) -> Yardstick:
    """Search a surrogate as the data was searched, and a little harder.

    Every prefix of every sweep counts, and short walks look for small sets that the leading
    vectors may have missed. With `alternating`, the sets are those of the spectrum's low end.
    """
    ties = Ties.of(weights)
    least = np.ones(ties.n + 1)
    if not ties.weights.nnz:
        return Yardstick(least, [])

    def note(sizes: np.ndarray, leaks: np.ndarray, among: int) -> None:
        np.minimum.at(least, sizes if alternating else np.minimum(sizes, among - sizes), leaks)

    # Each stray component would take one of the leading vectors, so they are measured apart.
    count, component = csgraph.connected_components(ties.weights, connection="strong")
    sizes = np.bincount(component)
    main = np.flatnonzero(component == sizes.argmax())
    if count > 1:
        volumes, counts = np.bincount(component, ties.degrees), sizes <= LARGEST_SHARE * ties.n
        if not alternating and ties.weights.data.min() > 0:
            note(sizes[counts], ties.leak(volumes, volumes)[counts], ties.n)
        ties = Ties(ties.weights[main][:, main])
    leading = walk_vectors(Ties(-ties.weights) if alternating else ties, vectors, rough)
    cuts = [
        cut
        for _, modes in ladder(*leading, ties.degrees)
        for cut in sweeps(ties, modes, alternating)
    ]
    steps = np.concatenate([np.arange(1, len(cut.order) + 1) for cut in cuts])
    note(steps, np.concatenate([cut.leaks for cut in cuts]), ties.n)
    leaks = _short_walk_leaks(ties, alternating)
    note(np.arange(1, len(leaks) + 1), leaks, ties.n)
    return Yardstick(least, [main[cut.members].astype(np.int32) for cut in cuts])


def walk_vectors(ties: Ties, count: int, rough: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """The walk's highest eigenvalues and their vectors, (n, count). Weights may have signs."""
    report("Solving a surrogate")
    n, count = ties.n, min(count, ties.n)
    scale = 1 / np.sqrt(np.where(ties.degrees > 0, ties.degrees, 1))
    if n <= max(DENSE_NODES, 3 * count):
        values, vectors = pairs_of(ties.weights.toarray() * scale * scale[:, None], count)
        return values, vectors * scale[:, None]
    if rough and n > ROUGH_NODES:
        matrix = scaled(ties.weights, scale).astype(np.float32)
        values, vectors = eigsh(matrix, count, which="LA", tol=ROUGH_TOLERANCE, rng=0)
        return values[::-1], vectors[:, ::-1] * scale[:, None]
    if ties.weights.data.min() < 0:
        found = spectrum(Graph.from_matrix(scaled(ties.weights, scale), signed=True), count - 1)
        return found.values, found.vectors * scale[:, None]
    found = spectrum(Graph.from_matrix(_pruned(ties)), count - 1)
    return found.values, found.vectors


def _pruned(ties: Ties) -> sparse.csr_array:
    """Drop the lightest weights. They can be most of the entries, yet hardly move a vector."""
    weights, degrees = ties.weights.copy(), ties.degrees
    ends = np.repeat(degrees, np.diff(weights.indptr)), degrees.take(weights.indices)
    shares = weights.data / np.minimum(*ends)
    octaves = np.log2(shares.clip(2.0**-60)).astype(int) + 60
    negligible = np.cumsum(np.bincount(octaves, shares)) <= NEGLIGIBLE * shares.sum()
    weights.data[negligible[octaves] & (shares < NEGLIGIBLE)] = 0
    weights.eliminate_zeros()
    return weights


def _short_walk_leaks(ties: Ties, alternating: bool) -> np.ndarray:
    """The least leak at each small size, around the nodes that a walk most often returns to."""
    inverse = 1 / np.where(ties.degrees > 0, ties.degrees, np.inf)
    weights = ties.weights
    returning = inverse * (weights.power(2) @ inverse)
    if returning.max() < 2 / ties.n:  # One step mixes nearly all, so no small set is tight.
        return np.ones(1)
    starts = np.argsort(-returning)[: min(WALKS, 1 + ties.n // NODES_FOR_A_WALK)]
    reached = np.zeros((ties.n, len(starts)))
    reached[starts, np.arange(len(starts))] = 1
    for _ in range(WALK_STEPS):
        reached += (-2 if alternating else 2) * inverse[:, None] * (weights @ reached)
    orders = np.argsort(-np.abs(reached.T), axis=1)[:, :WALK_REACH]
    signs = np.ascontiguousarray(np.sign(reached.T)) if alternating else None
    return ties.prefix_leaks(orders, np.full(len(orders), orders.shape[1]), signs).min(axis=0)
