"""What chance would give, for each kind of data. Each module here that defines a `Null` adds it."""

import importlib
import pkgutil

from ..errors import InputError
from ..graph import Graph
from .protocol import Null

__all__ = ["NULLS", "Null", "null_for", "nulls_for"]

NULLS: dict[str, type[Null]] = {
    each.name: each
    for module in pkgutil.iter_modules(__path__)
    for each in vars(importlib.import_module(f"{__name__}.{module.name}")).values()
    if isinstance(each, type) and issubclass(each, Null) and each is not Null
}


def nulls_for(graph: Graph) -> list[type[Null]]:
    """The nulls that this graph allows, the strictest first."""
    allowed = (each for each in NULLS.values() if each.applies(graph))
    return sorted(allowed, key=lambda each: -each.strictness)


def null_for(graph: Graph, null: str | type[Null] | None = None) -> type[Null]:
    """The null of this name, a user's own, or by default the strictest that the graph allows."""
    if isinstance(null, type) and issubclass(null, Null):
        return null
    allowed = nulls_for(graph)
    for each in allowed:
        if null in (None, each.name):
            return each
    names = " or ".join(repr(each.name) for each in allowed)
    raise InputError(f"This graph has no null {null!r:.40}. Choose {names}.", "chance")
