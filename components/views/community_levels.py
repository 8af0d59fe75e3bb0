"""The nested communities around the seeds, and the ranks that live on the chosen one."""

from typing import Any

import numpy as np
from dash import html

from ...core.community.measures import quotients, resident_ranks
from ...core.community.rounds import Community
from ...core.graph import Graph
from ..lens import Lens
from ..results.chosen_community import ChosenCommunity
from ..widgets.markup import patch_button, pressed, table
from .community_walks import solvable
from .view import Pace, Panel

MOST_RANKS = 8


def level_list(lens: Lens) -> list[Any]:
    search = ChosenCommunity(lens)
    levels, shown = search.answer.levels, search.community.level
    rows = [
        [
            patch_button(
                f"Level {at}",
                {
                    "level": None if at == search.answer.level else str(at),
                    "round": None,
                    "cut": None,
                },
                **pressed(at == shown),
            ),
            f"{len(nodes):,}",
            f"{lens.kept(_conductance, lens.graph, search.answer, at, lens.eps):.2g}",
        ]
        for at, nodes in enumerate(levels)
    ]
    heads = ["", "Nodes", "Conduct\N{SOFT HYPHEN}ance"]
    alone = html.P("No smaller or larger level was found around the seeds.")
    ladder = table(heads, rows, numeric=2) if len(levels) > 1 else alone
    return [ladder, *(rank_list(lens, levels[shown]) if solvable(lens) else [])]


def _conductance(graph: Graph, found: Community, level: int, eps: float) -> float:
    return quotients(graph, found.levels[level], eps).conductance


def rank_list(lens: Lens, nodes: np.ndarray) -> list[Any]:
    ranks, masses = resident_ranks(lens.spectrum.vectors, nodes)
    solved = f"ranks 1 to {len(lens.spectrum.values) - 1}"
    if not len(ranks):
        return [html.P(f"None of {solved} lives on it.")]
    explore = {"view": None, "operator": None, "near": None, "flip": None}
    buttons = [
        patch_button(
            f"Rank {rank}: {mass:.0%}", {**explore, "rank": str(rank)}, title="Open in Explore"
        )
        for rank, mass in zip(ranks[:MOST_RANKS].tolist(), masses, strict=False)
    ]
    rest = len(ranks) - len(buttons)
    return [
        html.P(f"Of {solved}, these live on it, with this much of their mass:"),
        html.Div([*buttons, f"and {rest} more" if rest else None], className="row"),
    ]


LEVELS = Panel("ladder", "Levels", level_list, Pace.AT_REST, text=True)
