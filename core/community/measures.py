"""How good a set of nodes is: by the graph alone, and against a known community."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..arguments import is_whole, require_type
from ..errors import InputError
from ..graph import Graph
from .conductance import conductance
from .region import node_indices, rows_of

# A rank lives on a set if the set holds this much of its mass. The share is under a half because a
# vector that sets two parties against each other has about half of its mass on each.
RESIDENT_MASS = 0.4
RESIDENT_EXCESS = 0.25  # that mass must also exceed the set's share of the nodes by this much


def _quotient(formula: str, meaning: str) -> dict[str, str]:
    return {"formula": formula, "meaning": meaning}


@dataclass(frozen=True)
class Quotients:
    """The Rayleigh quotients of a set's indicator s, with `L = D - A` and `B = A - d d^T / sum(d)`.

    Each field's metadata holds its formula and its meaning. A set with no edges has 0 for the
    quotients over `s^T D s`, and conductance 1.
    """

    internal_degree: float = field(metadata=_quotient("sᵀAs / sᵀs", "mean internal degree"))
    cut_per_node: float = field(metadata=_quotient("sᵀLs / sᵀs", "edges cut per member"))
    internal_share: float = field(metadata=_quotient("sᵀAs / sᵀDs", "share of edges inside"))
    cut_share: float = field(metadata=_quotient("sᵀLs / sᵀDs", "share of edges cut"))
    surprise_per_node: float = field(metadata=_quotient("sᵀBs / sᵀs", "degree inside, less chance"))
    surprise_share: float = field(metadata=_quotient("sᵀBs / sᵀDs", "share inside, less chance"))
    conductance: float = field(metadata=_quotient("sᵀLs / vol", "conductance"))


@dataclass(frozen=True)
class Accuracy:
    """How well a found set agrees with a true one. Each measure runs from 0 to 1."""

    precision: float  # the share of the found nodes that are true
    recall: float  # the share of the true nodes that were found
    f1: float  # their harmonic mean


def quotients(graph: Graph, nodes: Iterable[int | str], eps: float | None = None) -> Quotients:
    """Measure how well a set of nodes keeps to itself.

    Each measure is a quotient of two quadratic forms in the set's indicator vector, which is why
    eigenvectors can stand in for communities.

    Parameters
    ----------
    graph
        The graph. No weight may be negative.
    nodes
        The set, as indices, ids or labels.
    eps
        The coupling; by default the data set's own.

    Returns
    -------
    Quotients
        `internal_degree`, `cut_per_node`, `internal_share`, `cut_share`, `surprise_per_node`,
        `surprise_share` and `conductance`. A *surprise* is the weight inside the set, less what
        the degrees alone would put there.

    Examples
    --------
    >>> import numpy as np
    >>> import eigenlens as el
    >>> complete = el.Graph.from_matrix(1 - np.eye(4))
    >>> el.quotients(complete, [0, 1]).cut_per_node
    2.0
    """
    members = node_indices(graph, nodes, "nodes")
    if len(members) == 0:
        raise InputError("Choose at least one node.", "nodes")
    graph.require_no_negatives("Conductance")
    degrees = graph.degrees(eps)
    volume, total, size = degrees[members].sum(), degrees.sum(), len(members)
    inside = rows_of(graph, members, graph.checked_eps(eps))[:, members].sum()
    cut = max(volume - inside, 0)
    surprise = inside - volume * (volume / (total or 1))
    values = (
        *(inside / size, cut / size, inside / (volume or 1), cut / (volume or 1)),
        *(surprise / size, surprise / (volume or 1), conductance(volume, inside, total)),
    )
    return Quotients(*map(float, values))


def accuracy(found: Iterable[int], truth: Iterable[int]) -> Accuracy:
    """Measure how well a found set of nodes agrees with a true one.

    Parameters
    ----------
    found, truth
        The two sets, as node indices. A node that is listed twice counts once.

    Returns
    -------
    Accuracy
        `precision` is the share of the found nodes that are true, `recall` the share of the true
        nodes that were found, and `f1` their harmonic mean. All are 0 if a set is empty.

    Examples
    --------
    >>> import eigenlens as el
    >>> el.accuracy([0], [0, 1, 2, 3])
    Accuracy(precision=1.0, recall=0.25, f1=0.4)
    """
    return _accuracy(_distinct(found, "found"), _distinct(truth, "truth"))


def _distinct(nodes: Iterable[int], name: str) -> np.ndarray:
    """Node indices without repeats, where there is no graph to look names up in."""
    if isinstance(nodes, np.ndarray) and nodes.ndim == 1 and nodes.dtype.kind in "iu":
        indices = nodes  # checking each of a million entries would take a while
    elif np.iterable(nodes) and all(map(is_whole, listed := list(nodes))):
        indices = np.array(listed, np.intp)
    else:
        raise InputError(f"For {name}, give a list of node indices, as whole numbers.", name)
    if indices.min(initial=0) < 0:
        raise InputError(f"For {name}, give node indices of 0 or more, not {indices.min()}.", name)
    return np.unique(indices)


def _accuracy(found: np.ndarray, truth: np.ndarray) -> Accuracy:
    shared = len(np.intersect1d(found, truth))
    if shared == 0:
        return Accuracy(0.0, 0.0, 0.0)
    return Accuracy(
        shared / len(found), shared / len(truth), 2 * shared / (len(found) + len(truth))
    )


def known_community(
    graph: Graph, seeds: Iterable[int | str], found: Iterable[int] | None = None
) -> np.ndarray | None:
    """The community that the data set itself gives for some seeds, to judge an answer against.

    If no known community holds all the seeds, the result is a union: the one that holds most of
    them, then the one that holds most of the rest, and so on.

    Parameters
    ----------
    graph
        The graph, whose `communities` are the known ones.
    seeds
        The nodes, as indices, ids or labels.
    found
        The node indices of an answer. Of known communities that hold equally many seeds, the one
        most like it is taken. Without it, the smallest is taken.

    Returns
    -------
    numpy.ndarray or None
        Node indices, or None if no known community holds any seed.

    Examples
    --------
    >>> import eigenlens as el
    >>> len(el.known_community(el.load("karate"), [0]))
    17
    """
    require_type(graph, Graph)
    if not graph.communities:
        return None
    answer = _distinct(() if found is None else found, "found")
    left, truth = np.zeros(graph.n, bool), None
    left[node_indices(graph, seeds)] = True
    while left.any():
        held = np.array([np.count_nonzero(left[known]) for known in graph.communities])
        if held.max() == 0:
            break
        best = max(
            (graph.communities[i] for i in np.flatnonzero(held == held.max())),
            key=lambda known: (_accuracy(answer, known).f1, -len(known)),
        )
        truth = best if truth is None else np.union1d(truth, best)
        left[best] = False
    return truth


def resident_ranks(vectors: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ranks, other than 0, that live on these nodes, and the mass that each has there.

    The columns of `vectors` have length 1.

    >>> vectors = np.array([[0.5] * 4, [0.5, 0.5, -0.5, -0.5], [0.6, -0.8, 0, 0]]).T
    >>> resident_ranks(vectors, np.array([0, 1]))
    (array([2]), array([1.]))
    """
    mass = (vectors[nodes] ** 2).sum(axis=0)
    least = max(RESIDENT_MASS, len(nodes) / len(vectors) + RESIDENT_EXCESS)
    ranks = 1 + np.flatnonzero(mass[1:] >= least)
    return ranks, mass[ranks]
