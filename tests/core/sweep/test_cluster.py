"""A real Dask scheduler with two worker processes, all on loopback."""

import socket
import subprocess
import sys
import time
from importlib.util import find_spec

import pytest

from eigenlens.core import InputError, load
from eigenlens.core.sweep import plan_sweep, run_sweep, sweep_to_file, table_bytes, workers

WORKER = """if True:
    import asyncio, sys
    from distributed import Worker

    async def work():
        async with Worker(sys.argv[1], host="127.0.0.1", nthreads=1, dashboard=False,
                          dashboard_address="127.0.0.1:0", death_timeout=60) as worker:
            await worker.finished()

    asyncio.run(work())
"""


@pytest.fixture(autouse=True)
def needs_dask(unavailable):
    if find_spec("distributed") is None:
        unavailable("needs the dask extra")


@pytest.fixture
def cluster():
    from distributed import LocalCluster

    options = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=0, host="127.0.0.1", scheduler_port=0, **options) as scheduler:
        command = [sys.executable, "-c", WORKER, scheduler.scheduler_address]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            scheduler.wait_for_workers(2, timeout=120)
            yield scheduler, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_the_table_is_the_local_one_also_when_a_worker_is_killed_half_way(cluster, tmp_path):
    scheduler, workers = cluster
    address = scheduler.scheduler_address
    plan = plan_sweep(load("twolevel"), {"eps": [0, 0.1, 1, 10]}, k=20)
    assert table_bytes(plan, run_sweep(plan, scheduler=address)) == table_bytes(
        plan, run_sweep(plan)
    )

    plan = plan_sweep("twolevel", {"eps": [0.1, 1, 10], "p2": [0.1, 0.3]}, replicates=8, k=20)
    path = tmp_path / "sweep.csv"
    for count, _ in enumerate(sweep_to_file(plan, path, scheduler=address)):
        if count == plan.size // 2:
            assert any(worker.processing for worker in scheduler.scheduler.workers.values())
            workers[0].kill()
    assert len(scheduler.scheduler.workers) == 1
    assert path.read_bytes() == table_bytes(plan, run_sweep(plan))


def test_closing_withdraws_the_points_and_a_lost_scheduler_gets_a_message(cluster):
    scheduler, _ = cluster
    plan = plan_sweep("twolevel", {"eps": [1]}, replicates=200)
    rows = run_sweep(plan, scheduler=scheduler.scheduler_address)
    next(rows)
    rows.close()
    deadline = time.monotonic() + 60
    while scheduler.scheduler.tasks and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not scheduler.scheduler.tasks

    rows = run_sweep(plan, scheduler=scheduler.scheduler_address)
    next(rows)
    scheduler.close()
    with pytest.raises(InputError, match="was lost"):
        list(rows)


def test_an_address_without_a_scheduler_gets_a_message(monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.3)
    plan = plan_sweep("twolevel", {"eps": [1]})
    with pytest.raises(InputError, match="tcp://HOST:PORT"):
        next(run_sweep(plan, scheduler=""))
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, and not listening
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            next(run_sweep(plan, scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}"))
