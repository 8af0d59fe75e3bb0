"""Figures that stand on their own, for a paper, a slide or a notebook."""

import math
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.errors import InputError
from ..figures import marks
from ..figures.marks import Trace
from ..figures.ordinary import is_of_marks, ordinary_figure
from ..figures.outlines import atlas
from ..lens import Lens
from ..page.frames import completed
from ..results.judgement import judge
from ..results.seed_nodes import seeds_of
from ..results.wording import settings_line
from ..state import zoom_ranges
from ..views import panel_named
from ..views.explore import OF_A_RANK
from ..widgets.seeds import described

INK, SOFT, GRID = "#18212d", "#505c6c", "#e3e7ed"
LETTER_WIDTH, LINE_HEIGHT = 0.56, 1.35  # in units of the type size
COLOUR_BAR_PIXELS = 60
MAP_SHADES = 41


@dataclass(frozen=True)
class Paper:
    """The size of a figure in pixels, and whether it has its title and its caption."""

    width: int = 900
    height: int = 520
    title: bool = True
    caption: bool = True

    @property
    def type_size(self) -> int:
        return 13 if self.width >= 600 and self.height >= 360 else 10


def paper_figure(lens: Lens, name: str, paper: Paper | None = None) -> Any:
    """A panel as a complete Plotly figure, with its title, its legend and the settings."""
    return printed(panel_figure(lens, name), lens, paper or Paper())


def panel_figure(lens: Lens, name: str) -> Any:
    """A panel as the page draws it once all its work is done."""
    panel = panel_named(name)
    if panel.text:
        raise InputError(f"{panel.title} is a table, not a figure.")
    if not panel.applies(lens):
        raise InputError(f"{panel.title} does not apply to this graph.")
    # The verdicts choose the rank where none is chosen, so other panels may depend on them too.
    shows_verdicts = (
        panel.judged or lens.page.place or (lens.page.rank is None and panel in OF_A_RANK)
    )
    if shows_verdicts and lens.modes is None and not lens.exported:
        judge(lens)
    completed(panel, lens)
    return made if is_of_marks(made := panel.draw(lens)) else ordinary_figure(made, panel.title)


def printed(made: Any, lens: Lens, paper: Paper) -> Any:
    if not is_of_marks(made):
        return _printed_whole(made, lens, paper)
    layout, meta, size = made["layout"], made["layout"]["meta"], paper.type_size
    x, y = (_styled(layout[side]) for side in ("xaxis", "yaxis"))
    if (zoom := zoom_ranges(lens.page.zoom).get(meta["zoom"])) and min(zoom[:2]) < max(x["range"]):
        x["range"] = zoom[:2]
        y["range"] = zoom[1::-1] if meta.get("mirrored") else zoom[2:] or y["range"]
    longest_tick = max(map(len, y.get("ticktext", ())), default=0)
    left = max(6, 2.5 + LETTER_WIDTH * longest_tick) * size if y["visible"] else size
    right = 1.5 * size + COLOUR_BAR_PIXELS * any("ramp" in each["meta"] for each in made["data"])
    across, small = paper.width - left - right, max(9, size - 2)
    title = _wrapped(meta["title"], paper.width - left, size + 4) if paper.title else []
    caption = _wrapped(_caption(made, lens), paper.width - left, small) if paper.caption else []
    keys = [each["name"] for each in made["data"] if each["showlegend"]]
    legend_rows = math.ceil(sum(45 + LETTER_WIDTH * size * len(key) for key in keys) / across)
    above = size + LINE_HEIGHT * (size + 4) * len(title) + (size + 9) * legend_rows
    below = 4.4 * size if x["visible"] else size
    bottom = below + LINE_HEIGHT * small * len(caption) + size / 2 * paper.caption
    down = max(1, paper.height - above - bottom)
    if "scaleanchor" in y:
        shape = float(np.ptp(x["range"]) / np.ptp(y["range"]))
        across, down = min(across, down * shape), min(down, across / shape)
    corner = {"xref": "paper", "yref": "paper", "x": 0, "y": 0, "xanchor": "left", "yanchor": "top"}
    written = {"text": "<br>".join(caption), "font": {"size": small, "color": SOFT}}
    top = {"x": 0, "xref": "paper", "y": 1, "yanchor": "top", "pad": {"t": size // 2}}
    if len(title) > 1:
        top["pad"] = {"t": size * 3 // 2}  # Plotly hangs several lines from the first one's foot
    traces = (_fitted_words(each, across / np.ptp(x["range"]), size) for each in made["data"])
    return {
        "data": [part for trace in traces for part in _standing_alone(trace, lens)],
        "layout": {
            "title": {"text": "<br>".join(title), "font": {"size": size + 4}, **top},
            "xaxis": _fitting_ticks(x, meta["tick_room"]["xaxis"], across / size),
            "yaxis": _fitting_ticks(y, meta["tick_room"]["yaxis"], down / size),
            "barmode": "overlay",
            "margin": {"l": left, "r": right, "t": above, "b": bottom},
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1,
                "yanchor": "bottom",
                "itemsizing": "constant",
                "bgcolor": "rgba(0,0,0,0)",
            },
            "showlegend": True,
            "annotations": [
                corner | written | {"yshift": -below, "align": "left", "showarrow": False}
            ]
            * paper.caption,
            "font": {"family": "Helvetica, Arial, sans-serif", "size": size, "color": INK},
            "paper_bgcolor": "white",
            "plot_bgcolor": "white",
        },
    }


def _printed_whole(made: Any, lens: Lens, paper: Paper) -> Any:
    """A figure that Plotly lays out has the settings in its subtitle."""
    caption = _wrapped(settings_line(lens), paper.width - 90, 11) if paper.caption else []
    own = made.layout.title if paper.title else None
    lines = [*filter(None, [own and own.subtitle.text, *caption])]
    subtitle = {"text": "<br>".join(lines), "font": {"size": 11}}
    top = max(made.layout.margin.t or 0, 30 + 55 * paper.title + 15 * len(lines))
    # Plotly draws no subtitle under an empty title.
    title = {"text": own.text if own else " ", "subtitle": subtitle}
    return made.update_layout(title=title, margin_t=top)


def _caption(made: marks.Figure, lens: Lens) -> str:
    meta, settings = made["layout"]["meta"], settings_line(lens)
    if any(trace.get("name") == "seed" for trace in made["data"]):
        settings += f"; seeds {', '.join(lens.graph.ids[seed] for seed in seeds_of(lens))}"
    return ". ".join(filter(None, [meta["note"], meta.get("settings") or settings]))


def _wrapped(text: str, pixels: float, size: int) -> list[str]:
    letters = max(10, int(pixels / (LETTER_WIDTH * size)))
    lines = textwrap.wrap(text.replace(" = ", "\0=\0"), letters)
    return [marks.plain(line.replace("\0", " ")) for line in lines]


def _styled(axis: marks.Axis) -> marks.Axis:
    title = axis.get("title", {"text": axis.get("meta", "")})
    own = {key: value for key, value in axis.items() if key not in ("meta", "nticks")}
    ticks = {"exponentformat": "SI", "minexponent": 4, "ticklabelstandoff": 3}
    return {
        "gridcolor": GRID,
        "zerolinecolor": GRID,
        **ticks,
        **own,
        "title": title | {"standoff": 6},
    }


def _fitting_ticks(axis: marks.Axis, needs: Sequence[float], length: float) -> marks.Axis:
    """The ticks that have the room they need. The axis's `length` is in units of the type size."""
    if not needs:
        return axis
    kept = [at for at, need in enumerate(needs) if need <= length / np.ptp(axis["range"])]
    ticks = {key: [axis[key][at] for at in kept] for key in ("tickvals", "ticktext")}
    return axis | ticks | {"tickangle": 0}


def _fitted_words(trace: Trace, pixels_a_unit: float, size: int) -> Trace:
    if not (room := trace["meta"].get("room")):
        return trace
    fitting = room * pixels_a_unit / (LETTER_WIDTH * max(map(len, trace["text"])))
    return trace | {"textfont": trace.get("textfont", {}) | {"size": max(1, min(size, fitting))}}


def _standing_alone(trace: Trace, lens: Lens) -> list[Trace]:
    """Spell out what the page's painter knows by itself: outlines, names and colour bars."""
    meta = trace["meta"]
    trace = {key: value for key, value in trace.items() if key not in ("meta", "customdata")} | (
        {"hovertext": [marks.plain(described(lens.graph, n)) for n in trace["customdata"]]}
        if meta.get("node") and "shapes" not in meta
        else {}
    )
    if trace["type"] == "heatmap":
        trace.pop("hovertext", None)
    elif not len(trace["x"]):
        trace |= {"x": [None], "y": [None]}  # Plotly keys no empty trace
    if "ramp" in meta:
        owner, ends = (trace, "z") if trace["type"] == "heatmap" else (trace["marker"], "c")
        ticks = {"tickvals": [owner[f"{ends}min"], owner[f"{ends}max"]], "ticktext": meta["ramp"]}
        owner |= {"showscale": True, "colorbar": {"thickness": 12, "len": 0.6, **ticks}}
    if "shapes" not in meta:
        return [trace]
    if "line" in trace:
        return [trace | _outline(meta["shapes"], meta["placed"])]
    marker = trace["marker"]
    share = (marker["color"] - marker["cmin"]) / (marker["cmax"] - marker["cmin"])
    shade = np.rint(np.clip(share, 0, 1) * (MAP_SHADES - 1))
    # One filled trace for each shade, since a trace has a single fill.
    areas = [
        {
            "type": "scatter",
            "mode": "none",
            "fill": "toself",
            "fillcolor": colour,
            "hoverinfo": "skip",
        }
        | {"showlegend": False, **_outline(meta["shapes"][shade == each], meta["placed"])}
        for each in np.unique(shade)
        if not (colour := _colour_at(marker["colorscale"], each / (MAP_SHADES - 1))).endswith(
            ",0.00)"
        )
    ]
    return [*areas, trace | {"marker": marker | {"color": [marker["cmin"]]}}]


def _outline(shapes: np.ndarray, placed: Sequence[float]) -> dict[str, np.ndarray]:
    gap = np.full((1, 2), np.nan)
    points = np.vstack(
        [part for at in shapes for ring in atlas().shapes[at] for part in (ring, gap)]
    )
    return {"x": placed[0] + placed[2] * points[:, 0], "y": placed[1] + placed[2] * points[:, 1]}


def _colour_at(scale: marks.Colourscale, share: float) -> str:
    stops = np.array([[float(n) for n in re.findall(r"[\d.]+", colour)] for _, colour in scale])
    red, green, blue, alpha = (np.interp(share, [at for at, _ in scale], part) for part in stops.T)
    return f"rgba({red:.0f},{green:.0f},{blue:.0f},{alpha:.2f})"
