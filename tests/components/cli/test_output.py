"""What the commands write arrives whole, or they fail."""

import os
import resource
import subprocess
import sys

import pytest
from driving import APP

from eigenlens.components.cli import main

SWEEP = "sweep karate --vary eps=0.1:1:12 -k 4 --workers 1"


def run(line, stdout=subprocess.PIPE, room=None, **environment):
    """With `room`, a write stops short at that size, as on a full disk."""
    return subprocess.run(
        [sys.executable, APP, *line.split()],
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | environment,
        preexec_fn=room and (lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))),
    )


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("line", "unbuffered"), [(SWEEP, "1"), (SWEEP, ""), ("spectrum karate --json", "")]
)
def test_a_full_disk_fails_redirected_output(tmp_path, line, unbuffered):
    with (tmp_path / "out").open("wb") as file:
        ended = run(line, file, room=500, PYTHONUNBUFFERED=unbuffered)
    assert (ended.returncode, ended.stderr.count(b"\n")) == (2, 1)
    assert b"too large" in ended.stderr


def test_a_full_disk_leaves_the_earlier_output(tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    assert run("spectrum karate -o out.csv", room=500).returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_redirected_output_holds_any_label(tmp_path):
    (tmp_path / "towns.csv").write_text("Łódź,b\nb,c\nc,Łódź\n", encoding="utf-8")
    ended = run("spectrum towns.csv --table vectors", PYTHONIOENCODING="cp1252")
    assert (ended.returncode, "Łódź" in ended.stdout.decode()) == (0, True)


def test_a_reader_that_stops_early_gets_no_complaint():
    reading, writing = os.pipe()
    os.close(reading)
    ended = run("spectrum karate", writing)
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (1, b"")


def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo("out.csv")
    with os.fdopen(os.open("out.csv", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        with pytest.raises(SystemExit):
            main(["spectrum", "karate", "-o", "out.csv"])
        assert pipe.read().count(b"\n") == 35


@pytest.mark.parametrize("mode", [0o600, 0o664], ids=oct)
@pytest.mark.parametrize("line", ["spectrum karate", "community karate --seeds 1", SWEEP])
def test_the_output_keeps_its_mode_and_its_link(tmp_path, line, mode):
    target, link = tmp_path / "target.csv", tmp_path / "link.csv"
    target.touch()
    target.chmod(mode)
    link.symlink_to(target.name)
    with pytest.raises(SystemExit):
        main([*line.split(), "-o", link.name])
    assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, mode)
    assert target.stat().st_size > 0
    assert sorted(tmp_path.iterdir()) == [link, target]
