"""The card's preview of a table, on which each column is given its role and each code a meaning."""

from typing import Any

from dash import html

from ...core.counting import counted
from ...core.readers import Attempt, TablePreview
from ...core.readers.options import (
    AUTO,
    LISTED_ROLES,
    NODE_ROLES,
    NONE,
    SEVERAL,
    SIDES,
    Code,
    as_list,
    listed,
)
from ..state import Patch, packed, patched, query_of
from ..storage.uploads import Upload
from ..widgets.controls import patch_menu
from ..widgets.markup import attrs, table

CELL_LETTERS = 40
SHOWN_ROWS = 5
IGNORED = "ignored_columns"
ROLE_WORDS = {
    "layer_column": "period or layer",
    "id_column": "id",
    "data_columns": "values",
    "attribute_columns": "attribute",
    IGNORED: "not used",
}
SIDE_WORDS = {"yea": "yes", "nay": "no", "abstain": "abstain", NONE: "absent"}


def reviewing(candidate: Upload, changes: Patch) -> Patch:
    """The change that puts the candidate under review with these options changed."""
    return {"review": packed(patched(query_of(candidate), changes))}


def role_options(candidate: Upload, seen: Attempt) -> list[str]:
    """The options that the columns' menus set. With a node table, the nodes' roles belong to it."""
    return [name for name in seen.role_options if not (candidate.nodes and name in NODE_ROLES)]


def table_with_roles(candidate: Upload, seen: Attempt, first: TablePreview) -> html.Div:
    """The table's first rows, with a menu of roles over each column."""
    if not (options := role_options(candidate, seen)):
        return plain_table(first)
    roles = {name: option for name, option in seen.roles.items() if option in options}
    describing = (option for option in ("label_column", "group_column") if option in options)
    roles |= {getattr(seen.options, option): option for option in describing}
    words = {option: ROLE_WORDS.get(option, option.removesuffix("_column")) for option in options}
    if seen.options.kind == "votes":
        words["data_columns"] = "votes"

    def menu(at: int, column: str) -> html.Div:
        entries = {o: (words[o], _giving(candidate, seen, column, o)) for o in options}
        undecided = column not in roles and getattr(seen.problem, "setting", None) in options
        entries = ({AUTO: ("choose…", {})} if undecided else {}) | entries
        selected = AUTO if undecided else roles.get(column, IGNORED)
        return patch_menu(f"column-{at + 1}", column[:CELL_LETTERS], entries, selected)

    return _framed(first, [menu(at, column) for at, column in enumerate(first.columns)])


def plain_table(first: TablePreview, title: str = "") -> html.Div:
    return _framed(first, [column[:CELL_LETTERS] for column in first.columns], title)


def _framed(first: TablePreview, heads: list[Any], title: str = "") -> html.Div:
    size = f"{counted(first.row_count, 'row')}, {counted(first.column_count, 'column')}"
    size += "; the first and the last few are shown" * (first.column_count > len(heads))
    rows = [[cell[:CELL_LETTERS] for cell in row] for row in first.rows[:SHOWN_ROWS]]
    scrolling = html.Div(table(heads, rows), className="preview", tabIndex=0)
    return html.Div([html.P(title + size, className="hint"), scrolling])


def _giving(candidate: Upload, seen: Attempt, column: str, role: str) -> Patch:
    """The change that gives a column this role and takes away its old one.

    It also fixes the kind and the shape, which the reader might otherwise guess anew.
    """
    changes: Patch = {
        name: getattr(seen.options, name) for name in ("kind", "shape") if name in seen.choices
    }
    for option in role_options(candidate, seen):
        holders = [name for name, held in seen.roles.items() if held == option]
        # Only the columns that the user listed are kept in the option. The rest stay automatic.
        if option in LISTED_ROLES:
            holders = [name for name in listed(getattr(candidate, option)) if name != AUTO]
        if option in SEVERAL and (option == role or column in holders):
            others = [name for name in holders if name != column]
            changes[option] = as_list(others + [column] * (option == role)) or None
        elif option == role:
            changes[option] = column
        elif column == getattr(seen.options, option):
            changes[option] = None
    return reviewing(candidate, {k: None if v == AUTO else v for k, v in changes.items()})


def code_menus(candidate: Upload, seen: Attempt) -> html.Div | None:
    """For each value among the votes, whether it is a yes, a no, an abstention or an absence."""

    def menu(at: int, code: Code) -> html.Div:
        entries = {
            side: (word, _meaning(candidate, seen, code, side)) for side, word in SIDE_WORDS.items()
        }
        entries = ({} if code.side else {AUTO: ("choose…", {})}) | entries
        title = f"“{code.text:.{CELL_LETTERS}}” ({code.count:,})"
        return patch_menu(f"code-{at + 1}", title, entries, code.side or AUTO)

    if not seen.codes:
        return None
    parts = [
        html.Strong("Each code means"),
        *(menu(at, code) for at, code in enumerate(seen.codes)),
    ]
    return html.Div(parts, className="codes", role="group", **attrs(aria_label="Codes"))


def _meaning(candidate: Upload, seen: Attempt, code: Code, meant: str) -> Patch:
    """The change that moves a code to the side `meant`, and leaves the other codes alone."""
    changes: Patch = {}
    for side in SIDES:
        values = [v for v in listed(getattr(seen.options, side)) if v not in (NONE, code.text)]
        # A side with no codes is left automatic, unless the reader would then put this code back.
        emptied = side == code.side or getattr(candidate, side) == NONE
        emptied |= meant == NONE and code.side is None and side != "abstain"
        changes[side] = as_list(values + [code.text] * (side == meant)) or (
            NONE if emptied else None
        )
    return reviewing(candidate, changes)
