"""Where a file of a data set is published."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO


@dataclass(frozen=True)
class Remote:
    """A file of a data set. A download must match `sha256`, or pass `check` if it gets revised."""

    name: str  # within the data folder, such as "graphs/football.gml"
    url: str
    sha256: str | None = None
    check: Callable[[BytesIO], object] | None = None  # raises ValueError on bad content
    # An optional file is tried once, with no retries, and the data set can do without it.
    optional: bool = False
