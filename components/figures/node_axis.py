"""Figures with the nodes along the x axis: the trace, the CSL bars, scores and the spy plot."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import islice

import numpy as np

from ...core.findings import group_phrase
from ...core.graph import Graph, Partition
from ...core.lazy import cached_property
from . import marks
from .marks import TICK_LETTERS, Figure, Trace

MOST_POINTS = 5_000
EDGE_ROOM = 0.008  # of the axis, so that a small host at either end is not cut in half
MOST_TICKS = 11
NAMED_NODES = 40  # with so few nodes in view, and no groups, each node gets a tick
FEW_GROUPS = 8  # so few groups all get a tick, and need no label in the plot
MOST_BANDS = 250
SPY_LETTERS = 5  # longer ticks are left off the spy plot's y axis
SPY_CELLS = 250
SPY_CONTRAST = 0.28  # weights are raised to this power, so that sparse links show too
NAMED_COLOURS = {"Democrat": marks.BLUE, "Republican": marks.ORANGE}
UNNAMED_CLASSES = ("other", "none", "")
LAST_KEY = 1001  # Plotly orders a legend by rank, which is 1000 by default


@dataclass(frozen=True, eq=False)
class Colouring:
    """Node i has the colour and legend name `classes[codes[i]]`.

    The classes are painted in their order, so grey comes first and never hides a colour.
    """

    classes: tuple[tuple[str, str | None], ...]
    codes: np.ndarray

    def traces(
        self,
        mark: Callable[..., Trace],
        nodes: np.ndarray,
        x: np.ndarray,
        y: np.ndarray,
        legend: bool,
    ) -> list[Trace]:
        """`mark(x, y, colour, ...)` for the nodes of each colour. The arrays run over `nodes`."""
        codes = self.codes[nodes]
        traces = []
        for code, (colour, name) in enumerate(self.classes):
            if (chosen := codes == code).any():
                about = {"name": name if legend else None, **marks.on_nodes(nodes[chosen])}
                last_in_legend = {"legendrank": LAST_KEY} if colour == marks.GREY else {}
                traces.append(mark(x[chosen], y[chosen], colour, **about, **last_in_legend))
        return traces

    def dots(
        self, nodes: np.ndarray, x: np.ndarray, y: np.ndarray, size: float, legend: bool = True
    ) -> list[Trace]:
        return self.traces(partial(marks.dots, size=size), nodes, x, y, legend)


def colouring(n: int, attribute: Partition | None, subjects: Sequence[int] = ()) -> Colouring:
    """Colours for the largest classes of an attribute, and grey for the rest.

    `subjects` are the codes of the classes that the page is speaking of. One that is too small for
    a colour takes that of the smallest class that has one, so the other classes keep theirs.
    """
    if attribute is None:
        return Colouring(((marks.BLUE, None),), np.zeros(n, np.int8))
    names = attribute.names
    by_size = np.argsort(-attribute.sizes, kind="stable").tolist()
    named = (code for code in by_size if names[code] not in UNNAMED_CLASSES)
    largest = list(islice(named, len(marks.CLASS_COLOURS)))
    reserved = {NAMED_COLOURS.get(names[code]) for code in largest}
    free = (colour for colour in marks.CLASS_COLOURS if colour not in reserved)
    colour_of = {
        code: NAMED_COLOURS.get(names[code]) or next(free)
        for code in sorted(largest, key=names.__getitem__)
    }
    giving_way = [code for code in largest if code not in subjects]
    for code in subjects:
        if code not in colour_of and names[code] not in UNNAMED_CLASSES and giving_way:
            colour_of[code] = colour_of.pop(giving_way.pop())
    coloured = sorted(colour_of, key=names.__getitem__)
    recoded = np.zeros(len(names), np.int8)
    recoded[coloured] = 1 + np.arange(len(coloured))
    classes = [(colour_of[code], names[code]) for code in coloured]
    only_unnamed_are_grey = len(names) == len(coloured) + 1 and "" in names
    grey = (marks.GREY, "none" if only_unnamed_are_grey else "other")
    return Colouring((grey, *classes), recoded[attribute.codes])


@dataclass(frozen=True, eq=False)
class NodeAxis:
    """The nodes in drawing order, of which the positions `start` to `stop` are in view."""

    graph: Graph
    order: np.ndarray
    colours: Colouring
    start: int
    stop: int
    closer: tuple[int, int] | None = None  # an exported file's zoom, where all detail is kept

    @cached_property
    def position(self) -> np.ndarray:
        """Each node's position on the axis."""
        position = np.empty(self.graph.n, np.int32)
        position[self.order] = np.arange(self.graph.n)
        return position

    @property
    def dot_size(self) -> float:
        shown = self.stop - self.start
        return 7 if shown <= 150 else 4 if shown <= 1500 else 3

    def axis(self, titled: bool = False) -> marks.Axis:
        graph, ticks = self.graph, self._group_ticks()
        title = "nodes, in drawing order" if ticks is None else f"nodes by {graph.group_noun}"
        if ticks is None and self.stop - self.start <= NAMED_NODES:
            names = (graph.labels[node] for node in self.order[self.start : self.stop])
            ticks = {at: marks.short(name, 6) for at, name in enumerate(names, self.start)}
        room = max(0.5, EDGE_ROOM * graph.n)
        # A group's name can be wider than the group, so a stroke shows which one it names.
        strokes = {"ticks": "outside", "ticklen": 3, "tickcolor": marks.GREY} if ticks else {}
        return marks.axis(
            title if titled else "", -room, graph.n - 1 + room, ticks=ticks, showgrid=False
        ) | {"zeroline": False, "tickangle": 0, "meta": title, **strokes}

    def bands(self, low: float, high: float) -> list[Trace]:
        """Every other group, shaded."""
        if (groups := self._groups_in_view) is None or len(groups[0]) > MOST_BANDS:
            return []
        code, centre, size = groups
        odd = code % 2 == 1
        height = np.full(odd.sum(), high - low)
        return [marks.bars(centre[odd], height, marks.FAINT, size[odd], low or -1e-12)]

    def points(self, values: np.ndarray, most: int = MOST_POINTS) -> np.ndarray:
        """The positions to draw: all in view, or the highest and lowest of each stretch."""
        spans = filter(None, {(self.start, self.stop), self.closer})
        return reduce(np.union1d, (a + thinned(values[self.order[a:b]], most) for a, b in spans))

    def sample(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The nodes to draw, their positions and their values."""
        positions = self.points(values)
        return self.order[positions], positions, values[self.order[positions]]

    def dots(self, values: np.ndarray, legend: bool = False) -> list[Trace]:
        return self.colours.dots(*self.sample(values), self.dot_size, legend)

    def group_label(self, node: int, top: float) -> list[Trace]:
        """The name of a node's group, beside it, where groups are too many for a tick each."""
        groups, position = self.graph.partition, self.position[node]
        if groups is None or len(groups.names) <= FEW_GROUPS:
            return []
        code, on_right = groups.codes[node], 2 * position < self.start + self.stop
        edge = groups.sizes[: code + 1 if on_right else code].sum()
        side = "bottom right" if on_right else "bottom left"
        name = marks.short(group_phrase(self.graph, groups.names[code]).removeprefix("the "), 30)
        # The name stands over other groups, so an arrow points to its own.
        return [marks.words([edge], [top], [f"◂ {name}" if on_right else f"{name} ▸"], side)]

    def seed_rings(self, values: np.ndarray, seeds: Sequence[int]) -> Trace:
        nodes = np.array(seeds, dtype=np.int64)
        return seed_rings(self.position[nodes], values[nodes], nodes)

    @cached_property
    def _groups_in_view(self) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
        """Their codes, and the centre and the size of the part of each that is in view."""
        if (groups := self.graph.partition) is None:
            return None
        ends = np.cumsum(groups.sizes)
        code = np.flatnonzero((ends > self.start) & (ends - groups.sizes < self.stop))
        first = np.maximum((ends - groups.sizes)[code], self.start)
        size = np.minimum(ends[code], self.stop) - first
        return code, first + (size - 1) / 2, size

    def _group_ticks(self) -> dict[float, str] | None:
        if self.graph.partition is None or self._groups_in_view is None:
            return None
        names = tick_names(self.graph)
        code, centre, _ = self._groups_in_view
        longest = min(TICK_LETTERS, max(len(names[c]) for c in code[:200]))
        room = (self.stop - self.start) / MOST_TICKS * (longest + 2) / 6
        ticks, at = {}, 0
        while at < len(code):
            ticks[centre[at]] = marks.short(names[code[at]], TICK_LETTERS)
            at = int(np.searchsorted(centre, centre[at] + room))
        return ticks


def tick_names(graph: Graph) -> Sequence[str]:
    """The groups' names for an axis, without the noun that its title gives."""
    names, noun = graph.partition.names if graph.partition else (), f"{graph.group_noun} "
    return graph.group_ticks or [name.removeprefix(noun) for name in names]


def thinned(values: np.ndarray, most: int) -> np.ndarray:
    """At most `most` sorted indices that keep the outline of `values`, spikes and all."""
    if len(values) <= most:
        return np.arange(len(values))
    stretch = math.ceil(2 * len(values) / most)
    rows = np.pad(values, (0, -len(values) % stretch), mode="edge").reshape(-1, stretch)
    starts = np.arange(len(rows)) * stretch
    return np.unique([starts + rows.argmin(axis=1), starts + rows.argmax(axis=1)])


def seed_rings(x: np.ndarray, y: np.ndarray, nodes: np.ndarray, size: float = 13) -> Trace:
    return marks.dots(x, y, marks.GREEN, size, ring=True, name="seed", **marks.on_nodes(nodes))


def with_host(made: Figure, along: NodeAxis, host: np.ndarray | None, name: str | None) -> Figure:
    """A figure on the node axis, with a bar along its foot under the nodes of the `host`."""
    if host is None:
        return made
    (low, high), positions = made["layout"]["yaxis"]["range"], np.sort(along.position[host])
    starts = np.flatnonzero(np.diff(positions, prepend=-2) > 1)
    runs = np.diff(starts, append=len(positions))
    centres, height = positions[starts] + (runs - 1) / 2, np.full(len(runs), 0.03 * (high - low))
    bar = marks.bars(centres, height, marks.AMBER, runs, low or -1e-12, name=name)
    return made | {"data": [*made["data"], bar]}


def trace_figure(vector: np.ndarray, along: NodeAxis, title: str) -> Figure:
    reach = 1.05 * marks.round_up(np.abs(vector).max())
    return marks.figure(
        title,
        [*along.bands(-reach, reach), *along.dots(vector, legend=True)],
        along.axis(titled=True),
        marks.axis("entry", -reach, reach, fixedrange=True),
        zoom="nodes",
    )


def csl_figure(csl: np.ndarray, along: NodeAxis, title: str, note: str = "") -> Figure:
    top = marks.round_up(csl.max(), marks.FEWER_LIMITS)
    # The group that is named is the one with the most mass, as in the headline.
    groups = along.graph.partition
    node = groups.members((groups.indicator @ csl).argmax())[0] if groups else 0
    return marks.figure(
        title,
        [
            *along.bands(0, top),
            *along.colours.traces(marks.bars, *along.sample(csl), legend=False),
            *along.group_label(int(node), top),
        ],
        along.axis(),
        marks.axis("CSL", 0, top, fixedrange=True, nticks=4),
        note=note,
        zoom="nodes",
    )


def values_figure(
    values: np.ndarray,
    seeds: Sequence[int],
    along: NodeAxis,
    title: str,
    quantity: str = "score",
    note: str = "",
    over: Sequence[Trace] = (),
    legend: bool = True,
    hint: str = "",
) -> Figure:
    """Any value on the nodes, with `over` drawn among the dots."""
    top = marks.round_up(values.max())
    low, high = min(-0.06 * top, 1.1 * values.min()), 1.14 * top
    dots = along.dots(values, legend)
    return marks.figure(
        title,
        [
            *along.bands(low, high),
            *over,
            *dots,
            *along.group_label(seeds[0], high),
            along.seed_rings(values, seeds),
        ],
        along.axis(),
        marks.axis(quantity, low, high, fixedrange=True, nticks=5),
        note=note,
        hint=hint,
        zoom="nodes",
    )


def spy_shades(along: NodeAxis) -> np.ndarray:
    """H and N in view as images, shape (2, cells, cells), on one scale that puts H near 1."""
    cell = math.ceil((along.stop - along.start) / SPY_CELLS)
    count = math.ceil((along.stop - along.start) / cell)
    in_view = (along.position >= along.start) & (along.position < along.stop)
    bin_of = np.where(in_view, (along.position - along.start) // cell, count).astype(np.int32)
    weight = np.zeros((2, count, count), np.float64)
    for image, part in zip(weight, (along.graph.within, along.graph.between), strict=True):
        flat = np.repeat(bin_of * (count + 1), np.diff(part.indptr)) + bin_of[part.indices]
        summed = np.bincount(flat, np.abs(part.data), (count + 1) ** 2)
        image[:] = summed.reshape(count + 1, -1)[:count, :count]
    reference = weight[0] if weight[0].any() else weight[1]
    full = np.quantile(reference[reference > 0], 0.9) if reference.any() else 1
    return ((weight / full) ** SPY_CONTRAST).astype(np.float32)


def spy_figure(shades: np.ndarray, eps: float, along: NodeAxis) -> Figure:
    cell = math.ceil((along.stop - along.start) / SPY_CELLS)
    centre = along.start + (cell - 1) / 2
    parts = ((shades[1] * eps**SPY_CONTRAST, marks.ORANGES), (shades[0], marks.BLUES))
    grid = (centre, centre), (cell, cell)
    images = [
        marks.cells(np.rint(255 * np.minimum(shade, 1)).astype(np.uint8), 0, 255, scale, *grid)
        for shade, scale in parts
        if shade.any()
    ]
    keys = [
        marks.bars([], [], colour, name=name)
        for name, colour in (("H", marks.BLUE), ("ε N", marks.ORANGE))
        if along.graph.coupled
    ]
    x = along.axis() | {"constrain": "domain"}
    y = x | {"range": x["range"][::-1]}
    if any(len(text) > SPY_LETTERS for text in y.get("ticktext", ())):  # the margin has no room
        y |= {"showticklabels": False, "ticks": ""}
    return marks.figure(
        "Spy plot",
        images + keys,
        x,
        y,
        note="sizes" * along.graph.signed,
        zoom="nodes",
        equal=True,
        mirrored=True,
    )
