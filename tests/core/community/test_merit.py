import numpy as np
import pytest
from awkward_graphs import nested, random_graph

from eigenlens.core import Graph, accuracy, find_community, known_community, load
from eigenlens.core.community import merit

FILES = {
    "dolphins": "graphs/dolphins_gt.gml",
    "football": "graphs/football.gml",
    "dblp": "graphs/com-dblp.ungraph.txt.gz",
}
DECIDED = {  # for each term, a query that goes wrong without it
    "sharp": ("lfr", {"preset": "overlapping"}, [419, 85]),
    "dense": ("dblp", {}, [31025, 78785]),
    "closed": ("dolphins", {}, [46, 47]),
    "margin": ("lfr", {"preset": "overlapping"}, [660]),
    "near": ("lfr", {"preset": "overlapping"}, [897]),
    "kept": ("lfr", {"preset": "overlapping"}, [317, 417]),
    "whole": ("twolevel", {}, [371]),
    "whole if open": ("football", {}, [24, 63]),
}


@pytest.mark.parametrize("term", merit.WEIGHTS)
def test_each_weight_decides_some_query(term, monkeypatch, real_data):
    name, settings, seeds = DECIDED[term]
    if name in FILES:
        real_data(FILES[name])
    graph = load(name, **settings)
    found = find_community(graph, seeds).members
    truth = known_community(graph, seeds, found)
    monkeypatch.setitem(merit.WEIGHTS, term, 0)
    without = accuracy(find_community(graph, seeds).members, truth).f1
    assert accuracy(found, truth).f1 > max(without + 0.1, 0.7)


def test_the_members_of_a_clear_block_are_firm_and_the_others_are_not():
    firmness = find_community(Graph.from_matrix(nested((50, 500), (20, 2))), [3, 17]).firmness
    assert np.median(firmness[:50]) > 0.9
    assert firmness[:50].min() > 0.5 > firmness[50:].max()


def test_false_members_of_a_faint_block_are_less_firm():
    graph, true, false = Graph.from_matrix(nested((100, 600), (8, 8))), [], []
    for seed in range(0, 12, 2):
        found = find_community(graph, [seed, seed + 1])
        true += found.firmness[found.members[found.members < 100]].tolist()
        false += found.firmness[found.members[found.members >= 100]].tolist()
    assert np.mean(false) < np.mean(true) - 0.15


def test_the_members_of_a_set_in_a_random_graph_are_not_firm():
    found = find_community(Graph.from_matrix(random_graph(500, 10)), [0])
    assert np.median(found.firmness[found.members]) < 0.7
