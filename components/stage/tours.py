"""Tours: lists of scenes, stored as versioned JSON."""

import json
import string
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from ...core import limits
from ...core.errors import InputError
from ...core.sources.source import Source
from ..assets import ASSETS
from ..state import MOST_STAGE_PANELS, Page, Query, Text, packed, parse, text_of, unpacked
from ..storage import Storage
from ..storage.uploads import FILE_ROLES
from ..views import TOURS, lens_for, panel_named, view_named
from ..views.explore_comparison import COMPARING
from ..views.sweep_plan import diagram_settings

FORMAT, VERSION = "eigenlens-tour", 2
FOLDER = ASSETS / "tours"
BUILT_IN = ("model", "data", "communities")
SCENE_KEYS = ("present", "panels", "caption")  # a scene holds these apart from its settings
PASSING_SETTINGS = ("review", "search", "run", "ran")  # work in hand, which no scene keeps
FILE_SETTINGS = (*FILE_ROLES, "results")  # these hold the token of an upload
HEAD_BYTES = 400  # a tour names its format within this many bytes of its start
BASE64 = f"{string.ascii_letters}{string.digits}+/=".encode()


class Scene(BaseModel):
    """`settings` are those of a link. `{rank}` and the like in the caption are computed."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    title: Text = ""
    settings: dict[str, Annotated[str | int | float | bool, AfterValidator(text_of)]]
    panels: tuple[str, ...] = Field(default=(), max_length=MOST_STAGE_PANELS)
    caption: Text = ""

    def texts(self) -> dict[str, str]:
        return {name: str(text) for name, text in self.settings.items()}

    def query(self) -> dict[str, str]:
        own = {"present": "1", "panels": ",".join(self.panels), "caption": self.caption}
        return {name: text for name, text in (self.texts() | own).items() if text}


class Attachment(BaseModel):
    """A file that scenes show. `data` is its content in base64, if the tour carries it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Text
    data: str | None = None


class Tour(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal["eigenlens-tour"] = "eigenlens-tour"
    version: int = VERSION
    title: Text = "My tour"
    scenes: tuple[Scene, ...] = Field(default=(), max_length=limits.SCENES)
    files: dict[str, Attachment] = Field(default_factory=dict)  # by the tokens that scenes use

    def queries(self) -> list[dict[str, str]]:
        return [scene.query() for scene in self.scenes]

    def tokens(self) -> dict[str, list[int]]:
        """The token of each file that scenes show, with the numbers of those scenes."""
        scenes: dict[str, list[int]] = {}
        for number, query in enumerate(self.queries(), 1):
            for token in tokens_in(query):
                scenes.setdefault(token, []).append(number)
        return scenes


def tokens_in(query: Query) -> list[str]:
    """The token of each file that a view shows, or that the view pinned beside it shows."""
    sides = (query, unpacked(query.get("pin", "")))
    named = (side.get(name) for side in sides for name in FILE_SETTINGS)
    return list(dict.fromkeys(filter(None, named)))


def is_tour(data: bytes) -> bool:
    """Whether a file claims to be a tour. It may still be a bad one."""
    return f'"{FORMAT}"'.encode() in data[:HEAD_BYTES].replace(b"\0", b"")


def read_tour(data: bytes) -> Tour:
    """Check a tour file whole, without building any graph. The first fault is named."""
    limits.require_within(len(data), limits.UPLOAD_BYTES, "bytes in a tour with its data")
    # Parsed JSON takes many times the room of its text, except for long strings. So the size is
    # checked first without the letters of base64, and without the zero bytes of UTF-16.
    _require_short(len(data.translate(None, BASE64 + b"\0")))
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not a tour: its JSON is broken ({error!s:.120}).") from error
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(f'This is not a tour: it lacks "format": "{FORMAT}".')
    if (version := content.get("version")) not in (1, VERSION):
        raise InputError(
            f"The tour has version {version!r:.20}; this Eigenlens reads versions 1 and {VERSION}."
        )
    _require_short(len(str(content | {"files": None})))
    try:
        tour = Tour.model_validate(content | {"version": VERSION})  # version 1 only lacks `files`
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        place = [f"scene {p + 1}" if isinstance(p, int) else f"{p:.40}" for p in fault["loc"][:4]]
        named = ", ".join(place[1:] if len(place) > 1 else place)
        raise InputError(f"The tour's {named}: {fault['msg']}.") from None
    for number, scene in enumerate(tour.scenes, 1):
        with naming_scene(number):
            _check_scene(scene)
    return tour


@contextmanager
def naming_scene(number: int, needed: bool = True) -> Iterator[None]:
    """Put the scene's number in front of any refusal. A lone view has no need of one."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Scene {number}: " * needed + str(error)) from error


def _require_short(size: int) -> None:
    limits.require_within(size, limits.TOUR_BYTES, "bytes in a tour, besides its data")


def _check_scene(scene: Scene) -> None:
    """Refuse a panel, a view or a setting that does not exist, and a value that is not allowed."""
    for name in scene.panels:
        panel_named(name)
    query = scene.query()
    for settings in (query, unpacked(query.get("pin", ""))):
        source, page = parse(settings)
        view_named(page.view)
        if unknown := sorted(settings.keys() - _setting_names(source)):
            raise InputError(f"{source.name} has no setting {unknown[0]!r:.40}.")


def _setting_names(source: Source) -> set[str]:
    return {"source", *type(source).model_fields, *Page.model_fields}


def as_drawn(query: Query, storage: Storage) -> Query:
    """The same view, with the settings of its diagram if the controls have changed since Run."""
    if not query.get("ran") or "phase" not in query.get("panels", "").split(","):
        return query
    drawn = diagram_settings(lens_for(query, storage))
    return {**query, **{name: text_of(value) for name, value in drawn.items()}}


def scene_of(query: Query) -> Scene:
    """The scene for a page with these settings. Its `panels` are those that were on screen."""
    _, page = parse(query)
    panels = tuple(filter(None, page.panels.split(",")))[:MOST_STAGE_PANELS]
    settings = _lasting(query)
    # On stage, a pin puts a copy beside each panel, which Explore shows only when it compares.
    if settings.pop("pin", "") and (page.present or COMPARING & set(panels)):
        settings["pin"] = packed(_lasting(unpacked(page.pin)))
    if "phase" in panels and not page.results:
        settings["run"] = "1"  # another server has to compute the diagram first
    return Scene(settings={**settings}, panels=panels, caption=page.caption)


def _lasting(query: Query) -> dict[str, str]:
    """The settings that a scene keeps of a view. A link may hold others, which a tour refuses."""
    source, page = parse(query)
    known = _setting_names(source) - {*SCENE_KEYS, *PASSING_SETTINGS}
    known -= {"view"} if page.view == TOURS else set()
    return {name: text for name, text in query.items() if name in known}


@cache
def built_in_tours() -> dict[str, Tour]:
    return {name: read_tour((FOLDER / f"{name}.json").read_bytes()) for name in BUILT_IN}
