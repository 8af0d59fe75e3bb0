"""An operator's symmetric form at one coupling, stored for fast products with blocks of vectors."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np
from scipy import sparse

from ..graph import degrees_of
from ..lazy import cached_property
from ..spectral.operators import Definition, Terms, mean_degree, scaled
from .budget import spend
from .strips import NARROW, Strip, strips_of
from .threads import shared_out

DENSE_BLOCK_FILL = 0.25  # in fuller blocks BLAS beats a sparse product, zeros and all
SMALLEST_DENSE_BLOCK = 32  # nodes on average; on smaller blocks the calls cost more than they save
MOST_PADDING = 3  # all blocks are stored at the widest one's width, in this many times their room
VECTORS_A_PASS = 6  # this many vectors in a product cost as much as reading the matrix once
DENSE_ENTRIES = 6  # this many entries of a dense block cost as much as one sparse entry
ROW_COST = 4  # each row costs as much as this many sparse entries
UNEVEN = 3e-3  # a stretch this small, from degrees 1e5 apart, magnifies errors too much

Product = Callable[[np.ndarray], np.ndarray]  # from (n, b) to (n, b)


@dataclass(frozen=True)
class Blocks:
    """A block diagonal matrix: block a:b is `rows[a:b, : b - a]`, for each (a, b) in `spans`."""

    rows: np.ndarray
    spans: list[tuple[int, int]]
    diagonal: tuple[np.ndarray, np.ndarray]  # where in `rows` the diagonal lies

    @classmethod
    def of(
        cls, matrix: sparse.csr_array, rest: sparse.csr_array, smallest: int = SMALLEST_DENSE_BLOCK
    ) -> "Blocks | None":
        """`matrix` as dense blocks, if it is made of them and `rest` lies outside them all.

        Blocks that are all of one size take one call, and so may be as small as `smallest`.
        """
        n, lengths = matrix.shape[0], np.diff(matrix.indptr)
        if matrix.nnz < n * smallest * DENSE_BLOCK_FILL:
            return None
        nodes, reach = np.arange(n), np.arange(n)
        reach[lengths > 0] = np.maximum.reduceat(matrix.indices, matrix.indptr[:-1][lengths > 0])
        edges = np.append(0, np.flatnonzero(np.maximum.accumulate(reach) <= nodes) + 1)
        sizes = np.diff(edges)
        fill = matrix.nnz / (sizes @ sizes)
        padding = n * sizes.max() / (sizes @ sizes)
        least = smallest if sizes.min() == sizes.max() else SMALLEST_DENSE_BLOCK
        if fill < DENSE_BLOCK_FILL or sizes.mean() < least or padding > MOST_PADDING:
            return None
        first = np.repeat(edges[:-1], sizes).astype(matrix.indices.dtype)
        if (np.repeat(first, np.diff(rest.indptr)) == first.take(rest.indices)).any():
            return None
        columns = matrix.indices - np.repeat(first, lengths)
        rows = sparse.csr_array((matrix.data, columns, matrix.indptr), (n, sizes.max())).toarray()
        return cls(rows, list(pairwise(edges.tolist())), (nodes, nodes - first))

    def multiply(self, vectors: np.ndarray, out: np.ndarray, start: int = 0) -> None:
        """Fill `out` with the product's rows from `start` on. They must cover whole blocks."""
        for a, b, size in self._runs:
            a, b = max(a, start), min(b, start + len(out))
            if a < b:
                stack = (b - a) // size, size, -1
                blocks, parts = self.rows[a:b, :size].reshape(stack), vectors[a:b].reshape(stack)
                np.matmul(blocks, parts, out=out[a - start : b - start].reshape(stack))

    @cached_property
    def _runs(self) -> list[tuple[int, int, int]]:
        """The start, end and block size of each run of equal blocks."""
        runs = (list(run) for _, run in groupby(self.spans, lambda span: span[1] - span[0]))
        return [(run[0][0], run[-1][1], run[0][1] - run[0][0]) for run in runs]

    def scaled(self, scale: np.ndarray, diagonal: np.ndarray | None) -> "Blocks":
        rows = self.rows * scale[:, None]
        for a, b in self.spans:
            rows[a:b, : b - a] *= scale[a:b]
        if diagonal is not None:
            rows[self.diagonal] += diagonal
        return replace(self, rows=rows)


@dataclass(frozen=True)
class Matrix:
    """`blocks + rest - outer(spike, spike)`: a symmetric form divided by `terms.unit`."""

    blocks: Blocks | None
    rest: sparse.csr_array
    spike: np.ndarray | None
    terms: Terms
    stretch: np.ndarray | None = None  # what multiplies an eigenvector before it is shown
    exacting: bool = False  # whether its pairs are wanted to near rounding, whatever their gaps

    @property
    def n(self) -> int:
        return self.rest.shape[0]

    @property
    def cost(self) -> float:
        """The work in one product, counted in sparse entries."""
        dense = self.blocks.rows.size / DENSE_ENTRIES if self.blocks else 0
        return self.rest.nnz + ROW_COST * self.n + dense

    def __matmul__(self, vectors: np.ndarray) -> np.ndarray:
        """The product with an (n, b) array. That of a large matrix is shared among the cores."""
        spend(self.cost * (1 + vectors.shape[1] / VECTORS_A_PASS))
        if not (narrow := vectors.shape[1] < NARROW):
            vectors = np.ascontiguousarray(vectors)
        if len(self.strips) == 1:
            return self.rows_times(self.strips[0], vectors)
        product = np.empty(
            vectors.shape, np.result_type(self.rest, vectors), "F" if narrow else "C"
        )

        def fill(strip: Strip) -> None:
            product[strip.rows] = self.rows_times(strip, vectors)

        shared_out(fill, self.strips)
        return product

    @cached_property
    def strips(self) -> list[Strip]:
        starts = [start for start, _ in self.blocks.spans] if self.blocks else None
        return strips_of(self.rest, self.cost, starts)

    def rows_times(self, strip: Strip, vectors: np.ndarray) -> np.ndarray:
        """The rows of `self @ vectors` that lie in one of the `strips`."""
        product = strip.times(vectors)
        if self.blocks:
            self.blocks.multiply(vectors, inside := np.empty_like(product), strip.rows.start)
            product += inside
        if self.spike is not None:
            product -= np.outer(self.spike[strip.rows], self.spike @ vectors)
        return product

    def product(self, shift: float, factor: float, dtype: type = np.float32) -> Product:
        """The product with `factor * (self - shift)`. The factor is positive."""
        return self.shifted(shift, factor, dtype).__matmul__

    def shifted(self, shift: float, factor: float, dtype: type = np.float32) -> "Matrix":
        """`factor * (self - shift)`, for products alone: its `terms` are not changed."""

        def cast(values: np.ndarray, by: float) -> np.ndarray:
            return np.multiply(values, by, out=np.empty(values.shape, dtype), casting="same_kind")

        blocks, rest = self.blocks, self.rest
        rest = sparse.csr_array((cast(rest.data, factor), rest.indices, rest.indptr), rest.shape)
        if blocks:
            blocks = replace(blocks, rows=cast(blocks.rows, factor))
            blocks.rows[blocks.diagonal] -= shift * factor
        elif shift:
            rest = rest - sparse.diags_array(np.full(self.n, shift * factor, dtype), format="csr")
        spike = None if self.spike is None else cast(self.spike, factor**0.5)
        return replace(self, blocks=blocks, rest=rest, spike=spike)

    @cached_property
    def entries(self) -> sparse.csr_array:
        """The blocks and the rest as one sparse matrix, without the spike."""
        if not self.blocks:
            return self.rest
        inside = sparse.csr_array(self.blocks.rows)
        first = np.subtract(*self.blocks.diagonal)
        columns = inside.indices + np.repeat(first, np.diff(inside.indptr)).astype(np.int32)
        return self.rest + sparse.csr_array((inside.data, columns, inside.indptr), self.rest.shape)

    def toarray(self, dtype: type = np.float64) -> np.ndarray:
        full = self.rest.astype(dtype, copy=False).toarray()
        if self.blocks:
            for a, b in self.blocks.spans:
                full[a:b, a:b] = self.blocks.rows[a:b, : b - a]
        if self.spike is not None:
            full -= np.outer(self.spike, self.spike)
        return full

    def trace(self) -> float:
        inside = self.blocks.rows[self.blocks.diagonal].sum() if self.blocks else 0
        return self.rest.trace() + inside - (0 if self.spike is None else self.spike @ self.spike)

    def square_sum(self) -> float:
        """The sum of the squared entries, which is that of the squared eigenvalues."""
        total = self.rest.data @ self.rest.data
        if self.blocks:
            total += np.vdot(self.blocks.rows, self.blocks.rows)
        if (spike := self.spike) is not None:
            total -= 2 * spike @ (self @ spike[:, None])[:, 0] + (spike @ spike) ** 2
        return float(total)


class Family:
    """The symmetric forms of `within + eps * between`, for every eps.

    If the graph is one component of a `whole`, the mean degree is taken from that.
    """

    def __init__(
        self,
        within: sparse.csr_array,
        between: sparse.csr_array,
        operator: Definition,
        whole: "Family | None" = None,
        smallest_block: int = SMALLEST_DENSE_BLOCK,
    ) -> None:
        self.within, self.between, self.operator = within, between, operator
        self.n = within.shape[0]
        self.row_sums = degrees_of(within), degrees_of(between)
        self._whole_row_sums = (whole or self).row_sums
        self.largest_row_sums = [float(sums.max()) for sums in self.row_sums]
        self.blocks = Blocks.of(within, between, smallest_block)

    @property
    def nbytes(self) -> int:
        """The memory held beyond the two matrices."""
        return 32 * self.n + (self.blocks.rows.nbytes if self.blocks else 0)

    def degrees(self, eps: float) -> np.ndarray:
        return self.row_sums[0] + eps * self.row_sums[1]

    def terms(self, eps: float) -> Terms:
        within, between = self._whole_row_sums
        mean = mean_degree(within + eps * between) if self.operator.added_degree else None
        return self.operator.terms(self.degrees(eps), mean)

    @cached_property
    def masses(self) -> tuple[np.ndarray, np.ndarray]:
        """At any eps > 0, the operator's masses are the first plus eps times the second."""
        if not self.operator.added_degree:
            return self.row_sums
        share = self.operator.added_degree / np.count_nonzero(np.add(*self._whole_row_sums))
        within, between = (
            own + share * whole.sum()
            for own, whole in zip(self.row_sums, self._whole_row_sums, strict=True)
        )
        return within, between

    def at(self, eps: float) -> Matrix:
        terms = self.terms(eps)
        stretch = terms.scale / terms.scale.max() if self.operator.stretched else None
        uneven = stretch is not None and bool((stretch[terms.scale > 0] < UNEVEN).any())
        if self.blocks:
            blocks = self.blocks.scaled(terms.scale, terms.diagonal)
            rest = scaled(self.between, terms.scale * eps**0.5)
            return Matrix(blocks, rest, terms.spike, terms, stretch, uneven)
        coupled = eps and self.between.nnz
        rest = scaled(self.within + eps * self.between if coupled else self.within, terms.scale)
        if terms.diagonal is not None:
            rest = rest + sparse.diags_array(terms.diagonal, format="csr")
        return Matrix(None, rest, terms.spike, terms, stretch, uneven)

    def drift_rate(self, matrix: Matrix, value: float) -> float:
        """The most that an eigenvalue of `matrix` near `value` moves per unit of eps.

        Its derivative is a Rayleigh quotient of the coupling, which row sums bound.
        """
        moved = self.masses[1] * matrix.terms.scale * matrix.terms.scale
        return self.operator.drift(value) * float(moved.max())
