"""Commands for a talk with no network."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ...core.errors import InputError, MissingDataError
from ...core.sources import SOURCES, source_named
from ...core.sources.files import data_folder
from .arguments import Assignments, DataFolder, Eps, assigned, showing_progress, write


def export(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE",
            help="A data set, a graph file, a tour's .json file, or a tour that comes with "
            "Eigenlens: tour:model, tour:data or tour:communities.",
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")],
    eps: Eps = None,
    k: Annotated[int | None, typer.Option("-k", help="The last rank.")] = None,
    assignments: Assignments = None,
    data: DataFolder = None,
) -> None:
    """Write a view or a tour as one HTML file that needs no Python and no network."""
    from ..export import html_file
    from ..stage import tours
    from ..state import query_for

    if not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent}.")
    settings = {
        **assigned(assignments),
        **{n: v for n, v in (("eps", eps), ("k", k)) if v is not None},
    }
    with showing_progress():
        if source.startswith("tour:") or source.lower().endswith(".json"):
            if settings:
                raise InputError("A tour's scenes have their own settings.")
            shipped = tours.built_in_tours().get(source.removeprefix("tour:"))
            content = html_file.tour_file(shipped or tours.read_tour(Path(source).read_bytes()))
        else:
            content = html_file.view_file(query_for(source, settings))
    write(output, content, source, assigned(assignments).get("nodes"))
    print(f"Wrote {output} ({len(content) / 1e6:.1f} MB).", file=sys.stderr)


def fetch(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[DATA SET]...", help="By default, all.")
    ] = None,
    data: DataFolder = None,
) -> None:
    """Download the data sets, with all that their presets need, ahead of a trip."""
    faults = []
    for source in [source_named(name) for name in names or SOURCES]:
        try:
            with showing_progress():
                for preset in (None, *source.presets):
                    source_named(source.name, preset).fetch()
        except MissingDataError as error:
            faults.append((source.name, error))
        else:
            print(f"{source.name}: ready")
    if faults:
        raise InputError(f"Not fetched: {', '.join(name for name, _ in faults)}. {faults[0][1]}")
    print(f"The data folder is {data_folder()}.")
