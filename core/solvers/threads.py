"""How a solve uses the cores: threads for its large products, and limits on those of BLAS.

NumPy's and SciPy's wheels each bring a BLAS with its own threads. Where calls alternate between
them, each pool spins while the other works, and a solve takes three times as long.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from ..processes import idle_cores, spare_cores

Part = TypeVar("Part")
Result = TypeVar("Result")


class _OneThread:
    """Holds SciPy's BLAS, or all the others, to one thread until the last caller is done."""

    def __init__(self, scipy: bool) -> None:
        self.scipy, self.users = scipy, 0
        self.guard = threading.Lock()
        self.before: list[int] = []  # each library's threads, until they have been given back

    @contextmanager
    def __call__(self) -> Iterator[None]:
        libraries = _blas(self.scipy).lib_controllers
        with self.guard:
            if not self.users:
                self.before = self.before or [each.num_threads for each in libraries]
                self._set([1] * len(libraries))
            self.users += 1
        try:
            yield
        finally:
            with self.guard:
                self.users -= 1
                if not self.users and self._set(self.before):
                    self.before = []

    def allowed(self) -> list[int]:
        """The threads that each library would have if it were not held."""
        with self.guard:
            return self.before or [each.num_threads for each in _blas(self.scipy).lib_controllers]

    def _set(self, threads: list[int]) -> bool:
        """Set each library's threads, and say whether that took effect.

        Since version 3.8, threadpoolctl obeys only the Python thread that last set a limit, until
        that thread leaves a `with` block of limits. The last caller may be another thread than the
        first, so each change is made within such a block, which itself limits nothing.
        """
        pools = _blas(self.scipy)
        with pools.select(filepath=[]).limit(limits=None):
            for library, count in zip(pools.lib_controllers, threads, strict=True):
                library.set_num_threads(count)
        return threads == [library.num_threads for library in pools.lib_controllers]


# For work that calls both libraries. It holds SciPy's, and leaves NumPy's its threads.
one_thread_pool = _OneThread(scipy=True)
# For work that is shared out, or made of small products, where NumPy's threads would only spin.
one_numpy_thread = _OneThread(scipy=False)


def blas_threads() -> int:
    """How many threads BLAS may use now."""
    pools = ThreadpoolController().select(user_api="blas").info()
    return max((pool["num_threads"] for pool in pools), default=1)


def usable_cores() -> int:
    """How many threads may share a product.

    A limit that the user has set on BLAS, by `OMP_NUM_THREADS` or threadpoolctl, holds here too.
    The two limits of this module do not, since they only stop BLAS's threads from spinning.
    """
    cores = 1 + idle_cores()
    return min(cores, max(one_thread_pool.allowed() + one_numpy_thread.allowed(), default=cores))


def shared_out(work: Callable[[Part], Result], parts: Sequence[Part]) -> list[Result]:
    """`work(part)` for each part, on all the usable cores. The work must not report progress.

    All callers share one set of helping threads. This thread does every part that no helper has
    started, so it never queues behind another solve.
    """
    if len(parts) == 1:
        return [work(parts[0])]
    waiting, results = deque(enumerate(parts)), {}

    def take_parts() -> None:
        while True:
            try:
                position, part = waiting.popleft()
            except IndexError:
                return
            results[position] = work(part)

    helpers = min(len(parts), usable_cores()) - 1
    helping = [_helpers(os.getpid()).submit(take_parts) for _ in range(helpers)]
    try:
        take_parts()
    finally:
        waiting.clear()
        started = [future for future in helping if not future.cancel()]
    for future in started:
        future.result()
    return [results[position] for position in range(len(parts))]


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads, so each process gets its own."""
    return ThreadPoolExecutor(max(1, spare_cores()), "eigenlens-product")


@cache
def _blas(scipy: bool) -> ThreadpoolController:
    """The BLAS that came with SciPy's wheel, or else all the others that are loaded."""
    loaded = ThreadpoolController().select(user_api="blas")
    paths = [library.filepath for library in loaded.lib_controllers]
    own = {path for path in paths if {"scipy", "scipy.libs"} & set(Path(path).parts[-3:-1])}
    return loaded.select(filepath=[path for path in paths if (path in own) == scipy])
