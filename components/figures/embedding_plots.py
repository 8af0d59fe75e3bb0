"""An embedding's scatter, and what its dimensions tell apart."""

from collections.abc import Sequence

import numpy as np

from ...core.counting import counted
from ...core.embedding import Audit, Waste
from ...core.graph import Partition
from . import marks
from .marks import Figure, Trace
from .node_axis import MOST_POINTS, Colouring, colouring

MOST_ROWS, NAMED_ROWS, NAME_LETTERS = 300, 24, 33
RINGED = 60  # the most nodes that get a ring for one wasted dimension
DASHES = ("solid", "dash", "dot")


def class_colours(classes: Partition) -> Colouring:
    """A colour for each class. If there are too many, the colours repeat and have no legend."""
    if len(classes.names) <= len(marks.CLASS_COLOURS):
        return colouring(len(classes.codes), classes)
    return cluster_colours(classes.codes)


def cluster_colours(codes: np.ndarray) -> Colouring:
    palette = tuple((colour, None) for colour in marks.CLASS_COLOURS)
    return Colouring(palette, codes % len(palette))


def scatter_figure(
    title: str,
    coordinates: np.ndarray,
    up: int,
    colours: Colouring,
    waste: Sequence[Waste] = (),
    zoom: str = "embedding",
) -> Figure:
    """Dimension `up` against the first, with rings on the nodes that waste either of them."""
    takers = [each.nodes[:RINGED] for each in waste if each.dimension in (1, up)]
    ringed = np.concatenate([np.zeros(0, int), *takers])
    placed = np.flatnonzero(coordinates.any(axis=1))
    nodes = np.union1d(placed[np.linspace(0, len(placed) - 1, MOST_POINTS).astype(int)], ringed)
    x, y = coordinates[:, 0], coordinates[:, up - 1]
    traces = colours.dots(nodes, x[nodes], y[nodes], 6 if len(nodes) < 1000 else 4)
    if len(ringed):
        about = {"name": "wastes a dimension", **marks.on_nodes(ringed)}
        traces.append(marks.dots(x[ringed], y[ringed], marks.GREY, 12, ring=True, **about))
    return marks.figure(
        title,
        traces,
        marks.axis("dimension 1", *marks.padded(x[nodes])),
        marks.axis(f"dimension {up}", *marks.padded(y[nodes])),
        zoom=zoom,
    )


def lost_figure(report: Audit) -> Figure:
    """A row for each real place, with those that appear first at the top."""
    assert report.separations is not None
    appears, curves = report.appears, report.separations.places
    last = len(next(iter(curves.values())))
    places = sorted([*appears][:MOST_ROWS], key=lambda each: appears[each] or last + 1)
    firsts = np.array([appears[each] or last + 1 for each in places])
    traces = [
        marks.cells(
            np.array([curves[each] for each in places], np.float32), 0, 2, marks.BLUES, (1, 0)
        )
    ]
    size = 8 if len(places) <= 40 else 4
    for name, colour, chosen in (
        ("held", marks.BLUE, firsts <= report.dimensions),
        ("lost", marks.ORANGE, (firsts > report.dimensions) & (firsts <= last)),
        (f"lost even in {last}", marks.ORANGE, firsts > last),
    ):
        if len(rows := np.flatnonzero(chosen)):
            at, never = firsts[rows].clip(max=last), bool(firsts[rows[0]] > last)
            hover = [
                f"{places[row].name}: {'more than ' * never}{counted(first, 'dimension')}"
                for row, first in zip(rows, at.tolist(), strict=True)
            ]
            clicks = marks.selecting(["dimensions"], at.clip(2, 200), hover)
            traces.append(marks.dots(at, rows, colour, size, ring=never, name=name, **clicks))
    names = marks.named_axis("", [each.name for each in places], NAMED_ROWS, NAME_LETTERS)
    return marks.figure(
        f"Lost: {len(report.lost):,} of {counted(len(appears), 'real place')}",
        [*traces, _cut(report.dimensions, -0.5, len(places) - 0.5)],
        _dimension_axis(last),
        names | {"range": names["range"][::-1], "meta": "place"},
        note=f"the best {MOST_ROWS}" if len(appears) > MOST_ROWS else "",
    )


def needs_figure(report: Audit) -> Figure:
    """A curve for each known attribute, with a dot at the dimensions that it needs."""
    assert report.separations is not None
    traces, last = [], 0
    for at, (name, curve) in enumerate(report.separations.attributes.items()):
        colour, needs, last = marks.CLASS_COLOURS[at], report.needs[name], len(curve)
        label = marks.short(name, 16) + (f" needs {needs}" if needs else "")
        dash = DASHES[at % len(DASHES)]
        traces.append(marks.line(np.arange(1, last + 1), curve, colour, 2, dash, name=label))
        if needs:
            hover = [f"{name} needs {counted(needs, 'dimension')}"]
            clicks = marks.selecting(["dimensions"], np.clip([needs], 2, 200), hover)
            traces.append(marks.dots([needs], [curve[needs - 1]], colour, 9, **clicks))
    return marks.figure(
        "Known attributes",
        [*traces, _cut(report.dimensions, 0, 1.05)],
        _dimension_axis(last),
        marks.axis("told apart", -0.03, 1.05, ticks={0: "chance", 1: "fully"}),
    )


def _dimension_axis(last: int) -> marks.Axis:
    return marks.axis("dimensions", 0, 1.02 * last + 0.5, showgrid=False, zeroline=False)


def _cut(dimensions: int, low: float, high: float) -> Trace:
    return marks.line([dimensions + 0.5] * 2, [low, high], marks.GREY, 2, "dash")
