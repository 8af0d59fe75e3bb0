"""The null for votes.

Agreement on a limited number of items has slow modes even among coin flips, and shuffled weights
have none. So it is the votes that are dealt again, and their agreement is computed afresh.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ..graph import Graph
from ..lazy import cached_property
from ..readers.readings.agreement import agreement, dense_agreement
from .protocol import Null

CHECKED_VOTERS = 20  # The weights among this many voters are checked against their votes.


class DealtVotes(Null):
    name = "votes"
    title = "shuffled votes"
    drawn = "shuffles of each item's votes among those present"
    keeps = "every item's tally and every absence"
    resampled = "the items drawn again, with replacement"
    strictness = 4

    @classmethod
    def applies(cls, graph: Graph) -> bool:
        """It needs votes, and weights that still come from them, which a program may change."""
        if graph.features is None or not graph.features.votes:
            return False
        some = np.arange(min(graph.n, CHECKED_VOTERS))
        given = graph.within[some][:, some].toarray()
        return np.allclose(given, dense_agreement(votes_of(graph, some)) * (given > 0))

    @cached_property
    def votes(self) -> np.ndarray:
        return votes_of(self.graph, self.nodes)

    @cached_property
    def weights(self) -> sparse.csr_array:
        return agreement(self.votes)

    def surrogates(self, random: np.random.Generator) -> Iterator[sparse.csr_array]:
        by_item = self.votes.T.copy()
        present = by_item != 0
        # The votes take the two low bits of a key and the item the high ones, with random bits
        # between. One sort then shuffles every item's votes, far sooner than a loop would.
        items = np.repeat(np.arange(len(by_item), dtype=np.int64), present.sum(axis=1))
        keys = (items << 34) | (by_item[present] + 1)
        while True:
            shuffled = random.integers(2**32, size=len(keys)) << 2 | keys
            shuffled.sort()
            by_item[present] = (shuffled.astype(np.int8) & 3) - 1
            yield agreement(by_item.T)

    def resample(self, random: np.random.Generator) -> sparse.csr_array:
        items = self.votes.shape[1]
        return agreement(self.votes.take(random.integers(max(items, 1), size=items), axis=1))


def votes_of(graph: Graph, nodes: np.ndarray) -> np.ndarray:
    """The nodes' votes, (nodes, items), on the items on which any of them voted."""
    assert graph.features is not None
    rows = graph.features.values[nodes]
    used = np.flatnonzero(np.bincount(rows.indices, minlength=rows.shape[1]))
    return rows[:, used].toarray().astype(np.int8)
