"""Files as they are published, against their right values or a plain reading with pandas."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from eigenlens.core import InputError, load

TABLES = "../inputs/tables"
NO_CHOICE = [
    "voteview.ord", "votes-two-sessions.csv", "votes-tellers.csv", "votes-one-empty-group.csv",
    "matrix-missing-region.tsv", "matrix-na-pairs.csv", "observations-comment-header.txt",
    "cells.h5ad", "matrix-labels-apart.csv",
]  # fmt: skip
ONE_CHOICE = {  # the position of the right reading among those offered
    "votes-digit-strings.dat": 0, "votes-numbered-header.csv": 0, "votes-id-name-party.csv": 0,
    "votes-numeric-ids.csv": 0, "votes-digit-attribute.csv": 0, "votes-speaker-election.csv": 0,
    "votes-other-language.csv": 1, "genes-by-cells.csv": 0, "knn-distances.npz": 0,
    "ratings-no-header.data": 0,
}  # fmt: skip
pytestmark = pytest.mark.filterwarnings("ignore:::anndata")  # about an old file's layout


@pytest.fixture(scope="module")
def tables(real_data):
    return real_data(f"{TABLES}/expected.json") / TABLES


@pytest.fixture(scope="module")
def own(real_data):
    return real_data("own/hou112kh.ord", "own/ca21-22votes.dat.gz") / "own"


def assert_as_expected(graph, path):
    edges = json.loads(path.with_name("expected.json").read_text())[path.name]["edges"]
    upper = sparse.triu(graph.within if graph.layers else graph.weights(1), format="coo")
    ends = (frozenset((graph.ids[i], graph.ids[j])) for i, j in zip(*upper.coords, strict=True))
    expected = {frozenset(edge[:2]): edge[2] for edge in edges}
    assert dict(zip(ends, upper.data, strict=True)) == pytest.approx(expected, abs=1e-6)


def readings_of(path):
    with pytest.raises(InputError) as refused:
        load(path)
    return refused.value.readings


@pytest.mark.parametrize("name", NO_CHOICE)
def test_tables_that_need_no_choice(tables, name):
    assert_as_expected(load(tables / name), tables / name)


@pytest.mark.parametrize(("name", "right"), ONE_CHOICE.items())
def test_tables_that_need_one_choice(tables, name, right):
    path = tables / name
    assert_as_expected(load(path, **readings_of(path)[right].options), path)


def test_a_court_s_codes_and_what_the_tables_say_of_their_nodes(tables):
    assert_as_expected(load(court := tables / "court-votes.csv", yea=[1, 3, 4], nay=2), court)
    assert load(tables / "votes-one-empty-group.csv").groups == ("Red", "Blue") * 5
    named = load(
        tables / "matrix-labels-apart.csv", nodes=tables / "matrix-labels-apart.labels.csv"
    )
    assert named.labels[:2] == ("L_Abel", "L_Bria")
    with pytest.raises(InputError, match="it is a Stata file"):
        load(tables / "votes.dta")


def assert_agreements(graph, codes):
    """`codes` is a frame of voters by roll calls in Voteview's codes, under the voters' ids."""
    yeas, nays = codes.isin([1, 2, 3]), codes.isin([4, 5, 6])
    kept = np.minimum(yeas.sum(), nays.sum()) * 100 >= 3 * (yeas.sum() + nays.sum())
    yeas, nays = (side.loc[:, kept] * 1.0 for side in (yeas, nays))
    cast = (yeas + nays).sum(axis=1)
    assert {*graph.ids} == {*cast.index[5 * cast >= min(kept.sum(), 2 * cast.median())]}
    yeas, nays = (side.loc[list(graph.ids)].to_numpy() for side in (yeas, nays))
    share = (yeas @ yeas.T + nays @ nays.T) / np.maximum((yeas + nays) @ (yeas + nays).T, 1)
    np.fill_diagonal(share, 0)
    np.testing.assert_allclose(graph.weights(1).toarray(), share)


def digits(strings, ids):
    return pd.DataFrame([np.frombuffer(s.encode(), np.uint8) - 48 for s in strings], list(ids))


def test_the_119th_house(own):
    votes, members = pd.read_csv(own / "H119_votes.csv.gz"), pd.read_csv(own / "H119_members.csv")
    votes = votes[votes.icpsr.isin(members.icpsr[members.chamber == "House"])]
    codes = votes.pivot(index="icpsr", columns="rollnumber", values="cast_code").rename(index=str)
    graph = load(own / "H119_votes.csv.gz", nodes=own / "H119_members.csv")
    assert_agreements(graph, codes)
    assert {*graph.attributes["party"].names} == {"Democrat", "Republican"}


def test_the_112th_house(own):
    spans = [(3, 8), (8, 10), (36, None)]
    rows = pd.read_fwf(own / "hou112kh.ord", colspecs=spans, header=None, dtype=str)
    rows = rows[rows[1] != "99"]
    assert_agreements(load(own / "hou112kh.ord"), digits(rows[2], rows[0]))


def test_california(own):
    path = own / "ca21-22votes.dat.gz"
    rows = [
        line.split("`")[1:] for line in gzip.decompress(path.read_bytes()).decode().splitlines()
    ]
    codes = digits([votes.strip() for _, votes in rows], [name for name, _ in rows])
    assert_agreements(load(path, **readings_of(path)[0].options), codes)


def test_blood_cells(own):
    import anndata

    cells, graph = (read(own / "pbmc68k_reduced.h5ad") for read in (anndata.read_h5ad, load))
    assert graph.ids == tuple(cells.obs_names)
    assert abs(graph.weights(1) - cells.obsp["connectivities"]).max() < 1e-7
    types = graph.attributes["bulk_labels"]
    assert types.sizes[types.names.index("CD34+")] == 13


def test_spectral_bands_and_brains_keep_their_signs(own):
    path = own / "hyperspectral.csv.gz"
    graph = load(path, kind="correlations")
    np.testing.assert_allclose(graph.weights().toarray(), pd.read_csv(path).corr(), atol=1e-12)
    assert graph.signed and graph.correlations.samples.shape[1] == 200
    assert {"kind": "correlations"} in [reading.options for reading in readings_of(path)]
    brain = load(own / "brain_main.csv.gz", negatives="keep")
    expected = pd.read_csv(own / "brain_main.csv.gz", header=None)
    np.testing.assert_allclose(brain.weights().toarray(), expected, atol=1e-12)
