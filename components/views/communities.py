"""The Communities view: the community around the seeds, and where to cut it."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import numpy as np
from dash import html

from ...core import export
from ...core.community.measures import quotients
from ...core.community.region import rows_of
from ...core.community.rounds import Community
from ...core.community.walks import heat_scores, pagerank_scores
from ...core.counting import counted
from ...core.findings import node_phrase
from ...core.graph import Graph
from ...core.tables import members_table
from ..figures import arrangement, community_plots, layouts, node_axis
from ..figures.marks import Figure
from ..lens import Lens
from ..results.chosen_community import ChosenCommunity
from ..results.drawings import drawings, layout_of
from ..results.seed_nodes import seeds_of
from ..state import Page
from ..widgets.controls import control, controls, reading, section
from ..widgets.markup import download_button, patch_button, table
from ..widgets.seeds import seed_buttons, seed_section
from . import community_levels, community_walks
from .view import Panel, View

MOST_LISTED = 300
WHOLE_NODES = 600  # a graph of up to this many nodes is drawn whole
FIRM = 0.5  # a member is firm if this share of the plausible answers holds it
# Of a larger graph, three times the community's size is drawn, but within these numbers of nodes.
FEWEST_DRAWN, MOST_DRAWN = 40, 250
# The slider for the cut reaches four times the automatic cut, and at least this many nodes.
SHORTEST_CUT_SLIDER = 50
BESIDE: dict[str, tuple[str, Callable[..., np.ndarray]]] = {
    "pagerank": ("PageRank", pagerank_scores),
    "heat": ("heat kernel", heat_scores),
}


def headline(lens: Lens) -> str:
    search, seeds = ChosenCommunity(lens), seeds_of(lens)
    around = node_phrase(lens.graph, seeds[0]) if len(seeds) == 1 else f"the {len(seeds)} seeds"
    answers = len(search.found)
    which = "The community" if answers == 1 else f"Community {search.which} of {answers}"
    at = "" if search.level is None else f", at level {search.level},"
    sentence = f"{which} around {around}{at} has {counted(search.size, 'member')}"
    if search.community.homes and search.size == len(search.community.members):
        return f"The seeds lie in different communities, with {search.size:,} members in all"
    if (scores := search.accuracy) is None:
        return sentence
    judged = f"precision {scores.precision:.2f}, recall {scores.recall:.2f}, F1 {scores.f1:.2f}"
    return f"{sentence}: {judged}"


def scores_figure(lens: Lens) -> Figure:
    search = ChosenCommunity(lens)
    scores, along = search.round.scores, search.along
    over = [community_plots.found_marks(scores, search.members, along)]
    if lens.page.beside in BESIDE:
        name, scoring = BESIDE[lens.page.beside]
        other = lens.kept(scoring, lens.graph, seeds_of(lens), lens.eps)
        over.append(community_plots.beside_marks(other, along, name))
    seeds = search.round.seeds.tolist()
    # The automatic method mixes membership into its later scores, so their title must differ.
    refined = lens.page.method == "auto" and search.round_number > 0
    title = "Refined scores" if refined else search.community.rounds[0].title
    note = search.round.title if search.round_number and not refined else ""
    return node_axis.values_figure(scores, seeds, along, title, "score", note, over)


def neighbourhood(graph: Graph, community: Community, eps: float) -> layouts.Layout:
    near = community.sweep.order[: min(max(FEWEST_DRAWN, 3 * community.sweep.size), MOST_DRAWN)]
    weights = rows_of(graph, near, eps)[:, near]
    positions = np.full((graph.n, 2), np.nan, np.float32)
    positions[near] = arrangement.node_link_positions(weights)
    return layouts.Layout(positions, edges=layouts.drawn_edges(weights, positions[near]))


def set_figure(lens: Lens) -> Figure:
    search, graph = ChosenCommunity(lens), lens.graph
    unsuited = ("trace",) if graph.n <= WHOLE_NODES else ("trace", "graph")
    if drawing := next((way for way in drawings(graph) if way not in unsuited), None):
        where, title = layout_of(lens, drawing), "The community"
    else:
        where = lens.kept(neighbourhood, graph, search.community, lens.eps)
        title = "Its neighbourhood"
    return community_plots.set_figure(search.members, search.truth, where, seeds_of(lens), title)


def cut_figure(lens: Lens) -> Figure:
    search = ChosenCommunity(lens)
    return community_plots.sweep_figure(search.round.sweep, search.size, search.truth)


def member_list(lens: Lens) -> list[Any]:
    search = ChosenCommunity(lens)
    ranked, scores = search.round.sweep.order[: min(search.size, MOST_LISTED)], search.round.scores
    true = None if search.truth is None else np.isin(ranked, search.truth)
    firmness, (remark, buttons) = search.community.firmness, seed_buttons(lens, ranked)
    rows = [
        [
            buttons[at],
            *([] if true is None else ["yes" if true[at] else "no"]),
            f"{scores[node]:.2f}",
            f"{firmness[node]:.0%}",
        ]
        for at, node in enumerate(ranked)
    ]
    heads = [
        "Member",
        *([] if true is None else ["True"]),
        "Score",
        "Firm",
    ]
    rest, loose = search.size - len(ranked), np.count_nonzero(firmness[search.members] < FIRM)
    return [
        *map(html.P, search.community.notes),
        html.P(f"Members under {FIRM:.0%} firm: {loose:,} of {search.size:,}.") if loose else None,
        remark,
        table(heads, rows, numeric=2),
        html.P(f"The download has {rest:,} more.") if rest else None,
    ]


def quotient_table(lens: Lens) -> html.Table:
    measured = quotients(lens.graph, ChosenCommunity(lens).members, lens.eps)
    rows = [
        [each.metadata["formula"], each.metadata["meaning"], f"{getattr(measured, each.name):.3g}"]
        for each in fields(measured)
    ]
    return table(["Quotient", "Meaning", "Value"], rows, numeric=1)


def sidebar(lens: Lens) -> list[Any]:
    result = controls(Page, ["which", "round", "cut"])
    buttons = [
        patch_button("Automatic cut", {"cut": None}),
        download_button("Save CSV", "members.csv"),
    ]
    return [
        seed_section(),
        section("Method", controls(Page, ["method", "laziness", "steps", "vectors", "reseeds"])),
        section("Result", [*result, html.Div(buttons, className="row")]),
        None
        if community_walks.is_small(lens)
        else section("Below the fold", [control(Page, "whole")]),
    ]


def readings(lens: Lens) -> dict[str, Any]:
    search = ChosenCommunity(lens)
    rounds, curve = len(search.community.rounds), search.round.sweep
    return {
        "which": reading(search.which, len(search.found) > 1, len(search.found)),
        "round": reading(search.round_number, rounds > 1, rounds - 1),
        "cut": reading(
            search.size, most=min(len(curve.order), max(SHORTEST_CUT_SLIDER, 4 * curve.size))
        ),
        "dimensions": reading(community_walks.dimensions(lens)),
    }


def members_csv(lens: Lens) -> bytes:
    search = ChosenCommunity(lens)
    scores, firmness = search.round.scores, search.community.firmness
    return export.csv_bytes(members_table(lens.graph, search.members, scores, firmness))


COMMUNITIES = View(
    "communities",
    "Communities",
    headline,
    screen=(
        Panel("scores", "Scores", scores_figure, options=lambda lens: {"beside": None}),
        Panel("set", "The community", set_figure),
        Panel("cut", "Sweep curve", cut_figure),
        Panel("quotients", "Rayleigh quotients", quotient_table, text=True),
        community_levels.LEVELS,
        Panel("members", "Members", member_list, text=True),
    ),
    below=community_walks.PANELS,
    sidebar=sidebar,
    readings=readings,
    ranked=False,
    adjust=lambda lens: lens.changed(operator=None, near=None),
    downloads={"members.csv": members_csv},
)
