"""Follow each place through the layers of a graph, such as its Congresses or its hours."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..graph import Graph
from ..origins import Layers
from ..phrasing import in_a_row
from .naming import NAMED_MEMBERS
from .place import Place, standing

ALIKE = 0.5  # Places are one from this Jaccard index, over those present in both their layers.
LONGEST_PAUSE = 3  # A place may go unfound for this many layers, and still be the same afterwards.


@dataclass(frozen=True)
class Change:
    """Who came into a place, and who left it, among those present in both of two layers."""

    layer: int  # This is the later of the two.
    joined: tuple[str, ...]
    left: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Thread:
    """One place through time."""

    name: str
    places: tuple[Place, ...]  # They are in the order of their layers.
    changes: tuple[Change, ...]  # There is one for each place after the first.

    @property
    def best(self) -> Place:
        return min(self.places, key=standing)

    def __repr__(self) -> str:
        return f"<Thread: {self.name}, in {len(self.places)} layers>"


def threads(graph: Graph, places: Sequence[Place]) -> tuple[Thread, ...]:
    """Join places into threads. Those that are beyond chance in the most layers come first."""
    if (layers := graph.layers) is None:
        return ()
    present = np.zeros((len(layers.names), len(layers.people)), bool)
    present[layers.codes, layers.copy_of] = True
    named: dict[str, list[Place]] = {}
    chains: list[list[Place]] = []
    for layer in sorted({each.layer or 0 for each in places}):
        here: list[Place] = []
        # A known class is the same place whoever its members are, and however long it was away.
        for place in sorted((p for p in places if p.layer == layer), key=lambda p: not p.known):
            chain = named.setdefault(place.resembles, []) if place.resembles else here
            (here if chain and chain[-1].layer == layer else chain).append(place)
        if not here:
            continue
        recent = [chain for chain in chains if layer - (chain[-1].layer or 0) <= LONGEST_PAUSE + 1]
        likeness = _likeness(layers, present, [chain[-1] for chain in recent], here)
        unclaimed = dict.fromkeys(range(len(here)))
        while likeness.size and likeness.max() >= ALIKE:
            row, column = divmod(int(likeness.argmax()), len(here))
            recent[row].append(here[column])
            likeness[row], likeness[:, column] = 0, 0
            del unclaimed[column]
        chains += [[here[column]] for column in unclaimed]
    titled = [*named.items(), *((_name(layers, chain), chain) for chain in chains)]

    def weight(thread: tuple[str, list[Place]]) -> tuple[int, float]:
        chain = thread[1]
        beyond = sum(not each.verdict or each.verdict.beyond_chance for each in chain)
        return -beyond, -sum(each.merit for each in chain)

    return tuple(
        Thread(
            name if len(chain) > 1 else chain[0].short_name,
            tuple(chain),
            tuple(_change(layers, present, *pair) for pair in pairwise(chain)),
        )
        for name, chain in sorted(titled, key=weight)
    )


def _people(layers: Layers, places: Sequence[Place]) -> np.ndarray:
    inside = np.zeros((len(places), len(layers.people)), np.float32)
    for row, place in zip(inside, places, strict=True):
        row[layers.copy_of[place.members]] = 1
    return inside


def _likeness(
    layers: Layers, present: np.ndarray, earlier: Sequence[Place], later: Sequence[Place]
) -> np.ndarray:
    """The Jaccard index of each earlier place with each later one, among people in both layers."""
    before, after = _people(layers, earlier), _people(layers, later)
    shared = before @ after.T
    stayed = before @ present[later[0].layer]
    were_there = present[[each.layer or 0 for each in earlier]] @ after.T
    return shared / np.maximum(stayed[:, None] + were_there - shared, 1)


def _change(layers: Layers, present: np.ndarray, before: Place, after: Place) -> Change:
    def moved(into: Place, other: Place) -> tuple[str, ...]:
        people = layers.copy_of[into.leaders]
        outside = ~np.isin(people, layers.copy_of[other.members]) & present[other.layer, people]
        return tuple(layers.people[each] for each in people[outside])

    return Change(after.layer or 0, moved(after, before), moved(before, after))


def _name(layers: Layers, chain: list[Place]) -> str:
    """Name a thread after the people who most often lead it."""
    leading = np.zeros(len(layers.people))
    for place in chain:
        leading[layers.copy_of[place.leaders]] += np.linspace(1, 0.5, len(place.leaders))
    names = [layers.people[each] for each in np.argsort(-leading, kind="stable")[:NAMED_MEMBERS]]
    return in_a_row([*(f"node {name}" if name.isdigit() else name for name in names), "others"])
