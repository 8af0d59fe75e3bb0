"""Text with a row on each line: CSV, TSV, or columns set apart by spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ... import limits
from ...errors import InputError
from ...progress import report
from ..headings import end_columns, names_both_ends
from ..numerals import has_fractions, is_number
from ..options import YES_NO, Decisions, Doubt
from ..table import GLANCE_COLUMNS, GLANCE_ROWS, Table, require_size
from .unpacking import parsing

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
SAMPLE_LINES = 60
SAMPLE_LETTERS = 100_000  # of each line
HEADER_LETTERS = 1000  # a longer line is not the header of an edge list
BLOCK_CELLS = 400_000
FEWEST_BLOCK_ROWS = 500
# A line that is surely a comment: # or % before a space, also in quotes, or a Markdown fence.
_COMMENT = re.compile(r'\n *(?:[#%](?:[ \t#%].*)?|"[#%] [^"\n]*"[,;\t]*|```\w*)(?=\n)')
_DICTIONARY = re.compile(r"(\n[^{\n]*[ \t,;|])(\{(?:'.*)?\})(?= *\n)")
_ENTRY = re.compile(r"[{ ]'([^']{1,80})': (?:np\.\w+\()?(?:'([^']*)'|([^,})]*))")


def read_text(text: str, decisions: Decisions) -> Table:
    """The rows of a text file, without its comments. Headers and titles are still rows."""
    require_size(text.count("\n"), 1)
    text = f"\n{text}\n"  # every line now lies between two line feeds
    opening = re.match(r"(?:\n *(?:[#%].*)?(?=\n)){0,1000}", text)
    comments = opening[0].strip().splitlines() if opening else []
    text = _COMMENT.sub("\n", text)
    given = decisions.offer("separator", SEPARATORS)
    if declared := re.match(r'\n"?sep=(.)"?[,;\t]*(?=\n)', text):  # a hint meant for Excel
        text = "\n" + text[declared.end() :]
    sample = _sample(text)
    if sample and all(re.fullmatch(r"\d+(::[\d.]+)+", line) for line in sample):  # MovieLens
        text = text.replace("::", "\t")
    with_dictionaries = bool(sample) and all(_DICTIONARY.match(f"\n{line}\n") for line in sample)
    if with_dictionaries:
        text = _DICTIONARY.sub(
            lambda found: found[1] + '"' + found[2].replace('"', "'") + '"', text
        )
    if sample and all(re.match(r"\([^(),]*,[^()]*\).\(", line) for line in sample):
        text = re.sub(r'(?<![\w"])(\([^()"\n]*\))', r'"\1"', text)  # nodes that are tuples
    with parsing("text"):
        # Commas within quoted tuples and dictionaries do not count.
        sample = [re.sub(r'"[({][^"]*"', "-", line) for line in _sample(text)]
        name = decisions.settle("separator", given or _separator(sample))
    separator = SEPARATORS[name]
    if separator == " " and "#" in text and '"' not in text:
        text = re.sub(r"[ \t]# .*", "", text)
    width = 0
    if decisions.given.kind == "adjacency-list":  # its longest line may be anywhere
        width = max(len(_fields(line, separator)) for line in text.split("\n"))
    table = _without_marked_rows(split(text[1:], separator, width=width), decisions)
    if comments and comments[0].startswith("% bip ") and table.width > 1:
        return _with_sides_apart(table)
    if with_dictionaries:
        return _with_dictionaries_spread(table)
    if comments and len(table):  # SNAP and NumPy put the header in a comment
        names = [n.strip() for n in _fields(comments[-1].lstrip("#% ")[:HEADER_LETTERS], separator)]
        fits = len(names) == np.count_nonzero(table.cells.any(axis=0)) == table.width
        if (
            fits
            and (end_columns(names) or _measured(table, names))
            and not names_both_ends(table.row(0))
        ):
            return replace(table, header=tuple(names))
    return table


def _measured(table: Table, names: list[str]) -> bool:
    """Whether the names head columns of measurements. An edge list has at most one such column."""
    numeric = all(map(is_number, table.row(0))) and not any(map(is_number, names))
    fractional = sum(
        has_fractions(table.sample(j)[:GLANCE_ROWS]) for j in range(table.width)[:GLANCE_COLUMNS]
    )
    return numeric and fractional > 1 and len(table) != table.width


def split(text: str, separator: str, first_line: int = 1, width: int = 0) -> Table:
    """The lines that are not blank, cut into `width` cells, or into as many as the first have."""
    import pandas as pd

    def blocks() -> Iterator[np.ndarray]:
        # Pandas takes the number of columns from the first row, so a dummy row of full width leads.
        stream = io.BytesIO((separator.join("-" * width) + "\n" + text).encode(errors="replace"))
        for block in pd.read_csv(
            stream,
            sep=r"\s+" if separator == " " else separator,
            header=None,
            names=range(width),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            chunksize=max(BLOCK_CELLS // width, FEWEST_BLOCK_ROWS),
        ):
            report("Reading the file", stream.tell() / (len(text) + 2 * width))
            yield block.to_numpy()

    with parsing("text"):
        width = width or max((len(_fields(line, separator)) for line in _sample(text)), default=1)
        require_size(text.count("\n"), width)
        width += 1  # a spare column shows up the lines that are too long
        try:
            table = Table.of_blocks(blocks(), separator=separator).rows(slice(1, None))
        except pd.errors.ParserError as error:
            if found := re.search(r"in line (\d+)", str(error)):
                raise _too_long(int(found[1]) + first_line - 2) from error
            if found := re.search(r"string starting at row (\d+)", str(error)):
                line = int(found[1]) + first_line - 1
                raise InputError(f"line {line} opens a quote that is never closed.") from error
            raise
    lines = np.arange(len(table)) + first_line
    if '"' in text:  # a quoted cell may run over several lines
        breaks = np.array([cell.count("\n") for cell in table.texts])[table.cells].sum(axis=1)
        lines += np.cumsum(breaks) - breaks
    if len(long := np.flatnonzero(table.cells[:, -1])):
        raise _too_long(lines[long[0]])
    table = replace(table, lines=lines, quoted=text.lstrip().startswith('"')).columns(slice(-1))
    return table.rows(table.cells.any(axis=1))


def _too_long(line: int) -> InputError:
    """A line with extra cells is a fault, unless the file turns out to be an adjacency list."""
    fault = f"line {line} has more columns than the lines before it."
    return Doubt(fault, "kind", [{"kind": "adjacency-list"}])


def _sample(text: str) -> list[str]:
    """The first lines that are not blank."""
    found = re.finditer(r"[^\n]+", text)
    lines = (match[0] for match in found if not match[0].isspace())
    return [line for line, _ in zip(lines, range(SAMPLE_LINES), strict=False)]


def _fields(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return line.split(None if separator == " " else separator, limits.TABLE_COLUMNS)
    if separator == " ":
        line = line.replace("\t", " ").strip()
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _separator(sample: list[str]) -> str:
    """The separator that cuts most lines into the same number of cells."""
    sample = [line[:SAMPLE_LETTERS] for line in sample]
    words = [line.split() for line in sample]
    even = len({len(line) for line in words}) == 1
    if even and len(words[0]) > 1:
        if " " in sample[0].strip() and all(is_number(word) for line in words for word in line):
            return "space"  # tabs and spaces, mixed
        if len(words[0]) > 2 and not any(re.search(r"[\t;|]|\D,|,\D", line) for line in sample):
            return "space"  # any commas are within numbers

    def agreement(name: str) -> int:
        widths = Counter(len(_fields(line, SEPARATORS[name])) for line in sample)
        return max((count for width, count in widths.items() if width > 1), default=0)

    marks = [name for name in SEPARATORS if name != "space"]
    for line in sample:
        for name in marks:
            if len(line) < HEADER_LETTERS and names_both_ends(_fields(line, SEPARATORS[name])):
                return name
        if (
            len(line) < HEADER_LETTERS
            and line.count(" ") < 6
            and names_both_ends(line.split()[:3], True)
        ):
            return "space"
    best = max(marks, key=agreement)  # in a tie the comma loses: it may be a decimal mark
    return best if 2 * agreement(best) >= max(agreement("space"), 1) else "space"


def _without_marked_rows(table: Table, decisions: Decisions) -> Table:
    """The table without its rows that start with # or %, if those are comments.

    A name such as #topic may be a node. It is taken for one if the second column has such names
    too.
    """
    marked = np.array([text[:1] in ("#", "%") and len(text) > 1 for text in table.texts])
    rows = marked[table.cells[:, 0]]
    if rows.any() and names_both_ends(table.row(0)):
        rows[0] = False
    if not rows.any():
        return table
    given = decisions.offer("comments", YES_NO)
    filled = np.count_nonzero(table.cells, axis=1)
    if not given and (rows.all() or marked[table.cells[:, 1:2]].any()):
        given = "no"
    if not given and len(alike := np.flatnonzero(rows & np.isin(filled, filled[~rows]))):
        raise decisions.ask("comments", f"{table.place(alike[0])} may be a comment or data")
    return table if decisions.settle("comments", given or "yes") == "no" else table.rows(~rows)


def _with_sides_apart(table: Table) -> Table:
    """KONECT's bipartite list with a prefix for each side, since it numbers both from 1."""
    block = table.texts[table.cells]
    block[:, :2] = np.where(
        block[:, :2] == "", "", np.array(["left ", "right "], object) + block[:, :2]
    )
    return replace(Table.of_blocks([block]), lines=table.lines)


def _with_dictionaries_spread(table: Table) -> Table:
    """The edges with a column for each attribute, which NetworkX writes as {'weight': 1}."""
    opens = np.array([text.startswith("{") for text in table.texts])
    if table.width < 3 or not opens[table.cells[:, 2]].all():
        row = 0 if table.width < 3 else int(np.argmin(opens[table.cells[:, 2]]))
        raise InputError(
            f"{table.place(row)} is not two names and their attributes. If names hold spaces, "
            "write the file with another delimiter."
        )
    codes, position = np.unique(table.cells[:, 2], return_inverse=True)
    entries = [{k: a or b for k, a, b in _ENTRY.findall(text)} for text in table.texts[codes]]
    names = list(dict.fromkeys(name for entry in entries for name in entry))
    require_size(len(table), len(names))
    values = [[e.get(name, "1" if name == "weight" else "") for name in names] for e in entries]
    spread = np.array(values, dtype=object).reshape(len(codes), -1)[position]
    block = np.hstack([table.texts[table.cells[:, :2]], spread])
    return replace(Table.of_blocks([block], header=("source", "target", *names)), lines=table.lines)
