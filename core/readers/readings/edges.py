"""Edges as a file lists them, and the undirected weights that they stand for."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from ... import limits
from ...errors import InputError
from ...graph import SYMMETRY_TOLERANCE
from ..contents import Edges
from ..headings import same_names
from ..numerals import MISSING, checked_weights, is_numeric
from ..options import Decisions, counted
from ..table import Table
from .margins import is_index

_WHOLE = re.compile(r"-?(0|[1-9]\d{0,14})(\.0+|\.\d+e\+\d\d|[eE]\+0\d)?", re.ASCII)


def whole_numbers(ids: list[str]) -> list[str]:
    """Undo the 1.0 or 1.000e+00 of programs that hold ids as floats. Other ids stay as they are."""
    joined = "".join(ids)
    if ("." in joined or "+" in joined) and all(map(_WHOLE.fullmatch, ids)):
        values = list(map(float, ids))
        if all(value.is_integer() for value in values):
            return [str(int(value)) for value in values]
    return ids


def listed_edges(
    table: Table,
    roles: tuple[int, int, int | None, int | None],
    decisions: Decisions,
    declared: Sequence[str] = (),
) -> Edges:
    """Nodes come as `declared`, or in numerical order, or else as they first appear."""
    import pandas as pd

    source, target, weight, layer = roles
    table.require_filled(source, "source")
    table.require_filled(target, "target")
    ends, codes = pd.factorize(table.cells[:, [source, target]].ravel())
    limits.require_within(len(codes), limits.NODES, "nodes")
    ids = table.texts[codes].tolist()
    if declared or (respelled := whole_numbers(ids)) is not ids:
        spelled = np.array([*declared, *ids] if declared else respelled, dtype=object)
        position, distinct = pd.factorize(spelled)
        ends, ids = position[len(declared) :][ends], distinct.tolist()
    if not declared and "".join(ids).isdecimal() and max(map(len, ids)) < 19:
        order = np.argsort(np.fromiter(map(int, ids), np.int64, len(ids)), kind="stable")
        ends, ids = np.argsort(order)[ends], np.array(ids, dtype=object)[order].tolist()
    if not declared:
        _note_doubtful_ids(ids, decisions)
    weights = layers = None
    if weight is not None:
        weights = checked_weights(table, [weight], decisions, 1.0 if declared else None)[:, 0]
    if layer is not None:
        table.require_filled(layer, "layer")
        position, codes = pd.factorize(table.cells[:, layer])
        merged, names = pd.factorize(np.array(whole_numbers(list(table.texts[codes])), object))
        layers = names.tolist(), merged[position]
    return Edges(ids, ends[0::2], ends[1::2], weights, layers)


def _note_doubtful_ids(ids: Sequence[str], decisions: Decisions) -> None:
    """Ids stay as they are typed, even those that look like slips."""
    if "".join(ids).isdecimal():
        return
    spelling: dict[str, str] = {}
    for name in ids:
        if (other := spelling.setdefault(name.lower(), name)) != name:
            decisions.notes.append(f"{other!r:.40} and {name!r:.40} were read as two nodes.")
            break
    for name in sorted(MISSING & spelling.keys()):
        decisions.notes.append(f"{spelling[name]!r} was read as a node, not as a missing value.")
    if rounded := re.search(r"\d[.,]\d{1,5}E\+[1-9]\d", " ".join(ids)):
        decisions.notes.append(f"A spreadsheet may have rounded ids such as {rounded[0]} together.")


def tabulated_edges(table: Table, decisions: Decisions) -> Edges:
    """The entries of an adjacency matrix. Rows and columns are matched by name, if named."""
    n = len(table)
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
    for names in filter(None, (rows, columns)):
        if len(set(names)) < len(names) or "" in names:
            raise InputError("each row and column of a matrix needs a name of its own.")
    if table.separator == " " and table.cells[:, -1].any() and not table.cells[:, -1].all():
        lengths = np.count_nonzero(table.cells, axis=1)
        if (np.diff(lengths) != 1).any():  # only a lower triangle may have short lines
            table.require_filled(-1, "last entry")
    if table.width - labelled == n:  # R and pandas often have NA on the diagonal
        diagonal, cells = (np.arange(n), np.arange(n) + labelled), table.cells.copy()
        cells[diagonal] *= [text.lower() not in MISSING for text in table.texts[cells[diagonal]]]
        table = replace(table, cells=cells)
    weights = checked_weights(table, range(int(labelled), table.width), decisions, 0.0)
    i, j = np.nonzero(weights)
    if rows is None:
        return Edges([str(k + 1) for k in range(n)], i, j, weights[i, j], named=False)
    index = {name: k for k, name in enumerate(dict.fromkeys([*rows, *(columns or ())]))}
    return Edges(list(index), i, np.array([index[c] for c in columns or rows])[j], weights[i, j])


def undirected(edges: Edges, n: int, decisions: Decisions) -> sparse.csr_array:
    """Symmetric weights, shape (n, n), with a note on each thing done to get them.

    Unweighted repeats merge. A symmetric weighted list is taken as given; otherwise directions add.
    """
    limits.require_within(len(edges.sources), 2 * limits.EDGES, "matrix entries")
    note = decisions.notes.append
    i, j = edges.sources.astype(np.int32), edges.targets.astype(np.int32)
    weights = np.ones(len(i)) if edges.weights is None else edges.weights
    if zeros := int((weights == 0).sum()):
        note(f"{counted(zeros, 'edge')} of weight zero: left out.")
    is_loop, positive = i == j, weights > 0
    loops = np.bincount(i[is_loop], weights[is_loop], n)
    if edges.weights is None:
        i, j, loops = np.minimum(i, j), np.maximum(i, j), np.sign(loops)
    kept = positive & ~is_loop
    matrix = sparse.csr_array((weights[kept], (i[kept], j[kept])), (n, n))
    if not np.isfinite(matrix.data.max(initial=0) * 4.0) or not np.isfinite(loops).all():
        raise InputError("its weights are too large to add up. Scale them down.")
    repeats = np.count_nonzero(positive) - matrix.nnz - np.count_nonzero(loops)
    if edges.weights is None:
        matrix.data[:] = 1
        if repeats:
            merged = counted(repeats, "repeated edge", "was", "were")
            note(f"{merged} merged; without weights, direction is ignored.")
        matrix = matrix + matrix.T
    else:
        if repeats:
            note(f"{counted(repeats, 'repeated edge', 'was', 'were')} merged by adding weights.")
        matrix = _both_directions(matrix, decisions)
    if count := int((loops > 0).sum()):
        keep = decisions.choose("self_loops", ("keep", "drop"), "keep") == "keep"
        note(f"{counted(count, 'self-loop', 'was', 'were')} {'kept' if keep else 'dropped'}.")
        matrix = matrix + sparse.diags_array(loops * keep)
    if not matrix.count_nonzero():
        raise InputError("the file has no edges.")
    return sparse.csr_array(matrix)


def _both_directions(matrix: sparse.csr_array, decisions: Decisions) -> sparse.csr_array:
    reverse = matrix.T.tocsr()
    total = matrix + reverse
    two_way = matrix.nnz - total.nnz // 2
    if not two_way:
        return total
    if total.nnz == matrix.nnz and np.allclose(matrix.data, reverse.data, SYMMETRY_TOLERANCE, 0):
        decisions.notes.append("Both directions have the same weights, which were taken as given.")
        return total / 2
    pairs = counted(two_way, "pair", "has", "have")
    decisions.notes.append(
        f"The graph is directed, and the two directions were added ({pairs} both)."
    )
    return total
