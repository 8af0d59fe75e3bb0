"""Multislice graphs: a copy of each node in every layer where it has an edge."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
from scipy import sparse

from ... import limits
from ...errors import InputError
from ..contents import Edges
from ..numerals import number
from ..options import Decisions, counted
from .edges import undirected

COUPLING_SHARE = 0.05  # of all weight, at the default eps: weak enough for layers to stay distinct
DATE_FORMATS = (
    "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%m/%Y",
    "%b", "%B", "%b %Y", "%B %Y", "%b-%y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y",
    "%b %d, %Y", "%B %d, %Y",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Slices:
    within: sparse.csr_array
    between: sparse.csr_array
    nodes: np.ndarray  # which node each copy is of
    layers: list[str]  # the layer of each copy
    default_eps: float


def sliced(edges: Edges, names: Sequence[str], codes: np.ndarray, decisions: Decisions) -> Slices:
    """H holds each layer's edges, and N joins a node's copies with weight 1."""
    coupling = decisions.choose("layer_coupling", ("all", "adjacent"), "all")
    order, n = natural_order(names), len(edges.ids)
    offset = np.argsort(order)[codes] * n
    ends = np.concatenate([offset + edges.sources, offset + edges.targets])
    copies, position = np.unique(ends, return_inverse=True)
    limits.require_within(len(copies), limits.NODES, "copies of nodes", "layer_column")
    layer, node = np.divmod(copies, n)
    sources, targets = position.reshape(2, -1)
    size = len(copies)
    within = undirected(replace(edges, sources=sources, targets=targets), size, decisions)
    if coupling == "all":
        counts = np.bincount(node)
        pairs = (counts * (counts - 1) // 2).sum()
        limits.require_within(pairs, limits.EDGES, "edges between layers", "layer_coupling")
        copy_of = sparse.csr_array((np.ones(size), (np.arange(size), node)))
        between = copy_of @ copy_of.T - sparse.eye_array(size)
    else:
        earlier = np.flatnonzero(np.isin(copies + n, copies))
        later = np.searchsorted(copies, copies[earlier] + n)
        between = sparse.csr_array((np.ones(len(later)), (earlier, later)), (size, size))
        between = between + between.T
    eps = min(COUPLING_SHARE * within.sum() / max(between.sum(), 1), np.median(within.data) / 10)
    joined = "all pairs of" if coupling == "all" else "adjacent"
    decisions.notes.append(
        f"{counted(n, 'node')} in {counted(len(names), 'layer')}; "
        f"eps joins a node's copies in {joined} layers."
    )
    return Slices(within, between, node, [names[order[k]] for k in layer], float(f"{eps:.0e}"))


def natural_order(names: Sequence[str]) -> list[int]:
    """The positions of the names, sorted as numbers, as dates, or with t2 before t10.

    >>> natural_order(["t10", "t2", "t1"]), natural_order(["Mar", "Jan", "Feb"])
    ([2, 1, 0], [1, 2, 0])
    """

    def by(values: Sequence) -> tuple[int, ...]:
        return tuple(sorted(range(len(names)), key=values.__getitem__))

    for mark in ("point", "comma"):
        if not np.isnan(values := [number(name, mark) for name in names]).any():
            return list(by(values))
    orders = set()
    for pattern in DATE_FORMATS:
        with suppress(ValueError):
            orders.add(by([datetime.strptime(name, pattern) for name in names]))
    if len(orders) > 1:
        raise InputError(
            f"layers such as {names[0]} may have the day or the month first. "
            "Write dates as 2024-01-31."
        )
    if orders:
        return list(orders.pop())
    return list(by([re.sub(r"\d+", lambda n: n[0].zfill(20), name.casefold()) for name in names]))
