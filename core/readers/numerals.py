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
from .table import GLANCE_ROWS, SAMPLE_ROWS, Table

NEGATIVES = ("drop", "absolute", "keep")
# The reading that is offered for a large signed matrix keeps this many ties for each node.
STRONGEST = 10
MANY_WEIGHTS = 1000  # with fewer, that reading is not offered
SAMPLE_CELLS = 400_000
FEWEST_SAMPLED = 20  # rows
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
    if _SPELLINGS["point"].fullmatch(text):  # the usual case, without the cost of converting it
        return True
    return any(value == value for value in (number(text, mark) for mark in _SPELLINGS))


def is_numeric(texts: Sequence[str]) -> bool:
    """Whether at least half of the texts are numbers. Any others are later reported as faults."""
    present = [text for text in texts[:GLANCE_ROWS] if text.lower() not in MISSING]
    return bool(present) and 2 * sum(map(is_number, present)) >= len(present)


def numeric_columns(table: Table, part: Callable[[str], str] = str) -> np.ndarray:
    """A mask of the columns that `is_numeric`. `part` picks the part of each cell to judge."""
    # Fewer rows are judged in a very wide table. A column that is empty in those is judged below.
    top = table.cells[: max(min(SAMPLE_ROWS, SAMPLE_CELLS // max(table.width, 1)), FEWEST_SAMPLED)]
    used = np.flatnonzero(np.bincount(top.ravel(), minlength=1)[1:]) + 1
    texts = [part(text) for text in table.texts[used]]
    present, numeric = np.zeros((2, len(table.texts)), bool)
    present[used] = [text.lower() not in MISSING for text in texts]
    numeric[used] = [is_number(text) for text in texts]
    counts = present[top].sum(axis=0)
    found = (2 * numeric[top].sum(axis=0) >= counts) & (counts > 0)
    for j in np.flatnonzero((counts == 0) & table.cells[len(top) : SAMPLE_ROWS].any(axis=0)):
        found[j] = is_numeric([*map(part, table.sample(int(j)))])
    return found


def spelled_vote(text: str) -> str:
    """One spelling for a vote, whatever program wrote it.

    >>> [spelled_vote(text) for text in ("+1.0", "0,50", "DID_NOT_VOTE")]
    ['1', '0.5', 'did not vote']
    """
    if any(map(str.isdigit, text)) and is_number(text):
        return f"{number(text, 'comma' if ',' in text else 'point') + 0.0:.15g}"
    return " ".join(text.casefold().replace("_", " ").split()).removesuffix(".")


def is_cast(texts: Sequence[str]) -> bool:
    """Whether most of the texts are votes in words, with a yea or a nay among them."""
    words = [spelled_vote(text) for text in texts[:GLANCE_ROWS]]
    return 2 * sum(word in VOTE_WORDS for word in words) > len(words) > 0 and bool(
        {*words} & (YEAS | NAYS)
    )


def has_fractions(texts: Sequence[str]) -> bool:
    """Whether the texts are numbers and some are not whole, so that they are unlikely to be ids."""
    return is_numeric(texts) and any(
        number(text, "point") % 1 > 0 or ("." not in text and number(text, "comma") % 1 > 0)
        for text in texts
    )


def numbers(
    table: Table, columns: Sequence[int], what: str, decisions: Decisions, empty: float | None
) -> np.ndarray:
    """The columns' values, shape (rows, columns). `what` is the word for a value in messages.

    An empty cell takes the value `empty`, and is a fault if that is None. If it is NaN, words such
    as NA count as empty too.
    """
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
    """The columns' values as weights, with negative ones treated as the option says."""
    weights = numbers(table, columns, "weight", decisions, empty)
    return treated_negatives(weights, lambda k: table.place(k // len(columns)), decisions)


def treated_negatives(
    weights: np.ndarray, place: Callable[[int], str], decisions: Decisions
) -> np.ndarray:
    """The weights, with negative ones dropped, made positive or kept as the option says.

    `place(k)` says where the k-th weight is in the file.
    """
    if not len(negative := np.flatnonzero(weights < 0)):
        return weights
    way = decisions.offer("negatives", NEGATIVES)
    if way == "keep":
        return weights
    if not way and not decisions.given.strongest:
        value = weights.flat[negative[0]]
        doubt = f"{place(int(negative[0]))} has a negative weight, {value:g}"
        ways: list[Any] = [*NEGATIVES]
        if weights.size > MANY_WEIGHTS:
            ways.append({"negatives": "drop", "strongest": STRONGEST, "self_loops": "drop"})
        raise decisions.ask("negatives", f"{doubt}, which no random walk can take", ways)
    drop = decisions.settle("negatives", way or "drop") == "drop"
    done = "dropped" if drop else "made positive"
    decisions.notes.append(f"{counted(len(negative), 'negative weight', 'was', 'were')} {done}.")
    return np.where(weights < 0, 0.0 if drop else -weights, weights)


def _values(texts: np.ndarray, mark: str, table: Table) -> np.ndarray:
    """The texts as numbers with this decimal mark, and NaN for those that are none."""
    if mark == "point" and "_" not in "".join(texts):  # Python would read 1_0 as ten
        with suppress(ValueError):
            return texts.astype(np.float64)
    # In a workbook or a frame, the cells that held true numbers were written with a point.
    marks = (
        mark if table.separator or "," in text or text in table.typed else "point" for text in texts
    )
    return np.fromiter(map(number, texts, marks), np.float64, len(texts))


def _comma_is_possible(texts: np.ndarray, separator: str) -> bool:
    """Whether the texts could have been written with a decimal comma."""
    if "," in "".join(texts):
        return True
    # Spreadsheets that write 1.234 for a thousand and more use semicolons or tabs.
    grouped = separator == ";" or (separator == "\t" and any(map(str.isdigit, texts)))
    return grouped and all(text[-4:-3] == "." for text in texts if "." in text)
