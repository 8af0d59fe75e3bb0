from itertools import pairwise

import numpy as np
import pytest
from awkward_graphs import (
    LARGE,
    SMALL,
    awkward,
    complete,
    disjoint,
    from_edges,
    nested,
    path,
    product,
    random_graph,
    uneven,
)
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from eigenlens.core import (
    Graph,
    InputError,
    accuracy,
    find_communities,
    find_community,
    load,
    quotients,
    ritz_scores,
)
from eigenlens.core.community import selection
from eigenlens.core.community.rounds import INFEASIBLE
from eigenlens.core.community.search import _mostly_shared
from eigenlens.core.progress import Cancelled, watched

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
LFR = load("lfr")


def mean_f1(graph, count=10, **settings):
    rng = np.random.default_rng(0)
    eligible = [known for known in graph.communities if len(known) >= 5]
    scores = []
    for i in rng.integers(len(eligible), size=count):
        seeds = rng.choice(eligible[i][graph.degrees()[eligible[i]] > 0], 2, replace=False)
        scores.append(accuracy(find_community(graph, seeds, **settings).members, eligible[i]).f1)
    return np.mean(scores)


@pytest.mark.parametrize(
    ("name", "settings", "least"),
    [
        ("karate", {}, 0.85),
        ("twolevel", {}, 0.99),
        ("overlap", {}, 0.9),
        ("overlap", {"exact": True}, 0.9),
        ("lfr", {"preset": "mu-0.6"}, 0.95),
        ("lfr", {"preset": "overlapping"}, 0.85),
        ("lfr", {"nodes": 20_000, "min_size": 300, "max_size": 600, "mixing": 0.3}, 0.95),
    ],
)
def test_planted_communities_are_found(name, settings, least):
    assert mean_f1(load(name, **settings), 8) >= least


@pytest.mark.parametrize(
    ("name", "file", "least"),
    [
        ("dolphins", "dolphins_gt.gml", 0.9),
        ("football", "football.gml", 0.75),
        ("email", "email-Eu-core.txt", 0.4),
    ],
)
def test_real_communities_are_found(name, file, least, real_data):
    real_data(f"graphs/{file}")
    assert mean_f1(load(name), 60) >= least


def blocks(size, count, inside, outside):
    """Random blocks, with these mean numbers of edges at a node."""
    rng, n = np.random.default_rng(size), size * count
    near, far = (rng.integers(n, size=int(n * degree / 2)) for degree in (inside, outside))
    homes = np.append(near // size, (far // size + rng.integers(1, count, len(far))) % count)
    ends = homes * size + rng.integers(size, size=len(homes))
    return Graph.from_matrix(from_edges(n, np.append(near, far), ends))


@pytest.mark.parametrize("seeds", [[5], [5, 900]])
@pytest.mark.parametrize(
    "model", [(2000, 2, 12, 1), (4000, 10, 12, 1), (20_000, 2, 12, 1), (2000, 3, 250, 50)]
)
def test_large_blocks_are_found_without_a_note(model, seeds):
    found = find_community(blocks(*model), seeds)
    assert accuracy(found.members, np.arange(model[0])).f1 > 0.99
    assert found.notes == ()


def test_the_search_ends_once_the_community_has_room():
    graph = blocks(1500, 30, 12, 1)
    assert len(find_community(graph, [5]).rounds[-1].region.nodes) == 6000
    cliques = Graph.from_matrix(graph.weights() + disjoint(*[complete(9)] * 5000))
    assert len(find_community(cliques, [5]).rounds[-1].region.nodes) == 1500


@pytest.mark.parametrize("degree", [1.5, 3, 6])
def test_a_large_random_graph_has_no_clear_community(degree):
    graph = blocks(4000, 2, degree, degree)
    found = find_community(graph, np.flatnonzero(graph.degrees() > 2)[:2])
    assert found.notes[0] == selection.FAINT


def test_seeds_in_two_large_blocks_are_not_given_one_in_silence():
    found = find_community(blocks(2000, 8, 12, 1), [5, 2005])
    assert found.notes or accuracy(found.members, np.arange(4000)).f1 > 0.99


def test_clouds_of_points_are_found_whole():
    cloud = np.arange(1600) // 400
    points = np.random.default_rng(0).normal(size=(1600, 4)) + 4.5 * np.eye(4)[cloud]
    nearest = KDTree(points).query(points, 11)[1][:, 1:]
    weights = from_edges(1600, np.arange(1600).repeat(10), nearest.ravel())
    graph = Graph.from_matrix(weights, communities=tuple(np.arange(1600).reshape(4, -1)))
    assert mean_f1(graph, 5) > 0.95


@pytest.mark.parametrize("method", ["auto", "talk"])
@pytest.mark.parametrize("name", [*SMALL, *LARGE])
def test_the_result_is_consistent_on_awkward_graphs(name, method):
    graph = awkward(name)
    seeds = np.flatnonzero(graph.degrees())[[0, -1]]
    found = find_community(graph, seeds, method=method, reseeds=1)
    assert np.isin(seeds, found.members).all()
    assert found.scores.shape == (graph.n,)
    assert (found.scores >= 0).all()
    others = np.delete(found.scores, found.members)
    assert found.scores[np.setdiff1d(found.members, seeds)].min(initial=9) >= (
        others.max(initial=0) - 1e-9
    )
    assert found.sweep.conductance[found.sweep.size - 1] == pytest.approx(
        quotients(graph, found.members).conductance, abs=1e-9
    )


@given(st.integers(0, 1000), st.sampled_from([1e-200, 1e-12, 0.3, 7, 1e200]), st.integers(0, 1))
def test_the_scale_of_the_weights_plays_no_part(seed, scale, decades):
    weights = uneven(random_graph(60, 5, seed), decades, seed)
    seeds = np.flatnonzero(weights.sum(axis=1))[:2]
    plain, scaled = (find_community(Graph.from_matrix(weights * s), seeds) for s in (1, scale))
    assert plain.members.tolist() == scaled.members.tolist()


def test_the_coupling_is_used():
    graph = load("twolevel", beads="EE")
    assert find_community(graph, [3, 150], eps=0).members.tolist() == list(range(200))
    assert find_community(graph, [3, 50], eps=0.1).members.tolist() == list(range(100))


def test_seeds_in_different_components_each_get_their_community():
    found = find_community(Graph.from_matrix(disjoint(*[complete(5)] * 3)), [0, 12])
    assert found.members.tolist() == [0, 1, 2, 3, 4, 10, 11, 12, 13, 14]
    assert found.notes == (selection.APART.format(2),)


def test_a_graph_without_communities_says_so():
    assert find_community(awkward("complete"), [0]).notes == (selection.NO_BOUNDARY,)
    assert find_community(awkward("random"), [0]).notes == (selection.FAINT,)


def test_a_stray_seed_does_not_spoil_the_community():
    known, stray = LFR.communities[0], LFR.communities[1][0]
    found = find_community(LFR, [*known[:9], stray])
    assert found.members.tolist() == sorted([*known, stray])
    assert found.notes == (selection.LOOSE,)


def test_a_community_that_outgrows_the_search_says_so(monkeypatch):
    monkeypatch.setattr(selection, "REGION_SIZES", (100,))
    assert selection.CRAMPED.format(100) in find_community(LFR, LFR.communities[0][:2]).notes


def test_each_reseed_adds_the_best_other_node():
    seeds = LFR.communities[2][:2]
    found = find_community(LFR, seeds, method="talk", steps=8, reseeds=4)
    assert found.rounds[0].scores == pytest.approx(ritz_scores(LFR, seeds, steps=8))
    assert [len(stage.seeds) for stage in found.rounds] == [2, 3, 4, 5, 6]
    for before, after in pairwise(found.rounds):
        assert before.scores[after.seeds[-1]] == np.delete(before.scores, before.seeds).max()


def test_the_talk_s_method_solves_its_first_benchmark():
    assert mean_f1(LFR, 3, method="talk") > 0.9


def test_an_infeasible_program_is_noted():
    # Without laziness, the alternating vector of a bipartite graph is as slow as the constant one.
    found = find_community(awkward("star"), [1], method="talk", laziness=0, vectors=1, reseeds=0)
    assert found.notes == (INFEASIBLE,)
    assert found.scores[1] == pytest.approx(1)


@pytest.mark.parametrize(("exact", "least"), [(False, 0.95), (True, 1)])
def test_a_seed_in_two_communities_yields_both(exact, least):
    graph = load("overlap", exact=exact)
    first, second, _ = graph.communities
    found = find_communities(graph, [first[-1]])
    by_place = sorted((each.members for each in found), key=min)
    for members, known in zip(by_place, (first, second), strict=True):
        assert accuracy(members, known).f1 >= least
    assert len(find_communities(graph, [first[0]])) == 1


def test_an_unknown_method_or_setting_is_refused():
    with pytest.raises(InputError, match="'auto' or 'talk'"):
        find_community(LFR, [0], method="best")
    with pytest.raises(InputError, match="no setting 'size'"):
        find_community(LFR, [0], size=30)


def test_a_search_can_be_cancelled():
    def cancel(doing, fraction):
        raise Cancelled

    with watched(cancel), pytest.raises(Cancelled):
        find_community(LFR, [0])


def test_seeds_that_only_a_larger_region_joins_are_not_said_to_be_apart():
    weights = disjoint(complete(12), complete(12), product(path(30), path(150))).tolil()
    for clique, corner in ((0, 24), (12, weights.shape[0] - 1)):
        weights[clique, corner] = weights[corner, clique] = 1
    found = find_community(Graph.from_matrix(weights), [5, 17])
    assert found.members.tolist() == list(range(24))
    assert selection.APART.format(2) not in found.notes


def test_a_vague_set_inside_a_large_dense_block_widens_the_search():
    graph = Graph.from_matrix(nested((3000, 12_000), (100, 27)))
    for seeds in ([1], [2], [3, 4]):
        assert accuracy(find_community(graph, seeds).members, np.arange(3000)).f1 > 0.99


def test_a_community_inside_another_is_not_a_second_community():
    found = find_community(Graph.from_matrix(nested((25, 100, 500), (14, 6, 2))), [3, 17])
    inner, outer = found.at_level(0), found.at_level(1)
    assert _mostly_shared(inner, outer) and _mostly_shared(outer, inner)
