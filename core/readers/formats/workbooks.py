"""Excel workbooks."""

import io
import zipfile
from typing import Any

from ...errors import InputError
from ...progress import report
from ..headings import names_both_ends
from ..options import Decisions
from ..table import TITLE_ROWS, Table, as_text, key, may_be_thousands, require_size
from .unpacking import parsing, refuse_entities

NODE_SHEETS = ("nodes", "vertices", "nodelist")
EDGE_SHEETS = ("edges", "links", "edgelist")
EXCEL_ROWS = 2**20
ROWS_PER_REPORT = 1000


def read_workbook(
    data: bytes, members: zipfile.ZipFile, decisions: Decisions, for_nodes: bool = False
) -> tuple[Table, Table | None]:
    """The chosen sheet, and the sheet of nodes if there is one besides."""
    import openpyxl

    with parsing("xlsx"):
        for member in members.infolist():
            refuse_entities(members.read(member).replace(b"\0", b"").decode("latin-1"))
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        tops = {sheet.title: _table(sheet, TITLE_ROWS) for sheet in book.worksheets}
        tops = {name: top for name, top in tops.items() if top.cells.any()}
        if not tops:
            raise InputError("the workbook is empty.")
        nodes = next((name for name in tops if key(name) in NODE_SHEETS), None)
        if for_nodes:
            return _table(book[nodes or next(iter(tops))]), None
        chosen = decisions.settle("sheet", _chosen(tops, nodes, decisions))
        return _table(book[chosen]), _table(book[nodes]) if nodes and nodes != chosen else None


def _chosen(tops: dict[str, Table], nodes: str | None, decisions: Decisions) -> str:
    """The name of the sheet that holds the graph. `tops` has the first rows of each sheet."""
    if given := decisions.offer("sheet", tops):
        if given not in tops:
            raise decisions.refuse("sheet", f"there is no sheet {given!r:.40} with data")
        return given
    tables = [name for name, top in tops.items() if name != nodes and top.width > 1]
    headed = [n for n in tables if any(map(names_both_ends, map(tops[n].row, range(len(tops[n])))))]
    likely = [name for name in tables if key(name) in EDGE_SHEETS] or headed or tables or [*tops]
    if len(likely) > 1:
        raise decisions.ask("sheet", "several sheets could hold the graph", likely)
    if len(tops) > 1:
        decisions.notes.append(f"The graph is from the sheet {likely[0]!r}.")
    return likely[0]


def _table(sheet: Any, most_rows: int | None = None) -> Table:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    rows: list[list[str]] = []
    typed: set[str] = set()
    width = 1
    for values in sheet.iter_rows(max_row=most_rows, values_only=True):
        row = [as_text(value) for value in values]
        typed.update(filter(may_be_thousands, values))
        while row and not row[-1]:
            row.pop()
        rows.append(row)
        width = max(width, len(values))
        require_size(len(rows), width)
        if len(rows) > EXCEL_ROWS:
            raise InputError("a sheet has more rows than Excel allows.")
        if len(rows) % ROWS_PER_REPORT == 0:
            report("Reading the workbook")
    return Table.of_rows(rows, unit="row", typed=frozenset(typed))
