import json

import pytest

from eigenlens.components.cli import main
from eigenlens.components.page.frames import Board
from eigenlens.components.stage.tour_data import lost_files, on_files, pack, unpack
from eigenlens.components.stage.tours import VERSION, read_tour, scene_of
from eigenlens.components.storage import Storage
from eigenlens.components.views import lens_for
from eigenlens.core import InputError, load, spectrum

# Every later release must open this file as it stands. It carries a path of four nodes, a node
# table that groups them, and a triangle to pin beside it.
VERSION_2 = b"""{"format": "eigenlens-tour", "version": 2, "title": "Talk", "scenes": [
 {"title": "Mine", "panels": ["vector"], "caption": "{n} nodes\\nin {groups} groups",
  "settings": {"source": "upload", "file": "f00", "nodes": "f01",
   "pin": "source=upload&file=f02"}}],
 "files": {"f00": {"name": "<b>path.txt", "data": "YSBiCmIgYwpjIGQK"},
  "f01": {"name": "nodes.csv", "data": "aWQsZ3JvdXAKYSx4CmIseApjLHkKZCx5Cg=="},
  "f02": {"name": "../triangle.txt", "data": "YSBiCmIgYwpjIGEK"}}}"""


def test_a_version_2_tour_opens_whole_and_is_saved_whole():
    saved = VERSION_2
    for storage in (Storage(), Storage()):
        tour = unpack(read_tour(saved), storage.uploads)
        board = Board(lens_for(tour.queries()[0], storage))
        assert board.texts()["caption"] == "4 nodes\nin 2 groups"
        assert board.pinned.graph.n == board.pinned.graph.edge_count == 3
        assert [(file.name, file.data) for file in tour.files.values()] == [
            ("<b>path.txt", None),
            ("nodes.csv", None),
            ("triangle.txt", None),
        ]
        saved = pack(tour, storage.uploads)


def test_a_lost_or_damaged_file_is_named(tmp_path, capsys):
    content, storage = json.loads(VERSION_2), Storage()
    del content["files"]["f00"]["data"]
    (tmp_path / "talk.json").write_text(json.dumps(content))
    with pytest.raises(SystemExit):
        main(["export", str(tmp_path / "talk.json"), "-o", str(tmp_path / "talk.html")])
    assert "Scene 1 needs <b>path.txt" in capsys.readouterr().err
    tour = unpack(read_tour(json.dumps(content).encode()), storage.uploads)
    assert "<b>path.txt" in lost_files(tour, storage.uploads)["f00"]
    # The name is that tour's alone, though another visitor's may have the same key.
    del content["files"]["f00"]
    other = unpack(read_tour(json.dumps(content).encode()), storage.uploads)
    assert "path.txt" not in str((other, lost_files(other, storage.uploads)))
    with pytest.raises(InputError, match="no longer has the graph's file"):
        _ = lens_for(other.queries()[0], storage).graph
    with pytest.raises(InputError, match=r"copy of nodes\.csv is damaged"):
        unpack(read_tour(VERSION_2.replace(b"aWQs", b"aW!s")), storage.uploads)


def test_a_version_1_tour_of_an_own_file_gains_that_file():
    storage = Storage()
    token = storage.uploads.store(b"a b\nb c\n", "mine.txt")
    scenes = [{"settings": {"source": "upload", "file": token}}] * 2
    old = read_tour(
        json.dumps({"format": "eigenlens-tour", "version": 1, "scenes": scenes}).encode()
    )
    assert lost_files(old, Storage().uploads)[token].startswith("Scenes 1, 2 need a file")
    new = read_tour(pack(unpack(old, storage.uploads), storage.uploads))
    assert (new.version, new.scenes, new.files[token].name) == (VERSION, old.scenes, "mine.txt")


def test_a_scene_of_a_graph_from_python_holds_that_graph():
    graph = load("twolevel", size=10)
    storage = Storage(given=graph)
    scene = scene_of(on_files({"source": "python", "eps": "0.3", "k": "8"}, storage))
    shown = lens_for(scene.query(), Storage(uploads=storage.uploads))
    assert shown.spectrum.ipr == pytest.approx(spectrum(graph, k=8, eps=0.3).ipr)
    assert shown.graph.partition.names == graph.partition.names


def test_a_tour_named_on_the_command_line_is_offered_with_its_data(tmp_path, monkeypatch):
    served = []
    monkeypatch.setattr("eigenlens.components.server.serve", lambda *given: served.extend(given))
    (tmp_path / "talk.json").write_bytes(VERSION_2.decode().encode("utf-16"))
    with pytest.raises(SystemExit):
        main([str(tmp_path / "talk.json")])
    *_, start, storage, tour = served
    assert start == {"view": "tours"}
    assert lens_for(tour.queries()[0], storage).graph.n == 4


def test_the_shell_exports_a_tour_with_its_data_and_warns_of_a_caption(tmp_path, capsys):
    (tmp_path / "talk.json").write_bytes(
        VERSION_2.replace(b"{groups}", b"{f1}").replace(b'"nodes": "f01",', b"")
    )
    with pytest.raises(SystemExit) as ended:
        main(["export", str(tmp_path / "talk.json"), "-o", str(tmp_path / "talk.html")])
    assert not ended.value.code
    assert "Scene 1: The caption's {f1} has no value" in capsys.readouterr().err
