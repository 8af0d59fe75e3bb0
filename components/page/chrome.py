"""What surrounds the panels: the tabs, the data set's controls, the strip, board and cards."""

from contextlib import suppress
from typing import Any

from dash import html

from ...core.errors import InputError
from ...core.sources import SOURCES
from ...core.sources.source import Source
from ..lens import Lens
from ..results.drawings import drawing_of
from ..state import MOST_STAGE_PANELS, WITHIN_A_SEARCH, Page, Patch, packed, query_of, text_of
from ..storage.given import Given
from ..storage.uploads import Upload
from ..views import TOURS, VIEWS, explore_scan
from ..views.view import Panel, View
from ..widgets.controls import (
    control,
    controls,
    eps_control,
    patch_menu,
    rank_control,
    reading,
    readings,
    section,
)
from ..widgets.glossary import about_button, explanations
from ..widgets.markup import (
    Rendered,
    action_button,
    attrs,
    icon_button,
    patch_button,
    pressed,
    rendered_once,
)

CUSTOM = "custom"
# These settings belong to one view, and are cleared when another is opened.
VIEW_BOUND = ("panels", "caption", "run", "ran")
# These settings belong to one graph, and are cleared when a preset gives another.
GRAPH_BOUND = (
    "rank",
    "flip",
    "seeds",
    "zoom",
    "k",
    "near",
    "eps",
    "about",
    "unmix",
    "place",
    *WITHIN_A_SEARCH,
)


@rendered_once
def tabs(current: str) -> list[html.Button]:
    titles = {**{name: view.title for name, view in VIEWS.items()}, TOURS: "Tours"}
    return [
        patch_button(
            title,
            {"view": None if name == "explore" else name, **dict.fromkeys(VIEW_BOUND)},
            **attrs(aria_current="page" if name == current else None),
        )
        for name, title in titles.items()
    ]


def source_controls(source: Source, given: bool) -> Rendered:
    """The menu of data sets, and this one's controls. A graph `given` from Python comes first."""
    upload = packed(query_of(source)) if isinstance(source, Upload) else None
    return _source_controls(type(source), upload, given)


@rendered_once
def _source_controls(kind: type[Source], upload: str | None, given: bool) -> list[Any]:
    offered: dict[str, type[Source]] = {Given.name: Given, **SOURCES} if given else SOURCES
    choices: dict[str, tuple[str, Patch]] = {
        name: (each.title, {"*": None, "source": name}) for name, each in offered.items()
    }
    opening = [action_button("Open your own file…", "chooseFile")]
    if upload is not None:
        opening.append(patch_button("What was read", {"review": upload}))
        menu = patch_menu("source", "Data", {**choices, kind.name: (kind.title, {})})
        return [menu, html.Div(opening, className="row")]
    parts = [patch_menu("source", "Data", choices)]
    if kind.presets:
        cleared: Patch = dict.fromkeys((*kind.model_fields, *GRAPH_BOUND))
        presets = {
            name: (preset.title, cleared | {key: text_of(v) for key, v in preset.settings.items()})
            for name, preset in kind.presets.items()
        }
        parts.append(patch_menu("preset", "Preset", {**presets, CUSTOM: ("Your settings", {})}))
    parts.append(html.Div(opening, className="row"))
    return [*parts, section("Structure", controls(kind)) if kind.model_fields else None]


def source_readings(source: Source) -> dict[str, Any]:
    kind = type(source)
    matching = (name for name, preset in kind.presets.items() if kind(**preset.settings) == source)
    menus = {"source": reading(source.name), "preset": reading(next(matching, CUSTOM))}
    return readings(source) | menus


def page_readings(lens: Lens, view: View) -> dict[str, Any]:
    shown = readings(lens.page, eps=lens.eps, k=lens.k, operator=lens.operator)
    with suppress(InputError):  # the panels say what is wrong
        shown |= view.readings(lens)
    if view.ranked:
        shown["rank"] = reading(lens.rank)
    return shown


def signs_control(lens: Lens) -> Rendered | None:
    offered = (lens.graph.signed or lens.page.absolute) and not lens.page.shows_table
    return control(Page, "absolute") if offered else None


def strip(lens: Lens, view: View) -> list[Any]:
    rank = rank_control(lens.noun().capitalize()) if view.ranked else None
    # The headline is plain text, so its question mark comes with the strip below it.
    about = about_button(explanations().headlines.get(view.name))
    return [
        html.Span(about, className="of-headline") if about and not lens.page.present else None,
        eps_control() if lens.graph.coupled else None,
        rank,
        *view.strip(lens),
    ]


def grid_of(lens: Lens, view: View) -> str:
    """The classes that choose the screen's grid. A map or a drawing gets more height."""
    return f"screen {view.name}" + (" placed" if drawing_of(lens) != "trace" else "")


def card(panel: Panel, lens: Lens, name: str | None = None, bare: bool = False) -> Rendered:
    """An empty card; frames fill it. A `bare` one has no controls."""
    name, options = name or panel.name, {} if bare else panel.options(lens)
    menus = (control(Page, option, menu, f"-{name}") for option, menu in options.items())
    return _card(panel, name, bare, *menus)


@rendered_once
def _card(panel: Panel, name: str, bare: bool, *menus: Rendered) -> html.Section:
    tools: list[Any] = [*menus]
    if panel is explore_scan.SCAN and not bare:
        # Its menu grows with the scan, so it is a region that is filled apart from the board.
        tools.append(html.Div(id=explore_scan.MENU))
    if not panel.text:
        tools.append(action_button("Reset zoom", "resetZoom", className="unzoom", hidden=True))
    save = None if panel.text else icon_button("⤓", "openExport", f"Save {panel.title}")
    corner = html.Div(
        [save, about_button(explanations().panels.get(panel.name))], className="corner"
    )
    return html.Section(
        [
            html.Header(
                [
                    html.H2(panel.title),
                    html.Span(className="note"),
                    html.Span(className="legend"),
                    html.Div(tools, className="tools"),
                    None if bare else corner,
                ]
            ),
            html.Div(className="body", tabIndex=0, role="group", **attrs(aria_label=panel.title))
            if panel.text
            else html.Div(className="plot", role="img", **attrs(aria_label=panel.title)),
            html.P(className="instead", hidden=True),
        ],
        className="panel",
        **attrs(data_panel=name),
    )


def board(lens: Lens, view: View, screen: list[Panel], below: list[Panel]) -> list[html.Div]:
    return [
        html.Div([card(panel, lens) for panel in screen], className=grid_of(lens, view)),
        html.Div([card(panel, lens) for panel in below], className=f"below {view.name}"),
    ]


def stage(lens: Lens, panels: list[Panel], pinned: Lens | None) -> html.Div:
    """The chosen panels, large; a pinned view stands to the left of one or two, or above more."""
    if pinned is None:
        cards = [card(panel, lens, bare=True) for panel in panels]
        return html.Div(cards, className=f"screen stage of-{len(panels)}")
    sides: list[Any] = [
        html.P(id="pinned-settings"),
        *(card(panel, pinned, f"pinned-{panel.name}", True) for panel in panels),
        html.P(id="live-settings"),
        *(card(panel, lens, bare=True) for panel in panels),
    ]
    return html.Div(sides, className=f"screen stage pinned of-{len(panels)}")


@rendered_once
def export_form(*panels: Panel) -> list[Any]:
    figures = [html.Option(panel.title, value=panel.name) for panel in panels if not panel.text]
    return [html.Label("Panel", htmlFor="export-panel"), html.Select(figures, id="export-panel")]


def export_promise(slides: bool, ranked: bool) -> str:
    """What still works in the HTML file of a view."""
    working = ", ".join([*["The slider"] * slides, *["the rank"] * ranked, "zoom and hover work."])
    return working[0].upper() + working[1:] + ("" if slides else " It has no slider.")


def panel_choice(offered: list[Panel], chosen: list[Panel], presenting: bool) -> list[html.Button]:
    """Buttons that put a panel on the stage, or take it off; a fifth replaces the first."""
    names = [panel.name for panel in chosen]

    def toggle(name: str) -> Patch:
        after = [each for each in names if each != name] if name in names else [*names, name]
        return {"panels": ",".join(after[-MOST_STAGE_PANELS:] or names)}

    return [
        patch_button(panel.title, toggle(panel.name), **pressed(panel.name in names))
        for panel in (offered if presenting else ())
    ]
