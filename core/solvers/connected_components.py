"""A graph's components, solved apart so that each eigenvector sits on one of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ..progress import report
from .dispatch import Dispatcher, Early
from .matrix import Family, Matrix
from .rayleigh_ritz import Pairs, remoteness
from .threads import one_numpy_thread

BATCHED = 128  # components up to this size are solved many at a time
BATCH_ENTRIES = 2**17  # in all the matrices of one batch


@dataclass(frozen=True)
class Found:
    """The eigenpairs of b components that have s nodes each, with c pairs for each component."""

    nodes: np.ndarray  # (b, s)
    values: np.ndarray  # (b, c)
    vectors: np.ndarray  # (b, s, c)


def _links(family: Family) -> sparse.csr_array:
    """True where either part has an entry. A plain sum could cancel, if the parts have signs."""
    return family.within.astype(bool) + family.between.astype(bool)


class Components:
    """A family's components, largest first and without isolated nodes.

    They are those at any eps > 0 if `coupled`, and otherwise those at eps = 0.
    """

    def __init__(self, family: Family, coupled: bool, count: int, near: float | None) -> None:
        self.family, self.count, self.near = family, count, near
        active = np.flatnonzero(family.degrees(float(coupled)))
        if family.operator.subtracts_chance:  # its rank-one term joins everything
            labels = np.zeros(len(active), int)
        else:
            # On a symmetric matrix strong components are the components, and need no transpose.
            edges = _links(family) if coupled else family.within
            labels = csgraph.connected_components(edges, connection="strong")[1][active]
        sizes = np.bincount(labels)
        self.nodes = active[np.lexsort((labels, -sizes[labels]))]
        self.sizes = np.sort(sizes[sizes > 0])[::-1]
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.dispatchers: dict[int, Dispatcher] = {}

    @property
    def nbytes(self) -> int:
        held = self.nodes.nbytes + 2 * self.sizes.nbytes
        for dispatcher in self.dispatchers.values():
            held += dispatcher.history.nbytes
            if (part := dispatcher.family) is not self.family:
                held += part.nbytes + 12 * (part.within.nnz + part.between.nnz)
        return held

    def solve(
        self, matrix: Matrix, eps: float, early: Callable[[list[Found]], None] | None = None
    ) -> list[Found]:
        """Pairs that include the `count` most wanted of the whole graph, largest component first.

        That one is solved last, so that `early` can be given its first pairs with all the others.
        """
        count = self.count
        if self.near is None and matrix.terms.trivial is not None:
            # Each component's trivial pair comes first, and leaves less room for the rest.
            count -= len(self.sizes) - 1
            if count <= 1:
                return [self._trivial(matrix, index) for index in range(self.count)]
        large = int((self.sizes > BATCHED).sum())
        found = [self._large(matrix, eps, index, count) for index in range(1, large)]
        for size in np.unique(self.sizes[large:])[::-1]:
            starts = self.starts[self.sizes == size]
            step = max(1, BATCH_ENTRIES // size**2)
            for first in range(0, len(starts), step):
                report("Solving components", first / len(starts))
                nodes = self.nodes[starts[first : first + step, None] + np.arange(size)]
                found.append(self._batch(matrix, nodes, count))

        def hand_out(pairs: Pairs) -> None:
            if early:
                early([Found(self._members(0)[None], pairs[0][None], pairs[1][None]), *found])

        if large:
            return [self._large(matrix, eps, 0, count, hand_out if early else None), *found]
        return found

    def _members(self, index: int) -> np.ndarray:
        return self.nodes[self.starts[index] : self.starts[index] + self.sizes[index]]

    def _trivial(self, matrix: Matrix, index: int) -> Found:
        nodes, terms = self._members(index)[None], matrix.terms
        assert terms.trivial is not None
        vector = terms.trivial[nodes] / terms.trivial[nodes].max()
        value = np.full((1, 1), terms.top * terms.unit)
        return Found(nodes, value, (vector / np.linalg.norm(vector))[..., None])

    def _large(
        self, matrix: Matrix, eps: float, index: int, count: int, early: Early | None = None
    ) -> Found:
        report("Finding eigenvectors")
        nodes, whole = self._members(index), self.family
        if index not in self.dispatchers:
            part = whole
            if len(nodes) < whole.n:
                within, between = (m[nodes][:, nodes] for m in (whole.within, whole.between))
                part = Family(within, between, whole.operator, whole)
            self.dispatchers[index] = Dispatcher(part, count, self.near)
        dispatcher = self.dispatchers[index]
        if dispatcher.family is not whole:
            matrix = replace(dispatcher.family.at(eps), exacting=matrix.exacting)
        values, vectors = dispatcher.solve(matrix, eps, early)
        return Found(nodes[None], values[None], vectors[None])

    @one_numpy_thread()
    def _batch(self, matrix: Matrix, nodes: np.ndarray, count: int) -> Found:
        batch, size = nodes.shape
        rows = matrix.entries[nodes.ravel()]
        place = np.zeros(matrix.n, rows.indices.dtype)
        place[nodes] = np.arange(size)
        rows = sparse.csr_array((rows.data, place[rows.indices], rows.indptr), (nodes.size, size))
        stack = rows.toarray().reshape(batch, size, size)
        if matrix.spike is not None:
            stack -= matrix.spike[nodes][:, :, None] * matrix.spike[nodes][:, None, :]
        values, vectors = np.linalg.eigh(stack)
        values *= matrix.terms.unit
        chosen = np.argsort(remoteness(values, self.near), axis=1, kind="stable")[:, :count]
        values = np.take_along_axis(values, chosen, axis=1)
        return Found(nodes, values, np.take_along_axis(vectors, chosen[:, None, :], axis=2))
