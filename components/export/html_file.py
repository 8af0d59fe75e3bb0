"""One HTML file that shows a view or a tour with no Python and no network.

It holds the page's own style, painter and figures, with frames computed beforehand: for each scene,
a grid of couplings by ranks. Ranks are added outwards from the scene's own until its share of the
size is spent.
"""

import base64
import gzip
import hashlib
import re
import struct
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import Any

import numpy as np
from dash import html

from ...core.errors import InputError
from ...core.progress import report, watched_as
from ...core.scanning import EXACT_NODES
from ..assets import ASSETS, plotly_script
from ..figures.outlines import rings_for_painting
from ..lens import Lens
from ..page import chrome
from ..page.encoding import encoded, typed
from ..page.frames import Board, completed
from ..page.shell import main_area, overlays, scene_buttons, theme_button
from ..results.following import along_eps
from ..results.wording import source_title
from ..schema import Content
from ..stage import tour_data
from ..stage.tours import Tour, naming_scene
from ..state import EPS_LADDER, Query, text_of
from ..storage import Storage
from ..views import lens_for
from ..views.view import Pace
from ..widgets.controls import eps_control, rank_control, reading
from ..widgets.markup import action_button, attrs, markup
from ..widgets.seeds import described

STYLES = ("css/style.css", "css/stage.css")
FRAME_BYTES = 14_000_000  # compressed; with Plotly and base64 the file stays under 25 MB
MOST_FRAMES = 4_500
LONG_ARRAY = 1_000


def view_file(query: Query, storage: Storage) -> bytes:
    return _file(source_title(lens_for(query, storage)), [query], storage, stride=5)


def tour_file(tour: Tour, storage: Storage) -> bytes:
    if not tour.scenes:
        raise InputError("This tour has no scenes yet.")
    tour = tour_data.unpack(tour, storage.uploads)
    tour_data.require_files(tour, storage.uploads)
    return _file(tour.title, tour.queries(), storage, stride=10)


class _Pack:
    """Values stored once each, in chunks that the browser unpacks when it needs them.

    A reference is `{"$": [chunk, place]}`. A chunk is gzip of: the length of a JSON list of values,
    that list, and the bytes of its arrays.
    """

    def __init__(self) -> None:
        self.chunks: list[bytes] = []
        self._seen: dict[bytes, dict[str, tuple[int, int]]] = {}
        self._values: list[bytes] = []
        self._arrays = bytearray()

    def put(self, value: Any, coarse: bool = False) -> Any:
        """A `coarse` array, if long, is stored as bytes to be multiplied by `step`."""
        if not isinstance(value, np.ndarray):
            return self._once(text := encoded(value), text)
        kind: dict[str, Any]
        kind, array = typed(value)
        if coarse and array.size >= LONG_ARRAY and (top := float(np.abs(array).max())) > 0:
            dtype, levels = ("i1", 127) if array.min() < 0 else ("u1", 255)
            kind, array = (
                {"dtype": dtype, "step": top / levels},
                np.rint(array * (levels / top)).astype(dtype),
            )
        content, known = array.tobytes(), len(self._seen)
        span = [len(self._arrays), len(content)]
        stored = self._once(content + encoded(kind), encoded({**kind, "span": span}))
        if len(self._seen) > known:
            self._arrays += content
        return stored

    def close_chunk(self) -> None:
        listed = b"[" + b",".join(self._values) + b"]"
        content = struct.pack("<I", len(listed)) + listed + self._arrays
        self.chunks.append(gzip.compress(content, 6, mtime=0))
        self._values, self._arrays = [], bytearray()

    def _once(self, content: bytes, entry: bytes) -> dict[str, tuple[int, int]]:
        key = hashlib.sha1(content, usedforsecurity=False).digest()
        if key not in self._seen:
            self._seen[key] = {"$": (len(self.chunks), len(self._values))}
            self._values.append(entry)
        return self._seen[key]


class _Scene:
    """Packs the frames of one scene."""

    def __init__(self, lens: Lens, stride: int, pack: _Pack) -> None:
        self.lens, self.pack = replace(lens, exported=True), pack
        self.named = np.zeros(self.lens.graph.n, bool)  # the nodes that some frame draws
        self.board, self.has_map = Board(self.lens), False
        stops = EPS_LADDER[:: 20 if self.lens.heavy else stride]
        self.ladder = tuple(sorted({self.lens.eps, *(stops if self.board.slides else ())}))
        self.movable = {"rank", *["eps"] * self.board.slides}

    def packed(self, doing: str, most_bytes: float, most_frames: float) -> dict[str, Any]:
        lens, board, before = self.lens, self.board, len(self.pack.chunks)
        frames: dict[int, Any] = {}
        board.judge()  # at the scene's own coupling alone
        for rank in self._ranks():
            report(doing, len(frames) / (lens.k + 1) if board.view.ranked else None)
            frames[rank] = self.pack.put([self._frame(each) for each in self._along_eps(rank)])
            self.pack.close_chunk()
            sizes = [len(chunk) for chunk in self.pack.chunks[before:]]
            if (
                sum(sizes) + sizes[-1] > most_bytes
                or (len(frames) + 1) * len(self.ladder) > most_frames
            ):
                break
        names = self.pack.put(
            {str(node): described(lens.graph, node) for node in np.flatnonzero(self.named).tolist()}
        )
        self.pack.close_chunk()
        strip = [
            eps_control(self.ladder, typed=False) if len(self.ladder) > 1 else None,
            rank_control(lens.noun().capitalize()) if board.view.ranked else None,
        ]
        cards = chrome.stage(lens, board.screen, board.pinned)
        if not lens.page.present:
            bare = [chrome.card(panel, lens, bare=True) for panel in board.screen]
            cards = html.Div(bare, className=chrome.grid_of(lens, board.view))
        state = {"eps": lens.eps, "rank": next(iter(frames)), "zoom": lens.page.zoom}
        state["caption"] = lens.page.caption  # the stage makes room for its lines
        return {
            "state": {name: text for name, value in state.items() if (text := text_of(value))},
            "mode": "presenting" if lens.page.present else "offline",
            "regions": {"strip": markup(strip), "board": markup(cards)},
            "ladder": self.ladder,
            "frames": {str(rank): stored for rank, stored in frames.items()},
            "names": names,
        }

    def _ranks(self) -> list[int]:
        if not self.board.view.ranked:
            return [0]
        return sorted(range(len(self.lens.spectrum.values)), key=lambda r: abs(r - self.lens.rank))

    def _along_eps(self, rank: int) -> list[Lens]:
        lens, ranked = self.lens, self.board.view.ranked
        if ranked:
            lens = lens.changed(rank=rank, flip=lens.page.flip and rank == lens.rank, follow="rank")
        return along_eps(lens, self.ladder, ranked)

    def _frame(self, lens: Lens) -> dict[str, Any]:
        board = Board(lens)
        for panel in board.screen:
            for side in filter(None, (lens, board.pinned)):
                # Estimates are too slow for every stop of the slider.
                completed(panel, side, lens.eps == self.lens.eps or side.graph.n <= EXACT_NODES)
        panels = board.drawn((Pace.AHEAD, Pace.LIVE))
        shown = board.shown() | {"reach": len(self.ladder)}
        return {
            "panels": {
                name: self.pack.put(self._panel(each, name)) for name, each in panels.items()
            },
            "texts": board.texts(),
            "shown": shown,
            "controls": {name: reading(shown.get(name)) for name in ("eps", "rank")},
        }

    def _panel(self, content: Content, name: str) -> Content:
        if "figure" not in content:
            return content
        figure, put = content["figure"], self.pack.put
        # Nothing is offered that the file cannot do.
        meta = figure["layout"]["meta"] | {"hint": "", "drag": None, "band": False}
        layout, traces = figure["layout"] | {"meta": meta}, []
        for trace in figure["data"]:
            self.has_map |= "shapes" in trace["meta"]
            if not set(trace["meta"].get("sets", ())) <= self.movable:
                trace = trace | {"meta": trace["meta"] | {"sets": None}}
            if trace["meta"].get("node") and name.startswith("pinned-"):
                trace = {key: each for key, each in trace.items() if key != "customdata"}
            elif trace["meta"].get("node"):
                self.named[trace["customdata"]] = True
            traces.append(put(self._with_references(trace, bool(trace["meta"].get("node")))))
        return {"figure": {"data": traces, "layout": put(layout)}}

    def _with_references(self, part: Any, of_nodes: bool, key: str = "") -> Any:
        if isinstance(part, dict):
            return {
                name: self._with_references(each, of_nodes, name) for name, each in part.items()
            }
        if isinstance(part, np.ndarray):
            return self.pack.put(part, coarse=key in ("y", "color") and of_nodes)
        return self.pack.put(part) if key == "hovertext" else part


def _file(title: str, queries: Sequence[Query], storage: Storage, stride: int) -> bytes:
    pack, scenes, has_map = _Pack(), [], False
    for done, query in enumerate(queries):
        left = len(queries) - done
        room = (FRAME_BYTES - sum(map(len, pack.chunks))) / left
        doing = f"Exporting scene {done + 1} of {len(queries)}"
        with watched_as(doing, done, len(queries)), naming_scene(done + 1, len(queries) > 1):
            scene = _Scene(lens_for(query, storage), stride, pack)
            scenes.append(scene.packed(doing, room, MOST_FRAMES / len(queries)))
        has_map |= scene.has_map
    outlines = pack.put(rings_for_painting() if has_map else [])
    pack.close_chunk()
    chunks = [base64.b64encode(chunk).decode() for chunk in pack.chunks]
    content = encoded({"scenes": scenes, "outlines": outlines, "chunks": chunks}).decode()

    tools = [
        scene_buttons(),
        action_button("Full screen", "fullScreen"),
        theme_button(),
        action_button("?", "showKeys", **attrs(aria_label="Keys")),
    ]
    slides = any(len(scene["ladder"]) > 1 for scene in scenes)
    idle = [
        "P",
        "Esc",
        *["↑ ↓", "Space"] * (not slides),
        *["Page Down, Page Up"] * (not scenes[1:]),
    ]
    body = markup([main_area(html.Div(tools, className="stage-tools row")), *overlays(idle)])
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
    """The modules as data: URLs. Those have no folder, so they import each other by bare name."""
    imports = {}
    for path in sorted(ASSETS.glob("js/*.js")):
        code = re.sub(rb'(?m)^(import [^"]*")\./', rb"\1", path.read_bytes())
        imports[path.name] = f"data:text/javascript;base64,{base64.b64encode(code).decode()}"
    return encoded({"imports": imports}).decode()
