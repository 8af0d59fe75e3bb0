"""The data sets. To add one, write its `Source` in a module here and list it in `SOURCES`."""

import os
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..graph import Graph
from .lfr import Lfr
from .migration import Migration
from .networks import Dblp, Dolphins, Email, Football, Karate
from .overlap import Overlap
from .senate import Senate
from .source import Source
from .twolevel import TwoLevel

SOURCES: dict[str, type[Source]] = {
    source.name: source
    for source in (
        TwoLevel,
        Senate,
        Migration,
        Karate,
        Football,
        Dolphins,
        Email,
        Dblp,
        Lfr,
        Overlap,
    )
}


def source_named(name: str, /, preset: str | None = None, **settings: Any) -> Source:
    """A built-in data set with validated settings, which override those of `preset`."""
    if name not in SOURCES:
        raise InputError(f"There is no data set {name!r}. Choose {', '.join(SOURCES)}.", "source")
    source = SOURCES[name]
    if preset is None:
        return source.checked(settings)
    if preset not in source.presets:
        known = ", ".join(source.presets) or "none"
        raise InputError(f"{name} has no preset {preset!r}. Presets: {known}.", "preset")
    return source.checked({**source.presets[preset].settings, **settings})


def load(source: Any, **settings: Any) -> Graph:
    """The graph of a built-in data set, a file, a matrix, a NetworkX graph or a DataFrame.

    `settings` are the data set's. For your own data they are those of `ReadOptions`, and `nodes`:
    a node table, as a path or a DataFrame.

    >>> load("twolevel", beads="EE2E2", seed=3).n
    500
    >>> load([[0, 2], [2, 0]])
    <Graph: 2 nodes, 1 edges>
    """
    from ..readers import ReadOptions, read_source  # it imports this package

    if isinstance(source, str) and source in SOURCES:
        return source_named(source, **settings).build()
    source, nodes = (
        Path(os.path.expanduser(os.fsdecode(given)))  # noqa: PTH111, as this one never raises
        if isinstance(given, str | os.PathLike)
        else given
        for given in (source, settings.pop("nodes", None))
    )
    if isinstance(source, Path) and not os.path.exists(source):  # noqa: PTH110, likewise
        known = ", ".join(SOURCES)
        raise InputError(
            f"There is no data set or file {source.name!r:.100}. Data sets: {known}.", "source"
        )
    return read_source(source, ReadOptions.checked(settings), nodes)
