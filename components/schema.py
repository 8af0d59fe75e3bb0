"""The frame, which is the contract with the browser. Its twin is in assets/js/types.d.ts."""

from typing import Any, Generic, NotRequired, TypedDict, TypeVar

from .lens import Anchor
from .state import Patch

P = TypeVar("P")


class ControlState(TypedDict, total=False):
    text: str  # the setting's value
    hidden: bool
    most: int | None  # the largest value that its slider allows


class Shown(TypedDict):
    """Where a frame is on the slider and, in a view that has them, among the ranks."""

    eps: float
    reach: int  # how many stops of the slider to fetch ahead, each way
    rough: bool  # it shows a preview, or the first ranks of a solve that is under way
    prepare: NotRequired[dict[str, list[float]]]  # "coarse" and "fine" couplings, for previews
    rank: NotRequired[int]
    place: NotRequired[str]  # the name of the selected place, or ""
    automatic: NotRequired[int]  # the rank that would be shown if none were chosen
    flip: NotRequired[bool]
    anchor: NotRequired[Anchor | None]  # where following the vector began
    last: NotRequired[int]  # the last rank


class Content(TypedDict, total=False):
    """A panel has one of these."""

    figure: Any  # of marks, for the canvas
    plotly: Any  # any other figure
    html: str
    instead: str  # why the panel cannot be drawn


class Stamped(TypedDict):
    stamp: str  # a hash of the content
    content: NotRequired[Content]  # left out if the request listed the stamp as `known`


class Fault(TypedDict):
    message: str
    setting: NotRequired[str | None]  # the one at fault


class Frame(TypedDict, Generic[P], total=False):
    """Any key may be absent, and a frame with an `error` has no `shown`, `panels` or `texts`.

    The keys from `regions` to `notice` come with the `LIVE` pace.
    """

    shown: Shown
    panels: dict[str, P]  # by name; made as `Content`, and sent as `Stamped`
    texts: dict[str, str]  # by element id, plain text such as the headline
    regions: dict[str, str]  # by element id, HTML
    controls: dict[str, ControlState]  # by setting
    mode: str | None  # the class of the page's body: a view's name, or "presenting"
    patch: Patch  # settings that Python changed; None removes one
    again: Patch | None  # while gradual work is left, the change that would stop it
    later: list[int]  # the paces to ask for, in this order, once the settings stand still
    notice: str  # for the banner
    error: Fault
