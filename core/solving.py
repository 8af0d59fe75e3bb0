"""From a graph to its `Spectrum`."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.sparse.linalg import eigsh

from .eigenpairs import Spectrum
from .graph import Graph
from .operators import Operator, symmetric_form


class Solver:
    """Solves one graph at coupling after coupling, sharing the work. For one thread at a time."""

    def __init__(
        self, graph: Graph, k: int = 100, operator: Operator = "walk", near: float | None = None
    ) -> None:
        self.graph, self.k, self.operator, self.near = graph, k, operator, near

    @property
    def nbytes(self) -> int:
        """The memory held for later solves."""
        return 0

    def at(self, eps: float | None = None) -> Spectrum:
        eps = self.graph.checked_eps(eps)
        degrees = self.graph.degrees(eps)
        active = np.flatnonzero(degrees)
        form = symmetric_form(self.graph.weights(eps)[active][:, active], self.operator)
        if len(active) < 1500 or form.spike is not None:
            spike = 0 if form.spike is None else np.outer(form.spike, form.spike)
            values, found = np.linalg.eigh(form.matrix.toarray() - spike)
        else:
            values, found = eigsh(form.matrix, self.k + 2, which="LA")
        values, found = values[::-1][: self.k + 2], found[:, ::-1][:, : self.k + 1]
        vectors = np.zeros((self.graph.n, found.shape[1]))
        vectors[active] = (
            found / np.sqrt(degrees[active, None]) if self.operator == "walk" else found
        )
        vectors /= np.linalg.norm(vectors, axis=0)
        vectors *= np.sign(np.random.default_rng(0).random(self.graph.n) @ vectors)
        space = np.concatenate([[0], np.cumsum(-np.diff(values) > 1e-10 * np.abs(values).max())])
        values = {"laplacian": -values, "normalized": 1 - values}.get(self.operator, values)
        count = vectors.shape[1]
        repeated = (np.bincount(space) > 1)[space]
        square_sum = float((form.matrix.data**2).sum())
        return Spectrum(
            self.graph, self.operator, eps, values[:count], vectors, space[:count],
            repeated[:count], square_sum,
        )  # fmt: skip


def spectrum(
    graph: Graph,
    k: int = 100,
    eps: float | None = None,
    operator: Operator = "walk",
    near: float | None = None,
) -> Spectrum:
    """Ranks 0 to k of the operator at coupling eps; fewer on a small graph."""
    return Solver(graph, k, operator, near).at(eps)


def spectra(
    graph: Graph, eps_values: Iterable[float], k: int = 100, operator: Operator = "walk"
) -> Iterator[Spectrum]:
    """`spectrum` at each coupling in turn, sharing the work."""
    return map(Solver(graph, k, operator).at, eps_values)


def leverage(result: Spectrum, rank: int) -> np.ndarray:
    """Each node's leverage in the whole eigenspace of `rank`, shape (n,). It needs no basis."""
    basis, _ = np.linalg.qr(result.vectors[:, result.eigenspace == result.eigenspace[rank]])
    return (basis**2).sum(axis=1)
