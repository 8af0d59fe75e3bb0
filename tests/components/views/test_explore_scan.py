import csv
import io

import pytest

import eigenlens as el
from eigenlens.components.export.html_file import view_file
from eigenlens.components.export.snippet import snippet
from eigenlens.components.page.frames import frame
from eigenlens.components.storage import Storage
from eigenlens.components.views import EXPLORE, lens_for
from eigenlens.components.views.view import Pace
from eigenlens.core.scanning import Scanner

LARGE = {"beads": "E", "count": "60", "size": "40", "k": "3", "overview": "1"}
CHAIN = {"source": "anderson", "lattice": "chain", "size": "80", "k": "3"}


def note(made, panel):
    return made["panels"][panel]["figure"]["layout"]["meta"]["note"]


def test_no_frame_of_a_drag_scans(monkeypatch):
    monkeypatch.setattr(Scanner, "sharpen", lambda scanner: pytest.fail("a drag waited for a scan"))
    storage = Storage()
    for _ in range(2):
        made = frame(LARGE, {Pace.AHEAD, Pace.LIVE, Pace.AT_REST}, storage)
    assert made["again"] is None and Pace.SHARPENED in made["later"]
    assert made["panels"]["scan"] == {"instead": "Scanning the whole spectrum…"}


def test_an_estimate_says_so_and_sharpens_until_it_is_done(monkeypatch):
    monkeypatch.setattr("eigenlens.components.results.scans.SLICE_SECONDS", 1e-3)
    storage, notes = Storage(), []
    while (made := frame(LARGE, {Pace.SHARPENED}, storage)).get("again") is not None:
        notes.append(note(made, "scan"))
    assert notes and all(each.startswith("an estimate, sharpening") for each in notes)
    assert note(made, "scan").split(";")[0] == "an estimate"


def test_the_note_denies_bands_only_where_there_are_none():
    strong, weak = (
        note(frame(CHAIN | {"overview": "1", "eps": eps}, {Pace.SHARPENED}, Storage()), "scan")
        for eps in ("0.05", "10")
    )
    assert (strong, weak) == ("exact", "exact; no band lives on under 10% of the nodes")


def test_a_window_s_link_shows_its_true_rank():
    value = el.spectrum(el.load("anderson", lattice="chain", size=80), 50).values[50]
    made = frame(CHAIN | {"near": str(value)}, {Pace.SHARPENED}, Storage())
    assert "selected: rank 50" in note(made, "scan")


def test_the_scan_is_exported_as_a_table_a_figure_a_file_and_python():
    lens = lens_for(CHAIN)
    rows = list(
        csv.DictReader(io.StringIO(EXPLORE.downloads["scan.csv"](lens).decode("utf-8-sig")))
    )
    assert sum(float(row["count"]) for row in rows) == pytest.approx(80)
    names = {}
    exec(snippet(lens, "scan"), names)
    assert names["seen"].exact and any(len(trace.x) == 80 for trace in names["fig"].data)
    assert b"Whole spectrum" in view_file(CHAIN | {"overview": "1", "k": "1"}, Storage())
