"""The selected rank or place in Explore: its nodes close up, and all that is known of the rank."""

from typing import Any

import numpy as np
from dash import html

from ...core import export
from ...core.counting import counted
from ...core.findings import Finding
from ...core.findings.phrases import host_and_class, place
from ...core.findings.sentences import facts
from ...core.graph import Graph
from ...core.nulls.protocol import weights_among
from ...core.places import Place
from ...core.places.cuts import Ties
from ...core.places.place import surroundings
from ...core.tables import findings_table, vector_table
from ..figures import entries, place_plots
from ..figures.marks import Figure
from ..figures.node_axis import NodeAxis
from ..lens import Lens
from ..results.drawings import axis_of, drawing_of, uncoloured_axis
from ..results.judgement import judgement, selected, tested
from ..widgets.markup import applying, attrs, labelled
from .view import Pace, Panel

EXPORTED_POINTS = 120  # the most nodes of a host in an exported file, which has many frames


def rank_row(lens: Lens, rank: int, cells: list[Any]) -> html.Tr:
    """A table's row that selects its rank when clicked."""
    return html.Tr(
        [html.Td(html.Button(rank, title=f"Select rank {rank}")), *map(html.Td, cells)],
        **applying({"rank": str(rank), "flip": None}),
        **attrs(aria_current="true" if rank == lens.rank else None),
    )


def finding_facts(lens: Lens) -> Any:
    known = judgement(lens)
    if (found := known.of(lens.rank)) is None:
        return html.P(f"Rank {lens.rank}: {known.status or 'not localized, so no finding'}.")
    said = {"Rank": f"{found.rank}, on {place(lens.graph, found)}.", **facts(lens.graph, found)}
    return labelled(said)


def host_figure(lens: Lens) -> Figure:
    most = EXPORTED_POINTS if lens.exported else entries.MOST_POINTS
    if (chosen := lens.place) is not None:
        nodes, ties = lens.kept(_surroundings, lens.graph, chosen, lens.eps)
        return place_plots.close_up_figure(chosen, ties, nodes, keyed_axis(lens), most)
    seen = selected(lens)
    title, note = f"Where {lens.noun()} {lens.rank} is largest", ""
    if isinstance(seen, Finding) or (seen.concentrated and not _is_judged(lens)):
        title = f"Host: {counted(len(seen.members), 'node')}"
        note = host_and_class(lens.graph, seen)
    return entries.host_figure(lens.vector, seen, keyed_axis(lens), title, note, most)


def _is_judged(lens: Lens) -> bool:
    """Whether the selected vector would be a finding by now, if it were localized."""
    return lens.noun() == "rank" and lens.found is not None


def keyed_axis(lens: Lens) -> NodeAxis:
    """The node axis, with colours for the classes only if a trace is there to give their legend."""
    return axis_of(lens) if drawing_of(lens) == "trace" else uncoloured_axis(lens)


def _surroundings(graph: Graph, chosen: Place, eps: float) -> tuple[np.ndarray, Ties]:
    nodes = surroundings(graph, chosen)
    return nodes, Ties.of(weights_among(graph, nodes, eps))


def side_by_side(lens: Lens) -> bool:
    """Whether the comparison with A is shown instead of the list of places and the host."""
    return lens.pinned is not None and lens.modes is None and not lens.page.present


def findings_csv(lens: Lens) -> bytes:
    return export.csv_bytes(findings_table(tested(lens), lens.graph))


def host_csv(lens: Lens) -> bytes:
    return export.csv_bytes(vector_table(lens.graph, lens.vector, selected(lens).members))


HOST = Panel(
    "host",
    "The host, close up",
    host_figure,
    judged=True,
    applies=lambda lens: not side_by_side(lens),
)
FACTS = Panel(
    "finding",
    "This rank",
    finding_facts,
    Pace.AT_REST,
    text=True,
    judged=True,
    applies=lambda lens: lens.modes is None,
)
