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
from ..figures import sweep_plots
from ..figures.marks import Figure
from ..lens import Lens
from ..results.slices import Gradual, gradual
from ..state import EPS_LADDER, Page, Patch, query_of, text_of
from ..storage.uploads import File
from ..widgets.controls import control, controls, reading, section, slider_stops
from ..widgets.markup import action_button, attrs, download_button, patch_button
from .view import Panel, View

SCANNED = EPS_LADDER[::2]
NOTHING = "nothing else"
DEFAULT_STEPS = 7
PREFERRED = ("p2", "minority", "mixing")
MOST_CELLS = 10_000


def scanning(lens: Lens) -> bool:
    """A graph that is slow to solve is scanned only on request."""
    return not lens.heavy if lens.page.scan is None else lens.page.scan


def scans(lens: Lens) -> Gradual[Scan]:
    steps = partial(sweep.scan_couplings, lens.graph, SCANNED, lens.k, lens.page.operator)
    return gradual(lens, steps)


def scan(lens: Lens) -> Scan:
    if (latest := scans(lens).result()) is None:
        raise InputError("Scanning…" if scanning(lens) else "Switch on Scan eps to draw this.")
    return latest


def advance_scan(lens: Lens) -> Patch | None:
    return {"scan": "0"} if scanning(lens) and scans(lens).advance() else None


def variables(lens: Lens) -> dict[str, type]:
    numeric = sweep.numeric_settings(lens.source.name if lens.source.name in SOURCES else None)
    return {
        name: kind
        for name, kind in numeric.items()
        if (lens.graph.coupled if name == "eps" else lens.source.applies(name))
    }


def chosen_axes(lens: Lens) -> dict[str, tuple[str, str]]:
    """For `across` and maybe `up`: the setting that varies, and its values as text."""
    page, names = lens.page, list(variables(lens))
    if not names:
        raise InputError("This graph has no numeric setting to vary. A sweep file can be opened.")
    across = page.across if page.across in names else "eps" if "eps" in names else names[0]
    preferred = [name for name in PREFERRED if name in names and page.up is None]
    up = page.up if page.up in names else next(iter(preferred), None)
    axes = {"across": (across, page.across_values or _default_values(lens, across))}
    if up not in (None, across):
        axes["up"] = (str(up), page.up_values or _default_values(lens, str(up)))
    return axes


def _default_values(lens: Lens, name: str) -> str:
    if name == "eps":
        return f"0.01:10:{DEFAULT_STEPS}:log"
    low, high, _ = slider_stops(type(lens.source), name) or (1, 10, 1)
    return f"{low:g}:{high:g}:{DEFAULT_STEPS - 1}"


def planned(lens: Lens) -> Plan:
    vary, kinds = {}, variables(lens)
    for role, (name, values) in chosen_axes(lens).items():
        try:
            vary[name] = sweep.parse_values(values, whole=kinds[name] is int)
        except InputError as error:
            raise InputError(str(error), f"{role}_values") from error
    # The lens's own default k suits the loaded graph, and would give other points another band.
    band, k = sweep.parse_band(lens.page.band), lens.page.k or Plan.model_fields["k"].default
    options: dict[str, Any] = {
        "eps": None if "eps" in vary else lens.eps,
        "replicates": lens.page.replicates if is_random(lens) and "seed" not in vary else 1,
        "k": min(max([k, *(band or ())]), limits.EIGENPAIRS - 1),
        "band": band,
        "operator": lens.page.operator,
        "f1": lens.page.measure == "f1",
    }
    swept = lens.source if lens.source.name in SOURCES else lens.graph
    return lens.kept(sweep.plan_sweep, swept, vary, **options)


def is_random(lens: Lens) -> bool:
    return "seed" in type(lens.source).model_fields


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
    running = lens.page.run and not lens.page.results and points(lens, planned(lens)).advance()
    return {"run": None} if running else None


def measure(lens: Lens) -> str:
    if lens.page.measure in MEASURES:
        return str(lens.page.measure)
    return "host_mass" if lens.graph.partition and not lens.page.results else "n_ipr"


def phase_figure(lens: Lens) -> Figure:
    plan, rows = table(lens)
    if len(plan.axes) > 2:
        raise InputError(
            f"This sweep varies {len(plan.axes)} settings; the diagram shows one or two."
        )
    limits.require_within(plan.size // plan.replicates, MOST_CELLS, "cells in the diagram")
    if not rows and not lens.page.run:
        raise InputError(f"Press Run to fill in the phase diagram: {plan.size:,} points.")

    bands = {row.point: (row.first_rank, row.last_rank) for row in rows if not row.error}

    def opening(point: int) -> Patch:
        try:
            source = plan.source_at(point)
        except InputError:
            return {"*": None, **query_of(lens.source, lens.page)}
        rank = bands.get(point, plan.band or (None,))[0]
        at = {"eps": plan.eps_at(point), "rank": rank, "k": plan.k, "operator": plan.operator}
        page = Page.model_construct(None, **at)
        return {"*": None, "view": None, **query_of(source or lens.source, page)}

    at_hand = lens.kept(Plan.can_show, plan, lens.graph)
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
    own = plan.model_dump(include={"eps", "replicates", "k", "operator"})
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
        return f"There is no transition at any eps from {SCANNED[0]:g} to {SCANNED[-1]:g}"
    usual, spans = int(np.bincount(known).argmax()), []
    for first, run in groupby(zip(latest.transitions, latest.eps, strict=True), itemgetter(0)):
        low, *rest = (eps for _, eps in run)
        if first == usual:
            spans.append(f"from {low:g} to {rest[-1]:g}" if rest else f"at {low:g}")
    return f"The transition is at rank {usual} for eps {' and '.join(spans)}"


def sidebar(lens: Lens) -> list[Any]:
    names = {name: name for name in variables(lens)}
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
        running = lens.page.run and not points(lens, planned(lens)).finished
    if lens.page.results:
        buttons = html.Div([patch_button("Close", {"results": None}), *files], className="row")
        lines = [html.P(line, className="hint") for line in held]
        return [section("Opened table", [measured, buttons]), section("Its settings", lines)]
    run = patch_button("Run", {"run": "1"}, className="primary", disabled=not names)
    run = patch_button("Stop", {"run": None}) if running else run
    varied = [
        control(Page, "across", names),
        control(Page, "across_values"),
        control(Page, "up", {NOTHING: NOTHING, **names}),
        *controls(Page, ["up_values", "replicates", "band"]),
    ]
    diagram = [*(varied if names else []), measured, html.Div([run, *files], className="row")]
    spectrum = controls(Page, ["operator", "k", *(["scan"] if lens.graph.coupled else [])])
    return [section("Phase diagram", diagram), section("Spectrum", spectrum)]


def readings(lens: Lens) -> dict[str, Any]:
    shown = {"scan": reading(scanning(lens)), "measure": reading(measure(lens))}
    if variables(lens):
        axes = chosen_axes(lens)
        up, up_values = axes.get("up", (NOTHING, ""))
        shown |= {
            "across": reading(axes["across"][0]),
            "across_values": reading(axes["across"][1]),
            "up": reading(up),
            "up_values": reading(up_values, "up" in axes),
            "replicates": reading(lens.page.replicates, is_random(lens)),
        }
    return shown


def is_scanned(lens: Lens) -> bool:
    return lens.graph.coupled and not lens.page.results


SWEEP = View(
    "sweep",
    "Sweep",
    headline,
    screen=(
        Panel(
            "heat",
            "IPR over eps and rank",
            lambda lens: sweep_plots.heat_figure(scan(lens), lens.graph.n, lens.eps, lens.rank),
            applies=is_scanned,
            advance=advance_scan,
        ),
        Panel(
            "curves",
            "Eigenvalues over eps",
            lambda lens: sweep_plots.curves_figure(scan(lens), lens.eps, lens.rank),
            applies=is_scanned,
            advance=advance_scan,
        ),
        Panel("phase", "Phase diagram", phase_figure, advance=advance_sweep),
    ),
    sidebar=sidebar,
    readings=readings,
    adjust=lambda lens: lens.changed(near=None),
    downloads={"sweep.csv": lambda lens: sweep.table_bytes(*table(lens))},
)
