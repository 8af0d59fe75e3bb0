"""From a reading and what is known of its nodes to a `Graph`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse

from ... import limits
from ...counting import counted
from ...errors import InputError
from ...graph import Graph
from ...origins import Correlations, Layers
from ..options import AUTO, NONE, Decisions
from ..table import as_text
from .draft import Draft
from .fips import state_of
from .layers import joined_copies, weak_coupling
from .node_table import UNKNOWN, Nodes


@dataclass(frozen=True, eq=False)
class NodeArrays:
    """What `load` was told of the nodes: sequences in the graph's order, or mappings by id."""

    groups: Any = None
    labels: Any = None
    coordinates: Any = None
    attributes: Mapping[str, Any] = field(default_factory=dict)

    @property
    def lengths(self) -> set[int]:
        named = [v for _, v in self.attributes.items()] if hasattr(self.attributes, "items") else []
        given = [self.groups, self.labels, self.coordinates, *named]
        return {len(values) for values in given if hasattr(values, "__len__")}


def with_arrays(nodes: Nodes, arrays: NodeArrays, draft: Draft) -> Nodes:
    """The nodes with the groups, labels, coordinates and attributes that were given to `load`."""

    def aligned(values: Any, what: str) -> Sequence[Any]:
        by_id = isinstance(values, Mapping)
        if hasattr(values, "iloc") and values.ndim == 1 and draft.named:  # a Series with the ids
            by_id = {*map(as_text, values.index)} >= {*draft.ids}
        if by_id:
            value_of = {as_text(name): value for name, value in values.items()}
            if value_of.keys().isdisjoint(nodes.ids):
                raise InputError(f"no key of the {what} is an id such as {nodes.ids[0]!r:.40}.")
            return [value_of.get(name) for name in nodes.ids]
        if isinstance(values, str) or not hasattr(values, "__len__"):
            raise InputError(f"the {what} must be an array with a value for each node.")
        listed = (
            np.asarray(values, dtype=object).tolist() if hasattr(values, "shape") else [*values]
        )
        if len(listed) == len(nodes.ids):
            return listed
        if draft.copies is not None and len(listed) == len(draft.ids):
            return [listed[k] for k in draft.copies.nodes]
        raise InputError(f"there are {len(listed):,} {what} for {counted(len(draft.ids), 'node')}.")

    def classes(values: Any, what: str) -> list[str]:
        return [as_text(value).replace("<NA>", "") or UNKNOWN for value in aligned(values, what)]

    if not hasattr(arrays.attributes, "items"):
        raise InputError("the attributes must map each name to an array, as a DataFrame does.")
    named = {str(name): classes(v, f"values of {name}") for name, v in arrays.attributes.items()}
    nodes = replace(nodes, attributes={**named, **nodes.attributes, **named})
    if arrays.groups is not None:
        nodes = replace(nodes, groups=classes(arrays.groups, "groups"))
    if arrays.labels is not None:
        labels = zip(aligned(arrays.labels, "labels"), nodes.labels, strict=True)
        nodes = replace(nodes, labels=[as_text(given) or label for given, label in labels])
    if arrays.coordinates is not None:
        places = [
            (np.nan,) * 2 if p is None else p for p in aligned(arrays.coordinates, "coordinates")
        ]
        try:
            coordinates = np.array(places, np.float64).reshape(len(places), 2)
        except (ValueError, TypeError) as error:
            raise InputError("the coordinates must be two numbers for each node.") from error
        nodes = replace(nodes, coordinates=coordinates, layout=False)
    return nodes


def assembled(
    draft: Draft, nodes: Nodes, counties: bool, chosen_groups: bool, decisions: Decisions
) -> Graph:
    """The graph of a draft and its nodes.

    If it has layers, N joins the copies of each node, and the layers are the groups unless the user
    chose others.
    """
    n, copies = len(nodes.ids), draft.copies
    limits.require_within(n, limits.NODES, "nodes")
    within, features, attributes = draft.weights(n), draft.features, nodes.attributes
    if features is not None and n > features.values.shape[0]:  # a node table added nodes
        values = sparse.csr_array(features.values, copy=True)
        values.resize(n, values.shape[1])
        features = replace(features, values=values)
    if draft.sides is not None:
        sides = draft.sides if copies is None else [draft.sides[k] for k in copies.nodes]
        attributes = {"side": [*sides, *[UNKNOWN] * (n - len(sides))], **attributes}
    details: dict[str, Any] = {"coordinates": nodes.coordinates, "features": features}
    details |= {"layout": nodes.layout, "signed": draft.signed}
    if draft.correlations is not None:
        signed, listed = np.eye(n), len(draft.correlations)
        signed[:listed, :listed] = draft.correlations
        samples = draft.samples if n == listed else None
        details["correlations"] = Correlations(
            signed, decisions.values.get("negatives", "drop"), samples
        )
    if copies is None:
        by_state = counties and nodes.groups is None
        return Graph.from_matrix(
            within,
            labels=nodes.labels,
            groups=map(state_of, nodes.ids) if by_state else nodes.groups,
            ids=nodes.ids,
            attributes=attributes,
            notes=decisions.notes,
            counties=counties,
            group_noun="state" if by_state else _noun(decisions.resolved.group_column, "group"),
            **details,
        )
    layers = [copies.names[k] for k in copies.layers.tolist()]
    adjacent = decisions.resolved.layer_coupling == "adjacent"
    between = joined_copies(copies.nodes, copies.layers, adjacent)
    decisions.notes.append(
        f"{counted(len(draft.ids), 'node')} in {counted(len(copies.names), 'layer')}; "
        f"ε joins a node's copies in {'adjacent' if adjacent else 'all pairs of'} layers."
    )
    if chosen_groups:
        attributes = {**attributes, "layer": layers}
    elif nodes.groups is not None:
        attributes = {decisions.resolved.group_column: nodes.groups, **attributes}
        decisions.settle("group_column", NONE)
    noun = _noun(decisions.resolved.layer_column, "layer")
    _, first_copies, copy_of = np.unique(copies.nodes, return_index=True, return_inverse=True)
    people = tuple(nodes.labels[k] for k in first_copies)
    return Graph.from_matrix(
        within,
        between,
        map("{} ({})".format, nodes.labels, layers),
        nodes.groups if chosen_groups else layers,
        ids=map("{}@{}".format, nodes.ids, layers),
        attributes=attributes,
        notes=decisions.notes,
        default_eps=draft.default_eps or weak_coupling(abs(within), between),
        group_noun=_noun(decisions.resolved.group_column, "group") if chosen_groups else noun,
        layers=Layers(tuple(copies.names), noun, copies.layers, people, copy_of),
        **details,
    )


def _noun(column: str, otherwise: str) -> str:
    """A column's heading, such as "session", if it can stand in a sentence; else `otherwise`."""
    return (
        column if column.isalpha() and len(column) > 2 and column not in (AUTO, NONE) else otherwise
    )
