"""The frame, which is the contract with the browser. Its twin is in assets/js/types.d.ts."""

from typing import Any, Generic, NotRequired, TypedDict, TypeVar

from .lens import Anchor
from .state import Patch

P = TypeVar("P")


class Reading(TypedDict, total=False):
    text: str
    hidden: bool
    most: int | None


class Shown(TypedDict, total=False):
    eps: float
    reach: int
    prepare: dict[str, list[float]]
    rough: bool
    rank: int
    place: str
    automatic: int
    flip: bool
    anchor: Anchor | None
    last: int


class Content(TypedDict, total=False):
    figure: Any  # of marks, for the canvas
    plotly: Any  # any other figure
    html: str
    instead: str


class Stamped(TypedDict):
    stamp: str
    content: NotRequired[Content]  # left out if the browser has it


class Fault(TypedDict):
    message: str
    setting: NotRequired[str | None]


class Frame(TypedDict, Generic[P], total=False):
    shown: Shown
    panels: dict[str, P]  # made as `Content`, and sent as `Stamped`
    texts: dict[str, str]
    regions: dict[str, str]
    controls: dict[str, Reading]
    mode: str | None
    patch: Patch
    again: Patch | None
    later: list[int]  # paces
    notice: str
    error: Fault
