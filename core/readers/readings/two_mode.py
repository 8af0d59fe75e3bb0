"""Graphs whose edges join two kinds of node, such as people and their clubs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import InputError
from ..contents import Edges, numbered
from ..numerals import checked_weights, numeric_columns
from ..options import Decisions
from ..table import Table
from .draft import Draft
from .edges import edge_draft, whole_numbers
from .matrices import matrix_entries
from .roles import Roles, row_ids

SIDES = ("row", "column")
INCIDENCE = "the rows and the columns are two kinds of node, and the entries join them"


def two_mode_draft(
    edges: Edges, sides: tuple[str, str], meaning: str, decisions: Decisions
) -> Draft:
    """The draft of edges whose sources are one kind of node, and whose targets are another.

    If the two kinds share any id, every id gets the name of its side as a prefix.
    """
    n = len(edges.ids)
    on = np.array([np.bincount(end, minlength=n) > 0 for end in (edges.sources, edges.targets)])
    sides = sides if sides[0] != sides[1] else ("left", "right")
    side = on[1].astype(int)
    if on.all(axis=0).any():
        side, node = np.nonzero(on)
        position = (np.cumsum(on) - 1).reshape(2, n)
        ids = [
            f"{sides[s]} {edges.ids[k]}" for s, k in zip(side.tolist(), node.tolist(), strict=True)
        ]
        edges = replace(
            edges, ids=ids, sources=position[0, edges.sources], targets=position[1, edges.targets]
        )
    return _with_sides(edges, side, sides, meaning, decisions)


def incidence_draft(matrix: Any, first: int, decisions: Decisions) -> Draft:
    """The draft of an array whose rows and columns, numbered from `first`, are the two kinds."""
    rows, columns = (numbered(count, first) for count in matrix.shape)
    return _incidence(matrix_entries(matrix, first, decisions), rows, columns, decisions)


def tabulated_incidence(table: Table, decisions: Decisions) -> Draft:
    """The draft of a table whose rows are one kind of node, and whose columns are the other."""
    roles = Roles(table, decisions, ("source_column", "data_columns", "ignored_columns"))
    column = row_ids(roles, "source_column")
    ignored = {*roles.given_as(["ignored_columns"])}
    rows = numbered(len(table), 1) if column is None else whole_numbers(table.column(column))
    others = [j for j in range(table.width) if j != column and j not in ignored]
    # A column of cells such as "3 kg" counts as numbers, so that it is reported and not skipped.
    numeric = numeric_columns(table, lambda cell: cell.split()[0]) | ~table.cells.any(axis=0)
    kept = roles.take_data(j for j in others if numeric[j])
    if not kept:
        raise InputError("it has no columns of numbers.", "shape")
    if unused := [table.title(j) for j in sorted({*others} - {*kept})]:
        decisions.note_list("Columns that were not used", unused)
    names = [roles.names[j] for j in kept] if table.header else numbered(len(kept), 1)
    weights = checked_weights(table, kept, decisions, 0.0)
    i, j = np.nonzero(weights)
    return _incidence((i, j, weights[i, j]), rows, names, decisions)


def _incidence(
    entries: tuple[np.ndarray, ...],
    rows: Sequence[str],
    columns: Sequence[str],
    decisions: Decisions,
) -> Draft:
    ids, (i, j, weights) = [*rows, *columns], entries
    side = np.repeat([0, 1], [len(rows), len(columns)])
    if len(set(ids)) < len(ids):
        ids = [f"{SIDES[s]} {name}" for s, name in zip(side.tolist(), ids, strict=True)]
    return _with_sides(Edges(ids, i, j + len(rows), weights), side, SIDES, INCIDENCE, decisions)


def _with_sides(
    edges: Edges, side: np.ndarray, sides: tuple[str, str], meaning: str, decisions: Decisions
) -> Draft:
    sizes = np.bincount(side, minlength=2)
    both = " and ".join(
        f"{size:,} of {name!r:.40}" for size, name in zip(sizes, sides, strict=True)
    )
    decisions.notes.append(f"There are two kinds of node: {both}.")
    return replace(edge_draft(edges, meaning, decisions), sides=[sides[s] for s in side.tolist()])
