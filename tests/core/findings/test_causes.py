import networkx as nx
import numpy as np
import pytest
from planted import attachment, of_network, planted

from eigenlens.core import spectrum
from eigenlens.core.findings import Cause, findings


def cause(graph, rank, **options):
    return findings(spectrum(graph, rank + 1, **options), [rank])[0].cause


def test_a_pocket_and_the_split_inside_it():
    graph, _ = planted("2-module", 1000, 30, 50, seed=0)
    assert [cause(graph, rank) for rank in (1, 2)] == [Cause.POCKET, Cause.SPLIT]


def test_a_hub():
    assert cause(attachment(2000, 2, 0), 1, operator="adjacency") == Cause.HUB


def test_an_odd_node():
    network = nx.complete_graph(30)
    network.add_edge(0, 30, weight=0.01)
    assert cause(of_network(network), 1, operator="laplacian") == Cause.ODD_NODE


def test_twin_leaves_are_a_symmetry_and_not_a_component():
    network = nx.complete_graph(30)
    network.add_edges_from([(0, 30), (0, 31)])
    result = spectrum(of_network(network))
    (twins,) = findings(result, [int(np.abs(result.values).argmin())])
    assert (twins.cause, twins.nodes) == (Cause.SYMMETRY, pytest.approx(2))


def test_a_small_component():
    network = nx.disjoint_union(nx.path_graph(40), nx.path_graph(3))
    assert cause(of_network(network), 1) == Cause.COMPONENT
