"""What `audit` says is wasted and lost, where it should and where it should not."""

import re

import networkx as nx
import numpy as np
import planted
import pytest

from eigenlens import places
from eigenlens.core import Graph, InputError, audit, load, spectrum
from eigenlens.core.embedding.separation import class_separation, place_separation


def two_sides(extra):
    """Two dense blocks with the attribute `side`, and further edges that may bring new nodes."""
    network = nx.planted_partition_graph(2, 150, 0.14, 0.02, seed=0)
    network.add_edges_from(extra)
    sides = np.minimum(np.arange(len(network)) // 150, 1)
    weights = nx.to_scipy_sparse_array(network, sorted(network))
    return Graph.from_matrix(weights, attributes={"side": sides})


CLIQUE = list(nx.complete_graph(range(300, 305)).edges)


@pytest.mark.parametrize(
    ("extra", "taker", "nodes"),
    [
        ([*CLIQUE, (0, 300)], "a speck", range(300, 305)),
        (CLIQUE, "a small component", range(300, 305)),
        ([(0, 300), (300, 301), (301, 302), (301, 303)], "a dangling tree", range(301, 304)),
    ],
)
def test_a_wasted_dimension_names_what_takes_it(extra, taker, nodes):
    report = audit(spectrum(two_sides(extra), 10), 2, places=())
    (waste,) = report.waste
    assert report.wasted == [1] and waste.taker == taker and set(waste.nodes) == set(nodes)
    assert report.sentence.startswith(f"1 of 2 dimensions is wasted on {taker} of {len(nodes)} no")


def test_a_hub_takes_a_dimension_of_the_adjacency_but_not_of_the_walk():
    network = nx.random_regular_graph(4, 1000, seed=0)
    network.add_edges_from((hub, leaf) for hub in (0, 1) for leaf in range(2 + hub, 160, 2))
    graph = Graph.from_matrix(nx.to_scipy_sparse_array(network, range(1000)))
    (waste,) = audit(spectrum(graph, 3, operator="adjacency"), 2, places=()).waste
    assert waste.taker == "a hub" and waste.nodes[0] in (0, 1)
    assert audit(spectrum(graph, 3), 2, places=()).wasted == []


def test_the_faint_tail_of_a_speck_does_not_count_as_telling_the_sides_apart():
    # Hung on one side, the speck's vector is slightly higher all over that side.
    result = spectrum(two_sides([*CLIQUE, (0, 300)]), 10)
    report = audit(result, 1, places=())
    assert report.needs == {"side": 2}
    assert report.sentence.endswith("loses side.")
    assert audit(result, 2, places=()).sentence.endswith("loses nothing.")


def test_the_modules_are_lost_until_their_ranks_come():
    result = spectrum(load("twolevel"), 20)
    found = places(result)
    few, enough = audit(result, 4, found), audit(result, 9, found)
    assert len(few.lost) == 10 and all(each.name.startswith("module") for each in few.lost)
    assert all(5 <= few.appears[each] <= 9 for each in few.lost)
    assert enough.sentence == "9 dimensions waste nothing and lose nothing."
    assert "lose module (which needs" in few.sentence
    blind = audit(spectrum(result.graph, 4), 4, places=())
    assert blind.sentence.endswith("lose nothing that these ranks show.")
    table = few.to_frame()
    assert list(table[table.what == "lost place"].name) == [each.name for each in few.lost]


def test_the_senate_loses_its_parties_in_12_dimensions_and_not_in_enough(senate):
    result = spectrum(load("senate", first=96, last=110), 45)
    found = places(result)
    parties = {
        p for p in found if re.fullmatch(r"(Democrats|Republicans) in the \w+ Congress", p.name)
    }
    few, enough = audit(result, 12, found), audit(result, 30, found)
    assert len(parties) >= 25 and len(parties & set(few.lost)) >= 0.9 * len(parties)
    assert "lose party" in few.sentence and 15 <= few.needs["party"] <= 30
    assert not parties & set(enough.lost) and "party" not in enough.sentence
    assert few.needs["state"] is None and "state" not in few.sentence


@pytest.mark.parametrize(
    "make", [lambda: planted.of_network(nx.grid_2d_graph(15, 20)), lambda: planted.cloud(400, 4, 0)]
)
def test_a_grid_and_a_gaussian_cloud_lose_nothing(make):
    result = spectrum(make(), 30)
    assert audit(result, 2).sentence == "2 dimensions waste nothing and lose nothing."


def test_separation_is_0_for_noise_and_equal_rows_and_1_once_a_column_tells():
    random, nodes = np.random.default_rng(0), np.arange(400)
    members = nodes < 100
    columns = np.c_[np.ones(400), random.normal(size=(400, 2)), 50 * members]
    for curve in (
        place_separation(columns, nodes[members], nodes),
        place_separation(columns, nodes[~members], nodes),
        class_separation(columns, members.astype(int), nodes),
    ):
        assert curve == pytest.approx([0, 0, 0, 1], abs=0.1) and curve[0] < 1e-9


def test_what_cannot_be_audited_is_refused():
    graph = load("karate")
    with pytest.raises(InputError, match="Solve for more ranks"):
        audit(spectrum(graph, 5), 6)
    with pytest.raises(InputError, match="first ranks"):
        audit(spectrum(graph, 5, near=0.1), 2)
    with pytest.raises(InputError, match="needs a Spectrum"):
        audit(graph)


def test_one_dimension_is_allowed_as_small_a_cluster_as_two_are():
    """Either way there are two clusters to tell apart. This one has a twelfth of the nodes."""
    small = np.arange(300) < 24
    weights = np.where(small[:, None] == small, 1, 0.001) - np.eye(300)
    assert audit(spectrum(Graph.from_matrix(weights), 3), 1, places=[]).wasted == []
