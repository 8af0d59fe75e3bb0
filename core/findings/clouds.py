"""The null for observations: one Gaussian cloud, joined by the same recipe.

Neighbours of neighbours are near, so any cloud has slow modes that shuffled edges lack. The cloud
takes the points' own covariance, as in SigClust (Liu, Hayes, Nobel and Marron, 2008).
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ..neighbours import joined


def clouds(points: np.ndarray, neighbours: int, seed: int) -> Iterator[sparse.csr_array]:
    """Neighbour graphs of as many points as these, (rows, features), without end."""
    spreads = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    n, random = len(points), np.random.default_rng(seed)
    while True:
        yield joined(random.normal(size=(n, len(spreads))) * spreads, min(neighbours, n - 1), n)
