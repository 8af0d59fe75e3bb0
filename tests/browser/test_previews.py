import numpy as np

from eigenlens.core import load, spectrum

MODEL = {"count": 12, "size": 200, "p1": 0.3, "p2": 0.05, "link_density": 0.01}
WATCH = """() => document.addEventListener("eigenlens:painted", ({detail}) =>
    (window.seen ??= []).push([detail.rough, document.querySelector("#headline").textContent]))"""


def test_a_drag_shows_previews_and_rests_on_a_cold_solve(app):
    app.open("&".join(f"{key}={value}" for key, value in MODEL.items()) + "&k=50&rank=13")
    app.page.wait_for_function("eigenlens.framesAhead() > 12")
    app.page.evaluate(WATCH)
    app.drag("#eps", 0.75, 0.57, steps=14)
    seen = app.page.evaluate("seen")
    assert any(rough for rough, _ in seen) and not seen[-1][0]
    assert all(rough == headline.endswith("(preview)") for rough, headline in seen)
    cold = spectrum(load("twolevel", **MODEL), 50, float(app.query["eps"]))
    sign = -1 if app.query.get("flip") else 1
    np.testing.assert_allclose(app.values("vector"), sign * cold.vectors[:, 13], atol=2e-5)
