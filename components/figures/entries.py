"""Figures of one eigenvector's entries, counted or sorted by size."""

import numpy as np

from ...core.counting import counted
from ...core.findings import Shape
from ...core.findings.fiedler import GroupComparison
from ...core.phrasing import percent
from ...core.places.naming import person
from . import marks
from .marks import Figure
from .node_axis import MOST_POINTS, Colouring, NodeAxis, thinned

BINS = 41  # odd, so that zero has a bin of its own
NAME_LINE = 0.1  # the height of a line of names, as a share of the entries' range
NAME_LETTERS = 40


def entry_counts(vector: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centres and counts of bins that are symmetric about zero."""
    reach = marks.round_up(np.abs(vector).max(), marks.FEWER_LIMITS) * (1 + 1e-6)
    counts, edges = np.histogram(vector, BINS, (-reach, reach))
    return (edges[1:] + edges[:-1]) / 2, counts


def histogram_figure(vector: np.ndarray, subject: str) -> Figure:
    centres, counts = entry_counts(vector)
    width, filled = centres[1] - centres[0], counts > 0
    hover = [
        f"{counted(n, 'node')} near {at:.2g}" for at, n in zip(centres, counts, strict=True) if n
    ]
    decades = {10.0**e: ("1", "10", "100")[e % 3] + ("", "k", "M")[e // 3] for e in range(8)}
    return marks.figure(
        f"Entries of {subject}",
        [marks.bars(centres[filled], counts[filled], marks.BLUE, 0.85 * width, hover=hover)],
        marks.axis(
            "", centres[0] - width, centres[-1] + width, nticks=4, tickangle=0, meta="entry"
        ),
        marks.axis("nodes", 0.5, 1.2 * len(vector), log=True, ticks=decades),
        zoom="histogram",
        nearest="x",
    )


def host_figure(
    vector: np.ndarray, seen: Shape, along: NodeAxis, title: str, note: str, most: int
) -> Figure:
    """The host's entries in rising order, with the nodes at its poles named beside them."""
    graph, order = along.graph, seen.members[np.argsort(vector[seen.members], kind="stable")]
    positions = thinned(vector[order], most)
    low, high = marks.padded([0, *vector[order[[0, -1]]]], 0.03)
    line, poles = NAME_LINE * (high - low), [list(pole) for pole in seen.poles if pole]
    left, right = marks.padded([0, len(order) - 1], 0.04)
    names, ends = [], [low, high]
    for pole in poles:
        side = int(vector[pole[0]] > 0)
        edge, step = ((low, -line), (high, line))[side]
        ends[side] = edge + step * (len(pole) + 0.4)
        texts = [marks.short(person(graph, node), NAME_LETTERS) for node in pole]
        heights = edge + step * (len(pole) - 0.4 - np.arange(len(pole)))
        x, position = ((left, "middle right"), (right, "middle left"))[side]
        names.append(
            marks.words([x] * len(pole), heights, texts, position, room=0.97 * (right - left))
        )
    size = 7 if len(order) <= 60 else 5 if len(order) <= 300 else 3
    return marks.figure(
        title,
        [
            *along.colours.dots(order[positions], positions, vector[order[positions]], size, False),
            *names,
        ],
        marks.axis(f"{percent(seen.mass)} of mass", left, right, ticks={}, zeroline=False),
        marks.axis("", *ends, meta="entry", nticks=6, showgrid=False),
        note=note,
        zoom="host",
    )


def comparison_figure(
    compared: GroupComparison, colours: Colouring, rank: int, group: str
) -> Figure:
    """A vector's part on one group, beside the Fiedler vector of that group alone."""
    count = len(compared.nodes)
    positions = np.unique(np.linspace(0, count - 1, MOST_POINTS).astype(int))
    nodes = compared.nodes[positions]
    points = colours.dots(nodes, positions, compared.restricted[positions], 6)
    own = marks.line(
        positions, compared.fiedler[positions], marks.GREY, 2, name="own Fiedler vector"
    )
    return marks.figure(
        f"Rank {rank} on {group}",
        [own, *points],
        marks.axis("nodes, by the Fiedler vector", *marks.padded([0, count - 1], 0.02)),
        marks.axis("scaled entry", *marks.padded([compared.fiedler, compared.restricted])),
        note=f"largest difference {compared.largest_difference:.2g}; "
        f"sweep cuts agree on {compared.same_side:,} of {count:,}",
        zoom="comparison",
    )
