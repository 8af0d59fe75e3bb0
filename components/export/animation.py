"""A sweep of the coupling as a GIF. Python makes the figures, and the browser their pictures."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...core.errors import InputError
from ...core.progress import report
from ..figures import marks
from ..figures.ordinary import is_of_marks
from ..lens import Lens
from ..page.frames import Board
from ..results.following import along_eps
from ..stage.tours import tokens_in
from ..state import EPS_LADDER, Query, query_of
from ..storage import Storage
from ..views import lens_for
from .exported_lens import ExportedLens
from .figure_captions import note_of, settings_of
from .print_figures import LINE_HEIGHT, Paper, panel_figure, printed, wrapped
from .sharing import on_every_core

COMPUTING = "Computing the frames"
STOPS = EPS_LADDER[::4]
MOST_FRAMES, MOST_PIXELS = 200, 4_000_000
FRAME_MS, PAUSE_MS = 100, 800
COLOURS = 128
CAPTION_INSET = 16  # pixels on either side
SAME_END = 1e-11  # a value this near to an end of an axis was put there on purpose


@dataclass(frozen=True)
class _Still:
    eps: float
    headline: str
    settings: str
    figures: list[Any]  # as the page draws them


@dataclass(frozen=True)
class _Sweeping:
    """A task for one core: the stills on one side of the view's own coupling."""

    query: Query
    stops: Sequence[float]
    panels: Sequence[str]

    def __call__(self, storage: Storage) -> tuple[list[_Still], list["_Sweeping"]]:
        # Verdicts take too long for every frame, and on only some of them they would flash.
        lens = ExportedLens.like(lens_for(self.query, storage), judged_at=(), searched_at=STOPS)
        made: list[_Still] = []
        for each in along_eps(lens, self.stops, Board(lens).view.ranked):
            report(COMPUTING, len(made) / len(self.stops))
            figures = [panel_figure(each, panel) for panel in self.panels]
            settings = settings_of(figures[-1], each, self.panels[-1])
            made.append(_Still(each.eps, Board(each).texts()["headline"], settings, figures))
        return made, []


def stills(lens: Lens, panels: Sequence[str], paper: Paper) -> list[dict[str, Any]]:
    """For each coupling, its `eps`, its `headline`, the `figures` of the panels, and a `caption`.

    The figures stand side by side, and each has the width of the `paper`. One caption runs beneath
    them all, and takes its room from their height.
    """
    if not lens.graph.coupled:
        raise InputError("This graph has no coupling to sweep.")
    # The page's verdicts may have chosen the rank, and the frames have none.
    page = lens.changed(rank=lens.rank).page if Board(lens).view.ranked else lens.page
    query, own = query_of(lens.source, page), sum(eps < lens.eps for eps in STOPS)
    tasks = [_Sweeping(query, side, panels) for side in (STOPS[:own], STOPS[own:]) if side]
    sides = on_every_core(tasks, lens.storage, tokens_in(query), COMPUTING)
    made = [still for side in sides for still in side]

    size, width = paper.caption_size, len(panels) * paper.width - 2 * CAPTION_INSET
    captions = [wrapped(still.settings, width, size) if paper.caption else [] for still in made]
    leading = LINE_HEIGHT * size
    above = replace(paper, height=paper.height - math.ceil(leading * max(map(len, captions))))
    panel_by_panel = zip(*(still.figures for still in made), strict=True)
    columns = [_steady(figures, lens, above) for figures in panel_by_panel]
    style = {"left": CAPTION_INSET, "top": above.height, "size": size, "leading": leading}
    return [
        {
            "eps": still.eps,
            "headline": still.headline,
            "figures": figures,
            "caption": {"lines": lines, **style},
        }
        for still, lines, *figures in zip(made, captions, *columns, strict=True)
    ]


def _steady(figures: Sequence[Any], lens: Lens, paper: Paper) -> list[Any]:
    """The figures of one panel, printed on the same axes and within the same margins."""
    of_marks = all(map(is_of_marks, figures))
    if of_marks:
        x, y = (_spanning([made["layout"][f"{side}axis"] for made in figures]) for side in "xy")
        ticks = {"tick_room": marks.figure("", [], x, y)["layout"]["meta"]["tick_room"]}
        figures = [_on_axis(_on_axis(made, "x", x), "y", y) for made in figures]
        for made in figures:
            made["layout"]["meta"] = made["layout"]["meta"] | ticks
    laid_out = printed([(made, note_of(made)) for made in figures], lens, paper)
    for figure in laid_out if of_marks else ():
        figure["layout"]["margin"]["autoexpand"] = False  # or Plotly would move some of the plots
    return laid_out


def _spanning(axes: Sequence[marks.Axis]) -> marks.Axis:
    """One axis whose range holds those of all the `axes`."""
    ranges = np.array([axis["range"] for axis in axes])
    widest = axes[int(np.ptp(ranges, axis=1).argmax())]
    if (ranges == ranges[0]).all():
        return widest
    low, high = float(ranges.min()), float(ranges.max())
    if widest["type"] == "log":
        return widest | marks.axis("", 10**low, 10**high, log=True)
    return widest | {"range": [low, high] if ranges[0, 0] < ranges[0, 1] else [high, low]}


def _on_axis(figure: marks.Figure, side: str, axis: marks.Axis) -> marks.Figure:
    """The figure on another axis. A guide or a shading that reached an old end reaches the new."""
    ends = np.array([figure["layout"][f"{side}axis"]["range"], axis["range"]])
    old, new = 10**ends if axis["type"] == "log" else ends

    def moved(values: Any) -> np.ndarray:
        return np.select([np.isclose(values, end, atol=SAME_END) for end in old], new, values)

    def stretched(trace: marks.Trace) -> marks.Trace:
        if side not in trace or "customdata" in trace or "hovertext" in trace:
            return trace  # these are data, and stay where they are
        if trace["type"] == "bar" and side == "y":
            base = float(moved(trace["base"]))
            tops = trace["base"] + trace["y"]
            heights = np.where(moved(tops) == tops, trace["y"], moved(tops) - base)
            return trace | {"base": base, "y": heights}
        return trace | {side: moved(trace[side])}

    layout = figure["layout"] | {f"{side}axis": axis}
    return {"data": list(map(stretched, figure["data"])), "layout": layout}


def gif(pictures: Sequence[bytes]) -> bytes:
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
            frame.convert("RGB").quantize(COLOURS, Image.Quantize.MAXCOVERAGE) for frame in frames
        ]
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError("A frame of the animation is not a PNG picture.") from error
    loop = frames + frames[-2:0:-1]
    pauses = [PAUSE_MS if at in (0, len(frames) - 1) else FRAME_MS for at in range(len(loop))]
    file = io.BytesIO()
    loop[0].save(file, "GIF", save_all=True, append_images=loop[1:], duration=pauses, loop=0)
    return file.getvalue()
