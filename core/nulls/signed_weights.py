"""The null for a matrix with signs, such as a Hamiltonian or a network of friends and foes."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ..graph import Graph
from .protocol import Null


class DealtWeights(Null):
    name = "weights"
    title = "shuffled weights"
    drawn = "shuffles of the weights over the same edges"
    keeps = "which nodes are joined, and the weights with their signs"
    strictness = 2

    @classmethod
    def applies(cls, graph: Graph) -> bool:
        return graph.signed

    def surrogates(self, random: np.random.Generator) -> Iterator[sparse.csr_array]:
        upper = sparse.triu(self.weights, 1, format="csr")
        while True:
            random.shuffle(upper.data)
            yield upper + upper.T
