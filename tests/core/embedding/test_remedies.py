"""`embed` against dense solves and planted blocks."""

import networkx as nx
import numpy as np
import planted
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg, sparse

from eigenlens.core import Graph, InputError, embed, load, spectrum
from eigenlens.core.embedding.clusters import adjusted_rand, k_means, modularity, unit_rows


def blocks(count, size, degree, mixing, seed, spread=0.7):
    """Equal blocks with log-normal degrees, and each node's block."""
    random = np.random.default_rng(seed)
    block, reach = np.arange(count).repeat(size), random.lognormal(0, spread, count * size)
    rates = np.where(block[:, None] == block, 1 - mixing, mixing / (count - 1)) * degree / size
    chances = rates * np.outer(reach, reach) / reach.mean() ** 2
    upper = np.triu(random.random(rates.shape) < chances, 1)
    return Graph.from_matrix(1.0 * (upper + upper.T)), block


def with_cliques(graph, sizes):
    """Small cliques, each hung on the graph by one edge."""
    weights = sparse.block_diag([graph.within, *(1 - np.eye(s) for s in sizes)], format="lil")
    for at, first in enumerate(graph.n + np.cumsum([0, *sizes[:-1]])):
        weights[at, first] = weights[first, at] = 1
    return Graph.from_matrix(weights)


def score(coordinates, block):
    placed = np.flatnonzero(coordinates[: len(block)].any(axis=1))
    return adjusted_rand(k_means(coordinates[placed], block.max() + 1), block[placed])


@pytest.mark.parametrize(("remedy", "added"), [("none", 0), ("regularize", 1)])
def test_the_coordinates_are_the_documented_weighting_of_a_dense_solve(remedy, added):
    graph = load("karate")
    weights, degrees = graph.weights().toarray(), graph.degrees()
    masses = degrees + added * degrees.mean()
    values, vectors = (each[..., ::-1] for each in linalg.eigh(weights, np.diag(masses)))
    expected = vectors[:, 1:4] * (masses / degrees)[:, None]
    leads = (values[1:4] - values[4]) / (values[1] - values[4])
    expected *= np.maximum(leads, 0.04) ** 0.125 / np.sqrt(np.mean(expected**2, axis=0))
    found = embed(graph, 3, remedy=remedy).coordinates
    assert found * np.sign(found[0] * expected[0]) == pytest.approx(expected, abs=1e-7)


def test_a_sound_embedding_is_left_alone():
    found = embed(planted.of_network(nx.grid_2d_graph(12, 17)), 5)
    assert (found.remedy, found.waste, found.modularities) == ("none", (), {})
    assert found.reason.startswith("No dimension of the walk is wasted")


def test_specks_on_dense_blocks_are_skipped():
    graph, block = blocks(2, 150, 20, 0.1, seed=0, spread=0.2)
    graph = with_cliques(graph, [5, 6])
    found = embed(graph, 2)
    assert found.remedy == "skip" and [each.rank for each in found.waste] == [1, 2]
    assert score(spectrum(graph, 2).vectors[:, 1:], block) < 0.05
    assert score(found.coordinates, block) > 0.95
    assert f"{found.modularities['skip']:.3f} after skipping" in found.reason


def test_sparse_blocks_with_uneven_degrees_are_regularized():
    graph, block = blocks(3, 500, 4, 0.18, seed=1)
    found = embed(graph, 3)
    assert found.remedy == "regularize"
    assert score(embed(graph, 3, remedy="none").directions, block) < 0.1
    assert score(found.directions, block) > 0.5 and score(found.coordinates, block) > 0.5
    component = max(nx.connected_components(nx.Graph(graph.within)), key=len)
    assert set(found.left_out) == set(range(graph.n)) - component


def test_a_remedy_that_wastes_as_much_is_ruled_out():
    found = embed(with_cliques(planted.regular(600, 4, 0), [12, 14, 16, 18]), 2)
    assert len(found.waste) == 2 and "regularize" not in found.modularities
    assert "Regularizing wastes as many" in found.reason and "No remedy" not in found.reason


def test_it_says_so_if_no_remedy_helps():
    found = embed(with_cliques(planted.regular(30_000, 6, 0), range(10, 30)), 2)
    assert found.remedy == "none" and found.reason.startswith("No remedy helps here.")


def test_mostly_wasted_dimensions_are_not_kept_for_giving_few_clusters():
    graph = with_cliques(blocks(2, 400, 20, 0.1, seed=0, spread=0.2)[0], range(4, 10))
    found = embed(graph, 7)
    assert len(found.waste) == 6 and found.remedy != "none"


def test_large_components_are_told_apart():
    parts = [planted.regular(size, 10, size).within for size in (80, 70, 60)]
    found = embed(sparse.block_diag(parts), 3)
    assert score(found.directions, np.repeat([0, 1, 2], [80, 70, 60])) == 1


def test_known_groups_play_no_part():
    graph, block = blocks(2, 200, 4, 0.1, seed=2)
    grouped = Graph.from_matrix(graph.within, attributes={"block": block})
    assert np.array_equal(embed(graph, 2).coordinates, embed(grouped, 2).coordinates)


def test_migration_keeps_its_states(migration):
    found = embed(migration, 49)
    assert found.remedy == "none" and score(found.directions, found.graph.partition.codes) > 0.72


def test_arrays_and_anndata_keep_their_rows():
    import anndata

    random = np.random.default_rng(0)
    cloud = random.integers(3, size=240)
    table = random.normal(size=(240, 6)) + 5 * np.eye(6)[cloud]
    cells = anndata.AnnData(table)
    cells.obsm["X_spectral"] = embed(cells, 2).coordinates
    for coordinates in (cells.obsm["X_spectral"], embed(table, 2).coordinates):
        assert coordinates.flags.writeable and score(coordinates, cloud) > 0.9


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"dimensions": 0}, "1 dimension or more"),
        ({"dimensions": 2.5}, "whole number"),
        ({"dimensions": 34}, "33 dimensions at most"),
        ({"remedy": "pray"}, "Choose skip, regularize, none"),
        ({"data": Graph.from_matrix(np.eye(3) - 1, signed=True)}, "negative"),
    ],
)
def test_bad_input_is_refused(arguments, said):
    with pytest.raises(InputError, match=said):
        embed(**{"data": "karate", **arguments})


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(2, 60), st.floats(0.3, 4), st.integers(1, 6), st.integers(0, 99))
def test_any_graph_gets_finite_coordinates_whatever_the_scale(n, degree, dimensions, seed):
    network = nx.fast_gnp_random_graph(n, min(degree / n, 1), seed=seed)
    network.add_edge(0, 1)
    graph = planted.of_network(network)
    dimensions = min(dimensions, np.count_nonzero(graph.degrees()) - 1)
    found = embed(graph, dimensions)
    assert found.coordinates.shape == (n, dimensions) and np.isfinite(found.coordinates).all()
    assert not found.coordinates[graph.degrees() == 0].any()
    scaled = embed(Graph.from_matrix(graph.within * 2.0**40), dimensions)
    assert scaled.coordinates == pytest.approx(found.coordinates, abs=1e-6)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(2, 5))
def test_the_measures_match_their_definitions(seed, count):
    one, other = np.random.default_rng(seed).integers(count, size=(2, 34))
    together = [(each[:, None] == each)[np.triu_indices(34, 1)] for each in (one, other)]
    both, by_chance = np.mean(together[0] & together[1]), together[0].mean() * together[1].mean()
    expected = (both - by_chance) / (np.mean(together) - by_chance)
    assert adjusted_rand(one, other) == pytest.approx(expected)
    club, sets = nx.karate_club_graph(), [np.flatnonzero(one == code) for code in np.unique(one)]
    weights = planted.of_network(club).weights()
    assert modularity(weights, one) == pytest.approx(nx.community.modularity(club, sets))


def test_k_means_takes_fewer_clusters_than_asked_if_the_rows_are_fewer():
    rows = unit_rows(np.repeat([[3.0, 4], [0, 0]], 5, axis=0))
    assert rows[[0, -1]].tolist() == [[0.6, 0.8], [0, 0]]
    assert adjusted_rand(k_means(rows, 4), np.repeat([0, 1], 5)) == 1
