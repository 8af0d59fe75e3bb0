"""The data sets. To add one, write its `Source` in a module here and list it in `SOURCES`."""

from typing import Any

from ..errors import InputError
from .anderson import Anderson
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
        Anderson,
    )
}


def source_class(name: str) -> type[Source]:
    if name not in SOURCES:
        known = ", ".join(SOURCES)
        raise InputError(f"There is no data set {name!r:.40}. Choose {known}.", "source")
    return SOURCES[name]


def source_named(name: str, /, preset: str | None = None, **settings: Any) -> Source:
    """A built-in data set with validated settings, which override those of `preset`."""
    source = source_class(name)
    if preset is None:
        return source.checked(settings)
    if preset not in source.presets:
        known = ", ".join(source.presets) or "none"
        raise InputError(f"{name} has no preset {preset!r}. Presets: {known}.", "preset")
    return source.checked({**source.presets[preset].settings, **settings})
