"""What was read from an uploaded file, with the roles open to correction.

The `review` setting holds a candidate. As soon as it can be read it becomes the data set; until
then the current graph stays.
"""

import re
import shlex
from contextlib import suppress
from dataclasses import fields
from functools import partial
from typing import Any

from dash import html

from ...core.counting import counted
from ...core.errors import InputError
from ...core.readers import Preview, Reading, ReadOptions
from ...core.readers.offers import CHOOSE
from ...core.readers.options import AUTO, LISTED_ROLES, NODE_ROLES, SIDES
from ...core.sweep.results_csv import is_table
from ..lens import Lens
from ..state import Page, Patch, Query, packed, parse, query_of, text_of, unpacked
from ..storage import Storage
from ..storage.uploads import FILE_ROLES, Upload
from ..widgets.controls import patch_menu
from ..widgets.markup import action_button, attrs, patch_button
from .table_roles import code_menus, plain_table, reviewing, role_options, table_with_roles

MOST_CHOICES = 200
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
        return {}, None
    try:
        candidate = Upload.checked({key: asked[key] for key in Upload.model_fields if key in asked})
        name = (file := storage.uploads.stored(candidate.file)).name
        if is_table(file.data):
            return {"view": "sweep", "results": candidate.file, "run": None, "review": None}, None
        if "dropped" in asked and (described := _described_by(candidate.file, query, storage)):
            return {}, _graph_or_node_table(name, candidate, described)
        seen = storage.cache.get(partial(_preview, candidate, storage))
    except InputError as error:
        return {}, _card("The file could not be read", [html.P(str(error), className="fault")], [])
    opened = query_of(candidate)
    is_open = all(query.get(key) == opened.get(key) for key in ("source", *Upload.model_fields))
    patch: Patch = {}
    if seen.problem is not None and seen.problem.readings:
        title = f"How should {name} be read?" + (
            "" if is_open else " Until you choose, the current graph stays."
        )
        said: list[Any] = [
            html.P(_in_the_page_s_words(seen.problem), className="fault", role="alert"),
            _choices(candidate, seen.problem),
        ]
    elif seen.problem is not None:
        title = f"{name}{' with its node table' * bool(candidate.nodes)} could not be read"
        title += "" if is_open else "; the current graph stays"
        said = [html.P(_in_the_page_s_words(seen.problem), className="fault", role="alert")]
    else:
        graph = Lens(candidate, Page(), storage).graph
        groups = f", {counted(len(graph.partition.names), 'group')}" if graph.partition else ""
        title = f"{name}: {counted(graph.n, 'node')}, {counted(graph.edge_count, 'edge')}{groups}"
        said = [html.P(" ".join(graph.notes))]
        if not is_open:
            corrected = query.get("file") == candidate.file
            kept = {key: query.get(key) for key in OUTLAST_A_CORRECTION if corrected}
            patch = {"*": None, "view": None, **kept, **opened, "review": query["review"]}
    if seen.problem is not None and seen.edge_table is not None:
        said.append(
            html.H3(
                f"{'Or say' if seen.problem.readings else 'Say'} what the table holds",
                className="own-way",
            )
        )
    body = [
        *said,
        *_roles(candidate, seen),
        code_menus(candidate, seen),
        seen.edge_table and table_with_roles(candidate, seen, seen.edge_table),
        plain_table(seen.node_table)
        if seen.node_table and (candidate.nodes or not seen.codes)
        else None,
        None if seen.problem else _commands(candidate, storage),
    ]
    buttons = [_table_button(candidate, "nodes", "node table")]
    if seen.options.kind == "votes" or candidate.items:
        buttons.append(_table_button(candidate, "items", "table of items"))
    return patch, _card(title, body, buttons)


def _table_button(candidate: Upload, role: str, words: str) -> html.Button:
    if getattr(candidate, role):
        return patch_button(f"Remove the {words}", _with(candidate, role, None))
    return action_button(f"Add a {words}…", "chooseFile", **attrs(data_role=role))


def _commands(candidate: Upload, storage: Storage) -> html.Dl:
    """The same reading from the shell and from Python, in the folder that has the files."""
    given = candidate.model_dump(exclude_defaults=True)
    given |= {
        role: storage.uploads.stored(given[role]).name for role in FILE_ROLES if role in given
    }
    name = given.pop("file")
    path = name if re.match(r"\w.*\.", name) else f"./{name}"  # not an option, command or data set
    settings = [word for key, value in given.items() for word in ("--set", f"{key}={value}")]
    arguments = ", ".join([repr(path), *(f"{key}={value!r}" for key, value in given.items())])
    lines = {"Shell": shlex.join(["eigenlens", path, *settings]), "Python": f"el.load({arguments})"}
    parts = [
        part for where, line in lines.items() for part in (html.Dt(where), html.Dd(html.Code(line)))
    ]
    return html.Dl(parts, className="commands")


def _preview(candidate: Upload, storage: Storage) -> Preview:
    if not isinstance(seen := candidate.read(storage.uploads), Reading):
        return seen
    if not storage.cache.has(call := Lens(candidate, Page(), storage).graph_call):
        storage.cache.put(call, seen.graph)  # so that the file is read once
    return Preview(*(getattr(seen, field.name) for field in fields(Preview)))


def _described_by(token: str, query: Query, storage: Storage) -> Upload | None:
    """The open file with this one as its node table, if that fits and adds few nodes."""
    with suppress(InputError):
        current, _ = parse(query)
        if isinstance(current, Upload) and current.file != token:
            asked = unpacked(str(_with(current, "nodes", token)["review"]))
            both, _ = parse(asked)
            sizes = [Lens(each, Page(), storage).graph.n for each in (current, both)]
            return both if isinstance(both, Upload) and sizes[1] < 2 * sizes[0] else None
    return None


def _graph_or_node_table(name: str, alone: Upload, described: Upload) -> html.Section:
    ways = {"The node table of the open graph": described, "A graph of its own": alone}
    buttons = [patch_button(way, {"review": packed(query_of(it))}) for way, it in ways.items()]
    title = f"{name} lists the nodes of the open graph. Which is it?"
    return _card(title, [html.Div(buttons, className="readings")], [])


def _choices(candidate: Upload, problem: InputError) -> html.Div:
    buttons = []
    for reading in problem.readings:
        chosen = query_of(candidate) | {k: text_of(value) for k, value in reading.options.items()}
        size, _, meaning = reading.description.partition(": ")
        words = [html.Strong(f"{size}:"), f" {meaning}"]
        buttons.append(patch_button(words, {"review": packed(chosen)}))
    return html.Div(buttons, className="readings", role="group", **attrs(aria_label="Readings"))


def _in_the_page_s_words(problem: InputError) -> str:
    """The reader names an option as Python and the shell do; here it has a label."""
    field = ReadOptions.model_fields.get(problem.setting or "")
    return (
        str(problem)
        .removesuffix(CHOOSE)
        .replace(f"Set {problem.setting} ", f"Set “{field and field.title}” ")
    )


def _with(candidate: Upload, name: str, value: str | None) -> Patch:
    cleared: Patch = dict.fromkeys(Upload.hints(name).get("clears", ()))
    return reviewing(candidate, cleared | {name: value})


def _roles(candidate: Upload, seen: Preview) -> list[Any]:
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
    # The preview has menus of its own, though not for the columns that it leaves out.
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
