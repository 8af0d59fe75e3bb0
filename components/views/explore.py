"""The Explore view: which eigenvectors are localized, and on what."""

from contextlib import suppress
from typing import Any

import numpy as np

from ...core.community.short_walks import ritz_scores
from ...core.errors import InputError
from ...core.solving import leverage
from ..figures import layouts, node_axis, ranks
from ..figures.marks import Figure
from ..lens import Lens
from ..results.drawings import (
    drawing_of,
    drawings,
    drawn_on_nodes,
    layout_of,
    uncoloured_axis,
)
from ..results.judgement import headline, judgement, look_for_places, selected_finding
from ..results.seed_nodes import chosen_seeds, seeds_of
from ..state import AUTO_BAND, Page, Patch
from ..widgets.controls import control, controls, reading, section
from ..widgets.glossary import explained
from ..widgets.markup import action_button, patch_button, pressed
from ..widgets.seeds import seed_section
from . import (
    explore_comparison,
    explore_details,
    explore_findings,
    explore_modes,
    explore_places,
    explore_scan,
)
from .view import Options, Pace, Panel, View


def ritz(lens: Lens) -> np.ndarray:
    return lens.kept(ritz_scores, lens.graph.absolute, seeds_of(lens), lens.eps)


def ritz_title(lens: Lens) -> str:
    """The scores come from a random walk, so a signed graph gives them its absolute values."""
    return "Ritz scores" + ", on absolute values" * lens.graph.signed


def marked(lens: Lens) -> tuple[np.ndarray | None, str]:
    """The nodes to mark in amber, and what they are: the selected place, or the rank's host."""
    if (place := lens.place) is not None:
        return place.members, "place"
    found = selected_finding(lens)
    return None if found is None else found.members, "host"


def with_place(lens: Lens, made: Figure) -> Figure:
    """A figure on the node axis, with the selected place marked."""
    if (place := lens.place) is None:
        return made
    return node_axis.with_host(made, uncoloured_axis(lens), place.members, None)


def vector_figure(lens: Lens) -> Figure:
    drawing, shows = drawing_of(lens), shown(lens)
    if shows == "places":
        return explore_places.all_places_figure(lens)
    if shows == "ritz":
        return layouts.layout_figure(
            ritz(lens), layout_of(lens, drawing), seeds_of(lens), ritz_title(lens)
        )
    is_mode = lens.modes is not None and lens.noun() == "mode"
    title = f"{'Mode' if is_mode else 'Eigenvector'} {lens.rank}"
    if shows == "csl":
        title = f"CSL of {lens.noun()} {lens.rank}"
    made = drawn_on_nodes(lens, lens.vector ** (2 if shows == "csl" else 1), title, *marked(lens))
    value = f"eigenvalue {lens.basis.values[lens.rank]:.5g}"
    value += ", repeated" * bool(lens.basis.repeated[lens.rank])
    meta = made["layout"]["meta"]
    facts = (explore_modes.spread_text(lens) if is_mode else value, meta["note"])
    meta["note"] = "; ".join(filter(None, facts))
    return made


def showable(lens: Lens) -> dict[str, str]:
    """What the vector panel can show. A trace has the CSL and the scores beneath it already."""
    placed = {} if drawing_of(lens) == "trace" else {"csl": "CSL", "ritz": "Ritz scores"}
    return {
        "vector": "vector",
        **placed,
        "places": "timeline" if lens.graph.layers else "all places",
    }


def shown(lens: Lens) -> str:
    return lens.page.shows if lens.page.shows in showable(lens) else "vector"


def vector_options(lens: Lens) -> Options:
    options: dict[str, dict[str, str] | None] = {}
    if len(ways := drawings(lens.graph)) > 1:
        options["drawing"] = {way: way for way in ways}
    options["shows"] = showable(lens)
    if drawing_of(lens) == "trace" and lens.graph.attributes and shown(lens) != "places":
        options["colour"] = {name: name for name in (*lens.graph.attributes, "none")}
    return options


def csl_figure(lens: Lens) -> Figure:
    result, along = lens.spectrum, explore_findings.keyed_axis(lens)
    if lens.basis.repeated[lens.rank]:
        first = int((result.eigenspace == result.eigenspace[lens.rank]).argmax())
        with suppress(InputError):  # the eigenspace is too large to solve for
            whole = lens.kept(leverage, result, first)
            note = "over its whole eigenspace"
            return node_axis.csl_figure(whole, along, f"Leverage of rank {lens.rank}", note)
    title = f"Leverage (CSL) of {lens.noun()} {lens.rank}"
    return node_axis.csl_figure(lens.vector**2, along, title)


def spy_figure(lens: Lens) -> Figure:
    along = uncoloured_axis(lens)
    return node_axis.spy_figure(lens.kept(node_axis.spy_shades, along), lens.eps, along)


def ritz_figure(lens: Lens) -> Figure:
    hint = "" if chosen_seeds(lens) else "of example seeds"
    along = explore_findings.keyed_axis(lens)
    return node_axis.values_figure(
        ritz(lens), seeds_of(lens), along, ritz_title(lens), legend=False, hint=hint
    )


def spectrum_section(lens: Lens) -> Any:
    names = ["operator", "k", *(["follow"] if lens.graph.coupled else [])]
    return section("Spectrum", [*controls(Page, names), explore_places.null_control(lens)])


def ipr_figure(lens: Lens) -> Figure:
    known = judgement(lens)
    if lens.modes is not None:
        return ranks.modes_figure(lens.modes, lens.rank)
    other = explore_comparison.ipr_of_a(lens)
    of_place = place.ranks if (place := lens.place) else ()
    return ranks.ipr_figure(
        lens.spectrum, lens.rank, known.found, known.status, lens.transition, other, of_place
    )


def strip(lens: Lens) -> list[Any]:
    """Unmix and Compare both rearrange the first screen, so each hides the other's button."""
    if lens.page.present:
        return []
    unmixing, comparing = lens.modes is not None, explore_findings.side_by_side(lens)
    toggle: Patch = {"unmix": None if unmixing else AUTO_BAND, "flip": None}
    unmix = explained(patch_button("Unmix", toggle, **pressed(unmixing)), "Unmix")
    compare = explained(action_button("Compare", "pin", **pressed(comparing)), "Compare")
    return [
        explore_scan.toggle(lens),
        None if comparing else unmix,
        control(Page, "unmix") if unmixing else compare,
    ]


def explore_headline(lens: Lens) -> str:
    comparing = explore_findings.side_by_side(lens) or explore_comparison.on_stage(lens)
    return explore_comparison.headline(lens) if comparing else headline(lens)


EXPLORE = View(
    "explore",
    "Explore",
    explore_headline,
    screen=(
        Panel("ipr", "IPR by rank", ipr_figure, Pace.AHEAD, judged=True),
        Panel(
            "vector",
            "Eigenvector",
            vector_figure,
            Pace.AHEAD,
            options=vector_options,
            judged=True,
            sharpen=look_for_places,
        ),
        explore_findings.HOST,
        explore_comparison.MATCHED,
        explore_places.LIST,
        explore_comparison.SURVIVORS,
        explore_modes.MAKEUP,
        Panel("csl", "Leverage (CSL)", lambda lens: with_place(lens, csl_figure(lens)), Pace.AHEAD),
        Panel("ritz", "Ritz scores", lambda lens: with_place(lens, ritz_figure(lens))),
        Panel("spy", "Spy plot", lambda lens: with_place(lens, spy_figure(lens))),
        explore_scan.SCAN,
    ),
    below=(explore_places.ALL, *explore_scan.OF_SIGNED, *explore_details.PANELS),
    strip=strip,
    sidebar=lambda lens: [seed_section(), spectrum_section(lens)],
    readings=lambda lens: (
        explore_details.readings(lens)
        | {"shows": reading(shown(lens)), "chance": reading(lens.asked.null.name)}
    ),
    downloads=explore_details.DOWNLOADS | explore_modes.DOWNLOADS | explore_places.DOWNLOADS,
)
# The panels that depend on the selected rank.
OF_A_RANK = [
    each
    for each in (*EXPLORE.screen, *EXPLORE.below)
    if each.name not in ("ritz", "spy", "scan", "spacing")
]
