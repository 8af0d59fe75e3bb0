"""The whole spectrum and signed matrices, on the page."""

import numpy as np
import pytest

import eigenlens as el

# Ranks 0 to 119 tell the beads apart, so the three beads with modules lie far past the last rank.
PATTERN = "".join("2" if bead in (20, 60, 100) else "E" for bead in range(120))
BEADS = {"beads": PATTERN, "size": 40, "p2": 0.12, "link_density": 0.01}


def note(app, panel):
    return app.page.inner_text(f"[data-panel={panel}] .note")


def test_a_click_on_a_band_opens_the_beads_that_it_holds(app):
    app.open("&".join(f"{name}={value}" for name, value in BEADS.items()) + "&k=4")
    assert app.page.locator("[data-panel=scan]").count() == 0
    app.click("Whole spectrum").judged()
    assert note(app, "scan").startswith("an estimate;")

    seen = el.scan(el.load("twolevel", **BEADS))
    middle = seen.middle_of(*seen.bands[0])
    app.pick("scan", middle, 0.01).judged()
    assert float(app.query["near"]) == pytest.approx(middle, abs=1e-3)
    assert any(f"on bead {bead}" in app.headline for bead in (21, 61, 101))
    rank = int(note(app, "scan").split("about rank ")[1].split(";")[0])
    assert rank == pytest.approx(121, abs=6)

    app.choose("window", "first")
    assert "near" not in app.query and app.page.locator("[data-panel=scan]").count() == 1


def test_a_signed_matrix_has_both_ends_and_a_way_on_to_a_walk(app):
    app.open("source=anderson&lattice=chain&size=60&k=3&overview=1").judged()
    assert note(app, "scan").startswith("exact")
    assert note(app, "decay").startswith("decay length")
    app.choose("window", "last")
    matrix = el.load("anderson", lattice="chain", size=60).weights().toarray()
    lowest = np.linalg.eigh(matrix)[1][:, 0]
    np.testing.assert_allclose(np.abs(app.values("vector")), np.abs(lowest), atol=1e-3)

    app.click("Communities")
    assert "needs a random walk" in app.headline
    app.click("Take absolute values")
    assert app.query["absolute"] == "1" and app.painted_share("scores") > 0
