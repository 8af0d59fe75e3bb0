"""What a host means, in terms of what is known about the nodes. None of it finds the host."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..errors import InputError
from ..graph import Graph, Partition
from ..spectral.eigenpairs import Spectrum
from ..tables import Columns

MOST_CLASSES = 3
LEAST_NAMED_MASS = 1 / 3  # The classes in a name hold at least this much of the vector together.
ENRICHED = 1.5  # A named class's mass is at least this multiple of its share of the nodes.
CLEAR_NAME = 0.5  # A second name is given only if its `fit` reaches this.
POLE_NODES = 3
LEAST_MINORITY_SIGN = 0.1  # A vector has two sides if its rarer sign holds this share of the mass.
SIGN_EXPLAINED = 0.8  # An attribute tells the sign if it explains this share of the rarer one.
NODES_PER_CLASS = 4  # With fewer nodes in a class, an attribute would match any signs by chance.


@dataclass(frozen=True)
class Name:
    """The classes of the groups, or of one attribute, that hold most of a vector."""

    noun: str  # This is what a class is called, such as "Congress".
    classes: tuple[tuple[str, float], ...]  # Each comes with its mass, the largest first.
    fit: float  # This is the sum of mass * log(mass / share of the nodes) over the classes.
    nodes: int  # The first class has this many.


def mass_by_group(result: Spectrum, norm: Literal[1, 2] = 2) -> np.ndarray:
    """Each group's share of `sum |v_i|^norm`, shape (groups, k + 1). Columns sum to 1.

    Rows follow `graph.partition.names`.
    """
    if (groups := result.graph.partition) is None:
        raise InputError("This graph has no groups; give it a node table with a group column.")
    mass = result.group_mass if norm == 2 else groups.indicator @ np.abs(result.vectors)
    return mass / mass.sum(axis=0)


def mass_table(result: Spectrum, norm: Literal[1, 2] = 2) -> Columns:
    mass = mass_by_group(result, norm)
    assert result.graph.partition is not None
    by_rank = {f"rank_{rank}": column for rank, column in enumerate(mass.T)}
    return {"group": result.graph.partition.names, **by_rank}


def names_of(graph: Graph, mass: np.ndarray) -> tuple[Name, ...]:
    """The name that fits the mass best and, if it adds something, the second best."""
    named = (_name(noun, partition, mass) for noun, partition in _partitions(graph).items())
    # Of two attributes that say the same, such as a party and its code, the one in words is kept.
    ordered = sorted(filter(None, named), key=lambda name: name.classes[0][0].isdigit())
    distinct = {round(name.fit, 9): name for name in reversed(ordered)}
    best = [distinct[fit] for fit in sorted(distinct, reverse=True)[:2]]
    return tuple(name for name in best if name is best[0] or name.fit >= CLEAR_NAME)


def _name(noun: str, partition: Partition, mass: np.ndarray) -> Name | None:
    held, share = partition.indicator @ mass, partition.sizes / len(mass)
    codes = np.flatnonzero(held >= ENRICHED * share)
    codes = codes[np.argsort(-held[codes], kind="stable")[:MOST_CLASSES]]
    codes = codes[[bool(partition.names[c]) and 4 * held[c] >= held[codes[0]] for c in codes]]
    if held[codes].sum() < LEAST_NAMED_MASS:
        return None
    classes = tuple((partition.names[code], float(held[code])) for code in codes)
    fit = float(held[codes] @ np.log(held[codes] / share[codes]))
    return Name(noun, classes, fit, int(partition.sizes[codes[0]]))


def _partitions(graph: Graph) -> dict[str, Partition]:
    groups = {} if graph.partition is None else {graph.group_noun: graph.partition}
    return {**groups, **graph.attributes, **groups}


def is_two_sided(entries: np.ndarray) -> bool:
    minority = min((entries[entries > 0] ** 2).sum(), (entries[entries < 0] ** 2).sum())
    return bool(minority > LEAST_MINORITY_SIGN * (entries @ entries))


def poles(vector: np.ndarray, members: np.ndarray) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The host's most positive nodes, and its most negative. A side of little mass has none."""
    entries = vector[members]
    order, main = members[np.argsort(-entries, kind="stable")], np.sign(entries @ np.abs(entries))
    positive, negative = (
        tuple(int(node) for node in ends[:POLE_NODES] if side * vector[node] > 0)
        if side == main or is_two_sided(entries)
        else ()
        for side, ends in ((1, order), (-1, order[::-1]))
    )
    return positive, negative


def sign_follows(graph: Graph, vector: np.ndarray, members: np.ndarray) -> str | None:
    """The groups' noun, or the attribute, that tells the sign on the host, weighted by mass.

    Where the sign changes inside groups, an attribute may tell it either way round in each.
    """
    entries = vector[members]
    if not is_two_sided(entries):
        return None
    sides = np.maximum(entries, 0) ** 2, np.minimum(entries, 0) ** 2
    total = entries @ entries
    taking_part = total**2 / (entries**4).sum()

    def misplaced(codes: np.ndarray) -> float:
        """The mass whose sign is the rarer in its class, or all mass if the classes are tiny."""
        codes = np.unique(codes, return_inverse=True)[1]
        above, below = (np.bincount(codes, side) for side in sides)
        classes = total**2 / ((above + below) ** 2).sum()
        return np.minimum(above, below).sum() if classes * NODES_PER_CLASS <= taking_part else total

    partitions = _partitions(graph)
    layers = [np.zeros(len(members), np.int64)]
    layers += [] if graph.partition is None else [graph.partition.codes[members].astype(np.int64)]
    for within in layers:
        wrong = {
            noun: misplaced(within * len(each.names) + each.codes[members])
            for noun, each in partitions.items()
        }
        best = min(wrong, key=wrong.__getitem__, default=None)
        minority = misplaced(within)
        if best and minority < total and wrong[best] < (1 - SIGN_EXPLAINED) * minority:
            return best
    return None
