"""A link gives the graph that is shown, and no more of the file."""

import base64
import json

import pytest

from eigenlens.components.server import create_app

FILE = b"from,to,salary,remark\na,b,5,secret one\nb,c,7,secret two\nc,d,9,secret three\n"


def frame(client, **query):
    return client.post("/api/frame", json={"query": query})


def saved_tour(client, *settings):
    tour = {"format": "eigenlens-tour", "version": 2, "scenes": [{"settings": s} for s in settings]}
    return client.post("/api/download/tour.json", json={"query": {}, "tour": json.dumps(tour)})


@pytest.fixture(scope="module")
def shared():
    """The uploader, who tried one reading and shared another; a stranger; and the link."""
    server = create_app().server
    owner, stranger = server.test_client(), server.test_client()
    token = owner.post("/api/upload?name=pay.csv", data=FILE).json["token"]
    assert "secret one" in frame(owner, review=f"file={token}").text
    link = {"source": "upload", "file": token, "weight_column": "none"}
    assert "error" not in frame(owner, **link).json
    stranger.post("/api/upload?name=own.csv", data=b"a,b\n")
    return owner, stranger, link


def test_only_the_uploader_gets_the_file(shared):
    owner, stranger, link = shared
    assert owner.get(f"/api/upload/{link['file']}").data == FILE
    assert stranger.get(f"/api/upload/{link['file']}").status_code == 403


def test_a_link_shows_its_graph_and_not_the_table(shared):
    _, stranger, link = shared
    reply = frame(stranger, **link, review=f"file={link['file']}&weight_column=none")
    assert reply.json["panels"] and reply.json["patch"]["review"] is None
    assert "secret" not in reply.text


def test_a_stranger_cannot_read_the_file_in_another_way(shared):
    _, stranger, link = shared
    token = link["file"]
    own = stranger.post("/api/upload?name=own.csv", data=b"a,b\n").json["token"]
    for query in (
        link | {"target_column": "remark"},
        {"source": "upload", "file": token},  # which the uploader only tried
        {"source": "upload", "file": own, "nodes": token},
        {"pin": f"source=upload&file={token}&target_column=remark"},
    ):
        assert "Only whoever uploaded" in frame(stranger, **query).text
        assert "Only whoever uploaded" in saved_tour(stranger, query).text


def test_a_stranger_s_tour_carries_the_graph_in_place_of_the_file(shared):
    owner, stranger, link = shared
    (own,), (theirs,) = (
        json.loads(saved_tour(client, link).data)["files"].values() for client in (owner, stranger)
    )
    assert base64.b64decode(own["data"]) == FILE
    assert theirs["name"] == "graph.npz"
    assert saved_tour(stranger, {"view": "sweep", "results": link["file"]}).status_code == 400


@pytest.mark.parametrize("allowed", ["Lab.Example.org", "lab.example.org:8443"])
def test_an_allowed_name_may_have_capitals_or_a_port(allowed):
    client = create_app((allowed,)).server.test_client()
    for host, status in (("lab.example.org", 200), ("LAB.example.org:80", 200), ("lab.org", 400)):
        assert client.get("/api/progress/tab", headers={"Host": host}).status_code == status
