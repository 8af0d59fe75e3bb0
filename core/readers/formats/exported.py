"""A whole graph as plain arrays, and back."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import InputError
from ...graph import Graph
from ...origins import Correlations, Layers
from .arrays import sparse_matrix
from .unpacking import parsing

MARK = "eigenlens"  # the array that holds the small facts, as JSON
VERSION = 1  # also that of a file which states none
FACTS = {"counties": bool, "default_eps": float, "group_noun": str}
FLAGS = ("layout", "signed")  # false in a file that does not state them


def graph_arrays(graph: Graph) -> dict[str, np.ndarray]:
    """The arrays of an .npz file that holds the whole graph."""
    facts = {name: kind(getattr(graph, name)) for name, kind in FACTS.items()}
    facts |= {"version": VERSION, "notes": graph.notes, "group_ticks": graph.group_ticks}
    facts |= {name: bool(getattr(graph, name)) for name in FLAGS}
    # Features and samples stay out: they are the user's table, which a link must not give away.
    origins: dict[str, object] = {}
    if (layers := graph.layers) is not None:
        facts["layers"] = {"names": layers.names, "noun": layers.noun, "people": layers.people}
        origins |= {"layer_codes": layers.codes, "copy_of": layers.copy_of}
    if graph.correlations is not None:
        facts["negatives"] = graph.correlations.negatives
        origins["correlations"] = graph.correlations.matrix
    facts["attributes"] = {name: classes.names for name, classes in graph.attributes.items()}
    arrays = {MARK: json.dumps(facts), "ids": graph.ids, "labels": graph.labels}
    for name, matrix in (("H", graph.within), ("N", graph.between)):
        for part in ("format", "shape", "data", "indices", "indptr"):
            arrays[f"{name}_{part}"] = getattr(matrix, part)
    extras: dict[str, object] = {"groups": graph.groups, "coordinates": graph.coordinates}
    extras |= {f"attribute_{k}": c.codes for k, c in enumerate(graph.attributes.values())}
    if graph.communities:
        extras["community_members"] = np.concatenate(graph.communities)
        extras["community_sizes"] = [len(members) for members in graph.communities]
    return {name: np.asarray(v) for name, v in (arrays | extras | origins).items() if v is not None}


def saved_graph(arrays: Mapping[str, np.ndarray]) -> Graph:
    """The graph that `graph_arrays` stored. Every part is checked, as the file may be damaged."""
    with parsing("Eigenlens"):
        facts = json.loads(arrays[MARK].item())
        if (version := facts.get("version", 1)) > VERSION:
            raise InputError(
                f"it is from a newer Eigenlens (format {version}; this one reads up to {VERSION}). "
                "Upgrade Eigenlens to open it."
            )
        within, n = sparse_matrix(arrays, "H_"), len(arrays["ids"])
        details = {name: kind(facts[name]) for name, kind in FACTS.items()}
        details |= {name: bool(facts.get(name)) for name in FLAGS} | _origins(facts, arrays, n)
        if "coordinates" in arrays:
            details["coordinates"] = arrays["coordinates"].astype(np.float64).reshape(n, 2)
        if "community_members" in arrays:
            members = np.arange(n)[arrays["community_members"].ravel()]
            ends = np.cumsum(arrays["community_sizes"][: len(members)])
            details["communities"] = tuple(np.split(members, ends[:-1]))
        ticks = facts["group_ticks"] and tuple(map(str, facts["group_ticks"]))
        graph = Graph.from_matrix(
            within,
            sparse_matrix(arrays, "N_"),
            arrays["labels"].reshape(n).tolist(),
            arrays["groups"].reshape(n).tolist() if "groups" in arrays else None,
            ids=arrays["ids"].reshape(n).tolist(),
            attributes={
                name: np.array(classes, dtype=object)[arrays[f"attribute_{k}"].reshape(n)]
                for k, (name, classes) in enumerate(facts["attributes"].items())
            },
            group_ticks=ticks or None,
            **details,
        )
        graph = replace(graph, notes=tuple(map(str, facts["notes"])))
    graph.checked_eps(graph.default_eps)
    if ticks and len(ticks) != len(set(graph.groups or ())):
        raise InputError("its groups and their ticks differ in number.")
    return graph


def _origins(facts: Mapping[str, Any], arrays: Mapping[str, np.ndarray], n: int) -> dict[str, Any]:
    """The graph's layers and correlations, if the file has them."""
    origins: dict[str, Any] = {}
    if layers := facts.get("layers"):
        names, people = (tuple(map(str, layers[part])) for part in ("names", "people"))
        # Indexing refuses a position that is out of range.
        codes = np.arange(len(names))[arrays["layer_codes"].reshape(n)]
        copy_of = np.arange(len(people))[arrays["copy_of"].reshape(n)]
        origins["layers"] = Layers(names, str(layers["noun"]), codes, people, copy_of)
    if "correlations" in arrays:
        matrix = arrays["correlations"].astype(np.float64).reshape(n, n)
        if not (np.abs(matrix) <= 1).all():
            raise ValueError("its correlations are not from -1 to 1")
        origins["correlations"] = Correlations(matrix, str(facts["negatives"]))
    return origins
