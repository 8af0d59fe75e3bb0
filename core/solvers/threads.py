"""NumPy's and SciPy's wheels each bring a BLAS with its own threads. Where calls alternate between
them, each pool spins while the other works, and a solve takes three times as long."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from threadpoolctl import ThreadpoolController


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

    def _set(self, threads: list[int]) -> bool:
        """Whether it took effect.

        Since version 3.8, threadpoolctl obeys only the Python thread that last set a limit, until
        that thread leaves a `with` block of limits. The last caller may be another thread than the
        first, so each change is made within such a block, which itself limits nothing.
        """
        pools = _blas(self.scipy)
        with pools.select(filepath=[]).limit(limits=None):
            for library, count in zip(pools.lib_controllers, threads, strict=True):
                library.set_num_threads(count)
        return threads == [library.num_threads for library in pools.lib_controllers]


one_thread_pool = _OneThread(scipy=True)
# For work made of many small products, between which NumPy's threads would only spin.
one_numpy_thread = _OneThread(scipy=False)


def blas_threads() -> int:
    """How many threads linear algebra may use now."""
    pools = ThreadpoolController().select(user_api="blas").info()
    return max((pool["num_threads"] for pool in pools), default=1)


@cache
def _blas(scipy: bool) -> ThreadpoolController:
    loaded = ThreadpoolController().select(user_api="blas")
    paths = [library.filepath for library in loaded.lib_controllers]
    own = {path for path in paths if {"scipy", "scipy.libs"} & set(Path(path).parts[-3:-1])}
    return loaded.select(filepath=[path for path in paths if (path in own) == scipy])
