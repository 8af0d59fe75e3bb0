"""The TwoLevel model of Cucuringu and Mahoney: beads, H, strung on a scaffold, N."""

import math
import re
from collections.abc import Mapping
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import field_validator

from .. import limits
from ..errors import InputError
from ..graph import Graph
from ..settings import setting
from .draws import in_square, in_triangle, marks_below
from .networks import unweighted
from .source import Preset, Source

MAX_BEADS = 10_000
MAX_BEAD_PAIRS = 500_000
SMALLEST_GROWING_BEAD = 0.25  # of the largest; the Senate grew from 26 seats to 100

Edges = list[tuple[np.ndarray, np.ndarray]]


class TwoLevel(Source):
    name = "twolevel"
    title = "TwoLevel model"
    credit = "Model: Cucuringu and Mahoney, Localization on low-order eigenvectors of data matrices"
    presets: ClassVar[Mapping[str, Preset]] = {
        "path": Preset("Fig. 8: path of 2-modules", {}),
        "unstructured": Preset(
            "Fig. 9: 2-modules with no path",
            {"scaffold": "unstructured", "link_density": 0.02},
        ),
        "random-beads": Preset(
            "Fig. 10: path of random graphs",
            {"beads": "EEEEE", "e_density": 0.2, "link_density": 0.01},
        ),
        "EE2E2": Preset("Fig. 11: EE2E2", {"beads": "EE2E2"}),
        "22E2E": Preset("Fig. 12: 22E2E", {"beads": "22E2E"}),
        "grid": Preset(
            "Control: 20 x 25 grid",
            {"beads": "E", "count": 500, "size": 1, "scaffold": "grid", "links": "matched"},
        ),
        "gnp": Preset("Control: G(500, 0.1)", {"beads": "E", "size": 500, "e_density": 0.1}),
        "identical": Preset("Identical beads", {"identical": True, "links": "matched"}),
        "senate-model": Preset(
            "A model of the Senate: 41 beads",
            {"beads": "2", "count": 41, "p2": 0.6, "polarization": 0.7, "links": "matched"},
        ),
    }

    beads: str = setting(
        "22222",
        "Bead pattern",
        clears=("count",),
    )
    count: int | None = setting(None, "Number of beads", 1, MAX_BEADS, slider=(1, 50, 1))
    size: int = setting(100, "Bead size", 1, limits.NODES, slider=(10, 300, 2))
    p1: float = setting(0.8, "Within modules, p1", 0, 1)
    p2: float = setting(0.2, "Across modules, p2", 0, 1)
    e_density: float = setting(0.5, "Density of E beads", 0, 1)
    link_density: float = setting(0.05, "Link density", 0, 1, slider=(0, 0.25, 0.002))
    scaffold: Literal["path", "ring", "grid", "unstructured"] = setting(
        "path", "Scaffold", choices={"grid": "2-D grid"}
    )
    links: Literal["random", "matched"] = setting(
        "random", "Links", choices={"matched": "node to node"}
    )
    polarization: float = setting(0.0, "Rise in polarization", 0, 1)
    identical: bool = setting(False, "Identical beads")
    growing: bool = setting(False, "Growing beads")
    seed: int = setting(0, "Random seed", 0, 2**32, slider=(0, 100, 1))

    @field_validator("beads")
    @classmethod
    def _pattern_is_readable(cls, beads: str) -> str:
        if not re.fullmatch(r"[E1-9]+", pattern := beads.strip().upper()):
            raise InputError("Write each bead as E, or as its number of modules: EE2E2.")
        limits.require_within(len(pattern), MAX_BEADS, "beads")
        return pattern

    @property
    def pattern(self) -> str:
        """One character for each bead."""
        count = self.count or len(self.beads)
        return (self.beads * math.ceil(count / len(self.beads)))[:count]

    def shown(self, name: str) -> Any:
        return len(self.pattern) if name == "count" else super().shown(name)

    def applies(self, name: str) -> bool:
        kinds = set(self.pattern) if self.size > 1 else set()
        several = len(self.pattern) > 1
        return {
            "p1": bool(kinds - {"E"}),
            "p2": bool(kinds - {"E", "1"}),
            "polarization": several and bool(kinds - {"E", "1"}),
            "e_density": "E" in kinds,
            "link_density": several and self.links == "random",
            **dict.fromkeys(("scaffold", "links", "identical", "growing"), several),
        }.get(name, True)

    def build(self) -> Graph:
        beads = _Beads(self)
        joined = _scaffold(self.scaffold, len(beads.sizes))
        _require_within_limits(self, beads, joined)
        grouped = len(beads.sizes) > 1 and self.size > 1
        bead = np.repeat(np.arange(len(beads.sizes)), beads.sizes)
        names = np.array([f"bead {b + 1}" for b in range(len(beads.sizes))], dtype=object)
        turn = np.concatenate([np.arange(size) for size in beads.sizes])
        module = np.empty(beads.n, dtype=np.int64)
        module[beads.node(bead, turn)] = turn % beads.modules[bead]
        module_names = np.array(["", *(f"module {m}" for m in range(1, 10))], dtype=object)
        module_of = module_names[np.where(beads.modules[bead] > 1, module + 1, 0)]
        starts = np.flatnonzero(np.diff(bead * 10 + module)) + 1
        return Graph.from_matrix(
            unweighted(_pairs(_edges_within(self, beads)), beads.n),
            unweighted(_pairs(_edges_between(self, beads, joined)), beads.n),
            groups=names[bead] if grouped else None,
            attributes={"module": module_of} if beads.modules.max() > 1 else None,
            communities=tuple(np.split(np.arange(beads.n), starts)) if grouped else (),
            coordinates=np.column_stack(np.divmod(bead, _grid_width(beads.n))[::-1]).astype(float)
            if self.size == 1 and self.scaffold == "grid"
            else None,
            group_noun="bead",
            group_ticks=tuple(name.removeprefix("bead ") for name in names) if grouped else None,
        )


class _Beads:
    """The beads' sizes and modules, and where each of their nodes comes in the graph.

    A bead deals its nodes to its modules in turn, as cards are dealt. So a node keeps its module
    when the bead grows. A node's `turn` is its position in that dealing.
    """

    def __init__(self, model: TwoLevel) -> None:
        self.plain = np.array([kind == "E" for kind in model.pattern])
        self.modules = np.array([1 if kind == "E" else int(kind) for kind in model.pattern])
        # This rises from 0 at the first bead to 1 at the last. A single bead counts as the last.
        self.along = np.linspace(1, 0, len(self.modules))[::-1]
        smallest = SMALLEST_GROWING_BEAD if model.growing else 1
        sizes = model.size * (smallest + (1 - smallest) * self.along)
        self.sizes = np.maximum(1, np.rint(sizes)).astype(np.int64)
        self.first = np.cumsum(self.sizes) - self.sizes
        self.n = int(self.sizes.sum())

    def node(self, bead: np.ndarray, turn: np.ndarray) -> np.ndarray:
        """The index of a bead's `turn`-th node in the graph, which lists modules in order."""
        modules = self.modules[bead]
        place, module = np.divmod(turn, modules)
        each, spare = np.divmod(self.sizes[bead], modules)
        before = module * each + np.minimum(module, spare)
        return (self.first[bead] + before + place).astype(np.int32)


def _scaffold(kind: str, count: int) -> np.ndarray:
    """The joined beads (a, b) with a < b, shape (2, pairs)."""
    bead = np.arange(count)
    if kind == "unstructured":
        limits.require_within(math.comb(count, 2), MAX_BEAD_PAIRS, "pairs of beads", "scaffold")
        return np.array(np.triu_indices(count, 1))
    neighbours = np.array([bead[:-1], bead[1:]])
    if kind == "ring" and count > 2:
        return np.column_stack([neighbours, (0, count - 1)])
    if kind == "grid":
        width = _grid_width(count)
        across = neighbours[:, bead[1:] % width > 0]
        return np.hstack([across, [bead[:-width], bead[width:]]])
    return neighbours


def _grid_width(count: int) -> int:
    """The width of a nearly square grid of `count` beads. One that fills every row is preferred."""
    side = math.ceil(math.sqrt(count))
    return next((w for w in range(side, min(int(1.5 * side) + 1, count)) if count % w == 0), side)


def _require_within_limits(model: TwoLevel, beads: _Beads, joined: np.ndarray) -> None:
    limits.require_within(beads.n, limits.NODES, "nodes", "size")
    per_link = model.size**2 * model.link_density if model.links == "random" else model.size
    per_bead = math.comb(model.size, 2) * np.where(
        beads.plain, model.e_density, max(model.p1, model.p2)
    )
    candidates = per_bead.sum() + joined.shape[1] * per_link
    limits.require_within(candidates, limits.EDGES, "edges", "size")


def _edges_within(model: TwoLevel, beads: _Beads) -> Edges:
    inside = np.where(beads.plain, model.e_density, model.p1)
    across = model.p2 * (1 - model.polarization * beads.along)
    pairs = math.comb(model.size, 2)
    edges = []
    for chosen, most in (
        (np.flatnonzero(beads.plain), model.e_density),
        (np.flatnonzero(~beads.plain), max(model.p1, model.p2)),
    ):
        keys = np.zeros_like(chosen) if model.identical else chosen
        for block, pair, mark in marks_below(most, keys, pairs, model.seed):
            bead, (i, j) = chosen[block], in_triangle(pair)
            density = np.where((j - i) % beads.modules[bead] == 0, inside[bead], across[bead])
            kept = (mark < density) & (j < beads.sizes[bead])
            edges.append((beads.node(bead[kept], i[kept]), beads.node(bead[kept], j[kept])))
    return edges


def _edges_between(model: TwoLevel, beads: _Beads, joined: np.ndarray) -> Edges:
    def linking(link: np.ndarray, i: np.ndarray, j: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        a, b = joined[:, link]
        kept = (i < beads.sizes[a]) & (j < beads.sizes[b])
        return beads.node(a[kept], i[kept]), beads.node(b[kept], j[kept])

    if model.links == "matched":
        link, turn = np.divmod(np.arange(joined.shape[1] * model.size), model.size)
        return [linking(link, turn, turn)]
    # Each pair of beads gets a key of its own, which is larger than that of any single bead.
    keys = joined[1] * MAX_BEADS + joined[0]
    marks = marks_below(model.link_density, keys, model.size**2, model.seed)
    return [linking(link, *in_square(pair)) for link, pair, _ in marks]


def _pairs(edges: Edges) -> np.ndarray:
    return np.hstack([np.empty((2, 0), np.int32), *edges]).T
