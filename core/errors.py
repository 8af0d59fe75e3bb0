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
    """Input that cannot be used. `setting` names the setting at fault, where there is one.

    `readings` is empty unless the input is ambiguous.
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
    """An eigensolver could not meet its accuracy check."""

    def __init__(
        self,
        message: str = "The eigenvalues lie too close together to tell apart. "
        "Try another k, eps or operator.",
        setting: str | None = "k",
    ) -> None:
        super().__init__(message, setting)
