"""Work in a process of its own, which can be killed.

A call into LAPACK or SuperLU reports no progress, so it cannot be cancelled, and it may hold the
interpreter's lock. Starting Python takes about half a second, so only long calls are sent away.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from ..errors import InputError
from ..progress import is_watched, report, watched
from .budget import limited_to, work_left
from .threads import blas_threads, one_numpy_thread, one_thread_pool, usable_cores

PULSE = 0.1  # seconds between the chances to cancel
PROCESSES = 2  # this many run at once, which bounds the memory that a server's visitors can claim

Result = TypeVar("Result")
_slots = threading.Semaphore(PROCESSES)


def cancellable(
    long: bool,
    work: Callable[..., Result],
    *arguments: Any,
    **callbacks: Callable[[Any], None] | None,
) -> Result:
    """`work(*arguments, **callbacks)`, in another process if it is `long` and can be cancelled.

    The callbacks, and the watcher of progress, are called on this thread either way.
    """
    if not (long and is_watched()):
        return work(*arguments, **callbacks)
    given = {name: callback for name, callback in callbacks.items() if callback}
    job = work, arguments, list(given), usable_cores(), blas_threads() == 1, work_left()
    with _running(job) as messages:
        progress = ("Finding eigenvectors", None)
        while True:
            report(*progress)
            try:
                kind, content = messages.get(timeout=PULSE)
            except Empty:
                continue
            if kind == "result":
                return content
            if kind == "error":
                raise content
            if kind == "progress":
                progress = content
            else:
                given[kind](content)


@contextmanager
def _running(job: tuple) -> Iterator[SimpleQueue]:
    """The messages of a process that does the job, and that is gone afterwards."""
    messages: SimpleQueue = SimpleQueue()

    def converse(process: subprocess.Popen) -> None:
        assert process.stdin and process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError), process.stdin, process.stdout:
            pickle.dump(job, process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            while True:
                messages.put(pickle.load(process.stdout))
        lost = InputError("The solve was ended, probably for lack of memory. Try a smaller k.", "k")
        messages.put(("error", lost))

    while not _slots.acquire(timeout=PULSE):
        report("Waiting for other long solves")
    try:
        # `multiprocessing` would run the user's script again, and a sweep's workers may not have
        # children of that kind.
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        try:
            threading.Thread(target=converse, args=[process], daemon=True).start()
            yield messages
        finally:
            process.kill()
            process.wait()
    finally:
        _slots.release()


def _serve() -> None:
    """The child's side: read one job, do it under the parent's limits, and send what happens."""
    work, arguments, names, cores, holds_numpy, budget = pickle.load(sys.stdin.buffer)
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must stay out of the messages
    # The input closes when the parent dies, however it does.
    threading.Thread(target=lambda: (os.read(0, 1), os._exit(1)), daemon=True).start()

    def sender(kind: str) -> Callable[[Any], None]:
        def send(content: Any) -> None:
            pickle.dump((kind, content), channel, pickle.HIGHEST_PROTOCOL)
            channel.flush()

        return send

    relay = watched(lambda doing, fraction: sender("progress")((doing, fraction)))
    try:
        numpy_threads = one_numpy_thread() if holds_numpy else nullcontext()
        with threadpool_limits(cores), one_thread_pool(), numpy_threads, limited_to(budget), relay:
            sender("result")(work(*arguments, **{name: sender(name) for name in names}))
    except Exception as error:
        sender("error")(error)
