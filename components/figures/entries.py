"""Figures of one eigenvector's entries, out of the nodes' order."""

import numpy as np

from ...core.findings.comparison import HostComparison
from . import marks
from .marks import Figure
from .node_axis import MOST_POINTS, Colouring

BINS = 41  # odd, so that zero has a bin of its own


def entry_counts(vector: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centres and counts of bins that are symmetric about zero."""
    reach = marks.round_up(np.abs(vector).max(), marks.FEWER_LIMITS) * (1 + 1e-6)
    counts, edges = np.histogram(vector, BINS, (-reach, reach))
    return (edges[1:] + edges[:-1]) / 2, counts


def histogram_figure(vector: np.ndarray, rank: int) -> Figure:
    centres, counts = entry_counts(vector)
    width, filled = centres[1] - centres[0], counts > 0
    hover = [f"{n:,} entries near {at:.2g}" for at, n in zip(centres, counts, strict=True) if n]
    decades = {10.0**e: ("1", "10", "100")[e % 3] + ("", "k", "M")[e // 3] for e in range(8)}
    return marks.figure(
        f"Entries of rank {rank}",
        [marks.bars(centres[filled], counts[filled], marks.BLUE, 0.85 * width, hover=hover)],
        marks.axis(
            "", centres[0] - width, centres[-1] + width, nticks=4, tickangle=0, meta="entry"
        ),
        marks.axis("nodes", 0.5, 1.2 * len(vector), log=True, ticks=decades),
        zoom="histogram",
        nearest="x",
    )


def comparison_figure(compared: HostComparison, colours: Colouring, rank: int, host: str) -> Figure:
    count = len(compared.nodes)
    places = np.unique(np.linspace(0, count - 1, MOST_POINTS).astype(int))
    nodes = compared.nodes[places]
    points = colours.dots(nodes, places, compared.restricted[places], 6)
    own = marks.line(places, compared.fiedler[places], marks.GREY, 2, name="own Fiedler vector")
    return marks.figure(
        f"Rank {rank} on {host}",
        [own, *points],
        marks.axis("nodes, by the Fiedler vector", *marks.padded([0, count - 1], 0.02)),
        marks.axis("scaled entry", *marks.padded([compared.fiedler, compared.restricted])),
        note=f"largest difference {compared.largest_difference:.2g}; "
        f"sweep cuts agree on {compared.same_side:,} of {count:,}",
        zoom="comparison",
    )
