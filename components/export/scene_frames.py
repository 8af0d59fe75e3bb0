"""The frames of a scene, drawn beforehand for an exported file.

They form a grid, with a row for each selection and a column for each stop of the slider. The column
at the scene's own coupling is drawn first, since its verdicts choose the rank and the places. The
stops below it and those above it can then be drawn apart, on different cores.
"""

import json
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from html.parser import HTMLParser
from typing import Any, NamedTuple

import numpy as np
from dash import html

from ...core.progress import report
from ...core.scanning import EXACT_NODES
from ..lens import Lens, place_key
from ..page import chrome
from ..page.frames import Board, drawn
from ..results.following import along_eps
from ..schema import Content, Shown
from ..state import EPS_LADDER, text_of
from ..storage.archive import in_passing
from ..widgets.controls import eps_control, rank_control, reading
from ..widgets.markup import markup
from ..widgets.seeds import described
from .exported_lens import ExportedLens, finish
from .pack import Pack, Packed, Reference

DRAWING = "Drawing the frames"
HALF_DECADE = 20  # in stops of the live slider
MOST_PLACES = 200
PLACES_SHARE = 0.5  # of a scene's allowance, which the frames of its places may take besides
# These panels say nothing without verdicts. On a small graph they are tested at every stop.
NEED_VERDICTS = ("why",)
MOST_NODES_TESTED_THROUGHOUT = 1_000
UNFOLLOWED_RUN = 4  # stops that are drawn together, where no vector is followed from stop to stop


class Selection(NamedTuple):
    """What a row of frames shows. A view without ranks has the one selection of rank 0."""

    rank: int
    place: str = ""


@dataclass(frozen=True)
class Allowance:
    """How many stops of the live slider make one of the file's, and what a scene may take up."""

    stride: int
    nbytes: float
    frames: float


@dataclass(frozen=True)
class Run:
    """Neighbouring stops on one side of a scene's own coupling, and the rows to draw at them."""

    stops: tuple[float, ...]
    selections: tuple[Selection, ...]  # the first is the scene's own


@dataclass(frozen=True)
class Columns:
    """The frames at some stops. A row maps the position of each stop on the slider to its frame."""

    rows: dict[Selection, Packed]
    names: Packed  # what to say of each node that these frames draw
    has_map: bool


@dataclass(frozen=True)
class Opening:
    """What the file's script needs to open a scene, and what is left to draw."""

    header: dict[str, Any]
    pinned: Packed  # the panels of the pinned view, which are the same in every frame
    ranks: list[int]  # outwards from the scene's own
    runs: list[Run]
    warning: str


class SceneFrames:
    def __init__(self, lens: Lens, allowance: Allowance, pack: Pack) -> None:
        self.allowance, self.pack = allowance, pack
        live, own = Board(lens), (lens.eps,)
        throughout = lens.graph.n <= MOST_NODES_TESTED_THROUGHOUT and any(
            panel.name in NEED_VERDICTS for panel in live.screen
        )
        stops = EPS_LADDER[:: HALF_DECADE if lens.heavy else allowance.stride]
        if throughout:
            stops = _stops_to_test(lens.eps)
        self.ladder = tuple(sorted({*own, *(stops if live.slides else ())}))
        self.judged_at = (self.ladder if throughout else own) if live.has_verdicts else ()
        # On a large graph, finding the places and scanning the spectrum are too slow for each stop.
        self.thorough_at = self.ladder if lens.graph.n <= EXACT_NODES else own
        self.lens = ExportedLens.like(lens, self.judged_at, self.thorough_at)
        self.board = Board(self.lens)
        self._movable = {"rank", *["eps"] * self.board.slides}
        self._named = np.zeros(lens.graph.n, bool)
        self._has_map = False
        self._offered_places: dict[str, None] = {}

    def opening(self) -> tuple[Opening, Columns]:
        """The column at the scene's own coupling."""
        lens, stops = self.lens, (self.lens.eps,)
        self.board.judge()
        ranks = [0]
        if self.board.view.ranked:
            ranks = sorted(range(len(lens.spectrum.values)), key=lambda r: abs(r - lens.rank))
            ranks = ranks[: max(1, int(self.allowance.frames // len(self.ladder)))]
        chosen = [Selection(lens.rank, place_key(lens.graph, lens.place))] if lens.place else []
        # This column alone has the verdicts, which take about as much room again.
        rows = self._rows([*chosen, *map(Selection, ranks)], stops, shares=2)
        header, runs = self._header(next(iter(rows))), [Run(run, (*rows,)) for run in self._runs()]
        self._add_places(rows)
        opening = Opening(header, self._pinned_panels(), ranks, runs, self.board.warning())
        return opening, self._columns(rows)

    def run(self, run: Run) -> Columns:
        for eps in set(run.stops) & set(self.judged_at):
            Board(self.lens.changed(eps=eps)).judge()
        return self._columns(self._rows(run.selections, run.stops, shares=len(run.stops)))

    def _runs(self) -> list[tuple[float, ...]]:
        own = self.ladder.index(self.lens.eps)
        runs = [self.ladder[:own], self.ladder[own + 1 :]]
        if not self.board.view.ranked:
            runs = [
                side[at : at + UNFOLLOWED_RUN]
                for side in runs
                for at in range(0, len(side), UNFOLLOWED_RUN)
            ]
        return [run for run in runs if run]

    def _rows(
        self, selections: Sequence[Selection], stops: Sequence[float], shares: int
    ) -> dict[Selection, Packed]:
        """As many rows as fit in this many `shares`, of which the scene has one for each stop."""
        limit = self.pack.nbytes + self.allowance.nbytes * shares / len(self.ladder)
        rows: dict[Selection, Packed] = {}
        for selection in selections:
            report(DRAWING, len(rows) / len(selections))
            before = self.pack.nbytes
            # The first row does the costly work. The others are spared the disk's bookkeeping.
            with in_passing() if rows else nullcontext():
                rows[selection] = self._row(selection, stops, own_rank=selections[0].rank)
            next_row_fits = 2 * self.pack.nbytes - before <= limit
            if not (next_row_fits or selection.place):
                break
        return rows

    def _row(self, selection: Selection, stops: Sequence[float], own_rank: int) -> Packed:
        lens, ranked = self.lens, self.board.view.ranked
        if ranked:
            flip = lens.page.flip and selection.rank == own_rank
            lens = lens.changed(**selection._asdict(), flip=flip, follow="rank")
        frames = {
            str(self.ladder.index(each.eps)): self._frame(each)
            for each in along_eps(lens, stops, ranked)
        }
        return self.pack.finish(frames)

    def _add_places(self, rows: dict[Selection, Packed]) -> None:
        """A row for each place that a table offers. Drawing one may offer those inside it."""
        lens, limit = self.lens, self.pack.nbytes + self.allowance.nbytes * PLACES_SHARE
        done = {selection.place for selection in rows}
        while len(done) <= MOST_PLACES and self.pack.nbytes <= limit:
            if (key := next((k for k in self._offered_places if k not in done), None)) is None:
                return
            report(DRAWING)
            done.add(key)
            selection = Selection(lens.changed(place=key, rank=None).rank, key)
            rows[selection] = self._row(selection, (lens.eps,), lens.rank)

    def _columns(self, rows: dict[Selection, Packed]) -> Columns:
        nodes = np.flatnonzero(self._named).tolist()
        names = {str(node): described(self.lens.graph, node) for node in nodes}
        return Columns(rows, self.pack.finish(names), self._has_map)

    def _header(self, selection: Selection) -> dict[str, Any]:
        lens, board = self.lens, self.board
        strip = [
            eps_control(self.ladder, typed=False) if len(self.ladder) > 1 else None,
            rank_control(lens.noun().capitalize()) if board.view.ranked else None,
        ]
        cards = chrome.stage(lens, board.screen, board.pinned)
        if not lens.page.present:
            bare = [chrome.card(panel, lens, bare=True) for panel in board.screen]
            cards = html.Div(bare, className=chrome.grid_of(lens, board.view))
        state = {"eps": lens.eps, **selection._asdict(), "zoom": lens.page.zoom}
        state["caption"] = lens.page.caption  # the stage makes room for its lines
        return {
            "state": {name: text for name, value in state.items() if (text := text_of(value))},
            "mode": "presenting" if lens.page.present else "offline",
            "regions": {"strip": markup(strip), "board": markup(cards)},
            "ladder": self.ladder,
        }

    def _frame(self, lens: Lens) -> dict[str, Any]:
        """Each card of the scene is filled, whatever the pace of its panel on the live page."""
        panels = {}
        for panel in self.board.screen:
            finish(panel, lens, scanning=lens.eps in self.thorough_at)
            if panel.applies(lens):
                panels[panel.name] = drawn(panel, lens)
            else:
                panels[panel.name] = {"instead": f"{panel.title} does not apply here."}
        shown: Shown = {"eps": lens.eps, "reach": len(self.ladder), "rough": False}
        if self.board.view.ranked:
            place, last = lens.place.name if lens.place else "", len(lens.spectrum.values) - 1
            shown |= {"rank": lens.rank, "place": place, "flip": lens.page.flip, "last": last}
        return {
            "panels": self._packed(panels),
            "texts": Board(lens).texts(),
            "shown": shown,
            "controls": {name: reading(shown.get(name)) for name in ("eps", "rank")},
        }

    def _pinned_panels(self) -> Packed:
        panels = {}
        if (pinned := self.board.pinned) is not None:
            for panel in self.board.screen:
                finish(panel, pinned)
                panels[f"pinned-{panel.name}"] = drawn(panel, pinned)
        return self.pack.finish(self._packed(panels))

    def _packed(self, panels: dict[str, Content]) -> dict[str, Reference]:
        return {
            name: self.pack.put(self._for_the_file(each, name)) for name, each in panels.items()
        }

    def _for_the_file(self, content: Content, name: str) -> Content:
        """A panel without the offers that the file cannot keep, and with its arrays packed."""
        if "html" in content and "&quot;place&quot;" in content["html"]:
            self._offered_places |= dict.fromkeys(_PlacesOffered(content["html"]).keys)
        if "figure" not in content:
            return content
        figure, put = content["figure"], self.pack.put
        meta = figure["layout"]["meta"] | {"hint": "", "drag": None, "band": False}
        layout, traces = figure["layout"] | {"meta": meta}, []
        for trace in figure["data"]:
            self._has_map |= "shapes" in trace["meta"]
            if not set(trace["meta"].get("sets", ())) <= self._movable:
                trace = trace | {"meta": trace["meta"] | {"sets": None}}
            of_nodes = bool(trace["meta"].get("node"))
            if of_nodes and name.startswith("pinned-"):  # its nodes may be another graph's
                trace = {key: each for key, each in trace.items() if key != "customdata"}
            elif of_nodes:
                self._named[trace["customdata"]] = True
            traces.append(put(self._with_references(trace, of_nodes)))
        return {"figure": {"data": traces, "layout": put(layout)}}

    def _with_references(self, part: Any, of_nodes: bool, key: str = "") -> Any:
        if isinstance(part, dict):
            return {
                name: self._with_references(each, of_nodes, name) for name, each in part.items()
            }
        if isinstance(part, np.ndarray):
            return self.pack.put(part, rounded=of_nodes and key in ("y", "color"))
        return self.pack.put(part) if key == "hovertext" else part


def _stops_to_test(own: float) -> tuple[float, ...]:
    """The stops of a scene that is tested against chance at each of them, which is costly.

    There is one to a decade. Above the scene's own coupling there are two, since that is where
    vectors begin to mix and their explanations change.
    """
    halves = EPS_LADDER[::HALF_DECADE]
    return (*halves[::2], *(eps for eps in halves if eps >= 2 * own))


class _PlacesOffered(HTMLParser):
    """The keys of the places that a click in some HTML selects."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.keys: list[str] = []
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if key := json.loads(dict(attrs).get("data-patch") or "{}").get("place"):
            self.keys.append(key)
