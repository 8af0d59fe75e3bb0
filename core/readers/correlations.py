"""Matrices of correlations."""

from typing import Any

import numpy as np
from scipy import sparse

ROUNDING = 1e-4  # of correlations that were written with a few decimals


def correlation_matrix(matrix: Any) -> np.ndarray | None:
    """The matrix with a diagonal of ones if it holds correlations, or else None.

    NaN stands for an unknown entry. The diagonal must be ones, or else be empty. An empty one is
    accepted only if some entries are negative, and filling it with ones gives a positive
    semidefinite matrix.
    """
    n = matrix.shape[0]
    filled = matrix.nnz if sparse.issparse(matrix) else np.count_nonzero(matrix)
    if n < 3 or matrix.shape != (n, n) or 2 * filled < n * (n - 1):
        return None
    values = np.array(matrix.toarray() if sparse.issparse(matrix) else matrix, np.float64)
    diagonal = values.diagonal()[np.isfinite(values.diagonal())]
    np.fill_diagonal(values, 1)
    values[np.isnan(values)] = 0
    if np.abs(values).max() > 1 + ROUNDING or np.abs(values - values.T).max() > ROUNDING:
        return None
    if not (values % 1).any():  # an adjacency matrix with self-loops
        return None
    values = np.clip((values + values.T) / 2, -1, 1)
    if diagonal.any():
        return values if np.abs(diagonal[diagonal != 0] - 1).max() <= ROUNDING else None
    return values if values.min() < 0 and _is_semidefinite(values) else None


def _is_semidefinite(values: np.ndarray) -> bool:
    """Whether the matrix is positive semidefinite, but for the rounding of its entries.

    Rounding moves an eigenvalue by about the entries' error times the root of n.
    """
    try:
        np.linalg.cholesky(values + 10 * ROUNDING * np.sqrt(len(values)) * np.eye(len(values)))
    except np.linalg.LinAlgError:
        return False
    return True
