"""A table of observations by features, as a nearest-neighbour similarity graph."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from ... import limits
from ...counting import counted
from ...errors import InputError
from ...neighbours import centred, joined
from ...origins import Features
from ..contents import numbered
from ..headings import CLOCKS, IDS
from ..numerals import number, numbers, numeric_columns
from ..options import LISTED_ROLES, NODE_ROLES, YES_NO, Decisions
from ..table import GLANCE_COLUMNS, Table
from .draft import Draft
from .edges import whole_numbers
from .node_table import Nodes, described
from .roles import Roles, row_ids

NEIGHBOURS = 10
NEIGHBOUR_CHOICES = (3, 5, 10, 15, 20, 30, 50, 100)
SHAPES = ("wide", "transposed")
FEATURES = ("gene", "genes", "geneid", "genename", "feature", "probe", "probeid")
_BARCODE = re.compile(r".{0,40}[ACGT]{12}")  # of a cell
FEWEST_STEPS = 6  # fewer values may rise evenly by chance
STEP_TOLERANCE = 1e-3  # rounded times rise only about evenly


def observed(table: Table, decisions: Decisions) -> tuple[Draft, Nodes]:
    """The rows as nodes, with what the columns other than features say of them."""
    across = table.keys[0] in FEATURES or all(map(_BARCODE.match, table.names[-2:]))
    if across and not decisions.offer("shape", SHAPES):
        doubt = "its observations may be the columns, as in a table of genes by cells"
        raise decisions.ask("shape", doubt, SHAPES[::-1])
    if transposed := is_transposed(decisions):
        table = _turned(table, decisions)
    options = NODE_ROLES if transposed else (*NODE_ROLES, *LISTED_ROLES)
    roles = Roles(table, decisions, options, main=not transposed)
    column = row_ids(roles)
    ids = numbered(len(table), 1) if column is None else whole_numbers(table.column(column))
    nodes = described(roles, ids, np.arange(len(table)), features=True)
    features = feature_columns(roles)
    names = [roles.names[j] for j in features]
    listed = ", ".join(f"{name:.30}" for name in names[:8])
    decisions.notes.append(f"Features: {listed}{', ...' if len(features) > 8 else '.'}")
    points = numbers(table, features, "value", decisions, None)
    return point_draft(points, ids, names, column is not None, decisions), nodes


def is_transposed(decisions: Decisions) -> bool:
    """Whether the observations are the columns, as in a table of genes by cells."""
    if (shape := decisions.offer("shape", SHAPES)) == "long":
        raise decisions.refuse("shape", "observations have a row or a column each")
    return decisions.settle("shape", shape or "wide") == "transposed"


def _turned(table: Table, decisions: Decisions) -> Table:
    """The table with a row for each of its columns of numbers, headed by its old rows' names."""
    roles = Roles(table, decisions, ("data_columns", "ignored_columns"))
    columns = feature_columns(roles)
    naming = [j for j in roles.free() if table.cells[:, j].all()][:1]
    turned = table.columns([*(naming or columns[:1]), *columns]).transposed()
    return turned if naming else replace(turned, header=("id", *numbered(len(table), 1)))


def feature_columns(roles: Roles) -> list[int]:
    """The columns of numbers that measure something, which ids and counts of steps do not."""
    table, numeric = roles.table, numeric_columns(roles.table)
    places = [j for axis in ("x_column", "y_column") if (j := roles.column.get(axis)) is not None]
    skipped = {*roles.index, *roles.named(IDS)}
    likely = [j for j in roles.free() if numeric[j] and j not in skipped]
    counting = [j for j in likely[:GLANCE_COLUMNS] if len(likely) > 2 and _counts_steps(roles, j)]
    if steps := counting[:1]:
        roles.decisions.notes.append(f"Left out, as it counts steps: {table.title(steps[0])}.")
    if not (features := roles.take_data({*likely, *places} - {*steps})):
        raise roles.decisions.refuse("kind", "it has no columns of numbers to compare its rows by")
    roles.recorded |= {roles.names[j]: axis for axis, j in roles.column.items() if j in places}
    return features


def _counts_steps(roles: Roles, j: int) -> bool:
    """Whether the column counts steps: it rises evenly, and is whole or is named like a time."""
    values = np.array([number(text, "point") for text in roles.table.sample(j)])
    if len(values) < FEWEST_STEPS or roles.keys[j] in ("x", "y"):
        return False
    # In a log of several runs, the first column starts afresh with each.
    steps = np.diff(values)[(values[1:] != values[0]) | (j > 0)]
    # Such restarts must be rare: at most a fifth of the rows.
    even = 5 * len(steps) > 4 * len(values) - 5 and steps[0] > 0
    even = even and np.allclose(steps, steps[0], rtol=STEP_TOLERANCE)
    return bool(even and (roles.keys[j] in (*CLOCKS, "step") or not (values % 1).any()))


def point_draft(
    points: np.ndarray, ids: Sequence[str], names: Sequence[str], named: bool, decisions: Decisions
) -> Draft:
    """Each row of `points`, (rows, features), joined to its nearest. `names` are the features'."""
    n = len(points)
    if n < 2 or not points.size or not np.isfinite(points).all():
        raise InputError("observations need two rows or more, of finite numbers.")
    k = neighbour_count(n, decisions)
    standardize = decisions.choose("standardize", YES_NO, "yes") == "yes"
    features = counted(points.shape[1], "standardized feature" if standardize else "feature")

    def weights(size: int) -> sparse.csr_array:
        decisions.notes.append(
            f"Each of {n:,} {line}s was joined to its {k} nearest, by {features}."
        )
        return joined(centred(points, standardize), k, size)

    line = "column" if decisions.resolved.shape == "transposed" else "row"
    meaning = (
        f"{counted(n, 'observation')}: each {line} is joined to its {k} nearest, by {features}"
    )
    kept = Features(names, sparse.csr_array(points), neighbours=k, standardized=standardize)
    return Draft(ids, weights, lambda: meaning, named, features=kept)


def neighbour_count(n: int, decisions: Decisions, usual: int = NEIGHBOURS) -> int:
    """How many neighbours each of n nodes is joined to: as the user chose, or else `usual`."""
    limits.require_within(n, limits.NODES, "nodes")
    choices = [*dict.fromkeys(min(k, n - 1) for k in NEIGHBOUR_CHOICES)]
    k = min(decisions.offer("neighbours", choices) or usual, n - 1)
    limits.require_within(n * k, limits.EDGES, "edges", "neighbours")
    return decisions.settle("neighbours", k)
