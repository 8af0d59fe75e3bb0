"""Which kinds of data a table could hold. One that fits is read; several are offered."""

import re
from difflib import SequenceMatcher
from itertools import combinations

import numpy as np

from ...errors import InputError
from .. import headings
from ..headings import end_columns, names_both_ends
from ..numerals import has_fractions, is_cast, is_numeric, number, spelled_vote
from ..options import AUTO, Decisions, stated
from ..table import SAMPLE_ROWS, Table, key
from .margins import is_index, names_column, square
from .times import CLOCK_TIME

RECTANGULAR = ["two-mode", "observations", "votes", "correlations"]
MOST_CODES = 10  # in a table whose cells may be votes
MOST_STARS = 10  # of a rating


def table_kind(table: Table, decisions: Decisions) -> str:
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
    header = table.header or ()
    # Two or three numbered edges, as R and pandas write them, have a matrix's names too.
    if (names := names_column(table)) and (
        len(table) > 3 or not is_numeric(table.sample(names[0]))
    ):
        return ["matrix"]
    if end_columns(header) and (names_both_ends(header) or table.width < 6):
        return ["edges"]
    keys, cast = {*table.keys}, vote_columns(table)
    keys |= {name.removesuffix("id") for name in keys}
    long = cast and keys & {*headings.VOTERS} and keys & {*headings.ITEMS}
    return ["votes"] if long or len(cast) > max(2, 0.6 * min(table.width, 30)) else []


def _by_symmetry(table: Table) -> list[str]:
    rows, bare = len(table), table.header is None
    start = int(is_index(table) or (bare and not is_numeric(table.sample(0))))
    if rows != table.width - start or rows < 2 or not _numbers(table, start, start + 2):
        return []
    values = square(table.columns(slice(start, None)))
    symmetric, hollow = np.array_equal(values, values.T, True), not values.diagonal().any()
    measured = (values[:, :2] % 1 > 0).any()
    plain = hollow or (rows > 4 and bare and not start)
    if (symmetric and (hollow or measured)) or (rows > 3 and (symmetric or plain)):
        return ["matrix"]
    return ["matrix", "edges", *RECTANGULAR] if rows > 3 - symmetric or hollow or measured else []


def _by_columns(table: Table) -> list[str]:
    ends, bare = likely_ends(table), table.header is None
    width, related = table.width - ends[0], kinship(table, *ends)
    numeric = any(is_numeric(table.sample(j)) for j in ends)
    if led_by_time(table):
        return ["edges"]
    if _pairs_beside_a_measure(table) and not (related and not numeric):
        return ["two-mode", "edges", "observations"]
    if is_coded(table) and len(table) > 2:
        binary = {*table.texts[np.unique(table.cells[:50, -3:])]} <= {"", "0", "1"}
        return ["matrix", *RECTANGULAR] if binary else ["matrix", "votes", *RECTANGULAR]
    if any(has_fractions(table.sample(j)) for j in ends):
        # Ids such as 0704.0001, or a matrix that lost a row or a column, would pass for features.
        lost = abs(len(table) - width) < 2 or not square(table).diagonal().any()
        named = table.width > 3 and not {*table.names}.isdisjoint(table.sample(0))
        unclear = (
            (lost or (related > 1 / 3 and width < 4))
            if bare
            else named or key(table.names[0]) == "source"
        )
        return ["observations", "matrix", "edges", "two-mode"] if unclear else ["observations"]
    if bare and len(np.unique(np.count_nonzero(table.cells, axis=1))) > 2:
        return ["adjacency-list", "edges", "matrix"]
    if is_wide(table) and (numeric or not related):
        return ["matrix", *RECTANGULAR]
    if vote_columns(table) and (numeric or not related):
        return ["votes", "edges"]
    recurring = related > 0 or not table.distinct(ends[0])
    if bare and numeric:  # KONECT's fourth column is a time
        listed = width < 4 or (width == 4 and recurring and _numbers(table, 0, 2))
    elif numeric:
        measures = {key(table.names[j]) for j in ends} & {*headings.WEIGHTS, "x", "y"}
        listed = width < 4 and not measures and (recurring or width == 2)
    else:
        listed = width < 4 or recurring
    return ["edges"] if listed else ["two-mode", "edges", "observations", "votes"]


def pair_kinds(table: Table, source: int, target: int) -> list[str]:
    """Whether two columns name nodes of one kind or of two, each perhaps numbered from 1."""
    if end_columns(table.header or ()):
        return ["edges"]
    if not kinship(table, source, target):
        return ["edges"] if table.distinct(source) or table.distinct(target) else ["two-mode"]
    nameless = max(len(table.keys[source]), len(table.keys[target])) < 2
    if nameless and _numbered_apart(table, source, target):
        return ["two-mode", "edges"]
    a, b = (re.sub(r"(id|\d+)$", "", key(table.names[j])) for j in (source, target))
    alike = SequenceMatcher(None, a, b).find_longest_match().size > 3
    alike = alike or a == b or any(map(headings.RELATIVE.search, (a, b)))
    return ["edges"] if alike or not is_numeric(table.sample(source)) else ["two-mode", "edges"]


def _numbered_apart(table: Table, source: int, target: int) -> bool:
    """Whether two nameless columns of numbers look like users and films, each counted from 1."""
    columns = [table.texts[table.counts(j) > 0] for j in (source, target)]
    whole = all(text.isdecimal() and len(text) < 19 for texts in columns for text in texts[:200])
    if len(table) < 8 or not whole or table.distinct(source) or table.distinct(target):
        return False
    # User 7 may well rate film 7, while few graphs join a node to itself.
    loops = bool((table.cells[:, source] == table.cells[:, target]).any())
    fewer, more = sorted(map(len, columns))
    # A list with the lesser id always first has columns of unequal length for that reason alone.
    top = table.texts[table.cells[:200, [source, target]]].tolist()
    sorted_ends = len({(len(a), a) < (len(b), b) for a, b in top if a != b}) < 2
    nested = kinship(table, source, target) * more > 0.8 * fewer
    unequal = more > 1.25 * fewer and nested and not sorted_ends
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
    """Two columns of ids that come again, if a rating or a weight stands before one of them."""
    if table.width not in (3, 4) or len(table) < 3 or end_columns(table.header or ()):
        return None
    for measure, pair in ((0, (1, 2)), (1, (0, 2))):
        named = table.keys[measure] in headings.RATINGS
        if not (named or is_rating(table, measure)):
            continue
        if any(table.distinct(j) or has_fractions(table.sample(j)) for j in pair):
            continue
        # Where a pair has one rating, the first two columns repeat and the pair does not.
        once = len(table) > 7 and _repeats(table, (0, 1)) and not _repeats(table, pair)
        named = named or table.keys[measure] in headings.WEIGHTS
        if named or once or has_fractions(table.sample(measure)):
            return pair
    return None


def _repeats(table: Table, pair: tuple[int, int]) -> bool:
    top = table.cells[:SAMPLE_ROWS, pair]
    return len(np.unique(top, axis=0)) < 0.9 * len(top)


def is_coded(table: Table) -> bool:
    """Whether a wide table's later columns all draw on the same few values."""
    later = table.cells[:200, table.width // 2 :][:, :200]
    codes = np.unique(later)
    if table.width < 7 or len(codes) > MOST_CODES or later.size <= 3 * len(codes):
        return False
    return not any(
        has_fractions([text]) for text in table.texts[codes] if spelled_vote(text) != "0.5"
    )


def table_shape(table: Table, kind: str, decisions: Decisions) -> str:
    """Whether a table of votes or of two modes is long, wide or transposed."""
    shapes = ("long", "wide", "transposed")[: 3 if kind == "votes" else 2]
    if (shape := decisions.offer("shape", shapes)) not in (*shapes, None):
        raise decisions.refuse("shape", "two modes have a row for each pair, or for each node")
    names = [name for name in table.keys[:30] if name not in ("", "unnamed0")] or [""]
    keys = [name if name == "voteid" else re.sub("(?<=...)id$", "", name) for name in names]
    long = {*keys, *stated(decisions.given)} & {*headings.VOTES, "vote_column", "target_column"}
    if not shape and not long and (is_wide(table) or is_coded(table) or vote_columns(table)[1:]):
        ends = {*range(table.width)[:4], table.width - 1}
        by_item = keys[0] in headings.ITEMS or any(
            table.keys[j].removesuffix("id") in headings.ITEMS and table.distinct(j) for j in ends
        )
        shape = shapes[-1] if by_item and kind == "votes" else "wide"
        unsaid = kind == "votes" and (decisions.given.kind == AUTO or decisions.on_trial)
        if unsaid and not by_item and not {*keys} & {*headings.VOTERS, *headings.ITEMS, "party"}:
            raise decisions.ask("shape", "the voters may be its rows or its columns", shapes[1:])
    return decisions.settle("shape", shape or "long")


def likely_ends(table: Table) -> tuple[int, int]:
    """The columns named as the ends; or two columns of text that share values; or the first two."""
    start = int(is_index(table) or (table.width > 2 and key(table.names[0]) in headings.LAYERS))
    filled = [j for j in range(table.width)[start : start + 6] if table.cells[:, j].all()]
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
    """Whether the second and third columns look more like an edge's ends than the first two."""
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
    return second > (0.75 if loops[1] else 0.25) and (second > 2 * first or loops[0] > loops[1])


def _may_be_multiplex(table: Table) -> bool:
    """Whether four nameless columns could be layer, node, node and weight. Nothing rules it in."""
    first, second, third, last = map(table.sample, range(4))
    if table.distinct(0) or is_wide(table) or any(map(has_fractions, (first, second, third))):
        return False
    timed = all(map(CLOCK_TIME.fullmatch, last))
    return is_numeric(second) == is_numeric(third) and is_numeric(last) and not timed


def kinship(table: Table, a: int, b: int) -> float:
    """The share of two columns' values that both have."""
    in_a, in_b = table.counts(a)[1:] > 0, table.counts(b)[1:] > 0
    return int((in_a & in_b).sum()) / max(int((in_a | in_b).sum()), 1)


def is_wide(table: Table) -> bool:
    """Whether the columns are items, under which each row has a number, and not roles."""
    worded = [j for j in range(table.width)[:30] if not _numbers(table, j, j + 1)]
    if worded:  # the rows' names, and perhaps a remark
        return table.width > 2 * len(worded) <= 4 and any(map(table.distinct, worded))
    top = table.texts[table.cells[:200, 1:30]]
    binary = top.size > 6 and ({*top.flat} <= {"", "0", "1"} or (top == "0").mean() > 0.4)
    return table.width > 6 or (table.width > 2 and binary)


def vote_columns(table: Table) -> list[int]:
    """Among the first columns, those with yeas or nays in words, or with Voteview's codes."""
    first = enumerate(table.names[:30])
    return [j for j, name in first if name == "cast_code" or is_cast(table.sample(j))]


def _numbers(table: Table, start: int, stop: int) -> bool:
    return all(is_numeric([*table.sample(j), "0"]) for j in range(table.width)[start:stop])
