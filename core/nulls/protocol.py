"""What a null is: a way to draw data that is like the given data, but has no places."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from scipy import sparse

from ..graph import Graph
from ..lazy import cached_property

DROPPED = 0.05  # A resample drops this share of the edges, unless a null has a better way.


class Null:
    """A way to draw data that is like a graph's, but has no places. Subclass it to add your own.

    A subclass sets `name`, `drawn` and `keeps`, and writes `surrogates`. Eigenlens makes an
    instance for each part of the graph that it tests. Every matrix here is symmetric and has a row
    for each of `nodes`, in their order. Diagonals are ignored.

    Parameters
    ----------
    graph, eps
        The whole graph, and its coupling.
    nodes
        The indices of the part that is tested: the whole graph, a layer, or a real place.

    Attributes
    ----------
    name
        What `null=` and links call it.
    title, drawn, keeps, resampled
        Words for the sentences "judged against <title>", "19 <drawn>", "which keep <keeps>" and
        "With <resampled>, 90% of its members stay".
    strictness
        Of the built-in nulls that apply to a graph, the strictest is the default.
    knows_space
        False if any graph of points joined to their neighbours would beat this null. The verdicts
        on such a graph are then at best `undecided`.
    fewest_nodes
        The least size of a part that this null can imitate. Sets inside a smaller real place are
        tested where that place was.
    explains_regions
        True if a tight set that this null gives too is still worth listing, as a region on a map
        is.

    Examples
    --------
    >>> import eigenlens as el
    >>> from scipy import sparse
    >>> class SameEdges(el.Null):
    ...     name, drawn, keeps = "same edges", "shuffles of the weights", "which nodes are joined"
    ...
    ...     def surrogates(self, random):
    ...         upper = sparse.triu(self.weights, 1, format="csr")
    ...         while True:
    ...             random.shuffle(upper.data)
    ...             yield upper + upper.T
    >>> result = el.spectrum(el.load("twolevel", beads="EE", size=40), k=3, eps=0.1)
    >>> [str(place.verdict) for place in el.places(result, null=SameEdges)]
    ['real', 'real']
    """

    name: ClassVar[str]
    title: ClassVar[str] = "your own null"
    drawn: ClassVar[str]
    keeps: ClassVar[str]
    resampled: ClassVar[str] = f"{DROPPED:.0%} of the edges dropped"
    strictness: ClassVar[int] = 0
    knows_space: ClassVar[bool] = True
    fewest_nodes: ClassVar[int] = 0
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
