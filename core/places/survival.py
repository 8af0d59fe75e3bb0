"""Does a result survive when its data is resampled?"""

from collections.abc import Callable

import numpy as np

from .cuts import Ties
from .trials import Trial

SURVIVES = 0.8
RESAMPLES, MAJORITY = 5, 3
SETTLING_STEPS = 2


def survival(trial: Trial, agreement: Callable[[Ties], float]) -> float:
    """The median `agreement` with the data over the trial's resamples, from 0 to 1.

    Where the first `MAJORITY` agree on whether it `SURVIVES`, the rest could not change that.
    """
    scores = [agreement(trial.resamples[number]) for number in range(MAJORITY)]
    if len({each >= SURVIVES for each in scores}) > 1:
        scores += [agreement(trial.resamples[number]) for number in range(MAJORITY, RESAMPLES)]
    return float(np.median(scores))


def members_kept(trial: Trial, members: np.ndarray) -> float:
    """The share of a place's members that stay in it when the data is resampled."""
    members = trial.local(members)
    own = _settled(trial.ties, members)

    def share_kept(resampled: Ties) -> float:
        present = own[resampled.degrees[own] > 0]
        return float(np.isin(_settled(resampled, present), own).mean()) if len(present) else 0.0

    return survival(trial, share_kept)


def attachment(ties: Ties, members: np.ndarray) -> np.ndarray:
    """The share of each node's weight that goes to the members, (n,)."""
    return ties.towards(members) / np.where(ties.degrees > 0, ties.degrees, np.inf)


def _settled(ties: Ties, members: np.ndarray) -> np.ndarray:
    """Repeatedly replace the members by as many nodes, those most attached to them."""
    for _ in range(SETTLING_STEPS):
        closeness = attachment(ties, members)
        # A member has no edge to itself, so it is measured against one member fewer.
        closeness[members] *= len(members) / max(len(members) - 1, 1)
        near = np.flatnonzero(closeness > 0) if closeness.any() else members
        members = near[np.argsort(-closeness[near], kind="stable")[: len(members)]]
    return members
