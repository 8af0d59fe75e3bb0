"""Edges as a file lists them, and the undirected weights that they stand for."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from ... import limits
from ...counting import counted
from ...errors import InputError
from ...graph import SYMMETRY_TOLERANCE
from ..contents import Edges
from ..numerals import MISSING, NEGATIVES, checked_weights
from ..options import Decisions
from ..table import Table
from .draft import Draft
from .layers import copied
from .roles import EdgeColumns

STRONGEST_CHOICES = (3, 5, 10, 20, 50)
SINGLE_PRECISION = 1e-6
_WHOLE = re.compile(r"-?(0|[1-9]\d{0,14})(\.0+|\.\d+e\+\d\d|[eE]\+0\d)?", re.ASCII)


def whole_numbers(ids: list[str]) -> list[str]:
    """Undo the 1.0 or 1.000e+00 of programs that hold ids as floats. Other ids stay as they are."""
    joined = "".join(ids)
    if ("." in joined or "+" in joined) and all(map(_WHOLE.fullmatch, ids)):
        values = list(map(float, ids))
        if all(value.is_integer() for value in values):
            return [str(int(value)) for value in values]
    return ids


def coded(table: Table, j: int, what: str) -> tuple[list[str], np.ndarray]:
    """A column's distinct values in order of appearance, and each row's position among them."""
    import pandas as pd

    table.require_filled(j, what)
    position, codes = pd.factorize(table.cells[:, j])
    merged, names = pd.factorize(np.array(whole_numbers(list(table.texts[codes])), object))
    return names.tolist(), merged[position]


def listed_edges(
    table: Table, columns: EdgeColumns, decisions: Decisions, declared: Sequence[str] = ()
) -> Edges:
    """The edges in a table's columns.

    The nodes come in the order of `declared`, which a graph format lists. Without that, whole
    numbers come in numerical order, and other ids in the order in which they first appear.
    """
    import pandas as pd

    table.require_filled(columns.source, "source")
    table.require_filled(columns.target, "target")
    ends, codes = pd.factorize(table.cells[:, [columns.source, columns.target]].ravel())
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
        note_doubtful_ids(ids, decisions)
    weights = None
    if columns.weight is not None:
        empty = 1.0 if declared else None
        weights = checked_weights(table, [columns.weight], decisions, empty)[:, 0]
    layers = None if columns.layer is None else coded(table, columns.layer, "layer")
    return Edges(ids, ends[0::2], ends[1::2], weights, layers)


def neighbour_lists(table: Table, decisions: Decisions) -> Draft:
    """An adjacency list: each row's first node is joined to all the others in that row."""
    import pandas as pd

    table.require_filled(0, "node")
    rows, columns = np.nonzero(table.cells)
    position, codes = pd.factorize(table.cells[rows, columns])
    first = columns == 0
    edges = Edges(table.texts[codes].tolist(), position[first][rows[~first]], position[~first])
    return edge_draft(edges, "each row joins its first node to all the others", decisions)


def edge_draft(edges: Edges, meaning: str, decisions: Decisions) -> Draft:
    """The draft of a list of edges. With layers, a node has a copy in each where it has an edge."""
    if not len(edges.sources):
        raise InputError("the file has no edges.")
    copies, size = None, counted(len(edges.ids), "node")
    if edges.weights is not None:
        decisions.offer("strongest", STRONGEST_CHOICES)
    if edges.layers is not None:
        names, layers = edges.layers
        copies, ends = copied(
            np.concatenate([edges.sources, edges.targets]), names, np.tile(layers, 2)
        )
        edges = replace(edges, sources=ends[: len(layers)], targets=ends[len(layers) :])

    def describe() -> str:
        unrecorded = Decisions(decisions.resolved)
        kept = undirected(edges, len(copies.nodes if copies else edges.ids), unrecorded)
        if copies is not None:
            return f"{size} in {counted(len(copies.names), 'layer')}: {meaning}"
        return f"{size} and {counted(sparse.triu(kept, 1).nnz, 'pair')}: {meaning}"

    if signed := decisions.keeps_signs():
        decisions.choose("negatives", NEGATIVES, "keep")
        decisions.notes.append("The signs and the diagonal are kept, and solved as they are.")
    return Draft(
        edges.ids,
        lambda n: undirected(edges, n, decisions),
        describe,
        edges.named,
        copies,
        signed=signed,
    )


def note_doubtful_ids(ids: Sequence[str], decisions: Decisions) -> None:
    """Add notes about ids that look like slips, such as Ann beside ann. The ids are not changed."""
    if "".join(ids).isdecimal():
        return
    spelling: dict[str, str] = {}
    for name in ids:
        if (other := spelling.setdefault(name.lower().removesuffix(".") or name, name)) != name:
            decisions.notes.append(f"{other!r:.40} and {name!r:.40} were read as two nodes.")
            break
    for name in sorted(MISSING & spelling.keys()):
        decisions.notes.append(f"{spelling[name]!r} was read as a node, not as a missing value.")
    if rounded := re.search(r"\d[.,]\d{1,5}E\+[1-9]\d", " ".join(ids)):
        decisions.notes.append(f"A spreadsheet may have rounded ids such as {rounded[0]} together.")


def undirected(edges: Edges, n: int, decisions: Decisions) -> sparse.csr_array:
    """Symmetric weights, shape (n, n), with a note on each thing done to get them.

    Unweighted repeats merge. A symmetric weighted list is taken as given; otherwise directions add.
    """
    limits.require_within(len(edges.sources), 2 * limits.EDGES, "matrix entries")
    note = decisions.notes.append
    i, j = edges.sources.astype(np.int32), edges.targets.astype(np.int32)
    weights = np.ones(len(i)) if edges.weights is None else edges.weights
    if (zeros := int((weights == 0).sum())) and "negatives" not in decisions.values:
        note(f"{counted(zeros, 'edge')} of weight zero: left out.")
    is_loop, present = i == j, weights != 0
    loops = np.bincount(i[is_loop], weights[is_loop], n)
    if edges.weights is None:
        i, j, loops = np.minimum(i, j), np.maximum(i, j), np.sign(loops)
    kept = present & ~is_loop
    matrix = sparse.csr_array((weights[kept], (i[kept], j[kept])), (n, n))
    if not np.isfinite(np.abs(matrix.data).max(initial=0) * 4.0) or not np.isfinite(loops).all():
        raise InputError("its weights are too large to add up. Scale them down.")
    repeats = np.count_nonzero(present) - matrix.nnz - np.count_nonzero(loops)
    if edges.weights is None:
        matrix.data[:] = 1
        if repeats:
            merged = counted(repeats, "repeated edge", "was", "were")
            note(f"{merged} merged; without weights, direction is ignored.")
        matrix = matrix + matrix.T
    else:
        if repeats and decisions.resolved.kind != "contacts":
            note(f"{counted(repeats, 'repeated edge', 'was', 'were')} merged by adding weights.")
        matrix = _both_directions(matrix, decisions)
    if k := decisions.given.strongest:
        matrix = sparse.csr_array(matrix.multiply(_strongest(abs(sparse.csr_array(matrix)), k) > 0))
        note(f"An edge was kept if it is among the {k} strongest of either of its nodes.")
    if count := int(np.count_nonzero(loops)):
        keep = decisions.choose("self_loops", ("keep", "drop"), "keep") == "keep"
        if not (keep and decisions.keeps_signs()):
            note(f"{counted(count, 'self-loop', 'was', 'were')} {'kept' if keep else 'dropped'}.")
        matrix = matrix + sparse.diags_array(loops * keep)
    if not matrix.count_nonzero():
        raise InputError("the file has no edges.")
    return sparse.csr_array(matrix)


def _strongest(matrix: sparse.csr_array, k: int) -> sparse.csr_array:
    """Only the edges among either end's k strongest. All that equal the k-th strongest stay."""
    lengths = np.diff(matrix.indptr)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    falling = matrix.data[np.lexsort((-matrix.data, rows))]
    least = falling[matrix.indptr[rows] + np.minimum(lengths[rows], k) - 1]
    matrix.data = np.where(matrix.data >= least, matrix.data, 0)
    return matrix.maximum(matrix.T)


def _both_directions(matrix: sparse.csr_array, decisions: Decisions) -> sparse.csr_array:
    """The matrix made symmetric: as it is if both directions agree, or else with them added."""
    reverse = matrix.T.tocsr()
    total = matrix + reverse
    two_way = (
        matrix.nnz - (abs(matrix) + abs(reverse) if decisions.keeps_signs() else total).nnz // 2
    )
    if not two_way:
        return total
    if decisions.keeps_signs():
        # Entries near zero have lost digits to cancellation, so the tolerance is set by the
        # largest.
        if abs(matrix - reverse).max() <= SINGLE_PRECISION * abs(matrix).max():
            return total / 2
        if decisions.resolved.kind == "matrix":
            fault = "it is not symmetric, so it cannot be solved as it is. Give (A + A.T) / 2."
            raise InputError(fault, "negatives")
    if total.nnz == matrix.nnz and np.allclose(matrix.data, reverse.data, SYMMETRY_TOLERANCE, 0):
        decisions.notes.append("Both directions have the same weights, which were taken as given.")
        return total / 2
    pairs = counted(two_way, "pair", "has", "have")
    decisions.notes.append(
        f"The graph is directed, and the two directions were added ({pairs} both)."
    )
    return total
