"""The options that a user may give for a file, and the record of those that were worked out."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import ConfigDict, field_validator

from ..errors import InputError
from ..settings import Settings, setting

AUTO = "auto"
NONE = "none"
YES_NO = ("yes", "no")
MOST_NOTED = 10  # names, in a note
MOST_ADVISED = 9  # values of an option, in a message
KINDS = {
    "edges": "An edge list",
    "matrix": "An adjacency matrix",
    "observations": "Observations by features",
    "correlations": "Columns, joined by correlation",
    "votes": "Votes",
    "two-mode": "Two kinds of node",
    "contacts": "Contacts in time",
    "distances": "A matrix of distances",
    "adjacency-list": "An adjacency list",
}
EDGE_ROLES = ("source_column", "target_column", "weight_column", "layer_column")
NODE_ROLES = ("id_column", "label_column", "group_column", "x_column", "y_column")
VOTE_ROLES = ("voter_column", "item_column", "vote_column")
# Each of these lists several columns. Together with the roles above, they cover a whole table.
LISTED_ROLES = ("data_columns", "attribute_columns", "ignored_columns")
SEVERAL = ("item_column", *LISTED_ROLES)
SIDES = ("yea", "nay", "abstain")
# Options that only one kind has, and which therefore say what the input holds.
OWN_OPTIONS = {
    "votes": (*VOTE_ROLES, *SIDES, "minority", "min_votes"),
    "contacts": ("time_column", "layer_width"),
}
# The options that lose their meaning when the kind changes, and those that do so when the table is
# cut into other cells or gets another header.
_OF_KIND = (
    *EDGE_ROLES, *NODE_ROLES, *LISTED_ROLES, *OWN_OPTIONS["votes"], *OWN_OPTIONS["contacts"],
    "shape", "neighbours", "standardize", "strongest",
)  # fmt: skip
_LAYOUT = ("kind", *_OF_KIND)

Options = dict[str, Any]


def _column(title: str) -> Any:
    return setting(AUTO, title, about='A column\'s name or number, or "none".')


def _columns(title: str) -> Any:
    return setting(AUTO, title, about="Columns' names or numbers, with commas between them.")


class ReadOptions(Settings):
    """How to read a file. Whatever is left at "auto" is worked out, or asked for if ambiguous."""

    model_config = ConfigDict(coerce_numbers_to_str=True)  # as in layer_width=3600

    kind: Literal[
        "auto", "edges", "matrix", "observations", "votes", "two-mode", "contacts", "distances",
        "adjacency-list", "correlations",
    ] = setting(
        AUTO, "The file holds", choices={"auto": "Automatic", **KINDS}, clears=_OF_KIND
    )  # fmt: skip
    shape: Literal["auto", "long", "wide", "transposed"] = setting(
        AUTO,
        "Which way it runs",
        choices={
            "long": "A row for each pair or vote",
            "wide": "A row for each node",
            "transposed": "A column for each node",
        },
        clears=(*EDGE_ROLES, *VOTE_ROLES, *NODE_ROLES, *LISTED_ROLES),
    )
    sheet: str = setting(
        AUTO, "Sheet or variable", about="Of an xlsx, npz or mat file.", clears=("header", *_LAYOUT)
    )
    encoding: str = setting(AUTO, "Text encoding", about="Such as cp1251 or shift_jis.")
    separator: Literal["auto", "tab", "semicolon", "comma", "bar", "space"] = setting(
        AUTO, "Separator", clears=("header", *_LAYOUT)
    )
    header: Literal["auto", "yes", "no"] = setting(
        AUTO, "First row names the columns", clears=_LAYOUT
    )
    row_names: Literal["auto", "yes", "no"] = setting(
        AUTO, "First column is row names", clears=_LAYOUT
    )
    comments: Literal["auto", "yes", "no"] = setting(AUTO, "Lines such as #name are comments")
    decimal: Literal["auto", "point", "comma"] = setting(AUTO, "Decimal mark")
    links: Literal["auto", "id", "name", "label", "key", "index", "position"] = setting(
        AUTO, "Links give a node's"
    )
    source_column: str = _column("Source column")
    target_column: str = _column("Target column")
    weight_column: str = _column("Weight column")
    voter_column: str = _column("Voter column")
    item_column: str = _columns("Item column")
    vote_column: str = _column("Vote column")
    data_columns: str = _columns("Columns of votes or features")
    attribute_columns: str = _columns("Columns that describe the nodes")
    ignored_columns: str = _columns("Columns to ignore")
    yea: str = setting(AUTO, "Votes in favour", about="Values, with commas between them.")
    nay: str = setting(AUTO, "Votes against", about="Any other value is no vote.")
    abstain: str = setting(AUTO, "Abstentions", about='Values, or "none".')
    minority: float | None = setting(None, "Least minority share", 0, 0.5)
    min_votes: int | None = setting(None, "Least votes cast", 1, 10_000)
    time_column: str = _column("Time column")
    layer_width: str = setting(AUTO, "Layer width", about='Such as 3600, "15min" or "day".')
    layer_column: str = _column("Layer column")
    negatives: Literal["auto", "drop", "absolute", "keep"] = setting(
        AUTO,
        "Negative weights",
        choices={"drop": "Drop them", "absolute": "Take their size", "keep": "Keep their signs"},
    )
    strongest: int | None = setting(None, "Strongest ties kept for each node", 1, 1000)
    layer_coupling: Literal["auto", "all", "adjacent"] = setting(
        AUTO,
        "Join a node's copies in",
        choices={"auto": "Automatic", "all": "All pairs of layers", "adjacent": "Adjacent layers"},
    )
    self_loops: Literal["auto", "keep", "drop"] = setting(AUTO, "Self-loops")
    node_header: Literal["auto", "yes", "no"] = setting(
        AUTO, "Node table names its columns", clears=NODE_ROLES
    )
    id_column: str = _column("Id column")
    label_column: str = _column("Label column")
    group_column: str = _column("Group column")
    x_column: str = _column("X column")
    y_column: str = _column("Y column")
    counties: Literal["auto", "yes", "no"] = setting(AUTO, "Ids are county FIPS codes")
    neighbours: int | None = setting(
        None, "Neighbours", 1, 1000, about="How many nearest rows each row is joined to."
    )
    standardize: Literal["auto", "yes", "no"] = setting(AUTO, "Give features equal variance")

    @field_validator(*SEVERAL, *SIDES, mode="before")
    @classmethod
    def _lists_become_text(cls, value: Any) -> Any:
        return as_list(map(str, value)) if isinstance(value, list | tuple) else value


def listed(text: str) -> list[str]:
    """The values of an option that takes several. They are one row of CSV.

    >>> listed('a, "b, c"')
    ['a', 'b, c']
    """
    rows = csv.reader(io.StringIO(text[: csv.field_size_limit()], ""), skipinitialspace=True)
    return [value.strip() for row in rows for value in row if value.strip()]


def as_list(values: Iterable[str]) -> str:
    """The text that `listed` turns back into these values."""
    csv.writer(row := io.StringIO()).writerow(values)
    return row.getvalue().removesuffix("\r\n")


@dataclass(frozen=True)
class Code:
    """A value that occurs among the votes."""

    text: str
    count: int
    side: str | None  # one of SIDES, NONE for no vote, or None while its meaning is unknown


class Doubt(InputError):
    """An ambiguity. Each alternative is a set of options that resolves it, but may meet another."""

    def __init__(self, message: str, setting: str, alternatives: Sequence[Options]) -> None:
        super().__init__(message, setting)
        self.alternatives = alternatives


class UnheededOptionError(InputError):
    """The option `setting` was given, and has no part in this reading."""


@dataclass
class Decisions:
    """The options of one reading: those that were given, and those that were worked out.

    It is filled in step by step, so the card can show it even if the reading stops half way.
    """

    given: ReadOptions
    values: dict[str, Any] = field(default_factory=dict)
    choices: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # True while a reading is tried in order to offer it. A step that would normally follow a
    # convention, such as that rows are voters, then raises a doubt, so that both ways are offered.
    on_trial: bool = False
    # The options that give this table's columns their roles.
    role_options: tuple[str, ...] = ()
    # For each column that has a role, the option that gave it.
    roles: dict[str, str] = field(default_factory=dict)
    codes: list[Code] = field(default_factory=list)

    def offer(self, name: str, choices: Iterable[Any]) -> Any:
        """Record that the option applies. Returns the user's value, or None for automatic."""
        self.choices[name] = tuple(choices)
        value = getattr(self.given, name)
        return None if value in (AUTO, "") else value

    def settle(self, name: str, value: Any) -> Any:
        """Record the value that the reading uses for an option, and return it."""
        self.values[name] = value
        return value

    def choose(self, name: str, choices: Iterable[Any], automatic: Any) -> Any:
        """The user's value or else `automatic`, for an option that is never in doubt."""
        given = self.offer(name, choices)
        return self.settle(name, automatic if given is None else given)

    def imply(self, options: Mapping[str, Any]) -> None:
        """Treat these options as if the user had given them, unless they gave another value."""
        self.given = self.given.model_copy(update={**options, **stated(self.given)})

    def note_list(self, what: str, names: Sequence[str]) -> None:
        """Add a note that lists the first few of some names."""
        self.notes.append(f"{what}: {', '.join(names[:MOST_NOTED])}.")

    def keeps_signs(self) -> bool:
        return self.given.negatives == "keep"

    def stated_kind(self) -> str | None:
        """The kind that was given, or that a given option belongs to."""
        given = stated(self.given).keys()
        owners = (kind for kind, own in OWN_OPTIONS.items() if not given.isdisjoint(own))
        return self.offer("kind", KINDS) or next(owners, None)

    def refuse(self, name: str, fault: str) -> InputError:
        """The error for a fault that another value of the option `name` may mend."""
        return InputError(f"{fault}. {advice(name, self.choices[name])}", name)

    def ask(self, name: str, doubt: str, alternatives: Iterable[Any] | None = None) -> Doubt:
        """The error for an ambiguity. An alternative is a value of `name`, or several options."""
        ways = self.choices[name] if alternatives is None else alternatives
        options = [each if isinstance(each, dict) else {name: each} for each in ways]
        return Doubt(f"{doubt}.", name, options)

    def unheeded(self) -> list[str]:
        """The options that were given and had no part in the reading."""
        return [
            name
            for name, value in stated(self.given).items()
            if name in (*_LAYOUT, "sheet") and name not in self.choices and value != NONE
        ]

    @property
    def resolved(self) -> ReadOptions:
        """The given options, with the values that have been worked out in place of "auto"."""
        return self.given.model_copy(update=self.values)


def advice(name: str, values: Iterable[Any]) -> str:
    """A sentence that lists an option's values."""
    choices = [f"{value!s:.30}" for value in values]
    shown = ", ".join(
        choices
        if len(choices) <= MOST_ADVISED
        else [*choices[: MOST_ADVISED - 2], "...", choices[-1]]
    )
    return f"Set {name} to one of: {shown}."


def stated(options: ReadOptions) -> Options:
    """The options that are not left automatic."""
    return {name: value for name, value in vars(options).items() if value not in (AUTO, "", None)}
