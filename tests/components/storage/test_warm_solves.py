"""A preview is no `Spectrum`, yet every view must be able to draw one."""

import json

import pytest

from eigenlens.components.lens import Lens
from eigenlens.components.page.frames import frame
from eigenlens.components.storage import Storage
from eigenlens.components.views.view import Pace

QUERY = {"size": "400", "beads": "22", "eps": "0.3", "k": "60"}


@pytest.fixture(scope="module")
def prepared():
    storage = Storage()
    for eps in ("0.1", "1"):
        Lens.of(QUERY | {"eps": eps}, storage).prepare()
    return storage


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"unmix": "2-3", "rank": "2"},
        {"pin": "size=400&beads=22&eps=1&k=60"},
        {"view": "explain"},
    ],
    ids=str,
)
def test_a_drag_draws_previews_without_a_refusal(prepared, more):
    made = frame(QUERY | more, [Pace.AHEAD, Pace.LIVE], prepared, hurried=True)
    assert "error" not in made and made["panels"]
    assert "Preview" not in json.dumps(made, default=str)
    assert made["shown"]["rough"]
