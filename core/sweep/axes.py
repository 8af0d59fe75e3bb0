"""What a sweep can vary, and the values that each such setting takes."""

from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin

from ..errors import InputError
from ..readers import ReadOptions
from ..sources import SOURCES
from ..spectral.operators import Operator
from .ranges import parse_values

Value = int | float | str
Kind = type | tuple[str, ...]  # int, float or str, or the choices

# Beyond this, a float no longer holds every whole number.
LARGEST_WHOLE = 2**53
SWITCH = ("no", "yes")
SWITCH_SPELLINGS = {"0": "no", "false": "no", "1": "yes", "true": "yes"}
# The settings that change how a graph is solved, and not the graph itself.
OF_THE_SOLVE: dict[str, Kind] = {"eps": float, "operator": get_args(Operator)}


def variable_settings(source: str | None) -> dict[str, Kind]:
    """The settings that can be varied, with their kinds. Any unknown `source` stands for a file.

    >>> variable_settings("migration")["kernel"], variable_settings(None)["neighbours"]
    (('squared', 'sum', 'product'), <class 'int'>)
    """
    fields = SOURCES.get(source or "", ReadOptions).model_fields
    return OF_THE_SOLVE | {name: _kind(field.annotation) for name, field in fields.items()}


def parse_axis(text: str, kind: Kind) -> list[Value]:
    """The values that a text lists between commas. Numbers may also be given as ranges.

    >>> parse_axis("5:15:3", int), parse_axis("squared, sum", str)
    ([5, 10, 15], ['squared', 'sum'])
    """
    if kind in (int, float):
        return [*parse_values(text, whole=kind is int)]
    return [word.strip() for word in text.split(",")]


def checked_axis(name: str, values: tuple[Value, ...], kinds: Mapping[str, Kind]) -> tuple:
    """The distinct values of a varied setting, each converted to the setting's type."""
    if name not in kinds:
        raise InputError(f"{name!r:.40} cannot be varied here. Choose {', '.join(kinds)}.", "vary")
    if not values:
        raise InputError(f"Give {name} at least one value.", "vary")
    kind = kinds[name]
    checked = _number if kind in (int, float) else _word
    return tuple(dict.fromkeys(checked(name, value, kind) for value in values))


def _kind(annotation: Any) -> Kind:
    """The kind of values that a setting with this type annotation takes."""
    parts = (annotation, *get_args(annotation))
    choices = (get_args(part) for part in parts if get_origin(part) is Literal)
    plain = next((kind for kind in (int, float) if kind in parts), str)
    return SWITCH if bool in parts else next(choices, plain)


def _number(name: str, value: Value, kind: Any) -> Value:
    if isinstance(value, str):
        raise InputError(f"A varied value of {name} must be a number, not {value!r:.40}.", "vary")
    if abs(value) > LARGEST_WHOLE:
        raise InputError(f"A value of {name} is too large.", "vary")
    if kind is int and value % 1:
        raise InputError(f"{name} takes whole numbers, not {value:g}.", "vary")
    return kind(value)


def _word(name: str, value: Value, kind: Kind) -> Value:
    word = str(value).strip()
    if kind == SWITCH:
        word = SWITCH_SPELLINGS.get(word.lower(), word)
    if isinstance(kind, tuple) and word not in kind:
        raise InputError(f"{name} is one of {', '.join(kind)}, not {word!r:.40}.", "vary")
    if not word:
        raise InputError(f"A value of {name} is empty.", "vary")
    return word
