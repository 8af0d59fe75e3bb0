import base64
import json

import pytest

from eigenlens.components.cli import main
from eigenlens.components.page.frames import frame
from eigenlens.components.server import create_app
from eigenlens.components.storage import Storage, archive
from eigenlens.components.views.view import Pace

SMALL = {"size": "20", "k": "8", "draws": "19"}
JUDGED = {"settings": SMALL, "panels": ["findings"]}
OWN = {"settings": {"source": "upload", "file": "f"}, "panels": ["ipr"]}
FILES = {"f": {"name": "own.csv", "data": base64.b64encode(b"a,b\nb,c\nc,d\nd,b\n").decode()}}


@pytest.fixture(autouse=True)
def results(tmp_path, monkeypatch):
    """The folder of an archive in which every result counts as costly."""
    monkeypatch.setenv("EIGENLENS_CACHE", str(tmp_path))
    monkeypatch.setenv("EIGENLENS_DISK", "100")
    monkeypatch.setattr(archive.Archive.__init__, "__defaults__", (False, 0))
    return tmp_path / "results"


def tour(*scenes):
    files = FILES if OWN in scenes else {}
    return json.dumps({"format": "eigenlens-tour", "version": 2, "scenes": scenes, "files": files})


@pytest.fixture
def prepare(tmp_path, capsys):
    def run(text, *options):
        (path := tmp_path / "tour.json").write_text(text)
        with pytest.raises(SystemExit) as stop:
            main(["prepare", str(path), *options])
        return stop.value.code or 0, capsys.readouterr().err

    return run


def has_verdicts_at_once():
    shown = frame(SMALL | {"present": "1", "panels": "findings"}, [Pace.LIVE], Storage())
    return "pending" not in shown["panels"]["findings"]["html"]


def test_the_command_leaves_the_verdicts_for_the_next_server(prepare):
    assert not has_verdicts_at_once()
    status, said = prepare(tour(JUDGED))
    assert status == 0 and "Scene 1 of 1 is ready." in said
    assert has_verdicts_at_once()


def test_own_files_are_left_out_unless_asked_for(prepare, results):
    assert "shows an own file, and is left out" in prepare(tour(OWN))[1] and not results.exists()
    assert "Scene 1 of 1 is ready" in prepare(tour(OWN), "--keep-own")[1] and any(results.iterdir())


def test_the_command_fails_if_later_scenes_push_out_the_first(prepare):
    text = tour(*(JUDGED | {"settings": SMALL | {"seed": seed}} for seed in range(9)))
    for room, words in (("0", "no room"), ("1", "could not be kept")):
        status, said = prepare(text, "--disk", room)
        assert status == 2 and words in said and "Scene 9 of 9 is ready" not in said


def said_by_the_button(text):
    client = create_app().server.test_client()
    known = client.post("/api/tour", data=text).json["tour"]
    return client.post("/api/ready", json={"query": {}, "tour": json.dumps(known)}).json["text"]


def test_the_button_says_what_will_outlast_the_server(monkeypatch):
    assert said_by_the_button(tour(JUDGED)) == "The tour is ready, and stays so after a restart."
    assert has_verdicts_at_once()
    assert "a restart loses those" in said_by_the_button(tour(OWN))
    no_model = {"settings": SMALL | {"operator": "laplacian"}, "panels": ["levels"]}
    said = said_by_the_button(tour({"settings": {"source": "python"}}, no_model, JUDGED))
    assert said.startswith("Scene 1: This link is to") and "Scene 2: " in said
    assert "The rest of the tour is" in said
    monkeypatch.setenv("EIGENLENS_DISK", "0")
    assert "until this server stops" in said_by_the_button(tour(JUDGED))
