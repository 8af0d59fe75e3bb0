"""Explore's places: their list, and all of them at once."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from dash import html

from ...core import export
from ...core.errors import InputError
from ...core.nulls import nulls_for
from ...core.phrasing import capitalized, in_a_row
from ...core.places import Place, Places, Thread, Verdict, telling
from ...core.places.trials import MOST_DRAWS
from ...core.tables import place_members_table
from ..figures import place_plots
from ..figures.marks import Figure
from ..lens import Lens, place_key
from ..results.drawings import drawing_of, layout_of, uncoloured_axis
from ..results.judgement import judgement, look_for_places, tested
from ..state import WITHIN_A_SEARCH, Page, Patch, seeds_text
from ..widgets.controls import control
from ..widgets.markup import Rendered, applying, attrs, download_button, labelled, patch_button
from .explore_findings import side_by_side
from .view import Pace, Panel

MOST_ROWS, EXPORTED_ROWS = 150, 20
SEEDS = 3  # how many leading members become seeds when a place is sent to Communities
MORE_DRAWS = 5  # "Draw more" multiplies the number of surrogates by this
MOST_INDENTS = 3  # as many as the style sheet has


@dataclass(frozen=True)
class ListedPlace:
    """A line of the list: a place or, in data with layers, a place through time."""

    place: Place  # what a click selects
    name: str
    size: str
    where: str  # its ranks, or its layers
    inside: str = ""  # the names of the places that are folded into it
    thread: Thread | None = None


HEADINGS = {"hosts": "Place", "nodes": "Nodes", "rank": "Ranks", "best": "Verdict"}
# The values of the `sort` setting, which stored links fix. Any other leaves the best place first.
SORT_KEYS: dict[str, Callable[[ListedPlace], Any]] = {
    "hosts": lambda row: row.name.casefold(),
    "nodes": lambda row: len(row.place.members),
    "rank": lambda row: (
        row.thread.places[0].layer if row.thread else row.place.ranks or (math.inf,)
    ),
}


def places_list(lens: Lens) -> list[Any]:
    found, status = lens.places, judgement(lens).status
    waiting = html.P(capitalized(status), className="hint") if status else None
    if found is None:
        return [waiting]
    rows = _threads(found, lens.place) if found.graph.layers else _nested(found, lens.place)
    if (by := lens.page.sort.lstrip("-")) in SORT_KEYS:
        rows = sorted(rows, key=SORT_KEYS[by])
    rows = rows[::-1] if lens.page.sort.startswith("-") else rows
    summary = html.P(telling.summary(found), className="summary") if found.asked else None
    return [waiting, summary, _table(lens, found, rows) if rows else None, _saving(lens, found)]


def _nested(found: Places, chosen: Place | None) -> list[ListedPlace]:
    """The outermost places, and those inside the selected one or beside it."""
    opened: set[Place | None] = {None}
    while chosen is not None:
        opened.add(chosen)
        chosen = chosen.parent

    def row(place: Place) -> ListedPlace:
        inner = [] if place in opened else [each for each in found if each.parent is place]
        names = [each.name.removesuffix(f" of {place.name}") for each in inner if each.known]
        inside = (
            in_a_row(names, total=len(inner)) if names else f"{len(inner)} inside" * bool(inner)
        )
        ranks = ", ".join(map(str, place.ranks[:2]))
        return ListedPlace(place, place.name, f"{len(place.members):,}", ranks, inside)

    return [row(each) for each in found if each.parent in opened]


def _threads(found: Places, chosen: Place | None) -> list[ListedPlace]:
    return [
        ListedPlace(
            chosen if chosen is not None and chosen in thread.places else thread.best,
            thread.name,
            telling.thread_sizes(thread).replace(" to ", "-"),
            telling.thread_span(found.graph, thread).replace(" to ", "-"),
            thread=thread,
        )
        for thread in found.timeline
    ]


def selecting(lens: Lens, place: Place) -> Patch:
    """The change that selects a place.

    An exported file holds frames for places only at the couplings that it tested. At the others,
    the place's first rank stands in for it.
    """
    if lens.exported and lens.found is None:
        return {"rank": str(place.ranks[0])} if place.ranks else {}
    return {"place": place_key(lens.graph, place), "rank": None, "flip": None}


def verdict_mark(verdict: Verdict | None) -> html.Span | None:
    return None if verdict is None else html.Span(verdict, className=f"verdict {verdict}")


def _table(lens: Lens, found: Places, rows: Sequence[ListedPlace]) -> list[Any]:
    def heading(key: str) -> html.Th:
        order = {key: "ascending", f"-{key}": "descending"}.get(lens.page.sort)
        words = "When" if key == "rank" and found.graph.layers else HEADINGS[key]
        button = patch_button(words, {"sort": f"-{key}" if order == "ascending" else key})
        return html.Th(button, **attrs(aria_sort=order))

    chosen, most, lines = lens.place, EXPORTED_ROWS if lens.exported else MOST_ROWS, []
    for row in rows[:most]:
        is_chosen = row.place is chosen
        depth = 0 if row.thread else min(row.place.depth, MOST_INDENTS)
        name: list[Any] = [
            html.Button(capitalized(row.name)),
            row.inside and html.Span(row.inside, className="inside excerpt"),
        ]
        if row.place.items and not is_chosen:
            item = row.place.items[0]
            name.append(html.Div(item.about or item.name, className="item excerpt"))
        cells = [row.size, row.where, verdict_mark(row.place.verdict)]
        patch: Patch = {"place": None} if is_chosen else selecting(lens, row.place)
        lines.append(
            html.Tr(
                [html.Td(name, className=f"depth-{depth}", title=row.name), *map(html.Td, cells)],
                **applying(patch),
                **attrs(aria_current="true" if is_chosen else None),
            )
        )
        if is_chosen:
            details = html.Td(_details(lens, row), colSpan=len(HEADINGS))
            lines.append(html.Tr(details, className="evidence"))
    return [
        html.Table([html.Thead(html.Tr(list(map(heading, HEADINGS)))), html.Tbody(lines)]),
        html.P(f"There are {len(rows) - most:,} more.") if len(rows) > most else None,
    ]


def _details(lens: Lens, row: ListedPlace) -> list[Any]:
    graph, place = lens.graph, row.place
    said = telling.place_facts(graph, place)
    seeds = seeds_text(graph.ids[node] for node in place.leaders[:SEEDS])
    onward: Patch = {"view": "communities", "seeds": seeds, **dict.fromkeys(WITHIN_A_SEARCH)}
    buttons = [
        download_button("Save members", "place-members.csv"),
        patch_button("Send to Communities", onward),
    ]
    if row.thread is not None and len(row.thread.places) > 1:
        said = {"Through time": telling.thread_story(graph, row.thread), **said}
        at = row.thread.places.index(place)
        steps = (
            ("◂ Earlier", row.thread.places[:at][-1:]),
            ("Later ▸", row.thread.places[at + 1 :][:1]),
        )
        buttons[:0] = [
            patch_button(words, selecting(lens, p)) for words, near in steps for p in near
        ]
    return [labelled(said), None if lens.exported else html.Div(buttons, className="row")]


def _saving(lens: Lens, found: Places) -> html.Div | None:
    if lens.exported or found.asked is None:
        return None
    buttons = [download_button("Save a report", "report.html")]
    undecided = [
        each.evidence.draws
        for each in (*found, *judgement(lens).found)
        if each.evidence and each.evidence.undecided and not each.evidence.flat
    ]
    if undecided and (draws := max(lens.page.draws or 0, min(undecided))) < MOST_DRAWS:
        more = min(MORE_DRAWS * (draws + 1) - 1, MOST_DRAWS)
        about = f"Draw up to {more} surrogates, to settle what is undecided"
        buttons.append(patch_button("Draw more", {"draws": str(more)}, title=about))
    return html.Div(buttons, className="row")


def null_control(lens: Lens) -> Rendered | None:
    """A menu of the nulls that this graph allows, if there is a choice."""
    nulls = lens.kept(nulls_for, lens.graph)
    menu = {each.name: each.title for each in nulls}
    return control(Page, "chance", menu) if len(nulls) > 1 else None


def _known(lens: Lens) -> Places:
    if (found := lens.places) is None:
        raise InputError("Not found at this coupling." if lens.exported else "Looking for places…")
    if not found:
        raise InputError("No place stands out." if found.asked else "No place so far.")
    return found


def all_places_figure(lens: Lens) -> Figure:
    found, key = _known(lens), partial(place_key, lens.graph)
    if lens.graph.layers is not None:
        return place_plots.timeline_figure(found, lens.place, key)
    if (drawing := drawing_of(lens)) == "trace":
        return place_plots.rows_figure(found, uncoloured_axis(lens), lens.place, key)
    weights = lens.graph.absolute.weights(lens.eps)
    return place_plots.all_places_figure(found, layout_of(lens, drawing), weights, lens.place, key)


def members_csv(lens: Lens) -> bytes:
    """The members of the selected place or, if none is selected, of all places."""
    found = tested(lens).places
    return export.csv_bytes(place_members_table(found, lens.place))


DOWNLOADS: dict[str, Callable[[Lens], bytes]] = {
    "places.csv": lambda lens: export.csv_bytes(tested(lens).places.columns()),
    "place-members.csv": members_csv,
}
LIST = Panel(
    "findings",
    "Places",
    places_list,
    text=True,
    judged=True,
    sharpen=look_for_places,
    applies=lambda lens: lens.modes is None and not side_by_side(lens),
)
ALL = Panel(
    "places", "All places", all_places_figure, Pace.AT_REST, judged=True, sharpen=look_for_places
)
