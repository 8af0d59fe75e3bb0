"""Which kinds of data a table could hold.

The headings are asked first, then the symmetry of the cells, and then the columns' contents. Each
test returns the kinds that fit, the likeliest first. A single kind is read at once. Several are
offered to the user, so a test errs towards naming more.
"""

import re
from difflib import SequenceMatcher
from itertools import combinations

import numpy as np

from ...errors import InputError
from .. import headings
from ..headings import end_columns, names_both_ends
from ..numerals import has_fractions, is_cast, is_numeric, number, spelled_vote
from ..options import AUTO, Decisions, stated
from ..table import GLANCE_COLUMNS, GLANCE_ROWS, SAMPLE_ROWS, Table, key
from .margins import is_index, names_column, repeats_few_codes, right_half, square
from .times import CLOCK_TIME

RECTANGULAR = ["two-mode", "observations", "votes", "correlations"]
BINARY = {"", "0", "1"}
EDGE_COLUMNS = 3  # source, target and weight
MOST_ROLES = 6  # a table of numbers with more columns is not taken for an edge list
MOST_STARS = 10  # of a rating
FEWEST_RATINGS = 8  # in fewer rows, repeated ids say nothing
SHARED_STEM = 4  # letters; headings that share so many, as gene1 and gene2 do, name one kind
# Shares of a table's columns, rows or cells.
VOTE_COLUMNS = 0.6  # with more columns of yeas and nays, the table holds votes
DISTINCT_ROWS = 0.9  # with fewer different rows, a pair of columns repeats
SPARSE_CELLS = 0.4  # with more zeros, the cells are a matrix's
# Levels of `kinship`.
FRACTIONAL_IDS = 1 / 3  # measurements do not coincide more often than this
RELATED = 0.25
CLOSELY_RELATED = 0.75
# Users and films differ in number by this factor, and the larger set has this share of the smaller
# one's ids.
UNEQUAL_SIDES = 1.25
NESTED_IDS = 0.8


def table_kind(table: Table, decisions: Decisions) -> str:
    """The kind that the user stated or that alone fits. If several fit, a `Doubt` is raised."""
    if not len(table):
        raise InputError("the file has no edges.")
    kind = decisions.stated_kind() or ("source_column" in stated(decisions.given) and "edges")
    if table.width < 2 and kind != "observations":
        fault = "it has one column, and an edge list needs two"
        raise decisions.refuse("separator", fault) if table.separator else InputError(f"{fault}.")
    kinds = [kind] if kind else _by_names(table) or _by_symmetry(table) or _by_columns(table)
    if len(kinds) > 1:
        raise decisions.ask("kind", "it is unclear what the table holds", kinds)
    return decisions.settle("kind", kinds[0])


def _by_names(table: Table) -> list[str]:
    """The kind that the headings give away, if they do."""
    header = table.header or ()
    # A list of two or three edges between numbered nodes, with an index as R and pandas write it,
    # can have the same names for its rows and its columns. So it takes more rows, or words.
    if (names := names_column(table)) and (
        len(table) > 3 or not is_numeric(table.sample(names[0]))
    ):
        return ["matrix"]
    if end_columns(header) and (names_both_ends(header) or table.width < MOST_ROLES):
        return ["edges"]
    keys, cast = {*table.keys}, vote_columns(table)
    keys |= {name.removesuffix("id") for name in keys}
    long = cast and keys & {*headings.VOTERS} and keys & {*headings.ITEMS}
    return (
        ["votes"]
        if long or len(cast) > max(2, VOTE_COLUMNS * min(table.width, GLANCE_COLUMNS))
        else []
    )


def _by_symmetry(table: Table) -> list[str]:
    """The kinds of a square table of numbers. It is empty if the table is unlike a matrix."""
    rows, bare = len(table), table.header is None
    start = int(is_index(table) or (bare and not is_numeric(table.sample(0))))
    if rows != table.width - start or rows < 2 or not _numbers(table, start, start + 2):
        return []
    values = square(table.columns(slice(start, None)))
    symmetric, hollow = np.array_equal(values, values.T, True), not values.diagonal().any()
    measured = (values[:, :2] % 1 > 0).any()
    like_a_matrix = hollow or (rows > 4 and bare and not start)
    # Three rows of three numbers could be three weighted edges, so a small table needs more signs.
    if (symmetric and (hollow or measured)) or (rows > 3 and (symmetric or like_a_matrix)):
        return ["matrix"]
    return ["matrix", "edges", *RECTANGULAR] if rows > 3 - symmetric or hollow or measured else []


def _by_columns(table: Table) -> list[str]:
    """The kinds that fit the columns' contents, judged mainly by the two likeliest ends."""
    ends, bare = likely_ends(table), table.header is None
    related = kinship(table, *ends)
    numeric = any(is_numeric(table.sample(j)) for j in ends)
    # Words that occur in both columns are surely nodes. Numbers may coincide by chance.
    shared_names = related > 0 and not numeric
    if led_by_time(table):
        return ["edges"]
    if _pairs_beside_a_measure(table) and not shared_names:
        return ["two-mode", "edges", "observations"]
    if is_coded(table):
        binary = {*table.texts[np.unique(table.cells[:GLANCE_ROWS, -3:])]} <= BINARY
        return ["matrix", *RECTANGULAR] if binary else ["matrix", "votes", *RECTANGULAR]
    if any(has_fractions(table.sample(j)) for j in ends):
        unclear = _may_not_be_features(table, ends, related)
        return ["observations", "matrix", "edges", "two-mode"] if unclear else ["observations"]
    if bare and len(np.unique(np.count_nonzero(table.cells, axis=1))) > 2:  # rows of many lengths
        return ["adjacency-list", "edges", "matrix"]
    if is_wide(table) and not shared_names:
        return ["matrix", *RECTANGULAR]
    if vote_columns(table) and not shared_names:
        return ["votes", "edges"]
    listed = _is_edge_list(table, ends, related, numeric)
    return ["edges"] if listed else ["two-mode", "edges", "observations", "votes"]


def _may_not_be_features(table: Table, ends: tuple[int, int], related: float) -> bool:
    """Whether columns with fractions could be something other than measurements.

    They could be ids such as 0704.0001, or a matrix that has lost a row or a column.
    """
    if table.header is not None:
        names_a_row = not {*table.names}.isdisjoint(table.sample(0))
        return names_a_row or table.keys[0] == "source"
    width = table.width - ends[0]
    like_a_matrix = abs(len(table) - width) < 2 or not square(table).diagonal().any()
    return like_a_matrix or (width <= EDGE_COLUMNS and related > FRACTIONAL_IDS)


def _is_edge_list(table: Table, ends: tuple[int, int], related: float, numeric: bool) -> bool:
    """Whether the table is narrow enough, or repeats its ids enough, to be read without asking."""
    width = table.width - ends[0]
    narrow = width <= EDGE_COLUMNS
    recurring = related > 0 or not table.distinct(ends[0])
    if not numeric:
        return narrow or recurring
    if table.header is None:  # KONECT's lists have a fourth column, which is a time
        return narrow or (width == EDGE_COLUMNS + 1 and recurring and _numbers(table, 0, 2))
    measures = {table.keys[j] for j in ends} & {*headings.WEIGHTS, "x", "y"}
    return narrow and not measures and (recurring or width == 2)


def pair_kinds(table: Table, source: int, target: int) -> list[str]:
    """Whether two columns of ids name one kind of node, two kinds, or possibly either.

    Shared values suggest one kind. But two kinds, such as users and films, share values too if each
    is numbered from 1. Then the headings decide.
    """
    if end_columns(table.header or ()):
        return ["edges"]
    if not kinship(table, source, target):
        return ["edges"] if table.distinct(source) or table.distinct(target) else ["two-mode"]
    nameless = max(len(table.keys[source]), len(table.keys[target])) < 2
    if nameless and _numbered_apart(table, source, target):
        return ["two-mode", "edges"]
    a, b = (re.sub(r"(id|\d+)$", "", key(table.names[j])) for j in (source, target))
    alike = SequenceMatcher(None, a, b).find_longest_match().size >= SHARED_STEM
    alike = alike or a == b or any(map(headings.RELATIVE.search, (a, b)))
    return ["edges"] if alike or not is_numeric(table.sample(source)) else ["two-mode", "edges"]


def _numbered_apart(table: Table, source: int, target: int) -> bool:
    """Whether two nameless columns of numbers look like users and films, each counted from 1."""
    columns = [table.texts[table.counts(j) > 0] for j in (source, target)]
    whole = all(text.isdecimal() for texts in columns for text in texts[:GLANCE_ROWS])
    if len(table) < FEWEST_RATINGS or not whole or table.distinct(source) or table.distinct(target):
        return False
    # User 7 may well rate film 7, while few graphs join a node to itself.
    loops = bool((table.cells[:, source] == table.cells[:, target]).any())
    fewer, more = sorted(map(len, columns))
    # If the lesser id always comes first, the columns hold unequally many ids for that reason
    # alone.
    top = table.texts[table.cells[:GLANCE_ROWS, [source, target]]].tolist()
    sorted_ends = len({(len(a), a) < (len(b), b) for a, b in top if a != b}) < 2
    nested = kinship(table, source, target) * more > NESTED_IDS * fewer
    unequal = more > UNEQUAL_SIDES * fewer and nested and not sorted_ends
    if table.width < 3 or not is_rating(table, target + 1 if target + 1 < table.width else 0):
        return loops and unequal
    timed = table.width == 4 and all(map(CLOCK_TIME.fullmatch, table.sample(3)))
    return loops or unequal or timed


def is_rating(table: Table, j: int) -> bool:
    """Whether the column holds a few whole or half stars."""
    if not 2 < table.variety(j) <= 2 * MOST_STARS:
        return False
    values = np.array([number(text, "point") for text in table.texts[table.counts(j) > 0]])
    return bool(((values >= 0) & (values <= MOST_STARS) & (values % 0.5 == 0)).all())


def _pairs_beside_a_measure(table: Table) -> tuple[int, int] | None:
    """The two columns of ids, if a rating or a weight stands before them or between them."""
    if table.width not in (3, 4):
        return None
    for measure, pair in ((0, (1, 2)), (1, (0, 2))):
        if not (table.keys[measure] in headings.RATINGS or is_rating(table, measure)):
            continue
        if any(table.distinct(j) or has_fractions(table.sample(j)) for j in pair):
            continue
        # Each true pair is rated once, while an id and a rating come together again and again.
        once = (
            len(table) >= FEWEST_RATINGS and _repeats(table, (0, 1)) and not _repeats(table, pair)
        )
        if once or table.keys[measure] in headings.WEIGHTS or has_fractions(table.sample(measure)):
            return pair
    return None


def _repeats(table: Table, pair: tuple[int, int]) -> bool:
    """Whether a good share of the rows repeat an earlier row's values in these two columns."""
    top = table.cells[:SAMPLE_ROWS, pair]
    return len(np.unique(top, axis=0)) < DISTINCT_ROWS * len(top)


def is_coded(table: Table) -> bool:
    """Whether the right half of a wide table holds only a few different values, as votes do."""
    later = right_half(table)
    if table.width <= MOST_ROLES or not repeats_few_codes(later):
        return False
    return not any(
        has_fractions([text])
        for text in table.texts[np.unique(later)]
        if spelled_vote(text) != "0.5"
    )


def table_shape(table: Table, kind: str, decisions: Decisions) -> str:
    """Whether a table of votes or of two modes is long, wide or transposed.

    A long table has a row for each vote or pair. A wide one has a row for each node, and a
    transposed one a column for each.
    """
    shapes = ("long", "wide", "transposed")[: 3 if kind == "votes" else 2]
    if (shape := decisions.offer("shape", shapes)) not in (*shapes, None):
        raise decisions.refuse("shape", "two modes have a row for each pair, or for each node")
    names = [name for name in table.keys[:GLANCE_COLUMNS] if name not in ("", "unnamed0")] or [""]
    keys = [name if name == "voteid" else re.sub("(?<=...)id$", "", name) for name in names]
    long = {*keys, *stated(decisions.given)} & {*headings.VOTES, "vote_column", "target_column"}
    if not shape and not long and (is_wide(table) or is_coded(table) or vote_columns(table)[1:]):
        # A column that names the items, near the start or at the end, means a row for each item.
        ends = {*range(table.width)[:4], table.width - 1}
        by_item = keys[0] in headings.ITEMS or any(
            table.keys[j].removesuffix("id") in headings.ITEMS and table.distinct(j) for j in ends
        )
        shape = shapes[-1] if by_item else "wide"
        # Rows are voters by convention, which is followed only if the user said that these are
        # votes.
        unsaid = kind == "votes" and (decisions.given.kind == AUTO or decisions.on_trial)
        if unsaid and not by_item and not {*keys} & {*headings.VOTERS, *headings.ITEMS, "party"}:
            raise decisions.ask("shape", "the voters may be its rows or its columns", shapes[1:])
    return decisions.settle("shape", shape or "long")


def likely_ends(table: Table) -> tuple[int, int]:
    """The two columns that most likely hold an edge's ends.

    In order of preference they are: those named as source and target; the only two named as ids;
    the two beside a rating; two that share values; and the first two after any index or layer.
    """
    start = int(is_index(table) or (table.width > 2 and key(table.names[0]) in headings.LAYERS))
    filled = [j for j in range(table.width)[start : start + MOST_ROLES] if table.cells[:, j].all()]
    worded = [j for j in filled if not is_numeric(table.sample(j))]
    pairs = [(start, start + 1), *combinations(worded, 2)]
    related = (pair for pair in pairs if kinship(table, *pair))
    ids = [
        j
        for j, name in enumerate(table.names[:5])
        if key(name).endswith("id") and not table.distinct(j)
    ]
    named = (ids[0], ids[1]) if len(ids) == 2 and table.width < 5 else None
    in_words = next((pair for pair in pairs[1:] if kinship(table, *pair)), None)
    rated = None if in_words else _pairs_beside_a_measure(table)
    return end_columns(table.header or ()) or named or rated or next(related, pairs[0])


def led_by_time(table: Table) -> bool:
    """Whether the first column may be a time or a layer, with the edge's ends in the next two."""
    named = end_columns(table.header or ()) or key(table.names[0]) in headings.LAYERS
    if table.header is None and table.width == 4 and _may_be_multiplex(table):
        return True
    if named or table.keys[0] in headings.WEIGHTS:
        return False
    if table.width < 3 or len(table) < 6 or is_index(table) or is_wide(table):
        return False
    if not is_numeric(table.sample(0)) or has_fractions(table.sample(2)):
        return False
    first, second = kinship(table, 0, 1), kinship(table, 1, 2)
    loops = [(table.cells[:, j] == table.cells[:, j + 1]).any() for j in (0, 1)]
    # Nobody meets themselves, while a weight or a time may equal an id by chance.
    return second > (CLOSELY_RELATED if loops[1] else RELATED) and (
        second > 2 * first or loops[0] > loops[1]
    )


def _may_be_multiplex(table: Table) -> bool:
    """Whether four nameless columns could be layer, node, node and weight.

    Nothing in the cells can confirm that, so it is true unless something rules it out.
    """
    first, second, third, last = map(table.sample, range(4))
    if table.distinct(0) or is_wide(table) or any(map(has_fractions, (first, second, third))):
        return False
    timed = all(map(CLOCK_TIME.fullmatch, last))
    return is_numeric(second) == is_numeric(third) and is_numeric(last) and not timed


def kinship(table: Table, a: int, b: int) -> float:
    """Of all the values in two columns, the share that occur in both."""
    in_a, in_b = table.counts(a)[1:] > 0, table.counts(b)[1:] > 0
    return int((in_a & in_b).sum()) / max(int((in_a | in_b).sum()), 1)


def is_wide(table: Table) -> bool:
    """Whether the columns are many things of one sort, such as items, and not an edge's roles."""
    worded = [j for j in range(table.width)[:GLANCE_COLUMNS] if not _numbers(table, j, j + 1)]
    # A wide table may have up to two columns of words: the rows' names, and a remark.
    if worded:
        return table.width > 2 * len(worded) <= 4 and any(map(table.distinct, worded))
    top = table.texts[table.cells[:GLANCE_ROWS, 1:GLANCE_COLUMNS]]
    binary = top.size > 6 and ({*top.flat} <= BINARY or (top == "0").mean() > SPARSE_CELLS)
    return table.width > MOST_ROLES or (table.width > 2 and binary)


def vote_columns(table: Table) -> list[int]:
    """Those of the first columns that hold votes in words, or Voteview's codes."""
    first = enumerate(table.names[:GLANCE_COLUMNS])
    return [j for j, name in first if name == "cast_code" or is_cast(table.sample(j))]


def _numbers(table: Table, start: int, stop: int) -> bool:
    """Whether each of these columns holds numbers or is empty."""
    return all(is_numeric([*table.sample(j), "0"]) for j in range(table.width)[start:stop])
