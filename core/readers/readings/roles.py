"""Which column plays which role."""

import re
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from .. import headings
from ..numerals import has_fractions, is_numeric
from ..options import AUTO, EDGE_ROLES, NONE, VOTE_ROLES, Decisions, Options
from ..table import Table, key
from .kinds import kinship, led_by_time, likely_ends, pair_kinds, vote_columns
from .margins import counts_rows, is_index
from .times import CLOCK_TIME, layer_widths

MOST_PERIODS = 100  # past this, times are moments


class EdgeColumns(NamedTuple):
    source: int
    target: int
    weight: int | None
    layer: int | None
    time: int | None


class Roles:
    """Gives a table's columns their roles: the user's choices first, then the automatic ones."""

    def __init__(self, table: Table, decisions: Decisions, options: Sequence[str]) -> None:
        self.table, self.decisions, self.names = table, decisions, table.names
        self.keys = [key(name) for name in table.header or [""] * table.width]
        self.filled: list[int] = np.flatnonzero(table.cells.any(axis=0)).tolist()
        self.index = [0] if is_index(table) else []
        given = {}
        for option in options:
            needed = option in ("source_column", "target_column", *VOTE_ROLES)
            given[option] = decisions.offer(option, self.names + (() if needed else (NONE,)))
        self.column = {option: self._find(option, v) for option, v in given.items() if v}

    def _find(self, option: str, value: str) -> int | None:
        if value in self.names:
            return self.names.index(value)
        if value.lower() == NONE and NONE in self.decisions.choices[option]:
            return None
        if key(value) and key(value) in self.keys:
            return self.keys.index(key(value))
        if re.fullmatch("[0-9]{1,6}", value) and 1 <= int(value) <= self.table.width:
            return int(value) - 1
        raise self.decisions.refuse(option, f"there is no column {value!r:.40}")

    def free(self) -> list[int]:
        """The columns that hold something and have no role yet."""
        taken = set(self.column.values())
        return [j for j in self.filled if j not in taken]

    def named(self, words: Iterable[str], suffix: str = "") -> list[int]:
        free = self.free()
        return [j for word in words for j in free if self.keys[j] in (word, word + suffix)]

    def assign(self, option: str, candidates: Sequence[int]) -> int | None:
        """The user's column for this role, or else the first candidate."""
        j = self.column.setdefault(option, candidates[0] if candidates else None)
        self.decisions.settle(option, NONE if j is None else self.names[j])
        return j


def edge_columns(table: Table, kind: str, decisions: Decisions, declared: bool) -> EdgeColumns:
    """The roles in a list of pairs. A graph format has `declared` its ends, and names the rest."""
    roles = Roles(table, decisions, EDGE_ROLES + ("time_column",) * (kind == "contacts"))
    ends, time = _ends(roles, kind), None
    if decisions.given.kind == AUTO and kind == "edges":
        if len(kinds := pair_kinds(table, *ends)) > 1:
            raise decisions.ask("kind", "its two columns of ids may number different things", kinds)
        decisions.settle("kind", kinds[0])
    moments = [j for j in roles.free()[:9] if _holds_moments(roles, j, ends)]
    if kind == "contacts":
        unnamed = roles.free() if table.header is None else []
        time = roles.assign("time_column", moments + roles.named(headings.CLOCKS) + unnamed)
    periods = [j for j in roles.named(headings.LAYERS) if not declared or table.cells[:, j].all()]
    weights = roles.named(headings.WEIGHTS) or [
        j for j in roles.free() if "weight" in roles.keys[j]
    ]
    if not (weights or declared or kind == "contacts" or "weight_column" in roles.column):
        weights = _unnamed_weights(roles, ends, roles.index + periods + moments)
    # A list with weights, such as KONECT's, is complete without its unnamed times.
    complete = (
        roles.assign("weight_column", weights) is not None or decisions.given.weight_column != AUTO
    )
    doubted = [j for j in moments if j in roles.free() and (j in periods or not complete)]
    if doubted and kind == "edges" and "layer_column" not in roles.column:
        option = "layer_column" if doubted[0] in periods else "weight_column"
        ways = [*_contacts(roles, doubted[0]), {option: NONE}, {option: roles.names[doubted[0]]}]
        fine = roles.keys[doubted[0]] in headings.CLOCKS  # never a layer for each timestamp
        raise decisions.ask(
            option, f"{table.title(doubted[0])} may hold times", ways[:-1] if fine else ways
        )
    periods = [j for j in periods if j in roles.free() and j not in moments and kind != "contacts"]
    return EdgeColumns(
        *ends, roles.column["weight_column"], roles.assign("layer_column", periods), time
    )


def _ends(roles: Roles, kind: str) -> tuple[int, int]:
    table, names, likely = roles.table, roles.names, likely_ends(roles.table)
    if "source_column" not in roles.column and kind != "two-mode" and led_by_time(table):
        likely, later = (1, 2), {"source_column": names[1], "target_column": names[2]}
        if kind == "edges" and 0 not in roles.column.values():
            layered = [] if _holds_moments(roles, 0, likely) else [{"layer_column": names[0]}]
            ways = [later | way for way in layered + _contacts(roles, 0)]
            ways += [{"source_column": names[0]}] * bool(kinship(table, 0, 1))
            raise roles.decisions.ask("source_column", "column 1 may hold times or layers", ways)
    free = [
        j for j in dict.fromkeys([*likely, *roles.free()]) if j in likely or j not in roles.index
    ]
    source = roles.assign("source_column", [j for j in free if j not in roles.column.values()])
    target = roles.assign(
        "target_column", [j for j in (likely[1], *free) if j not in roles.column.values()]
    )
    if source is None or target is None or source == target:
        raise roles.decisions.refuse("target_column", "an edge needs two different columns")
    return source, target


def _contacts(roles: Roles, time: int) -> list[Options]:
    summed = {"kind": "contacts", "time_column": roles.names[time]}
    return [summed, *(summed | {"layer_width": w} for w in layer_widths(roles.table, time)[:2])]


def _holds_moments(roles: Roles, j: int, ends: tuple[int, int]) -> bool:
    """Whether the column holds times, or other values, that are too fine to be a layer each."""
    table, name, values = roles.table, roles.keys[j], roles.table.sample(j)
    if name not in headings.WEIGHTS and values and all(map(CLOCK_TIME.fullmatch, values)):
        return name in headings.CLOCKS or name not in headings.LAYERS
    whole = [int(text) for text in values if re.fullmatch("[0-9]{1,18}", text)] or [0]
    if name not in headings.LAYERS and (name or j > ends[0]):
        # Unnamed times are in order, while the same pairs come back.
        again = len(np.unique(table.cells[: len(whole), ends], axis=0)) < 0.8 * len(whole)
        return not name and len({*whole}) > 5 and whole == sorted(whole) and again
    fine = len({*values}) > max(20, len(values) / 3) or (has_fractions(values) and name != "layer")
    # Periods are counted one by one, or are years, months and days such as 20240131.
    large = max(whole) > 9999 and not re.fullmatch(r"(19|20)\d{4}(\d\d)?", str(max(whole)))
    ticks = table.variety(j) > (20 if np.gcd.reduce(np.diff(whole)) > 5 else MOST_PERIODS)
    return fine or ((large or ticks) and name in ("", *headings.CLOCKS))


def _unnamed_weights(roles: Roles, ends: tuple[int, int], others: list[int]) -> list[int]:
    table, decisions, bare = roles.table, roles.decisions, roles.table.header is None
    rest = [
        j for j in roles.free() if j not in others and roles.keys[j] not in headings.BOOKKEEPING
    ]
    measures = [j for j in rest[:50] if any(c.isdigit() for c in "".join(table.sample(j)[:50]))]
    numeric = [j for j in measures if is_numeric(table.sample(j))]
    spilled = bare and rest and not numeric and not table.cells[:, rest[0]].all()
    if spilled or (bare and rest and not numeric and kinship(table, ends[1], rest[0])):
        place = table.place(int(np.argmax(table.cells[:, rest[0]] > 0)))  # or a name with a space
        ways = [{"kind": "adjacency-list"}, NONE]
        raise decisions.ask(
            "weight_column", f"{place} has more than two names, or one with a space", ways
        )
    if bare and numeric[:1] != measures[:1]:
        doubt = f"{table.title(measures[0])} is not all numbers"
    elif not bare and (
        numeric[1:] or (numeric and len(table) > 4 and counts_rows(table, numeric[0]))
    ):
        doubt = "it is unclear which column has the weights, if any"
    else:
        if numeric and not bare:
            decisions.notes.append(
                f"The column {table.title(numeric[0])} was taken as the weights."
            )
        return numeric
    raise decisions.ask("weight_column", doubt, [*(roles.names[j] for j in numeric[:4]), NONE])


def ballot_columns(roles: Roles) -> list[int]:
    """The voter, item and vote of a long table. Just three may go by their order."""
    table, decisions = roles.table, roles.decisions
    roles.assign(
        "vote_column", roles.named(headings.VOTES) + vote_columns(table) + roles.free()[::-1]
    )
    for option, words in headings.BALLOTS.items():
        if found := roles.named(words, "id"):
            roles.assign(option, found)
    free = [j for j in roles.free() if j not in roles.index][:4]
    lacking = [option for option in VOTE_ROLES if option not in roles.column]
    if lacking and len(free) > len(lacking):
        # Most wrong choices have someone vote twice on an item, and so are not offered.
        options = [*lacking, *({"layer_column"} - roles.column.keys())]
        fewest = min(free, key=table.variety)  # only that column could be the period
        orders = [each for each in permutations(free, len(options)) if each[-1] == fewest]
        orders += permutations(free, len(lacking))
        ways = [
            dict(zip(options, map(roles.names.__getitem__, order), strict=False))
            for order in orders
        ]
        raise decisions.ask(lacking[0], "it is unclear who votes on what", ways)
    columns = {
        roles.assign(option, [j for j in free if j in roles.free()]): 0 for option in VOTE_ROLES
    }
    if len(found := [j for j in columns if j is not None]) < 3:
        raise decisions.refuse("vote_column", "votes need three columns: voter, item and vote")
    return found


def row_ids(roles: Roles, option: str = "id_column") -> int | None:
    """The column that names the rows of a wide table."""
    table = roles.table
    first = range(table.width)[: 1 if option == "id_column" else None]
    worded = [j for j in first if table.distinct(j) and not is_numeric(table.sample(j))]
    candidates = [
        *roles.named(headings.IDS),
        *worded,
        *roles.named(headings.LABELS[1:]),
        *roles.index,
    ]
    unique = [j for j in candidates if table.distinct(j) and not has_fractions(table.sample(j))]
    if (column := roles.assign(option, unique)) is not None and not table.distinct(column):
        raise roles.decisions.refuse(option, "each row needs an id of its own")
    return column
