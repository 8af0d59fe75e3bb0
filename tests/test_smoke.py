"""Every command, and the page. CI runs these on the lowest allowed versions too."""

import json
import urllib.request

import pytest
from driving import running_server

from eigenlens.components.cli import COMMANDS, main
from eigenlens.components.views.view import Pace

LINES = {
    "--help": 0,
    "spectrum twolevel -k 6 --json -o all.npz": 0,
    "spectrum senate -s first=110 -k 3 --table findings": 0,
    "spectrum karate --operator nonsense": 2,
    "spectrum football -k 3 -o football.csv": 0,
    "places karate -o report.html": 0,
    "scan karate": 0,
    "audit karate -d 2": 0,
    "embed karate -d 2 -o coordinates.csv": 0,
    "unmix karate --ranks 0-3 -o modes.csv": 0,
    "community karate --seeds 1 2": 0,
    "sweep twolevel --vary eps=0.1,1 -k 10 --workers 1 -o sweep.csv": 0,
    "export karate -k 3 -o page.html": 0,
    "prepare tour:model --disk 0": 2,
    "fetch karate": 0,
    "serve --port -1": 2,
}


@pytest.mark.parametrize(("line", "status"), LINES.items())
def test_a_command_runs(line, status, real_data, tmp_path, monkeypatch):
    assert {command.__name__ for command in COMMANDS} <= {each.split()[0] for each in LINES}
    real_data("senate/S110_votes.csv", "senate/S110_members.csv", "graphs/football.gml")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit) as ended:
        main(line.split())
    assert (ended.value.code or 0) == status


def test_the_page_is_served_with_every_view():
    with running_server() as server:
        for path in ("", "_dash-layout", "_dash-dependencies", "api/plotly.js"):
            with urllib.request.urlopen(server.address + path) as reply:
                assert reply.status == 200
        for view in ("explore", "communities", "explain", "sweep", "tours"):
            query = {"view": view, "k": "10"}
            ask = json.dumps({"query": query, "first": True, "paces": list(Pace)}).encode()
            headers = {"Content-Type": "application/json"}
            request = urllib.request.Request(server.address + "api/frame", ask, headers)
            with urllib.request.urlopen(request) as reply:
                frame = json.load(reply)
            assert frame and not frame.get("error"), view
