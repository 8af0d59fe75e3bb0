"""What a panel and a view are, and the card that holds a panel."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from dash import html

from ..lens import Lens
from ..state import Page, Patch
from ..widgets.controls import control
from ..widgets.markup import Rendered, action_button, attrs, icon_button, rendered_once

# Settings in a panel's header, each with its menu if that depends on the graph.
Options = Mapping[str, Mapping[str, str] | None]


class Pace(IntEnum):
    """When a panel is drawn."""

    AHEAD = 0  # for couplings that the slider has not reached yet
    LIVE = 1  # with every frame that is asked for
    AT_REST = 2  # once the settings stand still


@dataclass(frozen=True)
class Panel:
    """`draw` gives a figure or, for a `text` panel, components.

    A panel that fills in gradually has `advance`, which does a little more of the work. While some
    is left it returns the change of settings that would stop it, and the page asks again.
    """

    name: str
    title: str
    draw: Callable[[Lens], Any]
    pace: Pace = Pace.LIVE
    text: bool = False
    applies: Callable[[Lens], bool] = lambda lens: True
    options: Callable[[Lens], Options] = lambda lens: {}
    advance: Callable[[Lens], Patch | None] | None = None


@dataclass(frozen=True)
class View:
    """The panels of `screen` fill the window, on the grid that the style sheet gives the view."""

    name: str
    title: str
    headline: Callable[[Lens], str]
    screen: Sequence[Panel]
    below: Sequence[Panel] = ()
    sidebar: Callable[[Lens], list[Any]] = lambda lens: []
    readings: Callable[[Lens], dict[str, Any]] = lambda lens: {}
    ranked: bool = True  # has a selected eigenvector
    adjust: Callable[[Lens], Lens] = lambda lens: lens
    downloads: Mapping[str, Callable[[Lens], bytes]] = field(default_factory=dict)


def card(panel: Panel, lens: Lens, name: str | None = None, bare: bool = False) -> Rendered:
    """An empty card; frames fill it. A `bare` one has no controls."""
    name, options = name or panel.name, {} if bare else panel.options(lens)
    menus = (control(Page, option, menu, f"-{name}") for option, menu in options.items())
    return _card(panel, name, bare, *menus)


@rendered_once
def _card(panel: Panel, name: str, bare: bool, *menus: Rendered) -> html.Section:
    tools: list[Any] = [*menus]
    if not panel.text:
        tools.append(action_button("Reset zoom", "resetZoom", className="unzoom", hidden=True))
    if not (bare or panel.text):
        tools.append(icon_button("⤓", "openExport", f"Save {panel.title}"))
    return html.Section(
        [
            html.Header(
                [
                    html.H2(panel.title),
                    html.Span(className="note"),
                    html.Span(className="legend"),
                    html.Div(tools, className="tools"),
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
