"""Ordinary Plotly figures, which Plotly draws whole."""

from typing import Any

import plotly.graph_objects as go

from .marks import plain


def is_of_marks(figure: Any) -> bool:
    """Whether `marks.figure` made it, of marks alone, so that the canvas can paint it."""
    meta = isinstance(figure, dict) and figure.get("layout", {}).get("meta")
    return (
        isinstance(meta, dict)
        and "zoom" in meta
        and all(isinstance(t, dict) and "meta" in t for t in figure["data"])
    )


def ordinary_figure(figure: Any, title: str) -> go.Figure:
    """A copy with a title, and with no size of its own."""
    made = go.Figure(figure)
    made.layout.width = made.layout.height = None
    return made.update_layout(title_text=made.layout.title.text or plain(title))
