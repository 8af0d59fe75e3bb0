"""Figures of the effective model, the null band and the fitted model."""

from typing import Any

import numpy as np

from ...core.explain import Band, Prediction
from ...core.spectral.eigenpairs import Spectrum
from . import marks
from .marks import Figure, Trace
from .ranks import ipr_axis, picking_rank, rank_axis

MODE_NAMES = ("uniform mode", "best split")
MOST_TICKS = 9
BAND_COLOUR = "rgba(139,148,161,0.3)"


def _levels_of(
    result: Spectrum, model: Prediction, rank: int
) -> tuple[int, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
    """The mode that `rank` is made of; its groups, levels, couplings and pointer keywords."""
    levels, groups = model.levels, result.graph.partition
    assert groups is not None
    mode = int(model.mode[min(rank, len(model.mode) - 1)])
    chosen = levels.mode == mode
    group, level, coupling = levels.group[chosen], levels.level[chosen], levels.coupling[chosen]
    # A click on a group selects the rank of this mode that has most mass there.
    ranks = np.flatnonzero(model.mode == mode)
    best = ranks[result.group_mass[group][:, ranks].argmax(axis=1)]
    hover = [
        f"{groups.names[code]}: level {height:.4g}, coupling {tie:.2g}; most in rank {at}"
        for code, height, tie, at in zip(group, level, coupling, best, strict=True)
    ]
    return mode, group, level, coupling, marks.selecting(["rank"], best, hover)


def _host_ring(
    result: Spectrum, rank: int, group: np.ndarray, x: np.ndarray, y: np.ndarray
) -> Trace:
    host = group == result.group_mass[:, rank].argmax()
    return marks.selection_ring(x[host], y[host])


def level_figure(result: Spectrum, model: Prediction, rank: int) -> Figure:
    graph = result.graph
    assert graph.partition is not None
    mode, group, level, coupling, picking = _levels_of(result, model, rank)
    names, value = graph.group_ticks or graph.partition.names, result.values[rank]
    count = len(names)
    lower, upper = (np.column_stack([group, level + side * coupling]) for side in (-1, 1))
    return marks.figure(
        f"Levels: {MODE_NAMES[mode]}",
        [
            marks.line(
                [-0.5, count - 0.5], [value] * 2, marks.ORANGE, 1, "dash", name=f"rank {rank}"
            ),
            marks.segments(lower, upper, marks.GREY, 2, name="± coupling"),
            marks.dots(group, level, marks.BLUE, 8 if count < 20 else 6, **picking),
            _host_ring(result, rank, group, group, level),
        ],
        marks.named_axis(f"each {graph.group_noun} alone", names, MOST_TICKS),
        marks.axis("level", *marks.padded([*(level - coupling), *(level + coupling), value], 0.1)),
        zoom=f"levels{mode}",
    )


def coupling_figure(result: Spectrum, model: Prediction, rank: int) -> Figure:
    mode, group, level, coupling, picking = _levels_of(result, model, rank)
    return marks.figure(
        "Level against coupling",
        [
            marks.dots(coupling, level, marks.BLUE, 7, **picking),
            _host_ring(result, rank, group, coupling, level),
        ],
        marks.axis(
            "coupling to its neighbours", 0, 1.1 * coupling.max() or 1, nticks=4, tickangle=0
        ),
        marks.axis("level", *marks.padded(level, 0.1)),
        zoom=f"coupling{mode}",
    )


def overlay_figure(
    result: Spectrum, rank: int, other: np.ndarray | None, title: str, name: str, note: str = ""
) -> Figure:
    """The data's IPR, under the curve of a model of it."""
    ranks, other = np.arange(len(result.ipr)), np.empty(0) if other is None else other
    return marks.figure(
        title,
        [
            marks.line(np.arange(len(other)), other, marks.GREEN, 2, name=name),
            marks.dots(
                ranks, result.ipr, marks.BLUE, 5, name="data", **picking_rank(result, ranks)
            ),
            marks.selection_ring([rank], [result.ipr[rank]]),
        ],
        rank_axis(result),
        ipr_axis(result.graph.n, max([*result.ipr, *other])),
        note=note,
        zoom="ipr",
        nearest="x",
    )


def null_figure(
    result: Spectrum, rank: int, observed: np.ndarray, null: Band | None, title: str, note: str
) -> Figure:
    """IPR, or else mass on the host group, against its range over the null graphs."""
    ranks, is_ipr = np.arange(len(observed)), observed is result.ipr
    above, behind = np.zeros(len(ranks), bool), []
    if null is not None:
        drawn = np.arange(len(null.low))
        above[drawn] = null.above
        behind = [marks.band(drawn, null.low, null.high, BAND_COLOUR, name="null")]
    classes = ((ranks[~above], marks.GREY, None), (ranks[above], marks.BLUE, "above it"))
    points = [
        marks.dots(at, observed[at], colour, 5, name=name, **picking_rank(result, at))
        for at, colour, name in classes
    ]
    largest = max([*observed, *([] if null is None else null.high)])
    return marks.figure(
        title,
        [*behind, *points, marks.selection_ring([rank], [observed[rank]])],
        rank_axis(result),
        ipr_axis(result.graph.n, largest) if is_ipr else marks.axis("mass on the host", 0, 1.05),
        note=note,
        zoom="ipr" if is_ipr else "hosts",
        nearest="x",
    )
