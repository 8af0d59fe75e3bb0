"""Figures over a range of settings: IPR and eigenvalues over eps, and the phase diagram."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...core.spacing import INDEPENDENT, REPELLING
from ...core.sweep import MEASURES, CouplingScan, Plan, Summary, critical_coupling
from ...core.sweep.axes import Value
from . import marks
from .marks import Figure, Trace
from .scan_plots import limit_marks

MOST_CURVES = 31
NEAR_RANKS = 4  # crossings are ringed only this close to the selected rank
# Further cells have no hover text, which would make the frame too large.
MOST_CELLS_NAMED = 20_000
# The colours end at this quantile of n IPR, so that a few extreme cells do not wash out the rest.
TOP_QUANTILE = 0.98
LEAST_TOP = 10  # with a lower end, noise would look localized
MOST_TICKS = 9
# The most letters in a tick's label: on the x axis, and in the narrow margin of the y axis.
TICK_LETTERS = (14, 9)
SPREAD_COLOUR = "rgba(43,127,208,0.2)"
IN_EXPLORE = ("view", "eps", "rank")


def heat_figure(scan: CouplingScan, n: int, eps: float, rank: int, note: str = "") -> Figure:
    """A cell for each rank and coupling. The couplings must be evenly spaced on a log scale."""
    logs, shades = np.log10(scan.eps), np.log10(n * scan.ipr.T)
    step, ranks = (logs[-1] - logs[0]) / (len(logs) - 1), len(shades)
    top = marks.round_up(max(LEAST_TOP, n * np.quantile(np.nan_to_num(scan.ipr), TOP_QUANTILE)))
    repeated = (np.isnan(scan.ipr) & np.isfinite(scan.values)).any()
    cells = [(r, e) for r in range(ranks) for e in range(len(logs))][:MOST_CELLS_NAMED]
    picking = marks.selecting(
        IN_EXPLORE,
        [[None, float(scan.eps[e]), r] for r, e in cells],
        [
            f"ε {scan.eps[e]:g}, rank {r}: IPR {scan.ipr[e, r]:.3g}".removesuffix(": IPR nan")
            for r, e in cells
        ],
    )
    edges = [math.nan if first is None else first - 0.5 for first in scan.transitions]
    decades = {float(e): f"{10.0**e:g}" for e in range(round(logs[0]), round(logs[-1]) + 1)}
    return marks.figure(
        "IPR over ε and rank",
        [
            marks.cells(
                shades,
                0,
                math.log10(top),
                marks.VIRIDIS,
                (logs[0], 0),
                (step, 1),
                ramp=["1/n", f"{top:g}/n"],
                **picking,
            ),
            marks.line(logs[: len(edges)], edges, marks.ORANGE, 2, "dash", name="transition"),
            marks.selection_ring([math.log10(eps) if eps else math.nan], [rank], 14),
        ],
        marks.axis("ε", logs[0] - step / 2, logs[-1] + step / 2, ticks=decades, zeroline=False),
        marks.axis("rank", -0.5, ranks - 0.5, zeroline=False),
        note="; ".join(filter(None, [note, "blank: repeated" if repeated else ""])),
        zoom="heat",
    )


def curves_figure(scan: CouplingScan, eps: float, rank: int) -> Figure:
    """The eigenvalues around `rank`, since a hundred curves would hide their crossings."""
    first = max(0, min(rank - MOST_CURVES // 2, scan.values.shape[1] - MOST_CURVES))
    ranks = range(first, min(first + MOST_CURVES, scan.values.shape[1]))

    def curve(at: int) -> marks.Trace:
        picking = marks.selecting(
            IN_EXPLORE,
            [[None, float(e), at] for e in scan.eps],
            [
                f"Rank {at} at ε {e:g}: {v:.5g}"
                for e, v in zip(scan.eps, scan.values[:, at], strict=True)
            ],
        )
        style = (marks.ORANGE, 2.5) if at == rank else (marks.BLUE, 1)
        return marks.line(scan.eps, scan.values[:, at], *style, **picking)

    near = [
        c
        for c in scan.crossings()
        if c.rank + 1 in ranks[1:] and abs(c.rank + 0.5 - rank) < NEAR_RANKS
    ]
    meetings = marks.selecting(
        IN_EXPLORE,
        [[None, c.eps, c.rank] for c in near],
        [f"Ranks {c.rank} and {c.rank + 1} come within {c.gap:.2g} at ε {c.eps:g}" for c in near],
    )
    x, y = [c.eps for c in near], [c.value for c in near]
    low, high = marks.padded(scan.values[:, ranks])
    return marks.figure(
        f"Eigenvalues {ranks[0]} to {ranks[-1]} over ε",
        [
            marks.line([eps] * 2, [low, high], marks.GREY, 1, "dot"),
            *map(curve, ranks),
            marks.dots(x, y, marks.GREEN, 8, ring=True, name="avoided crossing", **meetings),
        ],
        marks.axis("ε", scan.eps[0], scan.eps[-1], log=True),
        marks.axis("eigenvalue", low, high),
        zoom="curves",
    )


def phase_figure(
    plan: Plan,
    summary: Summary,
    measure: str,
    opening: Callable[[int], Mapping[str, str | None]] | None,
    **words: Any,
) -> Figure:
    """A curve with its spread over one setting, or a heat map over two.

    Over eps and a few sizes it is a curve for each size, which shows where they cross. `opening`
    gives the change of settings that a click on a cell makes, from the cell's first point.
    """
    mean, spread = summary.mean.T, summary.spread.T
    points = summary.first_point.T.ravel().tolist()
    patches = [opening(point) if opening else {} for point in points]
    names = list(dict.fromkeys(name for patch in patches for name in patch))
    outcomes = (summary.mean, summary.spread, summary.count, summary.finished)
    hover = [
        ", ".join(
            f"{symbol(name)} {_written(value, 6)}" for name, value in plan.values_at(point).items()
        )
        + _outcome(*cell)
        for point, *cell in zip(points, *(each.T.ravel() for each in outcomes), strict=True)
    ]
    picking = marks.selecting(
        names, [[patch.get(name) for name in names] for patch in patches], hover
    )
    low, high = (np.nanmin(mean), np.nanmax(mean)) if np.isfinite(mean).any() else (0.0, 1.0)
    axes = [
        marks.named_axis(symbol(name), [_written(v, 3) for v in at], MOST_TICKS, letters)
        for (name, at), letters in zip(plan.axes, TICK_LETTERS, strict=False)
    ]
    if plan.names == ("eps", "size") and len(mean) <= len(marks.CLASS_COLOURS):
        traces, remark = _size_curves(plan, summary, measure, picking)
        words["note"] = "; ".join(filter(None, [remark, words.get("note")]))
        ends = [low, high, *[INDEPENDENT, REPELLING] * (measure == "spacing")]
        axes[1] = marks.axis(measure.replace("n_ipr", "n IPR"), *marks.padded(ends, 0.14))
    elif len(axes) == 2:
        ramp = [f"{low:.3g}", f"{high:.3g}"]
        traces = [
            marks.cells(
                mean, low, high if high > low else low + 1, marks.VIRIDIS, ramp=ramp, **picking
            )
        ]
    else:
        at, known, spread = np.arange(len(mean)), np.isfinite(mean), np.nan_to_num(spread)
        lower, upper = (mean - spread)[known], (mean + spread)[known]
        name = "± standard deviation" if plan.replicates > 1 else None
        if isinstance(plan.axes[0][1][0], str):  # nothing lies between two choices
            start, end = (np.column_stack([at[known], y]) for y in (lower, upper))
            traces = [marks.segments(start, end, marks.BLUE, name=name)]
        else:
            traces = [
                marks.band(at[known], lower, upper, SPREAD_COLOUR, name=name),
                marks.line(at, mean, marks.BLUE, 2),
            ]
        traces.append(marks.dots(at, mean, marks.BLUE, 8, **picking))
        axes.append(
            marks.axis(
                measure.replace("n_ipr", "n IPR"), *marks.padded([low, high, *lower, *upper])
            )
        )
    return marks.figure(MEASURES[measure], traces, *axes, zoom="phase", **words)


def _size_curves(
    plan: Plan, summary: Summary, measure: str, picking: dict[str, Any]
) -> tuple[list[Trace], str]:
    """A curve for each size, and a remark on where those of the spacing ratio cross."""
    couplings, sizes = (np.array(values, float) for _, values in plan.axes)
    at, mean, traces = np.arange(len(couplings)), summary.mean.T, []
    for row, (size, colour) in enumerate(zip(sizes, marks.CLASS_COLOURS, strict=False)):
        own = slice(row * len(at), (row + 1) * len(at))
        picked = picking | {key: picking[key][own] for key in ("customdata", "hover")}
        traces.append(marks.line(at, mean[row], colour, 2))
        traces.append(
            marks.dots(at, mean[row], colour, 6 + 2 * row, name=f"size {size:g}", **picked)
        )
    if measure != "spacing":
        return traces, ""
    found = critical_coupling(plan, summary) if (summary.count == plan.replicates).all() else None
    remark = f"the curves cross at ε = {found.eps:.3g} ± {found.error:.1g}" if found else ""
    return [*limit_marks(-0.5, len(at) - 0.5), *traces], remark


def symbol(setting: str) -> str:
    return "ε" if setting == "eps" else setting


def _written(value: Value, digits: int) -> str:
    return f"{value:.{digits}g}" if isinstance(value, float) else str(value)


def _outcome(mean: float, spread: float, count: int, finished: int) -> str:
    """The end of a cell's hover text: its value, or why it has none."""
    if not count:
        return ": no value" if finished else ": not computed yet"
    return f": {mean:.4g}" + (f" ± {spread:.2g} over {count} replicates" if count > 1 else "")
