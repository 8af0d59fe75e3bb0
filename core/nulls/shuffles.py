"""The null for a graph that is nothing but its edges."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy import sparse

from .. import limits
from ..arguments import checked_whole
from ..graph import Graph
from .protocol import Null
from .rewiring import rewired, with_degrees


class Shuffles(Null):
    name = "shuffles"
    title = "shuffled edges"
    drawn = "shuffles of the edges"
    keeps = "every node's number of edges and their total weight"
    knows_space = False

    @classmethod
    def applies(cls, graph: Graph) -> bool:
        return not graph.has_negatives

    def surrogates(self, random: np.random.Generator) -> Iterator[sparse.csr_array]:
        return shuffled(self.weights, random)


def shuffled(
    weights: sparse.csr_array, random: np.random.Generator, side: np.ndarray | None = None
) -> Iterator[sparse.csr_array]:
    """`rewired` graphs, scaled so that each node has its own weighted degree again."""
    limits.require_within(weights.nnz // 2, limits.NULL_EDGES, "edges in each null graph")
    degrees = weights.sum(axis=1) - weights.diagonal()
    return (with_degrees(each, degrees) for each in rewired(weights, random, side))


def null_graphs(graph: Graph, eps: float | None = None, seed: int = 0) -> Iterator[Graph]:
    """Yield, without end, random graphs in which each node has as many edges as in `W(eps)`.

    Self-loops stay. Unequal weights are shuffled over the edges and then scaled, `s_i w_ij s_j`,
    to restore each node's weighted degree, as far as the new edges allow. Groups are not kept.

    >>> from eigenlens.core import load
    >>> graph = load("twolevel")
    >>> bool((next(null_graphs(graph)).degrees() == graph.degrees()).all())
    True
    """
    seed = checked_whole(seed, "seed")
    graph.require_no_negatives("Shuffling the edges")
    weights = graph.weights(eps)
    loops = sparse.diags_array(weights.diagonal(), format="csr")
    every_third = islice(shuffled(weights, np.random.default_rng(seed)), 2, None, 3)
    return (Graph.from_matrix(each + loops) for each in every_third)
