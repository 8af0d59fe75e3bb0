"""What a node table says about the nodes: labels, groups, coordinates and attributes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...counting import counted
from ...errors import InputError
from ..headings import GROUPS, IDS, LABELS, LAYOUT_XS, LAYOUT_YS, LAYOUTS, XS, YS
from ..numerals import has_fractions, is_numeric, numbers, numeric_columns
from ..options import YES_NO, Decisions, ReadOptions
from ..table import GLANCE_COLUMNS, SAMPLE_ROWS, Table, key
from .draft import Draft
from .edges import whole_numbers
from .margins import is_index, with_header, without_totals
from .roles import Roles

MOST_CLASSES = 60  # an attribute with more values is no use as a colour
MOST_ATTRIBUTES = 20
UNKNOWN = "(none)"


@dataclass(frozen=True, eq=False)
class Nodes:
    """What is known of the nodes. Each field has an entry for every id."""

    ids: Sequence[str]
    labels: Sequence[str]
    groups: Sequence[str] | None = None
    coordinates: np.ndarray | None = None
    attributes: dict[str, Sequence[str]] = field(default_factory=dict)
    layout: bool = False  # the coordinates are a UMAP or the like


def with_node_header(table: Table, ids: Sequence[str], decisions: Decisions) -> Table:
    """The node table with its header in place. A first row that starts with a node is data."""
    if not len(table):
        raise InputError("the node table has no rows.")
    if table.header is not None:
        return table
    if len(table) == 1 and table.width == len(ids) > 2:  # one line of names
        return Table.of_rows([(name,) for name in table.row(0)], header=("label",), unit="name")
    if len(table) > 2 and {*map(key, table.row(1))} & {*IDS} - set(map(key, ids[:SAMPLE_ROWS])):
        table = table.rows(slice(1, None))  # a row of headings over the header
    first = table.row(0)
    worded = {*map(key, first)} & {*IDS, *LABELS, *GROUPS}
    is_node = _matchable(whole_numbers(first[:1]))[0] in set(_matchable(ids))
    header = not is_node and (worded or len(table) != len(ids) or not first[0])
    # If later rows start with nodes and the first does not, the first is a header.
    if not header and not is_node:
        header = not set(_matchable(table.sample(0))).isdisjoint(_matchable(ids))
    choice = decisions.choose("node_header", YES_NO, "yes" if header else "no")
    own = Decisions(ReadOptions(row_names="yes"), notes=decisions.notes)
    table = with_header(table, own) if choice == "yes" else table
    return table if len(table) and table.row(-1)[0] in ids else without_totals(table, own)


def _id_column(roles: Roles, known: set[str], by_layer: bool, by_position: bool) -> int | None:
    """Assign the node table's column of ids: one so named, or the one with most `known` ids.

    With `by_layer` a node may have several rows. With `by_position` the graph's ids only number a
    matrix's rows, so a column of numbers counts only if it has exactly those.
    """
    table = roles.table

    def ids_matched(j: int) -> int:
        return len(known.intersection(_matchable(whole_numbers(table.sample(j)))))

    index = [0] if is_index(table) and not roles.keys[0] else []
    named = roles.named(IDS)
    others = dict.fromkeys([*roles.named(LABELS), *range(table.width)[:GLANCE_COLUMNS]])
    unique = [j for j in others if j not in index and (j == 0 or by_layer or table.distinct(j))]
    ranked = [*named, *sorted(unique, key=ids_matched, reverse=True), *index]
    candidates = [j for j in ranked if ids_matched(j)]
    if by_position:
        candidates = [j for j in candidates if set(_matchable(table.column(j))) == known]
        candidates = candidates or [j for j in named if table.distinct(j)]
    return roles.assign("id_column", candidates)


def matched(roles: Roles, draft: Draft) -> tuple[list[str], np.ndarray]:
    """The graph's ids, then any that only the node table has; and each one's row there, or -1.

    With layers there is an id and a row for each copy, and the table may have a row for each too.
    """
    table, decisions, n = roles.table, roles.decisions, len(draft.ids)
    known = _matchable(whole_numbers(list(draft.ids)))
    known_set = set(known)
    layer = decisions.resolved.layer_column
    by_layer = roles.names.index(layer) if draft.copies and layer in (table.header or ()) else None
    by_position = not draft.named and len(table) == n
    column = _id_column(roles, known_set, by_layer is not None, by_position)
    if column is None:
        if len(table) != n or (draft.named and decisions.given.id_column == "auto"):
            doubt = f"no column of the node table has the graph's ids, such as {draft.ids[0]!r:.40}"
            raise decisions.refuse("id_column", doubt)
        decisions.notes.append("The node table's rows were matched to the nodes in order.")
        return _of_copies(list(draft.ids), np.arange(n), draft)

    table.require_filled(column, "id")
    listed = whole_numbers(table.column(column))
    keys = _matchable(listed)
    # Here 1 and 01 are two nodes, so the ids must match exactly.
    if len(known_set) < n or len(set(keys)) < len(set(listed)):
        known, keys, known_set = list(draft.ids), listed, set(draft.ids)
    if draft.copies and by_layer is not None:
        roles.column["layer_column"], copies = by_layer, draft.copies
        layers = whole_numbers(table.column(by_layer))
        keys = [f"{name}@{layer}" for name, layer in zip(keys, layers, strict=True)]
        known = [
            f"{known[k]}@{copies.names[t]}"
            for k, t in zip(copies.nodes, copies.layers, strict=True)
        ]
        draft = replace(draft, ids=[draft.ids[k] for k in copies.nodes], copies=None)
    row_of: dict[str, int] = {}
    for row, name in enumerate(keys):
        if (table.cells[row_of.setdefault(name, row)] != table.cells[row]).any():
            raise InputError(f"{table.place(row)} repeats the id {listed[row]!r:.40}.", "id_column")
    if by_position and len(row_of) == n and known_set != set(keys):
        decisions.notes.append("The node table's rows were matched to the nodes in order.")
        return listed, np.arange(n)
    rows = [row_of.get(name, -1) for name in known]
    if (missing := rows.count(-1)) == len(rows):
        raise decisions.refuse(
            "id_column", f"none of the ids is a node such as {draft.ids[0]!r:.40}"
        )
    if missing:
        example = f"{draft.ids[rows.index(-1)]!r:.40}"
        absent = counted(missing, "node", "is", "are")
        decisions.notes.append(f"{absent} not in the node table, such as {example}.")
    # A node that has no layer, or cast no vote, cannot be added to such a graph.
    closed = draft.copies or by_layer is not None or (draft.features and draft.features.votes)
    extra = [] if closed else [row for name, row in row_of.items() if name not in known_set]
    if extra:
        added = counted(len(extra), "node", "is", "are")
        decisions.notes.append(f"{added} only in the node table, such as {listed[extra[0]]!r:.40}.")
    return _of_copies([*draft.ids, *(listed[row] for row in extra)], np.array(rows + extra), draft)


def _of_copies(ids: list[str], rows: np.ndarray, draft: Draft) -> tuple[list[str], np.ndarray]:
    """The ids and rows of the nodes, repeated for each copy if the graph has layers."""
    if draft.copies is None:
        return ids, rows
    return [ids[k] for k in draft.copies.nodes], rows[draft.copies.nodes]


def _matchable(ids: Sequence[str]) -> list[str]:
    """The ids without leading zeros, which a spreadsheet may have dropped in one file only."""
    return [name.lstrip("0") or "0" if name.isdecimal() else name for name in ids]


def described(roles: Roles, ids: Sequence[str], rows: np.ndarray, features: bool = False) -> Nodes:
    """The labels, groups, coordinates and attributes of the nodes `ids`, on `rows` of the table.

    With `features`, the table's numbers are measurements, so no column of numbers is taken for a
    class unless its heading says so.
    """
    table, classes = roles.table, roles.table.variety

    def values(j: int) -> list[str]:
        return table.texts[np.where(rows >= 0, table.cells[rows, j], 0)].tolist()

    def class_names(j: int) -> list[str]:
        names = values(j)
        distinct = [name for name in dict.fromkeys(names) if name]
        spelled = dict(zip(distinct, whole_numbers(distinct), strict=True))
        return [spelled.get(name, UNKNOWN) for name in names]

    labels = roles.named(LABELS)
    # A column called "label" whose values repeat holds classes, as in machine learning.
    repeating = [j for j in labels if 2 * classes(j) <= len(table) and roles.keys[j] == "label"]
    label = roles.assign("label_column", [j for j in labels if j not in repeating])
    x, y = (
        roles.assign(option, [j for j in roles.named(words) if is_numeric(table.sample(j))])
        for option, words in (("x_column", XS + LAYOUT_XS), ("y_column", YS + LAYOUT_YS))
    )
    free = [j for j in roles.free() if not (j == 0 and table.header and not roles.keys[0])]
    if features:
        numeric = numeric_columns(table)
        free = [j for j in free if not numeric[j]]
    else:
        free = [j for j in free if not has_fractions(table.sample(j))]
    categories = [j for j in free if 1 < classes(j) < len(table)]
    groups = [
        j for j in roles.named(GROUPS, "code", "name", "id") if not has_fractions(table.sample(j))
    ] + repeating
    # A table's only column of classes gives the groups, unless it holds numbers such as ages.
    if not groups and len(categories) == 1:
        j = categories[0]
        if table.header is None or roles.keys[j] == "value" or not is_numeric(table.sample(j)):
            groups = categories
    group = roles.assign("group_column", [j for j in groups if classes(j) > 1])
    if label is None and table.header is None and roles.decisions.given.label_column == "auto":
        del roles.column["label_column"]
        worded = [
            j for j in free if j != group and table.distinct(j) and not is_numeric(table.sample(j))
        ]
        label = roles.assign("label_column", worded)

    coordinates = None
    if x is not None and y is not None:
        known = numbers(table, [x, y], "coordinate", roles.decisions, np.nan)
        coordinates = np.where(rows[:, None] >= 0, known[rows], np.nan)
    shown = [j for j in categories if j != group and classes(j) <= MOST_CLASSES]
    shown = [j for j in shown if np.ptp(np.where(rows >= 0, table.cells[rows, j], 0))]
    shown = [*roles.given_as(["attribute_columns"]), *shown[:MOST_ATTRIBUTES]]
    roles.recorded |= {roles.names[j]: "attribute_columns" for j in shown}
    return Nodes(
        ids,
        ids if label is None else [a or b for a, b in zip(values(label), ids, strict=True)],
        None if group is None else class_names(group),
        coordinates,
        {roles.names[j]: class_names(j) for j in shown},
        x is not None and y is not None and roles.keys[x].rstrip("012xy") in LAYOUTS,
    )
