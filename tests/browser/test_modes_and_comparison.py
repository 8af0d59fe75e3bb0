import csv
import io

import numpy as np
import pytest

from eigenlens.core import compare, load, spectrum, unmix


def test_a_band_is_unmixed_by_a_button_and_by_a_drag(app):
    result = spectrum(load("twolevel", identical=True, links="matched"), 30)
    app.open("identical=1&links=matched&rank=7").click("Unmix")
    assert app.headline.startswith("Mode 7 has") and "splits it by module" in app.headline
    mode = unmix(result, range(5, 10)).vectors[:, 2]
    assert app.values("vector") == pytest.approx(mode, abs=1e-4)
    assert app.values("csl") == pytest.approx(mode**2, abs=1e-4)
    assert len(app.values("host")) == 100
    titles = app.judged().page.locator("[data-panel=vector] h2, [data-panel=gallery] h2")
    assert titles.all_inner_texts() == ["Mode 7", "Gallery of modes"]

    mouse = app.page.mouse
    mouse.move(*app.point("ipr", -0.4, 0.005))
    mouse.down()
    mouse.move(*app.point("ipr", 9.5, 0.005), steps=5)
    mouse.up()
    assert app.settled().query["unmix"] == "0-9" and "zoom" not in app.query
    rows = list(csv.DictReader(io.StringIO(app.download("By node (CSV)").decode("utf-8-sig"))))
    strongest = np.array([row["strongest"] for row in rows]).reshape(10, 50)
    assert (strongest == strongest[:, :1]).all() and len(set(strongest[:, 0])) == 10
    assert app.click("Unmix").headline.startswith("Rank 7")


def test_a_result_is_kept_and_compared_across_settings_data_and_a_reload(app):
    a, b = (spectrum(load("twolevel"), 30, eps) for eps in (1, 2.6))
    app.open().click("Compare").type("eps", "2.6").type("rank", "4").judged()
    match = compare(b, a)
    assert app.headline.startswith(
        f"Rank 4 matches A's rank 5, with an overlap of {match.overlap[4]:.2f}"
    )
    assert app.values("matched") == pytest.approx(match.on_a(4), abs=1e-4)
    assert app.values("matched") @ app.values("vector") > 0.9
    curve = app.plot("ipr").evaluate("plot => [...plot.figure.data.find(t => t.name === 'A').y]")
    assert curve == pytest.approx(a.ipr, rel=2e-3)

    app.choose("preset", "gnp").page.reload()
    assert app.settled().judged().headline.endswith("Places of A that survive: 0 of 15.")
    assert "pin" in app.choose("source", "karate").query
    assert "pin" not in app.click("Compare").query


def test_two_cohorts_are_compared_from_their_raw_files(app, real_data):
    names = "own/brain_main.csv.gz", "own/brain_holdout.csv.gz"
    paths = [real_data(*names) / name for name in names]
    app.open()
    for path in paths:
        app.upload(path.name, path.read_bytes()).page.click("#review .readings button")
        app.page.wait_for_selector(f"#review h2:has-text('{path.name}: 400 nodes')")
        if "pin" not in app.settled().click("Close").query:
            app.click("Compare")
    a, b = (spectrum(load(path, negatives="drop")) for path in paths)
    match = compare(b, a)
    assert app.type("rank", "2").values("matched") == pytest.approx(match.on_a(2), abs=1e-4)
    assert match.overlap[2] > 0.9 and f"overlap of {match.overlap[2]:.2f}" in app.headline
