"""Whose work is running: for progress, for dropping superseded work, and for giving way."""

import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...core.progress import Cancelled, watched
from ..cache import WAITING

# Work ahead gives way to a request this young. An older one is a long solve, which it cannot slow
# by much, and which must not stop everybody else's work ahead.
URGENT_SECONDS = 2.0


@dataclass(eq=False)
class Job:
    tab: str  # a random name that each open page gives itself
    problem: Hashable  # the solve that it needs
    waited_for: bool
    errand: bool = False  # such as a download, which runs beside the page's frames
    started: float = field(default_factory=time.monotonic)
    doing: str = "Working"
    fraction: float | None = None
    superseded: bool = False
    cancelled: bool = False

    @property
    def is_frame(self) -> bool:
        return self.waited_for and not self.errand


class Jobs:
    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._running: set[Job] = set()

    @contextmanager
    def running(self, job: Job) -> Iterator[None]:
        """Run the enclosed work as `job`. It ends with `Cancelled` once nobody wants it."""
        with self._guard:
            for older in self._running:
                if older.tab == job.tab and job.is_frame and older.is_frame:
                    # A solve that the new request needs as well carries on, for it to pick up.
                    older.superseded = True
                    older.cancelled |= older.problem != job.problem
            self._running.add(job)
        try:
            with watched(lambda doing, fraction: self._heard(job, doing, fraction)):
                self._heard(job, job.doing, None)
                yield
        finally:
            with self._guard:
                self._running.discard(job)

    def progress(self, tab: str) -> dict[str, object] | None:
        mine = [
            job for job in self._all() if job.tab == tab and job.waited_for and not job.cancelled
        ]
        job = min(mine, key=lambda job: job.started, default=None)
        return job and {"doing": job.doing, "fraction": job.fraction}

    def cancel(self, tab: str) -> None:
        for job in self._all():
            job.cancelled |= job.tab == tab

    def _heard(self, job: Job, doing: str, fraction: float | None) -> None:
        job.doing, job.fraction = doing, fraction
        if job.cancelled or (job.superseded and doing == WAITING):
            raise Cancelled
        if not job.waited_for:
            young = time.monotonic() - URGENT_SECONDS
            if any(other.waited_for and other.started > young for other in self._all()):
                raise Cancelled

    def _all(self) -> list[Job]:
        with self._guard:
            return list(self._running)
