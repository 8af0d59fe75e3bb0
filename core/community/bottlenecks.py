"""Cut a thin set, such as some grids joined by single edges, at its bottlenecks.

The walk mixes slowly in such a set whether or not it has bottlenecks. The merit therefore cannot
see them, and they need a search of their own.
"""

import numpy as np

from .conductance import least, ranking
from .merit import Appraisal, best_of
from .region import Region
from .short_walks import lanczos

THIN_MODE = 0.94  # the walk inside a set with a bottleneck has a second eigenvalue of at least this
NARROW = 0.02  # a bottleneck has at most this conductance
# A cut is a bottleneck only if the next cut, of the side that remains, has this many times its
# conductance. A path has no bottleneck, and there each cut has twice that of the one before.
CONTRAST = 4
LARGEST = 6_000  # a set of more nodes would take too long to search
STEPS_PER_SIDE = 3  # a square grid needs this many Lanczos steps for each node along its side


def narrowed(region: Region, appraisal: Appraisal) -> Appraisal:
    """The seeds' side of the set's bottlenecks, or `appraisal` itself if it has none."""
    if appraisal.slowest < THIN_MODE or appraisal.members.sum() > LARGEST:
        return appraisal
    best, part, before = appraisal, appraisal.members, np.inf
    seeds = region.seeds[part[region.seeds]]
    while part.sum() > 2:
        side, conductance = _narrowest_cut(region, part)
        if conductance >= CONTRAST * before:
            best = best_of(region, part[:, None]) or best
        part, before = side if side[seeds[0]] else part & ~side, conductance
        if conductance > NARROW or not part[seeds].all():
            break
    return best


def _narrowest_cut(region: Region, members: np.ndarray) -> tuple[np.ndarray, float]:
    """The best sweep cut of its Fiedler vector: one side, (m,) bools, and its conductance."""
    inside = region.alone(members)
    if inside.n < 2:
        return members, 1.0
    root = np.sqrt(inside.degrees)
    steady = root / np.linalg.norm(root)
    krylov, projected = lanczos(
        lambda vector: inside.symmetric @ vector - steady * (steady @ vector),
        np.random.default_rng(0).standard_normal(inside.n),
        int(STEPS_PER_SIDE * np.sqrt(inside.n)),
    )
    order = ranking(krylov.T @ np.linalg.eigh(projected)[1][:, -1] / root)
    curve = inside.conductances(order)
    size = least(curve) + 1
    return region.holding(inside.nodes[order[:size]]), float(curve[size - 1])
