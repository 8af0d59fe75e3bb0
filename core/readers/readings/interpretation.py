"""From what a file holds to a draft, by way of the reader for its kind of data."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from ...errors import InputError
from ..contents import Edges, Network, Numbers, numbered
from ..options import Decisions
from ..table import Table, require_size
from .columns import correlated_columns, correlation_draft, require_few_columns
from .draft import Draft
from .edges import neighbour_lists
from .kinds import RECTANGULAR, table_kind, table_shape
from .matrices import matrix_draft, matrix_edges, tabulated_edges
from .node_table import Nodes
from .observations import is_transposed, observed, point_draft
from .pairs import pair_draft
from .two_mode import incidence_draft, tabulated_incidence
from .votes import vote_draft

SQUARE = ("matrix", "distances")
LISTS = ("edges", "contacts", "two-mode")


def table_draft(table: Table, decisions: Decisions) -> tuple[Draft, Nodes | None]:
    """The draft of a table. A table of observations also gives its own nodes' descriptions."""
    kind = table_kind(table, decisions)
    if kind == "observations":
        return observed(table, decisions)
    if kind == "correlations":
        return correlated_columns(table, decisions), None
    if kind in SQUARE:
        return matrix_draft(tabulated_edges(table, decisions), decisions), None
    if kind == "adjacency-list":
        return neighbour_lists(table, decisions), None
    if kind == "votes":
        return vote_draft(table, table_shape(table, kind, decisions), decisions), None
    if kind == "two-mode" and table_shape(table, kind, decisions) == "wide":
        return tabulated_incidence(table, decisions), None
    return pair_draft(table, kind, decisions), None


def network_draft(network: Network, decisions: Decisions) -> Draft:
    if not len(network.edges):
        raise InputError("the file has no edges.")
    kind = _one_of(LISTS, decisions)
    draft = pair_draft(network.edges, kind, decisions, network.nodes.column(0))
    return replace(draft, nodes=network.nodes) if network.nodes.width > 1 else draft


def entries_draft(entries: Edges, decisions: Decisions) -> Draft:
    """The draft of a square matrix that a file lists entry by entry."""
    if _one_of((*SQUARE, "edges", "two-mode"), decisions) != "two-mode":
        return matrix_draft(entries, decisions)
    n, ends = len(entries.ids), (entries.sources, entries.targets)
    weights = np.ones(len(ends[0])) if entries.weights is None else entries.weights
    return incidence_draft(sparse.coo_array((weights, ends), (n, n)), 1, decisions)


def array_draft(content: Numbers, decisions: Decisions) -> Draft | Table:
    """The draft of an array. One that lists pairs or votes is returned as a table instead."""
    import pandas as pd

    matrix, kind = content.matrix, decisions.stated_kind()
    numeric = matrix.dtype.kind in "biuf"
    if matrix.ndim != 2 or not (numeric or kind in (*LISTS, "votes")):
        raise InputError("it is not a matrix of real numbers, a graph or a table.")
    rows, columns = matrix.shape
    if kind in SQUARE or (kind is None and rows == columns):
        decisions.settle("kind", kind or "matrix")
        edges = matrix_edges(matrix, content.first, content.ids, decisions)
        draft = matrix_draft(edges, decisions)
        return replace(draft, nodes=content.nodes, features=content.features)
    if kind is None and (sparse.issparse(matrix) or not (matrix[:, :2] % 1).any()):
        kinds = ["edges"] * (columns < 5 and not sparse.issparse(matrix)) + RECTANGULAR
        raise decisions.ask("kind", f"its shape is {matrix.shape}, which is not square", kinds)
    if kind == "two-mode" and numeric:
        shape = decisions.offer("shape", ("long", "wide"))
        if not shape and columns < 4 and not sparse.issparse(matrix) and matrix.max(initial=0) > 1:
            raise decisions.ask("shape", "its rows may be pairs, or the nodes of one side")
        if decisions.settle("shape", shape or "wide") == "wide":
            return incidence_draft(matrix, content.first, decisions)
    require_size(rows, columns)
    if kind == "correlations":
        require_few_columns(columns)
    matrix = matrix.toarray() if sparse.issparse(matrix) else np.asarray(matrix)
    if kind not in (None, "observations", "correlations"):
        frame = pd.DataFrame(matrix.astype(int) if matrix.dtype == bool else matrix)
        return replace(Table.of_frame(frame), header=None)
    points, named = matrix.astype(np.float64), bool(content.ids)
    ids = content.ids or numbered(rows, content.first)
    names = content.columns or content.ids or numbered(columns, content.first)
    if decisions.settle("kind", kind or "observations") == "correlations":
        return correlation_draft(points, names, decisions)
    if is_transposed(decisions):
        return point_draft(points.T, names, ids, named, decisions)
    names = names if named else [f"column {k}" for k in names]
    return replace(point_draft(points, ids, names, named, decisions), nodes=content.nodes)


def _one_of(kinds: tuple[str, ...], decisions: Decisions) -> str:
    """The kind that the user stated, which must be one of `kinds`, or else the first of them."""
    kind = decisions.stated_kind() or kinds[0]
    decisions.offer("kind", kinds)
    if kind not in kinds:
        raise decisions.refuse("kind", f"its format cannot be read as {kind}")
    return decisions.settle("kind", kind)
