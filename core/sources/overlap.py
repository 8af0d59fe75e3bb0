"""A small block model whose communities overlap: `A ~ S diag(beta) S^T`."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from ..errors import InputError
from ..graph import Graph
from ..settings import setting
from .source import Preset, Source


class Overlap(Source):
    """Communities in a row, each larger than the last and sharing nodes with the next."""

    name = "overlap"
    title = "Overlapping blocks"
    credit = "Model: Bindel, Communities, Spectral Clustering, and Random Walks"
    presets: ClassVar[Mapping[str, Preset]] = {
        "sampled": Preset("Random edges", {}),
        "exact": Preset("Exact: S diag(beta) S^T", {"exact": True}),
    }

    count: int = setting(3, "Communities", 2, 10)
    size: int = setting(40, "Size of the first", 3, 200)
    growth: int = setting(10, "Each is larger by", 0, 20)
    shared: int = setting(8, "Nodes shared with the next", 0, 99, slider=(0, 30, 1))
    density: float = setting(0.5, "Density in a community, beta", 0.05, 1)
    noise: float = setting(0.01, "Density elsewhere", 0, 1, slider=(0, 0.2, 0.005))
    exact: bool = setting(False, "Exact")
    seed: int = setting(0, "Random seed", 0, 2**32, slider=(0, 100, 1))

    def applies(self, name: str) -> bool:
        return not (self.exact and name in ("noise", "seed"))

    def build(self) -> Graph:
        if 2 * self.shared >= self.size:
            raise InputError(
                f"Each community needs a node of its own: share at most {(self.size - 1) // 2}.",
                "shared",
            )
        sizes = self.size + self.growth * np.arange(self.count)
        ends = np.cumsum(sizes - self.shared) + self.shared
        nodes = np.arange(ends[-1])[:, None]
        member = (ends - sizes <= nodes) & (nodes < ends)
        weights = self.density * member @ member.T
        if not self.exact:
            draws = np.random.default_rng(self.seed).random(weights.shape)
            upper = np.triu(draws < np.where(weights > 0, weights, self.noise), 1)
            weights = upper | upper.T
        return Graph.from_matrix(
            weights,
            attributes={"community": [" and ".join(map(str, r.nonzero()[0] + 1)) for r in member]},
            communities=tuple(np.flatnonzero(column) for column in member.T),
        )
