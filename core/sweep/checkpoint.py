"""Running a sweep into a file, which at every moment holds a table that it can resume from."""

import os
import tempfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from .. import limits
from ..errors import InputError
from ..writing import write_whole
from .measurements import Row
from .plan import Plan
from .results_csv import read_table, row_bytes, table_bytes
from .workers import run_sweep


def sweep_to_file(
    plan: Plan, path: str | Path, *, workers: int = 1, scheduler: str | None = None
) -> Generator[Row, None, None]:
    """Yield the rows that the file has, then each new one once it is written. See `run_sweep`.

    Rows are appended as they finish, and put in order at the end. A file that holds anything but
    this very sweep is refused and left as it is.
    """
    path = Path(os.path.realpath(path))
    rows = _rows_in(path, plan)
    yield from rows
    if len(rows) < plan.size:
        with _file_faults(path):  # to find a folder that cannot be written before the work
            tempfile.TemporaryFile(dir=path.parent).close()
    done = {row.point for row in rows}
    with closing(run_sweep(plan, workers=workers, scheduler=scheduler, skip=done)) as new_rows:
        for row in new_rows:
            rows.append(row)
            if len(rows) == len(done) + 1:
                _rewrite(path, plan, rows)  # this starts the table, or drops its torn last line
            else:
                with _file_faults(path), path.open("ab") as file:
                    file.write(row_bytes(plan, row))
            yield row
    _rewrite(path, plan, rows)


def _rows_in(path: Path, plan: Plan) -> list[Row]:
    """The rows that the file already has of this plan. Any other content is refused."""
    advice = "It was left as it is; choose another file."
    with _file_faults(path):
        if not path.exists():
            return []
        if not path.is_file() or path.stat().st_size > limits.UPLOAD_BYTES:
            raise InputError(f"{path.name} is not a sweep table. {advice}")
        if not (data := path.read_bytes()):
            return []
    try:
        stored, rows = read_table(data)
    except InputError as fault:
        raise InputError(f"Cannot resume {path.name}. {fault} {advice}") from None
    if stored != plan:
        raise InputError(
            f"{path.name} was made with other settings: {_difference(stored, plan)}. {advice}"
        )
    if data.splitlines()[0] != table_bytes(plan, rows[:1]).splitlines()[0]:
        raise InputError(f"{path.name} has been edited, and resuming would undo that. {advice}")
    return rows


def _difference(stored: Plan, asked: Plan) -> str:
    """In words, the first setting in which two plans differ."""
    if stored.names != asked.names:
        return f"it varies {', '.join(stored.names)}, not {', '.join(asked.names)}"
    if stored.source == asked.source and stored.digest != asked.digest:
        return f"the {'file' if asked.rereads else 'graph'} has changed"
    there, here = (
        {**plan.model_dump(exclude={"settings", "axes"}), **plan.settings, **dict(plan.axes)}
        for plan in (stored, asked)
    )
    name = next(name for name in here | there if there.get(name) != here.get(name))
    return f"{name} is {there.get(name)!s:.60} there, and {here.get(name)!s:.60} here"


def _rewrite(path: Path, plan: Plan, rows: Iterable[Row]) -> None:
    # Read again, as another sweep may have taken the name since this one began.
    merged = {row.point: row for row in (*_rows_in(path, plan), *rows)}
    table = table_bytes(plan, merged.values())
    with _file_faults(path):
        if not path.exists() or path.read_bytes() != table:
            write_whole(path, table)


@contextmanager
def _file_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as fault:
        raise InputError(f"Cannot use {path}: {fault.strerror}.") from None
