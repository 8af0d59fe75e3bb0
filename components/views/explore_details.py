"""Explore, below the fold: closer looks at the selected eigenvector."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from dash import html

from ...core import export
from ...core.counting import counted
from ...core.errors import InputError
from ...core.findings import group_phrase, mass_by_group, node_phrase
from ...core.findings.fiedler import compare_with_group
from ...core.findings.meaning import mass_table
from ...core.tables import spectrum_table, vector_table
from ..figures import entries, gallery, ranks
from ..figures.marks import Figure
from ..lens import Lens
from ..results.drawings import axis_of, colour_of, drawing_of, layout_of
from ..results.seed_nodes import chosen_seeds
from ..widgets.controls import reading
from ..widgets.markup import download_button, table
from ..widgets.node_search import Match
from ..widgets.seeds import MOST_MATCHES, matching, seed_buttons
from . import explore_findings, explore_scan
from .view import Pace, Panel

TOP_NODES = 25
TILE_NAMES = {"map": "maps", "trace": "traces", "csl": "CSL", "histogram": "histograms"}


def strongest(lens: Lens) -> np.ndarray:
    return np.argsort(-np.abs(lens.vector), kind="stable")


def top_nodes(lens: Lens) -> Any:
    nodes = strongest(lens)[: min(TOP_NODES, np.count_nonzero(lens.vector))]
    remark, buttons = seed_buttons(lens, nodes)
    rows = [
        [button, f"{entry:+.3g}", f"{entry**2:.2%}"]
        for button, entry in zip(buttons, lens.vector[nodes], strict=True)
    ]
    heads = [f"Node, in {lens.noun()} {lens.rank}", "Entry", "Mass"]
    return [remark, table(heads, rows, numeric=2)]


def tile_styles(lens: Lens) -> dict[str, str]:
    return {key: name for key, name in TILE_NAMES.items() if key != "map" or lens.graph.counties}


def tile_style(lens: Lens) -> str:
    styles = tile_styles(lens)
    return lens.page.tiles if lens.page.tiles in styles else next(iter(styles))


def gallery_figure(lens: Lens) -> Figure:
    style = tile_style(lens)
    counties = layout_of(lens, "map").counties if style == "map" else None
    return gallery.gallery_figure(
        lens.basis,
        lens.rank,
        lens.vector,
        style,
        axis_of(lens),
        counties,
        None if lens.modes is None else lens.modes.ranks,
    )


def norm(lens: Lens) -> Literal[1, 2]:
    return 1 if lens.page.norm == "L1" else 2


def mass_figure(lens: Lens) -> Figure:
    mass = mass_by_group(lens.spectrum, norm(lens))
    title = f"{lens.page.norm} mass by {lens.graph.group_noun} and rank"
    return ranks.mass_figure(lens.spectrum, mass, lens.rank, title)


def resident_figure(lens: Lens) -> Figure:
    """Each rank's mass on the node or group that was typed.

    With nothing typed it is the last seed or, with no seed, the vector's heaviest group or node.
    """
    graph, result, asked = lens.graph, lens.spectrum, lens.page.about.strip()
    if asked:
        if len(named := matching(lens, asked, groups=True)) != 1:
            raise InputError(_choices(lens, asked, named))
        nodes, place = named[0].nodes, named[0].name
    elif graph.partition and not chosen_seeds(lens):
        heaviest = int(result.group_mass[:, lens.rank].argmax())
        nodes = graph.partition.members(heaviest).tolist()
        place = group_phrase(graph, graph.partition.names[heaviest])
    else:
        nodes = chosen_seeds(lens)[-1:] or [int(np.abs(lens.vector).argmax())]
        place = node_phrase(graph, nodes[0])
    return ranks.resident_figure(result, (result.vectors[nodes] ** 2).sum(axis=0), lens.rank, place)


def _choices(lens: Lens, asked: str, named: list[Match]) -> str:
    if not named:
        return f"No node or {lens.graph.group_noun} matches {asked!r}."
    names = [match.name for match in named]
    listed = "; ".join(
        name if names.count(name) == 1 else f"{name}, id {lens.graph.ids[match.nodes[0]]}"
        for name, match in zip(names[:MOST_MATCHES], named, strict=False)
    )
    more = "; and more" if len(named) > MOST_MATCHES else ""
    return f"Several match {asked!r}. Type one of: {listed}{more}."


def comparison_figure(lens: Lens) -> Figure:
    compared = lens.kept(compare_with_group, lens.spectrum, lens.rank, lens.page.flip)
    group = group_phrase(lens.graph, compared.group)
    return entries.comparison_figure(compared, axis_of(lens).colours, lens.rank, group)


def summary(lens: Lens) -> Any:
    graph = lens.graph
    groups = f", in {counted(len(graph.partition.names), 'group')}" if graph.partition else ""
    lines = [
        f"{counted(graph.n, 'node')} and {counted(graph.edge_count, 'edge')}{groups}.",
        *graph.notes,
        lens.source.credit,
    ]
    offered = (name for name in DOWNLOAD_NAMES if name != "mass.csv" or has_groups(lens))
    links = [download_button(DOWNLOAD_NAMES[name], name) for name in offered]
    return [html.Ul([html.Li(line) for line in lines if line]), html.Div(links, className="row")]


def has_groups(lens: Lens) -> bool:
    return lens.graph.partition is not None


def readings(lens: Lens) -> dict[str, Any]:
    shown = {"colour": colour_of(lens), "drawing": drawing_of(lens), "tiles": tile_style(lens)}
    return {name: reading(value) for name, value in shown.items()}


DOWNLOADS: dict[str, Callable[[Lens], bytes]] = {
    "findings.csv": explore_findings.findings_csv,
    "host.csv": explore_findings.host_csv,
    "vector.csv": lambda lens: export.csv_bytes(vector_table(lens.graph, lens.vector)),
    "vectors.csv": lambda lens: export.csv_bytes(export.vectors_table(lens.spectrum)),
    "spectrum.csv": lambda lens: export.csv_bytes(spectrum_table(lens.spectrum)),
    "scan.csv": explore_scan.scan_csv,
    "mass.csv": lambda lens: export.csv_bytes(mass_table(lens.spectrum, norm(lens))),
    "everything.npz": lambda lens: export.npz_bytes(lens.spectrum),
}
DOWNLOAD_NAMES = {
    "report.html": "Report (HTML)",
    "places.csv": "Places (CSV)",
    "place-members.csv": "Their members (CSV)",
    "findings.csv": "Localized ranks (CSV)",
    "host.csv": "This host (CSV)",
    "vector.csv": "This vector (CSV)",
    "vectors.csv": "All vectors (CSV)",
    "spectrum.csv": "Eigenvalues and IPR (CSV)",
    "scan.csv": "Whole spectrum (CSV)",
    "mass.csv": "Mass by group (CSV)",
    "everything.npz": "Everything (.npz)",
}

PANELS = (
    explore_findings.FACTS,
    Panel("top", "Top nodes", top_nodes, Pace.AT_REST, text=True),
    Panel(
        "square",
        "Square spectrum",
        lambda lens: ranks.square_spectrum_figure(lens.spectrum, lens.rank),
        Pace.AT_REST,
    ),
    Panel(
        "histogram",
        "Histogram of entries",
        lambda lens: entries.histogram_figure(lens.vector, f"{lens.noun()} {lens.rank}"),
        Pace.AT_REST,
    ),
    Panel(
        "gallery",
        "Gallery of eigenvectors",
        gallery_figure,
        Pace.AT_REST,
        options=lambda lens: {"tiles": tile_styles(lens)},
    ),
    Panel(
        "mass",
        "Mass by group and rank",
        mass_figure,
        Pace.AT_REST,
        applies=has_groups,
        options=lambda lens: {"norm": None},
    ),
    Panel(
        "fiedler", "Against its group alone", comparison_figure, Pace.AT_REST, applies=has_groups
    ),
    Panel(
        "residents",
        "Ranks that live on a node or group",
        resident_figure,
        Pace.AT_REST,
        options=lambda lens: {"about": None},
    ),
    Panel("summary", "This graph, and downloads", summary, Pace.AT_REST, text=True),
)
