"""On a small graph no method may cost much more than a dense solve, and the answer is the same."""

import awkward_graphs
import numpy as np
import pytest
from awkward_graphs import check, random_graph, uneven
from scipy import sparse

from eigenlens.core import Graph, spectrum
from eigenlens.core.progress import watched
from eigenlens.core.solvers import (
    budget,
    chebyshev,
    dense,
    dispatch,
    isolation,
    light_nodes,
    spectral_transforms,
)
from eigenlens.core.solvers.matrix import Family
from eigenlens.core.spectral.operators import WALK


def with_light_nodes(weights, share, lightness):
    is_light = np.random.default_rng(0).random(weights.shape[0]) < share
    scale = sparse.diags_array(np.where(is_light, lightness, 1))
    return scale @ weights @ scale


@pytest.mark.parametrize(
    ("weights", "asked", "first"),
    [
        (uneven(random_graph(650, 8), 12), {"k": 1, "operator": "laplacian"}, "gradients"),
        (awkward_graphs.cube(9), {"k": 12}, "_by_polynomials"),
        (random_graph(650, 30), {"k": 10, "near": 0.1}, "window"),
    ],
    ids=["tiny degrees", "many copies", "factors that fill in"],
)
def test_a_method_that_crawls_gives_way_to_a_dense_solve(weights, asked, first, methods):
    steps = []
    with watched(lambda doing, fraction: steps.append(doing)):
        result = spectrum(Graph.from_matrix(weights), **asked)
    assert (methods[0], methods[-1]) == (first, "dense_pairs")
    assert len(steps) < budget.dense_solve_work(len(result.vectors)) / budget.CALL_WORK
    assert budget.work_left() == np.inf
    check(result, asked["k"])


@pytest.mark.parametrize(
    ("name", "method"), [("random", "_by_polynomials"), ("long path", "top_by_inverse")]
)
def test_a_method_that_is_quick_is_left_to_finish(name, method, methods):
    spectrum(awkward_graphs.awkward(name), 10)
    assert methods == [method]


def test_a_small_graph_is_solved_even_if_the_iteration_fails(methods, monkeypatch):
    monkeypatch.setattr(chebyshev, "PASSES", 0)
    check(spectrum(awkward_graphs.awkward("random"), 8), 8)
    assert methods == ["_by_polynomials", "dense_pairs"]


def test_a_dense_solve_survives_the_failure_of_lapack_s_driver_for_a_few_pairs(monkeypatch):
    def failing(*arguments, **keywords):
        raise np.linalg.LinAlgError("Internal Error.")

    with monkeypatch.context() as patch:
        patch.setattr(dense.linalg, "eigh", failing)
        result = spectrum(awkward_graphs.awkward("grid"), 10)
    check(result, 10)


def test_products_and_factors_are_counted_before_they_are_made(monkeypatch):
    graph = awkward_graphs.awkward("random")
    matrix = Family(graph.within, graph.between, WALK).at(1)
    monkeypatch.setattr(spectral_transforms, "splu", None)
    with budget.limited_to(100 * matrix.cost):
        matrix @ np.ones((graph.n, 2))
        assert 90 * matrix.cost < budget.work_left() < 99 * matrix.cost
        with pytest.raises(budget.OverBudget):
            spectral_transforms.inverse(matrix, 0.1, definite=False)


def test_the_budget_follows_work_into_another_process():
    with budget.limited_to(1e6), watched(lambda *_: None), pytest.raises(budget.OverBudget):
        isolation.cancellable(True, budget.spend, 2e6)


@pytest.mark.parametrize("lightness", [1e-9, 1e-30])
def test_light_nodes_among_heavy_ones_need_no_full_factors(lightness, monkeypatch):
    monkeypatch.setattr(light_nodes, "_by_factors", None)
    graph = Graph.from_matrix(with_light_nodes(random_graph(300, 60), 0.7, lightness))
    check(spectrum(graph, 12), 12)


def test_a_light_part_whose_factors_fill_in_goes_to_lapack(methods, monkeypatch):
    monkeypatch.setattr(light_nodes, "cancellable", dispatch.cancellable)
    monkeypatch.setattr(light_nodes, "splu", None)
    parts = awkward_graphs.disjoint(random_graph(100, 12), 1e-40 * random_graph(200, 30))
    ties = awkward_graphs.from_edges(300, np.arange(100), 100 + np.arange(100), 1e-40)
    check(spectrum(Graph.from_matrix(parts + ties), 8), 8)
    assert "_by_factors" in methods
