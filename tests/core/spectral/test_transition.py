from dataclasses import replace

import numpy as np
import pytest

from eigenlens.core import Graph, load, spectra, spectrum


def relabelled(graph, seed):
    order = np.random.default_rng(seed).permutation(graph.n)
    within, between = (part[order][:, order] for part in (graph.within, graph.between))
    return Graph.from_matrix(within, between, groups=np.array(graph.groups)[order])


def verdict(result):
    return result.transition, result.repeated.tolist(), result.eigenspace.tolist()


@pytest.mark.parametrize("eps", [1e-8, 1e-7])
def test_earlier_solves_and_the_order_of_nodes_change_nothing(eps):
    graph = load("twolevel", count=16, identical=True)
    cold = verdict(spectrum(graph, 40, eps))
    *_, warm = spectra(graph, eps * np.array([0.8, 1.2, 0.9, 1.1, 1]), 40)
    assert verdict(warm) == cold
    assert verdict(spectrum(relabelled(graph, 0), 40, eps)) == cold


@pytest.mark.parametrize("beads", ["E2", "22", "E2E"])
def test_vectors_that_start_on_single_groups_have_no_transition(beads):
    graph = load("twolevel", beads=beads)
    for seed in range(8):
        assert spectrum(relabelled(graph, seed), 10, 0, "adjacency").transition is None


@pytest.mark.parametrize("identical", [False, True])
def test_the_basis_of_an_eigenspace_plays_no_part(identical):
    for k in (7, 12):  # the first cuts through the identical beads' second eigenspace
        result = spectrum(load("twolevel", identical=identical), k, eps=0)
        same_space = result.eigenspace[:, None] == result.eigenspace
        turned = result.vectors @ (
            np.random.default_rng(k).normal(size=same_space.shape) * same_space
        )
        turned = replace(result, vectors=turned / np.linalg.norm(turned, axis=0))
        assert turned.transition == result.transition == (None if identical else 5)


def test_a_gradual_change_is_no_transition():
    result = spectrum(load("twolevel"), 12, eps=0.1)
    vectors = result.vectors.copy()
    vectors[:, 4:6] = vectors[:, 4:6] @ [[1, 1], [1, -1]] / 2**0.5  # each half wave, half local
    assert (result.transition, replace(result, vectors=vectors).transition) == (5, None)


def test_the_trivial_vector_alone_opens_no_transition(real_data):
    school = load(real_data("own/school_hourly.csv") / "own/school_hourly.csv")
    assert {result.transition for result in spectra(school, [0.2, 0.01], 40)} == {None}


@pytest.mark.parametrize("count", [2, 5])
def test_modularity_has_no_trivial_vector_before_its_waves(count):
    graph = load("twolevel", count=count)
    assert spectrum(graph, 12, 0.1, "modularity").transition == count - 1
