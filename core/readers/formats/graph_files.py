"""Formats that list nodes and edges with their attributes: GML, GraphML, GEXF and Pajek."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ... import limits
from ...errors import InputError
from ..contents import Network
from ..table import Table, as_text, require_size
from .unpacking import parsing, refuse_entities


def from_networkx(graph: Any, ids: Mapping[Any, object] | None = None) -> Network:
    limits.require_within(len(graph), limits.NODES, "nodes")
    name = {node: as_text(node if ids is None else ids[node]) for node in graph}
    nodes = [((name[node],), _flat(values)) for node, values in graph.nodes(data=True)]
    edges = [((name[u], name[v]), values) for u, v, values in graph.edges(data=True)]
    network = Network(_table(edges, ("source", "target"), "edge"), _table(nodes, ("id",), "node"))
    if not network.nodes.distinct(0):
        raise InputError("each node needs a name of its own, also when written as text.")
    return network


def _flat(values: Mapping[str, Any]) -> dict[str, Any]:
    """A node's attributes, with its position as x and y wherever its writer puts that."""
    flat = dict(values)
    viz = flat.pop("viz", None)
    places = [flat.pop("graphics", None), flat.pop("pos", None)]
    for place in [*places, viz.get("position") if isinstance(viz, dict) else None]:
        if isinstance(place, dict):
            flat |= {axis: place[axis] for axis in "xy" if axis in place}
        elif isinstance(place, tuple | list | np.ndarray):
            flat |= dict(zip("xy", place, strict=False))
    return flat


def _table(records: Sequence[tuple[tuple, Mapping]], first: tuple[str, ...], unit: str) -> Table:
    names = list(dict.fromkeys(name for _, values in records for name in values))
    require_size(len(records), len(first) + len(names))
    header = (*first, *map(str, names))
    rows = [(*start, *map(values.get, names)) for start, values in records]
    return Table.of_rows(rows, len(header), header=header, unit=unit)


def read_gml(text: str) -> Network:
    import networkx as nx

    # As a directed multigraph the edges arrive as listed, repeats and all.
    text = re.sub(r'("[^"]*")|\b(?:directed|multigraph)[ \t]+[01]\b', lambda m: m[1] or "", text)
    text = re.sub(r"\bgraph\s*\[", r"\g<0> directed 1 multigraph 1 ", text, count=1)
    # NetworkX would read 1e-05, which has no point, as 1 and a key.
    text = re.sub(r'("[^"]*")|(?<=\s)([+-]?\d+)(?=[eE][+-]?\d)', lambda m: m[1] or f"{m[2]}.", text)
    with parsing("GML"):
        graph = nx.parse_gml(text, label=None)
        for name in ("label", "name"):
            ids = {node: as_text(value) for node, value in graph.nodes(data=name)}
            if len({text.strip() for text in ids.values()} - {""}) == len(graph):
                return from_networkx(graph, ids)
        return from_networkx(graph)


def read_xml(text: str) -> Network:
    import networkx as nx

    refuse_entities(text)
    limits.require_within(text.count("<node "), limits.NODES, "nodes")
    text = text.lstrip()
    if "<gexf" in text:
        with parsing("GEXF"):
            # NetworkX knows few of the namespaces in use, though what is read here is the same.
            text = re.sub(r'"https?://(?:www\.)?gexf\.net/[\w.]+(/viz)?"', _GEXF, text)
            return from_networkx(nx.read_gexf(io.StringIO(text)))
    if "<graphml" not in text:
        raise InputError("it is XML or HTML, but neither GraphML nor GEXF.")
    with parsing("GraphML"):
        # With the ids of edges as their keys, edges that share an id would be lost.
        graph = nx.parse_graphml(text, force_multigraph=True, edge_key_type=lambda _: None)
        for name, default in graph.graph.get("edge_default", {}).items():
            for _, _, values in graph.edges(data=True):
                values.setdefault(name, default)
        return from_networkx(graph)


_GEXF = r'"http://www.gexf.net/1.2draft\1"'


def read_adjacency_list(text: str) -> Network:
    import networkx as nx

    with parsing("adjacency list"):
        return from_networkx(nx.parse_adjlist(filter(str.strip, text.splitlines())))


def read_pajek(text: str) -> Network:
    """NetworkX's reader drops list sections and merges nodes that share a label, so not that."""
    nodes: list[list[str]] = []
    edges, lines, section, row = [], [], "", 0
    for line, content in enumerate(text.split("\n"), 1):
        words = [a or b for a, b in re.findall(r'"([^"]*)"|(\S+)', content)]
        if not words or words[0].startswith(("%", "#")):
            continue
        if words[0].startswith("*"):
            section, row = words[0].lower(), 0
            if section == "*vertices":
                if nodes:  # a project file goes on to partitions and other networks
                    break
                count = _position("".join(words[1:2]), 10**18, line) + 1
                limits.require_within(count, limits.NODES, "nodes")
                nodes = [[]] * count
            continue
        if section == "*vertices":
            nodes[_position(words[0], len(nodes), line)] = words[1:4]
            continue
        row += 1
        if section in ("*edges", "*arcs") and len(words) > 1:
            weight = words[2] if len(words) > 2 and not words[2].isalpha() else ""
            found = [(words[0], words[1], weight)]
        elif section in ("*edgeslist", "*arcslist"):
            found = [(words[0], other, "") for other in words[1:]]
        elif section == "*matrix" and len(words) == len(nodes):
            found = [(str(row), str(j), w) for j, w in enumerate(words, 1) if w.strip("0.")]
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
    described = [(name, *node) for name, node in zip(ids, nodes, strict=True)]
    return Network(
        replace(listed, lines=np.array(lines)),
        Table.of_rows(described, 4, header=("id", "label", "x", "y"), unit="node"),
    )


def _position(word: str, count: int, line: int) -> int:
    if not re.fullmatch("[0-9]{1,18}", word) or not 1 <= int(word) <= count:
        raise InputError(f"line {line} has {word!r:.40} where a vertex's number belongs.")
    return int(word) - 1
