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
