"""Which column plays which role."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from ..headings import BOOKKEEPING, LAYERS, WEIGHTS
from ..numerals import has_fractions, is_numeric
from ..options import EDGE_ROLES, NONE, Decisions
from ..table import Table, key
from .kinds import likely_ends
from .margins import is_index


class Roles:
    """Gives a table's columns their roles: the user's choices first, then the automatic ones."""

    def __init__(self, table: Table, decisions: Decisions, options: Sequence[str]) -> None:
        self.table, self.decisions, self.names = table, decisions, table.names
        self.keys = [key(name) for name in table.header or [""] * table.width]
        self.filled: list[int] = np.flatnonzero(table.cells.any(axis=0)).tolist()
        given = {}
        for option in options:
            needed = option in ("source_column", "target_column")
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
        raise self.decisions.ask(option, f"there is no column {value!r:.40}")

    def free(self) -> list[int]:
        """The columns that hold something and have no role yet."""
        taken = set(self.column.values())
        return [j for j in self.filled if j not in taken]

    def named(self, words: Iterable[str]) -> list[int]:
        free = self.free()
        return [j for word in words for j in free if self.keys[j] == word]

    def assign(self, option: str, candidates: Sequence[int]) -> int | None:
        """The user's column for this role, or else the first candidate."""
        j = self.column.setdefault(option, candidates[0] if candidates else None)
        self.decisions.settle(option, NONE if j is None else self.names[j])
        return j


def edge_roles(
    table: Table, decisions: Decisions, guess_weight: bool = True
) -> tuple[int, int, int | None, int | None]:
    """The source, target, weight and layer columns."""
    roles = Roles(table, decisions, EDGE_ROLES)
    likely = likely_ends(table)
    index = [0] if is_index(table) and 0 not in likely else []
    if table.header is None and table.width == 4 and "source_column" not in roles.column:
        counts = [np.count_nonzero(np.bincount(column)) for column in table.cells.T]
        if 3 * counts[0] < min(counts[1:3]) and not has_fractions(table.sample(2)):
            raise decisions.ask("source_column", "the first column may hold layers and not nodes")
    ends = []
    for option, preferred in zip(EDGE_ROLES, likely, strict=False):
        taken = roles.column.values()
        free = [j for j in (preferred, *likely, *roles.free()) if j not in (*taken, *index)]
        if (j := roles.assign(option, free)) is None or j in ends:
            raise decisions.ask(option, "an edge list needs two different columns of nodes")
        ends.append(j)

    layers = [j for j in roles.named(LAYERS) if guess_weight or table.cells[:, j].all()]
    weights = roles.named(WEIGHTS) or [j for j in roles.free() if "weight" in roles.keys[j]]
    rest = [
        j for j in roles.free() if j not in (*index, *layers) and roles.keys[j] not in BOOKKEEPING
    ]
    if not weights and guess_weight and "weight_column" not in roles.column:
        weights = _unnamed_weights(roles, rest)
    weight = roles.assign("weight_column", weights)
    layers = [j for j in layers if j != weight]
    if layers and "layer_column" not in roles.column:
        values = table.sample(layers[0])
        sparse_layers = len(set(values)) > max(20, len(values) / 3)
        if sparse_layers or (has_fractions(values) and roles.keys[layers[0]] != "layer"):
            doubt = f"the values of {roles.names[layers[0]]!r:.40} may not be meant as layers"
            raise decisions.ask("layer_column", doubt)
    layer = roles.assign("layer_column", layers)
    if unused := [f"{roles.names[j]:.40}" for j in rest if j not in (weight, layer)]:
        decisions.notes.append(f"Columns that were not used: {', '.join(unused[:10])}.")
    return ends[0], ends[1], weight, layer


def _unnamed_weights(roles: Roles, rest: list[int]) -> list[int]:
    table, decisions = roles.table, roles.decisions
    measures = [j for j in rest[:50] if any(c.isdigit() for c in "".join(table.sample(j)[:50]))]
    numeric = [j for j in measures if is_numeric(table.sample(j))]
    if table.header is None and measures and numeric[:1] != measures[:1]:
        raise decisions.ask("weight_column", f"{roles.names[measures[0]]} is not all numbers")
    if not numeric:
        spilled = table.header is None and rest and not table.cells[:, rest[0]].all()
        if spilled:  # such as by a name with the separator in it
            place = table.place(int(np.argmax(table.cells[:, rest[0]] > 0)))
            raise decisions.ask("weight_column", f"{place} has more cells than other lines")
        return []
    name = f"{roles.names[numeric[0]]!r:.40}"
    if len(numeric) > 1 and table.header is not None:
        raise decisions.ask("weight_column", "several columns could be the weights")
    if all(re.fullmatch(r"[89]\d{8}|1\d{9}(\d{3})?", text) for text in table.sample(numeric[0])):
        raise decisions.ask("weight_column", f"{name} may hold times and not weights")
    if table.header is not None:
        decisions.notes.append(f"The column {name} was taken as the weights.")
    return numeric
