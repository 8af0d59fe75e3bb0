"""A table of observations by features, as a nearest-neighbour similarity graph."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ... import limits
from ...counting import counted
from ...errors import InputError
from ...neighbours import centred, joined
from ...origins import Features
from ..contents import numbered
from ..headings import IDS
from ..numerals import is_numeric, numbers
from ..options import NODE_ROLES, YES_NO, Decisions
from ..table import Table
from .draft import Draft
from .edges import whole_numbers
from .node_table import Nodes, described
from .roles import Roles, row_ids

NEIGHBOURS = 10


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
        decisions.notes.append(f"Each of {n:,} rows was joined to its {k} nearest, by {features}.")
        return joined(centred(points, standardize), k, size)

    meaning = f"{counted(n, 'observation')}: each row is joined to its {k} nearest, by {features}"
    kept = Features(names, sparse.csr_array(points), neighbours=k, standardized=standardize)
    return Draft(ids, weights, lambda: meaning, named, features=kept)


def neighbour_count(n: int, decisions: Decisions) -> int:
    limits.require_within(n, limits.NODES, "nodes")
    choices = [k for k in (3, 5, 10, 15, 20, 30, 50, 100) if k < n - 1] + [n - 1] * (n <= 101)
    k = min(decisions.offer("neighbours", choices) or NEIGHBOURS, n - 1)
    limits.require_within(n * k, limits.EDGES, "edges", "neighbours")
    return decisions.settle("neighbours", k)
