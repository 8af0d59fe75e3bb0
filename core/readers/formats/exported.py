"""A whole graph as plain arrays, and back."""

import json
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...errors import InputError
from ...graph import Graph
from .arrays import sparse_matrix
from .unpacking import parsing

MARK = "eigenlens"  # the array that holds the small facts, as JSON
VERSION = 1  # also that of a file which states none
FACTS = {"counties": bool, "default_eps": float, "group_noun": str}


def graph_arrays(graph: Graph) -> dict[str, np.ndarray]:
    facts = {name: kind(getattr(graph, name)) for name, kind in FACTS.items()}
    facts |= {"version": VERSION, "notes": graph.notes, "group_ticks": graph.group_ticks}
    facts["layout"] = bool(graph.layout)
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
    return {name: np.asarray(v) for name, v in (arrays | extras).items() if v is not None}


def saved_graph(arrays: Mapping[str, np.ndarray]) -> Graph:
    with parsing("Eigenlens"):
        facts = json.loads(arrays[MARK].item())
        if (version := facts.get("version", 1)) > VERSION:
            raise InputError(
                f"it is from a newer Eigenlens (format {version}; this one reads up to {VERSION}). "
                "Upgrade Eigenlens to open it."
            )
        within, n = sparse_matrix(arrays, "H_"), len(arrays["ids"])
        details = {name: kind(facts[name]) for name, kind in FACTS.items()}
        if "coordinates" in arrays:
            details["layout"] = bool(facts.get("layout"))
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
