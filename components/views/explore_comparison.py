"""Explore while it compares: the result that was kept, A, against the one in view, B."""

from contextlib import suppress
from typing import Any

import numpy as np
from dash import html

from ...core.errors import InputError
from ...core.findings.matching import SAME_VECTOR, Comparison, compare
from ...core.phrasing import capitalized
from ...core.places import Fate
from ...core.places import fates as place_fates
from ...core.places.fates import SURVIVES
from ..figures.marks import Figure
from ..lens import Lens
from ..results.drawings import drawn_on_nodes
from ..results.judgement import judgement
from ..results.wording import told_apart
from ..widgets.markup import applying, attrs, labelled
from .explore_places import MOST_ROWS, selecting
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
    """For each rank of B, the rank of A that is most like it."""
    return lens.kept(compare, lens.spectrum, lens_a(lens).spectrum)


def fates(lens: Lens) -> list[Fate] | None:
    """What became of A's places in B; None until both have their verdicts."""
    a, b = lens_a(lens).found, lens.found
    if a is None or b is None:
        return None
    return lens.kept(place_fates, a.places, b.places, lens.spectrum)


def headline(lens: Lens) -> str:
    matches = b_in_a(lens)
    rank, overlap = matches.matched_rank[lens.rank], matches.overlap[lens.rank]
    said = f"Rank {lens.rank} matches A's rank {rank}, with an overlap of {overlap:.2f}"
    if overlap < SAME_VECTOR:
        said = f"Rank {lens.rank} has no match in A; its best overlap is {overlap:.2f}"
    if not (known := fates(lens)):
        return said
    kept = sum(each.outcome == SURVIVES for each in known)
    weaker = sum(each.match is not None for each in known) - kept
    also = f" Found, but not beyond chance: {weaker}." if weaker else ""
    return f"{said}. Places of A that survive: {kept} of {len(known)}.{also}"


def matched_figure(lens: Lens) -> Figure:
    """A's matching vector, drawn on B's nodes in B's order, so that the two plots line up."""
    matches = b_in_a(lens)
    vector = matches.on_a(lens.rank) * (-1 if lens.page.flip else 1)
    made = drawn_on_nodes(lens, vector, f"A: eigenvector {matches.matched_rank[lens.rank]}")
    shared = matches.nodes.shape[1]
    on = f" on {shared:,} shared nodes" if shared < max(lens.graph.n, matches.b.graph.n) else ""
    made["layout"]["meta"]["note"] = f"overlap {matches.overlap[lens.rank]:.2f}{on}"
    return made


def survivors(lens: Lens) -> list[Any]:
    a = lens_a(lens)
    sides = labelled(dict(zip("AB", told_apart(a, lens), strict=True)))
    if not (known := fates(lens)):
        status = judgement(a).status or judgement(lens).status
        return [sides, html.P(status or "A has no place beyond chance.", className="hint")]
    chosen = lens.place
    rows = [
        html.Tr(
            [
                html.Td(html.Button(name) if each.match else name),
                html.Td(each.outcome),
                html.Td(f"{each.jaccard:.0%}" if each.match else ""),
            ],
            **(applying(selecting(lens, each.match)) if each.match else {}),
            **attrs(aria_current="true" if chosen is not None and each.match is chosen else None),
        )
        for each in known[:MOST_ROWS]
        for name in [capitalized(each.place.name)]
    ]
    heads = html.Tr([html.Th(head) for head in ("Place in A", "In B", "Same nodes")])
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
    "survivors", "Which places survive", survivors, text=True, judged=True, applies=_comparing
)
COMPARING = {MATCHED.name, SURVIVORS.name}
