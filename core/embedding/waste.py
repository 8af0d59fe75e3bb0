"""The dimensions of an embedding that sit on a few nodes."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy.sparse import csgraph

from ..errors import InputError
from ..lazy import frozen
from ..spectral.eigenpairs import Spectrum

FAIR_SHARE = 1 / 8  # of n / dimensions, the nodes that each dimension would have to itself
TAKEN_MASS = 0.9  # of a vector, on the nodes that are said to take it
HUB_DEGREE = 10  # times the median
TREE_MASS = 0.5


class Taker(StrEnum):
    COMPONENT = "a small component"
    HUB = "a hub"
    TREE = "a dangling tree"
    SPECK = "a speck"
    SPECKS = "scattered specks"


@dataclass(frozen=True, eq=False)
class Waste:
    dimension: int  # counted from 1
    rank: int
    taker: Taker
    nodes: np.ndarray  # those that take the vector, the heaviest first


def checked_dimensions(dimensions: int, most: int, remedy: str) -> int:
    if isinstance(dimensions, bool) or not isinstance(dimensions, int | np.integer):
        raise InputError(
            f"Dimensions must be a whole number, not {dimensions!r:.40}.", "dimensions"
        )
    if dimensions < 1:
        raise InputError(f"Ask for 1 dimension or more, not {dimensions}.", "dimensions")
    if most < 1:
        raise InputError("An embedding needs two nodes with edges, and a rank beyond 0.")
    if dimensions > most:
        raise InputError(f"There are {most:,} dimensions at most here. {remedy}", "dimensions")
    return int(dimensions)


def usable_ranks(result: Spectrum) -> np.ndarray:
    """The rank of each dimension in turn. A trivial rank 0 is no dimension."""
    return np.arange(result.definition.trivial_ranks(result.graph), len(result.values))


def first_dimensions(result: Spectrum, dimensions: int) -> np.ndarray:
    """The plain embedding, (n, dimensions): the first vectors as they are."""
    return result.vectors[:, usable_ranks(result)[:dimensions]]


def fewest_nodes(result: Spectrum, dimensions: int) -> float:
    """A dimension in which fewer nodes take part is wasted."""
    linked = np.count_nonzero(result.graph.degrees(result.eps))
    return FAIR_SHARE * linked / max(dimensions, 2)


def is_narrow(result: Spectrum, dimensions: int) -> np.ndarray:
    """For each rank, whether it would waste one of so many dimensions."""
    return result.ipr * fewest_nodes(result, dimensions) > 1


def waste_in(result: Spectrum, dimensions: int) -> tuple[Waste, ...]:
    """The wasted ones among the first dimensions, each with what takes it."""
    narrow, ranks = is_narrow(result, dimensions), usable_ranks(result)[:dimensions].tolist()
    return tuple(_waste(result, at, rank) for at, rank in enumerate(ranks, 1) if narrow[rank])


def _waste(result: Spectrum, dimension: int, rank: int) -> Waste:
    mass = result.vectors[:, rank] ** 2
    order = np.argsort(-mass, kind="stable")
    # A faint tail over the whole graph may hold much of the mass, and is no part of the speck.
    most = int(np.ceil(2 / result.ipr[rank]))
    nodes = order[: min(most, np.searchsorted(np.cumsum(mass[order]), TAKEN_MASS) + 1)]
    component = result.components == result.components[order[0]]
    if np.count_nonzero(component) <= most and mass[component].sum() >= TAKEN_MASS:
        nodes, taker = order[component[order]], Taker.COMPONENT
    else:
        taker = _taker(result, nodes, mass[nodes] / mass[nodes].sum())
    return Waste(dimension, rank, taker, frozen(nodes))


def _taker(result: Spectrum, nodes: np.ndarray, mass: np.ndarray) -> Taker:
    degrees = result.graph.degrees(result.eps)
    if degrees[nodes[0]] >= HUB_DEGREE * np.median(degrees[degrees > 0]):
        return Taker.HUB
    links = result.graph.absolute.weights(result.eps)[nodes]
    inside = links[:, nodes]
    piece = csgraph.connected_components(inside, directed=False)[1]
    heaviest = piece == np.bincount(piece, mass).argmax()
    if mass[heaviest].sum() < TREE_MASS:
        return Taker.SPECKS
    # Each of a tree's m nodes has one edge towards the rest of the graph, and there are no others.
    size, within = np.count_nonzero(heaviest), inside[heaviest].nnz
    dangles = within == 2 * (size - 1) and links[heaviest].nnz == within + 1
    return Taker.TREE if dangles else Taker.SPECK
