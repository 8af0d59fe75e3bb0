"""The arguments that commands share, and how they write their results."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from ...core import Graph, load
from ...core.errors import InputError
from ...core.progress import watched
from ...core.sources import SOURCES
from ...core.spectral.operators import Operator
from ...core.writing import write_whole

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
OperatorName = Annotated[Operator, typer.Option(help="The matrix to solve.")]
LastRank = Annotated[int, typer.Option("-k", help="The last rank.")]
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


@contextmanager
def showing_progress() -> Iterator[None]:
    """On a terminal, keep one line on stderr that says what is being done."""

    def show(doing: str, fraction: float | None) -> None:
        if sys.stderr.isatty():
            share = "" if fraction is None else f" {fraction:.0%}"
            print(f"{doing}{share}"[:78].ljust(78), end="\r", file=sys.stderr)

    try:
        with watched(show):
            yield
    finally:
        show("", None)


def printable(text: object) -> str:
    """One line, in which users' text cannot steer the terminal."""
    return "".join(c if c.isprintable() else " " for c in str(text))


def remark(*notes: str) -> None:
    for note in notes:
        print(printable(note), file=sys.stderr)


def print_table(columns: Mapping[str, Sequence[Any]]) -> None:
    cells = [
        [name, *(f"{v:.6g}" if isinstance(v, float) else printable(v) for v in values)]
        for name, values in columns.items()
    ]
    widths = [max(map(len, column)) for column in cells]
    for row in zip(*cells, strict=True):
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def write(path: Path, content: bytes, *inputs: str | None) -> None:
    """Write a result, but never over an input."""
    if any(
        name and Path(name).exists() and path.exists() and path.samefile(name) for name in inputs
    ):
        raise InputError(f"{path.name} is the input; choose another name for the output.")
    try:
        write_whole(path, content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
