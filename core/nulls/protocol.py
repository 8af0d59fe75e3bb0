"""What a null is: a way to draw data that is like the given data, but has no places."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from scipy import sparse

from ..graph import Graph
from ..lazy import cached_property

DROPPED = 0.05  # of the edges, in a resample


class Null:
    """Surrogates and resamples of the part of a graph on `nodes`.

    A subclass sets `name`, `drawn` and `keeps`, and writes `surrogates`. Every matrix here is
    symmetric and has a row for each of `nodes`, in their order. Diagonals are ignored.
    """

    name: ClassVar[str]  # what `null=` calls it
    title: ClassVar[str] = "your own null"  # completes "judged against ..."
    drawn: ClassVar[str]  # a plural noun for its surrogates, as in "19 shuffles"
    keeps: ClassVar[str]  # completes the sentence "Each of them keeps ..."
    resampled: ClassVar[str] = f"{DROPPED:.0%} of the edges dropped"  # completes "With ..."
    strictness: ClassVar[int] = 0  # of the nulls that apply, the strictest is the default
    # A null that knows nothing of space is beaten by any graph that is flat like one.
    knows_space: ClassVar[bool] = True
    # A real place with fewer nodes says too little about this null's shape to be drawn on alone.
    # The sets inside it are tested where it was.
    fewest_nodes: ClassVar[int] = 0
    # A tight set that this null gives too is still a region on a map, and is worth listing.
    explains_regions: ClassVar[bool] = False

    def __init__(self, graph: Graph, eps: float, nodes: np.ndarray) -> None:
        self.graph, self.eps, self.nodes = graph, eps, nodes

    @classmethod
    def applies(cls, graph: Graph) -> bool:
        """Whether the graph has what this null is drawn from."""
        return True

    @cached_property
    def weights(self) -> sparse.csr_array:
        """The data's own weights, made just as the surrogates' are."""
        return weights_among(self.graph, self.nodes, self.eps)

    def surrogates(self, random: np.random.Generator) -> Iterator[sparse.csr_array]:
        """Yield the weights of one surrogate after another, without end."""
        raise NotImplementedError

    def resample(self, random: np.random.Generator) -> sparse.csr_array:
        """The weights as they might have come out, had the data been collected again."""
        upper = sparse.triu(self.weights, 1, format="csr")
        upper.data[random.choice(upper.nnz, int(DROPPED * upper.nnz), replace=False)] = 0
        return upper + upper.T


def weights_among(graph: Graph, nodes: np.ndarray, eps: float) -> sparse.csr_array:
    """The weights among some nodes, in their order, without self-loops."""
    if len(nodes) == graph.n and (nodes[1:] > nodes[:-1]).all():
        return without_loops(graph.weights(eps))
    block = graph.within[nodes][:, nodes]
    if eps and graph.coupled:
        block = block + eps * graph.between[nodes][:, nodes]
    return without_loops(block)


def without_loops(weights: sparse.csr_array) -> sparse.csr_array:
    loops = weights.diagonal()
    return weights - sparse.diags_array(loops, format="csr") if loops.any() else weights
