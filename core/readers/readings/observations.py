"""A table of observations by features, as a nearest-neighbour similarity graph."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from ... import limits
from ...errors import InputError
from ...graph import Features
from ...progress import report
from ..contents import numbered
from ..headings import IDS
from ..numerals import is_numeric, numbers
from ..options import NODE_ROLES, YES_NO, Decisions, counted
from ..table import Table
from .draft import Draft
from .edges import whole_numbers
from .node_table import Nodes, described
from .roles import Roles, row_ids

NEIGHBOURS = 10
TREE_FEATURES = 10  # past this a k-d tree is slower than trying every pair
BLOCK_DISTANCES = 4_000_000
WEAKEST = 1e-6  # an outlier keeps its edges


def observed(table: Table, decisions: Decisions) -> tuple[Draft, Nodes]:
    """The rows as nodes, with what the columns other than features say of them."""
    roles = Roles(table, decisions, NODE_ROLES)
    column = row_ids(roles)
    ids = numbered(len(table), 1) if column is None else whole_numbers(table.column(column))
    nodes = described(roles, ids, np.arange(len(table)), features=True)
    skipped = {*roles.index, *roles.named(IDS), *(roles.column[each] for each in NODE_ROLES[:3])}
    features = [j for j in range(table.width) if j not in skipped and is_numeric(table.sample(j))]
    if not features:
        raise decisions.refuse("kind", "it has no columns of numbers to compare its rows by")
    names = [roles.names[j] for j in features]
    listed = ", ".join(f"{name:.30}" for name in names[:8])
    decisions.notes.append(f"Features: {listed}{', ...' if len(features) > 8 else '.'}")
    points = numbers(table, features, "value", decisions, None)
    return point_draft(points, ids, names, column is not None, decisions), nodes


def point_draft(
    points: np.ndarray, ids: Sequence[str], names: Sequence[str], named: bool, decisions: Decisions
) -> Draft:
    """`points` is (rows, features), and `names` are the features'."""
    n = len(points)
    if n < 2 or not points.size or not np.isfinite(points).all():
        raise InputError("observations need two rows or more, of finite numbers.")
    k = neighbour_count(n, decisions)
    standardize = decisions.choose("standardize", YES_NO, "yes") == "yes"
    features = counted(points.shape[1], "standardized feature" if standardize else "feature")

    def weights(size: int) -> sparse.csr_array:
        scaled = points / np.maximum(np.abs(points).max(axis=0 if standardize else None), 1e-300)
        scaled -= scaled.mean(axis=0)
        if standardize:
            scaled /= np.where(np.ptp(scaled, axis=0) > 0, scaled.std(axis=0), np.inf)
        distances, nearest = map(np.concatenate, zip(*_nearest(scaled, k), strict=True))
        decisions.notes.append(f"Each of {n:,} rows was joined to its {k} nearest, by {features}.")
        return neighbour_weights(distances, nearest, size)

    meaning = f"{counted(n, 'observation')}: each row is joined to its {k} nearest, by {features}"
    return Draft(
        ids, weights, lambda: meaning, named, features=Features(names, sparse.csr_array(points))
    )


def neighbour_count(n: int, decisions: Decisions) -> int:
    limits.require_within(n, limits.NODES, "nodes")
    choices = [k for k in (3, 5, 10, 15, 20, 30, 50, 100) if k < n - 1] + [n - 1] * (n <= 101)
    k = min(decisions.offer("neighbours", choices) or NEIGHBOURS, n - 1)
    limits.require_within(n * k, limits.EDGES, "edges", "neighbours")
    return decisions.settle("neighbours", k)


def neighbour_weights(distances: np.ndarray, nearest: np.ndarray, size: int) -> sparse.csr_array:
    """Join each row to its k nearest with the weight `exp(-d_ij^2 / (s_i s_j))`.

    `s_i` is the distance from row i to its k-th neighbour, so dense and sparse regions are alike.
    The arguments are (rows, k), and the result is (size, size).
    """
    n, k = distances.shape
    reach = distances.max(axis=1)
    reach[reach == 0] = reach[reach > 0].min() if reach.any() else 1  # rows with k exact copies
    weights = np.exp(-(distances / reach[:, None]) * (distances / reach[nearest]))
    ends = np.repeat(np.arange(n), k), nearest.ravel()
    matrix = sparse.csr_array((np.maximum(weights, WEAKEST).ravel(), ends), (size, size))
    return matrix.maximum(matrix.T)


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
