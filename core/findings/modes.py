"""A band of eigenvectors, turned to its most localized basis.

Eigenvectors with close eigenvalues are mixtures of localized pieces. The band's orthonormal vectors
U are rotated to `U R` with the largest total IPR: a start from pivoted QR (Damle, Minden and Ying,
2019) is improved by quartimax steps, each of which is one small SVD. No groups are used.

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

from ..arguments import checked_whole, is_whole
from ..errors import InputError
from ..freezing import FrozenArrays
from ..lazy import cached_property, frozen
from ..solvers.threads import one_thread_pool
from ..spectral.clustering import orthonormal_columns, quartimax
from ..spectral.eigengaps import widest_gap
from ..spectral.eigenpairs import Spectrum, require_spectrum_or_preview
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
FEWEST_RANKS = 5  # a gap before this rank does not end a band: any spectrum has wide ones there
SHARE_DIGITS = 6  # shares that agree this far tie when the modes are numbered


@dataclass(frozen=True, eq=False, repr=False)
class Modes(FrozenArrays):
    """The m most localized vectors that span what m ranks span. `unmix` returns it.

    Each mode is numbered after a rank that it draws on heavily, so column j is mode `ranks[j]`.
    All arrays are read-only.

    Attributes
    ----------
    spectrum
        The spectrum that was unmixed.
    ranks
        The ranks of the band, ascending, shape (m,). They are also the modes' numbers.
    vectors
        The modes, shape (n, m). Each column has length 1, and its largest entry is positive.
    shares
        Shape (m, m): the overlap of rank `ranks[i]` with column j. Rows and columns sum to 1.
    values, spread
        The mean and the standard deviation of the eigenvalues that each mode is made of.
    ipr, places
        How localized each mode is, and where, in words.
    strongest, certainty
        For each node, the column of the mode that it belongs to most, and how clearly it does.

    Examples
    --------
    >>> import eigenlens as el
    >>> result = el.spectrum(el.load("twolevel", preset="identical"), k=9)
    >>> modes = el.unmix(result, range(5, 10))
    >>> modes.vectors.shape, modes.shares.sum(axis=0).round(6).tolist()
    ((500, 5), [1.0, 1.0, 1.0, 1.0, 1.0])
    """

    spectrum: Spectrum
    ranks: np.ndarray
    vectors: np.ndarray
    shares: np.ndarray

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
        """Each mode's inverse participation ratio, as in `Spectrum.ipr`; shape (m,)."""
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
        values, vectors = result.values.copy(), result.vectors.copy()
        repeated = result.repeated.copy()
        values[self.ranks], vectors[:, self.ranks] = self.values, self.vectors
        repeated[self.ranks] = False
        return replace(
            result, values=frozen(values), vectors=frozen(vectors), repeated=frozen(repeated)
        )

    def made_of(self, rank: int) -> list[tuple[int, float]]:
        """The modes that a rank is made of.

        Parameters
        ----------
        rank
            One of `ranks`.

        Returns
        -------
        list of (int, float)
            Each mode's number and its share of the rank, largest first. The shares sum to 1.

        Examples
        --------
        >>> import eigenlens as el
        >>> modes = el.unmix(el.spectrum(el.load("twolevel"), k=9, eps=0.1), range(5, 10))
        >>> mode, share = modes.made_of(5)[0]
        >>> mode, round(share, 1)
        (5, 1.0)
        """
        return self._largest(self.shares[self._column(rank, "rank")])

    def draws_on(self, mode: int) -> list[tuple[int, float]]:
        """The ranks that a mode is made of.

        Parameters
        ----------
        mode
            A mode's number, which is one of `ranks`.

        Returns
        -------
        list of (int, float)
            Each rank and its share of the mode, largest first. The shares sum to 1.

        Examples
        --------
        >>> import eigenlens as el
        >>> modes = el.unmix(el.spectrum(el.load("twolevel"), k=9), range(5, 10))
        >>> sorted(rank for rank, share in modes.draws_on(7))
        [5, 6, 7, 8, 9]
        """
        return self._largest(self.shares[:, self._column(mode, "mode")])

    def _column(self, number: int, name: str) -> int:
        ranks = self.ranks.tolist()
        if checked_whole(number, name, ranks[0], ranks[-1]) not in ranks:
            raise InputError(f"The band has no {name} {number}. Choose one of `ranks`.", name)
        return ranks.index(number)

    def _largest(self, shares: np.ndarray) -> list[tuple[int, float]]:
        order = np.argsort(-shares, kind="stable")
        return list(zip(self.ranks[order].tolist(), shares[order].tolist(), strict=True))

    @property
    def _squares(self) -> np.ndarray:
        """The squared entries, with each mode's column scaled to length 1.

        Unscaled, a mode on few nodes has large entries, and its tail would claim others' nodes.
        """
        squares = self.vectors**2
        return squares / np.sqrt(self.ipr)

    @property
    def nbytes(self) -> int:
        """About how much memory the result holds, with its spectrum."""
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
        """A pandas table with a row for each mode."""
        return data_frame(modes_table(self))

    def __repr__(self) -> str:
        return f"<Modes: {len(self.ranks)} from ranks {self.ranks[0]} to {self.ranks[-1]}>"


@one_thread_pool()
def unmix(result: Spectrum, ranks: Iterable[int] | None = None) -> Modes:
    """Rotate a band of eigenvectors to the most localized basis of their span.

    Eigenvectors with close eigenvalues are often mixtures of the same few localized pieces, and
    this separates the pieces. The modes are not eigenvectors, and are not tested against chance.

    Parameters
    ----------
    result
        The spectrum.
    ranks
        The ranks to unmix, such as `range(5, 10)`. By default they run from 0 to the first
        eigengap that sets weakly coupled groups apart.

    Returns
    -------
    Modes
        One mode for each rank, and the share of each rank in each mode.

    Examples
    --------
    Five identical beads share their five splits. Unmixing makes each three times as localized.

    >>> import eigenlens as el
    >>> result = el.spectrum(el.load("twolevel", preset="identical"), k=9)
    >>> float((el.unmix(result, range(5, 10)).ipr / result.ipr[5:]).min().round())
    3.0
    """
    require_spectrum_or_preview(result)
    band = _checked_band(result, suggested_band(result) if ranks is None else ranks)
    vectors = result.vectors[:, band]
    lengths = np.sqrt(result.metric @ vectors**2)
    rotation = quartimax(orthonormal_columns(vectors, result.metric))
    shares = rotation**2
    # Pair modes with ranks for the largest total share. A cost of 0 would read as a missing entry.
    costs = sparse.csr_array((2 - shares).round(SHARE_DIGITS))
    _, order = min_weight_full_bipartite_matching(costs)
    modes = vectors @ (rotation[:, order] / lengths[:, None])
    modes /= np.linalg.norm(modes, axis=0)
    peak = modes[np.abs(modes).argmax(axis=0), np.arange(len(band))]
    return Modes(result, band, modes * np.sign(peak), shares[:, order])


def _checked_band(result: Spectrum, ranks: Iterable[int]) -> np.ndarray:
    """The distinct ranks, ascending, if the spectrum has them all."""
    band, last = list(ranks) if isinstance(ranks, Iterable) else [], len(result.values) - 1
    if not band or not all(is_whole(rank) and 0 <= rank <= last for rank in band):
        raise InputError(f"Choose a band of ranks from 0 to {last}.", "unmix")
    return np.unique(band)


def suggested_band(result: Spectrum, rank: int = 0) -> range:
    """The band that holds `rank`. Bands end at the eigengaps that set weakly coupled cells apart.

    If there are no such gaps, the widest gap parts two bands. If that gap is among the first few,
    all the ranks form one band.
    """
    starts = np.unique(ranks_before_gap(result))[1:].tolist()
    if not starts and (widest := widest_gap(result.values)) >= FEWEST_RANKS:
        starts = [widest]
    ends, at = [0, *starts, len(result.values)], bisect_right(starts, rank)
    return range(ends[at], ends[at + 1])
