"""The dimensions of an embedding that sit on a few nodes."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy.sparse import csgraph

from ..arguments import is_whole
from ..errors import InputError
from ..freezing import FrozenArrays
from ..spectral.eigenpairs import Spectrum

# If the dimensions shared the nodes equally, each would have n / dimensions of them. One in which
# under this share of that number take part is wasted.
FAIR_SHARE = 1 / 8
TAKEN_MASS = 0.9  # the nodes that take a dimension are the heaviest, up to this share of its mass
TAKEN_NODES = 2  # but they are at most this many times as many as take part, `1 / ipr`
HUB_DEGREE = 10  # a hub has this many times the median degree
CONNECTED_MASS = 0.5  # if no connected piece has this share of their mass, the nodes are scattered


class Taker(StrEnum):
    """The kind of thing that a wasted dimension sits on."""

    COMPONENT = "a small component"
    HUB = "a hub"
    TREE = "a dangling tree"
    SPECK = "a speck"
    SPECKS = "scattered specks"


@dataclass(frozen=True, eq=False)
class Waste(FrozenArrays):
    """One wasted dimension."""

    dimension: int  # counted from 1
    rank: int
    taker: Taker
    nodes: np.ndarray  # those that take the vector, the heaviest first


def checked_dimensions(dimensions: int, most: int, remedy: str) -> int:
    """`dimensions` as an int from 1 to `most`. `remedy` is the advice if there are too many."""
    if not is_whole(dimensions):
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
    """How many nodes must take part in one of so many dimensions, if it is not to be wasted."""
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
    most = int(np.ceil(TAKEN_NODES / result.ipr[rank]))
    nodes = order[: min(most, np.searchsorted(np.cumsum(mass[order]), TAKEN_MASS) + 1)]
    component = result.components == result.components[order[0]]
    if np.count_nonzero(component) <= most and mass[component].sum() >= TAKEN_MASS:
        nodes, taker = order[component[order]], Taker.COMPONENT
    else:
        taker = _taker(result, nodes, mass[nodes] / mass[nodes].sum())
    return Waste(dimension, rank, taker, nodes)


def _taker(result: Spectrum, nodes: np.ndarray, mass: np.ndarray) -> Taker:
    degrees = result.graph.degrees(result.eps)
    if degrees[nodes[0]] >= HUB_DEGREE * np.median(degrees[degrees > 0]):
        return Taker.HUB
    links = result.graph.absolute.weights(result.eps)[nodes]
    inside = links[:, nodes]
    piece = csgraph.connected_components(inside, directed=False)[1]
    heaviest = piece == np.bincount(piece, mass).argmax()
    if mass[heaviest].sum() < CONNECTED_MASS:
        return Taker.SPECKS
    # Each of a tree's m nodes has one edge towards the rest of the graph, and there are no others.
    size, within = np.count_nonzero(heaviest), inside[heaviest].nnz
    dangles = within == 2 * (size - 1) and links[heaviest].nnz == within + 1
    return Taker.TREE if dangles else Taker.SPECK
