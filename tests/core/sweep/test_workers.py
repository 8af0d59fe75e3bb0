import multiprocessing

import numpy as np
import pytest

from eigenlens.core import InputError, load, spectrum
from eigenlens.core.errors import MissingDataError
from eigenlens.core.progress import Cancelled, watched
from eigenlens.core.sources.twolevel import TwoLevel
from eigenlens.core.sweep import plan_sweep, run_sweep, summarize, table_bytes

SMALL = {"size": 30}


def test_a_row_holds_the_measures_of_its_point():
    plan = plan_sweep("twolevel", {"eps": [0.5]}, replicates=2, k=20)
    row = list(run_sweep(plan))[1]
    exact = spectrum(load("twolevel", seed=1), 20, 0.5)
    hosts = (exact.vectors[:, 5:10] ** 2).reshape(5, 100, 5).sum(axis=1).max(axis=0)
    assert (row.values, row.replicate, row.first_rank, row.last_rank) == ({"eps": 0.5}, 1, 5, 9)
    assert row.ipr == pytest.approx(exact.ipr[5:10].mean(), rel=1e-5)
    assert row.n_ipr == pytest.approx(500 * row.ipr, rel=1e-5)
    assert row.host_mass == pytest.approx(hosts.mean(), rel=1e-5)
    assert (row.transition, row.repeated, row.f1, row.error) == (5, 0, None, None)


def test_f1_falls_as_the_modules_blur():
    plan = plan_sweep("twolevel", {"p2": [0.02, 0.8]}, {"size": 40}, eps=0.1, k=10, f1=True)
    sharp, blurred = run_sweep(plan)
    assert 0 < blurred.f1 < sharp.f1 - 0.2 <= 0.8


def test_a_graph_without_groups_has_no_host_mass_and_no_f1():
    graph = load(np.eye(8, k=1) + np.eye(8, k=-1))
    (row,) = run_sweep(plan_sweep(graph, {"eps": [1]}, f1=True))
    assert (row.host_mass, row.f1, row.first_rank, row.last_rank) == (None, None, 1, 7)


def test_impossible_points_are_recorded_and_the_sweep_goes_on():
    plan = plan_sweep(
        "twolevel", {"size": [0, 1, 30], "eps": [-1, 1]}, {"links": "matched"}, band=(8, 9)
    )
    errors = [row.error for row in run_sweep(plan)]
    assert "Bead size" in errors[1] and "last rank is 4" in errors[3] and "eps" in errors[4]
    assert errors[5] is None


def test_missing_data_ends_the_sweep(monkeypatch):
    def missing(self):
        raise MissingDataError("No files.")

    monkeypatch.setattr(TwoLevel, "build", missing)
    with pytest.raises(MissingDataError):
        list(run_sweep(plan_sweep("twolevel", {"eps": [1]})))


def test_local_processes_give_the_same_table_for_a_data_set_and_for_a_graph():
    for plan in (
        plan_sweep("twolevel", {"eps": [0, 0.1, 1], "p2": [0.2, 7]}, SMALL, replicates=2),
        plan_sweep(load("twolevel", size=400, p1=0.1, p2=0.01), {"eps": [0.1, 0.11, 0.12]}, k=12),
    ):
        assert table_bytes(plan, run_sweep(plan, workers=2)) == table_bytes(plan, run_sweep(plan))


def test_closing_ends_the_processes():
    before = set(multiprocessing.active_children())
    rows = run_sweep(plan_sweep("twolevel", {"eps": [1]}, replicates=10_000), workers=2)
    next(rows)
    assert len(set(multiprocessing.active_children()) - before) == 2
    rows.close()
    assert set(multiprocessing.active_children()) <= before


def test_a_dead_process_gets_a_message():
    before = set(multiprocessing.active_children())
    rows = run_sweep(plan_sweep("twolevel", {"eps": [1]}, replicates=10_000), workers=2)
    next(rows)
    (set(multiprocessing.active_children()) - before).pop().terminate()
    with pytest.raises(InputError, match="worker process died"):
        list(rows)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_watcher_can_cancel(workers):
    def cancel_half_way(doing, fraction):
        if doing == "Sweeping" and fraction >= 0.5:
            raise Cancelled

    plan, rows = plan_sweep("twolevel", {"eps": [1]}, SMALL, replicates=40), []
    with watched(cancel_half_way), pytest.raises(Cancelled):
        rows.extend(run_sweep(plan, workers=workers))
    assert 20 <= len(rows) < 30


def test_the_summary_has_the_mean_and_spread_of_the_rows_so_far():
    plan = plan_sweep("twolevel", {"p2": [0.2, 7], "eps": [0.1, 1, 3]}, SMALL, replicates=3, k=10)
    rows = sorted(run_sweep(plan, skip={7, 8}), key=lambda row: row.point)
    summary = summarize(plan, reversed(rows), "host_mass")
    masses = [row.host_mass for row in rows[3:6]]
    assert summary.mean[0, 1] == pytest.approx(np.mean(masses))
    assert summary.spread[0, 1] == pytest.approx(np.std(masses, ddof=1))
    assert summary.count.tolist() == [[3, 3, 1], [0, 0, 0]]
    assert summary.finished.tolist() == [[3, 3, 1], [3, 3, 3]]
    assert np.isnan(summary.mean[1]).all() and np.isnan(summary.spread[0, 2])
    assert plan.values_at(summary.first_point[1, 2]) == {"p2": 7, "eps": 3}
    with pytest.raises(InputError, match="no measure"):
        summarize(plan, rows, "error")
