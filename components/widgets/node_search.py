"""Finds the nodes or groups that a typed name stands for."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...core.findings import group_phrase, node_phrase
from ...core.graph import Graph


@dataclass(frozen=True)
class Match:
    """A group, a node, or one node's copies in several layers, such as a senator's terms."""

    name: str
    nodes: list[int]


def matches(graph: Graph, text: str, most: int, groups: bool = False) -> list[Match]:
    """Up to `most` of the things that `text` names best; more than one means it is ambiguous.

    These kinds of match are tried in turn, and the first that finds anything is used:

    1. an id, or a whole name;
    2. a name without its layer or its brackets, or a group's short name;
    3. a name that has each of the typed words, if there are several;
    4. a name that has each of them as a part of a word.

    The name of a node's group counts among its words. Case and commas matter only in ids.

    >>> graph = Graph.from_matrix([[0, 1], [1, 0]], labels=["Anna", "Ann"])
    >>> [[match.name for match in matches(graph, text, 9)] for text in ("ann", "an")]
    [['Ann'], ['Anna', 'Ann']]
    """
    if not (words := _words(text)):
        return []
    wanted, key = " ".join(words), text.strip().removeprefix("node ")
    names = graph.partition.names if groups and graph.partition else ()
    phrases = [group_phrase(graph, name) if name else name for name in names]

    def holds_words(name: str) -> bool:
        return all(word in name.casefold() for word in words)

    def is_wanted(*aliases: str) -> bool:
        return any(_words(alias) == words for alias in aliases)

    def with_group(node: int) -> str:
        return f"{graph.labels[node]} {graph.groups[node]}" if graph.groups else graph.labels[node]

    def has_whole_words(node: int) -> bool:
        return set(words) <= set(_words(with_group(node)))

    def found(codes: Iterable[int], nodes: Iterable[int]) -> list[Match]:
        whole = graph.partition
        named = [Match(phrases[code], whole.members(code).tolist()) for code in codes if whole]
        return [*named, *_by_owner(graph, nodes, most)][:most]

    codes, ticks = range(len(names)), graph.group_ticks or names
    holding = [node for node, label in enumerate(graph.labels) if words[0] in label.casefold()]
    starting = [node for node in holding if graph.labels[node].casefold().startswith(words[0])]
    ids = [graph.ids.index(each) for each in (text.strip(), key) if each in graph.ids][:1]
    partly = [code for code in codes if holds_words(phrases[code])][:most]
    return (
        found(
            (code for code in codes if is_wanted(names[code], phrases[code])),
            ids or (node for node in starting if is_wanted(graph.labels[node])),
        )
        or found(
            (code for code in codes if ticks[code].casefold() == wanted),
            (node for node in starting if is_wanted(*_owner(graph, node)[1:])),
        )
        or found((), filter(has_whole_words, holding) if words[1:] and not partly else ())
        # A layer's name is in its nodes' labels too. If the layer matches, they do not for that.
        or found(
            partly,
            (n for n in holding if holds_words(_owner(graph, n)[2] if partly else with_group(n))),
        )
    )


def _words(text: str) -> list[str]:
    return text.casefold().replace(",", " ").split()


def _owner(graph: Graph, node: int) -> tuple[str, str, str]:
    """The id, the bare name and the full name that a node shares with its copies, if it has any."""
    key, name, layer = graph.ids[node], graph.labels[node], graph.groups and graph.groups[node]
    if layer and key.endswith(f"@{layer}"):  # a file with a layer column
        key, name = key.removesuffix(f"@{layer}"), name.removesuffix(f" ({layer})")
    elif layer and graph.group_noun == "Congress":
        key, name = key.rpartition("-")[0] or key, name.removesuffix(f", {layer}")
    return key, name.partition(" (")[0], name


def _by_owner(graph: Graph, nodes: Iterable[int], most: int) -> list[Match]:
    copies: dict[str, list[int]] = {}
    for node in nodes:
        copies.setdefault(_owner(graph, node)[0], []).append(node)
        if len(copies) > most:
            break

    def name_of(own: list[int]) -> str:
        names = dict.fromkeys(_owner(graph, node)[2] for node in own)  # a senator may change party
        return " / ".join(names) if own[1:] else node_phrase(graph, own[0])

    return [Match(name_of(own), own) for own in copies.values()]
