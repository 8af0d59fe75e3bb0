"""The `scan` command."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ...core import scanning
from ...core.errors import InputError
from .output import print_table, remark, showing_progress, write
from .shared_arguments import AsJson, Assignments, DataFolder, Eps, SourceName, loaded
from .solve_arguments import ChosenOperator, side_files


def scan(
    source: SourceName,
    eps: Eps = None,
    operator: ChosenOperator = None,
    windows: Annotated[int, typer.Option(help="How many parts to tell apart.")] = scanning.WINDOWS,
    probes: Annotated[
        int | None, typer.Option(help="Random vectors for an estimate; more are more exact.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the table as .csv.")
    ] = None,
    as_json: AsJson = False,
    assignments: Assignments = None,
    data: DataFolder = None,
) -> None:
    """The whole spectrum, and its localized bands."""
    from ...core import export

    if output is not None and output.suffix.lower() != ".csv":
        raise InputError(f"The output must end in .csv, not {output.name}.")
    graph = loaded(source, assignments)
    with showing_progress():
        seen = scanning.scan(graph, eps, operator, windows=windows, probes=probes)
    table = seen.table()
    if output is not None:
        write(output, export.csv_bytes(table), source, *side_files(assignments))
    if as_json:
        arrays = {"values": seen.values.tolist(), "counts": seen.counts.tolist()}
        facts = {"n": graph.n, "eps": seen.eps, "operator": seen.operator, "exact": seen.exact}
        print(json.dumps({**arrays, "share": table["share"], "bands": seen.bands, **facts}))
        return
    if output is None:
        print_table({name: ["" if v is None else v for v in table[name]] for name in table})
    bands = [
        f"Localized: {seen.describe(*band)}. See them with spectrum --near={near:.6g}."
        for band in seen.bands
        for near in [seen.middle_of(*band)]
    ]
    how = "Solved exactly." if seen.exact else f"An estimate, from {seen.probes} random vectors."
    remark(*graph.notes, how, *(bands or ["No band is localized."]))
