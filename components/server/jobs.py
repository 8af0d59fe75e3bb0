"""Whose work is running: for progress, for dropping superseded work, and for giving way."""

import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from ...core.progress import WAITING, Cancelled, watched

# Work ahead gives way to a request this young. An older one is a long solve, which it cannot slow
# by much, and which must not stop everybody else's work ahead.
URGENT_SECONDS = 2.0
# Patient work gives way by pausing for a multiple of the time that it ran, and so never for good.
PAUSES, LONGEST_PAUSE_SECONDS = 6, 0.5
# Work that has used this much CPU goes on only in one of a few lanes. However many visitors ask
# for something huge, memory then stays bounded and quick requests still get a core.
LONG_SECONDS = 0.75
# Each kind of patient work has lanes of its own, so that it holds up no other.
Patient = Literal["verdicts", "previews"]
LANES: dict[Patient | None, int] = {None: 2, "verdicts": 2, "previews": 2}
QUEUED = "Waiting for other visitors' long work"


@dataclass(eq=False)
class Job:
    tab: str  # a random name that each open page gives itself
    problem: Hashable  # the solve that it needs
    waited_for: bool
    errand: bool = False  # such as a download, which runs beside the page's frames
    patient: Patient | None = None  # nobody waits for it, and it is too long to start again
    started: float = field(default_factory=time.monotonic)
    cpu_at_start: float = field(default_factory=time.thread_time)
    cpu_at_report: float = field(default_factory=time.thread_time)
    doing: str = "Working"
    fraction: float | None = None
    superseded: bool = False
    cancelled: bool = False
    in_lane: bool = False

    @property
    def is_frame(self) -> bool:
        return self.waited_for and not self.errand


class Jobs:
    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._running: set[Job] = set()
        self._lanes = {kind: threading.Semaphore(count) for kind, count in LANES.items()}

    @contextmanager
    def running(self, job: Job) -> Iterator[None]:
        """Run the enclosed work as `job`. It ends with `Cancelled` once nobody wants it."""
        with self._guard:
            for older in self._running:
                if older.tab == job.tab and job.is_frame and (older.is_frame or older.patient):
                    # A solve that the new request needs as well carries on, for it to pick up.
                    older.superseded = True
                    older.cancelled |= older.problem != job.problem
            self._running.add(job)
        try:
            with watched(partial(self._heard, job), partial(self._waits, job)):
                self._heard(job, job.doing, None)
                yield
        finally:
            self._leave_lane(job)
            with self._guard:
                self._running.discard(job)

    def progress(self, tab: str) -> dict[str, object] | None:
        mine = [
            job for job in self._all() if job.tab == tab and job.waited_for and not job.cancelled
        ]
        job = min(mine, key=lambda job: job.started, default=None)
        return None if job is None else {"doing": job.doing, "fraction": job.fraction}

    def cancel(self, tab: str) -> None:
        for job in self._all():
            job.cancelled |= job.tab == tab

    def cancel_all(self) -> None:
        for job in self._all():
            job.cancelled = True

    def _heard(self, job: Job, doing: str, fraction: float | None) -> None:
        self._stop_if_unwanted(job)
        if not job.in_lane and time.thread_time() - job.cpu_at_start > LONG_SECONDS:
            while not self._lanes[job.patient].acquire(timeout=0.1):
                job.doing, job.fraction = QUEUED, None
                self._stop_if_unwanted(job)
            job.in_lane = True
        job.doing, job.fraction = doing, fraction

    def _waits(self, job: Job) -> None:
        job.cancelled |= job.superseded  # it computes nothing that the newer request could use
        self._stop_if_unwanted(job)
        self._leave_lane(job)  # the work that it waits for may need one
        job.doing, job.fraction = WAITING, None

    def _stop_if_unwanted(self, job: Job) -> None:
        if job.cancelled:
            raise Cancelled
        before, job.cpu_at_report = job.cpu_at_report, time.thread_time()
        if not job.waited_for:
            young = time.monotonic() - URGENT_SECONDS
            if any(other.waited_for and other.started > young for other in self._all()):
                if not job.patient:
                    raise Cancelled
                time.sleep(min(PAUSES * (job.cpu_at_report - before), LONGEST_PAUSE_SECONDS))

    def _leave_lane(self, job: Job) -> None:
        if job.in_lane:
            job.in_lane = False
            self._lanes[job.patient].release()

    def _all(self) -> list[Job]:
        with self._guard:
            return list(self._running)
