"""Coordinates from a graph, with the remedy that its diagnosis calls for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from .. import limits
from ..counting import counted
from ..errors import InputError
from ..graph import Graph
from ..lazy import frozen
from ..loading import load
from ..phrasing import in_a_row
from ..solving import require_edges, spectrum
from ..spectral.eigenpairs import Spectrum
from ..spectral.operators import REGULARIZED, WALK, scaled
from ..tables import Columns, data_frame, node_table
from .clusters import cluster_codes, modularity, unit_rows
from .waste import Waste, checked_dimensions, fewest_nodes, is_narrow, usable_ranks, waste_in

if TYPE_CHECKING:
    import pandas as pd

# A dimension's *lead* is how far its eigenvalue lies above the first one left out. It counts as
# at least this share of the first dimension's lead, or a tie would wipe the dimension out.
LEAST_LEAD = 0.04
WEIGHT_POWER = 1 / 8  # stronger weights lose the weakest real cluster; weaker ones gain nothing
MODULARITY_TIE = 0.03  # modularities that differ by under this share are within k-means's noise
# To skip wasted ranks, a small graph is solved for this many, up to this many entries of vectors.
SEARCHED_RANKS, SEARCHED_ENTRIES = 100, 400_000


class Remedy(StrEnum):
    """What is done about wasted dimensions. Of two that do about as well, the earlier is chosen."""

    SKIP = "skip"
    REGULARIZE = "regularize"
    NONE = "none"


@dataclass(frozen=True, eq=False, repr=False)
class Embedding:
    """Coordinates for the nodes of a graph, and how they were chosen. `embed` returns it.

    Attributes
    ----------
    graph
        The graph that was embedded.
    coordinates
        Shape (n, dimensions), in the order of the graph's nodes. Unlike other results this array
        can be written to, since scikit-learn and scanpy may scale it in place.
    directions
        A copy of the coordinates with each row scaled to length 1, which is best for clustering.
    remedy, reason
        What was done about wasted dimensions ("skip", "regularize" or "none"), and why.
    waste
        The wasted dimensions among the walk's first vectors, before any remedy.
    modularities
        For each remedy that was compared, the modularity of its k-means clusters.
    left_out
        The indices of the nodes whose coordinates are all 0: those without edges and, after a
        remedy, those of small components.

    Examples
    --------
    >>> import eigenlens as el
    >>> el.embed("karate", dimensions=2)
    <Embedding: 34 nodes in 2 dimensions, remedy none>
    """

    graph: Graph
    coordinates: np.ndarray
    remedy: Remedy
    waste: tuple[Waste, ...]
    modularities: Mapping[Remedy, float]
    left_out: np.ndarray

    @property
    def directions(self) -> np.ndarray:
        """The coordinates with each row scaled to length 1, which is best for clustering."""
        return unit_rows(self.coordinates)

    @property
    def is_uncured(self) -> bool:
        """Whether dimensions are wasted, and both remedies were ruled out."""
        return set(self.modularities) == {Remedy.NONE}

    @property
    def reason(self) -> str:
        """Why this remedy was taken."""
        if not self.modularities:
            return "It was asked for." if self.waste or self.remedy != Remedy.NONE else NO_WASTE
        ruled_out = [why for each, why in RULED_OUT.items() if each not in self.modularities]
        if len(self.modularities) == 1:
            return " ".join(["No remedy helps here."] * self.is_uncured + ruled_out)
        scores = in_a_row([f"{q:.3f} {HOW[each]}" for each, q in self.modularities.items()])
        kept = "The share of edges that k-means clusters keep inside, beyond chance (modularity),"
        best = max(self.modularities.values()) == self.modularities[self.remedy]
        close = [] if best else [f"A lead of under {MODULARITY_TIE:.0%} counts as a tie."]
        return " ".join([f"{kept} is {scores}.", *close, *ruled_out])

    @property
    def nbytes(self) -> int:
        """About how much memory the result holds, apart from its graph."""
        return self.coordinates.nbytes

    def columns(self) -> Columns:
        """The table of `to_frame`, as a dict of columns."""
        named = {f"dimension_{at}": each for at, each in enumerate(self.coordinates.T, 1)}
        return node_table(self.graph, np.arange(self.graph.n)) | named

    def to_frame(self) -> "pd.DataFrame":
        """A pandas table with a row for each node, and a column for each dimension."""
        return data_frame(self.columns())

    def __repr__(self) -> str:
        size = counted(self.coordinates.shape[1], "dimension")
        return f"<Embedding: {counted(self.graph.n, 'node')} in {size}, remedy {self.remedy}>"


HOW = {
    Remedy.SKIP: "after skipping",
    Remedy.REGULARIZE: "after regularizing",
    Remedy.NONE: "with no remedy",
}
NO_WASTE = "No dimension of the walk is wasted, so there is nothing to skip or regularize away."
RULED_OUT = {
    Remedy.SKIP: "Too few of the later vectors are spread widely enough to skip to.",
    Remedy.REGULARIZE: "Regularizing wastes as many dimensions.",
    Remedy.NONE: "With half or more wasted, leaving them is the last resort.",
}


def embed(
    data: Any, dimensions: int = 10, eps: float | None = None, remedy: str | None = None
) -> Embedding:
    """A spectral embedding that does not spend its dimensions on a few nodes.

    It starts from the random walk's ranks 1 to `dimensions`. If some are wasted, it also tries
    skipping them and the regularized walk, and takes the one whose k-means clusters have the
    highest modularity. Known groups play no part. Each dimension is weighted by the eighth root of
    its eigenvalue's lead over the first one left out, so a dimension too many does little harm.

    Parameters
    ----------
    data
        A `Graph`, or anything that `load` reads, such as an AnnData or a sparse matrix. An array
        that is not square, or an AnnData with no neighbour graph, has an observation in each row.
    dimensions
        How many coordinates each node gets. For clustering, take the number of clusters.
    eps
        The coupling; by default the data set's own.
    remedy
        "skip", "regularize" or "none", to take that one whatever the diagnosis.

    Returns
    -------
    Embedding
        The `coordinates`, of shape (n, dimensions), the `remedy` and its `reason`.

    Examples
    --------
    >>> import eigenlens as el
    >>> found = el.embed("twolevel", dimensions=4)
    >>> found.coordinates.shape, str(found.remedy)
    ((500, 4), 'none')
    """
    if remedy is not None and not (isinstance(remedy, str) and remedy in tuple(Remedy)):
        raise InputError(
            f"There is no remedy {remedy!r:.40}. Choose {', '.join(Remedy)}.", "remedy"
        )
    graph = _graph_of(data)
    graph.require_no_negatives("An embedding")
    eps = graph.checked_eps(eps)
    require_edges(graph, eps)
    most = min(int(np.count_nonzero(graph.degrees(eps))), limits.EIGENPAIRS) - 1
    dimensions = checked_dimensions(dimensions, most, "Ask for fewer.")
    # A matrix that was kept with its signs, but has no negative one, is an ordinary graph here.
    walk = spectrum(replace(graph, signed=False) if graph.signed else graph, dimensions + 1, eps)
    waste = waste_in(walk, dimensions)
    scores: dict[Remedy, float] = {}
    if remedy is None and waste:
        offered = _offered(walk, dimensions, len(waste))
        scores = {each: _modularity_of(walk, found) for each, found in offered.items()}
        enough = max(scores.values()) - MODULARITY_TIE * abs(max(scores.values()))
        chosen = next(each for each, score in scores.items() if score >= enough)
        coordinates = offered[chosen]
    else:
        chosen = Remedy(remedy or Remedy.NONE)
        if (vectors := _remedied(walk, dimensions, chosen)) is None:
            advice = "Regularize, or ask for fewer dimensions."
            raise InputError(f"{RULED_OUT[Remedy.SKIP]} {advice}", "remedy")
        coordinates = _coordinates(*vectors)
    left_out = frozen(np.flatnonzero(~coordinates.any(axis=1)))
    return Embedding(graph, coordinates, chosen, waste, scores, left_out)


def _graph_of(data: Any) -> Graph:
    """The data as a graph. A table that `load` would find ambiguous is read as observations."""
    is_table = isinstance(data, np.ndarray) and data.ndim == 2 and data.shape[0] != data.shape[1]
    lacks_a_graph = hasattr(type(data), "obsp") and not len(data.obsp)
    return load(data, kind="observations") if is_table or lacks_a_graph else load(data)


def _offered(walk: Spectrum, dimensions: int, wasted: int) -> dict[Remedy, np.ndarray]:
    """The coordinates of each remedy that is worth comparing."""
    offered = {}
    for remedy in (Remedy.SKIP, Remedy.REGULARIZE):
        if (vectors := _remedied(walk, dimensions, remedy)) is not None:
            result, ranks = vectors
            if np.count_nonzero(is_narrow(result, dimensions)[ranks]) < wasted:
                offered[remedy] = _coordinates(result, ranks)
    # Wasted dimensions leave few large clusters, which modularity may take for a merit.
    if not offered or 2 * wasted < dimensions:
        offered[Remedy.NONE] = _coordinates(walk, usable_ranks(walk)[:dimensions])
    return offered


def _remedied(
    walk: Spectrum, dimensions: int, remedy: Remedy
) -> tuple[Spectrum, np.ndarray] | None:
    """A spectrum and the ranks to take from it; None if too few are wide enough to skip to."""
    if remedy == Remedy.NONE:
        return walk, usable_ranks(walk)[:dimensions]
    graph = _without_small_components(walk, dimensions)
    if remedy == Remedy.REGULARIZE:
        result = spectrum(graph, dimensions + 1, walk.eps, REGULARIZED.name)
        return result, usable_ranks(result)[:dimensions]
    last = max(2 * dimensions + 5, min(SEARCHED_RANKS, SEARCHED_ENTRIES // graph.n))
    result = spectrum(graph, min(last, limits.EIGENPAIRS), walk.eps, WALK.name)
    wide = np.flatnonzero(~is_narrow(result, dimensions)[1:]) + 1
    return (result, wide[:dimensions]) if len(wide) >= dimensions else None


def _without_small_components(walk: Spectrum, dimensions: int) -> Graph:
    """The graph without the edges of its small components.

    Each of them would take a rank, and there may be thousands. If they hold half of the nodes or
    more, or would leave too few, the graph is kept whole.
    """
    graph, sizes = walk.graph, np.bincount(walk.components)[walk.components]
    kept = sizes >= max(fewest_nodes(walk, dimensions), 2)
    if kept[sizes > 1].all() or np.count_nonzero(kept) <= max(dimensions, np.sum(sizes > 1) / 2):
        return graph

    def among_kept(weights: sparse.csr_array) -> sparse.csr_array:
        masked = scaled(weights, kept.astype(float)).copy()
        masked.eliminate_zeros()
        return masked

    return replace(graph, within=among_kept(graph.within), between=among_kept(graph.between))


def _coordinates(result: Spectrum, ranks: np.ndarray) -> np.ndarray:
    """The vectors of these ranks, centred and weighted. The first has a mean square of 1."""
    metric, vectors = result.metric / result.metric.sum(), result.vectors[:, [0, *ranks]]
    vectors /= np.sqrt(metric @ vectors**2)
    # On a disconnected graph each of the first vectors marks one component. They are rotated so
    # that the first, which is dropped, is their constant combination.
    marking = np.flatnonzero((vectors.min(axis=0) >= 0) | (vectors.max(axis=0) <= 0))
    if len(marking) > 1 and marking[0] == 0:
        basis = np.linalg.qr((metric @ vectors[:, marking])[:, None], mode="complete")[0]
        vectors[:, marking] = vectors[:, marking] @ basis
    lead = result.values[ranks] - result.values[min(ranks[-1] + 1, len(result.values) - 1)]
    tied = result.eigenspace[ranks[0]] == result.eigenspace[-1] or not lead[0] > 0
    leads = np.ones(len(ranks)) if tied else np.maximum(lead / lead[0], LEAST_LEAD)
    # Regularizing shrinks the entries of nodes with few edges, which would then crowd the origin.
    degrees = result.graph.degrees(result.eps)
    restored = result.definition.masses(degrees) / np.where(degrees > 0, degrees, 1)
    vectors = vectors[:, 1:] * restored[:, None]
    return vectors * leads**WEIGHT_POWER / np.sqrt(np.mean(vectors[degrees > 0] ** 2, axis=0))


def _modularity_of(walk: Spectrum, coordinates: np.ndarray) -> float:
    """The modularity of the coordinates' k-means clusters. Each component left out is one."""
    codes = cluster_codes(coordinates)
    codes = np.where(codes < 0, codes.max() + 1 + walk.components, codes)
    return modularity(walk.graph.weights(walk.eps), codes)
