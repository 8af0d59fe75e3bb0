"""How long the page's verdicts take: against Python alone, and beside other visitors' long work."""

import threading
import time
from contextlib import contextmanager, suppress
from itertools import count

import requests
from browsing import Driver, browser, print_table, running_server

import eigenlens as el
from eigenlens.components.views.view import Pace

MODEL = {"count": "8", "size": "250", "p1": "0.3", "p2": "0.05", "link_density": "0.01"}
TEST = {"query": MODEL | {"draws": "999"}, "paces": [Pace.JUDGED], "ahead": True}
LONG_TEST = TEST | {"query": TEST["query"] | {"size": "1000"}}
SWEEP = {"query": {"view": "sweep", "run": "1", "replicates": "20"}, "gradual": True}
OTHERS = {
    "nobody": [],
    "a sweep": [SWEEP],
    "a long test": [LONG_TEST],
    "three who test one graph after another": [TEST] * 3,
}
HEAD_START_SECONDS = 8
PATIENCE_SECONDS = 90


def verdict_seconds(chrome, server, query):
    """From the first picture until the page is complete."""
    app = Driver(chrome, server.address).open(query)
    started = time.perf_counter()
    while not app.page.evaluate("eigenlens.complete()"):
        if time.perf_counter() - started > PATIENCE_SECONDS:
            started = -float("inf")
            break
        app.page.wait_for_timeout(50)
    app.context.close()
    return time.perf_counter() - started


@contextmanager
def visitors(server, asks):
    """Each sends its request again and again, for graphs of its own.

    Gradual work takes many requests. Any other request needs a new graph each time, or its result
    would be kept and cost nothing.
    """
    done = threading.Event()

    def visit(number, ask):
        seeds = count(number + 1, 0 if ask.get("gradual") else len(asks))
        with suppress(requests.ConnectionError):  # the server is stopped under it
            while not done.is_set():
                query = ask["query"] | {"seed": str(next(seeds))}
                body = ask | {"tab": str(number), "query": query}
                requests.post(f"{server.address}api/frame", json=body)

    for number, ask in enumerate(asks):
        threading.Thread(target=visit, args=(number, ask), daemon=True).start()
    time.sleep(HEAD_START_SECONDS * bool(asks))
    yield
    done.set()


def rows(chrome):
    result = el.spectrum(el.load("migration"))
    started = time.perf_counter()
    el.findings(result)
    in_python = time.perf_counter() - started
    for name, asks in OTHERS.items():
        with running_server() as server, visitors(server, asks):
            seconds = verdict_seconds(chrome, server, "source=migration")
        yield name, f"{seconds:.1f} s", f"{in_python:.1f} s", f"{seconds / in_python:.1f}"


if __name__ == "__main__":
    with browser() as chrome:
        print_table(["Migration's verdicts, beside", "Page", "Python", "Ratio"], rows(chrome))
