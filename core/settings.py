"""Settings are declared once; controls, links, commands and cache keys read the declaration."""

import re
from collections.abc import Mapping
from typing import Any, Self, cast, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from .errors import InputError

# A number with a decimal comma. 1,000 is none, since its comma may separate thousands.
DECIMAL_COMMA = re.compile(r"\s*(?![+-]?[1-9]\d{0,2},\d{3}\s*$)[+-]?\d*,\d+(?:[eE][+-]?\d+)?\s*")


def setting(
    default: Any,
    title: str,
    low: float | None = None,
    high: float | None = None,
    *,
    about: str | None = None,
    **control: Any,
) -> Any:
    """Declare a setting with its title in words and its limits.

    A bool becomes a switch, a `Literal` a menu, text a box, and a number with limits a slider.
    `control` adjusts that: `slider=(low, high, step)` for a range narrower than the limits (None
    for no slider), `choices={value: words}` and `clears=(the settings that a change resets)`.
    """
    return Field(
        default, title=title, description=about, ge=low, le=high, json_schema_extra=control
    )


class Settings(BaseModel):
    """A validated, frozen, hashable set of settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        """Validate values, or their text. The first fault raises an `InputError` that names it."""
        try:
            return cls(**{name: cls._with_point(name, each) for name, each in values.items()})
        except ValidationError as invalid:
            fault = invalid.errors()[0]
            cause = fault.get("ctx", {}).get("error")
            name = str(fault["loc"][0]) if fault["loc"] else None
            if isinstance(cause, InputError):
                raise InputError(str(cause), cause.setting or name) from None
            if name not in cls.model_fields:
                known = ", ".join(cls.model_fields) or "none"
                raise InputError(f"There is no setting {name!r}. Settings: {known}.") from None
            demand = fault["msg"].removeprefix("Input ").split(", unable")[0]
            title = cls.model_fields[name].title
            raise InputError(f"{title} {demand}, not {fault['input']!r:.40}.", name) from None

    @classmethod
    def _with_point(cls, name: str, value: Any) -> Any:
        """Read "0,5" as 0.5 for a setting that is a number. Some phones offer no decimal point."""
        if not (isinstance(value, str) and DECIMAL_COMMA.fullmatch(value)):
            return value
        kind = cls.model_fields[name].annotation if name in cls.model_fields else None
        return value.replace(",", ".") if float in (kind, *get_args(kind)) else value

    @classmethod
    def hints(cls, name: str) -> Mapping[str, Any]:
        """What the declaration of a setting says about its control."""
        return cast(Mapping[str, Any], cls.model_fields[name].json_schema_extra or {})

    def applies(self, name: str) -> bool:
        """Whether the setting has any effect, given the others. The page hides the rest."""
        return True

    def shown(self, name: str) -> Any:
        """The value in force, for a setting whose None stands for a derived value."""
        return getattr(self, name)
