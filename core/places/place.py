"""A place: a set of nodes that the spectrum singles out."""

from dataclasses import dataclass

import numpy as np

from ..counting import counted
from ..freezing import FrozenArrays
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
class Place(FrozenArrays):
    """A set of nodes that the spectrum singles out, with its name and its verdict.

    Attributes
    ----------
    members, leaders
        Its node indices, in ascending order and with the most central first.
    name, short_name
        Such as "Democrats in the 108th Congress", and the same without the layer.
    known
        Whether it matches known groups or classes, and is named after them.
    resembles
        The known classes that it is most like, or "" if it is like none.
    parent
        The smallest listed place that holds it, or None.
    layer
        Its position in `graph.layers.names`, or None in a graph without layers.
    ranks
        The eigenvectors that best tell it from its surroundings, best first.
    level
        1 less its normalized cut: 1 if no edge leaves it, and 0 for a random set.
    merit
        What the list is sorted by. It grows with the level, the size, and how often the search
        found the set.
    distinct
        True if a gap parts it from its surroundings, and False if it is one end of a gradient.
    items
        The roll calls or features that most divide it from its surroundings.
    verdict, evidence
        The `Verdict` and its `Evidence`. They are None in a list that has not been tested yet.
    stability
        The share of its members that stay when the data is resampled, or None if it is not beyond
        chance.
    """

    members: np.ndarray
    leaders: np.ndarray
    name: str
    short_name: str
    known: bool
    resembles: str
    parent: "Place | None"
    layer: int | None
    ranks: tuple[int, ...]
    level: float
    merit: float
    distinct: bool
    items: tuple[Item, ...]
    verdict: Verdict | None = None
    evidence: Evidence | None = None
    stability: float | None = None

    @property
    def depth(self) -> int:
        """How many listed places it lies inside."""
        return 0 if self.parent is None else 1 + self.parent.depth

    def __repr__(self) -> str:
        size = counted(len(self.members), "node")
        return f"<Place: {self.name}, {size}, {self.verdict or 'untested'}>"


def standing(place: Place) -> float:
    """A key that sorts places best first. A large, clear region may outrank a tiny real place."""
    return -place.merit * VERDICT_WEIGHTS[place.verdict or Verdict.REAL]


def surroundings(graph: Graph, place: Place) -> np.ndarray:
    """The place and what it is compared with: its parent, else its layer, else the whole graph."""
    if place.parent is not None:
        return np.union1d(place.parent.members, place.members)
    if graph.layers is not None:
        return np.flatnonzero(graph.layers.codes == place.layer)
    return np.arange(graph.n)
