import io
import pickle
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from eigenlens.core import InputError, load, spectrum
from eigenlens.core.sweep import plan_sweep, read_table, run_sweep, sweep_to_file, table_bytes

HERE = Path(__file__).parent
# Points on a spiral, so that no two distances tie.
TURNS = np.arange(1, 41) ** 1.1 / 5
POINTS = pd.DataFrame({"width": TURNS * np.cos(TURNS), "height": TURNS * np.sin(TURNS)}).round(3)
OBSERVED = {"kind": "observations"}
VARIED = {"neighbours": [3, 8], "operator": ["walk", "laplacian"]}


@pytest.fixture
def points(tmp_path):
    (path := tmp_path / "points.csv").write_text(POINTS.to_csv(index=False, lineterminator="\n"))
    return path


def band_ipr(graph, first, last, operator="walk"):
    return pytest.approx(spectrum(graph, last, None, operator).ipr[first:].mean(), rel=1e-5)


def test_choices_switches_and_text_of_a_data_set():
    vary = {"scaffold": ["path", "ring"], "growing": [False, "yes", 1], "beads": [222, "E2E"]}
    plan = plan_sweep("twolevel", vary, {"size": 20}, k=5, band=(3, 5))
    rows = list(run_sweep(plan))
    assert len({row.ipr for row in rows}) == len(rows) == 8
    for row in rows:
        assert row.ipr == band_ipr(load("twolevel", size=20, **row.values), 3, 5)
    assert read_table(table_bytes(plan, rows)) == (plan, rows)


@pytest.mark.parametrize("kind", ["file", "frame"])
def test_own_data_is_read_again_at_each_point_even_where_the_file_is_not(kind, points):
    plan = plan_sweep(points if kind == "file" else POINTS, VARIED, OBSERVED, k=4)
    points.unlink()
    rows = list(run_sweep(pickle.loads(pickle.dumps(plan))))
    assert len({row.ipr for row in rows}) == 4
    for row in rows:
        graph = load(POINTS, neighbours=row.values["neighbours"], **OBSERVED)
        assert row.ipr == band_ipr(graph, 1, 4, row.values["operator"])


def test_a_version_2_file_opens_and_resumes(points, tmp_path):
    stored = (HERE / "version2.csv").read_bytes()
    plan, rows = read_table(stored)
    asked = plan_sweep(points, VARIED, OBSERVED, k=4)
    assert plan == asked
    assert rows[3].values == {"neighbours": 8, "operator": "laplacian"}
    assert read_table(pd.read_csv(io.BytesIO(stored)).to_csv(sep=";").encode()) == (plan, rows)
    (out := tmp_path / "out.csv").write_bytes(stored[:-9])
    resumed = list(sweep_to_file(asked, out))
    assert [row.ipr for row in resumed] == pytest.approx([row.ipr for row in rows], rel=1e-5)
    with pytest.raises(InputError, match="operator is walk, but the plan has laplacian"):
        read_table(stored.replace(b",laplacian,", b",walk,"))


def test_a_version_1_file_resumes_as_version_1(tmp_path):
    stored = (HERE / "version1.csv").read_bytes()
    plan, rows = read_table(stored)
    (out := tmp_path / "out.csv").write_bytes(b"".join(stored.splitlines(keepends=True)[:3]))
    with closing(sweep_to_file(plan, out)) as resumed:
        assert len(list(resumed)) == plan.size
    assert read_table(out.read_bytes())[1][:2] == rows[:2]
    assert out.read_bytes().splitlines()[:2] == stored.splitlines()[:2]


def test_a_changed_file_or_reading_is_not_resumed(points, tmp_path):
    def sweep(**settings):
        plan = plan_sweep(points, VARIED, OBSERVED | settings, k=4)
        return list(sweep_to_file(plan, tmp_path / "out.csv"))

    sweep(standardize="no")
    with pytest.raises(InputError, match="standardize is no there"):
        sweep()
    points.write_text(points.read_text() + "1,2\n")
    with pytest.raises(InputError, match="the file has changed"):
        sweep(standardize="no")


def test_what_cannot_be_read_again_is_refused_before_any_work(points):
    with pytest.raises(InputError, match=r"Choose eps, operator\."):
        plan_sweep(load(points, **OBSERVED), VARIED)
    with pytest.raises(InputError, match="no setting 'knd'"):
        plan_sweep(points, VARIED, {"knd": "observations"})
    with pytest.raises(InputError, match=r"operator is one of walk, .* not 'wlak'"):
        plan_sweep(points, {"operator": ["wlak"]}, OBSERVED)
    points.write_text("")
    with pytest.raises(InputError, match=r"points\.csv: "):
        plan_sweep(points, VARIED, OBSERVED)
