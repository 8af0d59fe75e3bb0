from collections import Counter
from itertools import islice

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from scipy.sparse import csgraph

from eigenlens.core import Graph, InputError, limits, load, spectrum
from eigenlens.core.explain import null_band, null_bands, null_graphs
from eigenlens.core.progress import Cancelled, watched


def test_the_band_holds_the_control_at_its_stated_rate():
    inside = []
    for seed in range(4):
        control = load("twolevel", beads="E", size=500, e_density=0.1, seed=seed)
        band = null_band(spectrum(control), seed=seed)
        inside += list(~band.ipr.outside[1:])
    assert (band.rate, band.host_mass) == (0.95, None)
    assert stats.binomtest(int(sum(inside)), len(inside), band.rate).pvalue > 0.01


def test_figure_8_lies_outside_by_ipr_and_by_mass():
    band = null_band(spectrum(load("twolevel"), k=9))
    assert band.ipr.above[[5, 6]].all()
    assert band.host_mass.above[5:].all()
    assert not band.ipr.above[:5].any()
    assert not band.ipr.outside[0]


def test_localization_on_hubs_is_put_down_to_the_degrees():
    random = np.random.default_rng(0)
    pull = np.r_[30, np.ones(299)]
    edges = np.triu(random.random((300, 300)) < np.outer(pull, pull) / 100, 1)
    data = spectrum(Graph.from_matrix(edges + edges.T), k=3, operator="adjacency")
    band = null_band(data)
    assert data.ipr[0] > 30 / 300
    assert band.ipr.low[0] < data.ipr[0] < band.ipr.high[0]


def test_every_graph_with_the_degrees_is_equally_likely():
    # Degrees 2, 2, 2, 1, 1: six paths, and one triangle beside an edge.
    path = np.eye(5, k=1) + np.eye(5, k=-1)
    drawn = islice(null_graphs(Graph.from_matrix(path)), 350)
    counts = Counter(null.weights().toarray().tobytes() for null in drawn)
    assert len(counts) == 7
    assert stats.chisquare(list(counts.values())).pvalue > 0.01


@pytest.mark.parametrize(("p1", "p2"), [(0.2, 0), (0.9, 0), (1, 0.5)])
def test_rewiring_keeps_the_degrees_and_forgets_the_modules(p1, p2):
    graph = load("twolevel", beads="2", size=200, p1=p1, p2=p2)
    null = next(null_graphs(graph)).weights().toarray()
    assert set(null.ravel()) == {0, 1} and not null.diagonal().any()
    assert (null.sum(axis=1) == graph.degrees()).all()
    assert null[:100, 100:].mean() == pytest.approx(null.mean(), rel=0.05)


def test_weighted_degrees_are_restored(senate):
    null = next(null_graphs(senate))
    assert null.degrees() == pytest.approx(senate.degrees(), rel=1e-3)
    assert (np.diff(null.weights().indptr) == np.diff(senate.weights().indptr)).all()


def test_notes_say_what_was_done():
    weighted = null_band(spectrum(load("twolevel", size=20), 5, eps=0.1), draws=1)
    assert "Weights are shuffled" in weighted.notes[1]
    star = np.zeros((9, 9))
    star[0, 1:] = star[1:, 0] = 1
    rigid = null_band(spectrum(Graph.from_matrix(star)), draws=3)
    assert "100% of edges stay put" in rigid.notes[1]
    assert not rigid.ipr.outside.any()


def test_bands_are_seeded_and_widen_draw_by_draw():
    data = spectrum(load("twolevel", size=20), 10)
    first, second, third = null_bands(data, draws=3, seed=4)
    assert (second.draws, third.rate) == (2, 0.5)
    assert (third.ipr.high >= first.ipr.high).all()
    assert (null_band(data, 3, seed=4).ipr.high == third.ipr.high).all()
    assert (null_band(data, 3, seed=5).ipr.high != third.ipr.high).any()


def test_refusals_and_cancelling(monkeypatch):
    data = spectrum(load("twolevel", size=20), 10)

    def cancel(doing, fraction):
        raise Cancelled

    with watched(cancel), pytest.raises(Cancelled):
        null_band(data)
    with pytest.raises(InputError, match="1 to 999"):
        null_band(data, draws=0)
    with pytest.raises(InputError, match="seed"):
        null_band(data, seed=-1)
    monkeypatch.setattr(limits, "NULL_EDGES", 10)
    with pytest.raises(InputError, match="limit is 10"):
        null_band(data)


def test_the_band_is_not_made_of_stray_components():
    # Rewired, the leaves of a comb pair off, and each pair would take a top rank with IPR 1/2.
    comb = nx.random_regular_graph(4, 200, seed=0)
    comb.add_edges_from((node, 200 + node) for node in range(200))
    graph = Graph.from_matrix(nx.to_scipy_sparse_array(comb))
    assert csgraph.connected_components(next(null_graphs(graph)).weights())[0] > 10
    band = null_band(spectrum(graph, k=8), draws=5).ipr
    assert band.high[0] < 1.2 / graph.n and band.median.max() < 0.05


def test_ranks_that_a_null_graph_s_largest_component_lacks_are_not_judged():
    path = Graph.from_matrix(nx.to_scipy_sparse_array(nx.path_graph(12)))
    judged = null_band(spectrum(path), draws=9).ipr.judged
    assert judged[1] and not judged[-1]
