"""A place: a set of nodes that the spectrum singles out."""

from dataclasses import dataclass

import numpy as np

from ..counting import counted
from ..graph import Graph
from .contrasts import Item
from .evidence import Evidence, Verdict

VERDICT_WEIGHTS = {
    Verdict.REAL: 1,
    Verdict.FRAGILE: 0.8,
    Verdict.UNDECIDED: 0.5,
    Verdict.CHANCE: 0.35,
}


@dataclass(frozen=True, eq=False, repr=False)
class Place:
    """`verdict`, `evidence` and `stability` are None in a list that has not been tested yet."""

    members: np.ndarray  # node indices, ascending
    leaders: np.ndarray  # the same nodes, the most central first
    name: str  # such as "Democrats in the 108th Congress"
    short_name: str  # the same without its layer
    known: bool  # it matches known groups or classes, and is named after them
    resembles: str  # the known classes that it is most like, or "" if it is like none
    parent: "Place | None"  # the smallest listed place that holds it
    layer: int | None  # its position in `graph.layers.names`, where there are layers
    ranks: tuple[int, ...]  # those that hold most of its contrast with its surroundings, best first
    level: float  # 1 less its normalized cut
    merit: float  # the order of the list: how tight it is, and for how many rungs it lasts
    distinct: bool  # a gap parts it from its surroundings; otherwise it is one end of a gradient
    items: tuple[Item, ...]  # the roll calls or features that divide it from its surroundings
    verdict: Verdict | None = None
    evidence: Evidence | None = None
    stability: float | None = None  # the share of its members that resampling keeps

    @property
    def depth(self) -> int:
        """How many listed places it lies inside."""
        return 0 if self.parent is None else 1 + self.parent.depth

    def __repr__(self) -> str:
        size = counted(len(self.members), "node")
        return f"<Place: {self.name}, {size}, {self.verdict or 'untested'}>"


def standing(place: Place) -> float:
    """Sorts places best first. A large, clear region still comes before a real speck."""
    return -place.merit * VERDICT_WEIGHTS[place.verdict or Verdict.REAL]


def surroundings(graph: Graph, place: Place) -> np.ndarray:
    """The nodes that a place is told from, with its own: its parent's, its layer's, or all."""
    if place.parent is not None:
        return np.union1d(place.parent.members, place.members)
    if graph.layers is not None:
        return np.flatnonzero(graph.layers.codes == place.layer)
    return np.arange(graph.n)
