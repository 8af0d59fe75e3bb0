"""Downloads, from a loopback server in the publisher's place."""

import errno
import hashlib
import os
import socket
import ssl
import subprocess
import threading
import time
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import urllib3

from eigenlens.core import InputError, load
from eigenlens.core.progress import Cancelled, watched
from eigenlens.core.sources import source_named, voteview
from eigenlens.core.sources.files import fetch
from eigenlens.core.sources.remote import Remote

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
    """Its `faults` break the votes file, one for each request; `files` replace the small ones."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            server.on_request()
            is_votes = "votes" in self.path
            fault = server.faults.pop(0) if is_votes and server.faults else None
            body = server.files.get(self.path, VOTES if is_votes else MEMBERS)
            body = b"<html>Please log in</html>" if fault == "portal" else body
            if fault == "hang up":
                return
            self.send_response(fault if isinstance(fault, int) else 200)
            if fault == 429:
                self.send_header("Retry-After", "3600")
            if fault in ("chunked", "cut chunked"):
                self.send_header("Transfer-Encoding", "chunked")
                body = b"%x\r\n%b\r\n" % (len(body), body) + b"0\r\n\r\n" * (fault == "chunked")
            elif fault != "cut, no length":
                self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            cut = fault in ("cut", "cut, no length")
            self.wfile.write(body[: body.index(b"70,Senate,3")] if cut else body)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.faults, server.asked, server.files, server.pauses = [], [], {}, []
    server.address, server.on_request = f"http://127.0.0.1:{server.server_port}", lambda: None
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(voteview, "ADDRESS", server.address)
    clock = SimpleNamespace(sleep=server.pauses.append, time=time.time)
    monkeypatch.setattr(urllib3.util.retry, "time", clock)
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
    assert sorted(publisher.asked) == [
        f"/{kind}/S070_{kind}.csv" for kind in ("members", "rollcalls", "votes")
    ]
    assert ("Downloading senate/S070_votes.csv (2 of 3)", 1 / 3) in heard
    assert graph.labels[0] == "A, B (Democrat, AL), 70th Congress"
    a, c, e = (graph.node(f"{icpsr}-70") for icpsr in (1, 2, 3))
    weights = graph.weights()
    assert (weights[a, c], weights[a, e], weights[c, e]) == pytest.approx((2 / 3, 1 / 4, 0))


ROLL_CALLS = b"""rollnumber,date,bill_number,vote_desc,vote_question,dtl_desc
1,1928-01-31,,,,TO ADJOURN UNTIL MONDAY.
3.0,1928-02-01,S1,A bill on ships,On Passage,
"""


def test_descriptions_come_with_the_votes_or_when_fetched_and_are_never_needed(publisher, tmp_path):
    def lines():
        return load("senate", first=70, last=70).features.descriptions

    assert lines() == [""] * 4  # the publisher sent another file
    publisher.files["/rollcalls/S070_rollcalls.csv"] = ROLL_CALLS
    assert (lines(), len(publisher.asked)) == ([""] * 4, 3)
    source_named("senate", first=70, last=70).fetch()
    expected = [
        "1928-01-31: To Adjourn Until Monday.",
        "",
        "1928-02-01: S1, On Passage. A bill on ships",
        "",
    ]
    assert lines() == lines() == expected
    (tmp_path / "senate/S070_rollcalls.csv").write_bytes(b"\xff\0 torn")
    assert (lines(), len(publisher.asked)) == ([""] * 4, 4)


def test_files_come_a_few_at_a_time(publisher):
    together, active, most = threading.Barrier(4, timeout=3), [], []

    def meet():
        active.append(None)
        together.wait()
        most.append(len(active))
        together.wait()
        active.pop()

    publisher.on_request = meet
    assert load("senate", first=70, last=73).n == 12
    assert (len(publisher.asked), max(most)) == (12, 4)


@pytest.mark.parametrize(
    ("faults", "pauses"),
    [([503, 502, 500, 504], [1, 2, 4]), ([429], [15]), (["hang up"], []), (["chunked"], [])],
)
def test_a_passing_fault_is_waited_out(publisher, tmp_path, faults, pauses):
    publisher.faults = list(faults)
    load("senate", first=70, last=70)
    assert (tmp_path / "senate/S070_votes.csv").read_bytes() == VOTES
    assert publisher.pauses == pauses


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        (["cut"], "was cut short"),
        (["cut chunked"], "was cut short"),
        (["cut, no length"], "no length"),
        (["portal"], "not the expected file"),
        (["hang up"] * 2, "did not answer"),
        ([403], "403 Forbidden. "),
        ([404], "404 Not Found. "),
        ([429] * 5, "429 Too Many Requests; try again later"),
        ([503] * 5, "503 Service Unavailable; try again later"),
    ],
)
def test_a_broken_download_leaves_nothing_and_names_its_cause(publisher, tmp_path, faults, cause):
    publisher.faults = list(faults)
    with pytest.raises(InputError, match=r"Needed: S070_votes\.csv") as refused:
        load("senate", first=70, last=70)
    assert cause in str(refused.value)
    assert str(tmp_path / "senate") in str(refused.value)
    assert kept(tmp_path) == ["S070_members.csv"]
    assert load("senate", first=70, last=70).n == 3


def test_the_first_failure_ends_the_rest(publisher):
    publisher.faults = [403] * 41
    with pytest.raises(InputError, match="403"):
        load("senate")
    assert len(publisher.asked) < 20


def test_an_untrusted_certificate_is_named(publisher, tmp_path, monkeypatch):
    pem = tmp_path / "own.pem"
    request = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", pem]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    publisher.socket = context.wrap_socket(publisher.socket, server_side=True)
    monkeypatch.setattr(voteview, "ADDRESS", publisher.address.replace("http", "https"))
    with pytest.raises(InputError, match="certificate is not trusted"):
        load("senate", first=70, last=70)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(pem))  # as the message advises
    assert load("senate", first=70, last=70).n == 3


@pytest.mark.parametrize(
    ("scheme", "cause"), [("socks5", "install pysocks"), ("http", "the proxy")]
)
def test_a_proxy_s_fault_is_named(publisher, monkeypatch, scheme, cause):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("no_proxy", "nothing.invalid")
        monkeypatch.setenv("http_proxy", f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(InputError, match=cause):
            load("senate", first=70, last=70)


def saved_on(folder, *day):
    for path in (folder / "senate").iterdir():
        os.utime(path, (datetime(*day, 12, tzinfo=UTC).timestamp(),) * 2)


@pytest.mark.parametrize(("day", "rolls"), [((2024, 6, 1), 5), ((2025, 6, 1), 4)])
def test_a_congress_that_was_saved_while_it_sat_is_refreshed(publisher, tmp_path, day, rolls):
    load("senate", first=118, last=118)
    saved_on(tmp_path, *day)
    publisher.files["/votes/S118_votes.csv"] = VOTES + b"118,Senate,5,1,1,\n118,Senate,5,2,6,\n"
    (note,) = load("senate", first=118, last=118).notes
    assert note.endswith(f"of {rolls} roll calls.")


def test_a_refresh_that_fails_keeps_the_copy_and_waits_a_day(publisher, tmp_path, monkeypatch):
    load("senate", first=118, last=118)
    saved_on(tmp_path, 2024, 6, 1)
    publisher.faults = ["portal"] * 2
    for day, left in [(1.5, 2), (3, 1), (3.5, 1), (4.5, 0)]:
        now = datetime(2024, 6, 1, tzinfo=UTC).timestamp() + (day - 0.5) * 86_400
        monkeypatch.setattr(voteview, "time", SimpleNamespace(time=lambda now=now: now))
        notes = load("senate", first=118, last=118).notes
        assert notes[1].startswith("The 118th Congress is as of 2024-06-0")
        assert len(publisher.faults) == left


def test_the_early_congresses_as_csv_give_the_graph_of_their_ord_files(
    publisher, real_data, tmp_path, monkeypatch
):
    folder = real_data(*(f"senate/sen{congress:02}kh.ord" for congress in range(1, 70)))
    for congress in range(1, 70):
        senate = voteview.roll_calls([folder / f"senate/sen{congress:02}kh.ord"])
        people = (senate.icpsr, senate.states, senate.parties, senate.names)
        members = pd.DataFrame(dict(zip(voteview.MEMBER_COLUMNS, ("Senate", *people), strict=True)))
        roll, voter = np.nonzero(senate.votes.T)
        casts = (roll + 1, senate.icpsr[voter], np.where(senate.votes[voter, roll] > 0, 1, 6))
        votes = pd.DataFrame(dict(zip(voteview.VOTE_COLUMNS, casts, strict=True)))
        for kind, table in (("members", members), ("votes", votes)):
            publisher.files[f"/{kind}/S{congress:03}_{kind}.csv"] = table.to_csv().encode()
    downloaded = load("senate", first=1, last=69)
    assert {*publisher.asked} > {*publisher.files}
    monkeypatch.setenv("EIGENLENS_DATA", str(folder))
    expected = load("senate", first=1, last=69)
    assert (downloaded.ids, downloaded.labels) == (expected.ids, expected.labels)
    assert (downloaded.weights() != expected.weights()).nnz == 0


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
    def fail(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match=said):
        load("senate", first=70, last=70)
    assert kept(tmp_path) == []


def test_a_download_can_be_cancelled(publisher, tmp_path):
    def stop(doing, fraction):
        if fraction:
            raise Cancelled

    publisher.on_request = lambda: time.sleep(0.05)
    with watched(stop), pytest.raises(Cancelled):
        load("senate")
    assert 0 < len(kept(tmp_path)) == len(publisher.asked) < 20


def test_a_damaged_file_in_the_folder_is_named(publisher, tmp_path):
    load("senate", first=70, last=70)
    (tmp_path / "senate/S070_votes.csv").write_text("nonsense")
    with pytest.raises(InputError, match=r"S070_votes\.csv .* not a Voteview file"):
        load("senate", first=70, last=70)
