"""A name that a person would use for a set of nodes. Names play no part in finding the set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..graph import Graph, Partition
from ..phrasing import in_a_row, own_name

# From these Jaccard indices, a set is called by a known class's name, or "roughly" that.
MATCHES, RESEMBLES = 0.7, 0.5
# With these shares of its members in one class, a set is "mostly" that class, or "part of" it.
MOSTLY, PART_OF = 0.6, 0.85
LARGEST_HOME = 0.75  # A class with this share of all the nodes is too large to say where a set is.
# Candidate names compete by Jaccard index, less these penalties: for joining several classes, for
# each class after the first, and for ending in a number.
COMPOUND, FURTHER_CLASS, NUMBERED = 0.08, 0.02, 0.15
MOST_CLASSES, NAMED_CLASSES = 6, 3  # A name may join so many classes, and spells out so many.
NAMED_MEMBERS = 3


@dataclass(frozen=True)
class Title:
    """A set's name, and how it relates to the known classes."""

    text: str
    fits: bool  # The set matches known classes. Otherwise the name rests on its leading members.
    is_class: bool = False  # It matches a single class.
    fit: float = 0.0  # This is its Jaccard index with the `nearest` classes.
    nearest: str = ""  # It resembles these classes, even if it does not match them.


def title_of(
    graph: Graph, classes: Sequence[Partition], members: np.ndarray, among: np.ndarray
) -> Title:
    """Name the `members`, which come most central first. Only nodes `among` these count."""
    size, held = len(members), [_counts(each, members) for each in classes]
    offers = list(_offers(classes, held, members, among))
    fit, nearest, parts = max(
        offers,
        key=lambda offer: (offer[0] >= MATCHES, offer[0] - _awkwardness(*offer[1:])),
        default=(0.0, "", 0),
    )
    if fit >= MATCHES:
        return Title(nearest, True, parts == 1, fit, nearest)
    # The smallest class that holds most of the set says the most about it.
    homes = [
        (counts.max() < PART_OF * size, each.sizes[counts.argmax()], each.names[counts.argmax()])
        for each, counts in zip(classes, held, strict=True)
        if counts.max() >= MOSTLY * size
        and _counts(each, among)[counts.argmax()] < LARGEST_HOME * len(among)
    ]
    leaders = [person(graph, node) for node in members[:NAMED_MEMBERS]]
    mixed, _, home = min(homes, default=(True, 0, ""))
    nearest = nearest if fit >= RESEMBLES else ""
    if not mixed and not (nearest and fit >= MOSTLY):
        text = f"part of {home}, around {leaders[0]}"
    elif nearest:
        text = f"roughly {nearest}"
    else:
        text = f"mostly {home}, around {leaders[0]}" if home else in_a_row(leaders, total=size)
    return Title(text, False, False, fit, nearest)


def _awkwardness(name: str, classes: int) -> float:
    """A name's penalty. One class beats a list, and a cell type beats a numbered cluster."""
    return COMPOUND * (classes > 1) + NUMBERED * name[-1:].isdigit()


def person(graph: Graph, node: int) -> str:
    """A node's name without its layer."""
    if graph.layers is None:
        return own_name(graph, node)
    name = graph.layers.people[graph.layers.copy_of[node]]
    return f"node {name}" if name.isdigit() else name


def _counts(partition: Partition, nodes: np.ndarray) -> np.ndarray:
    """How many of the nodes are in each class that has a name."""
    counts = np.bincount(partition.codes[nodes], minlength=len(partition.names))
    return counts * (np.array(partition.names, object) != "")


def _offers(
    classes: Sequence[Partition], held: list[np.ndarray], members: np.ndarray, among: np.ndarray
) -> Iterator[tuple[float, str, int]]:
    """Yield candidate names as (Jaccard index with the set, name, number of classes in it)."""

    def jaccard(shared: int | np.integer, total: int | np.integer) -> float:
        return float(shared / (len(members) + total - shared))

    for each, counts in zip(classes, held, strict=True):
        totals = _counts(each, among)
        inside = np.flatnonzero((2 * counts >= totals) & (counts > 0))
        inside = inside[np.argsort(-counts[inside], kind="stable")][:MOST_CLASSES]
        for last in range(1, len(inside) + 1):
            names = [each.names[code] for code in inside[:last]]
            fit = jaccard(counts[inside[:last]].sum(), totals[inside[:last]].sum())
            yield (
                fit - FURTHER_CLASS * (last - 1),
                in_a_row(names, NAMED_CLASSES + (last == NAMED_CLASSES + 1)),
                last,
            )
    commonest = [
        (each, counts.argmax()) for each, counts in zip(classes, held, strict=True) if counts.any()
    ]
    for (outer, a), (inner, b) in combinations(commonest, 2):
        shared, total = (
            np.count_nonzero((outer.codes[nodes] == a) & (inner.codes[nodes] == b))
            for nodes in (members, among)
        )
        yield jaccard(shared, total), f"{inner.names[b]} of {outer.names[a]}", 2
