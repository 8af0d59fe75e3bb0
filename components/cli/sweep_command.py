"""The `sweep` command."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from ...core.errors import InputError
from ...core.sources import SOURCES
from .output import remark
from .shared_arguments import (
    Assignments,
    DataFolder,
    Eps,
    LastRank,
    SourceName,
    assigned,
    loaded,
)
from .solve_arguments import ChosenOperator


def sweep(
    source: SourceName,
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="NAME=VALUES",
            help="A setting and its values: kernel=squared,sum, or neighbours=5,10,15, or "
            "p2=0:0.8:9 for 9 from 0 to 0.8, or eps=0.01:10:7:log. Repeat it for a grid.",
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The CSV file to write or resume; by default, print."),
    ] = None,
    replicates: Annotated[int, typer.Option(help="Draws of a random model at each point.")] = 1,
    eps: Eps = None,
    k: LastRank = 100,
    operator: ChosenOperator = None,
    band: Annotated[
        str | None,
        typer.Option(metavar="FIRST-LAST", help="The ranks to average; for g groups, g to 2g - 1."),
    ] = None,
    findings: Annotated[
        bool, typer.Option("--findings", help="Also count the ranks of the band beyond chance.")
    ] = False,
    f1: Annotated[bool, typer.Option("--f1", help="Also score seeded communities.")] = False,
    spacing: Annotated[
        bool, typer.Option("--spacing", help="Also find the spacing ratio.")
    ] = False,
    workers: Annotated[int | None, typer.Option(help="Local processes; one a core.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="tcp://HOST:PORT", help="Run on this Dask cluster.")
    ] = None,
    assignments: Assignments = None,
    data: DataFolder = None,
) -> None:
    """Measure localization over a grid of settings."""
    from ...core import sweep as sweeps
    from ...core.sweep.axes import OF_THE_SOLVE

    settings, lists = assigned(assignments), assigned(vary)
    if len(lists) < len(vary):
        raise InputError("A setting is varied twice; give all its values at once.")
    fixed = {*settings, *["eps"] * (eps is not None), *["operator"] * (operator is not None)}
    if both := lists.keys() & fixed:
        raise InputError(f"{min(both)} is both set and varied; choose one.")
    if workers is not None and scheduler is not None:
        raise InputError("Give --workers or --scheduler, not both; a cluster has its own workers.")
    kinds = sweeps.variable_settings(source)
    read_once = source not in SOURCES and lists.keys() <= OF_THE_SOLVE.keys()
    plan = sweeps.plan_sweep(
        loaded(source, assignments) if read_once else source,
        {name: sweeps.parse_axis(text, kinds.get(name, str)) for name, text in lists.items()},
        settings,
        name=Path(source).name,
        eps=eps,
        replicates=replicates,
        k=k,
        band=sweeps.parse_band(band),
        operator=operator,
        findings=findings,
        f1=f1,
        spacing=spacing,
    )
    workers = sweeps.local_cores() if workers is None else workers
    arriving = (
        sweeps.run_sweep(plan, workers=workers, scheduler=scheduler)
        if output is None
        else sweeps.sweep_to_file(plan, output, workers=workers, scheduler=scheduler)
    )
    progress = typer.progressbar(
        arriving, plan.size, "Sweeping", not sys.stderr.isatty(), show_pos=True, file=sys.stderr
    )
    try:
        with closing(arriving), progress as bar:
            rows = sorted(bar, key=lambda row: row.point)
    except KeyboardInterrupt:
        if output is not None:
            print("Stopped. Run the same command again to resume.", file=sys.stderr)
        raise

    errors = [row.error for row in rows if row.error]
    if len(errors) == len(rows):
        raise InputError(f"No point of the sweep is possible. {errors[0]}")
    if output is None:
        sys.stdout.buffer.write(sweeps.table_bytes(plan, rows))
    if errors:
        remark(f"Impossible points: {len(errors):,} of {len(rows):,}. The first: {errors[0]}")
