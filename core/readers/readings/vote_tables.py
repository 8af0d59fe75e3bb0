"""Who voted how on what, from a table with a row for each vote, each voter or each item."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from .. import headings
from ..contents import numbered
from ..formats.roll_calls import CAST_CODES
from ..numerals import MISSING, is_numeric, spelled_vote
from ..options import VOTE_ROLES, Decisions, Options, as_list
from ..table import GLANCE_COLUMNS, GLANCE_ROWS, Table
from .codes import KNOWN, cast_votes, given_codes
from .edges import coded
from .kinds import vote_columns
from .roles import Roles

PRESIDENTS = range(99_869, 100_000)  # Voteview lists their positions among the members' votes
DIGITS = {*"0123456789", "-1", "-9", "0.5"}
OF_VOTERS = ("label_column", "group_column", "attribute_columns")

Coded = tuple[Sequence[str], np.ndarray]  # names, and each ballot's position among them


@dataclass(frozen=True, eq=False)
class Ballots:
    """Ballot k is on row `rows[k]` of the table, and `votes[k]` is its vote, or 0 for none."""

    voters: Coded
    items: Coded
    periods: Coded | None
    votes: np.ndarray
    rows: np.ndarray
    meaning: str
    keys: Table  # a row for each item, whose cells together name it
    described: Sequence[int] = ()  # columns that the user said describe the voters
    others: Sequence[int] = ()  # columns that may do so
    # Options to offer if someone seems to vote twice on an item.
    remedies: Sequence[Options] = ()


def long_ballots(table: Table, decisions: Decisions) -> Ballots:
    """The ballots of a table with a row for each vote."""
    options = (*VOTE_ROLES, "layer_column", *OF_VOTERS, "ignored_columns")
    roles = Roles(table, decisions, options)
    voter, item, vote = _ballot_columns(roles)
    period = roles.assign("layer_column", [])
    parts = _item_parts(roles, item, period)
    if voteview := roles.keys[vote] == "castcode":
        decisions.imply(CAST_CODES)
    votes, voters = cast_votes(table, [vote], decisions)[:, 0], coded(table, voter, "voter")
    if voteview:
        ids = (int(name[:9]) if name.isdecimal() else 0 for name in voters[0])
        votes[np.array([number in PRESIDENTS for number in ids])[voters[1]]] = 0
    keys, items = _item_keys(table, parts)
    on = " and ".join(map(table.title, parts))
    meaning = f"{table.title(voter)} votes {table.title(vote)} on {on}"
    meaning += "" if period is None else f", with a layer for each value of {table.title(period)}"
    periods = None if period is None else coded(table, period, "period")
    spare = [roles.names[j] for j in sorted(roles.free()[:GLANCE_COLUMNS], key=table.variety)[:3]]
    remedies: list[Options] = [{"item_column": as_list([*keys.names, name])} for name in spare]
    remedies += [{"layer_column": name} for name in spare if period is None]
    return Ballots(
        voters, items, periods, votes, np.arange(len(table)), meaning, keys,
        roles.given_as(OF_VOTERS), roles.free(), remedies,
    )  # fmt: skip


def _ballot_columns(roles: Roles) -> list[int]:
    """The columns of the voter, the item and the vote.

    Headings are tried first. The vote is otherwise the column with the fewest different values. If
    just enough columns are left and they come before the vote, they are taken in the order voter,
    item.
    """
    table, decisions = roles.table, roles.decisions
    fewest = sorted(roles.free()[:GLANCE_COLUMNS], key=lambda j: (table.variety(j), -j))
    cast = [j for j in vote_columns(table) if j in roles.free()]
    named = [j for j in roles.named(headings.VOTES) if not cast or j in cast]
    vote = roles.assign("vote_column", named + cast + [j for j in fewest if table.variety(j) > 1])
    for option, words in headings.BALLOTS.items():
        if found := roles.named(words, "id", "name"):
            roles.assign(option, found)
    free = [j for j in roles.free() if j not in roles.index][:4]
    lacking = [option for option in VOTE_ROLES if option not in roles.column]
    in_order = len(lacking) < 2 or ((vote or 0) > max(free, default=0) and not decisions.on_trial)
    if lacking and len(free) >= len(lacking) and (len(free) > len(lacking) or not in_order):
        # Most wrong choices have someone vote twice on an item, and so are not offered.
        orders = [*permutations(free, len(lacking))]
        ways = [dict(zip(lacking, (roles.names[j] for j in o), strict=True)) for o in orders]
        if "layer_column" not in roles.column:
            period = min(free, key=table.variety)
            layered = {"layer_column": roles.names[period]}
            others = [way for way, o in zip(ways, orders, strict=True) if period not in o]
            ways = [each for way in others for each in (way | layered, way)] + ways
        raise decisions.ask(lacking[0], "it is unclear who votes on what", ways)
    columns = [
        roles.assign(option, [j for j in free if j in roles.free()]) for option in VOTE_ROLES
    ]
    if len({*columns} - {None}) < 3:
        option = VOTE_ROLES[columns.index(None)] if None in columns else "vote_column"
        raise decisions.refuse(option, "votes need three columns: voter, item and vote")
    return [j for j in columns if j is not None]


def _item_parts(roles: Roles, item: int, period: int | None) -> list[int]:
    """The columns that together name an item.

    A column such as chamber or session is added if the item's own column does not determine it,
    since roll calls are then numbered afresh in each.
    """
    import pandas as pd

    table, parts = roles.table, roles.several.get("item_column", [item])
    for j in roles.named((*headings.CHAMBERS, *headings.PERIODS), "id", "name", "code"):
        known = table.cells[:, parts if period is None else [*parts, period]]
        items = (
            pd.MultiIndex.from_arrays(known.T).factorize()[0] if known.shape[1] > 1 else known[:, 0]
        )
        if not table.follows(j, items):
            parts = [*parts, j]
    roles.several["item_column"] = parts
    roles.recorded |= {roles.names[j]: "item_column" for j in parts}
    roles.decisions.settle("item_column", as_list([roles.names[j] for j in parts]))
    return parts


def _item_keys(table: Table, parts: Sequence[int]) -> tuple[Table, Coded]:
    """A table with a row for each item, and the items' names with the item of each row.

    An item is a combination of values in the columns `parts`.
    """
    import pandas as pd

    items, columns = np.zeros(len(table), np.int64), []
    for j in parts:
        names, codes = coded(table, j, "item" if j == parts[0] else table.title(j))
        if j != parts[0]:  # "House" and "house" are one chamber
            folded = pd.factorize(np.array([name.casefold() for name in names], object))[0]
            codes = np.unique(folded, return_index=True)[1][folded][codes]
        items = pd.factorize(items * len(names) + codes)[0]
        columns.append((np.array(names, object), codes))
    first = np.zeros(items.max() + 1, int)
    first[items] = np.arange(len(items))
    block = np.column_stack([names[codes[first]] for names, codes in columns])
    nouns = [table.names[j] if table.header else "item" for j in parts]
    titles = [
        ", ".join(f"{noun} {v}" if v.isdecimal() else v for noun, v in zip(nouns, row, strict=True))
        for row in block.tolist()
    ]
    return Table.of_blocks([block], header=tuple(table.names[j] for j in parts)), (titles, items)


def wide_ballots(table: Table, shape: str, decisions: Decisions) -> Ballots:
    """The ballots of a table whose rows are voters and whose columns are items, or the reverse."""
    option = "voter_column" if shape == "wide" else "item_column"
    own = OF_VOTERS if shape == "wide" else ()
    roles = Roles(
        table, decisions, (option, "data_columns", "layer_column", *own, "ignored_columns")
    )
    period = roles.assign("layer_column", roles.named(headings.PERIODS))
    columns = roles.take_data(_columns_of_votes(roles))
    # With periods, the same voter or item has a row in each, so its name need not be unique.
    column = roles.assign(option, _naming_columns(roles, shape, repeating=period is not None))
    if not columns:
        raise decisions.refuse("shape", "no column holds votes")
    votes = cast_votes(table, columns, decisions)
    i, j = np.nonzero(votes)
    names = [roles.names[k] for k in columns]
    periods = None if period is None else coded(table, period, "period")
    periods = periods and (periods[0], periods[1][i])
    rows: Coded = numbered(len(table), 1), np.arange(len(table))
    if others := [table.title(k) for k in roles.free() if k not in roles.index]:
        decisions.note_list("Columns that hold no votes", others)
    if shape == "transposed":
        keys = Table.of_rows([(name,) for name in rows[0]], header=("item",))
        if column is not None:
            keys, rows = _item_keys(table, _item_parts(roles, column, period))
        meaning = "each column votes on the rows"
        return Ballots((names, j), (rows[0], rows[1][i]), periods, votes[i, j], i, meaning, keys)
    if column is not None:
        rows = coded(table, column, "name")
    keys = Table.of_blocks([np.array(names, object)[:, None]], header=("item",))
    return Ballots(
        (rows[0], rows[1][i]), (names, j), periods, votes[i, j], i, "each row votes on the columns",
        keys, roles.given_as(own), [k for k in roles.free() if k not in roles.index],
    )  # fmt: skip


def _naming_columns(roles: Roles, shape: str, repeating: bool) -> list[int]:
    """Among the columns without votes, those that could name the rows, the likeliest first."""
    table, words = roles.table, headings.VOTERS if shape == "wide" else headings.ITEMS
    free = [j for j in roles.free()[:GLANCE_COLUMNS] if table.cells[:, j].all()]
    ids = [j for j in free if roles.keys[j].endswith("id")]
    worded = [j for j in free if not is_numeric(table.sample(j))]
    ranked = [*roles.named(words, "id"), *roles.named(headings.IDS), *ids, *worded, *free]
    ranked = [j for j in ranked if j in free]
    ranked.sort(key=lambda j: j in roles.index and is_numeric(table.sample(j)))
    return [j for j in ranked if repeating or table.distinct(j)]


def _columns_of_votes(roles: Roles) -> list[int]:
    """The columns of votes in words or, if there are none, of codes that most columns share."""
    table, free = roles.table, np.array(roles.free(), int)
    cells = table.cells[:GLANCE_ROWS, free]
    words = {code: spelled_vote(table.texts[code]) for code in np.unique(cells).tolist()}

    def among(vocabulary: set[str] | frozenset[str]) -> np.ndarray:
        return np.isin(cells, [code for code, word in words.items() if word in vocabulary])

    def mostly(held: np.ndarray) -> np.ndarray:
        return 2 * (held & (cells > 0)).sum(axis=0) > np.count_nonzero(cells, axis=0)

    holds = mostly(among(KNOWN.union(*given_codes(roles.decisions).values())))
    # Without a yea in words, the votes are codes: values that over a third of the columns have.
    if not among(headings.YEAS)[:, holds].any():
        ordered = np.sort(cells, axis=0)
        columns_with = np.bincount(ordered[np.diff(ordered, axis=0, prepend=-1) > 0])
        shared = columns_with[cells] > max(len(free) / 3, 1)
        holds |= mostly(shared) | among(MISSING | DIGITS).all(axis=0)
    columns = free[holds].tolist()
    if columns and len(table) > 3 and table.distinct(columns[0]) and columns[0] == free[0]:
        # The first column holds ids, which passed for codes because they are single digits.
        del columns[0]
    return _without_traits(roles, columns)


def _without_traits(roles: Roles, columns: list[int]) -> list[int]:
    """The columns, less those that describe the voters but look like votes, as a 0/1 party does."""
    traits = {*roles.named((*headings.TRAITS, *headings.IDS, *headings.VOTERS), "id", "code")}
    # Beside V1, V2, V3 and so on, a column with a plain word for its name is something else.
    plain = {j for j in columns if roles.keys[j] and not re.search(r"\d", roles.keys[j])}
    if roles.table.header and 3 * len(plain) < len(columns) > 4:
        traits |= plain
    return [j for j in columns if j not in traits]
