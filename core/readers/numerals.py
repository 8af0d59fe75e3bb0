"""Numbers as people write them: 0.5, 0,5, 1,234.5, 1.234,5 or 1 234."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ..errors import InputError
from .options import Decisions
from .table import Table

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "."})
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+|\d+)(?:[{point}]\d*)?|[{point}]\d+)"
        r"(?:[eE][+-]?\d+)?"
    )
    for mark, point, thousands in (("point", ".", ","), ("comma", ",", "."))
}
_TO_PYTHON = {"point": str.maketrans("", "", ", '"), "comma": str.maketrans(",", ".", ". '")}
_TRUTH = {"true": 1.0, "false": 0.0}


def number(text: str, mark: str) -> float:
    """The value of `text` with this decimal mark, or NaN.

    >>> number("1.234,5", "comma"), number("1.234,5", "point")
    (1234.5, nan)
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\u2212", "-").replace("\u2019", "'")
    if _SPELLINGS[mark].fullmatch(text):
        return float(text.translate(_TO_PYTHON[mark]))
    return _TRUTH.get(text.lower(), np.nan)


def is_number(text: str) -> bool:
    return any(value == value for value in (number(text, mark) for mark in _SPELLINGS))


def is_numeric(texts: Sequence[str]) -> bool:
    """Whether the texts are meant as numbers. A stray word among them is a fault to report."""
    present = [text for text in texts[:200] if text.lower() not in MISSING]
    return bool(present) and 2 * sum(map(is_number, present)) >= len(present)


def has_fractions(texts: Sequence[str]) -> bool:
    return is_numeric(texts) and any(
        number(text, "point") % 1 > 0 or ("." not in text and number(text, "comma") % 1 > 0)
        for text in texts
    )


def numbers(
    table: Table, columns: Sequence[int], what: str, decisions: Decisions, empty: float | None
) -> np.ndarray:
    """The columns' values, shape (rows, columns). `empty` stands for an empty cell, if allowed."""
    cells = table.cells[:, columns]
    used = np.flatnonzero(np.bincount(cells.ravel(), minlength=1)[1:]) + 1
    texts = table.texts[used]

    def first(among: np.ndarray) -> tuple[str, str]:
        i, j = divmod(int(np.argmax(np.isin(cells, among))), len(columns))
        column = f", column {table.names[columns[j]]!r:.40}," if len(columns) > 1 else ""
        return table.place(i) + column, table.texts[cells[i, j]]

    if empty is None and not cells.all():
        raise InputError(f"{first(np.array([0]))[0]} has no {what}.")
    mark = decisions.offer("decimal", _SPELLINGS)
    values = _values(texts, mark or "point", table.separator)
    if not mark and _comma_is_possible(texts, table.separator):
        other = _values(texts, "comma", table.separator)
        faults, other_faults = np.isnan(values).sum(), np.isnan(other).sum()
        if faults == other_faults == 0 and (values != other).any():
            place, text = first(used[values != other])
            doubt = f"{text} on {place} may have a decimal mark or a thousands separator"
            raise decisions.ask("decimal", doubt)
        if other_faults < faults:
            values = other
    bad = ~np.isfinite(values)
    if empty is not None and np.isnan(empty):
        bad &= np.array([text.lower() not in MISSING for text in texts], dtype=bool)
    if bad.any():
        place, text = first(used[bad])
        raise InputError(f"the {what} on {place} is not a number: {text!r:.40}.")
    value_of = np.full(len(table.texts), empty, dtype=np.float64)
    value_of[used] = values
    return value_of[cells]


def checked_weights(
    table: Table, columns: Sequence[int], decisions: Decisions, empty: float | None
) -> np.ndarray:
    weights = numbers(table, columns, "weight", decisions, empty)
    if len(negative := np.flatnonzero((weights < 0).any(axis=1))):
        place, value = table.place(negative[0]), weights[negative[0]].min()
        raise InputError(f"{place} has a negative weight, {value:g}; weights must be zero or more.")
    return weights


def _values(texts: np.ndarray, mark: str, separator: str) -> np.ndarray:
    if mark == "point" and "_" not in "".join(texts):  # Python would read 1_0 as ten
        with suppress(ValueError):
            return texts.astype(np.float64)
    # In a workbook or a frame, the cells that held true numbers were written with a point.
    marks = (mark if separator or "," in text else "point" for text in texts)
    return np.fromiter(map(number, texts, marks), np.float64, len(texts))


def _comma_is_possible(texts: np.ndarray, separator: str) -> bool:
    if "," in "".join(texts):
        return True
    # Spreadsheets that write 1.234 for a thousand and more use semicolons or tabs.
    grouped = separator == ";" or (separator == "\t" and any(map(str.isdigit, texts)))
    return grouped and all(text[-4:-3] == "." for text in texts if "." in text)
