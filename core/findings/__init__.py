"""Which eigenvectors are localized, on what, and how to say so."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

import numpy as np

from ..errors import InputError
from ..graph import Graph
from ..spectral.eigenpairs import Spectrum

LOCALIZED_IPR = 4.5  # times 1/n: half as much again as a Gaussian vector
HOSTED_MASS = 0.5  # that up to MOST_HOSTS groups must hold for a vector to be "on a group"
MOST_HOSTS = 3
ONE_NODE_MASS = 0.6
FEW_NODES = 8
SIGN_EXPLAINED = 0.8  # share of the minority sign's mass that an attribute must account for
LEAST_MINORITY_SIGN = 0.1
NODES_PER_CLASS = 4  # below this, an attribute matches any signs by chance


class Kind(StrEnum):
    SPREAD = "spread out"
    GROUP = "on a group"
    GROUPS = "on several groups"
    FEW_NODES = "on a few nodes"
    ONE_NODE = "on one node"
    COMPONENT = "on a separate component"
    REPEATED = "in a repeated eigenvalue"


@dataclass(frozen=True)
class Finding:
    rank: int
    value: float
    ipr: float
    kind: Kind
    hosts: tuple[tuple[str, float], ...]  # the groups with most L2 mass, and that mass
    sign_follows: str | None  # an attribute, such as party
    top_node: int
    top_mass: float

    @property
    def hosts_text(self) -> str:
        return ", ".join(f"{name} ({mass:.0%})" for name, mass in self.hosts)

    @property
    def nodes(self) -> float:
        """How many nodes take part, `1 / ipr`."""
        return 1 / self.ipr


def mass_by_group(result: Spectrum, norm: Literal[1, 2] = 2) -> np.ndarray:
    """Each group's share of `sum |v_i|^norm`, shape (groups, k + 1). Columns sum to 1.

    Rows follow `graph.partition.names`.
    """
    if (groups := result.graph.partition) is None:
        raise InputError("This graph has no groups; give it a node table with a group column.")
    mass = result.group_mass if norm == 2 else groups.indicator @ np.abs(result.vectors)
    return mass / mass.sum(axis=0)


def localized(result: Spectrum) -> np.ndarray:
    """Which ranks are localized, shape (k + 1,).

    A rank is, if one group's mass is at least halfway from that group's share of the nodes to 1,
    or if its IPR is well above a Gaussian vector's. The second does not count before a transition,
    where vectors are waves along the groups. Isolated nodes are left out.
    """
    connected = result.graph.degrees(result.eps) > 0
    found = result.ipr * connected.sum() >= LOCALIZED_IPR
    found[: result.transition or 0] = False
    if (groups := result.graph.partition) is not None and len(groups.names) > 1:
        share = groups.indicator @ connected / connected.sum()
        halfway = np.where(share < 1, (1 + share) / 2, np.inf)
        found |= (result.group_mass >= halfway[:, None]).any(axis=0)
    return found


def findings(result: Spectrum) -> list[Finding]:
    """The localized ranks, and those on a separate component, in rank order."""
    is_localized = localized(result)
    described = (_describe(result, rank, flag) for rank, flag in enumerate(is_localized))
    return [found for found in described if found.kind != Kind.SPREAD]


def finding(result: Spectrum, rank: int) -> Finding:
    """What one rank looks like, localized or not."""
    return _describe(result, rank, localized(result)[rank])


def headline(result: Spectrum, rank: int) -> str:
    """One sentence on where a rank's mass is.

    >>> from eigenlens.core import load, spectrum
    >>> headline(spectrum(load("twolevel"), k=10), 1)
    'Rank 1 is spread out: about 330 of 500 nodes take part'
    """
    graph, found = result.graph, finding(result, rank)
    subject = f"Rank {rank}" if result.near is None else f"The vector at {found.value:.5g}"
    taking_part = f"about {float(f'{found.nodes:.2g}'):,.0f} of {graph.n:,} nodes"
    split = f" by {found.sign_follows}" if found.sign_follows else ""
    top = node_phrase(graph, found.top_node)
    if result.repeated[rank] and found.kind != Kind.COMPONENT:
        return f"{subject} is in a repeated eigenvalue, so its shape and IPR depend on the basis"
    if found.kind == Kind.SPREAD:
        if found.nodes > 0.995 * graph.n:
            return f"{subject} is spread evenly over all {graph.n:,} nodes"
        return f"{subject} is spread out: {taking_part} take part"
    if found.kind == Kind.ONE_NODE:
        return f"{subject} has {percent(found.top_mass)} of its mass on {top}"
    if found.kind == Kind.GROUPS:
        most = group_phrase(graph, found.hosts[0][0])
        return f"{subject} is localized on {taking_part}, most of all on {most}"
    if found.kind == Kind.FEW_NODES:
        return f"{subject} is localized on {taking_part}, led by {top}"
    if found.kind == Kind.COMPONENT:
        holding = group_phrase(graph, found.hosts[0][0]) if found.hosts else top
        return f"{subject} lives on a separate component, which holds {holding}" + (
            split and f", and splits it{split}"
        )
    (host, mass), *others = found.hosts
    sentence = f"{subject} has {percent(mass)} of its mass on {group_phrase(graph, host)}"
    if others:
        second = f"{percent(others[0][1])} on {group_phrase(graph, others[0][0])}"
        return f"{sentence} and {second}" + (split and f", split{split}")
    return sentence + (split and f" and splits it{split}")


def percent(share: float) -> str:
    return "over 99.9%" if 0.9995 <= share < 1 - 1e-12 else f"{share:.1%}"


def group_phrase(graph: Graph, name: str) -> str:
    """A group as it reads in a sentence: the 108th Congress, bead 2, Maine, group 7."""
    if graph.group_noun.lower() in name.lower():
        return f"the {name}" if name[0].isdigit() else name
    return name if graph.group_noun == "state" else f"{graph.group_noun} {name}"


def node_phrase(graph: Graph, node: int) -> str:
    label = graph.labels[node]
    return f"node {label}" if label.isdigit() else label


def _describe(result: Spectrum, rank: int, is_localized: bool) -> Finding:
    graph, vector = result.graph, np.ascontiguousarray(result.vectors[:, rank])
    top_node = int(np.abs(vector).argmax())
    top_mass = float(vector[top_node] ** 2)
    hosts: tuple[tuple[str, float], ...] = ()
    home: slice | np.ndarray = slice(None)
    host_size = graph.n
    if (groups := graph.partition) is not None:
        mass = result.group_mass[:, rank]
        order = np.argsort(-mass, kind="stable")[:MOST_HOSTS]
        order = order[mass[order] >= mass[order[0]] / 4]
        hosts = tuple((groups.names[code], float(mass[code])) for code in order)
        home, host_size = groups.members(order[0]), groups.sizes[order[0]]

    if _is_on_minor_component(result, vector, top_node):
        kind = Kind.COMPONENT
    elif not is_localized:
        kind = Kind.SPREAD
    elif result.repeated[rank]:
        kind = Kind.REPEATED
    elif top_mass >= ONE_NODE_MASS:
        kind = Kind.ONE_NODE
    elif not hosts or 1 / result.ipr[rank] < min(FEW_NODES, host_size / 4):
        kind = Kind.FEW_NODES
    else:
        kind = Kind.GROUP if sum(mass for _, mass in hosts) >= HOSTED_MASS else Kind.GROUPS
    has_shape = kind in (Kind.GROUP, Kind.FEW_NODES, Kind.COMPONENT)
    follows = _sign_follows(graph, vector, home) if has_shape else None
    value, ipr = float(result.values[rank]), float(result.ipr[rank])
    return Finding(rank, value, ipr, kind, hosts, follows, top_node, top_mass)


def _is_on_minor_component(result: Spectrum, vector: np.ndarray, top_node: int) -> bool:
    if 2 * np.count_nonzero(vector) > len(vector):
        return False
    inside = result.components == result.components[top_node]
    connected = np.count_nonzero(result.graph.degrees(result.eps))
    return 2 * inside.sum() <= connected and not vector[~inside].any()


def _sign_follows(graph: Graph, vector: np.ndarray, home: slice | np.ndarray) -> str | None:
    """The attribute that best tells the sign on the nodes of `home`, weighted by mass."""
    entries = vector[home]
    positive, negative = np.maximum(entries, 0) ** 2, np.minimum(entries, 0) ** 2
    minority, total = min(positive.sum(), negative.sum()), entries @ entries
    if minority < LEAST_MINORITY_SIGN * total:
        return None
    taking_part = total**2 / (entries**4).sum()
    best, least_wrong = None, (1 - SIGN_EXPLAINED) * minority
    for name, attribute in graph.attributes.items():
        above, below = (np.bincount(attribute.codes[home], side) for side in (positive, negative))
        classes = total**2 / ((above + below) ** 2).sum()
        wrong = np.minimum(above, below).sum()
        if wrong < least_wrong and classes * NODES_PER_CLASS <= taking_part:
            best, least_wrong = name, wrong
    return best
