"""The arguments that commands share."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ...core import Graph, load
from ...core.errors import InputError
from ...core.sources import SOURCES
from ..storage.archive import DEFAULT_MEGABYTES
from .output import showing_progress

SourceName = Annotated[
    str, typer.Argument(metavar="SOURCE", help=f"A graph file, or one of: {', '.join(SOURCES)}.")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        "-s",
        metavar="NAME=VALUE",
        help="A setting of the data set or of the file's reading, such as first=100, preset=cone "
        "or nodes=table.csv. Repeat it for several.",
    ),
]
Eps = Annotated[float | None, typer.Option(help="The coupling; by default the data set's own.")]
LastRank = Annotated[int, typer.Option("-k", help="The last rank.")]
Disk = Annotated[
    int | None,
    typer.Option(
        min=0,
        metavar="MB",
        help="Room on disk for costly results; 0 keeps none. By default EIGENLENS_DISK, "
        f"or {DEFAULT_MEGABYTES}.",
    ),
]
KeepOwn = Annotated[
    bool, typer.Option("--keep-own", help="Keep results for own files and uploads on disk too.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def _use_data_folder(folder: Path | None) -> None:
    if folder is not None:
        os.environ["EIGENLENS_DATA"] = str(folder)  # which worker processes inherit


DataFolder = Annotated[
    Path | None,
    typer.Option("--data", metavar="DIR", callback=_use_data_folder, help="The data folder."),
]


def assigned(assignments: Sequence[str] | None) -> dict[str, str]:
    """`NAME=VALUE` arguments as a dictionary."""
    for each in assignments or ():
        if "=" not in each:
            raise InputError(f"Write a setting as NAME=VALUE, not {each!r}.")
    return dict(each.split("=", 1) for each in assignments or ())


def loaded(source: str, assignments: Sequence[str] | None) -> Graph:
    settings = assigned(assignments)
    if "source" in settings:
        raise InputError("There is no setting 'source'. For a column, set source_column.")
    with showing_progress():
        return load(source, **settings)
