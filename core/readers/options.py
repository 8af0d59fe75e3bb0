"""What a user may say about a file, and the record of what was decided where they said nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from ..errors import InputError
from ..settings import Settings, setting

AUTO = "auto"
NONE = "none"
YES_NO = ("yes", "no")
EDGE_ROLES = ("source_column", "target_column", "weight_column", "layer_column")
NODE_ROLES = ("id_column", "label_column", "group_column", "x_column", "y_column")
_LAYOUT = ("kind", *EDGE_ROLES, *NODE_ROLES)  # what hangs on how the cells are cut and headed


def _column(title: str) -> Any:
    return setting(AUTO, title, about='A column\'s name or number, or "none".')


class ReadOptions(Settings):
    """How to read a file. Whatever is left at "auto" is worked out, or asked for if ambiguous."""

    kind: Literal["auto", "edges", "matrix", "observations"] = setting(
        AUTO,
        "The file holds",
        choices={
            "auto": "Automatic",
            "edges": "An edge list",
            "matrix": "An adjacency matrix",
            "observations": "Observations by features",
        },
        clears=EDGE_ROLES + NODE_ROLES,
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
    source_column: str = _column("Source column")
    target_column: str = _column("Target column")
    weight_column: str = _column("Weight column")
    layer_column: str = _column("Layer column")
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


@dataclass
class Decisions:
    """Filled in as a file is read, so that it is of use even if the reading stops half way."""

    given: ReadOptions
    values: dict[str, Any] = field(default_factory=dict)
    choices: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def offer(self, name: str, choices: Iterable[Any]) -> Any:
        """Record that the option applies. Returns the user's value, or None for automatic."""
        self.choices[name] = tuple(choices)
        value = getattr(self.given, name)
        return None if value in (AUTO, "") else value

    def settle(self, name: str, value: Any) -> Any:
        self.values[name] = value
        return value

    def choose(self, name: str, choices: Iterable[Any], automatic: Any) -> Any:
        """The user's value or else `automatic`, for an option that is never in doubt."""
        return self.settle(name, self.offer(name, choices) or automatic)

    def ask(self, name: str, doubt: str) -> InputError:
        """The error for an ambiguity that the option `name` resolves."""
        choices = [f"{choice!s:.30}" for choice in self.choices[name]]
        listed = ", ".join(choices if len(choices) <= 9 else [*choices[:7], "...", choices[-1]])
        return InputError(f"{doubt}. Set {name} to one of: {listed}.", name)

    @property
    def resolved(self) -> ReadOptions:
        return self.given.model_copy(update=self.values)


def counted(count: int, noun: str, singular: str = "", plural: str = "") -> str:
    """A count with its noun and, optionally, its verb.

    >>> counted(1200, "edge", "was", "were")
    '1,200 edges were'
    """
    return (f"1 {noun} {singular}" if count == 1 else f"{count:,} {noun}s {plural}").rstrip()
