"""Is a vector's level beyond what the same nodes give with their edges shuffled?

The level is the Rayleigh quotient of the vector's part on a cell, in that cell alone, less the
cell's trivial direction. It cannot exceed the cell's own top level, so comparing it with the top
levels of shuffled cells is a valid test however many cells the vector spans.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy import linalg, sparse, special
from scipy.sparse import csgraph
from scipy.sparse.linalg import LinearOperator, eigsh

from ..progress import report
from ..spectral.operators import Operator, scaled
from .clouds import clouds
from .rewiring import LARGE_EDGES, shuffles

FEWEST_DRAWS, MOST_DRAWS = 5, 19
FEWEST_LARGE_DRAWS = 3
# The tail of Student's t that a level must reach: 8.6 standard deviations after 5 draws, and 3.9
# after 19. Being above all 19 is not enough, since one group in twenty would be.
TAIL = 5e-4
HOPELESS = 2.0  # standard deviations, below which further draws are not worth their time
LEVEL_TOLERANCE = 1e-3  # relative; also the least spread that draws are taken to have
# A vector on fewer nodes may be just a heavy edge or a dangling tree. In a draw, such vectors are
# no yardstick for a larger place: the next one is, or else the last of the top few. In the data,
# such a vector is judged before the degrees are restored, which would dilute the heavy edges.
FEW_NODES, TOP_VECTORS = 8, 6
DENSE_NODES = 200

Drawn = Literal["shuffles", "Gaussian clouds"]


@dataclass(frozen=True)
class Evidence:
    """What was compared with what. A `size` is that of a separate component, in nodes."""

    measure: Literal["level", "size"]
    observed: float
    null: float  # the most extreme of the draws
    deviations: float  # from the draws' mean to `observed`, in their standard deviations
    draws: int
    nodes: int  # among which the edges were shuffled, or that the clouds were like
    beyond: bool
    drawn: Drawn = "shuffles"


class Null:
    """Null graphs of one cell, drawn as they are needed and shared by the ranks that live there.

    They are shuffles, unless the cell's `observations` are given: its points, and their neighbours.
    """

    def __init__(
        self,
        nodes: np.ndarray,
        weights: sparse.csr_array,
        operator: Operator,
        seed: int,
        observations: tuple[np.ndarray, int] | None = None,
    ) -> None:
        self.nodes, self.operator, self.seed = nodes, operator, seed
        self.observations, self.heaviest = observations, weights.data.max()
        self.weights = weights / self.heaviest
        self.fewest = FEWEST_LARGE_DRAWS if weights.nnz > 2 * LARGE_EDGES else FEWEST_DRAWS
        self.unit = self.heaviest if operator in ("adjacency", "modularity") else 1.0
        self.matrix, self.trivial = _form(self.weights, operator)
        self._drawn: dict[Hashable, tuple[list[Any], Iterator[sparse.csr_array]]] = {}

    def level(self, vector: np.ndarray) -> Evidence:
        """Judge a vector on the cell, at whichever end of the spectrum it lies."""
        if self.operator in ("walk", "laplacian"):
            vector = vector * self.trivial
        vector = vector - self.trivial * (self.trivial @ vector)
        vector /= np.linalg.norm(vector) or 1
        level, size = float(vector @ (self.matrix @ vector)), 1 / ((vector**4).sum() or 1)
        end = 1 if level >= 0 else -1
        restored = size >= FEW_NODES or self.weights.data.min() == 1
        draws = self._draws(end, restored, lambda null: _top_levels(null, self.operator, end))
        yardsticks = (
            levels[sizes >= min(size / 2, FEW_NODES)].max(initial=levels[-1])
            for levels, sizes in draws
        )
        return self._tested("level", abs(level), yardsticks, end * self.unit)

    def component(self, size: int) -> Evidence:
        """Judge a separate component against the largest that shuffling breaks off."""
        return self._tested("size", size, self._draws("size", False, _largest_stray), 1)

    def _draws(
        self, name: Hashable, restored: bool, measure: Callable[[sparse.csr_array], Any]
    ) -> Iterator[Any]:
        if self.observations is None:
            key, fresh = (name, restored), shuffles(self.weights, self.seed, restored)
        else:
            drawn = clouds(*self.observations, self.seed)
            key, fresh = (name, False), (cloud / self.heaviest for cloud in drawn)
        known, source = self._drawn.setdefault(key, ([], fresh))
        for draw in range(MOST_DRAWS):
            if draw == len(known):
                known.append(measure(next(source)))
            yield known[draw]

    def _tested(
        self,
        measure: Literal["level", "size"],
        observed: float,
        nulls: Iterator[float],
        unit: float,
    ) -> Evidence:
        """Draw until the answer is clear, after Besag and Clifford (1991)."""
        draws: list[float] = []
        for null in nulls:
            draws.append(float(null))
            if (count := len(draws)) < self.fewest:
                continue
            spread = max(float(np.std(draws, ddof=1)), LEVEL_TOLERANCE * observed, 1e-9)
            deviations = (observed - float(np.mean(draws))) / spread
            highest = observed > max(draws)
            beyond = highest and deviations > -special.stdtrit(count - 1, TAIL)
            if beyond or not highest or deviations < HOPELESS:
                break
        drawn: Drawn = "shuffles" if self.observations is None else "Gaussian clouds"
        levels = observed * unit, max(draws) * unit
        return Evidence(measure, *levels, deviations, count, len(self.nodes), bool(beyond), drawn)


def _form(weights: sparse.csr_array, operator: Operator) -> tuple[sparse.csr_array, np.ndarray]:
    """The matrix that levels are taken in, and its trivial direction, of unit length.

    The Laplacian's low end is set by the least degrees, which every shuffle keeps, so its vectors
    are judged in the walk.
    """
    degrees = weights.sum(axis=1)
    if operator in ("adjacency", "modularity"):
        return weights, degrees / np.linalg.norm(degrees)
    root = np.sqrt(degrees)
    return scaled(weights, 1 / np.where(root > 0, root, 1)), root / np.linalg.norm(root)


def _top_levels(
    weights: sparse.csr_array, operator: Operator, end: int
) -> tuple[np.ndarray, np.ndarray]:
    """The outermost levels at one end, unsigned, and how many nodes take part in each.

    Only the main component counts: strays would all have the level 1.
    """
    count, component = csgraph.connected_components(weights, connection="strong")
    if count > 1:
        main = np.flatnonzero(component == np.bincount(component, np.diff(weights.indptr)).argmax())
        weights = weights[main][:, main]
    matrix, trivial = _form(weights, operator)

    def lifted(vectors: np.ndarray) -> np.ndarray:
        """By 1, since ARPACK's tolerance is relative, and a complete graph's levels are near 0."""
        report("Shuffling the edges")
        image = matrix @ (vectors - np.multiply.outer(trivial, trivial @ vectors))
        return end * (image - np.multiply.outer(trivial, trivial @ image)) + vectors

    if (n := len(trivial)) <= DENSE_NODES:
        top = max(0, n - TOP_VECTORS), n - 1
        values, vectors = linalg.eigh(lifted(np.eye(n)), subset_by_index=top)
    else:
        product = LinearOperator((n, n), lifted, dtype=float)
        values, vectors = eigsh(product, TOP_VECTORS, which="LA", tol=LEVEL_TOLERANCE, rng=0)
    return values[::-1] - 1, 1 / (vectors[:, ::-1] ** 4).sum(axis=0)


def _largest_stray(weights: sparse.csr_array) -> float:
    sizes = np.bincount(csgraph.connected_components(weights, connection="strong")[1])
    return float(np.sort(sizes)[-2]) if len(sizes) > 1 else 0.0
