"""Products of dense arrays that have an entry for every node, shared among the cores.

BLAS's own threads would spin against those of the sparse products, and their rounding depends on
their number. Here the nodes are cut into pieces by the size of the work alone, so that any number
of cores gives the same result to the last bit.
"""

from itertools import pairwise
from typing import Literal

import numpy as np

from .threads import shared_out

PIECE_WORK = 20_000_000  # multiplications, about half a millisecond; less is not worth a hand-over
MOST_PIECES = 16
FEW_ROWS = 3  # BLAS multiplies so few up to twice as fast one at a time, with no copy to make
MEMORY_BOUND = 8  # rows; a product with fewer takes as long, since it waits for memory


def inner_products(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """`rows @ others.T`."""

    def part(nodes: slice) -> np.ndarray:
        left, right = rows[:, nodes], others[:, nodes]
        return (right @ left[:, :, None])[:, :, 0] if len(rows) <= FEW_ROWS else left @ right.T

    first, *rest = shared_out(part, _pieces_for(len(rows), others))
    return sum(rest, first)


def combined(shares: np.ndarray, rows: np.ndarray, order: Literal["C", "F"] = "C") -> np.ndarray:
    """`shares @ rows`, laid out in memory by rows, or with `order="F"` by columns."""
    result = np.empty((len(shares), rows.shape[1]), np.result_type(shares, rows), order)

    def fill(nodes: slice) -> None:
        if len(shares) <= FEW_ROWS:
            np.matmul(shares[:, None], rows[:, nodes], out=result[:, None, nodes])
        else:
            np.matmul(shares, rows[:, nodes], out=result[:, nodes])

    shared_out(fill, _pieces_for(len(shares), rows))
    return result


def rotated(columns: np.ndarray, rotation: np.ndarray) -> np.ndarray:
    """`columns @ rotation`."""
    return combined(rotation.T, columns.T, "F").T


def pieces(n: int, work: int) -> list[slice]:
    """Equal runs of n nodes, for `work` multiplications in all. Their number is a power of two."""
    most = min(work // PIECE_WORK, MOST_PIECES, n)
    if most < 2:
        return [slice(0, n)]
    count = 1 << (most.bit_length() - 1)
    return [slice(a, b) for a, b in pairwise(n * each // count for each in range(count + 1))]


def _pieces_for(count: int, rows: np.ndarray) -> list[slice]:
    return pieces(rows.shape[1], max(count, MEMORY_BOUND) * rows.size)
