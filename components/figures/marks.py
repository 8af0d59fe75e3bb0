"""The marks that figures are made of.

A figure is a plain Plotly dictionary, since `go.Figure` spends milliseconds on validation. The page
paints just these marks on a canvas, over axes drawn by Plotly. What a mark does under the pointer
is in its `meta`: with `node`, its `customdata` are node indices; with `sets`, they are values of
the named settings.
"""

import html
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Figure = dict[str, Any]
Trace = dict[str, Any]
Axis = dict[str, Any]
Colourscale = list[tuple[float, str]]

# After Okabe and Ito, at a lightness that shows on both themes.
BLUE, ORANGE, GREEN, AMBER, PINK, SKY, GREY = (
    "#2b7fd0", "#e0621a", "#0fa07a", "#dba400", "#cc79a7", "#56b4e9", "#8b94a1",
)  # fmt: skip
RED = "#e03131"
INDIGO = "#5a55f5"
# No class is amber, which marks the host or the selected place, or grey, which stands for "other".
CLASS_COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, INDIGO)
FAINT = "rgba(139,148,161,0.13)"
# Zero is transparent, so that one scale serves both themes.
BLUES: Colourscale = [(0, "rgba(43,127,208,0)"), (1, "rgba(43,127,208,1)")]
ORANGES: Colourscale = [(0, "rgba(224,98,26,0)"), (1, "rgba(224,98,26,1)")]
DIVERGING: Colourscale = [
    (0, "rgba(43,127,208,1)"),
    (0.499, "rgba(43,127,208,0)"),
    (0.501, "rgba(224,98,26,0)"),
    (1, "rgba(224,98,26,1)"),
]
VIRIDIS: Colourscale = [
    (0, "#440154"), (0.25, "#3b528b"), (0.5, "#21918c"), (0.75, "#5ec962"), (1, "#fde725"),
]  # fmt: skip
TICK_LETTERS = 15
LETTER_WIDTH, LINE_HEIGHT = 0.6, 1.2  # of a tick's text, as multiples of the type size
TICK_PIXELS = 11  # the type size of a tick on the page
ROUND_LIMITS = (1.2, 1.5, 2, 3, 5, 7.5, 10)
# Small panels change range less often, since Plotly takes a third of a frame to redraw an axis.
FEWER_LIMITS = (2.5, 5, 10)


def plain(text: object) -> str:
    """Text that Plotly shows as typed."""
    return html.escape(str(text), quote=False)


def short(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def figure(
    title: str,
    traces: Iterable[Trace],
    x: Axis,
    y: Axis,
    *,
    note: str = "",
    hint: str = "",
    zoom: str | None = None,
    equal: bool = False,
    **meta: Any,
) -> Figure:
    """A figure of marks, with its two axes.

    The `note` stands beside the title, and the `hint` does too, but only on the live page. Figures
    with the same `zoom` name zoom together, and `equal` gives x and y one scale. The scripts read
    the rest of `meta`: `nearest` ("x" or "anywhere") says how the pointer finds a mark, `drag`
    names a setting that dragging sets, `band` makes a drag choose ranks, and `mirrored` makes y
    zoom with x.
    """
    ticks = max(
        44, 4 + LETTER_WIDTH * TICK_PIXELS * max(map(len, y.get("ticktext", ())), default=0)
    )
    margin = {
        "l": ticks + 14 if y.get("title") else ticks if y["visible"] and y["showticklabels"] else 4,
        "b": 41 if x.get("title") else 24 if x["visible"] and x["showticklabels"] else 4,
        "r": 10 if x["visible"] else 4,
        "t": 6,
    }
    tick_room = {"xaxis": _tick_room(x, in_a_row=True), "yaxis": _tick_room(y, in_a_row=False)}
    layout = {
        "xaxis": x,
        "yaxis": y | {"scaleanchor": "x"} if equal else y,
        "margin": margin,
        "barmode": "overlay",
        "meta": {
            "title": title,
            "note": note,
            "hint": hint,
            "zoom": zoom,
            "tick_room": tick_room,
            **meta,
        },
    }
    return {"data": list(traces), "layout": layout}


def axis(
    title: str,
    low: float,
    high: float,
    *,
    log: bool = False,
    ticks: dict[float, str] | None = None,
    **plotly: Any,
) -> Axis:
    """An axis from `low` to `high`; other keywords go to Plotly.

    Where the page has no room for a title, `meta="..."` gives the title for a saved figure.
    """
    if log:
        ticks = ticks or _log_ticks(low, high)
        low, high = math.log10(low), math.log10(high)
    made: Axis = {
        "type": "log" if log else "linear",
        "range": [float(low), float(high)],
        "visible": True,
        "showticklabels": ticks != {},
    }
    if title:
        made["title"] = {"text": plain(title)}
    if ticks is not None:
        made |= {"tickvals": list(map(float, ticks)), "ticktext": list(map(plain, ticks.values()))}
    return made | plotly


def named_axis(title: str, names: Sequence[str], most: int, letters: int = TICK_LETTERS) -> Axis:
    """An axis with one name at each of 0, 1, 2 and so on. At most `most` of them get a tick."""
    named = range(0, len(names), math.ceil(len(names) / most))
    ticks = {float(at): short(names[at], letters) for at in named}
    return axis(title, -0.5, len(names) - 0.5, ticks=ticks, showgrid=False, zeroline=False)


def hidden_axis(low: float, high: float) -> Axis:
    return axis("", low, high, visible=False)


def padded(values: ArrayLike, share: float = 0.06) -> tuple[float, float]:
    """A range that holds the values with room to spare."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    room = share * (high - low) or share * abs(high) or 1
    return low - room, high + room


def round_up(value: float, steps: Sequence[float] = ROUND_LIMITS) -> float:
    """The next of a few round numbers. Axes that end on them stand still through most of a drag."""
    if not value > 0:
        return 1.0
    decade = 10.0 ** math.floor(math.log10(value))
    return next(step * decade for step in steps if step * decade >= value * (1 - 1e-9))


def dots(
    x: ArrayLike, y: ArrayLike, colour: Any, size: float = 6, *, ring: bool = False, **rest: Any
) -> Trace:
    """`colour` is one colour, or a `scaled` set of values."""
    marker = {"size": size, **(colour if isinstance(colour, dict) else {"color": colour})}
    if ring:
        marker |= {"symbol": "circle-open", "line": {"width": 2 if size > 9 else 1.2}}
    return _trace("scatter", x, y, mode="markers", marker=marker, **rest)


def selection_ring(x: ArrayLike, y: ArrayLike, size: float = 16) -> Trace:
    return dots(x, y, ORANGE, size, ring=True)


def scaled(values: ArrayLike, low: float, high: float, scale: Colourscale) -> dict[str, Any]:
    return {"color": np.asarray(values), "cmin": low, "cmax": high, "colorscale": scale}


def line(
    x: ArrayLike, y: ArrayLike, colour: str, width: float = 1.5, dash: str = "solid", **rest: Any
) -> Trace:
    """NaN breaks the line."""
    style = {"color": colour, "width": width, "dash": dash}
    return _trace("scatter", x, y, mode="lines", line=style, **rest)


def segments(start: ArrayLike, end: ArrayLike, colour: str, width: float = 1, **rest: Any) -> Trace:
    """Separate strokes from the points `start` to the points `end`, each of shape (m, 2)."""
    strokes = np.stack([start, end, np.full(np.shape(start), np.nan)], axis=1).reshape(-1, 2)
    return line(strokes[:, 0], strokes[:, 1], colour, width, **rest)


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, **rest: Any) -> Trace:
    around = np.concatenate([x, np.flip(x)]), np.concatenate([low, np.flip(high)])
    return line(*around, colour, 0, fill="toself", fillcolor=colour, **rest)


def bars(
    x: ArrayLike, y: ArrayLike, colour: str, width: Any = 1, base: float = 0, **rest: Any
) -> Trace:
    # The outline keeps bars that are thinner than a pixel from fading.
    marker = {"color": colour, "line": {"color": colour, "width": 0 if base else 0.4}}
    return _trace("bar", x, y, marker=marker, width=width, base=base, **rest)


def words(
    x: ArrayLike,
    y: ArrayLike,
    texts: Iterable[str],
    position: str = "top right",
    colour: str | None = None,
    room: float | None = None,
) -> Trace:
    """Labels at points. They shrink to fit `room`, which is a width in the units of x."""
    font = {"textfont": {"color": colour}} if colour else {}
    text = list(map(plain, texts))
    trace = _trace("scatter", x, y, mode="text", text=text, textposition=position, **font)
    return trace | {"meta": {"room": room}}


def cells(
    z: np.ndarray,
    low: float,
    high: float,
    scale: Colourscale,
    origin: tuple[float, float] = (0, 0),
    step: tuple[float, float] = (1, 1),
    **rest: Any,
) -> Trace:
    """A heat map of `z`, (rows, columns), with its first cell centred on `origin`. NaN is empty."""
    placed = {"x0": origin[0], "y0": origin[1], "dx": step[0], "dy": step[1]}
    colours = {"zmin": low, "zmax": high, "colorscale": scale, "showscale": False}
    return {"type": "heatmap", "z": z, **placed, **colours, **_common(**rest)}


def on_nodes(nodes: ArrayLike) -> dict[str, Any]:
    """Keywords for a mark whose points are nodes: hovering names them and a click seeds them."""
    return {"customdata": np.asarray(nodes), "node": True}


def selecting(names: Sequence[str], values: Any, hover: Sequence[str]) -> dict[str, Any]:
    """Keywords for a mark whose points, when clicked, give the named settings these values."""
    return {"customdata": values, "sets": list(names), "hover": hover}


def _trace(kind: str, x: ArrayLike, y: ArrayLike, **given: Any) -> Trace:
    return {"type": kind, "x": np.asarray(x), "y": np.asarray(y), **_common(**given)}


def _common(
    name: str | None = None,
    hover: Sequence[str] | None = None,
    node: bool = False,
    sets: Sequence[str] | None = None,
    ramp: Sequence[str] | None = None,
    **plotly: Any,
) -> Trace:
    """`name` puts the mark in the legend, and `ramp` its colour scale, between two labels."""
    meta = {key: value for key, value in (("node", node), ("sets", sets), ("ramp", ramp)) if value}
    trace = {"showlegend": name is not None, "meta": meta, **plotly}
    if name is not None:
        trace["name"] = plain(name)
    if hover is not None:
        trace["hovertext"] = list(map(plain, hover))
    return trace


def _tick_room(axis: Axis, in_a_row: bool) -> list[float]:
    """For each tick that was chosen, the least room that it is shown in.

    Room is the length of one unit of the axis, as a multiple of the type size. Only the page or
    the paper knows how much there is, and each keeps the ticks that need no more. As room runs
    out, every other tick goes first, so those that stay are evenly spaced and never overlap.
    """
    if not axis.get("tickvals"):
        return []
    positions = [math.log10(at) if axis["type"] == "log" else at for at in axis["tickvals"]]
    sizes = [
        LETTER_WIDTH * (len(text) + 1) if in_a_row else LINE_HEIGHT for text in axis["ticktext"]
    ]
    # Tick 0 is the last to go, and before it those whose number has the most factors of two.
    lasting = [0, *sorted(range(1, len(positions)), key=lambda tick: -(tick & -tick))]
    room = [0.0] * len(positions)
    for turn, tick in enumerate(lasting[1:], 1):
        room[tick] = max(
            (sizes[tick] + sizes[other]) / 2 / (abs(positions[tick] - positions[other]) or 1e-300)
            for other in lasting[:turn]
        )
    return [float(f"{each:.3g}") for each in room]  # every frame carries them


def _log_ticks(low: float, high: float) -> dict[float, str]:
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    steps = (1,) if high > 1500 * low else (1, 3) if high > 40 * low else (1, 2, 5)
    return {
        step * 10.0**e: f"{step * 10.0**e:g}".replace("e-0", "e-")
        for e in decades
        for step in steps
    }
