"""A real server and a real browser, for the browser tests and the benchmarks."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np

APP = Path(__file__).parents[1] / "app.py"

# Functions to run in the page. The test in Firefox has another driver, and uses these too.
VALUES = """plot => plot.figure.data
    .filter(t => t.customdata && !(t.meta.node && t.marker.symbol))
    .flatMap(t => Array.from(t.customdata,
        (key, i) => [key, (t.marker.colorscale ? t.marker.color : t.y)[i]]))"""
POINT = """(plot, [x, y]) => {
    const box = plot.getBoundingClientRect();
    return [box.left + plot.view.X(x), box.top + plot.view.Y(y)];
}"""
PAINTED_SHARE = """({lastChild: canvas}) => canvas.getContext("2d")
    .getImageData(0, 0, canvas.width, canvas.height).data
    .filter((byte, i) => i % 4 === 3 && byte).length / (canvas.width * canvas.height)"""
CLIPPED = """() => [...document.querySelectorAll("#headline, #caption, .panel h2, .note, html")]
    .filter(e => e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 2)
    .map(e => e.textContent.slice(0, 80))"""


@dataclass(frozen=True)
class Server:
    address: str
    process: subprocess.Popen


@contextmanager
def running_server(*arguments, port=0, command=(sys.executable, APP), **environment):
    process = subprocess.Popen(
        [*command, "--port", str(port), *arguments],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
    )
    try:
        yield Server(re.search(r"http://\S+", process.stdout.readline())[0], process)
    finally:
        process.kill()
        process.communicate()


def chromium(playwright):
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    # Chromium would load its own toolbar for each window, which costs a third of opening a page.
    idle = (
        "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,"
        "PreloadTopChromeWebUI,WebUIReloadButton,SpareRendererForSitePerProcess,RenderDocument,"
        "PaintHolding,ThirdPartyStoragePartitioning,Translate,OptimizationHints,MediaRouter"
    )
    return playwright.chromium.launch(
        executable_path=next(found, None), args=[f"--disable-features={idle}"]
    )


class Driver:
    def __init__(self, browser, address, width=1440, height=900, **options):
        self.address, self.faults = address, []
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.page = self.context.new_page()
        self.page.set_default_timeout(90_000)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", lambda said: said.type == "error" and self.faults.append(said.text))
        self.page.on("request", self._check_request)

    def _check_request(self, request):
        if not request.url.startswith((self.address, "data:", "blob:")):
            self.faults.append(f"left the machine: {request.url}")

    def emptied(self):
        """As a new window: with no page, history or stored data."""
        self.page.goto(f"{self.address}assets/js/query.js")  # any other origin has its own process
        self.page.mouse.move(0, 0)
        tools = self.context.new_cdp_session(self.page)
        origin = self.address.rstrip("/")
        tools.send(
            "Storage.clearDataForOrigin",
            {"origin": origin, "storageTypes": "local_storage,indexeddb"},
        )
        tools.send("Page.resetNavigationHistory")
        tools.detach()
        self.faults.clear()
        return self

    def open(self, query=""):
        self.page.goto(self.address + (query and f"?{query}"))
        return self.settled()

    def settled(self):
        self.page.wait_for_function("window.eigenlens?.settled?.()")
        return self

    def judged(self):
        self.page.wait_for_function("eigenlens.complete()")
        return self

    def computed_ahead(self):
        self.page.wait_for_function("eigenlens.framesAhead() >= eigenlens.ladder().length")

    @property
    def headline(self):
        return self.page.inner_text("#headline")

    @property
    def shown(self):
        return self.page.evaluate("eigenlens.shown")

    @property
    def query(self):
        self.page.wait_for_function("location.href === eigenlens.link()")
        return dict(parse_qsl(urlsplit(self.page.url).query))

    def type(self, setting, text):
        box = self.page.locator(f"[data-setting={setting}] [type=text]").first
        box.fill(text)
        box.press("Enter")
        return self.settled()

    def choose(self, setting, value):
        self.page.locator(f"[data-setting={setting}] select").first.select_option(value)
        return self.settled()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.settled()

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).locator("visible=true").first.click()
        return self.settled()

    def drag(self, selector, start, end, steps=20, release=True):
        """Drag along an element, between shares of its width."""
        box, mouse = self.page.locator(selector).bounding_box(), self.page.mouse
        y = box["y"] + box["height"] / 2
        mouse.move(box["x"] + start * box["width"], y)
        mouse.down()
        mouse.move(box["x"] + end * box["width"], y, steps=steps)
        if release:
            mouse.up()
        return self.settled()

    def upload(self, name, content, button="Open your own file…"):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name=button).first.click()
        with self.page.expect_response("**/api/upload?*") as reply:
            chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})
        token = reply.value.json()["token"]
        self.page.wait_for_function("token => eigenlens.link().includes(token)", arg=token)
        return self.settled()

    def download(self, button):
        with self.page.expect_download() as download:
            self.click(button)
        return download.value.path().read_bytes()

    def plot(self, panel):
        selector = f"[data-panel={panel}] .plot"
        self.page.wait_for_function("s => document.querySelector(s)?.view", arg=selector)
        return self.page.locator(selector)

    def values(self, panel):
        """The value drawn for each node or rank, from the marks that were painted."""
        drawn = self.plot(panel).evaluate(VALUES)
        return np.array([value for _, value in sorted(dict(drawn).items())])

    def point(self, panel, x, y):
        """Where a point of a plot is in the window."""
        self.plot(panel).scroll_into_view_if_needed()
        return self.plot(panel).evaluate(POINT, [float(x), float(y)])

    def pixel(self, panel, x, y):
        """The painted red, green, blue and alpha at a point of a plot."""
        return self.plot(panel).evaluate(
            """(plot, [x, y]) => [...plot.lastChild.getContext("2d")
                .getImageData(plot.view.X(x), plot.view.Y(y), 1, 1).data]""",
            [float(x), float(y)],
        )

    def painted_share(self, panel):
        return self.plot(panel).evaluate(PAINTED_SHARE)

    def clipped(self):
        """The headline, caption and headers that are cut off, and the page itself if it scrolls."""
        return self.page.evaluate(CLIPPED)

    def tip(self, panel, x, y):
        self.page.mouse.move(0, 0)
        self.page.wait_for_selector("#tip", state="hidden")
        self.page.mouse.move(*self.point(panel, x, y))
        return self.page.wait_for_selector("#tip").inner_text()

    def pick(self, panel, x, y):
        before = self.page.evaluate("JSON.stringify(eigenlens.state)")
        self.page.mouse.click(*self.point(panel, x, y))
        self.page.wait_for_function("was => JSON.stringify(eigenlens.state) !== was", arg=before)
        return self.settled()

    def zoom(self, panel, corner, opposite):
        mouse = self.page.mouse
        mouse.move(*self.point(panel, *corner))
        mouse.down()
        mouse.move(*self.point(panel, *opposite), steps=5)
        mouse.up()
        self.page.wait_for_selector(f"[data-panel={panel}] .unzoom")
        return self.settled()

    def x_range(self, panel):
        return self.plot(panel).evaluate("plot => plot.view.xRange")

    def record_frames(self, panel="vector"):
        """From now on, note the coupling, rank and painted entries of every frame."""
        self.page.evaluate(
            """panel => {
                window.recorded = [];
                document.addEventListener("eigenlens:painted", ({detail}) => {
                    const {figure} = document.querySelector(`[data-panel=${panel}] .plot`);
                    const y = figure.data.filter(t => t.meta.node).flatMap(t => [...t.y]);
                    recorded.push({...detail, y});
                });
            }""",
            panel,
        )

    @property
    def frames(self):
        return self.page.evaluate("recorded")
