"""Communities from the leading eigenvectors of the whole graph."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..graph import Graph
from ..solving import spectrum
from ..spectral.clustering import latent_clusters
from ..spectral.eigenpairs import Spectrum
from ..spectral.operators import Operator
from .conductance import SweepCut, ranking, sweep_cut
from .l1_program import sparsest
from .region import checked_seeds

MAX_DIMENSION = 200


@dataclass(frozen=True, eq=False)
class Bisection:
    vector: np.ndarray  # (n,) the Fiedler vector
    value: float  # its eigenvalue
    members: np.ndarray  # the half of the nodes where it is largest
    cut: float  # the weight of the edges between the halves
    sweep: SweepCut  # the unequal splits along the vector


@dataclass(frozen=True, eq=False)
class Clusters:
    embedding: np.ndarray  # (n, k) latent coordinates; column 0 is the trivial eigenvector
    codes: np.ndarray  # (n,) each node's cluster, from 0; -1 for an isolated node
    values: np.ndarray  # (k,) the coordinates' eigenvalues


def bisection(graph: Graph, eps: float | None = None) -> Bisection:
    """Halve the graph at the median of v, which minimizes `v^T L v` with `sum(v) = 0`, `|v| = 1`.

    >>> bisection(Graph.from_matrix(np.eye(6, k=1) + np.eye(6, k=-1))).cut
    1.0
    """
    result = spectrum(graph, 1, eps, "laplacian")
    if len(result.values) < 2:
        raise InputError("Bisection needs two nodes that have edges.")
    active = graph.degrees(eps) > 0
    # On a disconnected graph both vectors have eigenvalue 0, and neither need sum to 0.
    vector = (result.vectors[:, 1] - result.vectors[active, 1].mean()) * active
    vector /= np.linalg.norm(vector)
    half = np.zeros(graph.n, bool)
    half[np.flatnonzero(active)[ranking(vector[active])[: active.sum() // 2]]] = True
    weights = graph.weights(eps)
    cut = float((weights @ half)[~half].sum())
    return Bisection(
        vector, float(result.values[1]), np.flatnonzero(half), cut, sweep_cut(weights, vector)
    )


def spectral_clusters(graph: Graph, k: int, eps: float | None = None) -> Clusters:
    """Cluster the nodes on the walk's k leading eigenvectors; fewer on a smaller graph."""
    result = _leading(graph, k, eps, "walk")
    embedding, active = result.vectors[:, :k], graph.degrees(eps) > 0
    codes = np.full(graph.n, -1)
    codes[active] = latent_clusters(embedding[active], result.metric[active])
    return Clusters(embedding, codes, result.values[:k])


def subspace_scores(
    graph: Graph,
    seeds: Iterable[int | str],
    k: int,
    eps: float | None = None,
    operator: Operator = "adjacency",
) -> np.ndarray:
    """The l1 program's scores, (n,), over the operator's k leading eigenvectors.

    If the weights are `S diag(beta) S^T` for k communities that each have a node of their own,
    the scores are the indicator of the smallest community that holds the seed.
    """
    indices = checked_seeds(graph, seeds, graph.degrees(eps))
    scores = sparsest(_leading(graph, k, eps, operator).vectors[:, :k], indices)
    if scores is None:
        raise InputError(
            f"No mix of these {k} eigenvectors was found that is 1 on the seeds and nowhere "
            "negative. They may hardly reach the seeds. Use more eigenvectors, or other seeds.",
            "k",
        )
    return scores


def _leading(graph: Graph, k: int, eps: float | None, operator: Operator) -> Spectrum:
    if not 1 <= k <= MAX_DIMENSION:
        raise InputError(f"Use from 1 to {MAX_DIMENSION} eigenvectors, not {k}.", "k")
    return spectrum(graph, max(k - 1, 1), eps, operator)
