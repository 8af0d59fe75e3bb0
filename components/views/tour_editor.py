"""The Tours view. The visitor's own tour lives in their browser, so it survives a reload."""

import base64
from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update

from ...core import limits
from ...core.errors import InputError
from ..markup import action_button, attrs
from ..state import packed
from ..tours import Scene, Tour, built_in_tours, read_tour, scene_of

OWN = "own"
EDITS = {"up": ("↑", "Move up"), "down": ("↓", "Move down"), "remove": ("Remove", "Remove")}


def tours_view() -> html.Div:
    buttons = [
        action_button("Present", "startTour", className="primary", **attrs(data_tour=OWN)),
        html.Button("Save as JSON", id="save-tour"),
        # No `max_size`: past it Dash would say nothing, and `read_tour` does.
        html.Label(
            dcc.Upload("Open a tour file…", id="open-tour", accept=".json", disable_click=True),
            className="button",
        ),
        action_button("Save as HTML", "downloadTour", **attrs(data_tour=OWN)),
        html.Button("Undo", id="undo-tour"),
    ]
    own = [
        html.H2("Your tour"),
        html.P(
            "In any view, Add scene puts what you see here, with the panels that you present. In a "
            "caption, {headline}, {rank}, {eps}, {host}, {mass} and {transition} are computed.",
            className="hint",
        ),
        html.Label("Title", htmlFor="tour-title"),
        dcc.Input(id="tour-title", type="text", debounce=0.2, maxLength=200),
        html.Div(buttons, className="row"),
        html.P(id="tour-fault", role="alert"),
        html.Ol(id="own-scenes"),
    ]
    stores = [
        dcc.Store("own-tour", storage_type="local"),
        dcc.Store("tour-before", storage_type="local"),
        dcc.Store("own-queries"),
        dcc.Store("new-scene"),
        dcc.Download("tour-download"),
    ]
    shipped = [_shipped(name, tour) for name, tour in built_in_tours().items()]
    return html.Div(
        [html.H1("Tours"), *shipped, html.Section(own, className="own"), *stores],
        id="tours",
        role="main",
        disable_n_clicks=True,
    )


def _shipped(name: str, tour: Tour) -> html.Section:
    contents = [
        html.Li(action_button(scene.title, "startTour", **attrs(data_tour=name, data_scene=number)))
        for number, scene in enumerate(tour.scenes, 1)
    ]
    buttons = [
        action_button("Present", "startTour", className="primary", **attrs(data_tour=name)),
        html.Button("Copy to your tour", id={"copy": name}),
        action_button("Save as HTML", "downloadTour", **attrs(data_tour=name)),
    ]
    return html.Section(
        [
            html.H2(tour.title),
            html.Div(buttons, className="row"),
            html.Ol(contents, className="contents"),
        ]
    )


def _scene_row(at: int, scene: Scene) -> html.Li:
    buttons = [
        html.Button(
            sign, id={"edit": edit, "scene": at}, **attrs(aria_label=f"{words} scene {at + 1}")
        )
        for edit, (sign, words) in EDITS.items()
    ]
    show = action_button("Show", "startTour", **attrs(data_tour=OWN, data_scene=at + 1))
    caption = dcc.Input(scene.caption, "text", 0.2, "Caption", id={"caption": at}, maxLength=2000)
    facts = [
        scene.title,
        packed({k: str(v) for k, v in scene.settings.items()}),
        ", ".join(scene.panels),
    ]
    return html.Li(
        html.Div(
            [
                html.Label([html.Span(f"Caption of scene {at + 1}", className="unseen"), caption]),
                html.Div([show, *buttons], className="row"),
                html.P(" · ".join(filter(None, facts)), className="hint"),
            ],
            className="scene",
        )
    )


def edited(scenes: list[Scene], edit: str, at: int) -> list[Scene]:
    rest = scenes[:at] + scenes[at + 1 :]
    if edit != "remove":
        rest.insert(max(0, at - 1) if edit == "up" else at + 1, scenes[at])
    return rest


def register(app: Dash) -> None:
    @app.callback(
        output={
            "stored": Output("own-tour", "data"),
            "before": Output("tour-before", "data"),
            "queries": Output("own-queries", "data"),
            "rows": Output("own-scenes", "children"),
            "title": Output("tour-title", "value"),
            "fault": Output("tour-fault", "children"),
            "upload": Output("open-tour", "contents"),
        },
        inputs={
            "added": Input("new-scene", "data"),
            "upload": Input("open-tour", "contents"),
            "title": Input("tour-title", "value"),
            "captions": Input({"caption": ALL}, "value"),
            "_clicks": (
                Input({"edit": ALL, "scene": ALL}, "n_clicks"),
                Input({"copy": ALL}, "n_clicks"),
                Input("undo-tour", "n_clicks"),
            ),
            "stored": State("own-tour", "data"),
            "before": State("tour-before", "data"),
        },
    )
    def update(
        added: Any,
        upload: str,
        title: str,
        captions: list[str],
        _clicks: Any,
        stored: str,
        before: str,
    ) -> dict[str, Any]:
        """Both stores hold the text of a tour file. A fault changes neither."""
        reply: dict[str, Any] = dict.fromkeys(
            ("stored", "before", "queries", "rows", "title"), no_update
        )
        # Clearing the upload lets the same file be opened again.
        reply |= {"fault": "", "upload": None if upload else no_update}
        cause: Any = (
            ctx.triggered_id if ctx.triggered and ctx.triggered[0]["value"] is not None else None
        )
        typed = cause == "tour-title" or (isinstance(cause, dict) and "caption" in cause)
        try:
            if cause == "open-tour":
                tour = read_tour(base64.b64decode(upload.partition(",")[2]))
            else:
                text = (before if cause == "undo-tour" else None) or stored
                tour = read_tour(text.encode()) if text else Tour()
            if cause not in (None, "open-tour", "undo-tour"):
                tour = _changed(tour, cause, title, captions, added)
        except InputError as error:
            return reply | {"fault": str(error)}
        reply["queries"] = {"scenes": tour.queries(), "file": tour.text()}
        if cause is not None:
            reply["stored"] = tour.text()
        if not typed:
            rows = [_scene_row(at, scene) for at, scene in enumerate(tour.scenes)]
            reply |= {"rows": rows, "title": tour.title}
            if cause is not None:
                reply["before"] = stored or Tour().text()
        return reply

    @app.callback(
        Output("tour-download", "data"),
        Input("save-tour", "n_clicks"),
        State("own-tour", "data"),
        prevent_initial_call=True,
    )
    def save(_clicks: int, stored: str | None) -> dict[str, str]:
        return {"content": stored or Tour().text(), "filename": "tour.json"}

    app.clientside_callback(
        "own => { eigenlens.ownTourChanged(own); }", Input("own-queries", "data")
    )


def _changed(tour: Tour, cause: Any, title: str, captions: list[str], added: Any) -> Tour:
    scenes = list(tour.scenes)
    if cause == "new-scene":
        scenes.append(scene_of(added["query"], added["title"][:200]))
    elif "copy" in cause:
        scenes += built_in_tours()[cause["copy"]].scenes
    elif cause != "tour-title" and len(captions) != len(scenes):
        raise InputError("The tour was changed in another window. Reload this one.")
    elif cause != "tour-title":
        scenes = [
            s.model_copy(update={"caption": c or ""}) for s, c in zip(scenes, captions, strict=True)
        ]
        if "edit" in cause:
            scenes = edited(scenes, cause["edit"], cause["scene"])
    limits.require_within(len(scenes), limits.SCENES, "scenes")
    return Tour(title=title if cause == "tour-title" else tour.title, scenes=tuple(scenes))
