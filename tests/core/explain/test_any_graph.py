"""Weighted, disconnected and tiny graphs, with isolated nodes, loops and empty groups."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from eigenlens.core import Graph, InputError, spectrum
from eigenlens.core.explain import EffectiveModel, fit_twolevel, null_graphs, with_groups

pytestmark = pytest.mark.filterwarnings("error")


@st.composite
def graphs(draw):
    n, random = draw(st.integers(2, 40)), np.random.default_rng(draw(st.integers(0, 99)))
    edges = random.random((n, n)) < draw(st.sampled_from([0.03, 0.1, 0.4, 1]))
    weights = edges * np.exp(draw(st.sampled_from([0, 1, 4])) * random.normal(size=(n, n)))
    weights = np.triu(weights, draw(st.integers(0, 1)))
    assume(np.triu(weights, 1).any())
    count = draw(st.integers(0, n))
    groups = random.integers(count, size=n) if count else None
    return with_groups(Graph.from_matrix(weights + weights.T, groups=groups))


couplings = st.sampled_from([1e-3, 1, 50])


@settings(max_examples=60)
@given(graphs(), couplings)
def test_the_effective_model_is_a_projection(graph, eps):
    found = EffectiveModel(graph).predict(spectrum(graph, eps=eps))
    basis = found.levels.basis.toarray()
    assert basis.T @ basis == pytest.approx(np.eye(basis.shape[1]), abs=1e-9)
    assert found.value_error.max() < 1e-9
    assert found.overlap.max() < 1 + 1e-6
    assert np.isfinite(found.ipr_error).all()


@settings(max_examples=60)
@given(graphs(), couplings)
def test_the_fit_is_a_model_that_builds(graph, eps):
    try:
        fit = fit_twolevel(graph, eps)
    except InputError as refusal:
        assert "has no edges" in str(refusal) and graph.edge_count < graph.n
        return
    assert fit.model == fit.model.checked(fit.model.model_dump())
    assert sorted(fit.groups) == sorted(graph.partition.names)
    assert abs(fit.model.build().n - graph.n) <= len(fit.groups)
    assert 0 < fit.eps < np.inf


@given(graphs(), couplings)
def test_null_graphs_keep_each_nodes_edges_and_loop(graph, eps):
    data, null = graph.weights(eps), next(null_graphs(graph, eps)).weights()
    assert (np.diff(null.indptr) == np.diff(data.indptr)).all()
    assert (null.diagonal() == data.diagonal()).all()
