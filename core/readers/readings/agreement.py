"""The recipe that turns roll calls into a graph, for the Senate and for any other assembly.

`votes` is (voters, items): 1 for a yea, -1 for a nay, and 0 for no vote.
"""

import numpy as np
from scipy import sparse

MINORITY = 0.03
DEFAULT_EPS = 0.1
VOTE_OF_CAST_CODE = np.array([0, 1, 1, 1, -1, -1, -1, 0, 0, 0], dtype=np.int8)  # Voteview's


def counted_votes(
    votes: np.ndarray, minority: float, min_votes: int
) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the voters and items that count: contested items, and those who voted on enough."""
    yeas, nays = (votes > 0).sum(axis=0), (votes < 0).sum(axis=0)
    least = np.round(minority * (yeas + nays), 9)  # 7 of 100 must pass for 0.07
    contested = np.minimum(yeas, nays) >= least
    return np.count_nonzero(votes[:, contested], axis=1) >= min_votes, contested


def agreement(votes: np.ndarray) -> sparse.csr_array:
    """Agreements over the items on which both voted; zero on the diagonal.

    >>> agreement(np.array([[1, 1, -1], [1, -1, 0]])).toarray().tolist()
    [[0.0, 0.5], [0.5, 0.0]]
    """
    signed = votes.astype(np.float32)  # counts this small are exact
    present = np.abs(signed)
    both = (present @ present.T).astype(np.float64)
    share = (both + signed @ signed.T) / (2 * np.maximum(both, 1))
    np.fill_diagonal(share, 0)
    return sparse.csr_array(share)
