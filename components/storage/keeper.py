"""The results for one graph: from memory, or else from the disk, or else computed."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from ...core.graph import Graph
from ...core.solving import Groundwork, Solver
from .archive import Archive, Entry, is_in_passing
from .cache import Cache, key_of
from .warm_solves import prepare

T = TypeVar("T")


@dataclass(frozen=True)
class Keeper:
    """In memory a result is known by its `call`, and on disk by `about`: all that it depends on."""

    cache: Cache
    archive: Archive
    owner: partial[Graph]  # the call that builds the graph
    graph: Graph
    # What has been used already, since a frame asks for some results a hundred times.
    _at_hand: dict[Hashable, Any] = field(default_factory=dict)

    def entry(self, about: object) -> Entry | None:
        return self.archive.entry(about, self.graph)

    def get(self, call: partial[T], about: object) -> T:
        if (key := key_of(call)) not in self._at_hand:
            self._at_hand[key] = self.cache.get(
                call, self.owner, lambda: self.archive.read_or_compute(self.entry(about), call)
            )
            if not is_in_passing():  # a drag is spared even the digest
                self.archive.offer(self.entry(about), self._at_hand[key])
        return self._at_hand[key]

    def has(self, call: partial[Any], about: object) -> bool:
        """A result on disk is loaded now, so that `get` cannot find it damaged and compute it."""
        if key_of(call) in self._at_hand or self.cache.has(call, self.owner):
            return True
        if found := self.archive.read(self.entry(about)):
            self.cache.put(call, found[0], self.owner, replace=False)
        return bool(found) and self.cache.has(call, self.owner)

    def prepare_previews(
        self, problem: partial[Solver], eps: float, stages: Collection[set[float]]
    ) -> None:
        """Solve at one of the couplings that previews start from, unless the disk has that.

        The groundwork is large, so it is written only when its couplings are one of the `stages`.
        """
        entry = self.entry((Groundwork, problem))
        with self.cache.exclusive((key_of(problem), Groundwork)):
            solver = self.cache.get(problem, self.owner)
            if not solver.prepared and (found := self.archive.read(entry)):
                solver.adopt(found[0])
                self.cache.put(problem, solver, self.owner)
        before = solver.prepared
        prepare(self.cache, self.owner, problem, eps)
        if {end for stretch in solver.prepared for end in stretch} in stages:
            self.archive.write(entry, solver.groundwork, replace=solver.prepared != before)
