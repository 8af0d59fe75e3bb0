"""The Sweep view: localization over eps, and over any one or two settings."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from operator import itemgetter
from statistics import fmean
from typing import Any

import numpy as np
from dash import html

from ...core import limits, sweep
from ...core.errors import InputError
from ...core.sources import SOURCES
from ...core.sweep import MEASURES, CouplingScan, Plan, Row
from ...core.sweep.axes import Kind
from ...core.sweep.measurements import measures_of
from ..figures import ranks, sweep_plots
from ..figures.marks import Figure
from ..lens import Lens
from ..results.slices import Gradual, gradual
from ..state import EPS_LADDER, Page, Patch, query_of, text_of
from ..storage.uploads import File
from ..widgets.controls import control, controls, range_control, reading, section
from ..widgets.markup import action_button, attrs, download_button, patch_button
from .sweep_plan import (
    SWEEP_LAST_RANK,
    as_run,
    chosen_axes,
    diagram_measure,
    is_random,
    is_started,
    last_rank,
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
TABLE_MEASURE = "n_ipr"  # an opened table shows this one at first, since every table has it
# The menu has no room for these measures' full titles, which head the diagram.
IN_MENU = {
    "n_ipr": "Mean IPR times n",
    "ipr": "Mean IPR",
    "host_mass": "Mass on one group",
    "findings": "Ranks beyond chance",
}
OF_THE_BAND = ("n_ipr", "ipr", "host_mass", "findings")  # the other measures ignore the band


def scanning(lens: Lens) -> bool:
    """Whether to solve at every coupling. A graph that is slow to solve is scanned on request."""
    return not lens.heavy if lens.page.scan is None else lens.page.scan


def scans(lens: Lens) -> Gradual[CouplingScan]:
    steps = partial(sweep.scan_couplings, lens.graph, SCANNED, lens.k, lens.operator)
    return gradual(lens, steps)


def scan(lens: Lens) -> CouplingScan:
    """The scan over eps, as far as it has come."""
    if (latest := scans(lens).result()) is None:
        raise InputError("Scanning…")
    return latest


def advance_scan(lens: Lens) -> Patch | None:
    return {"scan": "0"} if scanning(lens) and scans(lens).advance() else None


def points(lens: Lens, plan: Plan) -> Gradual[list[Row]]:
    """The plan's rows so far. They are found again whatever the box Last rank says by then."""
    return gradual(lens.changed(k=plan.k), partial(_rows, plan), resumes=True)


def _rows(plan: Plan, rows: list[Row] | None) -> Iterator[list[Row]]:
    rows = rows or []
    for row in sweep.run_sweep(plan, skip={row.point for row in rows}):
        rows.append(row)
        yield rows


def opened(lens: Lens) -> tuple[Plan, list[Row]]:
    return lens.kept(_table_in, lens.storage.uploads.stored(lens.page.results, "the sweep's table"))


def _table_in(file: File) -> tuple[Plan, list[Row]]:
    return sweep.read_table(file.data)


def table(lens: Lens) -> tuple[Plan, list[Row]]:
    """The plan and the rows so far: of the opened file, or else of the sweep that was run."""
    if lens.page.results:
        return opened(lens)
    plan = planned(as_run(lens))
    return plan, list(points(lens, plan).result() or ())


def advance_sweep(lens: Lens) -> Patch | None:
    running = is_started(lens) and points(lens, planned(as_run(lens))).advance()
    return {"run": None} if running else None


def offered_measures(lens: Lens) -> list[str]:
    """The measures that the opened table has values of, or that the loaded graph can have."""
    if not lens.page.results:
        return measures_of(lens.graph)
    rows = opened(lens)[1]
    held = [name for name in MEASURES if any(getattr(row, name) is not None for row in rows)]
    return held or [TABLE_MEASURE]


def chosen_measure(lens: Lens) -> str:
    """The measure that the menu shows."""
    if not lens.page.results:
        return measure(lens)
    return str(lens.page.measure) if lens.page.measure in offered_measures(lens) else TABLE_MEASURE


def phase_figure(lens: Lens) -> Figure:
    plan, rows = table(lens)
    if len(plan.axes) > 2:
        raise InputError(
            f"This sweep varies {len(plan.axes)} settings; the diagram shows one or two."
        )
    limits.require_within(plan.size // plan.replicates, MOST_CELLS, "cells in the diagram")
    shown = chosen_measure(lens) if lens.page.results else diagram_measure(lens)
    summary = sweep.summarize(plan, rows, shown)
    if len(rows) == plan.size and not summary.count.any():
        raise InputError(_why_empty(rows, shown))
    at_hand = lens.kept(Plan.can_show, plan, lens.graph, original(lens) if plan.rereads else None)
    elsewhere = f"to explore a point, open the graph {plan.source} and then this table"
    row_at = {row.point: row for row in rows}
    return sweep_plots.phase_figure(
        plan,
        summary,
        shown,
        partial(_opening, lens, plan, row_at, shown) if at_hand else None,
        note="; ".join(filter(None, [_awaiting_run(lens, plan), *_facts(plan, rows, shown)])),
        hint="click one to explore it" if at_hand else elsewhere,
        settings=f"{subject(plan)}: {', '.join(fixed(plan))}",
    )


def _menu_title(name: str) -> str:
    return IN_MENU.get(name, MEASURES[name])


def _why_empty(rows: list[Row], shown: str) -> str:
    if all(row.error for row in rows):
        return f"No point of this sweep is possible. {rows[0].error}"
    return f"No point of this sweep has a value for “{_menu_title(shown)}”. Choose another measure."


def _awaiting_run(lens: Lens, plan: Plan) -> str:
    """What the controls ask for and the diagram lacks, since it was run before they changed."""
    if lens.page.results:
        return ""
    wanted = [] if diagram_measure(lens) == measure(lens) else [f"“{_menu_title(measure(lens))}”"]
    if last_rank(lens) != plan.k:
        wanted.append(f"last rank {last_rank(lens)} in place of {plan.k}")
    return f"press Run for {' and '.join(wanted)}" if wanted else ""


def _facts(plan: Plan, rows: list[Row], shown: str) -> list[str]:
    """The parts of the diagram's note. Some may be empty."""
    bands = sorted({(row.first_rank, row.last_rank) for row in rows if not row.error})
    spans = [f"{first} to {last}" for first, last in bands if shown in OF_THE_BAND]
    failed = [row.error for row in rows if row.error]
    blank = sum(getattr(row, shown) is None for row in rows) - len(failed)
    return [
        f"ranks vary from {spans[0]} up to {spans[-1]}" if spans[1:] else "",
        f"ranks {spans[0]}" if len(spans) == 1 else "",
        "not tested against chance" if shown == "transition" else "",
        f"{len(rows):,} of {plan.size:,} points",
        f"{blank:,} with no value" if blank else "",
        f"{len(failed):,} impossible: {failed[0]}" if failed else "",
    ]


def _opening(lens: Lens, plan: Plan, row_at: dict[int, Row], shown: str, point: int) -> Patch:
    """The change that opens, in Explore, the cell whose first replicate is `point`.

    It selects the first rank of the band. In a diagram of the transition it selects that instead,
    in the replicate whose transition is nearest to the cell's mean.
    """
    row = row_at.get(point)
    rank = row.first_rank if row and not row.error else (plan.band or (None,))[0]
    if shown == "transition":
        cell = filter(None, map(row_at.get, range(point, point + plan.replicates)))
        if marked := {each.point: each.transition for each in cell if each.transition is not None}:
            mean = fmean(marked.values())
            point, rank = min(marked.items(), key=lambda each: abs(each[1] - mean))
    try:
        source, options = plan.source_at(point) or lens.source, plan.reading_at(point)
    except InputError:
        return {"*": None, **query_of(lens.source, lens.page)}
    if options is not None:
        source = source.model_copy(update=dict(options))
    solve = {"eps": plan.eps_at(point), "k": plan.k, "operator": plan.operator_at(point)}
    page = Page.model_construct(None, rank=rank, absolute=lens.page.absolute, **solve)
    return {"*": None, "view": None, **query_of(source, page)}


def subject(plan: Plan) -> str:
    """What was swept: the name of a file or graph, or the title of a data set."""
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
    files = [
        download_button("Save CSV", "sweep.csv"),
        action_button(
            "Open…", "chooseFile", title="Open a sweep's CSV", **attrs(data_role="results")
        ),
    ]
    offered, running, held = [TABLE_MEASURE], False, []
    with suppress(InputError):  # the diagram says what is wrong
        offered = offered_measures(lens)
        held = fixed(opened(lens)[0]) if lens.page.results else []
        running = is_started(lens) and not points(lens, planned(as_run(lens))).finished
    measured = control(Page, "measure", {name: _menu_title(name) for name in offered})
    if lens.page.results:
        buttons = html.Div([patch_button("Close", {"results": None}), *files], className="row")
        lines = [html.P(line, className="hint") for line in held]
        return [section("Opened table", [measured, buttons]), section("Its settings", lines)]
    # Run and Stop are two buttons, so that the second click of a double click cannot stop the run.
    run = patch_button("Run", {"run": "1", "ran": None}, className="primary", disabled=running)
    stop = patch_button("Stop", {"run": None}, disabled=not running)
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
        "measure": reading(chosen_measure(lens)),
        "replicates": reading(replicates(lens), is_random(lens)),
    }
    with suppress(InputError):  # the diagram says what is wrong with the band
        shown["k"] = reading(last_rank(lens))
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
    """The text for the boxes From, To and Steps, and the text for the box Values.

    Either can be edited. For a list, the boxes show its first value, its last value and its length.
    """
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
    """Whether the diagram has points or a fault to show. Until then other plots take its room."""
    try:
        return bool(lens.page.results or is_started(lens) or table(lens)[1])
    except InputError:
        return True


def heat_figure(lens: Lens) -> Figure:
    note = (
        f"ranks 0 to {lens.k} of {SWEEP_LAST_RANK}"
        if lens.page.k is None and lens.k < min(SWEEP_LAST_RANK, lens.graph.n - 1)
        else ""
    )
    return sweep_plots.heat_figure(scan(lens), lens.graph.n, lens.eps, lens.rank, note)


def adjusted(lens: Lens) -> Lens:
    """The lens with the ranks that the view's other plots draw.

    The box Last rank shows the sweep's. Unless one is chosen, those plots draw only as many ranks
    as Explore does, until the selected rank reaches their end. They never draw more than the box
    says.
    """
    lens = lens.changed(near=None)
    if lens.page.k is None and (lens.k > SWEEP_LAST_RANK or (lens.page.rank or 0) >= lens.k):
        return lens.changed(k=SWEEP_LAST_RANK)
    return lens


def noted(lens: Lens) -> Patch:
    """What the view writes into the link: the run, and any last rank that the selection needs."""
    needed = lens.changed(k=None).k <= (lens.page.rank or 0)
    return run_noted(lens) | ({"k": str(lens.k)} if needed else {})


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
            heat_figure,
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
    adjust=adjusted,
    patch=noted,
    downloads={"sweep.csv": lambda lens: sweep.table_bytes(*table(lens))},
)
