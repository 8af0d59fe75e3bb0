"""How commands print their progress and results, and write their files."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ...core.progress import watched
from ...core.writing import write_whole

LINE_WIDTH = 78  # a progress line that wrapped could not be overwritten


@contextmanager
def showing_progress() -> Iterator[None]:
    """On a terminal, keep one line on stderr that says what is being done."""

    def show(doing: str, fraction: float | None) -> None:
        if sys.stderr.isatty():
            share = "" if fraction is None else f" {fraction:.0%}"
            print(f"{doing}{share}"[:LINE_WIDTH].ljust(LINE_WIDTH), end="\r", file=sys.stderr)

    try:
        with watched(show):
            yield
    finally:
        show("", None)


def printable(text: object) -> str:
    """The text as one line without control characters, so that it cannot steer the terminal."""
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
