"""The Embedding view's frames."""

from eigenlens.components.page.frames import Board, frame
from eigenlens.components.storage import Storage
from eigenlens.components.views import lens_for
from eigenlens.components.views.view import Pace

SPARSE = {"view": "embedding", "source": "lfr", "nodes": "400", "mixing": "0.1", "degree": "4"}


def test_nothing_is_said_to_be_lost_or_held_before_the_verdicts():
    made = frame({"view": "embedding", "size": "30", "dimensions": "2"}, [Pace.LIVE], Storage())
    assert made["texts"]["headline"] == "2 dimensions waste nothing (verdicts pending)"
    assert made["panels"]["lost"] == {"instead": "Verdicts pending"}


def test_the_headline_names_a_remedy_only_if_the_diagnosis_chose_it():
    storage, query = Storage(), SPARSE | {"dimensions": "3"}
    chosen, forced = (
        frame(each, set(Pace), storage)["texts"]["headline"]
        for each in (query, query | {"remedy": "none"})
    )
    assert "wasted on" in chosen and "; remedy: " in chosen
    assert forced == chosen.partition("; remedy: ")[0] + "."


def test_an_exported_file_gets_every_panel_and_no_slider():
    board = Board(lens_for({"view": "embedding", "size": "20"}))
    assert board.lens.graph.coupled and not board.slides
    assert len(board.drawn([Pace.AHEAD, Pace.LIVE])) == len(board.screen) == 6


def test_a_stored_scene_of_the_embedding_panel_opens_in_another_view():
    query = {"view": "communities", "source": "karate", "dimensions": "200"}
    made = frame(query | {"present": "1", "panels": "embedding"}, [Pace.LIVE], Storage())
    assert sum(len(each["x"]) for each in made["panels"]["embedding"]["figure"]["data"]) == 34


def test_an_embedding_that_is_left_as_it_is_has_no_before_and_after():
    def heads(query):
        return frame(query, [Pace.LIVE], Storage())["panels"]["remedy"]["html"]

    unchanged = {"view": "embedding", "source": "karate"}
    assert "Change nothing" in heads(unchanged) and "Before" not in heads(unchanged)
    assert "Before" in heads(unchanged | {"remedy": "regularize"})
    assert "Before" in heads(unchanged | {"operator": "adjacency"})
