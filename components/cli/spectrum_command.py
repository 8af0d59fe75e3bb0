"""The `spectrum` command."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from ...core import solving
from ...core.errors import InputError
from ...core.findings import findings
from ...core.findings.meaning import mass_table
from ...core.tables import findings_table, spectrum_table
from .output import print_table, remark, showing_progress, write
from .shared_arguments import (
    AsJson,
    Assignments,
    DataFolder,
    Eps,
    LastRank,
    SourceName,
    loaded,
)
from .solve_arguments import ChosenNull, ChosenOperator, Draws, side_files

# A terminal has room for these; a CSV file has all.
PRINTED_FINDINGS = (
    "rank",
    "eigenvalue",
    "ipr",
    "verdict",
    "p",
    "cause",
    "sign_follows",
    "place",
)


def spectrum(
    source: SourceName,
    k: LastRank = 100,
    eps: Eps = None,
    operator: ChosenOperator = None,
    near: Annotated[
        float | None, typer.Option(help="Take the k + 1 pairs closest to this eigenvalue.")
    ] = None,
    table: Annotated[
        Literal["spectrum", "findings", "vectors", "mass"],
        typer.Option(help="The table to print, or to write as CSV."),
    ] = "spectrum",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write the table as .csv, or everything as .npz."),
    ] = None,
    null: ChosenNull = None,
    draws: Draws = None,
    as_json: AsJson = False,
    assignments: Assignments = None,
    data: DataFolder = None,
) -> None:
    """Eigenvalues and IPR by rank."""
    from ...core import export

    if output is not None and output.suffix.lower() not in (".csv", ".npz"):
        raise InputError(f"The output must end in .csv or .npz, not {output.name}.")
    graph = loaded(source, assignments)
    with showing_progress():
        result = solving.spectrum(graph, k, eps, operator, near)
    tables = {
        "spectrum": spectrum_table,
        "findings": lambda result: findings_table(findings(result, null=null, draws=draws), graph),
        "vectors": export.vectors_table,
        "mass": mass_table,
    }
    whole = output is not None and output.suffix.lower() == ".npz"
    with showing_progress():
        columns = {} if whole or (as_json and output is None) else tables[table](result)
    if output is not None:
        content = export.npz_bytes(result) if whole else export.csv_bytes(columns)
        write(output, content, source, *side_files(assignments))
    if as_json:
        arrays = {name: getattr(result, name).tolist() for name in ("values", "ipr", "repeated")}
        facts = {"n": graph.n, "eps": result.eps, "operator": result.operator, "notes": graph.notes}
        print(json.dumps({**arrays, "transition": result.transition, **facts}))
        return
    if output is None:
        shown = PRINTED_FINDINGS if table == "findings" else columns
        print_table({name: columns[name] for name in shown})
    if (rank := result.transition) is None:
        remark(*graph.notes)
    elif table != "findings":
        remark(
            *graph.notes, f"Transition at rank {rank}. --table findings tests it against chance."
        )
    else:
        real = findings(result, null=null, draws=draws).confirms(rank)
        remark(*graph.notes, *[f"Transition at rank {rank}."] * real)
