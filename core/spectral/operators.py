"""The five operators, each as the symmetric matrix whose largest eigenvalues are its first ranks.

| Operator   | Definition            | Symmetric form    | Its eigenvalue, from the form's mu |
|------------|-----------------------|-------------------|------------------------------------|
| walk       | D^-1 W                | D^-1/2 W D^-1/2   | mu; the vector is D^-1/2 u         |
| adjacency  | W                     | W                 | mu                                 |
| laplacian  | D - W                 | W - D             | -mu                                |
| normalized | I - D^-1/2 W D^-1/2   | D^-1/2 W D^-1/2   | 1 - mu                             |
| modularity | W - d d^T / sum(d)    | the same          | mu                                 |
"""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from scipy import sparse

from ..errors import InputError

Operator = Literal["walk", "adjacency", "laplacian", "normalized", "modularity"]
OPERATORS: tuple[Operator, ...] = get_args(Operator)


@dataclass(frozen=True)
class Symmetric:
    """`matrix - outer(spike, spike)`, whose largest eigenvalues are the first ranks."""

    matrix: sparse.csr_array
    spike: np.ndarray | None = None


@dataclass(frozen=True)
class Terms:
    """The form is `unit * (diag(scale) W diag(scale) + diag(diagonal) - outer(spike, spike))`.

    The bracket has a norm of at most 1, whatever the scale of the weights. `trivial`, where known,
    is its top eigenvector on every component, not normalized, and `top` the eigenvalue.
    """

    unit: float
    scale: np.ndarray
    diagonal: np.ndarray | None = None
    spike: np.ndarray | None = None
    trivial: np.ndarray | None = None
    top: float = 1.0  # no eigenvalue of the bracket is larger


def checked_operator(operator: str) -> Operator:
    for known in OPERATORS:
        if operator == known:
            return known
    raise InputError(
        f"There is no operator {operator!r}. Choose {', '.join(OPERATORS)}.", "operator"
    )


def terms_of(degrees: np.ndarray, operator: Operator) -> Terms:
    """What turns weights with these row sums into the operator's symmetric form."""
    if checked_operator(operator) in ("walk", "normalized"):
        root = np.sqrt(degrees)
        return Terms(1.0, np.divide(1, root, out=np.zeros_like(root), where=root > 0), trivial=root)
    unit = float(degrees.max() or 1) * (2 if operator == "laplacian" else 1)
    scale, shares = np.full(len(degrees), unit**-0.5), degrees / unit
    if operator == "laplacian":
        return Terms(unit, scale, diagonal=-shares, trivial=np.ones(len(degrees)), top=0.0)
    if operator == "modularity":
        return Terms(unit, scale, spike=shares / np.sqrt(shares.sum() or 1))
    return Terms(unit, scale)


def scaled(weights: sparse.csr_array, scale: np.ndarray) -> sparse.csr_array:
    """`diag(scale) @ weights @ diag(scale)`, sharing the index arrays of `weights`."""
    data = np.repeat(scale, np.diff(weights.indptr))
    data *= weights.data
    data *= scale.take(weights.indices)
    return sparse.csr_array((data, weights.indices, weights.indptr), weights.shape)


def symmetric_form(weights: sparse.csr_array, operator: Operator) -> Symmetric:
    """The operator's symmetric form, (n, n). The row and column of an isolated node are zero.

    >>> edge = sparse.csr_array([[0.0, 2.0], [2.0, 0.0]])
    >>> symmetric_form(edge, "laplacian").matrix.toarray().tolist()
    [[-2.0, 2.0], [2.0, -2.0]]
    """
    terms = terms_of(weights.sum(axis=1), operator)
    matrix = scaled(weights, terms.scale)
    if terms.diagonal is not None:
        matrix = matrix + sparse.diags_array(terms.diagonal, format="csr")
    spike = None if terms.spike is None else terms.spike * np.sqrt(terms.unit)
    return Symmetric(matrix * terms.unit, spike)


def own_values(values: np.ndarray, operator: Operator) -> np.ndarray:
    """Eigenvalues of the symmetric form as the operator's own. The map is its own inverse."""
    if operator in ("laplacian", "normalized"):
        return (operator == "normalized") - values
    return values
