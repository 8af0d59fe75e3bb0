"""The Tours view. The visitor's own tour is kept and edited in their browser."""

from collections.abc import Mapping

from dash import html

from ...core import limits
from ..state import MOST_STAGE_PANELS
from ..views import VIEWS
from ..widgets.markup import action_button, attrs
from .tours import Tour

OWN = "own"
READY_HINT = "Compute every scene now, so that the talk waits for nothing"


def tours_view(tours: Mapping[str, Tour]) -> html.Div:
    buttons = [
        *_tour_buttons(OWN),
        action_button("Save as JSON", "saveTour", **attrs(data_carry="1")),
        action_button("Save without its data", "saveTour", id="save-bare", hidden=True),
        action_button("Open a tour file…", "openTour"),
        action_button("Undo", "undoTour"),
    ]
    own = [
        html.H2("Your tour"),
        html.P(
            "In any view, Add scene puts the panels that you see here. In a caption, {headline}, "
            "{rank}, {eps}, {host}, {mass} and {transition} are computed.",
            className="hint",
        ),
        html.Label("Title", htmlFor="tour-title"),
        html.Textarea(id="tour-title", rows=1, maxLength=200, disable_n_clicks=True),
        html.Div(buttons, className="row"),
        _readiness(OWN),
        html.Div(id="open-tour", hidden=True),
        html.P(id="tour-fault", role="alert"),
        html.Ul(id="tour-files", disable_n_clicks=True),
        html.Ol(id="own-scenes", disable_n_clicks=True, **attrs(data_most=limits.SCENES)),
        html.Ol(_scene_row(), id="scene-template", hidden=True),
    ]
    shipped = [_shipped(name, tour) for name, tour in tours.items()]
    return html.Div(
        [html.H1("Tours"), *shipped, html.Section(own, className="own")],
        id="tours",
        role="main",
        disable_n_clicks=True,
    )


def _tour_buttons(name: str) -> list[html.Button]:
    return [
        action_button("Present", "startTour", className="primary", **attrs(data_tour=name)),
        action_button("Get ready", "readyTour", title=READY_HINT, **attrs(data_tour=name)),
        action_button("Save as HTML", "downloadTour", **attrs(data_tour=name)),
    ]


def _readiness(name: str) -> html.P:
    """Where the browser says how getting the tour ready went."""
    return html.P(id=f"ready-{name}", className="hint", role="status", hidden=True)


def _shipped(name: str, tour: Tour) -> html.Section:
    contents = [
        html.Li(
            action_button(
                scene.title or f"Scene {number}",
                "startTour",
                **attrs(data_tour=name, data_scene=number),
            )
        )
        for number, scene in enumerate(tour.scenes, 1)
    ]
    copy = action_button("Copy to your tour", "copyTour", **attrs(data_tour=name))
    buttons = html.Div([*_tour_buttons(name), copy], className="row")
    listed = html.Ol(contents, className="contents")
    return html.Section([html.H2(tour.title), buttons, _readiness(name), listed])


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
    parts = [
        html.Div(buttons, className="row"),
        caption,
        html.P(className="reads", role="status"),
        html.Div([_panel_menu(slot) for slot in range(MOST_STAGE_PANELS)], className="row slots"),
        html.P(className="hint"),
    ]
    return html.Li(html.Div(parts, className="scene"))


def _panel_menu(slot: int) -> html.Select:
    groups = [
        html.Optgroup(
            [html.Option(panel.title, value=panel.name) for panel in (*view.screen, *view.below)],
            label=view.title,
        )
        for view in VIEWS.values()
    ]
    none = html.Option("no panel", value="")
    return html.Select([none, *groups], **attrs(aria_label=f"Panel {slot + 1} of"))
