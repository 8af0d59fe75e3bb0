"""What a solver offers before its result: previews, the first ranks, and a way out."""

import os
import pickle
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import awkward_graphs
import numpy as np
import pytest
from awkward_graphs import check, disjoint
from scipy import linalg

import eigenlens as el
from eigenlens.core import Graph, InputError, load, solving, spectrum
from eigenlens.core.export import npz_bytes
from eigenlens.core.progress import Cancelled, watched
from eigenlens.core.solvers import dispatch, isolation
from eigenlens.core.solvers.krylov import Krylov
from eigenlens.core.solvers.lanczos import top_by_lanczos
from eigenlens.core.solving import Solver
from eigenlens.core.spectral.eigenpairs import Preview, Spectrum
from eigenlens.core.spectral.operators import OPERATORS, definition_of

pytestmark = pytest.mark.usefixtures("no_dense_fallback")


@pytest.fixture(scope="module")
def beads():
    return load("twolevel", beads="2", count=6, size=60)


@pytest.fixture(scope="module")
def sparse_beads():
    """Eight ranks stand well above a crowded bulk."""
    return load("twolevel", beads="2", count=4, size=400, p1=0.07, p2=0.015, link_density=0.001)


@pytest.fixture
def children(monkeypatch):
    started, original = [], subprocess.Popen

    def recording(*arguments, **keywords):
        started.append(original(*arguments, **keywords))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", recording)
    return started


@pytest.mark.parametrize("operator", OPERATORS)
def test_a_preview_is_close_and_marked_and_never_the_result(beads, operator):
    solver = Solver(beads, 10, operator)
    for eps in solver.anchors(0.1, 1):
        solver.prepare(eps)
    for eps in (0.1, 0.13, 0.7, 1):
        guess, exact = solver.preview(eps), solver.at(eps)
        assert type(guess) is Preview and type(exact) is Spectrum
        assert guess.between[0] <= eps <= guess.between[1] < 1.8 * guess.between[0]
        np.testing.assert_allclose(guess.values, exact.values, atol=1e-4 * exact.values.max())
        assert ((guess.vectors * exact.vectors).sum(axis=0) > 0.99).all()
        assert guess.norm == pytest.approx(exact.norm, rel=0.02)
        np.testing.assert_array_equal(exact.vectors, spectrum(beads, 10, eps, operator).vectors)
    assert [solver.preview(eps) for eps in (0, 0.09, 1.1)] == [None] * 3


@pytest.mark.parametrize("use", [el.findings, el.places, el.audit, npz_bytes])
def test_a_preview_is_no_spectrum_and_cannot_be_judged_or_saved(beads, use):
    solver = Solver(beads, 12)
    solver.prepare(0.1)
    solver.prepare(1)
    guess = solver.preview(0.3)
    assert not isinstance(guess, Spectrum) and not hasattr(guess, "to_frame")
    with pytest.raises(InputError, match=r"A preview cannot be|type Preview"):
        use(guess)


def test_anchors_run_from_coarse_to_fine_within_a_bound(beads, monkeypatch):
    solver = Solver(beads, 10)
    steps = 4 * np.log10(solver.anchors(0.01, 1, first=0.3))
    np.testing.assert_allclose(steps, [-4, 0, -8, -2, -6, -3, -1, -5, -7], atol=1e-12)
    assert Solver(beads, 10, near=0.1).anchors(0.01, 1) == []
    assert Solver(awkward_graphs.awkward("path")).anchors(0.01, 1) == []
    with pytest.raises(InputError):
        solver.anchors(0, 1)
    monkeypatch.setattr(solving, "PREVIEW_BYTES", 300_000)
    assert len(solver.anchors(0.01, 1)) == 3


def test_threads_prepare_while_previews_go_on(beads):
    solver = Solver(beads, 10)
    anchors = solver.anchors(0.01, 1)
    solver.prepare(0.01)
    solver.prepare(1)
    with ThreadPoolExecutor(3) as pool:
        work = [pool.submit(solver.prepare, eps) for eps in anchors * 2]
        while not all(future.done() for future in work):
            assert solver.preview(0.2) is not None
    assert not any(future.exception() for future in work)
    for eps in np.geomspace(0.011, 0.9, 16):
        low, high = solver.preview(eps).between
        assert high / low == pytest.approx(10**0.25)
    assert len(solver._bases) == 8


def test_a_solver_goes_on_from_another_s_pickled_groundwork(beads):
    first, second = Solver(beads, 10), Solver(beads, 10)
    first.prepare(0.1)
    first.prepare(1)
    second.adopt(pickle.loads(pickle.dumps(first.groundwork)))
    np.testing.assert_array_equal(second.preview(0.2).vectors, first.preview(0.2).vectors)
    second.prepare(0.3)
    assert sorted(second.prepared) == [(0.1, 0.3), (0.3, 1)] and first.prepared == [(0.1, 1)]


def test_previews_of_the_senate(senate):
    solver = Solver(senate)
    for eps in solver.anchors(0.1, 0.17):
        solver.prepare(eps)
    assert np.median(np.abs(solver.preview(0.13).ipr / solver.at(0.13).ipr - 1)) < 2e-3


@pytest.mark.parametrize("operator", ["walk", "adjacency", "laplacian"])
@pytest.mark.parametrize("crumbs", [False, True])
def test_early_ranks_are_as_exact_as_the_result(sparse_beads, operator, crumbs):
    others = [
        awkward_graphs.path(40),
        awkward_graphs.complete(3),
        awkward_graphs.isolates(1),
    ] * crumbs
    graph, early = Graph.from_matrix(disjoint(sparse_beads.weights(), *others)), []
    check(Solver(graph, 30, operator).at(early=early.append), 30)
    lengths = [len(result.values) for result in early]
    assert lengths and lengths == sorted(set(lengths))
    for result in early:
        check(result, len(result.values) - 1)


@pytest.mark.parametrize("loses_copies", [False, True])
def test_early_ranks_stop_before_an_eigenvalue_that_may_lack_copies(
    sparse_beads, loses_copies, monkeypatch
):
    # The beads give distinct first ranks, and the petals then give one eigenvalue five times.
    petals = awkward_graphs.flower(6, awkward_graphs.complete(4))
    beads, n = sparse_beads.weights(), sparse_beads.n + petals.shape[0]
    weights = disjoint(beads, petals) + awkward_graphs.from_edges(n, [0], [sparse_beads.n], 8.0)

    def showing_two_copies_first(matrix, count, hint, on_look):
        """Two starting vectors find only two copies, until rounding supplies the others."""
        values, vectors = linalg.eigh(matrix.toarray(), subset_by_index=(n - 60, n - 1))
        order = np.delete(np.arange(60)[::-1], [6, 7, 8])
        basis = np.vstack([vectors.T[order], np.zeros((2, n))]).astype(np.float32)
        on_look(Krylov(values[order], np.zeros(57), 2, 1, np.eye(57), basis, np.zeros((2, 57))))
        return top_by_lanczos(matrix, count, hint, None)

    if loses_copies:
        monkeypatch.setattr(dispatch, "top_by_lanczos", showing_two_copies_first)
    early = []
    result = Solver(Graph.from_matrix(weights), 30).at(early=early.append)
    assert early and np.flatnonzero(result.repeated)[:5].tolist() == [4, 5, 6, 7, 8]
    for first in early:
        check(first, len(first.values) - 1)


def test_a_solve_in_another_process_gives_the_same(sparse_beads, monkeypatch, children):
    monkeypatch.setattr(dispatch, "LONG_BLOCK", 0)
    alone, early = spectrum(sparse_beads, 30), []
    assert not children  # nobody could have cancelled
    with watched(lambda doing, fraction: None):
        apart = Solver(sparse_beads, 30).at(early=early.append)
    assert len(children) == 1 and early
    np.testing.assert_allclose(apart.vectors, alone.vectors, atol=1e-4)


@pytest.mark.parametrize(
    ("weights", "arguments"),
    [
        (lambda: awkward_graphs.random_graph(10_000, 10), {"k": 1999}),
        (lambda: awkward_graphs.random_graph(8000, 30), {"k": 5, "near": 0.1}),
    ],
    ids=["dense", "factors"],
)
def test_cancel_ends_a_call_that_would_take_a_minute(weights, arguments, children):
    graph, deadline = Graph.from_matrix(weights()), time.monotonic() + 1.5

    def watcher(doing, fraction):
        if children and time.monotonic() > deadline:
            raise Cancelled

    with pytest.raises(Cancelled), watched(watcher):
        spectrum(graph, **arguments)
    assert [child.poll() is not None for child in children] == [True]


def test_failures_in_another_process_arrive():
    with watched(lambda doing, fraction: None):
        with pytest.raises(InputError, match="no operator") as caught:
            isolation.cancellable(True, definition_of, "pagerank")
        assert caught.value.setting == "operator"
        with pytest.raises(InputError, match="memory"):
            isolation.cancellable(True, os._exit, 1)
