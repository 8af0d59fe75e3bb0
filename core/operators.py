"""The five operators, each as the symmetric matrix that is solved."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from scipy import sparse

from .errors import InputError

Operator = Literal["walk", "adjacency", "laplacian", "normalized", "modularity"]
OPERATORS: tuple[Operator, ...] = get_args(Operator)


@dataclass(frozen=True)
class Symmetric:
    """`matrix - outer(spike, spike)`, whose largest eigenvalues are the first ranks."""

    matrix: sparse.csr_array
    spike: np.ndarray | None = None


def symmetric_form(weights: sparse.csr_array, operator: Operator) -> Symmetric:
    degrees = weights.sum(axis=1)
    if operator in ("walk", "normalized"):
        scale = sparse.diags_array(degrees**-0.5)
        return Symmetric((scale @ weights @ scale).tocsr())
    if operator == "laplacian":
        return Symmetric((weights - sparse.diags_array(degrees)).tocsr())
    if operator == "modularity":
        return Symmetric(weights, degrees / np.sqrt(degrees.sum()))
    if operator == "adjacency":
        return Symmetric(weights)
    raise InputError(f"There is no operator {operator!r}. Choose {', '.join(OPERATORS)}.")
