from math import sqrt

import numpy as np
import pytest
from awkward_graphs import complete, disjoint

from eigenlens.core import Graph, InputError, spectrum
from eigenlens.core.explain import fit_twolevel
from eigenlens.core.sources.twolevel import TwoLevel


def within_sampling_error(density, pairs):
    return pytest.approx(density, abs=4 * sqrt(density * (1 - density) / pairs) + 0.0005)


@pytest.mark.parametrize("seed", range(5))
def test_densities_are_recovered_within_sampling_error(seed):
    fit = fit_twolevel(TwoLevel(beads="2E22E", p1=0.7, p2=0.3, e_density=0.4, seed=seed).build())
    assert (fit.model.pattern, fit.model.size, fit.eps, fit.notes) == ("2E22E", 100, 1, ())
    assert fit.model.p1 == within_sampling_error(0.7, 3 * 2450)
    assert fit.model.p2 == within_sampling_error(0.3, 3 * 2500)
    assert fit.model.e_density == within_sampling_error(0.4, 2 * 4950)
    assert fit.model.link_density == within_sampling_error(0.05, 4 * 10_000)
    assert fit.model.polarization == 0


@pytest.mark.parametrize(
    "settings",
    [
        {"scaffold": "ring"},
        {"scaffold": "grid", "count": 12, "size": 60},
        {"scaffold": "grid", "count": 7, "links": "matched"},
        {"scaffold": "unstructured", "link_density": 0.02},
        {"links": "matched", "identical": True},
        {"growing": True, "size": 160},
        {"beads": "3E942", "size": 180, "p2": 0.1},
        {"beads": "EEEEE", "e_density": 0.2, "link_density": 0.01},
        {"beads": "22"},
        {"beads": "2", "count": 300, "size": 30, "p1": 0.95, "p2": 0.05},
    ],
    ids=str,
)
def test_the_structure_and_eps_are_recovered(settings):
    truth = TwoLevel(**settings)
    fit = fit_twolevel(truth.build(), eps=0.25)
    for name in ("pattern", "size", "scaffold", "links", "growing", "identical", "polarization"):
        assert getattr(fit.model, name) == getattr(truth, name), name
    assert fit.eps == 0.25


def test_a_rise_in_polarization_is_recovered_whatever_the_order_of_the_groups():
    graph = TwoLevel(count=10, p2=0.5, polarization=0.6).build()
    for seed in range(3):
        shuffle = np.random.default_rng(seed).permutation(graph.n)
        shuffled = graph.weights()[shuffle][:, shuffle]
        fit = fit_twolevel(Graph.from_matrix(shuffled, groups=np.array(graph.groups)[shuffle]))
        assert (fit.groups, fit.model.scaffold) == (graph.partition.names, "path")
        assert fit.model.p2 == pytest.approx(0.5, abs=0.02)
        assert fit.model.polarization == pytest.approx(0.6, abs=0.04)


@pytest.mark.parametrize("unit", [1e-200, 7, 1e200])
def test_the_unit_of_weight_does_not_matter(unit):
    graph = TwoLevel().build()
    scaled = fit_twolevel(Graph.from_matrix(graph.weights() * unit, groups=graph.groups))
    assert (scaled.model, scaled.eps) == (fit_twolevel(graph).model, 1)


def test_the_senate_model_localizes_like_the_senate(senate):
    fit = fit_twolevel(senate)
    assert (len(fit.model.pattern), fit.model.scaffold, fit.model.links) == (41, "path", "matched")
    assert fit.model.polarization > 0
    notes = " ".join(fit.notes)
    assert "no weights" in notes and "97 to 110 nodes" in notes and "off the path" in notes
    data, model = spectrum(senate, 82), spectrum(fit.model.build(), 82, fit.eps)
    assert model.transition == data.transition == 41
    assert np.median(model.ipr[41:60]) == pytest.approx(np.median(data.ipr[41:60]), rel=0.25)


def test_refusals():
    with pytest.raises(InputError, match="no groups"):
        fit_twolevel(Graph.from_matrix(1 - np.eye(3)))
    with pytest.raises(InputError, match="nothing to fit"):
        fit_twolevel(Graph.from_matrix(1 - np.eye(3), groups="abc"), eps=0)


def test_a_few_links_are_not_taken_to_be_node_to_node():
    """So few random links seldom share a node, which says nothing about how they were drawn."""
    weights = disjoint(complete(40), complete(40)).tolil()
    for node in range(3):
        weights[node, 40 + node] = weights[40 + node, node] = 1
    fit = fit_twolevel(Graph.from_matrix(weights, groups=np.arange(80) // 40))
    assert fit.model.links != "matched"
    assert fit.model.link_density == pytest.approx(3 / 1600, rel=0.01)
