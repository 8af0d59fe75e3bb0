"""Where a table's title, header and data are, and what kind of data it holds."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError
from .numerals import has_fractions, is_number, is_numeric, number
from .options import YES_NO, Decisions, counted
from .table import SAMPLE_ROWS, Table, key

KINDS = ("edges", "matrix", "observations")
ENDS = (
    ("source", "target"), ("from", "to"), ("src", "dst"), ("src", "tgt"), ("src", "dest"),
    ("src", "trg"), ("source", "destination"), ("source", "dest"), ("source", "sink"),
    ("origin", "destination"), ("origin", "dest"), ("orig", "dest"), ("sender", "receiver"),
    ("sender", "recipient"), ("ego", "alter"), ("parent", "child"), ("citing", "cited"),
    ("tail", "head"), ("start", "end"), ("row", "col"), ("row", "column"),
    ("node1", "node2"), ("nodea", "nodeb"), ("vertex1", "vertex2"), ("id1", "id2"),
    ("endnodes1", "endnodes2"), ("u", "v"), ("i", "j"),
)  # fmt: skip
_AFFIX = r"(?:node|vertex|id|name|label|fips|county|code|index){0,2}"
_END = re.compile(f"{_AFFIX}({'|'.join(name for pair in ENDS for name in pair)}){_AFFIX}")
_TOTAL = re.compile(r"(grand )?(totals?|sum|all):?", re.IGNORECASE)
TITLE_ROWS = 30


def end_columns(names: Sequence[str]) -> tuple[int, int] | None:
    """The columns that are named as an edge's two ends."""
    keys = [key(name[:80]) for name in names[:200]]
    for words in (keys, [found[1] if (found := _END.fullmatch(k)) else "" for k in keys]):
        for source, target in ENDS:
            if source in words and target in words:
                return words.index(source), words.index(target)
    return None


def names_both_ends(names: Sequence[str], at_start: bool = False) -> bool:
    """Whether these cells must be a header. Single letters could well be nodes."""
    ends = end_columns(names)
    return ends is not None and len(names[ends[0]]) > 1 and (not at_start or ends == (0, 1))


def trimmed(table: Table, decisions: Decisions) -> Table:
    """Without titles above the data, and without empty rows and columns."""
    table = table.rows(table.cells.any(axis=1))
    if table.header is not None:
        return table
    if len(table) and (start := _title_rows(table)):
        skipped = counted(start, table.unit, "was", "were")
        decisions.notes.append(f"{skipped} skipped as a title: {table.row(0)[0]!r:.60}.")
        table = table.rows(slice(start, None))
    return table.columns(table.cells.any(axis=0))


def _title_rows(table: Table) -> int:
    top = range(min(len(table), TITLE_ROWS))
    filled = np.count_nonzero(table.cells[:SAMPLE_ROWS], axis=1)
    usual = np.median(filled[len(filled) // 2 :])
    worded = [not all(map(is_number, filter(None, table.row(i)[:9]))) for i in top]
    headers = [i for i in top if names_both_ends(table.row(i))]
    if headers:  # a title may well say "from" and "to", but not with the data's width
        return min(headers, key=lambda i: (filled[i] < usual, filled[i] > usual, i))
    start = 0
    for i in top[:-1]:
        first = table.row(i)[0]
        apart = table.lines[i + 1] > table.lines[i] + 1
        if not worded[i]:
            break
        if (filled[i] == 1 < usual and first) or first.endswith(":"):
            start += start == i
        elif apart and i < 8 and (filled[start : i + 1] != filled[i + 1]).all():
            if _matrix_header(table.rows(slice(start, None))) is None:
                return i + 1
    return start


def with_header(table: Table, header: bool) -> Table:
    """Take the first row as the header or not, and drop copies of it, as in joined files."""
    if not header or table.header is not None or not len(table):
        return table
    names = table.row(0)
    body = table.rows(slice(1, None))
    if len(body) and names[0] and not names[-1] and _has_row_names(body, names):
        names = ["", *names[:-1]]  # R writes no cell above its row names
    if not any(map(is_number, names)):
        body = body.rows((body.cells != table.cells[0]).any(axis=1))
    return replace(body, header=tuple(names))


def _has_row_names(body: Table, names: Sequence[str]) -> bool:
    unnamed_weights = names_both_ends(names, True) and not is_numeric(body.sample(0))
    return body.distinct(0) and not (unnamed_weights and is_numeric(body.sample(-1)))


def arranged(table: Table, decisions: Decisions) -> tuple[Table, str]:
    """The table with its header in place, and its kind."""
    kind = decisions.offer("kind", KINDS)
    if table.header is None:
        given = decisions.offer("header", YES_NO)
        header = given == "yes" if given else len(table) and _has_header(table, kind, decisions)
        decisions.settle("header", "yes" if header else "no")
        table = with_header(table, bool(header))
    if not len(table):
        raise InputError("the file has no edges.")
    if table.width < 2 and kind != "observations":
        doubt = "it has one column, and an edge list needs two"
        raise decisions.ask("separator", doubt) if table.separator else InputError(f"{doubt}.")
    table = _without_totals(table, decisions)
    return table, decisions.settle("kind", kind or _kind(table, decisions))


def _matrix_header(table: Table) -> bool | None:
    """Whether the first row names a matrix's columns, or None if nothing suggests a matrix."""
    first, body = table.row(0), table.rows(slice(1, None))
    names = first[1:] if first[-1] else first[:-1]
    if len(body) < 2 or not is_numeric([*body.sample(-1), *body.sample(1 % table.width), "0"]):
        return None
    corner_is_free = not is_number(first[0]) or not first[-1]
    if corner_is_free and len(body) == len(names) and same_names(names, body.column(0)):
        return True
    counts = [str(j) for j in range(table.width)]
    return True if len(body) == table.width > 3 and first == counts else None


def same_names(columns: Sequence[str], rows: Sequence[str]) -> bool:
    """Whether both list the same nodes, allowing for how R rewrites the names of columns."""
    return set(columns) == set(rows) or (
        len(columns) == len(rows)
        and all(
            key(column) in (key(row), f"x{key(row)}", f"v{row}")
            for column, row in zip(columns, rows, strict=True)
        )
    )


def _has_header(table: Table, kind: str | None, decisions: Decisions) -> bool:
    first, body = table.row(0), table.rows(slice(1, None))
    if names_both_ends(first) or _matrix_header(table):
        return True
    if not len(body):
        return False
    samples = [body.sample(j) for j in range(min(table.width, 50))]
    numeric = [is_numeric(sample) for sample in samples]
    if not first[0] and body.cells[:, 0].all():  # the corner above an index
        return True
    if first == [str(j) for j in range(table.width)]:  # what pandas calls nameless columns
        if not all(numeric) or any(map(has_fractions, samples[:2])):
            return True
        if kind in (None, "matrix") and len(body) == table.width:
            values = _square(body)
            if (values == values.T).all() and not values.diagonal().any():
                return True
    words = [bool(cell) and not is_number(cell) for cell in first[:50]]
    above_numbers = any(word and below for word, below in zip(words, numeric, strict=True))
    if kind in ("matrix", "observations") or not all(words[:2]):
        return above_numbers and (words[0] or kind is not None or sum(words) > 1)
    if np.isin(body.cells[:, :2], table.cells[0, :2]).any():
        return False  # its cells are nodes of other edges
    if above_numbers or end_columns(first):
        return True
    if any(map(is_number, first)):
        return False
    names = [name for sample in samples[:2] for name in sample]
    stems = {re.sub(r"(\d|(?<=[\W_])[abxy]|(?<=[a-z])[AB])$", "", cell) for cell in first[:2]}
    if len(stems) == 1 and (stem := stems.pop()) and not any(n.startswith(stem) for n in names):
        return True  # gene1, gene2
    if len({_shape(name) for name in [*first[:2], *names]}) == 1:
        return False
    raise decisions.ask("header", f"{table.place(0)} may be an edge or the columns' names")


def _shape(name: str) -> str:
    return re.sub("[A-Z]", "A", re.sub("[a-z]", "a", re.sub(r"\d+", "0", name)))


def _without_totals(table: Table, decisions: Decisions) -> Table:
    """Spreadsheets add a last row of sums, and pivot tables a last column too."""
    last = table.row(-1)
    if len(table) < 2 or table.width < 2 or not _TOTAL.fullmatch(last[0]):
        return table
    column = table.header is not None and _TOTAL.fullmatch(table.header[-1])
    is_node = np.count_nonzero(table.cells == table.cells[-1, 0]) > 1
    if is_node or (last[1] and not (is_number(last[1]) and (column or table.width > 3))):
        return table
    decisions.notes.append(f"The totals on {table.place(-1)} were left out.")
    table = table.rows(slice(-1))
    return table.columns(slice(-1)) if column and last[1] else table


def is_index(table: Table) -> bool:
    """Whether the first column only numbers or names the rows, as pandas and R write it."""
    if table.width < 3:
        return False
    if table.header is not None and (name := key(table.header[0])) not in ("id", "x", "no"):
        return name in ("", "unnamed0", "index") and table.distinct(0)
    start = table.sample(0)
    counts = any(start == [str(i + base) for i in range(len(start))] for base in (0, 1))
    return counts and (table.header is not None or not is_numeric(table.sample(2)))


def _square(table: Table) -> np.ndarray:
    codes, position = np.unique(table.cells[:200, :200], return_inverse=True)
    values = [number(text.replace(",", ".") or "0", "point") for text in table.texts[codes]]
    return np.array(values)[position]


def _kind(table: Table, decisions: Decisions) -> str:
    header, rows = table.header, len(table)
    labelled = header is not None and table.width > 2 and is_numeric([*table.sample(1), "0"])
    if header and labelled and rows == table.width - 1 and same_names(header[1:], table.column(0)):
        return "matrix"
    start = int(is_index(table))
    ends = [table.sample(start), table.sample(start + 1)]
    if header and end_columns(header) and (names_both_ends(header) or table.width < 6):
        return "edges"
    numeric = [is_numeric(end) or not end for end in ends]
    measured = any(map(has_fractions, ends))
    doubt = "it is unclear what the table holds"
    if header and labelled and table.distinct(0):
        shared = len(set(header[1:]) & set(table.column(0)))
        if 2 * shared >= min(rows, table.width - 1) and not all(map(is_number, header[1:])):
            raise decisions.ask("kind", "its rows and its columns name only partly the same nodes")
    if rows == table.width - start and all(numeric):
        values = _square(table.columns(slice(start, None)))
        symmetric, hollow = (values == values.T).all(), not values.diagonal().any()
        if (symmetric and (hollow or measured or rows > 3)) or (hollow and rows > 3):
            return "matrix"
        if header is None and rows > 4:
            return "matrix"
        if rows > 3 or hollow or measured or (symmetric and rows == 3):
            raise decisions.ask("kind", doubt)
    elif header is None and rows == table.width - 1 > 3 and numeric == [False, True]:
        raise decisions.ask("kind", doubt)
    if measured:
        if header is None and table.width > 4 and not _square(table).diagonal().any():
            raise decisions.ask("kind", f"it has {rows} rows and {table.width} columns")
        return "observations"
    if not any(numeric):
        related = table.width - start < 4 or set(ends[0]) & set(ends[1])
        if related or not table.distinct(start):
            return "edges"
    elif header is None:
        if table.width < 4 or (table.width == 4 and not table.distinct(0) and all(numeric)):
            return "edges"
        if table.width == 4 and all(numeric) and min(map(len, table.sample(3)), default=0) > 8:
            return "edges"  # KONECT: source, target, weight, Unix time
    elif table.width - start == 2 or (table.width - start == 3 and not table.distinct(start)):
        return "edges"
    elif table.width - start == 3 and all(numeric) and set(ends[0]) & set(ends[1]):
        return "edges"
    raise decisions.ask("kind", doubt)
