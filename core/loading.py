"""From a name, a file or an object to a `Graph`."""

import os
from pathlib import Path
from typing import Any

from .errors import InputError
from .graph import Graph
from .readers import ReadOptions, read_source
from .sources import SOURCES, source_named


def load(source: Any, **settings: Any) -> Graph:
    """The graph of a built-in data set, a file, a matrix, a NetworkX graph or a DataFrame.

    `settings` are the data set's. For your own data they are those of `ReadOptions`, and `nodes`:
    a node table, as a path or a DataFrame.

    >>> load("twolevel", beads="EE2E2", seed=3).n
    500
    >>> load([[0, 2], [2, 0]])
    <Graph: 2 nodes, 1 edges>
    """
    if isinstance(source, str) and source in SOURCES:
        return source_named(source, **settings).build()
    source, nodes = (
        Path(os.path.expanduser(os.fsdecode(given)))  # noqa: PTH111, as this one never raises
        if isinstance(given, str | os.PathLike)
        else given
        for given in (source, settings.pop("nodes", None))
    )
    if isinstance(source, Path):
        require_file(source)
    return read_source(source, ReadOptions.checked(settings), nodes)


def require_file(path: Path) -> None:
    if not os.path.exists(path):  # noqa: PTH110, as this one never raises
        known = ", ".join(SOURCES)
        raise InputError(
            f"There is no data set or file {path.name!r:.100}. Data sets: {known}.", "source"
        )
