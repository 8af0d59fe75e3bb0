"""Explore: the whole spectrum, and the panels of signed matrices."""

from typing import Any

from dash import html

from ...core import export
from ...core.errors import InputError
from ...core.scanning import EXACT_NODES
from ...core.spacing import gap_ratios
from ...core.spectral.decay import decay
from ..figures import scan_plots
from ..figures.marks import Figure
from ..lens import Lens
from ..results.scans import scan_so_far, sharpen
from ..state import Patch
from ..widgets.controls import patch_menu
from ..widgets.markup import patch_button, pressed
from .view import Pace, Panel

MENU = "windows"  # the id of the element that holds the menu of windows
DENSE = 0.25  # a graph is dense if this share of its pairs of nodes is joined
FIRST, LAST, ELSEWHERE = "first", "last", "elsewhere"


def is_open(lens: Lens) -> bool:
    """By default the scan is open only with a window of the spectrum, to show where that lies."""
    return lens.page.near is not None if lens.page.overview is None else lens.page.overview


def scan_figure(lens: Lens) -> Figure:
    seen, finished = scan_so_far(lens)
    if seen is None:
        raise InputError(
            "Not scanned at this coupling." if lens.exported else "Scanning the whole spectrum…"
        )
    return scan_plots.scan_figure(seen, finished, lens.spectrum, lens.rank)


def scan_csv(lens: Lens) -> bytes:
    while sharpen(lens):
        pass
    seen, _ = scan_so_far(lens)
    assert seen is not None
    return export.csv_bytes(seen.table())


def toggle(lens: Lens) -> html.Button:
    shown = is_open(lens)
    patch: Patch = {"overview": "1" if not shown else None if lens.page.near is None else "0"}
    return patch_button("Whole spectrum", patch, **pressed(shown))


def window_menu(lens: Lens) -> Any:
    """A menu of all that a click on the scan can open, so that the keyboard can reach it too."""

    def opening(near: str | None) -> Patch:
        return {**dict.fromkeys((*scan_plots.OPENING, "flip")), "near": near, "overview": "1"}

    options = {FIRST: ("the first ranks", opening(None))}
    try:
        seen = scan_so_far(lens)[0]
    except InputError:  # the panel says so
        seen = None
    if seen is not None:
        options[LAST] = ("the last ranks", opening(scan_plots.near_text(seen, seen.beyond_last)))
        for band in seen.bands:
            near = scan_plots.near_text(seen, seen.middle_of(*band))
            options[near] = (f"band at {near}", opening(near))
        for near in scan_plots.window_centres(seen, lens.k + 1).values():
            options.setdefault(near, (f"around {near}", opening(near)))
    now = None if lens.page.near is None else repr(lens.page.near)
    chosen = next((key for key, (_, patch) in options.items() if patch["near"] == now), ELSEWHERE)
    if chosen == ELSEWHERE:
        options[ELSEWHERE] = (f"around {lens.page.near:g}", {})
    return patch_menu("window", "Look at", options, chosen)


def spacing_figure(lens: Lens) -> Figure:
    return scan_plots.spacing_figure(*lens.kept(gap_ratios, lens.graph, lens.eps, lens.operator))


def decay_figure(lens: Lens) -> Figure:
    fit = decay(lens.graph, lens.vector)
    return scan_plots.decay_figure(lens.vector, fit, f"{lens.noun()} {lens.rank}")


def is_sparse_and_signed(lens: Lens) -> bool:
    """Decay needs distances, and a dense matrix such as a correlation matrix has next to none."""
    return lens.graph.signed and lens.graph.edge_count < DENSE * lens.graph.n**2 / 2


SCAN = Panel(
    "scan", "Whole spectrum", scan_figure, sharpen=sharpen, folded=lambda lens: not is_open(lens)
)
OF_SIGNED = (
    Panel("decay", "Decay from the peak", decay_figure, Pace.AT_REST, applies=is_sparse_and_signed),
    Panel(
        "spacing",
        "Spacing ratio",
        spacing_figure,
        Pace.AT_REST,
        applies=lambda lens: lens.graph.signed and lens.graph.n <= EXACT_NODES,
    ),
)
