"""What the Communities view draws of its walks, against powers of a dense matrix."""

import numpy as np
import pytest

from eigenlens.components.results.seed_nodes import seeds_of
from eigenlens.components.views import VIEWS, lens_for

MODEL = {"view": "communities", "size": "20", "k": "5", "step": "3", "seeds": "2", "eps": "0.5"}


def drawn(lens, name):
    """The panel's values, sorted, with the ring on the seed left out."""
    panel = next(panel for panel in VIEWS["communities"].below if panel.name == name)
    traces = panel.draw(lens)["data"]
    return np.sort(
        np.concatenate([trace["y"] for trace in traces[:-1] if trace.get("mode") == "markers"])
    )


def test_each_walk_is_drawn_for_the_present_settings():
    # One graph throughout, so that a walk kept from earlier settings would show.
    for change in ({}, {"seeds": "31"}, {"eps": "2"}, {"laziness": "3"}, {"step": "6"}):
        lens = lens_for(MODEL | change)
        weights, laziness = lens.graph.weights(lens.eps).toarray(), lens.page.laziness
        one_step = (laziness * np.eye(len(weights)) + weights / weights.sum(axis=0)) / (
            1 + laziness
        )
        walk = np.linalg.matrix_power(one_step, lens.page.step)
        (seed,) = seeds_of(lens)
        forward, backward = np.sort(walk[:, seed]), np.sort(walk[seed] / walk[seed].sum())
        assert forward != pytest.approx(backward, abs=1e-3)
        assert drawn(lens, "forward") == pytest.approx(forward, abs=1e-6)
        assert drawn(lens, "backward") == pytest.approx(backward, abs=1e-6)


@pytest.mark.parametrize(("cut", "said"), [("1", "has 1 member:"), ("2", "has 2 members:")])
def test_the_headline_counts_the_members(cut, said):
    assert said in VIEWS["communities"].headline(lens_for(MODEL | {"cut": cut}))
