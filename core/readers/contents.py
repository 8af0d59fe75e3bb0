"""What a file holds once its format is undone, before any meaning is given to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .. import limits
from ..graph import Graph
from ..origins import Features
from .table import Table


@dataclass(frozen=True, eq=False)
class Edges:
    """Edge k runs from `ids[sources[k]]` to `ids[targets[k]]`."""

    ids: Sequence[str]
    sources: np.ndarray
    targets: np.ndarray
    weights: np.ndarray | None = None
    layers: tuple[Sequence[str], np.ndarray] | None = None  # their names, and each edge's
    named: bool = True  # false if the ids only number a matrix's rows
    correlations: np.ndarray | None = None  # the matrix with its signs, if it is of correlations


@dataclass(frozen=True, eq=False)
class Network:
    edges: Table  # source, target, then attributes
    nodes: Table  # id, then attributes


@dataclass(frozen=True, eq=False)
class Numbers:
    matrix: Any  # NumPy or SciPy
    first: int  # the number of its first row, in the language that it came from
    ids: Sequence[str] = ()
    nodes: Table | None = None
    features: Features | None = None  # the points that a matrix of neighbours was made from
    columns: Sequence[str] = ()  # their names, where those are not the rows'


@dataclass(frozen=True, eq=False)
class Annotated:
    """An AnnData, which holds several matrices. The options say which of them is read."""

    data: Any


@dataclass(frozen=True, eq=False)
class Sheets:
    table: Table
    nodes: Table | None = None
    implied: Mapping[str, str] = field(default_factory=dict)  # options that the format settles


def numbered(n: int, first: int) -> Sequence[str]:
    limits.require_within(n, limits.NODES, "nodes")
    return list(map(str, range(first, first + n)))


Content = Sheets | Numbers | Annotated | Edges | Network | Graph
