"""AnnData, as an object or an .h5ad file: cells with their neighbour graph and their classes."""

import io
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ... import limits
from ...errors import InputError
from ...origins import Features
from ..contents import Annotated, Numbers
from ..options import Decisions
from ..table import Table
from .unpacking import parsing

EMBEDDINGS = {  # in order of preference, with the names of their two columns in the node table
    "X_umap": ("UMAP 1", "UMAP 2"),
    "X_tsne": ("t-SNE 1", "t-SNE 2"),
    "spatial": ("x", "y"),
    "X_pca": ("PC 1", "PC 2"),
}


def read_h5ad(data: bytes) -> Annotated:
    try:
        import anndata
        import h5py
    except ImportError as error:
        raise InputError(
            "it is an HDF5 file. An .h5ad is read with anndata.read_h5ad: pip install anndata."
        ) from error
    with parsing("h5ad"):
        with h5py.File(io.BytesIO(data)) as file:
            if "obs" not in file or "var" not in file:
                raise InputError("it is HDF5, but not AnnData. Save the matrix as npz or mtx.")
            _require_self_contained(file)
        return Annotated(anndata.read_h5ad(io.BytesIO(data)))


def _require_self_contained(file: Any) -> None:
    """Refuse a file that points to other files on this machine, or unpacks past the limit."""
    import h5py

    groups, size, seen = [file], 0, {file.id}
    while groups:
        group = groups.pop()
        for name in group:
            linked = not isinstance(group.get(name, getlink=True), h5py.HardLink)
            part = None if linked else group[name]
            if (
                part is None
                or getattr(part, "external", None)
                or getattr(part, "is_virtual", False)
            ):
                raise InputError("it refers to data elsewhere. Save it again with write_h5ad.")
            if isinstance(part, h5py.Dataset):
                size += (part.size or 0) * part.dtype.itemsize
            elif part.id not in seen:
                seen.add(part.id)
                groups.append(part)
    remedy = "Open it with anndata.read_h5ad, and give the result to load."
    limits.require_within(size, limits.UNPACKED_BYTES, "bytes when unpacked", remedy=remedy)


def cell_numbers(data: Any, decisions: Decisions) -> Numbers:
    """The neighbour graph in `obsp` or, for a kind that is made from observations, `X`."""
    if not data.obs_names.is_unique:
        raise InputError("its cells' names repeat. Call obs_names_make_unique() first.")
    cells, kind = _cell_table(data, decisions), decisions.stated_kind()
    if kind in ("observations", "correlations"):
        if (matrix := _in_memory(data.X)) is None:
            raise InputError("it has no X in memory. Call to_memory() first.", "kind")
        return Numbers(matrix, 0, cells.column(0), cells, columns=[*map(str, data.var_names)])
    name = _chosen_graph(data, decisions)
    if name.endswith("distances"):
        if kind == "matrix":
            raise decisions.ask("kind", f"obsp[{name!r}] holds distances, not weights", [])
        decisions.imply({"kind": "distances"})
    decisions.notes.append(f"The graph is obsp[{decisions.settle('sheet', name)!r}].")
    graph = Numbers(data.obsp[name], 0, cells.column(0), cells)
    return replace(graph, features=_neighbour_points(data, name))


def _chosen_graph(data: Any, decisions: Decisions) -> str:
    """The name of the entry of `obsp` that is the graph."""
    graphs = [name for name in data.obsp if name.endswith("connectivities")] or list(data.obsp)
    if not graphs:
        doubt = "it has no neighbour graph in obsp. Run scanpy.pp.neighbors, or read its X"
        raise decisions.ask("kind", doubt, ["observations"])
    name = decisions.offer("sheet", data.obsp)
    if name is None and "connectivities" not in graphs and len(graphs) > 1:
        raise decisions.ask("sheet", "several entries of obsp could be the graph", graphs)
    name = name or ("connectivities" if "connectivities" in graphs else graphs[0])
    if name not in data.obsp:
        raise decisions.refuse("sheet", f"obsp has no {name!r:.40}")
    return name


def _cell_table(data: Any, decisions: Decisions) -> Table:
    """A node table with the classes in `obs`, and with an embedding from `obsm` as coordinates."""
    wanted = [value for name, value in vars(decisions.given).items() if name.endswith("_column")]
    columns = [c for c, values in data.obs.items() if values.dtype.kind != "f" or c in wanted]
    cells = data.obs[columns].rename_axis("id")
    if embedding := next((name for name in EMBEDDINGS if name in data.obsm), None):
        axes = zip(EMBEDDINGS[embedding], np.asarray(data.obsm[embedding]).T, strict=False)
        cells = cells.assign(**{axis: values for axis, values in axes if axis not in cells})
    return Table.of_frame(cells)


def _in_memory(matrix: Any) -> Any:
    """The matrix, or None if it is absent or still on disk."""
    return matrix if sparse.issparse(matrix) or isinstance(matrix, np.ndarray) else None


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
    if _in_memory(points) is None:
        return None
    values = sparse.csr_array(points, dtype=np.float64)
    if not values.nnz or not np.isfinite(values.data).all():
        return None
    # Scanpy counts a cell among its own neighbours. If their number is not recorded, the least
    # degree stands in for it.
    least = np.diff(sparse.csr_array(data.obsp[graph]).indptr).min()
    k = int(stated.get("n_neighbors", least + 1)) - 1
    return Features(names, values, neighbours=min(max(k, 1), len(data.obs) - 1))
