"""A table of observations by features, as a nearest-neighbour similarity graph."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from ... import limits
from ...errors import InputError
from ...progress import report
from ..contents import Edges
from ..headings import IDS, LABELS
from ..numerals import has_fractions, is_numeric, numbers
from ..options import NODE_ROLES, YES_NO, Decisions, counted
from ..table import Table
from .edges import whole_numbers
from .margins import is_index
from .node_table import Nodes, described
from .roles import Roles

NEIGHBOURS = 10
TREE_FEATURES = 10  # past this a k-d tree is slower than trying every pair
BLOCK_DISTANCES = 4_000_000
WEAKEST = 1e-6  # an outlier keeps its edges


def observed(table: Table, decisions: Decisions) -> tuple[Nodes, np.ndarray, bool]:
    """The rows as nodes, their features of shape (rows, features), and whether they have ids."""
    roles = Roles(table, decisions, NODE_ROLES)
    worded = [0] if not is_numeric(table.sample(0)) else []
    index = [0] if table.header is not None and is_index(table) else []
    candidates = [*roles.named(IDS), *worded, *roles.named(LABELS[1:]), *index]
    unique = [j for j in candidates if table.distinct(j) and not has_fractions(table.sample(j))]
    if (column := roles.assign("id_column", unique)) is None:
        ids = [str(row + 1) for row in range(len(table))]
    elif table.distinct(column):
        ids = whole_numbers(table.column(column))
    else:
        raise decisions.ask("id_column", "each row needs an id of its own")
    nodes = described(roles, ids, np.arange(len(table)), features=True)
    skipped = {*index, *roles.named(IDS), *(roles.column[option] for option in NODE_ROLES[:3])}
    features = [j for j in range(table.width) if j not in skipped and is_numeric(table.sample(j))]
    if not features:
        raise decisions.ask("kind", "it has no columns of numbers to compare its rows by")
    names = ", ".join(f"{roles.names[j]:.30}" for j in features[:8])
    decisions.notes.append(f"Features: {names}{', ...' if len(features) > 8 else '.'}")
    return nodes, numbers(table, features, "value", decisions, None), column is not None


def neighbour_edges(
    points: np.ndarray, ids: Sequence[str], named: bool, decisions: Decisions, search: bool = True
) -> Edges:
    """Join each row to its k nearest with the weight `exp(-d_ij^2 / (s_i s_j))`.

    `s_i` is the distance from row i to its k-th neighbour, so dense and sparse regions are alike.
    """
    n = len(points)
    if n < 2 or not points.size or not np.isfinite(points).all():
        raise InputError("observations need two rows or more, of finite numbers.")
    limits.require_within(n, limits.NODES, "nodes")
    choices = [k for k in (3, 5, 10, 15, 20, 30, 50, 100) if k < n - 1] + [n - 1] * (n <= 101)
    k = decisions.settle(
        "neighbours", min(decisions.offer("neighbours", choices) or NEIGHBOURS, n - 1)
    )
    limits.require_within(n * k, limits.EDGES, "edges", "neighbours")
    standardize = decisions.choose("standardize", YES_NO, "yes") == "yes"
    if not search:  # a preview needs only the choices
        return Edges(ids, np.zeros(0, int), np.zeros(0, int), named=named)
    points = points / np.maximum(np.abs(points).max(axis=0 if standardize else None), 1e-300)
    points -= points.mean(axis=0)
    if standardize:
        points /= np.where(np.ptp(points, axis=0) > 0, points.std(axis=0), np.inf)
    distances, nearest = map(np.concatenate, zip(*_nearest(points, k), strict=True))
    reach = distances.max(axis=1)
    reach[reach == 0] = reach[reach > 0].min() if reach.any() else 1  # rows with k exact copies
    weights = np.exp(-(distances / reach[:, None]) * (distances / reach[nearest]))
    rows = np.repeat(np.arange(n), k)
    matrix = sparse.csr_array(
        (np.maximum(weights, WEAKEST).ravel(), (rows, nearest.ravel())), (n, n)
    )
    pairs = sparse.triu(matrix.maximum(matrix.T), 1, format="coo")
    features = counted(points.shape[1], "standardized feature" if standardize else "feature")
    decisions.notes.append(f"Each of {n:,} rows was joined to its {k} nearest, by {features}.")
    return Edges(ids, pairs.row, pairs.col, pairs.data, named=named)


def _nearest(points: np.ndarray, k: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each block of rows, the distances to their k nearest other rows, and which those are."""
    from scipy.spatial import KDTree

    n, features = points.shape
    tree = KDTree(points) if features <= TREE_FEATURES else None
    if tree is None:
        limits.require_within(n, limits.OBSERVATIONS, f"rows of over {TREE_FEATURES} features")
    squares = np.einsum("ij,ij->i", points, points)
    step = max(BLOCK_DISTANCES // n, 1) if tree is None else 2000
    for start in range(0, n, step):
        report("Finding nearest neighbours", start / n)
        block = points[start : start + step]
        own = np.arange(start, start + len(block))
        if tree is not None:
            distances, nearest = tree.query(block, k + 1)
            other = nearest != own[:, None]
            other[other.all(axis=1), -1] = False  # among exact copies a row may not find itself
            yield distances[other].reshape(-1, k), nearest[other].reshape(-1, k)
        else:
            apart = squares - 2 * block @ points.T
            apart[own - start, own] = np.inf
            nearest = np.argpartition(apart, k - 1, axis=1)[:, :k].copy()
            squared = np.take_along_axis(apart, nearest, axis=1) + squares[own, None]
            yield np.sqrt(np.maximum(squared, 0)), nearest
