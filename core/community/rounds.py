"""What a search for a community returns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError
from ..lazy import cached_property
from ..tables import data_frame, members_table
from .candidates import long_scores
from .conductance import SweepCut
from .levels import Ladder, firmness_of
from .region import Region

if TYPE_CHECKING:
    import pandas as pd

INFEASIBLE = "The l1 program had no solution in the Ritz vectors, so a constant vector was added."


@dataclass(frozen=True, eq=False, repr=False)
class Round:
    """One stage of a search: scores, and a cut through them."""

    title: str
    seeds: np.ndarray  # those given, and any added before this round
    sweep: SweepCut  # over the nodes that scored; `sweep.cut(size)` gives another cut
    region: Region
    local_scores: np.ndarray  # on the region, so that rounds stay small on a large graph

    @property
    def scores(self) -> np.ndarray:
        """Shape (n,): about 1 in the community, and near 0 elsewhere."""
        return self.region.spread(self.local_scores)

    @property
    def members(self) -> np.ndarray:
        return self.sweep.members


@dataclass(frozen=True, eq=False, repr=False)
class Community:
    """The rounds of a search; `members`, `scores` and `sweep` are those of the last."""

    rounds: tuple[Round, ...]
    notes: tuple[str, ...]
    # These two cost as much as the search, so they wait until they are asked for.
    find_ladder: Callable[[], Ladder]
    find_firmness: Callable[[], np.ndarray]  # on the last round's region
    homes: tuple[np.ndarray, ...] = ()  # if the seeds lie in different communities, those

    @property
    def seeds(self) -> np.ndarray:
        return self.rounds[0].seeds

    @property
    def members(self) -> np.ndarray:
        """Node indices, ascending. The seeds are among them."""
        return self.rounds[-1].members

    @property
    def scores(self) -> np.ndarray:
        """Shape (n,)."""
        return self.rounds[-1].scores

    @property
    def sweep(self) -> SweepCut:
        return self.rounds[-1].sweep

    @property
    def levels(self) -> tuple[np.ndarray, ...]:
        """Up to five nested communities, smallest first, as node indices. `members` is one."""
        return self._ladder.levels

    @property
    def level(self) -> int:
        """The place of `members` in `levels`."""
        return [len(level) for level in self.levels].index(len(self.members))

    @property
    def firmness(self) -> np.ndarray:
        """Shape (n,), from 0 to 1: the share of the plausible answers that hold each node."""
        return self.rounds[-1].region.spread(self._local_firmness)

    def at_level(self, level: int) -> "Community":
        """The result with `levels[level]` as its members, and their scores and firmness."""
        ladder, count = self._ladder, len(self.levels)
        if not -count <= level < count:
            raise InputError(f"There is no level {level}; they run from 0 to {count - 1}.", "level")
        if level % count == self.level:
            return self
        region = ladder.region
        members, walked = region.holding(self.levels[level]), long_scores(region)
        rounds = refining_rounds(region, "Walk scores", walked, members)
        return Community(rounds, (), lambda: ladder, partial(firmness_of, region, members, walked))

    @cached_property
    def _ladder(self) -> Ladder:
        return self.find_ladder()

    @cached_property
    def _local_firmness(self) -> np.ndarray:
        return self.find_firmness()

    @property
    def nbytes(self) -> int:
        region = self.rounds[-1].region
        return 20 * region.weights.nnz + 24 * len(region.nodes) * (len(self.rounds) + 4)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each member, from the best score down."""
        graph = self.rounds[-1].region.graph
        return data_frame(members_table(graph, self.members, self.scores, self.firmness))

    def __repr__(self) -> str:
        labels = self.rounds[-1].region.graph.labels
        named = "; ".join(labels[seed] for seed in self.seeds[:3]) + "; ..." * (len(self.seeds) > 3)
        return f"<Community of {self.sweep.size:,} around {named}>"


def refining_rounds(
    region: Region, title: str, walked: np.ndarray, members: np.ndarray
) -> tuple[Round, Round]:
    """A walk's scores, (m,), and then scores that are cut at the members, (m,) bools."""
    # Members score from 1/2 up and the others below it, by their ties and the walk's scores.
    ties = region.weights @ members / region.degrees
    scores = (2 * members + ties + 0.99 * np.minimum(walked, 1)) / 4
    given = region.nodes[region.seeds]
    return (
        Round(title, given, region.sweep(walked), region, walked),
        Round("Refined", given, region.sweep(scores, int(members.sum())), region, scores),
    )
