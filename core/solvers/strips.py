"""A matrix cut into strips of rows, so that several threads can share one product."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from .matrix import Matrix
from .threads import blas_threads, one_numpy_thread

STRIP_COST = 150_000  # sparse entries; with fewer, handing a strip over costs what it saves
MOST_STRIPS = 8  # each holds a pointer for every column


@dataclass(frozen=True)
class Strip:
    matrix: Matrix
    rows: slice
    rest: sparse.csc_array  # SciPy multiplies a few vectors faster by columns

    def times(self, vectors: np.ndarray, spare: np.ndarray) -> np.ndarray:
        """These rows of `matrix @ vectors`. `spare` has the result's shape, and is overwritten."""
        product = self.rest @ vectors
        if self.matrix.blocks:
            self.matrix.blocks.multiply(vectors, spare, self.rows.start)
            product += spare
        if (spike := self.matrix.spike) is not None:
            product -= np.outer(spike[self.rows], spike @ vectors)
        return product


def whole_strip(matrix: Matrix) -> Strip:
    return Strip(matrix, slice(0, matrix.n), matrix.rest.T)


def strips_of(matrix: Matrix) -> list[Strip]:
    """One for each thread that linear algebra may use, with about as many entries in each."""
    count = int(np.clip(matrix.cost // STRIP_COST, 1, min(blas_threads(), MOST_STRIPS)))
    if count == 1:
        return [whole_strip(matrix)]
    work = matrix.rest.indptr + np.linspace(0, matrix.cost - matrix.rest.nnz, matrix.n + 1)
    cuts = np.searchsorted(work, np.linspace(0, work[-1], count + 1)[:-1])
    if matrix.blocks:
        starts = np.array(matrix.blocks.spans)[:, 0]
        cuts = starts[np.searchsorted(starts, cuts, side="right") - 1]
    ends = np.unique([*cuts, matrix.n]).tolist()
    return [Strip(matrix, slice(a, b), matrix.rest[a:b].tocsc()) for a, b in pairwise(ends)]


@contextmanager
def each_of(strips: list[Strip]) -> Iterator[Callable[[Callable[[Strip], Any]], list[Any]]]:
    """Gives a function that does some work on all the strips at once, and lists the results."""
    if len(strips) == 1:
        yield lambda work: [work(strips[0])]
        return

    def run(work: Callable[[Strip], Any]) -> list[Any]:
        others = [pool.submit(work, strip) for strip in strips[1:]]
        return [work(strips[0]), *(other.result() for other in others)]

    with ThreadPoolExecutor(len(strips) - 1) as pool, one_numpy_thread():
        yield run
