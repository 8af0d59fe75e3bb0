"""The page's marks as traces that Plotly can draw by itself, without the page's painter."""

import re
from collections.abc import Sequence

import numpy as np

from ...core.graph import Graph
from ..figures import marks
from ..figures.marks import Trace
from ..figures.outlines import atlas
from ..widgets.seeds import described

MAP_SHADES = 41  # odd, so that zero has a shade of its own on a diverging scale
COLOUR_BAR = {"thickness": 12, "len": 0.6}


def standing_alone(trace: Trace, graph: Graph) -> list[Trace]:
    """Spell out what the painter knows by itself: names of nodes, colour bars and outlines."""
    meta, nodes = trace["meta"], trace.get("customdata")
    trace = {key: value for key, value in trace.items() if key not in ("meta", "customdata")}
    if meta.get("node") and nodes is not None and "shapes" not in meta:
        trace["hovertext"] = [marks.plain(described(graph, node)) for node in nodes]
    if trace["type"] == "heatmap":
        trace.pop("hovertext", None)
    elif not len(trace["x"]):
        trace |= {"x": [None], "y": [None]}  # Plotly leaves an empty trace out of the legend
    if "ramp" in meta:
        trace = _with_colour_bar(trace, meta["ramp"])
    if "shapes" not in meta:
        return [trace]
    if "line" in trace:
        return [trace | _outline(meta["shapes"], meta["placed"])]
    # The trace itself stays, with a single point, to carry the colour bar.
    marker = trace["marker"]
    areas = _filled_areas(meta["shapes"], meta["placed"], marker)
    return [*areas, trace | {"marker": marker | {"color": [marker["cmin"]]}}]


def _with_colour_bar(trace: Trace, labels: Sequence[str]) -> Trace:
    def with_bar(owner: Trace, low: str, high: str) -> Trace:
        ticks = {"tickvals": [owner[low], owner[high]], "ticktext": labels}
        return owner | {"showscale": True, "colorbar": COLOUR_BAR | ticks}

    if trace["type"] == "heatmap":
        return with_bar(trace, "zmin", "zmax")
    return trace | {"marker": with_bar(trace["marker"], "cmin", "cmax")}


def _filled_areas(shapes: np.ndarray, placed: Sequence[float], marker: Trace) -> list[Trace]:
    """A trace has a single fill, so the shapes of each shade make one trace."""
    share = (marker["color"] - marker["cmin"]) / (marker["cmax"] - marker["cmin"])
    shades = np.rint(np.clip(share, 0, 1) * (MAP_SHADES - 1))
    style = {"type": "scatter", "mode": "none", "fill": "toself", "hoverinfo": "skip"}
    areas = []
    for shade in np.unique(shades):
        red, green, blue, alpha = _colour_at(marker["colorscale"], shade / (MAP_SHADES - 1))
        if round(alpha, 2):
            fill = {"fillcolor": f"rgba({red:.0f},{green:.0f},{blue:.0f},{alpha:.2f})"}
            outline = _outline(shapes[shades == shade], placed)
            areas.append({**style, **fill, "showlegend": False, **outline})
    return areas


def _outline(shapes: np.ndarray, placed: Sequence[float]) -> dict[str, np.ndarray]:
    """`placed` is the x and the y to move the shapes by, and their scale."""
    gap, (x, y, scale) = np.full((1, 2), np.nan), placed
    points = np.vstack(
        [part for at in shapes for ring in atlas().shapes[at] for part in (ring, gap)]
    )
    return {"x": x + scale * points[:, 0], "y": y + scale * points[:, 1]}


def _colour_at(scale: marks.Colourscale, share: float) -> list[float]:
    """The red, green, blue and alpha at this share of a scale whose colours are in rgba form."""
    stops = np.array([[float(n) for n in re.findall(r"[\d.]+", colour)] for _, colour in scale])
    return [float(np.interp(share, [at for at, _ in scale], part)) for part in stops.T]
