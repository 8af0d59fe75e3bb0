"""Figures with the eigenvalue along the x axis, and how a vector falls away from its peak."""

import numpy as np

from ...core.findings.phrases import taking_part
from ...core.scanning import LOCALIZED_SHARE, OCCUPIED, SpectrumScan, roughly
from ...core.spacing import INDEPENDENT, REPELLING, middle_half
from ...core.spectral.decay import Decay
from ...core.spectral.eigenpairs import Spectrum
from . import marks
from .marks import Figure, Trace
from .node_axis import MOST_POINTS
from .ranks import ipr_axis

OPENING = ("near", "rank", "unmix")  # a click sets these, and clears those it has no value for
BAND_COLOUR = "rgba(15,160,122,0.16)"
BAR_COLOUR = "rgba(139,148,161,0.3)"
BAR_HEIGHT = 0.6  # the fullest window's bar, as a share of the plot's height
LABEL_WIDTH = 0.08  # labels closer than this share of the plot's width would overlap
RATIO_BINS = 12
FAINTEST = 1e-16


def window_centres(seen: SpectrumScan, shown: int) -> dict[int, str]:
    """For each window that has eigenvalues, the `near` that opens it.

    A band that fits in the `shown` ranks is opened whole, from any of its windows.
    """
    centres = seen.values.copy()
    for low, high in seen.bands:
        if seen.count_between(low, high) <= shown:
            centres[(low < seen.values) & (seen.values < high)] = seen.middle_of(low, high)
    occupied = np.flatnonzero(seen.counts >= OCCUPIED).tolist()
    return {at: near_text(seen, centres[at]) for at in occupied}


def near_text(seen: SpectrumScan, value: float) -> str:
    """The value with no more digits than tell the windows apart."""
    return repr(round(float(value), 2 - int(np.floor(np.log10(seen.windows.width)))) + 0.0)


def scan_figure(seen: SpectrumScan, finished: bool, result: Spectrum, rank: int) -> Figure:
    """`result` holds the ranks on show, and `rank` is the selected one."""
    n, windows = seen.graph.n, seen.windows
    centres = window_centres(seen, len(result.values))
    at, together = np.array(list(centres)), 1 / (n * seen.share)
    each = np.zeros(0) if seen.ipr is None else np.nan_to_num(seen.ipr)
    y = ipr_axis(n, 4 * max(together[at].max(), each.max(initial=0), result.ipr[rank]))
    y["range"][1] += 0.12 * (y["range"][1] - y["range"][0])  # for the bands' labels
    foot, top = (10**end for end in y["range"])
    fullness = np.log1p(seen.counts) / np.log1p(seen.counts.max())
    heights = foot * (top / foot) ** (BAR_HEIGHT * fullness) - foot
    hover = [seen.describe(windows.edges[i], windows.edges[i + 1]).capitalize() for i in at]
    ends = result.values.min(), result.values.max()
    traces = [
        *_band_marks(seen, foot, top),
        marks.bars(seen.values, heights, BAR_COLOUR, 0.9 * windows.width, foot),
        marks.bars([], [], marks.GREY, name="how many"),
        *_vector_marks(seen, result),
        marks.line(seen.values, np.where(seen.counts >= OCCUPIED, together, np.nan), marks.BLUE),
        marks.dots(
            seen.values[at],
            together[at],
            marks.BLUE,
            6,
            name="each window",
            **marks.selecting(OPENING, [[text] for text in centres.values()], hover),
        ),
        marks.line(ends, [foot * (top / foot) ** 0.02] * 2, marks.ORANGE, 5, name="ranks on show"),
        marks.selection_ring([result.values[rank]], [result.ipr[rank]]),
    ]
    facts = [
        "exact" if seen.exact else "an estimate" + ", sharpening…" * (not finished),
        "" if result.near is None else f"selected: {seen.rank_phrase(result.values[rank])}",
        "" if seen.bands else f"no band lives on under {LOCALIZED_SHARE:.0%} of the nodes",
    ]
    return marks.figure(
        "Whole spectrum",
        traces,
        marks.axis("eigenvalue", *marks.padded([*windows.edges, *ends], 0.015), zeroline=False),
        y,
        note="; ".join(filter(None, facts)),
        hint="click to look there",
        zoom="scan",
        nearest="x",
    )


def _band_marks(seen: SpectrumScan, foot: float, top: float) -> list[Trace]:
    if not seen.bands:
        return []
    low, high = np.transpose(seen.bands)
    middles, room = (low + high) / 2, LABEL_WIDTH * (seen.windows.high - seen.windows.low)
    labelled: dict[float, str] = {}
    for band, middle in zip(seen.bands, middles.tolist(), strict=True):
        if all(abs(middle - other) >= room for other in labelled):
            count = max(1, seen.count_between(*band))
            labelled[middle] = f"{count:,.0f}" if seen.exact else f"≈{roughly(count, 2):,}"
    return [
        marks.bars(middles, [top] * len(low), BAND_COLOUR, high - low, foot),
        marks.bars([], [], marks.GREEN, name="localized"),
        marks.words(list(labelled), [top] * len(labelled), labelled.values(), "bottom center"),
    ]


def _vector_marks(seen: SpectrumScan, result: Spectrum) -> list[Trace]:
    """A dot for every vector of an exact scan. A click selects its rank, or opens its window."""
    if seen.eigenvalues is None or seen.ipr is None:
        return []
    ranks = np.flatnonzero(np.isfinite(seen.ipr))
    values, ipr = seen.eigenvalues[ranks], seen.ipr[ranks]
    listed = list(zip(ranks.tolist(), values.tolist(), ipr.tolist(), strict=True))
    picking = marks.selecting(
        OPENING,
        [[None, at] if at < len(result.values) else [f"{value:.10g}"] for at, value, _ in listed],
        [f"Rank {at}: eigenvalue {value:.6g}, {taking_part(own)}" for at, value, own in listed],
    )
    return [marks.dots(values, ipr, marks.PINK, 3, name="each vector", **picking)]


def limit_marks(left: float, right: float) -> list[Trace]:
    """The spacing ratio's two limits, across a plot."""
    levels = [INDEPENDENT, REPELLING]
    lines = marks.segments(
        [(left, y) for y in levels], [(right, y) for y in levels], marks.GREY, dash="dash"
    )
    return [
        lines,
        marks.words([right], [INDEPENDENT], [f"localized: {INDEPENDENT:.3f}"], "bottom left"),
        marks.words([left], [REPELLING], [f"spread: {REPELLING:.3f}"], "top right"),
    ]


def spacing_figure(values: np.ndarray, ratios: np.ndarray) -> Figure:
    """The ratios of `gap_ratios`, averaged over runs of eigenvalues and over the middle half."""
    runs = np.array_split(np.arange(len(values)), np.clip(len(values) // 60, 1, RATIO_BINS))
    x, y = (np.array([each[run].mean() for run in runs]) for each in (values, ratios))
    error = np.array([ratios[run].std() / len(run) ** 0.5 for run in runs])
    middle, mean = middle_half(values), middle_half(ratios).mean()
    left, right = marks.padded(values, 0.02)
    hover = [f"{r:.3f} ± {e:.3f} around {at:.3g}" for at, r, e in zip(x, y, error, strict=True)]
    return marks.figure(
        "Spacing ratio",
        [
            *limit_marks(left, right),
            marks.segments(np.c_[x, y - error], np.c_[x, y + error], marks.BLUE),
            marks.dots(x, y, marks.BLUE, 7, hover=hover, name="± standard error"),
            marks.line(middle[[0, -1]], [mean] * 2, marks.ORANGE, 3, name="middle half"),
        ],
        marks.axis("eigenvalue", left, right, zeroline=False),
        marks.axis("smaller gap / larger", min(0.25, y.min() - 0.03), max(0.65, y.max() + 0.03)),
        note=f"{mean:.3f} in the middle half",
        zoom="spacing",
    )


def decay_figure(vector: np.ndarray, fit: Decay, what: str) -> Figure:
    nodes = np.flatnonzero(np.isfinite(fit.distances))
    farthest = fit.distances[nodes].max()
    if fit.length is not None:  # what lies beyond is rounding
        farthest = min(farthest, marks.round_up(1.3 * fit.reach))
    nodes = nodes[fit.distances[nodes] <= farthest]
    nodes = nodes[np.argsort(fit.distances[nodes])][:: 1 + len(nodes) // MOST_POINTS]
    sizes = np.maximum(np.abs(vector[nodes]), FAINTEST)
    traces = [marks.dots(fit.distances[nodes], sizes, marks.BLUE, 4, **marks.on_nodes(nodes))]
    note = "no steady exponential fall" if fit.reach > 1 else "gone within two edges"
    if fit.length is not None:
        ends = np.array([0, fit.reach])
        traces.append(marks.line(ends, fit.height * np.exp(-ends / fit.length), marks.ORANGE, 2))
        note = f"decay length {fit.length:.3g}, in edges"
    decades = 4 * max(1, int(np.ceil(-np.log10(sizes.min()) / 4)))
    ticks = {10.0**-e: f"1e-{e}" if e else "1" for e in range(0, decades + 1, decades // 4)}
    return marks.figure(
        f"Decay of {what}",
        traces,
        marks.axis("edges from the peak", *marks.padded([0, farthest], 0.03), zeroline=False),
        marks.axis("size of entry", 10.0**-decades, 2, log=True, ticks=ticks),
        note=note,
        zoom="decay",
    )
