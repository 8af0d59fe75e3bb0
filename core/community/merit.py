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

# benchmarks/merit_fit.py prints these weights and the temperature.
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

BLUR_FLOOR = 0.04  # past this, more sharpness tells little
LEAK_FLOOR = 0.01  # and so does a smaller leak
NOISE_RADIUS = 1.5  # over sqrt(degree): about where a random graph's Ritz values end
SPLIT_STEPS = 12
LARGEST_SHARE = 0.85  # of the volume; a larger set is only the rest of the graph
MOST_UNSEEN = 100  # a set's cut, as a multiple of the part that lies in the region
TINY = 1e-100

CLEAR_SHARPNESS = 0.7  # the best set in a random graph reaches about 0.65
VAGUE_SHARPNESS = 0.5
TWIG_SHARPNESS = 0.85  # in a very sparse random graph, a small tree may be almost this sharp
TWIG_DEGREE = 4  # the mean number of edges inside; a tree has 2
LOW_CLUSTERING = 0.1  # the share of a member's pairs of neighbours that are joined, beyond chance
SAMPLED_MEMBERS = 50


@dataclass(frozen=True, eq=False)
class Verdict:
    members: np.ndarray  # (m,) bools; it may lack some seeds
    sharpness: float  # 0 to 1
    leak: float  # the share of its edges that leave, over what chance would give
    slowest: float  # the second eigenvalue of the walk inside it
    noise: float  # what chance would give for that

    @property
    def split(self) -> float:
        """0 for a whole set, 1 for one that falls apart."""
        return max(self.slowest - self.noise, 0) / (1 - self.noise)


def best_of(region: Region, sets: np.ndarray) -> Verdict | None:
    """The column of greatest merit, or None if none holds a seed and more weight than chance."""
    sets, leak, terms = outline(region, sets)
    bound = merit(terms)
    # The inner mode is the costly measure and can only lower the merit, so most sets never need it.
    best, highest = None, -np.inf
    for i in np.argsort(-bound, kind="stable"):
        if bound[i] <= highest:
            break
        slowest, noise = inner_mode(region, sets[:, i])
        if (value := bound[i] + merit(wholeness(slowest / noise, leak[i]))) > highest:
            best, highest = Verdict(sets[:, i], terms["sharp"][i], leak[i], slowest, noise), value
    return best


def firmness(region: Region, contests: list[tuple[Region, np.ndarray]]) -> np.ndarray:
    """For each node, (m,), the share of a contest's sets that hold it; better sets count more.

    A contest is the region with some of its seeds, and their candidates. The seeds have 1.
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
    """Rounded, so that ties do not hang on the scale of the weights."""
    return np.round(sum(WEIGHTS[name] * values for name, values in terms.items()), 5)


def all_terms(region: Region, sets: np.ndarray) -> tuple[np.ndarray, Terms]:
    """The columns that could be a community, and every term of their merit."""
    sets, leak, terms = outline(region, sets)
    slowness = np.array([np.divide(*inner_mode(region, members)) for members in sets.T])
    return sets, terms | wholeness(slowness, leak)


def outline(region: Region, sets: np.ndarray) -> tuple[np.ndarray, np.ndarray, Terms]:
    """The columns that could be a community, their leaks, and the terms that one product gives."""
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
    fit = terms["sharp"] > 1e-9
    return np.compress(fit, sets, axis=1), leak[fit], {name: t[fit] for name, t in terms.items()}


def wholeness(slowness: np.ndarray | float, leak: np.ndarray) -> Terms:
    """The terms, none above 0, of a set whose inner mode is `slowness` times that of chance."""
    whole = -np.log(np.maximum(slowness, 1))
    # Any large cloud of points has slow modes, so a set that hardly leaks pays less for them.
    return {"whole": whole, "whole if open": 2 * whole * np.sqrt(leak)}


def is_accidental(region: Region, members: np.ndarray, sharp: float) -> bool:
    """Whether the set is vague or nearly a tree, in a place with few triangles.

    Seen from close by, a large sparse community is a random graph, whose best sets are like that.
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
    unseen = np.maximum(volume - inside, 0) / np.maximum(outer.sum(axis=0), 1e-9 * volume)
    spread = (1 / mass) @ inner**2 + unseen * ((1 / mass) @ outer**2) - volume**2 / total
    covariance = np.maximum(inside - volume * own / total - 1e-9 * volume, 0)
    covariance[unseen > MOST_UNSEEN] = 0  # its boundary is the region's, and none of its own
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
    return float(slowest), min(NOISE_RADIUS / np.sqrt(degree), 0.9)
