import networkx as nx
import numpy as np
import pytest
from awkward_graphs import complete, cycle, disjoint, from_edges, isolates, random_graph, uneven
from hypothesis import given
from hypothesis import strategies as st

from eigenlens.core.community.conductance import sweep_cut


@given(st.integers(0, 1000))
def test_conductance_of_each_prefix_agrees_with_networkx(seed):
    weights = uneven(random_graph(15, 4, seed) + cycle(15), 2, seed).tocsr()
    scores = np.random.default_rng(seed).normal(size=15)
    result, network = sweep_cut(weights, scores), nx.from_scipy_sparse_array(weights)
    expected = [nx.conductance(network, result.order[:k], weight="weight") for k in range(1, 15)]
    assert result.order.tolist() == np.argsort(-scores).tolist()
    assert result.conductance == pytest.approx([*expected, 1])
    assert result.size == np.argmin(expected) + 1


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_a_barbell_is_cut_at_its_bridge(scale):
    weights = scale * (disjoint(complete(5), complete(5)) + from_edges(10, [4], [5]))
    result = sweep_cut(weights, np.arange(10.0) * scale)
    assert result.members.tolist() == [5, 6, 7, 8, 9]
    assert result.conductance[4] == pytest.approx(1 / 21)
    assert result.cut(2).tolist() == [8, 9]


def test_ties_go_to_the_lower_index_and_the_smaller_set():
    noisy = 1 + 1e-14 * np.random.default_rng(0).random(9)
    result = sweep_cut(disjoint(*[complete(3)] * 3) / 3, noisy)
    assert result.order.tolist() == list(range(9))
    assert result.size == 3


def test_a_side_without_edges_is_no_cut():
    result = sweep_cut(disjoint(isolates(1), complete(4), isolates(1)), np.zeros(6))
    assert result.conductance == pytest.approx([1, 1, 2 / 3, 1, 1, 1])
