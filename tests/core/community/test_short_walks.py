import numpy as np
import pytest
from awkward_graphs import complete, cycle, disjoint, isolates, path, random_graph, uneven
from scipy import linalg

from eigenlens.core import Graph, InputError, load, ritz_scores
from eigenlens.core.community.region import region_around
from eigenlens.core.community.short_walks import RitzSettings, ritz_basis


@pytest.mark.parametrize("laziness", [0, 1])
def test_ritz_vectors_are_those_of_the_walk_s_own_span(laziness):
    weights = uneven(random_graph(40, 3) + cycle(40), 1).toarray()
    degrees = weights.sum(axis=1)
    backward = (laziness * np.eye(40) + weights / degrees[:, None]) / (1 + laziness)
    span = np.column_stack([np.linalg.matrix_power(backward, k)[:, 7] for k in range(5)])
    values, small = linalg.eigh(span.T * degrees @ backward @ span, span.T * degrees @ span)
    expected = span @ small[:, np.argsort(-np.abs(values))[:2]]

    region = region_around(Graph.from_matrix(weights), [7], None, 40)
    basis = ritz_basis(region, region.seeds, RitzSettings(laziness=laziness, steps=5, vectors=2))
    assert linalg.subspace_angles(basis, expected).max() < 1e-7


def test_the_seeds_community_scores_highest():
    graph = load("lfr")
    known = graph.communities[3]
    scores = ritz_scores(graph, known[:2])
    assert scores[known[:2]].min() == pytest.approx(1)
    assert np.isin(np.argsort(-scores)[: len(known)], known).mean() > 0.85


def test_an_uncoupled_bead_keeps_its_walk():
    assert not ritz_scores(load("twolevel"), [3], eps=0)[100:].any()
    assert ritz_scores(load("twolevel"), [3], eps=1)[100:].any()


def test_a_large_graph_gives_the_scores_of_the_seeds_surroundings():
    far, near = (ritz_scores(Graph.from_matrix(path(n)), [20, 23]) for n in (30_000, 60))
    assert far[:60] == pytest.approx(near, abs=1e-6)
    assert not far[60:].any()


def test_a_region_holds_the_seeds_community():
    graph = load("lfr", nodes=5000)
    known = graph.communities[0]
    region = region_around(graph, known[:2], None, 500)
    assert len(region.nodes) == 500
    assert np.isin(known, region.nodes).all()


@pytest.mark.parametrize(
    ("seeds", "message"),
    [
        ([], "at least one seed"),
        ([201], "no node 201"),
        ([-1], "no node -1"),
        ([1.5], "whole number"),
        ([None], "whole number"),
        (["nobody"], "No node is called"),
        ([200], "Seed 200 has no edges"),
        (range(101), "limit is 100"),
    ],
)
def test_unusable_seeds_are_named(seeds, message):
    with pytest.raises(InputError, match=message):
        ritz_scores(Graph.from_matrix(disjoint(path(200), isolates(1))), seeds)


def test_seeds_may_be_labels_and_may_repeat():
    graph = Graph.from_matrix(complete(3), labels="abc")
    assert ritz_scores(graph, ["b", 1]) == pytest.approx(ritz_scores(graph, 1))


@pytest.mark.parametrize("bad", [{"steps": 1}, {"vectors": 0}, {"laziness": float("nan")}])
def test_bad_settings_are_named(bad):
    with pytest.raises(InputError) as refusal:
        ritz_scores(load("karate"), [0], **bad)
    assert refusal.value.setting in bad
