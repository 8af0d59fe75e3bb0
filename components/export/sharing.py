"""Long tasks, shared between the calling thread and a worker process on each idle core.

A task is given a `Storage`, and returns its result together with any tasks that follow from it. A
worker has a storage of its own. It takes no task until it has started, so a short job never waits
for it, and the calling thread does again whatever a worker fails at.
"""

import threading
from collections.abc import Collection, Sequence
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import AbstractContextManager, suppress
from contextvars import copy_context
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from ...core.graph import Graph
from ...core.processes import (
    LARGEST_CREW,
    POLL_SECONDS,
    SHORT_JOB_SECONDS,
    idle_cores,
    worker_processes,
)
from ...core.progress import report, watched
from ...core.solvers.threads import one_numpy_thread, one_thread_pool
from ..storage import Storage
from ..storage.archive import Archive
from ..storage.cache import Cache
from ..storage.signed_folder import SignedFolder
from ..storage.uploads import File, Uploads

Result_co = TypeVar("Result_co", covariant=True)
Result = TypeVar("Result")

CALLER = 0  # the calling thread's number; the workers count from 1
LONG_QUEUE = 8  # a job of so many tasks is not short, so its workers start at once
OWN_SHARE = 1 / 3  # of a first task's share of the progress; the tasks that follow have the rest

_storage: Storage  # in a worker process, its own


class Task(Protocol[Result_co]):
    def __call__(self, storage: Storage) -> tuple[Result_co, Sequence["Task[Result_co]"]]: ...


def on_every_core(
    tasks: Sequence[Task[Result]], storage: Storage, tokens: Collection[str], doing: str
) -> list[Result]:
    """The results of the tasks and of all that follow from them, in an order that never varies.

    `tokens` name the uploads that the tasks read. Progress is reported as `doing`.
    """
    queue, uploads = _Queue(tasks), storage.uploads
    stored = {token: uploads.stored(token) for token in tokens if uploads.has(token)}
    files = {token: File(file.data, file.name) for token, file in stored.items()}  # without owners
    archive = storage.archive
    setup = _Setup(
        files,
        storage.given,
        storage.cache.capacity,
        archive.folder.path,
        archive.folder.capacity,
        archive.own_data,
    )
    helpers = [
        threading.Thread(target=_help, args=(queue, number, setup), daemon=True)
        for number in range(1, min(idle_cores(), LARGEST_CREW) + 1)
    ]
    try:
        for helper in helpers:
            helper.start()
        while not queue.ended.is_set():
            report(doing, queue.progress())
            if (item := queue.take(CALLER)) is None:
                queue.ended.wait(POLL_SECONDS)
                continue
            with _reporting(queue, item, doing):
                queue.finish(item, CALLER, *item.task(storage))
    finally:
        queue.ended.set()
        for helper in filter(threading.Thread.is_alive, helpers):
            helper.join()
    return [queue.results[path] for path in sorted(queue.results)]


@dataclass(frozen=True, eq=False)
class _Setup:
    """What a worker needs for a storage that has the caller's data and keeps to its limits."""

    files: dict[str, File]  # by token
    given: Graph | None
    memory_bytes: int
    folder: Path
    disk_bytes: int
    keeps_own_data: bool


@dataclass(frozen=True, eq=False)
class _Item(Generic[Result]):
    task: Task[Result]
    path: tuple[int, ...]  # its position, after those of the tasks that it follows from
    share: float  # of the whole job's progress
    follows: int | None = None  # who did the task before it, and so holds the results that it needs
    failed: bool = False  # in a worker


class _Queue(Generic[Result]):
    def __init__(self, tasks: Sequence[Task[Result]]) -> None:
        self.results: dict[tuple[int, ...], Result] = {}
        self.ended = threading.Event()
        self._waiting = [_Item(task, (at,), 1 / len(tasks)) for at, task in enumerate(tasks)]
        self._unfinished = len(tasks)
        self._done = self._reported = 0.0
        self._guard = threading.Lock()

    def waiting(self) -> int:
        return len(self._waiting)

    def take(self, taker: int) -> _Item[Result] | None:
        """First tasks go first, since others wait on them; then those that follow the taker's."""
        with self._guard:
            allowed = [item for item in self._waiting if taker == CALLER or not item.failed]
            preferred = (item for item in allowed if item.follows in (None, taker))
            if (item := next(preferred, allowed[0] if allowed else None)) is not None:
                self._waiting.remove(item)
            return item

    def give_back(self, item: _Item[Result]) -> None:
        with self._guard:
            self._waiting.insert(0, replace(item, follows=CALLER, failed=True))

    def finish(
        self, item: _Item[Result], taker: int, result: Result, following: Sequence[Task[Result]]
    ) -> None:
        passed_on = item.share * (1 - OWN_SHARE) if following else 0
        with self._guard:
            self.results[item.path] = result
            self._done += item.share - passed_on
            self._waiting += [
                _Item(task, (*item.path, at), passed_on / len(following), taker)
                for at, task in enumerate(following)
            ]
            self._unfinished += len(following) - 1
            if not self._unfinished:
                self.ended.set()

    def progress(self, under_way: float = 0) -> float:
        """It never goes back. Only the calling thread asks."""
        self._reported = min(max(self._reported, self._done + under_way), 1)
        return self._reported


def _reporting(queue: _Queue[Any], item: _Item[Any], doing: str) -> AbstractContextManager[None]:
    """Report the progress of the caller's own task as that of the whole job."""
    outside, share = copy_context(), item.share * (OWN_SHARE if len(item.path) == 1 else 1)

    def relay(step: str, fraction: float | None) -> None:
        outside.run(report, doing, queue.progress(share * (fraction or 0) * (step == doing)))

    return watched(relay)


def _help(queue: _Queue[Any], number: int, setup: _Setup) -> None:
    """Keep one worker process supplied with tasks, until the job ends or the worker dies."""

    def awaited(future: Future) -> bool:
        while not (future.done() or queue.ended.is_set()):
            wait([future], POLL_SECONDS)
        return future.done()

    # Until there is a task for this worker, its core is left to the caller's solves and tests.
    if queue.waiting() < LONG_QUEUE:
        queue.ended.wait(SHORT_JOB_SECONDS)
    while not queue.ended.is_set() and queue.waiting() < number:
        queue.ended.wait(POLL_SECONDS)
    if queue.ended.is_set():
        return
    with (
        suppress(BrokenExecutor, OSError),
        # The caller's BLAS threads would only spin on the core that the worker needs.
        one_thread_pool(),
        one_numpy_thread(),
        worker_processes(1, _start, setup) as pool,
    ):
        if not awaited(started := pool.submit(int)) or started.exception():
            return
        while not queue.ended.is_set():
            if (item := queue.take(number)) is None:
                queue.ended.wait(POLL_SECONDS)
                continue
            try:
                if awaited(future := pool.submit(_run, item.task)):
                    queue.finish(item, number, *future.result())
            except Exception as error:  # the caller meets it again, if it is the task's own
                queue.give_back(item)
                if isinstance(error, BrokenExecutor):
                    return


def _start(setup: _Setup) -> None:
    global _storage
    archive = Archive(SignedFolder(setup.folder, setup.disk_bytes), setup.keeps_own_data)
    _storage = Storage(Cache(setup.memory_bytes), Uploads(setup.files), setup.given, archive)


def _run(task: Task[Result]) -> tuple[Result, Sequence[Task[Result]]]:
    outcome = task(_storage)
    _storage.archive.flush()  # the worker may be ended at any moment after this
    return outcome
