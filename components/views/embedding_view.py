"""The Embedding view: what the first dimensions waste and lose, and a better embedding."""

from dataclasses import replace
from typing import Any

import numpy as np
from dash import html

from ...core import export
from ...core.counting import counted
from ...core.embedding import Audit, Embedding, Remedy
from ...core.embedding.clusters import agreements, cluster_codes
from ...core.embedding.losses import known_attributes
from ...core.embedding.waste import fewest_nodes, first_dimensions, usable_ranks
from ...core.errors import InputError
from ...core.graph import Partition
from ...core.phrasing import capitalized
from ...core.spectral.eigenpairs import Spectrum
from ..figures import embedding_plots
from ..figures.marks import Figure
from ..figures.node_axis import Colouring
from ..lens import Lens
from ..results.embeddings import (
    asked_remedy,
    audited,
    embedded_dimensions,
    embedding_of,
    shown_classes,
)
from ..results.judgement import judgement
from ..state import MOST_DIMENSIONS, Page
from ..widgets.controls import control, controls, reading, section
from ..widgets.markup import download_button, table
from .view import Panel, View

# More ranks are solved in steps of this many, so that each new dimension needs no new test.
MORE_RANKS = 50
ADVICE = {
    Remedy.SKIP: "skip the waste",
    Remedy.REGULARIZE: "regularize",
    Remedy.NONE: "change nothing",
}
CLUSTERED = "k-means", "k-means on rows of length 1"
AFTER = {
    Remedy.SKIP: "After: wasted vectors skipped",
    Remedy.REGULARIZE: "After: regularized",
    Remedy.NONE: "The embedding, with no remedy",
}


def headline(lens: Lens) -> str:
    report = audited(lens)
    said = report.sentence.removesuffix(".")
    if report.separations is None:
        return f"{said} ({judgement(lens).status})"
    if asked_remedy(lens) or not report.waste or not (found := embedding_of(lens)).waste:
        return f"{said}."
    if found.is_uncured:
        return f"{said}; no remedy helps."
    return f"{said}; remedy: {ADVICE[found.remedy]}."


def wasted_list(lens: Lens) -> list[Any]:
    report = audited(lens)
    result, count = report.spectrum, report.dimensions
    least = fewest_nodes(result, count)
    rule = f"A dimension is wasted if under {least:,.{int(least < 10)}f} nodes take part in it."
    if not report.waste:
        nodes = 1 / result.ipr[usable_ranks(result)[:count]]
        narrowest = f"dimension {nodes.argmin() + 1}, spreads over {nodes.min():,.0f} nodes"
        return [html.P(f"None. The narrowest, {narrowest}."), html.P(rule, className="hint")]
    rows = [[each.dimension, f"{each.taker}: {report.takers_of(each)}"] for each in report.waste]
    return [table(["Dimension", "Sits on"], rows), html.P(rule, className="hint")]


def lost_figure(lens: Lens) -> Figure:
    if not (report := _judged(lens)).appears:
        last = len(report.spectrum.values) - 1
        raise InputError(f"No place in ranks 0 to {last} is beyond chance, so none is lost.")
    return embedding_plots.lost_figure(report)


def needs_figure(lens: Lens) -> Figure:
    if not (report := _judged(lens)).needs:
        raise InputError("Too few nodes with edges have a known class.")
    return embedding_plots.needs_figure(report)


def before_figure(lens: Lens) -> Figure:
    report, found = audited(lens), embedding_of(lens)
    coordinates = first_dimensions(report.spectrum, report.dimensions)
    title = f"Before: {report.spectrum.definition.title}"
    up = min(_upward(found), report.dimensions)
    colours = _colours(lens, found)
    return embedding_plots.scatter_figure(title, coordinates, up, colours, report.waste, "before")


def after_figure(lens: Lens) -> Figure:
    found = embedding_of(lens)
    title, colours = AFTER[found.remedy], _colours(lens, found)
    return embedding_plots.scatter_figure(title, found.coordinates, _upward(found), colours)


def remedy_text(lens: Lens) -> list[Any]:
    report, found = audited(lens), embedding_of(lens)
    parts: list[Any] = [
        html.P([html.Strong(f"{capitalized(ADVICE[found.remedy])}. "), found.reason])
    ]
    if not report.spectrum.definition.is_random_walk:
        parts.append(html.P("The remedy starts from the random walk, whatever the operator."))
    if lost := [at for at in map(report.appears.get, report.lost) if at]:
        back = counted(len(lost), "lost place")
        parts.append(html.P(f"Taking {max(lost)} dimensions would bring back {back}."))
    if (shown := shown_classes(lens)) is not None:
        before, after = lens.kept(_agreements, report.spectrum, report.dimensions, found, shown[1])
        # With nothing changed, two columns would differ only by how the dimensions are scaled.
        unchanged = found.remedy == Remedy.NONE and report.spectrum.definition.is_random_walk
        columns = {"As it is": after} if unchanged else {"Before": before, "After": after}
        rows = [
            [name, *(f"{round(each, 2) + 0:.2f}" for each in scores)]
            for name, *scores in zip(CLUSTERED, *columns.values(), strict=True)
        ]
        parts.append(table([f"Agreement with {shown[0]}", *columns], rows, numeric=len(columns)))
    if len(found.left_out):
        left = counted(len(found.left_out), "node", "is", "are")
        parts.append(html.P(f"{left} cut off from the rest, and given zeros.", className="hint"))
    return parts


def sidebar(lens: Lens) -> list[Any]:
    save = html.Div([download_button("Save coordinates", "coordinates.csv")], className="row")
    known = lens.kept(known_attributes, lens.graph)
    colour = control(Page, "colour", {name: name for name in known}) if len(known) > 1 else None
    return [
        section("Embedding to check", [*controls(Page, ["operator", "k"]), colour]),
        section("A better one", [control(Page, "remedy"), save]),
    ]


def readings(lens: Lens) -> dict[str, Any]:
    most = min(max(len(usable_ranks(lens.spectrum)), 2), MOST_DIMENSIONS)
    shown = shown_classes(lens)
    return {
        "dimensions": reading(embedded_dimensions(lens), most=most),
        "colour": reading(shown and shown[0]),
    }


def adjust(lens: Lens) -> Lens:
    """An embedding needs the exact first ranks, and some beyond them to show what it loses."""
    lens = replace(lens.changed(near=None), hurried=False)
    count = embedded_dimensions(lens)
    return lens if count <= lens.k else lens.changed(k=MORE_RANKS * (count // MORE_RANKS + 1))


def _work_out(lens: Lens) -> None:
    """Compute the remedy in one step.

    Giving this as a panel's `advance` marks the view as slow, so that an exported file does not
    repeat it for every stop of the slider.
    """
    embedding_of(lens)


def _judged(lens: Lens) -> Audit:
    if (report := audited(lens)).separations is None:
        raise InputError(capitalized(judgement(lens).status))
    return report


def _upward(found: Embedding) -> int:
    """The dimension to draw against the first: the second, or the first that the walk wastes."""
    wasted = found.waste[0].dimension if found.waste else 2
    return min(max(wasted, 2), found.coordinates.shape[1])


def _colours(lens: Lens, found: Embedding) -> Colouring:
    if (shown := shown_classes(lens)) is not None:
        return embedding_plots.class_colours(shown[1])
    return embedding_plots.cluster_colours(lens.kept(_clusters, found))


def _clusters(found: Embedding) -> np.ndarray:
    return cluster_codes(found.coordinates)


def _agreements(
    result: Spectrum, dimensions: int, found: Embedding, classes: Partition
) -> list[tuple[float, float]]:
    linked = result.graph.degrees(result.eps) > 0
    compared = first_dimensions(result, dimensions), found.coordinates
    return [agreements(each, classes, linked) for each in compared]


EMBEDDING = View(
    "embedding",
    "Embedding",
    headline,
    screen=(
        Panel("lost", "Lost", lost_figure, judged=True),
        Panel(
            "needs",
            "Known attributes",
            needs_figure,
            judged=True,
            applies=lambda lens: shown_classes(lens) is not None,
        ),
        Panel("wasted", "Wasted", wasted_list, text=True),
        Panel("remedy", "Remedy", remedy_text, text=True, judged=True, advance=_work_out),
        Panel("before", "Before", before_figure),
        Panel("embedding", "After", after_figure),
    ),
    sidebar=sidebar,
    strip=lambda lens: [control(Page, "dimensions")],
    readings=readings,
    ranked=False,
    adjust=adjust,
    downloads={"coordinates.csv": lambda lens: export.csv_bytes(embedding_of(lens).columns())},
)
