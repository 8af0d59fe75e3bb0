"""`cached_property`, safe for a threaded server.

Before Python 3.12 the standard one holds a single lock for all objects of a class, so one visitor's
long solve would stop everybody else's.
"""

import sys
from typing import TYPE_CHECKING, Any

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


__all__ = ["cached_property"]
