"""The page's shell. Frames fill the empty parts that have an id."""

from collections.abc import Collection, Mapping
from typing import Any

from dash import dcc, html

from ...core import limits
from ..stage.editor import tours_view
from ..stage.tours import Tour
from ..state import Query
from ..widgets.markup import action_button, attrs, icon_button, pressed

KEYS = (
    ("← →", "Previous and next rank"),
    ("↑ ↓", "Raise and lower ε, while presenting"),
    ("Space", "Play ε, or stop"),
    ("Page Down, Page Up", "Next and previous scene"),
    ("P", "Pin this view beside the live one, or unpin it"),
    ("Esc", "Stop presenting"),
    ("?", "These keys"),
)


def shell(start: Query, tours: Mapping[str, Tour]) -> html.Div:
    opening = {
        "query": dict(start),
        "uploadBytes": limits.UPLOAD_BYTES,
        "tours": {name: tour.model_dump() for name, tour in tours.items()},
        "emptyTour": Tour().model_dump(),
    }
    tools = [
        action_button("Add scene", "addScene", title="Add this view to your tour"),
        action_button("Share", "share"),
        action_button("Export", "openExport"),
        action_button("Present", "present"),
        theme_button(),
    ]
    return html.Div(
        [
            dcc.Store("start", data=opening),
            html.Header(
                [
                    html.Strong("Eigenlens"),
                    html.Nav(id="tabs", **attrs(aria_label="Views")),
                    html.Div(tools, className="row"),
                ],
                className="top",
            ),
            html.Aside(
                [html.Div(id="source-controls"), html.Div(id="view-controls")],
                **attrs(aria_label="Settings"),
            ),
            main_area(html.Div(id="review"), _stage_tools()),
            tours_view(tours),
            _export_dialog(),
            *overlays(),
        ],
        className="shell",
    )


def main_area(*extras: Any) -> html.Main:
    return html.Main(
        [
            html.Div(
                [
                    html.H1(id="headline"),
                    html.P(id="caption"),
                    html.Div(id="strip"),
                    html.P(id="banner", role="alert", hidden=True),
                    *extras,
                ],
                className="lead",
            ),
            html.Div(id="board"),
        ]
    )


def overlays(keys_left_out: Collection[str] = ()) -> list[Any]:
    bar = html.Progress(**attrs(aria_label="Progress"))
    progress = [bar, html.Span(), action_button("Cancel", "cancel")]
    keys = html.Table(
        html.Tbody(
            [
                html.Tr([html.Th(key), html.Td(does)])
                for key, does in KEYS
                if key not in keys_left_out
            ]
        )
    )
    return [
        _dialog("keys", "Keys", keys),
        html.Div(progress, id="progress", role="status", hidden=True),
        html.Div(id="tip", role="tooltip", hidden=True),
        html.Div(id="about", role="status", hidden=True),
        html.Div(id="toast", role="status", hidden=True),
    ]


def theme_button() -> html.Button:
    return icon_button("◐", "switchTheme", "Light or dark")


def scene_buttons() -> html.Div:
    back = icon_button("◂", "previousScene", "Previous scene")
    on = icon_button("▸", "nextScene", "Next scene")
    return html.Div(
        [back, html.Span(id="scene-count"), on], id="scenes", className="row", hidden=True
    )


def _stage_tools() -> html.Div:
    panels = html.Details([html.Summary("Panels"), html.Div(id="panel-choice")])
    return html.Div(
        [
            scene_buttons(),
            panels,
            action_button("Pin", "pin", title="Pin this view beside the live one, or unpin it (P)"),
            action_button("Add scene", "addScene"),
            action_button("Update scene", "updateScene", title="Keep this scene as it is now"),
            action_button("?", "showKeys", **attrs(aria_label="Keys")),
            action_button("Exit", "leaveStage"),
        ],
        className="stage-tools row",
    )


def _export_dialog() -> html.Dialog:
    def size(name: str, words: str, pixels: int) -> list[Any]:
        box = dcc.Input(id=f"export-{name}", type="text", inputMode="numeric", value=str(pixels))
        return [html.Label(words, htmlFor=f"export-{name}"), box]

    def row(*buttons: Any) -> html.Div:
        return html.Div(list(buttons), className="row")

    return _dialog(
        "export",
        "Export",
        html.Div(id="export-choice", className="row"),
        row(
            *size("width", "Width, px", 900),
            *size("height", "Height, px", 520),
            *size("scale", "PNG times", 1),
        ),
        html.Div(
            [
                action_button(part, "togglePressed", **pressed(True))
                for part in ("Title", "Caption with the settings")
            ],
            id="export-parts",
            className="row",
        ),
        row(
            action_button("Save SVG", "saveSvg"),
            action_button("Save PNG", "savePng"),
            action_button("Copy as Python", "copyPython"),
        ),
        row(
            action_button("Save ε sweep (GIF)", "saveAnimation"),
            action_button(
                "The same, beside the IPR plot", "saveAnimation", **attrs(data_beside="ipr")
            ),
        ),
        html.Pre(id="snippet", hidden=True, tabIndex=0),
        html.H3("The whole view"),
        html.P(
            ["One HTML file that needs no Python and no network. ", html.Span(id="export-promise")]
        ),
        row(action_button("Save HTML", "download", **attrs(data_file="view.html"))),
        html.P(id="export-status", role="status"),
    )


def _dialog(name: str, title: str, *children: Any) -> html.Dialog:
    heading = html.Header([html.H2(title), action_button("Close", "closeDialog")])
    return html.Dialog([heading, *children], id=name, **attrs(aria_label=title))
