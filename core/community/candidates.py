"""Sets that may be the community, as the columns of a boolean (m, count) array.

A walk from the seeds ranks the m nodes of a region. The ranking is cut at many sizes, and each cut
is *settled*: nodes join or leave it by how strongly they are tied to it.
"""

import math
from itertools import pairwise

import numpy as np

from ..progress import report
from .conductance import TIE_DIGITS
from .region import Region
from .short_walks import RitzSettings, krylov_spaces, lanczos, scores_in_span, slowest_vectors

# For each walk: its steps, its Ritz vectors for each seed, and the power of the degree that its
# scores are multiplied by. A power of 1 gives the forward walk, and 0 the backward walk.
WALKS = ((3, 1, 1), (5, 2, 0), (10, 3, 0), (30, 3, 0))
# Three ways to measure a node's tie to a set. Each is the power of its degree that is divided out.
SUM, Z_SCORE, SHARE = 0.0, 0.5, 1.0
SETTLING = (SUM, SHARE, Z_SCORE, Z_SCORE)  # one way for each of WALKS; using all finds no more
TALK_WALK = 2  # the index in WALKS of the walk that Bindel's talk uses
WALKED_SEEDS = 6  # walks from more seeds would slow the l1 program and tell little more
SIZE_RATIO = 1.4  # each cut of a ranking is this many times as large as the one before
CUTS = 40  # enough for the last cut to pass the largest region
# The smallest cuts are also kept unsettled, since settling dissolves a small circle in a crowd.
RAW_CUTS = 10
DIPS = 3
SETTLING_ROUNDS = 5
LEAST_OUTSIDE = 0.1  # in settling, the rest of the graph counts as at least this share of it
ONWARD_STEPS = 40
SHORT_STEPS, LONG_STEPS = 4, 30  # of the plain walks, for small and for large communities
ROUNDING = 1e-9  # added to a threshold, so that a value exactly on it falls on one known side


def walk_scores(region: Region) -> list[np.ndarray]:
    """Ritz scores, (m,), for each of `WALKS`: short ones see small communities, long ones large."""
    seeds = region.seeds[:: math.ceil(len(region.seeds) / WALKED_SEEDS)]
    spaces, found = list(krylov_spaces(region, seeds, WALKS[-1][0])), []
    for steps, vectors, power in WALKS:
        basis = slowest_vectors(region, spaces, RitzSettings(steps=steps, vectors=vectors))
        scores = scores_in_span(basis, seeds)[0] * region.degrees**power
        found.append(scores / scores[seeds].min())
    return found


def long_scores(region: Region, steps: int = LONG_STEPS) -> np.ndarray:
    """Scores, (m,), from a lazy backward walk of so many steps, scaled so that the largest is 1."""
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
    """The candidates of a close search, from the `rankings` that `walk_scores` gives."""
    cuts = [cuts_of(region, scores) for scores in rankings]
    sets = [settled(region, each, power) for each, power in zip(cuts, SETTLING, strict=True)]
    raw = cuts[0][:, :RAW_CUTS]
    return np.column_stack([shared_neighbours(region), *sets, raw, dips_of(region, rankings[-1])])


def candidates(region: Region, scores: np.ndarray, fewest: int = 0) -> np.ndarray:
    """The settled cuts of one ranking that have at least `fewest` nodes."""
    sets = settled(region, cuts_of(region, scores, fewest), SHARE)
    return sets[:, sets.sum(axis=0) >= fewest]


def dips_of(region: Region, scores: np.ndarray) -> np.ndarray:
    """The cuts at the deepest dips of the sweep curve.

    Settling moves a boundary a few hops, which in a thin graph is too little to reach a bottleneck.
    """
    order = region.order(scores)
    curve = region.conductances(order).round(TIE_DIGITS) + 10.0**-TIE_DIGITS
    # A dip is the lowest point between one cut and the next. Its rims are the highest points within
    # half and twice its size, and its depth is the lower rim over its own conductance.
    ends = np.unique(np.minimum(cut_sizes(region), len(order))).astype(int)
    dips = np.array([a + np.argmin(curve[a:b]) for a, b in pairwise(ends)], int)
    rims = (np.minimum(curve[i // 2 : i].max(), curve[i : 2 * i].max()) for i in dips)
    depth = np.fromiter(rims, float) / curve[dips]
    return prefixes(region, order, 1 + dips[np.argsort(-depth, kind="stable")[:DIPS]])


def prefixes(region: Region, order: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The first nodes of `order`, as a column for each distinct size."""
    place = np.full(len(region.nodes), len(order))
    place[order] = np.arange(len(order))
    return place[:, None] < np.unique(np.minimum(sizes, len(order)))


def cuts_of(region: Region, scores: np.ndarray, fewest: int = 0) -> np.ndarray:
    """The seeds and the best-scoring nodes, at sizes that rise geometrically."""
    sizes = cut_sizes(region)
    return prefixes(region, region.order(scores), sizes[sizes >= fewest])


def cut_sizes(region: Region) -> np.ndarray:
    return ((len(region.seeds) + 1) * SIZE_RATIO ** np.arange(CUTS)).round()


def settled(
    region: Region, sets: np.ndarray, power: float, rounds: int = SETTLING_ROUNDS
) -> np.ndarray:
    """Let every node join or leave each set, a few times over.

    A node's tie to s is `(W s - d vol(s) / vol) / d^power`: its weight into the set, less what
    chance would give. It stays or joins if its tie is nearer to the members' mean than to the
    others'. Seeds are held in the set until the last round, where they may leave like any node.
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
        # The others' mean is about -mean * share / (1 - share), and the threshold lies midway.
        midway = (0.5 - share) / np.maximum(1 - share, LEAST_OUTSIDE)
        sets = excess > np.abs(mean) * (midway + ROUNDING)
        if left:
            sets[region.seeds] = True
    return sets


def shared_neighbours(region: Region) -> np.ndarray:
    """The seeds, and the nodes that are neighbours of most of them; (m,) bools."""
    shared = 2 * (region.weights[region.seeds] > 0).sum(axis=0) > len(region.seeds)
    shared[region.seeds] = True
    return shared


def distinct(sets: np.ndarray) -> np.ndarray:
    """The columns without repeats, in their order."""
    packed = np.packbits(np.ascontiguousarray(sets.T), axis=1)
    first = {bits.tobytes(): i for i, bits in reversed(list(enumerate(packed)))}
    return np.take(sets, sorted(first.values()), axis=1)
