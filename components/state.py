"""Everything that decides what the page shows. It is the query of the page's URL."""

import csv
import io
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl, urlencode

from pydantic import StringConstraints, field_validator

from ..core import limits
from ..core.community.levels import MOST_LEVELS
from ..core.community.search import CommunitySettings
from ..core.errors import InputError
from ..core.places.trials import FEWEST_DRAWS, MOST_DRAWS
from ..core.settings import Settings, setting
from ..core.sources import SOURCES, source_class, source_named
from ..core.sources.source import Source
from ..core.spectral.operators import DEFINITIONS, Operator
from .storage.given import Given
from .storage.uploads import FILE_ROLES, Upload, Uploads

Query = Mapping[str, str]
# A change to a query. None removes a key; the key "*" first removes all but the view and the pin.
Patch = dict[str, str | None]
Text = Annotated[str, StringConstraints(max_length=8_000)]

DEFAULT_SOURCE = "twolevel"
WALK_STEPS = 200
MOST_DIMENSIONS = 200
MOST_STAGE_PANELS = 4
AUTO_BAND = "auto"
# Stored links and tours may name a panel that is gone. They get the one that took its place.
SUCCESSORS = {"modes": "places", "null-mass": "null", "coupling": "levels"}

PAGE_SOURCES: dict[str, type[Source]] = {**SOURCES, Upload.name: Upload, Given.name: Given}
# The slider's stops: 40 a decade, from 0.001 to 10.
EPS_LADDER = tuple(float(f"{10 ** (step / 40 - 3):.3g}") for step in range(161))


class Common(Settings):
    """The settings that all views share."""

    view: str = setting("explore", "View")
    eps: float | None = setting(None, "Coupling ε", 0, 1e12)
    rank: int | None = setting(None, "Rank", 0, limits.EIGENPAIRS, clears=("flip",))
    flip: bool = setting(False, "Opposite sign")
    follow: Literal["rank", "vector"] = setting(
        "rank", "Follow", choices={"rank": "the rank", "vector": "the vector"}
    )
    operator: Operator | None = setting(
        None,
        "Operator",
        choices={name: definition.title for name, definition in DEFINITIONS.items()},
        clears=("near", "flip", "zoom"),
    )
    k: int | None = setting(None, "Last rank", 1, limits.EIGENPAIRS - 1, slider=(5, 300, 5))
    near: float | None = setting(
        None,
        "Around eigenvalue",
        clears=("rank", "flip", "zoom"),
    )
    absolute: bool = setting(
        False, "Take absolute values", clears=("operator", "near", "rank", "flip", "zoom")
    )
    seeds: Text = setting("", "Seeds")
    search: Text = setting("", "Find a node", live=True)
    zoom: Text = setting("", "Zoom")

    @field_validator("zoom")
    @classmethod
    def _zoom_is_readable(cls, zoom: str) -> str:
        zoom_ranges(zoom)
        return zoom


class Exploring(Settings):
    colour: Text | None = setting(None, "Colour by")
    drawing: Literal["trace", "map", "scatter", "graph"] | None = setting(None, "Draw as")
    shows: Literal["vector", "csl", "ritz", "places"] = setting("vector", "Show")
    unmix: Text = setting("", "Band")
    tiles: Literal["map", "trace", "csl", "histogram"] | None = setting(None, "Tiles")
    norm: Literal["L2", "L1"] = setting("L2", "Mass")
    sort: Text = setting("best", "Sort places by")
    place: Text = setting("", "Place")
    chance: Text | None = setting(None, "Chance is", clears=("draws",))
    draws: int | None = setting(None, "Most draws", FEWEST_DRAWS, MOST_DRAWS, slider=None)
    about: Text = setting("", "Node or group")
    overview: bool | None = setting(None, "Whole spectrum")

    @field_validator("shows", mode="before")
    @classmethod
    def _successor_is_shown(cls, shows: str) -> str:
        return SUCCESSORS.get(shows, shows)


# These choose among the results of one search for a community, so a new search clears them.
WITHIN_A_SEARCH = ("which", "level", "round", "cut")


class Seeking(CommunitySettings):
    which: int = setting(1, "Community", 1, 10, clears=("level", "round", "cut"))
    level: int | None = setting(None, "Level", 0, MOST_LEVELS - 1, clears=("round", "cut"))
    round: int | None = setting(None, "Round", 0, 30, clears=("cut",))
    cut: int | None = setting(None, "Cut after", 1, limits.NODES)
    beside: Literal["none", "pagerank", "heat"] = setting(
        "none", "Beside", choices={"pagerank": "PageRank", "heat": "heat kernel"}
    )
    step: int = setting(5, "Step", 0, WALK_STEPS)
    whole: bool = setting(False, "Also solve the whole graph")


class Embedded(Settings):
    dimensions: int | None = setting(None, "Dimensions", 2, MOST_DIMENSIONS, slider=(2, 60, 1))
    remedy: Literal["auto", "skip", "regularize", "none"] = setting(
        "auto", "Remedy", choices={"auto": "the best"}
    )


class Explaining(Settings):
    null: bool = setting(True, "Show what chance reaches")


class Sweeping(Settings):
    across: Text | None = setting(None, "Vary", clears=("across_values",))
    across_values: Text | None = setting(None, "Values")
    up: Text | None = setting(None, "and vary", clears=("up_values",))
    up_values: Text | None = setting(None, "Values")
    replicates: int | None = setting(None, "Replicates", 1, 1000, slider=(1, 20, 1))
    band: Text | None = setting(None, "Band of ranks")
    measure: Text | None = setting(None, "Measure")
    run: bool = setting(False, "Run the sweep")
    ran: Text = setting("", "The sweep that was run")
    scan: bool | None = setting(None, "Scan ε")
    results: Text = setting("", "Sweep file")


class Presenting(Settings):
    present: bool = setting(False, "Present")
    panels: Text = setting("", "Panels")
    caption: Text = setting("", "Caption")
    pin: Text = setting("", "Pinned view")
    review: Text = setting("", "File under review")

    @field_validator("panels")
    @classmethod
    def _successors_are_presented(cls, panels: str) -> str:
        return ",".join(dict.fromkeys(SUCCESSORS.get(name, name) for name in panels.split(",")))


class Page(Common, Exploring, Seeking, Embedded, Explaining, Sweeping, Presenting):
    """The settings that are not a data set's own."""

    @property
    def shows_table(self) -> bool:
        """An opened sweep table has settings of its own, and the loaded graph's are hidden."""
        return self.view == "sweep" and bool(self.results)

    def applies(self, name: str) -> bool:
        return super().applies(name) if name in CommunitySettings.model_fields else True


def parse(query: Query) -> tuple[Source, Page]:
    """The data set and the page's settings in a query.

    Keys that belong to neither are ignored, so a link may carry other programs' parameters.
    """
    name = query.get("source", DEFAULT_SOURCE)
    source = PAGE_SOURCES.get(name) or source_class(name)
    return source.checked(_own(source, query)), Page.checked(_own(Page, query))


def query_of(*settings: Settings) -> dict[str, str]:
    """The shortest query that `parse` turns back into these settings."""
    query = {}
    for each in settings:
        if isinstance(each, Source):
            query["source"] = each.name
        changed = each.model_dump(exclude_defaults=True)
        query |= {name: text_of(value) for name, value in changed.items()}
    return query


def query_for(source: str, settings: Mapping[str, object], uploads: Uploads) -> dict[str, str]:
    """The query for a data set or a local file, with its settings and the page's in one mapping.

    This reads files by path, so it is for the command line and Python, never for a request.
    """
    page = Page.checked({key: value for key, value in settings.items() if key in Page.model_fields})
    own: dict[str, Any] = {k: value for k, value in settings.items() if k not in Page.model_fields}
    if source in SOURCES:
        return query_of(source_named(source, **own), page)
    for role in FILE_ROLES:
        if (name := source if role == "file" else own.get(role)) is not None:
            own[role] = uploads.store_permanently(Path(name).expanduser())
    return query_of(Upload.checked(own), page)


def patched(query: Query, patch: Patch) -> dict[str, str]:
    kept = {
        key: value for key, value in query.items() if "*" not in patch or key in ("view", "pin")
    }
    return {key: value for key, value in (kept | patch).items() if value is not None}


def packed(query: Query) -> str:
    """A query as one text, for a setting such as `pin` that holds other settings."""
    return urlencode(query)


def unpacked(text: str) -> dict[str, str]:
    return dict(parse_qsl(text))


def text_of(value: object) -> str:
    if isinstance(value, bool):
        return str(int(value))
    if value is None:
        return ""
    return repr(value).removesuffix(".0") if type(value) is float else str(value)


def seed_ids(seeds: str) -> list[str]:
    """Ids are listed as one CSV row, since they may hold commas."""
    return list(dict.fromkeys(name for row in csv.reader(io.StringIO(seeds, "")) for name in row))


def seeds_text(ids: Iterable[str]) -> str:
    row = io.StringIO()
    csv.writer(row).writerow(ids)
    return row.getvalue().removesuffix("\r\n")


def zoom_ranges(zoom: str) -> dict[str, list[float]]:
    """`nodes:0,99;ipr:0,20,-3,-1` gives each zoom name its x range and, maybe, its y range."""
    ranges = {}
    for part in filter(None, zoom.split(";")):
        name, _, numbers = part.partition(":")
        try:
            ranges[name] = [float(number) for number in numbers.split(",")]
        except ValueError:
            ranges[name] = []
        if len(ranges[name]) not in (2, 4) or not all(map(math.isfinite, ranges[name])):
            raise InputError(
                f"The zoom {part!r:.40} is not a name and two or four numbers.", "zoom"
            )
    return ranges


def _own(model: type[Settings], query: Query) -> dict[str, str]:
    return {name: query[name] for name in model.model_fields if name in query}
