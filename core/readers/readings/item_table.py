"""What a table of items says each roll call was about."""

import re
import textwrap
from collections.abc import Sequence

from ...counting import counted
from ...errors import InputError
from ..numerals import MISSING, is_numeric
from ..options import Decisions
from ..table import GLANCE_COLUMNS, Table, key
from .edges import whole_numbers

LINE = 140  # characters
DATES = ("date", "votedate", "datedecision", "timestamp", "datetime")
TITLES = ("title", "short", "displaytitle", "casename", "billnumber", "label", "name")
SUBJECTS = ("description", "descr", "desc", "votedesc", "dtldesc", "subject", "summary", "text")
QUESTIONS = ("votequestion", "question")
MINOR_WORDS = {
    "a", "an", "and", "as", "at", "by", "for", "from", "in", "into", "of", "on", "or", "that",
    "the", "to", "with",
}  # fmt: skip


def described_items(table: Table, items: Table, decisions: Decisions) -> list[str]:
    """A line for each row of `items`, whose columns together name an item; "" where unknown."""
    pairs = _shared_columns(table, items)
    listed = zip(*(_spelled(table, j) for j, _ in pairs), strict=True)
    line_of: dict[tuple[str, ...], str] = {}
    for name, line in zip(listed, item_lines(table, [j for j, _ in pairs]), strict=True):
        # If an item has two different descriptions, neither is used.
        line_of[name] = line if line_of.get(name, line) == line else ""
    wanted = zip(*(_spelled(items, k) for _, k in pairs), strict=True)
    lines = [line_of.get(name, "") for name in wanted]
    if not any(lines):
        raise InputError(
            f"it describes none of the items, such as {items.row(0)[0]!r:.40}. It needs a row for "
            "each item, with the item's id, and a title or a description.",
            "items",
        )
    if unknown := lines.count(""):
        decisions.notes.append(f"{counted(unknown, 'item', 'has', 'have')} no description.")
    return lines


def item_lines(table: Table, ids: Sequence[int] = ()) -> list[str]:
    """Each row's date and subject on one line. The columns `ids` are never taken as the subject."""
    keys = ["" if j in ids else key(name) for j, name in enumerate(table.names)]
    dates, titles, subjects, questions = (
        [keys.index(word) for word in words if word in keys]
        for words in (DATES, TITLES, SUBJECTS, QUESTIONS)
    )
    if not titles + subjects + questions:
        worded = (j for j in range(table.width) if not is_numeric(table.sample(j)))
        subjects = [j for j in worded if j not in (*ids, *dates)][:1]

    def first_filled(columns: list[int]) -> list[str]:
        rows = table.texts[table.cells[:, columns]].tolist()
        return [next((text for text in row if text.lower() not in MISSING), "") for row in rows]

    return list(map(_line, *map(first_filled, (dates, titles, subjects, questions))))


def _line(date: str, title: str, subject: str, question: str) -> str:
    repeated = key(title) in key(subject[:LINE])
    parts = [_without_shouting(part[: 2 * LINE]) for part in (title * (not repeated), question)]
    heading = ", ".join(filter(None, parts)).rstrip(".")
    about = ". ".join(filter(None, [heading, _without_shouting(subject[: 2 * LINE])]))
    day = re.sub(r"[T ]\d\d?:\d\d.*", "", date)
    return textwrap.shorten(": ".join(filter(None, [day, about])), LINE, placeholder="…")


def _without_shouting(text: str) -> str:
    """Text that is all in capitals, in title case, since any of its words could be a name.

    >>> _without_shouting("TO CLOSE DEBATE ON H.R. 7152, THE CIVIL RIGHTS ACT")
    'To Close Debate on H.R. 7152, the Civil Rights Act'
    """

    def word(found: re.Match[str]) -> str:
        opens = not text[: found.start()].strip() or text[: found.start()].rstrip()[-1] in ".:"
        return found[0].lower() if found[0].lower() in MINOR_WORDS and not opens else found[0]

    if not text.isupper():
        return text
    # Words with digits or inner points, such as HR7152 and U.S., stay as they are.
    text = re.sub(r"(?<![\w'])[^\W\d]+('S)?(?!\w|\.\w)", lambda m: m[0].capitalize(), text)
    return re.sub(r"(?<![\w.])[A-Z][a-z]*(?![\w.])", word, text)


def _shared_columns(table: Table, items: Table) -> list[tuple[int, int]]:
    """The pairs of columns, one in each table, by which their rows are matched.

    Columns pair up by name. If the first column of `items` has no namesake, it is paired with the
    column that shares most of its values.
    """
    keys = [key(name) for name in table.names]
    pairs = [(keys.index(key(name)), k) for k, name in enumerate(items.names) if key(name) in keys]
    if not pairs or pairs[0][1]:
        wanted = set(_spelled(items, 0))
        columns = range(table.width)[:GLANCE_COLUMNS]
        pairs.insert(0, (max(columns, key=lambda j: len(wanted & {*_spelled(table, j)})), 0))
    return pairs


def _spelled(table: Table, j: int) -> list[str]:
    return [name.casefold() for name in whole_numbers(table.column(j))]
