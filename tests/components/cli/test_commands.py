import csv
import json
import shlex
import socket

import numpy as np
import pytest

from eigenlens.components.cli import main
from eigenlens.components.views import EXPLORE, lens_for
from eigenlens.core import find_community, load, spectrum
from eigenlens.core.places import places


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EIGENLENS_DATA", str(tmp_path))
    (tmp_path / "path.csv").write_text("a,b\nb,c\nc,\x1b[2Jd\n")

    def running(line):
        with pytest.raises(SystemExit) as ended:
            main(line.split())
        return ended.value.code or 0, *capsys.readouterr()

    return running


def test_spectrum_prints_json_that_matches_the_library(run):
    status, out, _ = run("spectrum twolevel -k 7 --eps 0.2 --set beads=EE2E2 -s seed=3 --json")
    exact, printed = spectrum(load("twolevel", beads="EE2E2", seed=3), 7, 0.2), json.loads(out)
    assert (status, printed["transition"]) == (0, 5)
    assert (printed["values"], printed["ipr"]) == (
        pytest.approx(exact.values),
        pytest.approx(exact.ipr),
    )


def test_places_are_printed_nested_and_saved_as_the_library_gives_them(run, tmp_path):
    line = "places twolevel -k 4 --eps 0.2 --set beads=E2 -s size=50"
    found = places(spectrum(load("twolevel", beads="E2", size=50), 4, 0.2))
    _, out, remarks = run(line)
    assert [row.split("  real")[0].rstrip(" 0123456789") for row in out.splitlines()[1:]] == [
        ("  " * each.depth + each.name).rstrip(" 0123456789") for each in found
    ]
    assert "All 4 places are beyond chance, judged against shuffled edges." in remarks
    run(f"{line} -o places.csv")
    rows = list(csv.DictReader((tmp_path / "places.csv").open(encoding="utf-8-sig")))
    assert [(row["name"], float(row["p"])) for row in rows] == [
        (each.name, pytest.approx(each.evidence.p)) for each in found
    ]
    assert "Choose 'shuffles'" in run(f"{line} --null votes")[2]


def test_a_report_keeps_names_as_text(run, tmp_path):
    cliques = [f"<b>{g}{i},<b>{g}{j}" for g in "xyz" for i in range(7) for j in range(i)]
    (tmp_path / "named.csv").write_text("\n".join(["source,target", *cliques, "<b>x0,<b>y0"]))
    assert run("places named.csv -o report.html")[0] == 0
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;z" in report and "<b>z" not in report
    assert "Set apart by" not in report


def test_noise_is_given_no_transition_once_it_is_tested(run):
    line = "spectrum twolevel -k 10 --eps 0.1 -s beads=EEEEE"
    assert "Transition at rank 5. --table findings tests it" in run(line)[2]
    assert "Transition" not in run(f"{line} --table findings")[2]


def test_spectrum_prints_a_table_of_a_file_and_keeps_names_as_text(run):
    rows = run("spectrum path.csv")[1].splitlines()[1:]
    assert [float(row.split()[1]) for row in rows] == pytest.approx(
        np.cos(np.pi * np.arange(4) / 3)
    )
    assert "\x1b" not in run("spectrum path.csv --table vectors")[1]


@pytest.mark.parametrize("table", ["spectrum", "findings", "vectors", "mass"])
def test_spectrum_writes_what_the_page_downloads(run, tmp_path, table):
    assert run(f"spectrum twolevel -k 9 --table {table} -o out.csv")[0] == 0
    assert (tmp_path / "out.csv").read_bytes() == EXPLORE.downloads[f"{table}.csv"](
        lens_for({"k": "9"})
    )


def test_a_saved_npz_reloads_as_the_same_graph(run):
    run("spectrum twolevel -k 6 -o all.npz")
    again = json.loads(run("spectrum all.npz -k 6 --eps 0.1 --json")[1])
    assert again["values"] == pytest.approx(spectrum(load("twolevel"), 6, 0.1).values)


def test_community_takes_several_seeds_and_writes_csv(run, tmp_path):
    graph = load("karate")
    expected = {graph.ids[node] for node in find_community(graph, [1, 2]).members}
    out = run(f"community karate --seeds {graph.ids[1]} {graph.ids[2]} --json -o found.csv")[1]
    assert set(json.loads(out)["members"]) == expected
    with (tmp_path / "found.csv").open(encoding="utf-8-sig") as written:
        assert {row["id"] for row in csv.DictReader(written)} == expected


def test_community_lists_its_levels_and_gives_the_one_asked_for(run):
    ids = load("twolevel").ids
    line = f"community twolevel --seeds {ids[3]} {ids[17]}"
    assert "--level 0 has 50; --level 1 has 100" in run(line)[2]
    printed = json.loads(run(f"{line} --level 1 --json")[1])
    assert printed["levels"] == [list(ids[:50]), list(ids[:100])]
    assert (printed["level"], set(printed["members"])) == (1, set(ids[:100]))
    assert len(printed["firmness"]) == 100
    assert "no level 2" in run(f"{line} --level 2")[2]


def test_fetch_reports_what_is_ready(run):
    assert run("fetch karate twolevel")[1].startswith("karate: ready\ntwolevel: ready")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("spectrum nothing", "no data set or file"),
        ("spectrum", "Missing argument"),
        ("spectrum karate -k many", "valid int"),
        ("spectrum karate -k -1", "k"),
        ("spectrum karate --eps nan", "zero or positive"),
        ("spectrum twolevel -k 999999 -s size=3000 -s p1=0.01 -s p2=0 -s link_density=0", "limit"),
        ("spectrum twolevel -s colour=red", "no setting 'colour'"),
        ("spectrum twolevel -s size", "NAME=VALUE"),
        ("spectrum twolevel -s name=x", "no setting"),
        ("spectrum path.csv --table mass", "no groups"),
        ("spectrum path.csv -o path.csv", "is the input"),
        ("spectrum karate -o absent/out.csv", "Cannot write"),
        ("community karate --seeds nobody", "No node"),
        ("export absent.json -o talk.html", "absent.json"),
        ("export karate -o absent/talk.html", "no folder"),
        ("fetch nothing", "no data set"),
        ("nothing.csv", "no data set or file"),
    ],
)
def test_bad_input_is_one_line_and_a_failure(run, line, said):
    status, out, error = run(line)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert said in error


def test_a_port_in_use_is_explained(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in run(f"--port {taken.getsockname()[1]}")[2]


@pytest.mark.parametrize("words", [["spectrum", "--json"], ["community", "--json", "--seeds", "a"]])
def test_an_ambiguous_file_gets_commands_that_run(words, tmp_path, capsys):
    path = tmp_path / "my $HOME.csv"
    path.write_text("from,to,it's; `km`,$(trips)\na,b,1,5\nb,c,2,1\nc,d,1,7\nd,a,3,2\n")
    with pytest.raises(SystemExit, match="2"):
        main([words[0], str(path), *words[1:]])
    lines = capsys.readouterr().err.splitlines()
    assert [line[:21] for line in lines[2::3]] == ["# 4 nodes and 4 pairs"] * 3
    for line, column in zip(lines[3::3], ("it's; `km`", "$(trips)", "none"), strict=True):
        command = shlex.split(line)
        assert (command[2], command[-1]) == (str(path), f"weight_column={column}")
        with pytest.raises(SystemExit) as ended:
            main(command[1:])
        assert not ended.value.code


def test_scan_names_the_bands_and_how_to_open_them(run):
    chain = "anderson -s lattice=chain -s size=80"
    printed = json.loads(run(f"scan {chain} --eps 0.05 --json")[1])
    assert sum(printed["counts"]) == pytest.approx(80) and printed["bands"] and printed["exact"]
    assert "spectrum --near=" in run(f"scan {chain} --eps 0.05")[2]
    assert "No band is localized" in run(f"scan {chain} --eps 10")[2]
    status, _, said = run(f"scan {chain} --operator walk")
    assert status == 2 and "Choose adjacency" in said
