"""What a search for a community returns."""

from dataclasses import dataclass

import numpy as np

from .conductance import SweepCut
from .region import Region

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

    def __repr__(self) -> str:
        return f"<Community: {self.sweep.size:,} members around {len(self.seeds)} seeds>"
