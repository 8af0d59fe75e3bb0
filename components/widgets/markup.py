"""Dash components as HTML, with all text escaped.

Parts of the page that change with every frame travel in this form. It spares the browser a React
render in the middle of a drag, and an exported file, which has no Dash, shows the same parts.
"""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache, wraps
from html import escape
from typing import Any, ParamSpec, cast

from dash import html
from dash.development.base_component import Component

from ..state import Patch

P = ParamSpec("P")

HTML_NAMES = {"className": "class", "htmlFor": "for"}
VOID_TAGS = {"input", "br", "hr", "img"}


class Input(Component):
    """A native input, which `dash.html` lacks."""

    _namespace, _type = "dash_html_components", "Input"

    def __init__(self, **attributes: Any) -> None:
        self.attributes = attributes

    def to_plotly_json(self) -> dict[str, Any]:
        return {"namespace": self._namespace, "type": self._type, "props": self.attributes}


class Rendered(str):
    """HTML that is escaped already, which `markup` passes through unchanged."""


def rendered_once(build: Callable[P, Any]) -> Callable[P, Rendered]:
    """Keeps the HTML of a part that every frame repeats. The arguments must be hashable."""

    @wraps(build)
    def render(*arguments: P.args, **keywords: P.kwargs) -> Rendered:
        return Rendered(markup(build(*arguments, **keywords)))

    return cast(Callable[P, Rendered], lru_cache(maxsize=512)(render))


def markup(content: Any) -> str:
    """`content` is a component, text, None, or a list of those."""
    if content is None:
        return ""
    if isinstance(content, Rendered):
        return content
    if isinstance(content, list | tuple):
        return "".join(map(markup, content))
    if not isinstance(content, Component):
        return escape(str(content))
    node = content.to_plotly_json()
    if node["namespace"] != "dash_html_components":
        raise TypeError(
            f"{node['type']} needs Dash's renderer, which frames do not use. For an input, declare "
            "a `setting(...)` on Page and show it with `control(Page, name)`. For a graph, return "
            "its figure from a Panel. For anything else, use dash.html."
        )
    tag, props = node["type"].lower(), node["props"]
    attributes = "".join(
        f" {HTML_NAMES.get(name, name.lower())}"
        + ("" if value is True else f'="{escape(str(value))}"')
        for name, value in props.items()
        if name != "children" and value is not None and value is not False
    )
    inner = "" if tag in VOID_TAGS else f"{markup(props.get('children'))}</{tag}>"
    return f"<{tag}{attributes}>{inner}"


def attrs(**values: Any) -> dict[str, Any]:
    """`data_panel="x"` as `data-panel="x"`, for attributes that are not Python names."""
    return {name.replace("_", "-"): value for name, value in values.items() if value is not None}


def applying(patch: Patch) -> dict[str, Any]:
    """The attribute that makes a click on an element change the settings."""
    return attrs(data_patch=json.dumps(patch))


def pressed(on: bool) -> dict[str, Any]:
    return attrs(aria_pressed=str(on).lower())


def patch_button(children: Any, patch: Patch, **props: Any) -> html.Button:
    return html.Button(children, **applying(patch), **props)


def action_button(children: Any, action: str, **props: Any) -> html.Button:
    """A button for one of the scripts' `actions`."""
    return html.Button(children, **attrs(data_action=action), **props)


def icon_button(sign: str, action: str, words: str) -> html.Button:
    """Shows only `sign`; `words` are its tooltip and its name for screen readers."""
    return action_button(sign, action, title=words, **attrs(aria_label=words))


def download_button(text: str, what: str) -> html.Button:
    """Saves the view's download `what`, for the settings in force."""
    return action_button(text, "download", **attrs(data_file=what))


def labelled(said: Mapping[str, Any]) -> html.Dl:
    """Sentences, each after its label."""
    return html.Dl([part for term, text in said.items() for part in (html.Dt(term), html.Dd(text))])


def table(heads: list[Any], rows: list[list[Any]], numeric: int = 0) -> html.Table:
    """The last `numeric` columns are set flush right."""

    def cells(cell: Any, values: list[Any]) -> html.Tr:
        return html.Tr(
            [
                cell(value, className="number" if at >= len(values) - numeric else None)
                for at, value in enumerate(values)
            ]
        )

    return html.Table(
        [html.Thead(cells(html.Th, heads)), html.Tbody([cells(html.Td, r) for r in rows])]
    )
