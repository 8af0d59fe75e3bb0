import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from eigenlens.components.figures.arrangement import node_link_positions, node_order
from eigenlens.core import Graph, InputError, spectrum

PATH = np.array([[0, 1, 0], [1, 0, 2], [0, 2, 0]])


def test_groups_split_the_weights_so_that_eps_one_is_the_graph():
    graph = Graph.from_matrix(PATH, groups="aab", labels=[7, 8, 9])
    assert graph.weights(1).toarray().tolist() == PATH.tolist()
    assert graph.weights(0).toarray().tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 0]]
    assert graph.degrees(3).tolist() == [1, 7, 6]
    assert (graph.labels, graph.groups) == (("7", "8", "9"), ("a", "a", "b"))


def test_the_input_is_copied_and_left_alone():
    given = sparse.csr_array(PATH.astype(float))
    graph = Graph.from_matrix(given, groups="aab")
    assert given.toarray().tolist() == PATH.tolist()
    given.data[:] = 9
    assert graph.weights().max() == 2


def test_a_stored_zero_is_no_edge_and_the_isolate_is_reported():
    stored = sparse.csr_array(([1, 1, 0, 0], ([0, 1, 1, 2], [1, 0, 2, 1])))
    graph = Graph.from_matrix(stored, labels="abc")
    assert graph.edge_count == 1
    assert graph.notes[0].startswith("1 isolated node (c)")


def test_nodes_are_found_by_id_or_by_a_label_of_their_own():
    graph = Graph.from_matrix(PATH, labels=["x", "x", "y"], ids="abc")
    assert (graph.node("b"), graph.node("y")) == (1, 2)
    with pytest.raises(InputError, match="use an id: a, b"):
        graph.node("x")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"matrix": np.ones((2, 3))}, "square"),
        ({"matrix": [[0, 1], [1]]}, "differ in length"),
        ({"matrix": [[0, 1], [2, 0]]}, "not symmetric"),
        ({"matrix": -PATH}, "negative"),
        ({"matrix": PATH * np.nan}, "NaN"),
        ({"matrix": PATH * 1j}, "real numbers"),
        ({"matrix": PATH * 0}, "no edges"),
        ({"matrix": PATH, "labels": "ab"}, "2 labels for 3 nodes"),
        ({"matrix": PATH, "coupling": np.eye(2)}, "coupling has 2 rows"),
        ({"matrix": sparse.coo_array((10**9, 10**9))}, "limit"),
    ],
)
def test_unusable_matrices_are_refused(arguments, said):
    with pytest.raises(InputError, match=said):
        Graph.from_matrix(**arguments)


@given(seed=st.integers(0, 10**6), n=st.integers(4, 40), scale=st.sampled_from([1e-9, 3, 1e12]))
def test_relabelling_nodes_and_scaling_weights_change_nothing(seed, n, scale):
    rng = np.random.default_rng(seed)
    upper, groups, order = np.triu(rng.random((n, n)), 1), rng.integers(0, 3, n), rng.permutation(n)
    weights = upper + upper.T
    one = spectrum(Graph.from_matrix(weights, groups=groups), eps=0.1)
    moved = Graph.from_matrix(scale * weights[order][:, order], groups=groups[order])
    other = spectrum(moved, eps=0.1)
    assert other.values == pytest.approx(one.values, abs=1e-10)
    assert other.csl == pytest.approx(one.csl[order], abs=1e-7)
    assert other.transition == one.transition


def test_a_shuffled_block_graph_is_ordered_block_by_block():
    blocks = nx.to_numpy_array(nx.planted_partition_graph(4, 30, 0.6, 0.02, seed=1))
    shuffle = np.random.default_rng(0).permutation(120)
    order = node_order(Graph.from_matrix(blocks[shuffle][:, shuffle]))
    assert np.count_nonzero(np.diff(shuffle[order] // 30)) == 3


def test_an_order_that_already_shows_structure_is_kept():
    assert node_order(Graph.from_matrix(nx.to_numpy_array(nx.path_graph(30)))).tolist() == [
        *range(30)
    ]


def test_a_drawing_puts_neighbours_close():
    positions = node_link_positions(nx.to_scipy_sparse_array(nx.barbell_graph(8, 0), dtype=float))
    left, right = positions[:8], positions[8:]
    assert abs(left[:, 0].mean() - right[:, 0].mean()) > 3 * left.std(axis=0).max()
