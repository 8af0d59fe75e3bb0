"""The recipe that turns roll calls into a graph, for the Senate and for any other assembly.

`votes` is (voters, items), and holds YEA, NAY, ABSTAINED, or 0 for no vote.
"""

import numpy as np
from scipy import sparse

from ...origins import ABSTAINED, NAY, YEA

MINORITY = 0.03
DEFAULT_EPS = 0.1
ITEMS_AT_ONCE = 4096
LEAST_TURNOUT = 0.2  # of the items; a voter with fewer votes cannot be placed
VOTE_OF_CAST_CODE = np.array([0, YEA, YEA, YEA, NAY, NAY, NAY, 0, 0, 0], np.int8)  # Voteview's


def contested_items(votes: np.ndarray, minority: float) -> np.ndarray:
    """A mask of the items on which at least this share did not take the commonest position."""
    counts = np.array([(votes == position).sum(axis=0) for position in (YEA, NAY, ABSTAINED)])
    cast = counts.sum(axis=0)
    # The rounding lets 7 of 100 reach a share of 0.07.
    return cast - counts.max(axis=0) >= np.round(minority * cast, 9)


def unanimous_items(votes: np.ndarray) -> np.ndarray:
    """A mask of the items on which no two voters differ."""
    return np.sum([(votes == side).any(axis=0) for side in (YEA, NAY, ABSTAINED)], axis=0) < 2


def placeable_voters(votes: np.ndarray) -> np.ndarray:
    """A mask of the voters who voted on at least a fifth of their own chamber's items.

    A chamber is a set of voters who share no item with the rest. In some, such as a court over
    decades, the median voter missed more than half of the items. There, twice the median voter's
    count is used in place of the number of items.
    """
    from scipy.sparse.csgraph import connected_components

    cast = np.count_nonzero(votes, axis=1)
    placeable = (cast > 0) & (cast / max(votes.shape[1], 1) >= LEAST_TURNOUT)
    if placeable[cast > 0].all():
        return placeable
    present = sparse.csr_array(votes != 0)
    _, parts = connected_components(sparse.block_array([[None, present], [present.T, None]]))
    of_voter, of_item = parts[: len(votes)], parts[len(votes) :]
    for chamber in np.unique(of_voter[~placeable & (cast > 0)]):
        own = of_voter == chamber
        items = min(np.count_nonzero(of_item == chamber), 2 * np.median(cast[own]))
        placeable[own] = cast[own] / items >= LEAST_TURNOUT
    return placeable


def dense_agreement(votes: np.ndarray) -> np.ndarray:
    """The share of agreement on the items on which both voted; zero on the diagonal.

    An abstention is half a disagreement with a yea or a nay, as in Voeten's index.

    >>> dense_agreement(np.array([[YEA, YEA, NAY], [YEA, ABSTAINED, 0]])).tolist()
    [[0.0, 0.75], [0.75, 0.0]]
    """
    both, score = np.zeros((2, len(votes), len(votes)), np.float32)  # counts this small are exact
    for start in range(0, votes.shape[1], ITEMS_AT_ONCE):
        block = votes[:, start : start + ITEMS_AT_ONCE]
        present = (block != 0).astype(np.float32)
        signed = (block == YEA).astype(np.float32) - (block == NAY)
        both += present @ present.T
        score += signed @ signed.T
        if (abstained := block == ABSTAINED).any():
            halves = abstained.astype(np.float32)
            score += halves @ halves.T
    # An item now adds 2 if the two took the same position, 1 if just one abstained, and else 0.
    score += both
    share = np.divide(score, 2 * np.maximum(both, 1), dtype=np.float64)
    np.fill_diagonal(share, 0)
    return share


def agreement(votes: np.ndarray) -> sparse.csr_array:
    """`dense_agreement`, as the weights of a graph."""
    share = dense_agreement(votes)
    # Built from its parts, which is several times as fast as SciPy's way through coordinates.
    joined = share > 0
    starts = np.concatenate([[0], np.cumsum(joined.sum(axis=1))]).astype(np.int32)
    columns = np.broadcast_to(np.arange(len(share), dtype=np.int32), share.shape)[joined]
    return sparse.csr_array((share[joined], columns, starts), share.shape)
