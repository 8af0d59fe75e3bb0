import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import networkx as nx
import pytest

import eigenlens as el


def test_a_shown_graph_hands_back_what_was_chosen_on_its_page(visit):
    with el.show(nx.barbell_graph(8, 2), drawing="trace") as view:
        app = visit(view.url).open().type("rank", "1").press("Tab").judged()
        assert app.query["rank"] == "1"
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


@contextmanager
def jupyter_server(folder):
    """Jupyter with its proxy, on loopback, under the path that a hub gives a user."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = {
        "ip": "127.0.0.1", "port": port, "port_retries": 0, "base_url": "/user/ada/",
        "allow_root": True, "allow_remote_access": True, "root_dir": folder,
    }  # fmt: skip
    command = [sys.executable, "-m", "jupyter_server", "--IdentityProvider.token=secret"]
    command += [f"--ServerApp.{name}={value}" for name, value in options.items()]
    own = {f"JUPYTER_{part}_DIR": str(folder) for part in ("CONFIG", "DATA", "RUNTIME")}
    with subprocess.Popen(command, env=os.environ | own, stderr=subprocess.PIPE, text=True) as hub:
        try:
            assert any("is running at" in line for line in hub.stderr)
            threading.Thread(target=hub.stderr.read, daemon=True).start()
            yield port
        finally:
            hub.kill()


def test_the_page_works_behind_a_hub_s_proxy(browser, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ada/")
    with (
        jupyter_server(tmp_path) as port,
        el.show(nx.path_graph(9), rank=1) as view,
        browser.new_context() as context,
    ):
        page = context.new_page()
        # Chromium takes any name under localhost for loopback. The proxy passes the name on.
        page.goto(f"http://hub.localhost:{port}/user/ada/?token=secret")
        page.evaluate("markup => document.body.innerHTML = markup", view._repr_html_())
        frame = page.wait_for_selector("iframe").content_frame()
        frame.wait_for_function("window.eigenlens?.settled?.()", timeout=90_000)
        assert frame.url.startswith(f"http://hub.localhost:{port}/user/ada/proxy/{view.port}/")
        frame.get_by_role("button", name="Next rank").click()
        frame.wait_for_function("eigenlens.settled()")
        assert view.rank == 2
