"""What a graph was built from. Its null draws that afresh, and builds it by the same recipe."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

YEA, NAY, ABSTAINED = 1, -1, 2  # These are the entries of a table of votes, in which 0 is no vote.


@dataclass(frozen=True, eq=False)
class Features:
    """The votes or observations that the weights came from: a row a node, and a column an item."""

    names: Sequence[str]
    values: sparse.csr_array
    votes: bool = False  # If true, the values are votes, and otherwise observations.
    neighbours: int | None = None  # Each observation was joined to this many others.
    standardized: bool = False
    descriptions: Sequence[str] | None = None  # Each gives an item's subject and date, or is "".


@dataclass(frozen=True, eq=False)
class Correlations:
    """The correlations that the weights came from, and the observations, if they were given."""

    matrix: np.ndarray  # It is (n, n), with all its signs and a diagonal of ones.
    negatives: str  # This reading option says what became of the negative correlations.
    samples: np.ndarray | None = None  # They have the shape (observations, n).

    @property
    def nbytes(self) -> int:
        return self.matrix.nbytes + (0 if self.samples is None else self.samples.nbytes)


@dataclass(frozen=True, eq=False)
class Layers:
    """Each node is a copy of someone, in one layer. H lies within layers, and N joins copies.

    Node i is the copy of `people[copy_of[i]]` in the layer `names[codes[i]]`. The layers are in
    their order in time, and `noun` is what one is called, such as "Congress".
    """

    names: tuple[str, ...]
    noun: str
    codes: np.ndarray
    people: tuple[str, ...]
    copy_of: np.ndarray
