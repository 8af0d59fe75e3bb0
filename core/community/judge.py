"""Which of many sets is most like a community.

By Simon and Ando, a walk mixes fast inside a community and leaves it slowly, so its indicator is
close to an eigenvector. A set's merit is therefore high if

- it is *sharp*: one step maps its indicator to nearly a multiple of itself;
- it is *whole*: inside, it has no slower mode than a random graph of its degree has;
- no outsider is tied to it nearly as well as its members are;
- it is no larger than it needs to be, and keeps the seeds.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..progress import report
from .region import Region
from .ritz import lanczos

# What each fault costs. They were fitted once; docs/communities.md says on what.
BLUR_COSTS = (17.0, 6.0)  # times log(1 - sharpness), for the sharper and the other operator
SPLIT_COST = 14.0
OUTSIDER_COST = 7.0
SIZE_COST = 0.45  # times log(size)^2: a log-normal prior
LOST_SEEDS_COST = 45.0
BLUR_FLOOR = 0.04  # past this, more sharpness tells little
NOISE_RADIUS = 1.5  # over sqrt(degree): about where a random graph's Ritz values end
SPLIT_STEPS = 12
LARGEST_SHARE = 0.85  # of the volume; a larger set is only the rest of the graph


@dataclass(frozen=True, eq=False)
class Verdict:
    members: np.ndarray  # (m,) bools; it may lack some seeds
    sharpness: float  # 0 to 1
    split: float  # 0 for a whole set, 1 for one that falls apart
    contested: bool  # a set that keeps fewer seeds would otherwise be better


def best_of(region: Region, sets: np.ndarray) -> Verdict | None:
    """The column of greatest merit, or None if none holds a seed and more weight than chance."""
    share = region.degrees @ sets / region.volume
    sets = sets[
        :, sets[region.seeds].any(axis=0) & (share < LARGEST_SHARE) & (sets.sum(axis=0) > 1)
    ]
    indicators = np.ascontiguousarray(sets, dtype=float)
    sizes = indicators.sum(axis=0)
    ties = region.weights @ indicators
    inner = ties * indicators
    outer = ties - inner
    sharp = np.array([sharpness(region, indicators, inner, outer, power) for power in (1, 0)])
    sharp = np.sort(sharp, axis=0)[::-1]
    outsider = outer.max(axis=0) * sizes / np.maximum(inner.sum(axis=0), 1e-100)
    merit = -(
        BLUR_COSTS @ np.log(1 + BLUR_FLOOR - sharp)
        + OUTSIDER_COST * np.minimum(outsider, 3)
        + SIZE_COST * np.log(sizes) ** 2
    ).round(6)
    lost = LOST_SEEDS_COST * (1 - indicators[region.seeds].mean(axis=0))

    # The split is the costly measure and can only lower the merit, so most sets never need it.
    best, best_value, best_split, highest = None, -np.inf, 0.0, -np.inf
    for i in np.argsort(-merit, kind="stable"):
        if merit[i] <= best_value:
            break
        if sharp[0, i] < 1e-9:
            continue
        report("Judging the candidates")
        split = split_of(region, sets[:, i])
        merit[i] -= round(SPLIT_COST * split, 6)
        highest = max(highest, merit[i])
        if merit[i] - lost[i] > best_value:
            best, best_value, best_split = i, merit[i] - lost[i], split
    if best is None:
        return None
    return Verdict(sets[:, best], sharp[0, best], best_split, highest > merit[best])


def sharpness(
    region: Region, indicators: np.ndarray, inner: np.ndarray, outer: np.ndarray, power: int
) -> np.ndarray:
    """The squared correlation of each s with `D^-power W s`, from 0 to 1; 0 if it is negative.

    Nodes count by `d^power`. `inner` and `outer` are `W s` on and off s.
    """
    mass = region.degrees**power
    total = region.volume if power else region.n
    own, volume, inside = mass @ indicators, region.degrees @ indicators, inner.sum(axis=0)
    # Edges that leave the region are taken to be like the other edges that leave the set.
    unseen = np.maximum(volume - inside, 0) / np.maximum(outer.sum(axis=0), 1e-9 * volume)
    spread = (1 / mass) @ inner**2 + unseen * ((1 / mass) @ outer**2) - volume**2 / total
    covariance = np.maximum(inside - volume * own / total, 0)
    return np.minimum(covariance**2 / np.maximum(own * (1 - own / total) * spread, 1e-300), 1)


def split_of(region: Region, members: np.ndarray) -> float:
    """How far the slowest mode of the walk inside the set is from noise (0) towards 1."""
    nodes = np.flatnonzero(members)
    inside: sparse.csr_array = region.weights[nodes][:, nodes]
    root = np.sqrt(np.maximum(inside.sum(axis=1), 1e-12 * region.degrees[nodes]))
    steady = root / np.linalg.norm(root)

    def step(vector: np.ndarray) -> np.ndarray:
        return inside @ (vector / root) / root - steady * (steady @ vector)

    start = np.random.default_rng(0).standard_normal(len(nodes))
    slowest = np.linalg.eigvalsh(lanczos(step, start, SPLIT_STEPS)[1])[-1]
    degree = inside.data.sum() ** 2 / (inside.data @ inside.data) / len(nodes)  # in equal edges
    noise = min(NOISE_RADIUS / np.sqrt(degree), 0.9)
    return float(max(slowest - noise, 0) / (1 - noise))
