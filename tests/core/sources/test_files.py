import errno
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pooch
import pytest

from eigenlens.core import InputError, load
from eigenlens.core.progress import Cancelled, watched
from eigenlens.core.sources import voteview
from eigenlens.core.sources.files import Remote, fetch

MEMBERS = b"""congress,chamber,icpsr,state_abbrev,party_code,bioname
70,President,9,USA,200,"P, Q"
70,Senate,1,AL,100,"A, B"
70,Senate,2.0,AL,200.0,"C, D"
70,Senate,3,ME,100,"E, F"
"""
CASTS = {1: "1161", 2: "6169", 3: "1616", 9: "1111"}
VOTES = b"congress,chamber,rollnumber,icpsr,cast_code,prob\n" + b"".join(
    f"70,Senate,{roll},{icpsr}.0,{cast},\n".encode()
    for icpsr, casts in CASTS.items()
    for roll, cast in enumerate(casts, 1)
)


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """A loopback server in Voteview's place. Set its `fault` to break the votes file."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            fault = server.fault if "votes" in self.path else None
            body = VOTES if "votes" in self.path else MEMBERS
            body = b"<html>Please log in</html>" if fault == "portal" else body
            self.send_response(404 if fault == "missing" else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: body.index(b"\n70,Senate,3")] if fault == "cut" else body)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.fault, server.asked, server.address = None, [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(voteview, "ADDRESS", server.address)
    monkeypatch.setenv("EIGENLENS_DATA", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.shutdown()
    server.server_close()


def kept(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def test_missing_files_download_once_with_progress_and_give_the_agreements(publisher):
    heard = []
    with watched(lambda *said: heard.append(said)):
        graph = load("senate", first=70, last=70)
    load("senate", first=70, last=70)
    assert publisher.asked == ["/members/S070_members.csv", "/votes/S070_votes.csv"]
    assert ("Downloading senate/S070_votes.csv (2 of 2)", 0.5) in heard
    assert graph.labels[0] == "A, B (Democrat, AL), 70th Congress"
    a, c, e = (graph.node(f"{icpsr}-70") for icpsr in (1, 2, 3))
    weights = graph.weights()
    assert (weights[a, c], weights[a, e], weights[c, e]) == pytest.approx((2 / 3, 1 / 4, 0))


@pytest.mark.parametrize("fault", ["cut", "portal", "missing"])
def test_a_broken_download_leaves_nothing_and_says_what_is_needed(publisher, tmp_path, fault):
    publisher.fault = fault
    with pytest.raises(InputError, match=r"Needed: S070_votes\.csv") as refused:
        load("senate", first=70, last=70)
    assert str(tmp_path / "senate") in str(refused.value)
    assert kept(tmp_path) == ["S070_members.csv"]
    publisher.fault = None
    assert load("senate", first=70, last=70).n == 3


def test_a_pinned_file_must_have_its_hash(publisher, tmp_path):
    with pytest.raises(InputError, match="not the expected file"):
        fetch([Remote("graphs/a", publisher.address, "0" * 64)])
    assert kept(tmp_path) == []
    (path,) = fetch([Remote("graphs/a", publisher.address, hashlib.sha256(MEMBERS).hexdigest())])
    assert path.read_bytes() == MEMBERS


@pytest.mark.parametrize(
    ("code", "said"),
    [(errno.ENOSPC, "No space left"), (errno.EACCES, "read-only"), (errno.EROFS, "Read-only")],
)
def test_a_full_or_read_only_disk_is_named(publisher, tmp_path, monkeypatch, code, said):
    import os

    def fail(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(pooch.HTTPDownloader, "__call__", fail)
    with pytest.raises(InputError, match=said):
        load("senate", first=70, last=70)
    assert kept(tmp_path) == []


def test_a_download_can_be_cancelled(publisher, tmp_path):
    def stop(doing, fraction):
        if fraction:
            raise Cancelled

    with watched(stop), pytest.raises(Cancelled):
        load("senate", first=70, last=70)
    assert kept(tmp_path) == ["S070_members.csv"]


def test_a_damaged_file_in_the_folder_is_named(publisher, tmp_path):
    load("senate", first=70, last=70)
    (tmp_path / "senate/S070_votes.csv").write_text("nonsense")
    with pytest.raises(InputError, match=r"S070_votes\.csv .* not a Voteview file"):
        load("senate", first=70, last=70)
