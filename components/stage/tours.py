"""Tours: lists of scenes, stored as versioned JSON."""

import json
from functools import cache
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from ...core import limits
from ...core.errors import InputError
from ..assets import ASSETS
from ..state import MOST_STAGE_PANELS, Page, Query, Text, parse, text_of, unpacked
from ..views import TOURS, panel_named, view_named

FORMAT, VERSION = "eigenlens-tour", 1
FOLDER = ASSETS / "tours"
BUILT_IN = ("model", "data", "communities")
SCENE_KEYS = ("present", "panels", "caption")  # a scene gives these itself


class Scene(BaseModel):
    """`settings` are those of a link. `{rank}` and the like in the caption are computed."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    title: Text = ""
    settings: dict[str, Annotated[str | int | float | bool, AfterValidator(text_of)]]
    panels: tuple[str, ...] = Field(default=(), max_length=MOST_STAGE_PANELS)
    caption: Text = ""

    def query(self) -> dict[str, str]:
        own = {"present": "1", "panels": ",".join(self.panels), "caption": self.caption}
        return {name: str(text) for name, text in (self.settings | own).items() if text}


class Tour(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal["eigenlens-tour"] = "eigenlens-tour"
    version: int = VERSION
    title: Text = "My tour"
    scenes: tuple[Scene, ...] = Field(default=(), max_length=limits.SCENES)

    def queries(self) -> list[dict[str, str]]:
        return [scene.query() for scene in self.scenes]


def read_tour(data: bytes) -> Tour:
    """Check a tour file whole, without building any graph. The first fault is named."""
    limits.require_within(len(data), limits.TOUR_BYTES, "bytes in a tour")
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not a tour: its JSON is broken ({error!s:.120}).") from error
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(f'This is not a tour: it lacks "format": "{FORMAT}".')
    if content.get("version") != VERSION:
        version = f"{content.get('version')!r:.20}"
        raise InputError(f"The tour has version {version}; this Eigenlens reads version {VERSION}.")
    try:
        tour = Tour.model_validate(content)
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        place = [f"scene {p + 1}" if isinstance(p, int) else f"{p:.40}" for p in fault["loc"][:4]]
        named = ", ".join(place[1:] if len(place) > 1 else place)
        raise InputError(f"The tour's {named}: {fault['msg']}.") from None
    for number, scene in enumerate(tour.scenes, 1):
        try:
            check_scene(scene)
        except InputError as error:
            raise InputError(f"Scene {number}: {error}") from error
    return tour


def check_scene(scene: Scene) -> None:
    for name in scene.panels:
        panel_named(name)
    query = scene.query()
    for settings in (query, unpacked(query.get("pin", ""))):
        source, page = parse(settings)
        view_named(page.view)
        for name in settings.keys() - {"source", *type(source).model_fields, *Page.model_fields}:
            raise InputError(f"{source.name} has no setting {name!r:.40}.")


def scene_of(query: Query) -> Scene:
    """The scene that shows what a page with these settings shows."""
    source, page = parse(query)
    known = {"source", *type(source).model_fields, *Page.model_fields}
    known -= {*SCENE_KEYS, "review", "search"}
    known -= {"view"} if page.view == TOURS else set()
    panels = tuple(filter(None, page.panels.split(",")))[:MOST_STAGE_PANELS]
    settings = {name: text for name, text in query.items() if name in known}
    return Scene(settings={**settings}, panels=panels, caption=page.caption)


@cache
def built_in_tours() -> dict[str, Tour]:
    return {name: read_tour((FOLDER / f"{name}.json").read_bytes()) for name in BUILT_IN}
