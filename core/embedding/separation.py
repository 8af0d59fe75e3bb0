"""How well the first dimensions tell classes of nodes apart, by each node's nearest neighbours."""

import numpy as np

from ..progress import report

NEIGHBOURS = 10
ASKED_MEMBERS = 40  # for a place, the neighbours of this many nodes are looked up
ASKED_NODES = 300  # and for an attribute, of this many
MOST_NODES = 5_000  # neighbours are sought in a sample of this size
CLEAR = 0.95  # once the separation reaches this, no more dimensions are tried


def place_separation(vectors: np.ndarray, members: np.ndarray, around: np.ndarray) -> np.ndarray:
    """How well 1, 2, ... columns of `vectors` tell a set from the other nodes `around` it."""
    random = np.random.default_rng(0)
    is_member = np.isin(around, members)
    # The larger side has mostly its own as neighbours in any case, so the smaller side is measured.
    few, many = sorted((around[is_member], around[~is_member]), key=len)
    if len(few) < 2:
        return np.ones(vectors.shape[1])
    share = min(MOST_NODES / len(around), 1)
    few = random.permutation(few)[: max(round(share * len(few)), ASKED_MEMBERS)]
    many = random.permutation(many)[: round(share * len(many))]
    codes = np.repeat([0, 1], [len(few), len(many)])
    return _separation(vectors[np.append(few, many)], codes, min(len(few), ASKED_MEMBERS))


def class_separation(vectors: np.ndarray, codes: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """How well 1, 2, ... columns of `vectors` tell apart the classes, `codes`, of these nodes."""
    nodes = np.random.default_rng(0).permutation(nodes)[:MOST_NODES]
    return _separation(vectors[nodes], codes[nodes], min(len(nodes), ASKED_NODES))


def _separation(points: np.ndarray, codes: np.ndarray, asked: int) -> np.ndarray:
    """How often the neighbours of the first `asked` rows are of the row's own class.

    The share is scaled so that chance gives 0, and the best is 1. An embedding of d dimensions
    contains all the shorter ones, so each entry is the best up to there, and the curve never falls.
    """
    alike, own = codes[:asked, None] == codes, np.arange(asked)
    mates = alike.sum(axis=1) - 1
    chance = mates.mean() / (len(codes) - 1)
    count = int(np.clip(np.median(mates), 1, NEIGHBOURS))
    distances = np.zeros(alike.shape, np.float32)
    distances[own, own] = np.inf
    curve = np.zeros(points.shape[1])
    for at, column in enumerate(np.ascontiguousarray(points.T, np.float32)):
        report("Comparing neighbours")
        apart = column[:asked, None] - column
        distances += np.square(apart, out=apart)
        # All rows that tie with the last neighbour count too, so that their order plays no part.
        near = distances <= np.partition(distances, count - 1, axis=1)[:, count - 1, None]
        rows, others = np.divmod(np.flatnonzero(near), len(codes))
        share = np.mean(np.bincount(rows, alike[rows, others]) / np.bincount(rows))
        curve[at] = (share - chance) / max(1 - chance, 1e-9)
        if curve[at] >= CLEAR:
            break
    return np.maximum.accumulate(curve.clip(0, 1))
