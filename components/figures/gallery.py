"""Twelve eigenvectors at once, as tiles of one figure."""

from collections.abc import Iterator

import numpy as np

from ...core.findings.phrases import taking_part
from ...core.spectral.eigenpairs import Spectrum
from . import marks
from .entries import entry_counts
from .layouts import county_marks, shading
from .marks import Figure, Trace
from .node_axis import NodeAxis
from .outlines import HEIGHT, WIDTH, CountyShapes

COLUMNS, TILES = 4, 12
TILE_POINTS = 700
GAP, LABEL = 0.04, 0.2  # the margin and the title, as shares of a tile's width and height


def gallery_ranks(result: Spectrum, rank: int) -> list[int]:
    """The selected rank, the first three, those around the transition, and the highest IPR."""
    count, edge = len(result.values), result.transition
    around = [] if edge is None else range(edge - 2, edge + 5)
    further = np.linspace(4, count - 1, 9).astype(int).tolist() if edge is None else []
    wanted = [rank, 1, 2, 3, *around, *further, *np.argsort(-result.ipr)[:1], *range(1, count)]
    return sorted([*dict.fromkeys(int(r) for r in wanted if 0 <= r < count)][:TILES])


def gallery_figure(
    result: Spectrum,
    rank: int,
    selected: np.ndarray,
    style: str,
    along: NodeAxis,
    counties: CountyShapes | None,
    band: np.ndarray | None = None,
) -> Figure:
    """`style` is map, trace, csl or histogram; `selected` is the vector at `rank`, as shown.

    A `band` of modes is shown twelve at a time, and the tiles are the twelve that include `rank`.
    """
    ranks, noun, title = gallery_ranks(result, rank), "Rank", "Gallery of eigenvectors"
    if band is not None:
        first = min(int(np.searchsorted(band, rank)), len(band) - 1) // TILES * TILES
        ranks, noun, title = band[first : first + TILES].tolist(), "Mode", "Gallery of modes"
    rows = -(-len(ranks) // COLUMNS)
    # Tiles are measured in the map's units, so that small maps keep their shape.
    width, height = WIDTH / (1 - 2 * GAP), HEIGHT / (1 - LABEL)
    row, column = np.divmod(np.arange(len(ranks)), COLUMNS)
    left, top = (column + GAP) * width, (row + LABEL - 0.03) * height
    traces: list[Trace] = []
    for at, x, y in zip(ranks, left, top, strict=True):
        vector = selected if at == rank else np.ascontiguousarray(result.vectors[:, at])
        frame = x + np.array([0, WIDTH, WIDTH, 0, 0]), y + np.array([0, 0, HEIGHT, HEIGHT, 0])
        if at == rank or style != "map":
            traces.append(marks.line(*frame, marks.ORANGE if at == rank else marks.FAINT))
        if style == "map" and counties is not None:
            colours = marks.scaled(vector[counties.nodes], *shading(vector))
            traces += county_marks(colours, counties, (x + 5, y + 3, 0.99))
        else:
            traces += _tile(vector, style, along, x, y + HEIGHT)
    titles = [f"{noun} {at}: {taking_part(result.ipr[at])}" for at in ranks]
    picking = marks.selecting(["rank"], np.array(ranks), titles)
    return marks.figure(
        title,
        [
            *traces,
            marks.words(left, top, titles, room=WIDTH),
            marks.dots(left + WIDTH / 2, top + HEIGHT / 2, "rgba(0,0,0,0)", 1, **picking),
        ],
        marks.hidden_axis(0, COLUMNS * width),
        marks.hidden_axis(rows * height, 0),
        note="each on its own scale",
        equal=style == "map",
        nearest="anywhere",
    )


def _tile(
    vector: np.ndarray, style: str, along: NodeAxis, left: float, bottom: float
) -> Iterator[Trace]:
    if style == "histogram":
        counts = np.log1p(entry_counts(vector)[1])
        x = left + WIDTH * (np.arange(len(counts)) + 0.5) / len(counts)
        heights = -0.95 * HEIGHT * counts / counts.max()
        yield marks.bars(x, heights, marks.BLUE, 0.8 * WIDTH / len(counts), bottom)
        return
    values = vector**2 if style == "csl" else vector
    positions = along.points(values, TILE_POINTS)
    nodes = along.order[positions]
    x = left + WIDTH * (positions - along.start + 0.5) / (along.stop - along.start)
    heights = -0.95 * HEIGHT * values[nodes] / np.abs(values).max()
    for code, (colour, _) in enumerate(along.colours.classes):
        chosen = along.colours.codes[nodes] == code
        if style == "csl":
            yield marks.bars(x[chosen], heights[chosen], colour, WIDTH / len(positions), bottom)
        else:
            yield marks.dots(x[chosen], bottom + (heights[chosen] - HEIGHT) / 2, colour, 2)
