"""Work that is drawn while it fills in. Each request does a slice, so it stops with its page."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, TypeVar

from ...core.errors import InputError
from ...core.progress import Turn
from ..lens import Lens

T = TypeVar("T")

SLICE_SECONDS = 0.15
BYTES_AN_ENTRY = 16  # for each entry of the eigenvectors: work under way holds about two spectra


@dataclass(eq=False)
class Gradual(Generic[T]):
    """Work whose `steps()` yields ever fuller results.

    After a cancelled slice the steps start again. If the work `resumes`, they are given the latest
    result to go on from.
    """

    steps: partial[Iterator[T]]
    resumes: bool
    nbytes: int
    on_finish: Callable[[T | None], None]
    latest: T | None = None
    finished: bool = False
    _fault: str | None = None
    _asked_before: bool = False
    _running: Iterator[T] | None = field(default=None, repr=False)
    _turn: Turn = field(default_factory=Turn)

    def result(self) -> T | None:
        if self._fault is not None:
            raise InputError(self._fault)
        return self.latest

    def advance(self) -> bool:
        """Do a slice, and say whether work is left. The first call does none, to spare a drag."""
        if self._asked_before and not self.finished:
            with self._turn.taken():
                self._work()
        self._asked_before = True
        return not self.finished

    def _work(self) -> None:
        until = time.monotonic() + SLICE_SECONDS
        # A generator that is cancelled cannot go on, so it is put back only after a clean slice.
        running, self._running = self._running, None
        try:
            running = running or (self.steps(self.latest) if self.resumes else self.steps())
            while not self.finished and time.monotonic() < until:
                self.latest = next(running)
            self._running = running
        except StopIteration:
            self.finished = True
            self.on_finish(self.latest)
        except InputError as error:
            self.finished, self._fault = True, str(error)


def gradual(lens: Lens, steps: partial[Iterator[T]], resumes: bool = False) -> Gradual[T]:
    """The work as far as it has come. If the disk has its last result, it is finished at once."""
    call, begin = partial(Gradual, steps, resumes), partial(_begun, lens, steps, resumes)
    return lens.storage.cache.get(call, lens.graph_call, begin)


def _begun(lens: Lens, steps: partial[Iterator[T]], resumes: bool) -> Gradual[T]:
    archive, entry = lens.storage.archive, lens.entry(steps)
    held = lens.graph.nbytes + BYTES_AN_ENTRY * lens.graph.n * min(lens.k, lens.graph.n)
    work = Gradual(steps, resumes, held, partial(archive.write, entry))
    if found := archive.read(entry):
        work.latest, work.finished = found[0], True
    return work
