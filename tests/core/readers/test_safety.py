"""Limits hold before the memory is spent, and any bytes give a graph or an `InputError`."""

import gzip
import io
import pickle
import tracemalloc
import warnings
import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from reading_helpers import edges_of, read, written
from scipy import sparse

from eigenlens.core import InputError, limits, load, spectrum
from eigenlens.core.export import npz_bytes
from eigenlens.core.progress import Cancelled, watched
from eigenlens.core.readers import ReadOptions, preview, read_graph
from eigenlens.core.readers.options import KINDS

NETWORK = nx.Graph([("a", "b", {"weight": 2}), ("b", "c", {"weight": 0.5})])
SPARSE = nx.to_scipy_sparse_array(NETWORK)
BANNER = "%%MatrixMarket matrix coordinate real general\n"
CSR = {"format": "csr", "shape": (3, 3), "data": [1.0], "indices": [1], "indptr": [0, 1, 1, 1]}
WORKBOOK = written(nx.to_pandas_edgelist(NETWORK).to_excel)
ARCHIVES = [
    WORKBOOK,
    written(lambda f: sparse.save_npz(f, SPARSE)),
    npz_bytes(spectrum(load(NETWORK))),
]
SAMPLES = [
    *ARCHIVES,
    b"source,target,weight,layer\na,b,1,x\nb,c,2.5,y\n",
    b",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n",
    b"name;x;y\na;0,5;1\nb;1,5;2\nc;7;3\nd;1;1\n",
    gzip.compress(b"1 2\n2 3\n", mtime=0),
    written(lambda f: np.save(f, SPARSE.toarray())),
    written(lambda f: scipy.io.mmwrite(f, SPARSE)),
    written(lambda f: scipy.io.mmwrite(f, SPARSE.toarray())),
    *(
        written(lambda f, write=write: write(NETWORK, f))
        for write in (
            nx.write_gml,
            nx.write_graphml,
            nx.write_gexf,
            nx.write_pajek,
            nx.write_edgelist,
        )
    ),
]
CELLS = [
    "a", "b", "c", "0", "1", "2", "0.5", "1,500", "-1", "1e308", "", "NA", '"', "#", "#a", "{}",
    "source", "target", "weight", "layer", "id", "x", "y", "label", "Total", "01001", "²",
    "yes", "no", "vote", "time", "1700000000",
]  # fmt: skip


def repacked(data, change):
    """The zip file with `change(name, content)` applied to each member."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return file.getvalue()


def with_sheet(change):
    return repacked(WORKBOOK, lambda name, xml: change(xml) if "sheet1" in name else xml)


def npz(**arrays):
    return written(lambda f: np.savez_compressed(f, **arrays))


def npy_header(descr, shape):
    header = {"descr": descr, "fortran_order": False, "shape": shape}
    return written(lambda f: np.lib.format.write_array_header_1_0(f, header))


TOO_LARGE = {
    "gzip": lambda: gzip.compress(b"1 2\n" * 5_000_000),
    "npz": lambda: npz(A=np.zeros((1500, 1500))),
    "xlsx": lambda: with_sheet(lambda xml: xml + b" " * 20_000_000),
    "mat": lambda: written(
        lambda f: scipy.io.savemat(f, {"A": np.zeros((1500, 1500))}, do_compression=True)
    ),
    "mtx rows": lambda: f"{BANNER}{10**12} {10**12} 1\n1 2 1\n",
    "mtx entries": lambda: f"{BANNER}3 3 {10**12}\n1 2 1\n",
    "sparse shape": lambda: npz(format="coo", shape=(10**12,) * 2, data=[1], row=[0], col=[1]),
    "empty strings": lambda: npy_header("<U0", (10**6, 10**6)),
    "pajek": lambda: f"*Vertices {10**12}\n",
    "columns": lambda: "a," * 60_000,
    "one wide line": lambda: "a," * 40_000 + "\n" + "a,b\n" * 10_000,
    "layers": lambda: "from,to,layer\n" + "".join(f"a,b,{t}\n" for t in range(8000)),
}


@pytest.mark.parametrize("make", TOO_LARGE.values(), ids=TOO_LARGE)
def test_limits_hold_before_the_memory_is_spent(make, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2**20)
    content = make()
    read("a b\n")  # imports are not counted
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="limit"):
            read(content, layer_column="layer")
        assert tracemalloc.get_traced_memory()[1] < 16 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("limit", ["UPLOAD_BYTES", "NODES", "EDGES", "TABLE_CELLS", "TABLE_VALUES"])
def test_limits_hold_for_plain_files(limit, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, limit, 5)
    (tmp_path / "long.txt").write_text("".join(f"{i} {i + 1}\n" for i in range(9)))
    with pytest.raises(InputError, match=r"^long.txt: .*the limit is 5"):
        load(tmp_path / "long.txt")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (npz(**CSR | {"indices": [10**6]}), "not a readable"),
        (npz(**CSR | {"indices": [-5]}), "not a readable"),
        (npz(**CSR | {"indptr": [0, 10**6, 0, 0]}), "not a readable"),
        (npz(A=np.array([[{}, {}]] * 2)), "Object arrays cannot be loaded"),
        (npy_header("<f8", (30_000, 30_000)), "not a readable"),
        (pickle.dumps(NETWORK), "a pickle"),
        ('<?xml version="1.0"?><!DOCTYPE g [<!ENTITY a "aa">]><graphml>&a;</graphml>', "entities"),
        (with_sheet(lambda xml: b'<!DOCTYPE w [<!ENTITY a "aa">]>' + xml), "entities"),
        (with_sheet(lambda xml: xml.replace(b'<row r="3"', b'<row r="9999999999"')), "more rows"),
        ("graph [ " + "a [ " * 5000, "not a readable GML"),
        (gzip.compress(b"a b\n" * 99)[:-9], "not a readable gzip"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_damaged_files_are_refused(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_damaged_matlab_file_cannot_crash_the_process():
    data = bytearray(written(lambda f: scipy.io.savemat(f, {"A": np.ones((2, 2))})))
    data[176] = 0xF7  # the type of the numbers, which SciPy uses as an index unchecked
    with pytest.raises(InputError, match="not a readable MATLAB file"):
        read(bytes(data))


def test_reading_can_be_cancelled():
    def cancel(doing, fraction):
        raise Cancelled

    for content in ("a b\n", pd.DataFrame([[1, 2]]).to_csv()):
        with watched(cancel), pytest.raises(Cancelled):
            read(content)


@st.composite
def damaged(draw, samples):
    data = bytearray(draw(samples))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(data)))
        patch = st.binary(max_size=3) | st.sampled_from(CELLS).map(str.encode)
        data[at : at + draw(st.sampled_from([0, 1, 2, 8, 10**6]))] = draw(patch)
    return bytes(data)


@st.composite
def damaged_inside(draw):
    data = draw(st.sampled_from(ARCHIVES))
    member = draw(st.sampled_from(zipfile.ZipFile(io.BytesIO(data)).namelist()))
    return repacked(data, lambda n, old: draw(damaged(st.just(old))) if n == member else old)


@st.composite
def tables(draw):
    width, separator = draw(st.integers(1, 5)), draw(st.sampled_from(",;\t "))
    row = st.lists(st.sampled_from(CELLS), min_size=width - 1, max_size=width).map(separator.join)
    return "\n".join(draw(st.lists(row, max_size=6))).encode()


OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "kind": st.sampled_from(list(KINDS)),
        "shape": st.sampled_from(["long", "wide", "transposed"]),
        "layer_width": st.sampled_from(["1", "day", "month", "0"]),
        "header": st.sampled_from(["yes", "no"]),
        "encoding": st.sampled_from(["utf_8", "cp1251", "hex", "no such"]),
    }
    | {
        name: st.sampled_from(["none", "1", "3", "x"])
        for name in ReadOptions.model_fields
        if name.endswith("_column")
    },
)


@settings(max_examples=400)
@given(
    st.binary(max_size=60) | tables() | damaged(st.sampled_from(SAMPLES)) | damaged_inside(),
    st.just({}) | OPTIONS,
    st.none() | tables(),
)
def test_any_bytes_give_a_graph_or_a_message(data, options, nodes):
    arguments = data, "file", ReadOptions(**options), None if nodes is None else (nodes, "nodes")
    shown = preview(*arguments)
    try:
        graph = read_graph(*arguments).graph
    except InputError as error:
        assert str(error).startswith(("file: ", "nodes: "))
        assert "\n" not in str(error)
    else:
        assert shown.problem is None
        assert np.isfinite(graph.degrees()).all()
        assert len(set(graph.ids)) == graph.n


NAMES = st.text("abcXYZ019é中 ,;\"'|-", min_size=1, max_size=5).map(lambda name: f"n{name}n")


@settings(max_examples=60)
@given(st.lists(NAMES, min_size=2, max_size=6, unique=True), st.sampled_from(",;\t "), st.data())
def test_names_order_and_scale_change_nothing(names, separator, data):
    pairs = [(a, b) for a in names for b in names if a < b]
    pairs = data.draw(st.lists(st.sampled_from(pairs), min_size=1, unique=True))
    scale = data.draw(st.sampled_from([1e-12, 1, 1e12]))
    rows = [(a, b, scale * (k + 1) / 7) for k, (a, b) in enumerate(pairs)]
    turned = [(b, a, w) if data.draw(st.booleans()) else (a, b, w) for a, b, w in rows]
    frame = pd.DataFrame(turned, columns=["source", "target", "weight"])
    text = frame.to_csv(sep=separator, index=data.draw(st.booleans()))
    assert edges_of(read(text)) == edges_of(load(frame)) == {f"{a}-{b}": w for a, b, w in rows}


def test_reading_leaves_the_warning_filters_alone():
    before = list(warnings.filters)
    read(WORKBOOK)
    assert warnings.filters == before
