"""The views. To add a panel, write its `Panel` and list it in its view."""

from dataclasses import replace

from ...core.errors import InputError
from ..lens import Anchor, Lens
from ..results.following import followed
from ..state import SUCCESSORS, Query
from ..storage import Storage
from . import signs
from .communities import COMMUNITIES
from .embedding_view import EMBEDDING
from .explain import EXPLAIN
from .explore import EXPLORE
from .sweep import SWEEP
from .view import Panel, View

VIEWS = {view.name: view for view in (EXPLORE, COMMUNITIES, EXPLAIN, EMBEDDING, SWEEP)}
PANELS = {panel.name: panel for view in VIEWS.values() for panel in (*view.screen, *view.below)}
PANELS[signs.WAY_ON.name] = signs.WAY_ON
NEED_A_WALK = (COMMUNITIES, EXPLAIN, EMBEDDING)
TOURS = "tours"  # this view has no panels, so its frames are those of Explore, hidden


def lens_for(
    query: Query,
    storage: Storage | None = None,
    came_from: tuple[float, Anchor | None] | None = None,
    hurried: bool = False,
) -> Lens:
    """The lens for a query, as its view adjusts it.

    `came_from` gives the coupling that the query's rank and sign refer to. The selected vector is
    then followed from there to the query's own coupling.
    """
    lens = replace(Lens.of(query, storage), hurried=hurried)
    view = view_of(lens)
    lens = view.adjust(lens)
    return followed(lens, *came_from) if came_from and view.ranked else lens


def view_of(lens: Lens) -> View:
    """The view that the page names or, if that needs weights of one sign, one that says so."""
    view = view_named(lens.page.view)
    return signs.in_place_of(view) if view in NEED_A_WALK and lens.graph.has_negatives else view


def view_named(name: str) -> View:
    if name not in (*VIEWS, TOURS):
        raise InputError(f"There is no view {name!r:.40}. Choose {', '.join(VIEWS)}.", "view")
    return VIEWS.get(name, EXPLORE)


def panel_named(name: str) -> Panel:
    if (name := SUCCESSORS.get(name, name)) not in PANELS:
        raise InputError(f"There is no panel {name!r:.40}. Choose {', '.join(PANELS)}.", "panels")
    return PANELS[name]
