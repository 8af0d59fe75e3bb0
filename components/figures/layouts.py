"""Figures that put a value where its node is: the county map, a scatter, a node-link drawing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ...core.counting import counted
from . import marks
from .marks import Figure, Trace
from .node_axis import MOST_POINTS, seed_rings
from .outlines import HEIGHT, WIDTH, CountyShapes, border

MOST_EDGES = 4_000
MOST_OUTLINED = 300
EDGE_COLOUR = "rgba(139,148,161,0.28)"
NODE_COLOUR = "rgba(139,148,161,0.3)"  # what shows of a node whose value is near zero
COVER_COLOUR = "#c5cad1"
RIM_PIXELS = 5


@dataclass(frozen=True, eq=False)
class Layout:
    """Where nodes are drawn: `positions` is (n, 2), NaN for a node that is not."""

    positions: np.ndarray
    counties: CountyShapes | None = None
    edges: Trace | None = None

    @property
    def dot_size(self) -> float:
        if self.counties is not None:
            return 2
        return float(np.clip(130 / np.sqrt(np.isfinite(self.positions[:, 0]).sum() or 1), 3, 12))

    @property
    def nbytes(self) -> int:
        return self.positions.nbytes + 48 * MOST_EDGES


def drawn_edges(weights: sparse.csr_array, positions: np.ndarray) -> Trace:
    """The heaviest edges. Among edges of equal weight, the choice is random but repeatable."""
    edges = sparse.triu(weights, 1, format="coo")
    shuffled = np.random.default_rng(0).permutation(edges.nnz)
    kept = shuffled[np.argsort(-edges.data[shuffled], kind="stable")[:MOST_EDGES]]
    width = 1 if len(kept) < 1000 else 0.5
    return marks.segments(
        positions[edges.row[kept]], positions[edges.col[kept]], EDGE_COLOUR, width
    )


def shading(values: np.ndarray) -> tuple[float, float, marks.Colourscale]:
    """A colour scale that ends at the size of the entries that carry the mass."""
    squares = values**2
    reach = float(f"{np.sqrt(squares @ squares / (squares.sum() or 1)):.2g}") or 1.0
    signed = values.min() < -1e-6 * reach
    return (-reach, reach, marks.DIVERGING) if signed else (0.0, reach, marks.ORANGES)


def county_marks(
    colours: dict[str, Any],
    counties: CountyShapes,
    placed: tuple[float, float, float] = (0, 0, 1),
    **rest: Any,
) -> list[Trace]:
    """Counties in `scaled` colours, under state borders; `placed` shifts and scales them."""
    filled = marks.dots([], [], colours, **rest)
    filled["meta"] |= {"shapes": counties.shapes, "placed": placed, "extent": (WIDTH, HEIGHT)}
    borders = marks.line([], [], marks.GREY, 0.7 if placed[2] == 1 else 0.35)
    borders["meta"] |= {"shapes": counties.states, "placed": placed, "extent": (WIDTH, HEIGHT)}
    return [filled, borders]


def host_marks(members: np.ndarray, layout: Layout, name: str) -> list[Trace]:
    """Outlines around a host's nodes. A large host gets none, since its colour shows it."""
    if len(members) > MOST_OUTLINED:
        return []
    if (counties := layout.counties) is None:
        x, y = layout.positions[members].T
        # Rings over the dots would hide their colours wherever the host is dense. So amber discs
        # lie beneath, and opaque ones cover all but their rims.
        rims = marks.dots(x, y, marks.AMBER, layout.dot_size + RIM_PIXELS, name=name)
        covers = marks.dots(x, y, COVER_COLOUR, layout.dot_size)
        return [each | {"meta": {"beneath": True}} for each in (rims, covers)]
    strokes = border(counties.shapes[np.isin(counties.nodes, members)])
    return [marks.segments(*strokes, marks.AMBER, 1.8, name=name)]


def layout_figure(
    values: np.ndarray,
    layout: Layout,
    seeds: Sequence[int],
    title: str,
    *,
    keyed: bool = True,
    over: Sequence[Trace] = (),
) -> Figure:
    low, high, scale = shading(values)
    ramp = [f"{low:g}", f"{high:g}"] if keyed else None
    chosen = np.array(seeds, dtype=np.int64)
    east, north = layout.positions[chosen].T
    rings = [seed_rings(east, north, chosen, layout.dot_size + 10)] if len(chosen) else []

    def colours(nodes: np.ndarray) -> tuple[dict[str, Any], dict[str, Any]]:
        return marks.scaled(values[nodes], low, high, scale), {
            "ramp": ramp,
            **marks.on_nodes(nodes),
        }

    return shaded_figure(values, colours, layout, title, [*over, *rings])


def shaded_figure(
    strengths: np.ndarray,
    colours: Callable[[np.ndarray], tuple[dict[str, Any], dict[str, Any]]],
    layout: Layout,
    title: str,
    over: Sequence[Trace] = (),
    note: str = "",
) -> Figure:
    """Coloured nodes where they are placed. If there are too many, those of most strength stay.

    `colours(nodes)` gives their `scaled` colours, and further keywords for their mark.
    """
    positions = layout.positions
    placed = np.flatnonzero(np.isfinite(positions).all(axis=1))
    nodes = layout.counties.nodes if layout.counties else _strongest_last(strengths, placed)
    scaled, keywords = colours(nodes)
    if layout.counties is not None:
        traces = county_marks(scaled, layout.counties, **keywords)
        across, down = (marks.padded(side, 0.02) for side in layout.counties.bounds.T)
        x, y = marks.hidden_axis(*across), marks.hidden_axis(*down[::-1])
    else:
        (east, north), size = positions[nodes].T, layout.dot_size
        traces = [
            *([layout.edges] if layout.edges else []),
            marks.dots(east, north, NODE_COLOUR, size),
            *(each for each in over if each["meta"].get("beneath")),
            marks.dots(east, north, scaled, size, **keywords),
        ]
        x, y = (marks.hidden_axis(*marks.padded(side)) for side in positions[placed].T)
    missing = len(positions) - len(placed)
    return marks.figure(
        title,
        [*traces, *(each for each in over if not each["meta"].get("beneath"))],
        x,
        y,
        note=f"{counted(missing, 'node')} not drawn" if missing else note,
        zoom="map" if layout.counties else "drawing" if layout.edges else "scatter",
        equal=layout.edges is None,
    )


def _strongest_last(values: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """The nodes to draw, with the strongest last so that they lie on top.

    If there are too many, half are the strongest, and half an even sample that shows the layout.
    """
    if len(nodes) > MOST_POINTS:
        strongest = np.argpartition(-np.abs(values[nodes]), MOST_POINTS // 2)[: MOST_POINTS // 2]
        sample = np.linspace(0, len(nodes) - 1, MOST_POINTS // 2).astype(int)
        nodes = nodes[np.union1d(strongest, sample)]
    return nodes[np.argsort(np.abs(values[nodes]), kind="stable")]
