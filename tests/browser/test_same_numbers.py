"""In every view, the page, its Python snippet, its CSV and its HTML file give the same numbers."""

import io
import re
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from eigenlens.components.views import VIEWS

SMALL = "count=3&size=16&k=6"
NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?"
# For each panel of the first screen: the heights or shades that it paints, or else its words.
ON_SCREEN = """() => Object.fromEntries(
  [...document.querySelectorAll(".screen .panel")].map(card => {
    const instead = card.querySelector(".instead"), body = card.querySelector(".body");
    if (!instead.hidden) return [card.dataset.panel, instead.textContent];
    if (body) return [card.dataset.panel, body.textContent];
    const flat = values => Array.from(values).flatMap(each => each?.length ? [...each] : [each]);
    const traces = card.querySelector(".plot").figure.data;
    return [card.dataset.panel, traces.flatMap(trace => flat(trace.z ?? trace.y))];
}))"""
CASES = {}


def case(view, panel, query=""):
    def register(check):
        CASES[check.__name__] = (view, panel, query, check)
        return check

    return register


def finite(values):
    values = np.array(values, float).ravel()
    return values[np.isfinite(values)]


def assert_alike(shown, other):
    """Two windows show the same headline, the same marks and the same numbers in their tables."""
    assert other.headline == shown.headline
    ours, theirs = (each.page.evaluate(ON_SCREEN) for each in (shown, other))
    assert ours.keys() == theirs.keys()
    for panel, drawn in ours.items():
        if isinstance(drawn, str):
            assert theirs[panel].strip(), panel
            assert re.findall(NUMBER, theirs[panel]) == re.findall(NUMBER, drawn), panel
        else:
            assert finite(theirs[panel]) == pytest.approx(finite(drawn), abs=1e-5), panel


@dataclass
class Saved:
    """A view on the page, and what running its snippet left."""

    app: object
    names: dict
    printed: list[str]
    file: object

    def csv(self, name):
        with self.app.page.expect_download() as download:
            self.app.page.evaluate(
                "file => eigenlens.actions.download({dataset: {file}})",
                name,
            )
        text = io.BytesIO(download.value.path().read_bytes())
        return pd.read_csv(text, dtype={"id": str}, comment="#", encoding="utf-8-sig")

    def assert_vector_agrees(self):
        page, vector, rank = self.app, self.names["vector"], self.app.shown["rank"]
        assert page.values("vector") == pytest.approx(vector, abs=1e-6)
        entries = self.csv("vector.csv").set_index("id")["entry"]
        assert entries[list(self.names["graph"].ids)].to_numpy() == pytest.approx(vector, abs=1e-6)
        value, ipr = map(float, self.printed[0].split()[:2])
        assert ipr == pytest.approx(np.sum(page.values("vector") ** 4), rel=1e-5)
        note = page.page.inner_text("[data-panel=vector] .note")
        assert float(re.search(f"-?{NUMBER}", note)[0]) == pytest.approx(value, rel=1e-3)
        return rank


def compared_on_an_own_file(app):
    edges = nx.connected_caveman_graph(4, 8).edges
    content = "".join(f"n{a} n{b} {1 + (a * a + 3 * b) % 7}\n" for a, b in edges).encode()
    app.upload("mine.txt", content).click("Close").type("k", "5").click("Compare")
    app.choose("operator", "laplacian").type("rank", "2").choose("drawing", "trace")
    return content


@pytest.mark.parametrize("name", ["eigenvector", "mode", "comparison", "place", "community",
    "explanation", "embedding", "sweep"])  # fmt: skip
def test_the_page_its_snippet_its_csv_and_its_file_agree(
    name, app, visit, tmp_path, monkeypatch, capsys
):
    view, panel, query, check = CASES[name]
    app.open(f"view={view}&{query}")
    if name == "comparison":
        (tmp_path / "mine.txt").write_bytes(compared_on_an_own_file(app))
    if name == "place":
        app.judged().page.locator("[data-panel=findings] tbody button").nth(1).click()
    app.settled().judged().page.locator(f"[data-panel={panel}] [data-action=openExport]").click()
    code = app.click("Copy as Python").page.wait_for_selector("#snippet").inner_text()
    with app.page.expect_download() as download:
        app.click("Save HTML")
    download.value.save_as(tmp_path / "view.html")
    app.press("Escape")

    file = visit((tmp_path / "view.html").as_uri(), offline=True).open()
    assert_alike(app, file)

    monkeypatch.chdir(tmp_path)
    exec(code, names := {})
    traces = [trace.z if trace.type == "heatmap" else trace.y for trace in names["fig"].data]
    drawn = finite(app.page.evaluate(ON_SCREEN)[panel])
    assert np.concatenate([*map(finite, traces)]) == pytest.approx(drawn, abs=1e-5)
    check(Saved(app, names, capsys.readouterr().out.splitlines(), file))


def test_every_view_has_a_case():
    assert {view for view, *_ in CASES.values()} == set(VIEWS)


@case("explore", "vector", f"{SMALL}&rank=4&flip=1&eps=0.3&operator=normalized")
def eigenvector(saved):
    saved.assert_vector_agrees()
    ipr = saved.names["result"].ipr
    assert saved.app.values("ipr") == pytest.approx(ipr, rel=1e-5)
    assert saved.csv("spectrum.csv")["ipr"].to_numpy() == pytest.approx(ipr, rel=1e-6)


@case("explore", "vector", f"{SMALL}&rank=2&unmix=1-2")
def mode(saved):
    saved.assert_vector_agrees()
    assert saved.app.headline.startswith("Mode 2")
    assert abs(saved.names["vector"] @ saved.names["result"].vectors[:, 2]) < 0.99
    assert saved.csv("modes.csv")["ipr"].to_numpy() == pytest.approx(saved.names["modes"].ipr)


@case("explore", "matched")
def comparison(saved):
    saved.assert_vector_agrees()
    rank, overlap = saved.printed[-1].split()
    assert f"rank {rank}" in saved.app.headline
    assert f"{float(overlap):.2f}" in saved.app.headline
    assert saved.names["result_a"].operator != saved.names["result"].operator


@case("explore", "host", "count=3&size=24&k=6")
def place(saved):
    saved.assert_vector_agrees()
    chosen, ids = saved.names["place"], saved.names["graph"].ids
    assert chosen.name == saved.app.shown["place"] == saved.file.shown["place"]
    assert set(saved.csv("place-members.csv")["id"]) == {ids[node] for node in chosen.members}
    p_values = [each.evidence.p for each in saved.names["places"]]
    assert list(saved.csv("places.csv")["p"]) == pytest.approx(p_values)
    for row in (0, 2):  # the file selects other places as the page does
        before = saved.file.shown["place"]
        for window in (saved.app, saved.file):
            window.page.locator("[data-panel=findings] tr[data-patch] button").nth(row).click()
            window.settled().judged()
        assert saved.file.shown["place"] == saved.app.shown["place"] != before
        assert_alike(saved.app, saved.file)


@case("communities", "scores", f"{SMALL}&seeds=3,5&method=talk&reseeds=2&round=1&cut=9")
def community(saved):
    members, table = saved.names["members"], saved.csv("members.csv")
    assert "has 9 members" in saved.app.headline
    nodes = [saved.names["graph"].node(name) for name in table["id"]]
    assert sorted(nodes) == sorted(members)
    scores = saved.names["community"].rounds[1].scores
    assert table["score"].to_numpy() == pytest.approx(scores[nodes])
    assert saved.app.values("scores") == pytest.approx(scores, abs=1e-6)


@case("explain", "levels", f"{SMALL}&rank=3&eps=0.3")
def explanation(saved):
    value = float(saved.printed[0].split()[0])
    assert saved.csv("spectrum.csv")["eigenvalue"][3] == pytest.approx(value)
    assert pytest.approx(value, abs=1e-6) in saved.app.page.evaluate(ON_SCREEN)["levels"]


@case("embedding", "embedding", f"{SMALL}&dimensions=2&remedy=regularize")
def embedding(saved):
    coordinates = saved.names["embedding"].coordinates
    assert saved.csv("coordinates.csv").iloc[:, -2:].to_numpy() == pytest.approx(coordinates)
    assert saved.app.values("embedding") == pytest.approx(coordinates[:, 1], abs=1e-6)
    assert saved.printed[0].startswith(saved.app.headline.removesuffix("."))


@case("sweep", "phase", f"{SMALL}&across_values=0.1,1&up_values=0.1,0.3&replicates=1&scan=0&run=1")
def sweep(saved):
    (shades,) = (trace.z for trace in saved.names["fig"].data if trace.type == "heatmap")
    table = saved.csv("sweep.csv").select_dtypes("number")
    assert len(table) == 4
    assert pytest.approx(sorted(finite(shades)), rel=1e-5) in [sorted(table[c]) for c in table]
