"""What a search for a community returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..tables import data_frame, members_table
from .conductance import SweepCut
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
    notes: tuple[str, ...] = ()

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
    def nbytes(self) -> int:
        region = self.rounds[-1].region
        return 20 * region.weights.nnz + 24 * len(region.nodes) * (len(self.rounds) + 1)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each member, from the best score down."""
        return data_frame(members_table(self.rounds[-1].region.graph, self.members, self.scores))

    def __repr__(self) -> str:
        labels = self.rounds[-1].region.graph.labels
        named = "; ".join(labels[seed] for seed in self.seeds[:3]) + "; ..." * (len(self.seeds) > 3)
        return f"<Community of {self.sweep.size:,} around {named}>"
