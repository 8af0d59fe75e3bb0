"""A band of eigenvectors, turned to its most localized basis.

Eigenvectors with close eigenvalues are mixtures of localized pieces. The band's orthonormal vectors
U are rotated to `U R` with the largest total IPR: a start from pivoted QR (Damle, Minden and Ying,
2019), then quartimax steps, each one small SVD. No groups are used.

Modes are not eigenvectors, and any wide band can be rotated into something local. A mode's
`spread` in eigenvalue says how far it is from being one.
"""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from ..errors import InputError
from ..lazy import cached_property, frozen
from ..solvers.threads import one_thread_pool
from ..spectral.clustering import quartimax
from ..spectral.eigengaps import widest_gap
from ..spectral.eigenpairs import Spectrum
from ..tables import data_frame, modes_table
from .cells import ranks_before_gap
from .phrases import place, shares_text
from .shapes import shape

if TYPE_CHECKING:
    import pandas as pd

CAVEAT = (
    "Modes are not eigenvectors, and have no verdict: any wide band can be turned into something "
    "local. The less a mode's eigenvalues spread, the more it means."
)
FEWEST_RANKS = 5  # the first gaps are wide in any spectrum, and suggest nothing


@dataclass(frozen=True, eq=False, repr=False)
class Modes:
    """m modes that span what m ranks span.

    Each takes the number of a rank that it draws on heavily: column j is mode `ranks[j]`.
    """

    spectrum: Spectrum
    ranks: np.ndarray  # (m,) ascending
    vectors: np.ndarray  # (n, m), with unit columns whose largest entries are positive
    shares: np.ndarray  # (m, m): how much of `ranks[i]` is mode j. Rows and columns sum to 1.

    @cached_property
    def values(self) -> np.ndarray:
        """Each mode's mean eigenvalue, which is its Rayleigh quotient; shape (m,)."""
        return frozen(self.spectrum.values[self.ranks] @ self.shares)

    @cached_property
    def spread(self) -> np.ndarray:
        """The standard deviation of the eigenvalues in each mode; 0 for an eigenvector."""
        apart = self.spectrum.values[self.ranks, None] - self.values
        return frozen(np.linalg.norm(apart * np.sqrt(self.shares), axis=0))

    @cached_property
    def ipr(self) -> np.ndarray:
        return frozen(np.square(self.vectors**2).sum(axis=0))

    @cached_property
    def strongest(self) -> np.ndarray:
        """Each node's strongest mode, as a column; shape (n,). It is -1 where no mode reaches."""
        return frozen(np.where(self.vectors.any(axis=1), self._squares.argmax(axis=1), -1))

    @cached_property
    def certainty(self) -> np.ndarray:
        """The strongest mode's share of each node's mass in the band, (n,), from 1/m to 1."""
        squares = self._squares
        return frozen(squares.max(axis=1) / np.maximum(squares.sum(axis=1), 1e-300))

    @cached_property
    def in_place(self) -> Spectrum:
        """The spectrum with the modes in place of their ranks, for measuring and drawing them."""
        result = self.spectrum
        values, vectors, repeated = (
            result.values.copy(),
            result.vectors.copy(),
            result.repeated.copy(),
        )
        values[self.ranks], vectors[:, self.ranks], repeated[self.ranks] = (
            self.values,
            self.vectors,
            False,
        )
        return replace(
            result, values=frozen(values), vectors=frozen(vectors), repeated=frozen(repeated)
        )

    def made_of(self, rank: int) -> list[tuple[int, float]]:
        """The modes of a rank in the band, each with its share, largest first."""
        return self._largest(self.shares[self.ranks.tolist().index(rank)])

    def draws_on(self, mode: int) -> list[tuple[int, float]]:
        """The ranks of a mode, each with its share, largest first."""
        return self._largest(self.shares[:, self.ranks.tolist().index(mode)])

    def _largest(self, shares: np.ndarray) -> list[tuple[int, float]]:
        order = np.argsort(-shares, kind="stable")
        return list(zip(self.ranks[order].tolist(), shares[order].tolist(), strict=True))

    @property
    def _squares(self) -> np.ndarray:
        """On one scale for all modes, so that a small place cannot outshout a large one."""
        squares = self.vectors**2
        return squares / np.sqrt(self.ipr)

    @property
    def nbytes(self) -> int:
        return self.vectors.nbytes + self.spectrum.nbytes + self.shares.nbytes

    @property
    def places(self) -> list[str]:
        """Where each mode is, in a few words."""
        return [place(self.spectrum.graph, shape(self.in_place, mode)) for mode in self.ranks]

    @property
    def mixtures(self) -> list[str]:
        """The ranks that each mode draws on, in words."""
        return [shares_text("rank", self.draws_on(mode)) for mode in self.ranks.tolist()]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each mode."""
        return data_frame(modes_table(self))

    def __repr__(self) -> str:
        return f"<Modes: {len(self.ranks)} from ranks {self.ranks[0]} to {self.ranks[-1]}>"


@one_thread_pool()
def unmix(result: Spectrum, ranks: Iterable[int] | None = None) -> Modes:
    """The most localized basis of these ranks; by default, of the band that the gaps suggest.

    >>> from eigenlens.core import load, spectrum
    >>> result = spectrum(load("twolevel", preset="identical"), k=9)
    >>> float((unmix(result, range(5, 10)).ipr / result.ipr[5:]).min().round())
    3.0
    """
    band = np.unique(list(suggested_band(result) if ranks is None else ranks))
    if band.dtype.kind not in "iu" or not 0 <= band[0] <= band[-1] < len(result.values):
        raise InputError(f"Choose a band of ranks from 0 to {len(result.values) - 1}.", "unmix")
    vectors = result.vectors[:, band]
    lengths = np.sqrt(result.metric @ vectors**2)
    rotation = quartimax(vectors * np.sqrt(result.metric)[:, None] / lengths)
    shares = rotation**2
    _, order = min_weight_full_bipartite_matching(sparse.csr_array((2 - shares).round(6)))
    modes = vectors @ (rotation[:, order] / lengths[:, None])
    modes /= np.linalg.norm(modes, axis=0)
    peak = modes[np.abs(modes).argmax(axis=0), np.arange(len(band))]
    return Modes(result, frozen(band), frozen(modes * np.sign(peak)), frozen(shares[:, order]))


def suggested_band(result: Spectrum, rank: int = 0) -> range:
    """The ranks around `rank`, between the gaps that set groups apart.

    Failing those, the widest gap serves or, if that is among the first, all the ranks.
    """
    starts = np.unique(ranks_before_gap(result))[1:].tolist()
    if not starts and (widest := widest_gap(result.values)) >= FEWEST_RANKS:
        starts = [widest]
    ends, at = [0, *starts, len(result.values)], bisect_right(starts, rank)
    return range(ends[at], ends[at + 1])
