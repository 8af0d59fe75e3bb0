"""Tables with a pair of nodes on each row: edges, contacts in time, and two-mode lists."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...counting import counted
from ...errors import InputError
from ..contents import Edges
from ..headings import BOOKKEEPING
from ..options import NONE, Decisions
from ..table import GLANCE_COLUMNS, Table, key
from .draft import Draft
from .edges import edge_draft, listed_edges
from .margins import is_index
from .roles import EdgeColumns, edge_columns
from .times import binned, layer_widths
from .two_mode import two_mode_draft


def pair_draft(
    table: Table, kind: str, decisions: Decisions, declared: Sequence[str] = ()
) -> Draft:
    """The draft of a table of pairs. `declared` are the nodes that a graph format listed."""
    columns = edge_columns(table, kind, decisions, bool(declared))
    edges = listed_edges(table, columns, decisions, declared)
    ends = table.title(columns.source), table.title(columns.target)
    details = "".join(
        f", {words} {table.title(j)}"
        for words, j in (
            ("weighted by", columns.weight),
            ("with a layer for each value of", columns.layer),
        )
        if j is not None
    )
    classes: tuple[int, ...] = ()
    if kind == "contacts":
        spare = [j for j, name in enumerate(table.names) if name not in decisions.roles]
        nodes, classes = _classes(table, spare, edges)
        edges, summed = _contacts(table, columns, edges, decisions)
        when = "" if columns.time is None else f" at the time in {table.title(columns.time)}"
        details += summed + (
            f"; {' and '.join(map(table.title, classes))} are their classes" if classes else ""
        )
        draft = edge_draft(edges, f"{ends[0]} and {ends[1]} meet{when}{details}", decisions)
        draft = replace(draft, nodes=nodes)
    elif decisions.resolved.kind == "two-mode":
        names = table.header or [""] * table.width
        sides = names[columns.source] or "left", names[columns.target] or "right"
        meaning = f"{ends[0]} and {ends[1]} are two kinds of node, kept apart{details}"
        draft = two_mode_draft(edges, sides, meaning, decisions)
    else:
        meaning = f"each row is an edge between {ends[0]} and {ends[1]}{details}"
        draft = edge_draft(edges, meaning, decisions)
    used = {*columns, *classes, *[0] * is_index(table)}
    rest = [j for j in np.flatnonzero(table.cells.any(axis=0)) if j not in used]
    if unused := [
        f"{name:.40}"
        for j in rest[:GLANCE_COLUMNS]
        if key(name := table.names[j]) not in BOOKKEEPING
    ]:
        decisions.note_list("Columns that were not used", unused)
    return draft


def _contacts(
    table: Table, columns: EdgeColumns, edges: Edges, decisions: Decisions
) -> tuple[Edges, str]:
    """The contacts as edges, each of its weight or of 1, and words for how they are summed."""
    widths = [] if columns.time is None else layer_widths(table, columns.time)
    width = decisions.choose("layer_width", (NONE, *widths), NONE)
    layers, words = edges.layers, ", summed"
    if width != NONE:
        if columns.time is None or layers is not None:
            raise InputError("layer_width needs a time column, and no layer column.", "layer_width")
        layers = binned(table, columns.time, width, decisions)
        words += f" for each {width:.40}" if width.isalpha() else f" in layers {width:.40} wide"
    decisions.notes.append(f"{counted(len(table), 'contact', 'was', 'were')}{words[1:]}.")
    ends = np.sort([edges.sources, edges.targets], axis=0)
    weights = np.ones(len(table)) if edges.weights is None else edges.weights
    return Edges(edges.ids, ends[0], ends[1], weights, layers), words


def _classes(
    table: Table, rest: Sequence[int], edges: Edges
) -> tuple[Table | None, tuple[int, ...]]:
    """A node table with each person's class, and the two columns that it was taken from.

    The first two of the columns `rest` qualify if they always give the same class to the same
    person.
    """
    if len(rest) >= 2:
        people = np.concatenate([edges.sources, edges.targets])
        stated = table.cells[:, rest[:2]].T.ravel()
        class_of = np.zeros(len(edges.ids), np.int32)
        class_of[people] = stated
        if (class_of[people] == stated).all() and 1 < len(set(class_of)) < len(class_of):
            rows = list(zip(edges.ids, table.texts[class_of], strict=True))
            return Table.of_rows(rows, header=("id", "class"), unit="node"), tuple(rest[:2])
    return None, ()
