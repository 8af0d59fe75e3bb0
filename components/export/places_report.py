"""A short report on a graph's places, as one HTML file: the list, a figure and the methods."""

from typing import Any

import plotly.io
from dash import html

from ...core.phrasing import capitalized
from ...core.places import Place, Places, telling
from ...core.places.contrasts import item_text
from ..lens import Lens
from ..results.judgement import tested
from ..results.wording import settings_line, source_title
from ..widgets.markup import Rendered, markup, table
from .print_figures import paper_figure

MOST_ROWS = 40
STYLE = """
body { max-width: 58em; margin: 2em auto; padding: 0 1em; font: 15px/1.45 system-ui, sans-serif; }
table { width: 100%; border-collapse: collapse; font-size: 0.92em; }
th, td { padding: 3px 8px; text-align: left; vertical-align: top; border-bottom: 1px solid #ddd; }
"""


def report_file(lens: Lens) -> bytes:
    lens = lens.changed(place="", unmix="", zoom="")
    found, title = tested(lens).places, f"Places in {source_title(lens)}"
    heads, rows = _threads(found) if found.graph.layers else _places(found)
    if not any(row[-1] for row in rows):  # only votes and features can set a place apart
        heads, rows = heads[:-1], [row[:-1] for row in rows]
    body = [
        html.H1(title),
        html.P(settings_line(lens)),
        html.P(telling.summary(found)),
        Rendered(_figure(lens)) if found else None,
        table(heads, rows[:MOST_ROWS]) if found else None,
        html.P(f"There are {len(rows) - MOST_ROWS:,} more.") if len(rows) > MOST_ROWS else None,
        html.H2("Methods"),
        html.P(telling.methods(found, lens.spectrum)),
        html.H2("The data"),
        html.Ul([html.Li(line) for line in (*found.graph.notes, lens.source.credit) if line]),
    ]
    head = f'<meta charset="utf-8">{markup(html.Title(title))}<style>{STYLE}</style>'
    page = f'<html lang="en"><head>{head}</head><body>{markup(body)}</body></html>'
    return f"<!doctype html>{page}".encode()


def _figure(lens: Lens) -> str:
    figure = paper_figure(lens, "places")
    return plotly.io.to_html(figure, {"displaylogo": False}, full_html=False, validate=False)


def _places(found: Places) -> tuple[list[str], list[list[Any]]]:
    def row(place: Place) -> list[Any]:
        name = "\N{EM SPACE}" * place.depth + capitalized(place.name)
        ranks = ", ".join(map(str, place.ranks))
        return [
            name,
            f"{len(place.members):,}",
            ranks,
            _verdict(place),
            _set_apart_by(found, place),
        ]

    return ["Place", "Nodes", "Ranks", "Verdict", "Set apart by"], [*map(row, found)]


def _threads(found: Places) -> tuple[list[str], list[list[Any]]]:
    """On data with layers, a row follows one place through time."""
    rows = [
        [
            capitalized(each.name),
            telling.thread_span(found.graph, each),
            telling.thread_story(found.graph, each),
            _set_apart_by(found, each.best),
        ]
        for each in found.timeline
    ]
    return ["Place", "When", "Its course", "Set apart by"], rows


def _verdict(place: Place) -> str:
    assert place.evidence is not None
    return f"{place.verdict}, {telling.p_text(place.evidence.p)}"


def _set_apart_by(found: Places, place: Place) -> str:
    return item_text(found.graph, place.items[0]) if place.items else ""
