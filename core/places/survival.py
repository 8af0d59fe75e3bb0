"""Does a result survive when its data is resampled?"""

from collections.abc import Callable

import numpy as np

from .cuts import Ties
from .trials import Trial

SURVIVES = 0.8
RESAMPLES, MAJORITY = 5, 3
SETTLING_STEPS = 2


def survival(trial: Trial, overlap: Callable[[Ties], float]) -> float:
    """The median `overlap` with the data over the trial's resamples, from 0 to 1.

    Where the first `MAJORITY` agree on whether it `SURVIVES`, the rest could not change that.
    """
    overlaps = [overlap(trial.resamples[number]) for number in range(MAJORITY)]
    if len({each >= SURVIVES for each in overlaps}) > 1:
        overlaps += [overlap(trial.resamples[number]) for number in range(MAJORITY, RESAMPLES)]
    return float(np.median(overlaps))


def members_kept(trial: Trial, members: np.ndarray) -> float:
    """The share of a place's members that stay in it when the data is resampled."""
    members = trial.local(members)
    own = _settled(trial.ties, members)

    def overlap(resampled: Ties) -> float:
        present = own[resampled.degrees[own] > 0]
        return float(np.isin(_settled(resampled, present), own).mean()) if len(present) else 0.0

    return survival(trial, overlap)


def attachment(ties: Ties, members: np.ndarray) -> np.ndarray:
    """The share of each node's weight that goes to the members, (n,)."""
    return ties.towards(members) / np.where(ties.degrees > 0, ties.degrees, np.inf)


def _settled(ties: Ties, members: np.ndarray) -> np.ndarray:
    """As many nodes as there are members, after they have twice been swapped for closer ones."""
    for _ in range(SETTLING_STEPS):
        closeness = attachment(ties, members)
        # A member has no edge to itself, so it is measured against one member fewer.
        closeness[members] *= len(members) / max(len(members) - 1, 1)
        near = np.flatnonzero(closeness > 0) if closeness.any() else members
        members = near[np.argsort(-closeness[near], kind="stable")[: len(members)]]
    return members
