import pytest

from eigenlens.components.export.print_figures import Paper, paper_figure
from eigenlens.components.state import unpacked
from eigenlens.components.storage import Storage
from eigenlens.components.views import lens_for
from eigenlens.core import InputError

STORAGE = Storage()
SEARCH = "view=communities&seeds=3,5"


def caption(query, panel, paper=None):
    lens = lens_for(unpacked(f"count=3&size=16&{query}"), STORAGE)
    return paper_figure(lens, panel, paper or Paper(8000))["layout"]["annotations"][0]["text"]


@pytest.mark.parametrize(
    ("query", "panel", "words"),
    [
        (SEARCH, "cut", "method = auto, seeds 3, 5"),
        (f"{SEARCH}&method=talk&reseeds=2", "cut", "talk, laziness = 1, steps = 10, vectors = 3"),
        (f"{SEARCH}&method=talk&reseeds=2&round=9&cut=7", "set", "round = 2, cut = 7"),
        (f"{SEARCH}&laziness=2&level=0", "mixing", "auto, laziness = 2, level = 0"),
        ("near=0.1&k=4&rank=1", "csl", "around eigenvalue 0.1; last rank 4"),
        ("view=embedding&dimensions=2&remedy=skip&k=4", "before", "dimensions = 2, remedy = skip"),
        ("seeds=7&k=4", "ritz", "seeds 7"),
        ("k=4&rank=1&pin=source%3Dkarate%26k%3D4", "csl", "A is Karate club"),
    ],
)
def test_a_caption_names_what_decides_the_figure(query, panel, words):
    assert words in caption(query, panel)


def test_a_caption_leaves_out_what_another_view_left_in_the_link():
    said = caption("k=4&rank=1&method=talk&cut=7&remedy=skip", "csl")
    assert not any(word in said for word in ("method", "cut", "remedy"))


def test_a_figure_that_is_all_words_is_refused():
    with pytest.raises(InputError, match="no room for the plot"):
        caption("k=4&rank=1", "csl", Paper(200, 200))
