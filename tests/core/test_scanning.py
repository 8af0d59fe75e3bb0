"""The scan of the whole spectrum, against dense solves and closed forms."""

import awkward_graphs
import numpy as np
import pytest
from awkward_graphs import complete, disjoint, isolates, path, product, random_graph, star
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import eigenlens as el
from eigenlens.core.progress import Cancelled, watched
from eigenlens.core.scanning import Scanner
from eigenlens.core.solvers import local_density
from eigenlens.core.spectral.operators import OPERATORS

FAMILIES = {
    "beads": lambda seed: el.load("twolevel", beads="EE2", count=12, size=40, seed=seed),
    "growing beads": lambda seed: el.load("twolevel", count=7, growing=True, seed=seed),
    "grid": lambda seed: el.Graph.from_matrix(product(path(20), path(21 + seed % 3))),
    "crumbs": lambda seed: el.Graph.from_matrix(random_graph(500, 3, seed)),
    "uneven": lambda seed: el.Graph.from_matrix(
        awkward_graphs.uneven(random_graph(400, 9), 1, seed)
    ),
    "signed": lambda seed: el.load("anderson", size=7, seed=seed),
}


def by_dense_solve(seen):
    """The counts and shares of a scan's windows, by their definition."""
    _, _, root, values, vectors = awkward_graphs.dense_solve(seen.graph, seen.eps, seen.operator)
    bells = np.exp(-(((values - seen.values[:, None]) / (0.6 * np.diff(seen.values)[0])) ** 2) / 2)
    weights = bells / bells.sum(axis=0)
    density = weights @ ((vectors / root) ** 2).T
    with np.errstate(all="ignore"):
        return weights.sum(axis=1), density.sum(1) ** 2 / (density**2).sum(1) / seen.graph.n


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sampled_from(list(FAMILIES)), st.sampled_from(OPERATORS), st.integers(0, 1000))
def test_counts_and_shares_match_a_dense_solve(family, operator, seed):
    graph = FAMILIES[family](seed)
    operator = None if graph.signed else operator
    exact = el.scan(graph, operator=operator)
    counts, share = by_dense_solve(exact)
    np.testing.assert_allclose(exact.counts, counts, atol=1e-6)
    np.testing.assert_allclose(exact.share[counts > 0.02], share[counts > 0.02], rtol=1e-5)

    seen = el.scan(graph, operator=operator, probes=192, seed=seed)
    counts, share = by_dense_solve(seen)
    assert exact.exact and not seen.exact and (np.diff(seen.values) > 0).all()
    # A count's standard error is at most the root of twice the count, over the probes.
    assert (np.abs(seen.counts - counts) < 4.5 * np.sqrt(2 * counts / 192) + 0.01).all()
    errors = np.abs(seen.share / share - 1)[counts > 1]
    assert np.median(errors) < 0.05 and errors.max() < 0.5


def test_a_few_beads_with_modules_are_found_past_the_limit_on_eigenpairs():
    planted = set(range(50, 2100, 200))
    pattern = "".join("2" if bead in planted else "E" for bead in range(2100))
    graph = el.load("twolevel", beads=pattern, size=24, p1=0.9, p2=0.12, link_density=0.01)
    seen = el.scan(graph)
    near = seen.middle_of(*seen.bands[0])
    assert seen.count_between(*seen.bands[0]) == pytest.approx(len(planted), rel=0.4)
    assert seen.rank_at(near) == pytest.approx(2105, rel=0.03)
    window = el.spectrum(graph, 20, near=near)  # as many ranks as the page shows
    assert set(window.group_mass.argmax(axis=0)) >= planted


@pytest.mark.parametrize("operator", ["walk", "adjacency"])
@pytest.mark.parametrize("side", [20, 70])
def test_a_grid_and_a_random_graph_have_no_band(side, operator):
    for matrix in (product(path(side), path(side)), random_graph(side**2, 30)):
        assert el.scan(el.Graph.from_matrix(matrix), operator=operator).bands == []


def test_a_bound_state_has_its_closed_form():
    """A site of energy V on a chain holds `x^|i|` at `sqrt(V^2 + 4)`, where `1/x - x = V`."""
    site = sparse.diags_array(-1.5 * (np.arange(5000) == 2000))
    seen, x = el.scan(el.Graph.from_matrix(path(5000) + site, signed=True)), 0.5
    ((low, high),) = seen.bands
    assert low - 1e-3 < -2.5 < high and seen.rank_at(-2.5) == 4999
    assert 5000 * seen.share[0] == pytest.approx(
        (1 + x**2) * (1 + x**2) ** 2 / (1 - x**2) / (1 + x**4), 1e-2
    )
    assert seen.describe(low, high).startswith("about 1 eigenvalue around -2.4")
    with pytest.raises(el.InputError, match="No window"):
        seen.describe(-2.25, -2.2)


@pytest.mark.parametrize("operator", ["walk", "laplacian"])
def test_ranks_count_from_the_operator_s_own_first_end(operator):
    graph = el.Graph.from_matrix(random_graph(400, 10))
    exact, seen = (el.scan(graph, operator=operator, probes=probes) for probes in (None, 32))
    value = el.spectrum(graph, 100, operator=operator).values[100]
    assert exact.rank_at(value) == 100 == pytest.approx(seen.rank_at(value), abs=8)
    assert exact.rank_phrase(value) == "rank 100" and seen.rank_phrase(value).startswith("about")
    last = el.spectrum(graph, 0, operator=operator, near=seen.beyond_last)
    assert last.values[0] == pytest.approx(exact.eigenvalues[-1])


@pytest.mark.parametrize("probes", [None, 4])
@pytest.mark.parametrize(
    "matrix", [path(2), sparse.eye_array(5), complete(30), star(40), disjoint(path(3), isolates(4))]
)
def test_awkward_graphs_are_counted_whole(matrix, probes):
    graph = el.Graph.from_matrix(matrix)
    seen = el.scan(graph, probes=probes)
    assert seen.counts.sum() == pytest.approx(np.count_nonzero(graph.degrees()))
    assert np.isfinite(seen.share[seen.counts > 0.1]).all() and len(seen.to_frame()) == 64


def test_an_eigenvalue_that_was_not_scouted_does_not_spoil_the_rest(monkeypatch):
    monkeypatch.setattr(local_density, "SCOUTING_STEPS", 4)
    seen = el.scan(FAMILIES["signed"](0), probes=64)
    np.testing.assert_allclose(seen.counts, by_dense_solve(seen)[0], rtol=0.5)


@pytest.mark.parametrize(("family", "operator"), [("beads", "walk"), ("crumbs", "modularity")])
def test_narrow_blocks_give_the_same_scan(family, operator, monkeypatch):
    graph = FAMILIES[family](0)
    alone = el.scan(graph, operator=operator, probes=8)
    monkeypatch.setattr(local_density, "MOST_BYTES", 0)
    one_by_one = el.scan(graph, operator=operator, probes=8)
    assert np.nanmedian(np.abs(one_by_one.share / alone.share - 1)) < 0.15


def test_a_cancelled_step_loses_nothing():
    graph = FAMILIES["grid"](0)
    scanner = Scanner(graph, probes=32)
    scanner.sharpen()

    def cancel(doing, fraction):
        raise Cancelled

    with pytest.raises(Cancelled), watched(cancel):
        scanner.sharpen()
    scanner.sharpen()
    assert scanner.finished
    np.testing.assert_array_equal(scanner.latest.counts, el.scan(graph, probes=32).counts)


@pytest.mark.parametrize(
    "wrong",
    [{"windows": 1}, {"probes": 1}, {"probes": 2.5}, {"seed": -1}, {"operator": "pagerank"}],
)
def test_bad_arguments_are_named(wrong):
    with pytest.raises(el.InputError) as caught:
        el.scan(el.load("karate"), **wrong)
    assert caught.value.setting in wrong


def test_the_probes_do_not_repeat_the_draw_that_made_the_graph():
    """Signs taken from the same stream would follow the points' order along the line."""
    order = np.argsort(np.random.default_rng(0).integers(2, size=(900, 2), dtype=np.int8)[:, 0])
    place = np.argsort(order)
    seen = el.scan(el.Graph.from_matrix(path(900)[place][:, place]), probes=2)
    assert seen.counts[-1] == pytest.approx(by_dense_solve(seen)[0][-1], rel=0.5)


def test_a_constant_on_the_diagonal_only_moves_the_scan():
    cube = FAMILIES["signed"](0).weights()
    plain, moved = (
        el.scan(el.Graph.from_matrix(cube + offset * sparse.eye_array(343), signed=True), probes=8)
        for offset in (0, -1000)
    )
    np.testing.assert_allclose(moved.values + 1000, plain.values, atol=1e-3)
    np.testing.assert_allclose(moved.counts, plain.counts, rtol=0.02)


@pytest.mark.parametrize("vector", [[1, 2], [0, 0, 0], [1, np.nan, 0], ["a", "b", "c"], None])
def test_a_decay_needs_a_finite_number_for_each_node(vector):
    with pytest.raises(el.InputError, match="3 finite numbers"):
        el.decay(el.Graph.from_matrix(1 - np.eye(3)), vector)


def test_a_decay_is_fitted_above_the_noise_in_its_tail():
    noise = 1e-9 * np.random.default_rng(0).standard_normal(401)
    vector = np.exp(-np.abs(np.arange(401) - 200) / 3) + noise
    chain = el.Graph.from_matrix(np.eye(401, k=1) + np.eye(401, k=-1))
    assert el.decay(chain, vector).length == pytest.approx(3, rel=0.01)
