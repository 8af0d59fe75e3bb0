"""The rank at which eigenvectors stop telling groups apart and start to live inside them.

Neither the largest eigengap nor the largest jump in IPR finds it: the first can lie past the
localized band, and the second is often one odd node. So the rule follows the mechanism. The early
ranks are nearly constant on each group, the transition is the first rank that is not, and it counts
only if the band that it opens is concentrated on fewer groups than the band before.
"""

import numpy as np

from ..graph import Partition
from .clustering import latent_clusters
from .eigengaps import wide_gaps

# These three are shares of a vector's mass that its means on the groups account for.
CONSTANT_ON_GROUPS = 0.7  # from this share on, a vector counts as constant on each group
# Clusters found from the vectors themselves need more: half a period of a cosine is already 0.81
# constant on its positive and its negative half.
CONSTANT_ON_FOUND_CLUSTERS = 0.9
INSIDE_GROUPS = 0.3  # up to this share, a vector counts as varying inside the groups

# The new band must be more concentrated than the old, by this share of the way to lying on a single
# group. The margin is needed because waves along many groups differ a little in concentration. On
# two groups they do not, so there any rise beyond rounding error counts.
LEAST_STEP = 0.03
LEAST_RISE = 5e-5
GAPS_TRIED = 4  # without groups, this many of the widest eigengaps are tried


def transition_rank(
    values: np.ndarray,
    vectors: np.ndarray,
    eigenspace: np.ndarray,
    metric: np.ndarray,
    groups: Partition | None,
    *,
    cut_short: bool,
    trivial: bool,
) -> int | None:
    """The transition among the leading pairs, which are given as in a `Spectrum`.

    `cut_short` says that the last eigenspace may have more vectors than were computed. `trivial`
    says that rank 0 has one sign on all nodes.
    """

    def bases(ranks: int) -> np.ndarray:
        """Orthonormal bases of the eigenspaces of the first ranks, less one that is cut short."""
        space = eigenspace[eigenspace <= min(eigenspace[:ranks][-1], eigenspace[-1] - cut_short)]
        basis = vectors[:, : len(space)].copy()
        for shared in np.flatnonzero(np.bincount(space) > 1):
            basis[:, space == shared] = np.linalg.qr(basis[:, space == shared])[0]
        return basis

    def transition_on(groups: Partition, constant: float) -> int | None:
        return _transition_on(bases(2 * len(groups.names)), eigenspace, groups, constant, trivial)

    if groups is not None:
        return transition_on(groups, CONSTANT_ON_GROUPS)
    # With no groups given, each wide eigengap proposes some clusters to stand in for them.
    proposed = wide_gaps(values, np.diff(eigenspace, prepend=0) > 0)
    for rank in proposed[proposed > 1][-GAPS_TRIED:]:
        codes = latent_clusters(vectors[:, :rank], metric)
        clusters = Partition(tuple(map(str, range(codes.max() + 1))), codes)
        if transition_on(clusters, CONSTANT_ON_FOUND_CLUSTERS) == rank:
            return int(rank)
    return None


def _transition_on(
    vectors: np.ndarray, eigenspace: np.ndarray, groups: Partition, constant: float, trivial: bool
) -> int | None:
    """The first rank that is not `constant` on these groups, if a localized band starts there."""
    count = len(groups.names)
    if count < 2 or not vectors.size:
        return None
    # Averaging over each eigenspace makes the measures independent of the basis.
    space = eigenspace[: vectors.shape[1]]
    same_space = space[:, None] == space
    average = same_space / same_space.sum(axis=0)
    explained = ((groups.indicator @ vectors) ** 2 / groups.sizes[:, None]).sum(axis=0) @ average
    rank = int(np.argmax(explained[: 2 * count] < constant))
    # The trivial vector is constant on any groups, so it alone is no evidence of them.
    if rank < 1 + trivial or explained[rank] > INSIDE_GROUPS:
        return None

    mass = (groups.indicator @ vectors**2) @ average
    concentration = (mass**2 / groups.sizes[:, None]).sum(axis=0) * groups.sizes.mean()
    before, after = concentration[:rank].mean(), concentration[rank : rank + count].mean()
    least = LEAST_STEP * (1 - before) if count > 2 else 0
    return rank if after - before > max(least, LEAST_RISE) else None
