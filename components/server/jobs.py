"""The requests that are running: their progress, and which of them stop, pause or wait."""

import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from functools import partial

from ...core.progress import Cancelled, watched


class Kind(Enum):
    """What a job is for. The value names it to a visitor who has to wait for one."""

    FRAME = "solves"  # the picture that a visitor has asked for
    ERRAND = "exports"  # anything else that a visitor waits for, such as a download
    RESTING = "panels"  # those that follow once the settings stand still
    VERDICTS = "tests against chance"
    PREVIEWS = "previews"
    AHEAD = "frames"  # for settings that may come next


AWAITED = (Kind.FRAME, Kind.ERRAND)
# Background work gives way to an awaited request that is at most this old. An older one is a long
# solve, which background work cannot slow by much.
URGENT_SECONDS = 2.0
# Work that is too long to start again gives way by pausing, for a multiple of the time that it has
# just run. For another visitor the multiple is small, so that their drag cannot stall it.
PAUSE_FOR_OWN_PAGE, PAUSE_FOR_OTHERS, LONGEST_PAUSE_SECONDS = 6, 1, 0.5
# Work that has used this much CPU goes on only in one of the lanes of its kind. However many
# visitors ask for something huge, memory then stays bounded and quick requests still get a core.
LONG_SECONDS = 0.75
LANES = dict.fromkeys(Kind, 2) | {Kind.VERDICTS: 1}  # one test against chance uses every core
# A test against chance keeps its lane for this long, plus twice the least time that any waiting
# test has run. A new test thus waits little, and equal tests do not all finish at the very end.
TURN_SECONDS = 3.0
POLL_SECONDS = 0.05


@dataclass(eq=False)
class Job:
    tab: str  # a random name that each open page gives itself
    problem: Hashable  # the solve that it needs
    kind: Kind
    gradual: bool = False  # a further slice of a sweep or a fit, which other work need not mind
    started: float = field(default_factory=time.monotonic)
    cpu_at_start: float = field(default_factory=time.thread_time)
    cpu_at_report: float = field(default_factory=time.thread_time)
    doing: str = "Working"
    fraction: float | None = None
    held_up: bool = False  # `doing` says what it waits for
    superseded: bool = False
    cancelled: bool = False
    in_lane_since: float | None = None
    lane_seconds: float = 0.0  # in the turns that are over
    due: float | None = None  # while it waits for a lane, its place in the queue, as a time


class Jobs:
    def __init__(self) -> None:
        self._guard = threading.RLock()
        self._running: set[Job] = set()

    @contextmanager
    def running(self, job: Job) -> Iterator[None]:
        """Run the enclosed work as `job`. It ends with `Cancelled` once nobody wants it."""
        with self._guard:
            for older in self._running if job.kind is Kind.FRAME else ():
                if older.tab == job.tab and older.kind in (Kind.FRAME, Kind.VERDICTS):
                    # A solve that the new request needs as well carries on, for it to pick up.
                    older.superseded = True
                    older.cancelled |= older.problem != job.problem
            self._running.add(job)
        try:
            with watched(partial(self._heard, job), partial(self._waits, job)):
                self._heard(job, job.doing, None)
                yield
        finally:
            with self._guard:
                self._running.discard(job)

    def progress(self, tab: str) -> dict[str, object] | None:
        """What a page is waiting for. Its later panels and verdicts count only while held up."""
        mine = [job for job in self._all() if job.tab == tab and not job.cancelled]
        told = [job for job in mine if job.kind in AWAITED] or [
            job for job in mine if job.held_up and job.kind is not Kind.AHEAD
        ]
        if not told:
            return None
        job = min(told, key=lambda job: job.started)
        return {"doing": job.doing, "fraction": job.fraction, "cancellable": job.kind in AWAITED}

    def cancel(self, tab: str) -> None:
        for job in self._all():
            job.cancelled |= job.tab == tab

    def cancel_all(self) -> None:
        for job in self._all():
            job.cancelled = True

    def _heard(self, job: Job, doing: str, fraction: float | None) -> None:
        self._give_way(job)
        if time.thread_time() - job.cpu_at_start > LONG_SECONDS:
            while not self._has_lane(job):
                waiting = f"Waiting for other visitors' long {job.kind.value}"
                job.doing, job.fraction, job.held_up = waiting, None, True
                time.sleep(POLL_SECONDS)
                self._give_way(job)
        job.doing, job.fraction, job.held_up = doing, fraction, False

    def _waits(self, job: Job, doing: str, fraction: float | None) -> None:
        job.cancelled |= job.superseded  # it computes nothing that the newer request could use
        self._give_way(job)
        self._leave_lane(job)  # the work that it waits for may need one
        job.doing, job.fraction, job.held_up = doing, fraction, True

    def _give_way(self, job: Job) -> None:
        """Stop a job that nobody wants, and stop or pause background work for an urgent request."""
        if job.cancelled:
            raise Cancelled
        before, job.cpu_at_report = job.cpu_at_report, time.thread_time()
        young = time.monotonic() - URGENT_SECONDS
        awaited = (each for each in self._all() if each.kind in AWAITED and not each.gradual)
        urgent = {each.tab for each in awaited if each.started > young}
        if job.kind in AWAITED or not urgent:
            return
        if job.kind is Kind.AHEAD or (job.kind is Kind.RESTING and job.tab in urgent):
            raise Cancelled
        gladly = job.kind is Kind.PREVIEWS or job.tab in urgent
        pause = (PAUSE_FOR_OWN_PAGE if gladly else PAUSE_FOR_OTHERS) * (job.cpu_at_report - before)
        time.sleep(min(pause, LONGEST_PAUSE_SECONDS))

    def _has_lane(self, job: Job) -> bool:
        """Take a lane or keep it, if it is this job's turn; otherwise join the queue."""
        with self._guard:
            alike = [each for each in self._running if each.kind is job.kind and each is not job]
            queue = {each: each.due for each in alike if each.due is not None}
            now = time.monotonic()
            if job.in_lane_since is not None:
                least = min((each.lane_seconds for each in queue), default=float("inf"))
                turn_is_over = now - job.in_lane_since >= TURN_SECONDS + 2 * least
                if job.kind is not Kind.VERDICTS or not turn_is_over:
                    return True
                self._leave_lane(job)
            # Newer jobs may pass this one, but only until it has waited for as long as it has run.
            due = now + job.lane_seconds if job.due is None else job.due
            free = LANES[job.kind] - sum(each.in_lane_since is not None for each in alike)
            admitted = sum(other < due for other in queue.values()) < free
            job.in_lane_since, job.due = (now, None) if admitted else (None, due)
            return admitted

    def _leave_lane(self, job: Job) -> None:
        with self._guard:
            if job.in_lane_since is not None:
                job.lane_seconds += time.monotonic() - job.in_lane_since
            job.in_lane_since = None

    def _all(self) -> list[Job]:
        with self._guard:
            return list(self._running)
