import random

import pytest

from eigenlens.core import load, spectrum

IPR = spectrum(load("twolevel"), 30).ipr


def test_panels_and_controls_explain_themselves_and_the_sidebar_stays(app):
    page = app.open().page
    page.click("[data-panel=ipr] .about")
    assert "IPR = sum v_i⁴" in page.inner_text("#about")
    page.keyboard.press("Escape")
    assert page.locator("#about").is_hidden()
    page.press("[data-setting=p2] .about", "Enter")
    assert "two modules of one bead" in page.inner_text("#about")
    page.press(".explained:has-text('Unmix') .about", "Enter")
    assert "rotates a band" in page.inner_text("#about")
    page.evaluate("scrollTo(0, document.documentElement.scrollHeight)")
    assert (
        page.locator("aside").bounding_box()["y"] == pytest.approx(46)
        and page.evaluate("scrollY") > 900
    )


def test_a_click_on_a_plot_applies_what_was_typed_and_frees_the_keys(app):
    page = app.open().page
    page.fill("#set-k", "20")
    page.mouse.click(*app.point("ipr", 2, IPR[2]))
    page.wait_for_function("eigenlens.state.rank")
    assert app.settled().query == {"k": "20", "rank": "2"}
    page.focus("#set-source")
    assert app.pick("ipr", 3, IPR[3]).press("ArrowRight").query == {"k": "20", "rank": "4"}


def test_a_tap_selects_and_a_click_counts_once_on_a_screen_that_cannot_hover(visit, server):
    app = visit(server.address, has_touch=True, is_mobile=True).open()
    assert app.page.evaluate("matchMedia('(hover: none)').matches")
    app.page.touchscreen.tap(*app.point("ipr", 6, IPR[6]))
    app.page.wait_for_function("eigenlens.state.rank === '6'")
    vector = app.settled().values("vector")
    app.pick("vector", vector.argmax(), vector.max()).page.wait_for_timeout(300)
    assert app.settled().query["seeds"] == str(vector.argmax())
    app.page.tap(".of-headline .about")
    assert "mass is its squared entry" in app.page.inner_text("#about")


def test_a_pointer_that_passes_over_nodes_asks_only_where_it_rests(app):
    asked = []
    app.open().judged().page.on("request", lambda sent: asked.append("/node/" in sent.url))
    (left, y), (right, _) = app.point("vector", 200, 0), app.point("vector", 450, 0)
    app.plot("vector").evaluate(
        """(plot, [left, right, clientY]) => {
            for (let clientX = left; clientX < right; clientX += 2) {
                const at = {clientX, clientY, bubbles: true};
                plot.dispatchEvent(new PointerEvent("pointermove", at));
            }
        }""",
        [left, right, y],
    )
    app.page.wait_for_selector("#tip")
    assert sum(asked) == 1


def test_a_clash_is_reported_beside_the_edit_and_its_link_still_opens(app, senate):
    app.open("source=senate&k=5&minority=0.1").type("last", "60")
    assert "after the last" in app.page.inner_text("[data-setting=last] .fault")
    assert app.query["last"] == "60"
    app.page.reload()
    assert "left out" in app.settled().page.inner_text("#banner")
    assert app.painted_share("ipr") > 0 and app.query["source"] == "senate"
    assert app.open("source=lfr&min_size=80").painted_share("ipr") > 0


def test_neither_a_zoom_nor_a_followed_rank_outlives_its_graph(app):
    app.open().zoom("ipr", (3, 0.011), (12, 0.005)).drag("#eps", 0.75, 0.6, steps=3)
    assert "rank" not in app.query
    assert app.drag("#eps", 0.6, 0.97, steps=3).query["rank"] == "5"
    app.type("eps", "0.1").type("count", "7")
    assert (app.query.keys(), app.shown["rank"]) == ({"eps", "count"}, 7)


PICTURE = """() => [
    document.querySelector("#headline").textContent,
    ...[...document.querySelectorAll(".screen .panel")].map(it => it.dataset.panel + it.stamp),
]"""
STEP = """([choice, value]) => {
    const parts = [...document.querySelectorAll(`aside :is(input, select):not(#set-source),
        #strip :is(input, [data-patch], [data-action=pin]), #tabs button, .screen select`
    )].filter(part => part.checkVisibility() && part.textContent !== "Tours");
    const part = parts[Math.floor(choice * parts.length)];
    if (part.tagName === "BUTTON" || part.type === "checkbox") return part.click();
    if (part.options) part.selectedIndex = Math.floor(value * part.options.length);
    else if (part.type === "range")  // sizes stay small
        part.value = Number(part.min) + (part.id ? value : value / 8) * (part.max - part.min);
    else part.value = ["", "2", "0.3", "0", "-1", "x"][Math.floor(value * 6)];
    for (const type of ["input", "change"]) part.dispatchEvent(new Event(type, {bubbles: true}));
}"""


@pytest.mark.parametrize("seed", [0])
def test_a_random_walk_never_strands_and_equals_a_fresh_load(visit, server, seed):
    chance, app, fresh = random.Random(seed), visit(server.address), visit(server.address)
    app.open("size=20&k=12&scan=0")
    for step in range(20):
        move = chance.choices(["edit", "back", "reload"], [8, 1, 1])[0]
        if move == "edit" or not app.page.evaluate(
            "history.length > 3 && navigation.currentEntry.index > 0"
        ):
            app.page.evaluate(STEP, [chance.random(), chance.random()])
        elif move == "back":
            app.page.go_back()
        else:
            assert app.query is not None
            app.page.reload()
        query, faulty = app.settled().query, app.page.locator(".fault:visible").count()
        assert (
            app.page.locator("#set-source:visible").count() and app.page.locator(".panel").count()
        ), query
        if faulty and step % 2:
            app.page.reload()
            assert not app.settled().page.locator(".fault:visible").count(), query
        elif not faulty and step % 5 == 4:
            fresh.page.goto(app.page.url)
            assert fresh.settled().judged().page.evaluate(PICTURE) == app.judged().page.evaluate(
                PICTURE
            ), query


def test_a_round_and_a_cut_do_not_outlive_their_seeds_or_method(app):
    app.open("view=communities&seeds=3&round=0&cut=7").page.select_option("#set-method", "talk")
    assert app.settled().query.keys() == {"view", "seeds", "method"}
    app.open("view=communities&seeds=3,4&round=0&cut=7").page.click("#seeds button")
    assert app.settled().query == {"view": "communities", "seeds": "4"}
