import csv
import io

import numpy as np
from planted import planted

from eigenlens.core import load, spectrum
from eigenlens.core.findings import best_first, findings, headline

LIST = "[data-panel=findings]"


def listed(app):
    rows = app.page.locator(f"{LIST} tr[data-patch]").locator("visible=true").all_inner_texts()
    return [(int(row.split()[0]), row.split()[1]) for row in rows]


def test_the_page_gives_python_s_findings_with_chance_folded_away(app):
    result = spectrum(load("twolevel", beads="EE2E2"), 30, 0.1)
    found = best_first(findings(result))
    app.open("beads=EE2E2&eps=0.1").judged()
    assert app.headline == headline(result, 5)
    assert listed(app) == [(f.rank, f.verdict) for f in found if f.verdict != "chance"]
    app.page.click(f"{LIST} summary")
    assert listed(app) == [(f.rank, f.verdict) for f in found]
    assert app.page.inner_text("[data-panel=ipr] .legend").split() == ["real", "chance"]


def test_verdicts_are_pending_in_a_drag_and_come_at_rest(app):
    app.open("seed=71").judged()
    app.page.evaluate(
        """document.addEventListener("eigenlens:painted", () => {
            window.seen = ["#headline", "[data-panel=ipr] .note"]
                .map(part => document.querySelector(part).textContent);
        })"""
    )
    app.drag("#eps", 0.75, 0.4, steps=4)
    said, note = app.page.evaluate("seen")
    assert ("chance" in said, note) == (False, "verdicts pending")
    assert app.judged().headline.endswith("Beyond chance.")
    assert app.page.inner_text("[data-panel=ipr] .note") == ""


def test_the_senate_s_host_is_shown_close_up_saved_and_sent_on(app, senate):
    app.open("source=senate&first=105").judged()
    assert app.page.inner_text("[data-panel=host] h2") == "Host: the 108th Congress"
    entries = app.values("host")
    names = app.plot("host").evaluate("plot => plot.figure.data.flatMap(t => t.text ?? [])")
    assert (len(entries), len(names)) == (100, 6)
    assert {"Democrat", "Republican"} == {name.split("(")[1].split(",")[0] for name in names}
    rows = list(csv.DictReader(io.StringIO(app.download("Save host").decode("utf-8-sig"))))
    assert ({row["group"] for row in rows}, len(rows)) == ({"108th Congress"}, 100)
    seeds = app.click("Send to Communities").query["seeds"].split(",")
    assert app.query["view"] == "communities" and set(seeds) <= {row["id"] for row in rows}


def test_an_ungrouped_graph_s_trace_brings_the_host_together(app):
    graph, host = planted("clique", 1000, 10, 22, seed=0)
    edges = "\n".join(f"{a} {b}" for a, b in zip(*graph.within.nonzero(), strict=True) if a < b)
    app.open().upload("planted.txt", edges.encode()).judged()
    widths = app.plot("vector").evaluate(
        "plot => [...plot.figure.data.find(t => t.name === 'host').width]"
    )
    assert np.array_equal(widths, [len(host)])


def test_a_small_window_shows_the_evidence_and_whole_menus(visit, server):
    app = visit(server.address, width=1280, height=720).open("rank=8").judged()
    card, evidence = (
        app.page.locator(f"{LIST} {p}").bounding_box() for p in (".body", ".evidence")
    )
    assert evidence["y"] + evidence["height"] <= card["y"] + card["height"] + 1
    app.open("view=sweep&scan=0").page.wait_for_selector("#set-measure")
    cut = """[...document.querySelectorAll("aside select")].filter(menu => {
        const pen = new OffscreenCanvas(1, 1).getContext("2d");
        pen.font = getComputedStyle(menu).font;
        return pen.measureText(menu.selectedOptions[0].text).width > menu.clientWidth;
    }).map(menu => menu.id)"""
    assert app.page.evaluate(cut) == []
