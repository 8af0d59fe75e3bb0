"""A talk may be given on any machine, so the stage and an exported tour also run in Firefox.

Playwright drives only its own build of Firefox, so this uses Mozilla's driver on the system's.
"""

import shutil

import numpy as np
import pytest
from driving import CLIPPED, PAINTED_SHARE, POINT, VALUES
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from eigenlens.components.export.html_file import tour_file
from eigenlens.components.stage.tours import Scene, Tour
from eigenlens.components.storage import Storage
from eigenlens.core import load, spectrum

SETTINGS = {"count": "3", "size": "16", "k": "4", "rank": "3"}
TOUR = Tour(
    scenes=(
        Scene(settings=SETTINGS, panels=("ipr", "vector"), caption="Rank {rank} at ε = {eps}"),
        Scene(settings={"source": "karate", "k": "3"}, panels=("vector", "findings")),
    )
)
# The driver turns off telemetry, updates and downloads. These turn off the rest of the browser's
# own traffic, and without name lookups it can reach only a numeric address, such as the server's.
QUIET = {
    "app.normandy.enabled": False,
    "dom.push.connection.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
}
SCRIPT_ERRORS = """
    const errors = Services.console.getMessageArray()
        .filter(m => m instanceof Ci.nsIScriptError && m.flags === m.errorFlag)
        .filter(m => /^(http|file|data):/.test(m.sourceName));
    Services.console.reset();
    return errors.map(m => m.message.slice(0, 300));"""


class Window:
    def __init__(self, browser):
        self.browser = browser

    def run(self, function, *arguments):
        code = f"return ({function})(...arguments)"
        return self.browser.execute_script(code, arguments, sandbox=None)

    def until(self, condition):
        Wait(self.browser, timeout=90).until(lambda _: self.run(f"() => Boolean({condition})"))

    def settled(self):
        self.until("window.eigenlens?.settled?.()")

    def find(self, selector):
        self.until(f"document.querySelector({selector!r})")
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def on_plot(self, panel, function, *arguments):
        selector = f"[data-panel={panel}] .plot"
        self.until(f"document.querySelector({selector!r})?.view")
        return self.run(function, self.find(selector), *arguments)

    def values(self, panel):
        return np.array([value for _, value in sorted(self.on_plot(panel, VALUES))])

    def press(self, key):
        self.browser.actions.sequence("key", "keys").send_keys(key).perform()
        self.settled()

    def drag(self, *points):
        """Through these points of the window. With one point it is a click."""
        first, *rest = ([round(each) for each in point] for point in points)
        mouse = self.browser.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*first).pointer_down()
        for point in rest:
            mouse.pointer_move(*point)
        mouse.pointer_up().perform()
        self.settled()

    def script_errors(self):
        with self.browser.using_context("chrome"):
            return self.browser.execute_script(SCRIPT_ERRORS)


@pytest.fixture(scope="module")
def window(unavailable, tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        unavailable("needs Firefox on PATH")
    folder = str(tmp_path_factory.mktemp("firefox"))
    options = {"headless": True, "prefs": QUIET, "workspace": folder, "gecko_log": folder}
    browser = Marionette(port=0, app="fxdesktop", bin=program, **options)
    try:
        browser.start_session({"strictFileInteractability": False})  # the file input is hidden
        browser.set_window_rect(width=1280, height=800)
        yield Window(browser)
    finally:
        browser.cleanup()


def give_the_talk(window):
    window.until("document.querySelector('#caption').textContent === 'Rank 3 at ε = 1'")
    assert window.on_plot("ipr", PAINTED_SHARE) > 0.001 < window.on_plot("vector", PAINTED_SHARE)
    box = window.find("#eps").rect
    y = box["y"] + box["height"] / 2
    window.drag(*((box["x"] + share * box["width"], y) for share in (0.75, 0.6, 0.5)))
    window.run("() => document.activeElement.blur()")
    window.press(Keys.ARROW_LEFT)
    eps = window.run("() => eigenlens.shown.eps")
    assert eps < 0.2
    assert window.find("#caption").text == f"Rank 2 at ε = {eps:g}"
    exact = spectrum(load("twolevel", count=3, size=16), k=4, eps=eps)
    assert window.values("ipr") == pytest.approx(exact.ipr, rel=1e-5)
    assert abs(window.values("vector") @ exact.vectors[:, 2]) == pytest.approx(1, abs=1e-5)
    window.drag(window.on_plot("ipr", POINT, [4, exact.ipr[4]]))
    window.until("eigenlens.shown.rank === 4")

    window.press(Keys.PAGE_DOWN)
    window.until("eigenlens.complete()")
    assert window.find("#scene-count").text == "2 / 2"
    assert window.on_plot("vector", PAINTED_SHARE) > 0.001
    assert "place" in window.find("[data-panel=findings] .body").text.lower()
    assert window.run(CLIPPED) == []
    assert window.script_errors() == []


def test_a_tour_is_presented(window, server, tmp_path):
    (tmp_path / "talk.json").write_text(TOUR.model_dump_json(), encoding="utf-8")
    window.browser.navigate(f"{server.address}?view=tours")
    window.settled()
    window.find("#open-tour input").send_keys(str(tmp_path / "talk.json"))
    window.find("#own-scenes [data-action=startTour]").click()
    give_the_talk(window)


def test_an_exported_tour_is_presented(window, tmp_path):
    (tmp_path / "talk.html").write_bytes(tour_file(TOUR, Storage()))
    window.browser.navigate((tmp_path / "talk.html").as_uri())
    give_the_talk(window)
    # The check for errors would have noticed one.
    window.run("() => { setTimeout(eigenlens.change, 0, null) }")
    assert Wait(window.browser, timeout=30).until(lambda _: window.script_errors())
