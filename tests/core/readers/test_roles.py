"""Tables that are easily misread, and the options that say what each column and code is."""

import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading_helpers import edges_of, offered, read
from scipy import sparse
from scipy.spatial.distance import cdist

from eigenlens.core import InputError, load

RANDOM = np.random.default_rng(0)
NAMES = [*"abcdefgh"]
WIDE = pd.DataFrame(RANDOM.integers(0, 2, (8, 12)), NAMES).add_prefix("V").rename_axis("voter")
LONG = (
    WIDE.replace({1: "yes", 0: "no"})
    .stack()
    .rename_axis(["voter", "item"])
    .reset_index(name="vote")
)
AGREED = edges_of(load(LONG))
POINTS = RANDOM.normal(size=(30, 3))
RATED = pd.DataFrame(
    [(u, m, 1 + (u * m) % 5) for u in range(1, 7) for m in range(1, 10) if (u + 2 * m) % 4],
    columns=["user", "movie", "rating"],
)


@pytest.mark.parametrize("trait", ["party", "incumbent"])
@pytest.mark.parametrize("last", [False, True])
def test_a_trait_in_digits_is_no_roll_call(trait, last):
    table = WIDE.reset_index()
    table.insert(table.shape[1] if last else 1, trait, [0, 1] * 4)
    graph = load(table, kind="votes")
    assert edges_of(graph) == AGREED
    assert graph.attributes[trait].codes.tolist() == [0, 1] * 4
    assert trait in load(table, kind="votes", data_columns=trait).features.names


@pytest.mark.parametrize("first", [1, 21_000])
def test_numeric_ids_stay_ids(first):
    table = WIDE.set_axis(pd.Index(range(first + 7, first - 1, -1), name="nr")).reset_index()
    assert load(table, kind="votes").ids == tuple(map(str, table.nr))


def test_columns_can_be_set_aside():
    graph = load(WIDE, kind="votes", ignored_columns="V0, V1", attribute_columns=["V2"])
    assert edges_of(graph) == edges_of(load(WIDE.iloc[:, 3:], kind="votes"))
    assert graph.attributes["V2"].sizes.sum() == 8
    assert "V2" not in graph.features.names


@pytest.mark.parametrize("count", [2, 3])
def test_chambers_share_no_roll_call(count):
    parts = [
        LONG.assign(chamber=f"c{k}", voter=LONG.voter + str(k))[
            LONG["item"].isin(WIDE.columns[:size])
        ]
        for k, size in enumerate((12, 12, 2)[:count])
    ]
    table = pd.concat(parts, ignore_index=True)
    expected = {pair: w for part in parts for pair, w in edges_of(load(part)).items()}
    assert edges_of(load(table)) == expected
    unnamed = table.rename(columns={"chamber": "room"})
    assert edges_of(load(unnamed, item_column="item,room")) == expected
    assert len(edges_of(load(table, ignored_columns="chamber"))) > len(expected)


def test_items_that_are_numbered_afresh_are_offered_another_column():
    later = LONG["item"].str[1:].astype(int)
    text = LONG.assign(item=later % 6, day=later // 6).to_csv(index=False)
    first = offered(text)[0].options
    assert (first, edges_of(read(text, **first))) == ({"item_column": "item,day"}, AGREED)


def test_a_slip_does_not_lose_an_attribute():
    table = LONG.assign(party=np.where(LONG.voter < "e", "Red", "Blue"))
    table.loc[[0, 13, 50], "party"] = ["", "RED", "NA"]
    assert load(table).groups == ("Red",) * 4 + ("Blue",) * 4


@given(st.lists(st.text('abc, "é17', min_size=1, max_size=4), min_size=2, max_size=2))
def test_any_two_codes_can_be_named(codes):
    yea, nay = f"p{codes[0]}p", f"q{codes[1]}q"
    table = LONG.assign(vote=LONG.vote.map({"yes": yea, "no": nay}))
    assert edges_of(load(table, yea=[yea], nay=[nay])) == AGREED


def test_slips_of_spelling_change_no_vote():
    text = LONG.to_csv(index=False)
    assert edges_of(read(text.replace("a,V0", "A.,V0").replace("no\n", "No.\n", 1))) == AGREED
    banded = "Who,Roll calls" + "," * 11 + "\n" + WIDE.to_csv()
    assert edges_of(read(banded, kind="votes")) == AGREED
    assert read(text + "A,V0,no\nA,V1,no\nA,V2,no\nA,V3,no\n").n == 9
    assert edges_of(read(WIDE.astype(float).to_csv(float_format="%.2e"), kind="votes")) == AGREED


def test_many_voters_can_be_joined_to_their_nearest():
    expected = load(2.0 * WIDE.to_numpy() - 1, kind="observations", neighbours=3, standardize="no")
    assert abs(load(LONG, neighbours=3).weights() - expected.weights()).max() < 1e-12


def test_a_zero_among_words_is_not_taken_for_a_nay():
    with pytest.raises(InputError, match="has the vote '0'"):
        read(LONG.to_csv(index=False) + "z,V0,0\n")


def test_a_short_string_of_digits_is_named():
    lines = [f"{name} {''.join(map(str, row))}\n" for name, row in WIDE.iterrows()]
    assert edges_of(read("".join(lines))) == AGREED
    with pytest.raises(InputError, match="line 9 has 3 votes"):
        read("".join(lines) + "z 101\n")


@pytest.mark.parametrize("order", [[0, 1, 2], [2, 1, 0], [2, 0, 1], [0, 2, 1]])
@pytest.mark.parametrize("header", [True, False, ["p", "q", "r"]])
@pytest.mark.parametrize("step", [1, 0.5])
def test_ratings_in_any_order_are_offered_as_two_modes(order, header, step):
    table = RATED.assign(rating=RATED.rating * step).iloc[:, order]
    text = table.to_csv(index=False, header=header)
    graphs = [read(text, **reading.options) for reading in offered(text)]
    assert (15, len(RATED), sorted(table.rating)) in [
        (graph.n, graph.edge_count, sorted(edges_of(graph).values())) for graph in graphs
    ]


@given(st.integers(0, 10**6), st.integers(2, 8), st.sampled_from(["", "n"]))
def test_layers_before_the_pair_are_always_offered(seed, layers, stem):
    random = np.random.default_rng(seed)
    pairs = [(a, b) for a in range(1, 7) for b in range(a + 1, 7)]
    rows = [(t + 1, *pairs[k]) for t in range(layers) for k in random.choice(15, 3, replace=False)]
    text = "".join(f"{t} {stem}{a} {stem}{b} 1\n" for t, a, b in rows)
    graph = read(text, **offered(text)[0].options)
    assert {f"{stem}{a}@{t}-{stem}{b}@{t}" for t, a, b in rows} <= edges_of(graph).keys()
    assert graph.within.nnz == 2 * len(rows)


def test_what_only_resembles_ratings_is_read_unasked():
    tree = "".join(f"{k // 3} {k} {1 + k % 5}\n{k // 4} {k} 2\n" for k in range(1, 60))
    assert read(tree).n == 60
    people = pd.DataFrame(
        {"weight": POINTS[:, 0], "age": [*range(10)] * 3, "height": [*range(6)] * 5}
    )
    assert load(people).features.names == ["weight", "age", "height"]


def cycle(nodes, end):
    links = [{"source": end(k), "target": end((k + 1) % 5)} for k in range(5)]
    return json.dumps({"nodes": nodes, "links": links})


@pytest.mark.parametrize(
    "text",
    [
        cycle([{"name": name} for name in "abcde"], int),
        cycle([{"name": name} for name in "abcde"], "abcde".__getitem__),
        cycle([{"id": name} for name in "abcde"], int),
        cycle([{"id": k + 1, "name": "abcde"[k]} for k in range(5)], int),
        cycle([{"id": k + 1, "name": "abcde"[k]} for k in range(5)], lambda k: k + 1),
        cycle([{"id": name} for name in "abcde"], lambda k: {"id": "abcde"[k], "x": 0.5}),
    ],
)
def test_d3_s_links(text):
    graph = read(text)
    assert graph.labels == tuple("abcde")
    assert (graph.weights().toarray() == np.roll(np.eye(5), 1, 0) + np.roll(np.eye(5), 1, 1)).all()


def test_links_that_fit_two_ways_or_none_are_not_guessed():
    text = cycle([{"id": k} for k in (0, 2, 1, 3, 4)], int)
    assert [reading.options["links"] for reading in offered(text)] == ["id", "position"]
    assert "0-2" in edges_of(read(text, links="position"))
    with pytest.raises(InputError, match="link 4 joins 8, which is not among the nodes"):
        read(cycle([{"id": k} for k in range(5)], lambda k: 8 if k == 4 else k))


def test_the_irs_s_older_layout():
    header = "State_Code_Dest,County_Code_Dest,State_Code_Origin,County_Code_Origin,State_Abbrv,"
    text = f"{header}County_Name,Return_Num,Exmpt_Num,Aggr_AGI\n1,3,96,0,AL,All,9,9,9\n"
    assert edges_of(read(text + "1,3,6,3,CA,Alpine,2,5,80\n")) == {"01003-06003": 5}


def test_anndata_s_distances_and_its_x():
    import anndata

    apart, expected = cdist(POINTS, POINTS), load(POINTS, standardize="no", neighbours=4).weights()
    listed = sparse.csr_matrix(apart * (apart <= np.sort(apart)[:, [4]]))
    for distances, options in ((apart, {"neighbours": 4}), (listed, {})):
        cells = anndata.AnnData(POINTS, obsp={"distances": distances})
        assert abs(load(cells, **options).weights() - expected).max() < 1e-12
    graph = load(cells, kind="observations", standardize="no", neighbours=4)
    assert abs(graph.weights() - expected).max() < 1e-12


def test_an_h5ad_cannot_point_to_another_file(tmp_path):
    import anndata
    import h5py

    anndata.AnnData(POINTS).write_h5ad(path := tmp_path / "cells.h5ad")
    assert load(path, kind="observations").n == 30
    (tmp_path / "other").write_bytes(b"12345678")
    with h5py.File(path, "a") as file:
        file["uns"].create_dataset("x", (1,), "f8", external=[(tmp_path / "other", 0, 8)])
    with pytest.raises(InputError, match="refers to data elsewhere"):
        load(path, kind="observations")


def test_observations_may_be_columns_and_a_step_is_no_feature():
    import polars

    frame, expected = pd.DataFrame(POINTS).add_prefix("f"), load(POINTS).weights()
    stepped = frame.assign(it=np.arange(30) * 50)
    for graph in (
        load(stepped),
        load(polars.DataFrame(stepped.to_dict("list"))),
        load(POINTS.T, shape="transposed"),
        read(frame.rename(index="c{}".format).T.to_csv(), kind="observations", shape="transposed"),
    ):
        assert abs(graph.weights() - expected).max() < 1e-12
    assert "it" in load(stepped, data_columns="it").features.names


@given(st.integers(0, 10**6), st.integers(2, 7), st.sampled_from([1e-9, 1, 1e9]))
def test_any_symmetric_matrix_is_kept_as_it_is(seed, n, scale):
    basis = np.linalg.qr(np.random.default_rng(seed).normal(size=(n, n)))[0]
    matrix = scale * basis * np.arange(-2, n - 2) @ basis.T
    frame = pd.DataFrame(matrix, NAMES[:n], NAMES[:n])
    pairs = frame.where(np.triu(np.ones((n, n), bool))).stack().dropna()
    listed = pairs.rename_axis(["from", "to"]).reset_index(name="weight")
    for source in (matrix, sparse.csr_array(matrix), frame, listed):
        graph = load(source, negatives="keep")
        assert graph.signed
        np.testing.assert_allclose(graph.weights().toarray(), matrix, atol=1e-12 * scale)


def test_a_signed_matrix_must_be_symmetric():
    with pytest.raises(InputError, match="not symmetric"):
        load([[0, -1], [2, 0]], negatives="keep")


VOTERS = [f"v{k},{j},1,{'yn'[k >> j & 1]}" for k in range(9900) for j in range(3)]
PERIODS = [f"v{k},1,{year},{'yn'[k % 2]}" for k in range(20) for year in range(1300)]
SECONDS = [f"a,b,{1_700_000_000 + t}" for t in range(6000)]


@pytest.mark.parametrize(
    ("rows", "options", "remedy"),
    [
        (["voter,item,year,vote", *VOTERS], {"layer_column": "none"}, "neighbours"),
        (["voter,item,year,vote", *PERIODS], {}, "layer_coupling"),
        (["from,to,time", *SECONDS], {"layer_width": "1s"}, "layer_width"),
    ],
    ids=["voters", "periods", "seconds"],
)
def test_a_small_file_with_too_many_pairs_is_refused_with_its_remedy(rows, options, remedy):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=f"the limit is 15,000,000.*{remedy}"):
            read("\n".join(rows), **options)
        assert tracemalloc.get_traced_memory()[1] < 50 * 2**20
    finally:
        tracemalloc.stop()
