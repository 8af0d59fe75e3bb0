"""Lattices with a known transition: H holds the sites' energies, N their links, eps the hopping."""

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
PHASE = 0.3  # at 0 the ring is its own mirror image, and each vector sits on two places


@dataclass(frozen=True)
class Lattice:
    dimensions: int
    size: int  # the sites along a side, unless chosen
    eps: float  # the hopping that it opens with, at which its vectors are localized
    couplings: str  # these and `sizes` make a sweep that shows what size does
    sizes: str


LATTICES = {
    "cube": Lattice(3, 10, 0.03, "0.02:0.125:9:log", "5,7,10"),
    "square": Lattice(2, 30, 0.08, "0.05:0.8:7:log", "10,20,30"),
    "chain": Lattice(1, 500, 0.3, "0.1:10:7:log", "100,300,900"),
    "quasiperiodic": Lattice(1, 610, 0.4, "0.35:0.65:7", "144,233,610"),
}


class Anderson(Source):
    """Anderson's model has energies drawn evenly from -1/2 to 1/2; Aubry and Andre's, a cosine."""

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
        if self.lattice == "chain":  # the others close on themselves, and so have no surface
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
        # A whole number of waves closes the ring. With no factor of n, they never repeat on it.
        nearby = range(max(1, round(GOLDEN * n) - 50), round(GOLDEN * n) + 50)
        waves = min((m for m in nearby if math.gcd(m, n) == 1), key=lambda m: abs(m - GOLDEN * n))
        return np.cos(2 * np.pi * (waves * np.arange(n) % n) / n + PHASE + self.seed)


def _laid_flat(side: int, n: int) -> np.ndarray:
    """Each site's place, (n, 2), with the square layers in rows and a gap between them."""
    layer, row, column = np.unravel_index(np.arange(n), (n // side**2, side, side))
    down, across = np.divmod(layer, math.ceil((2 * n // side**2) ** 0.5))
    return np.column_stack([across * (side + 1.5) + column, -down * (side + 1.5) - row])
