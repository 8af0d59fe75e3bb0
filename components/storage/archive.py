"""Costly results on disk, so that nobody waits for them again after a restart.

A result is filed under a digest of its call and of the code's version. In that digest a graph or a
spectrum counts by its content, and any other result by the call that made it. The graph of a user's
own data is given no name, so nothing that follows from it can be filed.
"""

import logging
import os
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from cachetools import LRUCache

from ...core.errors import InputError
from ...core.graph import Graph
from ...core.sources.files import cache_folder
from ...core.spectral.eigenpairs import Spectrum
from .cache import has_no_equality
from .digests import NamelessError, code_version, digest
from .pickling import pickled, unpickled
from .signed_folder import SignedFolder

T = TypeVar("T")

DEFAULT_MEGABYTES = 2048
COSTLY_SECONDS = 0.05  # a quicker result is computed again
MOST_PENDING = 64  # results that wait for a slow disk; further ones are passed over
MOST_REMEMBERED = 10_000  # results of which it is remembered that they were costly
OFFER_SECONDS = 60  # how often a result that is in use is marked as such on the disk

log = logging.getLogger(__name__)
_passing = ContextVar("passing", default=False)
_noted = ContextVar[set[str] | None]("noted", default=None)


@contextmanager
def in_passing(passing: bool = True) -> Iterator[None]:
    """The results that the enclosed work uses, such as a drag's, are not offered to the disk."""
    before = _passing.set(passing)
    try:
        yield
    finally:
        _passing.reset(before)


def is_in_passing() -> bool:
    return _passing.get()


@contextmanager
def noting() -> Iterator[set[str]]:
    """Collects the keys of all that the enclosed work wants on the disk, for `Archive.holds`."""
    before = _noted.set(keys := set[str]())
    try:
        yield keys
    finally:
        _noted.reset(before)


@dataclass(frozen=True)
class Entry:
    """Where the result of one call is filed, and by name the objects that it may refer to."""

    key: str
    inputs: dict[str, Any]


@dataclass(frozen=True)
class _Name:
    text: str
    key: str | None = None  # of the entry that holds the object


class Archive:
    """Files results in a folder, or does nothing if the folder has no capacity.

    With `own_data`, the user has asked for the results of their own graphs to be filed too.
    Where a method takes an entry, None stands for a result that cannot be filed.
    """

    def __init__(
        self,
        folder: SignedFolder,
        own_data: bool = False,
        costly_seconds: float = COSTLY_SECONDS,
    ) -> None:
        self.folder, self.own_data, self.costly_seconds = folder, own_data, costly_seconds
        self._version = code_version() if folder.capacity else None
        self._guard = threading.Lock()
        self._names = weakref.WeakKeyDictionary[Any, _Name]()
        # For each costly result, the time from which an `offer` goes to the disk again.
        self._offer_after = LRUCache[str, float](MOST_REMEMBERED)
        self._pending: dict[str, tuple[Entry, Any, bool]] = {}  # the arguments of `write`, by key
        self._unpicklable = LRUCache[str, None](MOST_REMEMBERED)
        self._writer = ThreadPoolExecutor(1, "archive")  # Python waits for it at exit

    @classmethod
    def in_cache_folder(cls, megabytes: int | None = None, own_data: bool = False) -> Self:
        if megabytes is None:
            text = os.environ.get("EIGENLENS_DISK") or str(DEFAULT_MEGABYTES)
            if not text.isdecimal():
                raise InputError(f"EIGENLENS_DISK must be a whole number of MB, not {text!r:.40}.")
            megabytes = int(text)
        folder = cache_folder().expanduser().absolute() / "results"
        return cls(SignedFolder(folder, megabytes * 2**20), own_data)

    def entry(self, about: object, graph: Graph | None = None) -> Entry | None:
        """The entry of a result for `graph`. `about` is its call, or else all that it depends on.

        It is None if the graph, or any part of `about`, has no name.
        """
        if self._version is None:
            return None
        inputs = {}

        def name_of(value: Any) -> str:
            if (name := self._names.get(value)) is None:
                raise NamelessError(value)
            inputs[name.text] = value
            return name.text

        try:
            # A result may hold the graph's attributes, and must get those very objects back.
            attributes = _listed_in(graph)
            return Entry(digest((self._version, graph, attributes, about), name_of), inputs)
        except NamelessError:
            return None

    def entry_of(self, result: Graph | Spectrum) -> Entry | None:
        """The entry under which a graph or a spectrum was read or computed."""
        if (name := self._names.get(result)) is None or name.key is None:
            return None
        if isinstance(result, Graph):
            return Entry(name.key, {})
        graph = self._names.get(result.graph)
        return Entry(name.key, {graph.text: result.graph} if graph else {})

    def name_by_content(self, graph: Graph) -> None:
        """Allow the results of this graph to be filed."""
        if self._version is not None and graph not in self._names:
            self._name(graph, None)

    def read(self, entry: Entry | None) -> tuple[Any] | None:
        """The result in a tuple, since it may be None itself. None if it is not on the disk."""
        if entry is None or (parts := self.folder.read(entry.key)) is None:
            return None
        try:
            name, value = unpickled(parts, entry.inputs)
        except Exception:  # loading a pickle can raise anything
            log.debug("A kept result could not be loaded.", exc_info=True)
            self.folder.remove(entry.key)
            return None
        self._name(value, entry.key, name)
        with self._guard:
            self._offer_after[entry.key] = time.monotonic() + OFFER_SECONDS
        return (value,)

    def read_or_compute(self, entry: Entry | None, compute: Callable[[], T]) -> T:
        """The result. Nothing is written before an `offer`, since a drag may have asked for it."""
        if entry is None:
            return compute()
        if found := self.read(entry):
            return found[0]
        started, value = time.monotonic(), compute()
        if time.monotonic() - started >= self.costly_seconds:
            with self._guard:
                self._offer_after[entry.key] = started
        self._name(value, entry.key)
        return value

    def offer(self, entry: Entry | None, value: Any) -> None:
        """Say that a result is in use. If it was costly, it is written in the background."""
        if entry is None or is_in_passing():
            return
        with self._guard:
            due, now = self._offer_after.get(entry.key), time.monotonic()
            if due is None or (now < due and _noted.get() is None):
                return
            self._offer_after[entry.key] = now + OFFER_SECONDS
        self.write(entry, value)

    def write(self, entry: Entry | None, value: Any, replace: bool = False) -> None:
        """Write a result in the background, whatever it cost. It must not change from now on."""
        if entry is None:
            return
        # A solve that starts from another can differ from it in the last digits, and would then
        # have another name. So a spectrum is written with whatever follows from it.
        for each in entry.inputs.values():
            if isinstance(each, Spectrum) and (own := self.entry_of(each)):
                self._enqueue(own, each, replace=False)
        self._enqueue(entry, value, replace)

    def flush(self) -> None:
        """Wait for the writes."""
        self._writer.submit(int).result()

    def holds(self, keys: set[str]) -> bool:
        """Whether these results are on the disk, once the writes are done.

        One that cannot be pickled is passed over, since no disk could hold it.
        """
        self.flush()
        with self._guard:
            wanted = keys - self._unpicklable.keys()
        return self._version is not None and all(map(self.folder.touch, wanted))

    def _name(self, value: Any, key: str | None, text: str | None = None) -> None:
        """Name a result, and any results that it holds, so that they can be arguments in turn."""
        with suppress(NamelessError):
            text = text or _name_for(value, key)
            if self._lacks_a_name(value):
                self._names[value] = _Name(text, key)
            for at, item in enumerate(_listed_in(value)):
                if self._lacks_a_name(item) and not isinstance(item, Graph | Spectrum):
                    self._names[item] = _Name(f"{text} {at}")

    def _lacks_a_name(self, value: Any) -> bool:
        can_have_one = hasattr(type(value), "__weakref__") and has_no_equality(value)
        return can_have_one and value not in self._names

    def _enqueue(self, entry: Entry, value: Any, replace: bool) -> None:
        if (noted := _noted.get()) is not None:
            noted.add(entry.key)
        with self._guard:
            if entry.key in self._pending:
                replace |= self._pending[entry.key][2]
            elif len(self._pending) >= MOST_PENDING and noted is None:
                return
            self._pending[entry.key] = entry, value, replace
        with suppress(RuntimeError):  # Python is shutting down
            self._writer.submit(self._write_pending, entry.key)

    def _write_pending(self, key: str) -> None:
        with self._guard:
            if key not in self._pending:  # it was asked for twice, and the first turn wrote it
                return
            entry, value, replace = self._pending.pop(key)
        if not replace and self.folder.touch(key):
            return
        name = self._names[value] if has_no_equality(value) and value in self._names else None
        try:
            parts = pickled((name and name.text, value), entry.inputs)
        except Exception:  # pickling can raise anything
            log.debug("A result could not be kept.", exc_info=True)
            with self._guard:
                self._unpicklable[key] = None
        else:
            self.folder.write(key, parts)


def _name_for(result: Any, key: str | None) -> str:
    if isinstance(result, Graph):
        return digest(result)
    if isinstance(result, Spectrum):
        return digest((key, result.values, result.vectors))
    return str(key)


def _listed_in(result: Any) -> list[Any]:
    """The results that a result holds: a graph's attributes, or the items of a list or a dict.

    A list may carry further lists, as findings carry their places.
    """
    if isinstance(result, Graph):
        return [*result.attributes.values()]
    if not isinstance(result, list | tuple):
        return [*result.values()] if isinstance(result, dict) else []
    carried = (each for each in getattr(result, "__dict__", {}).values() if isinstance(each, list))
    return [item for items in (result, *carried) for item in items]
