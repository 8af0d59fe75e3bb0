"""From a graph to its `Spectrum`."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from . import limits
from .arguments import checked_whole, require_type
from .errors import InputError
from .graph import Graph
from .lazy import cached_property, frozen
from .solvers.connected_components import Components, Found
from .solvers.light_nodes import walk_vectors
from .solvers.matrix import Family, Matrix
from .solvers.ranking import Ranking, eigenspaces
from .solvers.rayleigh_ritz import column_norms
from .solvers.reduced_basis import ReducedBasis
from .solvers.threads import one_numpy_thread, one_thread_pool
from .spectral.clustering import quartimax
from .spectral.eigenpairs import Preview, Spectrum, require_spectrum_or_preview
from .spectral.operators import Operator, Terms, operator_for

EIGENSPACE_ENTRIES = 10_000_000  # nodes times eigenpairs that `leverage` will solve for
MOST_UNMIXED = 300  # copies of one eigenvalue; more keep the basis that the solver gave
ANCHORS_A_DECADE = 4  # with two, previews of the Senate fail above eps 1
SPARE_VECTORS = 10  # at each anchor, for pairs that rise above rank k before the next anchor
PREVIEW_BYTES = 256 * 2**20  # for all the anchors of one solver


@dataclass(frozen=True, eq=False)
class _Anchor:
    """An exact solve that previews start from."""

    eps: float
    vectors: np.ndarray  # in single precision
    norm: float


_Ends = tuple[_Anchor, _Anchor]


@dataclass(frozen=True, eq=False)
class Groundwork:
    """All that `Solver.prepare` has computed. It can be pickled, and given to another solver."""

    anchors: list[_Anchor]
    bases: dict[_Ends, ReducedBasis]


class Solver:
    """Solves one graph at coupling after coupling, sharing the work.

    The arguments are those of `spectrum`. A cancelled solve leaves the solver usable. `at` is for
    one thread at a time; any others may `prepare` and `preview` meanwhile.
    """

    def __init__(
        self,
        graph: Graph,
        k: int = 100,
        operator: Operator | None = None,
        near: float | None = None,
    ) -> None:
        require_type(graph, Graph)
        k = checked_whole(k, "k")
        if near is not None and not (
            isinstance(near, int | float | np.number) and np.isfinite(near)
        ):
            raise InputError(f"The eigenvalue to look near must be a number, not {near!r}.", "near")
        limits.require_within(min(k, graph.n - 1), limits.EIGENPAIRS, "ranks", "k")
        entries = graph.n * min(k + 1, graph.n)
        limits.require_within(entries, limits.VECTOR_ENTRIES, "eigenvector entries", "k")
        self.graph, self.k, self.near = graph, k, near
        self.definition = operator_for(graph, operator)
        self.operator = self.definition.name
        self._centre = None if near is None else float(self.definition.own_values(np.array(near)))
        self._components: dict[bool, Components] = {}
        # These two are only ever replaced whole, under the lock, so that readers need no lock.
        self._anchors: list[_Anchor] = []
        self._bases: dict[_Ends, ReducedBasis] = {}
        self._anchoring = threading.Lock()

    @property
    def nbytes(self) -> int:
        """The memory held for later solves."""
        held = sum(components.nbytes for components in list(self._components.values()))
        held += sum(anchor.vectors.nbytes for anchor in self._anchors)
        held += sum(basis.nbytes for basis in self._bases.values())
        return held and held + self._family.nbytes

    @property
    def prepared(self) -> list[tuple[float, float]]:
        """The stretches of eps that have previews."""
        return [(low.eps, high.eps) for low, high in self._bases]

    @property
    def groundwork(self) -> Groundwork:
        """What has been prepared so far, for another solver to `adopt`."""
        with self._anchoring:
            return Groundwork(self._anchors, self._bases)

    def adopt(self, groundwork: Groundwork) -> None:
        """Take over what a solver with the same arguments prepared, in place of this one's own."""
        bases = {ends: replace(old, family=self._family) for ends, old in groundwork.bases.items()}
        with self._anchoring:
            self._anchors, self._bases = groundwork.anchors, bases

    @one_thread_pool()
    def at(
        self, eps: float | None = None, early: Callable[[Spectrum], None] | None = None
    ) -> Spectrum:
        """The spectrum at this coupling; the data set's own where it is None.

        Where the first ranks converge well before the last, `early` is called meanwhile, on this
        thread, with ever longer spectra of them. They have passed every check that the result does.
        """
        eps = self.graph.checked_eps(eps)
        require_edges(self.graph, eps)
        matrix, coupled = self._family.at(eps), eps > 0 and self.graph.coupled

        # Seen from far outside the spectrum, all eigenvalues would round to one distance.
        bound = 2 * matrix.terms.unit
        centre = None if self._centre is None else float(np.clip(self._centre, -bound, bound))
        given = 0

        def hand_out(found: list[Found]) -> None:
            nonlocal given
            # Below the last value of the component that is being solved, more may yet come.
            ranking = Ranking(found, self.k + 1, None, matrix.terms.unit, found[0].values.min())
            if early and len(ranking.values) > given and not ranking.in_doubt:
                given = len(ranking.values)
                early(self._spectrum(matrix, eps, ranking, len(components.sizes)))

        # One pair more than is shown tells whether the last one is repeated.
        count = self.k + 2
        while True:
            kept = self._components.get(coupled)
            if kept is None or kept.count < count or kept.near != centre:
                self._components[coupled] = Components(self._family, coupled, count, centre)
            components = self._components[coupled]
            found = components.solve(matrix, eps, early and hand_out)
            ranking = Ranking(found, self.k + 1, centre, matrix.terms.unit)
            if ranking.in_doubt and not matrix.exacting:
                matrix = replace(matrix, exacting=True)
            elif count < len(components.nodes) and ranking.may_lack_a_copy(count):
                count *= 2
            else:
                return self._spectrum(matrix, eps, ranking, len(components.sizes))

    def anchors(self, low: float, high: float, first: float | None = None) -> list[float]:
        """The couplings to `prepare` for previews from `low` to `high`, from coarse to fine.

        They lie four to a decade: whole decades come first, then halves, then quarters, each
        outwards from the coupling `first`. Those that would pass `PREVIEW_BYTES` are left out.
        There are none for a window, or where eps changes nothing.
        """
        if not 0 < low < high < np.inf:
            raise InputError(f"Previews need 0 < low < high, not {low} and {high}.", "eps")
        # Each anchor holds its vectors in 4-byte numbers, and twice as many in its basis.
        room = PREVIEW_BYTES // (3 * 4 * self.graph.n * (self.k + 1 + SPARE_VECTORS))
        if self.near is not None or not self.graph.coupled or room < 2:
            return []
        start = np.clip(self.graph.checked_eps(first), low, high)
        least, most, start = ANCHORS_A_DECADE * np.log10([low, high, start])
        steps = np.arange(np.floor(least + 1e-9), np.ceil(most - 1e-9) + 1).astype(int)
        coarseness = np.gcd(steps, ANCHORS_A_DECADE)
        coarseness[[0, -1]] = ANCHORS_A_DECADE
        order = np.lexsort((np.abs(steps - start), -coarseness))
        return (10 ** (steps[order[:room]] / ANCHORS_A_DECADE)).tolist()

    @one_thread_pool()
    def prepare(self, eps: float) -> None:
        """Solve at one of the `anchors`, for previews on either side, unless that is done."""
        if self.near is not None or not eps > 0:
            raise InputError("Previews are of the first ranks, at a positive eps.", "eps")
        if eps not in (anchor.eps for anchor in self._anchors):
            k = min(self.k + SPARE_VECTORS, max(self.k, limits.EIGENPAIRS))
            exact = spectrum(self.graph, k, eps, self.operator)
            fresh = _Anchor(eps, exact.vectors.astype(np.float32), exact.norm)
            with self._anchoring:
                known = {anchor.eps: anchor for anchor in (fresh, *self._anchors)}
                self._anchors = [known[eps] for eps in sorted(known)]
        for ends in pairwise(self._anchors):
            couplings = [end.eps for end in ends]
            if eps in couplings and ends not in self._bases:
                basis = ReducedBasis.of(self._family, [end.vectors for end in ends], couplings)
                with self._anchoring:
                    self._bases = _still_needed(self._bases | {ends: basis}, self._anchors)

    @one_thread_pool()
    def preview(self, eps: float) -> Preview | None:
        """A quick, unchecked guess at `at(eps)`; None unless couplings around it are prepared."""
        eps, bases = self.graph.checked_eps(eps), self._bases
        around = [(low, high) for low, high in bases if low.eps <= eps <= high.eps]
        if not around:
            return None
        low, high = min(around, key=lambda ends: ends[1].eps / ends[0].eps)
        values, vectors = bases[low, high].at(eps, self.k + 1)
        terms = self._family.terms(eps)
        eigenspace = eigenspaces(values, terms.unit)
        repeated = np.bincount(eigenspace)[eigenspace] > 1
        fields = self._fields(terms, values, vectors, eigenspace, repeated)
        share = np.log(eps / low.eps) / np.log(high.eps / low.eps)
        norm = float(low.norm ** (1 - share) * high.norm**share)
        return Preview(self.graph, self.operator, eps, *fields, norm, between=(low.eps, high.eps))

    @one_numpy_thread()
    def _spectrum(self, matrix: Matrix, eps: float, ranking: Ranking, components: int) -> Spectrum:
        degrees, vectors = self._family.degrees(eps), ranking.vectors(self.graph.n)
        has_rank_0 = self.near is None and components == 1
        turned_from = 0
        if has_rank_0 and ranking.repeated[0] and (trivial := matrix.terms.trivial) is not None:
            _lead_with(trivial * (degrees > 0), vectors, np.sum(ranking.eigenspace == 0))
            turned_from = 1
        # Vectors that share an eigenvalue are turned to be as localized as they can be. That is not
        # done if light nodes are solved anew, which needs each vector's own value exactly.
        anew = matrix.stretch is not None and matrix.exacting
        for ranks in ranking.shared_spaces() if ranking.repeated.any() and not anew else ():
            if 1 < len(ranks := ranks[ranks >= turned_from]) <= MOST_UNMIXED:
                vectors[:, ranks] = vectors[:, ranks] @ quartimax(vectors[:, ranks])
        if anew:
            masses = self.definition.masses(degrees)
            vectors = walk_vectors(self.graph.weights(eps), masses, ranking.values, vectors)
        elif matrix.stretch is not None:
            vectors *= matrix.stretch[:, None]
        fields = self._fields(
            matrix.terms, ranking.values, vectors, ranking.eigenspace, ranking.repeated
        )
        squares = matrix.square_sum()
        # A Laplacian's eigenvalues are `origin` minus the form's, which changes their squares.
        if origin := (self.definition.counts_up_from or 0) / matrix.terms.unit:
            squares += origin * (origin * np.count_nonzero(degrees) - 2 * float(matrix.trace()))
        norm = max(squares, 0) ** 0.5 * matrix.terms.unit
        return Spectrum(self.graph, self.operator, eps, *fields, norm, self.near)

    def _fields(
        self,
        terms: Terms,
        values: np.ndarray,
        vectors: np.ndarray,
        eigenspace: np.ndarray,
        repeated: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The arrays of a `Spectrum`: the operator's own values, and unit vectors with a sign."""
        vectors *= np.where(self._sign_reference @ vectors < 0, -1, 1) / column_norms(vectors)
        # Rounding must not give a Laplacian a negative eigenvalue.
        values = self.definition.own_values(np.minimum(values, terms.top * terms.unit))
        return frozen(values), frozen(vectors), frozen(eigenspace), frozen(repeated)

    @cached_property
    def _family(self) -> Family:
        return Family(self.graph.within, self.graph.between, self.definition)

    @cached_property
    def _sign_reference(self) -> np.ndarray:
        """Each eigenvector takes the sign that gives it a positive inner product with this vector.

        It is positive, and random so that no symmetry of the graph makes that product zero.
        """
        return np.random.default_rng(0).exponential(size=self.graph.n)


def require_edges(graph: Graph, eps: float) -> None:
    if not graph.degrees(eps).any():
        raise InputError(f"The graph has no edges at ε = {eps:g}; raise the coupling.", "eps")


def _still_needed(
    bases: dict[_Ends, ReducedBasis], anchors: list[_Anchor]
) -> dict[_Ends, ReducedBasis]:
    """The bases between neighbouring anchors, and wider ones that stand in for a missing one."""
    neighbours = set(pairwise(anchors))
    missing = neighbours - bases.keys()
    return {
        (low, high): basis
        for (low, high), basis in bases.items()
        if (low, high) in neighbours or any(low.eps <= a.eps < high.eps for a, _ in missing)
    }


def _lead_with(trivial: np.ndarray, vectors: np.ndarray, shared: int) -> None:
    """Turn the first `shared` columns, the top eigenspace, so that the trivial vector leads."""
    unit, space = trivial / np.linalg.norm(trivial), vectors[:, :shared]
    space[:] = space @ np.linalg.qr((unit @ space)[:, None], mode="complete")[0]
    vectors -= np.outer(unit, unit @ vectors)
    vectors[:, 0] = unit


def spectrum(
    graph: Graph,
    k: int = 100,
    eps: float | None = None,
    operator: Operator | None = None,
    near: float | None = None,
) -> Spectrum:
    """The leading eigenvalues and eigenvectors of a graph's operator, or those near a value.

    The method is chosen from the matrix, and every result is checked: no copy of a repeated
    eigenvalue is lost, and the IPR of every other vector is within 0.1%.

    Parameters
    ----------
    graph
        The graph, from `load` or `Graph.from_matrix`.
    k
        The last rank. The result has k + 1 pairs, or as many as there are nodes with edges.
    eps
        The coupling, which multiplies the weights between groups. None takes the graph's own.
    operator
        "walk", "adjacency", "laplacian", "normalized", "modularity" or "regularized". None takes
        the walk, or adjacency on a signed graph.
    near
        If it is given, the result holds the k + 1 pairs whose eigenvalues lie closest to it. Any
        number beyond the last eigenvalue gives the last ranks.

    Returns
    -------
    Spectrum
        The pairs by rank: by rising eigenvalue for the two Laplacians, and otherwise by falling.

    Examples
    --------
    >>> path = Graph.from_matrix([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
    >>> spectrum(path, operator="laplacian").values[1:].round(6).tolist()
    [1.0, 3.0]
    """
    return Solver(graph, k, operator, near).at(eps)


def spectra(
    graph: Graph, eps_values: Iterable[float], k: int = 100, operator: Operator | None = None
) -> Iterator[Spectrum]:
    """`spectrum` at each of several couplings, sharing the work. Small steps share the most.

    Parameters
    ----------
    graph, k, operator
        These are as for `spectrum`.
    eps_values
        The couplings, in any order.

    Returns
    -------
    Iterator[Spectrum]
        A result for each coupling, which is solved only when it is asked for.

    Examples
    --------
    >>> import eigenlens as el
    >>> [each.transition for each in el.spectra(el.load("twolevel"), [0.1, 1], k=10)]
    [5, 5]
    """
    solver = Solver(graph, k, operator)
    if isinstance(eps_values, str) or not np.iterable(eps_values):
        raise InputError(f"Give the couplings as a list, not {eps_values!r:.40}.", "eps")
    return map(solver.at, eps_values)


def leverage(result: Spectrum, rank: int) -> np.ndarray:
    """Each node's share of the whole eigenspace of a rank, which does not depend on its basis.

    This is the diagonal of the orthogonal projector on that space. For a rank that is not
    repeated, it is the square of its vector.

    Parameters
    ----------
    result
        A `Spectrum`. If the eigenspace may run past its last rank, more pairs are solved.
    rank
        Any rank of the eigenspace.

    Returns
    -------
    numpy.ndarray
        A number from 0 to 1 for each node. They sum to the eigenvalue's multiplicity.

    Examples
    --------
    >>> triangle = Graph.from_matrix(1 - np.eye(3))
    >>> leverage(spectrum(triangle, k=1), 1).round(3).tolist()
    [0.667, 0.667, 0.667]
    """
    require_spectrum_or_preview(result)
    rank = checked_whole(rank, "rank", 0, len(result.values) - 1)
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
