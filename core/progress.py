"""Long work says how far it is, and whoever watches may stop it there."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float | None], None]

WAITING = "Waiting for work that is under way"

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_on_wait: ContextVar[Callable[[], None] | None] = ContextVar("on_wait", default=None)


class Cancelled(Exception):
    """Raised by a watcher to stop the work that reported to it."""


def report(doing: str, fraction: float | None = None) -> None:
    """Tell the watcher, if any. This may raise `Cancelled`, so leave shared state whole first."""
    if (watcher := _watcher.get()) is not None:
        watcher(doing, fraction)


def is_watched() -> bool:
    """Whether anybody hears this thread's reports, and so could cancel its work."""
    return _watcher.get() is not None


@contextmanager
def watched(watcher: Watcher, on_wait: Callable[[], None] | None = None) -> Iterator[None]:
    """Send the reports of the enclosed work, on this thread, to `watcher`.

    While the work waits `in_turn`, `on_wait` is called over and over, in place of a report.
    """
    watching, waiting = _watcher.set(watcher), _on_wait.set(on_wait or _on_wait.get())
    try:
        yield
    finally:
        _watcher.reset(watching)
        _on_wait.reset(waiting)


@contextmanager
def in_turn(lock: threading.Semaphore) -> Iterator[None]:
    """Hold a lock. The wait for it can be cancelled."""
    while not lock.acquire(timeout=0.05):
        (_on_wait.get() or (lambda: report(WAITING)))()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def watched_as(doing: str, done: int, parts: int) -> Iterator[None]:
    """Report the enclosed work as one part, out of `parts`, of a larger task."""
    outer, furthest = _watcher.get(), 0.0

    def relay(step: str, fraction: float | None) -> None:
        nonlocal furthest
        furthest = fraction if fraction is not None and step == doing else furthest
        if outer is not None:
            outer(doing, (done + furthest) / parts)

    with watched(relay):
        yield
