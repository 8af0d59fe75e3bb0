"""The `unmix` command."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ...core import export, solving
from ...core.findings import modes
from ...core.sweep.ranges import parse_band
from ...core.tables import mode_nodes_table, modes_table
from .output import print_table, remark, showing_progress, write
from .shared_arguments import (
    Assignments,
    DataFolder,
    Eps,
    LastRank,
    SourceName,
    loaded,
)
from .solve_arguments import ChosenOperator, side_files


def unmix(
    source: SourceName,
    ranks: Annotated[
        str | None,
        typer.Option(metavar="FIRST-LAST", help="The band; by default, up to the first clear gap."),
    ] = None,
    k: LastRank = 100,
    eps: Eps = None,
    operator: ChosenOperator = None,
    table: Annotated[
        Literal["modes", "nodes"], typer.Option(help="A row for each mode, or for each node.")
    ] = "modes",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the table as CSV.")
    ] = None,
    assignments: Assignments = None,
    data: DataFolder = None,
) -> None:
    """A band of ranks, turned to its most localized basis."""
    band, graph = parse_band(ranks), loaded(source, assignments)
    with showing_progress():
        result = solving.spectrum(graph, band[1] if band else k, eps, operator)
        found = modes.unmix(result, band and range(band[0], band[1] + 1))
    columns = (modes_table if table == "modes" else mode_nodes_table)(found)
    if output is None:
        print_table(columns)
    else:
        write(output, export.csv_bytes(columns), source, *side_files(assignments))
    remark(*graph.notes, modes.CAVEAT)
