"""Figures that stand on their own, for a paper, a slide or a notebook."""

import io
import re
import textwrap
from collections.abc import Sequence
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
from ..widgets.seeds import described

INK, SOFT, GRID = "#18212d", "#505c6c", "#e3e7ed"
LETTER_PIXELS, LINE_PIXELS = 5.6, 15
MAP_SHADES = 41
MOST_FRAMES, MOST_PIXELS = 200, 4_000_000
FRAME_MS, PAUSE_MS = 100, 800


def paper_figure(lens: Lens, name: str, width: int = 900) -> Any:
    """A panel as a complete Plotly figure, with its title, its legend and the settings."""
    panel = panel_named(name)
    if panel.text:
        raise InputError(f"{panel.title} is a table, not a figure.")
    if not panel.applies(lens):
        raise InputError(f"{panel.title} does not apply to this graph.")
    completed(panel, lens)
    if panel.judged and lens.modes is None and not lens.exported:
        judge(lens)
    if not is_of_marks(made := panel.draw(lens)):
        made = ordinary_figure(made, panel.title)
        lines = [made.layout.title.subtitle.text, *_wrapped(settings_line(lens), width)]
        subtitle = {"text": "<br>".join(filter(None, lines)), "font": {"size": 11}}
        top = max(made.layout.margin.t or 0, 85 + LINE_PIXELS * len(lines))
        return made.update_layout(title_subtitle=subtitle, margin_t=top)
    layout, meta = made["layout"], made["layout"]["meta"]
    x, y = (_styled(layout[side]) for side in ("xaxis", "yaxis"))
    if (zoom := zoom_ranges(lens.page.zoom).get(meta["zoom"])) and min(zoom[:2]) < max(x["range"]):
        x["range"] = zoom[:2]
        y["range"] = zoom[1::-1] if meta.get("mirrored") else zoom[2:] or y["range"]
    seeded = any(trace.get("name") == "seed" for trace in made["data"])
    seeds = (
        f"; seeds {', '.join(lens.graph.ids[seed] for seed in seeds_of(lens))}" if seeded else ""
    )
    caption = ". ".join(
        filter(None, [meta["note"], meta.get("settings") or settings_line(lens) + seeds])
    )
    lines = _wrapped(caption, width)
    below = 56 if x["visible"] else 10
    corner = {"xref": "paper", "yref": "paper", "x": 0, "y": 0, "xanchor": "left", "yanchor": "top"}
    written = {"text": "<br>".join(lines), "font": {"size": 11, "color": SOFT}}
    return {
        "data": [part for trace in made["data"] for part in _standing_alone(trace, lens)],
        "layout": {
            "title": {
                "text": marks.plain(meta["title"]),
                "x": 0,
                "xref": "paper",
                "font": {"size": 17},
            },
            "xaxis": x,
            "yaxis": y,
            "barmode": "overlay",
            "margin": {"l": 70, "r": 20, "t": 68, "b": below + LINE_PIXELS * len(lines) + 10},
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1,
                "yanchor": "bottom",
                "itemsizing": "constant",
            },
            "showlegend": True,
            "annotations": [
                corner | written | {"yshift": -below, "align": "left", "showarrow": False}
            ],
            "font": {"family": "Helvetica, Arial, sans-serif", "size": 13, "color": INK},
            "paper_bgcolor": "white",
            "plot_bgcolor": "white",
        },
    }


def _wrapped(caption: str, width: int) -> list[str]:
    lines = textwrap.wrap(caption.replace(" = ", "\0=\0"), int((width - 90) / LETTER_PIXELS))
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


def animation(pictures: Sequence[bytes]) -> bytes:
    """PNG pictures of one size as a GIF that runs there and back, for ever."""
    from PIL import Image

    try:
        frames: list[Any] = [Image.open(io.BytesIO(each), formats=["PNG"]) for each in pictures]
        sizes = {frame.size for frame in frames}
        if len(sizes) != 1 or len(frames) > MOST_FRAMES or np.prod(*sizes) > MOST_PIXELS:
            raise InputError(
                f"An animation has up to {MOST_FRAMES} frames of one size, "
                f"up to {MOST_PIXELS:,} pixels. Choose a smaller size."
            )
        frames = [
            frame.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE) for frame in frames
        ]
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError("A frame of the animation is not a PNG picture.") from error
    loop = frames + frames[-2:0:-1]
    pauses = [PAUSE_MS if at in (0, len(frames) - 1) else FRAME_MS for at in range(len(loop))]
    file = io.BytesIO()
    loop[0].save(file, "GIF", save_all=True, append_images=loop[1:], duration=pauses, loop=0)
    return file.getvalue()
