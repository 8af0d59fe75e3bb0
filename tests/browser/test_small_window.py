from pathlib import Path

import networkx as nx
import pytest

CLIPPED_TEXT = (Path(__file__).parent / "clipped_text.js").read_text().strip().removesuffix(";")


@pytest.fixture
def small(visit, server):
    return visit(server.address, width=1024, height=640)


def clipped(app):
    app.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    return app.page.evaluate(CLIPPED_TEXT)


def test_no_view_cuts_its_text(small, real_data):
    real_data("graphs/football.gml")
    small.open()
    for query in (
        "",
        "unmix=auto&overview=1",
        "pin=k%3D12&eps=2",
        "view=communities",
        "view=explain&source=football",
        "view=embedding&source=football",
        "view=sweep&scan=0",
        "view=tours",
    ):
        small.page.evaluate(
            "text => eigenlens.go(Object.fromEntries(new URLSearchParams(text)))", query
        )
        assert clipped(small.settled().judged()) == [], query


def test_long_names_are_whole_and_leave_the_headline_large(small):
    caves = nx.connected_caveman_graph(2, 9)
    edges = [[f"The_Federated_Republic_number_{node}" for node in edge] for edge in caves.edges]
    small.open().upload("long.txt", "\n".join(map(" ".join, edges)).encode()).click("Close")
    assert len(small.type("rank", "1").judged().headline) > 110
    assert clipped(small) == []


def test_a_header_that_has_grown_keeps_its_height(small):
    note = small.open().judged().page.locator("[data-panel=host] .note")
    heights = note.evaluate(
        """async note => {
            const heights = [];
            for (const text of ["short", "many words ".repeat(9), "short"]) {
                note.textContent = text;
                await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
                heights.push(note.parentNode.offsetHeight);
            }
            return heights;
        }"""
    )
    assert heights[0] < heights[1] == heights[2]
