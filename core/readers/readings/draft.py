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
    ids: Sequence[str]
    weights: Callable[[int], sparse.csr_array]  # given n, which a node table may have raised
    describe: Callable[[], str]  # such as "242 nodes and 8,317 pairs: ..."
    named: bool = True  # false if the ids only number a matrix's rows
    copies: Copies | None = None  # the nodes of a graph with layers
    nodes: Table | None = None  # what the input itself says of them; the first column has the ids
    sides: Sequence[str] | None = None  # of a two-mode graph
    features: Features | None = None
    items: Table | None = None  # of votes: a row for each feature, whose cells together name it
    correlations: np.ndarray | None = None
    samples: np.ndarray | None = None  # (observations, nodes), of which those are the correlations
    signed: bool = False  # negative weights are kept
    default_eps: float | None = None
