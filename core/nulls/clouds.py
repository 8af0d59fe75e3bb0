"""The null for observations: one cloud with the data's correlations, joined by the same recipe.

Neighbours of neighbours are near, so any cloud has slow modes that shuffled edges lack. The cloud
is a Gaussian copula. Its margins have the data's skew and tails but a single hump, since a margin
with two humps would carry its cluster into the null.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy import linalg, sparse, special

from ..graph import Graph
from ..lazy import cached_property
from ..neighbours import centred, joined
from .protocol import Null

# A margin is fitted to its middle nine tenths, so that a few far points cannot widen it.
FITTED_QUANTILES = np.linspace(0.05, 0.95, 37)
# Each tail's exponent in a generalized lambda distribution: 1 is a uniform's end, 0.135 is close
# to a normal's, 0 is exponential, and less is heavier. All their pairs have one hump.
TAILS = np.array([-0.7, -0.5, -0.35, -0.2, -0.1, 0, 0.07, 0.135, 0.2, 0.3, 0.45, 0.7, 1])
STEEP = 4  # This exponent lets a density peak at its very end, as that of counts does.
SHAPES = np.array(
    [*product(TAILS, TAILS), *product(TAILS, [STEEP]), *product([STEEP], TAILS)], dtype=float
)
DROPPED_ROWS = 0.1


class Clouds(Null):
    name = "clouds"
    title = "a single cloud"
    drawn = "single clouds of points"
    keeps = "the features' correlations, skew and tails"
    resampled = f"{DROPPED_ROWS:.0%} of the rows left out"
    strictness = 4
    fewest_nodes = 20

    @classmethod
    def applies(cls, graph: Graph) -> bool:
        return graph.features is not None and graph.features.neighbours is not None

    @cached_property
    def points(self) -> np.ndarray:
        """These nodes' rows, scaled as in the whole table, where their neighbours were found."""
        features = self.graph.features
        assert features is not None
        return centred(features.values.toarray(), features.standardized)[self.nodes]

    @cached_property
    def weights(self) -> sparse.csr_array:
        return self._joined(self.points)

    def surrogates(self, random: np.random.Generator) -> Iterator[sparse.csr_array]:
        points = self.points[:, np.ptp(self.points, axis=0) > 0]
        if not points.size:
            points = self.points
        margins, mixing = _Margins(points), _correlation_root(points)
        while True:
            normal = random.normal(size=(len(points), len(mixing))) @ mixing
            yield self._joined(margins.at(special.ndtr(normal)))

    def resample(self, random: np.random.Generator) -> sparse.csr_array:
        """Rows are left out and not drawn twice, since a row's copy would be its neighbour."""
        n = len(self.nodes)
        kept = np.sort(random.permutation(n)[int(DROPPED_ROWS * n) :])
        among = self._joined(self.points[kept]).tocoo()
        return sparse.csr_array((among.data, (kept[among.row], kept[among.col])), (n, n))

    def _joined(self, points: np.ndarray) -> sparse.csr_array:
        assert self.graph.features is not None and self.graph.features.neighbours is not None
        return joined(points, min(self.graph.features.neighbours, len(points) - 1), len(points))


class _Margins:
    """For each column, the distribution among `SHAPES` whose quantiles fit it best."""

    def __init__(self, points: np.ndarray) -> None:
        observed = np.quantile(points, FITTED_QUANTILES, axis=0)
        curves = _quantiles(FITTED_QUANTILES[:, None], *SHAPES.T)
        curve_means = curves.mean(axis=0)
        lengths = np.linalg.norm(curves - curve_means, axis=0)
        fits = ((curves - curve_means) / lengths).T @ observed
        best = fits.argmax(axis=0)
        self.shapes = SHAPES[best].T
        self.scales = fits.max(axis=0) / lengths[best]
        self.shifts = observed.mean(axis=0) - self.scales * curve_means[best]
        # Counts and ratings tie, and ties alone make clumps. Such a column keeps its own values.
        self.ordered = np.sort(points, axis=0)
        self.tied = 2 * np.count_nonzero(np.diff(self.ordered, axis=0), axis=0) < len(points)

    def at(self, shares: np.ndarray) -> np.ndarray:
        """The values, (rows, columns), that these shares of each distribution lie below."""
        shares = shares.clip(1e-9, 1 - 1e-9)
        values = self.shifts + self.scales * _quantiles(shares, *self.shapes)
        own = np.take_along_axis(self.ordered, (shares * len(self.ordered)).astype(int), axis=0)
        # A fitted tail may run far past the data's range, and its outliers would clump.
        return np.where(
            self.tied | (values < self.ordered[0]) | (values > self.ordered[-1]), own, values
        )


def _quantiles(shares: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return special.boxcox(shares, low) - special.boxcox(1 - shares, high)


def _correlation_root(points: np.ndarray) -> np.ndarray:
    """A matrix R such that independent normals times R correlate as the columns' ranks do."""
    from scipy.stats import rankdata

    scores = special.ndtri((rankdata(points, axis=0) - 0.5) / len(points))
    scores -= scores.mean(axis=0)
    scores /= np.maximum(np.linalg.norm(scores, axis=0), 1e-300)
    return linalg.qr(scores, mode="economic")[1]
