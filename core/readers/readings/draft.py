"""What every reading gives: the nodes at once, and the weights when they are asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...origins import Features
from ..table import Table
from .layers import Copies


@dataclass(frozen=True, eq=False)
class Draft:
    """A reading whose weights are not built yet, so that it is cheap to describe and offer."""

    ids: Sequence[str]
    # Builds the matrix for n nodes. A node table may have added nodes to those in `ids`.
    weights: Callable[[int], sparse.csr_array]
    describe: Callable[[], str]  # such as "242 nodes and 8,317 pairs: ..."
    named: bool = True  # false if the ids only number a matrix's rows
    copies: Copies | None = None  # the nodes of a graph with layers
    # A node table that the input itself holds. Its first column has the ids.
    nodes: Table | None = None
    sides: Sequence[str] | None = None  # of a two-mode graph
    features: Features | None = None
    # For votes, a table with a row for each item, whose cells together name it.
    items: Table | None = None
    correlations: np.ndarray | None = None
    # The data that `correlations` were computed from, as (observations, nodes).
    samples: np.ndarray | None = None
    signed: bool = False  # negative weights are kept
    default_eps: float | None = None
