import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenlens.core import InputError, load


def membership(graph):
    return np.column_stack([np.isin(np.arange(graph.n), known) for known in graph.communities])


def mixing_of_nodes(graph):
    member, weights = membership(graph), graph.weights().toarray()
    return (weights * ~(member @ member.T)).sum(axis=1) / weights.sum(axis=1)


@given(st.floats(0, 0.9), st.sampled_from([0, 0.1, 0.5, 1]), st.integers(0, 1000))
def test_the_graph_is_as_requested(mixing, overlap, seed):
    graph = load("lfr", nodes=500, mixing=mixing, overlap=overlap, seed=seed)
    member, weights, shares = membership(graph), graph.weights(), mixing_of_nodes(graph)
    assert shares.mean() == pytest.approx(mixing, abs=0.02)
    assert np.average(shares, weights=graph.degrees()) == pytest.approx(mixing, abs=0.02)
    doubled = round(500 * overlap)
    assert np.bincount(member.sum(axis=1), minlength=3).tolist() == [0, 500 - doubled, doubled]
    assert all(20 <= len(known) <= 50 for known in graph.communities)
    assert graph.degrees().mean() == pytest.approx(20, rel=0.15)
    assert set(weights.data) == {1}
    assert not weights.diagonal().any()


def test_the_overlapping_preset_has_the_talk_s_counts():
    graph = load("lfr", preset="overlapping")
    assert (graph.n, len(graph.communities), graph.groups) == (1000, 47, None)
    assert np.count_nonzero(membership(graph).sum(axis=1) == 2) == 500


def test_a_partition_is_also_the_groups():
    graph = load("lfr")
    assert graph.partition.codes.tolist() == membership(graph).argmax(axis=1).tolist()


def test_the_seed_fixes_the_graph():
    first, again, other = (load("lfr", seed=seed).weights() for seed in (1, 1, 2))
    assert (first != again).nnz == 0
    assert (first != other).nnz > 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"degree": 60}, "largest degree"),
        ({"min_size": 60}, "largest community"),
        ({"nodes": 80}, "half of the nodes"),
        ({"min_size": 47, "max_size": 47}, "add up"),
        ({"nodes": 1_000_000}, "edges"),
        ({"nodes": 100, "degree": 200, "max_degree": 300, "mixing": 0.9}, "mixing reaches only"),
    ],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        load("lfr", **settings)
