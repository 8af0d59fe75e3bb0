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
LOOSE = "Some seeds are tied only loosely to this community."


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

    search_rounds: tuple[Round, ...]  # as the search left them, before the levels were known
    notes: tuple[str, ...]
    # These two cost as much as the search, so they wait until they are asked for.
    find_ladder: Callable[[], Ladder]
    find_firmness: Callable[[], np.ndarray]  # on `region`
    homes: tuple[np.ndarray, ...] = ()  # if the seeds lie in different communities, those

    @property
    def seeds(self) -> np.ndarray:
        return self.search_rounds[0].seeds

    @property
    def region(self) -> Region:
        """Where the members were found."""
        return self.search_rounds[-1].region

    @cached_property
    def rounds(self) -> tuple[Round, ...]:
        """The last one ranks the nodes level by level, so a cut at a level's size gives it."""
        if len(self.levels) == 1:
            return self.search_rounds
        walk, ladder = self.search_rounds[0], self._ladder
        region = self.region if np.isin(self.levels[-1], self.region.nodes).all() else ladder.region
        levels = [region.holding(level) for level in self.levels]
        return walk, _refined(region, walk.scores[region.nodes], levels, self.level)

    @property
    def members(self) -> np.ndarray:
        """Node indices, ascending. The seeds are among them."""
        return self.search_rounds[-1].members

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
        return self.region.spread(self._local_firmness)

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
        notes = (LOOSE,) if members.sum() in ladder.loose else ()
        firmness = partial(firmness_of, region, members, walked)
        return Community(rounds, notes, lambda: ladder, firmness)

    @cached_property
    def _ladder(self) -> Ladder:
        return self.find_ladder()

    @cached_property
    def _local_firmness(self) -> np.ndarray:
        return self.find_firmness()

    @property
    def nbytes(self) -> int:
        region = self.region
        return 20 * region.weights.nnz + 24 * len(region.nodes) * (len(self.search_rounds) + 5)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each member, from the best score down."""
        graph = self.region.graph
        return data_frame(members_table(graph, self.members, self.scores, self.firmness))

    def __repr__(self) -> str:
        labels = self.region.graph.labels
        named = "; ".join(labels[seed] for seed in self.seeds[:3]) + "; ..." * (len(self.seeds) > 3)
        return f"<Community of {len(self.members):,} around {named}>"


def refining_rounds(
    region: Region, title: str, walked: np.ndarray, members: np.ndarray
) -> tuple[Round, Round]:
    """A walk's scores, (m,), and then scores that are cut at the members, (m,) bools."""
    walk = Round(title, region.nodes[region.seeds], region.sweep(walked), region, walked)
    return walk, _refined(region, walked, [members], 0)


def _refined(region: Region, walked: np.ndarray, levels: list[np.ndarray], own: int) -> Round:
    """Scores that fall from each of the nested `levels` to the next, cut at `levels[own]`.

    The members score from 1/2 up and the others below it. Each half is shared equally among its
    rings, a ring being what a level adds to the one inside it. Within a ring, the nodes are ranked
    by their ties to that inner level and by the walk's scores.
    """
    ring = len(levels) - np.sum(levels, axis=0)
    ties = region.weights @ np.column_stack(levels) / region.degrees[:, None]
    inward = ties[np.arange(len(ring)), np.maximum(ring - 1, 0)]
    height = (inward + 0.99 * np.minimum(walked, 1)) / 2
    inside = 1 + (own - ring + height) / (own + 1)
    outside = (len(levels) - ring + height) / (len(levels) - own)
    scores = np.where(levels[own], inside, outside) / 2
    sweep = region.sweep(scores, int(levels[own].sum()))
    return Round("Refined", region.nodes[region.seeds], sweep, region, scores)
