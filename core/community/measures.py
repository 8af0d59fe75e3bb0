"""How good a set of nodes is: by the graph alone, and against a known community."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..errors import InputError
from ..graph import Graph
from .conductance import conductance
from .region import node_indices, rows_of

RESIDENT_MASS = 0.4  # a vector that parts two halves of its host has about 1/2 on each
RESIDENT_EXCESS = 0.25  # over the set's share of the nodes


def _quotient(formula: str, meaning: str) -> dict[str, str]:
    return {"formula": formula, "meaning": meaning}


@dataclass(frozen=True)
class Quotients:
    """Of a set's indicator s, with `L = D - A` and `B = A - d d^T / sum(d)`.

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
    """Each runs from 0 to 1."""

    precision: float  # the share of the found nodes that are true
    recall: float  # the share of the true nodes that were found
    f1: float  # their harmonic mean


def quotients(graph: Graph, nodes: Iterable[int | str], eps: float | None = None) -> Quotients:
    """The six Rayleigh quotients of a set of nodes, and its conductance.

    >>> quotients(Graph.from_matrix(1 - np.eye(4)), [0, 1]).cut_per_node
    2.0
    """
    members = node_indices(graph, nodes)
    if len(members) == 0:
        raise InputError("Choose at least one node.")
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


def accuracy(found: np.ndarray, truth: np.ndarray) -> Accuracy:
    """Compare two sets of distinct node indices.

    >>> accuracy(np.array([0]), np.array([0, 1, 2]))
    Accuracy(precision=1.0, recall=0.3333333333333333, f1=0.5)
    """
    shared = len(np.intersect1d(found, truth))
    if shared == 0:
        return Accuracy(0.0, 0.0, 0.0)
    return Accuracy(
        shared / len(found), shared / len(truth), 2 * shared / (len(found) + len(truth))
    )


def known_community(
    graph: Graph, seeds: Iterable[int | str], found: np.ndarray | None = None
) -> np.ndarray | None:
    """The one of `graph.communities` that holds the seeds, or None if none holds any.

    Among equals it is the one most like `found`, and then the smallest. If no one holds all the
    seeds, it is the one that holds most, together with the known community of the others.
    """
    if not graph.communities:
        return None
    left, truth = np.zeros(graph.n, bool), None
    left[node_indices(graph, seeds)] = True
    while left.any():
        held = np.array([np.count_nonzero(left[known]) for known in graph.communities])
        if held.max() == 0:
            break
        best = max(
            (graph.communities[i] for i in np.flatnonzero(held == held.max())),
            key=lambda known: (0 if found is None else accuracy(found, known).f1, -len(known)),
        )
        truth = best if truth is None else np.union1d(truth, best)
        left[best] = False
    return truth


def resident_ranks(vectors: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ranks from 1 that live on some nodes, and their mass there. `vectors` are unit columns.

    >>> vectors = np.array([[0.5] * 4, [0.5, 0.5, -0.5, -0.5], [0.6, -0.8, 0, 0]]).T
    >>> resident_ranks(vectors, np.array([0, 1]))
    (array([2]), array([1.]))
    """
    mass = (vectors[nodes] ** 2).sum(axis=0)
    least = max(RESIDENT_MASS, len(nodes) / len(vectors) + RESIDENT_EXCESS)
    ranks = 1 + np.flatnonzero(mass[1:] >= least)
    return ranks, mass[ranks]
