import runpy
import sys
from pathlib import Path

import pytest
from driving import running_server

from eigenlens.components import notebook
from eigenlens.components.views import PANELS
from eigenlens.components.views.view import Panel
from eigenlens.core import load, spectrum

APP = Path(__file__).with_name("ordinary_app.py")
SMALL = "size=20&k=8&rank=2"


@pytest.fixture(scope="module")
def server(private_cache):
    with running_server(command=(sys.executable, APP)) as running:
        yield running


def plotted(app, panel, reading):
    """What Plotly itself holds for a panel, once it has drawn."""
    selector = f"[data-panel={panel}] .js-plotly-plot"
    app.page.wait_for_selector(f"{selector} .main-svg", state="attached")
    return app.page.locator(selector).evaluate(f"plot => {reading}")


def assert_shows_the_vector(app):
    exact = spectrum(load("twolevel", size=20), k=8, eps=app.shown["eps"]).vectors
    drawn = plotted(app, "entries", "Array.from(plot._fullData[0].y, Math.abs)")
    assert drawn == pytest.approx(abs(exact[:, app.shown["rank"]]), abs=1e-6)


def test_any_figure_is_a_live_panel_in_both_themes(app):
    app.open(SMALL)
    types = {
        "express": {"scatter", "violin"},
        "mixed": {"heatmap", "barpolar", "table"},
        "surface": {"surface"},
        "pie": {"pie"},
    }
    for panel, expected in types.items():
        assert set(plotted(app, panel, "plot._fullData.map(t => t.type)")) == expected
    assert plotted(app, "express", "plot._fullLayout.xaxis.type") == "date"
    assert plotted(app, "entries", "plot._fullLayout.width === plot.parentNode.clientWidth")
    assert_shows_the_vector(app.press("ArrowRight").type("eps", "0.2"))
    assert app.page.inner_text("[data-panel=entries] h2") == f"Entries of {app.shown['rank']}"
    inks = []
    for _ in range(2):
        inks.append(plotted(app, "entries", "plot.querySelector('.xtick text').style.fill"))
        assert inks[-1] == plotted(app, "entries", "getComputedStyle(plot.parentNode).color")
        assert plotted(app, "pie", "plot._fullLayout.paper_bgcolor") == "rgb(17,17,17)"
        app.click("Light or dark")
    assert inks[0] != inks[1]


def test_on_stage_a_zoom_outlasts_a_new_frame(app):
    app.open(f"{SMALL}&present=1&panels=entries,ipr")
    app.drag("[data-panel=entries] .plot", 0.3, 0.6)
    low, high = plotted(app, "entries", "plot._fullLayout.xaxis.range")
    assert 0 < low < high < 80
    assert_shows_the_vector(app.press("ArrowRight"))
    assert plotted(app, "entries", "plot._fullLayout.xaxis.range") == [low, high]
    assert app.painted_share("ipr") > 0


def test_it_is_saved_and_exported(app, visit, tmp_path):
    app.open("size=20&k=3&rank=2").click("Save Express")
    svg = app.download("Save SVG").decode()
    assert all(part in svg for part in (">Express<", "ε = ", 'class="violin"'))
    assert app.download("Save PNG").startswith(b"\x89PNG")
    app.open("size=20&k=3&rank=2&present=1&panels=entries,ipr")
    reply = app.page.request.post(f"{app.address}api/download/view.html", data={"query": app.query})
    (tmp_path / "view.html").write_bytes(reply.body())
    file = visit((tmp_path / "view.html").as_uri(), offline=True).open()
    before = file.shown
    file.drag("#eps", 0.75, 0.4).press("ArrowLeft")
    assert (file.shown["rank"], file.shown["eps"] != before["eps"]) == (1, True)
    assert_shows_the_vector(file)


def test_a_notebook_gets_it_with_its_arrays_and_settings(monkeypatch):
    draw = runpy.run_path(str(APP))["entries"]
    monkeypatch.setitem(PANELS, "entries", Panel("entries", "Entries", draw))
    figure = notebook.figure("entries", size=20, k=8, rank=2, eps=0.1)
    exact = spectrum(load("twolevel", size=20), k=8, eps=0.1).vectors[:, 2]
    assert abs(figure.data[0].y) == pytest.approx(abs(exact), abs=1e-8)
    assert "ε = 0.1" in figure.layout.title.subtitle.text
