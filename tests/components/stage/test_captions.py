import networkx as nx
import numpy as np

from eigenlens.components.page.frames import Board, frame
from eigenlens.components.storage import Storage
from eigenlens.components.views import lens_for
from eigenlens.components.views.view import Pace
from eigenlens.core import load


def test_a_graph_without_groups_has_a_host_and_a_name_without_a_value_has_a_warning():
    edges = nx.gnp_random_graph(200, 0.1, seed=1)
    edges.add_edges_from([(0, 200), *nx.complete_graph(range(200, 210)).edges])
    storage = Storage(given=load(edges))
    query = {"source": "python", "k": "3", "rank": "1", "caption": "{mass} on {host}; {other}"}
    lens = lens_for(query, storage)
    mass = np.sum(lens.vector[200:] ** 2)
    assert Board(lens).caption == (f"{mass:.1%} on 10 of 210 nodes; {{other}}", "")
    made = frame(query | {"caption": "Off by {difference}"}, [Pace.LIVE], storage)
    assert made["texts"]["caption"] == "Off by ?"
    assert "{difference} has no value" in made["notice"]


def test_the_numbers_of_a_mode_are_its_own_and_not_its_rank_s():
    query = {"size": "12", "k": "4", "unmix": "1-4", "rank": "1", "caption": "{eigenvalue} {ipr}"}
    lens = lens_for(query)
    value, ipr = map(float, Board(lens).caption[0].split())
    assert abs(value - lens.modes.values[0]) < 1e-4 < abs(value - lens.spectrum.values[1])
    assert abs(ipr / lens.modes.ipr[0] - 1) < 0.05 < abs(ipr / lens.spectrum.ipr[1] - 1)
