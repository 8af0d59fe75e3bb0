import csv
import io
from urllib.parse import urlencode

import numpy as np
import pytest
from driving import running_server

from eigenlens.core import find_community, load, spectrum
from eigenlens.core.sweep import plan_sweep, read_table, run_sweep, table_bytes


def test_the_community_is_shown_and_its_cut_can_be_dragged(app):
    graph = load("karate")
    found = find_community(graph, [0, 1])
    app.open(f"source=karate&seeds={graph.ids[0]},{graph.ids[1]}").click("Communities")
    assert f"has {len(found.members)} members: precision" in app.headline
    assert app.values("scores") == pytest.approx(found.scores, abs=1e-5)
    app.page.mouse.move(*app.point("cut", 20, 0.5))
    app.page.mouse.down()
    app.page.mouse.move(*app.point("cut", 5, 0.5), steps=5)
    app.page.mouse.up()
    assert "has 5 members" in app.settled().headline
    rows = csv.DictReader(io.StringIO(app.download("Save CSV").decode("utf-8-sig")))
    assert {row["id"] for row in rows} == {graph.ids[node] for node in found.sweep.cut(5)}
    assert f"has {len(found.members)} members" in app.click("Automatic cut").headline


def test_levels_are_stepped_through_kept_in_links_and_lead_to_their_ranks(app):
    graph = load("twolevel")
    app.open(f"view=communities&seeds={graph.ids[3]},{graph.ids[17]}")
    assert "has 50 members" in app.headline
    assert "at level 1, has 100 members" in app.click("Level 1").headline
    app.open(urlencode(app.query))
    assert np.flatnonzero(app.values("scores") >= 0.5).size == 100
    assert app.page.inner_text("[data-panel=ladder] [aria-pressed=true]") == "Level 1"
    rows = list(csv.DictReader(io.StringIO(app.download("Save CSV").decode("utf-8-sig"))))
    assert {row["id"] for row in rows} == set(graph.ids[:100])
    firm = app.page.locator("[data-panel=members] td:last-child").all_inner_texts()
    assert sorted(firm) == sorted(f"{float(row['firmness']):.0%}" for row in rows)

    app.page.click("[data-panel=ladder] .row button >> nth=-1")
    assert "view" not in app.settled().query
    vector = spectrum(graph, 30).vectors[:, int(app.query["rank"])]
    assert vector[:100] @ vector[:100] > 0.45


def test_the_talk_s_rounds_and_the_walk_can_be_stepped_through(app):
    graph = load("lfr")
    rounds = find_community(graph, [500, 501], method="talk").rounds
    app.open(f"view=communities&source=lfr&seeds={graph.ids[500]},{graph.ids[501]}")
    app.choose("method", "talk").type("round", "3")
    assert app.values("scores") == pytest.approx(rounds[3].scores, abs=1e-5)
    app.type("step", "200")
    degrees = graph.degrees()
    assert app.values("forward") == pytest.approx(degrees / degrees.sum(), rel=1e-3)


def test_explain_answers_for_the_rank_and_opens_the_fitted_model(app):
    app.open("view=explain&beads=EE2E2&size=60&eps=0.1&k=10")
    app.page.wait_for_function("eigenlens.complete()")
    assert app.headline.startswith("Rank 5 cannot spread: bead 5's split")
    assert "so it cannot spread" in app.page.inner_text("[data-panel=why]")
    assert "best surrogate" in app.page.inner_text("[data-panel=null] .legend")
    app.click("Open the fitted model")
    assert "view" not in app.query
    assert (app.query["beads"], app.query["size"]) == ("EE2E2", "60")


def test_explain_says_when_it_found_the_groups_itself(app):
    cliques = [f"{b}{i} {b}{j}" for b in "abc" for i in range(8) for j in range(i)]
    app.open().upload("cliques.txt", "\n".join([*cliques, "a0 b0", "b1 c0"]).encode())
    app.click("Close").click("Explain")
    assert "spectral clustering" in app.page.inner_text("[data-panel=methods]")
    assert app.page.locator("#eps").count() == 0
    app.click("Vary their coupling")
    assert app.page.locator("#eps").count() == 1


def test_a_phase_diagram_fills_in_and_a_click_opens_the_point(app):
    app.open("view=sweep&size=40&k=10&scan=0")
    app.type("across_values", "0.1,1,10").type("up_values", "0.1,0.3").type("replicates", "2")
    app.click("Run")
    assert "12 of 12 points" in app.page.inner_text("[data-panel=phase] .note")
    assert len(read_table(app.download("Save CSV"))[1]) == 12
    app.pick("phase", 2, 1)
    assert (app.query["eps"], app.query["p2"], app.query["size"]) == ("10", "0.3", "40")
    exact = spectrum(load("twolevel", size=40, p2=0.3), k=10, eps=10)
    assert app.values("ipr") == pytest.approx(exact.ipr, rel=1e-4)


def test_a_running_sweep_can_be_stopped_and_keeps_its_points(app):
    app.page.goto(f"{app.address}?view=sweep&scan=0&replicates=500&run=1")
    app.page.wait_for_selector("[data-panel=phase] .note:text-matches('[1-9]\\\\d* of 21,000')")
    note = app.click("Stop").page.inner_text("[data-panel=phase] .note")
    app.page.wait_for_timeout(400)
    assert app.page.inner_text("[data-panel=phase] .note") == note


def test_a_sweep_is_planned_in_fields_and_runs_only_when_asked(visit, server):
    app = visit(server.address, width=1280, height=720).open("view=sweep&size=15&k=10&replicates=1")
    page, note = app.page, "[data-panel=phase] .note"
    run = page.get_by_role("button", name="Run", exact=True)
    assert run.bounding_box()["y"] < 690 and app.plot("heat").bounding_box()["height"] > 500
    page.fill("#set-across_range-from", "0.1")
    page.fill("#set-across_range-steps", "3")
    app.press("Enter").choose("up", "scaffold")
    assert app.query["across_values"] == "0.1:10:3:log"
    assert page.input_value("#set-across_values") == "0.1, 1, 10"
    assert not page.locator("#set-up_range-from").is_visible()
    page.uncheck("#set-across_range-log")
    assert app.settled().query["across_values"] == "0.1:10:3"

    app.type("replicates", "12")
    page.mouse.click(*(at := [run.bounding_box()[side] + 8 for side in "xy"]))
    page.wait_for_selector(note, state="attached")
    page.mouse.click(*at)  # a slow double click: the page has changed under it
    assert "144 of 144 points" in app.settled().page.inner_text(note)
    table = app.download("Save CSV")
    assert "run" not in app.type("p1", "0.7").query and not page.locator(note).count()

    with running_server() as restarted:
        app.open("view=sweep&size=15&scan=0").upload("out.csv", table, "Open…")
        lost = visit(restarted.address).open(f"view=sweep&results={app.query['results']}")
        assert "upload it again" in lost.headline
        lost.upload("out.csv", table, "Open…").page.wait_for_selector(f"{note}:has-text('144 of')")


def test_a_sweep_file_from_the_shell_opens(app):
    plan = plan_sweep("twolevel", {"p2": [0.1, 0.2, 0.3]}, {"size": 30}, k=10)
    rows = list(run_sweep(plan))
    app.open("view=sweep&source=karate&scan=0").upload("out.csv", table_bytes(plan, rows), "Open…")
    assert f"p2 0.2: {rows[1].n_ipr:.4g}" == app.tip("phase", 1, rows[1].n_ipr)
    assert app.headline.startswith("out.csv") and not app.page.locator("#set-source").count()
    assert app.pick("phase", 2, rows[2].n_ipr).query["p2"] == "0.3"
    assert app.query["source"] == "twolevel"


@pytest.mark.parametrize("view", ["explore", "communities", "explain", "sweep", "tours"])
def test_a_narrow_window_needs_no_sideways_scrolling(visit, server, view):
    app = visit(server.address, width=420, height=800).open(f"view={view}&null=0&scan=0")
    assert app.page.evaluate("document.documentElement.scrollWidth") <= 420


def test_a_seed_in_two_communities_yields_both(app):
    graph = load("overlap", exact=True)
    shared = np.intersect1d(*graph.communities[:2])[0]
    app.open(f"view=communities&source=overlap&exact=1&seeds={graph.ids[shared]}")
    headlines = {app.headline, app.type("which", "2").headline}
    assert {each.split(" has ")[1] for each in headlines} == {
        f"{len(members)} members: precision 1.00, recall 1.00, F1 1.00"
        for members in graph.communities[:2]
    }


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(visit, server, scheme):
    from axe_playwright_python.sync_playwright import Axe

    app, found = visit(server.address, color_scheme=scheme), {}

    def check(place):
        for fault in Axe().run(app.page).response["violations"]:
            if fault["impact"] in ("serious", "critical"):
                found[place, fault["id"]] = fault["nodes"][0]["html"]

    for view in ("explore", "communities", "explain", "sweep", "tours"):
        app.open(f"view={view}&size=20&k=10&seeds=3&search=1&null=0")
        if view == "explore":
            app.page.wait_for_selector("[data-panel=findings] table")
        check(view)
    app.click("Copy to your tour").page.wait_for_selector("#own-scenes textarea")
    check("own tour")
    app.open("size=20").upload("a.csv", b"a,b\nb,c\n")
    check("upload")
    app.click("Export")
    check("export")
    app.press("Escape").click("Present")
    check("stage")
    assert found == {}


def test_the_keyboard_alone_reaches_the_data_the_sliders_and_the_rank(app):
    def tab_to(selector):
        for _ in range(80):
            app.page.keyboard.press("Tab")
            if app.page.evaluate("s => document.activeElement.matches(s)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    app.open()
    tab_to("#set-preset")
    assert app.press("ArrowDown").query["scaffold"] == "unstructured"
    tab_to("[data-setting=size] [type=range]")
    assert app.press("ArrowRight", "ArrowRight").query["size"] == "104"
    tab_to("#eps")
    assert app.press("ArrowLeft").query["eps"] == "0.944"
    tab_to("[data-action=nextRank]")
    before = app.shown["rank"]
    assert app.press("Enter").shown["rank"] == before + 1
