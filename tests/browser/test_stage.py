import io
import json
from urllib.parse import unquote
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from driving import running_server
from PIL import Image

from eigenlens.components.cli import main
from eigenlens.components.stage.tours import built_in_tours
from eigenlens.components.views import PANELS
from eigenlens.core import load, spectrum

# The texts of an SVG that run into another, or out of the picture.
OVERPRINTED = """svg => {
    const holder = document.body.appendChild(document.createElement("div"));
    holder.innerHTML = svg;
    const whole = holder.querySelector("svg").getBoundingClientRect();
    const boxes = [...holder.querySelectorAll("text")].filter(t => t.textContent.trim())
        .map(t => Object.assign(t.getBoundingClientRect(), {text: t.textContent}));
    holder.remove();
    const meet = (a, b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const leaves = a => a.left < whole.left || a.top < whole.top || a.bottom > whole.bottom;
    return boxes.filter((a, i) => leaves(a) || boxes.slice(i + 1).some(b => meet(a, b)))
        .map(a => a.text);
}"""
ON_STAGE = "[...document.querySelectorAll('.panel')].map(card => card.dataset.panel)"


@pytest.mark.parametrize("name", ["model", "data", "communities"])
def test_each_tour_can_be_walked_by_keyboard(visit, server, real_data, name):
    if name != "model":
        real_data("senate/sen01kh.ord", "migration/adj.npz", "graphs/football.gml")
    app = visit(server.address, width=1280, height=720).open("view=tours")
    app.page.focus(f"button.primary[data-tour={name}]")
    app.press("Enter")
    scenes = built_in_tours()[name].scenes
    for number, scene in enumerate(scenes, 1):
        assert app.page.inner_text("#scene-count") == f"{number} / {len(scenes)}"
        caption = app.page.inner_text("#caption")
        assert caption.startswith(scene.caption.split("{")[0].strip())
        assert not set("{}?") & set(caption)
        # These come once the settings stand still.
        if scene.settings.get("view") == "explain" or any(
            PANELS[p].sharpen for p in scene.panels if p != "vector"
        ):
            app.judged()
        assert app.page.locator(".instead:visible, #banner:visible").count() == 0
        for panel in scene.panels:
            if PANELS[panel].text:
                assert app.page.inner_text(f"[data-panel={panel}] :is(dl, table)")
            else:
                assert app.painted_share(panel) > 0.002
        assert app.clipped() == []
        app.press("PageDown")
    assert app.press("PageUp").page.inner_text("#scene-count").startswith(f"{len(scenes) - 1} /")


def test_controls_stay_live_in_a_scene_and_a_view_can_be_pinned(app):
    app.open("view=tours").click("Turning up the coupling")
    assert "At ε = 0.1, rank 5" in app.page.inner_text("#caption")
    pinned = app.values("vector")
    app.press("p", "ArrowRight", "ArrowUp")
    assert "At ε = 0.106, rank 6" in app.page.inner_text("#caption")
    assert app.values("pinned-vector") == pytest.approx(pinned, abs=1e-6)
    assert abs(app.values("vector") @ pinned) < 0.1
    app.click("Next scene").click("Previous scene").page.keyboard.press("Space")
    app.page.wait_for_function("eigenlens.shown.eps > 0.2")
    app.press("Space", "?")
    assert "Page Down" in app.page.inner_text("#keys")
    assert "present" not in app.press("Escape", "Escape").query

    app.open("present=1&panels=spy,ipr,vector&size=20").press("p")
    assert app.painted_share("pinned-vector") > 0 < app.painted_share("vector")
    for closing in (lambda: app.page.click("#headline"), lambda: app.press("Escape")):
        app.page.click(".stage-tools summary")
        closing()
        assert app.page.is_hidden("#panel-choice")
    # In a real window the browser takes Esc, and only leaves full screen.
    app.click("Exit").click("Present").page.wait_for_function("document.fullscreenElement")
    app.page.evaluate("document.exitFullscreen()")
    app.page.wait_for_function("!eigenlens.state.present")


def test_the_next_scene_is_painted_before_the_server_answers(app):
    app.open("view=tours")
    with app.page.expect_response(
        lambda reply: '"scene":"2"' in (reply.request.post_data or "")
    ) as next_scene:
        app.click("A grid does not localize")
    next_scene.value.finished()
    app.page.wait_for_timeout(300)
    caption = app.page.evaluate("eigenlens.actions.nextScene(), caption.textContent")
    assert caption.startswith("In a random graph")


def test_a_shared_link_restores_the_whole_view(visit, server):
    app = visit(server.address, permissions=["clipboard-read", "clipboard-write"])
    app.open("seeds=3,250").choose("preset", "EE2E2").choose("operator", "adjacency")
    app.drag("#eps", 0.75, 0.5).type("rank", "6").zoom("vector", (100, 0.05), (400, -0.05))
    app.page.fill("#set-search", "222")
    app.settled().press("Enter").click("Share")
    app.page.wait_for_selector("#toast:has-text('Link copied')")
    other = visit(server.address)
    other.page.goto(app.page.evaluate("navigator.clipboard.readText()"))
    assert other.settled().judged().headline == app.judged().headline
    for panel in ("ipr", "vector", "ritz"):
        assert other.values(panel) == pytest.approx(app.values(panel), abs=1e-6)
        assert other.x_range(panel) == app.x_range(panel)
    app.upload("a.txt", b"a b\nb c\n").click("Share")
    app.page.wait_for_selector("#toast:has-text('only on this server')")


def captions_are(app, expected):
    listed = "[...document.querySelectorAll('#own-scenes textarea')].map(box => box.value)"
    app.page.wait_for_function(
        f"want => JSON.stringify({listed}) === JSON.stringify(want)", arg=expected
    )


def test_a_tour_is_built_survives_a_reload_and_round_trips_as_a_file(visit, server):
    app = visit(server.address).open("rank=2").click("Add scene")
    captions_are(app, [""])
    app.type("rank", "6").click("Add scene").click("Tours")
    captions_are(app, ["", ""])
    app.page.locator("#own-scenes textarea").nth(1).fill("<b>Rank</b> {rank}")
    app.click("Move up scene 2")
    captions_are(app, ["<b>Rank</b> {rank}", ""])
    app.page.reload()
    captions_are(app, ["<b>Rank</b> {rank}", ""])
    saved = app.download("Save as JSON")
    assert [scene["settings"]["rank"] for scene in json.loads(saved)["scenes"]] == ["6", "2"]

    other = visit(server.address).open("view=tours")
    for content in (saved, saved.replace(b'"6"', b'"six"')):
        file = {"name": "tour.json", "mimeType": "application/json", "buffer": content}
        other.page.set_input_files("#open-tour input", file)
        captions_are(other, ["<b>Rank</b> {rank}", ""])
    other.page.wait_for_selector("#tour-fault:has-text('Scene 1: Rank should be')")
    assert other.download("Save as JSON") == saved
    other.page.locator("#own-scenes textarea").nth(1).press_sequentially("typo")
    other.click("Undo").click("Remove scene 1")
    captions_are(other, [""])
    other.click("Undo")
    captions_are(other, ["<b>Rank</b> {rank}", ""])
    assert other.click("Show").page.inner_text("#caption") == "<b>Rank</b> 6"


def test_a_scene_keeps_what_was_on_screen_and_can_be_edited(app):
    def added(number):
        app.click("Add scene").page.wait_for_selector(f"#toast:has-text('Scene {number} ')")

    app.open("view=tours").click("A grid does not localize").click("Exit")
    app.open("size=10&k=6&view=sweep&scan=0&across_values=1&up_values=0.2&replicates=1&run=1")
    added(1)
    app.open("size=20&k=8&panels=spy").plot("gallery").evaluate("p => p.scrollIntoView()")
    added(2)
    app.click("Tours")
    assert app.page.is_hidden(".top [data-action=addScene]")
    app.page.get_by_label("Title of scene 2").fill("<i>Tiles")
    app.page.get_by_label("Panel 2 of scene 2").select_option("makeup")
    app.page.get_by_label("Caption of scene 2").fill("{n} nodes\ntwo\nthree")
    app.page.wait_for_selector(
        ".reads:has-text('100 nodes'):has-text('“Ranks and modes” does not')"
    )
    scenes = json.loads(app.download("Save as JSON"))["scenes"]
    assert [scene["panels"] for scene in scenes] == [["phase"], ["gallery", "makeup", "fiedler"]]
    assert scenes[1]["title"] == "<i>Tiles"
    assert app.click("Show").painted_share("phase") > 0.1
    assert app.press("PageDown").page.inner_text("#caption") == "100 nodes\ntwo\nthree"
    assert app.clipped() == []
    app.press("ArrowLeft").click("Update scene").page.wait_for_selector("#toast:has-text('now')")
    rank = app.shown["rank"]
    assert app.press("PageUp", "PageDown").shown["rank"] == rank


def test_a_talk_on_an_own_file_is_given_on_another_machine(app, visit, tmp_path):
    edges = "".join(f"{i} {(i + 1) % 30}\n{i} {i * i % 29 + 30}\n" for i in range(30)).encode()
    app.open().upload("<b>mine.txt", edges).click("Close").type("k", "4").click("Compare")
    app.choose("operator", "laplacian").judged().click("Add scene")
    captions_are(app, [""])
    ipr, headline = app.values("ipr"), app.headline
    app.click("Compare").click("Unmix").click("Add scene")
    captions_are(app, ["", ""])
    app.click("Tours")
    (tmp_path / "talk.json").write_bytes(app.download("Save as JSON"))
    (tmp_path / "bare.json").write_bytes(app.download("Save without its data"))

    def assert_whole(shown):
        assert shown.judged().headline == headline
        assert shown.page.evaluate(ON_STAGE) == ["ipr", "vector", "matched", "survivors"]
        assert shown.values("ipr") == pytest.approx(ipr, rel=2e-3)
        assert shown.press("PageDown").headline.startswith("Mode ")

    with running_server(EIGENLENS_CACHE=str(tmp_path / "empty")) as there:
        other = visit(there.address).open("view=tours")
        other.page.set_input_files("#open-tour input", tmp_path / "bare.json")
        other.page.wait_for_selector(".lost:has-text('Scenes 1, 2 need <b>mine.txt')")
        with other.page.expect_file_chooser() as chooser:
            other.click("Find it…")
        chooser.value.set_files({"name": "found.txt", "mimeType": "text/plain", "buffer": edges})
        other.page.wait_for_selector("#tour-files:has-text('includes found.txt')")
        other.click("Explore").page.set_input_files("#chooser", tmp_path / "talk.json")
        other.page.wait_for_selector("#tour-files:has-text('includes <b>mine.txt')")
        assert_whole(other.click("Show"))
        in_mid_talk = other.press("PageUp").page.url
        other.page.goto("about:blank")
    port = there.address.rstrip("/").rpartition(":")[2]
    with running_server(port=port, EIGENLENS_CACHE=str(tmp_path / "emptied")):
        other.page.goto(in_mid_talk)
        assert_whole(other.settled())
        other.page.goto("about:blank")

    with pytest.raises(SystemExit) as ended:
        main(["export", str(tmp_path / "talk.json"), "-o", str(tmp_path / "talk.html")])
    assert not ended.value.code
    assert_whole(file := open_file(visit, tmp_path / "talk.html"))
    file.page.evaluate("eigenlens.change({rank: '900'})")
    file.page.wait_for_selector("#toast:has-text('This file holds ranks')")
    assert file.page.is_hidden("#banner")
    file.press("ArrowLeft").page.wait_for_url("**rank=3*")
    file.page.reload()
    assert (file.settled().page.inner_text("#scene-count"), file.shown["rank"]) == ("2 / 2", 3)


def test_an_export_promises_and_offers_only_what_works(app, visit, tmp_path):
    app.open("view=explain&size=10&k=6").click("Export")
    assert "has no slider" in app.page.inner_text("#export")
    (tmp_path / "view.html").write_bytes(app.download("Save HTML"))
    file = open_file(visit, tmp_path / "view.html")
    assert file.page.locator("#eps").count() == 0
    assert "Open the fitted model" in app.page.inner_text("#board")
    assert "Open the fitted model" not in file.page.inner_text("#board")
    file.page.get_by_title("Select rank 2").click()
    assert file.settled().shown["rank"] == 2


def test_figures_save_with_titles_and_settings_at_the_chosen_size(app):
    app.open("eps=0.5").click("Save Leverage (CSL)")
    app.page.fill("#export-width", "640")
    app.page.fill("#export-height", "400")
    svg = ElementTree.fromstring(app.download("Save SVG"))
    text = " ".join(svg.itertext())
    assert (svg.get("width"), svg.get("height")) == ("640", "400")
    assert all(
        words in text for words in ("CSL) of rank 5", "nodes by bead", "ε = 0.5", "p1 = 0.8")
    )
    assert svg.find(".//{*}image") is None
    assert Image.open(io.BytesIO(app.download("Save PNG"))).size == (640, 400)

    app.open("beads=2&count=40&size=6&k=45").click("Export")
    app.page.fill("#export-width", "420")
    app.page.fill("#export-height", "300")
    for label in ("Title", "Caption with the settings"):
        app.page.click(f"#export-parts button:has-text('{label}')")
    for panel in ("vector", "gallery"):
        app.page.select_option("#export-panel", panel)
        svg = app.download("Save SVG").decode()
        assert not any(words in svg for words in ("igenvector", "p1 ="))
        assert app.page.evaluate(OVERPRINTED, svg) == []


def test_long_names_of_rows_fit_in_the_margin_of_a_saved_figure(app):
    names = ["Western Mediterranean coast", "North-eastern highlands", "Plains"]
    groups = "".join(f"{node},{names[node // 10]}\n" for node in range(30))
    edges = nx.connected_caveman_graph(3, 10).edges
    app.open().upload("a.txt", "".join(f"{a} {b}\n" for a, b in edges).encode())
    app.upload("groups.csv", f"id,group\n{groups}".encode(), "Add a node table…")
    app.click("Close").type("k", "4").judged().click("Export")
    app.page.select_option("#export-panel", "places")
    svg = app.download("Save SVG").decode()
    assert "Western Mediterranean" in svg
    assert app.page.evaluate(OVERPRINTED, svg) == []


def test_an_eps_sweep_saves_as_an_animation_whose_words_do_not_collide(app):
    app.open("size=20&k=10&seeds=3").judged().click("Save Eigenvector")
    app.page.fill("#export-width", "420")
    app.page.fill("#export-height", "300")
    with app.page.expect_response("**/api/stills") as reply:
        gif = Image.open(io.BytesIO(app.download("The same, beside the IPR plot")))
    assert (gif.format, gif.size, gif.n_frames) == ("GIF", (420, 300), 80)
    still = reply.value.json()[20]
    assert "size = 20" in " ".join(still["caption"]["lines"])
    for figure in still["figures"]:
        size = {"width": 210, "height": still["caption"]["top"], "format": "svg"}
        url = app.page.evaluate("([figure, size]) => Plotly.toImage(figure, size)", [figure, size])
        # A label on the data goes where its point is; the margins hold all the other words.
        labels = {text for trace in figure["data"] for text in trace.get("text", ())}
        assert set(app.page.evaluate(OVERPRINTED, unquote(url.partition(",")[2]))) <= labels


def open_file(visit, path):
    app = visit(path.as_uri(), offline=True)
    return app.open()


def test_the_senate_export_is_small_and_works_with_no_network(visit, senate, tmp_path):
    with pytest.raises(SystemExit) as ended:
        main(["export", "senate", "-o", str(tmp_path / "talk.html")])
    assert not ended.value.code
    assert (tmp_path / "talk.html").stat().st_size < 25e6
    app = open_file(visit, tmp_path / "talk.html")
    assert "108th Congress" in app.headline
    assert all(
        app.painted_share(panel) > 0.005 for panel in ("ipr", "vector", "csl", "spy", "ritz")
    )
    app.drag("#eps", 0.5, 0.75).press("Tab").page.evaluate("document.activeElement.blur()")
    app.press("ArrowRight", "ArrowRight")
    exact, vector = spectrum(senate, eps=app.shown["eps"]), app.values("vector")
    assert app.shown["eps"] > 0.5
    assert app.values("ipr") == pytest.approx(exact.ipr, rel=2e-3)
    assert np.abs(vector) == pytest.approx(
        np.abs(exact.vectors[:, 43]), abs=np.abs(vector).max() / 250
    )
    node = int(vector.argmax())
    assert "Congress" in app.tip("vector", node, vector[node])
    assert app.pick("ipr", 100, exact.ipr[100]).headline.startswith("Rank 100")
    assert app.pick("ipr", 0, exact.ipr[0]).headline.startswith("Rank 0")


def test_a_tour_exports_from_the_page(app, visit, tmp_path):
    caption = "</script><b>{rank}</b>"
    app.open("size=20&k=8&rank=2").page.evaluate("caption => eigenlens.change({caption})", caption)
    app.settled().click("Add scene")
    captions_are(app, [caption])
    app.choose("source", "karate").click("Communities").click("Add scene").click("Tours")
    captions_are(app, [caption, ""])
    with app.page.expect_download() as download:
        app.page.click("[data-action=downloadTour][data-tour=own]")
    download.value.save_as(tmp_path / "tour.html")
    file = open_file(visit, tmp_path / "tour.html")
    assert file.page.inner_text("#caption") == "</script><b>2</b>"
    file.drag("#eps", 0.75, 0.25)
    exact = spectrum(load("twolevel", size=20), k=8, eps=file.shown["eps"])
    assert file.shown["eps"] < 0.1
    assert file.values("ipr") == pytest.approx(exact.ipr, rel=1e-5)
    assert file.press("PageDown").headline.startswith("The community around")


def test_two_windows_keep_each_other_s_captions_and_a_bad_view_adds_no_scene(app):
    app.open("view=tours").page.locator("[data-action=copyTour]").first.click()
    second = app.context.new_page()
    second.goto(app.page.url)
    second.locator("#own-scenes textarea").nth(1).fill("two")
    app.page.wait_for_function(
        "document.querySelectorAll('#own-scenes textarea')[1].value === 'two'"
    )
    app.page.locator("#own-scenes textarea").nth(0).fill("one")
    app.click("Explore").type("p1", "7").click("Add scene")
    app.page.wait_for_selector("#toast:has-text('p1 should be')")
    scenes = json.loads(app.click("Tours").download("Save as JSON"))["scenes"]
    assert [scene["caption"] for scene in scenes[:2]] == ["one", "two"]
    assert len(scenes) == len(built_in_tours()["model"].scenes)


def test_a_long_caption_shrinks_to_fit_and_the_plots_keep_their_size(visit, server):
    app = visit(server.address, width=1280, height=720).open("present=1&caption=Short")
    box = app.plot("ipr").bounding_box()
    app.open("present=1&caption=" + "A+long+caption.+" * 25)
    assert app.clipped() == []
    assert app.plot("ipr").bounding_box() == box


def test_text_on_stage_is_as_large_as_its_card_allows(app):
    measure = """body => [parseFloat(getComputedStyle(body).fontSize)
        / parseFloat(getComputedStyle(body.parentNode).fontSize),
        body.scrollHeight > body.clientHeight]"""
    app.open("view=communities&count=3&size=30&present=1&panels=ladder,members&cut=60")
    short, long = (app.page.locator(".stage .body").nth(at).evaluate(measure) for at in (0, 1))
    assert short == [pytest.approx(1.1), False]
    assert long == [pytest.approx(0.8), True]


def test_a_file_exported_while_zoomed_holds_every_node(app, visit, tmp_path):
    app.open("size=20&k=3&rank=2&zoom=nodes:10,30").click("Export")
    with app.page.expect_download() as download:
        app.page.click("[data-file='view.html']")
    download.value.save_as(tmp_path / "view.html")
    file = open_file(visit, tmp_path / "view.html")
    assert file.x_range("vector") == [10, 30]
    file.click("Reset zoom")
    exact = spectrum(load("twolevel", size=20), k=3).vectors[:, 2]
    assert file.values("vector") == pytest.approx(exact, abs=1e-5)


def test_a_png_past_the_browser_s_limit_is_refused_in_words(app):
    saved = []
    app.page.on("download", lambda download: saved.append(download))
    app.open("size=20&k=5").click("Export")
    for side, text in {"width": "3000", "height": "2000", "scale": "8"}.items():
        app.page.fill(f"#export-{side}", text)
    app.click("Save PNG").page.wait_for_selector("[data-action=savePng]:not([aria-busy])")
    assert "24000 by 16000 pixels is too large" in app.page.inner_text("#export-status")
    assert not saved
