"""Formats that list nodes and edges with their attributes: GML, Pajek, SIF and JSON."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ... import limits
from ...errors import InputError
from ..contents import Network
from ..options import Decisions
from ..table import Table, as_text, require_size
from .unpacking import parsing

PAJEK_PARTS = ("*network", "*partition", "*vector", "*permutation", "*cluster", "*hierarchy")
NO_NUMBERS = ("nan", "na", "inf", "infinity", "none", "null")

Record = tuple[tuple[Any, ...], Mapping[str, Any]]  # a node or an edge's ends, and the attributes


def network_of(nodes: Sequence[Record], edges: Sequence[Record]) -> Network:
    """The tables of nodes and of edges, with a column for each attribute that any of them has."""
    limits.require_within(len(nodes), limits.NODES, "nodes")
    # An empty cell means weight 1. A NaN would become an empty cell, so it is kept as text.
    edges = [
        (ends, {k: "NaN" if isinstance(v, float) and v != v else v for k, v in values.items()})
        for ends, values in edges
    ]
    nodes = [(name, _flat(values)) for name, values in nodes]
    network = Network(_table(edges, ("source", "target"), "edge"), _table(nodes, ("id",), "node"))
    if not network.nodes.distinct(0):
        raise InputError("each node needs a name of its own, also when written as text.")
    return network


def from_networkx(graph: Any, ids: Mapping[Any, object] | None = None) -> Network:
    limits.require_within(len(graph), limits.NODES, "nodes")
    name = {node: as_text(node if ids is None else ids[node]) for node in graph}
    return network_of(
        [((name[node],), values) for node, values in graph.nodes(data=True)],
        [((name[u], name[v]), values) for u, v, values in graph.edges(data=True)],
    )


def _flat(values: Mapping[str, Any]) -> dict[str, Any]:
    """A node's attributes, with its position as x and y, wherever the writing program put it."""
    flat = dict(values)
    viz = flat.pop("viz", None)
    places = [flat.pop("graphics", None), flat.pop("pos", None)]
    for place in [*places, viz.get("position") if isinstance(viz, dict) else None]:
        if isinstance(place, dict):
            flat |= {axis: place[axis] for axis in "xy" if axis in place}
        elif isinstance(place, tuple | list | np.ndarray):
            flat |= dict(zip("xy", place, strict=False))
    return flat


def _table(records: Sequence[Record], first: tuple[str, ...], unit: str) -> Table:
    names = list(dict.fromkeys(name for _, values in records for name in values))
    require_size(len(records), len(first) + len(names))
    header = (*first, *map(str, names))
    rows = [(*start, *map(values.get, names)) for start, values in records]
    return Table.of_rows(rows, len(header), header=header, unit=unit)


def read_gml(text: str) -> Network:
    import networkx as nx

    # The file is declared a directed multigraph, so that NetworkX keeps every edge as it is listed.
    text = re.sub(r'("[^"]*")|\b(?:directed|multigraph)[ \t]+[01]\b', lambda m: m[1] or "", text)
    text = re.sub(r"\bgraph\s*\[", r"\g<0> directed 1 multigraph 1 ", text, count=1)
    # NetworkX would read 1e-05, which has no point, as 1 and a key.
    text = re.sub(r'("[^"]*")|(?<=\s)([+-]?\d+)(?=[eE][+-]?\d)', lambda m: m[1] or f"{m[2]}.", text)
    # igraph writes NaN and Inf, which NetworkX knows only in capitals.
    text = re.sub(r'("[^"]*")|\b(?:NaN|Inf)\b', lambda m: m[1] or m[0].upper(), text)
    with parsing("GML"):
        graph = nx.parse_gml(text, label=None)
        for name in ("label", "name"):
            ids = {node: as_text(value) for node, value in graph.nodes(data=name)}
            if len({text.strip() for text in ids.values()} - {""}) == len(graph):
                return from_networkx(graph, ids)
        return from_networkx(graph)


def read_node_link(text: str, decisions: Decisions) -> Network:
    """JSON as NetworkX and D3 write it. A link's ends may be ids, names, positions or objects."""
    with parsing("node-link JSON"):
        graph = json.loads(text)
        nodes, links = graph["nodes"], graph["links" if "links" in graph else "edges"]
        nodes = [node if isinstance(node, dict) else {"id": node} for node in nodes]
        by_id = all("id" in node for node in nodes)
        ids = [as_text(node["id"] if by_id else k) for k, node in enumerate(nodes)]
        ends = [link.pop(end) for link in links for end in ("source", "target")]
        if nodes:
            ends = [ids[k] for k in _linked_nodes(nodes, ends, "multigraph" in graph, decisions)]
        pairs: Any = zip(map(as_text, ends[0::2]), map(as_text, ends[1::2]), strict=True)
        if graph.get("directed") is False:
            pairs = (undirected_ends(*pair) for pair in pairs)
        described = [{key: v for key, v in node.items() if key != "id"} for node in nodes]
        return network_of(
            [*zip(zip(ids), described, strict=True)], [*zip(pairs, links, strict=True)]
        )


def _linked_nodes(
    nodes: Sequence[dict], ends: Sequence[Any], from_networkx: bool, decisions: Decisions
) -> list[int]:
    """The position in `nodes` of each end, by the one way of naming them that fits every link."""
    ways: dict[str, list[int | None]] = {}
    for field in ("id", "name", "label", "key", "index"):
        position = {as_text(node[field]): k for k, node in enumerate(nodes) if field in node}
        if len(position) == len(nodes):
            named = (end.get(field) if isinstance(end, dict) else end for end in ends)
            ways[field] = [position.get(as_text(name)) for name in named]
    counted = (end.get("index") if isinstance(end, dict) else end for end in ends)
    ways["position"] = [k if type(k) is int and 0 <= k < len(nodes) else None for k in counted]
    fitting: dict[Any, Any] = {way: found for way, found in ways.items() if None not in found}
    if not fitting:
        at = max(found.index(None) for found in ways.values())
        raise InputError(
            f"link {at // 2 + 1} joins {ends[at]!r:.40}, which is not among the nodes."
        )
    if (given := decisions.offer("links", fitting)) not in (*fitting, None):
        raise decisions.refuse("links", f"its links do not name their nodes by {given}")
    first = next(iter(fitting))
    certain = first == "id" and from_networkx
    if not (given or certain) and fitting.get("position", fitting[first]) != fitting[first]:
        raise decisions.ask("links", f"its links may give each node's {first}, or its position")
    return fitting[given or first]


def undirected_ends(source: str, target: str) -> tuple[str, str]:
    """An undirected edge's ends in a fixed order.

    Parallel edges then add up, and are not taken for the two directions of one edge.
    """
    return (source, target) if source <= target else (target, source)


def read_sif(text: str) -> Network:
    """Cytoscape's lines: a node alone, or a node, a kind of interaction and its targets."""
    separator = "\t" if "\t" in text else None
    nodes: dict[str, None] = {}
    edges: list[Record] = []
    for line, content in enumerate(text.split("\n"), 1):
        words = [word.strip() for word in content.split(separator) if word.strip()]
        if len(words) == 2:
            raise InputError(f"line {line} has a node and an interaction, but no target.")
        nodes |= dict.fromkeys(words[:1] + words[2:])
        edges += [((words[0], target), {}) for target in words[2:]]
    return network_of([((name,), {}) for name in nodes], edges)


def read_adjacency_list(text: str) -> Network:
    import networkx as nx

    with parsing("adjacency list"):
        return from_networkx(nx.parse_adjlist(filter(str.strip, text.splitlines())))


def read_pajek(text: str) -> Network:
    """A Pajek network or project file.

    NetworkX's reader is not used, because it drops list sections and merges nodes that share a
    label.
    """
    nodes: list[list[str]] = []
    partitions: dict[str, list[str]] = {}
    edges, lines, section, part, row, first_side = [], [], "", "*network", 0, 0
    for line, content in enumerate(text.split("\n"), 1):
        words = [a or b for a, b in re.findall(r'"([^"]*)"|(\S+)', content)]
        if not words or words[0].startswith(("%", "#")):
            continue
        if words[0].startswith("*"):
            section, row = words[0].lower(), 0
            if section in PAJEK_PARTS:
                part = "another" if section == "*network" and nodes else section
            if section == "*partition":
                name = (" ".join(words[1:]) or f"line {line}") if partitions else "partition"
                classes = partitions[name] = []
            elif section == "*vertices" and part == "*network":
                if nodes:
                    break
                count = _position("".join(words[1:2]), 10**18, line) + 1
                limits.require_within(count, limits.NODES, "nodes")
                nodes = [[]] * count
                first_side = _position(words[2], count, line) + 1 if words[2:] else 0
            continue
        if part == "*partition":
            classes.append(words[0])
        if part != "*network" or not section:  # a title, or another part of a project file
            continue
        if section == "*vertices":
            nodes[_position(words[0], len(nodes), line)] = words[1:4]
            continue
        row += 1
        if section in ("*edges", "*arcs") and len(words) > 1:
            # What follows the ends may say how the edge is drawn, as in "c Red".
            drawn = len(words) == 2 or (words[2].isalpha() and words[2].lower() not in NO_NUMBERS)
            found = [(words[0], words[1], "" if drawn else words[2])]
        elif section in ("*edgeslist", "*arcslist"):
            found = [(words[0], other, "") for other in words[1:]]
        elif section == "*matrix" and len(words) == len(nodes) - first_side:
            entries = enumerate(words, first_side + 1)
            found = [(str(row), str(j), w) for j, w in entries if w.strip("0.")]
        else:
            raise InputError(f"line {line} is not a Pajek vertex, edge or matrix row.")
        for u, v, weight in found:
            edges.append((_position(u, len(nodes), line), _position(v, len(nodes), line), weight))
            lines.append(line)
    labels = [node[0].strip() if node else "" for node in nodes]
    unique = len(set(labels) - {""}) == len(nodes)
    ids = labels if unique else [str(k + 1) for k in range(len(nodes))]
    rows = [(ids[u], ids[v], weight) for u, v, weight in edges]
    listed = Table.of_rows(rows, 3, header=("source", "target", "weight"))
    columns = {name: each for name, each in partitions.items() if len(each) == len(nodes)}
    if first_side:
        columns["side"] = ["1"] * first_side + ["2"] * (len(nodes) - first_side)
    described = [
        (*start, *node) for *start, node in zip(ids, *columns.values(), nodes, strict=True)
    ]
    header = ("id", *columns, "label", "x", "y")
    return Network(
        replace(listed, lines=np.array(lines)),
        Table.of_rows(described, len(header), header=header, unit="node"),
    )


def _position(word: str, count: int, line: int) -> int:
    """The position from 0 of the vertex that Pajek numbers `word`."""
    if not re.fullmatch("[0-9]{1,18}", word) or not 1 <= int(word) <= count:
        raise InputError(f"line {line} has {word!r:.40} where a vertex's number belongs.")
    return int(word) - 1
