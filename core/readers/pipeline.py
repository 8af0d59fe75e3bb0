"""From a file or a Python object to a graph, with a record of how it was read."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse

from ..errors import InputError
from ..graph import Graph
from ..progress import report
from .contents import Annotated, Content, Edges, Network, Numbers, Sheets
from .formats.annotated import cell_numbers
from .formats.irs import county_flows
from .formats.objects import object_content
from .formats.roll_calls import with_party_names
from .formats.signatures import file_content
from .inputs import NamedBytes, blaming, opened
from .offers import with_readings
from .options import (
    AUTO,
    KINDS,
    NODE_ROLES,
    NONE,
    Code,
    Decisions,
    Doubt,
    ReadOptions,
    UnheededOptionError,
    stated,
)
from .readings.assembly import NodeArrays, assembled, with_arrays
from .readings.draft import Draft
from .readings.fips import county_codes
from .readings.interpretation import array_draft, entries_draft, network_draft, table_draft
from .readings.item_table import described_items
from .readings.layers import choose_coupling
from .readings.margins import headed, trimmed, with_header
from .readings.node_table import Nodes, described, matched, with_node_header
from .readings.roles import Roles
from .table import PREVIEW_COLUMNS, PREVIEW_ROWS, Table, TablePreview

NO_ARRAYS = NodeArrays()
AUTOMATIC = ReadOptions()


@dataclass(frozen=True, eq=False)
class Attempt:
    """How a file was understood, as far as it could be read."""

    options: ReadOptions  # with what was worked out in place of "auto"
    # For each option that applies to this file, the values that it can take besides "auto".
    choices: Mapping[str, tuple[Any, ...]]
    edge_table: TablePreview | None
    node_table: TablePreview | None
    problem: InputError | None  # what stopped the reading
    role_options: tuple[str, ...]  # the options that give the columns of `edge_table` their roles
    # For each column that has a role, the option that gave it.
    roles: Mapping[str, str]
    codes: tuple[Code, ...]  # the values that occur among votes
    # The share of the items, or else of the nodes, that both the graph and its table have.
    agreement: float


@dataclass(frozen=True, eq=False)
class Reading(Attempt):
    """An attempt that succeeded, with its graph."""

    graph: Graph


def read_graph(
    data: bytes,
    name: str,
    options: ReadOptions = AUTOMATIC,
    nodes: tuple[bytes, str] | None = None,
    items: tuple[bytes, str] | None = None,
) -> Reading:
    """Read the file called `name`, with an optional node table given as its bytes and name.

    >>> reading = read_graph(b"from;to;count\\na;b;0,5\\nb;c;2", "flows.csv")
    >>> reading.graph, reading.options.weight_column
    (<Graph: 3 nodes, 2 edges>, 'count')
    """
    reader = _file_reader(data, name, options, nodes, items)
    with reader.offering():
        graph = reader.graph()
    return Reading(**vars(reader.so_far()), graph=graph)


def preview(
    data: bytes,
    name: str,
    options: ReadOptions = AUTOMATIC,
    nodes: tuple[bytes, str] | None = None,
    items: tuple[bytes, str] | None = None,
) -> Attempt:
    """The tables and choices, without the graph. A fault is returned as `problem`, not raised."""
    reader = _file_reader(data, name, options, nodes, items)
    try:
        with reader.offering():
            reader.parts()
    except InputError as problem:
        return reader.so_far(problem)
    return reader.so_far()


def attempt(
    data: bytes,
    name: str,
    options: ReadOptions = AUTOMATIC,
    nodes: tuple[bytes, str] | None = None,
    items: tuple[bytes, str] | None = None,
) -> Attempt:
    """A `Reading` if the file can be read, or else an `Attempt` that holds the problem."""
    reader = _file_reader(data, name, options, nodes, items)
    try:
        with reader.offering():
            graph = reader.graph()
    except InputError as problem:
        return reader.so_far(problem)
    return Reading(**vars(reader.so_far()), graph=graph)


def _file_reader(
    data: bytes,
    name: str,
    options: ReadOptions,
    nodes: tuple[bytes, str] | None,
    items: tuple[bytes, str] | None,
) -> "_Reader":
    tables = nodes and NamedBytes(*nodes), items and NamedBytes(*items)
    return _Reader(NamedBytes(data, name), *tables, options)


def read_source(
    source: Any,
    options: ReadOptions = AUTOMATIC,
    nodes: Any = None,
    arrays: NodeArrays = NO_ARRAYS,
    items: Any = None,
) -> Graph:
    """The graph of a `Path` or of an object that `load` takes. Tables are `Path`s or frames."""
    reader = _Reader(opened(source), opened(nodes), opened(items), options, arrays)
    with reader.offering():
        try:
            return reader.graph()
        except Doubt as doubt:
            # As in load(X, groups=y): a value for each row says that the rows are the nodes.
            rows = getattr(source, "shape", [None])[0]
            if {"kind": "observations"} not in doubt.alternatives or rows not in arrays.lengths:
                raise
            return replace(
                reader, options=options.model_copy(update={"kind": "observations"})
            ).graph()


@dataclass(eq=False)
class _Reader:
    """One reading of one input. It keeps its tables and decisions, to show if a step fails."""

    source: Any
    node_source: Any
    item_source: Any
    options: ReadOptions
    arrays: NodeArrays = NO_ARRAYS
    # Shared with the trials of other readings, so that a file is cut into cells only once.
    parsed: dict[Hashable, tuple[Content, dict[str, Any]]] = field(default_factory=dict)
    on_trial: bool = False

    def __post_init__(self) -> None:
        self.decisions = Decisions(self.options, on_trial=self.on_trial)
        self.edge_table: TablePreview | None = None
        self.node_table: Table | None = None
        self.agreement = 0.0

    def so_far(self, problem: InputError | None = None) -> Attempt:
        return Attempt(
            options=self.decisions.resolved,
            choices=self.decisions.choices,
            edge_table=self.edge_table,
            node_table=None if self.node_table is None else self.node_table.preview(),
            problem=copy(problem),  # without its traceback, which holds the whole file
            role_options=self.decisions.role_options,
            roles=self.decisions.roles,
            codes=tuple(self.decisions.codes),
            agreement=self.agreement,
        )

    @contextmanager
    def offering(self) -> Iterator[None]:
        """Turn a doubt into an error that lists the complete readings."""
        try:
            yield
        except Doubt as doubt:
            raise with_readings(doubt, stated(self.options), self._describe) from None

    def _describe(self, options: ReadOptions) -> str:
        """One line on the reading that these options give."""
        parts = replace(self, options=options, on_trial=True).parts()
        with blaming(self.source):
            return repr(parts) if isinstance(parts, Graph) else parts[0].describe()

    def graph(self) -> Graph:
        parts = self.parts()
        if isinstance(parts, Graph):
            return parts
        report("Building the graph")
        chosen = self.arrays.groups is not None or self.options.group_column not in (AUTO, NONE, "")
        with blaming(self.source):
            return assembled(*parts, chosen, self.decisions)

    def parts(self) -> Graph | tuple[Draft, Nodes, bool]:
        """Everything but the weights: the draft, the nodes, and whether their ids are counties.

        A file that Eigenlens saved holds a whole graph, which is returned instead.
        """
        decisions = self.decisions
        if self.node_source is not None:
            with blaming(self.node_source):
                self.node_table = self._side_table(self.node_source, "node")
        with blaming(self.source):
            content = self._content(self.source, decisions)
            if isinstance(content, Graph):
                if self.node_table is not None or self.arrays is not NO_ARRAYS:
                    raise InputError("it has its own nodes, and takes no node table.")
                self._require_heeded()
                return content
            draft, nodes = self._draft(content)
        with blaming(self.source if self.node_source is None else self.node_source):
            nodes = self._nodes(draft, nodes)
            codes = None if draft.copies else county_codes(nodes.ids, decisions)
        with blaming(self.source):
            nodes = with_arrays(nodes, self.arrays, draft)
            self._require_heeded()
            if draft.copies:
                choose_coupling(draft.copies, decisions)
        if self.item_source is not None:
            with blaming(self.item_source):
                draft = self._with_descriptions(draft)
        if codes is not None:
            named = zip(nodes.labels, nodes.ids, codes, strict=True)
            labels = [code if label == name else label for label, name, code in named]
            nodes = replace(nodes, ids=codes, labels=labels)
        return draft, nodes, codes is not None

    def _side_table(self, source: Any, of: str) -> Table:
        """A table of nodes or of items. Of the options, only `encoding` applies to it."""
        own = Decisions(ReadOptions(encoding=self.options.encoding), notes=self.decisions.notes)
        if not isinstance(content := self._content(source, own, of), Sheets):
            raise InputError(f"a table of {of}s must be text, xlsx or a DataFrame.")
        return trimmed(content.table, own)

    def _with_descriptions(self, draft: Draft) -> Draft:
        if draft.items is None or draft.features is None:
            raise InputError("a table of items applies only to votes. Leave it out.", "items")
        table = self._side_table(self.item_source, "item")
        if table.header is None:
            table = with_header(table, Decisions(ReadOptions(row_names="yes")))
        lines = described_items(table, draft.items, self.decisions)
        self.agreement = 1 - lines.count("") / len(lines)
        return replace(draft, features=replace(draft.features, descriptions=lines))

    def _require_heeded(self) -> None:
        """Refuse an option that the user gave and that this reading had no use for."""
        if unheeded := [name for name in self.decisions.unheeded() if name in stated(self.options)]:
            kind = KINDS.get(self.decisions.resolved.kind, "a whole graph").lower()
            lacking = " with no node table" * (unheeded[0] in NODE_ROLES)
            fault = f"{unheeded[0]} does not apply to {kind}{lacking}. Leave it out."
            raise UnheededOptionError(fault, unheeded[0])

    def _content(self, source: Any, decisions: Decisions, of: str = "edge") -> Content:
        """The source with its format undone. `of` says which table it is: edge, node or item."""
        given = decisions.given
        how = (
            given.sheet,
            given.encoding,
            given.separator,
            given.comments,
            given.links,
            given.kind == "adjacency-list",
        )
        if (of, how) in self.parsed:
            content, choices = self.parsed[of, how]
            decisions.choices |= choices
            return content
        if isinstance(source, NamedBytes):
            content = file_content(source.data, source.name, decisions, for_nodes=of == "node")
        else:
            content = object_content(source)
        # `Edges` are not kept, since their weights depend on further options, such as `negatives`.
        if not isinstance(content, Edges):
            self.parsed[of, how] = content, dict(decisions.choices)
        return content

    def _draft(
        self, content: Sheets | Numbers | Annotated | Edges | Network
    ) -> tuple[Draft, Nodes | None]:
        """The reading of the content, and its nodes if the content itself describes them."""
        decisions = self.decisions
        if isinstance(content, Annotated):
            content = cell_numbers(content.data, decisions)
        if isinstance(content, Network):
            self.edge_table = content.edges.preview()
            return network_draft(content, decisions), None
        if isinstance(content, Edges):
            self.edge_table = _first_edges(content)
            return entries_draft(content, decisions), None
        if isinstance(content, Numbers):
            self.edge_table = _first_numbers(content.matrix)
            if isinstance(table := array_draft(content, decisions), Draft):
                return table, None
        else:
            decisions.imply(content.implied)
            if self.node_table is None and content.nodes is not None:
                self.node_table = trimmed(content.nodes, decisions)
            table, kind = content.table, decisions.stated_kind()
            self.edge_table = table.preview()
            # Titles are not looked for, since a short first line is just a node with few
            # neighbours.
            if kind == "adjacency-list":
                decisions.imply({"header": "no"})
            else:
                table = trimmed(table, decisions)
                if flows := county_flows(table, decisions):
                    table = flows.table
                    decisions.imply(flows.implied)
                self.edge_table = table.preview()
            table = headed(table, kind, decisions)
        self.edge_table = table.preview()
        # Options such as `id_column` then belong to the node table, so they are hidden from this
        # one.
        given = decisions.given
        if self.node_table is not None:
            decisions.given = given.model_copy(update=dict.fromkeys(NODE_ROLES, AUTO))
        try:
            return table_draft(table, decisions)
        finally:
            decisions.given = given

    def _nodes(self, draft: Draft, own: Nodes | None) -> Nodes:
        """The nodes, as a node table describes them, or else as the input did, or else bare ids."""
        if (table := draft.nodes if self.node_table is None else self.node_table) is None:
            ids = draft.ids if draft.copies is None else [draft.ids[k] for k in draft.copies.nodes]
            return own or Nodes(ids, ids)
        self.node_table = table
        self.node_table = with_node_header(table, draft.ids, self.decisions)
        roles = Roles(with_party_names(self.node_table), self.decisions, NODE_ROLES, main=False)
        ids, rows = matched(roles, draft)
        # Nodes that only the table has come after the graph's own.
        count = len(draft.copies.nodes if draft.copies else draft.ids)
        self.agreement = int(np.count_nonzero(rows[:count] >= 0)) / len(rows)
        return described(roles, ids, rows)


def _first_numbers(matrix: Any) -> TablePreview | None:
    if matrix.ndim != 2 or sparse.issparse(matrix):
        return None
    top = Table.of_rows(matrix[:PREVIEW_ROWS, :PREVIEW_COLUMNS].tolist()).preview()
    return replace(top, row_count=len(matrix))


def _first_edges(edges: Edges) -> TablePreview:
    top = range(min(PREVIEW_ROWS, len(edges.sources)))
    weights = np.ones(len(top)) if edges.weights is None else edges.weights
    rows = [
        (edges.ids[edges.sources[k]], edges.ids[edges.targets[k]], f"{weights[k]:g}") for k in top
    ]
    return TablePreview(("row", "column", "weight"), tuple(rows), len(edges.sources), 3)
