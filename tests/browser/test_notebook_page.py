import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import networkx as nx
import pytest

import eigenlens as el


def test_a_shown_graph_hands_back_what_was_chosen_on_its_page(visit):
    with el.show(nx.barbell_graph(8, 2), drawing="trace") as view:
        app = visit(view.url).open().type("rank", "1").press("Tab")
        vector = app.values("vector")
        assert vector == pytest.approx(view.spectrum.vectors[:, 1], abs=1e-5)
        app.pick("vector", 3, vector[3]).click("Next rank")
        assert (view.rank, view.seeds) == (2, [3])
        assert app.choose("source", "twolevel") and view.graph.n == 500
        assert app.choose("source", "python") and view.graph.n == 18
        app.context.close()


def test_the_page_works_in_the_frame_of_another_site(browser, tmp_path):
    """Jupyter is at localhost. From there the frame is a third party, and may have no storage."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with (
        el.show(nx.path_graph(9), rank=1) as view,
        ThreadingHTTPServer(("127.0.0.1", 0), handler) as notebook,
        browser.new_context() as context,
    ):
        (tmp_path / "index.html").write_text(view._repr_html_())
        threading.Thread(target=notebook.serve_forever, daemon=True).start()
        page = context.new_page()
        page.goto(f"http://localhost:{notebook.server_port}/")
        notebook.shutdown()
        frame = page.frames[1]
        frame.wait_for_function("window.eigenlens?.settled?.()", timeout=90_000)
        for name in ("Light or dark", "Next rank"):
            frame.get_by_role("button", name=name).click()
        frame.wait_for_function("eigenlens.settled()")
        assert view.rank == 2
