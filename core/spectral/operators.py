"""The operators, each as the symmetric matrix whose largest eigenvalues are its first ranks.

D holds the degrees d on its diagonal, and R is D plus the mean degree.

| Operator    | Definition          | Symmetric form  | Its eigenvalue, from the form's mu |
|-------------|---------------------|-----------------|------------------------------------|
| walk        | D^-1 W              | D^-1/2 W D^-1/2 | mu; the vector is D^-1/2 u         |
| adjacency   | W                   | W               | mu                                 |
| laplacian   | D - W               | W - D           | -mu                                |
| normalized  | I - D^-1/2 W D^-1/2 | D^-1/2 W D^-1/2 | 1 - mu                             |
| modularity  | W - d d^T / sum(d)  | the same        | mu                                 |
| regularized | R^-1 W              | R^-1/2 W R^-1/2 | mu; the vector is R^-1/2 u         |

Other code never tests an operator's name. It asks the operator's `Definition`.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from ..errors import InputError
from ..graph import Graph

Operator = Literal["walk", "adjacency", "laplacian", "normalized", "modularity", "regularized"]


@dataclass(frozen=True)
class Terms:
    """The form is `unit * (diag(scale) W diag(scale) + diag(diagonal) - outer(spike, spike))`.

    The bracket has a norm of at most 1, whatever the scale of the weights. `trivial`, where known,
    is the bracket's top eigenvector on every component, not normalized, with the eigenvalue `top`.
    """

    unit: float
    scale: np.ndarray
    diagonal: np.ndarray | None = None
    spike: np.ndarray | None = None
    trivial: np.ndarray | None = None
    top: float = 1.0  # no eigenvalue of the bracket is larger


@dataclass(frozen=True)
class Definition:
    """How one operator is made from the weights, and what follows for its eigenpairs.

    A new field must be handled in `terms` and `drift`, and also in `solvers/reduced_basis.py`,
    which builds the operator again for previews.
    """

    name: Operator
    title: str
    divides: bool = False  # the weights are divided by the nodes' `masses`
    added_degree: float = 0.0  # a node's mass is its degree, plus this many mean degrees
    stretched: bool = False  # its vectors are the symmetric form's, over the roots of the masses
    degrees_on_diagonal: float = 0.0  # the symmetric form is W plus this many times D
    subtracts_chance: bool = False  # it subtracts d d^T / sum(d), which joins all components
    counts_up_from: float | None = None  # its eigenvalues are this minus the form's, so they ascend
    takes_signs: bool = False  # it is defined where some weights are negative

    def __post_init__(self) -> None:
        if self.divides and (self.degrees_on_diagonal or self.subtracts_chance):
            raise NotImplementedError("An operator that divides can have no other terms.")

    @property
    def has_known_top(self) -> bool:
        """Whether the degrees alone give rank 0, on every component."""
        if self.divides:
            return not self.added_degree
        return self.degrees_on_diagonal == -1 and not self.subtracts_chance

    @property
    def is_random_walk(self) -> bool:
        """Whether it is the matrix of a walk's steps, whose rows sum to 1."""
        return self.stretched and self.has_known_top

    def trivial_ranks(self, graph: Graph) -> int:
        """1 where rank 0 has one sign throughout, and so tells no nodes apart; otherwise 0."""
        return int(not (self.subtracts_chance or graph.signed))

    def masses(self, degrees: np.ndarray, mean: float | None = None) -> np.ndarray:
        """What an operator that `divides` divides by, (n,); zero on isolated nodes.

        `mean` is the whole graph's `mean_degree`, where these degrees are those of a part.
        """
        if not self.added_degree:
            return degrees
        mean = mean_degree(degrees) if mean is None else mean
        return degrees + self.added_degree * mean * (degrees > 0)

    def metric(self, degrees: np.ndarray) -> np.ndarray:
        """The node weights, (n,) and at most 1, under which the vectors are orthogonal."""
        if not self.stretched:
            return np.ones(len(degrees))
        masses = self.masses(degrees)
        return masses / masses.max()

    def terms(self, degrees: np.ndarray, mean: float | None = None) -> Terms:
        """What turns weights with these degrees into the symmetric form."""
        if self.divides:
            root = np.sqrt(self.masses(degrees, mean))
            scale = np.divide(1, root, out=np.zeros_like(root), where=root > 0)
            if self.has_known_top:
                return Terms(1.0, scale, trivial=root)
            return Terms(1.0, scale, top=float((degrees * scale * scale).max()))
        unit = float(degrees.max() or 1) * (1 + abs(self.degrees_on_diagonal))
        scale, shares = np.full(len(degrees), unit**-0.5), degrees / unit
        diagonal = self.degrees_on_diagonal * shares if self.degrees_on_diagonal else None
        if self.has_known_top:
            return Terms(unit, scale, diagonal, trivial=np.ones(len(degrees)), top=0.0)
        spike = shares / np.sqrt(shares.sum() or 1) if self.subtracts_chance else None
        return Terms(unit, scale, diagonal, spike)

    def own_values(self, values: np.ndarray) -> np.ndarray:
        """Eigenvalues of the symmetric form as the operator's own. The map is its own inverse."""
        return values if self.counts_up_from is None else self.counts_up_from - values

    def drift(self, value: float) -> float:
        """How far an eigenvalue near `value` can move, relative to the change in the degrees.

        Each term of the form adds a bound on the change in its own Rayleigh quotient. That is 1 for
        the weights, the value for the division, and 1 for each d in `d d^T / sum(d)`.
        """
        by_terms = abs(self.degrees_on_diagonal) + 3 * self.subtracts_chance
        return 1 + self.divides * abs(value) + by_terms


WALK = Definition("walk", "random walk", divides=True, stretched=True)
ADJACENCY = Definition("adjacency", "adjacency", takes_signs=True)
LAPLACIAN = Definition("laplacian", "Laplacian", degrees_on_diagonal=-1.0, counts_up_from=0.0)
NORMALIZED = Definition("normalized", "normalized Laplacian", divides=True, counts_up_from=1.0)
MODULARITY = Definition("modularity", "modularity", subtracts_chance=True)
REGULARIZED = Definition(
    "regularized", "regularized walk", divides=True, added_degree=1.0, stretched=True
)

DEFINITIONS = {
    each.name: each for each in (WALK, ADJACENCY, LAPLACIAN, NORMALIZED, MODULARITY, REGULARIZED)
}
OPERATORS = tuple(DEFINITIONS)


def definition_of(operator: str) -> Definition:
    """The operator of this name. Any other name raises an `InputError`."""
    for known in DEFINITIONS.values():
        if operator == known.name:
            return known
    raise InputError(
        f"There is no operator {operator!r}. Choose {', '.join(OPERATORS)}.", "operator"
    )


def operator_for(graph: Graph, operator: str | None = None) -> Definition:
    """The named operator, if the graph allows it. By default the walk, or adjacency if signed."""
    if operator is None:
        return ADJACENCY if graph.signed else WALK
    definition = definition_of(operator)
    if not definition.takes_signs:
        graph.require_no_negatives(
            f"The {definition.title} operator",
            "operator",
            instead=f"Choose {ADJACENCY.name}, which keeps the signs",
        )
    return definition


def mean_degree(degrees: np.ndarray) -> float:
    """The mean over the nodes that have edges, since the others are left out of the spectrum."""
    return float(degrees.sum() / max(np.count_nonzero(degrees), 1))


def scaled(weights: sparse.csr_array, scale: np.ndarray) -> sparse.csr_array:
    """`diag(scale) @ weights @ diag(scale)`, sharing the index arrays of `weights`."""
    data = np.repeat(scale, np.diff(weights.indptr))
    data *= weights.data
    data *= scale.take(weights.indices)
    return sparse.csr_array((data, weights.indices, weights.indptr), weights.shape)
