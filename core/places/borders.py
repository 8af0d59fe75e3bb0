"""Do the known groups mean anything? Places should match them better than a surrogate's sets do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..graph import Partition
from .naming import MATCHES
from .nesting import indicators
from .trials import FEWEST_DRAWS, Trial

MATCHES_CLOSELY = 0.9


@dataclass(frozen=True)
class Borders:
    """How many known groups a place matches at a Jaccard index of 0.7, and closely, at 0.9.

    The last two fields give the same counts for each surrogate, from all the sets cut there.
    """

    groups: int
    matched: int
    closely: int
    by_chance: tuple[int, ...]
    closely_by_chance: tuple[int, ...]


def borders(groups: Partition, sets: Sequence[np.ndarray], trial: Trial) -> Borders | None:
    """The counts, or None if no group is matched or too few surrogates were drawn to compare."""
    if not sets or len(trial.drawn()) < FEWEST_DRAWS:
        return None
    matched, closely = _matches(groups, sets)
    drawn = [
        _matches(groups, [trial.nodes[members] for members in each.sets]) for each in trial.drawn()
    ]
    by_chance, closely_by_chance = zip(*drawn, strict=True)
    return (
        Borders(len(groups.names), matched, closely, by_chance, closely_by_chance)
        if matched
        else None
    )


def _matches(groups: Partition, sets: Sequence[np.ndarray]) -> tuple[int, int]:
    rows = indicators(sets, len(groups.codes))
    shared = (groups.indicator @ rows.T).tocoo()
    best, union = (
        np.zeros(len(groups.names)),
        groups.sizes[shared.row] + np.diff(rows.indptr)[shared.col],
    )
    np.maximum.at(best, shared.row, shared.data / (union - shared.data))
    return int(np.sum(best >= MATCHES)), int(np.sum(best >= MATCHES_CLOSELY))
