"""A base class that makes a result's arrays read-only, so that results can be kept and shared."""

import numpy as np

from .lazy import frozen


class FrozenArrays:
    """Gives a dataclass read-only views of the arrays in its fields, and in tuples of arrays."""

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            if isinstance(value, np.ndarray):
                object.__setattr__(self, name, frozen(value))
            elif isinstance(value, tuple) and all(isinstance(each, np.ndarray) for each in value):
                object.__setattr__(self, name, tuple(map(frozen, value)))
