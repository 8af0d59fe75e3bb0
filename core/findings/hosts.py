"""A vector's *host*: the set of nodes that it lives on, found from the graph and vector alone.

The IPR cannot tell a place from a heavy tail. So the mass `m = v^2` is smoothed over one step of
the walk `P = D^-1 W`: what sits on a place stays there, and scattered peaks flatten.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..community.conductance import conductance, prefix_weights
from ..community.region import rows_of
from ..community.short_walks import lanczos
from ..graph import Graph
from ..spectral.eigenpairs import Spectrum
from ..spectral.operators import scaled

OWN_SHARE = 0.1  # A node's envelope is this share of its own mass, and the rest its neighbours'.
CONCENTRATED = 0.65  # Noise, and waves on a cloud of points, seldom reach this `concentration`.
# A vector has a sharp peak if PEAK_MASS lies on the share PEAK_NODES of the nodes, or if a single
# node holds ONE_NODE_PEAK.
PEAK_MASS, PEAK_NODES, ONE_NODE_PEAK = 0.5, 0.04, 0.4
# A host holds at least this share of the vector's concentration. Unlike a share of the mass, that
# is not thrown off by an even background.
LEAST_EXCESS = 0.8
# A host has at most REACH times the nodes that hold REACH_MASS. Without a bound, each further group
# along a chain would lower the conductance again.
REACH, REACH_MASS = 1.5, 0.9
EVEN = 0.01  # A vector of less concentration than this lives on all the nodes.
LANCZOS_STEPS = 24


@dataclass(frozen=True, eq=False)
class Host:
    """The nodes that an eigenvector lives on, in ascending order, with its mass on them."""

    members: np.ndarray
    mass: float
    conductance: float


def envelope_order(result: Spectrum, rank: int) -> np.ndarray:
    """The nodes that have edges, by falling envelope `0.1 m + 0.9 P m`."""
    graph, mass = result.graph.absolute, result.vectors[:, rank] ** 2
    degrees = graph.degrees(result.eps)
    linked = np.flatnonzero(result.graph.degrees(result.eps))
    around = graph.within @ mass + result.eps * (graph.between @ mass)
    around = np.divide(around, degrees, out=mass.copy(), where=degrees > 0)[linked]
    return linked[np.argsort(-OWN_SHARE * mass[linked] - (1 - OWN_SHARE) * around)]


def concentration(mass: np.ndarray, sizes: np.ndarray | None = None) -> float:
    """The most by which the first parts' mass exceeds their share of the nodes, from 0 to 1.

    A part is one node, unless `sizes` says otherwise. A wave has 0.32, and noise 0.4 to 0.6.

    >>> concentration(np.array([0.5, 0.5, 0, 0, 0, 0, 0, 0]))
    0.75
    """
    shares = 1 / len(mass) if sizes is None else sizes / sizes.sum()
    return float(np.cumsum(mass - shares).max())


def is_concentrated(mass: np.ndarray) -> bool:
    """Whether a vector's mass, given in envelope order, is concentrated or has a sharp peak."""
    peak = mass[: int(PEAK_NODES * len(mass))].sum()
    # The centre of a star comes last in that order, since its leaves all have a heavy neighbour.
    on_one_node = mass.max() >= max(ONE_NODE_PEAK, 4 / len(mass))
    return concentration(mass) >= CONCENTRATED or bool(peak >= PEAK_MASS or on_one_node)


def host_of(result: Spectrum, rank: int, order: np.ndarray) -> Host:
    """The prefix of `order` with the least `conductance * sqrt(size) / mass`."""
    graph = result.graph.absolute
    degrees = graph.degrees(result.eps)
    held = np.cumsum(result.vectors[order, rank] ** 2)
    excess = held - np.arange(1, len(order) + 1) / len(order)
    if excess.max() < EVEN:
        return Host(np.sort(order), 1.0, 1.0)
    first = int(np.argmax(excess >= LEAST_EXCESS * excess.max()))
    order = order[: max(first, int(REACH * np.searchsorted(held, REACH_MASS))) + 3]
    sizes = np.arange(1, len(order) + 1)
    inside = prefix_weights(graph.within, order) + result.eps * prefix_weights(graph.between, order)
    leaks = conductance(np.cumsum(degrees[order]), inside, degrees.sum())
    # Among sets that nothing leaves, the floor prefers the one with most mass.
    costs = (leaks + 1e-9) * np.sqrt(sizes)
    last = first + int((costs[first:] / held[first : len(order)]).argmin())
    return Host(np.sort(order[: last + 1]), min(float(held[last]), 1.0), float(leaks[last]))


def block_of(graph: Graph, nodes: np.ndarray, eps: float) -> sparse.csr_array:
    """The weights among `nodes`, in their order."""
    return rows_of(graph, nodes, eps)[:, nodes]


def host_overlap(
    result: Spectrum, rank: int, members: np.ndarray, block: sparse.csr_array
) -> float:
    """How well the host alone reproduces the vector: a squared cosine, from 0 to 1.

    `block` is cut out, and the degrees kept. Lanczos from the vector's part on the host
    finds the eigenvector of that block which is most like it.
    """
    terms = result.definition.terms(result.graph.degrees(result.eps))
    vector = result.vectors[:, rank] * np.sqrt(result.metric)
    part, block = vector[members], scaled(block, terms.scale[members])
    diagonal, spike = (
        np.zeros(len(members)) if term is None else term[members]
        for term in (terms.diagonal, terms.spike)
    )
    if not (share := float(part @ part / (vector @ vector))):
        return 0.0
    _, projected = lanczos(
        lambda x: block @ x + diagonal * x - spike * (spike @ x), part, LANCZOS_STEPS
    )
    return share * float((np.linalg.eigh(projected)[1][0] ** 2).max())
