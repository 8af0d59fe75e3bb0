"""Figures of a search for a community, and of the methods that lead up to it."""

from collections.abc import Sequence

import numpy as np

from ...core.community.conductance import SweepCut
from ...core.community.partitions import Bisection
from ...core.community.walks import Walk
from ...core.counting import counted
from ...core.graph import Partition
from ...core.spectral.eigengaps import widest_gap
from . import marks
from .layouts import Layout, layout_figure
from .marks import Figure, Trace
from .node_axis import MOST_POINTS, Colouring, NodeAxis, thinned

CURVE_POINTS = 1_500
MOST_GROUP_CURVES = 5
DISCONNECTED = "the graph is in pieces, so its halves are arbitrary"


def truth_colours(n: int, truth: np.ndarray) -> Colouring:
    """The known community in red."""
    codes = np.zeros(n, np.int8)
    codes[truth] = 1
    return Colouring(((marks.GREY, None), (marks.RED, "true community")), codes)


def found_marks(scores: np.ndarray, members: np.ndarray, along: NodeAxis) -> Trace:
    shown = members[thinned(scores[members], MOST_POINTS)]
    size = along.dot_size + 5
    return marks.dots(
        along.position[shown], scores[shown], "rgba(43,127,208,0.4)", size, name="found"
    )


def beside_marks(values: np.ndarray, along: NodeAxis, name: str) -> Trace:
    nodes, positions, heights = along.sample(values)
    return marks.dots(positions, heights, marks.AMBER, 3, name=name, **marks.on_nodes(nodes))


def sweep_figure(curve: SweepCut, size: int, truth: np.ndarray | None) -> Figure:
    count = len(curve.order)
    sizes = np.unique([*np.geomspace(1, count, CURVE_POINTS).round().astype(int), size, curve.size])
    hover = [f"{counted(at, 'node')}: conductance {curve.conductance[at - 1]:.3g}" for at in sizes]
    known = [] if truth is None else [len(truth)]
    automatic = [curve.size], [curve.conductance[curve.size - 1]]
    return marks.figure(
        "Sweep curve",
        [
            *(marks.line([n] * 2, [0, 1.05], marks.RED, 1, "dot", name="true size") for n in known),
            marks.line(sizes, curve.conductance[sizes - 1], marks.BLUE, 2, hover=hover),
            marks.line([size] * 2, [0, 1.05], marks.ORANGE, 3, name="cut"),
            marks.dots(*automatic, marks.GREEN, 12, ring=True, name="automatic"),
        ],
        marks.axis("best-scoring nodes taken", 0.9, 1.1 * max(count, 2), log=True),
        marks.axis("conductance", -0.04, 1.05),
        hint="drag to cut",
        drag="cut",
        nearest="x",
    )


def set_figure(
    members: np.ndarray, truth: np.ndarray | None, layout: Layout, seeds: Sequence[int], title: str
) -> Figure:
    inside = np.zeros(len(layout.positions))
    inside[members] = -1  # the blue end of the scale
    keys = [marks.bars([], [], marks.BLUE, name="found")]
    if truth is not None:
        x, y = layout.positions[truth[:MOST_POINTS]].T
        keys.append(marks.dots(x, y, marks.RED, layout.dot_size + 4, ring=True, name="true"))
    return layout_figure(inside, layout, seeds, title, keyed=False, over=keys)


def mixing_figure(walk: Walk, step: int, groups: Partition | None) -> Figure:
    steps = np.arange(1, walk.steps + 1)
    picking = marks.selecting(
        ["step"], steps, [f"Step {at}: distance {walk.distance[at]:.3g}" for at in steps]
    )
    traces = [
        marks.line(steps, walk.distance[1:], marks.BLUE, 2.5, name="from equilibrium", **picking)
    ]
    if walk.group_mass is not None and groups is not None:
        visited = np.argsort(-walk.group_mass.max(axis=0))[:MOST_GROUP_CURVES]
        for code in visited:
            name = "mass on each group" if code == visited[0] else None
            traces.append(marks.line(steps, walk.group_mass[1:, code], marks.GREEN, 1.2, name=name))
    return marks.figure(
        "Fast mixing, then slow",
        [*traces, marks.line([max(step, 1)] * 2, [0, 1.05], marks.ORANGE, 2)],
        marks.axis("step", 0.95, walk.steps, log=True),
        marks.axis("distance, or mass", 0, 1.05),
        nearest="x",
    )


def gap_figure(values: np.ndarray) -> Figure:
    ranks = np.arange(len(values))
    gap = widest_gap(values) - 1
    hover = [f"Rank {rank}: {value:.5g}" for rank, value in enumerate(values)]
    return marks.figure(
        "Spectrum of the walk",
        [
            marks.line([gap + 0.5] * 2, values[gap : gap + 2], marks.ORANGE, 3),
            marks.dots(ranks, values, marks.BLUE, 6, hover=hover),
        ],
        marks.axis("rank", *marks.padded(ranks, 0.03), zeroline=False),
        marks.axis("eigenvalue", *marks.padded(values)),
        note=f"{counted(gap + 1, 'eigenvalue')} before the widest gap",
        zoom="gap",
        nearest="x",
    )


def bisection_figure(halves: Bisection, colours: Colouring) -> Figure:
    order = np.argsort(halves.vector, kind="stable")
    positions = thinned(halves.vector[order], MOST_POINTS)
    low, high = marks.padded(halves.vector)
    middle = len(order) - len(halves.members) - 0.5
    return marks.figure(
        "Spectral bisection",
        [
            marks.line([middle] * 2, [low, high], marks.ORANGE, 1.5, "dash", name="median"),
            *colours.dots(order[positions], positions, halves.vector[order[positions]], 5),
        ],
        marks.axis("nodes, by the Fiedler vector", *marks.padded([0, len(order) - 1], 0.02)),
        marks.axis("entry", low, high),
        note=f"the halves share edges of weight {halves.cut:,.4g}"
        if halves.value
        else DISCONNECTED,
        zoom="bisection",
    )
