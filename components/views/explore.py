"""The Explore view: which eigenvectors are localized, and on what."""

from contextlib import suppress
from typing import Any

import numpy as np

from ...core.community.short_walks import ritz_scores
from ...core.errors import InputError
from ...core.solving import leverage
from ..figures import node_axis, places, ranks
from ..figures.marks import Figure
from ..lens import Lens
from ..results.drawings import axis_of, drawing_of, drawings, places_of, uncoloured_axis
from ..results.judgement import headline, judgement
from ..results.seed_nodes import chosen_seeds, seeds_of
from ..state import Page
from ..widgets.controls import controls, section
from ..widgets.seeds import seed_section
from . import explore_details, explore_findings
from .view import Options, Pace, Panel, View


def ritz(lens: Lens) -> np.ndarray:
    return lens.kept(ritz_scores, lens.graph, seeds_of(lens), lens.eps)


def vector_figure(lens: Lens) -> Figure:
    title, drawing = f"Eigenvector {lens.rank}", drawing_of(lens)
    found = judgement(lens).of(lens.rank)
    host = None if found is None else found.members
    if drawing == "trace":
        made = node_axis.trace_figure(lens.vector, axis_of(lens), title, host)
    elif lens.page.shows == "ritz":
        return places.place_figure(
            ritz(lens), places_of(lens, drawing), seeds_of(lens), "Ritz scores"
        )
    else:
        squared = lens.page.shows == "csl"
        made = places.place_figure(
            lens.vector**2 if squared else lens.vector,
            places_of(lens, drawing),
            chosen_seeds(lens),
            f"CSL of rank {lens.rank}" if squared else title,
            over=() if host is None else places.host_marks(host, places_of(lens, drawing)),
        )
    repeated = ", repeated" if lens.spectrum.repeated[lens.rank] else ""
    meta = made["layout"]["meta"]
    facts = (f"λ = {lens.spectrum.values[lens.rank]:.5g}{repeated}", meta["note"])
    meta["note"] = "; ".join(filter(None, facts))
    return made


def vector_options(lens: Lens) -> Options:
    options: dict[str, dict[str, str] | None] = {}
    if len(ways := drawings(lens.graph)) > 1:
        options["drawing"] = {way: way for way in ways}
    if drawing_of(lens) != "trace":
        options["shows"] = None
    elif lens.graph.attributes:
        options["colour"] = {name: name for name in (*lens.graph.attributes, "none")}
    return options


def csl_figure(lens: Lens) -> Figure:
    result, along = lens.spectrum, axis_of(lens)
    if result.repeated[lens.rank]:
        first = int((result.eigenspace == result.eigenspace[lens.rank]).argmax())
        with suppress(InputError):  # the eigenspace is too large to solve for
            whole = lens.kept(leverage, result, first)
            note = "over the whole eigenspace, which needs no basis"
            return node_axis.csl_figure(whole, along, f"Leverage of rank {lens.rank}", note)
    return node_axis.csl_figure(lens.vector**2, along, f"Leverage (CSL) of rank {lens.rank}")


def spy_figure(lens: Lens) -> Figure:
    along = uncoloured_axis(lens)
    return node_axis.spy_figure(lens.kept(node_axis.spy_shades, along), lens.eps, along)


def ritz_figure(lens: Lens) -> Figure:
    hint = "" if chosen_seeds(lens) else "example seeds; click to choose"
    return node_axis.values_figure(
        ritz(lens), seeds_of(lens), axis_of(lens), "Ritz scores", legend=False, hint=hint
    )


def spectrum_section(lens: Lens) -> Any:
    names = ["operator", "k", "near", *(["follow"] if lens.graph.coupled else [])]
    return section("Spectrum", controls(Page, names))


def ipr_figure(lens: Lens) -> Figure:
    known = judgement(lens)
    return ranks.ipr_figure(lens.spectrum, lens.rank, known.found, known.status)


EXPLORE = View(
    "explore",
    "Explore",
    headline,
    screen=(
        Panel("ipr", "IPR by rank", ipr_figure, Pace.AHEAD, judged=True),
        Panel(
            "vector", "Eigenvector", vector_figure, Pace.AHEAD, options=vector_options, judged=True
        ),
        explore_findings.HOST,
        explore_findings.LIST,
        Panel("csl", "Leverage (CSL)", csl_figure, Pace.AHEAD),
        Panel("ritz", "Ritz scores", ritz_figure),
        Panel("spy", "Spy plot", spy_figure),
    ),
    below=explore_details.PANELS,
    sidebar=lambda lens: [seed_section(), spectrum_section(lens)],
    readings=explore_details.readings,
    downloads=explore_details.DOWNLOADS,
)
