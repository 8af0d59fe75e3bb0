"""Sets that may be the community, as the columns of a boolean (m, count) array."""

import numpy as np

from ..progress import report
from .region import Region
from .short_walks import RitzSettings, lanczos, ritz_basis, scores_in_span

# Steps, Ritz vectors, and the power of the degree that scales the scores: 1 is the forward walk.
WALKS = ((3, 1, 1), (5, 2, 0), (10, 3, 0), (30, 3, 0))
TALK_WALK = 2  # the place in WALKS of the talk's own choice
WALKED_SEEDS = 6  # more would slow the l1 program and tell little more
SIZE_RATIO = 1.4  # between one cut of a ranking and the next
DEGREE_POWERS = (1.0, 0.5, 0.0)  # a node's tie to a set counts as a share, a z-score or a sum
SETTLING_ROUNDS = 5
ONWARD_STEPS = 40
LONG_STEPS = 30


def walk_scores(region: Region) -> list[np.ndarray]:
    """Ritz scores, (m,), for each of `WALKS`: short ones see small communities, long ones large."""
    seeds = region.seeds[:: -(-len(region.seeds) // WALKED_SEEDS)]
    found = []
    for steps, vectors, power in WALKS:
        basis = ritz_basis(region, seeds, RitzSettings(steps=steps, vectors=vectors))
        scores = scores_in_span(basis, seeds)[0] * region.degrees**power
        found.append(scores / scores[seeds].min())
    return found


def long_scores(region: Region) -> np.ndarray:
    """The backward walk, (m,), once it has mixed inside a large community; largest 1."""
    scores = np.zeros(len(region.nodes))
    scores[region.seeds] = 1 / region.degrees[region.seeds]
    for _ in range(LONG_STEPS):
        report("Walking from the seeds")
        scores += 2 * (region.weights @ scores) / region.degrees
    return scores / scores.max()


def onward_scores(region: Region, members: np.ndarray) -> np.ndarray:
    """The leading Ritz vector, (m,), of a walk that has a whole set as its seeds."""
    root = np.sqrt(region.degrees)
    krylov, projected = lanczos(region.symmetric.dot, members * root, ONWARD_STEPS)
    return np.abs(krylov.T @ np.linalg.eigh(projected)[1][:, -1]) / root


def candidates(region: Region, rankings: list[np.ndarray]) -> np.ndarray:
    """Cut each ranking at many sizes, and settle each cut in each of the ways."""
    cuts = np.hstack([cuts_of(region, scores) for scores in rankings])
    return np.hstack([settled(region, cuts, power) for power in DEGREE_POWERS])


def large_candidates(region: Region, scores: np.ndarray, fewest: int) -> np.ndarray:
    """Those of `fewest` nodes or more, from one ranking that is settled in one way."""
    sets = settled(region, cuts_of(region, scores, fewest), 1.0)
    return sets[:, sets.sum(axis=0) >= fewest]


def cuts_of(region: Region, scores: np.ndarray, fewest: int = 0) -> np.ndarray:
    """The seeds and the best-scoring nodes, at sizes that rise geometrically."""
    order = region.order(scores)
    place = np.full(len(scores), len(order))
    place[order] = np.arange(len(order))
    sizes = ((len(region.seeds) + 1) * SIZE_RATIO ** np.arange(40)).round()
    return place[:, None] < np.unique(np.minimum(sizes[sizes >= fewest], len(order)))


def settled(region: Region, sets: np.ndarray, power: float) -> np.ndarray:
    """Let every node join or leave each set, a few times over.

    A node's tie to s is `(W s - d vol(s) / vol) / d^power`: its weight into the set, less what
    chance would give. It stays or joins if its tie is nearer to the members' mean than to the
    others'. Seeds stay until the last round, so a set that ends with one holds it on merit.
    """
    degrees = region.degrees
    scale, mass = degrees**-power, degrees**power
    for left in reversed(range(SETTLING_ROUNDS)):
        report("Refining the candidates")
        indicators = distinct(sets).astype(float)
        excess = region.weights @ indicators
        share = degrees @ indicators / region.volume
        excess -= np.outer(degrees, share)
        mean = np.einsum("ij,ij->j", excess, indicators) / (mass @ indicators)
        excess *= scale[:, None]
        # The others' mean is about -mean * share / (1 - share). Ties must not hang on rounding.
        sets = excess > np.abs(mean) * ((0.5 - share) / np.maximum(1 - share, 0.1) + 1e-9)
        if left:
            sets[region.seeds] = True
    return sets


def shared_neighbours(region: Region) -> np.ndarray:
    """The seeds, and the nodes that an edge of fair weight joins to most of them. Shape (m,)."""
    rows = region.weights[region.seeds].toarray()
    shares = rows / region.degrees[region.seeds, None]
    fair = shares > (shares**2).sum(axis=1, keepdims=True) * (0.5 + 1e-9)
    shared = 2 * fair.sum(axis=0) > len(region.seeds)
    shared[region.seeds] = True
    return shared


def distinct(sets: np.ndarray) -> np.ndarray:
    """The columns without repeats, in their order."""
    packed = np.packbits(np.ascontiguousarray(sets.T), axis=1)
    first = {bits.tobytes(): i for i, bits in reversed(list(enumerate(packed)))}
    return np.take(sets, sorted(first.values()), axis=1)
