"""Figures of places: all of them at once, one close up, and their course through time."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from ...core.counting import counted
from ...core.phrasing import capitalized, node_phrase
from ...core.places import Place, Places, Thread
from ...core.places.cuts import Ties
from ...core.places.naming import person
from ...core.places.nesting import indicators
from ...core.places.survival import attachment
from ...core.places.telling import change_text, layer_tick
from . import marks
from .layouts import Layout, host_marks, shaded_figure
from .marks import CLASS_COLOURS, Figure
from .node_axis import NodeAxis, thinned

Key = Callable[[Place], str]  # what a link calls a place

ROW_POINTS = 1_500  # the most dots in all rows together; each carries a name, so few
MOST_ROWS, MOST_THREADS = 30, 7
STANDS_OUT = 0.4  # a place gets its own colour only if it has this share of its parent's merit
NAME_LETTERS, NAMED_LEADERS = 44, 3
FADES = (0.45, 1.0)  # the opacity of a place that is not beyond chance, and of one that is
BORDER_COLOUR = "#2a3340"
LAST_SHADE = 40  # a saved map has this many steps of colour, so each shade must fall on one
# A stepped colour scale: each class colour pale and then solid, and at the end clear.
SCALE: marks.Colourscale = [
    (
        float(np.clip((len(FADES) * hue + level + side) / LAST_SHADE, 0, 1)),
        "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), fade),
    )
    for hue, colour in enumerate(CLASS_COLOURS)
    for level, fade in enumerate(FADES)
    for side in (-0.45, 0.45)
] + [(1.0, "rgba(0,0,0,0)")]


def all_places_figure(
    found: Places,
    layout: Layout,
    weights: sparse.csr_array,
    chosen: Place | None,
    key: Key,
) -> Figure:
    """Each node where it is drawn, in the colour of the smallest clear place that holds it."""
    graph, owner = found.graph, np.full(found.graph.n, len(found))
    for number, place in enumerate(found):  # each comes after its parent, and is painted over it
        if place.parent is None or place.merit >= STANDS_OUT * place.parent.merit:
            owner[place.members] = number
    solid = np.array([_is_solid(each) for each in found], int)
    shades = np.append(len(FADES) * _hues(owner, len(found), weights) + solid, LAST_SHADE)[owner]
    names, keys = [*map(_hover, found), "in no place"], [*map(key, found), None]

    def colours(nodes: np.ndarray) -> tuple[dict[str, Any], dict[str, Any]]:
        hover = [f"{node_phrase(graph, node)}: {names[owner[node]]}" for node in nodes.tolist()]
        scaled = marks.scaled(shades[nodes].astype(float), 0, LAST_SHADE, SCALE)
        return scaled, _selecting([keys[each] for each in owner[nodes]], hover)

    over = [] if chosen is None else host_marks(chosen.members, layout, "place")
    made = shaded_figure(
        1.0 * (owner < len(found)), colours, layout, _title(found), over, _note(found)
    )
    if layout.counties is not None:  # the borders must show against full colours
        made["data"][1]["line"] |= {"color": BORDER_COLOUR, "width": 1}
    return made


def rows_figure(found: Places, along: NodeAxis, chosen: Place | None, key: Key) -> Figure:
    """A row for each of the first places, with its members along the node axis."""
    shown, traces = found[:MOST_ROWS], []
    for row, place in enumerate(shown):
        at = np.sort(along.position[place.members])[
            :: 1 + len(place.members) * len(shown) // ROW_POINTS
        ]
        picking = _selecting([key(place)] * len(at), [_hover(place)] * len(at))
        traces.append(marks.dots(at, np.full(len(at), row), _colour(place, chosen), 5, **picking))
    rows = marks.named_axis("place", [each.name for each in shown], MOST_ROWS, 24)
    return marks.figure(
        _title(found) if len(shown) == len(found) else f"The first {len(shown)} places",
        [*along.bands(-0.5, len(shown) - 0.5), *traces],
        along.axis(titled=True),
        rows | {"range": rows["range"][::-1], "fixedrange": True},
        note=_note(found),
        zoom="nodes",
    )


def timeline_figure(found: Places, chosen: Place | None, key: Key) -> Figure:
    """A row of bars for each place that lasts. A bar's height is its size in that layer."""
    graph, threads = found.graph, found.timeline[:MOST_THREADS]
    assert graph.layers is not None
    count, traces = len(graph.layers.names), []
    largest = max((len(each.members) for thread in threads for each in thread.places), default=1)
    for row, thread in enumerate(reversed(threads)):
        colours = np.array([_colour(each, chosen) for each in thread.places])
        layers, sizes = np.array([(p.layer, len(p.members)) for p in thread.places]).T
        hover, keys = np.array(_histories(thread)), np.array([*map(key, thread.places)])
        for colour in dict.fromkeys(colours.tolist()):
            same = colours == colour
            picking = _selecting(keys[same].tolist(), hover[same].tolist())
            heights = 0.04 + 0.5 * sizes[same] / largest
            traces.append(marks.bars(layers[same], heights, colour, 0.85, row or -1e-12, **picking))
        name = marks.short(capitalized(thread.name), 2 * NAME_LETTERS)
        traces.append(marks.words([-0.45], [row + 0.78], [name], "middle right", room=count - 0.2))
    ticks = [layer_tick(graph, layer) for layer in range(count)]
    return marks.figure(
        "Places through time",
        traces,
        marks.named_axis(graph.layers.noun, ticks, 10),
        marks.hidden_axis(-0.05, max(len(threads), 3)) | {"fixedrange": True},
        note="; ".join(
            filter(None, [f"the tallest bar is {counted(largest, 'member')}", _note(found)])
        ),
        zoom="timeline",
    )


def close_up_figure(
    place: Place, ties: Ties, nodes: np.ndarray, along: NodeAxis, most: int
) -> Figure:
    """The members and the nearest others, by how much of their weight goes to the place.

    `ties` joins `nodes`, which are ascending and hold the members.
    """
    members = np.searchsorted(nodes, place.members)
    shares, inside = 100 * attachment(ties, members), np.isin(nodes, place.members)
    others = np.flatnonzero(~inside)
    others = others[np.argsort(-shares[others], kind="stable")[: len(members)]]
    order = np.append(members, others)
    order = order[np.argsort(shares[order], kind="stable")]
    at = thinned(shares[order], most)
    shown, own = order[at], inside[order[at]]
    low, high = marks.padded(shares[order], 0.04)
    left, right = marks.padded([0, len(order) - 1], 0.04)
    names = [
        marks.short(person(along.graph, n), NAME_LETTERS) for n in place.leaders[:NAMED_LEADERS]
    ]
    line, size = 0.1 * (high - low), 7 if len(order) <= 80 else 4
    heights = high + line * (len(names) - 0.4 - np.arange(len(names)))
    outside = marks.on_nodes(nodes[shown[~own]])
    return marks.figure(
        capitalized(place.name),
        [
            marks.dots(at[~own], shares[shown[~own]], marks.GREY, size, ring=True, **outside),
            *along.colours.dots(nodes[shown[own]], at[own], shares[shown[own]], size, False),
            marks.words(
                [right] * len(names), heights, names, "middle left", room=0.97 * (right - left)
            ),
        ],
        marks.axis("rings: nearest others", left, right, ticks={}, zeroline=False),
        marks.axis(
            "% of ties to it", low, high + line * (len(names) + 0.4), nticks=6, showgrid=False
        ),
        zoom="place",
    )


def _is_solid(place: Place) -> bool:
    return place.verdict is None or place.verdict.beyond_chance


def _colour(place: Place, chosen: Place | None) -> str:
    return marks.AMBER if place is chosen else marks.BLUE if _is_solid(place) else marks.GREY


def _title(found: Places) -> str:
    return f"All {len(found):,} places" if len(found) > 1 else "All places"


def _note(found: Places) -> str:
    if found.asked is None:
        return "not tested against chance"
    return "" if all(map(_is_solid, found)) else "pale ones are not beyond chance"


def _hover(place: Place) -> str:
    return (
        f"{place.name}, {counted(len(place.members), 'node')}, {place.verdict or 'not tested yet'}"
    )


def _histories(thread: Thread) -> list[str]:
    changes = ["", *map(change_text, thread.changes)]
    return [
        ". ".join(filter(None, (_hover(p), c))) for p, c in zip(thread.places, changes, strict=True)
    ]


def _selecting(keys: Sequence[str | None], hover: Sequence[str]) -> dict[str, Any]:
    """A click selects the place and clears the rank, so that the place's own rank is shown."""
    return marks.selecting(["place", "rank"], [[each, None] for each in keys], hover)


def _hues(owner: np.ndarray, count: int, weights: sparse.csr_array) -> np.ndarray:
    """A colour for each place, unlike those of the places that it shares most edges with."""
    rows = indicators([np.flatnonzero(owner == each) for each in range(count)], len(owner))
    ties = (rows @ weights @ rows.T).toarray()
    np.fill_diagonal(ties, 0)
    ties = ties / np.maximum(ties.sum(axis=1), 1e-300)[:, None]
    taken = np.zeros((count, len(CLASS_COLOURS)))
    for place in [*range(count)] * 2:  # in the second round each knows all its neighbours' colours
        taken[place] = 0
        taken[place, ((ties[place] + ties[:, place] + 1e-6) @ taken).argmin()] = 1
    return taken.argmax(axis=1)
