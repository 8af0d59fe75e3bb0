import numpy as np
import pytest
from awkward_graphs import joined_grids, nested, path, product, random_graph

from eigenlens.core import Graph, accuracy, find_community, load
from eigenlens.core.neighbours import joined


def test_michigan_and_alabama_lie_in_different_conferences(real_data):
    real_data("graphs/football.gml")
    found = find_community(load("football"), ["Michigan", "Alabama"])
    assert found.notes == (
        "The seeds lie in different communities, which are given together: "
        "12 nodes around Alabama and 11 nodes around Michigan.",
    )
    assert len(found.members) == 23
    assert find_community(load("football"), ["Michigan", "OhioState"]).notes == ()


@pytest.mark.parametrize(
    ("weights", "size", "seeds"),
    [
        (nested((40, 400), (14, 3)), 40, [1, 45]),
        (nested((40, 400), (14, 3)), 40, [1, 2, 45, 90]),
        (nested((2000, 16_000), (12, 1)), 2000, [5, 2005]),
        (joined_grids(8, 6), 64, [9, 100]),
    ],
)
def test_seeds_in_different_blocks_get_each_block(weights, size, seeds):
    found = find_community(Graph.from_matrix(weights), seeds)
    assert "different communities" in found.notes[0]
    for home, block in zip(found.homes, np.unique(np.array(seeds) // size), strict=True):
        assert accuracy(home, block * size + np.arange(size)).f1 > 0.95


@pytest.mark.parametrize(
    ("weights", "size"),
    [
        (load("twolevel").weights(), 100),  # the two modules of a bead are one community
        (nested((40, 400), (14, 3)), 40),
        (joined_grids(12, 6), 144),
        (product(path(25), path(20)), 500),
        (path(200), 200),
        (random_graph(400, 4), 400),
        (random_graph(400, 12), 400),
    ],
)
def test_seeds_of_one_block_or_of_a_graph_with_none_are_not_said_to_differ(weights, size):
    graph, rng = Graph.from_matrix(weights), np.random.default_rng(0)
    for _ in range(6):
        found = find_community(graph, rng.choice(np.flatnonzero(graph.degrees()[:size]), 2, False))
        assert not found.homes
        assert "different" not in " ".join(found.notes)


def test_two_patches_of_one_cloud_that_share_nodes_are_not_different_communities():
    points = np.random.default_rng(32).normal(size=(300, 4))
    assert find_community(Graph.from_matrix(joined(points, 8, 300)), [0, 7]).homes == ()
