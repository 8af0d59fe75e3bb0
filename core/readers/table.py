"""Cells of text in rows and columns, whatever file they came from."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np

from .. import limits
from ..errors import InputError
from .options import AUTO, NONE

# The texts of consecutive blocks are merged once there are this many, which bounds the memory.
MERGE_TEXTS = 1e6
# A header is looked for in this many rows, since a title may come before it.
TITLE_ROWS = 30
PREVIEW_ROWS = 8
PREVIEW_COLUMNS = 30
# So many of a preview's columns are the table's last ones, which often describe the rows.
LAST_COLUMNS = 4
# A column's contents are judged from this many rows, where judging all of them would be slow.
SAMPLE_ROWS = 2000
# A guess that is made for many cells or many columns looks at no more than these.
GLANCE_ROWS = 200
GLANCE_COLUMNS = 50
_FULL_WIDTH = {0xFEE0 + code: chr(code) for code in range(128) if chr(code).isalnum()}
_LOOKALIKES = {**_FULL_WIDTH, 0xA0: " ", 0xFEFF: "", 0x200B: ""}


@dataclass(frozen=True)
class TablePreview:
    columns: tuple[str, ...]  # the first few and the last few
    rows: tuple[tuple[str, ...], ...]  # the first few
    row_count: int
    column_count: int


@dataclass(frozen=True, eq=False)
class Table:
    """Cell (i, j) holds `texts[cells[i, j]]`, and code 0 is the empty cell.

    Each distinct text is stored, cleaned and parsed once, which is what makes long files fast.
    """

    texts: np.ndarray  # of distinct str
    cells: np.ndarray  # (rows, columns)
    lines: np.ndarray  # (rows,): where each row is in the file, from 1
    header: tuple[str, ...] | None = None
    unit: str = "line"  # what `lines` counts
    separator: str = ""  # empty unless read from text
    quoted: bool = False  # the text starts with a quote, as R writes it
    typed: frozenset[str] = frozenset()  # texts such as 1.400 that a sheet did not hold as numbers

    @classmethod
    def of_blocks(cls, blocks: Iterable[np.ndarray], **details: Any) -> Self:
        """A table from consecutive blocks of rows, each a 2-D array of str."""
        import pandas as pd

        done: list[np.ndarray] = []
        pending: list[np.ndarray] = []
        texts, most = [""], MERGE_TEXTS
        for block in chain(blocks, [None]):
            if block is not None:
                codes, distinct = pd.factorize(block.ravel())
                pending.append((codes + len(texts)).reshape(block.shape))
                texts += [text.strip() if text.isascii() else _plain(text) for text in distinct]
            if block is None or len(texts) > most:
                # Blocks repeat each other's texts. Merging them leaves the earlier codes valid.
                merged, distinct = pd.factorize(np.array(texts, dtype=object))
                limits.require_within(len(distinct), limits.TABLE_VALUES, "different values")
                done += [merged[codes].astype(np.int32) for codes in pending]
                pending, texts, most = [], distinct.tolist(), MERGE_TEXTS + 1.5 * len(distinct)
        cells = np.concatenate(done or [np.zeros((0, 0), np.int32)])
        return cls(distinct, cells, np.arange(1, len(cells) + 1), **details)

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[object]], width: int = 0, **details: Any) -> Self:
        """A table from rows of values, which may differ in length."""
        width = max(width, max(map(len, rows), default=0))
        require_size(len(rows), width)
        block = np.full((len(rows), width), "", dtype=object)
        for i, row in enumerate(rows):
            block[i, : len(row)] = [as_text(value) for value in row]
        return cls.of_blocks([block], **details)

    @classmethod
    def of_frame(cls, frame: Any) -> Self:
        """A table from a DataFrame. Its index comes first, unless it just counts the rows."""
        import pandas as pd

        require_size(*frame.shape)
        header = [as_text(name) for name in frame.columns]
        columns = [column for _, column in frame.items()]
        if frame.index.names != [None] or not frame.index.equals(pd.RangeIndex(len(frame))):
            header[:0] = map(as_text, frame.index.names)
            columns[:0] = map(frame.index.get_level_values, range(frame.index.nlevels))
        block = np.empty((len(frame), len(columns)), dtype=object)
        typed: set[str] = set()
        for j, column in enumerate(columns):
            codes, distinct = pd.factorize(column.map(str) if _holds_lists(column) else column)
            block[:, j] = np.array([*map(as_text, distinct.tolist()), ""], dtype=object)[codes]
            if column.dtype.kind == "O":
                typed.update(filter(may_be_thousands, distinct))
        names = tuple(map(str.strip, header))
        return cls.of_blocks([block], header=names, unit="row", typed=frozenset(typed))

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def width(self) -> int:
        return self.cells.shape[1]

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A distinct name for every column."""
        names: dict[str, None] = {}
        for number, name in enumerate(self.header or [""] * self.width, 1):
            while not name or name in names or name in (AUTO, NONE):
                name = f"{name} column {number}".lstrip()
            names[name] = None
        return tuple(names)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The `key` of each heading."""
        return tuple(map(key, self.header)) if self.header else ("",) * self.width

    def row(self, i: int) -> list[str]:
        return self.texts[self.cells[i]].tolist()

    def column(self, j: int) -> list[str]:
        return self.texts[self.cells[:, j]].tolist()

    def sample(self, j: int) -> list[str]:
        """The filled cells among a column's first rows."""
        codes = self.cells[:SAMPLE_ROWS, j]
        return self.texts[codes[codes > 0]].tolist()

    def distinct(self, j: int) -> bool:
        """Whether every row has a value of its own in this column."""
        counts = np.bincount(self.cells[:, j], minlength=1)
        return bool(counts[0] == 0 and counts.max() <= 1)

    def counts(self, j: int) -> np.ndarray:
        """How often each of `texts` occurs in this column."""
        return np.bincount(self.cells[:, j], minlength=len(self.texts))

    def variety(self, j: int) -> int:
        """How many different values this column has, the empty one included."""
        return int(np.count_nonzero(np.bincount(self.cells[:, j])))

    def follows(self, j: int, keys: np.ndarray) -> bool:
        """Whether rows with the same key agree in column j. The keys are small whole numbers."""
        value_of = np.zeros(keys.max() + 1, np.int32)
        value_of[keys] = self.cells[:, j]
        return bool((value_of[keys] == self.cells[:, j]).all())

    def title(self, j: int) -> str:
        """How a message refers to a column: by its heading, or else by its number."""
        return f"{self.header[j]!r:.40}" if self.header and self.header[j] else f"column {j + 1}"

    def place(self, i: int) -> str:
        """How a message refers to a row, such as "line 7"."""
        return f"{self.unit} {self.lines[i]}"

    def rows(self, which: Any) -> Self:
        return replace(self, cells=self.cells[which], lines=self.lines[which])

    def columns(self, which: Any) -> Self:
        header = self.header and tuple(np.array(self.header, dtype=object)[which])
        return replace(self, cells=self.cells[:, which], header=header)

    def transposed(self) -> Self:
        """The table turned over, so that its first column and its header change places."""
        head = np.array(self.names, object)[:, None]
        whole = self.of_blocks([np.hstack([head, self.texts[self.cells.T]])], unit="column")
        turned = replace(whole, separator=self.separator, typed=self.typed)
        return replace(turned.rows(slice(1, None)), header=("id", *whole.row(0)[1:]))

    def require_filled(self, j: int, what: str) -> None:
        if len(empty := np.flatnonzero(self.cells[:, j] == 0)):
            raise InputError(f"{self.place(empty[0])} has no {what}.")

    def preview(self) -> TablePreview:
        shown = [*range(self.width)]
        del shown[PREVIEW_COLUMNS - LAST_COLUMNS : -LAST_COLUMNS]
        first = self.texts[self.cells[:PREVIEW_ROWS, shown]]
        names = tuple(self.names[j] for j in shown)
        return TablePreview(names, tuple(map(tuple, first)), *self.cells.shape)


def require_size(rows: int, columns: int) -> None:
    limits.require_within(columns, limits.TABLE_COLUMNS, "columns")
    limits.require_within(rows, limits.EDGES, "rows")
    limits.require_within(rows * columns, limits.TABLE_CELLS, "cells")


def as_text(value: object) -> str:
    """A value as a text file would hold it, at full precision."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    return "" if value is None else str(value).removesuffix(" 00:00:00")


def may_be_thousands(value: object) -> bool:
    """Whether this is text such as 1.400, whose point could separate thousands."""
    return isinstance(value, str) and value[-4:-3] == "."


def key(name: str) -> str:
    """A column's name without case, punctuation or a unit in brackets."""
    name = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"(?<=\w) ?[(\[].{0,40}[)\]]$|[\W_]", "", name)


def _plain(text: str) -> str:
    """One spelling for texts that look the same."""
    return unicodedata.normalize("NFC", text).translate(_LOOKALIKES).strip()


def _holds_lists(column: Any) -> bool:
    return column.dtype == object and any(value.__hash__ is None for value in column)
