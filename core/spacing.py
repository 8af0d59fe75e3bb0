"""Whether eigenvalues repel each other, which tells spread vectors from localized ones.

Vectors in different places do not feel each other, so their eigenvalues fall independently. Those
that overlap keep their eigenvalues apart. The ratio of successive gaps shows which, whatever the
density of the eigenvalues.
"""

import numpy as np

from . import limits
from .arguments import require_type
from .errors import InputError
from .graph import Graph
from .solvers.dispatch import LONG_DENSE
from .solvers.isolation import cancellable
from .solvers.matrix import Family, Matrix
from .solvers.rayleigh_ritz import RESOLUTION
from .solving import require_edges
from .spectral.operators import Operator, operator_for

INDEPENDENT = 2 * np.log(2) - 1  # the mean ratio of a Poisson process, 0.386
REPELLING = 0.531  # that of large random symmetric matrices, the Gaussian orthogonal ensemble
MOST_NODES = 5_000  # the dense solve then takes 200 MB and some seconds
FEWEST_LEVELS = 12


def gap_ratios(
    graph: Graph, eps: float | None = None, operator: Operator | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The distinct eigenvalues in rising order, without the two ends, and a ratio for each.

    That ratio is the smaller of the gaps on the eigenvalue's two sides, over the larger.
    """
    require_type(graph, Graph)
    limits.require_within(graph.n, MOST_NODES, "nodes solved in full for the spacing ratio")
    eps, definition = graph.checked_eps(eps), operator_for(graph, operator)
    require_edges(graph, eps)
    matrix = Family(graph.within, graph.between, definition).at(eps)
    values = cancellable(graph.n > LONG_DENSE, _all_values, matrix, graph.degrees(eps) > 0)
    values = values[np.diff(values, prepend=-np.inf) > RESOLUTION]
    if len(values) < FEWEST_LEVELS:
        raise InputError(f"A spacing ratio needs {FEWEST_LEVELS} distinct eigenvalues or more.")
    values = np.sort(definition.own_values(values * matrix.terms.unit))
    gaps = np.diff(values)
    return values[1:-1], np.minimum(gaps[1:], gaps[:-1]) / np.maximum(gaps[1:], gaps[:-1])


def middle_half(values: np.ndarray) -> np.ndarray:
    """The values without their first and last quarters, which localize before the rest do."""
    return values[len(values) // 4 : len(values) - len(values) // 4]


def spacing_ratio(
    graph: Graph, eps: float | None = None, operator: Operator | None = None
) -> float:
    """The mean ratio of successive gaps, smaller over larger, in the middle half of the spectrum.

    Parameters
    ----------
    graph, eps, operator
        These are as for `spectrum`. The graph is solved in full, so it has at most 5,000 nodes.

    Returns
    -------
    float
        In a disordered graph it is 0.386 where the vectors are localized, and 0.531 where they
        are spread. A regular or quasiperiodic one obeys neither limit.

    Examples
    --------
    >>> from eigenlens.core import load
    >>> cube = load("anderson")
    >>> spacing_ratio(cube, 0.01) < 0.42 < 0.5 < spacing_ratio(cube, 0.2)
    True
    """
    return float(middle_half(gap_ratios(graph, eps, operator)[1]).mean())


def _all_values(matrix: Matrix, linked: np.ndarray) -> np.ndarray:
    return np.linalg.eigvalsh(matrix.toarray()[np.ix_(linked, linked)])
