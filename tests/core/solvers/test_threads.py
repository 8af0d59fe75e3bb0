import threading
from concurrent.futures import ThreadPoolExecutor

import awkward_graphs
import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from eigenlens.core import Graph, load, processes, scan, spectrum
from eigenlens.core.progress import Cancelled, watched
from eigenlens.core.solvers import isolation, strips, tall
from eigenlens.core.solvers.threads import (
    blas_threads,
    one_numpy_thread,
    one_thread_pool,
    shared_out,
    usable_cores,
)
from eigenlens.core.solving import Solver

pytestmark = pytest.mark.usefixtures("no_dense_fallback")

GRAPHS = {
    "sparse": lambda: Graph.from_matrix(awkward_graphs.random_graph(2500, 12)),
    "dense blocks": lambda: load("twolevel", beads="2", count=24, size=101, link_density=0.002),
}


@pytest.fixture
def five_cores(monkeypatch):
    """Even small products are cut up, and the set gathers the rows of each strip that is used."""
    used, times = set(), strips.Strip.times

    def recording(strip, vectors):
        used.add((strip.rows.start, strip.rows.stop))
        return times(strip, vectors)

    monkeypatch.setattr(processes, "spare_cores", lambda: 4)
    monkeypatch.setattr(strips, "STRIP_COST", 100)
    monkeypatch.setattr(tall, "PIECE_WORK", 200_000)
    monkeypatch.setattr(strips.Strip, "times", recording)
    return used


def threads():
    return sorted(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")


def test_one_pool_keeps_its_threads_and_all_get_them_back():
    with threadpool_limits(2):
        before, outer, inner = threads(), one_thread_pool(), one_thread_pool()
        outer.__enter__()
        inner.__enter__()
        outer.__exit__(None, None, None)  # as when two threads finish out of order
        assert sum(count > 1 for count in threads()) <= 1
        inner.__exit__(None, None, None)
        assert threads() == before


def test_a_solve_that_outlasts_another_thread_s_gives_the_threads_back():
    with threadpool_limits(2):
        raised = threads()
    with ThreadPoolExecutor(1) as setting:  # a thread that ends keeps no hold on the pools
        limit = setting.submit(threadpool_limits, 2).result()
    first, second = one_thread_pool(), one_thread_pool()
    try:
        with ThreadPoolExecutor(1) as early, ThreadPoolExecutor(1) as late:
            early.submit(first.__enter__).result()
            late.submit(second.__enter__).result()
            early.submit(first.__exit__, None, None, None).result()
            assert sum(count > 1 for count in threads()) <= 1
            late.submit(second.__exit__, None, None, None).result()
            assert threads() == raised
    finally:
        with limit:  # leaving the block restores the counts
            pass


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize(("operator", "k"), [("walk", 6), ("modularity", 45)])
def test_any_number_of_cores_gives_the_same_bits(name, operator, k, five_cores):
    graph, results = GRAPHS[name](), []
    for cores in (1, 2, 5):
        five_cores.clear()
        with threadpool_limits(cores):
            solved = spectrum(graph, k, operator=operator)
            assert len(five_cores) == cores or len(five_cores) > cores > 1
            seen = scan(graph, operator=operator, probes=8, windows=16)
        results.append((solved.values, solved.vectors, solved.norm, seen.counts, seen.share))
    for other in results[1:]:
        np.testing.assert_equal(other, results[0])


def test_a_shared_solve_can_be_cancelled_and_then_finished(five_cores):
    solver, reports = Solver(GRAPHS["sparse"](), 6), []

    def cancel(doing, fraction):
        reports.append(blas_threads())
        if len(reports) == 30:
            raise Cancelled

    with threadpool_limits(2):
        with pytest.raises(Cancelled), watched(cancel):
            solver.at()
        assert len(five_cores) > 1 and reports[-1] == 1 and set(threads()) == {2}
        np.testing.assert_array_equal(solver.at().vectors, spectrum(solver.graph, 6).vectors)


def test_products_leave_the_cores_that_the_user_or_the_workers_claim(five_cores):
    with threadpool_limits(1):
        assert usable_cores() == 1
    with threadpool_limits(3), one_thread_pool(), one_numpy_thread():
        assert (blas_threads(), usable_cores()) == (1, 3)
        with processes.worker_processes(4):
            assert usable_cores() == 1
    with processes.worker_processes(1) as pool:
        assert pool.submit(usable_cores).result() == 1


def test_a_process_of_its_own_keeps_the_caller_s_limits(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    with threadpool_limits(2), one_thread_pool(), one_numpy_thread(), watched(lambda *_: None):
        assert isolation.cancellable(True, blas_threads) == 1
        with processes.worker_processes(processes.spare_cores() or 1):
            assert isolation.cancellable(True, usable_cores) == 1


def test_parts_run_side_by_side_and_a_helper_s_error_arrives(five_cores):
    both, caller = threading.Barrier(2, timeout=60), threading.current_thread()

    def fail_on_the_helper(part):
        both.wait()
        if threading.current_thread() is not caller:
            raise MemoryError

    with threadpool_limits(2):
        assert shared_out(lambda part: part**2, range(50)) == [part**2 for part in range(50)]
        with pytest.raises(MemoryError):
            shared_out(fail_on_the_helper, [0, 1])
