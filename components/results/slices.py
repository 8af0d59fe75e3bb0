"""Work that is drawn while it fills in. Each request does a little, so none runs unwatched."""

import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from ...core.errors import InputError
from ..lens import Lens
from ..storage.cache import CACHE

T = TypeVar("T")

SLICE_SECONDS = 0.15


@dataclass(eq=False)
class Gradual(Generic[T]):
    """`steps(latest)` yields ever fuller results, and may carry on from `latest` or start again."""

    steps: Callable[[T | None], Iterator[T]]
    nbytes: int
    latest: T | None = None
    finished: bool = False
    _fault: str | None = None
    _asked_before: bool = False
    _running: Iterator[T] | None = field(default=None, repr=False)

    def result(self) -> T | None:
        if self._fault is not None:
            raise InputError(self._fault)
        return self.latest

    def advance(self) -> bool:
        """Whether work is left. The first call does none, so that a drag never pays for it."""
        if self._asked_before and not self.finished:
            with CACHE.exclusive(self):
                self._work()
        self._asked_before = True
        return not self.finished

    def _work(self) -> None:
        until = time.monotonic() + SLICE_SECONDS
        # A generator that is cancelled cannot go on, so it is put back only after a clean slice.
        running, self._running = self._running, None
        try:
            running = running or self.steps(self.latest)
            while not self.finished and time.monotonic() < until:
                self.latest = next(running)
            self._running = running
        except StopIteration:
            self.finished = True
        except InputError as error:
            self.finished, self._fault = True, str(error)


def gradual(lens: Lens, name: Hashable, steps: Callable[[T | None], Iterator[T]]) -> Gradual[T]:
    held = lens.graph.nbytes + 16 * lens.graph.n * min(lens.k, lens.graph.n)
    return lens.kept(name, lambda: Gradual(steps, held))
