import pytest

from eigenlens.core import load, quotients
from eigenlens.core.sources import SOURCES


@pytest.fixture
def loaded(real_data):
    def loaded(name):
        real_data(*(remote.name for remote in getattr(SOURCES[name], "remotes", ())))
        return load(name)

    return loaded


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "communities"),
    [
        ("karate", 34, 78, 2),
        ("football", 115, 613, 12),
        ("dolphins", 62, 159, 2),
        ("email", 1005, 16_064, 42),
        ("dblp", 317_080, 1_049_866, 5000),
    ],
)
def test_sizes_are_the_published_ones(loaded, name, nodes, edges, communities):
    graph = loaded(name)
    assert (graph.n, graph.edge_count, len(graph.communities)) == (nodes, edges, communities)
    assert graph.weights().max() == 1
    assert (graph.groups is None) == (name == "dblp")
    assert quotients(graph, graph.communities[0]).surprise_share > 0.2


def test_teams_are_in_their_conferences(loaded):
    graph = loaded("football")
    conferences = [graph.groups[graph.node(team)] for team in ("Michigan", "NotreDame", "Stanford")]
    assert conferences == ["Big Ten", "Independents", "Pacific Ten"]


def test_the_dolphins_two_files_are_matched(loaded):
    graph = loaded("dolphins")
    assert graph.labels[0] == "Beak"
    assert graph.between.nnz == 2 * 6
