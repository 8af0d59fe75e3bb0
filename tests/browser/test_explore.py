import itertools

import numpy as np
import pytest
from driving import running_server

from eigenlens.components.figures.outlines import county_shapes
from eigenlens.core import load, ritz_scores, spectrum

FIVE_PANELS = ("ipr", "vector", "csl", "spy", "ritz")


def assert_shows(app, graph, eps, rank):
    exact = spectrum(graph, k=app.shown["last"], eps=eps)
    vector = app.values("vector")
    assert app.values("ipr") == pytest.approx(exact.ipr, rel=2e-3)
    assert abs(vector @ exact.vectors[:, rank]) == pytest.approx(1, abs=1e-5)
    assert app.values("csl") == pytest.approx(vector**2, rel=1e-5, abs=1e-12)


def test_the_first_screen_shows_five_live_panels_without_scrolling(app):
    app.open().judged()
    assert app.headline.startswith("Rank 5 has 9")
    assert app.headline.endswith("and splits it by module. Beyond chance.")
    assert_shows(app, load("twolevel"), 1, 5)
    for panel in FIVE_PANELS:
        box = app.plot(panel).bounding_box()
        assert box["y"] + box["height"] <= 900
        assert app.painted_share(panel) > 0.005


@pytest.mark.parametrize("ahead", [False, True])
def test_a_drag_paints_on_the_way_never_flips_and_ends_exact(app, ahead):
    app.open(f"seed={1 + ahead}&rank=1")
    if ahead:
        app.computed_ahead()
    app.record_frames()
    app.drag("#eps", 0.75, 0.2, steps=60, release=False)
    frames = app.frames
    assert len({frame["eps"] for frame in frames}) > (30 if ahead else 3)
    assert all(np.dot(a["y"], b["y"]) > 0.5 for a, b in itertools.pairwise(frames))
    app.page.mouse.up()
    eps = float(app.page.input_value("#set-eps"))
    assert eps < 0.02
    assert float(app.query["eps"]) == eps == app.shown["eps"]
    graph = load("twolevel", seed=1 + ahead)
    assert_shows(app, graph, eps, 1)
    assert app.values("ritz") == pytest.approx(ritz_scores(graph, [266, 283], eps), abs=1e-4)


def test_the_vector_can_be_followed_through_crossings(app):
    app.open("follow=vector&rank=5")
    app.computed_ahead()
    before = app.values("vector")
    app.drag("#eps", 0.75, 0.9, steps=30)
    assert app.shown["rank"] < 5
    assert before @ app.values("vector") > 0.8
    after, rank = app.values("vector"), app.query["rank"]
    app.page.reload()
    assert str(app.settled().shown["rank"]) == rank
    assert app.values("vector") == pytest.approx(after, abs=1e-5)


def test_play_sweeps_eps_until_it_is_stopped(app):
    app.open("eps=0.01").click("Play")
    app.page.wait_for_function("eigenlens.shown.eps > 0.02")
    stopped = app.click("Stop").shown["eps"]
    app.page.wait_for_timeout(300)
    assert app.shown["eps"] == stopped


def test_a_rank_is_picked_by_click_by_key_and_from_the_places(app):
    graph = load("twolevel")
    app.open().pick("ipr", 2, spectrum(graph, k=2).ipr[2])
    assert app.judged().headline.startswith("Rank 2 is spread out")
    assert_shows(app, graph, 1, 2)
    app.press("ArrowRight", "ArrowRight", "ArrowLeft")
    assert_shows(app, graph, 1, 3)
    app.judged().click("Place").click("Place")
    rows = app.page.locator("[data-panel=findings] tr[data-patch]")
    assert rows.locator("button").all_inner_texts() == [f"Bead {b}" for b in (5, 4, 3, 2, 1)]
    rows.nth(2).click()
    assert_shows(app.settled(), graph, 1, 4)


def test_seeds_are_picked_by_click_and_by_search(app):
    graph = load("twolevel")
    vector = app.open().values("vector")
    node = int(vector.argmax())
    assert app.tip("vector", node, vector[node]).startswith(f"node {node}, bead")
    app.pick("vector", node, vector[node])
    app.page.fill("#set-search", "444")
    app.settled().press("Enter")
    assert app.query == {"seeds": f"{node},444"}
    assert app.values("ritz") == pytest.approx(ritz_scores(graph, [node, 444]), abs=1e-4)
    assert app.click(f"Remove node {node}").query == {"seeds": "444"}


def test_a_structure_slider_redraws_and_back_undoes_it(app):
    app.open().drag("[data-setting=count] [type=range]", 0.1, 0.18, steps=4)
    count = int(app.query["count"])
    assert count > 5
    assert_shows(app, load("twolevel", count=count), 1, count)
    app.choose("preset", "gnp")
    assert app.page.locator("#eps, [data-setting=p1]:visible").count() == 0
    app.page.go_back()
    assert_shows(app.settled(), load("twolevel", count=count), 1, count)
    assert app.page.input_value("#set-count") == str(count)


@pytest.mark.parametrize(
    ("setting", "text", "said"),
    [
        ("beads", "EE?", "Write each bead"),
        ("eps", "-1", "greater than"),
        ("size", "1e9", "Bead size"),
    ],
)
def test_an_impossible_setting_is_explained_and_the_plots_stay(app, setting, text, said):
    before = app.open().values("vector")
    app.type(setting, text)
    fault = app.page.locator(f"[data-setting={setting}] .fault")
    assert said in fault.inner_text()
    assert app.values("vector").tolist() == before.tolist()
    app.type(setting, "")
    assert fault.inner_text() == ""


def test_a_link_with_a_bad_setting_still_opens(app):
    app.open("eps=much&rank=2")
    assert "left out" in app.page.inner_text("#banner")
    assert app.query == {"rank": "2"}


def test_zero_coupling_marks_the_repeated_eigenvalue(app):
    app.open("rank=2").type("eps", "0")
    assert "repeated" in app.page.inner_text("[data-panel=ipr] .legend")
    assert "repeated" in app.page.inner_text("[data-panel=vector] .note")
    assert app.values("csl") == pytest.approx(np.full(500, 0.01))


def test_zoom_links_the_node_axes_and_survives_updates(app):
    app.open().zoom("vector", (100, 0.05), (200, -0.05)).press("ArrowRight")
    app.drag("#eps", 0.75, 0.6)
    for panel in ("vector", "csl", "ritz", "spy"):
        assert app.x_range(panel) == pytest.approx([100, 200], abs=2)
    app.page.mouse.dblclick(*app.point("vector", 150, 0))
    assert "zoom" not in app.settled().query
    assert "seeds" not in app.query
    assert app.x_range("csl") == [-4, 503]


def test_the_senate_opens_on_the_108th_congress(app, senate):
    app.open().choose("source", "senate")
    said = "Rank 41 has 99.9% of its mass on the 108th Congress and splits it by party"
    assert app.headline.startswith(said)
    assert_shows(app, senate, 0.1, 41)
    vector = app.values("vector")
    node = int(vector.argmin())
    assert app.tip("vector", node, vector[node]).startswith(senate.labels[node])
    assert "1927" in app.page.inner_text("[data-panel=vector]")
    app.drag("#eps", 0.5, 0.7)
    assert_shows(app, senate, app.shown["eps"], 41)
    assert all(app.painted_share(panel) > 0.005 for panel in FIVE_PANELS)


def test_migration_finds_michigan_and_maine_on_the_map(app, migration):
    centres = county_shapes(migration).centres
    lansing, bangor = (migration.node(fips) for fips in ("26065", "23019"))
    app.open("source=migration").type("rank", "7")
    assert "of its mass on Michigan" in app.headline
    assert app.pixel("vector", *centres[lansing])[3] > 150
    app.zoom("vector", (600, 20), (960, 300))
    zoomed = app.x_range("vector")
    app.type("rank", "24")
    assert "of its mass on Maine" in app.headline
    assert app.x_range("vector") == zoomed
    assert (
        app.pixel("vector", *centres[bangor])[3]
        > 150
        > 3 * app.pixel("vector", *centres[lansing])[3]
    )
    assert app.tip("vector", *centres[lansing]).startswith("Ingham County, MI")
    assert app.pick("vector", *centres[lansing]).query["seeds"] == "26065"
    app.choose("shows", "ritz")
    assert app.pixel("vector", *centres[lansing] + 1)[3] > 150


def test_without_data_or_network_the_page_says_what_is_needed(visit, tmp_path):
    # Nothing listens on this port of the loopback address, so no request leaves the machine.
    offline = dict.fromkeys(("https_proxy", "HTTPS_PROXY"), "http://127.0.0.1:9")
    with running_server("--data", str(tmp_path), no_proxy="", NO_PROXY="", **offline) as server:
        app = visit(server.address).open("source=senate")
        said = app.page.inner_text("#banner")
        assert "S070_votes.csv" in said
        assert str(tmp_path / "senate") in said
        assert app.choose("source", "karate").headline.startswith("Rank")
        app.context.close()
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_long_work_shows_progress_and_can_be_cancelled(app):
    before = app.open("p1=0.0005&p2=0.0001&link_density=0.00002&size=4000&k=5").judged().headline
    app.page.evaluate("eigenlens.change({size: '100000', p1: '0.0001', p2: '0.0001', k: '150'})")
    app.page.wait_for_selector("#progress")
    assert app.page.inner_text("#progress span")
    app.click("Cancel")
    assert app.judged().headline == before
    assert app.query["size"] == "4000"
    assert len(app.values("vector")) <= 5000


@pytest.mark.parametrize(
    ("source", "earlier", "typed", "seed"),
    [
        ("senate", "a", "Obama", "40502-109"),
        ("senate", "Obama", "Clinton", None),
        ("migration", "Jefferson County, CO", "Jefferson County, CO", "08059"),
        ("migration", "Cook&seeds=17031", "Cook County, Illinois", "17031"),  # a seed stays one
    ],
)
def test_enter_seeds_what_the_text_names(app, senate, migration, source, earlier, typed, seed):
    app.open(f"source={source}&k=5&search={earlier}")
    app.page.locator("#set-search").evaluate(
        """(box, text) => {
            box.value = text; // both in one task, so that no reply can come between them
            box.dispatchEvent(new Event("input", {bubbles: true}));
            box.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
        }""",
        typed,
    )
    assert app.settled().query.get("seeds") == seed


def test_the_tip_follows_the_rank_under_a_pointer_at_rest(app):
    vector = app.open("source=karate&drawing=graph&rank=1").values("vector")
    x, y = app.plot("vector").evaluate(
        """({figure}) => {
            const {x, y, customdata} = figure.data.find(trace => trace.meta.node);
            return [x, y].map(side => side[customdata.indexOf(16)]);
        }"""
    )
    assert app.tip("vector", x, y).endswith(f": {vector[16]:.3g}")
    after = f": {app.press('ArrowRight').values('vector')[16]:.3g}"
    assert after != f": {vector[16]:.3g}"
    assert app.page.wait_for_selector("#tip").inner_text().endswith(after)
