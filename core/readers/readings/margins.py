"""Where a table's title, header, totals and footnotes end, and its data begins."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...counting import counted
from ...errors import InputError
from ..headings import VOTES, WEIGHTS, end_columns, names_both_ends, same_names
from ..numerals import MISSING, VOTE_WORDS, has_fractions, is_cast, is_number, is_numeric, number
from ..options import YES_NO, Decisions
from ..table import GLANCE_COLUMNS, GLANCE_ROWS, SAMPLE_ROWS, TITLE_ROWS, Table, key

REMARK_COLUMNS = 20  # a labelled matrix has fewer columns than this besides its entries
TITLE_BLOCK = 8  # the most rows in a title that only an empty line sets apart
MOST_CODES = 10  # different values, in a table whose cells may be votes
CODE_REPEATS = 3
_TOTAL = re.compile(r"(grand )?(totals?|sum|all):?", re.IGNORECASE)


def trimmed(table: Table, decisions: Decisions) -> Table:
    """The table without titles and footnotes, and without empty rows and columns."""
    table = table.rows(table.cells.any(axis=1))
    if table.header is not None:
        return table
    if footnotes := _footnote_rows(table):
        skipped = counted(footnotes, table.unit, "was", "were")
        decisions.notes.append(f"{skipped} skipped as a footnote: {max(table.row(-1))!r:.60}.")
        table = table.rows(slice(-footnotes))
    if len(table) and (start := _title_rows(table)):
        skipped = counted(start, table.unit, "was", "were")
        decisions.notes.append(f"{skipped} skipped as a title: {table.row(0)[0]!r:.60}.")
        table = table.rows(slice(start, None))
    return table.columns(table.cells.any(axis=0))


def _title_rows(table: Table) -> int:
    """How many rows at the top are a title.

    If some row is clearly an edge list's header, the title is all that comes before it. Otherwise
    the title consists of lone cells, captions such as "Author:", and short rows above an empty
    line.
    """
    top = range(min(len(table), TITLE_ROWS))
    filled = np.count_nonzero(table.cells[:SAMPLE_ROWS], axis=1)
    usual = np.median(filled[len(filled) // 2 :])
    worded = [not all(map(is_number, filter(None, table.row(i)[:GLANCE_COLUMNS]))) for i in top]
    headers = [i for i in top if _is_edge_header(table, i)]
    # A title may well say "from" and "to" too, so a row as wide as the data is preferred.
    if headers:
        return min(headers, key=lambda i: (filled[i] < usual, filled[i] > usual, i))
    captions = [table.row(i)[0].endswith(":") for i in top]  # as in "Author:"
    start = 0
    for i in top[:-1]:
        if not worded[i]:
            break
        # A title is narrower than the data, unless it was cut up at its spaces.
        widths = filled[start : i + 1] - filled[i + 1]
        unlike = (widths != 0).all() if table.separator == " " else (widths < 0).all()
        alone = filled[i] == 1 < usual and table.cells[i, 0]
        if alone or (captions[i] and not captions[-1]) or _spans_columns(table, i, usual):
            if start == i:  # every row so far belongs to the title
                start += 1
        elif unlike and i < TITLE_BLOCK and table.lines[i + 1] > table.lines[i] + 1:
            return start if _matrix_header(table.rows(slice(start, None))) else i + 1
    return start


def _spans_columns(table: Table, i: int, usual: float) -> bool:
    """Whether row i has a few words over groups of columns, above a row that is the header."""
    words, below = ([cell for cell in table.row(k) if cell] for k in (i, i + 1))
    few = 2 * len(words) < usual and not any(map(is_number, words))
    return few and table.separator != " " and len({*below}) == len(below) >= usual - 1


def _footnote_rows(table: Table) -> int:
    """How many rows at the end are footnotes: single cells of text, after an empty line."""
    for count in range(1, min(len(table), TITLE_ROWS)):
        cells = [cell for cell in table.row(-count) if cell]
        if len(cells) > 1 or is_number(cells[0]):
            break
        if table.lines[-count] > table.lines[-count - 1] + 1:
            return count if np.count_nonzero(table.cells[-count - 1]) > 1 else 0
    return 0


def with_header(table: Table, decisions: Decisions) -> Table:
    """The table with its first row as the header. Copies of it, as in joined files, go."""
    if not len(table):
        return table
    names = table.row(0)
    body = table.rows(slice(1, None))
    if len(body) and names[0] and not names[-1] and _has_row_names(body, names, decisions):
        names = ["", *names[:-1]]
    elif table.separator and not names[-1]:
        # Cells past the header's end usually come from an unquoted "North, Upper" or 0,5, and are
        # refused. But a column of weights, or of the rows' names, may simply lack a heading.
        weights = body.width == 3 and body.cells[:, 2].all() and is_numeric(body.sample(2))
        unnamed = len(names) - [bool(name) for name in names[::-1]].index(True)
        long = np.flatnonzero(body.cells[:, unnamed])
        if len(long) and not (weights or _names_come_last(body)):
            raise InputError(
                f"{body.place(long[0])} has more cells than the header. Name the last column, "
                "or put quotes around cells that hold the separator."
            )
    if not any(map(is_number, names[:GLANCE_ROWS])):
        body = body.rows((body.cells != table.cells[0]).any(axis=1))
    return replace(body, header=tuple(names))


def _names_come_last(body: Table) -> bool:
    """Whether the rows hold numbers, and then their names in the last column."""
    if body.width < 4 or not body.distinct(-1) or counts_rows(body, 0):
        return False
    first, before, last = (is_numeric([*body.sample(j), "0"]) for j in (0, -2, -1))
    return first and before and not last


def _has_row_names(body: Table, names: Sequence[str], decisions: Decisions) -> bool:
    """Whether the first column names the rows, in a table whose header is one cell short.

    R writes such a header, with no cell over the rows' names. But the missing cell could also be
    the last column's.
    """
    ragged = 2 * np.count_nonzero(body.cells[:, -1]) <= len(body)
    if body.width < 3 or ragged or not body.distinct(0) or _names_come_last(body):
        return False
    if not (given := decisions.offer("row_names", YES_NO)):
        first, second, last = (is_numeric(body.sample(j)) for j in (0, 1, -1))
        from_r = (
            body.quoted
            or all(re.fullmatch(r"[VX]\d+", name) for name in names[:-1])
            or same_names(names[:-1], body.column(0))
        )
        measurements = last and not end_columns(names) and (not first or body.width > 5)
        if body.width == 3 and last and not (first or second):
            given = "no"  # two names and a weight
        elif from_r or measurements or (first and not second):
            given = "yes"
        else:
            doubt = f"{body.place(0)} has a cell more than the header, perhaps the row's name"
            raise decisions.ask("row_names", doubt)
    return decisions.settle("row_names", given) == "yes"


def headed(table: Table, kind: str | None, decisions: Decisions) -> Table:
    """The table with its header in place, if it has one."""
    if table.header is None:
        given = decisions.offer("header", YES_NO)
        header = given == "yes" if given else len(table) and _has_header(table, kind, decisions)
        if decisions.settle("header", "yes" if header else "no") == "yes":
            table = with_header(table, decisions)
    return without_totals(table, decisions)


def _matrix_header(table: Table) -> bool:
    """Whether the first row names the same nodes as the first column, or counts the columns."""
    first, body = table.row(0), table.rows(slice(1, None))
    names = first[1:] if first[-1] else first[:-1]
    if len(body) < 2 or not is_numeric([*body.sample(-1), *body.sample(1 % table.width), "0"]):
        return False
    corner_is_free = not is_number(first[0]) or not first[-1]
    if corner_is_free and len(body) == len(set(names)) and same_names(names, body.column(0)):
        # In a symmetric matrix with an empty diagonal the first row equals the first column too.
        # Fractions show that those are weights and not names.
        return not has_fractions(names)
    return len(body) == table.width > 3 and (_counts(first) or _counts(first, 1))


def _counts(texts: Sequence[str], start: int = 0) -> bool:
    """Whether the texts are consecutive whole numbers from `start`."""
    return all(text == str(i) for i, text in enumerate(texts, start))


def _is_edge_header(table: Table, i: int) -> bool:
    """Whether row i names an edge's two ends, and not nodes that happen to have such names."""
    row = table.row(i)
    if not names_both_ends(row) or (ends := end_columns(row)) is None:
        return False
    others = table.cells[(table.cells != table.cells[i]).any(axis=1)][:, ends]
    return key(row[ends[1]]) in ("target", "to") or not np.isin(others, table.cells[i, ends]).any()


def _numbers_items(table: Table) -> bool:
    """Whether the first row numbers the items of a table of votes, above a few repeated codes."""
    later = right_half(table.rows(slice(-1)))  # the last row may hold totals
    numbers = np.unique(later[0])
    all_differ = len(numbers) == later.shape[1] > 3
    mostly_new = 2 * len(np.setdiff1d(numbers, later[1:])) > len(numbers)
    return all_differ and mostly_new and repeats_few_codes(later[1:])


def right_half(table: Table) -> np.ndarray:
    """A sample of the cells in the table's later columns, past any that describe the rows."""
    return table.cells[:GLANCE_ROWS, table.width // 2 :][:, :GLANCE_ROWS]


def repeats_few_codes(cells: np.ndarray) -> bool:
    """Whether the cells hold a few different values, each several times on average."""
    codes = len(np.unique(cells))
    return codes <= MOST_CODES and cells.size > CODE_REPEATS * codes


def _has_header(table: Table, kind: str | None, decisions: Decisions) -> bool:
    """Whether the first row names the columns. If it could also be data, a `Doubt` is raised."""
    first, body = table.row(0), table.rows(slice(1, None))
    if _is_edge_header(table, 0) or _matrix_header(table):
        return True
    if not len(body):
        return table.width > 2 and key(first[-1]) in (*WEIGHTS, *VOTES)
    if _numbers_items(table):
        return True
    if not is_number(first[0]) and table.width > 2 and all(map(is_number, first[1:])):
        # These are columns named 0, 1, 2 or by year, or else the first of many such rows of data.
        rising = all(map(str.isdecimal, first[1:])) and (np.diff(square(table)[0, 1:]) > 0).all()
        an_edge = first[0] and not is_numeric(body.sample(0)) and table.width == 3
        return bool(rising) and body.distinct(0) and not an_edge
    if not first[0] and body.cells[:, 0].all():  # the empty corner above an index
        return True
    if _may_give_sizes(first, body):
        raise decisions.ask("header", f"{table.place(0)} may count the nodes and edges")
    return _numbers_columns(first, body, kind) or _words_head_columns(table, kind, decisions)


def _may_give_sizes(first: Sequence[str], body: Table) -> bool:
    """Whether the first row holds the numbers of nodes and edges, as in "34 78" or "34 34 78"."""
    edges = str(len(body))
    counts_edges = len(body) > 3 and first[1:] in ([edges], [edges, ""])
    counts_edges |= first == [first[0], first[0], edges]
    return counts_edges and first[0] == str(len(np.unique(body.cells[:, :2])))


def _numbers_columns(first: Sequence[str], body: Table, kind: str | None) -> bool:
    """Whether the first row is the 0, 1, 2 that pandas writes over nameless columns.

    Such a row could be an edge too. It is a header above words, fractions or a symmetric matrix.
    """
    if not _counts(first):
        return False
    samples = [body.sample(j) for j in range(body.width)[:GLANCE_COLUMNS]]
    if not all(map(is_numeric, samples)) or any(map(has_fractions, samples[:2])):
        return True
    if kind not in (None, "matrix") or len(body) != body.width:
        return False
    values = square(body)
    return bool((values == values.T).all() and not values.diagonal().any())


def _words_head_columns(table: Table, kind: str | None, decisions: Decisions) -> bool:
    """Whether the words in the first row are headings, judged by the columns under them."""
    first, body = table.row(0), table.rows(slice(1, None))
    samples = [body.sample(j) for j in range(table.width)[:GLANCE_COLUMNS]]
    words = [bool(cell) and not is_number(cell) for cell in first[:GLANCE_COLUMNS]]
    # Count the words that stand above numbers, or above votes without being a vote.
    unlike = sum(
        word and (is_numeric(sample) or (is_cast(sample) and cell.lower() not in VOTE_WORDS))
        for word, cell, sample in zip(words, first, samples, strict=False)
    )
    if kind in ("matrix", "distances", "observations") or not all(words[:2]) or unlike > 2:
        return unlike > 0 and (words[0] or kind is not None or sum(words) > 1)
    # What is left starts with two words, which are either headings or the ends of an edge.
    if np.isin(body.cells[:, :2], table.cells[0, :2]).any():
        return False  # other edges have them too
    if unlike or end_columns(first):
        return True
    if any(map(is_number, first)):
        return False  # a weight
    names = [name for sample in samples[:2] for name in sample]
    stems = {re.sub(r"(\d|(?<=[\W_])[abxy]|(?<=[a-z])[AB])$", "", cell) for cell in first[:2]}
    if len(stems) == 1 and (stem := stems.pop()) and not any(n.startswith(stem) for n in names):
        return True  # such as gene1 and gene2, above names of another sort
    if len({_shape(name) for name in [*first[:2], *names]}) == 1:
        return False  # they are spelled like all the other names
    raise decisions.ask("header", f"{table.place(0)} may be an edge or the columns' names")


def _shape(name: str) -> str:
    """The pattern of a name's capitals, small letters and numbers, such as Aaa0 for Ann12."""
    return re.sub("[A-Z]", "A", re.sub("[a-z]", "a", re.sub(r"\d+", "0", name)))


def without_totals(table: Table, decisions: Decisions) -> Table:
    """The table without a spreadsheet's last row of sums, or a pivot table's last column."""
    if len(table) < 2 or table.width < 2 or not _TOTAL.fullmatch((last := table.row(-1))[0]):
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
        return name in ("", "unnamed0", "index", "idx") and table.distinct(0)
    if not counts_rows(table, 0):
        return False
    if table.header is not None:
        return key(table.header[2]) not in WEIGHTS
    return not any(is_numeric(table.sample(j)) for j in (1, 2))


def counts_rows(table: Table, j: int) -> bool:
    """Whether column j just counts the rows, from 0 or from 1."""
    return any(_counts(table.sample(j), start) for start in (0, 1))


def names_column(table: Table) -> tuple[int, list[int]] | None:
    """The column of a labelled matrix that names its rows, and the columns of its entries.

    The names are in the first or the last column, and must match the headings of the columns of
    numbers. For any other table the result is None.
    """
    header = table.header or ()
    if not 1 < len(table) < len(header) < len(table) + REMARK_COLUMNS:
        return None
    for j in (0, table.width - 1):
        cells = (filter(None, table.texts[column]) for column in table.cells[:5].T)
        entries = [k for k, top in enumerate(cells) if k != j and is_numeric([*top, "0"])]
        names, rows = [header[k] for k in entries], table.column(j)
        if len(names) == len(rows) and table.distinct(j) and same_names(names, rows):
            return j, entries
    return None


def square(table: Table) -> np.ndarray:
    """The table's top left corner as numbers, read roughly but well enough to judge symmetry."""
    codes, position = np.unique(table.cells[:GLANCE_ROWS, :GLANCE_ROWS], return_inverse=True)
    texts = ["0" if text.lower() in MISSING else text for text in table.texts[codes]]
    values = [number(text.replace(",", "."), "point") for text in texts]
    return np.array(values)[position]
