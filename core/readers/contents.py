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
    """The two tables of a format that lists nodes and edges, such as GraphML."""

    edges: Table  # source, target, then attributes
    nodes: Table  # id, then attributes


@dataclass(frozen=True, eq=False)
class Numbers:
    """A matrix of numbers, with whatever its source says about its rows and columns."""

    matrix: Any  # NumPy or SciPy
    # The number of its first row in the language that it came from: 0 in Python, 1 in MATLAB.
    first: int
    ids: Sequence[str] = ()
    nodes: Table | None = None
    features: Features | None = None  # the points that a matrix of neighbours was made from
    # The columns' names, if they differ from the rows'.
    columns: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Annotated:
    """An AnnData, which holds several matrices. The options say which of them is read."""

    data: Any


@dataclass(frozen=True, eq=False)
class Sheets:
    """A table of cells, and a node table if the same file has one."""

    table: Table
    nodes: Table | None = None
    implied: Mapping[str, str] = field(default_factory=dict)  # options that the format settles


def numbered(n: int, first: int) -> Sequence[str]:
    """Ids for n nodes that have no names, counted from `first`."""
    limits.require_within(n, limits.NODES, "nodes")
    return list(map(str, range(first, first + n)))


Content = Sheets | Numbers | Annotated | Edges | Network | Graph
