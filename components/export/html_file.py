"""One HTML file that shows a view or a tour with no Python and no network.

It holds the page's own style and scripts, and for each scene the frames of `scene_frames`. Those
are drawn on every core.
"""

import base64
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

from dash import html

from ...core.errors import InputError
from ...core.progress import watched_as
from ..assets import ASSETS, plotly_script
from ..figures.outlines import rings_for_painting
from ..page.encoding import encoded
from ..page.shell import main_area, overlays, scene_buttons, theme_button
from ..results.wording import source_title
from ..stage import tour_data
from ..stage.tours import Tour, naming_scene, tokens_in
from ..state import Query, parse
from ..storage import Storage
from ..views import lens_for
from ..widgets.markup import action_button, attrs, markup
from .pack import Pack, Packed
from .scene_frames import DRAWING, Allowance, Columns, Opening, Run, SceneFrames, Selection
from .sharing import on_every_core

STYLES = ("css/style.css", "css/stage.css")
FRAME_BYTES = 14_000_000  # compressed; with Plotly and base64 the file stays under 25 MB
MOST_FRAMES = 4_500
VIEW_STRIDE, TOUR_STRIDE = 5, 10  # eight and four stops of the slider to a decade
# Scenes, and the two sides of one, need very unequal room. So each draws more than is sure to fit,
# and the surplus is dropped in the end: so many times its equal share, or so many whole files.
MOST_SHARES, MOST_FILES = 2.5, 1.5


def view_file(query: Query, storage: Storage) -> bytes:
    title = source_title(lens_for(query, storage))
    return _page(title, *_drawn([query], storage, VIEW_STRIDE))


def tour_file(tour: Tour, storage: Storage, warn: Callable[[str], None] | None = None) -> bytes:
    """`warn` is told of each scene that asks for something which it does not get."""
    if not tour.scenes:
        raise InputError("This tour has no scenes yet.")
    tour = tour_data.unpack(tour, storage.uploads)
    tour_data.require_files(tour, storage.uploads)
    scenes, chunks = _drawn(tour.queries(), storage, TOUR_STRIDE)
    for number, scene in enumerate(scenes, 1):
        if warn and scene.opening.warning:
            warn(f"Scene {number}: {scene.opening.warning}")
    return _page(tour.title, scenes, chunks)


@dataclass(frozen=True)
class _Drawn:
    """What one task drew, by the numbers of its scenes."""

    chunks: dict[str, bytes]
    openings: dict[int, Opening]
    columns: dict[int, Columns]


@dataclass(frozen=True)
class _Drawing:
    """A task for one core: some scenes that share their solves, each at some of its stops.

    A scene without an entry in `runs` is drawn at its own coupling. The tasks for the other stops
    follow from that.
    """

    name: str
    queries: Mapping[int, Query]
    allowance: Allowance
    is_tour: bool
    runs: Mapping[int, Run] = field(default_factory=dict)

    def __call__(self, storage: Storage) -> tuple[_Drawn, list["_Drawing"]]:
        pack, openings, columns = Pack(self.name), {}, {}
        for done, (number, query) in enumerate(self.queries.items()):
            with watched_as(DRAWING, done, len(self.queries)), naming_scene(number, self.is_tour):
                frames = SceneFrames(lens_for(query, storage), self.allowance, pack)
                if number in self.runs:
                    columns[number] = frames.run(self.runs[number])
                else:
                    openings[number], columns[number] = frames.opening()
        return _Drawn(pack.chunks, openings, columns), self._rest(openings)

    def _rest(self, openings: Mapping[int, Opening]) -> list["_Drawing"]:
        """The first run of every scene makes one task, the second another, and so on."""
        tasks: dict[int, dict[int, Run]] = defaultdict(dict)
        for number, opening in openings.items():
            for at, run in enumerate(opening.runs):
                tasks[at][number] = run
        return [
            replace(
                self,
                name=f"{self.name}-{at}",
                queries={n: self.queries[n] for n in runs},
                runs=runs,
            )
            for at, runs in tasks.items()
        ]


@dataclass
class _Scene:
    """The frames of a scene, gathered from the tasks that drew them."""

    opening: Opening
    columns: list[Columns]
    ranks: list[int] = field(init=False)  # those that go into the file

    def __post_init__(self) -> None:
        """A task may have run out of room before the others. A rank needs all of its stops."""
        self.ranks = [
            rank
            for rank in self.opening.ranks
            if all(Selection(rank) in each.rows for each in self.columns)
        ]

    def rows(self) -> dict[Selection, list[Packed]]:
        rows = defaultdict(list)
        for columns in self.columns:
            for selection, packed in columns.rows.items():
                if selection.place or selection.rank in self.ranks:
                    rows[selection].append(packed)
        return rows

    def chunks(self) -> set[str]:
        """The names of the chunks that the scene needs."""
        rows = (packed for row in self.rows().values() for packed in row)
        needed = [self.opening.pinned, *(each.names for each in self.columns), *rows]
        return {name for packed in needed for name in packed.chunks}

    def for_the_script(self) -> dict[str, Any]:
        rows = {chosen: [each.reference for each in row] for chosen, row in self.rows().items()}
        return self.opening.header | {
            "ranks": {str(rank): row for (rank, place), row in rows.items() if not place},
            "places": {
                place: {"rank": rank, "row": row} for (rank, place), row in rows.items() if place
            },
            "pinned": self.opening.pinned.reference,
            "names": [each.names.reference for each in self.columns],
        }


def _drawn(
    queries: Sequence[Query], storage: Storage, stride: int
) -> tuple[list[_Scene], dict[str, bytes]]:
    """The scenes, and the chunks that they need."""
    count = len(queries)
    room = FRAME_BYTES * min(MOST_SHARES / count, MOST_FILES)
    allowance = Allowance(stride, room, MOST_FRAMES / count)
    sharing: dict[Hashable, dict[int, Query]] = defaultdict(dict)
    for number, query in enumerate(queries, 1):
        with naming_scene(number, count > 1):
            source, page = parse(query)
        sharing[source, page.absolute, page.k, page.operator, page.near][number] = query
    tasks = [_Drawing(str(min(each)), each, allowance, count > 1) for each in sharing.values()]
    tokens = {token for query in queries for token in tokens_in(query)}
    results = on_every_core(tasks, storage, tokens, DRAWING)

    openings = {number: each for result in results for number, each in result.openings.items()}
    scenes = [
        _Scene(
            openings[number], [each.columns[number] for each in results if number in each.columns]
        )
        for number in sorted(openings)
    ]
    chunks = {name: chunk for result in results for name, chunk in result.chunks.items()}
    return scenes, _fitted(scenes, chunks)


def _fitted(scenes: Sequence[_Scene], chunks: Mapping[str, bytes]) -> dict[str, bytes]:
    """Drop the outermost ranks of the largest scenes until all fit, and return the chunks left."""

    def size(names: Iterable[str]) -> int:
        return sum(len(chunks[name]) for name in names)

    needs = [scene.chunks() for scene in scenes]
    while size(needed := set().union(*needs)) > FRAME_BYTES:
        droppable = [at for at, scene in enumerate(scenes) if len(scene.ranks) > 1]
        if not droppable:
            break
        largest = max(droppable, key=lambda at: size(needs[at]))
        scenes[largest].ranks.pop()
        needs[largest] = scenes[largest].chunks()
    return {name: chunks[name] for name in sorted(needed)}


def _page(title: str, scenes: Sequence[_Scene], chunks: Mapping[str, bytes]) -> bytes:
    has_map = any(each.has_map for scene in scenes for each in scene.columns)
    outlines = (pack := Pack("map")).finish(rings_for_painting() if has_map else [])
    content = encoded(
        {
            "scenes": [scene.for_the_script() for scene in scenes],
            "outlines": outlines.reference,
            "chunks": {
                name: base64.b64encode(chunk).decode()
                for name, chunk in {**chunks, **pack.chunks}.items()
            },
        }
    ).decode()

    tools = [
        scene_buttons(),
        action_button("Full screen", "fullScreen"),
        theme_button(),
        action_button("?", "showKeys", **attrs(aria_label="Keys")),
    ]
    slides = any(len(scene.opening.header["ladder"]) > 1 for scene in scenes)
    idle_keys = [
        "P",
        "Esc",
        *["↑ ↓", "Space"] * (not slides),
        *["Page Down, Page Up"] * (not scenes[1:]),
    ]
    body = markup([main_area(html.Div(tools, className="stage-tools row")), *overlays(idle_keys)])
    plotly = re.sub(r"</(?=script)", r"<\\/", plotly_script().read_text(encoding="utf-8"))
    style = "".join((ASSETS / name).read_text(encoding="utf-8") for name in STYLES)
    licence = (ASSETS / "maps/counties-licence.txt").read_text(encoding="utf-8") if has_map else ""
    return "".join(
        [
            '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<link rel="icon" href="data:,"><title>{escape(title)} - Eigenlens</title>',
            f"<style>{style}</style></head><body>{body}<!-- {licence} -->",
            # Users' text is in the JSON, and must not be able to end its element.
            '<script type="application/json" id="pack">'
            + content.replace("<", "\\u003c")
            + "</script>",
            f'<script>{plotly}</script><script type="importmap">{_import_map()}</script>',
            '<script type="module">import "offline.js";</script>',
            "</body></html>",
        ]
    ).encode()


def _import_map() -> str:
    """The scripts as data: URLs. Such a URL has no folder, so the imports lose their "./"."""
    imports = {}
    for path in sorted(ASSETS.glob("js/*.js")):
        code = re.sub(rb'(?m)^(import [^"]*")\./', rb"\1", path.read_bytes())
        imports[path.name] = f"data:text/javascript;base64,{base64.b64encode(code).decode()}"
    return encoded({"imports": imports}).decode()
