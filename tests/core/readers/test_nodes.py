"""Node tables, counties, layers and observations."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from reading_helpers import edges_of, read, reading
from scipy.spatial.distance import cdist

from eigenlens.core import InputError, load

EDGES = "source,target\na,b\nb,c\n"
LAYERED = "from,to,year\na,b,10\na,b,9\nb,c,9\na,c,11\n"


def path_through(ids):
    return "from,to\n" + "".join(f"{a},{b}\n" for a, b in pairwise(ids))


@pytest.mark.parametrize(
    "nodes",
    [
        "Id,Label,timeset,modularity_class\nc,Cy,,1\na,Al,,0\nb,Bo,,0\n",
        '"","id","name","group"\n"1","a","Al",0\n"2","b","Bo",0\n"3","c","Cy",1\n',
        '"name" "group"\n"a" "Al" 0\n"b" "Bo" 0\n"c" "Cy" 1\n',
        ",label,group\na,Al,0.0\nb,Bo,0.0\nc,Cy,1.0\n",
        "Who is who;;\n\nName;Person;Cluster\nAl;a;0\nBo;b;0\nCy;c;1\nTotal;;1\n",
        "Person,,Details\nid,label,group\na,Al,0\nb,Bo,0\nc,Cy,1\n",
        "a Al 0\nb Bo 0\nc Cy 1\n",
    ],
)
def test_node_tables_as_saved(nodes):
    result = reading(EDGES, nodes=nodes)
    for graph in (result.graph, read(EDGES, nodes=nodes, **result.options.model_dump())):
        assert graph.ids == ("a", "b", "c")
        assert (graph.labels, graph.groups) == (("Al", "Bo", "Cy"), ("0", "0", "1"))


def test_coordinates_attributes_and_nodes_on_one_side_only():
    nodes = "id;lat;lon;group;party\na;1,5;-2;x;D\nb;NA;NA;y;R\nd;3;4;y;R\n"
    graph = read(EDGES, nodes=nodes)
    assert (graph.ids, graph.groups) == (tuple("abcd"), ("x", "y", "(none)", "y"))
    np.testing.assert_array_equal(graph.coordinates, [[-2, 1.5], *[[np.nan] * 2] * 2, [4, 3]])
    assert graph.attributes["party"].names == ("D", "R", "(none)")
    assert "1 node is not in the node table, such as 'c'." in graph.notes
    assert read(EDGES, nodes=nodes, group_column="party").groups[:2] == ("D", "R")
    assert read(EDGES, nodes=nodes, group_column="none").groups is None


def test_a_matrix_takes_its_nodes_in_order():
    matrix = "0 1 0\n1 0 1\n0 1 0\n"
    assert read(matrix, nodes="name\nAl\nBo\nCy\n").labels == ("Al", "Bo", "Cy")
    assert read(matrix, nodes="id,name\n0,Al\n1,Bo\n2,Cy\n").labels == ("Al", "Bo", "Cy")
    assert read(matrix, nodes="id,name\n3,Cy\n1,Al\n2,Bo\n").labels == ("Al", "Bo", "Cy")


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ("id,group\nx,1\ny,2\n", "no column of the node table has the graph's ids"),
        ("id,group\na,1\na,2\n", "line 3 repeats the id 'a'"),
        ("id,x,y\na,1,2\nb,3,4\nc,east,5\n", "the coordinate on line 4"),
    ],
)
def test_faults_name_the_node_table(nodes, message):
    with pytest.raises(InputError, match=f"^nodes.csv: {message}"):
        read(EDGES, nodes=nodes)


@pytest.mark.parametrize("ids", [["01001", "06037", "36081"], [1001, 6037, 36081]])
def test_counties(ids):
    graph = read(path_through(ids), nodes="fips,name\n1001,Autauga\n06037,Los Angeles\n")
    assert graph.counties
    assert graph.ids == ("01001", "06037", "36081")
    assert graph.labels == ("Autauga", "Los Angeles", "36081")
    assert (graph.groups, graph.group_noun) == (("Alabama", "California", "New York"), "state")
    assert not read(path_through(ids), counties="no").counties


@pytest.mark.parametrize(
    "ids",
    [range(1001, 1060), range(10001, 10006), [1001, 1003], [1001, 2001, 4001], range(1, 9999, 2),
     ["01001", "01002", "01003", "01004"]],
)  # fmt: skip
def test_ordinary_numbers_are_not_counties(ids):
    graph = read(path_through(ids))
    assert not graph.counties
    assert graph.ids == tuple(map(str, ids))


def test_the_counties_of_every_large_state_are_recognized(migration):
    ids = np.array(migration.ids, dtype=int)
    assert read(path_through(ids)).groups == migration.groups
    for state in np.flatnonzero(migration.partition.sizes >= 10):
        assert read(path_through(ids[migration.partition.members(state)])).counties


def test_layers():
    graph = read(LAYERED, nodes="id,group\na,x\nb,x\nc,y\n")
    assert graph.ids == ("a@9", "b@9", "c@9", "a@10", "b@10", "a@11", "c@11")
    assert (graph.partition.names, graph.group_noun) == (("9", "10", "11"), "year")
    assert graph.attributes["group"].codes.tolist() == [0, 0, 1, 0, 0, 0, 1]
    assert 0 < graph.default_eps <= 0.1
    within = {"a@9-b@9", "b@9-c@9", "a@10-b@10", "a@11-c@11"}
    adjacent = {"a@10-a@9", "a@10-a@11", "b@10-b@9"}
    assert graph.within.nnz == 2 * len(within)
    assert edges_of(graph) == dict.fromkeys(within | adjacent | {"a@11-a@9", "c@11-c@9"}, 1)
    assert edges_of(read(LAYERED, layer_coupling="adjacent")).keys() == within | adjacent
    assert read(LAYERED, layer_column="none").n == 3


@pytest.mark.parametrize(
    "names",
    [("wave 2", "Wave 10"), ("-1", "0.5"), ("Feb", "Apr"), ("20/12/2023", "03/01/2024"),
     ("12/20/2023", "1/3/2024"), ("2023-12-20", "2024-01-03")],
)  # fmt: skip
def test_layers_are_in_natural_order(names):
    assert read(f"from,to,layer\na,b,{names[1]}\na,b,{names[0]}\n").partition.names == names


def test_doubtful_layers_are_refused():
    with pytest.raises(InputError, match="the day or the month first"):
        read("from,to,date\na,b,01/02/2024\na,b,02/01/2024\n")
    with pytest.raises(InputError, match="'time' may hold times"):
        read("from,to,time\n" + "".join(f"a,b,{t}\n" for t in range(50)))


@pytest.mark.parametrize("features", [3, 30])
def test_neighbours_match_a_dense_computation(features):
    points = np.random.default_rng(0).normal(size=(60, features)) * np.arange(1, features + 1)
    distances = cdist(*[points / points.std(axis=0)] * 2)
    reach = np.sort(distances, axis=1)[:, 4]
    near = (distances <= reach[:, None]) & (distances > 0)
    expected = (near | near.T) * np.exp(-(distances**2) / np.outer(reach, reach))
    frame = pd.DataFrame(points).add_prefix("f")
    for graph in (load(points, neighbours=4), read(frame.to_csv(), neighbours=4)):
        np.testing.assert_allclose(graph.weights().toarray(), expected, atol=1e-9)


def test_observations_keep_their_names_and_classes():
    rows = [f"r{i},{i // 6 * 50 + i / 7},{i % 3}.5,{i // 6}" for i in range(12)]
    result = reading("\n".join(["name,length,width,class", *rows]), neighbours=3, standardize="no")
    graph = result.graph
    assert result.options.kind == "observations"
    assert (graph.ids[0], graph.partition.names) == ("r0", ("0", "1"))
    assert not graph.coupled  # no edge joins the two clusters
    assert "Features: length, width." in graph.notes


def test_identical_observations_are_joined():
    graph = load(np.repeat([[0.5, 1, 1], [1.5, 1, 2]], 6, axis=0), neighbours=2)
    assert graph.degrees().min() >= 2
    assert not graph.weights()[:6, 6:].nnz
