"""What the page's benchmarks share: the browser tests' driver, and ways to watch a server."""

import os
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from driving import Driver, chromium, running_server

os.environ["EIGENLENS_DISK"] = "0"  # a server that has just started must know nothing

__all__ = ["Driver", "browser", "peak_memory", "print_table", "running_server"]


@contextmanager
def browser():
    with sync_playwright() as playwright:
        yield chromium(playwright)


@contextmanager
def peak_memory(process):
    """Yields a list whose one item is the process's largest resident size so far, in MB."""
    peak, done = [0.0], threading.Event()

    def watch():
        watched = psutil.Process(process.pid)
        while not done.wait(0.02):
            peak[0] = max(peak[0], watched.memory_info().rss / 2**20)

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield peak
    finally:
        done.set()
        thread.join()


def print_table(heads, rows):
    print(f"| {' | '.join(heads)} |\n|{'---|' * len(heads)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
