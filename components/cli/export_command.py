"""The `export` command."""

from pathlib import Path
from typing import Annotated

import typer

from ...core.errors import InputError
from ..storage import Storage
from .output import remark, showing_progress, write
from .shared_arguments import Assignments, DataFolder, Eps, assigned
from .solve_arguments import side_files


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
    storage, warnings = Storage(), list[str]()
    with showing_progress():
        if source.startswith("tour:") or source.lower().endswith(".json"):
            if settings:
                raise InputError("A tour's scenes have their own settings.")
            shipped = tours.built_in_tours().get(source.removeprefix("tour:"))
            tour = shipped or tours.read_tour(Path(source).read_bytes())
            content = html_file.tour_file(tour, storage, warnings.append)
        else:
            content = html_file.view_file(query_for(source, settings, storage.uploads), storage)
    write(output, content, source, *side_files(assignments))
    remark(*warnings, f"Wrote {output} ({len(content) / 1e6:.1f} MB).")
