"""Files as the libraries themselves write them, and Python objects."""

import gzip
import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from reading_helpers import edges_of, offered, read, reading, written
from scipy import sparse

from eigenlens.core import InputError, load

EDGES = [("a", "b", 0.5), ("b", "c", 2.0), ("c", "d", 1e-5), ("a", "d", 3.0), ("d", "e", 7.0)]
NAMED = {f"{u}-{v}": w for u, v, w in EDGES}
FRAME = pd.DataFrame(EDGES, columns=["source", "target", "weight"])
NETWORK = nx.from_pandas_edgelist(FRAME, edge_attr=True)
ADJACENCY = nx.to_pandas_adjacency(NETWORK)
MATRIX = ADJACENCY.to_numpy()
SPARSE = sparse.csr_array(MATRIX)
BANNER = "%%MatrixMarket matrix coordinate "


def workbook(file, **sheets):
    with pd.ExcelWriter(file, engine="openpyxl") as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)


WITH_NAMES = {
    "to_csv": FRAME.to_csv,
    "to_csv twice": pd.read_csv(io.StringIO(FRAME.to_csv())).to_csv,
    "to_csv, nameless": pd.DataFrame(EDGES).to_csv,
    "to_csv, nameless, no index": lambda f: pd.DataFrame(EDGES).to_csv(f, index=False),
    "to_csv, no header": lambda f: FRAME.to_csv(f, header=False),
    "to_csv, German": lambda f: FRAME.to_csv(f, sep=";", decimal=","),
    "to_csv, matrix": ADJACENCY.to_csv,
    "to_string": lambda f: f.write(FRAME.to_string().encode()),
    "to_excel": FRAME.to_excel,
    "to_excel, offset": lambda f: FRAME.to_excel(f, startrow=3, startcol=2, index=False),
    "to_excel, matrix": ADJACENCY.to_excel,
    "to_excel, second sheet": lambda f: workbook(f, About=pd.DataFrame(["text"]), Data=FRAME),
    "write_edgelist": lambda f: nx.write_edgelist(NETWORK, f),
    "write_edgelist, commas": lambda f: nx.write_edgelist(NETWORK, f, delimiter=","),
    "write_weighted_edgelist": lambda f: nx.write_weighted_edgelist(NETWORK, f),
    "gml": lambda f: nx.write_gml(NETWORK, f),
    "graphml": lambda f: nx.write_graphml(NETWORK, f),
    "gexf": lambda f: nx.write_gexf(NETWORK, f),
    "gexf, both directions": lambda f: nx.write_gexf(NETWORK.to_directed(), f),
    "pajek": lambda f: nx.write_pajek(NETWORK, f),
}
WITHOUT_NAMES = {
    "savetxt": lambda f: np.savetxt(f, MATRIX),
    "savetxt, edges": lambda f: np.savetxt(f, np.transpose(sparse.find(SPARSE))),
    "to_csv": pd.DataFrame(MATRIX).to_csv,
    "npy": lambda f: np.save(f, MATRIX),
    "npz": lambda f: np.savez(f, A=MATRIX, labels=np.arange(5)),
    "mtx": lambda f: scipy.io.mmwrite(f, SPARSE, symmetry="general"),
    "mtx, symmetric": lambda f: scipy.io.mmwrite(f, SPARSE, comment="a", symmetry="symmetric"),
    "mtx, array": lambda f: scipy.io.mmwrite(f, MATRIX, symmetry="general"),
    "mtx, symmetric array": lambda f: scipy.io.mmwrite(f, MATRIX, symmetry="symmetric"),
    "mat": lambda f: scipy.io.savemat(f, {"file": MATRIX, "n": 5, "xy": MATRIX[:, :2]}),
    "mat 4": lambda f: scipy.io.savemat(f, {"A": SPARSE}, format="4"),
    "SuiteSparse": lambda f: scipy.io.savemat(
        f, {"Problem": {"title": "t", "A": SPARSE, "Zeros": SPARSE * 2}}, do_compression=True
    ),
} | {
    layout: lambda f, layout=layout: sparse.save_npz(f, SPARSE.asformat(layout))
    for layout in ("csr", "csc", "coo", "bsr", "dia")
}


@pytest.mark.parametrize("write", WITH_NAMES.values(), ids=WITH_NAMES)
def test_files_with_names(write):
    data = written(write)
    assert edges_of(read(data)) == edges_of(read(gzip.compress(data))) == NAMED


@pytest.mark.parametrize("write", WITHOUT_NAMES.values(), ids=WITHOUT_NAMES)
def test_files_without_names(write):
    assert np.array_equal(read(written(write), "graph.mat").weights().toarray(), MATRIX)


def test_networkx_lines():
    lines = "a b {'weight': np.float64(0.5), 'kind': 'x, y'}\nb c {}\n"
    assert edges_of(read(lines)) == {"a-b": 0.5, "b-c": 1}
    grid = nx.grid_2d_graph(2, 3)
    graph = read(written(lambda f: nx.write_edgelist(grid, f)))
    assert (set(graph.ids), graph.edge_count) == (set(map(str, grid)), 7)
    assert edges_of(read(written(lambda f: nx.write_adjlist(NETWORK, f)))) == dict.fromkeys(
        NAMED, 1
    )


@pytest.mark.parametrize(
    ("content", "expected", "note"),
    [
        ("%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2", (1, 1), ""),
        (BANNER + "pattern symmetric\n3 3 3\n2 1\n1 2\n3 2\n", (1, 1), "1 repeated edge was"),
        (BANNER + "real symmetric\n3 3 4\n2 1 5\n1 2 5\n3 2 1\n2 3 1\n", (5, 1), "as given"),
        (BANNER + "real general\n%\n\n3 3 2\n2 1 1,5\n3 2 2\n", (1.5, 2), ""),
        ("graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 ]\n"
         "edge [ source 2 target 1 ] edge [ source 2 target 3 ] ]", (1, 1), "1 repeated edge was"),
        ("graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 value 1e-05 ]"
         " edge [ source 2 target 3 value 4 ] ]", (1e-5, 4), ""),
        ("*Vertices 3\n*Arcs\n*Edges\n1 2 4\n2 3\n", (4, 1), ""),
        ('% c\n*Network n\n*Vertices 3\n1 "x"\n2 "x"\n3 "y"\n*Edgeslist\n2 1 3\n', (1, 1), ""),
        ("*Vertices 3\n*Matrix\n0 2 0\n2 0 1\n0 1 0\n", (2, 1), "as given"),
    ],
)  # fmt: skip
def test_files_written_by_hand(content, expected, note):
    graph = read(content)
    assert edges_of(graph) == dict(zip(("1-2", "2-3"), expected, strict=True))
    assert note in " ".join(graph.notes)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BANNER + "real general\n3 3 4\n2 1 1\n", "the file promises 4 entries and holds 1"),
        (BANNER + "real general\n% c\n3 3 2\n2 1 1\n4 1 1\n", "line 5 has an index outside 1 to 3"),
        (BANNER + "real general\n3 3 1\n2 1 -1\n", "line 3 has a negative weight"),
        (BANNER + "real symmetric\n3 2 1\n2 1 1\n", "must be square"),
        (BANNER + "complex general\n2 2 1\n2 1 1 1\n", "complex"),
        ("*Vertices 2\n*Edges\n1 3\n", "line 3 has '3'"),
        ("graph [ node [ id 1 ]", "not a readable GML file"),
        (b"MATLAB 7.3 MAT-file", "-v7"),
        (written(lambda f: np.save(f, -MATRIX)), "row 0, column 1 has a negative weight, -0.5"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_faults(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("write", [nx.write_gml, nx.write_graphml, nx.write_gexf])
def test_node_attributes(write):
    network = NETWORK.copy()
    network.add_node("f")
    for k, node in enumerate(network):
        network.add_node(node, community=k // 3, party="DR"[k % 2], x=k + 0.5, y=-1.0)
    graph = read(written(lambda f: write(network, f)))
    assert graph.ids == graph.labels == tuple("abcdef")
    assert graph.groups == tuple("000111")
    assert graph.attributes["party"].names == ("D", "R")
    assert graph.coordinates.tolist() == [[k + 0.5, -1] for k in range(6)]


def test_gexf_as_gephi_writes_it():
    graph = read("""<?xml version='1.0' encoding='UTF-8'?>
        <gexf xmlns="http://gexf.net/1.3" version="1.3" xmlns:viz="http://gexf.net/1.3/viz">
        <graph defaultedgetype="undirected" mode="static"><nodes>
        <node id="0" label="Left"><viz:position x="1.5" y="2"/></node>
        <node id="1" label="Mid"><viz:position x="3" y="4"/></node><node id="2" label="Right"/>
        </nodes><edges><edge id="0" source="0" target="1"/>
        <edge id="1" source="1" target="2" weight="8.0"/></edges></graph></gexf>""")
    assert edges_of(graph) == {"0-1": 1, "1-2": 8}
    assert graph.labels == ("Left", "Mid", "Right")
    assert graph.coordinates[:2].tolist() == [[1.5, 2], [3, 4]]


def test_sheets_and_variables_are_asked_for():
    doubled = FRAME.assign(weight=FRAME.weight * 2)
    book = written(lambda f: workbook(f, spring=doubled, fall=FRAME))
    arrays = written(lambda f: np.savez(f, spring=2 * MATRIX, fall=MATRIX))
    for data in (book, arrays):
        with pytest.raises(InputError, match="Set sheet to one of: spring, fall"):
            read(data)
        assert np.array_equal(read(data, sheet="fall").weights().toarray(), MATRIX)


def test_a_sheet_may_mix_numbers_and_typed_text():
    frame = pd.DataFrame({"from": ["a", "b"], "to": ["b", "c"], "weight": [1.234, "0,5"]})
    assert edges_of(read(written(frame.to_excel))) == {"a-b": 1.234, "b-c": 0.5}


def test_a_sheet_of_nodes_is_the_node_table():
    nodes = pd.DataFrame({"Id": list("abcde"), "Group": list("xxyyy")})
    result = reading(written(lambda f: workbook(f, Nodes=nodes, Edges=FRAME)))
    assert result.graph.groups == tuple("xxyyy")
    assert result.node_table.columns == ("Id", "Group")


@pytest.mark.parametrize(
    "source",
    [
        FRAME,
        FRAME[::-1],
        FRAME.set_index(["source", "target"]),
        FRAME.astype({"source": "category", "weight": "Float64"}),
        pd.DataFrame(EDGES),
        ADJACENCY,
        NETWORK,
        NETWORK.to_directed(),
        nx.MultiGraph(NETWORK),
    ],
)
def test_load_takes_frames_and_networks(source):
    assert edges_of(load(source)) == NAMED


@pytest.mark.parametrize(
    "source",
    [MATRIX, MATRIX.tolist(), np.triu(MATRIX), sparse.lil_matrix(MATRIX), pd.DataFrame(MATRIX)],
)
def test_load_takes_matrices(source):
    graph = load(source)
    assert np.array_equal(graph.weights().toarray(), MATRIX)
    assert graph.ids == tuple("01234")


def test_load_takes_paths_nodes_and_options(tmp_path):
    FRAME.to_csv(tmp_path / "edges.csv")
    nodes = pd.DataFrame({"side": list("xxyyy")}, index=list("abcde"))
    nodes.to_csv(tmp_path / "nodes.csv")
    for given in (nodes, tmp_path / "nodes.csv", str(tmp_path / "nodes.csv")):
        graph = load(str(tmp_path / "edges.csv"), nodes=given, weight_column="none")
        assert (edges_of(graph), graph.groups) == (dict.fromkeys(NAMED, 1), tuple("xxyyy"))
    assert edges_of(load(np.array([[5, 6], [6, 7], [7, 8]]), kind="edges"))["7-8"] == 1


def test_load_says_what_it_could_load(tmp_path):
    for source in ("senat", tmp_path / "gone.csv", "x" * 5000, "a\0b"):
        with pytest.raises(InputError, match=r"no data set or file .*twolevel, senate") as refused:
            load(source)
        assert str(tmp_path) not in str(refused.value)
    for source in (
        tmp_path,
        None,
        3,
        {"a": 1},
        [[1, 2], [3]],
        np.ones((3, 2), int),
        pd.DataFrame(),
    ):
        with pytest.raises(InputError):
            load(source)
    with pytest.raises(InputError, match="There is no setting 'wieght'"):
        load(FRAME, wieght="w")


def test_real_files(real_data):
    folder = real_data("graphs/football.gml", "graphs/email-Eu-core.txt") / "graphs"
    football = load(folder / "football.gml")
    assert (football.n, football.edge_count, len(set(football.groups))) == (115, 613, 12)
    departments = folder / "email-Eu-core-department-labels.txt"
    email = load(folder / "email-Eu-core.txt", nodes=departments)
    assert (email.n, email.edge_count, len(set(email.groups))) == (1005, 16706, 42)


def graphml(body, keys="", encoding="UTF-8"):
    start = f'<?xml version="1.0" encoding="{encoding}"?><graphml>{keys}<graph>'
    return f"{start}{body}</graph></graphml>".encode(encoding)


def edge(source, target, weight=None):
    data = "" if weight is None else f'<data key="w">{weight}</data>'
    return f'<edge source="{source}" target="{target}">{data}</edge>'


WEIGHT = '<key id="w" for="all" attr.name="weight" attr.type="double"><default>5</default></key>'
NODES = '<node id="a"/><node id="b"/>'
TWO = {"a-b": 2, "b-c": 3}
PLAIN = {"a-b": 1, "a-c": 1, "c-d": 1}
PAJEK = '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Edges\n1 2 2\n2 3 3 c Red\n'
PARTITION = "*Partition teams\n*Vertices 3\n7\n7\n8\n"
PUBLISHED = {
    "nested.graphml": (
        graphml(f'<node id="c"><graph>{NODES}{edge("a", "b")}</graph></node>'), {"a-b": 1}),
    "default.graphml": (graphml(NODES + edge("a", "b"), WEIGHT), {"a-b": 5}),
    "hex.graphml": (graphml(NODES + edge("a", "b", "0x1.8p+1"), WEIGHT), {"a-b": 3}),
    "parallel.graphml": (graphml(NODES + edge("a", "b") + edge("b", "a"), WEIGHT), {"a-b": 10}),
    "polish.graphml": (
        graphml('<node id="a"/>' + edge("a", "Łoś"), "", "ISO-8859-2"), {"a-Łoś": 1}),
    "dynamic.gexf": (
        '<gexf><graph><node id="a"/><node id="b"/><edge source="a" target="b"><attvalues>'
        '<attvalue for="weight" value="2" end="1"/><attvalue for="weight" value="4" start="2"/>'
        "</attvalues></edge></graph></gexf>", {"a-b": 6}),
    "igraph.gml": (
        'graph [ node [ id 1 age NaN ] node [ id 2 ] edge [ source 1 target 2 ] ]', {"1-2": 1}),
    "title.net": ("Our office\n\n" + PAJEK, TWO),
    "two-mode.net": ("*Vertices 3 1\n*Matrix\n2 3\n", {"1-2": 2, "1-3": 3}),
    "targets.sif": ("e\na binds b c\nc binds d\n", PLAIN),
    "sif.txt": ("a\tpp\tb\tc\nc\tpd\td\n", PLAIN),
    "links.json": (
        '{"nodes": [{"id": "a"}, {"id": "b"}],'
        '"links": [{"source": "a", "target": "b", "value": 2}]}',
        {"a-b": 2}),
    "fortran.mtx": (BANNER + "real general\n2 2 1\n2 1 0.25D+01\n", {"1-2": 2.5}),
    "irs.csv": (
        "y1_statefips,y1_countyfips,y2_statefips,y2_countyfips,n1,n2,agi\n"
        "1,3,97,0,9,9,9\n1,3,1,3,9,9,9\n1,3,6,37,2,5,80\n", {"01003-06037": 5}),
    "counter.csv": ("idx,from,to\n0,a,b\n1,a,c\n2,c,d\n", PLAIN),
    "names last.csv": ("c,b,a,town\n0,2,0,a\n3,0,2,b\n0,3,0,c\n", TWO),
    "remarks.csv": ("name,a,b,c,Remarks\na,0,2,0,ok\nb,2,0,3,\nc,0,3,0,ok\n", TWO),
    "totals.csv": ("name,a,b,c\na,0,2,0\nb,2,0,3\nc,0,3,0\nTotal,2,5,3\n", TWO),
    "fisher.csv": (",a,b,c\na,Inf,2,0\nb,2,Inf,3\nc,0,3,Inf\n", TWO),
}  # fmt: skip


@pytest.mark.parametrize("name", PUBLISHED)
def test_forms_that_published_files_have(name):
    content, expected = PUBLISHED[name]
    assert edges_of(read(content, name)) == expected


def test_pajek_s_partitions():
    for content in (PAJEK + PARTITION, f"{PARTITION}*Network n\n{PAJEK}"):
        graph = read(content)
        assert (edges_of(graph), graph.groups) == (TWO, tuple("778"))


def test_adjacency_lists_are_offered():
    for content in ("a;b;c\nc;d\n", "c d\n" * 99 + "a b c\n"):
        assert edges_of(read(content, **offered(content)[0].options)) == PLAIN


def test_typed_thousands_in_a_sheet():
    frame = pd.DataFrame({"from": ["a", "b"], "to": ["b", "c"], "weight": ["1.425", "0,5"]})
    for graph in (read(written(frame.to_excel)), load(frame)):
        assert edges_of(graph) == {"a-b": 1425, "b-c": 0.5}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("4 3\n2 3\n1\n1 4\n3\n", "METIS"),
        ("c small\np edge 2 1\ne 1 2\n", "DIMACS"),
        ("dl n=2 format=fullmatrix\ndata:\n0 1\n1 0\n", "UCINET"),
        ("# a\nb 2\nc\n# b\nc\n# c\nd\n", "LGL"),
        (PAJEK + "1 3 NaN\n", "the weight on line 8 is not a number"),
        (graphml(NODES + edge("a", "b", "NaN"), WEIGHT), "the weight on edge 1 is not a number"),
        (written(lambda f: np.savez(f, A=np.ones((4, 4, 2)))), "a stack of matrices, 4 by 4 by 2"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)
