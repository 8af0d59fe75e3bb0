"""The Explain view: why the selected rank is where it is, and the models behind that answer."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from dash import html

from ...core.errors import InputError
from ...core.explain import (
    EffectiveModel,
    Fit,
    Prediction,
    Reason,
    Resemblance,
    fit_twolevel,
    resemblance,
    with_groups,
)
from ...core.explain.effective import require_walk
from ...core.explain.reasons import needs_model, reason_for
from ...core.graph import Graph
from ...core.solving import spectrum
from ...core.spectral.eigenpairs import Spectrum
from ..figures import explain_plots
from ..figures.marks import Figure
from ..lens import LARGE_GRAPH, Lens
from ..results.judgement import PENDING, judgement, selected
from ..results.judgement import headline as described
from ..results.slices import Gradual, gradual
from ..state import Page, Patch, query_of, text_of
from ..widgets.controls import controls, section
from ..widgets.markup import labelled, patch_button
from .explore_findings import rank_row
from .view import Panel, View

MOST_ROWS = 200
AS_HEAVY = 0.95  # a predicted group with this share of the heaviest group's mass is no error


@dataclass(frozen=True)
class Fitted:
    fit: Fit
    ipr: np.ndarray
    likeness: Resemblance


def adjust(lens: Lens) -> Lens:
    """If a coupling is set for a graph that has no groups, its spectral clusters serve as those."""
    asked = lens.page.eps is not None and lens.graph.groups is None and not lens.graph.coupled
    return replace(lens, clustered=asked)


def grouped(lens: Lens) -> Graph:
    """The graph to model. If it has no groups, it is given its spectral clusters."""
    require_walk(lens.spectrum)
    if lens.graph.groups is not None:
        return lens.graph
    return lens.kept(with_groups, lens.graph, known=lens.spectrum)


def is_waiting(lens: Lens) -> bool:
    """On a large graph the models take seconds, so they come with the verdicts."""
    return lens.graph.n > LARGE_GRAPH and judgement(lens).status == PENDING


def prediction(lens: Lens) -> Prediction:
    require_walk(lens.spectrum)
    if is_waiting(lens):
        raise InputError("The graph is large, so its model comes with the verdicts.")
    return lens.kept(
        EffectiveModel.predict, lens.kept(EffectiveModel, grouped(lens)), lens.spectrum
    )


def reason(lens: Lens) -> Reason | None:
    """Why the rank is where it is. This waits for the verdicts, so that noise is not explained."""
    if judgement(lens).status:
        return None
    seen, model = selected(lens), None
    with suppress(InputError):  # the model's own panels say why there is none
        model = prediction(lens) if needs_model(lens.spectrum, seen) else None
    return reason_for(lens.spectrum, seen, model)


def headline(lens: Lens) -> str:
    return known.headline if (known := reason(lens)) else described(lens)


def reason_facts(lens: Lens) -> Any:
    if known := reason(lens):
        return labelled(known.facts)
    return html.P(f"Rank {lens.rank}: {judgement(lens).status}.", className="hint")


def fitted(lens: Lens) -> Gradual[Fitted]:
    return gradual(lens, partial(_fitting, lens.spectrum))


def advance_fit(lens: Lens) -> Patch | None:
    """Work a little on the fit. No setting stops it, so the patch is empty while work is left."""
    return {} if fitted(lens).advance() else None


def _fitting(data: Spectrum) -> Iterator[Fitted]:
    require_walk(data)
    graph = with_groups(data.graph, known=data)
    fit = fit_twolevel(graph, data.eps if graph is data.graph else None)
    model = spectrum(fit.graph, len(data.values) - 1, fit.eps)
    yield Fitted(fit, model.ipr, resemblance(data, model))


def fit_figure(lens: Lens) -> Figure:
    require_walk(lens.spectrum)
    ipr, title, note = None, "Fitted TwoLevel", "fitting…"
    if done := fitted(lens).result():
        ipr, title, note = done.ipr, title if done.likeness.close else "TwoLevel: a poor fit", ""
    return explain_plots.overlay_figure(lens.spectrum, lens.rank, ipr, title, "model", note)


def predicted_figure(lens: Lens) -> Figure:
    ipr = prediction(lens).ipr
    title = "IPR of the effective model"
    return explain_plots.overlay_figure(lens.spectrum, lens.rank, ipr, title, "predicted")


def null_figure(lens: Lens) -> Figure:
    known = judgement(lens)
    return explain_plots.null_figure(
        lens.spectrum, lens.rank, known.found, known.status, lens.page.null
    )


def prediction_table(lens: Lens) -> html.Table:
    model, exact, known = prediction(lens), lens.spectrum, judgement(lens)
    names, noun = explain_plots.bare_names(model), model.graph.group_noun

    def row(rank: int, match: int) -> html.Tr:
        """An exact rank, beside the predicted one that is most like it."""
        mass, predicted = model.exact_mass[:, match], model.top_group[rank]
        group = names[mass.argmax()]
        if mass[predicted] < AS_HEAVY * mass.max():
            group += f" (model: {names[predicted]})"
        found, error = known.of(match), abs(model.ipr[rank] / exact.ipr[match] - 1)
        ipr = f"Model rank {rank}: IPR {model.ipr[rank]:.2g} against {exact.ipr[match]:.2g}"
        cells = [
            group,
            html.Span("repeated" if exact.repeated[match] else f"{error:.1%}", title=ipr),
            f"{model.overlap[rank]:.0%}",
            found and html.Span(found.verdict, className=f"verdict {found.verdict}"),
        ]
        return rank_row(lens, match, cells)

    order = np.argsort(model.matched_rank, kind="stable")
    rows = [row(rank, int(model.matched_rank[rank])) for rank in order[:MOST_ROWS].tolist()]
    heads = map(
        html.Th, ("Rank", f"{noun[:1].upper()}{noun[1:]}", "IPR error", "Overlap", "Verdict")
    )
    return html.Table([html.Thead(html.Tr(list(heads))), html.Tbody(rows)])


def model_facts(lens: Lens) -> html.Dl:
    require_walk(lens.spectrum)
    effective, (unlike, fit) = _effective_facts(lens), _fit_facts(lens)
    return labelled(fit | effective if unlike else effective | fit)


def _effective_facts(lens: Lens) -> dict[str, Any]:
    try:
        model, known = prediction(lens), judgement(lens)
    except InputError as error:
        return {"Effective": str(error)}
    chance = "" if known.status else model.against_chance(known.found)
    said: dict[str, Any] = {"Effective": f"{model.headline}: {model.evidence} {chance}"}
    if lens.clustered:
        back = patch_button("Back to the graph as it is", {"eps": None})
        scaled = " Here, unlike in Explore, ε scales the edges between them. "
        said["Groups"] = [model.graph.notes[-1], scaled, back]
    elif lens.graph.groups is None:
        vary = None if lens.graph.coupled else patch_button("Vary their coupling", {"eps": "1"})
        said["Groups"] = [model.graph.notes[-1], " ", vary]
    return said


def _fit_facts(lens: Lens) -> tuple[bool, dict[str, Any]]:
    """Whether the fit is known to be unlike the data, and what there is to say of it."""
    try:
        if (done := fitted(lens).result()) is None:
            return False, {"TwoLevel": "Fitting…"}
    except InputError as error:
        return False, {"TwoLevel": str(error)}
    fit, unlike = done.fit, not done.likeness.close
    settings = {**query_of(fit.model), "eps": text_of(fit.eps)}
    opening = patch_button("Open the fitted model", {"*": None, "view": None, **settings})
    words = ", ".join(f"{name} {value}" for name, value in settings.items() if name != "source")
    details = html.Details(
        [html.Summary("Its settings and limits"), html.Ul([*map(html.Li, (words, *fit.notes))])]
    )
    return unlike, {"TwoLevel": [html.P(done.likeness.sentence), html.P(opening), details]}


EXPLAIN = View(
    "explain",
    "Explain",
    headline,
    screen=(
        Panel("why", "Why is this rank here?", reason_facts, text=True, judged=True),
        Panel(
            "levels",
            "Level diagram",
            lambda lens: explain_plots.level_figure(prediction(lens), lens.rank),
            judged=True,
        ),
        Panel("null", "Tightness against chance", null_figure, judged=True),
        Panel(
            "prediction", "Exact ranks and the model's", prediction_table, text=True, judged=True
        ),
        Panel(
            "fit",
            "Fitted TwoLevel",
            fit_figure,
            advance=advance_fit,
        ),
        Panel("methods", "The models", model_facts, text=True, judged=True, advance=advance_fit),
    ),
    below=(Panel("predicted", "IPR of the effective model", predicted_figure, judged=True),),
    sidebar=lambda lens: [
        section(
            "Explain",
            controls(Page, ["operator", "k", *["follow"] * lens.graph.coupled, "null"]),
        )
    ],
    adjust=adjust,
)
