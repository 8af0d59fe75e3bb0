"""The server's memory: results that it can rebuild, bounded in bytes and computed once each."""

import threading
import weakref
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from typing import Any, TypeVar

from cachetools import LRUCache

from ...core.errors import InputError
from ...core.graph import Graph
from ...core.progress import report

T = TypeVar("T")

DEFAULT_BYTES = 1536 * 2**20
SMALLEST_ENTRY = 20_000
WAITING = "Waiting for work that is under way"
GRAPH = "graph"

_MISSING = object()


class _Store(LRUCache):
    """Keys are (owner, name). Results refer to their owner's graph, so they go when it goes."""

    def popitem(self) -> tuple[Any, Any]:
        (owner, name), value = super().popitem()
        if name == GRAPH:
            for key in [key for key in self if key[0] == owner]:
                del self[key]
        return (owner, name), value


class Cache:
    def __init__(self, capacity: int) -> None:
        self._guard = threading.Lock()
        self._locks: weakref.WeakValueDictionary[Hashable, Any] = weakref.WeakValueDictionary()
        self.reset(capacity)

    def reset(self, capacity: int) -> None:
        with self._guard:
            self._store = _Store(capacity, getsizeof=bytes_held)

    @property
    def nbytes(self) -> int:
        return int(self._store.currsize)

    def require_room(self, nbytes: float, setting: str | None = None) -> None:
        """Refuse what could not be kept, since every frame would have to compute it again."""
        if nbytes > self._store.maxsize:
            raise InputError(
                f"That needs {nbytes / 2**20:,.0f} MB of the server's cache, which has "
                f"{self._store.maxsize / 2**20:,.0f}. Ask for less, or raise its --memory.",
                setting,
            )

    def get(self, owner: Hashable, name: Hashable, compute: Callable[[], T]) -> T:
        """The kept result. If several threads miss it, one computes and the others wait."""
        if (value := self._peek(owner, name)) is _MISSING:
            with self.exclusive((owner, name)):
                if (value := self._peek(owner, name)) is _MISSING:
                    self.put(owner, name, value := compute())
        return value

    def put(self, owner: Hashable, name: Hashable, value: object) -> None:
        """Keep a result, or measure again one that has grown."""
        self.require_room(bytes_held(value))
        with self._guard:
            if name == GRAPH or self._store.get((owner, GRAPH)) is not None:
                self._store[owner, name] = value

    @contextmanager
    def exclusive(self, key: Hashable) -> Iterator[None]:
        """One thread at a time for each key. Waiting can be cancelled."""
        with self._guard:
            lock = self._locks.setdefault(key, threading.Semaphore())
        while not lock.acquire(timeout=0.05):
            report(WAITING)
        try:
            yield
        finally:
            lock.release()

    def _peek(self, owner: Hashable, name: Hashable) -> Any:
        with self._guard:
            return self._store.get((owner, name), _MISSING)


def bytes_held(value: Any) -> int:
    """A result's `nbytes` or, lacking that, those of its parts, without the graph they refer to."""

    def within(part: Any) -> int:
        if isinstance(part, Graph):
            return 0
        if hasattr(part, "nbytes"):
            return part.nbytes
        if is_dataclass(part):
            part = tuple(vars(part).values())
        return 64 + (sum(map(within, part)) if isinstance(part, tuple | list) else 0)

    return SMALLEST_ENTRY + (value.nbytes if isinstance(value, Graph) else within(value))


CACHE = Cache(DEFAULT_BYTES)
