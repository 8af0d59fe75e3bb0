"""The content of Python objects. Each is known by its attributes, so no library is imported."""

from typing import Any

import numpy as np
from scipy import sparse

from ... import limits
from ...errors import InputError
from ..contents import Annotated, Content, Network, Numbers, Sheets
from ..table import Table, as_text
from .graph_files import from_networkx, network_of

ACCEPTED = "a path, a matrix, a DataFrame, or an object of NetworkX, igraph or AnnData"


def object_content(source: Any) -> Content:
    # The type is inspected, since asking the object for an attribute could start a computation.
    kind = type(source)
    if hasattr(kind, "iloc") and source.ndim == 2:
        return _from_frame(source)
    if kind.__module__.startswith("polars") and hasattr(kind, "to_dicts"):
        import pandas as pd

        return _from_frame(pd.DataFrame(source.to_dict(as_series=False)))
    if hasattr(kind, "to_pydict"):  # Arrow's tables
        return _from_frame(source.to_pandas())
    if hasattr(kind, "is_multigraph"):
        return from_networkx(source)
    if hasattr(kind, "get_edgelist"):
        return _from_igraph(source)
    if hasattr(kind, "obs_names") and hasattr(kind, "obsp"):
        return Annotated(source)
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
        # A labelled square matrix is read far more quickly as numbers than as a table of text.
        return Numbers(matrix, 0, ids)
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
