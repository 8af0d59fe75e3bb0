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
    """Build a graph from a data set, a file or a Python object.

    Parameters
    ----------
    source
        One of these:

        - the name of a data set, such as "twolevel", "senate" or "migration";
        - the path of a file: an edge list, a matrix, a table of votes or of observations, or a
          graph format such as GraphML. The format is told from the content;
        - a NumPy or SciPy matrix, a DataFrame, or an object of NetworkX, igraph or AnnData;
        - a `Graph`, which is returned as it is.
    **settings
        For a data set, its own settings, and `preset` to start from a named set of them.

        For your own data, the options of `eigenlens.core.readers.ReadOptions`, such as `kind`,
        `weight_column` or `negatives`. Those that you leave out are worked out. There are also:

        - `nodes`: a table with a row for each node, as a path or a DataFrame;
        - `items`: for votes, a table that says what each item was about, given likewise;
        - `groups`, `labels`, `coordinates`: a value for each node, as a sequence in the graph's
          order or as a mapping from ids. `groups` may also be the name of a column;
        - `attributes`: a mapping from names to further such values.

    Returns
    -------
    Graph
        Its `notes` say what was done to the data, such as merging repeated edges.

    Raises
    ------
    InputError
        If the input cannot be read. If it could mean several things, the error's `readings` list
        them, each with a `description` and with the `options` to pass to `load`.

    Examples
    --------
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
        Path(os.path.expanduser(os.fsdecode(given)))  # noqa: PTH111, as Path's own may raise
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
    if not os.path.exists(path):  # noqa: PTH110, as Path's own may raise
        known = ", ".join(SOURCES)
        raise InputError(
            f"There is no data set or file {path.name!r:.100}. Data sets: {known}.", "source"
        )
