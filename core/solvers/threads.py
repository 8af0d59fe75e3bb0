"""NumPy's and SciPy's wheels each bring a BLAS with its own threads. Where calls alternate between
them, each pool spins while the other works, and a solve takes three times as long."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from threadpoolctl import ThreadpoolController

_guard, _limit, _users = threading.Lock(), ExitStack(), set[object]()


@contextmanager
def one_thread_pool() -> Iterator[None]:
    """Leave the threads to NumPy's BLAS until the last caller is done."""
    me = object()
    with _guard:
        if not _users:
            _limit.enter_context(_scipy_blas().limit(limits=1))
        _users.add(me)
    try:
        yield
    finally:
        with _guard:
            _users.remove(me)
            if not _users:
                _limit.close()


@cache
def _scipy_blas() -> ThreadpoolController:
    loaded = ThreadpoolController().select(user_api="blas")
    paths = [library.filepath for library in loaded.lib_controllers]
    own = [path for path in paths if {"scipy", "scipy.libs"} & set(Path(path).parts[-3:-1])]
    return loaded.select(filepath=own)
