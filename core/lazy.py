"""`cached_property`, safe for a threaded server, and `frozen` for the arrays that it hands out.

Before Python 3.12 the standard one holds a single lock for all objects of a class, so one visitor's
long solve would stop everybody else's.
"""

import sys
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING or sys.version_info >= (3, 12):
    from functools import cached_property
else:

    class cached_property:
        def __init__(self, compute: Any) -> None:
            self.compute, self.__doc__ = compute, compute.__doc__

        def __get__(self, instance: Any, owner: Any = None) -> Any:
            if instance is None:
                return self
            return instance.__dict__.setdefault(self.compute.__name__, self.compute(instance))


def frozen(array: np.ndarray) -> np.ndarray:
    """A view that cannot be written to."""
    view = array.view()
    view.setflags(write=False)
    return view


__all__ = ["cached_property", "frozen"]
