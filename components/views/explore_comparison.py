"""Explore while it compares: the result that was kept, A, against the one in view, B."""

from contextlib import suppress
from typing import Any

import numpy as np
from dash import html

from ...core.errors import InputError
from ...core.findings import Finding, Verdict, best_first
from ...core.findings.matching import SAME_VECTOR, Comparison, compare
from ...core.findings.phrases import place
from ..figures.marks import Figure
from ..lens import Lens
from ..results.drawings import drawn_on_nodes
from ..results.judgement import judgement
from ..results.wording import settings_line
from ..widgets.markup import applying, attrs
from .explore_findings import MOST_ROWS
from .view import Pace, Panel


def lens_a(lens: Lens) -> Lens:
    if lens.pinned is None:
        raise InputError("Press Compare first.")
    return lens.pinned


def ipr_of_a(lens: Lens) -> np.ndarray | None:
    with suppress(InputError):  # there is no A, or the other panels say what is wrong with it
        return lens_a(lens).spectrum.ipr
    return None


def b_in_a(lens: Lens) -> Comparison:
    return lens.kept(compare, lens.spectrum, lens_a(lens).spectrum)


def fates(lens: Lens) -> list[tuple[Finding, int, float, str]] | None:
    """A's findings beyond chance, each with its match in B, their overlap, and its fate."""
    a, b = judgement(lens_a(lens)), judgement(lens)
    matches = lens.kept(compare, lens_a(lens).spectrum, lens.spectrum)
    if a.status or b.status:
        return None

    def fate(found: Finding) -> tuple[Finding, int, float, str]:
        rank, overlap = int(matches.matched_rank[found.rank]), float(matches.overlap[found.rank])
        verdict = match.verdict if (match := b.of(rank)) else "spread out"
        outcome = "survives" if verdict in (Verdict.REAL, Verdict.FRAGILE) else verdict
        return found, rank, overlap, outcome if overlap >= SAME_VECTOR else "lost"

    return [fate(each) for each in best_first(a.found) if each.verdict != Verdict.CHANCE]


def headline(lens: Lens) -> str:
    matches = b_in_a(lens)
    rank, overlap = matches.matched_rank[lens.rank], matches.overlap[lens.rank]
    said = f"Rank {lens.rank} matches A's rank {rank}, with an overlap of {overlap:.2f}"
    if overlap < SAME_VECTOR:
        said = f"Rank {lens.rank} has no match in A; its best overlap is {overlap:.2f}"
    if not (known := fates(lens)):
        return said
    kept = sum(outcome == "survives" for *_, outcome in known)
    return f"{said}. Findings of A that survive: {kept} of {len(known)}."


def matched_figure(lens: Lens) -> Figure:
    """On B's nodes and in B's order, so that the two can be read against each other."""
    matches = b_in_a(lens)
    vector = matches.on_a(lens.rank) * (-1 if lens.page.flip else 1)
    made = drawn_on_nodes(lens, vector, f"A: eigenvector {matches.matched_rank[lens.rank]}")
    shared = matches.nodes.shape[1]
    on = f" on {shared:,} shared nodes" if shared < max(lens.graph.n, matches.b.graph.n) else ""
    made["layout"]["meta"]["note"] = f"overlap {matches.overlap[lens.rank]:.2f}{on}"
    return made


def survivors(lens: Lens) -> list[Any]:
    a = lens_a(lens)
    sides = html.Dl(
        [
            part
            for name, side in (("A", a), ("B", lens))
            for part in (html.Dt(name), html.Dd(settings_line(side, everything=False)))
        ]
    )
    if not (known := fates(lens)):
        status = judgement(a).status or judgement(lens).status
        return [sides, html.P(status or "A has no finding beyond chance.", className="hint")]
    rows = [
        html.Tr(
            [
                *map(html.Td, (str(found.rank), place(a.graph, found), outcome)),
                html.Td(html.Button(rank, title=f"Select rank {rank}")),
                html.Td(f"{overlap:.2f}"),
            ],
            **applying({"rank": str(rank), "flip": None}),
            **attrs(aria_current="true" if rank == lens.rank else None),
        )
        for found, rank, overlap, outcome in known[:MOST_ROWS]
    ]
    heads = html.Tr([html.Th(head) for head in ("A", "Host", "In B", "Rank", "Overlap")])
    return [sides, html.Table([html.Thead(heads), html.Tbody(rows)])]


def on_stage(lens: Lens) -> bool:
    """Whether a presented panel compares the two results itself."""
    return (
        lens.page.present and _comparing(lens) and bool(COMPARING & {*lens.page.panels.split(",")})
    )


def _comparing(lens: Lens) -> bool:
    return lens.pinned is not None and lens.modes is None


MATCHED = Panel("matched", "Its match in A", matched_figure, Pace.AHEAD, applies=_comparing)
SURVIVORS = Panel(
    "survivors", "Which findings survive", survivors, text=True, judged=True, applies=_comparing
)
COMPARING = {MATCHED.name, SURVIVORS.name}
