"""What one eigenvector looks like. This is quick enough to follow a drag, and claims nothing."""

from dataclasses import dataclass

import numpy as np

from ..freezing import FrozenArrays
from ..places.searching import LEADING_TURNOUT, turnout
from ..spectral.eigenpairs import Spectrum
from .hosts import envelope_order, host_of, is_concentrated
from .meaning import Name, names_of, poles, sign_follows

HIGH_IPR = 4.5  # At this value of n * IPR, a vector has half as much again as a Gaussian one.


@dataclass(frozen=True, eq=False, repr=False)
class Shape(FrozenArrays):
    """Where one eigenvector lives, and what is known about the nodes there.

    Attributes
    ----------
    rank, value, ipr
        Its rank, its eigenvalue, and its inverse participation ratio.
    concentrated
        Whether its mass gathers on neighbouring nodes, which is enough to make it a finding.
    members, mass, conductance
        Its host, as ascending node indices; its mass on them; and their conductance.
    names
        Up to two `Name` objects, the best first, for the known classes that hold its mass.
    sign_follows
        The attribute, such as "party", that tells its sign on the host, or None.
    poles
        Its most positive nodes, and its most negative.
    top_node, top_mass
        The node with the most mass, and that mass.
    """

    rank: int
    value: float
    ipr: float
    concentrated: bool
    members: np.ndarray
    mass: float
    conductance: float
    names: tuple[Name, ...]
    sign_follows: str | None
    poles: tuple[tuple[int, ...], tuple[int, ...]]
    top_node: int
    top_mass: float

    @property
    def hosts(self) -> tuple[tuple[str, float], ...]:
        """The known classes that the host lies in, each with the vector's mass on it."""
        return self.names[0].classes if self.names else ()

    @property
    def nodes(self) -> float:
        """How many nodes take part, `1 / ipr`."""
        return 1 / self.ipr


def shape(result: Spectrum, rank: int) -> Shape:
    """The host of any rank, localized or not, with its names.

    >>> from eigenlens.core import load, spectrum
    >>> first = shape(spectrum(load("twolevel"), k=5), 5)
    >>> len(first.members), first.sign_follows
    (100, 'module')
    """
    graph, vector = result.graph, np.ascontiguousarray(result.vectors[:, rank])
    mass, order = vector**2, envelope_order(result, rank)
    host = host_of(result, rank, order)
    names, splitting = names_of(graph, mass), sign_follows(graph, vector, host.members)
    placed = host.members[turnout(graph, host.members) >= LEADING_TURNOUT]
    return Shape(
        rank=int(rank),
        value=float(result.values[rank]),
        ipr=float(result.ipr[rank]),
        concentrated=is_concentrated(mass[order]),
        members=host.members,
        mass=host.mass,
        conductance=host.conductance,
        # An attribute that tells the host's two sides apart does not name the host as a whole.
        names=(*names[:1], *(name for name in names[1:] if name.noun != splitting)),
        sign_follows=splitting,
        poles=poles(vector, placed if len(placed) else host.members),
        top_node=int(mass.argmax()),
        top_mass=float(mass.max()),
    )
