"""Scores from the Ritz vectors of short random walks."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from ..graph import Graph
from ..progress import report
from ..settings import Settings, setting
from .conductance import TIE_DIGITS
from .l1_program import sparsest
from .region import Region, region_around

KrylovSpace = tuple[np.ndarray, np.ndarray]  # as `lanczos` gives it

REGION_NODES = 10_000  # a larger graph is cut down to this many nodes around the seeds
BREAKDOWN = 1e-8  # a Lanczos residual this small means that the walk has nothing new to show


class RitzSettings(Settings):
    """The settings of Ritz scores, whose walk is `S = (laziness I + W D^-1) / (1 + laziness)`."""

    laziness: float = setting(1.0, "Laziness", 0, 100, slider=(0, 4, 0.1))
    steps: int = setting(10, "Steps", 2, 100, slider=(2, 40, 1))
    vectors: int = setting(3, "Ritz vectors for each seed", 1, 10)


def ritz_scores(
    graph: Graph,
    seeds: Iterable[int | str],
    eps: float | None = None,
    *,
    laziness: float = 1.0,
    steps: int = 10,
    vectors: int = 3,
) -> np.ndarray:
    """Score the nodes by how well they belong with the seeds, from short random walks.

    A short walk's Ritz vectors stand in for the eigenvectors near its seed. The scores are the mix
    of them with the least sum that is 1 or more on the seeds and nowhere negative. If there is no
    such mix, a constant vector is added. Only the 10,000 nodes nearest the seeds are scored.

    Parameters
    ----------
    graph
        The graph. No weight may be negative.
    seeds
        The nodes to start from, as indices, ids or labels. There may be up to 100.
    eps
        The coupling; by default the data set's own.
    laziness
        How much the walk prefers to stay put, from 0 to 100. At 1 it stays half of the time.
    steps
        The length of each seed's walk, from 2 to 100.
    vectors
        How many Ritz vectors are taken from each seed's walk, from 1 to 10.

    Returns
    -------
    numpy.ndarray
        A score for each node: near 1 in the seeds' community, and near 0 elsewhere.

    Examples
    --------
    >>> import numpy as np
    >>> import eigenlens as el
    >>> triangles = el.Graph.from_matrix(np.kron(np.eye(2), 1 - np.eye(3)))
    >>> el.ritz_scores(triangles, [0], vectors=1).round(6).tolist()
    [1.0, 1.0, 1.0, 0.0, 0.0, 0.0]
    """
    settings = RitzSettings.checked({"laziness": laziness, "steps": steps, "vectors": vectors})
    region = region_around(graph, seeds, eps, REGION_NODES)
    scores, _ = scores_in_span(ritz_basis(region, region.seeds, settings), region.seeds)
    return region.spread(scores)


def scores_in_span(basis: np.ndarray, seeds: np.ndarray) -> tuple[np.ndarray, bool]:
    """The l1 program's solution, and whether the span of `basis` held one as it was.

    If it did not, the span gains the limit of the walks: a constant on the nodes that they reach.
    """
    if (scores := sparsest(basis, seeds)) is not None:
        return scores, True
    reached = basis.any(axis=1).astype(float)
    reached[seeds] = 1
    scores = sparsest(np.column_stack([basis, reached]), seeds)
    return reached if scores is None else scores, False


def ritz_basis(region: Region, seeds: np.ndarray, settings: RitzSettings) -> np.ndarray:
    """The slowest-decaying Ritz vectors of `S^T` on each seed's `span{q_0, ..., q_(steps-1)}`.

    Shape (m, at most seeds * vectors). Laziness shifts the Ritz values and leaves the span alone,
    so it only decides whether an oscillating vector counts as slow. At 1 or more, none does.
    """
    return slowest_vectors(region, krylov_spaces(region, seeds, settings.steps), settings)


def krylov_spaces(region: Region, seeds: np.ndarray, steps: int) -> Iterator[KrylovSpace]:
    """For each seed, the space that the first steps of its walk span, in the symmetric form."""
    for seed in seeds:
        report("Walking from the seeds")
        start = np.zeros(len(region.nodes))
        start[seed] = 1
        yield lanczos(region.symmetric.dot, start, steps)


def slowest_vectors(
    region: Region, spaces: Iterable[KrylovSpace], settings: RitzSettings
) -> np.ndarray:
    """What `ritz_basis` returns, from the first `settings.steps` steps of walks already taken."""
    columns, steps = [], settings.steps
    for krylov, projected in spaces:
        values, small = np.linalg.eigh(projected[:steps, :steps])
        slowest = np.argsort(-np.abs(values + settings.laziness).round(TIE_DIGITS), kind="stable")
        columns.append(krylov[:steps].T @ small[:, slowest[: settings.vectors]])
    return np.hstack(columns) / np.sqrt(region.degrees)[:, None]


def lanczos(
    times: Callable[[np.ndarray], np.ndarray], start: np.ndarray, steps: int
) -> tuple[np.ndarray, np.ndarray]:
    """Orthonormal rows V, (k, m), that span a Krylov space of S, and `V S V^T`.

    `times` multiplies by S, which is symmetric and of norm at most 1.
    k is `steps`, or less if the space is invariant by then.
    """
    krylov = np.empty((steps, len(start)))
    projected = np.zeros((steps, steps))
    krylov[0] = start / np.linalg.norm(start)
    for k in range(1, steps + 1):
        residual = times(krylov[k - 1])
        projected[:k, k - 1] = projected[k - 1, :k] = krylov[:k] @ residual
        residual -= projected[k - 1, :k] @ krylov[:k]
        residual -= (krylov[:k] @ residual) @ krylov[:k]  # one pass leaves rounding error behind
        length = np.linalg.norm(residual)
        if k == steps or length < BREAKDOWN:
            break
        krylov[k] = residual / length
    return krylov[:k], projected[:k, :k]
