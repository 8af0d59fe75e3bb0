"""The null for two kinds of node, such as people and their clubs."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ..graph import Graph
from .shuffles import Shuffles, shuffled


class TwoModeShuffles(Shuffles):
    name = "two-mode"
    title = "two-mode shuffles"
    drawn = "shuffles of the edges between the two kinds of node"
    strictness = 1

    @classmethod
    def applies(cls, graph: Graph) -> bool:
        if not super().applies(graph):
            return False
        return sides_of(graph.within if graph.layers else graph.weights()) is not None

    def surrogates(self, random: np.random.Generator) -> Iterator[sparse.csr_array]:
        return shuffled(self.weights, random, sides_of(self.weights))


def sides_of(weights: sparse.csr_array) -> np.ndarray | None:
    """Bools that differ at the two ends of every edge; None if the graph has an odd cycle.

    Give each node two copies, and let every edge cross from one set of copies to the other. A
    node's copies are then connected only if it can return to itself in an odd number of steps.
    """
    busiest = int(np.diff(weights.indptr).argmax())
    around = weights.indices[weights.indptr[busiest] : weights.indptr[busiest + 1]]
    if weights[around][:, around].nnz:  # one triangle settles most graphs at once
        return None
    doubled = sparse.block_array([[None, weights], [weights, None]], format="csr")
    first, second = csgraph.connected_components(doubled, connection="strong")[1].reshape(2, -1)
    return None if (first == second).any() else first < second
