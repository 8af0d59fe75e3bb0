"""A frame: all that the browser needs to show one set of settings."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ...core.errors import InputError
from ...core.lazy import cached_property
from ...core.sources import SOURCES
from ...core.spectral.eigenpairs import Preview
from ..figures.ordinary import is_of_marks, ordinary_figure
from ..lens import Anchor, Lens, whole_decades
from ..results.judgement import judge
from ..results.wording import told_apart
from ..schema import Content, Fault, Frame, Shown
from ..stage import captions
from ..state import (
    DEFAULT_SOURCE,
    EPS_LADDER,
    MOST_STAGE_PANELS,
    Patch,
    Query,
    parse,
    patched,
    unpacked,
)
from ..storage import Storage
from ..views import TOURS, explore_scan, lens_for, panel_named, view_of
from ..views.explore import EXPLORE
from ..views.explore_comparison import on_stage
from ..views.view import Pace, Panel, View
from ..widgets.markup import markup
from ..widgets.seeds import seed_regions
from . import chrome, upload_card

WHOLE_LADDER_ENTRIES = 1_500_000  # nodes times eigenpairs; up to here every stop is computed ahead
NEIGHBOURING_STOPS = 3  # computed ahead on each side, for a larger graph
FIRST_ON_STAGE = 2  # panels, where a view has many and none is chosen
LONGEST_VIEW_NAME = 20


@dataclass(frozen=True)
class Board:
    """Which panels a lens shows."""

    lens: Lens

    @cached_property
    def view(self) -> View:
        return view_of(self.lens)

    @cached_property
    def screen(self) -> list[Panel]:
        page = self.lens.page
        whole = [panel for panel in self._applying(self.view.screen) if not panel.folded(self.lens)]
        if not page.present:
            return whole
        chosen = [panel_named(name) for name in dict.fromkeys(page.panels.split(",")) if name]
        if len(chosen) > MOST_STAGE_PANELS:
            raise InputError(f"Choose at most {MOST_STAGE_PANELS} panels.", "panels")
        usual = whole if len(whole) < MOST_STAGE_PANELS else whole[:FIRST_ON_STAGE]
        return self._applying(chosen) or usual

    @cached_property
    def below(self) -> list[Panel]:
        return [] if self.lens.page.present else self._applying(self.view.below)

    @cached_property
    def pinned(self) -> Lens | None:
        """The view that the stage shows beside this one, unless a panel compares the two itself."""
        page = self.lens.page
        if not (page.present and page.pin) or on_stage(self.lens):
            return None
        return replace(lens_for(unpacked(page.pin), self.lens.storage), exported=self.lens.exported)

    def pace(self, panel: Panel) -> Pace:
        return min(panel.pace, Pace.LIVE) if self.lens.page.present else panel.pace

    def drawn(self, paces: Collection[Pace]) -> dict[str, Content]:
        judging, sharpening = Pace.JUDGED in paces, Pace.SHARPENED in paces
        due = [
            panel
            for panel in (*self.screen, *self.below)
            if self.pace(panel) in paces
            or (judging and panel.judged)
            or (sharpening and panel.sharpen)
        ]
        panels = {panel.name: drawn(panel, self.lens) for panel in due}
        if (Pace.LIVE in paces or judging or sharpening) and self.pinned is not None:
            panels |= {f"pinned-{panel.name}": drawn(panel, self.pinned) for panel in self.screen}
        return panels

    def later(self, judged: bool) -> list[int]:
        """What to ask for, in this order, once the settings stand still.

        `judged` says that the frame's panels already show their verdicts.
        """
        resting = any(self.pace(panel) == Pace.AT_REST for panel in (*self.screen, *self.below))
        due = {
            Pace.AT_REST: resting,
            Pace.SHARPENED: self._sharpeners,
            Pace.JUDGED: self._judged_lenses and not judged,
        }
        return [pace for pace, wanted in due.items() if wanted]

    def knows_verdicts(self) -> bool:
        try:
            return all(lens.found is not None for lens in self._judged_lenses)
        except InputError:  # the panels say so
            return False

    @property
    def has_verdicts(self) -> bool:
        """Whether a panel, or the view's headline, shows verdicts. Unmixed modes have none."""
        judged = any(panel.judged for panel in (*self.screen, *self.view.screen))
        return judged and self.lens.modes is None

    @property
    def follows_drags(self) -> bool:
        return any(self.pace(panel) == Pace.AHEAD for panel in self.screen)

    def judge(self) -> None:
        for lens in self._judged_lenses:
            with suppress(InputError):  # the panels say so
                judge(lens)

    def advance(self) -> Patch | None:
        """Do a slice of the gradual work. If some is left, return the change that stops it."""
        stops = []
        # Panels may share their work, which is then advanced once.
        for advance in dict.fromkeys(panel.advance for panel in (*self.screen, *self.below)):
            for lens in filter(None, (self.lens, self.pinned)):
                with suppress(InputError):  # the panel will say so
                    stops.append(advance and advance(lens))
        unfinished = [stop for stop in stops if stop is not None]
        return {k: v for stop in unfinished for k, v in stop.items()} if unfinished else None

    def sharpen(self) -> bool:
        """Take a step for each panel that sharpens, and say whether any has more to take."""
        lenses = filter(None, (self.lens, self.pinned))
        left = [each(lens) for lens in lenses for each in self._sharpeners]
        return any(left)

    @cached_property
    def caption(self) -> tuple[str, str]:
        return captions.filled(self.lens.page.caption, self.lens)

    def warning(self) -> str:
        """Sentences about any part of the caption, or any panel, that cannot be shown."""
        asked = map(panel_named, filter(None, self.lens.page.panels.split(",")))
        left_out = [f"“{p.title}” does not apply here." for p in asked if p not in self.screen]
        return " ".join(filter(None, [self.caption[1], *left_out]))

    @property
    def slides(self) -> bool:
        """Whether an exported file has the slider. Gradual panels are too slow for every stop."""
        return self.lens.graph.coupled and not any(panel.advance for panel in self.screen)

    def texts(self) -> dict[str, str]:
        lens = self.lens
        try:
            headline = self.view.headline(lens)
        except InputError as error:
            headline = str(error)
        if isinstance(lens.stand_in, Preview):
            headline += " (preview)"
        elif lens.stand_in is not None:
            headline += f" (ranks 0 to {len(lens.stand_in.values) - 1} so far)"
        texts = {"headline": headline, "caption": self.caption[0]}
        if self.pinned is not None:
            pinned, live = told_apart(self.pinned, lens)
            texts |= {"pinned-settings": f"Pinned. {pinned}", "live-settings": f"Live. {live}"}
        return texts

    def regions(self) -> dict[str, Any]:
        lens, view = self.lens, self.view
        everything = self._applying([*view.screen, *view.below])
        return {
            "view-controls": [chrome.signs_control(lens), *view.sidebar(lens)],
            **seed_regions(lens),
            "strip": None if lens.page.shows_table else chrome.strip(lens, view),
            "board": chrome.stage(lens, self.screen, self.pinned)
            if lens.page.present
            else chrome.board(lens, view, self.screen, self.below),
            **self.scan_menu(),
            "export-choice": chrome.export_form(*self.screen, *self.below),
            "export-promise": chrome.export_promise(self.slides, view.ranked),
            "panel-choice": chrome.panel_choice(everything, self.screen, lens.page.present),
        }

    def scan_menu(self) -> dict[str, Any]:
        shown = explore_scan.SCAN in self.screen
        return {explore_scan.MENU: explore_scan.window_menu(self.lens)} if shown else {}

    def shown(self) -> Shown:
        """Where this frame is on the slider and among the ranks, and how far to compute ahead."""
        lens = self.lens
        shown: Shown = {"eps": lens.eps, "reach": 0, "rough": lens.stand_in is not None}
        if lens.graph.coupled and self.follows_drags and not lens.heavy:
            couplings = lens.preview_couplings()
            decades = whole_decades(couplings)
            shown["prepare"] = {"coarse": decades, "fine": couplings[len(decades) :]}
            cheap = couplings or lens.graph.n * (lens.k + 1) <= WHOLE_LADDER_ENTRIES
            shown["reach"] = len(EPS_LADDER) if cheap else NEIGHBOURING_STOPS
        if self.view.ranked:
            shown |= {
                "rank": lens.rank,
                "automatic": lens.changed(rank=None).rank,
                "place": place.name if (place := lens.place) else "",
                "flip": lens.page.flip,
                "anchor": lens.anchor,
                "last": len(lens.spectrum.values) - 1,
            }
        return shown

    @property
    def _judged_lenses(self) -> list[Lens]:
        if not self.has_verdicts:
            return []
        return [*filter(None, (self.lens, self.pinned or self.lens.pinned))]

    @property
    def _sharpeners(self) -> list[Callable[[Lens], bool]]:
        """Each function once, since panels may share their work."""
        return [*dict.fromkeys(p.sharpen for p in (*self.screen, *self.below) if p.sharpen)]

    def _applying(self, panels: Collection[Panel]) -> list[Panel]:
        return [panel for panel in panels if panel.applies(self.lens)]


def drawn(panel: Panel, lens: Lens) -> Content:
    """The panel's content or, if it cannot be drawn, the reason. That stops no other panel."""
    try:
        content = panel.draw(lens)
    except InputError as error:
        return {"instead": str(error)}
    if panel.text:
        return {"html": markup(content)}
    if is_of_marks(content):
        return {"figure": content}
    return {"plotly": ordinary_figure(content, panel.title)}


def completed(panel: Panel, lens: Lens, sharpened: bool = True) -> None:
    """Finish the work of a panel that fills in gradually."""
    with suppress(InputError):
        while panel.advance and panel.advance(lens) is not None:
            pass
        while sharpened and panel.sharpen and panel.sharpen(lens):
            pass


def frame(
    query: Query,
    paces: Collection[Pace],
    storage: Storage,
    came_from: tuple[float, Anchor | None] | None = None,
    hurried: bool = False,
) -> Frame[Content]:
    """The panels of these paces. With the pace `LIVE` comes the rest of the page too.

    Settings that cannot be used give an `error`, and no panels.
    """
    made: Frame[Content] = {"patch": {}, "controls": {}}
    regions: dict[str, Any] = {}
    whole = Pace.LIVE in paces
    try:
        if whole:
            made["patch"], regions["review"] = upload_card.reviewed(query, storage)
            query = patched(query, made["patch"])
            # These are set before anything can fail, so that the Tours tab always works.
            made["mode"] = TOURS if query.get("view") == TOURS else None
            regions["tabs"] = chrome.tabs(query.get("view", "explore")[:LONGEST_VIEW_NAME])
        source, page = parse(query)
        if whole:
            made["mode"] = "presenting" if page.present else page.view
            regions["source-controls"] = (
                None
                if page.shows_table
                else chrome.source_controls(source, storage.given is not None)
            )
            made["controls"] = chrome.source_readings(source)
        # Nothing is concluded from a preview, however hurried the request is.
        hurried = hurried and not {Pace.JUDGED, Pace.SHARPENED} & {*paces}
        board = Board(lens := lens_for(query, storage, came_from, hurried))
        # This is asked before anything is drawn, since the verdicts may arrive at any moment.
        judged = whole and Pace.AHEAD in paces and board.knows_verdicts()
        if Pace.JUDGED in paces:  # first, since the verdicts may choose another rank
            board.judge()
        if whole:
            made["again"] = board.advance()
        if Pace.SHARPENED in paces:
            if board.sharpen():
                made["again"] = made.get("again") or {}
            regions |= board.scan_menu()
        made |= {"shown": board.shown(), "panels": board.drawn(paces), "texts": board.texts()}
        if whole:
            regions |= board.regions()
            made["controls"] |= chrome.page_readings(lens, board.view)
            made["patch"] |= board.view.patch(lens)
            if warning := board.caption[1]:
                made["notice"] = warning
            if board.view.ranked and (page.rank or 0) > lens.rank and came_from is None:
                made["patch"] |= {"rank": str(lens.rank)}
                made["notice"] = f"The ranks end at {lens.rank}. For more, raise Last rank."
            made["later"] = board.later(judged)
    except InputError as error:
        made = {"patch": made["patch"], "mode": made.get("mode"), "controls": made["controls"]}
        made["error"] = {"setting": error.setting, "message": str(error)}
    return made | {"regions": {name: markup(content) for name, content in regions.items()}}


def early_frame(query: Query, storage: Storage, beyond: int) -> Frame[Content]:
    """The ranks that a long solve has verified so far, if they go beyond a rank. It never waits."""
    with suppress(InputError):
        lens = replace(Lens.of(query, storage), hurried=True)
        if lens.page.view == EXPLORE.name and storage.cache.has(lens.graph_call) and lens.heavy:
            so_far = lens.stand_in
            if so_far is not None and len(so_far.values) - 1 > beyond:
                return frame(query, [Pace.AHEAD, Pace.LIVE], storage, hurried=True)
    return {}


def first_frame(query: Query, paces: Collection[Pace], storage: Storage) -> Frame[Content]:
    """A frame without the settings that are at fault, for a page that has no plots to keep."""
    dropped: Patch = {}
    made = first = frame(query, paces, storage)
    while "error" in made and (faults := _at_fault(made["error"], patched(query, dropped))):
        without = frame(patched(query, dropped | faults), paces, storage)
        if without.get("error") == made["error"]:  # dropping does not help, as with a lost file
            break
        made, dropped = without, dropped | faults
    if not dropped:
        return made
    notice = f"This link has a setting that was left out. {first['error']['message']}"
    return made | {"patch": dropped | made["patch"], "notice": notice}


def _at_fault(error: Fault, query: Query) -> Patch:
    """A patch that drops the setting which the error names, or else those of the data set."""
    if (named := error.get("setting")) and named in query:
        return {named: None}
    source = SOURCES.get(query.get("source", DEFAULT_SOURCE))
    return {key: None for key in query if source and key in source.model_fields}
