"""Which vector of another spectrum is this one: at the next coupling, or on other data."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError
from ..lazy import frozen
from ..spectral.eigenpairs import Spectrum
from ..spectral.overlaps import cosines_between, overlaps_between
from ..tables import comparison_table, data_frame

if TYPE_CHECKING:
    import pandas as pd

# Of what an even vector has on the shared nodes. With less, only a vector's tail is left there.
LEAST_SHARED_MASS = 0.1
SAME_VECTOR = 0.5  # above this overlap, no other rank can match as well
TIE_BREAK = 1e-9  # the ranks of an eigenspace tie, so their own overlaps decide with this weight


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Spectrum `a` against `b`. The first three arrays have an entry for each rank of `a`."""

    a: Spectrum
    b: Spectrum
    matched_rank: np.ndarray  # the rank of `b` that is most like it
    overlap: np.ndarray  # their squared cosine on the shared nodes; with a whole eigenspace
    sign: np.ndarray  # 1 or -1: what turns the matched vector the same way
    nodes: np.ndarray  # (2, shared): the shared nodes' indices in `a` and in `b`

    def on_a(self, rank: int) -> np.ndarray:
        """The vector of `b` that matches a rank, signed alike, on the nodes of `a`; shape (n,)."""
        vector = np.zeros(self.a.graph.n)
        vector[self.nodes[0]] = (
            self.sign[rank] * self.b.vectors[self.nodes[1], self.matched_rank[rank]]
        )
        return vector

    @property
    def nbytes(self) -> int:
        return self.nodes.nbytes + 3 * self.overlap.nbytes

    def to_frame(self) -> "pd.DataFrame":
        """A row for each rank of `a`, beside its match."""
        return data_frame(comparison_table(self))

    def __repr__(self) -> str:
        kept = np.count_nonzero(self.overlap >= SAME_VECTOR)
        shared = self.nodes.shape[1]
        return (
            f"<Comparison: {kept} of {len(self.overlap)} ranks match, on {shared:,} shared nodes>"
        )


def compare(a: Spectrum, b: Spectrum) -> Comparison:
    """Match each rank of `a` with one of `b`. Nodes are matched by id; the others are left out.

    >>> from eigenlens.core import load, spectrum
    >>> graph = load("twolevel")
    >>> int(compare(spectrum(graph, 12, eps=1), spectrum(graph, 12, eps=2.6)).matched_rank[5])
    4
    """
    place = {name: node for node, name in enumerate(b.graph.ids)}
    pairs = [(node, place[name]) for node, name in enumerate(a.graph.ids) if name in place]
    if len(pairs) < 2:
        ids = f"{a.graph.ids[0]!r:.30} and {b.graph.ids[0]!r:.30}"
        raise InputError(f"The two graphs share too few node ids to compare; they look like {ids}.")
    nodes = np.array(pairs).T
    # A node without edges has no weight in the walk's metric, so there it is not shared.
    own, theirs = nodes[:, b.metric[nodes[1]] > 0]
    first, second, metric = _on(a, own), _on(b, theirs), b.metric[theirs]
    cosines = cosines_between(first, second, metric)
    overlaps = overlaps_between(first, second, metric, b.eigenspace)
    ranks, matched = np.arange(len(cosines)), (overlaps + TIE_BREAK * cosines**2).argmax(axis=1)
    overlap, sign = overlaps[ranks, matched], np.where(cosines[ranks, matched] < 0, -1, 1)
    return Comparison(a, b, *map(frozen, (matched, overlap, sign, nodes)))


def _on(result: Spectrum, nodes: np.ndarray) -> np.ndarray:
    """The vectors' entries on some nodes. A vector that hardly reaches them is set to zero."""
    vectors = result.vectors[nodes]
    mass = np.einsum("ij,ij->j", vectors, vectors)
    reaches = mass >= LEAST_SHARED_MASS * len(nodes) / result.graph.n
    return vectors * reaches


def follow(vector: np.ndarray, after: Spectrum, rank: int | None = None) -> tuple[int, float]:
    """Where a unit `vector` went: its rank in `after`, and its cosine with that rank's vector.

    A negative cosine means that the other sign continues it. Without a `rank`, the rank is that of
    the largest overlap.
    """
    cosines = cosines_between(vector[:, None], after.vectors, after.metric)[0]
    rank = int(np.abs(cosines).argmax()) if rank is None else min(rank, len(cosines) - 1)
    return rank, float(cosines[rank])
