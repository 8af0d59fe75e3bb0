"""Square matrices: of weights, or of distances."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ... import limits
from ...counting import counted
from ...errors import InputError
from ...neighbours import neighbour_weights
from ..contents import Edges, numbered
from ..correlations import correlation_matrix
from ..headings import same_names
from ..numerals import MISSING, is_numeric, numbers, treated_negatives
from ..options import AUTO, Decisions
from ..table import Table
from .draft import Draft
from .edges import edge_draft
from .margins import is_index, names_column
from .observations import neighbour_count

# A matrix is full if this share of its pairs has a distance. The rest may be coincident points.
FULL = 0.9
JUDGED_NODES = 60
ROUNDED_DISTANCES = 0.01  # by this share, rounding may break the triangle inequality
# Entries that correlate less than this with how much their two rows differ are weights.
WEIGHTS_CORRELATION = -0.2
MUTUAL_TOLERANCE = 1e-4  # between the two directions of a distance, as a share of the largest
NO_LOOP = MISSING | {"inf", "+inf", "infinity"}


def matrix_draft(edges: Edges, decisions: Decisions) -> Draft:
    if decisions.given.kind == "distances":
        return _distance_draft(edges, decisions)
    unsaid = decisions.given.kind == AUTO and not decisions.keeps_signs()
    if unsaid and (_like_distances(edges) or _like_neighbour_distances(edges)):
        doubt = "its entries may be distances, where large means far, and not weights"
        raise decisions.ask("kind", doubt, ["distances", "matrix"])
    draft = edge_draft(edges, "the entries of a matrix are the weights", decisions)
    return replace(draft, correlations=edges.correlations)


def _like_distances(edges: Edges) -> bool:
    """Whether a full matrix looks like distances and not like weights.

    Its entries must obey the triangle inequality. Nearly even weights do that too. But among
    weights, the largest entries join the nodes whose rows are most alike, and among distances they
    do not.
    """
    n = min(len(edges.ids), JUDGED_NODES)
    near = (edges.sources < n) & (edges.targets < n)
    if edges.weights is None or n < 4:
        return False
    values, pairs = np.zeros((n, n)), np.triu_indices(n, 1)
    values[edges.sources[near], edges.targets[near]] = edges.weights[near]
    # Squared distances are common too, and only their roots obey the triangle inequality.
    roots = np.sqrt(np.maximum(values, values.T))
    if roots.diagonal().any() or np.mean(roots[pairs] > 0) < FULL or not np.ptp(roots[pairs]):
        return False
    metric = (roots[:, None] <= (1 + ROUNDED_DISTANCES) * (roots[:, :, None] + roots)).all()
    unlike = (((roots[:, None] - roots) ** 2).sum(axis=2) - 2 * roots**2)[pairs]
    return bool(metric and not np.corrcoef(roots[pairs], unlike)[0, 1] < WEIGHTS_CORRELATION)


def _like_neighbour_distances(edges: Edges) -> bool:
    """Whether the matrix looks like each node's distances to its k nearest neighbours.

    Then nearly all rows have equally many entries. Only some pairs are listed in both directions,
    and those have the same value in both.
    """
    n = len(edges.ids)
    counts = np.bincount(edges.sources[edges.sources != edges.targets], minlength=n)
    if (
        edges.weights is None
        or not 2 <= counts.max() < n - 1
        or np.mean(counts == counts.max()) < FULL
    ):
        return False
    given = sparse.csr_array((edges.weights, (edges.sources, edges.targets)), (n, n))
    mutual = given.multiply(given.T > 0)
    if given.diagonal().any() or not 0 < mutual.nnz < given.nnz or not np.ptp(mutual.data):
        return False
    return bool(abs(mutual - mutual.T).max() <= MUTUAL_TOLERANCE * mutual.max())


def _distance_draft(edges: Edges, decisions: Decisions) -> Draft:
    """Each node joined to its nearest, by a full matrix of distances or by lists of neighbours."""
    n = len(edges.ids)
    values = np.zeros(len(edges.sources)) if edges.weights is None else edges.weights
    given = sparse.csr_array((values, (edges.sources, edges.targets)), (n, n))
    both = given.maximum(given.T)  # one triangle is enough
    if not both.nnz or both.diagonal().any() or given.data.min() < 0:
        raise InputError("distances must be zero or more, with zeros on the diagonal.", "kind")
    if full := both.nnz >= FULL * n * (n - 1):
        k = neighbour_count(n, decisions)
    else:  # each row lists its neighbours, and the pairs that are left out are far apart
        one_triangle = not given.multiply(given.T).nnz
        given = both if one_triangle else given
        counts = np.diff(given.indptr)
        k = neighbour_count(n, decisions, usual=int(np.median(counts[counts > 0])))

    def weights(size: int) -> sparse.csr_array:
        decisions.notes.append(
            f"The entries are distances: each node was joined to its {k} nearest."
        )
        if not full:
            return neighbour_weights(*_nearest_listed(given, k), size)
        apart = both.toarray()
        np.fill_diagonal(apart, np.inf)
        nearest = np.argpartition(apart, k - 1, axis=1)[:, :k]
        return neighbour_weights(np.take_along_axis(apart, nearest, axis=1), nearest, size)

    meaning = f"the entries are distances, and each node is joined to its {k} nearest"
    return Draft(edges.ids, weights, lambda: f"{counted(n, 'node')}: {meaning}", edges.named)


def _nearest_listed(given: sparse.csr_array, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's k least entries and their columns, as (rows, k); infinite where it has fewer."""
    rows = np.repeat(np.arange(given.shape[0]), np.diff(given.indptr))
    order, rank = np.lexsort((given.data, rows)), np.arange(given.nnz) - given.indptr[rows]
    distances, nearest = np.full((given.shape[0], k), np.inf), np.zeros((given.shape[0], k), int)
    at, kept = (rows[rank < k], rank[rank < k]), order[rank < k]
    distances[at], nearest[at] = given.data[kept], given.indices[kept]
    return distances, nearest


def matrix_entries(
    matrix: Any, first: int, decisions: Decisions
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows, columns and values of an array's nonzero entries. Messages count from `first`."""
    limits.require_within(max(matrix.shape), limits.NODES, "nodes")
    count = matrix.nnz if sparse.issparse(matrix) else int(np.count_nonzero(matrix))
    limits.require_within(count // 2, limits.EDGES, "edges")
    entries = sparse.coo_array(matrix if sparse.issparse(matrix) else matrix.astype(np.float64))
    i, j, weights = entries.row, entries.col, entries.data.astype(np.float64)
    if matrix.shape[0] == matrix.shape[1]:
        weights[(i == j) & ~np.isfinite(weights)] = 0

    def place(k: int) -> str:
        return f"row {i[k] + first}, column {j[k] + first}"

    if len(bad := np.flatnonzero(~np.isfinite(weights))):
        raise InputError(f"{place(bad[0])} is {weights[bad[0]]:g}; weights must be numbers.")
    weights = treated_negatives(weights, place, decisions)
    return i[weights != 0], j[weights != 0], weights[weights != 0]


def matrix_edges(matrix: Any, first: int, ids: Sequence[str], decisions: Decisions) -> Edges:
    """The entries of a square matrix whose rows, without `ids`, are numbered from `first`."""
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"a matrix must be square; its shape is {matrix.shape}.", "kind")
    entries = matrix_entries(matrix, first, decisions)
    names, correlations = ids or numbered(matrix.shape[0], first), correlation_matrix(matrix)
    return Edges(names, *entries, named=bool(ids), correlations=correlations)


def _names_first(table: Table, decisions: Decisions) -> Table:
    """The table with the rows' names in its first column, and without any columns of remarks."""
    if (named := names_column(table)) is None:
        return table
    j, entries = named
    if unused := [table.title(k) for k in range(table.width) if k != j and k not in entries]:
        decisions.note_list("Columns that were not used", unused)
    return table.columns([j, *entries])


def tabulated_edges(table: Table, decisions: Decisions) -> Edges:
    """The entries of an adjacency matrix. Rows and columns are matched by name, if named."""
    n, table = len(table), _names_first(table, decisions)
    labelled = table.width == n + 1 and (table.header is not None or table.distinct(0))
    labelled |= table.header is not None and (is_index(table) or not is_numeric(table.sample(0)))
    columns = list(table.header[int(labelled) :]) if table.header else None
    if labelled:
        table.require_filled(0, "name")
    rows = table.column(0) if labelled else columns
    if table.width - labelled != n and not (
        labelled and columns and set(columns) & set(rows or ())
    ):
        shape = f"{counted(n, 'row')} and {counted(table.width - labelled, 'column')}"
        raise InputError(f"a matrix must be square; this has {shape} of numbers.", "kind")
    if rows and columns and set(rows) != set(columns):
        if same_names(columns, rows):
            columns = rows
        elif not set(rows) & set(columns):
            rows = columns = columns if is_index(table) and rows[0] in "01" else rows
        elif decisions.given.kind != "matrix":
            odd = min(set(rows) ^ set(columns))
            doubt = f"it is like a matrix, but {odd!r:.40} is not one row and one column"
            raise decisions.ask("kind", doubt, ["matrix", "two-mode"])
    for names in filter(None, (rows, columns)):
        if len(set(names)) < len(names) or "" in names:
            raise InputError("each row and column of a matrix needs a name of its own.")
    if table.separator == " " and table.cells[:, -1].any() and not table.cells[:, -1].all():
        lengths = np.count_nonzero(table.cells, axis=1)
        if (np.diff(lengths) != 1).any():  # only a lower triangle may have short lines
            table.require_filled(-1, "last entry")
    if table.width - labelled == n:  # the diagonal is often NA, or Inf after Fisher's z
        diagonal, cells = (np.arange(n), np.arange(n) + labelled), table.cells.copy()
        cells[diagonal] *= [text.lower() not in NO_LOOP for text in table.texts[cells[diagonal]]]
        table = replace(table, cells=cells)
    entries = numbers(table, range(int(labelled), table.width), "weight", decisions, np.nan)
    if unknown := int(np.count_nonzero(np.isnan(entries) & (table.cells[:, labelled:] > 0))):
        decisions.notes.append(f"{counted(unknown, 'missing value')}, such as NA: no edge.")
    signed = np.nan_to_num(entries)
    weights = treated_negatives(signed, lambda k: table.place(k // signed.shape[1]), decisions)
    ids = list(dict.fromkeys([*rows, *(columns or ())])) if rows else numbered(n, 1)
    position = {name: k for k, name in enumerate(ids)}
    node_of_column = np.array([position[name] for name in columns or ids])
    whole = signed.shape == (len(ids), len(ids))
    correlations = correlation_matrix(signed[:, np.argsort(node_of_column)]) if whole else None
    i, j = np.nonzero(weights)
    return Edges(ids, i, node_of_column[j], weights[i, j], None, rows is not None, correlations)
