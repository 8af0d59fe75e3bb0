"""Cut a thin set, such as some grids joined by single edges, at its bottlenecks.

Inside such a set the walk is slow with or without them, so the merit cannot tell them.
"""

import numpy as np

from .conductance import least, ranking
from .merit import Verdict, best_of
from .region import Region
from .short_walks import lanczos

THIN_MODE = 0.94  # a bottleneck would make a set's inner mode at least this slow
NARROW = 0.02  # the most conductance at a bottleneck
CONTRAST = 4  # how much wider the narrowest cut of what is left must be; on a path it is twice
LARGEST = 6_000
STEPS_PER_SIDE = 3  # of a square grid, to tell its slowest modes apart


def narrowed(region: Region, verdict: Verdict) -> Verdict:
    """The verdict on the seeds' side of the set's bottlenecks, if it has any."""
    if verdict.slowest < THIN_MODE or verdict.members.sum() > LARGEST:
        return verdict
    best, part, before = verdict, verdict.members, np.inf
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
    """One side, (m,) bools, of the best sweep cut of the set's Fiedler vector; its conductance."""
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
