import os
import time
from multiprocessing import active_children

import networkx as nx
import pytest

from eigenlens.components.export import sharing
from eigenlens.components.storage import Storage
from eigenlens.core import load
from eigenlens.core.progress import Cancelled, report, watched


@pytest.fixture(autouse=True)
def one_worker(monkeypatch):
    monkeypatch.setattr(sharing, "idle_cores", lambda: 1)


def waiting_for(signal):
    """A task that holds the caller until a worker has made the file `signal`."""

    def task(storage):
        while not signal.exists():
            report("Waiting")
            time.sleep(0.01)
        return "waited", []

    return task


def test_a_worker_has_the_caller_s_data_and_what_it_fails_at_is_done_again(tmp_path):
    storage, caller = Storage(given=load(nx.path_graph(7))), os.getpid()
    token, signal = storage.uploads.store(b"a b", "mine.txt"), tmp_path / "signal"

    def reading(storage):
        seen = os.getpid() == caller, storage.uploads.stored(token).data, storage.given.n
        return seen, [refusing, dying]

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
        results = sharing.shared_out([waiting_for(signal), reading], storage, [token], "Job")
    assert results == ["waited", (False, b"a b", 7), "refused", "died"]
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
        sharing.shared_out([waiting_for(signal), endless], Storage(), [], "Job")
    assert not is_running()
