import numpy as np
import pytest

from eigenlens.components.export.animation import stills
from eigenlens.components.export.print_figures import Paper
from eigenlens.components.page.encoding import encoded
from eigenlens.components.results.judgement import judge
from eigenlens.components.views import lens_for
from eigenlens.core import spectrum


def test_the_frames_share_their_axes_and_keep_their_data_and_signs():
    lens = lens_for({"size": "20", "k": "10", "rank": "5"})
    frames = stills(lens, ["ipr", "vector"], Paper(420, 300))
    for column in zip(*(frame["figures"] for frame in frames), strict=True):
        for part in ("xaxis", "yaxis", "margin"):
            assert all(figure["layout"][part] == column[0]["layout"][part] for figure in column)
    vectors = []
    for frame in frames:
        figure = frame["figures"][1]
        dots = [trace for trace in figure["data"] if trace["type"] == "scatter"]
        x, y = (np.concatenate([trace[side] for trace in dots]) for side in "xy")
        vectors.append(y[np.argsort(x)])
        (low, high), shading = figure["layout"]["yaxis"]["range"], figure["data"][0]
        assert low < y.min() < y.max() < high
        assert (shading["base"], shading["y"][0]) == pytest.approx((low, high - low))
    exact = spectrum(lens.graph, k=10, eps=frames[-1]["eps"]).vectors[:, 5]
    assert np.sort(np.abs(vectors[-1])) == pytest.approx(np.sort(np.abs(exact)), abs=1e-6)
    assert (np.einsum("ij,ij->i", vectors[:-1], vectors[1:]) >= -1e-9).all()


def test_no_frame_shows_the_verdicts_of_a_coupling_that_was_visited():
    lens = lens_for({"count": "3", "size": "24", "k": "4", "eps": "0.1"})
    before = stills(lens.changed(rank=3), ["ipr"], Paper())
    assert judge(lens).of(3).verdict == "real"
    after = stills(lens.changed(rank=3), ["ipr"], Paper())
    assert encoded(after) == encoded(before)
