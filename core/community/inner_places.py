"""The places inside a community that hold its seeds, by the search and the test of `places`.

A place need not keep most of its weight inside; it need only keep more than chance would. So this
finds a party in its Congress, which keeps little more than half, and a circle inside a crowd.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ..graph import Graph
from ..nulls import null_for
from ..nulls.protocol import without_loops
from ..places.cuts import Ties
from ..places.flatness import is_flat
from ..places.nesting import FEWEST_MEMBERS, INSIDE, LARGEST_SHARE, containment
from ..places.searching import MOST_OWN_VECTORS, SMALLEST_SEARCHED, Search, search
from ..places.survey import Asked, Survey
from ..processes import Crew
from ..solving import spectrum
from ..spectral.eigenpairs import Spectrum
from ..spectral.operators import scaled
from .region import Region

MOST_SEARCHED = 600  # nodes; the surrogates of a larger community would take seconds
DRAWS = 8  # the most surrogates that a test may draw
NODES_FOR_A_RANK = 3  # a community is solved for at most one rank for every so many nodes
SHUFFLE_ALPHA = 0.01  # shuffles are the easiest null to beat, so a place must beat them clearly
EVEN_DEGREES = 0.35  # degrees are even if their standard deviation is under this share of the mean
BULK_EDGE = 2  # a random graph's eigenvalues end at this many times their standard deviation
# A node's *lean* to a place is 1 if it is tied to it like a member, and 0 if like an outsider.
# A place that holds half the seeds takes in the rest if they lean this far, as a moderate does.
SEED_LEAN = 0.25
MEMBER_LEAN = 0.5  # the same for a node that the search skips, such as a senator of a few weeks


@dataclass(frozen=True, eq=False)
class InnerPlace:
    nodes: np.ndarray  # indices in the graph, ascending, with all the seeds
    loose: bool  # some seed lies just outside the place itself


def places_inside(region: Region, eps: float | None, nodes: np.ndarray) -> list[InnerPlace]:
    """The places among `nodes` that hold the seeds, each inside the one before.

    `nodes` are ascending indices in the graph, and hold the region's seeds.
    """
    if not SMALLEST_SEARCHED <= len(nodes) <= MOST_SEARCHED:
        return []
    alone, own = _subgraph(region.graph, nodes), np.searchsorted(nodes, region.nodes[region.seeds])
    if not _has_slow_mode(weights := without_loops(alone.weights(eps))):
        return []
    null = null_for(alone)
    if not null.knows_space and _is_patch(region, nodes):
        return []
    result = spectrum(alone, min(MOST_OWN_VECTORS, len(nodes) // NODES_FOR_A_RANK), eps)
    found = search(result)
    unplaced = ~np.isin(np.arange(alone.n), found.nodes[0])
    chain, around = [], np.ones(alone.n, bool)
    untested = [np.isin(np.arange(alone.n), each.members) for each in found.sets[0]]
    if _next_inside(weights, untested, around, own, unplaced) is None:
        return []
    asked = Asked(null, Asked.alpha if null.knows_space else SHUFFLE_ALPHA, draws=DRAWS)
    places = _beyond_chance(result, found, asked, own, unplaced)
    while (inner := _next_inside(weights, places, around, own, unplaced)) is not None:
        around = inner.copy()
        around[own] = True
        chain.append(InnerPlace(nodes[around], loose=not inner[own].all()))
    return chain


def _has_slow_mode(weights: sparse.csr_array) -> bool:
    """Whether the walk's second eigenvalue lies beyond the bulk of the others.

    This spares most communities the surrogates, which cost more than the rest of a query.
    """
    linked = np.flatnonzero(degrees := weights.sum(axis=1))
    if len(linked) < 2 * FEWEST_MEMBERS:
        return False
    walk = scaled(weights[linked][:, linked], degrees[linked] ** -0.5).toarray()
    values = np.linalg.eigvalsh(walk)[:-1]
    return bool(values[-1] > values.mean() + BULK_EDGE * values.std() + 1e-9)


def _is_patch(region: Region, nodes: np.ndarray) -> bool:
    """Whether the nodes are a patch of a space, where any half beats the shuffles.

    A patch is too small to look flat from inside, so it is judged in its region. A crowd of friends
    has soft borders too, but its members differ widely in their numbers of edges.
    """
    members = np.flatnonzero(region.holding(nodes))
    counts = np.diff(region.weights.indptr)[members]
    even = counts.std() < EVEN_DEGREES * counts.mean()
    return even and is_flat(Ties(without_loops(region.weights)), [members])


def _beyond_chance(
    result: Spectrum, found: Search, asked: Asked, seeds: np.ndarray, unplaced: np.ndarray
) -> list[np.ndarray]:
    """The sets that pass the test, as (m,) bools. Sets far from the seeds are not tested."""
    graph, sets = result.graph, found.sets[0]
    near = np.array([(np.isin(seeds, s.members) | unplaced[seeds]).mean() >= 1 / 2 for s in sets])
    # The other outermost sets are tested too. Without them, half of the nodes that they leave
    # over could pass for a place.
    outermost = ~containment([each.members for each in sets], graph.n).any(axis=0)
    kept = [each for each, keep in zip(sets, near | outermost, strict=True) if keep]
    survey = Survey(result, replace(found, sets=[kept]), asked, Crew(workers=0))
    return [np.isin(np.arange(graph.n), site.members) for site in survey.sites if site.beyond]


def _next_inside(
    weights: sparse.csr_array,
    places: list[np.ndarray],
    around: np.ndarray,
    seeds: np.ndarray,
    unplaced: np.ndarray,
) -> np.ndarray | None:
    """The next place inwards from `around`, as (m,) bools, or None if there is none.

    A place suits the seeds if it holds half of them and the others lean to it. Of the outermost
    places that do, one that holds all the seeds is preferred, and then the one they lean to most.
    """
    placed, suited, merits = around & ~unplaced, [], []
    for place in places:
        members = place & around
        if not INSIDE * place.sum() <= members.sum() <= LARGEST_SHARE * placed.sum():
            continue
        lean = _lean(weights, members, placed)
        members |= around & unplaced & (lean > MEMBER_LEAN)
        held = members[seeds]
        grows = np.count_nonzero(~held) + members.sum() >= around.sum()
        if held.mean() >= 1 / 2 and (lean[seeds[~held]] > SEED_LEAN).all() and not grows:
            suited.append(members)
            merits.append((held.all(), lean[seeds].mean()))
    if not suited:
        return None
    inner = containment([np.flatnonzero(each) for each in suited], len(around)).any(axis=0)
    return suited[max(np.flatnonzero(~inner), key=lambda at: merits[at])]


def _lean(weights: sparse.csr_array, members: np.ndarray, around: np.ndarray) -> np.ndarray:
    """Each node's lean, (m,), from the share of its weight in `around` that goes to the members."""
    total = weights @ around
    share = np.divide(weights @ members, total, out=np.zeros(len(total)), where=total > 0)
    # A member has no edge to itself, so it is measured against one member fewer.
    share[members] *= members.sum() / (members.sum() - 1)
    low, high = share[around & ~members].mean(), share[members].mean()
    return (share - low) / max(high - low, 1e-12)


def _subgraph(graph: Graph, nodes: np.ndarray) -> Graph:
    """The nodes as a graph without layers, with the data that its null is drawn from."""
    features, correlations = graph.features, graph.correlations
    if correlations is not None:
        samples = None if correlations.samples is None else correlations.samples[:, nodes]
        matrix = correlations.matrix[np.ix_(nodes, nodes)]
        correlations = replace(correlations, matrix=matrix, samples=samples)
    names = tuple(graph.ids[node] for node in nodes)
    return Graph(
        graph.within[nodes][:, nodes],
        graph.between[nodes][:, nodes],
        names,
        names,
        coordinates=None if graph.coordinates is None else graph.coordinates[nodes],
        counties=graph.counties,
        default_eps=graph.default_eps,
        features=features and replace(features, values=features.values[nodes]),
        correlations=correlations,
        layout=graph.layout,
    )
