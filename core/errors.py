"""The errors that a user can act on."""


class InputError(ValueError):
    """Input that cannot be used. `setting` names the setting at fault, where there is one."""

    def __init__(self, message: str, setting: str | None = None) -> None:
        super().__init__(message)
        self.setting = setting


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
