"""Figures that stand on their own, for a paper, a slide or a notebook."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.errors import InputError
from ..figures import marks
from ..figures.marks import Trace
from ..figures.ordinary import is_of_marks, ordinary_figure
from ..lens import Lens
from ..results.judgement import judge
from ..state import zoom_ranges
from ..views import panel_named
from ..views.explore import OF_A_RANK
from .exported_lens import finish
from .figure_captions import note_of, sentences, settings_of
from .print_traces import standing_alone

INK, SOFT, GRID = "#18212d", "#505c6c", "#e3e7ed"
TYPE_SIZE, SMALL_TYPE_SIZE, SMALLEST_TYPE_SIZE = 13, 10, 9
SMALL_PAPER = 600, 360  # a figure that is narrower or lower than this has the small type
# Lengths in units of the type size. Python cannot measure text, so they err on the large side.
LETTER_WIDTH, LINE_HEIGHT = 0.56, 1.35
LEAST_LEFT, AXIS_TITLE, BELOW_AXIS, RIGHT = 6, 2.5, 4.4, 1.5
# Lengths in pixels. Those of the legend are Plotly's own, and the same at any type size.
LEGEND_SYMBOL, LEGEND_LEADING = 45, 9
COLOUR_BAR, SMALLEST_PLOT = 60, 20
# For a figure that Plotly lays out: its side margins, and the room above it and for its title.
WHOLE_SIDES, WHOLE_TOP, WHOLE_TITLE, SUBTITLE_SIZE = 90, 30, 55, 11
FEWEST_LETTERS = 10  # in a line of wrapped text


@dataclass(frozen=True)
class Paper:
    """The size of a figure in pixels, and whether it has its title and its caption."""

    width: int = 900
    height: int = 520
    title: bool = True
    caption: bool = True

    @property
    def type_size(self) -> int:
        is_small = self.width < SMALL_PAPER[0] or self.height < SMALL_PAPER[1]
        return SMALL_TYPE_SIZE if is_small else TYPE_SIZE

    @property
    def title_size(self) -> int:
        return self.type_size + 4

    @property
    def caption_size(self) -> int:
        return max(SMALLEST_TYPE_SIZE, self.type_size - 2)


@dataclass(frozen=True)
class Margins:
    left: float
    right: float
    top: float
    bottom: float


def paper_figure(lens: Lens, name: str, paper: Paper | None = None) -> Any:
    """A panel as a complete Plotly figure, with its title, its legend and the settings."""
    made = panel_figure(lens, name)
    caption = sentences(note_of(made), settings_of(made, lens, name))
    return printed([(made, caption)], lens, paper or Paper())[0]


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
    finish(panel, lens)
    return made if is_of_marks(made := panel.draw(lens)) else ordinary_figure(made, panel.title)


def printed(figures: Sequence[tuple[Any, str]], lens: Lens, paper: Paper) -> list[Any]:
    """Figures with their captions, laid out on the paper within margins that they all share."""
    if not all(is_of_marks(made) for made, _ in figures):
        return [_printed_whole(made, caption, paper) for made, caption in figures]
    margins = _margins(figures, paper)
    down, across = (
        paper.height - margins.top - margins.bottom,
        paper.width - margins.left - margins.right,
    )
    if min(down, across) < SMALLEST_PLOT:
        raise InputError(
            "At this size the words leave no room for the plot. "
            "Make the figure larger, or leave out its title or its caption."
        )
    return [_printed_marks(made, caption, lens, paper, margins) for made, caption in figures]


def wrapped(text: str, pixels: float, size: int) -> list[str]:
    """The lines of a text in type of this size. No line ends inside a setting such as `k = 5`."""
    letters = max(FEWEST_LETTERS, int(pixels / (LETTER_WIDTH * size)))
    lines = textwrap.wrap(text.replace(" = ", "\0=\0"), letters)
    return [line.replace("\0", " ") for line in lines]


def _margins(figures: Sequence[tuple[marks.Figure, str]], paper: Paper) -> Margins:
    """The sides come first, since they decide into how many lines the words break."""
    size = paper.type_size
    left = max(_left_margin(made["layout"]["yaxis"], size) for made, _ in figures)
    has_bar = any("ramp" in trace["meta"] for made, _ in figures for trace in made["data"])
    right = RIGHT * size + COLOUR_BAR * has_bar

    def top(made: marks.Figure) -> float:
        title = LINE_HEIGHT * paper.title_size * len(_title_lines(made, paper, left))
        legend_rows = _legend_rows(made, paper.width - left - right, size)
        return size + title + (size + LEGEND_LEADING) * legend_rows

    def bottom(made: marks.Figure, caption: str) -> float:
        lines = len(_caption_lines(caption, paper, left))
        return (
            _below_axis(made, size)
            + LINE_HEIGHT * paper.caption_size * lines
            + size / 2 * bool(lines)
        )

    return Margins(
        left, right, max(top(made) for made, _ in figures), max(bottom(*each) for each in figures)
    )


def _left_margin(axis: marks.Axis, size: int) -> float:
    longest_tick = max(map(len, axis.get("ticktext", ())), default=0)
    return size * (
        max(LEAST_LEFT, AXIS_TITLE + LETTER_WIDTH * longest_tick) if axis["visible"] else 1
    )


def _below_axis(made: marks.Figure, size: int) -> float:
    return size * (BELOW_AXIS if made["layout"]["xaxis"]["visible"] else 1)


def _title_lines(made: marks.Figure, paper: Paper, left: float) -> list[str]:
    title = made["layout"]["meta"]["title"]
    return wrapped(title, paper.width - left, paper.title_size) if paper.title else []


def _caption_lines(caption: str, paper: Paper, left: float) -> list[str]:
    return wrapped(caption, paper.width - left, paper.caption_size) if paper.caption else []


def _legend_rows(made: marks.Figure, across: float, size: int) -> int:
    """If the entries do not fit in one row, Plotly gives each the width of the widest."""
    names = [trace["name"] for trace in made["data"] if trace["showlegend"]]
    widths = [LEGEND_SYMBOL + LETTER_WIDTH * size * len(name) for name in names]
    if not names or sum(widths) <= across:
        return int(bool(names))
    return math.ceil(len(names) / max(1, across // max(widths)))


def _printed_marks(
    made: marks.Figure, caption: str, lens: Lens, paper: Paper, margins: Margins
) -> dict[str, Any]:
    layout, meta, size = made["layout"], made["layout"]["meta"], paper.type_size
    x, y = (_styled(layout[side]) for side in ("xaxis", "yaxis"))
    if (zoom := zoom_ranges(lens.page.zoom).get(meta["zoom"])) and min(zoom[:2]) < max(x["range"]):
        x["range"] = zoom[:2]
        y["range"] = zoom[1::-1] if meta.get("mirrored") else zoom[2:] or y["range"]
    across = paper.width - margins.left - margins.right
    down = paper.height - margins.top - margins.bottom
    if "scaleanchor" in y:
        shape = float(np.ptp(x["range"]) / np.ptp(y["range"]))
        across, down = min(across, down * shape), min(down, across / shape)
    title_lines = _title_lines(made, paper, margins.left)
    title = {
        "text": _joined(title_lines),
        "font": {"size": paper.title_size},
        **{"xref": "paper", "x": 0, "y": 1, "yanchor": "top"},
        # Plotly hangs a title of several lines from the foot of its first line.
        "pad": {"t": size * 3 // 2 if len(title_lines) > 1 else size // 2},
    }
    beneath = {
        "text": _joined(_caption_lines(caption, paper, margins.left)),
        "font": {"size": paper.caption_size, "color": SOFT},
        **{"xref": "paper", "yref": "paper", "x": 0, "y": 0, "xanchor": "left", "yanchor": "top"},
        **{"yshift": -_below_axis(made, size), "align": "left", "showarrow": False},
    }
    traces = (_fitted_words(each, across / np.ptp(x["range"]), size) for each in made["data"])
    return {
        "data": [part for trace in traces for part in standing_alone(trace, lens.graph)],
        "layout": {
            "title": title,
            "xaxis": _fitting_ticks(x, meta["tick_room"]["xaxis"], across / size),
            "yaxis": _fitting_ticks(y, meta["tick_room"]["yaxis"], down / size),
            "barmode": "overlay",
            "margin": {
                "l": margins.left,
                "r": margins.right,
                "t": margins.top,
                "b": margins.bottom,
            },
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1,
                "yanchor": "bottom",
                "itemsizing": "constant",
                "bgcolor": "rgba(0,0,0,0)",
            },
            "showlegend": True,
            "annotations": [beneath] if beneath["text"] else [],
            "font": {"family": "Helvetica, Arial, sans-serif", "size": size, "color": INK},
            "paper_bgcolor": "white",
            "plot_bgcolor": "white",
        },
    }


def _printed_whole(made: Any, caption: str, paper: Paper) -> Any:
    """A figure that Plotly lays out by itself has its caption in the subtitle."""
    own = made.layout.title if paper.title else None
    words = wrapped(caption, paper.width - WHOLE_SIDES, SUBTITLE_SIZE) if paper.caption else []
    lines = [*filter(None, [own and own.subtitle.text, *map(marks.plain, words)])]
    subtitle = {"text": "<br>".join(lines), "font": {"size": SUBTITLE_SIZE}}
    top = (
        WHOLE_TOP + WHOLE_TITLE * paper.title + math.ceil(LINE_HEIGHT * SUBTITLE_SIZE) * len(lines)
    )
    # Plotly draws no subtitle under an empty title.
    title = {"text": own.text if own else " ", "subtitle": subtitle}
    return made.update_layout(title=title, margin_t=max(made.layout.margin.t or 0, top))


def _joined(lines: Sequence[str]) -> str:
    return "<br>".join(map(marks.plain, lines))


def _styled(axis: marks.Axis) -> marks.Axis:
    """An axis in the style of print. One that has no title on the page gets that of its `meta`."""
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
    """Labels that were given a width in the units of x shrink to fit it."""
    if not (room := trace["meta"].get("room")):
        return trace
    fitting = room * pixels_a_unit / (LETTER_WIDTH * max(map(len, trace["text"])))
    return trace | {"textfont": trace.get("textfont", {}) | {"size": max(1, min(size, fitting))}}
