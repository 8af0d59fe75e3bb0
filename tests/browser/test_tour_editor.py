"""The Tours view's own tour, and requests that fail."""

import json

import pytest


def with_scenes(app, *captions):
    scenes = [
        {"title": text, "settings": {"size": "20", "k": "8"}, "panels": ["ipr"], "caption": text}
        for text in captions
    ]
    app.open("view=tours&size=20&k=8")
    stored = json.dumps({"scenes": scenes})
    app.page.evaluate("text => localStorage.setItem('eigenlens-tour', text)", stored)
    return app.open("view=tours&size=20&k=8")


def captions(app):
    return [box.input_value() for box in app.page.locator("#own-scenes textarea").all()]


def test_a_double_click_acts_on_one_scene_and_a_tour_is_got_ready(app):
    with_scenes(app, "a", "b", "c", "d")
    app.page.get_by_role("button", name="Remove scene 2").dblclick()
    assert captions(app) == ["a", "c", "d"]
    app.page.get_by_role("button", name="Move up scene 3").dblclick()
    assert captions(app) == ["a", "d", "c"]
    app.page.click("[data-action=readyTour][data-tour=own]")
    assert app.page.wait_for_selector("#ready-own").inner_text().startswith("The tour is ready")
    app.page.get_by_role("button", name="Remove scene 1").press("Enter")
    assert captions(app) == ["d", "c"] and app.page.is_hidden("#ready-own")


def test_a_link_to_a_scene_of_another_browser_s_tour_is_a_single_slide(app):
    with_scenes(app, "mine")
    for scene, caption, ours in ((3, "theirs", False), (1, "theirs", False), (1, "mine", True)):
        app.open(f"size=20&k=8&present=1&panels=ipr&tour=own&scene={scene}&caption={caption}")
        assert app.page.inner_text("#caption") == caption
        assert ("tour" in app.query) == ours
        assert app.page.locator("[data-action=updateScene]").evaluate("e => e.hidden") != ours
    app.page.evaluate("localStorage.clear(), eigenlens.actions.updateScene(document.body)")
    assert app.page.wait_for_selector("#toast").inner_text() == "Your tour no longer has a scene 1."


@pytest.fixture
def failing(app):
    """`failing(pattern, times)` has the server answer so many requests with a fault."""
    yield lambda pattern, times: app.page.route(
        pattern, lambda route: route.fulfill(status=500, body="no"), times=times
    )
    app.page.unroute_all()
    app.faults[:] = [fault for fault in app.faults if "500" not in fault]


def test_a_map_that_fails_is_fetched_again_and_a_node_that_fails_is_reported(
    app, failing, migration
):
    failing("**/api/outlines", 1)
    app.open("source=migration&k=5&present=1&panels=vector")
    box = app.plot("vector").bounding_box()
    assert app.painted_share("vector") > 0.2 and app.page.is_hidden("#banner")
    failing("**/api/node/*", 9)
    app.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert "could not be looked up" in app.page.wait_for_selector("#toast").inner_text()
