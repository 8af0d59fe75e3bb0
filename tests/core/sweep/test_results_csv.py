import io
import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigenlens.core import InputError
from eigenlens.core.sweep import (
    plan_sweep,
    read_table,
    run_sweep,
    summarize,
    sweep_to_file,
    table_bytes,
)

VERSION_1 = (Path(__file__).parent / "version1.csv").read_bytes()


def test_a_version_1_file_opens():
    plan, rows = read_table(VERSION_1)
    assert plan == plan_sweep(
        "twolevel", {"p2": [0.1, 2], "eps": [0.1, 1]}, {"size": 30}, replicates=2, k=10
    )
    assert [row.point for row in rows] == list(range(8))
    assert (rows[3].values, rows[3].replicate) == ({"p2": 0.1, "eps": 1}, 1)
    assert (plan.source_at(3).seed, plan.source_at(3).size, plan.eps_at(3)) == (1, 30, 1)
    assert (rows[0].transition, rows[4].ipr) == (5, None)
    assert "p2" in rows[4].error
    assert table_bytes(plan, rows).splitlines()[0] == VERSION_1.splitlines()[0]


def test_rows_come_back_as_they_were_written():
    plan = plan_sweep("twolevel", {"size": [0, 20], "eps": [1 / 3]}, band=(2, 4), k=10)
    rows = list(run_sweep(plan))
    assert read_table(table_bytes(plan, reversed(rows))) == (plan, rows)


def test_pandas_reads_it_and_what_pandas_saves_still_opens():
    frame = pd.read_csv(io.BytesIO(VERSION_1))
    assert len(frame) == 8 and frame["n_ipr"].dtype == float
    assert json.loads(frame["plan"][0])["settings"]["size"] == 30
    assert read_table(frame[::-1].to_csv(index=False).encode()) == read_table(VERSION_1)


def test_a_table_of_a_file_opens_without_the_file(tmp_path):
    path = tmp_path / "a;=b.csv"
    path.write_text("source,target\na,b\nb,c\n")
    plan = plan_sweep(path, {"eps": [1]})
    table = table_bytes(plan, run_sweep(plan))
    path.unlink()
    stored, _ = read_table(table)
    assert (stored, stored.source, stored.source_at(0)) == (plan, path.name, None)
    with pytest.raises(InputError, match="does not hold its graph"):
        next(run_sweep(stored))


def test_a_file_torn_anywhere_keeps_its_whole_lines():
    _, rows = read_table(VERSION_1)
    for end in range(len(b"".join(VERSION_1.splitlines(keepends=True)[:2])), len(VERSION_1)):
        _, kept = read_table(VERSION_1[:end] + b"\0" * (end % 2))
        assert kept == rows[: len(kept)]
        assert len(kept) >= VERSION_1[:end].count(b"\n") - 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (VERSION_1, b"", "empty"),
        (VERSION_1, b"source,target\na,b\n", "not a sweep table"),
        (VERSION_1, b"point,plan\n", "'plan' is empty"),
        (VERSION_1, b"point,plan\n0," + b"[" * 50_000, "not JSON"),
        (VERSION_1, b"x" * 200_000, "not CSV"),
        (b'sweep"":1', b'sweep"":4', "version 4"),
        (b"eigenlens_sweep", b"other", "names no version"),
        (b'""axes""', b'""axis""', "no 'axes'"),
        (b"twolevel", b"threelevel", "no data set 'threelevel'"),
        (b'replicates"":2', b'replicates"":1000000', "limit is 100,000"),
        (b"host_mass", b"mass", "columns should be"),
        (b"\n2,0.1,1.0,0,", b"\n2,0.1,1.0,", "Line 4 has 13 cells"),
        (b"\n2,0.1,1.0,0,", b"\n2,0.1,1.0,0,x", "Line 4: ipr should be a number"),
        (b"\n2,0.1,1.0,0,", b"\n9,0.1,1.0,0,", "Line 4: there is no point 9"),
        (b"\n2,0.1,1.0,0,", b"\n2,0.1,5.0,0,", "Line 4: eps is 5.0"),
        (b"\n2,0.1,1.0,0,", b"\n1,0.1,0.1,1,", "Line 4: point 1 comes twice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message_that_names_its_fault(old, new, message):
    with pytest.raises(InputError, match=message):
        read_table(VERSION_1.replace(old, new))


def opens_or_is_refused(data):
    try:
        plan, rows = read_table(data)
    except InputError as error:
        assert len(str(error).splitlines()) == 1 and len(str(error)) < 500
    else:
        assert summarize(plan, rows).finished.sum() == len(rows)
        assert read_table(table_bytes(plan, rows))[0] == plan


junk = st.binary(max_size=3) | st.sampled_from(
    [b",", b'"', b"\n", b"-1", b"e999", b"nan", b"9" * 30]
)


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, len(VERSION_1)), st.integers(0, 9), junk), max_size=3))
def test_damaged_bytes(edits):
    data = VERSION_1
    for start, length, new in edits:
        data = data[:start] + new + data[start + length :]
    opens_or_is_refused(data)


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.just("eps"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)
STORED = json.loads(pd.read_csv(io.BytesIO(VERSION_1))["plan"][0])


@settings(max_examples=300)
@given(
    st.sampled_from([*STORED, *STORED["settings"], "graph", "cls", "self"]), values, st.booleans()
)
def test_damaged_plans(name, value, in_settings):
    changed = {"settings": {**STORED["settings"], name: value}} if in_settings else {name: value}
    frame = pd.read_csv(io.BytesIO(VERSION_1))
    frame.loc[0, "plan"] = json.dumps(STORED | changed)
    opens_or_is_refused(frame.to_csv(index=False).encode())


@pytest.mark.parametrize(("separator", "decimal"), [(";", ","), ("\t", "."), (",", ".")])
def test_a_table_from_a_spreadsheet_opens_but_is_not_resumed(separator, decimal, tmp_path):
    frame = pd.read_csv(io.BytesIO(VERSION_1)).assign(remark="mine").rename(columns=str.title)
    saved = frame.iloc[:, ::-1].to_csv(sep=separator, decimal=decimal).encode()
    saved += separator.encode() * frame.shape[1] + b"\n \n"
    assert read_table(saved) == read_table(VERSION_1)
    (tmp_path / "out.csv").write_bytes(saved)
    with pytest.raises(InputError, match="has been edited"):
        list(sweep_to_file(read_table(saved)[0], tmp_path / "out.csv"))
    assert (tmp_path / "out.csv").read_bytes() == saved


def test_a_count_of_findings_tells_noise_from_structure_where_host_mass_cannot():
    settings = {"beads": "222", "size": 60, "p1": 0.5}
    plan = plan_sweep("twolevel", {"p2": [0.1, 0.5]}, settings, eps=0.01, k=8, findings=True)
    again, rows = read_table(table_bytes(plan, run_sweep(plan, workers=1)))
    assert again == plan and [row.findings for row in rows] == [3, 0]
    assert min(row.host_mass for row in rows) > 0.9
