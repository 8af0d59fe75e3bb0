"""Long work says how far it is, and whoever watches may stop it there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """Raised by a watcher to stop the work that reported to it."""


def report(doing: str, fraction: float | None = None) -> None:
    """Tell the watcher, if any. This may raise `Cancelled`, so leave shared state whole first."""
    if (watcher := _watcher.get()) is not None:
        watcher(doing, fraction)


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    """Send the reports of the enclosed work, on this thread, to `watcher`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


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
