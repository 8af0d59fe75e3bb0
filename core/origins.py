"""What a graph was built from. Its null draws that afresh, and builds it by the same recipe."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

YEA, NAY, ABSTAINED = 1, -1, 2  # in a table of votes; 0 is no vote


@dataclass(frozen=True, eq=False)
class Features:
    """What the weights were computed from: `values` has a row for each node, a column an item."""

    names: Sequence[str]
    values: sparse.csr_array
    votes: bool = False  # the values are YEA, NAY, ABSTAINED, or 0 for no vote
    neighbours: int | None = None  # of observations: each row was joined to so many
    standardized: bool = False
    descriptions: Sequence[str] | None = None  # what each item was about, and when; "" if unknown


@dataclass(frozen=True, eq=False)
class Correlations:
    """The weights are correlations, with their negative ones treated as `negatives` says."""

    matrix: np.ndarray  # (n, n), with all its signs and a diagonal of ones
    negatives: str  # the reading option of that name, as it was applied
    samples: np.ndarray | None = None  # (observations, n), if the table itself was given

    @property
    def nbytes(self) -> int:
        return self.matrix.nbytes + (0 if self.samples is None else self.samples.nbytes)


@dataclass(frozen=True, eq=False)
class Layers:
    """Each node is a copy of someone, in one layer. H lies within layers, and N joins copies."""

    names: tuple[str, ...]  # in their order in time, such as "108th Congress" or "44"
    noun: str  # such as Congress, session or layer
    codes: np.ndarray  # (n,): each node's layer, as a position in `names`
    people: tuple[str, ...]  # what people read for whoever the nodes are copies of
    copy_of: np.ndarray  # (n,): each node's position in `people`
