"""What a search for a community returns."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..arguments import is_whole
from ..errors import InputError
from ..freezing import FrozenArrays
from ..lazy import cached_property, frozen
from ..tables import data_frame, members_table
from .candidates import long_scores
from .conductance import SweepCut
from .levels import Ladder, firmness_of
from .region import Region

if TYPE_CHECKING:
    import pandas as pd

INFEASIBLE = "The l1 program had no solution in the Ritz vectors, so a constant vector was added."
LOOSE = "Some seeds are tied only loosely to this community."
WALK_SHARE = 0.99  # under 1, so that the best node of a ring stays below the ring inside it


@dataclass(frozen=True, eq=False, repr=False)
class Round(FrozenArrays):
    """One stage of a search: scores, and a cut through them."""

    title: str
    seeds: np.ndarray  # those given, and any added before this round
    sweep: SweepCut  # over the nodes that scored; `sweep.cut(size)` gives another cut
    region: Region
    local_scores: np.ndarray  # on the region, so that rounds stay small on a large graph

    @property
    def scores(self) -> np.ndarray:
        """Shape (n,): about 1 in the community, and near 0 elsewhere."""
        return frozen(self.region.spread(self.local_scores))

    @property
    def members(self) -> np.ndarray:
        """The nodes before this round's cut, as ascending indices."""
        return self.sweep.members


@dataclass(frozen=True, eq=False, repr=False)
class Community(FrozenArrays):
    """The community around some seeds. `find_community` returns it.

    All arrays are read-only. The levels and the firmness are computed when they are first read,
    and `scores`, `sweep` and `rounds` need the levels.

    Attributes
    ----------
    members
        The node indices, ascending. The seeds are among them.
    seeds
        The indices of the seeds.
    notes
        Sentences on anything that casts doubt on the answer.
    scores
        A score for each node of the graph. With the default method, members score 1/2 or more.
    firmness
        For each node, the share of the plausible answers that hold it, from 0 to 1.
    levels, level
        Up to five nested communities, smallest first, and the index of `members` among them.
    homes
        If the seeds lie in different communities, the members of each; otherwise empty.
    sweep
        The scored nodes in order, with the conductance of each prefix. `sweep.cut(size)` gives a
        community of any other size.
    rounds
        The stages of the search, each with its `title`, `seeds`, `scores` and `sweep`.
    search_rounds, find_ladder, find_firmness
        What the attributes above are computed from. A program has no need of them.

    Examples
    --------
    The seeds share a module of 50 nodes, which lies inside a bead of 100.

    >>> import eigenlens as el
    >>> found = el.find_community(el.load("twolevel"), [3, 17])
    >>> [len(level) for level in found.levels]
    [50, 100]
    """

    search_rounds: tuple[Round, ...]  # as the search left them, before the levels were known
    notes: tuple[str, ...]
    # These two cost as much as the search, so they are called only when their result is needed.
    find_ladder: Callable[[], Ladder]
    find_firmness: Callable[[], np.ndarray]  # its result has an entry for each node of `region`
    homes: tuple[np.ndarray, ...] = ()

    @property
    def seeds(self) -> np.ndarray:
        """The node indices that the search started from."""
        return self.search_rounds[0].seeds

    @property
    def region(self) -> Region:
        """The part of the graph in which the members were found."""
        return self.search_rounds[-1].region

    @cached_property
    def rounds(self) -> tuple[Round, ...]:
        """The stages of the search.

        The last one ranks the nodes level by level, so a cut at a level's size gives that level.
        """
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
        """The last round's score for each node, shape (n,)."""
        return self.rounds[-1].scores

    @property
    def sweep(self) -> SweepCut:
        """The last round's ranking of the nodes, and its cut."""
        return self.rounds[-1].sweep

    @property
    def levels(self) -> tuple[np.ndarray, ...]:
        """Up to five nested communities, smallest first, as node indices. `members` is one."""
        return self._ladder.levels

    @property
    def level(self) -> int:
        """The index of `members` in `levels`."""
        return [len(level) for level in self.levels].index(len(self.members))

    @property
    def firmness(self) -> np.ndarray:
        """Shape (n,), from 0 to 1: the share of the plausible answers that hold each node."""
        return frozen(self.region.spread(self._local_firmness))

    def at_level(self, level: int) -> "Community":
        """The same search, with another of its `levels` as the answer.

        Parameters
        ----------
        level
            An index into `levels`. A negative one counts from the largest level, which is -1.

        Returns
        -------
        Community
            Its `members` are `levels[level]`, and its scores and firmness are those of that set.

        Examples
        --------
        >>> import eigenlens as el
        >>> found = el.find_community(el.load("twolevel"), [3, 17])
        >>> len(found.at_level(0).members), len(found.at_level(-1).members)
        (50, 100)
        """
        ladder, count = self._ladder, len(self.levels)
        if not (is_whole(level) and -count <= level < count):
            raise InputError(
                f"There is no level {level!r:.40}; they run from 0 to {count - 1}.", "level"
            )
        if level % count == self.level:
            return self
        region = ladder.region
        members, walked = region.holding(self.levels[level]), long_scores(region)
        rounds = refining_rounds(region, "Walk scores", walked, members)
        notes = (LOOSE,) if members.sum() in ladder.loose else ()
        firmness = partial(firmness_of, region, members, walked)
        return Community(rounds, notes, partial(replace, ladder), firmness)

    @cached_property
    def _ladder(self) -> Ladder:
        return self.find_ladder()

    @cached_property
    def _local_firmness(self) -> np.ndarray:
        return self.find_firmness()

    @property
    def nbytes(self) -> int:
        """About how much memory the result holds, apart from its graph."""
        region = self.region
        return 20 * region.weights.nnz + 24 * len(region.nodes) * (len(self.search_rounds) + 5)

    def to_frame(self) -> "pd.DataFrame":
        """A pandas table with a row for each member, from the best score down."""
        graph = self.region.graph
        return data_frame(members_table(graph, self.members, self.scores, self.firmness))

    def __repr__(self) -> str:
        labels = self.region.graph.labels
        named = "; ".join(labels[seed] for seed in self.seeds[:3]) + "; ..." * (len(self.seeds) > 3)
        return f"<Community of {len(self.members):,} around {named}>"


def refining_rounds(
    region: Region, title: str, walked: np.ndarray, members: np.ndarray
) -> tuple[Round, Round]:
    """Two rounds: a walk's scores, (m,), and scores that put the members, (m,) bools, first."""
    walk = Round(title, region.nodes[region.seeds], region.sweep(walked), region, walked)
    return walk, _refined(region, walked, [members], 0)


def _refined(region: Region, walked: np.ndarray, levels: list[np.ndarray], own: int) -> Round:
    """Scores that fall from each of the nested `levels` to the next, cut at `levels[own]`.

    A *ring* is what a level adds to the level inside it. The members' rings share the scores from
    1/2 to 1 equally, and the other rings share those below 1/2. Within a ring, the nodes are ranked
    by the mean of their tie to the inner level and their score from the walk.
    """
    ring = len(levels) - np.sum(levels, axis=0)
    ties = region.weights @ np.column_stack(levels) / region.degrees[:, None]
    inward = ties[np.arange(len(ring)), np.maximum(ring - 1, 0)]
    height = (inward + WALK_SHARE * np.minimum(walked, 1)) / 2
    inside = 1 + (own - ring + height) / (own + 1)
    outside = (len(levels) - ring + height) / (len(levels) - own)
    scores = np.where(levels[own], inside, outside) / 2
    sweep = region.sweep(scores, int(levels[own].sum()))
    return Round("Refined", region.nodes[region.seeds], sweep, region, scores)
