"""NumPy's and SciPy's wheels each bring a BLAS with its own threads. Where calls alternate between
them, each pool spins while the other works, and a solve takes three times as long."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from threadpoolctl import ThreadpoolController


class _OneThread:
    """Holds SciPy's BLAS, or all the others, to one thread until the last caller is done."""

    def __init__(self, scipy: bool) -> None:
        self.scipy, self.users = scipy, 0
        self.guard, self.limit = threading.Lock(), ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self.guard:
            if not self.users:
                self.limit.enter_context(_blas(self.scipy).limit(limits=1))
            self.users += 1
        try:
            yield
        finally:
            with self.guard:
                self.users -= 1
                if not self.users:
                    self.limit.close()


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
