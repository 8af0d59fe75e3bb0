"""GraphML and GEXF.

NetworkX's readers lose inner graphs, defaults and weights that change in time, and refuse types
that graph-tool and Gephi write.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ... import limits
from ...counting import counted
from ...errors import InputError
from ..contents import Network
from ..options import Decisions
from .graph_files import Record, network_of, undirected_ends
from .unpacking import parsing, refuse_entities

REAL_TYPES = ("float", "double")


def read_xml(text: str, decisions: Decisions) -> Network:
    refuse_entities(text)
    limits.require_within(text.count("<node "), limits.NODES, "nodes")
    if "<gexf" not in text and "<graphml" not in text:
        raise InputError("it is XML or HTML, but neither GraphML nor GEXF.")
    gexf = "<gexf" in text
    with parsing("GEXF" if gexf else "GraphML"):
        root = ElementTree.fromstring(text.lstrip())
        for element in root.iter():  # the namespaces vary by version and by program
            element.tag = element.tag.rpartition("}")[2]
        if (graph := root.find("graph")) is None or graph.find(".//hyperedge") is not None:
            raise InputError("it holds no graph, or one with hyperedges.")
        if len(root.findall("graph")) > 1:
            decisions.notes.append("Only the first of the file's graphs was read.")
        nodes, edges = (
            list(_gexf(graph, tag, decisions) if gexf else _graphml(root, graph, tag))
            for tag in ("node", "edge")
        )
        return network_of(list(dict(nodes).items()), edges)


def _graphml(root: Element, graph: Element, tag: str) -> Iterator[Record]:
    keys = {key.get("id"): key for key in root.iter("key") if key.get("for", "all") in (tag, "all")}
    named = {
        name: (key.get("attr.name", name), key.get("attr.type"))
        for name, key in keys.items()
        if "yfiles.type" not in key.attrib
    }
    defaults = {
        title: _value(default, kind)
        for name, (title, kind) in named.items()
        if (default := keys[name].findtext("default")) is not None
    }
    for element in graph.iter(tag):
        values: dict[Any, Any] = dict(defaults)
        for data in element.findall("data"):
            if len(data) and tag == "node":  # yEd's drawing of it
                if (place := data.find(".//Geometry")) is not None:
                    values["graphics"] = place.attrib
                values.setdefault("label", data.findtext(".//NodeLabel"))
            elif not len(data) and data.get("key") in named:
                title, kind = named[data.get("key")]
                values[title] = _value(data.text or "", kind)
        directed = element.get("directed", str(graph.get("edgedefault") == "directed"))
        yield _names(element, directed.lower() == "true"), values


def _gexf(graph: Element, tag: str, decisions: Decisions) -> Iterator[Record]:
    declared = graph.findall(f"attributes[@class='{tag}']/attribute")
    named = {each.get("id"): (each.get("title"), each.get("type")) for each in declared}
    named["weight"] = "weight", "double"
    defaults: dict[Any, Any] = {
        each.get("title"): _value(default, each.get("type"))
        for each in declared
        if (default := each.findtext("default")) is not None
    }
    changing = 0
    for element in graph.iter(tag):
        values: dict[Any, Any] = {k: v for k, v in element.items() if k in ("label", "weight")}
        weights = []
        for entry in element.findall("attvalues/attvalue"):
            title, kind = named[entry.get("for", entry.get("id"))]
            values[title] = _value(entry.attrib["value"], kind)
            weights += [values[title]] if title == "weight" and tag == "edge" else []
        if len(weights) > 1:
            values["weight"], changing = sum(map(float, weights)), changing + 1
        if (place := element.find("position")) is not None:
            values["graphics"] = place.attrib
        directed = element.get("type", graph.get("defaultedgetype")) == "directed"
        yield _names(element, directed), defaults | values
    if changing:
        edges = counted(changing, "edge", "has", "have")
        decisions.notes.append(f"{edges} a weight for each of several periods; these were added.")


def _names(element: Element, directed: bool) -> tuple[str, ...]:
    if element.tag == "node":
        return (element.attrib["id"],)
    ends = element.attrib["source"], element.attrib["target"]
    return ends if directed else undirected_ends(*ends)


def _value(text: str, kind: str | None) -> object:
    """A value that is not of its declared type stays text, to be refused only if it is needed."""
    if kind in REAL_TYPES:
        with suppress(ValueError, OverflowError):
            return float.fromhex(text) if "0x" in text else float(text)  # graph-tool writes hex
    return text.strip().lower() in ("true", "1") if kind == "boolean" else text
