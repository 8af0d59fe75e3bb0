"""Explore, below the fold: the findings, and closer looks at the selected eigenvector."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from dash import html

from ...core import export
from ...core.errors import InputError
from ...core.findings import Finding, findings, group_phrase, mass_by_group, node_phrase
from ...core.findings.comparison import compare_with_host
from ...core.tables import findings_table, mass_table, spectrum_table, vector_table
from ..figures import entries, gallery, ranks
from ..figures.marks import Figure
from ..lens import Lens
from ..results.drawings import axis_of, colour_of, drawing_of, places_of
from ..results.seed_nodes import chosen_seeds
from ..widgets.controls import reading
from ..widgets.markup import applying, attrs, download_button, patch_button, table
from ..widgets.node_search import Match
from ..widgets.seeds import MOST_MATCHES, described, matching, toggled
from .view import Pace, Panel

TOP_NODES = 25
MOST_FINDINGS = 300
TILE_NAMES = {"map": "maps", "trace": "traces", "csl": "CSL", "histogram": "histograms"}

# Each column of the findings: its heading, the key that sorts it, and its text.
COLUMNS: dict[str, tuple[str, Callable[[Finding], Any], Callable[[Finding], str]]] = {
    "rank": ("Rank", lambda f: f.rank, lambda f: str(f.rank)),
    "value": ("Eigenvalue", lambda f: f.value, lambda f: f"{f.value:.5g}"),
    "ipr": ("IPR", lambda f: f.ipr, lambda f: f"{f.ipr:.3g}"),
    "nodes": ("Nodes", lambda f: f.nodes, lambda f: f"{f.nodes:,.0f}"),
    "hosts": (
        "Hosts, with mass",
        lambda f: f.hosts[0][1] if f.hosts else 0,
        lambda f: f.hosts_text,
    ),
    "sign": ("Sign follows", lambda f: f.sign_follows or "", lambda f: f.sign_follows or ""),
    "kind": ("Kind", lambda f: f.kind, lambda f: f.kind),
}


def found(lens: Lens) -> list[Finding]:
    return lens.kept(findings, lens.spectrum)


def rank_row(lens: Lens, rank: int, cells: list[Any]) -> html.Tr:
    """A table's row that selects its rank when clicked."""
    return html.Tr(
        [html.Td(html.Button(rank, title=f"Select rank {rank}")), *map(html.Td, cells)],
        **applying({"rank": str(rank), "flip": None}),
        **attrs(aria_current="true" if rank == lens.rank else None),
    )


def findings_list(lens: Lens) -> Any:
    if not (rows := found(lens)):
        return html.P(f"No rank from 0 to {len(lens.spectrum.values) - 1} is localized.")
    columns = {key: each for key, each in COLUMNS.items() if key != "hosts" or lens.graph.groups}
    by, falling = lens.page.sort.lstrip("-"), lens.page.sort.startswith("-")
    rows = sorted(rows, key=columns.get(by, columns["rank"])[1], reverse=falling)

    def heading(key: str) -> html.Th:
        order = ("descending" if falling else "ascending") if key == by else None
        button = patch_button(columns[key][0], {"sort": f"-{key}" if order == "ascending" else key})
        return html.Th(button, **attrs(aria_sort=order))

    def row(each: Finding) -> html.Tr:
        return rank_row(lens, each.rank, [text(each) for _, _, text in list(columns.values())[1:]])

    head = html.Thead(html.Tr([heading(key) for key in columns]))
    shown = html.Table([head, html.Tbody([row(each) for each in rows[:MOST_FINDINGS]])])
    rest = len(rows) - MOST_FINDINGS
    return [shown, html.P(f"The download has {rest:,} more.") if rest > 0 else None]


def strongest(lens: Lens) -> np.ndarray:
    return np.argsort(-np.abs(lens.vector), kind="stable")


def top_nodes(lens: Lens) -> Any:
    rows = [
        [
            patch_button(described(lens.graph, node), toggled(lens, node), title="Seed this node"),
            f"{lens.vector[node]:+.3g}",
            f"{lens.vector[node] ** 2:.2%}",
        ]
        for node in strongest(lens)[:TOP_NODES]
    ]
    return table([f"Node, in rank {lens.rank}", "Entry", "Mass"], rows, numeric=2)


def tile_styles(lens: Lens) -> dict[str, str]:
    return {key: name for key, name in TILE_NAMES.items() if key != "map" or lens.graph.counties}


def tile_style(lens: Lens) -> str:
    styles = tile_styles(lens)
    return lens.page.tiles if lens.page.tiles in styles else next(iter(styles))


def gallery_figure(lens: Lens) -> Figure:
    style = tile_style(lens)
    counties = places_of(lens, "map").counties if style == "map" else None
    return gallery.gallery_figure(
        lens.spectrum, lens.rank, lens.vector, style, axis_of(lens), counties
    )


def norm(lens: Lens) -> Literal[1, 2]:
    return 1 if lens.page.norm == "L1" else 2


def mass_figure(lens: Lens) -> Figure:
    mass = mass_by_group(lens.spectrum, norm(lens))
    title = f"{lens.page.norm} mass by {lens.graph.group_noun} and rank"
    return ranks.mass_figure(lens.spectrum, mass, lens.rank, title)


def resident_figure(lens: Lens) -> Figure:
    """For the node or group asked about, or else the last seed, or else the top host."""
    graph, result, asked = lens.graph, lens.spectrum, lens.page.about.strip()
    if asked:
        if len(named := matching(lens, asked, groups=True)) != 1:
            raise InputError(_choices(lens, asked, named))
        nodes, place = named[0].nodes, named[0].name
    elif graph.partition and not chosen_seeds(lens):
        host = int(result.group_mass[:, lens.rank].argmax())
        nodes = graph.partition.members(host).tolist()
        place = group_phrase(graph, graph.partition.names[host])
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
    compared = compare_with_host(lens.spectrum, lens.rank, lens.page.flip)
    host = group_phrase(lens.graph, compared.host)
    return entries.comparison_figure(compared, axis_of(lens).colours, lens.rank, host)


def summary(lens: Lens) -> Any:
    graph = lens.graph
    groups = f", in {len(graph.partition.names):,} groups" if graph.partition else ""
    lines = [
        f"{graph.n:,} nodes and {graph.edge_count:,} edges{groups}.",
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
    "findings.csv": lambda lens: export.csv_bytes(findings_table(found(lens), lens.graph)),
    "vector.csv": lambda lens: export.csv_bytes(vector_table(lens.graph, lens.vector)),
    "vectors.csv": lambda lens: export.csv_bytes(export.vectors_table(lens.spectrum)),
    "spectrum.csv": lambda lens: export.csv_bytes(spectrum_table(lens.spectrum)),
    "mass.csv": lambda lens: export.csv_bytes(mass_table(lens.spectrum, norm(lens))),
    "everything.npz": lambda lens: export.npz_bytes(lens.spectrum),
}
DOWNLOAD_NAMES = {
    "findings.csv": "Findings (CSV)",
    "vector.csv": "This vector (CSV)",
    "vectors.csv": "All vectors (CSV)",
    "spectrum.csv": "Eigenvalues and IPR (CSV)",
    "mass.csv": "Mass by group (CSV)",
    "everything.npz": "Everything (.npz)",
}

PANELS = (
    Panel("findings", "Localized eigenvectors", findings_list, Pace.AT_REST, text=True),
    Panel("top", "Top nodes", top_nodes, Pace.AT_REST, text=True),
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
    Panel("fiedler", "Against its host alone", comparison_figure, Pace.AT_REST, applies=has_groups),
    Panel(
        "residents",
        "Ranks that live on a node or group",
        resident_figure,
        Pace.AT_REST,
        options=lambda lens: {"about": None},
    ),
    Panel("summary", "This graph, and downloads", summary, Pace.AT_REST, text=True),
)
