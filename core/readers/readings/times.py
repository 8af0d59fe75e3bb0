"""The times of contacts, and the layers of one width that they fall into."""

import re

import numpy as np

from ...errors import InputError
from ..numerals import is_numeric, numbers
from ..options import Decisions, ReadOptions
from ..table import Table

# Unix time in seconds or milliseconds, or anything with hours and minutes.
CLOCK_TIME = re.compile(r"[89]\d{8}|1\d{9}(\d{3}|\.\d+)?|.*\d:\d\d.*")
DAY = 86_400
SECONDS = {
    "s": 1, "second": 1, "min": 60, "minute": 60, "h": 3600, "hour": 3600, "d": DAY, "day": DAY,
    "week": 7 * DAY, "month": 31 * DAY, "year": 366 * DAY,
}  # fmt: skip
CLOCK_WIDTHS = ("minute", "10min", "hour", "day", "week", "month", "year", "10year")
# Weeks start on a Monday, and 1 January 1970 was a Thursday.
FIRST_MONDAY = 4 * DAY
UNIX_TIMES = (8e8, 2e9)  # 1995 to 2033
MOST_LAYERS = 60  # in a width that is suggested


def layer_widths(table: Table, j: int) -> list[str]:
    """The round widths that cut the times in column j into a few layers, the finest first."""
    try:
        times, clock = _times(table, j, Decisions(ReadOptions()))
    except InputError:
        return []
    span, most = np.ptp(times), min(MOST_LAYERS, len(times) / 3)
    if clock:
        widths = {name: _width(name)[0] for name in CLOCK_WIDTHS}
    else:
        widths = {f"{w:.15g}": w for power in range(-3, 13) for w in (10.0**power, 5 * 10.0**power)}
    return [name for name, w in widths.items() if 1 <= span / w < most]


def binned(table: Table, j: int, width: str, decisions: Decisions) -> tuple[list[str], np.ndarray]:
    """The names of the layers, which are their starts, and each row's layer. Clocks are in UTC."""
    import pandas as pd

    times, clock = _times(table, j, decisions)
    seconds, unit = _width(width)
    if unit and not clock:
        if np.ptp(times) < seconds:  # such as a spreadsheet's numbers of days
            fault = "its times are plain numbers, so give layer_width in their own unit."
            raise InputError(fault, "layer_width")
        decisions.notes.append("The times were taken as seconds.")
    # Months and years differ in length, so they follow the calendar.
    if unit in ("month", "year"):
        calendar, step = f"datetime64[{unit[0].upper()}]", max(round(seconds / SECONDS[unit]), 1)
        starts = times.astype("datetime64[s]").astype(calendar).astype(np.int64) // step * step
        layers, distinct = pd.factorize(starts)
        return distinct.astype(calendar).astype(str).tolist(), layers
    origin = FIRST_MONDAY if clock and unit == "week" else 0
    layers, distinct = pd.factorize(np.floor(np.round((times - origin) / seconds, 9)))
    starts = distinct * seconds + origin
    if not clock or seconds % 1:
        return [f"{start:.15g}" for start in starts], layers
    precision = "s" if seconds % 60 else "m" if seconds % DAY else "D"
    names = np.datetime_as_string(starts.astype("datetime64[s]"), precision)  # type: ignore[call-overload]
    return [name.replace("T", " ") for name in names.tolist()], layers


def _width(text: str) -> tuple[float, str]:
    """A layer's width as a number, and the unit that it was given in.

    The number is in seconds if there is a unit, and else in the units of the times.
    """
    found = re.fullmatch(
        rf"([0-9]{{0,15}}\.?[0-9]{{1,9}})? ?(?:({'|'.join(SECONDS)})s?)?", text.lower()
    )
    if not found or not (amount := float(found[1] or 1)):
        raise InputError(
            f'layer_width must be positive, such as 3600, "15min" or "day"; not {text!r:.40}.',
            "layer_width",
        )
    return amount * SECONDS.get(found[2], 1), found[2]


def _times(table: Table, j: int, decisions: Decisions) -> tuple[np.ndarray, bool]:
    """The column as numbers, and whether those are seconds since 1970."""
    import pandas as pd

    if is_numeric(table.sample(j)):
        times = numbers(table, [j], "time", decisions, None)[:, 0]
        for per_second in (1, 1000):
            if (
                UNIX_TIMES[0]
                <= times.min() / per_second
                <= times.max() / per_second
                < UNIX_TIMES[1]
            ):
                return times / per_second, True
        return times, False
    rows, codes = pd.factorize(table.cells[:, j])
    texts = table.texts[codes]
    if all(re.fullmatch(r"\d\d?:\d\d(:\d\d)?", text) for text in texts):  # times of one day
        parts = [[*map(int, text.split(":")), 0][:3] for text in texts]
        return (np.array(parts) @ [3600.0, 60, 1])[rows], False
    moments = pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce")
    if len(bad := np.flatnonzero(moments.isna()[rows])):
        raise InputError(
            f"the time on {table.place(bad[0])} is {texts[rows[bad[0]]]!r:.40}. Write times as "
            "numbers, or as 2024-01-31 14:05."
        )
    return (moments - pd.Timestamp(0, tz="UTC")).total_seconds().to_numpy()[rows], True
