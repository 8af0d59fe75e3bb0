"""The Explain view: why these eigenvectors localize, and whether chance would do the same."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from dash import html

from ...core.errors import InputError
from ...core.explain import EffectiveModel, Fit, NullBand, Prediction, fit_twolevel, null_bands
from ...core.explain.null import DRAWS
from ...core.graph import Graph
from ...core.solving import spectrum
from ..figures import explain_plots, marks
from ..figures.marks import Figure
from ..lens import Lens
from ..results.slices import Gradual, gradual
from ..state import Page, Patch, query_of, text_of
from ..widgets.controls import controls, section
from ..widgets.markup import patch_button
from .explore_findings import rank_row
from .view import Panel, View

MOST_ROWS = 200


def adjust(lens: Lens) -> Lens:
    """The models are of the random walk's top ranks, on a graph with groups."""
    return replace(lens.changed(operator="walk", near=None), clustered=lens.graph.groups is None)


def prediction(lens: Lens) -> Prediction:
    return lens.kept(EffectiveModel.predict, lens.kept(EffectiveModel, lens.graph), lens.spectrum)


def nulls(lens: Lens) -> Gradual[NullBand]:
    return gradual(lens, partial(null_bands, lens.spectrum))


def advance_nulls(lens: Lens) -> Patch | None:
    return {"null": "0"} if lens.page.null and nulls(lens).advance() else None


def fitted(lens: Lens) -> Gradual[tuple[Fit, np.ndarray]]:
    return gradual(lens, partial(_fit_and_its_ipr, lens.graph, lens.eps, lens.k))


def _fit_and_its_ipr(graph: Graph, eps: float, k: int) -> Iterator[tuple[Fit, np.ndarray]]:
    fit = fit_twolevel(graph, eps)
    yield fit, spectrum(fit.graph, k, fit.eps).ipr


def null_figure(lens: Lens, of_ipr: bool) -> Figure:
    band, result = nulls(lens).result(), lens.spectrum
    if band is None:
        note = "drawing…" if lens.page.null else "switched off"
    else:
        note = f"{band.rate:.0%} band" if nulls(lens).finished else f"{band.draws} of {DRAWS}"
    if of_ipr:
        null, observed, title = band.ipr if band else None, result.ipr, "IPR against chance"
    else:
        null, observed = band.host_mass if band else None, result.group_mass.max(axis=0)
        title = f"Mass on one {lens.graph.group_noun}, against chance"
    return explain_plots.null_figure(result, lens.rank, observed, null, title, note)


def null_panel(name: str, title: str, of_ipr: bool) -> Panel:
    return Panel(name, title, partial(null_figure, of_ipr=of_ipr), advance=advance_nulls)


def fit_figure(lens: Lens) -> Figure:
    ipr, note = (fit[1], "") if (fit := fitted(lens).result()) else (None, "fitting…")
    title = "Fitted TwoLevel"
    return explain_plots.overlay_figure(lens.spectrum, lens.rank, ipr, title, "model", note)


def predicted_figure(lens: Lens) -> Figure:
    ipr = prediction(lens).ipr
    title = "IPR of the effective model"
    return explain_plots.overlay_figure(lens.spectrum, lens.rank, ipr, title, "predicted")


def prediction_table(lens: Lens) -> html.Table:
    model, graph, exact = prediction(lens), lens.graph, lens.spectrum
    assert graph.partition is not None
    names = graph.group_ticks or graph.partition.names
    if graph.group_noun == "Congress":
        names = tuple(name.split()[0] for name in graph.partition.names)

    def row(rank: int, match: int) -> html.Tr:
        """A predicted rank, beside the exact one that is most like it."""
        hosts = dict.fromkeys((model.host[rank], exact.group_mass[:, match].argmax()))
        repeated, error = exact.repeated[match], abs(model.ipr[rank] / exact.ipr[match] - 1)
        cells = [
            match,
            " / ".join(marks.short(names[code], 9) for code in hosts),
            f"{model.ipr[rank]:.2g} / {exact.ipr[match]:.2g}",
            "repeated" if repeated else f"{error:.1%}",
            f"{model.overlap[rank]:.0%}",
        ]
        return rank_row(lens, rank, cells)

    rows = [row(*ranks) for ranks in enumerate(model.matched_rank[:MOST_ROWS].tolist())]
    heads = html.Tr(list(map(html.Th, ("Rank", "Exact", "Host", "IPR", "Error", "Overlap"))))
    return html.Table([html.Thead(heads), html.Tbody(rows)])


def methods(lens: Lens) -> list[Any]:
    parts: list[Any] = [html.P(lens.graph.notes[-1]) if lens.clustered else None]
    try:
        parts.append(html.P(prediction(lens).sentence))
        if (fit := fitted(lens).result()) is not None:
            model, eps = query_of(fit[0].model), text_of(fit[0].eps)
            opening: Patch = {"*": None, "view": None, **model, "eps": eps}
            parts.insert(
                0, html.P(patch_button("Open the fitted model", opening, className="primary"))
            )
            settings = ", ".join(f"{k} {v}" for k, v in opening.items() if v and k != "source")
            parts.append(html.P(" ".join([f"Fitted: {settings}.", *fit[0].notes])))
    except InputError as error:
        parts.append(html.P(str(error)))
    if (band := nulls(lens).latest) is not None:
        parts.append(html.P(" ".join(band.notes)))
    return parts


EXPLAIN = View(
    "explain",
    "Explain",
    lambda lens: prediction(lens).headline,
    screen=(
        Panel(
            "levels",
            "Level diagram",
            lambda lens: explain_plots.level_figure(lens.spectrum, prediction(lens), lens.rank),
        ),
        Panel(
            "coupling",
            "Level against coupling",
            lambda lens: explain_plots.coupling_figure(lens.spectrum, prediction(lens), lens.rank),
        ),
        Panel("prediction", "Predicted / exact", prediction_table, text=True),
        null_panel("null", "IPR against chance", of_ipr=True),
        Panel(
            "fit",
            "Fitted TwoLevel",
            fit_figure,
            advance=lambda lens: {} if fitted(lens).advance() else None,
        ),
        Panel("methods", "The models, in words", methods, text=True),
    ),
    below=(
        Panel("predicted", "IPR of the effective model", predicted_figure),
        null_panel("null-mass", "Mass on one group, against chance", of_ipr=False),
    ),
    sidebar=lambda lens: [section("Explain", controls(Page, ["null", "k", "follow"]))],
    adjust=adjust,
)
