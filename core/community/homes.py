"""Whether the seeds lie in different communities. The community of one seed is its *home*."""

from dataclasses import dataclass, replace

import numpy as np

from .bottlenecks import THIN_MODE, narrowed
from .candidates import SHORT_STEPS, candidates, distinct, long_scores
from .levels import form_a_level
from .merit import CLEAR_SHARPNESS, Appraisal, best_of, is_accidental
from .region import Region

# A set is one community if its second eigenvalue is under this many times what chance would give.
SUSPECT_SLOWNESS = 1.2
MOST_SHARED = 0.2  # two homes are apart if they share at most this much of the smaller
MOST_HOMES = 6


@dataclass(frozen=True, eq=False)
class Home:
    """The community of one seed alone."""

    region: Region  # with that seed as its only one
    sets: np.ndarray  # (m, count) the candidates
    members: np.ndarray  # (m,) bools


def separate_homes(region: Region, joint: Appraisal, fewest: int) -> list[Home]:
    """Two or more clear communities that are apart and hold all the seeds between them, or none.

    `joint` is the best set for all the seeds. It competes with each seed's own candidates, so a
    seed that would choose it anyway has no other home. If `fewest` is not 0, only homes of half
    that many nodes or more are sought.
    """
    kept = joint.members[region.seeds]
    whole = joint.slowest < min(SUSPECT_SLOWNESS * joint.noise, THIN_MODE)
    if len(kept) == 1 or (whole and 2 * kept.sum() > len(kept)):
        return []
    homes: list[Home] = []
    housed = np.zeros(len(region.nodes), bool)
    for seed in region.seeds:
        if housed[seed]:
            continue
        if len(homes) == MOST_HOMES or (home := _home(region, seed, joint, fewest)) is None:
            return []
        shared = home.members & housed
        if shared[region.seeds].any():
            return []
        if shared.sum() > MOST_SHARED * min(home.members.sum(), housed.sum()):
            return []
        homes.append(home)
        housed |= home.members
    return homes if len(homes) > 1 else []


def are_one(region: Region, homes: list[Home]) -> bool:
    """Whether the homes are the parts of one community, as the modules of a bead are."""
    others = np.any([home.members for home in homes[1:]], axis=0)
    return form_a_level(region, homes[0].members, others & ~homes[0].members)


def _home(region: Region, seed: int, joint: Appraisal, fewest: int) -> Home | None:
    """The best set for one seed alone, or None if that is no clear community."""
    own = replace(region, seeds=np.array([seed]))
    scores = long_scores(own) if fewest else long_scores(own, SHORT_STEPS)
    rival = narrowed(own, joint) if joint.members[seed] else joint
    sets = distinct(np.column_stack([rival.members, candidates(own, scores, fewest // 2)]))
    best = best_of(own, sets)
    if best is None or best.sharpness < CLEAR_SHARPNESS:
        return None
    # A stretch of a cloud or a grid is sharp too, but the walk leaves it before it has mixed.
    if 1 - best.slowest <= best.leak or is_accidental(own, best.members, best.sharpness):
        return None
    return Home(own, sets, best.members)
