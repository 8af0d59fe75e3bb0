"""Whether a table is an edge list, an adjacency matrix or observations by features."""

from itertools import combinations

from ...errors import InputError
from ..headings import WEIGHTS, end_columns, names_both_ends, same_names
from ..numerals import has_fractions, is_numeric
from ..options import Decisions
from ..table import Table, key
from .margins import is_index, square

KINDS = ("edges", "matrix", "observations")
UNCLEAR = "it is unclear what the table holds"


def likely_ends(table: Table) -> tuple[int, int]:
    """The columns named as the ends; or two columns of text that share values; or the first two."""
    if named := end_columns(table.header or ()):
        return named
    start = int(is_index(table))
    samples = {j: table.sample(j) for j in range(start, min(table.width, start + 6))}
    if set(samples[start]).isdisjoint(samples[start + 1]):
        worded = [j for j, sample in samples.items() if not is_numeric(sample)]
        for a, b in combinations(worded, 2):
            if not set(samples[a]).isdisjoint(samples[b]):
                return a, b
    return start, start + 1


def table_kind(table: Table, decisions: Decisions) -> str:
    if not len(table):
        raise InputError("the file has no edges.")
    given = decisions.offer("kind", KINDS)
    if table.width < 2 and given != "observations":
        doubt = "it has one column, and an edge list needs two"
        raise decisions.ask("separator", doubt) if table.separator else InputError(f"{doubt}.")
    kind = given or _by_names(table, decisions) or _by_symmetry(table, decisions)
    return decisions.settle("kind", kind or _by_columns(table, decisions))


def _by_names(table: Table, decisions: Decisions) -> str | None:
    if (header := table.header) is None:
        return None
    labelled = table.width > 2 and is_numeric([*table.sample(1), "0"]) and table.distinct(0)
    columns, rows = header[1:], table.column(0) if labelled else []
    if labelled and len(rows) == len(columns) and same_names(columns, rows):
        # Two or three numbered edges, as R and pandas write them, look just the same.
        values = square(table.columns(slice(1, None)))
        if len(rows) > 3 or not is_numeric(rows) or not values.diagonal().any():
            return "matrix"
        if len(rows) == 3 and not has_fractions(table.sample(1)):
            raise decisions.ask("kind", UNCLEAR)
        return None
    if end_columns(header) and (names_both_ends(header) or table.width < 6):
        return "edges"
    shared = set(columns) & set(rows)
    if shared and 2 * len(shared) >= min(len(rows), len(columns)):
        odd = next((name for name in [*columns, *rows] if name not in shared), None)
        if 3 < len(columns) > len(rows) / 2 or not is_numeric(columns):
            doubt = f"it is like a matrix, but {odd!r:.40} is not one row and one column"
            raise decisions.ask("kind", doubt)
    one_end = table.width < 4 and {"source", "target", "from", "to"} & set(map(key, header[:2]))
    if one_end and (has_fractions(table.sample(1)) or key(header[1]) in WEIGHTS):
        raise decisions.ask("kind", "it names only one end of its edges")
    return None


def _by_symmetry(table: Table, decisions: Decisions) -> str | None:
    rows = len(table)
    named_rows = table.header is None and not is_numeric(table.sample(0))
    start = int(is_index(table) or named_rows)
    if rows != table.width - start or rows < 2:
        return None
    if not all(is_numeric([*table.sample(j), "0"]) for j in (start, start + 1)):
        return None
    values = square(table.columns(slice(start, None)))
    symmetric, hollow = (values == values.T).all(), not values.diagonal().any()
    measured = (values[:, :2] % 1 > 0).any()
    if symmetric and (hollow or measured or rows > 3):
        return "matrix"
    if rows > 3 and (hollow or (rows > 4 and table.header is None and not named_rows)):
        return "matrix"
    if rows > 3 or hollow or measured or (symmetric and rows == 3):
        raise decisions.ask("kind", UNCLEAR)
    return None


def _by_columns(table: Table, decisions: Decisions) -> str:
    source, target = likely_ends(table)
    ends = [table.sample(source), table.sample(target)]
    numeric = [is_numeric(end) for end in ends]
    related = not set(ends[0]).isdisjoint(ends[1])
    width = table.width - is_index(table)
    if any(map(has_fractions, ends)):
        # Ids such as 0704.0001, or a matrix that lost a row or a column, would pass for features.
        recurring = 2 * len(set(ends[0]) & set(ends[1])) > len(set(ends[0])) and width < 4
        nearly_square = abs(len(table) - width) < 2 or not square(table).diagonal().any()
        if table.header is None and (recurring or nearly_square):
            raise decisions.ask("kind", f"{UNCLEAR}, with {len(table)} rows and {width} columns")
        return "observations"
    repeats = not table.distinct(source)
    if not any(numeric):
        edges = width < 4 or related or repeats
    elif table.header is None:
        # KONECT's fourth column is a Unix time.
        timed = width == 4 and min(map(len, table.sample(3)), default=0) > 8
        binary = {*ends[0], *ends[1]} <= {"0", "1"}
        edges = width < 4 or (width == 4 and all(numeric) and (repeats or timed) and not binary)
    else:
        measures = {key(table.header[j]) for j in (source, target)} & {*WEIGHTS, "x", "y"}
        edges = width < 4 and not measures and (related or repeats or width == 2)
    if not edges:
        raise decisions.ask("kind", UNCLEAR)
    return "edges"
