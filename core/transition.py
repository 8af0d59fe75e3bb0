"""The rank at which eigenvectors stop telling groups apart and start to live inside them.

Neither the largest eigengap nor the largest jump in IPR finds it: the first can lie past the
localized band, and the second is often one odd node. So the rule follows the mechanism. The early
ranks are nearly constant on each group, the transition is the first rank that is not, and it counts
only if the band that it opens is concentrated on fewer groups than the band before.
"""

from typing import TYPE_CHECKING

import numpy as np

from .clustering import latent_clusters
from .graph import Partition

if TYPE_CHECKING:
    from .eigenpairs import Spectrum

# Shares of a vector's mass that its group means explain.
CONSTANT_ON_GROUPS = 0.7
CONSTANT_ON_FOUND_CLUSTERS = 0.9  # stricter: half a cosine is 0.81 constant on its own two signs
INSIDE_GROUPS = 0.3
# How far the new band must go from the old band's concentration towards a single group's. Waves
# along many groups differ a little among themselves; on two groups they are exactly even.
LEAST_STEP, LEAST_STEP_ON_TWO = 0.03, 1e-4
GAPS_TRIED = 4


def transition_rank(result: "Spectrum") -> int | None:
    if result.near is not None:
        return None
    if (groups := result.graph.partition) is not None:
        return _transition_on(result, groups, CONSTANT_ON_GROUPS)
    # With no groups given, each eigengap wider than all before it proposes some.
    gaps = np.abs(np.diff(result.values))
    widest_yet = (gaps == np.maximum.accumulate(gaps)) & (np.diff(result.eigenspace) > 0)
    for rank in (np.flatnonzero(widest_yet[1:]) + 2)[-GAPS_TRIED:]:
        codes = latent_clusters(result.vectors[:, :rank])
        clusters = Partition(tuple(map(str, range(codes.max() + 1))), codes)
        if _transition_on(result, clusters, CONSTANT_ON_FOUND_CLUSTERS) == rank:
            return int(rank)
    return None


def _transition_on(result: "Spectrum", groups: Partition, constant: float) -> int | None:
    count = len(groups.names)
    vectors = result.vectors[:, : 2 * count]
    explained = ((groups.indicator @ vectors) ** 2 / groups.sizes[:, None]).sum(axis=0)
    rank = int(np.argmax(explained < constant))
    if count < 2 or rank == 0 or explained[rank] > INSIDE_GROUPS:
        return None

    # Averaging over each eigenspace makes the masses independent of the basis.
    space = result.eigenspace[: vectors.shape[1]]
    same_space = space[:, None] == space
    mass = (groups.indicator @ vectors**2) @ (same_space / same_space.sum(axis=0))
    concentration = (mass**2 / groups.sizes[:, None]).sum(axis=0) * groups.sizes.mean()
    before, after = concentration[:rank].mean(), concentration[rank : rank + count].mean()
    least = LEAST_STEP if count > 2 else LEAST_STEP_ON_TWO
    return rank if after - before > least * (1 - before) else None
