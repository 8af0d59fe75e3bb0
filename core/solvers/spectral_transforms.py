"""Functions of a matrix that make the eigenvalues nearest to a shift its largest."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import splu

from ..progress import report
from .budget import spend, work_left
from .krylov import chebyshev
from .matrix import Matrix, Product

# A ball's *thickness* is the number of nodes on its boundary, over the root of the entries inside.
FLAT = 2.4  # planar meshes and neighbour graphs have 1 to 2.3; solids of 10,000 nodes, 3 or more
LUMPY = 12  # no ball of a flat graph is thicker; beads of a few hundred nodes stay under it
BALLS = 4  # a ball that meets a mesh's long outer edges grows too fast, so a few are tried
SMALL_BALL = 250  # nodes, enough to tell a plane from a solid
FACTORING_SPEED = 4  # SuperLU's operations that take as long as one entry of a sparse product
SOLVE_WORK = 15  # for each node and vector in a solve, beside the entries of the factors


def factor_width(entries: sparse.csr_array) -> float:
    """An estimate w, from above, such that a sparse factorization takes `n w^2` operations.

    It is the mean bandwidth in Cuthill-McKee order, or less for a graph that is nearly a tree.
    """
    n = entries.shape[0]
    place = np.empty(n, np.int32)
    place[csgraph.reverse_cuthill_mckee(entries, symmetric_mode=True)] = np.arange(n)
    filled = np.diff(entries.indptr) > 0
    first = np.minimum.reduceat(place.take(entries.indices), entries.indptr[:-1][filled])
    widths = np.maximum(place[filled] - first, 0.0)
    cycles = max(0, (entries.nnz - np.count_nonzero(entries.diagonal())) / 2 - n + 1)
    return float(np.sqrt(min(widths @ widths, n + (2 * cycles) ** 3 / 3) / n))


def flat_separator(matrix: Matrix) -> int | None:
    """About the largest separator of a graph that is no thicker than a plane; None for others.

    In a plane, the boundary of a ball grows as the root of the entries inside. Separators then do
    too, and the factors are sparse (Lipton, Rose and Tarjan, SINUM 16, 1979).
    """
    entries, n = matrix.entries, matrix.n
    for start in np.random.default_rng(0).integers(n, size=BALLS):
        order, parents = csgraph.breadth_first_order(entries, start)
        boundary = np.cumsum(np.bincount(parents[order[1:]], minlength=n)[order] - 1)
        thickness = boundary / np.sqrt(np.cumsum(np.diff(entries.indptr)[order]))
        if len(order) < n or thickness.max() > LUMPY or boundary.max() > LUMPY * n**0.5:
            return None
        # Balls of two sizes are tried. The larger is past the noise of the first few hops, and has
        # not reached the graph's rim. The smaller is less likely to have met a long edge.
        if min(thickness[a : 2 * a].mean() for a in (n // 40, min(n // 40, SMALL_BALL))) < FLAT:
            return int(boundary.max())
    return None


def factorized(symmetric: sparse.csr_array, definite: bool) -> Product:
    """The product with the inverse, by SuperLU."""
    report("Factorizing")
    # Minimum degree suits symmetric pivots best, but is quadratic in the degree of a hub.
    hub = np.diff(symmetric.indptr).max() > 10 * symmetric.shape[0] ** 0.5
    factors = splu(
        symmetric.T,
        permc_spec="MMD_AT_PLUS_A" if definite and not hub else "COLAMD",
        diag_pivot_thresh=0 if definite else 0.1,
        relax=1 if definite else None,  # padding the supernodes doubles the factors of a chain
        panel_size=4 if definite else None,
        options={"SymmetricMode": definite},
    )

    def solve(vectors: np.ndarray) -> np.ndarray:
        spend((factors.nnz + SOLVE_WORK * len(vectors)) * vectors.size / len(vectors))
        return factors.solve(vectors)

    return solve


def inverse(matrix: Matrix, shift: float, definite: bool) -> Product:
    """`(matrix - shift)^-1`. `definite` says that the shift lies above the whole spectrum."""
    if work_left() < np.inf:  # the estimate takes time itself
        spend(matrix.n * factor_width(matrix.entries) ** 2 / FACTORING_SPEED)
    shifted = matrix.entries - sparse.diags_array(np.full(matrix.n, shift), format="csr")
    by_factors = factorized(shifted, definite)
    spike = matrix.spike
    if spike is None:
        return by_factors
    solved_spike = by_factors(spike)

    def solve(vectors: np.ndarray) -> np.ndarray:
        """The inverse with the spike, by Sherman and Morrison's formula."""
        solved = by_factors(vectors)
        return solved + np.outer(solved_spike, spike @ solved / (1 - spike @ solved_spike))

    def refined(vectors: np.ndarray) -> np.ndarray:
        """That formula loses digits near an eigenvalue of the factors, so it is corrected."""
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
