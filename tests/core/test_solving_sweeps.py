"""One solver at many couplings, and the paths that only larger graphs take."""

import awkward_graphs
import numpy as np
import pytest
from awkward_graphs import check
from scipy import sparse
from scipy.sparse.linalg import eigsh

from eigenlens.core import ConvergenceError, Graph, InputError, load, spectra, spectrum
from eigenlens.core.progress import Cancelled, watched
from eigenlens.core.solvers import chebyshev, dispatch, interpolation, lanczos, shift_invert
from eigenlens.core.solving import Solver
from eigenlens.core.spectral.operators import OPERATORS

pytestmark = pytest.mark.usefixtures("no_dense_fallback")


@pytest.fixture(scope="module")
def beads():
    return load("twolevel", beads="2", count=12, size=60, link_density=0.02)


def spy(monkeypatch, module, name):
    """The list of what `module.name` returns from now on."""
    returned, original = [], getattr(module, name)

    def recording(*arguments, **keywords):
        returned.append(original(*arguments, **keywords))
        return returned[-1]

    monkeypatch.setattr(module, name, recording)
    return returned


@pytest.mark.parametrize("operator", OPERATORS)
def test_a_drag_with_jumps_matches_dense_solves(beads, operator):
    solver = Solver(beads, 21, operator)
    outwards = [0.02 * 10 ** (step / 40) for step in sorted(range(-4, 5), key=abs)]
    for eps in [*outwards, 10, 0, 1e-9, 0.001, 0.02, 0.02, 3, 3.1]:
        result = solver.at(eps)
        check(result, 21)
        if eps in outwards[-2:]:
            fresh = spectrum(beads, 21, eps, operator)
            assert ((result.vectors * fresh.vectors).sum(axis=0) > 0.999).all()


def test_small_steps_share_their_solves(beads, monkeypatch):
    solves = spy(monkeypatch, dispatch, "top_by_lanczos")
    couplings = np.geomspace(0.001, 0.01, 40)
    assert [result.eps for result in spectra(beads, couplings, 21)] == couplings.tolist()
    assert 0 < len(solves) < 12


@pytest.mark.parametrize("operator", ["walk", "adjacency", "laplacian"])
def test_vectors_that_symmetry_hides_from_earlier_solves_are_found(operator):
    # On a product graph no eigenvector moves with eps; they only overtake one another, in pairs.
    bead, ring = awkward_graphs.random_graph(120, 40), awkward_graphs.cycle(8)
    graph = Graph.from_matrix(
        sparse.kron(sparse.eye_array(8), bead), sparse.kron(ring, sparse.eye_array(120))
    )
    for result in spectra(graph, [40, 30, 24, 18, 13, 9, 7, 6, 2], 24, operator):
        check(result, 24)


def test_the_memory_held_is_bounded(beads, monkeypatch):
    monkeypatch.setattr(interpolation, "HISTORY_BYTES", 300_000)
    solver = Solver(beads, 21)
    assert solver.nbytes == 0
    solver.at(0.01)
    first = solver.nbytes
    for eps in np.geomspace(0.01, 10, 20):
        solver.at(eps)
        assert first <= solver.nbytes <= first + 300_000


def test_a_cancelled_solve_leaves_the_solver_usable(beads):
    solver, cancelled = Solver(beads, 21), 0
    for patience, eps in zip(range(0, 40, 5), np.geomspace(0.1, 0.3, 8), strict=True):
        reports = iter(range(patience))

        def watcher(doing, fraction, reports=reports):
            if next(reports, None) is None:
                raise Cancelled

        try:
            with watched(watcher):
                solver.at(eps)
        except Cancelled:
            cancelled += 1
        check(solver.at(eps), 21)
    assert cancelled >= 3


@pytest.mark.parametrize("operator", ["walk", "laplacian", "modularity"])
@pytest.mark.parametrize("name", ["random", "3-D torus"])
def test_a_window_needs_no_factorization(name, operator, monkeypatch):
    monkeypatch.setattr(shift_invert, "LONGEST_FACTORIZATION", 0)
    graph = awkward_graphs.awkward(name)
    values = spectrum(graph, 300, operator=operator).values
    for near in (values[-1], (values[0] + values[1]) / 2, 1e3):
        check(spectrum(graph, 10, operator=operator, near=near), 10)


def test_a_window_on_a_long_path_matches_its_closed_form():
    n = 20_001
    exact = np.cos(np.pi * np.arange(n) / (n - 1))
    result = spectrum(Graph.from_matrix(awkward_graphs.path(n)), 10, near=0)
    np.testing.assert_allclose(result.values, exact[9995:10006], atol=1e-12)


def test_a_window_notices_a_copy_behind_its_mirror_image():
    for near in (0.1, -0.1, 0.9):
        result = spectrum(awkward_graphs.awkward("10-cube"), 0, near=near)
        assert result.repeated[0] == (abs(result.values[0]) < 0.99)
    assert spectrum(awkward_graphs.awkward("cycle"), 2, near=0).repeated.all()


def test_a_nearly_dense_graph_goes_through_its_inverse(monkeypatch):
    runs = spy(monkeypatch, lanczos, "_on_inverse")
    points = np.random.default_rng(0).random((1000, 2))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    weights = np.exp(-((distances / 0.02) ** 2)) * (distances < 0.25)
    graph = Graph.from_matrix(weights, groups=points[:, 0] < 0.5)
    for result in spectra(graph, [1, 0.8], 40):
        check(result, 40)
    assert runs and all(runs)


def test_failing_to_converge_is_an_input_error_of_its_own(monkeypatch):
    monkeypatch.setattr(chebyshev, "PASSES", 0)
    with pytest.raises(InputError, match="too close") as caught:
        spectrum(awkward_graphs.awkward("random"), 8)
    assert caught.type is ConvergenceError and caught.value.setting == "k"


def agrees_with_arpack(result):
    scale = sparse.diags_array(result.graph.degrees(result.eps) ** -0.5)
    form = scale @ result.graph.weights(result.eps) @ scale
    values, vectors = eigsh(form, 101, which="LA", tol=1e-10, rng=0)
    vectors = vectors[:, ::-1] / np.sqrt(result.graph.degrees(result.eps))[:, None]
    ipr = (vectors**4).sum(axis=0) / (vectors**2).sum(axis=0) ** 2
    np.testing.assert_allclose(result.values, values[::-1], rtol=0, atol=1e-8)
    np.testing.assert_allclose(result.ipr, ipr, rtol=1e-3)
    assert not result.repeated.any()


def test_the_senate_along_eps(senate):
    for result in list(spectra(senate, [*np.geomspace(0.04, 0.16, 24), 1, 5]))[1::4]:
        agrees_with_arpack(result)


def test_migration(migration):
    result = spectrum(migration)
    np.testing.assert_allclose(result.values[1:4], [0.993031, 0.989575, 0.987968], atol=1e-6)
    agrees_with_arpack(result)


def crossing_levels(levels, beads):
    """Identical beads with these eigenvalues, all joined node to node.

    In the adjacency matrix each level gives one eigenvalue that rises with eps, and `beads - 1`
    that fall. No vector moves, so nothing in one solve hints at the vectors that it lacks.
    """
    return Graph.from_matrix(
        sparse.kron(sparse.eye_array(beads), np.diag(levels) + 1e-3),
        sparse.kron(awkward_graphs.complete(beads), sparse.eye_array(len(levels))),
    )


def test_an_eigenvalue_that_rises_between_two_solves_is_not_interpolated_away():
    graph = crossing_levels(np.r_[120, np.linspace(20, 19, 5), np.linspace(10, 0, 244)], 2)
    for result in spectra(graph, [20, 56, 48], 4, "adjacency"):
        check(result, 4)


def test_probes_find_the_copies_that_a_start_from_earlier_solves_lacks():
    for bulk in (10, 18):
        graph = crossing_levels(np.r_[120, np.linspace(20, 19, 12), np.linspace(bulk, 0, 57)], 9)
        for eps in (11.14, 11.15, 11.16):
            check(list(spectra(graph, [40, eps], 5, "adjacency"))[1], 5)


def test_an_eigenvector_that_earlier_solves_lack_is_probed_for_copies(monkeypatch):
    """A run from a hint is only sure to find one copy of a new eigenvalue, so here it loses one.

    Rounding usually supplies the other, and would hide a missing probe.
    """
    graph = crossing_levels(np.r_[120, np.linspace(20, 19, 12), np.linspace(5, 0, 237)], 3)
    solver = Solver(graph, 6, "adjacency")
    assert not solver.at(80).repeated.any()

    def lacking_a_copy(matrix, count, hint, on_look):
        assert hint is not None
        exact = np.linalg.eigh(matrix.toarray())[1][:, ::-1]
        return lanczos.Estimate(np.delete(exact[:, :20], 2, axis=1), -1.0, copies=3, hinted=True)

    monkeypatch.setattr(dispatch, "top_by_lanczos", lacking_a_copy)
    result = solver.at(30)
    assert result.repeated.tolist() == [False, True, True, False, False, False, False]
    check(result, 6)
