"""Numbers as people write them: 0.5, 0,5, 1,234.5, 1.234,5 or 1 234."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..counting import counted
from ..errors import InputError
from .headings import ABSENCES, ABSTENTIONS, NAYS, YEAS
from .options import Decisions
from .table import Table

STRONGEST = 10  # ties for each node, in the reading that is offered
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "."})
VOTE_WORDS = frozenset({*YEAS, *NAYS, *ABSTENTIONS, *ABSENCES, *MISSING})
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


def is_cast(texts: Sequence[str]) -> bool:
    """Whether the texts are meant as votes in words. A stray word is again a fault to report."""
    words = [text.casefold() for text in texts[:200]]
    return 2 * sum(word in VOTE_WORDS for word in words) > len(words) > 0 and bool(
        {*words} & (YEAS | NAYS)
    )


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
    values = _values(texts, mark or "point", table)
    if not mark and _comma_is_possible(texts, table.separator):
        other = _values(texts, "comma", table)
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
    return without_negatives(weights, lambda k: table.place(k // len(columns)), decisions)


def without_negatives(
    weights: np.ndarray, place: Callable[[int], str], decisions: Decisions
) -> np.ndarray:
    """Correlations, say, made fit to be weights. `place` says where the k-th of them is."""
    if not len(negative := np.flatnonzero(weights < 0)):
        return weights
    way = decisions.offer("negatives", ("drop", "absolute"))
    if not way and not decisions.given.strongest:
        value = weights.flat[negative[0]]
        doubt = f"{place(int(negative[0]))} has a negative weight, {value:g}"
        ways: list[Any] = ["drop", "absolute"]
        if weights.size > 100 * STRONGEST:
            ways.append({"negatives": "drop", "strongest": STRONGEST, "self_loops": "drop"})
        raise decisions.ask("negatives", f"{doubt}; weights must be zero or more", ways)
    drop = decisions.settle("negatives", way or "drop") == "drop"
    done = "dropped" if drop else "made positive"
    decisions.notes.append(f"{counted(len(negative), 'negative weight', 'was', 'were')} {done}.")
    return np.where(weights < 0, 0.0 if drop else -weights, weights)


def _values(texts: np.ndarray, mark: str, table: Table) -> np.ndarray:
    if mark == "point" and "_" not in "".join(texts):  # Python would read 1_0 as ten
        with suppress(ValueError):
            return texts.astype(np.float64)
    # In a workbook or a frame, the cells that held true numbers were written with a point.
    marks = (
        mark if table.separator or "," in text or text in table.typed else "point" for text in texts
    )
    return np.fromiter(map(number, texts, marks), np.float64, len(texts))


def _comma_is_possible(texts: np.ndarray, separator: str) -> bool:
    if "," in "".join(texts):
        return True
    # Spreadsheets that write 1.234 for a thousand and more use semicolons or tabs.
    grouped = separator == ";" or (separator == "\t" and any(map(str.isdigit, texts)))
    return grouped and all(text[-4:-3] == "." for text in texts if "." in text)
