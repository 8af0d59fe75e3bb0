"""The Explore view: which eigenvectors are localized, and on what."""

from typing import Any

from ...core.findings import headline
from ..figures import entries, node_axis, places, ranks
from ..figures.marks import Figure
from ..lens import Lens
from ..state import Page
from ..widgets.controls import controls
from ..widgets.seeds import seed_section
from . import explore_details
from .view import Options, Pace, Panel, View, section


def vector_figure(lens: Lens) -> Figure:
    title = f"Eigenvector {lens.rank}"
    if lens.drawing == "trace":
        made = node_axis.trace_figure(lens.vector, lens.along, title)
    elif lens.page.shows == "ritz":
        return places.place_figure(lens.ritz, lens.places(lens.drawing), lens.seeds, "Ritz scores")
    else:
        squared = lens.page.shows == "csl"
        made = places.place_figure(
            lens.vector**2 if squared else lens.vector,
            lens.places(lens.drawing),
            lens.chosen_seeds,
            f"CSL of rank {lens.rank}" if squared else title,
        )
    repeated = ", repeated" if lens.spectrum.repeated[lens.rank] else ""
    meta = made["layout"]["meta"]
    facts = (f"λ = {lens.spectrum.values[lens.rank]:.5g}{repeated}", meta["note"])
    meta["note"] = "; ".join(filter(None, facts))
    return made


def vector_options(lens: Lens) -> Options:
    options: dict[str, dict[str, str] | None] = {}
    if len(lens.drawings) > 1:
        options["drawing"] = {way: way for way in lens.drawings}
    if lens.drawing != "trace":
        options["shows"] = None
    elif lens.graph.attributes:
        options["colour"] = {name: name for name in (*lens.graph.attributes, "none")}
    return options


def csl_figure(lens: Lens) -> Figure:
    if lens.leverage is not None:
        note = "over the whole eigenspace, which needs no basis"
        return node_axis.csl_figure(
            lens.leverage, lens.along, f"Leverage of rank {lens.rank}", note
        )
    return node_axis.csl_figure(lens.vector**2, lens.along, f"Leverage (CSL) of rank {lens.rank}")


def spy_figure(lens: Lens) -> Figure:
    along = lens.along
    shades = lens.kept(("spy", along.start, along.stop), lambda: node_axis.spy_shades(along))
    return node_axis.spy_figure(shades, lens.eps, along)


def ritz_figure(lens: Lens) -> Figure:
    hint = "" if lens.chosen_seeds else "for example seeds; click a node to choose your own"
    return node_axis.values_figure(
        lens.ritz, lens.seeds, lens.along, "Ritz scores", legend=False, hint=hint
    )


def spectrum_section(lens: Lens) -> Any:
    names = ["operator", "k", "near", *(["follow"] if lens.graph.coupled else [])]
    return section("Spectrum", controls(Page, names))


IPR = Panel(
    "ipr", "IPR by rank", lambda lens: ranks.ipr_figure(lens.spectrum, lens.rank), Pace.AHEAD
)

EXPLORE = View(
    "explore",
    "Explore",
    lambda lens: headline(lens.spectrum, lens.rank),
    screen=(
        IPR,
        Panel("vector", "Eigenvector", vector_figure, Pace.AHEAD, options=vector_options),
        Panel("spy", "Spy plot", spy_figure),
        Panel(
            "square",
            "Square spectrum",
            lambda lens: ranks.square_spectrum_figure(lens.spectrum, lens.rank),
        ),
        Panel("csl", "Leverage (CSL)", csl_figure, Pace.AHEAD),
        Panel(
            "histogram",
            "Histogram of entries",
            lambda lens: entries.histogram_figure(lens.vector, lens.rank),
        ),
        Panel("ritz", "Ritz scores", ritz_figure),
    ),
    below=explore_details.PANELS,
    sidebar=lambda lens: [seed_section(), spectrum_section(lens)],
    readings=explore_details.readings,
    downloads=explore_details.DOWNLOADS,
)
