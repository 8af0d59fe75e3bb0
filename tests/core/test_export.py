import csv
import io
import json
from dataclasses import fields, is_dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading_helpers import read

from eigenlens.core import Graph, InputError, load, spectrum
from eigenlens.core.export import csv_bytes, npz_bytes, vectors_table
from eigenlens.core.solving import Solver


def rows_of(columns):
    data = csv_bytes(columns)
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+a", "-2+3", "@SUM(A1)", "\t=1", " =1"])
def test_text_never_becomes_a_formula(text):
    assert rows_of({text: [text]}) == [[f"'{text}"]] * 2


def test_a_semicolon_does_not_start_a_formula():
    assert rows_of({"a": ["x;=1+1"]})[1] == ["x;'=1+1"]


def test_other_text_and_numbers_stay_as_they_are():
    texts = ["<b>hub</b>", 'a, "b"\nc', "Zürich", "-5", "01001"]
    rows = rows_of({"text": texts, "number": [-1, -0.5, np.float64(-2e-9), None, np.nan]})
    assert rows[1:] == [list(r) for r in zip(texts, ["-1", "-0.5", "-2e-09", "", ""], strict=True)]


@given(st.lists(st.floats(allow_nan=False), min_size=1))
def test_numbers_keep_every_digit(values):
    rows = rows_of({"list": values, "array": np.array(values)})[1:]
    assert [[float(cell) for cell in row] for row in rows] == [[value] * 2 for value in values]


def test_vectors_table():
    result = spectrum(load("twolevel"), k=2)
    header, *rows = rows_of(vectors_table(result))
    assert header == ["id", "label", "group", "rank_0", "rank_1", "rank_2"]
    assert tuple(row[2] for row in rows) == result.graph.groups
    assert np.array_equal(np.array([row[3:] for row in rows], dtype=float), result.vectors)


def plain(value):
    if hasattr(value, "toarray"):
        return value.toarray()
    if is_dataclass(value):
        return vars(value)
    if isinstance(value, dict):
        return {name: (classes.names, classes.codes) for name, classes in value.items()}
    return value


@pytest.mark.parametrize(
    "make",
    [
        lambda: load("twolevel"),
        lambda: load("anderson"),
        lambda: load(np.corrcoef(np.random.default_rng(0).normal(size=(5, 9))), negatives="keep"),
        lambda: read("from,to,year\na,b,1\nb,c,1\na,c,2\n", nodes="id,x,y\na,1,2\n"),
        lambda: read("01001 06037 1\n06037 36081 2\n36081 36083 0\n"),
        lambda: Graph.from_matrix(
            np.ones((3, 3)), labels="=éé", communities=(np.array([0, 1]), np.array([1, 2]))
        ),
    ],
)
def test_the_npz_holds_the_spectrum_and_loads_as_the_same_graph(make, tmp_path):
    graph = make()
    result = spectrum(graph, k=2, eps=0.25)
    (tmp_path / "all.npz").write_bytes(npz_bytes(result))
    with np.load(tmp_path / "all.npz", allow_pickle=False) as file:
        arrays = dict(file)
    for name in ("values", "vectors", "ipr", "eps"):
        assert np.array_equal(arrays[name], getattr(result, name))
    again = load(tmp_path / "all.npz")
    for field in fields(Graph):
        np.testing.assert_equal(
            plain(getattr(again, field.name)), plain(getattr(graph, field.name))
        )


SAMPLE = Path(__file__).with_name("version1.npz")  # written by 0.1.0; never make it again


def test_an_npz_of_the_first_release_opens_whole():
    graph = load(SAMPLE)
    assert graph.ids == tuple(f"n{i}" for i in range(7))
    assert graph.labels == ("Łódź", *"bcdef", "alone")
    assert (graph.groups, graph.group_ticks) == (tuple("xxxyyyy"), ("1990", "1991"))
    assert (graph.group_noun, graph.default_eps, graph.counties) == ("year", 0.25, False)
    assert graph.notes == (
        "Dropped 2 isolated nodes by hand.",
        "1 isolated node (alone): no edges, so left out of the spectrum.",
    )
    side = graph.attributes["side"]
    assert "".join(side.names[code] for code in side.codes) == "lrlrlrl"
    assert graph.coordinates.tolist() == np.arange(14).reshape(7, 2).tolist()
    assert [members.tolist() for members in graph.communities] == [[0, 1, 2], [2, 3, 4, 5]]
    upper = np.zeros((7, 7))
    upper[[0, 1, 0, 3, 4, 3, 2], [1, 2, 2, 4, 5, 5, 3]] = [1, 2, 3, 4, 5, 6, 0.5 * 0.25]
    assert np.array_equal(graph.weights().toarray(), upper + upper.T)
    with np.load(SAMPLE) as stored, np.load(io.BytesIO(npz_bytes(spectrum(graph, k=3)))) as new:
        assert set(stored) <= set(new)
        for name in ("values", "ipr"):
            assert new[name] == pytest.approx(stored[name])


def test_an_npz_states_its_version_and_a_newer_one_is_refused(tmp_path):
    with np.load(io.BytesIO(npz_bytes(spectrum(load("karate"), k=2)))) as file:
        assert json.loads(file["eigenlens"].item())["version"] == 1
    np.savez(tmp_path / "later.npz", eigenlens=json.dumps({"version": 2}))
    with pytest.raises(InputError, match=r"later\.npz.* newer Eigenlens \(format 2.*Upgrade"):
        load(tmp_path / "later.npz")


def test_a_preview_is_not_saved():
    solver = Solver(load("twolevel", size=10), 5)
    solver.prepare(0.1)
    solver.prepare(1)
    with pytest.raises(InputError, match="preview cannot be saved"):
        npz_bytes(solver.preview(0.3))
