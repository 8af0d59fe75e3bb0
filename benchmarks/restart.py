"""Views and prepared tours after a restart, against their first time and a bare canvas.

Give `views` or `tours` to run one half, and after it any names of data sets or tours.
"""

import os
import subprocess
import sys
import tempfile
import time

from browsing import Driver, browser, print_table, running_server
from driving import APP
from page import BARE_CANVAS, DRAG

from eigenlens.components.stage.tours import built_in_tours

WRITING_SECONDS = 2  # the server is killed, so its background writes get this long first
# Milliseconds from a key until the scene is complete, its later panels and verdicts included.
NEXT_SCENE = """async (start) => {
    const began = performance.now();
    if (start) document.querySelector(`button.primary[data-tour=${start}]`).click();
    else eigenlens.actions.nextScene();
    while (!eigenlens.complete()) await new Promise((wake) => setTimeout(wake, 5));
    return performance.now() - began;
}"""


def opened(chrome, server, query):
    """The page, and the seconds from asking for it until it is complete."""
    app = Driver(chrome, server.address)
    started = time.perf_counter()
    app.open(query).judged()
    return app, time.perf_counter() - started


def view_rows(chrome, sources):
    blank = chrome.new_page(viewport={"width": 1440, "height": 900})
    bare = blank.evaluate(BARE_CANVAS)
    blank.close()
    for source in sources:
        query = f"source={source}"
        with tempfile.TemporaryDirectory() as cache:
            kept = {"EIGENLENS_CACHE": cache, "EIGENLENS_DISK": "2048"}
            with running_server(**kept) as server:
                app, first = opened(chrome, server, query)
                app.page.wait_for_function("eigenlens.framesAhead() > 1")  # previews are done
                time.sleep(WRITING_SECONDS)
                app.context.close()
            with running_server(**kept) as server:
                app, again = opened(chrome, server, query)
                rate = app.page.evaluate(DRAG)
                app.context.close()
        times = f"{first:.1f} s", f"{again:.1f} s", f"{again / first:.2f}"
        yield source, *times, f"{rate:.0f} fps", f"{rate / bare:.2f}"


def tour_rows(chrome, names):
    """Each scene is left as soon as it is complete, so that little is fetched ahead."""
    for name in names:
        with tempfile.TemporaryDirectory() as cache:
            kept = {"EIGENLENS_CACHE": cache, "EIGENLENS_DISK": "2048"}
            started, command = time.perf_counter(), [sys.executable, APP, "prepare", f"tour:{name}"]
            subprocess.run(command, env=os.environ | kept, check=True, capture_output=True)
            preparing = time.perf_counter() - started
            size = sum(each.stat().st_size for each in os.scandir(f"{cache}/results"))
            with running_server(**kept) as server:
                app, _ = opened(chrome, server, "view=tours")
                steps = [name, *[None] * (len(built_in_tours()[name].scenes) - 1)]
                waits = [app.page.evaluate(NEXT_SCENE, step) / 1000 for step in steps]
                app.context.close()
        slowest = f"{max(waits):.2f} s (scene {waits.index(max(waits)) + 1})"
        middle = sorted(waits)[len(waits) // 2]
        yield name, f"{preparing:.0f} s", f"{size / 2**20:.0f} MB", f"{middle:.2f} s", slowest


if __name__ == "__main__":
    half, *names = sys.argv[1:] or [None]
    with browser() as chrome:
        if half != "tours":
            heads = ["View", "First time", "After a restart", "Ratio", "Drag", "Of a bare canvas"]
            print_table(heads, view_rows(chrome, names or ["senate", "migration"]))
        if half != "views":
            heads = ["Tour", "Preparing", "On disk", "Median scene", "Slowest scene"]
            print_table(heads, tour_rows(chrome, names or built_in_tours()))
