"""The explanations that the page gives in place. Their one source is a page of the manual."""

import re
from functools import cache
from typing import NamedTuple

from dash import html

from ..assets import ASSETS
from .markup import action_button, attrs

GLOSSARY = ASSETS / "glossary.md"


class Explanations(NamedTuple):
    headlines: dict[str, str]  # by the view's name
    panels: dict[str, str]  # by the panel's name
    controls: dict[str, str]  # by a setting's name, `source.name` for a data set's, or a button's


@cache
def explanations() -> Explanations:
    headlines, _, rest = GLOSSARY.read_text(encoding="utf-8").partition("\n## Panels")
    panels, _, controls = rest.partition("\n## Controls")
    return Explanations(_rows(headlines), _rows(panels), _rows(controls))


def _rows(markdown: str) -> dict[str, str]:
    return {
        key.strip("`"): words.replace("`", "")
        for keys, words in re.findall(r"^\| (`.*?`) \| (.*) \|$", markdown, re.MULTILINE)
        for key in keys.split(", ")
    }


def about_button(words: str | None) -> html.Button | None:
    """A question mark that shows `words` when it is pressed, by pointer, key or touch."""
    named = attrs(aria_label="What is this?", data_about=words)
    return action_button("?", "showAbout", className="about", **named) if words else None


def explained(button: html.Button, key: str) -> html.Span:
    """A button, with a question mark beside it for its row of the glossary."""
    return html.Span([button, about_button(explanations().controls[key])], className="explained")
