"""Which of many sets is most like a community.

By Simon and Ando, a walk mixes fast inside a community and leaves it slowly, so its indicator is
close to an eigenvector. A set's merit is therefore high if

- it is *sharp*: one step maps its indicator to nearly a multiple of itself;
- it has a *margin*: even its weakest member is tied to it better than any outsider;
- it is *whole*: inside, it has no slower mode than a random graph of its degree has;
- it is no larger than it needs to be, and keeps the seeds.
"""

from dataclasses import dataclass

import numpy as np

from ..progress import report
from .region import Region
from .short_walks import lanczos

# The weight of each term of the merit. docs/communities.md says what they were fitted on.
BLUR_COST = 12.0
MARGIN_GAIN = 12.0
OUTSIDER_COST = 4.0
SPLIT_COST = 8.0
EVIDENT_SPLIT_COST = 12.0
SIZE_COST = 0.32
LOST_SEEDS_COST = 45.0

BLUR_FLOOR = 0.04  # past this, more sharpness tells little
AMPLE_MARGIN = 0.3  # and so does a wider margin, as a share of the members' mean tie
NOISE_RADIUS = 1.5  # over sqrt(degree): about where a random graph's Ritz values end
SPLIT_STEPS = 12
LARGEST_SHARE = 0.85  # of the volume; a larger set is only the rest of the graph
MOST_UNSEEN = 100  # a set's cut, as a multiple of the part that lies in the region
TINY = 1e-100

VAGUE_SHARPNESS = 0.5
TWIG_SHARPNESS = 0.85  # in a very sparse random graph, a small tree may be almost this sharp
TWIG_DEGREE = 4  # the mean number of edges inside; a tree has 2
LOW_CLUSTERING = 0.1  # the share of a member's pairs of neighbours that are joined, beyond chance
SAMPLED_MEMBERS = 50


@dataclass(frozen=True, eq=False)
class Verdict:
    members: np.ndarray  # (m,) bools; it may lack some seeds
    sharpness: float  # 0 to 1
    split: float  # 0 for a whole set, 1 for one that falls apart
    contested: bool  # a set that keeps fewer seeds would otherwise be better


def best_of(region: Region, sets: np.ndarray) -> Verdict | None:
    """The column of greatest merit, or None if none holds a seed and more weight than chance."""
    share = region.degrees @ sets / region.volume
    proper = sets[region.seeds].any(axis=0) & (share < LARGEST_SHARE) & (sets.sum(axis=0) > 1)
    sets = np.compress(proper, sets, axis=1)
    ties = region.weights @ sets.astype(float)
    inner, outer = ties * sets, ties * ~sets
    # The walk favours sets that few edges leave; the adjacency matrix favours dense ones.
    sharp = np.maximum(*(sharpness(region, sets, inner, outer, power) for power in (1, 0)))
    sizes, inside = sets.sum(axis=0), np.maximum(inner.sum(axis=0), TINY)
    root = np.sqrt(region.degrees)[:, None]
    margin = np.where(sets, ties / root, np.inf).min(axis=0) - (outer / root).max(axis=0)
    merit = (
        -BLUR_COST * np.log(1 + BLUR_FLOOR - sharp)
        + MARGIN_GAIN * np.clip(margin * (root[:, 0] @ sets) / inside, -AMPLE_MARGIN, AMPLE_MARGIN)
        - OUTSIDER_COST * np.minimum(outer.max(axis=0) * sizes / inside, 3)
        - SIZE_COST * np.log(sizes) ** 2  # a log-normal prior
    ).round(6)
    lost = LOST_SEEDS_COST * (1 - sets[region.seeds].mean(axis=0))
    leak = np.clip((1 - inside / region.volume / share[proper]) / (1 - share[proper]), 0, 1)

    # The split is the costly measure and can only lower the merit, so most sets never need it.
    best, best_value, best_split, highest = None, -np.inf, 0.0, -np.inf
    for i in np.argsort(-merit, kind="stable"):
        if merit[i] <= best_value:
            break
        if sharp[i] < 1e-9:
            continue
        report("Judging the candidates")
        slowest, noise = inner_mode(region, sets[:, i])
        split = max(slowest - noise, 0) / (1 - noise)
        # Any large cloud of points has slow modes, so a set that hardly leaks is forgiven them.
        evident = 2 * np.log(max(slowest / noise, 1)) * np.sqrt(leak[i])
        merit[i] -= round(SPLIT_COST * split + EVIDENT_SPLIT_COST * evident, 5)
        highest = max(highest, merit[i])
        if merit[i] - lost[i] > best_value:
            best, best_value, best_split = i, merit[i] - lost[i], split
    if best is None:
        return None
    return Verdict(sets[:, best], sharp[best], best_split, highest > merit[best])


def is_accidental(region: Region, verdict: Verdict) -> bool:
    """Whether the set is vague or nearly a tree, in a place with few triangles.

    Seen from close by, a large sparse community is a random graph, whose best sets are like that.
    """
    if verdict.sharpness >= TWIG_SHARPNESS:
        return False
    nodes = np.flatnonzero(verdict.members)
    twig = region.weights[nodes][:, nodes].nnz <= TWIG_DEGREE * len(nodes)
    if not twig and verdict.sharpness >= VAGUE_SHARPNESS:
        return False
    edges = region.weights.sign()
    rows = edges[nodes[:: 1 + len(nodes) // SAMPLED_MEMBERS]]
    counts = rows.sum(axis=1)
    clustering = ((rows @ edges) * rows).sum(axis=1) / np.maximum(counts * (counts - 1), 1)
    return bool(clustering.mean() < LOW_CLUSTERING + 2 * edges.nnz / edges.shape[0] ** 2)


def sharpness(
    region: Region, sets: np.ndarray, inner: np.ndarray, outer: np.ndarray, power: int
) -> np.ndarray:
    """The squared correlation of each s with `D^-power W s`, from 0 to 1; 0 if it is negative.

    Nodes count by `d^power`. `inner` and `outer` are `W s` on and off s.
    """
    mass = region.degrees**power
    total = region.volume if power else region.n
    own, volume, inside = mass @ sets, region.degrees @ sets, inner.sum(axis=0)
    # Edges that leave the region are taken to be like the other edges that leave the set.
    unseen = np.maximum(volume - inside, 0) / np.maximum(outer.sum(axis=0), 1e-9 * volume)
    spread = (1 / mass) @ inner**2 + unseen * ((1 / mass) @ outer**2) - volume**2 / total
    covariance = np.maximum(inside - volume * own / total - 1e-9 * volume, 0)
    covariance[unseen > MOST_UNSEEN] = 0  # its boundary is the region's, and none of its own
    return np.minimum(covariance**2 / np.maximum(own * (1 - own / total) * spread, TINY), 1)


def inner_mode(region: Region, members: np.ndarray) -> tuple[float, float]:
    """An estimate of the second eigenvalue of the walk inside a set, and what chance would give."""
    nodes = np.flatnonzero(members)
    inside = region.weights[nodes][:, nodes]
    root = np.sqrt(np.maximum(inside.sum(axis=1), 1e-12 * region.degrees[nodes]))
    steady = root / np.linalg.norm(root)

    def step(vector: np.ndarray) -> np.ndarray:
        return inside @ (vector / root) / root - steady * (steady @ vector)

    start = np.random.default_rng(0).standard_normal(len(nodes))
    slowest = np.linalg.eigvalsh(lanczos(step, start, SPLIT_STEPS)[1])[-1]
    shares = inside.data / inside.data.sum()
    degree = 1 / (shares @ shares) / len(nodes)  # as if the edges had equal weights
    return float(slowest), min(NOISE_RADIUS / np.sqrt(degree), 0.9)
