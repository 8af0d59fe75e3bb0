"""Python objects. Their libraries are never imported: each is known by its attributes."""

from typing import Any

import numpy as np
from scipy import sparse

from ... import limits
from ...errors import InputError
from ...origins import Features
from ..contents import Content, Network, Numbers, Sheets
from ..options import Decisions
from ..table import Table, as_text
from .graph_files import from_networkx, network_of

ACCEPTED = "a path, a matrix, a DataFrame, or an object of NetworkX, igraph or AnnData"
EMBEDDINGS = {  # in order of preference, with the names of their two columns in the node table
    "X_umap": ("UMAP 1", "UMAP 2"),
    "X_tsne": ("t-SNE 1", "t-SNE 2"),
    "spatial": ("x", "y"),
    "X_pca": ("PC 1", "PC 2"),
}


def object_content(source: Any, decisions: Decisions) -> Content:
    kind = type(source)  # asking the object itself could set off work
    if hasattr(kind, "iloc") and source.ndim == 2:
        return _from_frame(source)
    if hasattr(kind, "is_multigraph"):
        return from_networkx(source)
    if hasattr(kind, "get_edgelist"):
        return _from_igraph(source)
    if hasattr(kind, "obs_names") and hasattr(kind, "obsp"):
        return _from_anndata(source, decisions)
    if sparse.issparse(source):
        return Numbers(source, 0)
    rows = source if isinstance(source, list | tuple) else [source]
    if not all(isinstance(row, list | tuple) or hasattr(type(row), "__array__") for row in rows):
        raise InputError(f"it cannot be read as a graph. Give {ACCEPTED}.")
    try:
        return Numbers(np.asarray(source), 0)
    except ValueError as error:
        raise InputError("its rows differ in length.") from error


def _from_frame(frame: Any) -> Content:
    ids = [as_text(name) for name in frame.columns]
    square = len(set(ids)) == len(frame) > 3 and frame.index.equals(frame.columns)
    if square and (matrix := frame.to_numpy()).dtype.kind in "biuf" and not np.isnan(matrix).any():
        return Numbers(matrix, 0, ids)  # far quicker than by way of text
    return Sheets(Table.of_frame(frame))


def _from_igraph(graph: Any) -> Network:
    """Ids are the vertices' names if all differ, and else their numbers."""
    limits.require_within(graph.vcount(), limits.NODES, "nodes")
    names = [as_text(name) for name in graph.vs["name"]] if "name" in graph.vs.attributes() else []
    ids: Any = names if len(set(names) - {""}) == graph.vcount() else range(graph.vcount())
    return network_of(
        [((ids[vertex.index],), vertex.attributes()) for vertex in graph.vs],
        [((ids[edge.source], ids[edge.target]), edge.attributes()) for edge in graph.es],
    )


def _from_anndata(data: Any, decisions: Decisions) -> Numbers:
    """The neighbour graph in `obsp`, with the classes in `obs` and an embedding from `obsm`."""
    graphs = [name for name in data.obsp if name.endswith("connectivities")] or list(data.obsp)
    if not graphs:
        raise InputError(
            "it has no neighbour graph in obsp. Run scanpy.pp.neighbors, or load its X with "
            'kind="observations".'
        )
    name = decisions.offer("sheet", data.obsp)
    if name is None and "connectivities" not in graphs and len(graphs) > 1:
        raise decisions.ask("sheet", "several entries of obsp could be the graph", graphs)
    name = name or ("connectivities" if "connectivities" in graphs else graphs[0])
    if name not in data.obsp:
        raise decisions.refuse("sheet", f"obsp has no {name!r:.40}")
    if name.endswith("distances") and sparse.issparse(data.obsp[name]):
        raise InputError(f"obsp[{name!r}] holds distances, not weights. Run scanpy.pp.neighbors.")
    decisions.notes.append(f"The graph is obsp[{decisions.settle('sheet', name)!r}].")
    if not data.obs_names.is_unique:
        raise InputError("its cells' names repeat. Call obs_names_make_unique() first.")
    wanted = [value for name, value in vars(decisions.given).items() if name.endswith("_column")]
    columns = [c for c, values in data.obs.items() if values.dtype.kind != "f" or c in wanted]
    nodes = data.obs[columns].rename_axis("id")
    if embedding := next((name for name in EMBEDDINGS if name in data.obsm), None):
        axes = zip(EMBEDDINGS[embedding], np.asarray(data.obsm[embedding]).T, strict=False)
        nodes = nodes.assign(**{axis: values for axis, values in axes if axis not in nodes})
    table = Table.of_frame(nodes)
    return Numbers(data.obsp[name], 0, table.column(0), table, _neighbour_points(data, name))


def _neighbour_points(data: Any, graph: str) -> Features | None:
    """The points among which the neighbours in `obsp[graph]` were found, as scanpy records it."""
    prefix = graph.rpartition("_")[0]
    params = data.uns.get(prefix or "neighbors", {}).get("params", {})
    stated = {name: np.ravel(value)[0] for name, value in params.items() if np.size(value) == 1}
    space = str(stated.get("use_rep") or ("spatial" if prefix == "spatial" else "X_pca"))
    if space in data.obsm and stated.get("n_pcs") != 0:
        points = data.obsm[space]
        points = points if sparse.issparse(points) else np.asarray(points)
        points = points[:, : stated.get("n_pcs")]
        stem = "PC" if space == "X_pca" else space.removeprefix("X_")
        names = [f"{stem} {k + 1}" for k in range(points.shape[1])]
    else:
        points, names = data.X, list(data.var_names)
    if not (sparse.issparse(points) or isinstance(points, np.ndarray)):  # absent, or on disk
        return None
    values = sparse.csr_array(points, dtype=np.float64)
    if not values.nnz or not np.isfinite(values.data).all():
        return None
    # Scanpy counts a cell among its own neighbours. Unrecorded, their number is the least degree.
    least = np.diff(sparse.csr_array(data.obsp[graph]).indptr).min()
    k = int(stated.get("n_neighbors", least + 1)) - 1
    return Features(names, values, neighbours=min(max(k, 1), len(data.obs) - 1))
