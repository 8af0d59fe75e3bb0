import re

import pytest

from eigenlens.components.page.frames import frame
from eigenlens.components.storage import Storage
from eigenlens.components.views import PANELS, VIEWS
from eigenlens.components.views.view import Pace
from eigenlens.components.widgets.glossary import explanations
from eigenlens.core.sources import SOURCES


def test_every_panel_and_every_setting_of_a_data_set_is_explained():
    headlines, panels, settings = explanations()
    assert headlines.keys() == VIEWS.keys()
    assert panels.keys() == PANELS.keys()
    declared = {f"{name}.{key}" for name, source in SOURCES.items() for key in source.model_fields}
    assert {key for key in settings if "." in key} == declared


@pytest.mark.parametrize("view", VIEWS)
def test_every_control_of_a_view_is_explained(view):
    regions = frame({"view": view, "size": "20", "method": "talk"}, [Pace.LIVE], Storage())[
        "regions"
    ]
    shown = set(re.findall(r'data-setting="(\w+)"', regions["view-controls"] + regions["strip"]))
    assert shown and shown <= explanations().controls.keys()
