"""A sweep as a CSV file: a header, and a line for each point.

The last column is empty but for one cell, which holds the format's version and the plan as JSON.
A comment line would be the usual place, but spreadsheets and `pandas.read_csv` do not skip those.
"""

import csv
import io
import json
import math
from collections.abc import Iterable
from dataclasses import fields
from typing import Any, get_args

from .. import limits
from ..errors import InputError
from ..export import csv_bytes
from .axes import Value
from .measurements import Row, row_at
from .plan import LATER_MEASURES, Plan

VERSION_KEY = "eigenlens_sweep"
# Version 2 added words as values, and reading options. Version 3 added the `LATER_MEASURES`.
VERSIONS = (1, 2, 3)
RESULTS = {field.name: get_args(field.type)[0] for field in fields(Row)[3:]}  # name: type
NOT_A_SWEEP = "This is not a sweep table"


def table_bytes(plan: Plan, rows: Iterable[Row]) -> bytes:
    """The content of the CSV file for the rows so far, in the order of their points."""
    ordered = sorted(rows, key=lambda row: row.point)
    if not ordered:
        raise InputError("No point of the sweep has finished yet.")
    # A table that needs nothing new is written as the first release wrote it, and opens there.
    settings = plan.stored()
    worded = any(isinstance(values[0], str) for _, values in plan.axes)
    version = 3 if plan.unasked != LATER_MEASURES else 2 if worded or plan.rereads else 1
    stored = json.dumps({VERSION_KEY: version, **settings}, separators=(",", ":"))
    # The CSV writer guards against formulas after a semicolon, which would alter a file's name in
    # the plan. So semicolons are written in JSON's own escape.
    plans = [stored.replace(";", "\\u003b"), *[None] * (len(ordered) - 1)]
    return csv_bytes({**_cells(plan, ordered), "plan": plans})


def row_bytes(plan: Plan, row: Row) -> bytes:
    """The line to append to the file for one more row."""
    return csv_bytes({**_cells(plan, [row]), "plan": [None]}).partition(b"\n")[2]


def is_table(data: bytes) -> bool:
    """Whether a file is meant to be a sweep's table, without reading it."""
    return VERSION_KEY.encode() in data


def read_table(data: bytes) -> tuple[Plan, list[Row]]:
    """The plan, and the rows in order. A sweep may be unfinished, and its last line torn.

    It may have been through a spreadsheet: sorted, with further columns or another separator.
    Nothing is opened or computed. A fault raises an `InputError` that names it.
    """
    limits.require_within(len(data), limits.UPLOAD_BYTES, "bytes")
    records = _records(data)
    if not records:
        raise InputError("The file is empty.")
    (_, header), *body = records
    header = [name.strip().lower() for name in header]
    if not {"point", "plan"} <= set(header):
        raise InputError(f"{NOT_A_SWEEP}: its first line lacks the columns 'point' and 'plan'.")
    if body and len(body[-1][1]) < len(header) and not data.endswith(b"\n"):
        # The last line was cut short. A whole one has every comma, since its last cell is empty.
        body.pop()
    for line, cells in body:
        if len(cells) != len(header):
            raise InputError(f"Line {line} has {len(cells)} cells; the header has {len(header)}.")
    plan = _plan_from({cells[header.index("plan")].strip() for _, cells in body} - {""})
    columns = [*_cells(plan, []), "plan"]
    if any(header.count(name) != 1 for name in columns):
        raise InputError(f"The columns should be {', '.join(columns)}.")
    rows: dict[int, Row] = {}
    for line, cells in body:
        try:
            row = _row(plan, dict(zip(header, cells, strict=True)))
        except InputError as fault:
            raise InputError(f"Line {line}: {fault}") from None
        if rows.setdefault(row.point, row) != row:
            raise InputError(f"Line {line}: point {row.point} comes twice, with other results.")
    return plan, [rows[point] for point in sorted(rows)]


def _results(plan: Plan) -> dict[str, type]:
    """The columns of results that this plan's table has, with their types."""
    return {name: kind for name, kind in RESULTS.items() if name not in plan.unasked}


def _cells(plan: Plan, rows: list[Row]) -> dict[str, list[Any]]:
    return {
        "point": [row.point for row in rows],
        **{name: [row.values[name] for row in rows] for name in plan.names},
        **{name: [getattr(row, name) for row in rows] for name in ("replicate", *_results(plan))},
    }


def _records(data: bytes) -> list[tuple[int, list[str]]]:
    """(line number, cells) for each line that is not blank."""
    # An interrupted write may split a character, and a power cut may leave zeros at the end.
    text = data.rstrip(b"\0").decode("utf-8-sig", errors="replace")
    separator = max(",;\t", key=text.partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    records = []
    try:
        for cells in (cells for cells in reader if "".join(cells).strip()):
            records.append((reader.line_num, cells))
            if len(records) > 2 * limits.SWEEP_POINTS:
                raise InputError(f"{NOT_A_SWEEP}: it has more lines than a sweep can have points.")
    except csv.Error as fault:
        raise InputError(f"{NOT_A_SWEEP}: line {reader.line_num} is not CSV ({fault}).") from None
    return records


def _plan_from(cells: set[str]) -> Plan:
    if len(cells) != 1:
        fault = "holds more than one plan" if cells else "is empty; the first row should fill it"
        raise InputError(f"The column 'plan' {fault}.")
    try:
        stored = json.loads(cells.pop())
    except (ValueError, RecursionError):
        raise InputError("The plan is cut short, or is not JSON.") from None
    if not isinstance(stored, dict) or VERSION_KEY not in stored:
        raise InputError(f"{NOT_A_SWEEP}: its plan names no version of the format.")
    if (version := stored.pop(VERSION_KEY)) not in VERSIONS:
        raise InputError(
            f"The table is in version {version!r:.20} of the format, and this Eigenlens reads "
            f"up to version {VERSIONS[-1]}. Upgrade Eigenlens."
        )
    if missing := {"source", "axes"} - stored.keys():
        raise InputError(f"The plan has no {min(missing)!r}.")
    try:
        return Plan.checked(stored).completed()
    except InputError as fault:
        raise InputError(f"The plan is faulty. {fault}") from None


def _row(plan: Plan, cells: dict[str, str]) -> Row:
    point = _number(cells, "point", int)
    if not 0 <= point < plan.size:
        raise InputError(f"there is no point {point:g}; the plan has 0 to {plan.size - 1}.")
    results = {
        name: " ".join(cells[name].split()) if kind is str else _number(cells, name, kind)
        for name, kind in _results(plan).items()
        if cells[name].strip()
    }
    row = row_at(plan, point, **results)
    for name, planned in {**row.values, "replicate": row.replicate}.items():
        if not _agrees(cells, name, planned):
            raise InputError(f"{name} is {cells[name]:.20}, but the plan has {planned} there.")
    if (row.ipr is None) == (row.error is None):
        raise InputError("a row must have either its ipr or an error.")
    return row


def _agrees(cells: dict[str, str], name: str, planned: Value) -> bool:
    """Whether a cell holds the planned value.

    A spreadsheet may have rounded a number, or dropped the apostrophe that keeps a word from being
    a formula.
    """
    if isinstance(planned, str):
        return cells[name].replace("'", "").strip() == planned.replace("'", "")
    return math.isclose(_number(cells, name, float), planned)


def _number(cells: dict[str, str], name: str, kind: type) -> Any:
    try:
        number = float(cells[name].replace(",", "."))  # where the decimal mark is a comma
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or (kind is int and number % 1):
        wanted = "a whole number" if kind is int else "a number"
        raise InputError(f"{name} should be {wanted}, not {cells[name]!r:.30}.")
    return kind(number)
