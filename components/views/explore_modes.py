"""Explore while it unmixes a band: what ranks and modes are made of."""

from collections.abc import Callable
from typing import Any

from dash import html

from ...core import export
from ...core.errors import InputError
from ...core.findings import shape
from ...core.findings.modes import CAVEAT, Modes
from ...core.findings.phrases import place, shares_text
from ...core.tables import mode_nodes_table, modes_table
from ..lens import Lens
from ..widgets.markup import download_button, table
from .explore_findings import rank_row
from .view import Panel

LISTED_PARTS, LEAST_PART = 6, 0.01  # the table lists at most so many modes, of at least this share


def modes_of(lens: Lens) -> Modes:
    if lens.modes is None:
        raise InputError("Press Unmix first.")
    return lens.modes


def spread_text(lens: Lens) -> str:
    modes = modes_of(lens)
    at = modes.ranks.tolist().index(lens.rank)
    return f"eigenvalues near {modes.values[at]:.4g} ± {modes.spread[at]:.2g}"


def makeup(lens: Lens) -> list[Any]:
    modes, rank = modes_of(lens), lens.rank
    buttons = [download_button(words, name) for name, (words, _) in TABLES.items()]
    closing = [
        html.P(CAVEAT, className="hint"),
        None if lens.exported else html.Div(buttons, className="row"),
    ]
    if lens.noun() == "rank":
        band = f"{modes.ranks[0]} to {modes.ranks[-1]}"
        return [html.P(f"Rank {rank} lies outside the band of ranks {band}."), *closing]
    parts = table(["Mode", "Lives on", f"Share of rank {rank}"], [])
    parts.children[1].children = [
        rank_row(
            lens, mode, [place(lens.graph, lens.kept(shape, lens.basis, mode)), f"{share:.0%}"]
        )
        for mode, share in modes.made_of(rank)[:LISTED_PARTS]
        if share >= LEAST_PART
    ]
    return [
        html.P(f"Mode {rank} is {shares_text('rank', modes.draws_on(rank))}."),
        html.P(f"Rank {rank} is {shares_text('mode', modes.made_of(rank))}:"),
        parts,
        *closing,
    ]


def _download(columns: Callable[[Modes], Any]) -> Callable[[Lens], bytes]:
    return lambda lens: export.csv_bytes(columns(modes_of(lens)))


def _unmixing(lens: Lens) -> bool:
    return lens.modes is not None


TABLES = {
    "modes.csv": ("Modes (CSV)", modes_table),
    "mode-nodes.csv": ("By node (CSV)", mode_nodes_table),
}
DOWNLOADS = {name: _download(columns) for name, (_, columns) in TABLES.items()}
MAKEUP = Panel("makeup", "Ranks and modes", makeup, text=True, applies=_unmixing)
