"""The `places` command."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import typer

from ...core import export, solving
from ...core.errors import InputError
from ...core.places import Places, listing, telling
from ...core.tables import Columns, place_members_table
from .output import print_table, remark, showing_progress, write
from .shared_arguments import Assignments, DataFolder, Eps, LastRank, SourceName, assigned, loaded
from .solve_arguments import ChosenNull, ChosenOperator, Draws, side_files


def places(
    source: SourceName,
    k: LastRank = 100,
    eps: Eps = None,
    operator: ChosenOperator = None,
    near: Annotated[
        float | None, typer.Option(help="Look in the k + 1 pairs closest to this eigenvalue.")
    ] = None,
    null: ChosenNull = None,
    draws: Draws = None,
    table: Annotated[
        Literal["places", "members"], typer.Option(help="A row for each place, or for each member.")
    ] = "places",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write the table as .csv, or a report as .html."),
    ] = None,
    assignments: Assignments = None,
    data: DataFolder = None,
) -> None:
    """The places in a graph, best first, each judged against chance."""
    if output is not None and output.suffix.lower() not in (".csv", ".html"):
        raise InputError(f"The output must end in .csv or .html, not {output.name}.")
    if output is not None and output.suffix.lower() == ".html":
        chosen = {
            "k": k,
            "eps": eps,
            "operator": operator,
            "near": near,
            "chance": null,
            "draws": draws,
        }
        settings = assigned(assignments) | {name: v for name, v in chosen.items() if v is not None}
        write(output, _report(source, settings), source, *side_files(assignments))
        return
    graph = loaded(source, assignments)
    with showing_progress():
        found = listing.places(solving.spectrum(graph, k, eps, operator, near), null, draws=draws)
    if output is not None:
        columns = found.columns() if table == "places" else place_members_table(found)
        write(output, export.csv_bytes(columns), source, *side_files(assignments))
    elif found:
        print_table(_printed(found) if table == "places" else place_members_table(found))
    remark(*graph.notes, telling.summary(found))


def _printed(found: Places) -> Columns:
    """The columns that fit a terminal. In data with layers, a row is a place through time."""
    if threads := found.timeline:
        return {
            "place": [each.name for each in threads],
            "when": [telling.thread_span(found.graph, each) for each in threads],
            "layers": [len(each.places) for each in threads],
            "nodes": [telling.thread_sizes(each) for each in threads],
            "best verdict": [each.best.verdict for each in threads],
        }
    columns = found.columns()
    shown = {name: columns[name] for name in ("nodes", "verdict", "ranks")}
    return {"place": ["  " * each.depth + each.name for each in found], **shown}


def _report(source: str, settings: Mapping[str, object]) -> bytes:
    from ..export.places_report import report_file
    from ..state import query_for
    from ..storage import Storage
    from ..views import lens_for

    storage = Storage()
    with showing_progress():
        return report_file(lens_for(query_for(source, settings, storage.uploads), storage))
