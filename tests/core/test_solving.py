import awkward_graphs
import networkx as nx
import numpy as np
import pytest
from awkward_graphs import check, disjoint, path
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from eigenlens.core import Graph, InputError, leverage, limits, load, spectra, spectrum
from eigenlens.core.spectral.operators import OPERATORS

pytestmark = pytest.mark.usefixtures("no_dense_fallback")

every_operator = pytest.mark.parametrize("operator", OPERATORS)
KARATE = nx.to_numpy_array(nx.karate_club_graph())


@every_operator
@pytest.mark.parametrize("name", awkward_graphs.SMALL)
def test_small_awkward_graphs_match_a_dense_solve(name, operator):
    for k in (0, 4, 100):
        check(spectrum(awkward_graphs.awkward(name), k, operator=operator), k)


@pytest.mark.parametrize("operator", ["walk", "adjacency", "laplacian", "modularity"])
@pytest.mark.parametrize("name", awkward_graphs.LARGE)
def test_large_awkward_graphs_match_a_dense_solve(name, operator):
    graph = awkward_graphs.awkward(name)
    top = spectrum(graph, 60, operator=operator)
    check(top, 60)
    check(spectrum(graph, 8, operator=operator), 8)
    check(spectrum(graph, 12, operator=operator, near=top.values[-1]), 12)


@pytest.mark.parametrize(("operator", "value"), [("walk", 1), ("laplacian", 0), ("normalized", 0)])
def test_eight_paths_keep_eight_trivial_pairs(operator, value):
    for k in (3, 7, 20):
        result = spectrum(awkward_graphs.awkward("eight paths"), k, operator=operator)
        assert np.isclose(result.values, value, atol=1e-12).sum() == min(8, k + 1)
        assert result.repeated[:8].all()
        assert (result.vectors[:, :8] >= 0).all()


@pytest.mark.parametrize("operator", ["walk", "adjacency", "laplacian", "normalized"])
def test_each_vector_sits_on_one_component(operator):
    sizes = [200, 200, 7, 7, 7, 3]
    result = spectrum(Graph.from_matrix(disjoint(*map(path, sizes))), 150, operator=operator)
    mass = np.add.reduceat(result.csl, np.cumsum(sizes) - sizes)
    assert (np.count_nonzero(mass, axis=0) == 1).all()


@every_operator
def test_very_many_tiny_components(operator):
    triangles = sparse.kron(sparse.eye_array(10_000), awkward_graphs.complete(3))
    result = spectrum(Graph.from_matrix(triangles), 5, operator=operator)
    top = {"walk": 1, "adjacency": 2, "modularity": 2, "regularized": 0.5}.get(operator, 0)
    np.testing.assert_allclose(result.values, top, atol=1e-9)
    assert result.repeated.all()


@every_operator
def test_the_cube_keeps_its_multiplicities(operator):
    result = spectrum(awkward_graphs.awkward("10-cube"), 59, operator=operator)
    expected = [10, 45, 5] if operator == "modularity" else [1, 10, 45, 4]
    assert np.bincount(result.eigenspace).tolist() == expected


@every_operator
@pytest.mark.parametrize("k", [1, 5, 100])
def test_the_stars_leverage_needs_no_basis(operator, k):
    result = spectrum(awkward_graphs.awkward("star"), k, operator=operator)
    assert result.repeated[1]
    if operator == "modularity":  # the constant vector joins the eigenspace
        assert leverage(result, 1).sum() == pytest.approx(30)
    else:
        np.testing.assert_allclose(leverage(result, 1), [0] + [29 / 30] * 30, atol=1e-12)


def test_leverage_of_a_simple_eigenvalue_is_its_csl():
    result = spectrum(awkward_graphs.awkward("path"), 3)
    np.testing.assert_allclose(leverage(result, 3), result.csl[:, 3])


def test_leverage_follows_an_eigenspace_out_of_a_window():
    result = spectrum(awkward_graphs.awkward("8-cube"), 4, near=0.5)
    np.testing.assert_allclose(leverage(result, 0), 28 / 256)


def test_leverage_refuses_a_bad_rank_and_a_vast_eigenspace(monkeypatch):
    result = spectrum(awkward_graphs.awkward("wide star"), 3)
    with pytest.raises(InputError, match="from 0 to 3"):
        leverage(result, 4)
    monkeypatch.setattr(limits, "EIGENPAIRS", 50)
    with pytest.raises(InputError, match="repeated past"):
        leverage(result, 1)


@every_operator
def test_a_copy_just_past_the_last_rank_is_noticed(operator):
    k = 0 if operator == "modularity" else 1
    assert spectrum(awkward_graphs.awkward("cycle"), k, operator=operator).repeated[k]


@every_operator
@pytest.mark.parametrize("n", [30, 700])
def test_signs_do_not_depend_on_the_method(operator, n):
    graph = Graph.from_matrix(path(n))
    few, many = (spectrum(graph, k, operator=operator).vectors for k in (3, n))
    np.testing.assert_allclose(few, many[:, :4], atol=1e-7)
    assert operator == "modularity" or (few[:, 0] > 0).all()


@every_operator
def test_an_isolated_node_is_left_out(operator):
    result = spectrum(awkward_graphs.awkward("triangle and isolate"), operator=operator)
    assert result.vectors.shape == (4, 3)
    assert not result.vectors[3].any()
    assert np.isfinite(result.ipr).all()


@every_operator
def test_a_node_may_be_isolated_at_eps_zero_alone(operator):
    graph = Graph.from_matrix(path(5), groups="aaaab")
    assert len(spectrum(graph, eps=0, operator=operator).values) == 4
    check(spectrum(graph, eps=0, operator=operator), 100)


@every_operator
@pytest.mark.parametrize("factor", [1e-150, 1e-12, 1e12, 1e150])
def test_the_scale_of_the_weights_changes_no_vector(operator, factor):
    for weights in (KARATE, awkward_graphs.random_graph(600, 12)):
        plain = spectrum(Graph.from_matrix(weights), 8, operator=operator)
        result = spectrum(Graph.from_matrix(weights * factor), 8, operator=operator)
        np.testing.assert_allclose(result.vectors, plain.vectors, atol=1e-4)
        np.testing.assert_allclose(result.square_spectrum, plain.square_spectrum, atol=1e-9)
        assert not result.repeated.any()


def test_the_laplacian_of_a_steep_path():
    result = spectrum(awkward_graphs.awkward("steep path"), 2, operator="laplacian")
    np.testing.assert_allclose(result.values, [0, 0.030265, 0.144613], atol=1e-6)
    assert not result.repeated.any()


@every_operator
def test_a_stored_zero_is_no_edge(operator):
    stored = path(6)
    stored[2, 3] = stored[3, 2] = 0
    result = spectrum(Graph.from_matrix(stored), operator=operator)
    apart = spectrum(Graph.from_matrix(disjoint(path(3), path(3))), operator=operator)
    np.testing.assert_array_equal(result.vectors, apart.vectors)


def test_a_long_path_matches_its_closed_form():
    n = 30_000
    result = spectrum(Graph.from_matrix(path(n)), 10, operator="laplacian")
    exact = 4 * np.sin(np.pi * np.arange(11) / (2 * n)) ** 2
    np.testing.assert_allclose(result.values, exact, rtol=1e-6, atol=1e-14)
    np.testing.assert_allclose(n * result.ipr[1:], 1.5, rtol=1e-4)
    assert not result.repeated.any()


def test_results_are_read_only():
    graph = load("twolevel")
    result = spectrum(graph, 10)
    arrays = [getattr(result, name) for name in dir(result) if not name.startswith("_")]
    arrays = [array for array in arrays if isinstance(array, np.ndarray)]
    assert len(arrays) >= 9
    arrays += [graph.within.data, graph.between.data, graph.partition.codes, *graph.communities]
    assert not any(array.flags.writeable for array in arrays)


@pytest.mark.parametrize(
    "arguments",
    [
        {"k": -1},
        {"k": 2.5},
        {"k": "3"},
        {"operator": "pagerank"},
        {"eps": -1},
        {"eps": np.nan},
        {"eps": 0},
        {"eps": 1e308},
        {"near": np.inf},
        {"near": "top"},
    ],
    ids=str,
)
def test_a_bad_argument_is_named(arguments):
    with pytest.raises(InputError) as caught:
        spectrum(Graph.from_matrix(path(3), groups="abc"), **arguments)
    assert [caught.value.setting] == list(arguments)


@pytest.mark.parametrize("call", [lambda g: spectrum(g.weights()), lambda g: spectra(g, 0.1)])
def test_an_argument_of_the_wrong_kind_is_refused(call):
    with pytest.raises(InputError):
        call(Graph.from_matrix(path(3)))


def test_limits_apply_to_what_the_graph_can_give(monkeypatch):
    assert len(spectrum(awkward_graphs.awkward("path"), 10**9).values) == 30
    with pytest.raises(InputError, match="ranks"):
        spectrum(Graph.from_matrix(path(3000)), limits.EIGENPAIRS + 1)
    monkeypatch.setattr(limits, "VECTOR_ENTRIES", 100)
    with pytest.raises(InputError, match="entries"):
        spectrum(awkward_graphs.awkward("path"), 3)


@given(
    n=st.integers(8, 200),
    degree=st.integers(1, 6),
    seed=st.integers(0, 99),
    k=st.integers(0, 30),
    eps=st.sampled_from([0.001, 0.3, 1, 10]),
    operator=st.sampled_from(OPERATORS),
    near=st.none() | st.sampled_from([0, 1, -0.5, 0.3, 1e6]),
)
def test_any_graph_matches_a_dense_solve(n, degree, seed, k, eps, operator, near):
    graph = Graph.from_matrix(awkward_graphs.random_graph(n, degree, seed), groups=np.arange(n) % 3)
    check(spectrum(graph, k, eps, operator, near), k)
