import csv
import io

import numpy as np
from planted import planted

from eigenlens.core import load, spectrum
from eigenlens.core.findings import findings, headline
from eigenlens.core.places.telling import place_headline

LIST = "[data-panel=findings]"


def listed(app):
    """Each row's name and verdict."""
    rows = app.page.locator(f"{LIST} tr[data-patch]")
    names, verdicts = (rows.locator(part).all_inner_texts() for part in ("button", ".verdict"))
    return [(name.lower(), verdict) for name, verdict in zip(names, verdicts, strict=True)]


def test_a_click_on_a_place_selects_it_everywhere_and_in_the_link(app):
    result = spectrum(load("twolevel", beads="EE2E2"), 30, 0.1)
    found = findings(result).places
    app.open("beads=EE2E2&eps=0.1").judged()
    assert app.headline == headline(result, 5)
    assert listed(app) == [(p.name, p.verdict) for p in found if p.parent is None]
    assert app.page.inner_text("[data-panel=ipr] .legend").splitlines() == [
        "not localized",
        "real",
        "chance",
    ]

    module = next(each for each in found if each.name == "module 2 of bead 3")
    app.click("Bead 3").judged().click("Module 2 of bead 3").judged()
    for _ in range(2):
        assert (app.headline, app.shown["rank"]) == (place_headline(module), module.ranks[0])
        assert app.page.inner_text("[data-panel=host] h2") == "Module 2 of bead 3"
        for panel in ("vector", "csl", "ritz", "spy"):
            foot = app.plot(panel).evaluate("plot => [...plot.figure.data.at(-1).width]")
            assert foot == [50], panel
        marked = app.plot("ipr").evaluate("plot => [...plot.figure.data[0].x]")
        assert marked == list(module.ranks)
        assert "place" in app.query
        app.page.reload()
        app.settled().judged()
    assert app.press("ArrowRight", "ArrowRight").judged().headline.startswith("Rank ")

    report = app.download("Save a report").decode()
    assert all(each.name[1:] in report for each in found) and "shuffles of the edges" in report


def test_noise_loses_its_transition_and_a_failed_request_is_tried_again(app):
    failed = []

    def fail_once(route):
        if route.request.post_data_json["paces"] == [3] and not failed:
            failed.append(route.fulfill(body="no frame"))
        else:
            route.continue_()

    app.page.route("**/api/frame", fail_once)
    assert app.open("beads=EEEEE&eps=0.1&seed=12").shown["rank"] == 5
    assert app.judged().shown["rank"] < 5 and failed and "rank" not in app.query
    app.page.unroute("**/api/frame")
    assert app.page.inner_text("[data-panel=vector] h2") == f"Eigenvector {app.shown['rank']}"
    assert "transition" not in app.plot("ipr").evaluate("plot => JSON.stringify(plot.figure.data)")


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


def test_the_senate_s_host_is_shown_close_up_and_a_party_is_saved_and_sent_on(app, senate):
    app.open("source=senate&first=105").judged()
    said = app.page.locator("[data-panel=host] :is(h2, .note)").all_inner_texts()
    assert said == ["Host: 100 nodes", "all of the 108th Congress"]
    entries = app.values("host")
    names = app.plot("host").evaluate("plot => plot.figure.data.flatMap(t => t.text ?? [])")
    assert (len(entries), len(names)) == (100, 6)
    assert {"Boxer (CA)", "Kyl (AZ)"} <= set(names)
    app.choose("shows", "places").click("Democrats").judged()
    assert app.page.inner_text("[data-panel=vector] h2") == "Places through time"
    assert "in favour against" in app.page.inner_text(f"{LIST} .evidence")
    rows = list(csv.DictReader(io.StringIO(app.download("Save members").decode("utf-8-sig"))))
    assert len({row["group"] for row in rows}) == 1
    assert np.mean(["(Democrat" in row["label"] for row in rows]) > 0.9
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


def test_a_small_window_shows_the_evidence(visit, server):
    app = visit(server.address, width=1280, height=720).open("place=bead+3").judged()
    card, evidence = (
        app.page.locator(f"{LIST} {p}").bounding_box() for p in (".body", ".evidence")
    )
    assert evidence["y"] + evidence["height"] <= card["y"] + card["height"] + 1
