"""The TwoLevel model that is most like a graph with groups, by matching moments.

Edges of one kind with weights w are modelled as equal edges of weight `sum w^2 / sum w`, at the
density that keeps their total. That keeps the mean and the variance of an entry of W, and on an
unweighted graph it is plain counting.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ..errors import InputError
from ..graph import Graph
from ..progress import report
from ..sources.twolevel import SMALLEST_GROWING_BEAD, TwoLevel
from ..spectral.clustering import latent_clusters
from ..spectral.eigengaps import cluster_count
from .groups import groups_of, leading_modes
from .scaffold import best_scaffold

MOST_MODULES = 9
FEWEST_SPLIT = 4  # a group with fewer nodes that have edges is not searched for modules
LONGEST_PATTERN = 9  # more beads than this, if all alike, are written as one letter and a count
CLEAR_TREND = 3  # a slope counts if it exceeds this many standard errors
FEW_EDGES = 5  # with a lower mean degree, a random bead has leaves and loose pieces
DIGITS = 3  # significant digits of a setting; more would be noise, and would clutter the link


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted TwoLevel model. Compare `spectrum(fit.graph, eps=fit.eps)` with the data's."""

    model: TwoLevel
    eps: float
    groups: tuple[str, ...]  # the group that each bead stands for
    notes: tuple[str, ...]
    graph: Graph  # `model.build()`


@dataclass(frozen=True)
class _Edges:
    """Sums over the pairs of nodes of one kind."""

    pairs: float = 0
    total: float = 0
    squares: float = 0

    def __add__(self, other: "_Edges") -> "_Edges":
        return _Edges(
            self.pairs + other.pairs, self.total + other.total, self.squares + other.squares
        )

    @property
    def mean(self) -> float:
        return self.total / self.pairs if self.pairs else 0.0

    @property
    def weight(self) -> float:
        return self.squares / self.total if self.total else 0.0


@dataclass(frozen=True)
class _Bead:
    """A group's number of modules, and its edges inside modules and across them."""

    modules: int
    inside: _Edges
    across: _Edges


def fit_twolevel(graph: Graph, eps: float | None = None) -> Fit:
    """Fit the model to `W(eps)`, with a bead for each group. Isolated nodes count as nodes.

    >>> fit = fit_twolevel(TwoLevel(beads="EE2E2", scaffold="ring").build())
    >>> fit.model.pattern, fit.model.scaffold, round(fit.model.p1, 1), fit.eps
    ('EE2E2', 'ring', 0.8, 1.0)
    """
    groups = groups_of(graph)
    upper = sparse.triu(graph.weights(eps), 1, format="csr")
    if upper.nnz == 0:
        raise InputError("At this ε no two nodes are joined, so there is nothing to fit.", "eps")
    weighted = upper.data.min() < upper.data.max()
    upper = _evened(upper.tocoo(), groups.codes)
    weights = (upper + upper.T).tocsr()
    blocks = [weights[nodes][:, nodes] for nodes in map(groups.members, range(len(groups.names)))]
    beads = [_bead(block) for block in blocks]
    scaffold, order, joined = best_scaffold(weights, groups)
    if _runs_backwards(groups.sizes[order], [beads[code] for code in order]):
        # Every scaffold but a grid with a short last row is the same from either end.
        order = order[::-1] if (joined == joined[::-1, ::-1]).all() else order
    beads = [beads[code] for code in order]

    size, growing = _size(groups.sizes[order])
    densities, unit = _densities(beads)
    model = TwoLevel.checked(
        {
            **_pattern(beads),
            **densities,
            "size": size,
            "growing": growing,
            "scaffold": scaffold,
            "identical": len(blocks) > 1 and all(_same(blocks[0], other) for other in blocks[1:]),
        }
    )
    model, link_weight, link_notes = _with_links(model, upper, groups.codes, order, joined)
    try:
        built = model.build()
    except InputError as fault:  # too large, or so sparse that it draws no edge
        raise InputError(f"The fitted model cannot be built. {fault}") from None

    notes = []
    if weighted:
        notes.append(
            "The model has no weights: each kind of edge gets one weight, and a density, that "
            "keep the mean and the variance of the data's weights. ε is their ratio."
        )
    if np.abs(_sizes(size, growing, len(order)) - groups.sizes[order]).max() > 1:
        shape = f"grow evenly to {size}" if growing else f"all have {size}"
        least, most = groups.sizes.min(), groups.sizes.max()
        notes.append(f"The groups have {least:,} to {most:,} nodes; the beads {shape}.")
    if max(densities.get("e_density", 0), densities.get("p1", 0)) * size < FEW_EDGES:
        notes.append("The beads are so sparse that chance, not structure, shapes the model's IPR.")
    if (order != np.arange(len(order))).any():
        notes.append("The beads are not in the groups' own order, as another fits better.")
    fitted_eps = _rounded(link_weight / unit) if unit and link_weight else 1.0
    names = tuple(groups.names[i] for i in order)
    return Fit(model, fitted_eps, names, (*notes, *link_notes), built)


def _evened(upper: sparse.coo_array, codes: np.ndarray) -> sparse.coo_array:
    """Divide out each node's typical weight within its group, much as the walk itself does.

    Otherwise a few heavy nodes would pass for all the edges, and the model would fall apart.
    """
    data = upper.data / upper.data.max()  # so that squares cannot overflow
    inner = np.tile(data * (codes[upper.row] == codes[upper.col]), 2)
    total, squares = (
        np.bincount(np.concatenate(upper.coords), inner**p, len(codes)) for p in (1, 2)
    )
    typical = np.full(len(codes), squares.sum() / total.sum() if squares.any() else 1.0)
    root = np.sqrt(np.divide(squares, total, out=typical, where=squares > 0))
    return sparse.coo_array((data / root[upper.row] / root[upper.col], upper.coords), upper.shape)


def _bead(block: sparse.csr_array) -> _Bead:
    report("Looking for modules")
    module = _modules(block)
    edges = sparse.triu(block, format="coo")
    same = module[edges.row] == module[edges.col]
    sizes = np.bincount(module)
    pairs_inside = (sizes * (sizes - 1)).sum() / 2
    pairs_across = len(module) * (len(module) - 1) / 2 - pairs_inside
    inside, across = (
        _Edges(pairs, data.sum(), data @ data)
        for pairs, data in ((pairs_inside, edges.data[same]), (pairs_across, edges.data[~same]))
    )
    return _Bead(len(sizes), inside, across)


def _modules(block: sparse.csr_array) -> np.ndarray:
    """Each node's module. Modules are counted by the eigenvalues that stand clear of the noise."""
    degrees = block.sum(axis=1)
    linked = np.flatnonzero(degrees)
    module = np.zeros(len(degrees), dtype=np.int64)
    if len(linked) < FEWEST_SPLIT:
        return module
    block, degrees, m = block[linked][:, linked], degrees[linked], len(linked)
    values, vectors = leading_modes(block, degrees, MOST_MODULES + 1)
    # Noise fills a semicircle whose radius is twice the root mean square eigenvalue, and its
    # largest eigenvalue strays past that by a multiple of m^(-2/3).
    square_sum = (1 / degrees) @ (block.power(2) @ (1 / degrees))
    noise = 2 * np.sqrt(max(square_sum - 1, 0) / m) * (1 + m ** (-2 / 3))
    if values[1] > noise:
        module[linked] = latent_clusters(vectors[:, : cluster_count(values, noise)])
    return module


def _same(block: sparse.csr_array, other: sparse.csr_array) -> bool:
    return block.nnz > 0 and block.shape == other.shape and (block != other).nnz == 0


def _pattern(beads: list[_Bead]) -> dict[str, Any]:
    """The settings that give each bead's number of modules, with E for a bead that has none."""
    pattern = "".join("E" if bead.modules == 1 else str(bead.modules) for bead in beads)
    if len(set(pattern)) == 1 and len(pattern) > LONGEST_PATTERN:
        return {"beads": pattern[0], "count": len(pattern)}
    return {"beads": pattern}


def _sizes(size: float, growing: bool, count: int) -> np.ndarray:
    """The sizes that the model gives its beads, before rounding."""
    return size * np.linspace(1, SMALLEST_GROWING_BEAD if growing else 1, count)[::-1]


def _size(sizes: np.ndarray) -> tuple[int, bool]:
    """The model's size and whether it grows, by least squares, keeping the number of nodes."""
    fits = []
    for growing in (False, True):
        shape = _sizes(1, growing, len(sizes))
        size = sizes.sum() / shape.sum()
        fits.append((((size * shape - sizes) ** 2).sum(), growing, round(size)))
    _, growing, size = min(fits)
    return size, growing


def _trend(beads: list[_Bead]) -> tuple[float, float]:
    """The mean weight across modules at the first bead, and its change from there to the last.

    A line is fitted along the beads. If its slope could be noise, the change is 0.
    """
    along = np.linspace(0, 1, len(beads))[[bead.modules > 1 for bead in beads]]
    across = [bead.across for bead in beads if bead.modules > 1]
    pooled = sum(across, _Edges())
    if len(across) < 2 or not pooled.total:
        return pooled.mean, 0.0
    pairs, means = np.array([(edges.pairs, edges.mean) for edges in across]).T
    centre = np.average(along, weights=pairs)
    spread = pairs @ (along - centre) ** 2
    slope = pairs @ ((along - centre) * means) / spread
    variance = pooled.mean * (pooled.weight - pooled.mean)  # of one entry of W
    if slope**2 <= CLEAR_TREND**2 * variance / spread:
        return pooled.mean, 0.0
    return pooled.mean - slope * centre, slope


def _runs_backwards(sizes: np.ndarray, beads: list[_Bead]) -> bool:
    """Whether the groups would fit better in the reverse order.

    From first to last the model's beads can only grow, and only become more polarized.
    """
    return not _size(sizes)[1] and (_size(sizes[::-1])[1] or _trend(beads)[1] > 0)


def _densities(beads: list[_Bead]) -> tuple[dict[str, float], float]:
    """The settings for edges within beads, and the weight in the data of one such edge."""
    plain = sum((bead.inside for bead in beads if bead.modules == 1), _Edges())
    inside = sum((bead.inside for bead in beads if bead.modules > 1), _Edges())
    across = sum((bead.across for bead in beads), _Edges())
    unit = max(plain.weight, inside.weight, across.weight)  # the least that keeps densities <= 1
    first, change = _trend(beads)
    falls = change < 0
    means = {"e_density": plain.mean} if plain.pairs else {}
    if across.pairs:
        means |= {"p1": inside.mean, "p2": first if falls else across.mean}
    settings = {name: _rounded(min(1, mean / (unit or 1))) for name, mean in means.items()}
    return {**settings, "polarization": _rounded(min(1, -change / first)) if falls else 0}, unit


def _with_links(
    model: TwoLevel,
    upper: sparse.coo_array,
    codes: np.ndarray,
    order: np.ndarray,
    joined: np.ndarray,
) -> tuple[TwoLevel, float, list[str]]:
    """The model with its links, and the weight in the data of one link."""
    bead = np.argsort(order)[codes]
    a, b = bead[upper.row], bead[upper.col]
    on_scaffold = joined[a, b]
    ends, data = np.array(upper.coords)[:, on_scaffold], upper.data[on_scaffold]
    elsewhere = upper.data[(a != b) & ~on_scaffold].sum()
    if len(data) == 0:
        return model.model_copy(update={"link_density": 0.0}), 0.0, []
    sizes = np.maximum(1, np.rint(_sizes(model.size, model.growing, len(order))))
    a, b = np.nonzero(np.triu(joined))
    matches = np.minimum(sizes[a], sizes[b]).sum()
    # The links are taken to be node to node if they are many and no node has two into one bead.
    # Among that many random links, some node would.
    node_to_bead = ends.astype(np.int64) * len(order) + bead[ends[::-1]]
    if len(data) > matches / 2 and len(np.unique(node_to_bead)) == node_to_bead.size:
        links: dict[str, Any] = {"links": "matched"}
        weight = data.sum() / matches
    else:
        pooled = _Edges(sizes[a] @ sizes[b], data.sum(), data @ data)
        weight = max(pooled.weight, pooled.mean)
        links = {"link_density": _rounded(pooled.mean / weight)}
    notes = []
    if elsewhere:
        notes.append(
            f"{elsewhere / (elsewhere + data.sum()):.0%} of the weight between groups lies off "
            f"the {model.scaffold}; the model leaves it out."
        )
    return model.model_copy(update=links), weight, notes


def _rounded(value: float) -> float:
    return float(f"{value:.{DIGITS}g}")
