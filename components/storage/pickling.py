"""A result as bytes. What it refers to, such as its graph, is named rather than copied."""

import io
import pickle
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from ...core.lazy import cached_property, frozen


def pickled(value: Any, named: Mapping[str, Any]) -> list[memoryview]:
    """The pickle, followed by the memory of each array, which is not copied."""
    stream, arrays = io.BytesIO(), list[pickle.PickleBuffer]()
    pickler = _Pickler(stream, protocol=5, buffer_callback=arrays.append)
    pickler.names = {id(each): name for name, each in named.items()}
    pickler.dump(value)
    return [stream.getbuffer(), *(each.raw() for each in arrays)]


def unpickled(parts: Sequence[memoryview], named: Mapping[str, Any]) -> Any:
    """This can run any code, so the parts must be known to come from `pickled`."""
    unpickler = _Unpickler(io.BytesIO(parts[0]), buffers=parts[1:])
    unpickler.named = named
    return unpickler.load()


def _reference(name: str) -> Any:
    """Stands in a pickle for a named object, which `_Unpickler` supplies."""
    raise pickle.UnpicklingError(f"{name} is not at hand.")


class _Pickler(pickle.Pickler):
    names: dict[int, str]

    def reducer_override(self, value: Any) -> Any:
        if id(value) in self.names:
            return _reference, (self.names[id(value)],)
        if isinstance(value, np.ndarray) and not (value.flags.forc or value.flags.writeable):
            return frozen, (value.copy("K"),)  # NumPy would bring it back writable
        if lazy := _cached_properties(value.__class__):
            # They can be computed again, and other threads may be adding to them.
            make, arguments, state, *items = (*value.__reduce_ex__(5), None, None, None)[:5]
            fields = {name: each for name, each in dict(state or {}).items() if name not in lazy}
            return make, arguments, fields, *items
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    named: Mapping[str, Any]

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self.named.__getitem__ if found is _reference else found


@cache
def _cached_properties(kind: type) -> frozenset[str]:
    members = (member for base in kind.__mro__ for member in vars(base).items())
    return frozenset(name for name, each in members if isinstance(each, cached_property))
