"""The sets that a spectrum singles out, before any of them is tested."""

from dataclasses import dataclass, replace

import numpy as np

from ..graph import Graph
from ..nulls.protocol import weights_among
from ..progress import report
from ..readers.readings.agreement import LEAST_TURNOUT
from ..solvers.threads import one_numpy_thread, one_thread_pool
from ..spectral.eigenpairs import Spectrum, require_exact
from .cuts import Ties
from .nesting import FEWEST_MEMBERS, LARGEST_SHARE, Candidate, candidates, containment, indicators
from .yardsticks import walk_vectors

# In a dense graph, all but the first few levels are near zero, and their modes are single nodes.
# So vectors whose level is below this share of the highest are not searched.
FAINTEST_LEVEL = 0.15
# Votes have one axis that dwarfs the others, and it would leak into every mode that it is unmixed
# with. So only vectors whose level reaches this share of the highest are unmixed together. Each
# camp that they find is then searched alone, if it has at least SMALLEST_SEARCHED voters.
LIKE_LEVEL, SMALLEST_SEARCHED = 0.5, 20
CHAMBER_LEAK = 0.1  # Voters who leak less than this hardly share an item with the others.
MOST_VECTORS = 150  # No more than these are taken from the given spectrum.
FEWEST_VECTORS, MOST_OWN_VECTORS = 3, 24  # These bound the solve of a part, such as a layer.
# Someone who cast under this share of the median number of votes agrees with everybody or nobody by
# accident, and so is never named as the leader of a side.
LEADING_TURNOUT = 0.5


@dataclass(frozen=True, eq=False)
class Search:
    """What a search found. Each list has an entry for each layer, or one if there are no layers."""

    nodes: list[np.ndarray]  # These can be placed: they have edges, and voted enough.
    vectors: list[int]  # So many eigenvectors were unmixed.
    sets: list[list[Candidate]]  # The largest come first.


@one_thread_pool()
@one_numpy_thread()
def search(result: Spectrum) -> Search:
    """Find the sets that may be places.

    Each layer is searched in its own spectrum, since the coupling of layers is no part of the data.
    """
    require_exact(result, "searched for places")
    graph, found = result.graph, Search([], [], [])
    placed = (graph.degrees(result.eps) > 0) & (turnout(graph, np.arange(graph.n)) >= LEAST_TURNOUT)
    layers = np.zeros(graph.n, int) if graph.layers is None else graph.layers.codes
    for layer in range(count := layers.max() + 1):
        report("Looking for places", layer / count)
        nodes, ties = _linked(graph, np.flatnonzero(placed & (layers == layer)), result.eps)
        used, sets = _search_among(result, nodes, ties)
        found.nodes.append(nodes)
        found.vectors.append(used)
        found.sets.append(sorted(sets, key=lambda each: -len(each.members)))
    return found


def _search_among(result: Spectrum, nodes: np.ndarray, ties: Ties) -> tuple[int, list[Candidate]]:
    if len(nodes) <= FEWEST_MEMBERS:
        return FEWEST_VECTORS, []
    graph, in_window = result.graph, result.near is not None and result.graph.layers is None
    if graph.layers is not None:
        (levels, vectors), metric = walk_vectors(ties, MOST_OWN_VECTORS), ties.degrees
    else:
        vectors, metric = result.vectors[nodes, :MOST_VECTORS], result.metric[nodes]
        if result.definition.subtracts_chance:  # Modularity lacks the constant vector, so add it.
            vectors = np.column_stack([np.ones(len(nodes)), vectors])
        levels = ties.levels(vectors)
    if not (in_window or graph.signed):
        vectors = vectors[:, : _leading(levels, LIKE_LEVEL if has_votes(graph) else FAINTEST_LEVEL)]
    found = candidates(ties, vectors, metric, with_hosts=in_window)
    if not has_votes(graph):
        return vectors.shape[1], _in_graph(found, nodes)
    camps = _in_graph(found + _larger_chamber(ties, found), nodes)
    faintest = FAINTEST_LEVEL * levels[1:].max(initial=0)
    return vectors.shape[1], camps + _inside_camps(result, camps, faintest)


def _larger_chamber(ties: Ties, found: list[Candidate]) -> list[Candidate]:
    """The voters that no set holds, if they are a chamber of their own.

    Beside the Senate, the House has too large a share of the voters to be found as a set. Its
    parties must be looked for all the same.
    """
    rest = np.flatnonzero(indicators([each.members for each in found], ties.n).sum(axis=0) == 0)
    if not LARGEST_SHARE * ties.n < len(rest) < ties.n:
        return []
    return [Candidate(rest, leak, 0)] if (leak := ties.leak_of(rest)) < CHAMBER_LEAK else []


def _inside_camps(result: Spectrum, camps: list[Candidate], faintest: float) -> list[Candidate]:
    """Search each innermost camp of voters in its own spectrum, and then the camps found there."""
    holds = containment([each.members for each in camps], result.graph.n)
    found = []
    for camp, inside in zip(camps, holds, strict=True):
        nodes, ties = _linked(result.graph, np.sort(camp.members), result.eps)
        if inside.any() or len(nodes) < SMALLEST_SEARCHED:
            continue
        levels, vectors = walk_vectors(ties, FEWEST_VECTORS + 1)
        if levels[1] >= faintest:
            inner = candidates(ties, vectors[:, : _leading(levels, LIKE_LEVEL)], ties.degrees)
            inner = _in_graph(inner, nodes)
            found += inner + _inside_camps(result, inner, faintest)
    return found


def _in_graph(sets: list[Candidate], nodes: np.ndarray) -> list[Candidate]:
    return [replace(each, members=nodes[each.members]) for each in sets]


def _linked(graph: Graph, nodes: np.ndarray, eps: float) -> tuple[np.ndarray, Ties]:
    """Those of the nodes that have an edge to another of them, and their weights."""
    ties = Ties.of(weights_among(graph, nodes, eps))
    if (linked := ties.degrees > 0).all():
        return nodes, ties
    return nodes[linked], Ties(ties.weights[linked][:, linked])


def _leading(levels: np.ndarray, share: float) -> int:
    """How many vectors it takes to include all whose levels reach this share of the highest.

    The first vector is the trivial one, and its level does not count.
    """
    clear = np.flatnonzero(levels[1:] >= share * levels[1:].max(initial=0))
    return int(clear.max(initial=0)) + 2


def has_votes(graph: Graph) -> bool:
    return graph.features is not None and graph.features.votes


def turnout(graph: Graph, nodes: np.ndarray) -> np.ndarray:
    """How often each node voted, relative to its layer's median. It is 1 in data without votes."""
    if graph.features is None or not graph.features.votes:
        return np.ones(len(nodes))
    cast = np.diff(graph.features.values.indptr)
    layers = np.zeros(graph.n, int) if graph.layers is None else graph.layers.codes
    own, which = np.unique(layers[nodes], return_inverse=True)
    medians = np.array([np.median(cast[layers == layer]) for layer in own])
    return cast[nodes] / np.maximum(medians, 1)[which]
