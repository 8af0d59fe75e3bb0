"""Real symmetric matrices with any signs, against dense solves."""

import awkward_graphs
import numpy as np
import pytest
from awkward_graphs import check, cycle, disjoint, isolates, path, product, random_graph
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import eigenlens as el
from eigenlens.core.graph import NegativeWeightsError
from eigenlens.core.spectral.operators import OPERATORS

SHAPES = {
    "small": lambda seed: random_graph(40, 5, seed),
    "pieces": lambda seed: disjoint(random_graph(500, 6, seed), isolates(3), path(9), path(9)),
    "random": lambda seed: random_graph(600, 12, seed),
    "chain": lambda seed: path(600),
    "torus": lambda seed: product(cycle(24), cycle(25)),
}
TRIANGLE = np.array([[2.0, -1, 3], [-1, 0, 1], [3, 1, -4]])


def signed_graph(shape, seed, disorder, offset, scale):
    random = np.random.default_rng(seed)
    links = sparse.triu(SHAPES[shape](seed), 1, format="csr")
    links.data *= random.choice([-1, 1], links.nnz) * random.uniform(0.5, 1, links.nnz)
    energies = sparse.diags_array(offset + disorder * random.uniform(-1, 1, links.shape[0]))
    return el.Graph.from_matrix(scale * energies, scale * (links + links.T), signed=True)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    shape=st.sampled_from(list(SHAPES)),
    seed=st.integers(0, 1000),
    disorder=st.sampled_from([0, 1, 30]),
    offset=st.sampled_from([0, -3, -100, 100]),
    scale=st.sampled_from([1e-9, 1, 1e9]),
    k=st.integers(0, 12),
    where=st.one_of(st.none(), st.sampled_from([-1e6, -0.1, 0, 1, 1e6]), st.floats(0, 1)),
)
def test_both_ends_and_windows_match_a_dense_solve(shape, seed, disorder, offset, scale, k, where):
    """`where` runs from 0 at the least eigenvalue to 1 at the largest."""
    graph = signed_graph(shape, seed, disorder, offset, scale)
    values = awkward_graphs.dense_solve(graph, 1.0, "adjacency")[3]
    near = None if where is None else values[-1] + where * (values[0] - values[-1])
    check(el.spectrum(graph, k, near=near), k)


def test_any_number_below_the_spectrum_gives_its_lower_end():
    graph = signed_graph("random", 0, 1, 0, 1)
    lowest = np.linalg.eigvalsh(graph.weights().toarray())[3::-1]
    np.testing.assert_allclose(el.spectrum(graph, 3, near=-1e300).values, lowest)


def test_a_sweep_over_a_signed_coupling_matches_dense_solves():
    graph = signed_graph("random", 1, 1, 0, 1)
    for result in el.spectra(graph, np.linspace(0.5, 0.56, 7), 4):
        check(result, 4)


def test_a_signed_graph_is_solved_as_it_is():
    result = el.spectrum(el.Graph.from_matrix(TRIANGLE, signed=True))
    assert result.operator == "adjacency"
    np.testing.assert_allclose(result.values, np.linalg.eigvalsh(TRIANGLE)[::-1])


def test_rows_that_sum_to_zero_stay_in_the_spectrum():
    laplacian = np.array([[1.0, -1, 0], [-1, 2, -1], [0, -1, 1]])
    result = el.spectrum(el.Graph.from_matrix(laplacian, signed=True))
    np.testing.assert_allclose(result.values, [3, 1, 0], atol=1e-12)


def test_parts_that_cancel_at_one_coupling_are_joined_at_another():
    edge = np.array([[0.0, 1], [1, 0]])
    graph = el.Graph.from_matrix(edge, -edge, signed=True)
    np.testing.assert_allclose(el.spectrum(graph, eps=3).values, [2, -2])


def test_signs_are_kept_only_on_request():
    with pytest.raises(el.InputError, match="signed=True"):
        el.Graph.from_matrix(TRIANGLE)
    with pytest.raises(el.InputError, match="not symmetric"):
        el.Graph.from_matrix([[0, -1], [-2, 0]], signed=True)
    with pytest.raises(el.InputError, match="real numbers"):
        el.Graph.from_matrix([[0, 1j], [-1j, 0]], signed=True)


NEED_A_WALK = [
    *(
        lambda g, name=name: el.spectrum(g, operator=name)
        for name in OPERATORS
        if name != "adjacency"
    ),
    lambda g: el.scan(g, operator="walk"),
    lambda g: el.find_community(g, [0]),
    lambda g: el.ritz_scores(g, [0]),
    lambda g: el.pagerank_scores(g, [0]),
    lambda g: el.lazy_walk(g, [0]),
    lambda g: el.quotients(g, [0]),
    lambda g: el.bisection(g),
    lambda g: el.spectral_clusters(g, 2),
]


@pytest.mark.parametrize("work", NEED_A_WALK)
def test_what_needs_a_walk_says_so_and_its_way_on_works(work):
    graph = el.Graph.from_matrix(TRIANGLE, signed=True)
    with pytest.raises(NegativeWeightsError, match=r"graph\.absolute"):
        work(graph)
    assert work(graph.absolute) is not None


def test_the_absolute_graph_keeps_its_nodes_and_loses_signs_and_diagonal():
    graph = el.Graph.from_matrix(TRIANGLE, labels="abc", groups="xxy", signed=True)
    plain = graph.absolute
    assert (plain.labels, plain.groups, plain.signed) == (graph.labels, graph.groups, False)
    assert plain.weights(2).toarray().tolist() == [[0, 1, 6], [1, 0, 2], [6, 2, 0]]
    assert plain.absolute is plain and graph.edge_count == plain.edge_count == 3


def test_kept_signs_that_are_all_positive_allow_a_walk():
    graph = el.Graph.from_matrix(np.abs(TRIANGLE), signed=True)
    assert el.spectrum(graph).operator == "adjacency"
    assert el.spectrum(graph, operator="walk").values[0] == pytest.approx(1)


@pytest.mark.parametrize("end", [0, -1])
def test_a_window_just_inside_an_end_is_not_taken_for_the_end(end, monkeypatch):
    monkeypatch.setattr("eigenlens.core.solvers.dispatch.END_STEPS", 3)
    graph = signed_graph("random", 0, 1, 0, 1)
    values = np.linalg.eigvalsh(graph.weights().toarray())
    check(el.spectrum(graph, 2, near=values[-12 if end else 12]), 2)
