import pandas as pd
import pytest

from eigenlens.components.cli import main
from eigenlens.core.sweep import read_table


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command):
        with pytest.raises(SystemExit) as stopped:
            main(["sweep", *command.split()])
        return stopped.value.code or 0, *capsys.readouterr()

    return run


def test_a_sweep_writes_a_tidy_table_and_refuses_other_settings(run, tmp_path):
    command = "twolevel --vary eps=0.1,1,10 --replicates 4 -o out.csv"
    assert run(command) == (0, "", "")
    table = pd.read_csv("out.csv")
    assert table["eps"].tolist() == [0.1] * 4 + [1] * 4 + [10] * 4
    assert table.groupby("eps")["host_mass"].mean().is_monotonic_decreasing

    written = (tmp_path / "out.csv").read_bytes()
    assert run(command)[0] == 0
    status, _, error = run(f"{command} --set p2=0.3")
    assert status == 2 and "p2 is 0.2 there, and 0.3 here" in error
    assert (tmp_path / "out.csv").read_bytes() == written


def test_ranges_presets_and_impossible_points(run):
    status, printed, note = run(
        "twolevel -s preset=EE2E2 --vary size=0:20:4 --eps 0.5 --band 5-6 -k 9 --f1 --workers 1"
    )
    plan, rows = read_table(printed.encode())
    assert status == 0 and "Impossible points: 1 of 4" in note
    assert (plan.settings["beads"], plan.eps, plan.band) == ("EE2E2", 0.5, (5, 6))
    assert [row.values["size"] for row in rows] == [0, 7, 13, 20]
    assert 0 < rows[-1].f1 <= 1


def test_a_file_is_swept_and_never_overwritten(run, tmp_path):
    edges = "source,target\na,b\nb,c\n"
    (tmp_path / "edges.csv").write_text(edges)
    assert read_table(run("edges.csv --vary eps=1")[1].encode())[0].source == "edges.csv"
    assert run("edges.csv --vary eps=1 -o edges.csv")[0] == 2
    assert (tmp_path / "edges.csv").read_text() == edges


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "--vary"),
        ("--vary eps", "NAME=VALUE"),
        ("--vary eps=a", "not a number"),
        ("--vary eps=-1", "No point of the sweep is possible"),
        ("--vary esp=1", "Choose eps, "),
        ("--vary eps=1 --vary eps=2", "twice"),
        ("--vary eps=1 --eps 2", "both set and varied"),
        ("--vary operator=walk --operator laplacian", "both set and varied"),
        ("--vary scaffold=path,rnig", "one of path, ring"),
        ("--vary eps=1 --band five", "FIRST-LAST"),
        ("--vary eps=1 --workers 0", "1 to 61 workers"),
        ("--vary eps=1 --scheduler nowhere", "tcp://HOST:PORT"),
        ("--vary eps=1:2:500 --replicates 500", "250,000 points"),
    ],
)
def test_bad_input_gets_one_line(run, options, message):
    status, printed, error = run(f"twolevel {options}")
    assert (status, printed, len(error.splitlines())) == (2, "", 1)
    assert message in error


def test_choices_and_reading_options_are_swept_alike_on_any_number_of_workers(run):
    pd.DataFrame({"width": [x**1.5 for x in range(30)], "height": 1.5}).to_csv("p.csv", index=False)
    command = (
        "p.csv -s kind=observations --vary neighbours=3:9:3 --vary operator=walk,adjacency -k 3"
    )
    status, printed, _ = run(f"{command} --workers 1")
    assert (status, printed) == run(f"{command} --workers 2")[:2]
    assert len({row.ipr for row in read_table(printed.encode())[1]}) == 6
