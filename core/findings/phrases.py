"""Hosts and mixtures in a few words."""

from ..counting import counted
from ..graph import Graph
from ..phrasing import class_phrase, in_a_row, node_phrase
from .meaning import Name
from .shapes import Shape

ONE_NODE_MASS = 0.6
UNNAMED_MASS = 0.15  # on a host but outside its name, past which the name must say so
MOST_SHARES, LEAST_SHARE = 3, 0.05


def place(graph: Graph, seen: Shape) -> str:
    """The host in a few words: its names or, failing those, its size and its heaviest node."""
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


def shares_text(noun: str, shares: list[tuple[int, float]]) -> str:
    """Such as: 41% rank 7, 20% rank 6 and 39% others."""
    named = [(number, share) for number, share in shares[:MOST_SHARES] if share >= LEAST_SHARE]
    parts = [f"{share:.0%} {noun} {number}" for number, share in named]
    if (rest := 1 - sum(share for _, share in named)) >= 0.005:
        parts.append(f"{rest:.0%} others" if named else f"spread over many {noun}s")
    return in_a_row(parts)


def taking_part(ipr: float) -> str:
    return counted(round(1 / ipr), "node")


def classes_phrase(name: Name, most: int) -> str:
    return ", ".join(class_phrase(name.noun, each) for each, _ in name.classes[:most])
