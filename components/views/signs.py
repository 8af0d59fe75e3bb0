"""What stands in for a view that needs a random walk, on a graph with negative weights."""

from typing import Any

from dash import html

from ..lens import Lens
from ..widgets.markup import patch_button
from .view import Panel, View

# Takes absolute values, and clears the settings that referred to the signed spectrum.
ABSOLUTE = {"absolute": "1", **dict.fromkeys(("operator", "near", "rank", "flip", "zoom"))}


def way_on(lens: Lens) -> list[Any]:
    return [
        html.P(
            "A random walk takes each edge with a chance in proportion to its weight, so it needs "
            "weights of zero or more. Their absolute values keep how strongly each pair of nodes "
            "is tied, and drop the signs and the diagonal. The eigenvalues then change."
        ),
        html.Div(
            [
                patch_button("Take absolute values", {**ABSOLUTE}, className="primary"),
                patch_button("Keep the signs, in Explore", {"view": None}),
            ],
            className="row",
        ),
    ]


WAY_ON = Panel(
    "signs", "Negative weights", way_on, text=True, applies=lambda lens: lens.graph.has_negatives
)


def in_place_of(view: View) -> View:
    headline = f"{view.title} needs a random walk, and this graph has negative weights"
    return View("signs", view.title, lambda lens: headline, (WAY_ON,), ranked=False)
