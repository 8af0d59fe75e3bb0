import subprocess
import sys
from itertools import islice

import pytest

from eigenlens.core import InputError
from eigenlens.core.sweep import (
    plan_sweep,
    read_table,
    run_sweep,
    sweep_to_file,
    table_bytes,
    workers,
)


def planned(vary=None, size=20, **options):
    vary = vary or {"eps": [0.1, 1], "p2": [0.2, 7]}
    return plan_sweep("twolevel", vary, {"size": size}, **{"replicates": 2, **options})


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sweep.csv"


def test_a_resumed_sweep_does_only_what_is_left_and_gives_the_same_bytes(path, monkeypatch):
    plan = planned()
    whole = table_bytes(plan, run_sweep(plan))
    finished = [row.point for row in islice(sweep_to_file(plan, path), 5)]
    path.write_bytes(path.read_bytes()[:-9])

    computed, measure = [], workers.measure
    monkeypatch.setattr(workers, "measure", lambda *at: computed.append(at[1]) or measure(*at))
    list(islice(sweep_to_file(plan, path), 6))
    assert len(read_table(path.read_bytes())[1]) == 6
    for _ in range(2):
        assert len(list(sweep_to_file(plan, path))) == 8
    assert sorted(computed + finished[:4]) == list(range(8))
    assert path.read_bytes() == whole
    assert list(path.parent.iterdir()) == [path]


def test_a_killed_sweep_leaves_no_process_and_loses_no_point(path):
    script = """if True:
        import sys
        from eigenlens.core.sweep import plan_sweep, sweep_to_file
        plan = plan_sweep("twolevel", {"eps": [0.1, 1]}, {"size": 20}, replicates=30)
        for count, row in enumerate(sweep_to_file(plan, sys.argv[1], workers=2), 1):
            print(row.point, flush=True)
            if count == 10:
                input()
    """
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", script, path], **pipes) as process:
        announced = [int(process.stdout.readline()) for _ in range(10)]
        process.kill()
        process.communicate(timeout=60)  # the pipes close only when every worker has gone
    plan, rows = read_table(path.read_bytes())
    assert [row.point for row in rows] == sorted(announced)
    list(sweep_to_file(plan, path))
    assert path.read_bytes() == table_bytes(plan, run_sweep(plan))


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"size": 22}, "size is 20 there, and 22 here"),
        ({"k": 50}, "k is 100 there"),
        ({"replicates": 3}, "replicates is 2 there"),
        ({"vary": {"eps": [0.1, 2], "p2": [0.2, 7]}}, r"eps is \(0.1, 1.0\) there"),
        ({"vary": {"p2": [0.2, 7], "eps": [0.1, 1]}}, "varies eps, p2, not p2, eps"),
    ],
)
def test_a_file_made_with_other_settings_is_refused(path, other, message):
    next(sweep_to_file(planned(), path))
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        list(sweep_to_file(planned(**other), path))
    assert path.read_bytes() == before


def test_a_sweep_of_a_file_that_has_changed_is_refused(path, tmp_path):
    edges = tmp_path / "edges.csv"
    edges.write_text("source,target\na,b\nb,c\n")
    list(sweep_to_file(plan_sweep(edges, {"eps": [1]}), path))
    edges.write_text("source,target\na,b\nb,c\nc,a\n")
    with pytest.raises(InputError, match="graph has changed"):
        list(sweep_to_file(plan_sweep(edges, {"eps": [1]}), path))


@pytest.mark.parametrize("content", [b"my notes", b"a,b\n1,2\n", b"\xff\xfe\0\1", b"\n"])
def test_another_file_is_never_overwritten(path, content):
    path.write_bytes(content)
    with pytest.raises(InputError, match="left as it is"):
        list(sweep_to_file(planned(), path))
    assert path.read_bytes() == content


def test_nor_is_a_file_that_appears_while_the_first_point_runs(path, monkeypatch):
    measure = workers.measure
    monkeypatch.setattr(workers, "measure", lambda *at: path.write_text("mine") and measure(*at))
    with pytest.raises(InputError, match="left as it is"):
        list(sweep_to_file(planned(), path))
    assert path.read_text() == "mine"


def test_a_path_that_cannot_be_written_is_refused_before_the_work(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "measure", None)
    for path, message in ((tmp_path, "not a sweep table"), (tmp_path / "a" / "b", "Cannot use")):
        with pytest.raises(InputError, match=message):
            list(sweep_to_file(planned(), path))
