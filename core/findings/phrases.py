"""Nodes, classes, hosts and shares in a few words."""

import re
from collections.abc import Iterable

from ..counting import counted
from ..graph import Graph
from .meaning import Item, Name
from .shapes import Shape

ONE_NODE_MASS = 0.6
UNNAMED_MASS = 0.15  # on a host but outside its name, past which the name must say so
MOST_SHARES, LEAST_SHARE = 3, 0.05
_WORDY = re.compile(r"[A-Z][a-z]{2}")  # a proper name needs no noun before it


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


def items_text(graph: Graph, items: tuple[Item, ...]) -> str:
    form, unit = (".0%", " yea") if graph.features and graph.features.votes else (".3g", "")
    return "; ".join(
        f"{item.name} ({item.positive:{form}}{unit} against {item.negative:{form}})"
        for item in items
    )


def shares_text(noun: str, shares: list[tuple[int, float]]) -> str:
    """Such as: 41% rank 7, 20% rank 6 and 39% others."""
    named = [(number, share) for number, share in shares[:MOST_SHARES] if share >= LEAST_SHARE]
    parts = [f"{share:.0%} {noun} {number}" for number, share in named]
    if (rest := 1 - sum(share for _, share in named)) >= 0.005:
        parts.append(f"{rest:.0%} others" if named else f"spread over many {noun}s")
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def percent(share: float) -> str:
    return "over 99.9%" if 0.9995 <= share < 1 - 1e-12 else f"{share:.1%}"


def class_phrase(noun: str, name: str) -> str:
    """A class as it reads in a sentence: the 108th Congress, bead 2, Maine, class 4B."""
    if noun.lower() in name.lower():
        return f"the {name}" if name[0].isdigit() else name
    return name if noun == "state" or _WORDY.search(name) else f"{noun} {name}"


def group_phrase(graph: Graph, name: str) -> str:
    return class_phrase(graph.group_noun, name)


def node_phrase(graph: Graph, node: int) -> str:
    label = graph.labels[node]
    return f"node {label}" if label.isdigit() else label


def own_name(graph: Graph, node: int) -> str:
    """A node without its group, which the label of a node in a layer ends with."""
    name, group = node_phrase(graph, node), graph.groups and graph.groups[node]
    return name.removesuffix(f", {group}").removesuffix(f" ({group})") if group else name


def shared_group(graph: Graph, nodes: Iterable[int]) -> str | None:
    """The group that holds all these nodes, in words, if there is one."""
    groups = {graph.groups[node] for node in nodes} if graph.groups else set()
    return group_phrase(graph, groups.pop()) if len(groups) == 1 else None


def taking_part(ipr: float) -> str:
    return counted(round(1 / ipr), "node")


def classes_phrase(name: Name, most: int) -> str:
    return ", ".join(class_phrase(name.noun, each) for each, _ in name.classes[:most])
