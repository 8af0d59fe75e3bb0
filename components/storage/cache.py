"""The server's memory: results that it can rebuild, bounded in bytes and computed once each."""

import threading
import weakref
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from dataclasses import is_dataclass
from functools import partial
from typing import Any, TypeVar

from cachetools import LRUCache

from ...core.errors import InputError
from ...core.graph import Graph
from ...core.progress import Turn

T = TypeVar("T")
Owner = partial[Any] | None  # the call that builds the graph which a result refers to

DEFAULT_MEGABYTES = 1536
SMALLEST_ENTRY = 20_000  # bytes that each entry counts for besides, which bounds their number
OBJECT_BYTES = 64
PLAIN = (str, int, float, type(None))

_MISSING = object()


def key_of(value: Any) -> Hashable:
    """What tells a call from all others: its function and its arguments.

    An argument with no equality of its own, such as a graph or a spectrum, stands for that very
    object, and the key does not keep it alive.
    """
    if isinstance(value, PLAIN):
        return value
    if isinstance(value, partial):
        if "<locals>" in value.func.__qualname__:
            raise TypeError(f"{value.func.__qualname__} may use more than its arguments.")
        return value.func, key_of(value.args), key_of(value.keywords)
    if isinstance(value, dict):
        return tuple(map(key_of, value.items()))
    if isinstance(value, (list, tuple)):
        return tuple(map(key_of, value))
    return weakref.ref(value) if has_no_equality(value) else value


def has_no_equality(value: Any) -> bool:
    """Whether the value equals only itself, as a graph or a spectrum does."""
    return type(value).__hash__ is object.__hash__


class _Store(LRUCache):
    """Keys are (owner, call). Results refer to their owner's graph, so they go when it goes."""

    def popitem(self) -> tuple[Any, Any]:
        (owner, call), value = super().popitem()
        if owner is None:
            for key in [key for key in self if key[0] == call]:
                del self[key]
        return (owner, call), value


class Cache:
    def __init__(self, capacity: int = DEFAULT_MEGABYTES * 2**20) -> None:
        self._guard = threading.Lock()
        self._turns = weakref.WeakValueDictionary[Hashable, Turn]()
        self._store = _Store(capacity, getsizeof=bytes_held)

    @property
    def nbytes(self) -> int:
        return int(self._store.currsize)

    @property
    def capacity(self) -> int:
        return int(self._store.maxsize)

    def require_room(self, nbytes: float, setting: str | None = None) -> None:
        """Refuse what could not be kept, since every frame would have to compute it again."""
        if nbytes > self.capacity:
            raise InputError(
                f"That needs {nbytes / 2**20:,.0f} MB of the server's cache, which has "
                f"{self.capacity / 2**20:,.0f}. Ask for less, or raise its --memory.",
                setting,
            )

    def get(
        self, call: partial[T], owner: Owner = None, obtain: Callable[[], T] | None = None
    ) -> T:
        """The call's result. If several threads miss it, one computes and the others wait.

        On a miss `obtain`, if given, is called in place of the call itself.
        """
        key = key_of((owner, call))
        if (value := self._peek(key)) is _MISSING:
            with self.exclusive(key):
                if (value := self._peek(key)) is _MISSING:
                    self.put(call, value := (obtain or call)(), owner)
        return value

    def has(self, call: partial[Any], owner: Owner = None) -> bool:
        return self._peek(key_of((owner, call))) is not _MISSING

    def put(self, call: partial[T], value: T, owner: Owner = None, replace: bool = True) -> None:
        """Keep a result, or measure again one that has grown."""
        self.require_room(bytes_held(value))
        key = key_of((owner, call))
        with self._guard:
            graph_is_kept = owner is None or self._store.get(key_of((None, owner))) is not None
            if graph_is_kept and (replace or key not in self._store):
                self._store[key] = value

    def exclusive(self, key: Hashable) -> AbstractContextManager[None]:
        """Lets one thread at a time into the enclosed work, for each key."""
        with self._guard:
            return self._turns.setdefault(key, Turn()).taken()

    def _peek(self, key: Hashable) -> Any:
        with self._guard:
            return self._store.get(key, _MISSING)


def bytes_held(value: Any) -> int:
    """A result's `nbytes`, or else the sum over its parts. A graph inside it is not counted."""

    def within(part: Any) -> int:
        if isinstance(part, Graph):
            return 0
        if hasattr(part, "nbytes"):
            return part.nbytes
        if is_dataclass(part):
            part = tuple(vars(part).values())
        return OBJECT_BYTES + (sum(map(within, part)) if isinstance(part, tuple | list) else 0)

    return SMALLEST_ENTRY + (value.nbytes if isinstance(value, Graph) else within(value))
