"""Tables of votes, long or wide, as graphs of agreement with a layer for each period."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ... import limits
from ...counting import counted
from ...errors import InputError
from ...origins import ABSTAINED, NAY, YEA, Features
from ...progress import report
from ..contents import numbered
from ..headings import ABSTENTIONS, NAYS, PERIODS, VOTERS, YEAS
from ..numerals import MISSING, VOTE_WORDS
from ..options import NONE, VOTE_ROLES, Decisions
from ..table import Table
from .agreement import (
    DEFAULT_EPS,
    MINORITY,
    VOTE_OF_CAST_CODE,
    agreement,
    contested_items,
    placeable_voters,
    unanimous_items,
)
from .draft import Draft
from .edges import coded, note_doubtful_ids
from .layers import Copies, copied
from .roles import Roles, ballot_columns, row_ids

PRESIDENTS = range(99_869, 100_000)  # Voteview lists their positions among the members' votes
CAST_CODES = {
    side: ",".join(map(str, np.flatnonzero(sign == VOTE_OF_CAST_CODE)))
    for side, sign in (("yea", 1), ("nay", -1))
}
NUMBERED = (
    {"yea": "1", "nay": "2"},
    {"yea": "1", "nay": "3"},
    CAST_CODES,
    {"yea": "1", "nay": "0"},
)
JUDGED_ROWS = 200
KNOWN = VOTE_WORDS | {"true", "false"}

Coded = tuple[Sequence[str], np.ndarray]  # names, and each ballot's position among them


@dataclass(frozen=True, eq=False)
class Ballots:
    """Ballot k is on row `rows[k]` of the table, and `votes[k]` is 1, -1 or 0."""

    voters: Coded
    items: Coded
    periods: Coded | None
    votes: np.ndarray
    rows: np.ndarray
    meaning: str
    keys: Table  # a row for each item, whose cells together name it
    others: Sequence[int] = ()  # columns that may describe the voters


def vote_draft(table: Table, shape: str, decisions: Decisions) -> Draft:
    ballots = _long(table, decisions) if shape == "long" else _wide(table, shape, decisions)
    abstentions = bool((ballots.votes == ABSTAINED).any())
    shares = (0.0, 0.01, MINORITY, 0.05, 0.1, 0.2)
    minority = decisions.choose("minority", shares, 0.0 if abstentions else MINORITY)
    min_votes = decisions.offer("min_votes", (1, 5, 10, 25, 50))
    names, periods = ballots.periods or ([""], np.zeros(len(ballots.votes), int))
    if not ballots.votes.any():
        raise decisions.refuse("yea", "it has no yeas or nays")
    copies, seat = copied(ballots.voters[1], names, periods)
    order = np.argsort(copies.layers[seat].astype(np.min_scalar_type(len(names))), kind="stable")
    by_period = np.split(order, np.cumsum(np.bincount(copies.layers[seat]))[:-1])
    blocks: list[np.ndarray] = []
    seated, items, keys, unplaced, cast = [], [], [], [], 0
    for name, own in zip(copies.names, by_period, strict=True):
        report("Counting votes", len(blocks) / len(names))
        if not len(own):
            continue
        votes, first, listed = _roll_calls(table, ballots, seat[own], own)
        contested = contested_items(votes, minority) & ~(unanimous_items(votes) & abstentions)
        turnout = np.count_nonzero(votes[:, contested], axis=1)
        voters = turnout >= min_votes if min_votes else placeable_voters(votes[:, contested])
        where = f" ({name})" if len(names) > 1 else ""
        few = copies.nodes[first + np.flatnonzero(~voters & (turnout > 0))]
        unplaced += [ballots.voters[0][k] + where for k in few]
        cast += len(listed)
        if voters.sum() > 1:
            blocks.append(votes[voters][:, contested])
            seated.append(first + np.flatnonzero(voters))
            keys += [(*ballots.keys.row(k), name) for k in listed[contested]]
            items += [f"{ballots.items[0][k]}{where}" for k in listed[contested]]
    if not any((votes == side).sum(axis=0).max() > 1 for votes in blocks for side in (1, -1)):
        raise InputError(
            "no two voters are left who agree: lower minority or min_votes.", "minority"
        )
    limits.require_within(sum(len(votes) ** 2 for votes in blocks) // 2, limits.EDGES, "edges")
    kept = np.concatenate(seated)
    people, nodes = np.unique(copies.nodes[kept], return_inverse=True)
    present, layers = np.unique(copies.layers[kept], return_inverse=True)
    ids = [ballots.voters[0][k] for k in people]
    note_doubtful_ids(ids, decisions)
    copies = Copies(nodes, layers, [copies.names[k] for k in present])
    decisions.notes.append(
        f"Weights are the share of agreement on {len(items):,} of {counted(cast, 'item')}: those "
        + (
            "not unanimous."
            if abstentions and not minority
            else f"with {minority:.0%} or more on the losing side."
        )
        + " An abstention is half a disagreement with a yea or a nay." * abstentions
    )
    if unplaced:
        decisions.notes.append(f"Left out, with too few votes to place: {', '.join(unplaced)}.")
    if lost := len(names) - len(blocks):
        decisions.notes.append(f"{counted(lost, 'period', 'has', 'have')} no such item: left out.")
    size = counted(len(ids), "voter") + f" in {counted(len(blocks), 'period')}" * (len(names) > 1)
    return Draft(
        ids,
        lambda _: sparse.block_diag([agreement(votes) for votes in blocks], format="csr"),
        lambda: f"{size} and {counted(len(items), 'contested item')}: {ballots.meaning}",
        copies=copies if len(names) > 1 else None,
        nodes=_voter_table(table, ballots, seat, kept, ids, copies, decisions),
        features=Features(items, sparse.block_diag([*map(sparse.csr_array, blocks)], "csr"), True),
        items=Table.of_rows(keys, header=(*ballots.keys.names, decisions.resolved.layer_column)),
        default_eps=DEFAULT_EPS,
    )


def _roll_calls(
    table: Table, ballots: Ballots, seats: np.ndarray, own: np.ndarray
) -> tuple[np.ndarray, int, np.ndarray]:
    """One period's (voters, items) from the ballots `own`; its first seat; and its items."""
    import pandas as pd

    columns, items = pd.factorize(ballots.items[1][own])
    first, cast = int(seats.min()), ballots.votes[own]
    shape = int(seats.max()) - first + 1, len(items)
    limits.require_within(shape[0] * shape[1], limits.TABLE_CELLS, "cells of voters by items")
    votes = np.zeros(shape, np.int8)
    votes[seats - first, columns] = cast
    if len(twice := own[votes[seats - first, columns] != cast]):
        voter, item = (names[codes[twice[0]]] for names, codes in (ballots.voters, ballots.items))
        raise InputError(
            f"{table.place(ballots.rows[twice[0]])} has one of two unlike votes by {voter!r:.40} "
            f"on {item!r:.40}. If items are numbered afresh in each period, set layer_column.",
            "layer_column",
        )
    return votes, first, items


def _long(table: Table, decisions: Decisions) -> Ballots:
    roles = Roles(table, decisions, (*VOTE_ROLES, "layer_column"))
    (voter, item, vote), period = ballot_columns(roles), roles.assign("layer_column", [])
    if voteview := roles.keys[vote] == "castcode":
        decisions.imply(CAST_CODES)
    votes = _cast(table, [vote], decisions)[:, 0]
    voters, (names, items) = coded(table, voter, "voter"), coded(table, item, "item")
    keys = Table.of_rows([(name,) for name in names], header=(roles.names[item],))
    names = [
        f"{roles.names[item] if table.header else 'item'} {name}" if name.isdecimal() else name
        for name in names
    ]
    if voteview:
        presidents = np.array(
            [name.isdecimal() and int(name[:9]) in PRESIDENTS for name in voters[0]]
        )
        votes[presidents[voters[1]]] = 0
    for j in roles.named(["chamber"]):  # each numbers its own roll calls
        chambers, chamber = coded(table, j, "chamber")
        if len(chambers) == 2:
            rows = [(name, c) for c in chambers for name in keys.column(0)]
            keys = Table.of_rows(rows, header=(*keys.names, "chamber"))
            items, names = (
                items + len(names) * chamber,
                [f"{c} {n}" for c in chambers for n in names],
            )
    meaning = f"{table.title(voter)} votes {table.title(vote)} on {table.title(item)}"
    meaning += "" if period is None else f", with a layer for each value of {table.title(period)}"
    periods = None if period is None else coded(table, period, "period")
    return Ballots(
        voters, (names, items), periods, votes, np.arange(len(table)), meaning, keys, roles.free()
    )


def _wide(table: Table, shape: str, decisions: Decisions) -> Ballots:
    """Rows are voters and columns items; or, transposed, the reverse."""
    option = "voter_column" if shape == "wide" else "item_column"
    roles = Roles(table, decisions, (option, "layer_column"))
    period = roles.assign("layer_column", roles.named(PERIODS))
    if period is None and option not in roles.column:
        column = row_ids(roles, option)
    else:  # names come again in each period
        column = roles.assign(option, roles.named(VOTERS, "id") + roles.free())
    if not (columns := _item_columns(roles)):
        raise decisions.refuse("shape", "no column holds votes")
    votes = _cast(table, columns, decisions)
    i, j = np.nonzero(votes)
    names, codes = (
        (numbered(len(table), 1), np.arange(len(table)))
        if column is None
        else coded(table, column, "name")
    )
    down, across = (names, codes[i]), ([roles.names[k] for k in columns], j)
    periods = None if period is None else coded(table, period, "period")
    periods = periods and (periods[0], periods[1][i])
    keys = Table.of_rows(
        [(name,) for name in (down if shape == "transposed" else across)[0]], header=("item",)
    )
    if shape == "transposed":
        return Ballots(across, down, periods, votes[i, j], i, "each column votes on the rows", keys)
    others = sorted({*roles.free()} - {*columns})
    return Ballots(
        down, across, periods, votes[i, j], i, "each row votes on the columns", keys, others
    )


def _item_columns(roles: Roles) -> list[int]:
    """The columns of votes in words or, if there are none, of single digits."""
    given, free = roles.decisions.given, np.array(roles.free(), int)
    cells = roles.table.cells[:JUDGED_ROWS, free]
    words = {code: _spelled(roles.table.texts[code]) for code in np.unique(cells)}

    def among(vocabulary: Container[str]) -> np.ndarray:
        return np.isin(cells, [code for code, word in words.items() if word in vocabulary])

    known = among(KNOWN | _listed(given.yea) | _listed(given.nay)) & (cells > 0)
    worded = 2 * known.sum(axis=0) > np.count_nonzero(cells, axis=0)
    if among(YEAS)[:, worded].any():
        return free[worded].tolist()
    return free[worded | among({*MISSING, *"0123456789", "-1", "-9"}).all(axis=0)].tolist()


def _cast(table: Table, columns: Sequence[int], decisions: Decisions) -> np.ndarray:
    """The columns as 1, -1 and 0. Unless yeas and nays are both given, no value may be unknown."""
    cells = table.cells[:, columns]
    used = np.flatnonzero(np.bincount(cells.ravel()))
    spelled = [_spelled(text) for text in table.texts[used]]
    values = sorted(set(spelled) - MISSING)
    given = [decisions.offer(side, values[:30]) for side in ("yea", "nay")]
    yeas, nays = (
        _listed(given[0]) or {*YEAS, "1", "true"},
        _listed(given[1]) or {*NAYS, "false", "-1" if "-1" in values else "0"},
    )
    abstain = decisions.offer("abstain", (*values[:30], NONE))
    halves = (_listed(abstain) - {NONE} if abstain else ABSTENTIONS) - yeas - nays
    unknown = set() if all(given) else set(values) - halves - yeas - nays - KNOWN - {"0"}
    if unknown:
        row, column = np.argwhere(np.isin(cells, used[[word in unknown for word in spelled]]))[0]
        vote = table.texts[cells[row, column]]
        doubt = f"{table.place(row)} has the vote {vote!r:.40}, so both yea and nay must be set"
        known = {
            side: ",".join(w for w in values if w in own)
            for side, own in (("yea", yeas), ("nay", nays))
        }
        codings = (
            NUMBERED
            if all(w in "0123456789" for w in values)
            else [known] * all(known.values()) * (len(values) < 10)
        )
        raise decisions.ask("yea", doubt, codings)
    # What is given for one side is taken from the other's usual words.
    yeas, nays = (yeas if given[0] else yeas - nays), (nays if given[1] else nays - yeas)
    for side, own in (("yea", yeas), ("nay", nays)):
        if own.isdisjoint(values) or yeas & nays:
            raise decisions.refuse(side, "the votes need values for yea, and others for nay")
    sides = [
        [word for word in values if word in own]
        for own in (yeas, nays, {*values} - yeas - nays - halves)
    ]
    for side, words, stated in zip(("yea", "nay"), sides, given, strict=False):
        decisions.settle(side, stated or ",".join(words))
    yea, nay, neither = (", ".join(f"{word:.20}" for word in side[:9]) for side in sides)
    decisions.notes.append(f"Yea: {yea}. Nay: {nay}." + f" No vote: {neither}." * bool(neither))
    vote_of = np.zeros(len(table.texts), np.int8)
    vote_of[used] = [
        YEA if w in yeas else NAY if w in nays else ABSTAINED * (w in halves) for w in spelled
    ]
    return vote_of[cells]


def _spelled(text: str) -> str:
    return text.casefold().removesuffix(".0").removeprefix("+")


def _listed(values: str | None) -> set[str]:
    return {_spelled(value.strip()) for value in (values or "").split(",")} - {"", "auto"}


def _voter_table(
    table: Table,
    ballots: Ballots,
    seat: np.ndarray,
    kept: np.ndarray,
    ids: Sequence[str],
    copies: Copies,
    decisions: Decisions,
) -> Table | None:
    """The columns, such as party, that stay the same for a voter within a period."""
    own = table.columns(list(ballots.others[:30])).rows(ballots.rows)
    columns = [j for j in range(own.width) if own.variety(j) > 1 and own.follows(j, seat)]
    if not columns:
        return None
    row_of = np.zeros(seat.max() + 1, int)
    row_of[seat] = np.arange(len(seat))
    values = own.texts[own.cells[row_of[kept]][:, columns]].tolist()
    start = [(ids[k], copies.names[t]) for k, t in zip(copies.nodes, copies.layers, strict=True)]
    header = (
        "id",
        decisions.resolved.layer_column,
        *(table.names[ballots.others[j]] for j in columns),
    )
    rows = [(*a, *b) for a, b in zip(start, values, strict=True)]
    return Table.of_rows(rows, header=header, unit="voter")
