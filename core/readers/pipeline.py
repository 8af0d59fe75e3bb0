"""From a file or a Python object to a graph, with a record of how it was read."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from .. import limits
from ..errors import InputError
from ..graph import Graph
from ..progress import report
from .contents import Content, Edges, Network, Numbers, Sheets
from .formats.arrays import matrix_edges, numbered
from .formats.signatures import file_content, object_content
from .options import NODE_ROLES, Decisions, ReadOptions
from .readings.edges import listed_edges, tabulated_edges, undirected
from .readings.fips import county_codes, state_of
from .readings.kinds import KINDS, table_kind
from .readings.layers import sliced
from .readings.margins import headed, trimmed
from .readings.node_table import Nodes, described, matched, with_node_header
from .readings.observations import neighbour_edges, observed
from .readings.roles import Roles, edge_roles
from .table import PREVIEW_ROWS, Table, TablePreview, require_size

AUTOMATIC = ReadOptions()


@dataclass(frozen=True, eq=False)
class Preview:
    """How a file is understood, as far as it could be read."""

    options: ReadOptions  # with what was worked out in place of "auto"
    choices: Mapping[str, tuple[Any, ...]]  # for each option that applies, besides "auto"
    edge_table: TablePreview | None
    node_table: TablePreview | None
    problem: InputError | None  # what stopped the reading


@dataclass(frozen=True, eq=False)
class Reading(Preview):
    graph: Graph


@dataclass(frozen=True)
class _File:
    data: bytes
    name: str


def read_graph(
    data: bytes, name: str, options: ReadOptions = AUTOMATIC, nodes: tuple[bytes, str] | None = None
) -> Reading:
    """Read the file called `name`, with an optional node table given as its bytes and name.

    >>> reading = read_graph(b"from;to;count\\na;b;0,5\\nb;c;2", "flows.csv")
    >>> reading.graph, reading.options.weight_column
    (<Graph: 3 nodes, 2 edges>, 'count')
    """
    reader = _Reader(_File(data, name), nodes and _File(*nodes), options)
    graph = reader.graph()
    return Reading(**vars(reader.preview()), graph=graph)


def preview(
    data: bytes, name: str, options: ReadOptions = AUTOMATIC, nodes: tuple[bytes, str] | None = None
) -> Preview:
    """The tables and choices, without the graph. A fault is returned as `problem`, not raised."""
    reader = _Reader(_File(data, name), nodes and _File(*nodes), options, building=False)
    try:
        reader.parts()
    except InputError as problem:
        return reader.preview(problem)
    return reader.preview()


def read_source(source: Any, options: ReadOptions = AUTOMATIC, nodes: Any = None) -> Graph:
    """The graph of a `Path`, matrix, NetworkX graph or DataFrame. `nodes` is a `Path` or frame."""
    return _Reader(_opened(source), _opened(nodes), options).graph()


def _opened(source: Any) -> Any:
    if not isinstance(source, Path):
        return source
    try:
        with _blaming(_File(b"", source.name)):
            limits.require_within(source.stat().st_size, limits.UPLOAD_BYTES, "bytes")
        with source.open("rb") as stream:  # a pipe has no size
            return _File(stream.read(limits.UPLOAD_BYTES + 1), source.name)
    except OSError as error:
        raise InputError(f"{source.name}: {error.strerror}.") from error


@contextmanager
def _blaming(source: Any) -> Iterator[None]:
    """Start the enclosed work's messages with the name of what is being read."""
    name = f"The {type(source).__name__}"
    if isinstance(source, _File):
        name = " ".join(re.split(r"[/\\]", source.name)[-1].split())[-100:] or "The file"
    try:
        with np.errstate(all="ignore"):  # results are checked instead
            yield
    except InputError as error:
        message = " ".join(str(error).split())
        raise InputError(f"{name}: {message[0].lower()}{message[1:]}", error.setting) from error


class _Reader:
    """One reading. It keeps the tables and decisions so far, to show them if a later step fails."""

    def __init__(self, source: Any, nodes: Any, options: ReadOptions, building: bool = True):
        self.source, self.node_source, self.building = source, nodes, building
        self.decisions = Decisions(options)
        self.edge_table: TablePreview | None = None
        self.node_table: Table | None = None
        self.nodes: Nodes | None = None

    def preview(self, problem: InputError | None = None) -> Preview:
        nodes = None if self.node_table is None else self.node_table.preview()
        decisions = self.decisions
        return Preview(decisions.resolved, decisions.choices, self.edge_table, nodes, problem)

    def graph(self) -> Graph:
        parts = self.parts()
        if isinstance(parts, Graph):
            return parts
        report("Building the graph")
        with _blaming(self.source):
            return _assembled(*parts, self.decisions)

    def parts(self) -> Graph | tuple[Edges, Nodes, bool]:
        """The edges, the nodes and whether those are counties; or a graph that was saved whole."""
        decisions = self.decisions
        if self.node_source is not None:
            with _blaming(self.node_source):
                # The node table is another file, perhaps from another program.
                own = Decisions(
                    ReadOptions(encoding=decisions.given.encoding), notes=decisions.notes
                )
                content = _content(self.node_source, own, for_nodes=True)
                if not isinstance(content, Sheets):
                    raise InputError("a node table must be text, xlsx or a DataFrame.")
                self.node_table = trimmed(content.table, own)
        with _blaming(self.source):
            content = _content(self.source, decisions)
            if isinstance(content, Graph):
                if self.node_table is not None:
                    raise InputError("it has its own nodes, and takes no node table.")
                return content
            edges = self._edges(content)
        with _blaming(self.source if self.node_source is None else self.node_source):
            nodes = self.nodes or Nodes(edges.ids, edges.ids)
            if self.node_table is not None:
                self.node_table = with_node_header(self.node_table, edges.ids, decisions)
                roles = Roles(self.node_table, decisions, NODE_ROLES)
                nodes = described(roles, *matched(roles, edges))
            codes = None if edges.layers else county_codes(nodes.ids, decisions)
        if edges.layers:
            decisions.choose("layer_coupling", ("all", "adjacent"), "all")
        if codes is not None:
            named = zip(nodes.labels, nodes.ids, codes, strict=True)
            labels = [code if label == name else label for label, name, code in named]
            nodes = replace(nodes, ids=codes, labels=labels)
        return edges, nodes, codes is not None

    def _edges(self, content: Sheets | Numbers | Edges | Network) -> Edges:
        decisions = self.decisions
        if isinstance(content, Sheets):
            if self.node_table is None and content.nodes is not None:
                self.node_table = trimmed(content.nodes, decisions)
            return self._table_edges(trimmed(content.table, decisions))
        if isinstance(content, Network):
            self.edge_table = content.edges.preview()
            if self.node_table is None and content.nodes.width > 1:
                self.node_table = content.nodes
            if not len(content.edges):
                raise InputError("the file has no edges.")
            roles = edge_roles(content.edges, decisions, guess_weight=False)
            return listed_edges(content.edges, roles, decisions, content.nodes.column(0))
        edges = self._number_edges(content) if isinstance(content, Numbers) else content
        if not len(edges.ids):
            raise InputError("the file has no edges.")
        self.edge_table = self.edge_table or _first_edges(edges)
        return edges

    def _table_edges(self, table: Table) -> Edges:
        decisions = self.decisions
        self.edge_table = table.preview()
        table = headed(table, decisions.offer("kind", KINDS), decisions)
        self.edge_table = table.preview()
        kind = table_kind(table, decisions)
        if kind == "edges":
            return listed_edges(table, edge_roles(table, decisions), decisions)
        if kind == "matrix":
            return tabulated_edges(table, decisions)
        # With a node table, the options for its columns are not about this one.
        given = decisions.given
        if self.node_table is not None:
            decisions.given = given.model_copy(update=dict.fromkeys(NODE_ROLES, "auto"))
        try:
            self.nodes, points, named = observed(table, decisions)
        finally:
            decisions.given = given
        return neighbour_edges(points, self.nodes.ids, named, decisions, self.building)

    def _number_edges(self, content: Numbers) -> Edges:
        import pandas as pd

        decisions, matrix = self.decisions, content.matrix
        kind = decisions.offer("kind", KINDS)
        if matrix.ndim != 2 or (matrix.dtype.kind not in "biuf" and kind != "edges"):
            raise InputError("it is not a matrix of real numbers, a graph or a table.")
        rows, columns = matrix.shape
        if kind == "matrix" or (kind is None and rows == columns):
            decisions.settle("kind", "matrix")
            return matrix_edges(matrix, content.first, content.ids)
        if kind is None and (sparse.issparse(matrix) or not (matrix[:, :2] % 1).any()):
            raise decisions.ask("kind", f"its shape is {matrix.shape}, which is not square")
        require_size(rows, columns)
        matrix = matrix.toarray() if sparse.issparse(matrix) else np.asarray(matrix)
        if kind == "edges":
            frame = pd.DataFrame(matrix if matrix.dtype.kind in "iufUO" else matrix.astype(int))
            table = replace(Table.of_frame(frame), header=None)
            self.edge_table = table.preview()
            return listed_edges(table, edge_roles(table, decisions), decisions)
        decisions.settle("kind", "observations")
        top = Table.of_rows(matrix[:PREVIEW_ROWS].tolist()).preview()
        self.edge_table = replace(top, row_count=rows)
        ids = content.ids or numbered(rows, content.first)
        return neighbour_edges(matrix.astype(np.float64), ids, False, decisions, self.building)


def _content(source: Any, decisions: Decisions, for_nodes: bool = False) -> Content:
    if isinstance(source, _File):
        return file_content(source.data, source.name, decisions, for_nodes)
    return object_content(source)


def _first_edges(edges: Edges) -> TablePreview:
    top = range(min(PREVIEW_ROWS, len(edges.sources)))
    weights = np.ones(len(top)) if edges.weights is None else edges.weights
    rows = [
        (edges.ids[edges.sources[k]], edges.ids[edges.targets[k]], f"{weights[k]:g}") for k in top
    ]
    return TablePreview(("row", "column", "weight"), tuple(rows), len(edges.sources))


def _assembled(edges: Edges, nodes: Nodes, counties: bool, decisions: Decisions) -> Graph:
    if edges.layers is None:
        limits.require_within(len(nodes.ids), limits.NODES, "nodes")
        by_state = counties and nodes.groups is None
        return Graph.from_matrix(
            undirected(edges, len(nodes.ids), decisions),
            labels=nodes.labels,
            groups=map(state_of, nodes.ids) if by_state else nodes.groups,
            ids=nodes.ids,
            attributes=nodes.attributes,
            notes=decisions.notes,
            coordinates=nodes.coordinates,
            counties=counties,
            group_noun="state" if by_state else "group",
        )
    slices = sliced(edges, *edges.layers, decisions)
    copies = list(zip(slices.nodes.tolist(), slices.layers, strict=True))
    attributes = nodes.attributes
    if nodes.groups is not None:
        attributes = {decisions.resolved.group_column: nodes.groups, **attributes}
    return Graph.from_matrix(
        slices.within,
        slices.between,
        (f"{nodes.labels[node]} ({layer})" for node, layer in copies),
        slices.layers,
        ids=(f"{nodes.ids[node]}@{layer}" for node, layer in copies),
        attributes={name: [values[k] for k, _ in copies] for name, values in attributes.items()},
        notes=decisions.notes,
        coordinates=None if nodes.coordinates is None else nodes.coordinates[slices.nodes],
        default_eps=slices.default_eps,
        group_noun="layer",
    )
