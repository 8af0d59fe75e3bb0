"""The weighted, undirected graph that everything else is computed from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Self

import numpy as np
from scipy import sparse

from . import limits
from .counting import counted
from .errors import InputError
from .lazy import cached_property, frozen
from .origins import Correlations, Features, Layers

SYMMETRY_TOLERANCE = 1e-10  # This is relative to the largest weight.
WEIGHT_RANGE = 1e280  # This leaves room in double precision for sums and quotients of degrees.


@dataclass(frozen=True, eq=False)
class Partition:
    """Nodes in named classes: node i is in `names[codes[i]]`. Names keep their first-seen order."""

    names: tuple[str, ...]
    codes: np.ndarray

    @classmethod
    def of(cls, values: Sequence[str]) -> Self:
        code_of = {name: code for code, name in enumerate(dict.fromkeys(values))}
        codes = np.fromiter(map(code_of.__getitem__, values), np.int32, len(values))
        return cls(tuple(code_of), frozen(codes))

    @cached_property
    def sizes(self) -> np.ndarray:
        return frozen(np.bincount(self.codes, minlength=len(self.names)))

    @cached_property
    def indicator(self) -> sparse.csr_array:
        """Shape (classes, n); `indicator @ x` sums x over each class."""
        n = len(self.codes)
        return sparse.csr_array((np.ones(n), (self.codes, np.arange(n))), (len(self.names), n))

    def members(self, code: int) -> np.ndarray:
        return np.flatnonzero(self.codes == code)


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """The family of graphs `W(eps) = H + eps N`, with what is known about its nodes.

    Build one with `load` or `Graph.from_matrix`. It cannot be changed afterwards.

    Attributes
    ----------
    within, between
        H and N, the weights within groups and between them. Both are symmetric sparse (n, n) arrays
        with no stored zeros.
    labels, ids
        The names that people read, and the unique names that links and commands use.
    groups, group_noun, group_ticks
        Each node's group, or None; what a group is called; and a short axis label for each group.
    notes
        Sentences that say what was done to the input.
    attributes
        Further classes of the nodes by name, such as "party", each as a `Partition`.
    coordinates, layout
        Each node's x and y, (n, 2), with NaN where unknown. `layout` is true if they were made from
        the data, as a UMAP is, and so are no map.
    communities
        The known communities, as arrays of node indices. They may share nodes.
    counties
        Whether the ids are five-digit FIPS codes of U.S. counties.
    default_eps
        The coupling that is used where none is given.
    features, correlations, layers
        The votes, observations or correlations that the weights came from, and the layers in time.
        Each is None if it does not apply.
    signed
        Whether this is a matrix to solve as it is, in which any entry may be negative.

    Examples
    --------
    >>> import eigenlens as el
    >>> graph = el.load("twolevel")
    >>> graph.n, graph.weights(eps=0.5).shape, graph.partition.sizes.tolist()
    (500, (500, 500), [100, 100, 100, 100, 100])
    """

    within: sparse.csr_array
    between: sparse.csr_array
    labels: tuple[str, ...]
    ids: tuple[str, ...]
    groups: tuple[str, ...] | None = None
    notes: tuple[str, ...] = ()
    attributes: Mapping[str, Partition] = field(default_factory=dict)
    coordinates: np.ndarray | None = None
    communities: tuple[np.ndarray, ...] = ()
    counties: bool = False
    default_eps: float = 1.0
    group_noun: str = "group"
    group_ticks: tuple[str, ...] | None = None
    features: Features | None = None
    correlations: Correlations | None = None
    layers: Layers | None = None
    layout: bool = False
    signed: bool = False

    def __post_init__(self) -> None:
        for matrix in (self.within, self.between):
            matrix.data = frozen(matrix.data)
        object.__setattr__(self, "communities", tuple(map(frozen, self.communities)))
        if self.coordinates is not None:
            object.__setattr__(self, "coordinates", frozen(self.coordinates))
        self._require_range(1.0, None)

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        coupling: Any = None,
        labels: Iterable[object] | None = None,
        groups: Iterable[object] | None = None,
        *,
        ids: Iterable[object] | None = None,
        attributes: Mapping[str, Iterable[object]] | None = None,
        notes: Iterable[str] = (),
        signed: bool = False,
        **details: Any,
    ) -> Self:
        """Make a graph from symmetric SciPy sparse or NumPy matrices, which are copied.

        Parameters
        ----------
        matrix
            H, or all of the weights if no `coupling` is given.
        coupling
            N, the weights that `eps` multiplies.
        labels, ids
            A name for each node, and a unique one. The ids default to the labels if those are
            unique, and both default to the row numbers.
        groups
            Each node's group. Without a `coupling`, the edges between groups become N, so `eps = 1`
            gives `matrix` back.
        attributes
            Further classes of the nodes, as a name and a value for each node.
        notes
            Sentences that say what was done to the input.
        signed
            Keep any real symmetric matrix as it is. Its default operator is then adjacency.
        details
            Any other attributes of `Graph`.

        Returns
        -------
        Graph

        Examples
        --------
        >>> path = [[0, 1, 0], [1, 0, 2], [0, 2, 0]]
        >>> float(Graph.from_matrix(path, groups="aab").weights(0.5)[1, 2])
        1.0
        """
        within = _weight_matrix(matrix, "matrix", signed)
        n = within.shape[0]
        group_names = None if groups is None else _texts(groups, n, "groups")
        if coupling is not None:
            between = _weight_matrix(coupling, "coupling", signed)
            if between.shape != within.shape:
                raise InputError(f"The coupling has {between.shape[0]} rows; the matrix has {n}.")
        elif group_names is not None:
            within, between = _split(within, Partition.of(group_names).codes)
        else:
            between = sparse.csr_array((n, n))
        if within.nnz + between.nnz == 0:
            raise InputError("The graph has no edges.")

        names = _texts(range(n) if labels is None else labels, n, "labels")
        keys = names if ids is None else _texts(ids, n, "ids")
        if len(set(keys)) < n:
            if ids is not None:
                raise InputError("Two nodes have the same id; give each its own.")
            keys = _texts(range(n), n, "ids")
        isolated = np.flatnonzero(np.diff(within.indptr) + np.diff(between.indptr) == 0)
        return cls(
            within,
            between,
            names,
            keys,
            group_names,
            (*notes, *_isolated_note(isolated, names)),
            {
                name: Partition.of(_texts(values, n, f"values of {name}"))
                for name, values in (attributes or {}).items()
            },
            signed=signed,
            **details,
        )

    @property
    def n(self) -> int:
        return self.within.shape[0]

    @property
    def coupled(self) -> bool:
        """Whether eps changes anything."""
        return self.between.nnz > 0

    @cached_property
    def partition(self) -> Partition | None:
        """The groups, as codes."""
        return None if self.groups is None else Partition.of(self.groups)

    @cached_property
    def edge_count(self) -> int:
        weights = self.weights(1.0)
        loops = np.count_nonzero(weights.diagonal())
        # A signed matrix's diagonal holds values of the nodes themselves, such as their energies.
        return int(weights.nnz + (-loops if self.signed else loops)) // 2

    @cached_property
    def has_negatives(self) -> bool:
        return self.signed and any(m.data.min(initial=0) < 0 for m in (self.within, self.between))

    @property
    def absolute(self) -> "Graph":
        """The graph of absolute weights, without the diagonal. An unsigned graph returns itself.

        >>> Graph.from_matrix([[5, -2], [-2, 0]], signed=True).absolute.weights().toarray().tolist()
        [[0.0, 2.0], [2.0, 0.0]]
        """
        return self._without_signs if self.signed else self

    def require_no_negatives(
        self, what: str, setting: str | None = None, instead: str = ""
    ) -> None:
        """Refuse `what`, which rests on a random walk, and say how to go on."""
        if self.has_negatives:
            way_on = f"{instead}, or take" if instead else "Take"
            raise NegativeWeightsError(
                f"{what} needs weights of zero or more, and some here are negative. {way_on} "
                "their absolute values (graph.absolute, or negatives=absolute for a file).",
                setting,
            )

    @property
    def nbytes(self) -> int:
        """About how much memory the graph holds."""
        stored = (
            self.within.nnz + self.between.nnz + (self.features.values.nnz if self.features else 0)
        )
        dense = self.correlations.nbytes if self.correlations else 0
        return 12 * stored + dense + 200 * self.n

    def checked_eps(self, eps: float | None) -> float:
        """`eps`, or the data set's own where it is None."""
        eps = self.default_eps if eps is None else eps
        if not (isinstance(eps, int | float | np.integer | np.floating) and 0 <= eps < np.inf):
            raise InputError(f"The coupling eps must be zero or positive, not {eps!s:.40}.", "eps")
        self._require_range(float(eps), "eps")
        return float(eps)

    def weights(self, eps: float | None = None) -> sparse.csr_array:
        """`W = H + eps N`, shape (n, n). It may be the graph's own, and so read-only."""
        eps = self.checked_eps(eps)
        return self.within + eps * self.between if eps and self.coupled else self.within

    def degrees(self, eps: float | None = None) -> np.ndarray:
        """The row sums of `|H| + eps |N|`, shape (n,): those of W, if no weight is negative."""
        within, between = self._row_sums
        return within + self.checked_eps(eps) * between

    def node(self, name: str) -> int:
        """The index of the node with this id or, failing that, this label."""
        if name in self._index_of_id:
            return self._index_of_id[name]
        matches = [i for i, label in enumerate(self.labels) if label == name]
        if len(matches) == 1:
            return matches[0]
        if matches:
            ids = ", ".join(self.ids[i] for i in matches[:5])
            raise InputError(f"{len(matches)} nodes are called {name!r}; use an id: {ids}.")
        alike = (i for i, label in enumerate(self.labels) if name.casefold() in label.casefold())
        offered = "; ".join(f"{self.ids[i]} for {self.labels[i]}" for i in islice(alike, 3))
        advice = f"Try {offered}." if offered else f"Ids look like {self.ids[0]!r}."
        raise InputError(f"No node is called {name!r}. {advice}")

    def _require_range(self, eps: float, setting: str | None) -> None:
        """Refuse degrees that are too large to sum, or too small to divide by."""
        (within, between), at = self._row_sums, f"At ε = {eps:g} the" if setting else "The"
        total = self._extremes[0] + eps * self._extremes[1]
        if not total <= WEIGHT_RANGE:
            raise InputError(
                f"{at} weights are too large to compute with; scale them down.", setting
            )
        if self._extremes[2] < (least := max(total, 1) / WEIGHT_RANGE):
            linked = (within > 0) | (between > 0) & (eps > 0)
            if len(light := np.flatnonzero(linked & (within + eps * between < least))):
                raise InputError(
                    f"{at} weights of node {self.labels[light[0]]!r} are too small to compute "
                    f"with: they must sum to {least:.0e} or more. Raise them, or remove the node.",
                    setting,
                )

    @cached_property
    def _row_sums(self) -> tuple[np.ndarray, np.ndarray]:
        with np.errstate(over="ignore"):
            return degrees_of(self.within), degrees_of(self.between)

    @cached_property
    def _without_signs(self) -> "Graph":
        within, between = (_absolute_links(matrix) for matrix in (self.within, self.between))
        correlations = self.correlations and replace(self.correlations, negatives="absolute")
        return replace(
            self, within=within, between=between, correlations=correlations, signed=False
        )

    @cached_property
    def _extremes(self) -> tuple[float, float, float]:
        """The total weight of H, that of N, and the least degree in H of a node with edges."""
        within, between = self._row_sums
        with np.errstate(over="ignore"):
            least = within[(within > 0) | (between > 0)].min(initial=np.inf)
            return float(within.sum()), float(between.sum()), least

    @cached_property
    def _index_of_id(self) -> dict[str, int]:
        return dict(zip(self.ids, range(self.n), strict=True))

    def __repr__(self) -> str:
        return f"<Graph: {counted(self.n, 'node')}, {counted(self.edge_count, 'edge')}>"


class NegativeWeightsError(InputError):
    """Something that needs a random walk was asked of a graph with negative weights."""


def degrees_of(weights: sparse.csr_array) -> np.ndarray:
    """The row sums of the absolute weights, (n,). They are zero only where the whole row is."""
    return (abs(weights) if weights.data.min(initial=0) < 0 else weights).sum(axis=1)


def _absolute_links(weights: sparse.csr_array) -> sparse.csr_array:
    links = abs(weights)
    links.data[np.repeat(np.arange(links.shape[0]), np.diff(links.indptr)) == links.indices] = 0
    links.eliminate_zeros()
    return links


def _weight_matrix(matrix: Any, what: str, signed: bool) -> sparse.csr_array:
    try:
        given = matrix if sparse.issparse(matrix) else np.asarray(matrix)
    except ValueError as error:
        raise InputError(f"The rows of the {what} differ in length.") from error
    if given.ndim != 2 or given.shape[0] != given.shape[1]:
        raise InputError(f"The {what} must be square; its shape is {given.shape}.")
    if given.dtype.kind not in "biuf":
        raise InputError(f"The {what} must hold real numbers, not {given.dtype}.")
    limits.require_within(given.shape[0], limits.NODES, "nodes")
    weights = sparse.csr_array(given, dtype=np.float64, copy=True)
    limits.require_within(weights.nnz // 2, limits.EDGES, "edges")
    weights.sum_duplicates()
    weights.eliminate_zeros()
    # Within the size limits, 32-bit indices are always enough, and make products faster.
    weights.indices = weights.indices.astype(np.int32, copy=False)
    weights.indptr = weights.indptr.astype(np.int32, copy=False)
    if weights.nnz == 0:
        return weights
    if not np.isfinite(weights.data).all():
        raise InputError(f"The {what} holds a weight that is NaN or infinite.")
    if weights.data.min() < 0 and not signed:
        raise InputError(f"The {what} holds a negative weight. To keep it, pass signed=True.")
    asymmetry = np.abs((weights - weights.T).data).max(initial=0)
    if asymmetry > SYMMETRY_TOLERANCE * max(weights.data.max(), -weights.data.min()):
        raise InputError(f"The {what} is not symmetric. For a directed graph, pass A + A.T.")
    return ((weights + weights.T) / 2).tocsr() if asymmetry else weights


def _split(
    weights: sparse.csr_array, codes: np.ndarray
) -> tuple[sparse.csr_array, sparse.csr_array]:
    inside = np.repeat(codes, np.diff(weights.indptr)) == codes[weights.indices]
    within, between = weights, weights.copy()
    within.data[~inside] = 0
    between.data[inside] = 0
    within.eliminate_zeros()
    between.eliminate_zeros()
    return within, between


def _texts(values: Iterable[object], n: int, what: str) -> tuple[str, ...]:
    texts = tuple(map(str, values))
    if len(texts) != n:
        raise InputError(f"There are {len(texts)} {what} for {n} nodes.")
    return texts


def _isolated_note(isolated: np.ndarray, labels: Sequence[str]) -> tuple[str, ...]:
    if len(isolated) == 0:
        return ()
    named = ", ".join(labels[i] for i in isolated[:3]) + (", ..." if len(isolated) > 3 else "")
    count = "1 isolated node" if len(isolated) == 1 else f"{len(isolated):,} isolated nodes"
    return (f"{count} ({named}): no edges, so left out of the spectrum.",)
