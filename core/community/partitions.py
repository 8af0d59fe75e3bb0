"""Communities from the leading eigenvectors of the whole graph."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arguments import checked_whole, require_type
from ..errors import InputError
from ..freezing import FrozenArrays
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
class Bisection(FrozenArrays):
    """Two halves of a graph, and the vector that parts them."""

    vector: np.ndarray  # (n,) the Fiedler vector
    value: float  # its eigenvalue
    members: np.ndarray  # the half of the nodes where it is largest
    cut: float  # the weight of the edges between the halves
    sweep: SweepCut  # the unequal splits along the vector


@dataclass(frozen=True, eq=False)
class Clusters(FrozenArrays):
    """A cluster for each node, and the coordinates that the clusters were found in."""

    embedding: np.ndarray  # (n, k) latent coordinates; column 0 is the trivial eigenvector
    codes: np.ndarray  # (n,) each node's cluster, from 0; -1 for an isolated node
    values: np.ndarray  # (k,) the coordinates' eigenvalues


def bisection(graph: Graph, eps: float | None = None) -> Bisection:
    """Halve a graph at the median of its Fiedler vector.

    That vector minimizes `v^T L v` for the Laplacian L, subject to `sum(v) = 0` and `|v| = 1`.
    Isolated nodes belong to neither half.

    Parameters
    ----------
    graph
        The graph. No weight may be negative.
    eps
        The coupling; by default the data set's own.

    Returns
    -------
    Bisection
        The Fiedler `vector` and its eigenvalue `value`, the `members` of the half where it is
        largest, the weight of the `cut` between the halves, and the `sweep` of unequal splits.

    Examples
    --------
    >>> import numpy as np
    >>> import eigenlens as el
    >>> path = el.Graph.from_matrix(np.eye(6, k=1) + np.eye(6, k=-1))
    >>> el.bisection(path).cut
    1.0
    """
    require_type(graph, Graph)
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
    """Cluster all the nodes by the random walk's k leading eigenvectors.

    The method is pivoted QR (Damle, Minden and Ying), which has no random start.

    Parameters
    ----------
    graph
        The graph. No weight may be negative.
    k
        The number of eigenvectors and of clusters, from 1 to 200. A graph with fewer nodes than
        that gets fewer.
    eps
        The coupling; by default the data set's own.

    Returns
    -------
    Clusters
        `codes` numbers each node's cluster from 0, and is -1 for an isolated node. `embedding` is
        the eigenvectors, shape (n, k), and `values` their eigenvalues.

    Examples
    --------
    >>> import eigenlens as el
    >>> el.spectral_clusters(el.load("twolevel"), 5, eps=0.1).codes[::100].tolist()
    [0, 1, 2, 3, 4]
    """
    require_type(graph, Graph)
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
    """Score the nodes by the sparsest mix of leading eigenvectors that covers the seeds.

    The *l1 program* minimizes the sum of the scores over the vectors' span, subject to their being
    1 or more on the seeds and nowhere negative. Suppose the weights are `S diag(beta) S^T` for k
    communities that each have a node of their own. Then the scores are the indicator of the
    smallest community that holds the seed.

    Parameters
    ----------
    graph
        The graph.
    seeds
        The nodes to start from, as indices, ids or labels. There may be up to 100.
    k
        The number of eigenvectors, from 1 to 200.
    eps
        The coupling; by default the data set's own.
    operator
        The operator whose eigenvectors are used, as for `spectrum`.

    Returns
    -------
    numpy.ndarray
        A score for each node. If the span holds no such mix, an `InputError` is raised.

    Examples
    --------
    >>> import eigenlens as el
    >>> round(el.subspace_scores(el.load("overlap", exact=True), [35], k=3).sum())
    40
    """
    require_type(graph, Graph)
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
    """A spectrum with at least the k leading pairs, or with all that the graph has."""
    k = checked_whole(k, "k", 1, MAX_DIMENSION)
    return spectrum(graph, max(k - 1, 1), eps, operator)
