import os
import pickle
import shutil
import subprocess
import sys
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenlens.components.lens import Lens
from eigenlens.components.page.encoding import encoded
from eigenlens.components.page.frames import frame
from eigenlens.components.page.readiness import make_ready
from eigenlens.components.results.judgement import tested as verdicts
from eigenlens.components.server import create_app
from eigenlens.components.state import packed
from eigenlens.components.storage import Storage, archive, signed_folder
from eigenlens.components.storage.archive import Archive
from eigenlens.components.storage.digests import code_version, digest
from eigenlens.components.storage.pickling import pickled, unpickled
from eigenlens.components.storage.signed_folder import SignedFolder
from eigenlens.components.views.view import Pace
from eigenlens.core import InputError, leverage, load, solving
from eigenlens.core.lazy import frozen
from eigenlens.core.sources.twolevel import TwoLevel

SMALL = {"size": "20", "k": "8", "draws": "19"}
NAME, OTHER = "a" * 40, "b" * 40


@pytest.fixture
def folder(tmp_path):
    return SignedFolder(tmp_path / "results", 2**28)


@pytest.fixture
def restart(folder):
    """Each call gives the storage of a new process, in which every result counts as costly."""
    started = []

    def storage(given=None, **options):
        for each in started:
            each.archive.flush()
        kept = Archive(folder, **{"costly_seconds": 0} | options)
        started.append(Storage(given=given, archive=kept))
        return started[-1]

    return storage


def files(folder, storage=None):
    if storage:
        storage.archive.flush()
    return sorted(folder.path.glob("*"))


def refuse(*arguments, **keywords):
    pytest.fail(f"It was computed again: {arguments}")


def only_read(self, entry, compute):
    return (self.read(entry) or refuse(compute))[0]


@pytest.mark.parametrize(
    "query",
    [
        {"overview": "1"},
        {"view": "explain"},
        {"view": "communities", "whole": "1"},
        {"view": "embedding", "dimensions": "3"},
        {"view": "sweep", "present": "1", "panels": "phase", "run": "1", "replicates": "1"}
        | {"across_values": "0.1,0.2", "up_values": "0.5,1"},
        {"present": "1", "panels": "ipr,vector", "pin": packed(SMALL | {"eps": "0.5"})},
    ],
    ids=lambda query: query.get("view", "explore"),
)
def test_after_a_restart_a_view_is_whole_at_once_and_equals_a_fresh_one(
    query, restart, monkeypatch
):
    query, fresh = SMALL | query, Storage()
    for storage in (fresh, restart()):
        make_ready(query, storage)
    expected = frame(query, list(Pace), fresh)
    monkeypatch.setattr(Archive, "read_or_compute", only_read)
    kept = frame(query, list(Pace), restart())
    assert "error" not in kept and kept["again"] is None
    assert encoded(kept) == encoded(expected)


def test_a_kept_result_refers_to_the_very_graph_and_stays_frozen(restart):
    before = verdicts(Lens.of(SMALL, restart()))
    lens = Lens.of(SMALL, restart())
    assert lens.found.graph is lens.spectrum.graph is lens.graph
    assert [f.evidence.p for f in lens.found] == [f.evidence.p for f in before] != []
    assert all(part.place in lens.found.places for each in lens.found for part in each.parts)
    assert not lens.spectrum.vectors.flags.writeable and not lens.spectrum.values.flags.writeable


def test_previews_are_there_after_one_request(restart, monkeypatch):
    query = {"size": "200", "beads": "22", "k": "100"}
    first = Lens.of(query, restart())
    couplings = first.preview_couplings()
    for eps in couplings:
        first.changed(eps=eps).prepare()
    shown = partial(frame, query | {"eps": "0.37"}, [Pace.AHEAD], hurried=True)
    expected = shown(first.storage)
    assert expected["shown"]["rough"]
    monkeypatch.setattr(solving.Solver, "at", refuse)
    Lens.of(query, storage := restart()).changed(eps=couplings[0]).prepare()
    assert encoded(shown(storage)) == encoded(expected)


def test_a_quick_solve_is_written_with_what_follows_from_it(restart):
    """It started from the solve before, so solving it again would give other last digits."""
    storage = restart(costly_seconds=float("inf"))
    query = {"size": "300", "k": "8", "eps": "0.21"}
    _ = Lens.of(query | {"eps": "0.2"}, storage).spectrum
    result = (lens := Lens.of(query, storage)).spectrum
    storage.archive.costly_seconds = 0
    lens.kept(leverage, result, 1)
    lens = Lens.of(query, restart())
    assert lens.has(leverage, lens.spectrum, 1)
    assert np.array_equal(lens.spectrum.vectors, result.vectors)


def test_what_followed_from_one_solve_is_not_given_for_another(restart, folder):
    query = {"size": "300", "k": "8", "eps": "0.21"}
    lens = Lens.of(query, restart())
    lens.kept(leverage, cold := lens.spectrum, 1)
    storage = restart()
    folder.remove(lens.storage.archive.entry_of(cold).key)
    _ = Lens.of(query | {"eps": "0.2"}, storage).spectrum
    lens = Lens.of(query, storage)
    assert not np.array_equal(lens.spectrum.vectors, cold.vectors)
    assert not lens.has(leverage, lens.spectrum, 1)


def test_other_code_other_data_and_other_arguments_miss(restart, monkeypatch):
    def has(query=SMALL, rank=1):
        lens = Lens.of(query, restart())
        return lens.has(leverage, lens.spectrum, rank)

    lens = Lens.of(SMALL, restart())
    lens.kept(leverage, lens.spectrum, 1)
    assert has()
    assert not has(rank=2)
    for change in ({"eps": "0.3"}, {"k": "9"}, {"operator": "laplacian"}, {"seed": "5"}):
        assert not has(SMALL | change)
    with monkeypatch.context() as patch:
        patch.setattr(archive, "code_version", lambda: "the next")
        assert not has()


def test_a_graph_is_built_again_once_its_file_changes(restart, tmp_path, monkeypatch):
    (edges := tmp_path / "edges.csv").write_text("a,b\nb,c\n")
    monkeypatch.setattr(TwoLevel, "files", lambda source: [edges, tmp_path / "optional"])
    monkeypatch.setattr(TwoLevel, "build", lambda source: load(edges))
    assert len(Lens.of({}, restart()).spectrum.values) == 3
    with monkeypatch.context() as patch:
        patch.setattr(TwoLevel, "build", refuse)
        assert Lens.of({}, restart()).graph.n == 3
    edges.write_text("a,b\nb,c\nc,d\n")
    assert len(Lens.of({}, restart()).spectrum.values) == 4


def test_each_form_of_a_data_set_is_a_graph_of_its_own(restart):
    signed = {"source": "anderson"}
    for _ in range(2):
        storage = restart()
        assert Lens.of(signed, storage).graph.signed
        absolute = Lens.of(signed | {"absolute": "1"}, storage)
        assert not absolute.graph.signed and absolute.graph.groups is None
        assert replace(absolute, clustered=True).graph.groups is not None


def test_pickling_drops_what_can_be_computed_again_and_keeps_any_array_frozen():
    graph, column = load("karate"), frozen(np.eye(3)[:, 1])
    assert graph.edge_count and "edge_count" in vars(graph)
    copy, copied_column = unpickled(pickled((graph, column), {}), {})
    assert "edge_count" not in vars(copy) and digest(copy) == digest(graph)
    assert copied_column.tolist() == [0, 1, 0] and not copied_column.flags.writeable


IN_ANOTHER_PROCESS = f"""
import pathlib, sys
from eigenlens.components.lens import Lens
from eigenlens.components.results.judgement import tested
from eigenlens.components.storage import Storage, archive, signed_folder
folder = signed_folder.SignedFolder(pathlib.Path(sys.argv[1]), 2**28)
tested(Lens.of({SMALL}, Storage(archive=archive.Archive(folder, costly_seconds=0))))
"""


def test_two_processes_at_once_leave_results_that_a_third_finds(restart, folder):
    """Neither waits for its writes, and each hashes strings in its own way."""
    folder.write(NAME, [memoryview(b"makes the key")])
    command = [sys.executable, "-c", IN_ANOTHER_PROCESS, folder.path]
    others = [subprocess.Popen(command, env=os.environ | {"PYTHONHASHSEED": n}) for n in "12"]
    assert [each.wait() for each in others] == [0, 0]
    assert Lens.of(SMALL, restart()).found


def test_any_change_to_the_source_is_another_version(tmp_path):
    (source := tmp_path / "core" / "solvers" / "dense.py").parent.mkdir(parents=True)
    versions = set()
    for text in ("TOLERANCE = 1", "TOLERANCE = 2", "TOLERANCE = 1"):
        source.write_text(text)
        versions.add(code_version.__wrapped__(tmp_path))
    assert len(versions) == 2


def of_a_user(graph):
    return graph.n


def test_a_function_from_outside_the_package_is_not_filed_since_it_has_no_version(restart):
    lens = Lens.of(SMALL, restart())
    assert lens.entry(partial(leverage, lens.spectrum, 1)) is not None
    assert lens.entry(partial(of_a_user, lens.graph)) is None


ATOMS = st.none() | st.integers(0, 2) | st.sampled_from(["", "1", "None", "[]", "a", 0.5])
NESTED = st.recursive(ATOMS, partial(st.lists, max_size=3), max_leaves=4)


@given(st.lists(NESTED, min_size=20, max_size=20))
def test_different_values_have_different_digests(values):
    assert len({*map(digest, values)}) == len({*map(repr, values)})


def test_a_graph_counts_by_every_weight_and_label():
    edges = np.array([[0, 1.0], [1.0, 0]])
    graphs = [
        load(edges),
        load(edges),
        load(2 * edges),
        type(load(edges)).from_matrix(edges, labels="ab"),
    ]
    assert len({*map(digest, graphs)}) == 3


def own_views(restart, **options):
    storage = restart(given=load("karate"), **options)
    token = storage.uploads.store(b"a,b\nb,c\nc,d\nd,a\nd,e\ne,f\nf,d\n", "secret.csv")
    for own in ({"source": "upload", "file": token}, {"source": "python"}):
        for view in ("explore", "explain", "communities"):
            make_ready(own | {"view": view, "draws": "19", "overview": "1", "k": "4"}, storage)
    return storage


def test_nothing_of_an_own_graph_goes_to_disk_unless_that_is_asked_for(restart, folder):
    assert not files(folder, own_views(restart))
    own_views(restart, own_data=True)
    lens = Lens.of(
        {"source": "python", "draws": "19", "k": "4"}, restart(load("karate"), own_data=True)
    )
    assert lens.found is not None


def test_a_comparison_with_an_own_graph_is_not_filed(restart):
    storage = restart(given=load("karate"))
    lens = Lens.of({"source": "karate", "pin": "source=python"}, storage)
    assert lens.entry(lens.spectrum) is not None
    assert lens.entry(lens.spectrum, lens.pinned.spectrum) is None


def test_a_drag_writes_nothing_until_it_comes_to_rest(restart, folder):
    storage = restart()
    client = create_app(storage=storage).server.test_client()
    for drag in ({"hurried": True}, {"sliding": True}):
        for size in (20, 21, 22):
            query = SMALL | {"size": str(size)}
            assert "shown" in client.post("/api/frame", json={"query": query, **drag}).json
    assert not files(folder, storage)
    client.post("/api/frame", json={"query": query, "paces": [Pace.JUDGED]})
    storage = restart()
    assert Lens.of(query, storage).found is not None


def test_quick_results_are_not_written(restart, folder):
    storage = restart(costly_seconds=float("inf"))
    verdicts(Lens.of(SMALL, storage))
    assert not files(folder, storage)


DAMAGES = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "one bit": lambda content: content[:-70] + bytes([content[-70] ^ 1]) + content[-69:],
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_damaged_files_are_computed_again_and_replaced(damage, restart, folder):
    before = Lens.of(SMALL, restart()).spectrum
    storage = restart()
    for path in files(folder):
        path.write_bytes(DAMAGES[damage](path.read_bytes()))
    assert np.array_equal(Lens.of(SMALL, storage).spectrum.vectors, before.vectors)
    restart()
    assert files(folder) and all(folder.read(path.name) for path in files(folder))


class MakesAFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_a_file_from_another_user_or_of_another_name_is_never_loaded(folder, tmp_path, monkeypatch):
    ran = tmp_path / "ran"
    with monkeypatch.context() as patch:
        patch.setattr(signed_folder, "key_file", lambda: tmp_path / "theirs" / "key")
        assert folder.write(NAME, [memoryview(pickle.dumps((None, MakesAFolder(ran))))])
        shutil.copy(folder.path / NAME, folder.path / OTHER)
        assert folder.read(NAME) and not folder.read(OTHER)
    assert Archive(folder).read(archive.Entry(NAME, {})) is None
    assert not ran.exists()


def test_the_folder_and_its_key_are_private(folder):
    folder.path.mkdir(0o755)
    assert folder.write(NAME, [memoryview(b"x")])
    assert (
        folder.path.stat().st_mode & 0o077 == signed_folder.key_file().stat().st_mode & 0o077 == 0
    )
    assert not signed_folder.key_file().is_relative_to(os.environ["EIGENLENS_CACHE"])


def test_the_files_used_longest_ago_make_room_and_strangers_stay(tmp_path):
    folder, part = SignedFolder(tmp_path, 1_000_000), memoryview(bytes(200_000))
    (tmp_path / "notes.txt").write_bytes(part)
    names = [f"{number:040}" for number in range(9)]
    for age, name in enumerate(names):
        assert folder.write(name, [part])
        os.utime(tmp_path / name, (age, age))
        assert folder.read(names[0])
    assert [path.name for path in files(folder)] == [names[0], *names[-3:], "notes.txt"]
    assert not folder.write(NAME, [part, part])


@pytest.mark.parametrize("fault", ["no folder", "full", "fills up", "no key"])
def test_a_disk_that_takes_nothing_costs_only_time(fault, folder, tmp_path, monkeypatch):
    def no_space(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "file").touch()
    if fault == "no folder":
        folder = SignedFolder(tmp_path / "file" / "results", folder.capacity)
    elif fault == "full":
        monkeypatch.setattr(shutil, "disk_usage", lambda path: namedtuple("Usage", "free")(1000))
    elif fault == "fills up":
        monkeypatch.setattr(os, "fsync", no_space)
    else:
        monkeypatch.setattr(signed_folder, "key_file", lambda: tmp_path / "file" / "key")
    storage = Storage(archive=Archive(folder, costly_seconds=0))
    with archive.noting() as results:
        assert "shown" in frame(SMALL, [Pace.LIVE], storage)
    assert not storage.archive.holds(results) and not files(folder)


def test_writers_and_readers_that_share_a_folder_see_only_whole_files(tmp_path):
    """They share nothing but the disk, as two processes would."""
    SignedFolder(tmp_path, 10**6).write(NAME, [memoryview(b"makes the key")])

    def use(number):
        folder, seen = SignedFolder(tmp_path, 500_000), []
        for turn in range(40):
            folder.write(f"{turn % 7:040}", [memoryview(bytes([number]) * 100_000)])
            seen += folder.read(f"{(turn - 1) % 7:040}") or []
        return seen

    with ThreadPoolExecutor(3) as pool:
        seen = [bytes(part) for parts in pool.map(use, range(3)) for part in parts]
    assert seen and all(part == part[:1] * 100_000 for part in seen)


def test_the_environment_sets_the_room(monkeypatch):
    assert Lens.of(SMALL).entry(TwoLevel) is None  # as in every other test
    monkeypatch.setenv("EIGENLENS_DISK", "7")
    assert Storage().archive.folder.capacity == 7 * 2**20
    monkeypatch.setenv("EIGENLENS_DISK", "lots")
    with pytest.raises(InputError, match="EIGENLENS_DISK"):
        Storage()
