"""A sparse symmetric matrix cut into strips of rows, so that threads can share one product.

Each entry of a product is summed by one thread, in an order that the cuts do not change. So the
result is the same to the last bit, whatever the number of strips.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from ..lazy import cached_property
from .threads import usable_cores

STRIP_COST = 150_000  # sparse entries; with fewer, handing a strip over costs what it saves
MOST_STRIPS = 8  # each strip holds a pointer for every column, so more would take much memory
NARROW = 3  # SciPy multiplies fewer vectors than this faster one at a time


@dataclass(frozen=True)
class Strip:
    """Some consecutive rows of the matrix `whole`."""

    whole: sparse.csr_array
    rows: slice

    def times(self, vectors: np.ndarray) -> np.ndarray:
        """These rows of `whole @ vectors`."""
        if vectors.shape[1] >= NARROW:
            return self._by_columns @ vectors
        rows, place = self._by_length
        product = np.empty((vectors.shape[1], len(place)), np.result_type(rows, vectors))
        for vector, out in zip(vectors.T, product, strict=True):
            (rows @ vector).take(place, out=out, mode="clip")  # the default mode makes a copy
        return product.T

    @cached_property
    def _by_columns(self) -> sparse.csc_array:
        """SciPy multiplies several vectors faster by columns, which are the rows transposed."""
        is_whole = self.rows == slice(0, self.whole.shape[0])
        return (self.whole if is_whole else self.whole[:, self.rows]).T

    @cached_property
    def _by_length(self) -> tuple[sparse.csr_array, np.ndarray]:
        """The rows sorted by length, and the place of each row in that order.

        The processor then predicts where each row ends, which can double its speed.
        """
        order = np.argsort(np.diff(self.whole.indptr)[self.rows], kind="stable")
        place = np.empty_like(order)
        place[order] = np.arange(len(order))
        return self.whole[self.rows.start + order], place


def strips_of(matrix: sparse.csr_array, cost: float, starts: list[int] | None) -> list[Strip]:
    """A strip for each usable core, with about as much work in each. A small matrix stays whole.

    `cost` is the work in one product, of which all but the entries is spread evenly over the rows.
    If `starts` are given, each strip starts at one of those rows.
    """
    n, count = matrix.shape[0], min(int(cost // STRIP_COST), MOST_STRIPS)
    if count < 2 or (count := min(count, usable_cores())) < 2:
        return [Strip(matrix, slice(0, n))]
    work = matrix.indptr + np.linspace(0, cost - matrix.nnz, n + 1)
    cuts = np.searchsorted(work, np.linspace(0, work[-1], count + 1)[:-1])
    if starts is not None:
        cuts = np.take(starts, np.searchsorted(starts, cuts, side="right") - 1)
    return [Strip(matrix, slice(a, b)) for a, b in pairwise(np.unique([*cuts, n]).tolist())]
