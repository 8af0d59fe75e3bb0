"""Where a file of a data set is published."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO


@dataclass(frozen=True)
class Remote:
    """A file of a data set. It is held to `sha256` or, if its publisher revises it, to `check`."""

    name: str  # within the data folder, such as "graphs/football.gml"
    url: str
    sha256: str | None = None
    check: Callable[[BytesIO], object] | None = None  # raises ValueError on bad content
    optional: bool = False  # it is asked for once, and the data set does without it
