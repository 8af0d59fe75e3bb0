"""Hosts and mixtures in a few words."""

import numpy as np

from ..counting import counted
from ..graph import Graph
from ..phrasing import class_phrase, in_a_row, node_phrase
from .meaning import Name
from .shapes import Shape

ONE_NODE_MASS = 0.6  # a vector with this much mass on one node is named after that node
UNNAMED_MASS = 0.15  # if a host has this much mass outside the named classes, we add "and more"
MOST_SHARES, LEAST_SHARE = 3, 0.05  # how many parts of a mixture are named, and how small a part
ROUNDS_TO_NOTHING = 0.005  # a smaller share would be printed as 0%


def place(graph: Graph, seen: Shape) -> str:
    """Where a vector lives, in a few words: the classes that name it, or else its heaviest node."""
    top = node_phrase(graph, seen.top_node)
    if seen.top_mass >= ONE_NODE_MASS:
        return top
    if not seen.names:
        return f"{counted(len(seen.members), 'node')} around {top}"
    named = sum(mass for _, mass in seen.hosts[:2])
    more = ["" if seen.mass - named < UNNAMED_MASS else " and more", ""]
    is_part = 2 * len(seen.members) < seen.names[0].nodes
    return f"{counted(len(seen.members), 'node')} of " * is_part + "; ".join(
        classes_phrase(name, 2) + rest for name, rest in zip(seen.names, more, strict=False)
    )


def host_phrase(graph: Graph, seen: Shape) -> str:
    """Such as: 24 nodes (part of class C)."""
    count, relation = counted(len(seen.members), "node"), host_and_class(graph, seen)
    return f"{count} ({relation})" if relation else count


def host_and_class(graph: Graph, seen: Shape) -> str:
    """How the host relates to the class that the headline names; "" if it names none.

    The two are different sets of nodes unless this says "all of", and so hold different masses.
    """
    if not seen.names:
        return ""
    name = seen.names[0]
    by_group = graph.partition is not None and name.noun == graph.group_noun
    classes = graph.partition if by_group else graph.attributes[name.noun]
    assert classes is not None
    code = classes.names.index(name.classes[0][0])
    shared = np.count_nonzero(classes.codes[seen.members] == code)
    if shared < len(seen.members):
        return f"{shared:,} of them in {classes_phrase(name, 1)}"
    return f"{'all' if shared == name.nodes else 'part'} of {classes_phrase(name, 1)}"


def shares_text(noun: str, shares: list[tuple[int, float]]) -> str:
    """Such as: 41% rank 7, 20% rank 6 and 39% others."""
    named = [(number, share) for number, share in shares[:MOST_SHARES] if share >= LEAST_SHARE]
    parts = [f"{share:.0%} {noun} {number}" for number, share in named]
    if (rest := 1 - sum(share for _, share in named)) >= ROUNDS_TO_NOTHING:
        parts.append(f"{rest:.0%} others" if named else f"spread over many {noun}s")
    return in_a_row(parts)


def taking_part(ipr: float) -> str:
    """How many nodes take part in a vector with this IPR."""
    return counted(round(1 / ipr), "node")


def classes_phrase(name: Name, most: int) -> str:
    return ", ".join(class_phrase(name.noun, each) for each, _ in name.classes[:most])
