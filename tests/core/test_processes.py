import os
import subprocess
import sys
import threading
import time
from functools import partial

import numpy as np
import pytest

import eigenlens as el
from eigenlens.core import processes
from eigenlens.core.places.searching import search
from eigenlens.core.places.survey import Asked, Survey
from eigenlens.core.processes import Crew, idle_cores, spare_cores, worker_processes
from eigenlens.core.progress import Cancelled, watched


def pids(crew, count=8):
    return crew.results([os.getpid] * count, count, "Asking")


@pytest.fixture
def crew(monkeypatch):
    """A crew whose worker has started."""
    monkeypatch.setattr(processes, "SHORT_JOB_SECONDS", 0)
    with Crew(workers=1) as started:
        deadline = time.monotonic() + 60
        while len(set(pids(started))) < 2:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        yield started


def test_a_short_job_starts_no_process(monkeypatch):
    monkeypatch.setattr(processes, "SHORT_JOB_SECONDS", 1000)
    monkeypatch.setattr(processes, "worker_processes", None)
    with Crew(workers=1) as alone:
        assert set(pids(alone)) == {os.getpid()}


def test_shared_work_gives_what_one_core_gives(crew):
    powers = crew.results((partial(pow, 2, n) for n in range(40)), 40, "Counting")
    assert powers == [2**n for n in range(40)]
    result = el.spectrum(el.load("twolevel", beads="2E2"), k=10)
    asked, found = Asked.checked(result.graph, None, 0.05, 0, None), search(result)
    shared, alone = (Survey(result, found, asked, each).sites for each in (crew, Crew(0)))
    assert [each.evidence for each in shared] == [each.evidence for each in alone]
    assert any(each.beyond for each in shared)


def test_a_job_outlives_its_worker(crew):
    def fatal_elsewhere(parent=os.getpid()):  # noqa: B008
        return "done" if os.getpid() == parent else os._exit(1)

    for _ in range(2):
        assert crew.results([fatal_elsewhere] * 6, 6, "Trying") == ["done"] * 6


def test_cancelling_ends_a_busy_worker_with_large_tasks_queued(crew):
    def slow_elsewhere(ballast, parent=os.getpid()):  # noqa: B008
        time.sleep(600 * (os.getpid() != parent))

    def cancel_the_wait(doing, fraction, reports=iter(range(6))):  # noqa: B008
        if next(reports, None) is None:
            raise Cancelled

    worker = next(pid for pid in pids(crew) if pid != os.getpid())
    with pytest.raises(Cancelled), watched(cancel_the_wait), crew:
        crew.results([partial(slow_elsewhere, np.zeros(500_000))] * 6, 6, "Sleeping")
    if sys.platform != "win32":
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)
    # A thread that still tried to send those tasks would hold their memory for good.
    for thread in threading.enumerate():
        if thread.name == "QueueFeederThread":
            thread.join(30)
            assert not thread.is_alive()


def test_a_worker_starts_no_workers_of_its_own():
    with worker_processes(1) as pool:
        assert pool.submit(spare_cores).result() == 0
        assert idle_cores() == max(spare_cores() - 1, 0)
    assert idle_cores() == spare_cores()


def test_a_script_is_not_run_again_and_leaves_no_worker_when_it_is_killed(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(
        "import os, time\n"
        "from eigenlens.core.processes import worker_processes\n"
        "print('once', flush=True)\n"
        "with worker_processes(1) as pool:\n"
        "    pool.submit(os.getpid).result()\n"
        "    pool.submit(time.sleep, 600)\n"
        "    os._exit(0)\n"
    )
    # A worker that lived on would hold the pipe open, and this would time out.
    ended = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=100)
    assert ended.stdout == "once\n"
