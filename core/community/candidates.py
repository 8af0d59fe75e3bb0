"""Sets that may be the community, as the columns of a boolean (m, count) array."""

from itertools import pairwise

import numpy as np

from ..progress import report
from .conductance import TIE_DIGITS
from .region import Region
from .short_walks import RitzSettings, krylov_spaces, lanczos, scores_in_span, slowest_vectors

# Steps, Ritz vectors, and the power of the degree that scales the scores: 1 is the forward walk.
WALKS = ((3, 1, 1), (5, 2, 0), (10, 3, 0), (30, 3, 0))
SUM, Z_SCORE, SHARE = 0.0, 0.5, 1.0  # ways to count a node's tie to a set, as powers of its degree
SETTLING = (SUM, SHARE, Z_SCORE, Z_SCORE)  # for each of WALKS; trying every way finds no more
TALK_WALK = 2  # the place in WALKS of the talk's own choice
WALKED_SEEDS = 6  # more would slow the l1 program and tell little more
SIZE_RATIO = 1.4  # between one cut of a ranking and the next
RAW_CUTS = 10  # a small circle inside a dense crowd would not survive settling
DIPS = 3
SETTLING_ROUNDS = 5
ONWARD_STEPS = 40
LONG_STEPS = 30


def walk_scores(region: Region) -> list[np.ndarray]:
    """Ritz scores, (m,), for each of `WALKS`: short ones see small communities, long ones large."""
    seeds = region.seeds[:: -(-len(region.seeds) // WALKED_SEEDS)]
    spaces, found = list(krylov_spaces(region, seeds, WALKS[-1][0])), []
    for steps, vectors, power in WALKS:
        basis = slowest_vectors(region, spaces, RitzSettings(steps=steps, vectors=vectors))
        scores = scores_in_span(basis, seeds)[0] * region.degrees**power
        found.append(scores / scores[seeds].min())
    return found


def long_scores(region: Region, steps: int = LONG_STEPS) -> np.ndarray:
    """The backward walk, (m,), once it has mixed inside a large community; largest 1."""
    scores = np.zeros(len(region.nodes))
    scores[region.seeds] = 1 / region.degrees[region.seeds]
    for _ in range(steps):
        report("Walking from the seeds")
        scores += 2 * (region.weights @ scores) / region.degrees
    return scores / scores.max()


def onward_scores(region: Region, members: np.ndarray) -> np.ndarray:
    """The leading Ritz vector, (m,), of a walk that has a whole set as its seeds."""
    root = np.sqrt(region.degrees)
    krylov, projected = lanczos(region.symmetric.dot, members * root, ONWARD_STEPS)
    return np.abs(krylov.T @ np.linalg.eigh(projected)[1][:, -1]) / root


def close_candidates(region: Region, rankings: list[np.ndarray]) -> np.ndarray:
    """From the scores of `WALKS`, each cut at many sizes and settled in its own way."""
    cuts = [cuts_of(region, scores) for scores in rankings]
    sets = [settled(region, each, power) for each, power in zip(cuts, SETTLING, strict=True)]
    raw = cuts[0][:, :RAW_CUTS]
    return np.column_stack([shared_neighbours(region), *sets, raw, dips_of(region, rankings[-1])])


def candidates(region: Region, scores: np.ndarray, fewest: int = 0) -> np.ndarray:
    """Those of `fewest` nodes or more, from one ranking."""
    sets = settled(region, cuts_of(region, scores, fewest), SHARE)
    return sets[:, sets.sum(axis=0) >= fewest]


def dips_of(region: Region, scores: np.ndarray) -> np.ndarray:
    """The cuts at the deepest dips of the sweep curve.

    Settling moves a boundary a few hops, which in a thin graph is too little to reach a bottleneck.
    """
    order = region.order(scores)
    curve = region.conductances(order).round(TIE_DIGITS) + 10.0**-TIE_DIGITS
    # The lowest point between each cut and the next is as deep as the lower of its two rims.
    ends = np.unique(np.minimum(cut_sizes(region), len(order))).astype(int)
    dips = np.array([a + np.argmin(curve[a:b]) for a, b in pairwise(ends)], int)
    rims = (np.minimum(curve[i // 2 : i].max(), curve[i : 2 * i].max()) for i in dips)
    depth = np.fromiter(rims, float) / curve[dips]
    return prefixes(region, order, 1 + dips[np.argsort(-depth, kind="stable")[:DIPS]])


def prefixes(region: Region, order: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    place = np.full(len(region.nodes), len(order))
    place[order] = np.arange(len(order))
    return place[:, None] < np.unique(np.minimum(sizes, len(order)))


def cuts_of(region: Region, scores: np.ndarray, fewest: int = 0) -> np.ndarray:
    """The seeds and the best-scoring nodes, at sizes that rise geometrically."""
    sizes = cut_sizes(region)
    return prefixes(region, region.order(scores), sizes[sizes >= fewest])


def cut_sizes(region: Region) -> np.ndarray:
    return ((len(region.seeds) + 1) * SIZE_RATIO ** np.arange(40)).round()


def settled(
    region: Region, sets: np.ndarray, power: float, rounds: int = SETTLING_ROUNDS
) -> np.ndarray:
    """Let every node join or leave each set, a few times over.

    A node's tie to s is `(W s - d vol(s) / vol) / d^power`: its weight into the set, less what
    chance would give. It stays or joins if its tie is nearer to the members' mean than to the
    others'. Seeds stay until the last round, so a set that ends with one holds it on merit.
    """
    degrees = region.degrees
    scale, mass = degrees**-power, degrees**power
    for left in reversed(range(rounds)):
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
