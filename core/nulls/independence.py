"""The null for correlations: variables that share one common signal, and nothing else.

Correlations of a limited number of observations have slow modes even where the variables are
independent. So it is the observations that are drawn, and their correlations are computed afresh.
"""

from collections.abc import Iterator

import numpy as np
from scipy import linalg, sparse, special

from ..graph import Graph
from ..lazy import cached_property
from ..origins import Correlations
from .protocol import Null

MOST_OBSERVATIONS = 5_000  # More would only make the null milder, and slower to draw.
ESTIMATED_FROM = 1_000  # The number of observations is estimated from this many variables.
ROUNDING = 1e-3  # A smaller eigenvalue of a correlation matrix counts as zero.


class Independence(Null):
    name = "correlations"
    title = "unrelated variables"
    drawn = "tables of independent variables"
    keeps = "the number of observations and the mean correlation"
    resampled = "the observations drawn again"
    strictness = 5

    @classmethod
    def applies(cls, graph: Graph) -> bool:
        return graph.correlations is not None

    @property
    def given(self) -> Correlations:
        assert self.graph.correlations is not None
        return self.graph.correlations

    @cached_property
    def matrix(self) -> np.ndarray:
        return self.given.matrix[np.ix_(self.nodes, self.nodes)]

    @cached_property
    def weights(self) -> sparse.csr_array:
        return self._as_weights(self.matrix)

    def surrogates(self, random: np.random.Generator) -> Iterator[sparse.csr_array]:
        n = len(self.nodes)
        common = float(np.clip((self.matrix.sum() - n) / max(n * (n - 1), 1), 0, 1))
        while True:
            own = self._independent(random)
            shared = random.normal(size=(len(own), 1))
            yield self._of_table(np.sqrt(1 - common) * own + np.sqrt(common) * shared)

    def resample(self, random: np.random.Generator) -> sparse.csr_array:
        if (samples := self.given.samples) is not None:
            rows = random.integers(len(samples), size=len(samples))
            return self._of_table(samples[np.ix_(rows, self.nodes)])
        values, vectors = np.linalg.eigh(self.matrix)
        normal = random.normal(size=(self._observations, len(values)))
        return self._of_table(normal @ (vectors * np.sqrt(values.clip(0))).T)

    def _independent(self, random: np.random.Generator) -> np.ndarray:
        """Independent columns of unit variance.

        If the observations were given, each column is shifted by a random number of rows. That
        keeps the autocorrelation of a time series.
        """
        if (samples := self.given.samples) is None:
            return random.normal(size=(self._observations, len(self.nodes)))
        rows = np.arange(len(samples))[:, None] + random.integers(
            len(samples), size=len(self.nodes)
        )
        return _standardized(samples[rows % len(samples), self.nodes])

    @cached_property
    def _observations(self) -> int:
        """Estimate how many observations gave a bare matrix, from its rank or its entries' spread.

        Structure widens that spread, so this errs towards fewer, and towards a stricter null.
        """
        matrix = self.given.matrix[:ESTIMATED_FROM, :ESTIMATED_FROM]
        fisher = np.arctanh(matrix[np.triu_indices(len(matrix), 1)].clip(-0.999, 0.999))
        spread = np.median(np.abs(fisher - np.median(fisher))) / special.ndtri(0.75)
        rank = int(np.sum(linalg.eigvalsh(matrix) > ROUNDING))
        by_spread = 3 + 1 / max(spread**2, 1 / MOST_OBSERVATIONS)
        return int(max(3, rank + 1) if 2 * rank < len(matrix) else by_spread)

    def _of_table(self, table: np.ndarray) -> sparse.csr_array:
        scores = _standardized(table)
        return self._as_weights(scores.T @ scores / len(table))

    def _as_weights(self, matrix: np.ndarray) -> sparse.csr_array:
        treated = {"drop": matrix.clip(0), "absolute": np.abs(matrix)}
        return sparse.csr_array(
            treated.get(self.given.negatives, matrix) * ~np.eye(len(matrix), dtype=bool)
        )


def _standardized(table: np.ndarray) -> np.ndarray:
    spreads = table.std(axis=0)
    return (table - table.mean(axis=0)) / np.where(spreads > 0, spreads, 1)
