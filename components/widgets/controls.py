"""A control for each setting, made from its declaration.

A control's markup holds no value, so that it is not replaced while someone is using it. The values
follow with every frame, as `readings`.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal, get_args, get_origin

from dash import html

from ...core.community.search import CommunitySettings
from ...core.settings import Settings
from ...core.sources.source import Source
from ..schema import ControlState
from ..state import EPS_LADDER, WITHIN_A_SEARCH, Page, Patch, text_of
from .glossary import about_button, explanations
from .markup import Input, Rendered, action_button, applying, attrs, icon_button, rendered_once

SLIDER_STOPS = 100


def control(
    model: type[Settings], name: str, choices: Mapping[str, str] | None = None, suffix: str = ""
) -> Rendered:
    """The control for one setting.

    `choices` makes it a menu, for values that depend on the graph. A `suffix` keeps its id unique
    where a panel's header repeats it.
    """
    return _control(model, name, None if choices is None else tuple(choices.items()), suffix)


@rendered_once
def _control(
    model: type[Settings], name: str, choices: Iterable[tuple[str, str]] | None, suffix: str
) -> html.Div:
    field, hints = model.model_fields[name], model.hints(name)
    kinds = [field.annotation, *get_args(field.annotation)]
    literal = next((kind for kind in kinds if get_origin(kind) is Literal), None)
    if choices is None and literal is not None:
        worded = hints.get("choices", {})
        choices = [(value, worded.get(value, value)) for value in get_args(literal)]
    element_id, title = f"set-{name}{suffix}", str(field.title)
    key = f"{model.name}.{name}" if issubclass(model, Source) else name
    # A control in a panel's header is explained with its panel.
    label = _label(
        title, element_id, None if suffix else explanations().controls.get(key, field.description)
    )
    if choices is not None:
        options = [html.Option(words, value=value) for value, words in choices]
        style, parts = "menu", [label, html.Select(options, id=element_id)]
    elif bool in kinds:
        style, parts = "switch", [Input(type="checkbox", id=element_id), label]
    elif int in kinds or float in kinds:
        style, parts = "number", [label, _box(element_id, "decimal")]
        if (stops := slider_stops(model, name)) is not None:
            parts.append(_slider(title, *stops))
    else:
        style, parts = "text", [label, _box(element_id, "text", hints.get("live", False))]
    clears = [*hints.get("clears", ())]
    if issubclass(model, Source):
        clears += ["zoom", *WITHIN_A_SEARCH]
    elif name in CommunitySettings.model_fields:
        clears += WITHIN_A_SEARCH
    return _framed(name, style, parts, clears)


def controls(model: type[Settings], names: Iterable[str] | None = None) -> list[Rendered]:
    return [control(model, name) for name in (model.model_fields if names is None else names)]


def section(title: str, children: list[Any], folded: bool = False) -> html.Details:
    """A part of the sidebar."""
    return html.Details([html.Summary(title), *children], open=not folded)


def patch_menu(
    name: str, title: str, options: Mapping[str, tuple[str, Patch]], selected: str | None = None
) -> html.Div:
    """A menu whose every option changes several settings."""
    entries = [
        html.Option(
            words, value=value, **applying(patch), disabled=not patch, selected=value == selected
        )
        for value, (words, patch) in options.items()
    ]
    parts = [html.Label(title, htmlFor=f"set-{name}"), html.Select(entries, id=f"set-{name}")]
    return _framed(name, "menu wide", parts)


@rendered_once
def eps_control(ladder: tuple[float, ...] = EPS_LADDER, typed: bool = True) -> html.Div:
    stops = list(ladder)
    title = str(Page.model_fields["eps"].title)
    slider = _slider(title, 0, len(stops) - 1, 1, id="eps", **attrs(data_ladder=json.dumps(stops)))
    play = action_button("▶", "play", id="play", title="Play (Space)", **attrs(aria_label="Play"))
    box = _box("set-eps", "decimal", readonly=not typed)
    return _framed(
        "eps",
        "strip",
        [_label(title, "set-eps", explanations().controls["eps"]), box, slider, play],
    )


@rendered_once
def rank_control(title: str = "Rank") -> html.Div:
    parts = [
        _label(title, "set-rank", explanations().controls["rank"]),
        icon_button("◂", "previousRank", "Previous rank"),
        _box("set-rank", "numeric"),
        icon_button("▸", "nextRank", "Next rank"),
    ]
    return _framed("rank", "strip", parts, ("flip",))


@rendered_once
def range_control(name: str, sets: str) -> html.Div:
    """Fields that show the reading `name`, and write FROM:TO:COUNT[:log] into `sets`."""
    boxes = [
        html.Label([words, _box(f"set-{name}-{words.lower()}", "decimal")])
        for words in ("From", "To", "Steps")
    ]
    log = html.Label(["Log", Input(type="checkbox", id=f"set-{name}-log")])
    parts = [*boxes, log, html.P(className="fault", role="alert")]
    return html.Div(parts, className="control range", **attrs(data_setting=name, data_sets=sets))


def readings(settings: Settings, **in_force: object) -> dict[str, ControlState]:
    """What each control shows, and whether it applies."""
    return {
        name: reading(in_force.get(name, settings.shown(name)), settings.applies(name))
        for name in type(settings).model_fields
    }


def reading(value: object, applies: bool = True, most: int | None = None) -> ControlState:
    return {"text": text_of(value), "hidden": not applies, "most": most}


def slider_stops(model: type[Settings], name: str) -> tuple[float, float, float] | None:
    """The low end, high end and step of a setting's slider, if it has one."""
    field, hints = model.model_fields[name], model.hints(name)
    if "slider" in hints:
        return hints["slider"]
    bounds = {
        end: getattr(c, end) for c in field.metadata for end in ("ge", "le") if hasattr(c, end)
    }
    if len(bounds) < 2:
        return None
    whole = int in (field.annotation, *get_args(field.annotation))
    return bounds["ge"], bounds["le"], 1 if whole else (bounds["le"] - bounds["ge"]) / SLIDER_STOPS


def _slider(title: str, low: float, high: float, step: float, **rest: Any) -> Input:
    return Input(type="range", min=low, max=high, step=step, **attrs(aria_label=title), **rest)


def _box(element_id: str, mode: str, live: bool = False, **rest: Any) -> Input:
    """A text box. Numbers use one too, so that the server says what is wrong with a bad one."""
    return Input(
        type="text",
        id=element_id,
        inputmode=mode,
        autocomplete="off",
        spellcheck="false",
        **attrs(data_live=live or None),
        **rest,
    )


def _label(title: str, element_id: str, about: str | None) -> html.Span:
    return html.Span([html.Label(title, htmlFor=element_id), about_button(about)])


def _framed(name: str, style: str, parts: list[Any], clears: Iterable[str] = ()) -> html.Div:
    return html.Div(
        [*parts, html.P(className="fault", role="alert")],
        className=f"control {style}",
        **attrs(data_setting=name, data_clears=" ".join(clears) or None),
    )
