"""From a name, a file or an object to a `Graph`."""

import os
from dataclasses import fields
from pathlib import Path
from typing import Any

from .errors import InputError
from .graph import Graph
from .readers import ReadOptions, read_source
from .readers.readings.assembly import NodeArrays
from .sources import SOURCES, source_named


def load(source: Any, **settings: Any) -> Graph:
    """The graph of a data set, a file, a matrix, a DataFrame, or NetworkX's, igraph's or AnnData's.

    `settings` are the data set's. For your own data they are those of `ReadOptions`, and:

    - `nodes`: a node table, as a path or a DataFrame;
    - `items`: for votes, a table that says what each item was about, given likewise;
    - `groups`, `labels`, `coordinates`: a value for each node, in the graph's order or by id;
    - `attributes`: more such arrays, by name.

    Input that could mean several things raises an `InputError` with the `readings` to choose from.

    >>> load("twolevel", beads="EE2E2", seed=3).n
    500
    >>> load([[0, 2], [2, 0]])
    <Graph: 2 nodes, 1 edge>
    >>> load([[0, 2], [2, 0]], groups=["left", "right"]).groups
    ('left', 'right')
    """
    if isinstance(source, Graph) and not settings:
        return source
    if isinstance(source, str) and source in SOURCES:
        return source_named(source, **settings).build()
    source, nodes, items = (
        Path(os.path.expanduser(os.fsdecode(given)))  # noqa: PTH111, as this one never raises
        if isinstance(given, str | os.PathLike)
        else given
        for given in (source, settings.pop("nodes", None), settings.pop("items", None))
    )
    if isinstance(source, Path):
        require_file(source)
    if isinstance(settings.get("groups"), str):  # a column, such as one of AnnData's obs
        settings["group_column"] = settings.pop("groups")
    names = [each.name for each in fields(NodeArrays)]
    arrays = {name: v for name in names if (v := settings.pop(name, None)) is not None}
    options = ReadOptions.checked(settings)
    if not arrays:
        return read_source(source, options, nodes, items=items)
    return read_source(source, options, nodes, NodeArrays(**arrays), items)


def require_file(path: Path) -> None:
    if not os.path.exists(path):  # noqa: PTH110, as this one never raises
        known = ", ".join(SOURCES)
        raise InputError(
            f"There is no data set or file {path.name!r:.100}. Data sets: {known}.", "source"
        )
