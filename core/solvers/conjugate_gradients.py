"""An inverse by conjugate gradients, for graphs whose factors would fill in.

Hubs and very unequal weights crowd the wanted eigenvalues into a sliver of the spectrum, which
polynomials are slow to single out. A preconditioner undoes both: the diagonal, with the heaviest
spanning tree where that holds most of the weight (Vaidya's; see Bern, Gilbert, Hendrickson, Nguyen
and Toledo, SIMAX 27, 2006).
"""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ..errors import ConvergenceError
from ..progress import report
from .budget import spend
from .krylov import random_rows
from .matrix import Matrix, Product
from .spectral_transforms import factorized

HEAVY_TREE = 0.6  # a tree with this share of the weight saves more steps than it costs
TOLERANCE = 1e-8  # an eigenpair's residual is about this times its distance from the shift
EXACTING_TOLERANCE = 1e-12
STEP_PASSES = 8  # how often one step reads or writes the vectors, beside its two products
# If a random vector takes more steps, it is the graph's shape that crowds the eigenvalues, and no
# preconditioner of this kind will help.
MOST_STEPS = 200


def iterated_inverse(matrix: Matrix, shift: float) -> Product:
    """`(matrix - shift)^-1` away from the trivial vector, for a shift above the spectrum.

    It raises `ConvergenceError` where the preconditioner does too little.
    """
    assert matrix.terms.trivial is not None
    trivial = matrix.terms.trivial / matrix.terms.trivial.max()
    multiply = matrix.product(shift, 1, np.float64)
    precondition = _preconditioner(matrix.entries, shift, trivial)
    tolerance = EXACTING_TOLERANCE if matrix.exacting else TOLERANCE

    def solve(known: np.ndarray, steps: int = 3 * MOST_STEPS) -> np.ndarray:
        residual = np.array(known, order="C")
        found, direction = np.zeros_like(residual), precondition(residual)
        aim, energy = tolerance**2 * _dots(residual, residual), _dots(residual, direction)
        for _ in range(steps):
            report("Finding eigenvectors")
            if (_dots(residual, residual) <= aim).all():
                return found
            spend(STEP_PASSES * residual.size)
            image = multiply(direction)
            stride = energy / (_dots(direction, image) - 1e-300)
            found += direction @ np.diag(stride)  # BLAS scales few columns faster than NumPy does
            residual -= image @ np.diag(stride)
            step = precondition(residual)
            energy, before = _dots(residual, step), energy
            step += direction @ np.diag(energy / (before - 1e-300))
            direction = step
        raise ConvergenceError

    # A trial solve fails early where the preconditioner does too little.
    trial = random_rows(1, matrix.n, np.float64)[0]
    solve((trial - trivial * (trivial @ trial) / (trivial @ trivial))[:, None], MOST_STEPS)
    return solve


def _preconditioner(entries: sparse.csr_array, shift: float, trivial: np.ndarray) -> Product:
    diagonal = sparse.diags_array(entries.diagonal() - shift, format="csr")
    edges = sparse.triu(entries, 1, format="coo")
    edges.data *= -trivial[edges.row] * trivial[edges.col]  # the graph's own weights, negated
    tree = csgraph.minimum_spanning_tree(edges)
    if tree.sum() / edges.sum() < HEAVY_TREE:
        return sparse.diags_array(1 / diagonal.diagonal(), format="csr").__matmul__
    solve = factorized(diagonal + entries.multiply((tree + tree.T) != 0), definite=True)
    return lambda vectors: np.ascontiguousarray(solve(vectors))


def _dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first.T @ second).diagonal()
