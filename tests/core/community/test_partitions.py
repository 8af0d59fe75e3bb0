import numpy as np
import pytest
from awkward_graphs import awkward, complete, disjoint, isolates, path
from hypothesis import given
from hypothesis import strategies as st

from eigenlens.core import (
    Graph,
    InputError,
    accuracy,
    bisection,
    load,
    spectral_clusters,
    subspace_scores,
)
from eigenlens.core.explain import with_groups


def test_a_path_is_halved_by_a_cosine():
    result = bisection(Graph.from_matrix(path(10)))
    cosine = np.cos(np.pi * (np.arange(10) + 0.5) / 10) / np.sqrt(5)
    assert abs(result.vector @ cosine) == pytest.approx(1)
    assert result.value == pytest.approx(2 - 2 * np.cos(np.pi / 10))
    assert result.members.tolist() in ([0, 1, 2, 3, 4], [5, 6, 7, 8, 9])
    assert result.sweep.members.tolist() == result.members.tolist()


def test_bisection_separates_components_and_skips_isolates():
    result = bisection(Graph.from_matrix(disjoint(complete(3), isolates(4), complete(3))))
    assert result.members.tolist() in ([0, 1, 2], [7, 8, 9])
    assert result.cut == 0
    assert result.vector.sum() == pytest.approx(0)


def test_one_node_cannot_be_halved():
    with pytest.raises(InputError, match="two nodes"):
        bisection(awkward("one loop"))


def test_latent_coordinates_find_the_beads():
    graph = load("twolevel")
    result = spectral_clusters(graph, 5, eps=0.1)
    assert result.embedding.shape == (500, 5)
    assert result.codes.tolist() == graph.partition.codes.tolist()


def test_an_isolated_node_is_in_no_cluster():
    assert spectral_clusters(awkward("triangle and isolate"), 1).codes.tolist() == [0, 0, 0, -1]


@given(st.integers(2, 5), st.integers(0, 4), st.integers(0, 1000))
def test_the_exact_model_gives_the_smallest_community_of_the_seed(count, shared, place):
    graph = load("overlap", exact=True, count=count, size=9, growth=2, shared=shared)
    seed = place % graph.n
    smallest = min((known for known in graph.communities if seed in known), key=len)
    indicator = np.isin(np.arange(graph.n), smallest) * 1.0
    assert subspace_scores(graph, [seed], count) == pytest.approx(indicator, abs=1e-6)


def test_too_few_or_too_many_eigenvectors_get_a_remedy():
    graph = Graph.from_matrix(disjoint(complete(5), complete(3)))
    with pytest.raises(InputError, match="Use more eigenvectors"):
        subspace_scores(graph, [6], 1)
    with pytest.raises(InputError, match="from 1 to 200"):
        spectral_clusters(graph, 0)


def test_the_clusters_are_the_groups_that_explain_finds():
    graph = load("lfr", preset="mu-0.6")
    found = spectral_clusters(graph, 33).codes
    assert (
        found.tolist()
        == with_groups(Graph.from_matrix(graph.weights()), 33).partition.codes.tolist()
    )
    assert (
        min(accuracy(np.flatnonzero(found == found[c[0]]), c).f1 for c in graph.communities) > 0.8
    )
