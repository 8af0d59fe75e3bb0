"""The result of a solve, and the measures that follow from it directly."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csgraph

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
class Spectrum:
    """Eigenpairs of one operator at one coupling, by rank.

    `values` is (k + 1,). `vectors` is (n, k + 1), with unit columns that are zero on isolated
    nodes. Ranks that share an eigenvalue share a number in `eigenspace`, which counts up from 0.
    Eigenvalues count as one where they differ by at most 1e-10 of the operator's scale.
    """

    graph: Graph
    operator: Operator
    eps: float
    values: np.ndarray
    vectors: np.ndarray
    eigenspace: np.ndarray
    repeated: np.ndarray  # (k + 1,) bools; true also where the other copy lies beyond rank k
    norm: float  # the 2-norm of all n eigenvalues
    near: float | None = None  # for a window, its centre; ranks then count from the window's start

    @property
    def definition(self) -> Definition:
        """What the operator is, for code that must treat operators differently."""
        return definition_of(self.operator)

    @cached_property
    def ipr(self) -> np.ndarray:
        """The inverse participation ratio `sum_i v_i^4`, shape (k + 1,).

        It runs from 1/n, spread evenly, to 1, on one node; a Gaussian vector has about 3/n.
        `1 / ipr` is the number of nodes that take part. Where `repeated`, it depends on the basis.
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
        """The first rank of the localized band, or None where there is no such band."""
        if self.near is not None:
            return None
        more = len(self.values) < np.count_nonzero(self.graph.degrees(self.eps))
        return transition_rank(
            self.values,
            self.vectors,
            self.eigenspace,
            self.metric,
            self.graph.partition,
            cut_short=bool(more and self.repeated[-1]),
            trivial=bool(self.definition.trivial_ranks(self.graph)),
        )

    @cached_property
    def metric(self) -> np.ndarray:
        """The node weights, (n,), under which the vectors are orthogonal: the walk's degrees."""
        return frozen(self.definition.metric(self.graph.degrees(self.eps)))

    def overlaps(self, vectors: np.ndarray) -> np.ndarray:
        """Squared cosines, under `metric`, of p `vectors` with each rank; shape (p, k + 1)."""
        return overlaps_between(vectors, self.vectors, self.metric)

    @property
    def nbytes(self) -> int:
        return self.vectors.nbytes

    def to_frame(self) -> "pd.DataFrame":
        """A row for each rank."""
        return data_frame(spectrum_table(self)).assign(repeated=self.repeated)

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}: {len(self.values)} pairs of {self.operator} "
            f"at eps {self.eps:g} on {self.graph.n:,} nodes, "
            f"eigenvalues {self.values[0]:.4g} to {self.values[-1]:.4g}>"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Preview(Spectrum):
    """A quick guess at a spectrum, to draw while eps moves. It has passed no check.

    It comes from exact solves at the two couplings `between`. Most ranks are close, but single
    ones can be far off: save nothing of it, and conclude nothing from it.
    """

    between: tuple[float, float] = field(kw_only=True)


def require_exact(result: Spectrum, done: str) -> None:
    """Refuse a preview, which cannot be `done`, such as "saved"."""
    if isinstance(result, Preview):
        raise InputError(f"A preview cannot be {done}; solve at this coupling first.")
