"""The walk's vectors `v = D^-1/2 u`, where degrees differ so much that the map magnifies rounding.

An entry of u that is lost in rounding may be a large entry of v, if its node is light. Those
entries are solved instead from `P v = lambda v`, with the others held fixed. That is accurate
because every row of `P = D^-1 W` sums to 1 at most, however light its node.
"""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import bicgstab, splu

from ..progress import report
from .isolation import cancellable
from .rayleigh_ritz import RESOLUTION, VECTOR_ERROR
from .spectral_transforms import factor_width

SOUND = 1e-3  # an entry of u that is this share of the largest is well above rounding
MAGNIFIED = 30  # the most that the map may magnify an entry's error, relative to the vector
NUDGE = 1e-14  # keeps the equations regular where light nodes share the eigenvalue
QUICK_TO_FACTOR = 1000  # equations; past this many, an iteration is tried before full factors
LONG_TO_FACTOR = 2000  # equations, whose factors may take a second if they fill in
FILLED_WIDTH = 0.2  # of the equations; past this `factor_width`, LAPACK is faster than SuperLU
WEAK_ENTRIES = 1e-4, 1e-8, 1e-14  # sizes under which entries are left out of the factors, in turn
ROUNDED = 1e-15  # a residual this small, relative to the solution, is as good as full factors give
CORRECTION_GAIN = 3  # a correction that shrinks the residual by less is not worth repeating
ITERATED_RESIDUAL, MOST_ITERATIONS = 1e-13, 1000
ACCEPTED_RESIDUAL = 1e-11  # the true residual of an iteration, which drifts from its own estimate


def walk_vectors(
    weights: sparse.csr_array, degrees: np.ndarray, values: np.ndarray, vectors: np.ndarray
) -> np.ndarray:
    """The walk's vectors, each with a largest entry of 1, from the symmetric form's; (n, p).

    `degrees` are what the walk divides by.
    """
    stretch = np.divide(1, np.sqrt(degrees), out=np.zeros_like(degrees), where=degrees > 0)
    walk = weights.copy()
    walk.data /= np.repeat(degrees, np.diff(walk.indptr))
    nudges = NUDGE * np.random.default_rng(0).uniform(1, 2, len(degrees))
    mapped = vectors * stretch[:, None]
    for rank, (value, u, v) in enumerate(zip(values, vectors.T, mapped.T, strict=True)):
        report("Refining eigenvectors", rank / len(values))
        sizes = np.abs(u)
        largest = np.abs(v[sizes > SOUND * sizes.max()]).max()
        lost = (stretch * sizes.max() > MAGNIFIED * largest) & (sizes <= SOUND * sizes.max())
        v /= largest
        if np.abs(walk @ v - value * v).max() > VECTOR_ERROR * RESOLUTION and lost.any():
            rows, v[lost] = walk[lost], 0
            equations = sparse.diags_array(value + nudges[lost]) - rows[:, lost]
            v[lost] = _solved(equations, rows @ v)
        v /= np.abs(v).max()
    return mapped


def _solved(equations: sparse.csr_array, known: np.ndarray) -> np.ndarray:
    """The solution, by the cheapest method that proves accurate."""
    is_long = len(known) > LONG_TO_FACTOR
    for weak in () if is_long else WEAK_ENTRIES:
        if (found := _by_strong_entries(equations, known, weak)) is not None:
            return found
    if len(known) > QUICK_TO_FACTOR and (found := _by_iteration(equations, known)) is not None:
        return found
    return cancellable(is_long, _by_factors, equations, known)


def _by_strong_entries(
    equations: sparse.csr_array, known: np.ndarray, weak: float
) -> np.ndarray | None:
    """The solution from factors that leave out the `weak` entries, corrected until it is exact.

    A walk from a light node nearly always steps to its heaviest neighbours, so few entries are
    strong and their factors stay sparse. It is None if many are, or if the corrections stall.
    """
    entries = equations.tocoo()
    diagonal = entries.row == entries.col
    strong = diagonal | (np.abs(entries.data) > weak * np.abs(entries.data[diagonal]).max())
    if 2 * np.count_nonzero(strong & ~diagonal) > np.count_nonzero(~diagonal):
        return None
    kept = entries.data[strong], (entries.row[strong], entries.col[strong])
    solve = splu(sparse.csc_array(kept, entries.shape)).solve
    found, before = solve(known), np.inf
    while True:
        residual = known - equations @ found
        size = np.abs(residual).max() / max(1, np.abs(found).max())
        if size < ROUNDED:
            return found
        if not size < before / CORRECTION_GAIN:
            return None
        found, before = found + solve(residual), size


def _by_iteration(equations: sparse.csr_array, known: np.ndarray) -> np.ndarray | None:
    size = np.abs(known).max() or 1
    found, _ = bicgstab(
        equations,
        known / size,
        rtol=ITERATED_RESIDUAL,
        maxiter=MOST_ITERATIONS,
        callback=lambda _: report("Refining eigenvectors"),
    )
    is_accurate = np.abs(equations @ found - known / size).max() < ACCEPTED_RESIDUAL
    return size * found if is_accurate else None


def _by_factors(equations: sparse.csr_array, known: np.ndarray) -> np.ndarray:
    if len(known) <= LONG_TO_FACTOR and factor_width(equations) > FILLED_WIDTH * len(known):
        return linalg.lu_solve(linalg.lu_factor(equations.toarray(), overwrite_a=True), known)
    return splu(equations.tocsc()).solve(known)
