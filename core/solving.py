"""From a graph to its `Spectrum`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from . import limits
from .errors import InputError
from .graph import Graph
from .lazy import cached_property, frozen
from .solvers.connected_components import Components, Found
from .solvers.light_nodes import walk_vectors
from .solvers.matrix import Family
from .solvers.rayleigh_ritz import RESOLUTION, VALUE_ERROR, column_norms, remoteness
from .solvers.threads import one_thread_pool
from .spectral.eigenpairs import Spectrum
from .spectral.operators import Operator, checked_operator, own_values

EIGENSPACE_ENTRIES = 10_000_000  # nodes times eigenpairs that `leverage` will solve for


class Solver:
    """Solves one graph at coupling after coupling, sharing the work. For one thread at a time.

    The arguments are those of `spectrum`. A cancelled solve leaves the solver usable.
    """

    def __init__(
        self, graph: Graph, k: int = 100, operator: Operator = "walk", near: float | None = None
    ) -> None:
        if not isinstance(k, int | np.integer) or k < 0:
            raise InputError(f"The last rank k must be a whole number, 0 or more, not {k!r}.", "k")
        if near is not None and not (
            isinstance(near, int | float | np.number) and np.isfinite(near)
        ):
            raise InputError(f"The eigenvalue to look near must be a number, not {near!r}.", "near")
        limits.require_within(min(k, graph.n - 1), limits.EIGENPAIRS, "ranks", "k")
        entries = graph.n * min(int(k) + 1, graph.n)
        limits.require_within(entries, limits.VECTOR_ENTRIES, "eigenvector entries", "k")
        self.graph, self.k, self.near = graph, int(k), near
        self.operator = checked_operator(operator)
        self._centre = None if near is None else float(own_values(np.array(near), self.operator))
        self._components: dict[bool, Components] = {}

    @property
    def nbytes(self) -> int:
        """The memory held for later solves."""
        held = sum(components.nbytes for components in list(self._components.values()))
        return held and held + self._family.nbytes

    @one_thread_pool()
    def at(self, eps: float | None = None) -> Spectrum:
        """The spectrum at this coupling; the data set's own where it is None."""
        eps = self.graph.checked_eps(eps)
        if not (degrees := self._family.degrees(eps)).any():
            raise InputError(f"The graph has no edges at eps {eps:g}; raise eps.", "eps")
        matrix, coupled = self._family.at(eps), eps > 0 and self.graph.coupled

        # One pair more than is shown tells whether the last one is repeated.
        count = self.k + 2
        while True:
            if coupled not in self._components or self._components[coupled].count < count:
                self._components[coupled] = Components(self._family, coupled, count, self._centre)
            components = self._components[coupled]
            found = components.solve(matrix, eps)
            ranking = _Ranking(found, self.k + 1, self._centre, matrix.terms.unit)
            if ranking.in_doubt and not matrix.exacting:
                matrix = replace(matrix, exacting=True)
            elif count < len(components.nodes) and ranking.may_lack_a_copy(count):
                count *= 2
            else:
                break

        active, vectors = len(components.nodes), ranking.vectors(self.graph.n)
        whole = self.near is None and len(components.sizes) == 1
        if whole and ranking.repeated[0] and (trivial := matrix.terms.trivial) is not None:
            _lead_with(trivial * (degrees > 0), vectors, np.sum(ranking.eigenspace == 0))
        if matrix.stretch is not None and matrix.exacting:
            vectors = walk_vectors(self.graph.weights(eps), ranking.values, vectors)
        elif matrix.stretch is not None:
            vectors *= matrix.stretch[:, None]
        vectors *= np.where(self._sign_reference @ vectors < 0, -1, 1) / column_norms(vectors)
        # Rounding must not give a Laplacian a negative eigenvalue.
        ceiling = matrix.terms.top * matrix.terms.unit
        values = own_values(np.minimum(ranking.values, ceiling), self.operator)
        marks = frozen(ranking.eigenspace), frozen(ranking.repeated)
        fields = frozen(values), frozen(vectors), *marks
        squares = matrix.square_sum()
        if self.operator == "normalized":
            squares += active - 2 * float(matrix.trace())
        norm = max(squares, 0) ** 0.5 * matrix.terms.unit
        return Spectrum(self.graph, self.operator, eps, *fields, norm, self.near)

    @cached_property
    def _family(self) -> Family:
        return Family(self.graph.within, self.graph.between, self.operator)

    @cached_property
    def _sign_reference(self) -> np.ndarray:
        """Every vector points its way. It is positive, and random so that no symmetry ties it."""
        return np.random.default_rng(0).exponential(size=self.graph.n)


def _lead_with(trivial: np.ndarray, vectors: np.ndarray, shared: int) -> None:
    """Turn the first `shared` columns, the top eigenspace, so that the trivial vector leads."""
    unit, space = trivial / np.linalg.norm(trivial), vectors[:, :shared]
    space[:] = space @ np.linalg.qr((unit @ space)[:, None], mode="complete")[0]
    vectors -= np.outer(unit, unit @ vectors)
    vectors[:, 0] = unit


class _Ranking:
    """The `shown` most wanted of the components' pairs, in rank order."""

    def __init__(self, found: list[Found], shown: int, near: float | None, unit: float) -> None:
        self.found, self.near = found, near
        values = np.concatenate([part.values.ravel() for part in found])
        order = np.argsort(-values, kind="stable")
        values = values[order]
        gaps = -np.diff(values) / unit
        spaces = np.append(0, np.cumsum(gaps > RESOLUTION))
        # A component is solved without regard to the values of others, however close they lie.
        close = (gaps > RESOLUTION / 10) & (gaps < RESOLUTION + 2 * VALUE_ERROR)
        self.in_doubt = len(found) > 1 and close.any()
        # Within an eigenspace rounding must not set the order: larger components come first.
        order = order[np.lexsort((order, spaces))]
        shown = min(shown, len(values))
        sizes = np.bincount(spaces)
        self.keys = remoteness(values[np.cumsum(sizes) - sizes], near)[spaces]
        self.blur = 2 * VALUE_ERROR * unit
        self.ranks = np.sort(np.argsort(self.keys, kind="stable")[:shown])
        self.chosen, self.values = order[self.ranks], values[self.ranks]
        self.eigenspace = spaces[self.ranks] - spaces[self.ranks[0]]
        self.repeated = sizes[spaces[self.ranks]] > 1

    def may_lack_a_copy(self, count: int) -> bool:
        """Whether a window's spare pairs all went to the mirror image of one of its ends."""
        if self.near is None or self.repeated.all() or count > len(self.keys):
            return False
        farthest = self.keys[self.ranks][~self.repeated].max()
        return bool(np.sort(self.keys)[count - 1] <= farthest + self.blur)

    def vectors(self, n: int) -> np.ndarray:
        if self.found[0].nodes.shape == (1, n):
            return self.found[0].vectors[0].take(self.chosen, axis=1)
        vectors = np.zeros((n, len(self.chosen)))
        first = 0
        for part in self.found:
            (ranks,) = np.nonzero((first <= self.chosen) & (self.chosen < first + part.values.size))
            which, pair = np.divmod(self.chosen[ranks] - first, part.values.shape[1])
            vectors[part.nodes[which], ranks[:, None]] = part.vectors[which, :, pair]
            first += part.values.size
        return vectors


def spectrum(
    graph: Graph,
    k: int = 100,
    eps: float | None = None,
    operator: Operator = "walk",
    near: float | None = None,
) -> Spectrum:
    """Ranks 0 to k of the operator at coupling eps; fewer on a small graph.

    The two Laplacians rank by ascending eigenvalue, the others by descending. With `near`, the
    result is the k + 1 pairs whose eigenvalues lie closest to it, in the same order.

    >>> path = Graph.from_matrix([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
    >>> spectrum(path, operator="laplacian").values[1:].round(6).tolist()
    [1.0, 3.0]
    """
    return Solver(graph, k, operator, near).at(eps)


def spectra(
    graph: Graph, eps_values: Iterable[float], k: int = 100, operator: Operator = "walk"
) -> Iterator[Spectrum]:
    """`spectrum` at each coupling in turn, sharing the work. Small steps share the most."""
    return map(Solver(graph, k, operator).at, eps_values)


def leverage(result: Spectrum, rank: int) -> np.ndarray:
    """Each node's leverage in the whole eigenspace of `rank`, shape (n,). It needs no basis.

    This is the diagonal of the orthogonal projector on that space: each entry is in [0, 1], and
    they sum to the multiplicity. Where the space may run past the result, more pairs are solved.

    >>> triangle = Graph.from_matrix(1 - np.eye(3))
    >>> leverage(spectrum(triangle, k=1), 1).round(3).tolist()
    [0.667, 0.667, 0.667]
    """
    if not isinstance(rank, int | np.integer) or not 0 <= rank < len(result.values):
        raise InputError(f"The rank must be from 0 to {len(result.values) - 1}.", "rank")
    graph, value = result.graph, result.values[rank]
    active = np.count_nonzero(graph.degrees(result.eps))
    most = min(limits.EIGENPAIRS, EIGENSPACE_ENTRIES // graph.n)
    while True:
        inside = result.eigenspace == result.eigenspace[rank]
        at_an_end = inside[-1] or (inside[0] and result.near is not None)
        if not (result.repeated[rank] and at_an_end) or len(inside) == active:
            basis, _ = np.linalg.qr(result.vectors[:, inside])
            return np.einsum("ij,ij->i", basis, basis)
        if len(inside) > most:
            raise InputError(
                f"The eigenvalue {value:.6g} is repeated past {len(inside):,} ranks: "
                "too far to follow for its leverage.",
                "rank",
            )
        k = min(3 * len(inside) + 16, most)
        result = spectrum(graph, k, result.eps, result.operator, result.near)
        rank = int(np.argmin(np.abs(result.values - value)))
