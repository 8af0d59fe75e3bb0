"""Lists and ranges of values, and bands of ranks, as people type them."""

import math
import re

import numpy as np

from .. import limits
from ..errors import InputError
from ..settings import DECIMAL_COMMA

# A range's values are rounded to so many significant digits, so that 0:1:11 holds 0.3 exactly.
DIGITS = 6
SYNTAX = "Write values as 0.1,1,10, or as FROM:TO:COUNT, or as FROM:TO:COUNT:log."


def parse_values(text: str, whole: bool = False) -> list[float]:
    """Numbers and ranges between commas. A range has both its ends; `whole` rounds its values.

    >>> parse_values("0, 0.01:10:4:log")
    [0.0, 0.01, 0.1, 1.0, 10.0]
    >>> parse_values("10:20:4", whole=True)
    [10, 13, 17, 20]
    """
    _refuse_commas_in_numbers(text)
    values: list[float] = []
    for item in text.split(","):
        values += _range(item, whole) if ":" in item else [_number(item)]
        limits.require_within(len(values), limits.SWEEP_VALUES, "varied values", "vary")
    return values


def range_with_points(text: str) -> str:
    """A range whose ends were typed in boxes of their own, with points for their decimal commas.

    >>> range_with_points("0,1:2,5:7:log"), range_with_points("0, 1:10:7")
    ('0.1:2.5:7:log', '0, 1:10:7')
    """
    parts = text.split(":")
    if len(parts) not in (3, 4):
        return text
    ends = [end.replace(",", ".") if DECIMAL_COMMA.fullmatch(end) else end for end in parts[:2]]
    return ":".join(ends + parts[2:])


def parse_band(text: str | None, setting: str = "band") -> tuple[int, int] | None:
    """The first and last rank of a band, or None for no text, which leaves the band automatic.

    >>> parse_band("5-9"), parse_band("5 to 9"), parse_band("7"), parse_band(None)
    ((5, 9), (5, 9), (7, 7), None)
    """
    if not text:
        return None
    if not (ends := re.fullmatch(r"(\d{1,9})(?:(?:[^\d.]+|\.{2,})(\d{1,9}))?", text.strip())):
        raise InputError(f"Write the band as FIRST-LAST, such as 5-9, not {text!r:.40}.", setting)
    return int(ends[1]), int(ends[2] or ends[1])


def _refuse_commas_in_numbers(text: str) -> None:
    """Commas separate values. Refuse a list in which one seems to stand inside a number instead."""
    # Nobody writes 05 or 000 for a value, as splitting 0,05 or 1,000 would have it.
    suspects = re.findall(r"\d+,0\d+", text)
    # In "0,1, 0,5" the commas with a space after them separate the values, so the others do not.
    if len(spaced := re.split(r"[,;]\s+|;", text)) > 1:
        suspects += filter(DECIMAL_COMMA.fullmatch, spaced)
    if suspects:
        raise InputError(
            f"{suspects[0].strip()!r:.40} could be one number or two. Write decimals with a point, "
            "no separator in thousands, and commas between values: 0.1, 0.5, 1000.",
            "vary",
        )


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{text.strip()!r:.40} is not a number. {SYNTAX}", "vary")
    return number


def _range(text: str, whole: bool) -> list[float]:
    parts = [part.strip() for part in text.split(":")]
    if len(parts) < 3 or parts[3:] not in ([], ["log"]):
        raise InputError(f"{text.strip()!r:.40} is not a range. {SYNTAX}", "vary")
    first, last, count = map(_number, parts[:3])
    if count < 2 or count % 1:
        raise InputError(f"A range ends with its count of values, 2 or more. {SYNTAX}", "vary")
    limits.require_within(min(count, 1e18), limits.SWEEP_VALUES, "varied values", "vary")
    if parts[3:] and min(first, last) <= 0:
        raise InputError("Both ends of a log range must be above 0.", "vary")
    if not math.isfinite(last - first):
        raise InputError("That range is too wide.", "vary")
    spaced = (np.geomspace if parts[3:] else np.linspace)(first, last, int(count)).tolist()
    if whole:
        return [round(value) for value in spaced]
    return [first, *(float(f"{value:.{DIGITS}g}") for value in spaced[1:-1]), last]
