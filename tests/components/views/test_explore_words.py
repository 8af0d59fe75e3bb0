"""Explore's sentences agree with each other, and with its plots."""

import json

import networkx as nx
import pytest

from eigenlens.components.figures import marks
from eigenlens.components.page.frames import frame
from eigenlens.components.results.subjects import subject_classes
from eigenlens.components.stage.tours import read_tour
from eigenlens.components.storage import Storage
from eigenlens.components.views import explore_comparison, lens_for
from eigenlens.components.views.view import Pace

STORAGE = Storage()


def judged(**query):
    return frame(query, [Pace.JUDGED], STORAGE)


def test_grey_dots_are_called_not_localized_only_once_that_is_known():
    def legend(made):
        return [each["name"] for each in made["panels"]["ipr"]["figure"]["data"] if "name" in each]

    assert legend(frame({"seed": "5"}, [Pace.AHEAD], Storage())) == []
    assert legend(judged()) == ["not localized", "real"]


def test_only_a_localized_rank_has_a_host():
    titles = [judged(rank=r)["panels"]["host"]["figure"]["layout"]["meta"] for r in ("5", "18")]
    assert [(each["title"], each["note"]) for each in titles] == [
        ("Host: 100 nodes", "all of bead 1"),
        ("Where rank 18 is largest", ""),
    ]


def test_a_vector_that_the_verdicts_call_spread_out_loses_its_host(senate):
    query = {"source": "senate", "first": "101", "k": "9", "rank": "9"}
    storage = Storage()
    guessed, known = (
        frame(query, [pace], storage)["panels"]["host"]["figure"]["layout"]["meta"]["title"]
        for pace in (Pace.LIVE, Pace.JUDGED)
    )
    assert guessed.startswith("Host: ") and known == "Where rank 9 is largest"


@pytest.mark.parametrize(("drawing", "colours"), [("trace", 2), ("graph", 1)])
def test_classes_have_colours_only_beside_their_legend(drawing, colours):
    panels = frame({"size": "20", "drawing": drawing}, [Pace.AHEAD], STORAGE)["panels"]
    assert sum("customdata" in each for each in panels["csl"]["figure"]["data"]) == colours


@pytest.mark.parametrize(("query", "any_weaker"), [({"eps": "2"}, True), ({"k": "12"}, False)])
def test_a_comparison_counts_the_places_that_are_found_but_not_beyond_chance(query, any_weaker):
    query = query | {"pin": "source=twolevel"}
    said = judged(**query)["texts"]["headline"]
    lens = lens_for(query, STORAGE)
    matches = [each.match for each in explore_comparison.fates(lens) if each.match]
    beyond = sum(each.verdict.beyond_chance for each in matches)
    assert (beyond < len(matches)) == any_weaker
    also = f" Found, but not beyond chance: {len(matches) - beyond}." * any_weaker
    assert said.endswith(f"Places of A that survive: {beyond} of 15.{also}")


def test_links_and_tours_that_name_a_removed_panel_open_on_its_successor():
    scene = {"settings": {"view": "explain"}, "panels": ["coupling", "null-mass", "levels"]}
    stored = json.dumps({"format": "eigenlens-tour", "version": 2, "scenes": [scene]})
    (link,) = read_tour(stored.encode()).queries()
    made = frame(link, [Pace.LIVE], STORAGE)
    assert [name for name, each in made["panels"].items() if "figure" in each] == ["levels", "null"]
    assert made["regions"]["board"].count("data-panel") == 2 and "notice" not in made


def test_the_smallest_of_many_classes_has_a_colour_while_it_is_the_subject():
    """Eight cliques in a ring, each a class of its own, from the largest to the smallest."""
    sizes = dict(zip("ABCDEFGH", range(19, 11, -1), strict=True))
    cliques = [nx.complete_graph([f"{k}{i}" for i in range(size)]) for k, size in sizes.items()]
    network = nx.union_all(cliques)
    nx.add_cycle(network, [f"{kind}0" for kind in sizes])
    edges = "source,target\n" + "\n".join(map(",".join, network.edges))
    nodes = "id,kind\n" + "\n".join(f"{node},{node[0]}" for node in network)
    files = {"file": (edges, "ring.csv"), "nodes": (nodes, "kinds.csv")}
    query = {role: STORAGE.uploads.store(t.encode(), name) for role, (t, name) in files.items()}
    query |= {"source": "upload", "group_column": "none", "k": "10"}

    def colour_of_h(**more):
        traces = judged(**query, **more)["panels"]["vector"]["figure"]["data"]
        return next((each["marker"]["color"] for each in traces if each.get("name") == "H"), None)

    assert colour_of_h(place="12:A1") is None
    assert colour_of_h(place="12:H1") in marks.CLASS_COLOURS
    for kind in sizes:  # a place is its own subject, whatever else its rank is made of
        lens = lens_for(query | {"place": f"12:{kind}1"}, STORAGE)
        kinds = lens.graph.attributes["kind"]
        assert subject_classes(lens, kinds) == (kinds.names.index(kind),)
    lens = lens_for(query | {"unmix": "0-7"}, STORAGE)
    mode = lens.basis.vectors[lens.graph.node("H1")].argmax()
    assert colour_of_h(unmix="0-7", rank=str(mode)) in marks.CLASS_COLOURS


def test_football_opens_on_its_best_place(real_data):
    real_data("graphs/football.gml")
    assert "sets Atlantic Coast against" in judged(source="football")["texts"]["headline"]
