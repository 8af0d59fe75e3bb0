"""Where the points of a sweep run: on this thread, on local processes, or on a Dask cluster."""

import re
from collections.abc import Callable, Collection, Generator, Iterator
from concurrent import futures
from contextlib import contextmanager, suppress
from itertools import islice

import numpy as np
from threadpoolctl import ThreadpoolController, threadpool_limits

from ..errors import InputError
from ..processes import POLL_SECONDS, spare_cores, worker_processes
from ..progress import report
from .axes import OF_THE_SOLVE
from .measurements import Row, built, measure
from .plan import Plan

Submit = Callable[[int], futures.Future[Row]]

QUEUED_PER_PROCESS = 4
QUEUED_ON_CLUSTER = 1000
MOST_PROCESSES = 61  # Windows can wait on no more
CONNECT_SECONDS = 10

_plan: Plan  # in a local worker process, the one that it works on


def local_cores() -> int:
    """How many cores this process may use."""
    return min(1 + spare_cores(), MOST_PROCESSES)


def run_sweep(
    plan: Plan, *, workers: int = 1, scheduler: str | None = None, skip: Collection[int] = ()
) -> Generator[Row, None, None]:
    """Yield a row for each point that is not in `skip`, as it finishes. Closing stops the work.

    One worker is the calling thread, and more are processes. With `scheduler`, the address of a
    Dask scheduler, the points run on that cluster instead.

    >>> from eigenlens.core.sweep import plan_sweep
    >>> [row.transition for row in run_sweep(plan_sweep("twolevel", {"eps": [0.1, 1]}, k=10))]
    [5, 5]
    """
    if not 1 <= workers <= MOST_PROCESSES:
        raise InputError(f"Use 1 to {MOST_PROCESSES} workers, not {workers}.", "workers")
    if plan.digest is not None and plan.graph is None and plan.original is None:
        raise InputError(f"A table does not hold its graph; plan the sweep from {plan.source}.")
    points = _to_do(plan, set(skip))
    workers = min(workers, len(points))
    if scheduler is None and workers <= 1:
        yield from _on_this_thread(plan, points)
    elif scheduler is None:
        # An impossible first point is reported in its own row.
        with suppress(InputError):
            if (source := plan.source_at(points[0])) is not None:
                # Download here, or every worker would do so.
                source.fetch()
        with _processes(plan, workers) as submit:
            yield from _as_finished(plan, points, submit, QUEUED_PER_PROCESS * workers)
    elif points:
        with _cluster(plan, scheduler) as submit:
            yield from _as_finished(plan, points, submit, QUEUED_ON_CLUSTER)


def _to_do(plan: Plan, skip: set[int]) -> list[int]:
    """The points that are left, in the order in which to compute them.

    The first replicate of every cell comes first, so that the diagram fills in early. Points that
    share a graph follow each other, so that it is built once.
    """
    points = np.moveaxis(np.arange(plan.size).reshape(plan.shape), -1, 0)
    fastest = [1 + at for at, name in enumerate(plan.names) if name in OF_THE_SOLVE]
    points = np.moveaxis(points, fastest, range(-len(fastest), 0))
    return [point for point in points.ravel().tolist() if point not in skip]


def _on_this_thread(plan: Plan, points: list[int]) -> Iterator[Row]:
    libraries = ThreadpoolController()
    try:
        for place, point in enumerate(points):
            report("Sweeping", 1 - (len(points) - place) / plan.size)
            with libraries.limit(limits=1):
                row = measure(plan, point)
            yield row
    finally:
        built.cache_clear()


def _as_finished(plan: Plan, points: list[int], submit: Submit, queued: int) -> Iterator[Row]:
    """The rows as they finish, with at most `queued` points submitted at a time."""
    waiting, left = iter(points), len(points)
    running: set[futures.Future[Row]] = set()
    while left:
        report("Sweeping", 1 - left / plan.size)
        running.update(map(submit, islice(waiting, queued - len(running))))
        done, running = futures.wait(running, POLL_SECONDS, futures.FIRST_COMPLETED)
        left -= len(done)
        # Failures go last, so that the rows beside them are not lost.
        for future in sorted(done, key=lambda f: f.cancelled() or f.exception() is not None):
            yield future.result()


@contextmanager
def _processes(plan: Plan, workers: int) -> Iterator[Submit]:
    try:
        with worker_processes(workers, _remember_plan, plan) as pool:
            yield lambda point: pool.submit(_in_process, point)
    except futures.BrokenExecutor:
        raise InputError(
            "A worker process died, perhaps for want of memory. Try fewer workers.", "workers"
        ) from None


def _remember_plan(plan: Plan) -> None:
    """A worker is sent the plan once, since it may hold a large graph."""
    global _plan
    _plan = plan


def _in_process(point: int) -> Row:
    return measure(_plan, point)


@contextmanager
def _cluster(plan: Plan, address: str) -> Iterator[Submit]:
    if not re.fullmatch(r"(tcp|tls)://\S+:\d{1,5}", address):
        raise InputError(f"Write the scheduler as tcp://HOST:PORT, not {address!r}.", "scheduler")
    try:
        import dask
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("A scheduler needs Dask: pip install 'eigenlens[dask]'.") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, OverflowError, RuntimeError):
        raise InputError(f"No Dask scheduler answers at {address}.", "scheduler") from None
    with client:  # closing it withdraws whatever has not started
        # Dask recomputes a task's result if its worker dies, which it cannot do for scattered data.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "10GB"}):
            shared = client.submit(Plan.model_copy, plan, pure=False)
        executor = client.get_executor(pure=False)
        try:
            yield lambda point: executor.submit(_on_cluster, shared, point)
        except KilledWorker:
            raise InputError(
                "One point killed several Dask workers; give them more memory."
            ) from None
        except futures.CancelledError:
            raise InputError(f"The Dask scheduler at {address} was lost.", "scheduler") from None


def _on_cluster(plan: Plan, point: int) -> Row:
    # The limit is never restored, since the worker's other threads may be in the middle of a point.
    threadpool_limits(1)
    return measure(plan, point)
