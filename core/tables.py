"""Results as named columns, for printing, for `export.csv_bytes` and for their `to_frame` methods.

The modules of the results import this one, so it cannot import their types, and calls them `Any`.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .graph import Graph

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, Any]

LISTED_LEADERS = 5
_EVIDENCE: dict[str, Callable[[Any], Any]] = {
    "p": lambda tested: tested.evidence.p,
    "observed": lambda tested: tested.evidence.observed,
    "null": lambda tested: tested.evidence.null,
    "deviations": lambda tested: tested.evidence.deviations,
    "draws": lambda tested: tested.evidence.draws,
    "drawn": lambda tested: tested.evidence.drawn,
    "shuffled_nodes": lambda tested: tested.evidence.nodes,
}


def data_frame(columns: Columns) -> "pd.DataFrame":
    import pandas as pd  # slow to import, and seldom needed

    return pd.DataFrame(columns)


def spectrum_table(result: Any) -> Columns:
    return {
        "rank": range(len(result.values)),
        "eigenvalue": result.values,
        "ipr": result.ipr,
        "nodes": 1 / result.ipr,
        "square_share": result.square_spectrum,
        "repeated": ["yes" if repeated else "no" for repeated in result.repeated],
    }


def findings_table(found: Sequence[Any], graph: Graph) -> Columns:
    def named(nodes: Iterable[int]) -> str:
        return "; ".join(graph.labels[node] for node in nodes)

    columns: dict[str, Callable[[Any], Any]] = {
        "rank": lambda f: f.rank,
        "eigenvalue": lambda f: f.value,
        "ipr": lambda f: f.ipr,
        "nodes": lambda f: f.nodes,
        "hosts": lambda f: ", ".join(f"{name} ({mass:.0%})" for name, mass in f.hosts),
        "sign_follows": lambda f: f.sign_follows or "",
        "cause": lambda f: str(f.cause),
        "top_node": lambda f: graph.labels[f.top_node],
        "verdict": lambda f: str(f.verdict),
        "place": lambda f: f.place,
        "places": lambda f: "; ".join(part.place.name for part in f.parts),
        "host_size": lambda f: len(f.members),
        "host_mass": lambda f: f.mass,
        "host_overlap": lambda f: f.host_overlap,
        **_EVIDENCE,
        "stability": lambda f: f.stability,
        "positive_pole": lambda f: named(f.poles[0]),
        "negative_pole": lambda f: named(f.poles[1]),
        "separated_by": lambda f: f.separated_by,
    }
    return {name: [cell(each) for each in found] for name, cell in columns.items()}


def places_table(found: Any, separated_by: Sequence[str]) -> Columns:
    """A row for each tested place. `parent` is the number of the place that holds it."""
    graph, number = found.graph, {place: at for at, place in enumerate(found, 1)}
    layers = {"layer": lambda p: graph.layers.names[p.layer]} if graph.layers else {}
    columns: dict[str, Callable[[Any], Any]] = {
        "place": number.get,
        "name": lambda p: p.name,
        "parent": lambda p: number.get(p.parent),
        **layers,
        "nodes": lambda p: len(p.members),
        "verdict": lambda p: str(p.verdict),
        "ranks": lambda p: " ".join(map(str, p.ranks)),
        "border": lambda p: "sharp" if p.distinct else "gradual",
        **_EVIDENCE,
        "stability": lambda p: p.stability,
        "leaders": lambda p: "; ".join(graph.labels[node] for node in p.leaders[:LISTED_LEADERS]),
    }
    table = {name: [cell(each) for each in found] for name, cell in columns.items()}
    return table | {"separated_by": list(separated_by)}


def place_members_table(found: Any, only: Any = None) -> Columns:
    """A row for each member of each place, the leading ones first. `only` picks one place."""
    chosen = [(at, place) for at, place in enumerate(found, 1) if only in (None, place)]
    nodes = np.concatenate([np.zeros(0, int), *(place.leaders for _, place in chosen)])
    return {
        "place": [at for at, place in chosen for _ in place.members],
        "name": [place.name for _, place in chosen for _ in place.members],
        **node_table(found.graph, nodes),
    }


def comparison_table(compared: Any) -> Columns:
    """A row for each rank of A, beside its match in B."""
    a, b, matched = compared.a, compared.b, compared.matched_rank
    return {
        "rank": range(len(matched)),
        "matched_rank": matched,
        "overlap": compared.overlap,
        "eigenvalue": a.values,
        "matched_eigenvalue": b.values[matched],
        "ipr": a.ipr,
        "matched_ipr": b.ipr[matched],
    }


def node_table(graph: Graph, nodes: np.ndarray) -> Columns:
    names = {"id": graph.ids, "label": graph.labels, "group": graph.groups}
    return {name: [each[node] for node in nodes] for name, each in names.items() if each}


def vector_table(graph: Graph, vector: np.ndarray, nodes: np.ndarray | None = None) -> Columns:
    """A row for each of the `nodes`, by default all, with the heaviest entries first."""
    nodes = np.arange(graph.n) if nodes is None else nodes
    order = nodes[np.argsort(-np.abs(vector[nodes]), kind="stable")]
    return {**node_table(graph, order), "entry": vector[order], "csl": vector[order] ** 2}


def members_table(
    graph: Graph, members: np.ndarray, scores: np.ndarray, firmness: np.ndarray
) -> Columns:
    """A row for each member of a community, from the best score down."""
    order = members[np.argsort(-scores[members], kind="stable")]
    return {**node_table(graph, order), "score": scores[order], "firmness": firmness[order]}


def modes_table(modes: Any) -> Columns:
    return {
        "mode": modes.ranks.tolist(),
        "mean_eigenvalue": modes.values,
        "spread": modes.spread,
        "ipr": modes.ipr,
        "place": modes.places,
        "draws_on": modes.mixtures,
    }


def mode_nodes_table(modes: Any) -> Columns:
    """A row for each node: its strongest mode, how certain that is, and its entry in each."""
    graph = modes.spectrum.graph
    return {
        **node_table(graph, np.arange(graph.n)),
        "strongest": [modes.ranks[at] if at >= 0 else None for at in modes.strongest],
        "certainty": modes.certainty,
        **{f"mode_{mode}": each for mode, each in zip(modes.ranks, modes.vectors.T, strict=True)},
    }
