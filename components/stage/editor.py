"""The Tours view. The visitor's own tour is kept and edited in their browser."""

import base64
from typing import Any

from dash import Dash, Input, Output, dcc, html, no_update

from ...core import limits
from ...core.errors import InputError
from ..widgets.markup import action_button, attrs
from .tours import Tour, built_in_tours, read_tour

OWN = "own"


def tours_view() -> html.Div:
    # No `max_size`: past it Dash would say nothing, and `read_tour` does.
    opener = dcc.Upload("Open a tour file…", id="open-tour", accept=".json", disable_click=True)
    buttons = [
        *_tour_buttons(OWN),
        action_button("Save as JSON", "saveTour"),
        html.Label(opener, className="button"),
        action_button("Undo", "undoTour"),
    ]
    own = [
        html.H2("Your tour"),
        html.P(
            "In any view, Add scene puts what you see here, with the panels that you present. In a "
            "caption, {headline}, {rank}, {eps}, {host}, {mass} and {transition} are computed.",
            className="hint",
        ),
        html.Label("Title", htmlFor="tour-title"),
        html.Textarea(id="tour-title", rows=1, maxLength=200, disable_n_clicks=True),
        html.Div(buttons, className="row"),
        html.P(id="tour-fault", role="alert"),
        html.Ol(id="own-scenes", disable_n_clicks=True, **attrs(data_most=limits.SCENES)),
        html.Ol(_scene_row(), id="scene-template", hidden=True),
    ]
    shipped = [_shipped(name, tour) for name, tour in built_in_tours().items()]
    return html.Div(
        [html.H1("Tours"), *shipped, html.Section(own, className="own"), dcc.Store("opened-tour")],
        id="tours",
        role="main",
        disable_n_clicks=True,
    )


def _tour_buttons(name: str) -> list[html.Button]:
    return [
        action_button("Present", "startTour", className="primary", **attrs(data_tour=name)),
        action_button("Save as HTML", "downloadTour", **attrs(data_tour=name)),
    ]


def _shipped(name: str, tour: Tour) -> html.Section:
    contents = [
        html.Li(action_button(scene.title, "startTour", **attrs(data_tour=name, data_scene=number)))
        for number, scene in enumerate(tour.scenes, 1)
    ]
    copy = action_button("Copy to your tour", "copyTour", **attrs(data_tour=name))
    buttons = html.Div([*_tour_buttons(name), copy], className="row")
    return html.Section([html.H2(tour.title), buttons, html.Ol(contents, className="contents")])


def _scene_row() -> html.Li:
    """The browser copies this for each scene, and adds its number to the labels."""
    buttons = [
        action_button("Show", "startTour", **attrs(data_tour=OWN)),
        action_button("↑", "moveSceneUp", **attrs(aria_label="Move up")),
        action_button("↓", "moveSceneDown", **attrs(aria_label="Move down")),
        action_button("Remove", "removeScene", **attrs(aria_label="Remove")),
    ]
    caption = html.Textarea(
        placeholder="Caption", rows=1, maxLength=2000, **attrs(aria_label="Caption of")
    )
    parts = [caption, html.Div(buttons, className="row"), html.P(className="hint")]
    return html.Li(html.Div(parts, className="scene"))


def register(app: Dash) -> None:
    @app.callback(
        Output("opened-tour", "data"),
        Output("tour-fault", "children"),
        Output("open-tour", "contents"),  # cleared, so that the same file can be opened again
        Input("open-tour", "contents"),
        prevent_initial_call=True,
    )
    def open_file(contents: str) -> tuple[Any, str, None]:
        try:
            return read_tour(base64.b64decode(contents.partition(",")[2])).model_dump(), "", None
        except InputError as error:
            return no_update, str(error), None

    app.clientside_callback("tour => { eigenlens.tourOpened(tour); }", Input("opened-tour", "data"))
