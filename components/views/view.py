"""What a panel and a view are."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from ..lens import Lens
from ..state import Patch

# Settings in a panel's header, each with its menu if that depends on the graph.
Options = Mapping[str, Mapping[str, str] | None]


class Pace(IntEnum):
    """When a panel is drawn."""

    AHEAD = 0  # for couplings that the slider has not reached yet
    LIVE = 1  # with every frame that is asked for
    AT_REST = 2  # once the settings stand still
    JUDGED = 3  # once more when the verdicts are in, for panels that are `judged`
    SHARPENED = 4  # once more after each step of a panel's `sharpen`


@dataclass(frozen=True)
class Panel:
    """One card of a view. `draw` gives its figure or, for a `text` panel, its components.

    A panel that fills in gradually has `advance`, which does a little more of the work. While work
    is left, that returns the change of settings that would stop it, and the page asks again.

    `sharpen` also does a step of work, and returns whether any is left. It is called only once the
    settings stand still, so it never holds up a drag.
    """

    name: str
    title: str
    draw: Callable[[Lens], Any]
    pace: Pace = Pace.LIVE
    text: bool = False
    judged: bool = field(default=False, kw_only=True)  # it shows verdicts
    applies: Callable[[Lens], bool] = lambda lens: True
    options: Callable[[Lens], Options] = lambda lens: {}
    advance: Callable[[Lens], Patch | None] | None = None
    sharpen: Callable[[Lens], bool] | None = None
    folded: Callable[[Lens], bool] = lambda lens: False  # hidden until the user opens it


@dataclass(frozen=True)
class View:
    """A tab of the page.

    The panels of `screen` fill the window, on the grid that the style sheet gives the view, and
    those of `below` follow them. `strip` adds controls under the headline. `readings` gives the
    values of controls whose setting is chosen automatically. `adjust` overrides settings that the
    view cannot use, and `patch` gives settings that the view itself writes into the link.
    """

    name: str
    title: str
    headline: Callable[[Lens], str]
    screen: Sequence[Panel]
    below: Sequence[Panel] = ()
    sidebar: Callable[[Lens], list[Any]] = lambda lens: []
    strip: Callable[[Lens], list[Any]] = field(default=lambda lens: [], kw_only=True)
    readings: Callable[[Lens], dict[str, Any]] = lambda lens: {}
    ranked: bool = True  # has a selected eigenvector
    adjust: Callable[[Lens], Lens] = lambda lens: lens
    patch: Callable[[Lens], Patch] = lambda lens: {}
    downloads: Mapping[str, Callable[[Lens], bytes]] = field(default_factory=dict)
