"""Bad arguments get an `InputError` that says what to do, and results cannot be written to."""

import pickle
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

import eigenlens as el
from eigenlens.core import explain


@cache
def given():
    graph = el.load("twolevel", beads="E2E", size=30)
    result = el.spectrum(graph, 6, 0.1)
    return SimpleNamespace(
        graph=graph,
        bare=el.Graph.from_matrix(graph.weights()),
        result=result,
        found=el.find_community(graph, [33]),
        modes=el.unmix(result, [2, 4]),
        compared=el.compare(result, result),
        walk=el.lazy_walk(graph, [0], steps=3),
        model=explain.EffectiveModel(graph),
    )


NOT_COUNTS = [-1, 2.0, 2.5, "2", True, [2], np.nan]
NOT_COUPLINGS = [-1, np.nan, np.inf, "1", [1]]
NOT_GRAPHS = [None, "karate", np.eye(3)]
NOT_SPECTRA = [None, np.eye(3), el.Graph.from_matrix(1 - np.eye(3))]
NOT_NODES = [[-1], [90], [10**30], [1.0], [True, 2], [[1, 2], [3]], [None], None, 1.5, ["nobody"]]
NOT_INDICES = [[-1], [1.0], ["a"], [[1, 2]], 3, np.ones(3, bool)]
NOT_POSITIVE = [0, -1, np.nan, np.inf, 1e4, "1", None, True, [0.5]]
WHOLE, NODES = "whole number", "by its index|indices run from|Ids look like"

SEEDED = {
    "find_community": el.find_community,
    "find_communities": el.find_communities,
    "known_community": el.known_community,
    "quotients": el.quotients,
    "lazy_walk": el.lazy_walk,
    "ritz_scores": el.ritz_scores,
    "pagerank_scores": el.pagerank_scores,
    "heat_scores": el.heat_scores,
    "subspace_scores": lambda graph, seeds: el.subspace_scores(graph, seeds, 2),
}
OF_A_GRAPH = {
    **{name: lambda graph, f=f: f(graph, [0]) for name, f in SEEDED.items()},
    "bisection": el.bisection,
    "spectral_clusters": lambda graph: el.spectral_clusters(graph, 2),
    "with_groups": explain.with_groups,
    "EffectiveModel": explain.EffectiveModel,
    "fit_twolevel": explain.fit_twolevel,
}
OF_A_SPECTRUM = {
    "unmix": el.unmix,
    "audit": el.audit,
    "compare a": lambda result: el.compare(result, given().result),
    "compare b": lambda result: el.compare(given().result, result),
    "why": lambda result: explain.why(result, 1),
    "predict": lambda result: given().model.predict(result),
    "resemblance data": lambda result: explain.resemblance(result, given().result),
    "resemblance model": lambda result: explain.resemblance(given().result, result),
}
# For each argument: a call, the values that it must refuse, and the remedy that it must give.
REFUSALS = {
    **{f"{name} graph": (f, NOT_GRAPHS, r"load\(") for name, f in OF_A_GRAPH.items()},
    **{f"{name} spectrum": (f, NOT_SPECTRA, r"spectrum\(") for name, f in OF_A_SPECTRUM.items()},
    **{
        f"{name} seeds": (lambda seeds, f=f: f(given().graph, seeds), NOT_NODES, NODES)
        for name, f in SEEDED.items()
    },
    **{
        f"{name} eps": (lambda eps, f=f: f(given().graph, [0], eps), NOT_COUPLINGS, "or positive")
        for name, f in SEEDED.items()
        if name not in ("known_community", "subspace_scores")
    },
    "bisection eps": (lambda x: el.bisection(given().graph, x), NOT_COUPLINGS, "or positive"),
    "embed eps": (lambda x: el.embed(given().graph, 2, x), NOT_COUPLINGS, "or positive"),
    "method": (lambda x: el.find_community(given().graph, [0], method=x), ["", 1, None], "'auto'"),
    "reseeds": (lambda x: el.find_community(given().graph, [0], reseeds=x), [-1, 2.5], "should be"),
    "most": (lambda x: el.find_communities(given().graph, [0], most=x), [0, *NOT_COUNTS], WHOLE),
    "k": (lambda x: el.spectral_clusters(given().graph, x), [0, 201, None, *NOT_COUNTS], WHOLE),
    "subspace k": (lambda x: el.subspace_scores(given().graph, [0], x), NOT_COUNTS, WHOLE),
    "operator": (lambda x: el.subspace_scores(given().graph, [0], 2, None, x), ["", 1], "Choose"),
    "walk steps": (lambda x: el.lazy_walk(given().graph, [0], steps=x), [2001, *NOT_COUNTS], WHOLE),
    "laziness": (lambda x: el.lazy_walk(given().graph, [0], laziness=x), [-1, "a"], "should be"),
    "ritz steps": (lambda x: el.ritz_scores(given().graph, [0], steps=x), [1, 2.5], "should be"),
    "damping": (lambda x: el.pagerank_scores(given().graph, [0], damping=x), NOT_POSITIVE, "0.99"),
    "time": (lambda x: el.heat_scores(given().graph, [0], time=x), NOT_POSITIVE, "above 0"),
    "accuracy found": (lambda x: el.accuracy(x, [0]), [None, *NOT_INDICES], "node indices"),
    "accuracy truth": (lambda x: el.accuracy([0], x), [None, *NOT_INDICES], "node indices"),
    "known found": (lambda x: el.known_community(given().graph, [0], x), NOT_INDICES, "indices"),
    "at_level": (lambda x: given().found.at_level(x), [9, -9, 0.0, "0", None], "run from 0"),
    "cut": (lambda x: given().found.sweep.cut(x), NOT_COUNTS, WHOLE),
    "forward": (lambda x: given().walk.forward(x), [4, *NOT_COUNTS], "from 0 to 3"),
    "backward": (lambda x: given().walk.backward(x), [4, *NOT_COUNTS], "from 0 to 3"),
    "ranks": (lambda x: el.unmix(given().result, x), [[], [7], [-1], [2.0], 2, "2"], "from 0 to 6"),
    "made_of": (lambda x: given().modes.made_of(x), [3, 5, *NOT_COUNTS], "from 2 to 4|one of"),
    "draws_on": (lambda x: given().modes.draws_on(x), [3, 5, *NOT_COUNTS], "from 2 to 4|one of"),
    "on_a": (lambda x: given().compared.on_a(x), [7, *NOT_COUNTS], "from 0 to 6"),
    "overlaps": (
        lambda x: given().result.overlaps(x),
        [None, "a", np.ones(3), np.ones((2, 90)), np.full(90, np.nan), [[1], [1, 2]]],
        r"shape \(90,\)",
    ),
    "audit dimensions": (lambda x: el.audit(given().result, x), NOT_COUNTS, "whole number|or more"),
    "audit places": (lambda x: el.audit(given().result, 2, x), [3, ["bead 1"]], r"places\("),
    "embed dimensions": (lambda x: el.embed(given().graph, x), NOT_COUNTS, "whole number|or more"),
    "remedy": (lambda x: el.embed(given().graph, remedy=x), ["", 1, np.ones(2)], "Choose skip"),
    "why rank": (lambda x: explain.why(given().result, x), [7, *NOT_COUNTS], "from 0 to 6"),
    "count": (lambda x: explain.with_groups(given().bare, x), [0, *NOT_COUNTS], "Ask for 1 to"),
    "modes": (lambda x: explain.EffectiveModel(given().graph, x), [0, *NOT_COUNTS], WHOLE),
}


@pytest.mark.parametrize("argument", REFUSALS)
def test_a_bad_argument_is_refused_with_a_remedy(argument):
    call, values, remedy = REFUSALS[argument]
    for value in values:
        with pytest.raises(el.InputError, match=remedy):
            call(value)


RESULTS = {
    "Spectrum": lambda: given().result,
    "Modes": lambda: given().modes,
    "Comparison": lambda: given().compared,
    "Community": lambda: given().found,
    "Community at a level": lambda: given().found.at_level(-1),
    "Community of two homes": lambda: el.find_community(el.load("twolevel"), [3, 430]),
    "Community of the talk": lambda: el.find_community(given().graph, [0], method="talk"),
    "Round": lambda: given().found.rounds[0],
    "SweepCut": lambda: given().found.sweep,
    "Walk": lambda: given().walk,
    "Bisection": lambda: el.bisection(given().graph),
    "Clusters": lambda: el.spectral_clusters(given().graph, 3),
    "Embedding": lambda: el.embed(given().graph, 2),
    "Levels": lambda: given().model.levels(),
    "Prediction": lambda: given().model.predict(given().result),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_s_arrays_cannot_be_written_to(name):
    result = RESULTS[name]()
    arrays = [
        (attribute, each)
        for attribute in dir(result)
        if not attribute.startswith("_") and attribute != "sentence"
        for value in [getattr(result, attribute)]
        for each in (value if isinstance(value, tuple) else [value])
        if isinstance(each, np.ndarray)
    ]
    writable = {attribute for attribute, each in arrays if each.flags.writeable}
    # Coordinates are handed to libraries that scale them in place.
    assert arrays and writable == ({"coordinates", "directions"} if name == "Embedding" else set())


def test_a_level_of_a_community_can_be_stored():
    bead = given().found.at_level(-1)
    assert bead is not given().found
    assert pickle.loads(pickle.dumps(bead)).scores.tolist() == bead.scores.tolist()
