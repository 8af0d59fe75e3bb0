"""Functions of a matrix that make the eigenvalues nearest to a shift its largest."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import splu

from ..progress import report
from .krylov import chebyshev
from .matrix import Matrix, Product


def factor_width(matrix: Matrix) -> float:
    """An estimate w, from above, such that a sparse factorization takes `n w^2` operations.

    It is the mean bandwidth in Cuthill-McKee order, or less for a graph that is nearly a tree.
    """
    entries, n = matrix.entries, matrix.n
    place = np.empty(n, np.int32)
    place[csgraph.reverse_cuthill_mckee(entries, symmetric_mode=True)] = np.arange(n)
    filled = np.diff(entries.indptr) > 0
    first = np.minimum.reduceat(place.take(entries.indices), entries.indptr[:-1][filled])
    widths = np.maximum(place[filled] - first, 0.0)
    cycles = max(0, (entries.nnz - np.count_nonzero(entries.diagonal())) / 2 - n + 1)
    return float(np.sqrt(min(widths @ widths, n + (2 * cycles) ** 3 / 3) / n))


def inverse(matrix: Matrix, shift: float, definite: bool) -> Product:
    """`(matrix - shift)^-1`. `definite` says that the shift lies above the whole spectrum."""
    report("Factorizing")
    shifted = matrix.entries - sparse.diags_array(np.full(matrix.n, shift), format="csr")
    # Minimum degree suits symmetric pivots best, but is quadratic in the degree of a hub.
    hub = np.diff(shifted.indptr).max() > 10 * matrix.n**0.5
    factors = splu(
        shifted.T,
        permc_spec="MMD_AT_PLUS_A" if definite and not hub else "COLAMD",
        diag_pivot_thresh=0 if definite else 0.1,
        options={"SymmetricMode": definite},
    )
    spike = matrix.spike
    if spike is None:
        return factors.solve
    solved_spike = factors.solve(spike)

    def solve(vectors: np.ndarray) -> np.ndarray:
        """Sherman and Morrison's formula."""
        solved = factors.solve(vectors)
        return solved + np.outer(solved_spike, spike @ solved / (1 - spike @ solved_spike))

    def refined(vectors: np.ndarray) -> np.ndarray:
        """The formula cancels badly where the shift is close to an eigenvalue of the factors."""
        solved = solve(vectors)
        for _ in range(3):
            residual = vectors - matrix @ solved + shift * solved
            if np.abs(residual).max() < 1e-14 * np.abs(solved).max():
                break
            solved += solve(residual)
        return solved

    return refined


def peak(matrix: Matrix, shift: float, half_width: float, ends: tuple[float, float]) -> Product:
    """A polynomial that falls from about 10 at `shift` to 1 at `half_width` from it.

    It stays within [-1, 1] on the rest of the interval `ends`.
    """
    reach = max(ends[1] - shift, shift - ends[0], 1.5 * half_width)
    factor = 2 / (reach**2 - half_width**2) ** 0.5
    folded = matrix.product(shift, factor, np.float64)
    top = 2 + (factor * half_width) ** 2
    degree = int(np.ceil(3 / np.arccosh(top / 2)))
    return chebyshev(lambda vectors: top * vectors - folded(folded(vectors)), degree)
