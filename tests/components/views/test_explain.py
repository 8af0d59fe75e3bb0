import re

import numpy as np
import pytest

from eigenlens.components.page.frames import frame
from eigenlens.components.results.judgement import judge, judgement
from eigenlens.components.storage import Storage
from eigenlens.components.views import explain, lens_for
from eigenlens.components.views.view import Pace
from eigenlens.components.widgets.markup import markup
from eigenlens.core import Graph, load
from eigenlens.core.sources.twolevel import TwoLevel


def test_a_prediction_stands_beside_the_rank_that_it_matches(real_data):
    real_data("graphs/dolphins.gml", "graphs/dolphins_gt.gml")
    lens = lens_for({"view": "explain", "source": "dolphins"})
    row = markup(explain.prediction_table(lens)).split("<tr")[5]
    match, host, error, *_ = re.findall(r">([^<]+)<", row)
    assert match == "3" and "Model rank 2: IPR 0.058 against 0.058" in row
    assert f"group {host}" == lens.graph.partition.names[lens.spectrum.group_mass[:, 3].argmax()]
    assert float(error.removesuffix("%")) < 1


@pytest.mark.parametrize("eps", ["0.0001", "0.01"])
def test_the_coupling_is_not_blamed_for_what_a_weaker_one_would_not_mend(eps):
    modules = {"beads": "444", "size": "40", "p1": "1", "p2": "0"}
    said = explain.prediction(lens_for({"view": "explain", "eps": eps, **modules})).headline
    assert "coupling" not in said and "modes that the model leaves out" in said


@pytest.fixture
def ungrouped(monkeypatch):
    weights = load("twolevel").weights(0.1)
    monkeypatch.setattr(TwoLevel, "build", lambda self: Graph.from_matrix(weights))


@pytest.mark.parametrize("query", [{}, {"operator": "adjacency"}, {"near": "0.6", "k": "6"}])
def test_explain_has_the_spectrum_and_the_verdicts_of_explore(ungrouped, query):
    storage, query = Storage(), {"k": "12", **query}
    explored, explained = lens_for(query, storage), lens_for(query | {"view": "explain"}, storage)
    assert judge(explored).found
    assert (
        explained.spectrum is explored.spectrum
        and judgement(explained).found is judge(explored).found
    )
    panels = frame(query | {"view": "explain"}, set(Pace), storage)["panels"]
    assert "figure" in panels["null"] and "Verdict" in panels["why"]["html"]
    for name in ("levels", "prediction", "fit", "methods"):
        assert ("random walk" in panels[name].get("instead", "")) == (query != {"k": "12"})


def test_a_link_with_an_eps_still_couples_the_found_groups(ungrouped):
    lens = lens_for({"view": "explain", "eps": "0", "k": "6"})
    assert lens.spectrum.values[:5] == pytest.approx(1)
    assert "unlike in Explore" in markup(explain.model_facts(lens))


def test_nothing_is_explained_before_the_verdicts_and_noise_is_not_after():
    storage, query = (
        Storage(),
        {"view": "explain", "beads": "EEEEE", "eps": "0.1", "k": "8", "rank": "5"},
    )
    moving = frame(query, {Pace.LIVE}, storage)
    assert "pending" in moving["panels"]["why"]["html"]
    assert "spread" not in moving["texts"]["headline"]
    rested = frame(query, {Pace.JUDGED}, storage)
    assert "noise" in rested["texts"]["headline"]
    shuffled, chance, _ = rested["panels"]["null"]["figure"]["data"]
    assert (shuffled["name"], chance["name"]) == ("best surrogate", "chance")
    assert np.isin([5, 6, 7, 8], chance["x"]).all()
    off = frame(query | {"null": "0"}, {Pace.JUDGED}, storage)
    assert off["panels"]["null"]["figure"]["data"][0]["name"] == "chance"


def test_a_large_graph_gets_its_first_frame_before_any_model(ungrouped, monkeypatch):
    monkeypatch.setattr(explain, "LARGE_GRAPH", 100)
    storage, query = Storage(), {"view": "explain", "k": "8"}
    with monkeypatch.context() as first:
        first.setattr(explain, "with_groups", None)
        assert "large" in frame(query, {Pace.LIVE}, storage)["panels"]["levels"]["instead"]
    assert "figure" in frame(query, {Pace.JUDGED}, storage)["panels"]["levels"]


@pytest.mark.parametrize(("source", "first"), [("twolevel", "Effective"), ("dolphins", "TwoLevel")])
def test_a_poor_fit_is_said_first(real_data, source, first):
    real_data("graphs/dolphins.gml", "graphs/dolphins_gt.gml")
    lens = lens_for({"view": "explain", "source": source})
    while explain.fitted(lens).advance():
        pass
    said = markup(explain.model_facts(lens))
    assert said.startswith(f"<dl><dt>{first}")
    assert ("does not resemble" in said) == (first == "TwoLevel")


def test_a_prediction_of_another_group_says_which_is_the_model_s():
    lens = lens_for({"view": "explain", "eps": "5"})
    model = explain.prediction(lens)
    shown = re.findall(r">(\d) \(model: (\d)\)<", markup(explain.prediction_table(lens)))
    exact = model.exact_mass[:, model.matched_rank].argmax(axis=0)
    pairs = {
        (str(a + 1), str(b + 1)) for a, b in zip(exact, model.top_group, strict=True) if a != b
    }
    assert shown and set(shown) <= pairs
    even = markup(explain.prediction_table(lens_for({"view": "explain", "eps": "0.1"})))
    assert "model:" not in even.split("<tr")[2]  # rank 0 has the same mass on every bead


def test_the_two_kinds_of_level_have_different_names():
    panels = frame({"view": "explain", "k": "9"}, {Pace.JUDGED}, Storage())["panels"]
    axes = [panels[name]["figure"]["layout"]["yaxis"] for name in ("levels", "null")]
    assert [each["title"]["text"] for each in axes] == ["eigenvalue", "tightness"]
