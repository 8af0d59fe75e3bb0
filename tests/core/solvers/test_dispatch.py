"""Each kind of structure gets its method, and the right answer from it."""

import awkward_graphs
import numpy as np
import pytest
from awkward_graphs import check
from scipy import sparse
from scipy.spatial import Delaunay, KDTree

from eigenlens.core import Graph, spectrum
from eigenlens.core.solvers import conjugate_gradients, dispatch
from eigenlens.core.solvers.lanczos import top_by_lanczos
from eigenlens.core.solvers.matrix import Family
from eigenlens.core.solvers.spectral_transforms import flat_separator
from eigenlens.core.spectral.operators import WALK

pytestmark = pytest.mark.usefixtures("no_dense_fallback")


def neighbours(n, dimensions, count):
    points = np.random.default_rng(0).random((n, dimensions))
    nearest = KDTree(points).query(points, count + 1)[1][:, 1:]
    return awkward_graphs.from_edges(n, np.repeat(np.arange(n), count), nearest.ravel()).sign()


def spread(n, decades):
    edges = sparse.triu(awkward_graphs.random_graph(n, 4) + awkward_graphs.path(n), format="coo")
    weights = 10 ** np.random.default_rng(0).uniform(0, decades, edges.nnz)
    return awkward_graphs.from_edges(n, edges.row, edges.col, weights)


@pytest.mark.parametrize("operator", ["walk", "laplacian"])
@pytest.mark.parametrize(
    ("weights", "method"),
    [
        (lambda: neighbours(1500, 1, 20), "top_by_inverse"),
        (lambda: neighbours(1500, 2, 12), "top_by_inverse"),
        (lambda: neighbours(1500, 20, 10), "_by_polynomials"),
        (lambda: spread(1000, 12), "gradients"),
    ],
    ids=["chain", "plane", "cloud", "spread weights"],
)
def test_the_structure_chooses_the_method(weights, method, operator, methods):
    check(spectrum(Graph.from_matrix(weights()), 10, operator=operator), 10)
    assert methods == [method]


@pytest.mark.parametrize(("k", "method"), [(3, "top_by_inverse"), (12, "_by_polynomials")])
def test_a_long_chain_of_dense_blocks_is_factored(k, method, methods):
    periods, seats, rng = 200, 56, np.random.default_rng(0)
    agreement = [(block := rng.random((seats, seats))) + block.T for _ in range(periods)]
    terms = sparse.diags_array(
        [1.0] * 8, offsets=[1, 2, 3, 4, -1, -2, -3, -4], shape=(periods,) * 2
    )
    weights = sparse.block_diag(agreement) + sparse.kron(terms, sparse.eye_array(seats))
    result = spectrum(Graph.from_matrix(weights), k)
    walked = weights @ result.vectors / weights.sum(axis=1).A
    assert walked == pytest.approx(result.vectors * result.values, abs=1e-6)
    assert methods == [method]


def is_flat(weights):
    graph = Graph.from_matrix(weights)
    return flat_separator(Family(graph.within, graph.between, WALK).at(1)) is not None


def test_a_few_long_edges_do_not_hide_a_plane():
    n, rng = 50_000, np.random.default_rng(1)
    corners = Delaunay(rng.random((n, 2))).simplices
    mesh = awkward_graphs.from_edges(n, corners.ravel(), np.roll(corners, 1, axis=1).ravel())
    assert is_flat(mesh + awkward_graphs.from_edges(n, *rng.integers(n, size=(2, 50))))
    assert not is_flat(neighbours(20_000, 3, 8))


def test_polynomials_take_over_where_the_preconditioner_fails(methods, monkeypatch):
    monkeypatch.setattr(conjugate_gradients, "MOST_STEPS", 2)
    check(spectrum(Graph.from_matrix(spread(700, 7)), 5, operator="laplacian"), 5)
    assert methods[:2] == ["gradients", "_by_polynomials"]


def test_conjugate_gradients_find_every_copy(methods):
    graph = Graph.from_matrix(
        awkward_graphs.flower(7, awkward_graphs.uneven(awkward_graphs.random_graph(150, 10), 3))
    )
    check(spectrum(graph, 20, operator="laplacian"), 20)
    assert methods == ["gradients"]


@pytest.mark.parametrize("operator", ["walk", "adjacency"])
def test_lanczos_notices_a_copy_past_any_last_rank(operator, methods, monkeypatch):
    def with_rough_guards(matrix, count, *rest):
        found = top_by_lanczos(matrix, count, *rest)
        guards = found.basis[:, count:]
        guards += 1e-4 * np.random.default_rng(0).standard_normal(guards.shape)
        return found

    monkeypatch.setattr(dispatch, "top_by_lanczos", with_rough_guards)
    graph = Graph.from_matrix(awkward_graphs.flower(3, awkward_graphs.random_graph(400, 12)))
    whole = spectrum(graph, 150, operator=operator)
    assert methods == ["dense_pairs"] and 0 < whole.repeated.mean() < 1
    for k in (*range(1, 13), *range(42, 48)):
        assert (spectrum(graph, k, operator=operator).repeated == whole.repeated[: k + 1]).all()
    assert methods.count("_by_polynomials") == 18
