"""The caption of a saved figure. It names each setting that is needed to draw the figure again."""

from typing import Any

from ...core.community.search import CommunitySettings
from ..figures.ordinary import is_of_marks
from ..lens import Lens
from ..results.chosen_community import ChosenCommunity
from ..results.embeddings import embedded_dimensions
from ..results.seed_nodes import seeds_of
from ..results.wording import settings_line
from ..state import text_of
from ..views import view_of


def sentences(*parts: str) -> str:
    return ". ".join(filter(None, parts))


def note_of(made: Any) -> str:
    """What the page says beside the panel's title."""
    return made["layout"]["meta"]["note"] if is_of_marks(made) else ""


def settings_of(made: Any, lens: Lens, panel: str) -> str:
    """A figure that is not of this lens's graph, such as a sweep's diagram, gives its own."""
    if is_of_marks(made) and (own := made["layout"]["meta"].get("settings")):
        return own
    page, view = lens.page, view_of(lens).name
    parts = [f"last rank {lens.k}"] if page.k is not None else []
    if view == "communities":
        parts += _community(lens)
    elif view == "embedding":
        parts += [f"dimensions = {embedded_dimensions(lens)}", f"remedy = {page.remedy}"]
    elif (place := lens.place) is not None:
        parts.append(f"place = {place.name}")
    marks_seeds = is_of_marks(made) and any(each.get("name") == "seed" for each in made["data"])
    if view == "communities" or panel == "ritz" or marks_seeds:
        parts.append(f"seeds {', '.join(lens.graph.ids[seed] for seed in seeds_of(lens))}")
    line = "; ".join(filter(None, [settings_line(lens), ", ".join(parts)]))
    if view == "explore" and lens.pinned is not None and lens.modes is None:
        return sentences(line, f"A is {settings_line(lens.pinned)}")
    return line


def _community(lens: Lens) -> list[str]:
    """The method, and the choices among its results as they apply: a link may ask for too much."""
    page, search = lens.page, ChosenCommunity(lens)
    method = page.model_dump(
        include=set(CommunitySettings.model_fields), exclude_defaults=page.method != "talk"
    )
    chosen: dict[str, object] = {"method": page.method, **method}
    if page.which != 1:
        chosen["community"] = search.which
    if page.level is not None:
        chosen["level"] = search.level
    if page.round is not None:
        chosen["round"] = search.round_number
    if page.cut is not None:
        chosen["cut"] = search.size
    return [f"{name} = {text_of(value)}" for name, value in chosen.items()]
