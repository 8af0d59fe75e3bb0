"""A sweep of the coupling as a GIF. Python makes the figures, and the browser their pictures."""

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.errors import InputError
from ...core.progress import report
from ..figures import marks
from ..figures.ordinary import is_of_marks
from ..lens import Lens
from ..page.frames import Board
from ..results.following import along_eps
from ..state import EPS_LADDER
from .print_figures import Paper, panel_figure, printed

STOPS = EPS_LADDER[::4]
MOST_FRAMES, MOST_PIXELS = 200, 4_000_000
FRAME_MS, PAUSE_MS = 100, 800


def stills(lens: Lens, panels: Sequence[str], paper: Paper) -> list[dict[str, Any]]:
    """For each coupling, its `eps`, its `headline` and the `figures` of the panels."""
    if not lens.graph.coupled:
        raise InputError("This graph has no coupling to sweep.")
    # The frames cannot each wait for their verdicts.
    lenses = along_eps(replace(lens, exported=True), STOPS, Board(lens).view.ranked)
    columns = [_steady(lenses, panel, paper) for panel in panels]
    return [
        {"eps": each.eps, "headline": Board(each).texts()["headline"], "figures": figures}
        for each, *figures in zip(lenses, *columns, strict=True)
    ]


def _steady(lenses: Sequence[Lens], panel: str, paper: Paper) -> list[Any]:
    """A panel's figures, all on the same axes and within the same margins."""
    drawn: list[Any] = []
    for lens in lenses:
        report("Computing the frames", len(drawn) / len(lenses))
        drawn.append(panel_figure(lens, panel))
    if not all(map(is_of_marks, drawn)):
        return [printed(made, lens, paper) for made, lens in zip(drawn, lenses, strict=True)]
    for side in "xy":
        common = _spanning([made["layout"][f"{side}axis"] for made in drawn])
        drawn = [_on_axis(made, side, common) for made in drawn]
    figures = [printed(made, lens, paper) for made, lens in zip(drawn, lenses, strict=True)]
    margins = [figure["layout"]["margin"] for figure in figures]
    widest = {side: max(margin[side] for margin in margins) for side in "lrtb"}
    for margin in margins:
        margin |= widest | {"autoexpand": False}
    return figures


def _spanning(axes: Sequence[marks.Axis]) -> marks.Axis:
    ranges = np.array([axis["range"] for axis in axes])
    widest = axes[int(np.ptp(ranges, axis=1).argmax())]
    if (ranges == ranges[0]).all():
        return widest
    low, high = float(ranges.min()), float(ranges.max())
    if widest["type"] == "log":
        return widest | marks.axis("", 10**low, 10**high, log=True)
    return widest | {"range": [low, high] if ranges[0, 0] < ranges[0, 1] else [high, low]}


def _on_axis(figure: marks.Figure, side: str, axis: marks.Axis) -> marks.Figure:
    """Guides, labels and shading that reached an end of the old axis reach that of the new one."""
    ends = np.array([figure["layout"][f"{side}axis"]["range"], axis["range"]])
    old, new = 10**ends if axis["type"] == "log" else ends

    def moved(values: Any) -> np.ndarray:
        return np.select([np.isclose(values, end, atol=1e-11) for end in old], new, values)

    def stretched(trace: marks.Trace) -> marks.Trace:
        if side not in trace or "customdata" in trace or "hovertext" in trace:
            return trace  # data, which stay where they are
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
            frame.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE) for frame in frames
        ]
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError("A frame of the animation is not a PNG picture.") from error
    loop = frames + frames[-2:0:-1]
    pauses = [PAUSE_MS if at in (0, len(frames) - 1) else FRAME_MS for at in range(len(loop))]
    file = io.BytesIO()
    loop[0].save(file, "GIF", save_all=True, append_images=loop[1:], duration=pauses, loop=0)
    return file.getvalue()
