import json
import os
import re
import time
from multiprocessing import active_children

import networkx as nx
import pytest

from eigenlens.components.export import sharing
from eigenlens.components.export.html_file import tour_file
from eigenlens.components.stage.tours import Scene, Tour
from eigenlens.components.storage import Storage
from eigenlens.components.storage.archive import Archive
from eigenlens.components.storage.cache import Cache
from eigenlens.components.storage.signed_folder import SignedFolder
from eigenlens.core import load
from eigenlens.core.progress import Cancelled, report, watched


@pytest.fixture(autouse=True)
def one_worker(monkeypatch):
    monkeypatch.setattr(sharing, "idle_cores", lambda: 1)


def waiting_for(signal):
    """A task that holds the caller until a worker has made the file `signal`."""

    def task(storage):
        deadline = time.monotonic() + 60
        while not signal.exists():
            assert time.monotonic() < deadline
            report("Waiting")
            time.sleep(0.01)
        return "waited", []

    return task


def test_a_worker_has_the_caller_s_data_and_what_it_fails_at_is_done_again(tmp_path, monkeypatch):
    archive, caller = Archive(SignedFolder(tmp_path, 0), own_data=True), os.getpid()
    storage = Storage(Cache(2**24), given=load(nx.path_graph(7)), archive=archive)
    token, signal = storage.uploads.store(b"a b", "mine.txt"), tmp_path / "signal"
    # With another cache folder, or one that was deleted, the worker would make other tokens.
    monkeypatch.setenv("EIGENLENS_CACHE", str(tmp_path / "new"))

    def reading(storage):
        seen = os.getpid() == caller, storage.uploads.stored(token).data, storage.given.n
        limits = storage.cache.capacity, storage.archive.folder.capacity, storage.archive.own_data
        return (*seen, *limits), [refusing, dying]

    def refusing(storage):
        if os.getpid() != caller:
            raise MemoryError
        return "refused", []

    def dying(storage):
        if os.getpid() != caller:
            signal.touch()
            os._exit(1)
        return "died", []

    heard = []
    with watched(lambda doing, fraction: heard.append((doing, fraction))):
        results = sharing.on_every_core([waiting_for(signal), reading], storage, [token], "Job")
    assert results == ["waited", (False, b"a b", 7, 2**24, 0, True), "refused", "died"]
    assert {doing for doing, _ in heard} == {"Job"}
    assert heard == sorted(heard) and heard[0][1] == 0 and 0.5 < heard[-1][1] <= 1


def test_cancelling_ends_a_worker_in_the_middle_of_its_task(tmp_path):
    signal = tmp_path / "signal"

    def endless(storage):
        (tmp_path / "pid").write_text(str(os.getpid()))
        signal.touch()
        time.sleep(600)

    def is_running():
        return int((tmp_path / "pid").read_text()) in [each.pid for each in active_children()]

    def cancel_once_started(doing, fraction):
        if signal.exists():
            assert is_running()
            raise Cancelled

    with pytest.raises(Cancelled), watched(cancel_once_started):
        sharing.on_every_core([waiting_for(signal), endless], Storage(), [], "Job")
    assert not is_running()


def test_a_worker_draws_what_the_caller_would(monkeypatch):
    def exported():
        storage = Storage()
        edges = "".join(f"{a} {b} {1 + a % 3}\n" for a, b in nx.barbell_graph(5, 2).edges)
        own = {"source": "upload", "file": storage.uploads.store(edges.encode(), "a.txt"), "k": "2"}
        model = {"count": "2", "size": "10", "k": "2", "rank": "1", "flip": "1"}
        scenes = [Scene(settings=each, panels=("vector",)) for each in (own, model)]
        pack = re.search(rb'id="pack">(.*?)</script>', tour_file(Tour(scenes=scenes), storage))[1]
        return json.loads(pack)["chunks"]

    take = sharing._Queue.take
    with monkeypatch.context() as patch:
        patch.setattr(sharing, "idle_cores", lambda: 0)
        alone = exported()
    # The caller takes no task, and a task that the worker fails at ends the job without its result.
    monkeypatch.setattr(
        sharing._Queue, "take", lambda queue, who: take(queue, who) if who else None
    )
    monkeypatch.setattr(sharing._Queue, "give_back", lambda queue, item: queue.ended.set())
    assert exported() == alone and len(alone) > 10
