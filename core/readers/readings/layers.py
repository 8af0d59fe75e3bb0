"""Multislice graphs: a copy of each node in every layer where it has an edge."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from scipy import sparse

from ... import limits
from ...errors import InputError
from ..numerals import number
from ..options import AUTO, NONE, Decisions

# At the default eps, the edges between layers have at most about this share of the weight within.
COUPLING_SHARE = 0.05
DATE_FORMATS = (
    "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%m/%Y",
    "%b", "%B", "%b %Y", "%B %Y", "%b-%y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y",
    "%b %d, %Y", "%B %d, %Y",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Copies:
    """Copy k is of the node `nodes[k]`, in the layer `names[layers[k]]`. They come by layer."""

    nodes: np.ndarray
    layers: np.ndarray
    names: Sequence[str]


def copied(
    nodes: np.ndarray, names: Sequence[str], layers: np.ndarray
) -> tuple[Copies, np.ndarray]:
    """The copies of nodes in layers, and the copy that each pair `(nodes[k], layers[k])` means."""
    import pandas as pd

    order, n = natural_order(names), int(nodes.max()) + 1
    position, copies = pd.factorize(np.argsort(order)[layers] * n + nodes, sort=True)
    limits.require_within(len(copies), limits.NODES, "copies of nodes", "layer_column")
    return Copies(copies % n, copies // n, [names[k] for k in order]), position


def choose_coupling(copies: Copies, decisions: Decisions) -> None:
    """Decide which copies N joins. Joining all pairs of layers may need too many edges."""
    counts = np.bincount(copies.nodes)
    pairs = int((counts * (counts - 1) // 2).sum())
    coupling = decisions.choose("layer_coupling", ("all", "adjacent"), "all")
    if coupling == "all" and pairs > limits.BUILT_EDGES:
        wider = ", or a larger layer_width" * (decisions.resolved.layer_width not in (AUTO, NONE))
        doubt = (
            f"joining all pairs of its {len(copies.names):,} layers needs {pairs:,} edges; the "
            f"limit is {limits.BUILT_EDGES:,}. It needs fewer with adjacent layers{wider}"
        )
        raise decisions.ask("layer_coupling", doubt, ["adjacent"])


def joined_copies(nodes: np.ndarray, layers: np.ndarray, adjacent: bool) -> sparse.csr_array:
    """N: weight 1 between all copies of a node, or those in layers numbered one apart."""
    size = len(nodes)
    if adjacent:
        order = np.lexsort((layers, nodes))
        steps = (np.diff(nodes[order]) == 0) & (np.diff(layers[order]) == 1)
        ends = order[:-1][steps], order[1:][steps]
        forward = sparse.csr_array((np.ones(len(ends[0])), ends), (size, size))
        return forward + forward.T
    copy_of = sparse.csr_array((np.ones(size), (np.arange(size), nodes)))
    return copy_of @ copy_of.T - sparse.eye_array(size)


def weak_coupling(within: sparse.csr_array, between: sparse.csr_array) -> float:
    """A default eps, rounded to one digit, that is weak enough for the layers to stay distinct."""
    eps = min(COUPLING_SHARE * within.sum() / max(between.sum(), 1), np.median(within.data) / 10)
    return float(f"{eps:.0e}")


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
