"""The explanations of panels and controls. Their one source is a page of the manual."""

import re
from functools import cache

from dash import html

from ..assets import ASSETS
from .markup import action_button, attrs

GLOSSARY = ASSETS / "glossary.md"


@cache
def explanations() -> tuple[dict[str, str], dict[str, str]]:
    """Those of panels, by name, and those of settings; a data set's are under `source.name`."""
    panels, _, settings = GLOSSARY.read_text(encoding="utf-8").partition("\n## Controls")
    return _rows(panels), _rows(settings)


def _rows(markdown: str) -> dict[str, str]:
    return {
        key.strip("`"): words.replace("`", "")
        for keys, words in re.findall(r"^\| (`.*?`) \| (.*) \|$", markdown, re.MULTILINE)
        for key in keys.split(", ")
    }


def about_button(words: str | None) -> html.Button | None:
    """Shows `words` when it is pressed."""
    named = attrs(aria_label="What is this?", data_about=words)
    return action_button("?", "showAbout", className="about", **named) if words else None
