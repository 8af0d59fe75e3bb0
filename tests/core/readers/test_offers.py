"""An ambiguous input lists its complete readings, and an option is obeyed or refused."""

import pickle

import numpy as np
import pandas as pd
import pytest
from reading_helpers import edges_of, offered, read, reading
from scipy import sparse
from scipy.spatial.distance import cdist

from eigenlens.core import InputError, load

RATINGS = "userId,movieId,rating\n1,1,4\n1,2,3\n2,2,5\n"
PAIRS = [(1, 2), (2, 3), (3, 1), (4, 1), (2, 4), (1, 2), (3, 4), (2, 1)]
CLASS = {1: "x", 2: "x", 3: "y", 4: "y"}
NOON = 1_700_049_600  # 2023-11-15 12:00 UTC
CONTACTS = "".join(
    f"{NOON + 1200 * k} {a} {b} {CLASS[a]} {CLASS[b]}\n" for k, (a, b) in enumerate(PAIRS)
)
SUMMED = {"1-2": 3, "2-3": 1, "1-3": 1, "1-4": 1, "2-4": 1, "3-4": 1}
POINTS = np.random.default_rng(0).normal(size=(30, 3))


def test_shared_numbers_may_be_two_kinds_of_node():
    apart, merged = offered(RATINGS)
    assert apart.description.startswith("4 nodes and 3 pairs: 'userId' and 'movieId' are two kinds")
    graph = read(RATINGS, **apart.options)
    assert edges_of(graph) == {
        "movieId 1-userId 1": 4, "movieId 2-userId 1": 3, "movieId 2-userId 2": 5
    }  # fmt: skip
    assert graph.attributes["side"].codes.tolist() == [0, 0, 1, 1]
    assert read(RATINGS, **merged.options).n == 2


def test_the_ids_may_come_after_the_rating():
    content = "rating,movieId,userId\n4.5,1,1\n3,2,1\n5,2,2\n1,3,2\n"
    assert edges_of(read(content, **offered(content)[0].options))["movieId 1-userId 1"] == 4.5


@pytest.mark.parametrize("header", ["user1,user2", "caller,callee", "id,friend_id", "a,b"])
def test_names_of_one_kind_need_no_question(header):
    assert read(RATINGS.replace("userId,movieId", header)).n == 2


def test_sides_that_share_no_name_are_coloured_unasked():
    graph = read("person,club,hours\nAl,go,1\nAl,gym,2\nBo,go,3\n")
    assert graph.ids == ("Al", "go", "gym", "Bo")
    assert graph.attributes["side"].names == ("person", "club")


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, pd.DataFrame])
def test_rectangular_matrices(form):
    matrix = np.array([[1, 0, 2, 0], [0, 3, 1, 0], [0, 0, 0, 5]])
    graph = load(form(matrix), kind="two-mode")
    assert np.array_equal(graph.weights().toarray()[:3, 3:], matrix)
    assert graph.attributes["side"].sizes.tolist() == [3, 4]


@pytest.mark.parametrize("header", ["", "t i j ci cj\n", "time from to a b\n"])
def test_contacts_are_summed_or_binned(header):
    summed, hourly, *_ = (read(header + CONTACTS, **r.options) for r in offered(header + CONTACTS))
    assert (edges_of(summed), summed.groups) == (SUMMED, tuple("xxyy"))
    assert hourly.partition.names == tuple(f"2023-11-15 {hour}:00" for hour in (12, 13, 14))
    assert hourly.within.sum() == 2 * len(PAIRS)
    assert hourly.attributes["class"].names == ("x", "y")


@pytest.mark.parametrize(
    ("times", "width", "layers"),
    [
        (("2024-01-31 23:59", "2024-02-01T00:01:00Z"), "month", ("2024-01", "2024-02")),
        (("2024-01-07", "2024-01-08"), "week", ("2024-01-01", "2024-01-08")),
        ((NOON * 1000, NOON * 1000 + 900_000), "15min", ("2023-11-15 12:00", "2023-11-15 12:15")),
        ((0.1, 0.3), 0.1, ("0.1", "0.3")),
        (("9:00", "10:00"), "1h", ("32400", "36000")),
    ],
)
def test_layer_widths(times, width, layers):
    content = "from,to,time\n" + "".join(f"a,b,{time}\n" for time in times)
    assert read(content, layer_width=width).partition.names == layers


def test_times_after_the_pair_are_no_weights():
    content = "".join(f"{a} {b} {20 * k}\n" for k, (a, b) in enumerate(2 * PAIRS))
    assert edges_of(read(content, **offered(content)[0].options))["1-2"] == 6


def test_negative_values():
    matrix = np.corrcoef(POINTS)
    with pytest.raises(InputError) as refused:
        load(matrix)
    dropped, absolute, kept = (load(matrix, **r.options) for r in refused.value.readings)
    np.testing.assert_allclose(dropped.weights().toarray(), np.maximum(matrix, 0))
    np.testing.assert_allclose(absolute.weights().toarray(), np.abs(matrix))
    np.testing.assert_allclose(kept.weights().toarray(), matrix)
    np.fill_diagonal(hollow := (matrix + matrix.T) / 2, 0)
    top = hollow >= np.sort(hollow, axis=1)[:, [-3]]
    strongest = load(matrix, strongest=3, self_loops="drop").weights().toarray()
    np.testing.assert_allclose(strongest, hollow * (top | top.T))


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cityblock", "correlation"])
@pytest.mark.parametrize("part", [np.array, np.tril])
def test_distances_are_not_taken_for_weights(metric, part):
    apart = cdist(POINTS, POINTS, metric).round(12)
    with pytest.raises(InputError, match="may be distances") as refused:
        load(part(apart))
    graph = load(part(apart), **refused.value.readings[0].options)
    if metric == "euclidean":
        expected = load(POINTS, standardize="no").weights().toarray()
        np.testing.assert_allclose(graph.weights().toarray(), expected, atol=1e-9)


def test_a_misspelled_row_of_a_matrix_is_not_a_new_node():
    content = ",a,b,c\nAx,0,1.5,2\nb,1.5,0,1\nc,2,1,0\n"
    for options in ({}, {"kind": "distances"}):
        with pytest.raises(InputError, match="'Ax' is not one row and one column"):
            read(content, **options)


def test_full_similarities_are_not_taken_for_distances():
    noise = np.random.default_rng(1).random((30, 30))
    apart = cdist(POINTS, POINTS)
    for matrix in (np.exp(-apart), 1 / (1 + apart), np.triu(noise), np.ones((30, 30))):
        np.fill_diagonal(matrix, 0)
        assert load(matrix).edge_count == 435


def test_a_reading_settles_every_doubt_and_keeps_what_was_given():
    content = RATINGS.replace(",", ";").replace(";4", ";1.500")
    readings = offered(content, self_loops="drop")
    assert [(r.options["kind"], r.options["decimal"]) for r in readings] == [
        (kind, mark) for kind in ("two-mode", "edges") for mark in ("point", "comma")
    ]
    for each in readings:
        assert each.description.startswith(f"{read(content, **each.options).n} nodes")
        assert each.options["self_loops"] == "drop"


def test_a_fault_has_no_readings_and_readings_survive_a_process_boundary():
    assert offered("from,to,weight\na,b,high\n") == offered(RATINGS, weight_column="cost") == ()
    with pytest.raises(InputError) as refused:
        read(RATINGS)
    assert pickle.loads(pickle.dumps(refused.value)).readings == refused.value.readings


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("from,to\na,b\n", {"group_column": "to"}),
        ("from,to\na,b\n", {"neighbours": 3}),
        ("from,to\na,b\n", {"strongest": 3}),
        ("from,to\na,b\n", {"sheet": "first"}),
        ("from,to,t\na,b,1\n", {"layer_width": 5, "kind": "edges"}),
        ("from,to,t\na,b,45352.5\na,b,45360.5\n", {"layer_width": "day"}),
        (",a,b\na,0,1\nb,1,0\n", {"layer_column": "a"}),
        ("*Vertices 2\n*Edges\n1 2\n", {"kind": "observations"}),
    ],
)
def test_an_option_that_cannot_be_obeyed_is_refused(content, options):
    with pytest.raises(InputError) as refused:
        read(content, **options)
    assert refused.value.setting == next(iter(options))


def test_chosen_groups_hold_with_layers():
    content, nodes = "from,to,year\na,b,1\nb,c,2\n", "id,team\na,x\nb,x\nc,y\n"
    graph = read(content, nodes=nodes, group_column="team")
    assert (graph.groups, graph.attributes["layer"].names) == (tuple("xxxy"), ("1", "2"))
    resolved = reading(content, nodes=nodes).options.model_dump()
    assert read(content, nodes=nodes, **resolved).groups == tuple("1122")


def test_the_school_and_the_brains(real_data):
    own = real_data("own/school_contacts.tsv.gz", "own/brain_main.csv.gz") / "own"

    def first_choice(name):
        data = (own / name).read_bytes()
        return read(data, **offered(data)[0].options)

    school = first_choice("school_contacts.tsv.gz")
    assert (school.n, school.edge_count, school.weights().sum()) == (242, 8317, 2 * 125_773)
    classes = pd.read_csv(own / "school_nodes.csv", dtype=str).set_index("id")["class"]
    assert school.groups == tuple(classes[list(school.ids)])
    main, holdout = map(first_choice, ("brain_main.csv.gz", "brain_holdout.csv.gz"))
    assert main.ids == holdout.ids == tuple(map(str, range(1, 401)))
