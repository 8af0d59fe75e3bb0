import numpy as np
import pytest
from scipy import sparse

from eigenlens.core import Graph, InputError, load
from eigenlens.core.explain import with_groups


def test_beads_are_found_and_the_graph_is_unchanged():
    beads = load("twolevel")
    found = with_groups(Graph.from_matrix(beads.weights(), labels=[f"n{i}" for i in range(500)]))
    assert (found.partition.codes == beads.partition.codes).all()
    assert (found.weights(0.3) != beads.weights(0.3)).nnz == 0
    assert found.labels[7] == "n7"
    assert "spectral clustering found 5" in found.notes[-1]


def test_given_groups_are_kept():
    graph = load("twolevel", size=10)
    assert with_groups(graph) is graph


def test_small_components_share_one_group():
    pair = sparse.csr_array(1 - np.eye(2))
    parts = [load("twolevel").weights(), *[pair] * 80, sparse.csr_array((3, 3))]
    found = with_groups(Graph.from_matrix(sparse.block_diag(parts)))
    assert found.partition.sizes.tolist() == [100] * 5 + [163]
    assert "163 nodes of small components" in found.notes[-1]


def test_the_count_can_be_chosen():
    graph = Graph.from_matrix(load("twolevel").weights())
    assert with_groups(graph, 10).partition.sizes.tolist() == [50] * 10
    assert with_groups(graph, 1).partition.sizes.tolist() == [500]
    for count in (0, 501):
        with pytest.raises(InputError, match="1 to 500 groups"):
            with_groups(graph, count)
