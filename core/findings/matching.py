"""Matching the vectors of one spectrum with those of another, by their overlap."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arguments import checked_whole
from ..errors import InputError
from ..freezing import FrozenArrays
from ..spectral.eigenpairs import Spectrum, require_spectrum_or_preview
from ..spectral.overlaps import cosines_between, overlaps_between
from ..tables import comparison_table, data_frame

if TYPE_CHECKING:
    import pandas as pd

# A vector is compared only if it has this share of the mass that an evenly spread one would have on
# the shared nodes. With less, only its tail lies there.
LEAST_SHARED_MASS = 0.1
SAME_VECTOR = 0.5  # above this overlap, no other rank can match as well
TIE_BREAK = 1e-9  # the ranks of an eigenspace tie, so their own overlaps decide with this weight


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(FrozenArrays):
    """Each rank of one spectrum beside the rank of another that is most like it.

    `compare` returns it. All arrays are read-only.

    Attributes
    ----------
    a, b
        The two spectra.
    matched_rank
        For each rank of `a`, the rank of `b` that it overlaps most.
    overlap
        For each rank of `a`, that overlap, from 0 to 1. Above 0.5, no other rank matches as well.
        If the eigenvalue in `b` is repeated, it is the overlap with the whole eigenspace.
    sign
        For each rank of `a`, 1 or -1: the factor that makes the matched vector point the same way.
    nodes
        Shape (2, shared): the indices in `a` and in `b` of the nodes whose ids both graphs have.

    Examples
    --------
    >>> import eigenlens as el
    >>> graph = el.load("twolevel")
    >>> el.compare(el.spectrum(graph, 9, eps=0.1), el.spectrum(graph, 9, eps=0.11))
    <Comparison: 10 of 10 ranks match, on 500 shared nodes>
    """

    a: Spectrum
    b: Spectrum
    matched_rank: np.ndarray
    overlap: np.ndarray
    sign: np.ndarray
    nodes: np.ndarray

    def on_a(self, rank: int) -> np.ndarray:
        """The vector of `b` that matches a rank of `a`, laid out to be drawn beside it.

        Parameters
        ----------
        rank
            A rank of `a`.

        Returns
        -------
        numpy.ndarray
            An entry for each node of `a`, with the matching sign. It is 0 on nodes that `b` lacks.

        Examples
        --------
        >>> import eigenlens as el
        >>> result = el.spectrum(el.load("karate"), k=3)
        >>> bool((el.compare(result, result).on_a(2) == result.vectors[:, 2]).all())
        True
        """
        rank = checked_whole(rank, "rank", 0, len(self.overlap) - 1)
        vector = np.zeros(self.a.graph.n)
        vector[self.nodes[0]] = (
            self.sign[rank] * self.b.vectors[self.nodes[1], self.matched_rank[rank]]
        )
        return vector

    @property
    def nbytes(self) -> int:
        """About how much memory the result holds, apart from the two spectra."""
        return self.nodes.nbytes + 3 * self.overlap.nbytes

    def to_frame(self) -> "pd.DataFrame":
        """A pandas table with a row for each rank of `a`, beside its match."""
        return data_frame(comparison_table(self))

    def __repr__(self) -> str:
        kept = np.count_nonzero(self.overlap >= SAME_VECTOR)
        shared = self.nodes.shape[1]
        return (
            f"<Comparison: {kept} of {len(self.overlap)} ranks match, on {shared:,} shared nodes>"
        )


def compare(a: Spectrum, b: Spectrum) -> Comparison:
    """Match each rank of one spectrum with the rank of another that is most like it.

    The spectra may differ in coupling, operator or data. Nodes are matched by id, and those that
    only one graph has are left out. Likeness is the overlap that `b.overlaps` measures.

    Parameters
    ----------
    a
        The spectrum whose ranks are to be matched.
    b
        The spectrum in which the matches are sought.

    Returns
    -------
    Comparison
        For each rank of `a`, its `matched_rank` in `b` and their `overlap`.

    Examples
    --------
    As the coupling grows, the vector of rank 5 moves to rank 4.

    >>> import eigenlens as el
    >>> graph = el.load("twolevel")
    >>> weak, strong = (el.spectrum(graph, 12, eps) for eps in (1, 2.6))
    >>> int(el.compare(weak, strong).matched_rank[5])
    4
    """
    require_spectrum_or_preview(a)
    require_spectrum_or_preview(b)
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
    return Comparison(a, b, matched, overlap, sign, nodes)


def _on(result: Spectrum, nodes: np.ndarray) -> np.ndarray:
    """The vectors' entries on some nodes. A vector that hardly reaches them is set to zero."""
    vectors = result.vectors[nodes]
    mass = np.einsum("ij,ij->j", vectors, vectors)
    reaches = mass >= LEAST_SHARED_MASS * len(nodes) / result.graph.n
    return vectors * reaches


def follow(vector: np.ndarray, after: Spectrum, rank: int | None = None) -> tuple[int, float]:
    """Where `vector` went: its rank in `after`, and its cosine with that rank's vector.

    The cosine's square is their overlap. If it is negative, the rank's vector must be flipped to
    continue this one. Unless a `rank` is given, the rank with the largest overlap is taken.
    """
    first = 0 if rank is None else min(rank, len(after.values) - 1)
    candidates = after.vectors if rank is None else after.vectors[:, [first]]
    cosines = cosines_between(vector[:, None], candidates, after.metric)[0]
    best = int(np.abs(cosines).argmax())
    return first + best, float(cosines[best])
