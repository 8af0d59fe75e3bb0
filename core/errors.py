"""The errors that a user can act on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class PossibleReading:
    """One complete way to read an ambiguous input: `load(source, **reading.options)`."""

    description: str
    options: Mapping[str, Any]


class InputError(ValueError):
    """Input that cannot be used. Its message says why, and what to do.

    Parameters
    ----------
    message
        Sentences for the user.
    setting
        The name of the setting at fault, if there is one. It is kept as an attribute.
    readings
        The ways in which an ambiguous input could be read. They are kept as an attribute, and each
        has a `description` and the `options` to pass to `load`.

    Examples
    --------
    >>> import eigenlens as el
    >>> try:
    ...     el.load("twolevel", size=-1)
    ... except el.InputError as error:
    ...     print(error.setting)
    size
    """

    def __init__(
        self, message: str, setting: str | None = None, readings: Sequence[PossibleReading] = ()
    ) -> None:
        super().__init__(message)
        self.setting = setting
        self.readings = tuple(readings)


class MissingDataError(InputError):
    """A data set's files are neither in the data folder nor within reach."""


class ConvergenceError(InputError):
    """An eigensolver could not meet its accuracy check, so no result is returned.

    Parameters
    ----------
    message, setting
        As for `InputError`. The defaults suggest another `k`.

    Examples
    --------
    >>> import eigenlens as el
    >>> isinstance(el.ConvergenceError(), el.InputError)
    True
    """

    def __init__(
        self,
        message: str = "The eigenvalues lie too close together to tell apart. "
        "Try another k, eps or operator.",
        setting: str | None = "k",
    ) -> None:
        super().__init__(message, setting)
