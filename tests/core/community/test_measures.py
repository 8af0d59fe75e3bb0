from dataclasses import astuple

import numpy as np
import pytest
from awkward_graphs import awkward
from hypothesis import given
from hypothesis import strategies as st

from eigenlens.core import InputError, accuracy, known_community, load, quotients

KARATE = load("karate")


@given(st.sets(st.integers(0, 33), min_size=1, max_size=33), st.sampled_from([0.3, 1, 5]))
def test_quotients_match_their_definitions(nodes, eps):
    a = KARATE.weights(eps).toarray()
    d, s = a.sum(axis=1), np.isin(np.arange(34), list(nodes)) * 1.0
    sas, sls, sbs = (s @ m @ s for m in (a, np.diag(d) - a, a - np.outer(d, d) / d.sum()))
    size, volume = s @ s, s @ d
    expected = (sas / size, sls / size, sas / volume, sls / volume, sbs / size, sbs / volume)
    found = astuple(quotients(KARATE, nodes, eps))
    assert found == pytest.approx((*expected, sls / min(volume, d.sum() - volume)))


def test_sets_without_edges_or_nodes():
    assert astuple(quotients(awkward("triangle and isolate"), [3])) == (0, 0, 0, 0, 0, 0, 1)
    with pytest.raises(InputError, match="at least one"):
        quotients(KARATE, [])


def test_accuracy():
    assert astuple(accuracy(np.arange(4), np.arange(2, 10))) == pytest.approx((0.5, 0.25, 1 / 3))
    assert accuracy(np.arange(0), np.arange(3)).f1 == 0


def test_the_known_community_fits_the_seeds_and_then_the_answer():
    graph = load("overlap")
    first, second, _ = graph.communities
    both = np.intersect1d(first, second)[0]
    assert known_community(graph, [both]) is first
    assert known_community(graph, [both], found=second[5:]) is second
    assert known_community(graph, [both, second[-1]], found=first) is second
    assert known_community(awkward("path"), [0]) is None


def test_seeds_of_different_known_communities_have_them_all():
    graph = load("lfr")
    first, second, third = graph.communities[:3]
    truth = known_community(graph, [first[0], first[1], second[0], third[0]])
    assert set(truth) == {*first, *second, *third}


def test_a_node_that_is_listed_twice_counts_once():
    assert accuracy([0, 0, 1], [1, 0, 1]).f1 == 1
