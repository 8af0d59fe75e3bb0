"""Lattices with a known transition. H holds the energies, N the links, and eps is the hopping."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from scipy import sparse

from .. import limits
from ..graph import Graph
from ..settings import setting
from .source import Preset, Source

GOLDEN = (5**0.5 - 1) / 2
# With a phase of 0 the ring would be its own mirror image, and each vector would sit on two places.
PHASE = 0.3
WAVES_TRIED = 50  # on each side of the golden share of n
LAYER_GAP = 1.5  # between the layers of a cube as it is drawn, in sites


@dataclass(frozen=True)
class Lattice:
    dimensions: int
    size: int  # the sites along a side, unless chosen
    eps: float  # the hopping that it opens with, at which its vectors are localized
    # The default values of a sweep over eps and size, which shows how localization depends on size.
    couplings: str
    sizes: str


LATTICES = {
    "cube": Lattice(3, 10, 0.03, "0.02:0.125:9:log", "5,7,10"),
    "square": Lattice(2, 30, 0.08, "0.05:0.8:7:log", "10,20,30"),
    "chain": Lattice(1, 500, 0.3, "0.1:10:7:log", "100,300,900"),
    "quasiperiodic": Lattice(1, 610, 0.4, "0.35:0.65:7", "144,233,610"),
}


class Anderson(Source):
    """Anderson's energies are uniform on (-1/2, 1/2). Aubry and André's follow a cosine."""

    name = "anderson"
    title = "Anderson model"
    credit = "Models: Anderson, on a chain, a square and a cube; Aubry and André, on a ring"
    presets: ClassVar[Mapping[str, Preset]] = {
        "cube": Preset("Cube: a transition near ε = 0.06", {}),
        "square": Preset("Square", {"lattice": "square"}),
        "chain": Preset("Chain", {"lattice": "chain"}),
        "quasiperiodic": Preset("Aubry-André ring: at ε = 0.5", {"lattice": "quasiperiodic"}),
    }

    lattice: Literal["cube", "square", "chain", "quasiperiodic"] = setting(
        "cube",
        "Lattice",
        choices={"quasiperiodic": "quasiperiodic ring"},
        clears=("size", "eps", "near"),
    )
    size: int | None = setting(None, "Sites along a side", 3, limits.NODES, slider=None)
    seed: int = setting(0, "Random seed", 0, 2**32, slider=(0, 100, 1))

    @property
    def side(self) -> int:
        return self.size or LATTICES[self.lattice].size

    def shown(self, name: str) -> Any:
        return self.side if name == "size" else super().shown(name)

    def build(self) -> Graph:
        lattice = LATTICES[self.lattice]
        n = self.side**lattice.dimensions
        limits.require_within(n, limits.NODES, "nodes", "size")
        sites = np.arange(n).reshape([self.side] * lattice.dimensions)
        starts = np.tile(sites.ravel(), sites.ndim)
        ends = np.concatenate([np.roll(sites, -1, axis).ravel() for axis in range(sites.ndim)])
        # The chain has two ends. The other lattices wrap around, and so have no surface.
        if self.lattice == "chain":
            starts, ends = starts[:-1], ends[:-1]
        links = sparse.csr_array((np.ones(len(starts)), (starts, ends)), (n, n))
        return Graph.from_matrix(
            sparse.diags_array(self._energies(n)),
            links + links.T,
            signed=True,
            default_eps=lattice.eps,
            coordinates=_laid_flat(self.side, n) if sites.ndim > 1 else None,
            layout=sites.ndim > 2,
            notes=["The cube is drawn as its layers, side by side."] * (sites.ndim > 2),
        )

    def _energies(self, n: int) -> np.ndarray:
        if self.lattice != "quasiperiodic":
            return np.random.default_rng(self.seed).uniform(-0.5, 0.5, n)
        # The cosine must make a whole number of waves around the ring. If that number shares no
        # factor with n, the pattern of energies does not repeat within the ring.
        nearby = range(max(1, round(GOLDEN * n) - WAVES_TRIED), round(GOLDEN * n) + WAVES_TRIED)
        waves = min((m for m in nearby if math.gcd(m, n) == 1), key=lambda m: abs(m - GOLDEN * n))
        return np.cos(2 * np.pi * (waves * np.arange(n) % n) / n + PHASE + self.seed)


def _laid_flat(side: int, n: int) -> np.ndarray:
    """Coordinates, (n, 2), that show a lattice's square layers side by side with gaps between."""
    layer, row, column = np.unravel_index(np.arange(n), (n // side**2, side, side))
    down, across = np.divmod(layer, math.ceil((2 * n // side**2) ** 0.5))
    return np.column_stack([across * (side + LAYER_GAP) + column, -down * (side + LAYER_GAP) - row])
