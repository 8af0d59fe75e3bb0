"""One view of one graph: its settings, and what follows from them, computed on demand."""

import math
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from ..core import limits
from ..core.community.short_walks import ritz_scores
from ..core.errors import InputError
from ..core.explain import with_groups
from ..core.findings import localized
from ..core.findings.comparison import follow
from ..core.graph import Graph
from ..core.lazy import cached_property
from ..core.solving import Solver, leverage
from ..core.sources.source import Source
from ..core.spectral.eigenpairs import Spectrum
from ..core.spectral.operators import Operator
from .figures import arrangement, node_axis, outlines, places
from .state import Page, Query, parse, seed_ids, zoom_ranges
from .storage.cache import CACHE, GRAPH

T = TypeVar("T")
Anchor = tuple[float, int, bool]  # eps, rank and flip

DRAWING_EPS = 0.25  # of the usual coupling, so that groups stand apart in a drawing
LARGE_GRAPH = 50_000  # nodes; above this the page starts with few ranks
RESEMBLANCE = 0.6  # a cosine; at the middle of a crossing of two vectors it is 0.71
MOSTLY_HOSTED = 0.4
HEAVY_ENTRIES = 5_000_000  # nodes times eigenpairs; such solves take turns, to bound memory


@dataclass(frozen=True)
class Lens:
    source: Source
    page: Page
    clustered: bool = False  # give a graph that has no groups its spectral clusters
    anchor: Anchor | None = None
    exported: bool = False  # draw past the zoom too, since a file cannot ask for the rest later

    @classmethod
    def of(cls, query: Query) -> Self:
        return cls(*parse(query))

    def changed(self, **settings: object) -> Self:
        return replace(self, page=self.page.model_copy(update=settings))

    def kept(self, name: Hashable, compute: Callable[[], T]) -> T:
        """A result for this graph. `name` must hold every other setting that it depends on."""
        _ = self.graph  # results are kept only while their graph is
        return CACHE.get(self.owner, name, compute)

    @property
    def owner(self) -> Hashable:
        return (self.source, "clustered") if self.clustered else self.source

    @cached_property
    def graph(self) -> Graph:
        if self.clustered:
            return CACHE.get(
                self.owner, GRAPH, lambda: with_groups(Lens(self.source, self.page).graph)
            )
        return CACHE.get(self.owner, GRAPH, self.source.build)

    @cached_property
    def eps(self) -> float:
        return self.graph.checked_eps(self.page.eps if self.graph.coupled else None)

    @cached_property
    def k(self) -> int:
        """Unless chosen, enough ranks to show the band after the groups' own."""
        if self.page.k is not None:
            return self.page.k
        groups = len(self.graph.partition.names) if self.graph.partition else 0
        if self.graph.n > LARGE_GRAPH:
            return 20
        if 0 < groups <= 35 and self.graph.n < 3000:
            return max(30, 10 * math.ceil(groups / 4))
        return 10 * math.ceil(groups / 7.5) if 75 < groups <= 150 else 100

    @property
    def heavy(self) -> bool:
        return self.graph.n * (self.k + 1) > HEAVY_ENTRIES

    @cached_property
    def spectrum(self) -> Spectrum:
        def solve() -> Spectrum:
            with self.solver() as solver:
                return solver.at(self.eps)

        return self.kept(("spectrum", self.problem, self.eps), solve)

    @property
    def problem(self) -> tuple[int, Operator, float | None]:
        return self.k, self.page.operator, self.page.near

    @contextmanager
    def solver(self) -> Iterator[Solver]:
        graph, name = self.graph, ("solver", self.problem)
        CACHE.require_room(graph.nbytes + 8 * graph.n * min(self.k + 1, graph.n), "k")
        with CACHE.exclusive("heavy solve" if self.heavy else (self.owner, name, "in use")):
            solver = self.kept(
                name, lambda: Solver(graph, self.k, self.page.operator, self.page.near)
            )
            try:
                yield solver
            finally:
                CACHE.put(self.owner, name, solver)

    @cached_property
    def rank(self) -> int:
        """Unless chosen, the transition or, failing that, the first rank that sits on a group."""
        result = self.spectrum
        last = len(result.values) - 1
        if self.page.rank is not None:
            return min(self.page.rank, last)
        if result.near is not None:
            return int(np.abs(result.values - result.near).argmin())
        if result.transition is not None:
            return result.transition
        hosted = localized(result) & (result.group_mass.max(axis=0, initial=0) >= MOSTLY_HOSTED)
        hosted[0] = False
        return int(hosted.argmax()) if hosted.any() else min(1, last)

    @cached_property
    def vector(self) -> np.ndarray:
        return self.spectrum.vectors[:, self.rank] * (-1 if self.page.flip else 1)

    @cached_property
    def leverage(self) -> np.ndarray | None:
        """Where the eigenvalue is repeated, what stands in for the CSL, if it is within reach."""
        result = self.spectrum
        if not result.repeated[self.rank]:
            return None
        with suppress(InputError):
            name = ("leverage", self.problem, self.eps, int(result.eigenspace[self.rank]))
            return self.kept(name, lambda: leverage(result, self.rank))
        return None

    def followed_from(self, eps: float, anchor: Anchor | None = None) -> Self:
        """The rank and sign that continue what these settings showed at another coupling.

        Small steps would carry a vector round an avoided crossing and never across it. So a vector
        is matched with the one at `anchor`, where following began, for as long as it resembles it.
        """
        before = self.changed(eps=eps)
        if self.page.follow == "rank":
            rank, cosine = follow(before.vector, self.spectrum, before.rank)
            return self.changed(rank=rank, flip=cosine < 0)
        for start in filter(None, (anchor, (before.eps, before.rank, before.page.flip))):
            origin = self.changed(**dict(zip(("eps", "rank", "flip"), start, strict=True)))
            rank, cosine = follow(origin.vector, self.spectrum)
            if abs(cosine) >= RESEMBLANCE:
                break
        return replace(self.changed(rank=rank, flip=cosine < 0), anchor=start)

    @cached_property
    def chosen_seeds(self) -> list[int]:
        """Those of the page's seeds that this graph has."""
        ids, found = seed_ids(self.page.seeds), []
        limits.require_within(len(ids), limits.SEEDS, "seeds", "search")
        for name in ids:
            with suppress(InputError):
                found.append(self.graph.node(name))
        return list(dict.fromkeys(found))

    @cached_property
    def seeds(self) -> list[int]:
        """The chosen seeds or, until there are some, an example."""
        return self.chosen_seeds or self.kept("example seeds", lambda: _example_seeds(self.graph))

    @cached_property
    def ritz(self) -> np.ndarray:
        name = ("ritz", self.eps, tuple(self.seeds))
        return self.kept(name, lambda: ritz_scores(self.graph, self.seeds, self.eps))

    @property
    def colour(self) -> str:
        """The attribute that colours the nodes; "none" if there is none."""
        attributes = self.graph.attributes
        if self.page.colour in attributes or self.page.colour == "none":
            return str(self.page.colour)
        return next((name for name, each in attributes.items() if len(each.names) <= 12), "none")

    @cached_property
    def along(self) -> node_axis.NodeAxis:
        graph = self.graph
        low, high = sorted(zoom_ranges(self.page.zoom).get("nodes", [0, graph.n])[:2])
        if low >= graph.n - 0.5:  # left over from a larger graph
            low, high = 0, graph.n
        start = max(0, math.floor(low))
        stop = min(max(start + 1, math.ceil(high) + 1), graph.n)
        order = self.kept("order", lambda: arrangement.node_order(graph))
        colours = self.kept(
            ("colours", self.colour),
            lambda: node_axis.colouring(graph.n, graph.attributes.get(self.colour)),
        )
        if self.exported:
            return node_axis.NodeAxis(graph, order, colours, 0, graph.n, (start, stop))
        return node_axis.NodeAxis(graph, order, colours, start, stop)

    @property
    def drawings(self) -> list[str]:
        """The ways in which this graph's nodes can be drawn, the default first."""
        graph = self.graph
        placed = "map" if graph.counties else "scatter" if graph.coordinates is not None else None
        linked = "graph" if arrangement.drawable(graph) else None
        return [way for way in (placed, "trace", linked) if way]

    @property
    def drawing(self) -> str:
        return self.page.drawing if self.page.drawing in self.drawings else self.drawings[0]

    def places(self, drawing: str) -> places.Places:
        graph = self.graph

        def place() -> places.Places:
            if drawing == "map":
                counties = outlines.county_shapes(graph)
                return places.Places(counties.centres, counties)
            if drawing == "scatter" and graph.coordinates is not None:
                return places.Places(graph.coordinates)
            weights = graph.weights(DRAWING_EPS * (graph.default_eps or 1))
            positions = arrangement.node_link_positions(weights)
            return places.Places(positions, edges=places.drawn_edges(weights, positions))

        return self.kept(("places", drawing), place)


def _example_seeds(graph: Graph) -> list[int]:
    connected = graph.degrees(1.0) > 0
    for members in graph.communities[len(graph.communities) // 2 :]:
        if len(usable := members[connected[members]]) >= 5:
            return [int(usable[len(usable) // 3]), int(usable[2 * len(usable) // 3])]
    usable = np.flatnonzero(connected)
    return [int(usable[len(usable) // 2])]
