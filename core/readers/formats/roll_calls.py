"""Votes as a string of digits for each voter: Poole and Rosenthal's .ord files, and the like."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...errors import InputError
from ..contents import Sheets
from ..table import Table, require_size

CAST_CODES = {"yea": "1,2,3", "nay": "4,5,6"}  # Voteview's; the other digits are no vote
PARTIES = {
    1: "Federalist",
    13: "Democratic-Republican",
    22: "Adams",
    29: "Whig",
    44: "Nullifier",
    100: "Democrat",
    200: "Republican",
    203: "Unconditional Unionist",
    206: "Unionist",
    208: "Liberal Republican",
    300: "Free Soil",
    310: "American",
    340: "Populist",
    354: "Silver Republican",
    555: "Jacksonian",
    1060: "Silver",
    1275: "Anti-Jacksonian",
    1346: "Jackson Republican",
    3333: "Opposition",
    4000: "Anti-Administration",
    5000: "Pro-Administration",
    6000: "Crawford Federalist",
    7000: "Jackson Federalist",
    7777: "Crawford Republican",
    8000: "Adams-Clay Federalist",
    8888: "Adams-Clay Republican",
}
ORD_FIELDS = {
    "congress": slice(0, 3),
    "icpsr": slice(3, 8),
    "name": slice(25, 36),
    "state": slice(12, 19),
    "party": slice(19, 23),
}
ORD_WIDTH = 36  # the votes follow
PRESIDENT_STATE = "99"
SAMPLE_LINES = 20
SAMPLE_LETTERS = 200_000
SHORTEST_STRING = 12  # of votes
MOST_VOTE_DIGITS = 6  # different ones, in a string that is short enough for an id
# A string up to this long that uses most of the ten digits is more likely an id than votes.
LONGEST_ID = 32
_ORD_LINE = re.compile(r"[ \d]{2}\d[ \d]{4}\d[ \d]{4}[^\d,;\t].{6}[ \d]{3}\d.{13}[ \d]+", re.ASCII)
_WIDE = {"kind": "votes", "shape": "wide"}


def ord_members(text: str) -> tuple[dict[str, list[str]], np.ndarray]:
    """The fields of an .ord file, and its (members, roll calls) digits, without the President."""
    lines = [line.rstrip() for line in text.split("\n") if line[8:10] != PRESIDENT_STATE]
    lines = [line for line in lines if len(line) > ORD_WIDTH]
    fields = {name: [line[at].strip() for line in lines] for name, at in ORD_FIELDS.items()}
    fields["state"] = [state.title() for state in fields["state"]]
    return fields, _digits([line[ORD_WIDTH:].replace(" ", "0") for line in lines])


def digit_strings(text: str) -> Sheets | None:
    """A table of voters by roll calls, if each line ends in a string of votes; or else None."""
    top = [
        line.rstrip()
        for line in text[:SAMPLE_LETTERS].split("\n", SAMPLE_LINES)[:-1] or [text]
        if line.strip()
    ]
    if len(top) > 1 and all(map(_ORD_LINE.fullmatch, top)):
        for number, line in enumerate(text.split("\n"), 1):
            if len(line.rstrip()) > ORD_WIDTH and not _ORD_LINE.fullmatch(line.rstrip()):
                raise InputError(f"line {number} does not have the fixed widths of an .ord file.")
        fields, digits = ord_members(text)
        fields["party"] = [party_name(code) for code in fields["party"]]
        return Sheets(_table(fields, digits), implied=_WIDE | CAST_CODES)
    parts = [*map(_name_and_digits, top[1:])]
    if len(parts) < 2:
        return None
    ((length, lines),) = Counter(len(digits) for _, digits in parts).most_common(1)
    if length < SHORTEST_STRING or 2 * lines <= len(parts):
        return None
    if any(not name or re.search(r"[;\t|]|\d,|\d\.$", name) for name, _ in parts):
        return None  # the digits are one of several columns, or a number's decimals
    names = [name for name, _ in parts]
    if length <= LONGEST_ID and (
        len({*"".join(digits for _, digits in parts)}) > MOST_VOTE_DIGITS
        or any(n[-1].isdigit() for n in names)
    ):
        return None
    return Sheets(_named_strings(text, length), implied=_WIDE)


def party_name(code: str) -> str:
    """The name of a party that Voteview numbers, if it is one of the main ones."""
    number = code.removesuffix(".0")
    return PARTIES.get(int(number[:9]), number) if number.isdecimal() else code


def with_party_names(members: Table) -> Table:
    """Voteview's table of members with a column of parties by name; any other table as it is."""
    if "party" in members.names or not {"icpsr", "party_code"} <= {*members.names}:
        return members
    parties = [party_name(code) for code in members.column(members.names.index("party_code"))]
    block = np.column_stack([members.texts[members.cells], np.array(parties, object)])
    named = Table.of_blocks([block], header=(*members.names, "party"), unit=members.unit)
    return replace(named, lines=members.lines)


def _name_and_digits(line: str) -> tuple[str, str]:
    line = line.rstrip().removesuffix('"')
    name = line.rstrip("0123456789")
    return name.strip(' \t,;|`"').removesuffix("'").removeprefix("'"), line[len(name) :]


def _named_strings(text: str, length: int) -> Table:
    """The table of a file whose every line is a name and then `length` votes."""
    rows = [(k, *_name_and_digits(line)) for k, line in enumerate(text.split("\n"), 1)]
    rows = [row for row in rows if row[1] or row[2]]
    if len(rows[0][2]) < SHORTEST_STRING:  # a header
        del rows[0]
    for line, _, digits in rows:
        if len(digits) != length:
            raise InputError(f"line {line} has {len(digits):,} votes, and others have {length:,}.")
    lines, names, strings = zip(*rows, strict=True)
    return replace(_table({"name": names}, _digits(strings)), lines=np.array(lines))


def _digits(strings: Sequence[str]) -> np.ndarray:
    """The strings as an array of digits. Short ones are filled up with 0, which is no vote."""
    width = max(map(len, strings), default=0)
    require_size(len(strings), width)
    joined = "".join(string.ljust(width, "0") for string in strings).encode("latin-1")
    return np.frombuffer(joined, np.uint8).reshape(len(strings), width) - ord("0")


def _table(fields: Mapping[str, Sequence[str]], digits: np.ndarray) -> Table:
    """The fields, then a column for each roll call."""
    block = np.array([*fields.values()], object).T
    # Ten dummy rows, one for each digit, give every digit a code in the table. They are cut off
    # again.
    known = Table.of_blocks([block, np.repeat([[*"0123456789"]], len(fields), 0).T.astype(object)])
    cells = np.hstack([known.cells[:-10], known.cells[-10:, 0][digits]])
    header = (*fields, *(f"roll call {k + 1}" for k in range(digits.shape[1])))
    return Table(known.texts, cells, known.lines[:-10], header)
