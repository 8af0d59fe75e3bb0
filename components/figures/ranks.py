"""Figures with rank along the x axis."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.findings import Finding, Verdict
from ...core.findings.modes import Modes
from ...core.findings.phrases import taking_part
from ...core.spectral.eigenpairs import Spectrum
from . import marks
from .marks import Figure, Trace
from .node_axis import tick_names

GUTTER = 0.13  # this share of the width is kept free for the labels of the guide lines
MOST_HEAT_ROWS = 120
PLACE_TINT = "rgba(219,164,0,0.3)"
# A colour, and whether the mark is a ring, so that the verdicts differ without colour too.
VERDICT_MARKS: dict[str, tuple[str, bool]] = {
    Verdict.REAL: (marks.BLUE, False),
    Verdict.FRAGILE: (marks.BLUE, True),
    Verdict.UNDECIDED: (marks.SKY, True),
    Verdict.CHANCE: (marks.GREY, True),
}


def rank_axis(result: Spectrum, titled: bool = True) -> marks.Axis:
    title = "rank" if result.near is None else f"position in the window around {result.near:g}"
    last = len(result.values) - 1
    room = max(0.7, 0.035 * last)
    ticks = {float(rank): str(rank) for rank in range(last + 1)} if last < 12 else None
    return marks.axis(
        title if titled else "", -room, last + room, zeroline=False, meta=title, ticks=ticks
    )


def ipr_axis(n: int, largest: float) -> marks.Axis:
    top = min(1, marks.round_up(max(largest, 8 / n), marks.FEWER_LIMITS))
    return marks.axis("IPR", 0.7 / n, 1.25 * top, log=True)


def picking_rank(result: Spectrum, ranks: np.ndarray) -> dict[str, Any]:
    hover = [
        f"Rank {rank}: eigenvalue {value:.6g}, IPR {ipr:.3g} ({taking_part(ipr)})"
        for rank, value, ipr in zip(
            ranks.tolist(), result.values[ranks].tolist(), result.ipr[ranks].tolist(), strict=True
        )
    ]
    return marks.selecting(["rank"], ranks, hover)


def ipr_marks(result: Spectrum, rank: int, found: Sequence[Finding], judged: bool) -> list[Trace]:
    ranks, ipr = np.arange(len(result.ipr)), result.ipr
    size = 8 if len(ranks) <= 50 else 6 if len(ranks) <= 200 else 3
    verdicts = np.full(len(ranks), "", object)
    verdicts[result.repeated] = "repeated"
    for each in found:
        if each.verdict != Verdict.CHANCE or not result.repeated[each.rank]:
            verdicts[each.rank] = each.verdict
    # Before the verdicts all dots are grey, and nothing is claimed of them.
    unmarked = "not localized" if judged else None
    styles = {"": (marks.GREY, False), **VERDICT_MARKS, "repeated": (marks.PINK, True)}
    return [
        marks.line(ranks, ipr, "rgba(139,148,161,0.4)", 1),
        *(
            marks.dots(
                ranks[chosen],
                ipr[chosen],
                colour,
                size if name else size - 2,
                ring=ring,
                name=name or unmarked,
                **picking_rank(result, ranks[chosen]),
            )
            for name, (colour, ring) in styles.items()
            if (chosen := verdicts == name).any()
        ),
        marks.selection_ring([rank], [ipr[rank]]),
    ]


def ipr_figure(
    result: Spectrum,
    rank: int,
    found: Sequence[Finding],
    status: str,
    transition: int | None,
    other: np.ndarray | None = None,
    of_place: Sequence[int] = (),
) -> Figure:
    """The IPR of each rank, marked by its verdict unless `status` says why there are none.

    `other` is the IPR of A, a result to compare with. `of_place` are the selected place's ranks.
    """
    n, x = result.graph.n, rank_axis(result)
    both = result.ipr if other is None else np.append(result.ipr, other)
    y = ipr_axis(max(n, round(1 / both.min())), both.max())
    left, right = x["range"]
    x["range"] = [left, right + GUTTER * (right - left)]
    guides = [
        marks.segments(
            [(left, 1 / n), (left, 3 / n)], [(right, 1 / n), (right, 3 / n)], marks.GREY, dash="dot"
        ),
        marks.words([right] * 2, [1 / n, 3 / n], ["1/n", "3/n"], "middle right"),
    ]
    if other is not None:
        guides.append(marks.line(np.arange(len(other)), other, marks.GREEN, 1.5, name="A"))
    if (first := transition) is not None:
        ends, early = [10**end for end in y["range"]], first < 0.6 * len(result.values)
        guides.append(marks.line([first - 0.5] * 2, ends, marks.ORANGE, dash="dash"))
        # The ranks after it lie high and those before it low, which leaves two corners free.
        height, side = (1 / n, "top right") if early else (ends[1], "bottom left")
        label = [f"transition at {first}" + "?" * (not found)]
        guides.append(marks.words([first - 0.5], [height], label, side, marks.ORANGE))
    if of_place:
        low, high = (10**end for end in y["range"])
        heights, width = [high - low] * len(of_place), max(1, len(result.values) / 80)
        guides.insert(0, marks.bars(of_place, heights, PLACE_TINT, width, low))
    return marks.figure(
        "IPR by rank",
        guides + ipr_marks(result, rank, found, judged=not status),
        x,
        y,
        note=status,
        zoom="ipr",
        nearest="x",
    )


def modes_figure(modes: Modes, rank: int) -> Figure:
    """The IPR of the ranks and, over their band, of the modes. A drag chooses another band."""
    result, band = modes.spectrum, modes.ranks
    ranks, size = np.arange(len(result.ipr)), 8 if len(result.ipr) <= 50 else 5
    y = ipr_axis(result.graph.n, max(result.ipr.max(), modes.ipr.max()))
    low, high = (10**end for end in y["range"])
    hover = [f"Mode {at}: {taking_part(ipr)}" for at, ipr in zip(band, modes.ipr, strict=True)]
    picking = marks.selecting(["rank"], band, hover)
    return marks.figure(
        "IPR by rank",
        [
            marks.bars([band.mean()], [high - low], marks.FAINT, len(band), low),
            marks.dots(
                ranks, result.ipr, marks.GREY, size - 1, name="ranks", **picking_rank(result, ranks)
            ),
            marks.dots(band, modes.ipr, marks.GREEN, size, name="modes", **picking),
            marks.selection_ring([rank], [modes.in_place.ipr[rank]]),
        ],
        rank_axis(result),
        y | {"fixedrange": True},
        hint="drag a band",
        zoom="band",
        band=True,
        nearest="x",
    )


def square_spectrum_figure(result: Spectrum, rank: int) -> Figure:
    ranks, share = np.arange(len(result.values)), 100 * result.square_spectrum
    top, said = marks.round_up(1.1 * share.max()), f"rank {rank}: {share[rank]:.3g}%"
    return marks.figure(
        "Square spectrum",
        [
            marks.bars(ranks, share, marks.GREY, 0.8, **picking_rank(result, ranks)),
            marks.bars([rank], [share[rank]], marks.ORANGE, max(0.8, len(ranks) / 70)),
            marks.words([ranks[-1]], [top], [said], "bottom left", marks.ORANGE),
        ],
        rank_axis(result, titled=False),
        marks.axis("% of total", 0, top, nticks=4),
        zoom="square",
        nearest="x",
    )


def mass_figure(result: Spectrum, mass: np.ndarray, rank: int, title: str) -> Figure:
    """`mass` is (groups, ranks). Of very many groups, those that hold the most are drawn."""
    graph = result.graph
    assert graph.partition is not None
    rows = np.sort(np.argsort(-mass.max(axis=1), kind="stable")[:MOST_HEAT_ROWS])
    names, short = graph.partition.names, tick_names(graph)
    shown, count = mass[rows], mass.shape[1]
    hover = [
        f"Rank {column}: {share:.1%} on {names[code]}" if share >= 0.005 else ""
        for code, row in zip(rows, shown.tolist(), strict=True)
        for column, share in enumerate(row)
    ]
    down = marks.named_axis(graph.group_noun, [short[code] for code in rows], 16)
    picking = marks.selecting(["rank"], np.tile(np.arange(count), len(rows)), hover)
    return marks.figure(
        title,
        [
            marks.cells(shown, 0, 1, marks.BLUES, ramp=["0", "100%"], **picking),
            marks.line([rank] * 2, [-0.5, len(rows) - 0.5], marks.ORANGE, 1, "dot"),
        ],
        rank_axis(result) | {"range": [-0.5, count - 0.5], "showgrid": False},
        down | {"range": down["range"][::-1]},
        note="" if len(rows) == len(names) else f"{len(rows)} of {len(names):,}",
        zoom="mass",
    )


def resident_figure(result: Spectrum, mass: np.ndarray, rank: int, place: str) -> Figure:
    """How much of each rank lives on one node or group."""
    ranks = np.arange(len(mass))
    first, *next_two = np.argsort(-mass, kind="stable")[:3]
    most = [first, *(at for at in next_two if mass[at] >= 5e-4)]  # less would read 0.0%
    hover = [f"Rank {at}: {share:.1%}" for at, share in enumerate(mass)]
    return marks.figure(
        f"Ranks that live on {place}",
        [
            marks.bars(
                ranks, 100 * mass, marks.BLUE, 0.8, **marks.selecting(["rank"], ranks, hover)
            ),
            marks.bars([rank], [100 * mass[rank]], marks.ORANGE, 0.8),
        ],
        rank_axis(result),
        marks.axis("% of mass", 0, marks.round_up(100 * mass.max())),
        note="most: " + ", ".join(f"rank {at} ({mass[at]:.1%})" for at in most),
        zoom="residents",
        nearest="x",
    )
