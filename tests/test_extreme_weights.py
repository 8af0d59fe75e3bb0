"""Weights near the ends of double precision give the right answer, or one clear refusal."""

import networkx as nx
import numpy as np
import pytest

from eigenlens.components.page.frames import frame
from eigenlens.components.storage import Storage
from eigenlens.components.views import VIEWS
from eigenlens.components.views.view import Pace
from eigenlens.core import Graph, InputError, find_community, spectrum
from eigenlens.core.explain import EffectiveModel, fit_twolevel
from eigenlens.core.spectral.operators import OPERATORS

STORAGE = Storage()
KARATE = nx.to_numpy_array(nx.karate_club_graph(), weight=None)
CLUBS = [club for _, club in nx.karate_club_graph().nodes(data="club")]
REFUSAL = "too (small|large) to compute with"


def karate(scale=1.0, edge=None, weight=None):
    weights = KARATE * scale
    if edge:
        weights[edge] = weights[edge[::-1]] = weight
    return weights


LEAF, INNER = (0, 11), (0, 1)
REFUSED = [karate(1e-320), karate(1e308), karate(1, LEAF, 1e-320), karate(1e200, LEAF, 1e-200)]
USABLE = [karate(1e-275), karate(1e275), karate(1, INNER, 1e-320), karate(1, LEAF, 1e-270)]


@pytest.mark.parametrize("weights", REFUSED)
def test_degrees_out_of_range_are_refused_when_the_graph_is_made(weights):
    with pytest.raises(InputError, match=REFUSAL):
        Graph.from_matrix(weights, groups=CLUBS)


@pytest.mark.parametrize("eps", [1e-320, 1e308])
def test_a_coupling_that_takes_degrees_out_of_range_is_refused(eps):
    graph = Graph.from_matrix(KARATE, groups=np.arange(34) == 11)
    for use in (spectrum, lambda graph, eps: find_community(graph, [0, 1], eps=eps)):
        with pytest.raises(InputError, match=REFUSAL) as caught:
            use(graph, eps=eps)
        assert caught.value.setting == "eps"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("weights", "alike"),
    list(zip(USABLE, [KARATE, KARATE, karate(1, INNER, 1e-9), karate(1, LEAF, 1e-9)], strict=True)),
)
def test_degrees_in_range_give_the_answers_of_moderate_weights(weights, alike):
    graph, plain = (Graph.from_matrix(each, groups=CLUBS) for each in (weights, alike))
    for operator in OPERATORS:
        found, expected = (spectrum(each, 4, operator=operator) for each in (graph, plain))
        assert found.square_spectrum == pytest.approx(expected.square_spectrum, abs=1e-6)
        assert found.ipr[~found.repeated] == pytest.approx(expected.ipr[~found.repeated], rel=1e-4)
    for measure in (
        lambda graph: np.setdiff1d(find_community(graph, [32, 33]).members, [11]),
        lambda graph: EffectiveModel(graph).predict(spectrum(graph, 3)).overlap,
    ):
        assert measure(graph) == pytest.approx(measure(plain), abs=1e-4)
    assert fit_twolevel(graph)


@pytest.mark.parametrize("view", VIEWS)
def test_the_page_draws_or_names_the_cause(view):
    for weights, usable in [(REFUSED[0], False), (REFUSED[2], False), *((w, True) for w in USABLE)]:
        lines = (f"n{a},n{b},{weights[a, b]}" for a, b in np.argwhere(np.triu(weights)))
        file = STORAGE.uploads.store(
            "\n".join(["source,target,weight", *lines]).encode(), "graph.csv"
        )
        made = frame({"view": view, "source": "upload", "file": file, "k": "6"}, set(Pace), STORAGE)
        assert "error" not in made if usable else "too small to compute with" in str(made["error"])
