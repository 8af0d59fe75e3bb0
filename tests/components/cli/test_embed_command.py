"""The `audit` and `embed` commands give what the library does."""

import pandas as pd
import pytest

import eigenlens as el
from eigenlens.components.cli import main


def run(*words):
    with pytest.raises(SystemExit) as ended:
        main(words)
    return ended.value.code or 0


def test_embed_writes_the_coordinates(tmp_path, capsys):
    path = tmp_path / "coordinates.csv"
    assert run("embed", "karate", "-d", "2", "--remedy", "regularize", "-o", str(path)) == 0
    written = pd.read_csv(path)[["dimension_1", "dimension_2"]].to_numpy()
    assert written == pytest.approx(el.embed("karate", 2, remedy="regularize").coordinates)
    assert "Remedy: regularize. It was asked for." in capsys.readouterr().err


def test_audit_lists_what_is_lost(capsys):
    assert run("audit", "twolevel", "--set", "beads=E2E", "-d", "2", "-k", "6") == 0
    said = capsys.readouterr()
    lost = [line.split(maxsplit=4)[2:] for line in said.out.splitlines() if "lost place" in line]
    assert sorted(lost) == [["3", "50", f"module {at}"] for at in (1, 2)]
    assert "2 dimensions waste nothing, but lose" in said.err
    assert run("audit", "karate", "-d", "0") == 2
