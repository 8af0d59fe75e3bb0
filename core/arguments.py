"""Checks of a public function's arguments. Each raises an `InputError` that says what to pass."""

import math
from numbers import Integral, Real
from typing import TypeGuard

from .errors import InputError

MADE_BY = {"Graph": "load(...) or Graph.from_matrix(...)", "Spectrum": "spectrum(graph)"}


def is_whole(value: object) -> TypeGuard[int]:
    """Whether it is an integer of Python or NumPy. A bool is not, and nor is a float like 5.0."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def checked_whole(value: object, name: str, low: int = 0, high: int | None = None) -> int:
    """`value` as an int, if it is a whole number from `low` to `high`. A float or bool is refused.

    >>> checked_whole(5.0, "rank", 0, 20)
    Traceback (most recent call last):
    eigenlens.core.errors.InputError: For rank, give a whole number from 0 to 20, not 5.0.
    """
    whole = int(value) if is_whole(value) else None
    if whole is not None and low <= whole and (high is None or whole <= high):
        return whole
    span = f"of {low:,} or more" if high is None else f"from {low:,} to {high:,}"
    given = value if whole is None else whole
    raise InputError(f"For {name}, give a whole number {span}, not {given!r:.40}.", name)


def checked_positive(value: object, name: str, high: float = math.inf) -> float:
    """`value` as a float, if it is a finite number above 0 and at most `high`."""
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if math.isfinite(number) and 0 < number <= high:
        return number
    most = f" and at most {high:,g}" if math.isfinite(high) else ""
    raise InputError(f"For {name}, give a number above 0{most}, not {value!r:.40}.", name)


def require_type(value: object, kind: type) -> None:
    """Refuse anything but a `Graph` or a `Spectrum`, whichever `kind` is, and say how to get it."""
    if not isinstance(value, kind):
        raise InputError(
            f"This needs a {kind.__name__}, but was given a value of type {type(value).__name__}. "
            f"Make one with {MADE_BY[kind.__name__]}."
        )
