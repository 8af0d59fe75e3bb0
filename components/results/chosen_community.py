"""The community that a lens shows."""

from dataclasses import dataclass, replace

import numpy as np

from ...core.community.measures import Accuracy, accuracy, known_community
from ...core.community.rounds import Community, Round
from ...core.community.search import CommunitySettings, find_communities, find_community
from ...core.graph import Graph
from ...core.lazy import cached_property
from ..figures import community_plots
from ..figures.node_axis import NodeAxis
from ..lens import Lens
from .drawings import axis_of
from .seed_nodes import seeds_of


@dataclass(frozen=True)
class ChosenCommunity:
    """The page's choices among the results: which community, level, round and cut."""

    lens: Lens

    @cached_property
    def found(self) -> tuple[Community, ...]:
        lens = self.lens
        if lens.page.method == "auto":
            return lens.kept(find_communities, lens.graph, seeds_of(lens), lens.eps)
        settings = lens.page.model_dump(include=set(CommunitySettings.model_fields))
        return (lens.kept(find_community, lens.graph, seeds_of(lens), lens.eps, **settings),)

    @property
    def which(self) -> int:
        return min(self.lens.page.which, len(self.found))

    @property
    def answer(self) -> Community:
        return self.found[self.which - 1]

    @property
    def level(self) -> int | None:
        """The level asked for, or the last if there are fewer. None leaves it to the search."""
        asked = self.lens.page.level
        return None if asked is None else min(asked, len(self.answer.levels) - 1)

    @cached_property
    def community(self) -> Community:
        if self.level is None:
            return self.answer
        return self.lens.kept(Community.at_level, self.answer, self.level)

    @property
    def round_number(self) -> int:
        last, asked = len(self.community.rounds) - 1, self.lens.page.round
        return last if asked is None else min(asked, last)

    @property
    def round(self) -> Round:
        return self.community.rounds[self.round_number]

    @property
    def size(self) -> int:
        return min(self.lens.page.cut or self.round.sweep.size, len(self.round.sweep.order))

    @cached_property
    def members(self) -> np.ndarray:
        return self.round.sweep.cut(self.size)

    @cached_property
    def truth(self) -> np.ndarray | None:
        return self.lens.kept(_truth, self.lens.graph, seeds_of(self.lens), self.community)

    @property
    def accuracy(self) -> Accuracy | None:
        return None if self.truth is None else accuracy(self.members, self.truth)

    @property
    def along(self) -> NodeAxis:
        if self.truth is None:
            return axis_of(self.lens)
        colours = community_plots.truth_colours(self.lens.graph.n, self.truth)
        return replace(axis_of(self.lens), colours=colours)


def _truth(graph: Graph, seeds: list[int], found: Community) -> np.ndarray | None:
    return known_community(graph, seeds, found.members)
