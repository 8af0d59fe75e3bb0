"""Which of many sets is most like a community.

By Simon and Ando, a walk mixes fast inside a community and leaves it slowly, so its indicator is
close to an eigenvector. A set's merit is therefore high if

- it is *sharp*: one step maps its indicator to nearly a multiple of itself;
- it is *closed*: few of its edges leave it, and no outsider is tied to it as well as a member;
- it is *whole*: inside, it has no slower mode than a random graph of its degree has;
- it is *the seeds' own*: it keeps them, and its members are their neighbours.
"""

from dataclasses import dataclass

import numpy as np

from ..progress import report
from .region import Region
from .short_walks import lanczos

Terms = dict[str, np.ndarray]  # each has a value for each set; more is better

# benchmarks/merit_fit.py fits these weights and the temperature.
WEIGHTS = {
    "sharp": 32.5,
    "dense": 2.1,
    "closed": 6.2,
    "margin": 6.2,
    "near": 12.9,
    "kept": 53.4,
    "whole": 19.4,
    "whole if open": 10.3,
}
TEMPERATURE = 9.5  # a set with this much less merit counts 1/e times as much towards firmness

BLUR_FLOOR = 0.04  # once the sharpness is this close to 1, more of it adds little merit
LEAK_FLOOR = 0.01  # nor does a leak that is smaller than this
NOISE_RADIUS = 1.5  # a random graph's Ritz values end at about this over the root of its degree,
MOST_NOISE = 0.9  # which is capped, so that even a tree can be told from a set that falls apart
SPLIT_STEPS = 12  # Lanczos steps that estimate the second eigenvalue inside a set
LARGEST_SHARE = 0.85  # a set with more of the volume than this is merely the rest of the graph
# If the weight that leaves a set is over this many times the part of it that stays in the region,
# the set's boundary is only that of the region.
MOST_UNSEEN = 100
ROUNDING = 1e-9  # a share that is smaller than this is rounding error
TINY = 1e-100  # keeps a divisor from being 0
MERIT_DIGITS = 5

CLEAR_SHARPNESS = 0.7  # a set is clear from here on; the best in a random graph reaches about 0.65
VAGUE_SHARPNESS = 0.5  # and vague below this
TWIG_SHARPNESS = 0.85  # in a very sparse random graph, a small tree may be almost this sharp
TWIG_DEGREE = 4  # a set is nearly a tree up to this mean number of edges inside; a tree has 2
# A node's clustering is the share of its pairs of neighbours that are joined. It is low if it
# exceeds what chance gives by less than this.
LOW_CLUSTERING = 0.1
SAMPLED_MEMBERS = 50  # the clustering is measured on about this many


@dataclass(frozen=True, eq=False)
class Appraisal:
    """A candidate set, with the measures that decide whether to trust it."""

    members: np.ndarray  # (m,) bools; it may lack some seeds
    sharpness: float  # 0 to 1
    leak: float  # the share of its edges that leave, over what chance would give
    slowest: float  # the second eigenvalue of the walk inside it
    noise: float  # what chance would give for that

    @property
    def split(self) -> float:
        """How nearly the set falls apart: 0 if it mixes as fast as by chance, 1 if in pieces."""
        return max(self.slowest - self.noise, 0) / (1 - self.noise)


def best_of(region: Region, sets: np.ndarray) -> Appraisal | None:
    """The column of greatest merit, or None if none holds a seed and more weight than chance."""
    sets, leak, terms = outline(region, sets)
    bound = merit(terms)
    # The inner mode is costly to find, and can only lower the merit, so most sets never need it.
    best, highest = None, -np.inf
    for i in np.argsort(-bound, kind="stable"):
        if bound[i] <= highest:
            break
        slowest, noise = inner_mode(region, sets[:, i])
        if (value := bound[i] + merit(wholeness(slowest / noise, leak[i]))) > highest:
            best, highest = Appraisal(sets[:, i], terms["sharp"][i], leak[i], slowest, noise), value
    return best


def firmness(region: Region, contests: list[tuple[Region, np.ndarray]]) -> np.ndarray:
    """For each node, (m,), the share of a contest's sets that hold it; better sets count more.

    A contest is the region with some of its seeds, and the candidate sets for those seeds. A node
    gets its largest share in any contest, and the seeds get 1.
    """
    shares = np.zeros(len(region.nodes))
    shares[region.seeds] = 1
    for contest in contests:
        sets, terms = all_terms(*contest)
        merits = merit(terms)
        votes = np.exp((merits - merits.max(initial=-np.inf)) / TEMPERATURE)
        shares = np.maximum(shares, sets @ (votes / votes.sum()))
    return np.minimum(shares, 1)


def merit(terms: Terms) -> np.ndarray:
    """The weighted sum of the terms. It is rounded, so that rounding errors break no tie."""
    return np.round(sum(WEIGHTS[name] * values for name, values in terms.items()), MERIT_DIGITS)


def all_terms(region: Region, sets: np.ndarray) -> tuple[np.ndarray, Terms]:
    """The columns that could be a community, and every term of their merit."""
    sets, leak, terms = outline(region, sets)
    slowness = np.array([np.divide(*inner_mode(region, members)) for members in sets.T])
    return sets, terms | wholeness(slowness, leak)


def outline(region: Region, sets: np.ndarray) -> tuple[np.ndarray, np.ndarray, Terms]:
    """The columns that could be a community, their leaks, and the terms that are cheap to find."""
    share = region.degrees @ sets / region.volume
    proper = sets[region.seeds].any(axis=0) & (share < LARGEST_SHARE) & (sets.sum(axis=0) > 1)
    sets, share = np.compress(proper, sets, axis=1), share[proper]
    ties = region.weights @ sets.astype(float)
    inner, outer = ties * sets, ties * ~sets
    # The walk favours sets that few edges leave; the adjacency matrix favours dense ones.
    by_walk, by_weight = (sharpness(region, sets, inner, outer, power) for power in (1, 0))
    sizes, inside = sets.sum(axis=0), np.maximum(inner.sum(axis=0), TINY)
    leak = np.clip((1 - inside / region.volume / share) / (1 - share), 0, 1)
    neighbours = np.unique(region.weights[region.seeds].indices)
    root = np.sqrt(region.degrees)[:, None]
    margin = np.where(sets, ties / root, np.inf).min(axis=0) - (outer / root).max(axis=0)
    terms = {
        "sharp": np.maximum(by_walk, by_weight),
        "dense": -np.log(1 + BLUR_FLOOR - by_weight),
        "closed": -np.log(LEAK_FLOOR + leak),
        "near": sets[neighbours].sum(axis=0) / sizes,
        "margin": np.clip(margin * (root[:, 0] @ sets) / inside, -1, 1),
        "kept": sets[region.seeds].mean(axis=0),
    }
    fit = terms["sharp"] > ROUNDING
    return np.compress(fit, sets, axis=1), leak[fit], {name: t[fit] for name, t in terms.items()}


def wholeness(slowness: np.ndarray | float, leak: np.ndarray) -> Terms:
    """The penalties for a set whose second eigenvalue is `slowness` times what chance gives."""
    whole = -np.log(np.maximum(slowness, 1))
    # Any large cloud of points has slow modes, so a set that hardly leaks pays less for them.
    return {"whole": whole, "whole if open": 2 * whole * np.sqrt(leak)}


def is_accidental(region: Region, members: np.ndarray, sharp: float) -> bool:
    """Whether chance could have made the set: it is vague or nearly a tree, with few triangles.

    Seen from close by, a large sparse community looks like a random graph, whose best sets are like
    that. So an accidental answer is a reason to search a larger region.
    """
    if sharp >= TWIG_SHARPNESS:
        return False
    nodes = np.flatnonzero(members)
    twig = region.weights[nodes][:, nodes].nnz <= TWIG_DEGREE * len(nodes)
    if not twig and sharp >= VAGUE_SHARPNESS:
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
    unseen = np.maximum(volume - inside, 0) / np.maximum(outer.sum(axis=0), ROUNDING * volume)
    spread = (1 / mass) @ inner**2 + unseen * ((1 / mass) @ outer**2) - volume**2 / total
    covariance = np.maximum(inside - volume * own / total - ROUNDING * volume, 0)
    covariance[unseen > MOST_UNSEEN] = 0
    return np.minimum(covariance**2 / np.maximum(own * (1 - own / total) * spread, TINY), 1)


def inner_mode(
    region: Region, members: np.ndarray, steps: int = SPLIT_STEPS
) -> tuple[float, float]:
    """An estimate of the second eigenvalue of the walk inside a set, and what chance would give."""
    report("Judging the candidates")
    nodes = np.flatnonzero(members)
    inside = region.weights[nodes][:, nodes]
    root = np.sqrt(np.maximum(inside.sum(axis=1), 1e-12 * region.degrees[nodes]))
    steady = root / np.linalg.norm(root)

    def step(vector: np.ndarray) -> np.ndarray:
        return inside @ (vector / root) / root - steady * (steady @ vector)

    start = np.random.default_rng(0).standard_normal(len(nodes))
    slowest = np.linalg.eigvalsh(lanczos(step, start, steps)[1])[-1]
    shares = inside.data / inside.data.sum()
    degree = 1 / (shares @ shares) / len(nodes)  # as if the edges had equal weights
    return float(slowest), min(NOISE_RADIUS / np.sqrt(degree), MOST_NOISE)
