"""The method of Bindel's talk: compute Ritz scores, add a seed, and repeat."""

from functools import partial

import numpy as np

from .conductance import ranking
from .levels import Ladder
from .region import Region
from .rounds import INFEASIBLE, Community, Round
from .short_walks import RitzSettings, ritz_basis, scores_in_span


def reseeded(region: Region, settings: RitzSettings, reseeds: int) -> Community:
    """Make the best-scoring other node a seed, `reseeds` times, and cut at least conductance."""
    seeds, basis = region.seeds, ritz_basis(region, region.seeds, settings)
    rounds, notes = [], []
    for done in range(reseeds + 1):
        scores, feasible = scores_in_span(basis, seeds)
        title = f"Reseed {done}" if done else "Ritz scores"
        rounds.append(Round(title, region.nodes[seeds], region.sweep(scores), region, scores))
        if not feasible:
            notes.append(INFEASIBLE)
        if done == reseeds:
            break
        others = scores.copy()
        others[seeds] = 0
        if not others.any():
            notes.append(f"Reseeding stopped after {done}: no other node has a score.")
            break
        best = ranking(others)[:1]
        seeds = np.append(seeds, best)
        basis = np.hstack([basis, ritz_basis(region, best, settings)])
    levels = partial(Ladder, region, (rounds[-1].members,))
    return Community(tuple(rounds), tuple(dict.fromkeys(notes)), levels, partial(_held, rounds))


def _held(rounds: list[Round]) -> np.ndarray:
    """The share of the rounds that hold each node of the region."""
    return np.mean([each.region.holding(each.members) for each in rounds], axis=0)
