"""Which column plays which role."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .. import headings
from ..numerals import has_fractions, is_numeric
from ..options import (
    AUTO,
    EDGE_ROLES,
    LISTED_ROLES,
    NONE,
    SEVERAL,
    VOTE_ROLES,
    Decisions,
    Options,
    listed,
)
from ..table import GLANCE_COLUMNS, GLANCE_ROWS, Table, key
from .kinds import is_rating, kinship, led_by_time, likely_ends, pair_kinds
from .margins import counts_rows, is_index
from .times import CLOCK_TIME, layer_widths

# With more different values than these, a column of times holds moments and not periods.
MOST_PERIODS = 100
MOST_SPARSE_PERIODS = 20  # if few rows share each value, or the values go in large steps
FEWEST_MOMENTS = 6  # fewer different values are layers, and are not offered as times
LARGE_STEP = 6  # such as a sensor's 20 seconds; periods are counted in smaller steps
LATEST_YEAR = 9999
DISTINCT_CONTACTS = 0.8  # in a log of contacts, a smaller share of the rows are different pairs
MOST_OFFERED_WEIGHTS = 4


class EdgeColumns(NamedTuple):
    """The positions of the columns in a list of pairs, with None for a role that has none."""

    source: int
    target: int
    weight: int | None
    layer: int | None
    time: int | None


class Roles:
    """Gives a table's columns their roles: the user's choices first, then the automatic ones."""

    def __init__(
        self, table: Table, decisions: Decisions, options: Sequence[str], main: bool = True
    ) -> None:
        """`options` name the roles. The card shows those of the `main` table only."""
        self.table, self.decisions = table, decisions
        self.names, self.keys = table.names, table.keys
        self.filled: list[int] = np.flatnonzero(table.cells.any(axis=0)).tolist()
        self.index = [0] if is_index(table) else []
        self.recorded = decisions.roles if main else {}
        if main:
            decisions.role_options = tuple(options)
        given = {}
        for option in options:
            needed = option in ("source_column", "target_column", *VOTE_ROLES)
            given[option] = decisions.offer(option, self.names + (() if needed else (NONE,)))
        # For each option, all the columns that it names; `column` has the first of them.
        self.several = {option: self._find_all(option, v) for option, v in given.items() if v}
        self.column = {option: next(iter(own), None) for option, own in self.several.items()}
        self.recorded |= {self.names[j]: o for o, own in self.several.items() for j in own}

    def _find_all(self, option: str, value: str) -> list[int]:
        """The columns that an option's value names."""
        values = listed(value) if option in SEVERAL and value not in self.names else [value]
        found = dict.fromkeys(self._find(option, each) for each in values)
        return [j for j in found if j is not None]

    def _find(self, option: str, value: str) -> int | None:
        """The column with this heading or number, or None for "none"."""
        if value in self.names:
            return self.names.index(value)
        if value.lower() == NONE and NONE in self.decisions.choices[option]:
            return None
        if key(value) and key(value) in self.keys:
            return self.keys.index(key(value))
        if re.fullmatch("[0-9]{1,6}", value) and 1 <= int(value) <= self.table.width:
            return int(value) - 1
        raise self.decisions.refuse(option, f"there is no column {value!r:.40}")

    def given_as(self, options: Iterable[str]) -> list[int]:
        """The columns that were given any of these roles."""
        return [j for option in options for j in self.several.get(option, ())]

    def free(self) -> list[int]:
        """The columns that hold something and have no role yet."""
        taken = {*self.column.values(), *self.given_as(self.several)}
        return [j for j in self.filled if j not in taken]

    def named(self, words: Sequence[str], *suffixes: str) -> list[int]:
        """The free columns headed by these words, with or without a suffix, in the words' order."""
        names = dict.fromkeys(word + suffix for word in words for suffix in ("", *suffixes))
        rank = {name: k for k, name in enumerate(names)}
        found = (j for j in self.free() if self.keys[j] in rank)
        return sorted(found, key=lambda j: rank[self.keys[j]])

    def assign(self, option: str, candidates: Sequence[int]) -> int | None:
        """Give a role to the column that the user chose, or else to the first candidate."""
        barred = {*self.given_as(LISTED_ROLES)}
        j = self.column.setdefault(option, next((j for j in candidates if j not in barred), None))
        self.decisions.settle(option, NONE if j is None else self.names[j])
        if j is not None:
            self.recorded[self.names[j]] = option
        return j

    def take_data(self, likely: Iterable[int]) -> list[int]:
        """The columns of votes or features: the likely ones, and those that the user adds."""
        columns = self.several["data_columns"] = sorted({*likely, *self.given_as(["data_columns"])})
        self.recorded |= {self.names[j]: "data_columns" for j in columns}
        return columns


def edge_columns(table: Table, kind: str, decisions: Decisions, declared: bool) -> EdgeColumns:
    """The roles in a list of pairs.

    `declared` says that it comes from a graph format, where only a column's name can give it a
    role.
    """
    roles = Roles(
        table, decisions, (*EDGE_ROLES, *["time_column"] * (kind == "contacts"), "ignored_columns")
    )
    ends, time = _ends(roles, kind), None
    if decisions.given.kind == AUTO and kind == "edges":
        if len(kinds := pair_kinds(table, *ends)) > 1:
            raise decisions.ask("kind", "its two columns of ids may number different things", kinds)
        decisions.settle("kind", kinds[0])
    moments = [j for j in roles.free()[:GLANCE_COLUMNS] if _holds_moments(roles, j, ends)]
    if kind == "contacts":
        unnamed = roles.free() if table.header is None else []
        time = roles.assign("time_column", moments + roles.named(headings.CLOCKS) + unnamed)
    periods = [j for j in roles.named(headings.LAYERS) if not declared or table.cells[:, j].all()]
    weights = roles.named(headings.WEIGHTS) or [
        j for j in roles.free() if "weight" in roles.keys[j]
    ]
    if not (weights or declared or kind == "contacts" or "weight_column" in roles.column):
        weights = _unnamed_weights(roles, ends, roles.index + periods + moments)
    # A list that has weights, such as KONECT's, is read without asking about an unnamed column of
    # times.
    complete = (
        roles.assign("weight_column", weights) is not None or decisions.given.weight_column != AUTO
    )
    doubted = [j for j in moments if j in roles.free() and (j in periods or not complete)]
    if doubted and kind == "edges" and "layer_column" not in roles.column:
        option = "layer_column" if doubted[0] in periods else "weight_column"
        ways = [*_contacts(roles, doubted[0]), {option: NONE}, {option: roles.names[doubted[0]]}]
        # A layer for each timestamp is never offered.
        fine = roles.keys[doubted[0]] in headings.CLOCKS
        raise decisions.ask(
            option, f"{table.title(doubted[0])} may hold times", ways[:-1] if fine else ways
        )
    periods = [j for j in periods if j in roles.free() and j not in moments and kind != "contacts"]
    return EdgeColumns(
        *ends, roles.column["weight_column"], roles.assign("layer_column", periods), time
    )


def _ends(roles: Roles, kind: str) -> tuple[int, int]:
    """The columns of the source and the target."""
    table, likely = roles.table, likely_ends(roles.table)
    if "source_column" not in roles.column and kind != "two-mode" and led_by_time(table):
        likely = 1, 2
        if kind == "edges" and 0 not in roles.column.values():
            doubt = "column 1 may hold times, layers or weights"
            raise roles.decisions.ask("source_column", doubt, _after_a_first_column(roles))
    free = [j for j in roles.free() if j not in roles.index]
    free = [j for j in likely if j not in roles.given_as(["ignored_columns"])] + free
    source = roles.assign("source_column", [j for j in free if j not in roles.column.values()])
    target = roles.assign(
        "target_column",
        [j for j in sorted(free, key=lambda j: j != likely[1]) if j not in roles.column.values()],
    )
    if source is None or target is None or source == target:
        raise roles.decisions.refuse("target_column", "an edge needs two different columns")
    return source, target


def _after_a_first_column(roles: Roles) -> list[Options]:
    """The readings of a table whose pairs may be in its second and third columns."""
    table, names = roles.table, roles.names
    few = table.variety(0) <= MOST_PERIODS and table.width == 4
    ways: list[Options] = [{"layer_column": names[0]}] * (
        few or not _holds_moments(roles, 0, (1, 2))
    )
    if is_numeric(table.sample(0)):
        ways += [] if few and table.variety(0) < FEWEST_MOMENTS else _contacts(roles, 0)
        ways += [{"kind": "two-mode", "weight_column": names[0]}] * is_rating(table, 0)
    ways = [{"source_column": names[1], "target_column": names[2]} | way for way in ways]
    if kinship(table, 0, 1):
        ways.append({"source_column": names[0]})
        if table.width == 4 and table.header is None:
            ways.append(ways[-1] | {"layer_column": names[2], "weight_column": names[3]})
    return ways


def _contacts(roles: Roles, time: int) -> list[Options]:
    """The readings of the table as contacts at these times: summed whole, or in layers."""
    summed = {"kind": "contacts", "time_column": roles.names[time]}
    return [summed, *(summed | {"layer_width": w} for w in layer_widths(roles.table, time)[:2])]


def _holds_moments(roles: Roles, j: int, ends: tuple[int, int]) -> bool:
    """Whether column j holds times, or other values, that are too many for a layer each."""
    table, name, values = roles.table, roles.keys[j], roles.table.sample(j)
    if name not in headings.WEIGHTS and values and all(map(CLOCK_TIME.fullmatch, values)):
        return name in headings.CLOCKS or name not in headings.LAYERS
    if not name and j < ends[0] and is_rating(table, j):
        return False
    whole = [int(text) for text in values if re.fullmatch("[0-9]{1,18}", text)] or [0]
    if name not in headings.LAYERS and (name or j > ends[0]):
        # A column with no heading holds times if it is in order and the same pairs keep coming
        # back.
        pairs = np.unique(table.cells[: len(whole), ends], axis=0)
        again = len(pairs) < DISTINCT_CONTACTS * len(whole)
        return not name and len({*whole}) >= FEWEST_MOMENTS and whole == sorted(whole) and again
    fine = len({*values}) > max(MOST_SPARSE_PERIODS, len(values) / 3)
    fine = fine or (has_fractions(values) and name != "layer")
    # Large numbers are moments, unless they are months or days such as 202401 or 20240131.
    large = max(whole) > LATEST_YEAR and not re.fullmatch(r"(19|20)\d{4}(\d\d)?", str(max(whole)))
    stepped = np.gcd.reduce(np.diff(whole)) >= LARGE_STEP
    ticks = table.variety(j) > (MOST_SPARSE_PERIODS if stepped else MOST_PERIODS)
    return fine or ((large or ticks) and name in ("", *headings.CLOCKS))


def _unnamed_weights(roles: Roles, ends: tuple[int, int], others: list[int]) -> list[int]:
    """The columns that may be the weights, in a table where none is named so.

    The columns `others` have other uses. A `Doubt` is raised if the choice is unclear.
    """
    table, decisions, bare = roles.table, roles.decisions, roles.table.header is None
    rest = [
        j for j in roles.free() if j not in others and roles.keys[j] not in headings.BOOKKEEPING
    ]
    measures = [
        j for j in rest[:GLANCE_COLUMNS] if re.search(r"\d", "".join(table.sample(j)[:GLANCE_ROWS]))
    ]
    numeric = [j for j in measures if is_numeric(table.sample(j))]
    # A third column of names means an adjacency list, or names that were cut at a space.
    spilled = bare and rest and not numeric and not table.cells[:, rest[0]].all()
    if spilled or (bare and rest and not numeric and kinship(table, ends[1], rest[0])):
        place = table.place(int(np.argmax(table.cells[:, rest[0]] > 0)))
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
    raise decisions.ask(
        "weight_column", doubt, [*(roles.names[j] for j in numeric[:MOST_OFFERED_WEIGHTS]), NONE]
    )


def row_ids(roles: Roles, option: str = "id_column") -> int | None:
    """Assign the column that names the rows of a wide table, if it has one."""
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
