"""The walk's vectors `v = D^-1/2 u`, where degrees differ so much that the map magnifies rounding.

An entry of u that is lost in rounding may be a large entry of v, if its node is light. Those
entries follow instead from `P v = lambda v`, with the others held fixed, as `P = D^-1 W` has
rows of one size.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import bicgstab, splu

from ..progress import report
from .isolation import cancellable
from .rayleigh_ritz import RESOLUTION, VECTOR_ERROR

SOUND = 1e-3  # of the largest entry of u: an entry this large is no rounding
MAGNIFIED = 30  # the most that an entry's error may grow against the vector
NUDGE = 1e-14  # keeps the equations regular where light nodes share the eigenvalue
FACTORED = 1000  # past this many equations, factors may fill in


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
    if len(known) > FACTORED:
        size = np.abs(known).max() or 1
        found = (
            size
            * bicgstab(
                equations,
                known / size,
                rtol=1e-13,
                maxiter=1000,
                callback=lambda _: report("Refining eigenvectors"),
            )[0]
        )
        if np.abs(equations @ found - known).max() < 1e-11 * size:
            return found
    return cancellable(len(known) > 2 * FACTORED, _by_factors, equations, known)


def _by_factors(equations: sparse.csr_array, known: np.ndarray) -> np.ndarray:
    return splu(equations.tocsc()).solve(known)
