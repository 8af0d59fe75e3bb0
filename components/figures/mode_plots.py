"""All modes at once: each node in the colour of its strongest mode, faded by its doubt."""

from typing import Any

import numpy as np

from ...core.findings import node_phrase
from ...core.findings.modes import Modes
from . import marks
from .marks import CLASS_COLOURS, Figure
from .node_axis import MOST_POINTS, NodeAxis
from .places import Places, shaded_figure

FADES = (0.12, 0.25, 0.42, 0.6, 0.8, 1.0)  # the opacity at each level of certainty
BORDER_COLOUR = "#2a3340"
LAST_SHADE = 40  # a saved map has this many steps of colour, so each shade must fall on one
SCALE: marks.Colourscale = [
    (
        float(np.clip((len(FADES) * hue + level + side) / LAST_SHADE, 0, 1)),
        "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), fade),
    )
    for hue, colour in enumerate(CLASS_COLOURS)
    for level, fade in enumerate(FADES)
    for side in (-0.45, 0.45)
] + [(1.0, "rgba(0,0,0,0)")]


def partition_figure(modes: Modes, along: NodeAxis, places: Places | None) -> Figure:
    """At the nodes' `places` or, with none, along their axis with a row for each mode."""
    graph, numbers = along.graph, modes.ranks[modes.strongest]
    levels = np.minimum(modes.certainty * len(FADES), len(FADES) - 1).astype(int)
    shades = np.where(
        modes.strongest < 0, LAST_SHADE, len(FADES) * _hues(modes)[modes.strongest] + levels
    )

    def colours(nodes: np.ndarray) -> tuple[dict[str, Any], dict[str, Any]]:
        hover = [
            f"{node_phrase(graph, node)}: {modes.certainty[node]:.0%} mode {numbers[node]}"
            for node in nodes.tolist()
        ]
        scaled = marks.scaled(shades[nodes].astype(float), 0, LAST_SHADE, SCALE)
        return scaled, marks.selecting(["rank"], numbers[nodes], hover)

    title, note = f"All {len(modes.ranks)} modes", "faded where they mix"
    if places is not None:
        made = shaded_figure(modes.certainty, colours, places, title, note=note)
        if places.counties is not None:  # the borders must show against full colours
            made["data"][-1]["line"] |= {"color": BORDER_COLOUR, "width": 1}
        return made
    at = np.unique(np.linspace(along.start, along.stop - 1, MOST_POINTS).astype(int))
    nodes, (low, high) = along.order[at], (modes.ranks[0] - 0.7, modes.ranks[-1] + 0.7)
    scaled, picking = colours(nodes)
    return marks.figure(
        title,
        [
            *along.bands(low, high),
            marks.dots(at, numbers[nodes], scaled, along.dot_size, **picking),
        ],
        along.axis(titled=True),
        marks.axis("strongest mode", low, high, fixedrange=True, zeroline=False),
        note=note,
        zoom="nodes",
    )


def _hues(modes: Modes) -> np.ndarray:
    """A colour for each mode, unlike those of the modes that it shares most edges with."""
    count, weights = len(modes.ranks), modes.spectrum.graph.weights(modes.spectrum.eps)
    ends = np.repeat(modes.strongest, np.diff(weights.indptr)), modes.strongest[weights.indices]
    on_modes = np.minimum(*ends) >= 0
    pairs = (ends[0] * count + ends[1])[on_modes]
    ties = np.bincount(pairs, weights.data[on_modes], count**2).reshape(count, count)
    np.fill_diagonal(ties, 0)
    ties = ties / np.maximum(ties.sum(axis=1), 1e-300)[:, None]
    taken = np.zeros((count, len(CLASS_COLOURS)))
    for mode in [*range(count)] * 2:  # in the second round each knows all its neighbours' colours
        taken[mode] = 0
        taken[mode, ((ties[mode] + ties[:, mode] + 1e-6) @ taken).argmin()] = 1
    return taken.argmax(axis=1)
