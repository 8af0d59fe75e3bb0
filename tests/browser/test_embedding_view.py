"""The Embedding view, in a browser."""

import io

import pandas as pd
import pytest

import eigenlens as el


def test_more_dimensions_bring_back_what_is_lost(app):
    app.open("view=embedding&beads=E2E&dimensions=2&k=8").judged()
    assert "2 dimensions waste nothing, but lose" in app.headline
    assert "Lost: 2 of" in app.page.inner_text("[data-panel=lost] h2")
    boxes = [each.bounding_box() for each in app.page.locator(".screen .panel").all()]
    assert len({(box["x"], box["y"]) for box in boxes}) == len(boxes) == 6

    app.page.locator("#strip [data-setting=dimensions] [type=range]").focus()
    app.press("ArrowRight").judged()
    assert app.headline == "3 dimensions waste nothing and lose nothing."

    assert app.painted_share("before") > 0 and app.painted_share("embedding") > 0

    app.choose("remedy", "regularize").judged()
    assert "regularized" in app.page.inner_text("[data-panel=embedding] h2")
    saved = pd.read_csv(io.BytesIO(app.download("Save coordinates"))).filter(like="dimension")
    expected = el.embed(el.load("twolevel", beads="E2E"), 3, remedy="regularize")
    assert saved.to_numpy() == pytest.approx(expected.coordinates, abs=1e-6)
