"""Tables of votes as graphs of agreement, with a layer for each period."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ... import limits
from ...counting import counted
from ...errors import InputError
from ...origins import ABSTAINED, NAY, YEA, Features
from ...progress import report
from ..numerals import MISSING
from ..options import NONE, Decisions
from ..table import GLANCE_COLUMNS, Table
from .agreement import (
    DEFAULT_EPS,
    MINORITY,
    agreement,
    contested_items,
    placeable_voters,
    unanimous_items,
)
from .draft import Draft
from .edges import note_doubtful_ids
from .layers import Copies, copied
from .observations import NEIGHBOURS, point_draft
from .vote_tables import Ballots, Coded, long_ballots, wide_ballots

MINORITY_CHOICES = (0.0, 0.01, MINORITY, 0.05, 0.1, 0.2)
MIN_VOTES_CHOICES = (1, 5, 10, 25, 50)
MOST_NAMED = 100  # voters, in a note
# A column describes the voters if on this share of the ballots it has its voter's usual value.
STEADY = 0.9


@dataclass(frozen=True, eq=False)
class Period:
    """The votes that count in one period, as (voters, items)."""

    name: str
    votes: np.ndarray
    seats: np.ndarray  # each voter's position among the copies
    items: np.ndarray  # each item's position among the ballots' items


def vote_draft(table: Table, shape: str, decisions: Decisions) -> Draft:
    long = shape == "long"
    ballots = long_ballots(table, decisions) if long else wide_ballots(table, shape, decisions)
    ballots = replace(ballots, voters=_respelled_voters(ballots, decisions))
    if not ballots.votes.any():
        raise decisions.refuse("yea", "it has no yeas or nays")
    names, layers = ballots.periods or ([""], np.zeros(len(ballots.votes), int))
    copies, seat = copied(ballots.voters[1], names, layers)
    periods = _periods(table, ballots, copies, seat, decisions)
    kept = np.concatenate([period.seats for period in periods])
    people, nodes = np.unique(copies.nodes[kept], return_inverse=True)
    layers = np.repeat(np.arange(len(periods)), [len(period.seats) for period in periods])
    copies, layered = Copies(nodes, layers, [period.name for period in periods]), len(names) > 1
    ids = [ballots.voters[0][k] for k in people]
    note_doubtful_ids(ids, decisions)
    if lost := len(names) - len(periods):
        decisions.notes.append(f"{counted(lost, 'period', 'has', 'have')} no such item: left out.")
    listed = [(k, period.name) for period in periods for k in period.items.tolist()]
    items = [ballots.items[0][k] + f" ({name})" * layered for k, name in listed]
    keys = [(*ballots.keys.row(k), name) for k, name in listed]
    values = sparse.block_diag([sparse.csr_array(period.votes) for period in periods], "csr")
    size = counted(len(ids), "voter") + f" in {counted(len(periods), 'period')}" * layered
    unused = ", ".join(f"{code.text:.20}" for code in decisions.codes if code.side == NONE)
    meaning = ballots.meaning + f"; an absence is {unused:.60}" * bool(unused)
    draft = Draft(
        ids,
        lambda _: sparse.block_diag([agreement(period.votes) for period in periods], "csr"),
        lambda: f"{size} and {counted(len(items), 'contested item')}: {meaning}",
        features=Features(items, values, votes=True),
    )
    if not layered and decisions.given.neighbours:
        sides = (periods[0].votes == YEA) * 1.0 - (periods[0].votes == NAY)
        decisions.imply({"standardize": "no"})
        decisions.notes.append(
            "In place of agreement, voters are points: 1 a yea, -1 a nay, else 0."
        )
        draft = point_draft(sides, ids, items, True, decisions)
    else:
        _require_few_pairs(periods, layered, decisions)
    return replace(
        draft,
        copies=copies if layered else None,
        nodes=_voter_table(table, ballots, seat, kept, ids, copies, decisions),
        items=Table.of_rows(keys, header=(*ballots.keys.names, decisions.resolved.layer_column)),
        default_eps=DEFAULT_EPS,
    )


def _require_few_pairs(periods: Sequence[Period], layered: bool, decisions: Decisions) -> None:
    if (pairs := sum(len(period.seats) ** 2 for period in periods) // 2) > limits.BUILT_EDGES:
        doubt = f"it has {pairs:,} pairs of voters; the limit is {limits.BUILT_EDGES:,}"
        if layered:
            raise InputError(f"{doubt}. Raise min_votes, or keep fewer periods.", "min_votes")
        doubt += ". Each voter can be joined to only the nearest"
        raise decisions.ask("neighbours", doubt, [NEIGHBOURS])


def _respelled_voters(ballots: Ballots, decisions: Decisions) -> Coded:
    """The voters, with names that differ only in case or a final point merged into one.

    Two such names stay apart if both vote on the same item.
    """
    names, voter = ballots.voters
    spellings = defaultdict(list)
    for k in np.argsort(-np.bincount(voter, minlength=len(names)), kind="stable").tolist():
        spellings[names[k].casefold().removesuffix(".")].append(k)
    alike = [own for own in spellings.values() if own[1:]][:MOST_NAMED]
    if not alike:
        return ballots.voters
    same, merged = np.arange(len(names)), []
    item = ballots.items[1] + len(ballots.items[0]) * (ballots.periods or ("", 0))[1]
    for usual, *others in alike:
        for other in others:
            if not np.isin(item[voter == other], item[voter == usual]).any():
                same[other] = usual
                merged.append(f"{names[other]!r:.40} as {names[usual]!r:.40}")
    if merged:
        decisions.note_list("Read as one voter", merged)
    return names, same[voter]


def _periods(
    table: Table, ballots: Ballots, copies: Copies, seat: np.ndarray, decisions: Decisions
) -> list[Period]:
    """In each period, the contested items and the voters who cast enough votes on them."""
    abstentions = bool((ballots.votes == ABSTAINED).any())
    minority = decisions.choose("minority", MINORITY_CHOICES, 0.0 if abstentions else MINORITY)
    min_votes = decisions.offer("min_votes", MIN_VOTES_CHOICES)
    layers = copies.layers[seat].astype(np.min_scalar_type(len(copies.names)))
    by_period = np.split(np.argsort(layers, kind="stable"), np.cumsum(np.bincount(layers))[:-1])
    periods, unplaced, held = [], defaultdict(list), 0
    for done, (name, own) in enumerate(zip(copies.names, by_period, strict=False)):
        report("Counting votes", done / len(by_period))
        if not len(own):
            continue
        votes, first, items = _roll_calls(table, ballots, seat[own], own, decisions)
        contested = contested_items(votes, minority) & ~(unanimous_items(votes) & abstentions)
        votes, held = votes[:, contested], held + len(items)
        turnout = np.count_nonzero(votes, axis=1)
        voters = turnout >= min_votes if min_votes else placeable_voters(votes)
        for k in copies.nodes[first + np.flatnonzero(~voters & (turnout > 0))]:
            unplaced[ballots.voters[0][k]].append(name)
        if voters.sum() > 1:
            seats = first + np.flatnonzero(voters)
            periods.append(Period(name, votes[voters], seats, items[contested]))
    sides = ((p.votes == side).sum(axis=0) for p in periods for side in (YEA, NAY, ABSTAINED))
    if not any(counts.max() > 1 for counts in sides):
        fault = "no two voters are left who agree: lower minority or min_votes."
        raise InputError(fault, "minority")
    rule = f"with {minority:.0%} or more on the losing side."
    decisions.notes.append(
        f"Weights are the share of agreement on {sum(len(p.items) for p in periods):,} of "
        f"{counted(held, 'item')}: those "
        + ("that were not unanimous." if abstentions and not minority else rule)
        + " An abstention is half a disagreement with a yea or a nay." * abstentions
    )
    if unplaced:
        decisions.notes.append(f"Left out, with too few votes to place: {_named(unplaced)}.")
    return periods


def _named(periods_of: Mapping[str, Sequence[str]]) -> str:
    """The voters' names for a note, each with the periods that it is about."""
    names = [
        f"{voter:.60}" + f" ({', '.join(own):.60})" * any(own) for voter, own in periods_of.items()
    ]
    more = len(names) - MOST_NAMED
    return "; ".join(names[:MOST_NAMED]) + f"; and {more:,} more" * (more > 0)


def _roll_calls(
    table: Table, ballots: Ballots, seats: np.ndarray, own: np.ndarray, decisions: Decisions
) -> tuple[np.ndarray, int, np.ndarray]:
    """One period's votes as (voters, items), the seat of its first voter, and its items.

    `own` are the period's ballots, and `seats` their voters' positions among the copies.
    """
    import pandas as pd

    columns, items = pd.factorize(ballots.items[1][own])
    first, cast = int(seats.min()), ballots.votes[own]
    shape = int(seats.max()) - first + 1, len(items)
    limits.require_within(shape[0] * shape[1], limits.TABLE_CELLS, "cells of voters by items")
    votes = np.zeros(shape, np.int8)
    votes[seats - first, columns] = cast
    if len(twice := own[votes[seats - first, columns] != cast]):
        voter, item = (names[codes[twice[0]]] for names, codes in (ballots.voters, ballots.items))
        doubt = (
            f"{table.place(ballots.rows[twice[0]])} has one of two unlike votes by {voter!r:.40} "
            f"on {item!r:.40}. If items are numbered afresh, give the item more columns, or set "
            "layer_column"
        )
        raise decisions.ask("item_column", doubt, ballots.remedies)
    return votes, first, items


def _voter_table(
    table: Table,
    ballots: Ballots,
    seat: np.ndarray,
    kept: np.ndarray,
    ids: Sequence[str],
    copies: Copies,
    decisions: Decisions,
) -> Table | None:
    """A node table of the columns, such as party, that stay the same for a voter in a period."""
    columns = {}
    for j in [*ballots.described, *ballots.others[:GLANCE_COLUMNS]]:
        usual, share = _usual_values(table.texts, table.cells[ballots.rows, j], seat)
        if j in ballots.described or (share >= STEADY and len({*usual[kept]} - {""}) > 1):
            columns[table.names[j]] = usual[kept]
            decisions.roles[table.names[j]] = "attribute_columns"
    if not columns:
        return None
    start = np.array(ids, object)[copies.nodes], np.array(copies.names, object)[copies.layers]
    header = ("id", decisions.resolved.layer_column, *columns)
    block = np.column_stack([*start, *columns.values()])
    return Table.of_blocks([block], header=header, unit="voter")


def _usual_values(
    texts: np.ndarray, cells: np.ndarray, seat: np.ndarray
) -> tuple[np.ndarray, float]:
    """Each seat's commonest value, and the share of filled cells that hold it. Case is ignored."""
    import pandas as pd

    position, codes = pd.factorize(cells)
    order = np.argsort(-np.bincount(position), kind="stable")
    spelling: dict[str, int] = {}  # the commonest one
    same = np.empty(len(codes), int)
    for k, text in zip(order.tolist(), texts[codes[order]], strict=True):
        same[k] = spelling.setdefault(text.casefold(), k)
    # "NA" may be Namibia, and "None" a party. Such a value gets a tiny weight, so that it wins only
    # if the voter has no other.
    doubtful = np.isin(same, [spelling[word] for word in MISSING & spelling.keys()])
    weights = np.where(doubtful, 1e-9 * (codes > 0), 1)[position]
    counts = sparse.csr_array((weights, (seat, same[position])), (seat.max() + 1, len(codes)))
    most = counts.max(axis=1).toarray().ravel()
    rows = np.repeat(np.arange(len(most)), np.diff(counts.indptr))
    best = (counts.data == most[rows]) & (counts.data > 0)
    usual = np.full(len(most), "", object)
    usual[rows[best]] = texts[codes[counts.indices[best]]]
    return usual, float(most.sum() / max(weights.sum(), 1))
