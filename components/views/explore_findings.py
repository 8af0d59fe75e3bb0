"""Explore's findings: their list, the selected one's host, and all that is known of it."""

from collections.abc import Callable
from typing import Any

from dash import html

from ...core import export
from ...core.errors import InputError
from ...core.findings import Cause, Finding, Verdict, best_first
from ...core.findings.phrases import place
from ...core.findings.sentences import facts
from ...core.tables import findings_table, vector_table
from ..figures import entries
from ..figures.marks import Figure
from ..lens import Lens
from ..results.drawings import axis_of
from ..results.judgement import judge, judgement, selected
from ..state import WITHIN_A_SEARCH, seeds_text
from ..widgets.markup import applying, attrs, download_button, patch_button
from .view import Pace, Panel

MOST_ROWS = 300
EXPORTED_POINTS = 120  # of a host; a file holds thousands of frames
SEEDS_A_POLE = 2
CAUSES = {
    Cause.SPLIT: "split",
    Cause.AXIS: "axis",
    Cause.SPOT: "place",
    Cause.POCKET: "pocket",
    Cause.HUB: "hub",
    Cause.ODD_NODE: "odd node",
    Cause.SYMMETRY: "symmetry",
    Cause.COMPONENT: "component",
    Cause.MIXTURE: "mixture",
}
HEADINGS = {"rank": "Rank", "best": "Verdict", "hosts": "Host", "kind": "Cause"}
# By the `sort` setting. Any other value leaves the best first.
SORT_KEYS: dict[str, Callable[[Finding], Any]] = {
    "rank": lambda f: f.rank,
    "value": lambda f: f.value,
    "ipr": lambda f: f.ipr,
    "nodes": lambda f: f.nodes,
    "hosts": lambda f: f.hosts[0][0] if f.hosts else "",
    "sign": lambda f: f.sign_follows or "",
    "kind": lambda f: CAUSES[f.cause],
}


def rank_row(lens: Lens, rank: int, cells: list[Any]) -> html.Tr:
    """A table's row that selects its rank when clicked."""
    return html.Tr(
        [html.Td(html.Button(rank, title=f"Select rank {rank}")), *map(html.Td, cells)],
        **applying({"rank": str(rank), "flip": None}),
        **attrs(aria_current="true" if rank == lens.rank else None),
    )


def findings_list(lens: Lens) -> list[Any]:
    known, last = judgement(lens), len(lens.spectrum.values) - 1
    if known.status:
        return [html.P(f"{known.status[0].upper()}{known.status[1:]}", className="hint")]
    by, rows = lens.page.sort.lstrip("-"), best_first(known.found)
    rows = sorted(rows, key=SORT_KEYS[by]) if by in SORT_KEYS else rows
    rows = rows[::-1] if lens.page.sort.startswith("-") else rows
    chance = [each for each in rows if each.verdict == Verdict.CHANCE]
    beyond = [each for each in rows if each.verdict != Verdict.CHANCE]
    folded = html.Details(
        [html.Summary(f"{len(chance):,} that chance gives too"), *_table(lens, chance)],
        open=any(each.rank == lens.rank for each in chance),
    )
    none = html.P(f"No rank from 0 to {last} is localized beyond chance.")
    return [_table(lens, beyond) if beyond else none, folded if chance else None]


def _table(lens: Lens, found: list[Finding]) -> list[Any]:
    def heading(key: str) -> html.Th:
        order = {key: "ascending", f"-{key}": "descending"}.get(lens.page.sort)
        button = patch_button(HEADINGS[key], {"sort": f"-{key}" if order == "ascending" else key})
        return html.Th(button, **attrs(aria_sort=order))

    rows = []
    for each in found[:MOST_ROWS]:
        verdict = html.Span(each.verdict, className=f"verdict {each.verdict}")
        cause = html.Span(CAUSES[each.cause], title=each.cause)
        rows.append(rank_row(lens, each.rank, [verdict, place(lens.graph, each), cause]))
        if each.rank == lens.rank:
            evidence = [facts(lens.graph, each)["Verdict"], _host_buttons(lens, each)]
            rows.append(html.Tr(html.Td(evidence, colSpan=len(HEADINGS)), className="evidence"))
    rest = len(found) - MOST_ROWS
    return [
        html.Table([html.Thead(html.Tr(list(map(heading, HEADINGS)))), html.Tbody(rows)]),
        html.P(f"The download has {rest:,} more.") if rest > 0 else None,
    ]


def _host_buttons(lens: Lens, found: Finding) -> html.Div | None:
    seeds = seeds_text(lens.graph.ids[node] for pole in found.poles for node in pole[:SEEDS_A_POLE])
    onward = {"view": "communities", "seeds": seeds, **dict.fromkeys(WITHIN_A_SEARCH)}
    buttons = [
        download_button("Save host", "host.csv"),
        patch_button("Send to Communities", onward),
    ]
    return None if lens.exported else html.Div(buttons, className="row")


def finding_facts(lens: Lens) -> Any:
    known = judgement(lens)
    if (found := known.of(lens.rank)) is None:
        return html.P(f"Rank {lens.rank}: {known.status or 'not localized, so no finding'}.")
    said = {"Rank": f"{found.rank}, on {place(lens.graph, found)}.", **facts(lens.graph, found)}
    return html.Dl([part for term, text in said.items() for part in (html.Dt(term), html.Dd(text))])


def host_figure(lens: Lens) -> Figure:
    seen = selected(lens)
    hosted = isinstance(seen, Finding) or seen.concentrated
    title = (
        f"Host: {place(lens.graph, seen)}"
        if hosted
        else f"Where {lens.noun()} {lens.rank} is largest"
    )
    most = EXPORTED_POINTS if lens.exported else entries.MOST_POINTS
    return entries.host_figure(lens.vector, seen, axis_of(lens), title, most)


def side_by_side(lens: Lens) -> bool:
    """Whether the comparison with A takes the places of the findings and the host."""
    return lens.pinned is not None and lens.modes is None and not lens.page.present


def findings_csv(lens: Lens) -> bytes:
    if (known := judge(lens)).status:
        raise InputError(f"There are {known.status}")
    return export.csv_bytes(findings_table(known.found, lens.graph))


def host_csv(lens: Lens) -> bytes:
    return export.csv_bytes(vector_table(lens.graph, lens.vector, selected(lens).members))


LIST = Panel(
    "findings",
    "Findings",
    findings_list,
    text=True,
    judged=True,
    applies=lambda lens: lens.modes is None and not side_by_side(lens),
)
HOST = Panel(
    "host",
    "The host, close up",
    host_figure,
    judged=True,
    applies=lambda lens: not side_by_side(lens),
)
FACTS = Panel(
    "finding",
    "This finding",
    finding_facts,
    Pace.AT_REST,
    text=True,
    judged=True,
    applies=lambda lens: lens.modes is None,
)
