import http.client
import json
import socket
import subprocess
import sys
import threading
import urllib.request
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import networkx as nx
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from scipy import sparse

import eigenlens as el
from eigenlens.components.export.snippet import snippet
from eigenlens.components.state import unpacked
from eigenlens.components.storage import Storage
from eigenlens.components.views import lens_for

PATH = sparse.csr_array(np.eye(12, k=1) + np.eye(12, k=-1))


def ask(view, query, **more):
    body = json.dumps({"query": query, **more}).encode()
    request = urllib.request.Request(
        f"{view.url}api/frame", body, {"Content-Type": "application/json"}
    )
    with urllib.request.urlopen(request) as reply:
        return json.load(reply)


def entries(figure):
    dots = [pair for t in figure.data if t.type == "scatter" for pair in zip(t.x, t.y, strict=True)]
    return [y for _, y in sorted(dots)]


def test_the_short_import_has_the_library_and_none_of_the_page():
    code = """
import sys, eigenlens as el
assert all(getattr(el, name) is getattr(el.core, name) for name in el.core.__all__)
assert {"findings", "figure", "show"} <= set(dir(el)) and not hasattr(el, "shw")
el.findings(el.spectrum(el.load("twolevel", size=20), k=2))
print(*{"dash", "plotly", "flask", "pandas"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.parametrize("given", [PATH, PATH.toarray(), nx.path_graph(12), el.load(PATH)])
def test_a_figure_of_an_object_has_its_vector(given):
    exact = np.cos(np.pi * np.arange(12) / 11)
    drawn = entries(el.figure("vector", given, rank=1, drawing="trace"))
    assert abs(drawn @ exact) == pytest.approx(np.linalg.norm(exact), rel=1e-5)


def test_figures_of_two_graphs_are_not_mixed_up():
    for n in (5, 6, 7, 5):
        assert len(entries(el.figure("vector", nx.path_graph(n), rank=1, drawing="trace"))) == n


@pytest.mark.parametrize(
    ("source", "settings", "message"),
    [
        (PATH, {"rnak": 1}, "no setting 'rnak'"),
        (PATH, {"seeds": [12]}, "no node 12"),
        (PATH, {"view": "nothing"}, "no view"),
        ("twolevel", {"size": -1}, "size"),
        ("no-such-file", {}, "no data set or file"),
    ],
)
def test_bad_input_starts_no_server(source, settings, message):
    before = set(threading.enumerate())
    with pytest.raises(el.InputError, match=message):
        el.show(source, **settings)
    assert set(threading.enumerate()) <= before


def test_dashboards_hand_back_their_own_choices_and_stop_on_their_own():
    with el.show(PATH) as path, el.show(nx.cycle_graph(30), rank=4, seeds=np.array([7])) as ring:
        assert (path.seeds, ring.rank, ring.seeds) == ([], 4, [7])
        assert ask(path, {"source": "python", "rank": "3", "seeds": "5,2"})["shown"]["last"] == 11
        ask(path, {"source": "python", "rank": "9"}, ahead=True)
        assert "error" in ask(path, {"source": "python", "rank": "x"})
        path.stop()
        assert (path.rank, path.seeds, path.spectrum.graph.n, ring.rank) == (3, [5, 2], 12, 4)
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", urlsplit(path.url).port))
        assert ask(ring, {"source": "python"})["shown"]["last"] == 29
        assert ring.url in ring._repr_html_() and path._repr_html_() is None


def test_the_rank_that_is_handed_back_follows_a_dragged_vector():
    with el.show("twolevel") as view:
        query = {"eps": "2.6", "rank": "5", "follow": "vector"}
        assert view.rank == 5 != ask(view, query, came_from=[1, None])["shown"]["rank"] == view.rank


def test_a_link_to_another_process_s_graph_opens_a_working_page():
    with el.show("twolevel", size=20) as view:
        made = ask(view, {"source": "python"}, first=True)
    assert "from Python" in made["notice"] and made["panels"]


@pytest.mark.parametrize(("view", "panel"), [("explore", "ipr"), ("explain", "null")])
def test_the_snippet_of_a_given_graph_runs_on_it(view, panel):
    names = {"graph": el.load(nx.barbell_graph(6, 0))}
    lens = lens_for({"source": "python", "view": view, "k": "4"}, Storage(given=names["graph"]))
    exec(snippet(lens, panel), names)
    assert names["result"].values == pytest.approx(lens.spectrum.values)


def test_the_snippet_has_the_page_s_modes_and_comparison():
    query = {"size": "12", "k": "9", "unmix": "5-8", "pin": "size=12&k=9&p2=0.4"}
    lens, names = lens_for(query), {}
    exec(snippet(lens, "ipr"), names)
    assert names["modes"].vectors == pytest.approx(lens.modes.vectors, abs=1e-6)
    exact = el.compare(lens.spectrum, lens.pinned.spectrum)
    assert names["comparison"].overlap == pytest.approx(exact.overlap, abs=1e-6)


@pytest.mark.parametrize("given_side", ["A", "B"])
def test_the_snippet_compares_a_given_graph_with_a_data_set(given_side):
    given, sides = el.load(nx.path_graph(60)), ["source=python&k=4", "size=12&k=4"]
    side_a, side_b = sides if given_side == "A" else sides[::-1]
    lens = lens_for(unpacked(side_b) | {"rank": "1", "pin": side_a}, Storage(given=given))
    names = {"graph": given}
    exec(snippet(lens, "ipr"), names)
    assert names["result_a"].ipr == pytest.approx(lens.pinned.spectrum.ipr)
    drawn = [list(trace.y) for trace in names["fig"].data if len(trace.y) == 5]
    assert pytest.approx(list(lens.pinned.spectrum.ipr)) in drawn


@pytest.mark.parametrize("pin", ["source=upload&file=0123", {"source": "karate", "k": "many"}])
def test_a_figure_never_drops_side_a_in_silence(pin):
    with pytest.raises(el.InputError, match=r"upload it again|Last rank"):
        el.figure("ipr", "karate", pin=pin)


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    shell = InteractiveShell.instance()
    shell.display_formatter.active_types = ["text/plain", "text/html"]
    yield shell
    InteractiveShell.clear_instance()


def frames_shown(shell, code):
    """Among what the cell displays, and its value."""
    outputs = []
    shell.display_pub.publish = lambda data, **_: outputs.append(data)
    shell.displayhook.write_format_data = lambda data, _: outputs.append(data)
    shell.run_cell(code, store_history=True).raise_error()
    return sum("<iframe" in each.get("text/html", "") for each in outputs)


def test_the_dashboard_appears_once_in_a_cell(shell):
    assert frames_shown(shell, "import eigenlens as el; view = el.show(size=10)") == 1
    assert frames_shown(shell, "view") == 1
    assert frames_shown(shell, "view.stop(); (view := el.show(size=10))") == 1
    assert frames_shown(shell, "view.stop(); view") == 0


def test_the_worked_notebook_finds_what_it_planted(shell):
    path = Path(__file__).parents[2] / "docs" / "notebook.ipynb"
    cells = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]
    assert not any(cell["outputs"] for cell in cells)
    assert sum(frames_shown(shell, "".join(cell["source"]) + ";") for cell in cells) == 1
    best, names = shell.user_ns["best"], shell.user_ns
    assert (best.hosts[0][0] in ("2", "upper", "lower"), best.sign_follows) == (True, "half")
    assert [each for each in names["found"] if each.verdict != "chance"] == [best]
    assert names["comparison"].overlap[best.rank] > 0.8
    assert (names["community"].to_frame()["group"] == "0").mean() > 0.9


def status(view, host, path=None):
    """By default the request is the page's, as a proxy passes it on."""
    path = path or f"/{view.url.split('/')[-2]}/"
    with closing(http.client.HTTPConnection("127.0.0.1", view.port)) as connection:
        connection.request("GET", path, headers={"Host": host})
        return (reply := connection.getresponse()).status, reply.read().decode()


def test_a_forwarded_port():
    with el.show(PATH, url="https://Lab.example/ports/{port}") as view:
        assert f'src="https://Lab.example/ports/{view.port}/' in view._repr_html_()
        assert f'"{urlsplit(view.url).path}assets/' in status(view, "lab.example")[1]
        assert "to show as url" in status(view, "other.example")[1]
        with pytest.raises(el.InputError, match="give another port"):
            el.show(PATH, port=view.port)
    with pytest.raises(el.InputError, match="The url must be like"):
        el.show(PATH, port=view.port, url="lab.example")
    with el.show(PATH, port=view.port) as again:
        assert again.url.startswith(f"http://127.0.0.1:{view.port}/")


def test_on_colab_its_own_script_makes_the_frame(monkeypatch):
    paths = {}
    output = SimpleNamespace(
        serve_kernel_port_as_iframe=lambda port, *, path, height: paths.update({port: path})
    )
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(output=output))
    with el.show(PATH) as view:
        assert view._repr_html_() is None
        assert status(view, "any.colab.example", paths[view.port])[0] == 200
        assert status(view, "any.colab.example", "/")[0] == 403


@pytest.mark.parametrize("hub", ["", "/user/ada/"])
def test_whoever_knows_only_the_port_gets_nothing(hub, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", hub)
    with el.show(PATH) as view, el.show(PATH) as other:
        secret, others = (each.url.split("/")[-2] for each in (view, other))
        assert len(secret) == 32 and status(view, "localhost")[0] == 200
        for path in ("/", "/_dash-layout", "/api/progress/tab", f"/{others}/", f"/{secret[:-1]}/"):
            code, text = status(view, "localhost", path)
            assert code == 403 and "el.show" in text and secret not in text
