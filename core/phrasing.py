"""Nodes, classes, lists and shares in a few words."""

import re
from collections.abc import Iterable, Sequence

from .graph import Graph

_WORDY = re.compile(r"[A-Z][a-z]{2}")  # A proper name needs no noun before it.


def percent(share: float) -> str:
    return "over 99.9%" if 0.9995 <= share < 1 - 1e-12 else f"{share:.1%}"


def in_a_row(names: Sequence[str], most: int | None = None, total: int | None = None) -> str:
    """The first `most` names, and how many more there are of the `total`.

    >>> in_a_row(["Iowa", "Ohio", "Utah"]), in_a_row(["Iowa", "Ohio", "Utah"], 1)
    ('Iowa, Ohio and Utah', 'Iowa and 2 more')
    """
    shown = list(names[:most])
    comma = "; " if any("," in name for name in shown) else ", "
    if (rest := (len(names) if total is None else total) - len(shown)) > 0:
        shown.append(f"{rest:,} more")
    return " and ".join(filter(None, [comma.join(shown[:-1]), *shown[-1:]]))


def capitalized(text: str) -> str:
    """Put the first letter in upper case, and leave all the others as they are."""
    return text[:1].upper() + text[1:]


def class_phrase(noun: str, name: str) -> str:
    """A class as it reads in a sentence: the 108th Congress, bead 2, Maine, class 4B."""
    if noun.lower() in name.lower():
        return f"the {name}" if name[0].isdigit() else name
    # A column heading such as cell_type is no word, and is left out.
    is_heading = "_" in noun and any(map(str.isalpha, name))
    return name if noun == "state" or is_heading or _WORDY.search(name) else f"{noun} {name}"


def group_phrase(graph: Graph, name: str) -> str:
    return class_phrase(graph.group_noun, name)


def layer_phrase(graph: Graph, layer: int) -> str:
    assert graph.layers is not None
    return class_phrase(graph.layers.noun, graph.layers.names[layer])


def node_phrase(graph: Graph, node: int) -> str:
    label = graph.labels[node]
    return f"node {label}" if label.isdigit() else label


def own_name(graph: Graph, node: int) -> str:
    """A node's label without the name of its group, with which labels in layered data end."""
    name, group = node_phrase(graph, node), graph.groups and graph.groups[node]
    return name.removesuffix(f", {group}").removesuffix(f" ({group})") if group else name


def shared_group(graph: Graph, nodes: Iterable[int]) -> str | None:
    """The group that holds all these nodes, in words, if there is one."""
    groups = {graph.groups[node] for node in nodes} if graph.groups else set()
    return group_phrase(graph, groups.pop()) if len(groups) == 1 else None
