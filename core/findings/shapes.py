"""What one eigenvector looks like. This is quick enough to follow a drag, and claims nothing."""

from dataclasses import dataclass

import numpy as np

from ..lazy import frozen
from ..places.searching import LEADING_TURNOUT, turnout
from ..spectral.eigenpairs import Spectrum
from .hosts import envelope_order, host_of, is_concentrated
from .meaning import Name, names_of, poles, sign_follows

HIGH_IPR = 4.5  # times 1/n: half as much again as a Gaussian vector. It is only a quick screen.


@dataclass(frozen=True, eq=False, repr=False)
class Shape:
    rank: int
    value: float
    ipr: float
    concentrated: bool  # so that it is a finding; one that is not may still be one over places
    members: np.ndarray  # the host, as ascending node indices
    mass: float  # on the host
    conductance: float  # of the host
    names: tuple[Name, ...]  # the best first; none if no group or attribute fits
    sign_follows: str | None  # an attribute, such as party, or the groups' noun
    poles: tuple[tuple[int, ...], tuple[int, ...]]  # the most positive nodes, and the most negative
    top_node: int
    top_mass: float

    @property
    def hosts(self) -> tuple[tuple[str, float], ...]:
        """The classes of the best name, each with its mass."""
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
        members=frozen(host.members),
        mass=host.mass,
        conductance=host.conductance,
        # What splits the host is no second name for it.
        names=(*names[:1], *(name for name in names[1:] if name.noun != splitting)),
        sign_follows=splitting,
        poles=poles(vector, placed if len(placed) else host.members),
        top_node=int(mass.argmax()),
        top_mass=float(mass.max()),
    )
