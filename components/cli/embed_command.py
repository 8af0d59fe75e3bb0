"""The `embed` and `audit` commands."""

from pathlib import Path
from typing import Annotated

import typer

from ...core import embedding, export, solving
from ...core.embedding import Remedy
from .output import print_table, remark, showing_progress, write
from .shared_arguments import Assignments, DataFolder, Eps, LastRank, SourceName, loaded
from .solve_arguments import ChosenOperator, side_files

Dimensions = Annotated[int, typer.Option("--dimensions", "-d", help="How many the embedding has.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write the table as CSV.")]


def audit(
    source: SourceName,
    dimensions: Dimensions = 10,
    k: LastRank = 100,
    eps: Eps = None,
    operator: ChosenOperator = None,
    output: Output = None,
    assignments: Assignments = None,
    data: DataFolder = None,
) -> None:
    """What a spectral embedding wastes on a few nodes, and which places it loses."""
    graph = loaded(source, assignments)
    with showing_progress():
        result = solving.spectrum(graph, max(k, dimensions), eps, operator)
        report = embedding.audit(result, dimensions)
    columns = report.columns()
    if output is not None:
        write(output, export.csv_bytes(columns), source, *side_files(assignments))
    elif columns["what"]:
        later = f">{len(result.values) - 1}"
        print_table(columns | {"dimension": [at or later for at in columns["dimension"]]})
    remark(*graph.notes, report.sentence)


def embed(
    source: SourceName,
    dimensions: Dimensions = 10,
    eps: Eps = None,
    remedy: Annotated[
        Remedy | None, typer.Option(help="Take this one, whatever the diagnosis.")
    ] = None,
    output: Output = None,
    assignments: Assignments = None,
    data: DataFolder = None,
) -> None:
    """Coordinates for each node, with a remedy for any wasted dimensions."""
    graph = loaded(source, assignments)
    with showing_progress():
        found = embedding.embed(graph, dimensions, eps, remedy)
    if output is None:
        print_table(found.columns())
    else:
        write(output, export.csv_bytes(found.columns()), source, *side_files(assignments))
    remark(*graph.notes, f"Remedy: {found.remedy}. {found.reason}")
