"""The Sweep view: localization over eps, and over any one or two settings."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from dash import html

from ...core import limits, sweep
from ...core.errors import InputError
from ...core.sources import SOURCES
from ...core.sweep import MEASURES, Plan, Row, Scan
from ...core.sweep.axes import Kind
from ..figures import ranks, sweep_plots
from ..figures.marks import Figure
from ..lens import Lens
from ..results.slices import Gradual, gradual
from ..state import EPS_LADDER, Page, Patch, query_of, text_of
from ..storage.uploads import File
from ..widgets.controls import control, controls, range_control, reading, section
from ..widgets.markup import action_button, attrs, download_button, patch_button
from .sweep_plan import (
    chosen_axes,
    is_random,
    is_started,
    measure,
    original,
    planned,
    replicates,
    run_noted,
    variables,
)
from .view import Panel, View

SCANNED = EPS_LADDER[::2]
NOTHING = "nothing else"
MOST_CELLS = 10_000


def scanning(lens: Lens) -> bool:
    """A graph that is slow to solve is scanned only on request."""
    return not lens.heavy if lens.page.scan is None else lens.page.scan


def scans(lens: Lens) -> Gradual[Scan]:
    steps = partial(sweep.scan_couplings, lens.graph, SCANNED, lens.k, lens.operator)
    return gradual(lens, steps)


def scan(lens: Lens) -> Scan:
    if (latest := scans(lens).result()) is None:
        raise InputError("Scanning…")
    return latest


def advance_scan(lens: Lens) -> Patch | None:
    return {"scan": "0"} if scanning(lens) and scans(lens).advance() else None


def points(lens: Lens, plan: Plan) -> Gradual[list[Row]]:
    return gradual(lens, partial(_rows, plan), resumes=True)


def _rows(plan: Plan, rows: list[Row] | None) -> Iterator[list[Row]]:
    rows = rows or []
    for row in sweep.run_sweep(plan, skip={row.point for row in rows}):
        rows.append(row)
        yield rows


def opened(lens: Lens) -> tuple[Plan, list[Row]]:
    return lens.kept(_table_in, lens.storage.uploads.stored(lens.page.results))


def _table_in(file: File) -> tuple[Plan, list[Row]]:
    return sweep.read_table(file.data)


def table(lens: Lens) -> tuple[Plan, list[Row]]:
    if lens.page.results:
        return opened(lens)
    plan = planned(lens)
    return plan, list(points(lens, plan).result() or ())


def advance_sweep(lens: Lens) -> Patch | None:
    running = is_started(lens) and points(lens, planned(lens)).advance()
    return {"run": None} if running else None


def phase_figure(lens: Lens) -> Figure:
    plan, rows = table(lens)
    if len(plan.axes) > 2:
        raise InputError(
            f"This sweep varies {len(plan.axes)} settings; the diagram shows one or two."
        )
    limits.require_within(plan.size // plan.replicates, MOST_CELLS, "cells in the diagram")

    bands = {row.point: (row.first_rank, row.last_rank) for row in rows if not row.error}

    def opening(point: int) -> Patch:
        try:
            source, options = plan.source_at(point) or lens.source, plan.reading_at(point)
        except InputError:
            return {"*": None, **query_of(lens.source, lens.page)}
        rank = bands.get(point, plan.band or (None,))[0]
        if options is not None:
            source = source.model_copy(update=dict(options))
        solve = {"eps": plan.eps_at(point), "k": plan.k, "operator": plan.operator_at(point)}
        page = Page.model_construct(None, rank=rank, absolute=lens.page.absolute, **solve)
        return {"*": None, "view": None, **query_of(source, page)}

    at_hand = lens.kept(Plan.can_show, plan, lens.graph, original(lens) if plan.rereads else None)
    spans = ["{} to {}".format(*band) for band in sorted(set(bands.values()))]
    failed = [row.error for row in rows if row.error]
    facts = [
        f"ranks vary from {spans[0]} up to {spans[-1]}" if spans[1:] else "",
        f"ranks {spans[0]}" if len(spans) == 1 else "",
        f"{len(rows):,} of {plan.size:,} points",
        f"{len(failed):,} impossible: {failed[0]}" if failed else "",
    ]
    elsewhere = f"to explore a point, open the graph {plan.source} and then this table"
    return sweep_plots.phase_figure(
        plan,
        sweep.summarize(plan, rows, measure(lens)),
        measure(lens),
        opening if at_hand else None,
        note="; ".join(filter(None, facts)),
        hint="click one to explore it" if at_hand else elsewhere,
        settings=f"{subject(plan)}: {', '.join(fixed(plan))}",
    )


def subject(plan: Plan) -> str:
    return plan.source if plan.digest else SOURCES[plan.source].title


def fixed(plan: Plan) -> list[str]:
    """In words, the settings that a sweep does not vary."""
    own = plan.model_dump(include={"eps", "replicates", "k", "operator"} - {*plan.names})
    held = (plan.settings | own).items()
    return [f"{name} = {text_of(value)}" for name, value in held if value is not None]


def headline(lens: Lens) -> str:
    if token := lens.page.results:
        plan, name = opened(lens)[0], lens.storage.uploads.stored(token).name
        return f"{name}: a sweep of {subject(plan)} over {' and '.join(plan.names)}"
    latest = scans(lens).latest if lens.graph.coupled else None
    if latest is None or len(latest.transitions) < len(latest.eps):
        return "How localization depends on the settings"
    known = [first for first in latest.transitions if first is not None]
    if not known:
        return f"There is no transition at any ε from {SCANNED[0]:g} to {SCANNED[-1]:g}"
    usual, spans = int(np.bincount(known).argmax()), []
    for first, run in groupby(zip(latest.transitions, latest.eps, strict=True), itemgetter(0)):
        low, *rest = (eps for _, eps in run)
        if first == usual:
            spans.append(f"from {low:g} to {rest[-1]:g}" if rest else f"at {low:g}")
    return f"The transition is at rank {usual} for ε {' and '.join(spans)}"


def sidebar(lens: Lens) -> list[Any]:
    judged = lens.graph.communities or lens.page.results
    measures = {name: words for name, words in MEASURES.items() if name != "f1" or judged}
    files = [
        download_button("Save CSV", "sweep.csv"),
        action_button(
            "Open…", "chooseFile", title="Open a sweep's CSV", **attrs(data_role="results")
        ),
    ]
    measured, running, held = control(Page, "measure", measures), False, []
    with suppress(InputError):  # the diagram says what is wrong
        held = fixed(opened(lens)[0]) if lens.page.results else []
        running = is_started(lens) and not points(lens, planned(lens)).finished
    if lens.page.results:
        buttons = html.Div([patch_button("Close", {"results": None}), *files], className="row")
        lines = [html.P(line, className="hint") for line in held]
        return [section("Opened table", [measured, buttons]), section("Its settings", lines)]
    # Two buttons, so that the second click of a double one cannot land on Stop.
    run = patch_button("Run", {"run": "1", "ran": None}, className="primary", disabled=running)
    stop = patch_button("Stop", {"run": None, "ran": None}, disabled=not running)
    names = {name: sweep_plots.symbol(name) for name in variables(lens)}
    diagram = [
        *_axis_controls("across", names),
        *_axis_controls("up", {NOTHING: NOTHING, **names}),
        *controls(Page, ["replicates", "band"]),
        measured,
        html.Div([run, stop], className="row"),
        html.Div(files, className="row"),
    ]
    spectrum = controls(Page, ["operator", "k", *(["scan"] if lens.graph.coupled else [])])
    return [section("Phase diagram", diagram), section("Spectrum", spectrum)]


def _axis_controls(role: str, names: dict[str, str]) -> list[Any]:
    values = f"{role}_values"
    return [
        control(Page, role, names),
        range_control(f"{role}_range", values),
        control(Page, values),
    ]


def readings(lens: Lens) -> dict[str, Any]:
    shown = {
        "scan": reading(scanning(lens)),
        "measure": reading(measure(lens)),
        "replicates": reading(replicates(lens), is_random(lens)),
    }
    axes, kinds = chosen_axes(lens), variables(lens)
    for role in ("across", "up"):
        name, text = axes.get(role, (NOTHING, ""))
        span, values = _as_range_and_list(text, kinds.get(name, str))
        shown |= {
            role: reading(name),
            f"{role}_range": reading(span, kinds.get(name) in (int, float)),
            f"{role}_values": reading(values, role in axes),
        }
    return shown


def _as_range_and_list(text: str, kind: Kind) -> tuple[str, str]:
    """Either can be edited. The range of a list has its ends and its length."""
    try:
        values = sweep.parse_axis(text, kind)
    except InputError:
        return (text, "") if ":" in text else ("", text)
    if ":" in text and "," not in text:
        return text, ", ".join(f"{v:.3g}" if isinstance(v, float) else text_of(v) for v in values)
    listed = list(map(text_of, values))
    return f"{listed[0]}:{listed[-1]}:{len(listed)}", ", ".join(listed)


def is_scanned(lens: Lens) -> bool:
    return lens.graph.coupled and scanning(lens) and not lens.page.results


def has_diagram(lens: Lens) -> bool:
    """Until it has something to show, or a fault to name, the other plots take its room."""
    try:
        return bool(lens.page.results or is_started(lens) or table(lens)[1])
    except InputError:
        return True


def unswept_figure(lens: Lens) -> Figure:
    varied = " and ".join(map(sweep_plots.symbol, planned(lens).names))
    note = f"at the present settings; Run varies {varied}"
    return ranks.ipr_figure(lens.spectrum, lens.rank, (), note, lens.transition)


SWEEP = View(
    "sweep",
    "Sweep",
    headline,
    screen=(
        Panel(
            "heat",
            "IPR over ε and rank",
            lambda lens: sweep_plots.heat_figure(scan(lens), lens.graph.n, lens.eps, lens.rank),
            applies=is_scanned,
            advance=advance_scan,
        ),
        Panel(
            "curves",
            "Eigenvalues over ε",
            lambda lens: sweep_plots.curves_figure(scan(lens), lens.eps, lens.rank),
            applies=is_scanned,
            advance=advance_scan,
        ),
        Panel("phase", "Phase diagram", phase_figure, applies=has_diagram, advance=advance_sweep),
        Panel(
            "unswept",
            "IPR by rank",
            unswept_figure,
            applies=lambda lens: not (is_scanned(lens) or has_diagram(lens)),
        ),
    ),
    sidebar=sidebar,
    readings=readings,
    adjust=lambda lens: lens.changed(near=None),
    patch=run_noted,
    downloads={"sweep.csv": lambda lens: sweep.table_bytes(*table(lens))},
)
