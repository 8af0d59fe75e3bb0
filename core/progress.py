"""Long work says how far it is, and whoever watches may stop it there."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar

Watcher = Callable[[str, float | None], None]  # hears what is being done, and the fraction done

POLL_SECONDS = 0.05

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_on_wait: ContextVar[Watcher | None] = ContextVar("on_wait", default=None)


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
def watched(watcher: Watcher, on_wait: Watcher | None = None) -> Iterator[None]:
    """Send the reports of the enclosed work, on this thread, to `watcher`.

    While the work waits for its `Turn`, `on_wait` hears over and over what it is waiting for.
    """
    watching, waiting = _watcher.set(watcher), _on_wait.set(on_wait or _on_wait.get())
    try:
        yield
    finally:
        _watcher.reset(watching)
        _on_wait.reset(waiting)


class Turn:
    """A lock. Those who wait for it hear how its holder is getting on, and can be cancelled."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._doing: str | None = None
        self._fraction: float | None = None

    @contextmanager
    def taken(self) -> Iterator[None]:
        while not self._lock.acquire(timeout=POLL_SECONDS):
            waiting = ": ".join(filter(None, ("Waiting for work that is under way", self._doing)))
            (_on_wait.get() or report)(waiting, self._fraction)
        outer = _watcher.get()

        def relay(doing: str, fraction: float | None) -> None:
            self._doing, self._fraction = doing, fraction
            if outer is not None:
                outer(doing, fraction)

        try:
            with nullcontext() if outer is None else watched(relay):
                yield
        finally:
            self._doing = self._fraction = None
            self._lock.release()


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
