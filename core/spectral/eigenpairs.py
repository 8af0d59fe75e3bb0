"""The result of a solve, and the measures that follow from it directly."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csgraph

from ..arguments import require_type
from ..errors import InputError
from ..graph import Graph
from ..lazy import cached_property, frozen
from ..tables import data_frame, spectrum_table
from .operators import Definition, Operator, definition_of
from .overlaps import overlaps_between
from .transition import transition_rank

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Eigenpairs:
    """What a `Spectrum` and a `Preview` share: the arrays, and the measures made from them."""

    graph: Graph
    operator: Operator
    eps: float
    values: np.ndarray
    vectors: np.ndarray
    eigenspace: np.ndarray
    repeated: np.ndarray
    norm: float
    near: float | None = None

    @property
    def definition(self) -> Definition:
        """The operator's properties, for code that must treat operators differently."""
        return definition_of(self.operator)

    @cached_property
    def ipr(self) -> np.ndarray:
        """The inverse participation ratio `sum_i v_i^4`, shape (k + 1,).

        It runs from 1/n, spread evenly, to 1, on one node; a Gaussian vector has about 3/n.
        `1 / ipr` is the number of nodes that take part. For a `repeated` rank it depends on which
        basis of the eigenspace the solver gave.
        """
        squares = self.csl
        return frozen(np.einsum("ij,ij->j", squares, squares))

    @property
    def csl(self) -> np.ndarray:
        """The componentwise statistical leverage `v_i^2`, shape (n, k + 1). Columns sum to 1."""
        return frozen(self.vectors**2)

    @property
    def square_spectrum(self) -> np.ndarray:
        """`lambda_i^2 / sum_j lambda_j^2`, with j over all n eigenvalues; shape (k + 1,)."""
        return frozen((self.values / (self.norm or 1)) ** 2)

    @property
    def square_sum(self) -> float:
        """The sum of the squares of all n eigenvalues."""
        return self.norm * self.norm

    @cached_property
    def group_mass(self) -> np.ndarray:
        """The CSL summed over each group, shape (groups, k + 1); no rows if there are no groups."""
        groups = self.graph.partition
        return frozen(self.vectors[:0] if groups is None else groups.indicator @ self.csl)

    @cached_property
    def components(self) -> np.ndarray:
        """Each node's connected component at this coupling, as a number; shape (n,)."""
        weights = self.graph.weights(self.eps)
        return frozen(csgraph.connected_components(weights, connection="strong")[1])

    @cached_property
    def transition(self) -> int | None:
        """The first rank whose vector varies inside the groups, if a localized band starts there.

        It is None if there is no such band. This is a quick mark; `findings` tests the ranks.
        """
        if self.near is not None:
            return None
        has_more_ranks = len(self.values) < np.count_nonzero(self.graph.degrees(self.eps))
        return transition_rank(
            self.values,
            self.vectors,
            self.eigenspace,
            self.metric,
            self.graph.partition,
            cut_short=bool(has_more_ranks and self.repeated[-1]),
            trivial=bool(self.definition.trivial_ranks(self.graph)),
        )

    @cached_property
    def metric(self) -> np.ndarray:
        """The node weights, (n,), under which the vectors are orthogonal.

        They are proportional to the degrees for the walk, and all 1 for a symmetric matrix.
        """
        return frozen(self.definition.metric(self.graph.degrees(self.eps)))

    def overlaps(self, vectors: np.ndarray) -> np.ndarray:
        """How alike some vectors are to each rank: their squared cosines under `metric`.

        Parameters
        ----------
        vectors
            An array of shape (n, p), with a vector in each column, or one vector of shape (n,).
            Their lengths play no part.

        Returns
        -------
        numpy.ndarray
            The overlaps, from 0 to 1, of shape (p, k + 1), or (k + 1,) for one vector. A vector's
            overlaps with all n ranks sum to 1.

        Examples
        --------
        >>> import eigenlens as el
        >>> result = el.spectrum(el.load("karate"), k=2)
        >>> result.overlaps(result.vectors[:, 1]).round(6).tolist()
        [0.0, 1.0, 0.0]
        """
        given, n = _real_array(vectors), self.graph.n
        if given is None or given.ndim not in (1, 2) or len(given) != n:
            raise InputError(
                f"Give the vectors as finite numbers in an array of shape ({n},) or ({n}, p), "
                "with a row for each node.",
                "vectors",
            )
        found = overlaps_between(given.reshape(n, -1), self.vectors, self.metric)
        return found if given.ndim == 2 else found[0]

    @property
    def nbytes(self) -> int:
        """About how much memory the result holds, apart from its graph."""
        return self.vectors.nbytes

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}: {len(self.values)} pairs of {self.operator} "
            f"at eps {self.eps:g} on {self.graph.n:,} nodes, "
            f"eigenvalues {self.values[0]:.4g} to {self.values[-1]:.4g}>"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Spectrum(Eigenpairs):
    """The eigenvalues and eigenvectors of one operator at one coupling. `spectrum` returns it.

    They are numbered by *rank*, from 0 to k. Rank 0 has the largest eigenvalue, or for a Laplacian
    the smallest. All arrays are read-only.

    Attributes
    ----------
    graph, operator, eps
        The graph that was solved, the operator's name, and the coupling.
    values
        The eigenvalues, shape (k + 1,).
    vectors
        The eigenvectors, shape (n, k + 1). Each column has length 1, and is 0 on isolated nodes.
    eigenspace
        A number for each rank, counting up from 0. Ranks with the same eigenvalue have the same
        number. Eigenvalues count as the same if they differ by at most 1e-10 of the operator's
        scale.
    repeated
        For each rank, whether its eigenvalue is repeated, even if the copy lies beyond rank k.
        The vector of such a rank is an arbitrary choice within its eigenspace.
    norm
        The 2-norm of all n eigenvalues.
    near
        The eigenvalue that the solve was centred on, or None for the leading ranks. If it is set,
        the ranks count from the start of that window.
    ipr, csl
        How localized each vector is, and each node's share of each vector.
    group_mass
        Each group's share of each vector.
    transition
        The first rank of the localized band, or None.

    Examples
    --------
    >>> import eigenlens as el
    >>> result = el.spectrum(el.load("twolevel"), k=10)
    >>> result.vectors.shape, result.transition
    ((500, 11), 5)
    >>> bool(result.ipr[5] > 2 * result.ipr[4])
    True
    """

    def to_frame(self) -> "pd.DataFrame":
        """A pandas table with a row for each rank: its eigenvalue, its IPR, and so on."""
        return data_frame(spectrum_table(self)).assign(repeated=self.repeated)


@dataclass(frozen=True, eq=False, repr=False)
class Preview(Eigenpairs):
    """A quick guess at a spectrum, to draw while eps moves. It has passed no check.

    It comes from exact solves at the two couplings `between`. Most ranks are close, but single
    ones can be far off. So it is no `Spectrum`, and whatever judges or saves one refuses it.
    """

    between: tuple[float, float] = field(kw_only=True)


def require_spectrum_or_preview(result: object) -> None:
    """The check for functions that only describe the vectors, which the page calls in a drag."""
    if not isinstance(result, Preview):
        require_type(result, Spectrum)


def require_exact(result: Eigenpairs, done: str) -> None:
    """Refuse anything but a `Spectrum`. `done`, such as "saved", is what a preview cannot be."""
    if isinstance(result, Preview):
        raise InputError(f"A preview cannot be {done}; solve at this coupling first.")
    require_type(result, Spectrum)


def _real_array(values: np.ndarray) -> np.ndarray | None:
    """The values as an array of floats, or None unless they are all real and finite."""
    try:
        array = np.asarray(values)
    except ValueError:  # the rows differ in length
        return None
    return array.astype(float) if array.dtype.kind in "biuf" and np.isfinite(array).all() else None
