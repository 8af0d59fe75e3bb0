"""The columns of a table of observations as nodes, joined by their correlations."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ... import limits
from ...counting import counted
from ...errors import InputError
from ...neighbours import centred
from ..contents import Edges
from ..headings import GROUPS
from ..numerals import NEGATIVES, numbers, treated_negatives
from ..options import Decisions
from ..table import Table
from .draft import Draft
from .edges import STRONGEST_CHOICES, undirected
from .observations import feature_columns
from .roles import Roles


def correlated_columns(table: Table, decisions: Decisions) -> Draft:
    roles = Roles(table, decisions, ("data_columns", "ignored_columns"))
    roles.several["classes"] = roles.named(GROUPS)
    columns = feature_columns(roles)
    require_few_columns(len(columns))
    samples = numbers(table, columns, "value", decisions, None)
    return correlation_draft(samples, [roles.names[j] for j in columns], decisions)


def require_few_columns(count: int) -> None:
    remedy = "Keep fewer columns, or set kind to observations and shape to transposed."
    limits.require_within(count**2 // 2, limits.BUILT_EDGES, "pairs of columns", "kind", remedy)


def correlation_draft(samples: np.ndarray, names: Sequence[str], decisions: Decisions) -> Draft:
    """The columns of `samples`, (observations, columns), joined by their correlations.

    If the signs are kept, the eigenvectors are the loadings of a principal component analysis.
    """
    varied = np.ptp(samples, axis=0) > 0 if len(samples) else np.zeros(len(names), bool)
    if len(samples) < 3 or varied.sum() < 2 or not np.isfinite(samples).all():
        raise InputError("correlations need three rows or more, and two columns that vary.", "kind")
    if constant := [f"{names[j]:.40}" for j in np.flatnonzero(~varied).tolist()]:
        decisions.note_list("Left out, as they never vary", constant)
    samples, ids = samples[:, varied], [names[j] for j in np.flatnonzero(varied).tolist()]
    way = decisions.choose("negatives", NEGATIVES, "keep")
    applied = Decisions(decisions.resolved, choices=decisions.choices, notes=decisions.notes)
    decisions.offer("strongest", STRONGEST_CHOICES)
    scaled = centred(samples, standardize=True)
    matrix = np.clip(scaled.T @ scaled / len(scaled), -1, 1)
    np.fill_diagonal(matrix, 1)
    meaning = f"columns are joined by their correlations over {counted(len(samples), 'row')}"
    decisions.notes.append(f"The {meaning}.")

    def weights(size: int) -> sparse.csr_array:
        kept = sparse.coo_array(treated_negatives(np.triu(matrix), str, applied))
        return undirected(Edges(ids, kept.row, kept.col, kept.data), size, applied)

    return Draft(
        ids,
        weights,
        lambda: f"{counted(len(ids), 'column')}: the {meaning}",
        correlations=matrix,
        samples=samples,
        signed=way == "keep",
    )
