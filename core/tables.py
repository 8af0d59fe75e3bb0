"""Results as named columns, for printing and for `export.csv_bytes`."""

from typing import Any, Literal

import numpy as np

from .findings import Finding, mass_by_group
from .graph import Graph
from .spectral.eigenpairs import Spectrum

Columns = dict[str, Any]


def spectrum_table(result: Spectrum) -> Columns:
    return {
        "rank": range(len(result.values)),
        "eigenvalue": result.values,
        "ipr": result.ipr,
        "nodes": 1 / result.ipr,
        "square_share": result.square_spectrum,
        "repeated": ["yes" if repeated else "no" for repeated in result.repeated],
    }


def findings_table(found: list[Finding], graph: Graph) -> Columns:
    return {
        "rank": [f.rank for f in found],
        "eigenvalue": [f.value for f in found],
        "ipr": [f.ipr for f in found],
        "nodes": [f.nodes for f in found],
        "hosts": [f.hosts_text for f in found],
        "sign_follows": [f.sign_follows or "" for f in found],
        "kind": [str(f.kind) for f in found],
        "top_node": [graph.labels[f.top_node] for f in found],
    }


def mass_table(result: Spectrum, norm: Literal[1, 2] = 2) -> Columns:
    mass = mass_by_group(result, norm)
    assert result.graph.partition is not None
    by_rank = {f"rank_{rank}": column for rank, column in enumerate(mass.T)}
    return {"group": result.graph.partition.names, **by_rank}


def node_table(graph: Graph, nodes: np.ndarray) -> Columns:
    names = {"id": graph.ids, "label": graph.labels, "group": graph.groups}
    return {name: [each[node] for node in nodes] for name, each in names.items() if each}


def vector_table(graph: Graph, vector: np.ndarray) -> Columns:
    """One vector, from its heaviest node down."""
    order = np.argsort(-np.abs(vector), kind="stable")
    return {**node_table(graph, order), "entry": vector[order], "csl": vector[order] ** 2}


def members_table(graph: Graph, members: np.ndarray, scores: np.ndarray) -> Columns:
    """A community, from its best-scoring member down."""
    order = members[np.argsort(-scores[members], kind="stable")]
    return {**node_table(graph, order), "score": scores[order]}
