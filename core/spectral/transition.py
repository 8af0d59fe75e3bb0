"""The rank at which eigenvectors stop telling groups apart and start to live inside them.

Neither the largest eigengap nor the largest jump in IPR finds it: the first can lie past the
localized band, and the second is often one odd node. So the rule follows the mechanism. The early
ranks are nearly constant on each group, the transition is the first rank that is not, and it counts
only if the band that it opens is concentrated on fewer groups than the band before.
"""

from typing import TYPE_CHECKING

import numpy as np

from ..graph import Partition
from .clustering import latent_clusters

if TYPE_CHECKING:
    from .eigenpairs import Spectrum

# Shares of a vector's mass that its group means explain.
CONSTANT_ON_GROUPS = 0.7
CONSTANT_ON_FOUND_CLUSTERS = 0.9  # stricter: half a cosine is 0.81 constant on its own two signs
INSIDE_GROUPS = 0.3
# How far the new band must go from the old band's concentration towards a single group's. Waves
# along many groups differ a little among themselves; on two groups they are exactly even.
LEAST_STEP = 0.03
LEAST_RISE = 5e-5  # in any case, so that rounding decides nothing
GAPS_TRIED = 4


def transition_rank(result: "Spectrum") -> int | None:
    if result.near is not None:
        return None
    if (groups := result.graph.partition) is not None:
        return _transition_on(result, groups, CONSTANT_ON_GROUPS)
    # With no groups given, each eigengap as wide as all before it proposes some.
    gaps = np.abs(np.diff(result.values))
    widest_yet = (gaps >= 0.999 * np.maximum.accumulate(gaps)) & (np.diff(result.eigenspace) > 0)
    for rank in (np.flatnonzero(widest_yet[1:]) + 2)[-GAPS_TRIED:]:
        codes = latent_clusters(_whole_spaces(result, rank))
        clusters = Partition(tuple(map(str, range(codes.max() + 1))), codes)
        if _transition_on(result, clusters, CONSTANT_ON_FOUND_CLUSTERS) == rank:
            return int(rank)
    return None


def _whole_spaces(result: "Spectrum", ranks: int) -> np.ndarray:
    """Orthonormal bases of the eigenspaces of the first ranks, but for one that k may have cut."""
    space = result.eigenspace
    cut = result.repeated[-1] and len(space) < np.count_nonzero(result.graph.degrees(result.eps))
    space = space[space <= min(space[:ranks][-1], space[-1] - cut)]
    vectors = result.vectors[:, : len(space)].copy()
    for shared in np.flatnonzero(np.bincount(space) > 1):
        vectors[:, space == shared] = np.linalg.qr(vectors[:, space == shared])[0]
    return vectors


def _transition_on(result: "Spectrum", groups: Partition, constant: float) -> int | None:
    count = len(groups.names)
    vectors = _whole_spaces(result, 2 * count)
    if count < 2 or not vectors.size:
        return None
    # Averaging over each eigenspace makes the measures independent of the basis.
    space = result.eigenspace[: vectors.shape[1]]
    same_space = space[:, None] == space
    average = same_space / same_space.sum(axis=0)
    explained = ((groups.indicator @ vectors) ** 2 / groups.sizes[:, None]).sum(axis=0) @ average
    rank = int(np.argmax(explained[: 2 * count] < constant))
    # The trivial vector is constant on any groups, so it alone is no evidence of them.
    if rank < (1 if result.operator == "modularity" else 2) or explained[rank] > INSIDE_GROUPS:
        return None

    mass = (groups.indicator @ vectors**2) @ average
    concentration = (mass**2 / groups.sizes[:, None]).sum(axis=0) * groups.sizes.mean()
    before, after = concentration[:rank].mean(), concentration[rank : rank + count].mean()
    least = LEAST_STEP * (1 - before) if count > 2 else 0
    return rank if after - before > max(least, LEAST_RISE) else None
