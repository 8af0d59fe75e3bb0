"""Work on other cores, in processes, since threads gain nothing where most of the time is Python.

The processes are loky's. Unlike the standard library's, they do not run the user's script again, so
that script needs no `if __name__ == "__main__"`.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any, TypeVar

import loky
from threadpoolctl import threadpool_limits

from .progress import report

Result = TypeVar("Result")

POLL_SECONDS = 0.05  # how often a wait for a worker can be cancelled
# A worker takes about half a second to start, so a crew starts none for a job that ends sooner.
SHORT_JOB_SECONDS = 0.3
# One process prepares all of a crew's tasks, and could not keep more workers than this busy.
LARGEST_CREW = 7
QUEUED_TASKS = 4  # for each worker, so that it is not left idle while the caller does its own share


@cache
def spare_cores() -> int:
    """The cores that this process may use besides its own. A worker has none, as all are taken."""
    return loky.cpu_count() - 1 if multiprocessing.current_process().name == "MainProcess" else 0


_pools: list["_Pool"] = []


def idle_cores() -> int:
    """The spare cores that no worker of this process has taken."""
    return max(spare_cores() - sum(pool.count for pool in _pools.copy()), 0)


@contextmanager
def worker_processes(
    count: int, start: Callable[..., None] | None = None, *arguments: Any
) -> Iterator[Executor]:
    """A pool of processes, each of which first calls `start(*arguments)`.

    They keep linear algebra to one thread, and leave Ctrl-C to this process. They end with the
    block, even in the middle of a task, and also if this process is killed.
    """
    watched_end, our_end = multiprocessing.Pipe(duplex=False)
    pool = _Pool(count, initializer=_start_worker, initargs=(watched_end, start, arguments))
    _pools.append(pool)
    try:
        yield pool
    finally:
        _pools.remove(pool)
        our_end.close()
        pool.end()
        watched_end.close()


class _Pool(loky.ProcessPoolExecutor):
    def __init__(self, count: int, **options: Any) -> None:
        # A worker keeps results, and loky would take that growth for a leak and restart it.
        super().__init__(count, env={"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"}, **options)
        self.count = count

    def submit(self, *task: Any, **named: Any) -> Future:
        """Workers start in here, with Ctrl-C held back until they can choose to ignore it."""
        if sys.platform == "win32":
            return super().submit(*task, **named)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(*task, **named)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    def end(self) -> None:
        """Kill the workers, and drop the tasks that were on their way to them."""
        unread = self._call_queue._reader
        self.shutdown(kill_workers=True)
        # Until this is closed, loky's thread waits to send a large task that nobody will read.
        unread.close()


def _start_worker(lifeline: Any, start: Callable[..., None] | None, arguments: tuple) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threadpool_limits(1)

    def end_with_the_parent() -> None:
        # Nothing is ever sent, so this returns only when the parent's end of the pipe closes.
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    threading.Thread(target=end_with_the_parent, daemon=True).start()
    if start is not None:
        start(*arguments)


class Crew(ExitStack):
    """Shares many small tasks between this thread and worker processes, within a `with` block.

    This thread does them all until the workers are ready, so a short job never waits for them.
    """

    def __init__(self, workers: int | None = None) -> None:
        super().__init__()
        self.workers = min(idle_cores(), LARGEST_CREW) if workers is None else workers
        self._made = time.monotonic()
        self._pool: Executor | None = None
        self._first_task: Future = Future()

    def results(
        self, tasks: Iterable[Callable[[], Result]], count: int, doing: str
    ) -> list[Result]:
        """What each of `count` tasks returns, in order. A task is made only when its turn comes."""
        results: dict[int, Result] = {}
        sent: deque[tuple[int, Callable[[], Result], Future]] = deque()

        def collect_oldest() -> None:
            position, task, future = sent.popleft()
            while wait([future], POLL_SECONDS).not_done:
                report(doing)
            # A worker may be killed for want of memory, and the job can go on without it.
            failed = isinstance(future.exception(), BrokenExecutor)
            results[position] = task() if failed else future.result()

        self._start_if_due()
        for position, task in enumerate(tasks):
            report(doing)
            while sent and sent[0][2].done():
                collect_oldest()
            # Near the end the queue is kept shorter, so that all finish at about the same time.
            room = self.workers * min(QUEUED_TASKS, count - position - 1)
            if len(sent) < room and (future := self._sent(task)):
                sent.append((position, task, future))
            else:
                results[position] = task()
        while sent:
            collect_oldest()
        return [results[position] for position in range(count)]

    def _start_if_due(self) -> None:
        if self.workers and not self._pool and time.monotonic() - self._made >= SHORT_JOB_SECONDS:
            self._pool = self.enter_context(worker_processes(self.workers))
            self._first_task = self._pool.submit(os.getpid)

    def _sent(self, task: Callable[[], Result]) -> Future | None:
        """The task's future, or None if no worker can take it."""
        self._start_if_due()
        with suppress(BrokenExecutor):
            if self._pool and self._first_task.done():
                return self._pool.submit(task)
        return None
