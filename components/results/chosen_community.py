"""The community that a lens shows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...core.community.measures import Accuracy, accuracy, known_community
from ...core.community.rounds import Community, Round
from ...core.community.search import CommunitySettings, find_communities, find_community
from ...core.lazy import cached_property
from ..figures import community_plots
from ..figures.node_axis import NodeAxis
from ..lens import Lens


@dataclass(frozen=True)
class Search:
    """The page's choices among the results: which community, which round, and which cut."""

    lens: Lens

    @property
    def key(self) -> tuple[Any, ...]:
        page = self.lens.page
        chosen = (getattr(page, name) for name in CommunitySettings.model_fields)
        return self.lens.eps, tuple(self.lens.seeds), *chosen

    @cached_property
    def found(self) -> tuple[Community, ...]:
        lens = self.lens
        settings = lens.page.model_dump(include=set(CommunitySettings.model_fields))

        def find() -> tuple[Community, ...]:
            if lens.page.method == "auto":
                return find_communities(lens.graph, lens.seeds, lens.eps)
            return (find_community(lens.graph, lens.seeds, lens.eps, **settings),)

        return lens.kept(("community", self.key), find)

    @property
    def which(self) -> int:
        return min(self.lens.page.which, len(self.found))

    @property
    def community(self) -> Community:
        return self.found[self.which - 1]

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
        lens = self.lens
        return lens.kept(
            ("truth", self.key, self.which),
            lambda: known_community(lens.graph, lens.seeds, self.community.members),
        )

    @property
    def accuracy(self) -> Accuracy | None:
        return None if self.truth is None else accuracy(self.members, self.truth)

    @property
    def along(self) -> NodeAxis:
        if self.truth is None:
            return self.lens.along
        colours = community_plots.truth_colours(self.lens.graph.n, self.truth)
        return replace(self.lens.along, colours=colours)
