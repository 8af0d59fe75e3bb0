import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from eigenlens.components.server import create_app
from eigenlens.components.server.jobs import Job, Kind
from eigenlens.components.storage import uploads
from eigenlens.core import limits, solving


@pytest.fixture(scope="module")
def client():
    return create_app().server.test_client()


def ask(client, **query):
    return client.post("/api/frame", json={"query": query, "tab": str(id(client))}).json


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8050", 200),
        ("127.0.0.1", 200),
        ("[::1]:8050", 200),
        ("evil.example", 400),
        ("localhost.evil.example", 400),
    ],
)
def test_only_its_own_address_is_answered(client, host, status):
    assert client.get("/", headers={"Host": host}).status_code == status


def test_another_site_cannot_post(client):
    headers = {"Sec-Fetch-Site": "cross-site"}
    assert client.post("/api/upload", data=b"a b", headers=headers).status_code == 403


def test_debugging_is_off(client):
    assert not client.application.debug
    assert b'"ui":false' in client.get("/").data.replace(b" ", b"")


def test_under_a_prefix_every_address_has_it_or_is_relative():
    import re

    page = create_app(prefix="/lab/lens").server.test_client().get("/").text
    addresses = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(addresses) > 10
    assert all(address.startswith(("/lab/lens/", "api/")) for address in addresses)


def test_a_request_can_never_name_a_path(client, tmp_path):
    (tmp_path / "secret.csv").write_text("a,b\nb,c\n")
    path = str(tmp_path / "secret.csv")
    assert "no data set" in ask(client, source=path)["error"]["message"]
    assert "upload it again" in ask(client, source="upload", file=path)["error"]["message"]
    token = client.post("/api/upload?name=../x.csv", data=b"a,b\nb,c\n").json["token"]
    assert client.application.extensions["storage"].uploads.stored(token).name == "x.csv"
    assert "error" in ask(client, source="upload", file=token, nodes=path)
    assert "instead" in ask(client, view="sweep", results=path)["panels"]["phase"]["content"]


def test_tokens_differ_between_installations_and_appear_in_no_other_reply(
    client, tmp_path, monkeypatch
):
    token = client.post("/api/upload?name=x.csv", data=b"a,b\n").json["token"]
    assert token not in client.get("/_dash-layout").text + str(ask(client, source="upload"))
    monkeypatch.setenv("EIGENLENS_CACHE", str(tmp_path))
    uploads._secret.cache_clear()
    assert uploads.Uploads().store(b"a,b\n", "x.csv") != token


@pytest.mark.parametrize(
    "body", [None, [], {"query": 3}, {"query": {}, "paces": [9]}, {"query": {}, "x": 1}]
)
def test_a_malformed_request_gets_a_message(client, body):
    reply = client.post("/api/frame", json=body)
    assert (reply.status_code, bool(reply.json["error"]["message"])) == (400, True)


def test_an_oversized_upload_is_refused_unread(client):
    length = {"CONTENT_LENGTH": str(limits.UPLOAD_BYTES + 1)}
    reply = client.post("/api/upload", data=b"a", environ_overrides=length)
    assert (reply.status_code, "limit" in reply.json["error"]["message"]) == (413, True)


def test_a_change_of_rank_needs_no_solve(client, monkeypatch):
    ask(client, size="17")
    monkeypatch.setattr(solving.Solver, "at", None)
    assert ask(client, size="17", rank="9")["shown"]["rank"] == 9


def test_two_apps_share_nothing(monkeypatch):
    first, second = (create_app().server.test_client() for _ in range(2))
    token = first.post("/api/upload?name=x.csv", data=b"a,b\nb,c\nc,d\n").json["token"]
    query = {"source": "upload", "file": token, "review": f"file={token}"}
    assert "could not be read" not in ask(first, **query)["regions"]["review"]
    assert "upload it again" in ask(second, **query)["regions"]["review"]
    assert "upload it again" in ask(second, **query)["error"]["message"]

    solve, solves = solving.Solver.at, []
    monkeypatch.setattr(solving.Solver, "at", lambda *args: solves.append(1) or solve(*args))
    for app, total in ((first, 1), (first, 1), (second, 2)):
        ask(app, size="9")
        assert len(solves) == total

    with first.application.extensions["jobs"].running(Job("tab", 1, Kind.FRAME)):
        second.post("/api/cancel/tab")
        assert [bool(app.get("/api/progress/tab").json) for app in (first, second)] == [True, False]


def test_one_visitor_s_solve_does_not_hold_up_another_s(client, monkeypatch):
    solve, started, release = solving.Solver.at, threading.Event(), threading.Event()

    def stuck_on_one_graph(solver, *asked):
        if solver.graph.n == 5 * 23:
            started.set()
            assert release.wait(20)
        return solve(solver, *asked)

    monkeypatch.setattr(solving.Solver, "at", stuck_on_one_graph)
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(ask, client.application.test_client(), size="23")
        assert started.wait(60)
        assert ask(client, size="24")["panels"]
        release.set()
        assert slow.result()["panels"]
