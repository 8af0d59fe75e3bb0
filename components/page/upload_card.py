"""The card that says what was read from an uploaded file, and lets the user correct it.

The setting `review` holds a candidate: the files, with the options chosen so far. As soon as the
candidate can be read it becomes the data set. Until then the current graph stays.
"""

import re
import shlex
from dataclasses import fields
from functools import partial
from typing import Any

from dash import html

from ...core.counting import counted
from ...core.errors import InputError
from ...core.readers import Attempt, Reading, ReadOptions
from ...core.readers.offers import CHOOSE
from ...core.readers.options import AUTO, LISTED_ROLES, NODE_ROLES, SIDES
from ...core.sweep.results_csv import is_table
from ..lens import Lens
from ..state import Page, Patch, Query, packed, query_of, text_of, unpacked
from ..storage import Storage
from ..storage.uploads import FILE_ROLES, Upload
from ..widgets.controls import patch_menu
from ..widgets.markup import action_button, attrs, patch_button
from .arrivals import Ways, ways_to_open
from .table_roles import code_menus, plain_table, reviewing, role_options, table_with_roles

MOST_CHOICES = 200
# The key under which a link names its files, so that a server which has lost them can ask for them.
NAMES = "names"
TOKEN_START = 4  # characters, which tell a link's files apart
# The settings that stay when the same file is read in another way.
OUTLAST_A_CORRECTION = ("view", "seeds", "eps", "operator", "k", "near", "rank", "flip", "follow")
# These are rarely wrong, so they are folded away unless they are in doubt.
TEXT_OPTIONS = (
    "encoding",
    "separator",
    "comments",
    "decimal",
    "node_header",
    "counties",
    "strongest",
    "min_votes",
)


def reviewed(query: Query, storage: Storage) -> tuple[Patch, Any]:
    """The change that opens the candidate, if there is one to open, and the card about it."""
    if not (asked := unpacked(query.get("review", ""))):
        return {}, _lost_files(query, storage)
    try:
        candidate = Upload.named_in(asked)
        if is_table(storage.uploads.stored(candidate.file).data):
            return {"view": "sweep", "results": candidate.file, "run": None, "review": None}, None
        if "dropped" in asked:
            question, ways = ways_to_open(asked, query, storage)
            if len(ways) > 1:
                return {}, _question(question, ways)
            (candidate,) = ways.values()
        seen = storage.cache.get(partial(_attempt, candidate, storage))
    except InputError as error:
        fault = html.P(str(error), className="fault")
        return {}, _lost_files(query, storage) or _card("The file could not be read", [fault], [])
    opened = query_of(candidate)
    is_open = all(query.get(key) == opened.get(key) for key in ("source", *Upload.model_fields))
    # Once it is known which file is which, the link says so, and a table can be added to it.
    patch: Patch = {"review": packed(opened)} if "dropped" in asked else {}
    if seen.problem is None and not is_open:
        corrected = query.get("file") == candidate.file
        kept = {key: query.get(key) for key in OUTLAST_A_CORRECTION if corrected}
        link = {**opened, NAMES: _file_names(candidate, storage), "review": query["review"]}
        patch = {"*": None, "view": None, **kept, **link, **patch}
    title, said = _outcome(candidate, seen, is_open, storage)
    body = [
        *said,
        *_roles(candidate, seen),
        code_menus(candidate, seen),
        _tables(candidate, seen, storage),
        None if seen.problem else _commands(candidate, storage),
    ]
    buttons = [_table_button(candidate, "nodes", "node table")]
    if seen.options.kind == "votes" or candidate.items:
        buttons.append(_table_button(candidate, "items", "table of items"))
    return patch, _card(title, body, buttons)


def _outcome(
    candidate: Upload, seen: Attempt, is_open: bool, storage: Storage
) -> tuple[str, list[Any]]:
    """The card's title and its first lines: what was read, or what stands in the way."""
    name = storage.uploads.stored(candidate.file).name
    if (problem := seen.problem) is None:
        graph = Lens(candidate, Page(), storage).graph
        groups = f", {counted(len(graph.partition.names), 'group')}" if graph.partition else ""
        title = f"{name}: {counted(graph.n, 'node')}, {counted(graph.edge_count, 'edge')}{groups}"
        return title, [html.P(" ".join(graph.notes))]
    said: list[Any] = [html.P(_in_the_page_s_words(problem), className="fault", role="alert")]
    if problem.readings:
        title = f"How should {name} be read?"
        title += "" if is_open else " Until you choose, the current graph stays."
        said.append(_choices(candidate, problem))
    else:
        title = f"{name}{' with its node table' * bool(candidate.nodes)} could not be read"
        title += "" if is_open else "; the current graph stays"
    if seen.edge_table is not None:
        invitation = f"{'Or say' if problem.readings else 'Say'} what the table holds"
        said.append(html.H3(invitation, className="own-way"))
    return title, said


def _tables(candidate: Upload, seen: Attempt, storage: Storage) -> html.Div:
    """The first rows of the graph's table and of its node table, side by side if there is room."""
    tables = [table_with_roles(candidate, seen, seen.edge_table)] if seen.edge_table else []
    # With votes and no file of nodes, the node table was derived from the columns already on show.
    if seen.node_table and (candidate.nodes or not seen.codes):
        name = f" {storage.uploads.stored(candidate.nodes).name}" if candidate.nodes else ""
        tables.append(plain_table(seen.node_table, f"Node table{name}: "))
    return html.Div(tables, className="tables")


def _file_names(candidate: Upload, storage: Storage) -> str:
    """The names of its files for the link, each under the start of its token."""
    tokens = filter(None, (getattr(candidate, role) for role in FILE_ROLES))
    return packed({token[:TOKEN_START]: storage.uploads.stored(token).name for token in tokens})


def _lost_files(query: Query, storage: Storage) -> html.Section | None:
    """A card that lists the files which this view, or the one pinned beside it, has lost."""
    lost = {}
    for side, whose in ((unpacked(query.get("pin", "")), " in the pinned view"), (query, "")):
        if side.get("source") == Upload.name:
            names = unpacked(side.get(NAMES, ""))
            files = Upload.named_in({role: side.get(role, "") for role in FILE_ROLES})
            for token, role in files.lost(storage.uploads).items():
                name = names.get(token[:TOKEN_START])
                lost[token] = f"{name:.120}, {role}{whose}" if name else role + whose
    if not lost:
        return None
    them = "them" if len(lost) > 1 else "it"
    title = f"This link needs {counted(len(lost), 'file')}; upload {them} again"
    heading = html.Header([html.H2(title), action_button(f"Choose {them}…", "chooseFile")])
    listed = html.Ul([html.Li(words) for words in lost.values()])
    return html.Section([heading, listed], className="missing", **attrs(aria_label="Missing files"))


def _table_button(candidate: Upload, role: str, words: str) -> html.Button:
    if getattr(candidate, role):
        return patch_button(f"Remove the {words}", _with(candidate, role, None))
    return action_button(f"Add a {words}…", "chooseFile", **attrs(data_role=role))


def _commands(candidate: Upload, storage: Storage) -> html.Dl:
    """A shell command and a Python call that read the files in the same way, from their folder."""
    given = candidate.model_dump(exclude_defaults=True)
    given |= {
        role: storage.uploads.stored(given[role]).name for role in FILE_ROLES if role in given
    }
    name = given.pop("file")
    # A bare word or a leading dash would be taken for a data set, a command or an option.
    path = name if re.match(r"\w.*\.", name) else f"./{name}"
    settings = [word for key, value in given.items() for word in ("--set", f"{key}={value}")]
    arguments = ", ".join([repr(path), *(f"{key}={value!r}" for key, value in given.items())])
    lines = {"Shell": shlex.join(["eigenlens", path, *settings]), "Python": f"el.load({arguments})"}
    parts = [
        part for where, line in lines.items() for part in (html.Dt(where), html.Dd(html.Code(line)))
    ]
    return html.Dl(parts, className="commands")


def _attempt(candidate: Upload, storage: Storage) -> Attempt:
    """How the files were read. The graph is kept apart from this, where the lens looks for it."""
    if not isinstance(seen := candidate.read(storage.uploads), Reading):
        return seen
    if not storage.cache.has(call := Lens(candidate, Page(), storage).graph_call):
        # Otherwise the lens would read the file a second time.
        storage.cache.put(call, seen.graph)
    return Attempt(*(getattr(seen, field.name) for field in fields(Attempt)))


def _question(question: str, ways: Ways) -> html.Section:
    buttons = [patch_button(way, {"review": packed(query_of(it))}) for way, it in ways.items()]
    return _card(question, [html.Div(buttons, className="readings")], [])


def _choices(candidate: Upload, problem: InputError) -> html.Div:
    """A button for each complete reading that an ambiguous file allows."""
    buttons = []
    for reading in problem.readings:
        chosen = query_of(candidate) | {k: text_of(value) for k, value in reading.options.items()}
        size, _, meaning = reading.description.partition(": ")
        words = [html.Strong(f"{size}:"), f" {meaning}"]
        buttons.append(patch_button(words, {"review": packed(chosen)}))
    return html.Div(buttons, className="readings", role="group", **attrs(aria_label="Readings"))


def _in_the_page_s_words(problem: InputError) -> str:
    """The reader's message, with the label of an option's menu in place of its name in Python."""
    field = ReadOptions.model_fields.get(problem.setting or "")
    return (
        str(problem)
        .removesuffix(CHOOSE)
        .replace(f"Set {problem.setting} ", f"Set “{field and field.title}” ")
    )


def _with(candidate: Upload, name: str, value: str | None) -> Patch:
    """The change that sets one option of the candidate, and resets those that depend on it."""
    cleared: Patch = dict.fromkeys(Upload.hints(name).get("clears", ()))
    return reviewing(candidate, cleared | {name: value})


def _roles(candidate: Upload, seen: Attempt) -> list[Any]:
    """A menu for each option that applies to this file. Those that are rarely needed are folded."""

    def menu(name: str) -> html.Div:
        field = ReadOptions.model_fields[name]
        words = ReadOptions.hints(name).get("choices", {})
        given, resolved = (text_of(getattr(each, name)) for each in (candidate, seen.options))
        undecided = "choose…" if seen.problem else "automatic"
        automatic = undecided if resolved in (AUTO, "") else f"{words.get(resolved, resolved)}"
        options = {
            AUTO: (automatic if given in (AUTO, "") else "automatic", _with(candidate, name, None))
        }
        values = [*map(text_of, seen.choices[name][:MOST_CHOICES])]
        for value in values + [given] * (given not in (AUTO, "", *values)):
            if given not in (AUTO, "") or value != resolved:
                options[value] = (words.get(value, value), _with(candidate, name, value))
        return patch_menu(f"role-{name}", str(field.title), options, selected=given)

    doubted = seen.problem and seen.problem.setting
    # The table's columns have menus of their own, but a very wide table does not show them all.
    on_table = role_options(candidate, seen)
    partly_shown = seen.edge_table and seen.edge_table.column_count > len(seen.edge_table.columns)
    elsewhere = {*SIDES, *LISTED_ROLES, *(() if partly_shown else on_table)}
    names = [name for name in ReadOptions.model_fields if name in seen.choices.keys() - elsewhere]
    rare = {*TEXT_OPTIONS, *on_table, *(NODE_ROLES if seen.codes and not candidate.nodes else ())}
    folded = [name for name in names if name in rare and name != doubted]
    more = [html.Summary("More"), html.Div([menu(name) for name in folded], className="roles")]
    shown = html.Div([menu(name) for name in names if name not in folded], className="roles")
    return [shown, html.Details(more) if folded else None]


def _card(title: str, body: list[Any], buttons: list[Any]) -> html.Section:
    heading = html.Header([html.H2(title), *buttons, patch_button("Close", {"review": None})])
    return html.Section([heading, *body], **attrs(aria_label="What was read"))
