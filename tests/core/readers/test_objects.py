"""What a notebook holds: arrays beside a matrix, and the objects of other libraries."""

import igraph
import numpy as np
import pandas as pd
import pytest
from reading_helpers import edges_of
from scipy import sparse

from eigenlens.core import InputError, load

PATH = np.array([[0, 2, 0], [2, 0, 1], [0, 1, 0]])
EDGES = pd.DataFrame({"from": ["b", "a"], "to": ["c", "b"]})


def test_arrays_describe_the_nodes():
    graph = load(
        PATH,
        groups=np.array([1.0, 1.0, np.nan]),
        labels=["Al", "Bo", "Cy"],
        coordinates=PATH[:, :2],
        attributes={"party": pd.Categorical(list("DRD"))},
    )
    assert (graph.groups, graph.labels) == (("1", "1", "(none)"), ("Al", "Bo", "Cy"))
    assert graph.attributes["party"].codes.tolist() == [0, 1, 0]
    assert graph.coordinates.tolist() == PATH[:, :2].tolist()
    assert np.array_equal(graph.between.toarray(), PATH == 1)


def test_a_series_goes_by_id_only_where_the_nodes_have_names():
    teams = {"a": "x", "b": "y", "c": "z"}
    assert load(EDGES, groups=pd.Series(teams)).groups == load(EDGES, groups=teams).groups
    assert load(EDGES, groups=teams).groups == tuple("yzx")
    assert load(PATH, groups=pd.Series(list("xyz"), [2, 0, 1])).groups == tuple("xyz")


@pytest.mark.parametrize("form", [np.array, pd.DataFrame])
def test_a_group_for_each_row_makes_whole_numbers_observations(form):
    pixels = np.random.default_rng(0).integers(0, 16, (40, 8))
    graph = load(form(pixels), groups=np.arange(40) % 2)
    assert abs(graph.weights() - load(pixels, kind="observations").weights()).max() < 1e-12
    assert graph.partition.sizes.tolist() == [20, 20]


@pytest.mark.parametrize(
    "arrays",
    [{"groups": [1, 2]}, {"groups": 3}, {"groups": {"z": 1}}, {"attributes": [1, 2, 3]},
     {"coordinates": [1, 2, 3]}],
)  # fmt: skip
def test_arrays_that_do_not_fit_are_refused(arrays):
    with pytest.raises(InputError, match=next(iter(arrays))):
        load(PATH, **arrays)


def test_igraph():
    network = igraph.Graph([(0, 1), (2, 1)], edge_attrs={"weight": [2, 0.5]})
    assert edges_of(load(network)) == {"0-1": 2, "1-2": 0.5}
    network.vs["name"], network.vs["community"] = list("abc"), [0, 0, 1]
    graph = load(network)
    assert (edges_of(graph), graph.groups) == ({"a-b": 2, "b-c": 0.5}, tuple("001"))


def test_anndata():
    import anndata

    obs = pd.DataFrame({"leiden": list("001"), "batch": list("xyx"), "depth": 0.5}, list("abc"))
    data = anndata.AnnData(np.zeros((3, 2)), obs.astype({"leiden": "category"}))
    with pytest.raises(InputError, match="no neighbour graph"):
        load(data)
    data.obsp["distances"] = sparse.csr_matrix(7 * PATH)
    data.obsp["connectivities"], data.obsm["X_umap"] = sparse.csr_matrix(PATH), PATH[:, :2] / 2
    graph = load(data)
    assert (edges_of(graph), graph.groups) == ({"a-b": 2, "b-c": 1}, tuple("001"))
    assert list(graph.attributes) == ["batch"]
    assert graph.coordinates.tolist() == (PATH[:, :2] / 2).tolist()
    assert load(data, groups="batch").groups == load(data, groups=obs.batch).groups == tuple("xyx")


def test_any_other_object_is_refused_untouched():
    class Endless:
        def __len__(self):
            return 10**9

        def __getitem__(self, index):
            pytest.fail("it was taken apart")

    for source in (Endless(), [Endless()], iter([]), {1, 2}):
        with pytest.raises(InputError, match="cannot be read as a graph"):
            load(source)


def test_anndata_keeps_the_points_of_its_neighbours_and_tells_a_layout_from_a_map():
    import anndata

    data = anndata.AnnData(PATH + 1.0, obsp={"connectivities": sparse.csr_matrix(PATH)})
    data.obsm["spatial"] = PATH[:, :2]
    graph = load(data)
    assert (graph.features.values.toarray() == data.X).all()
    assert (graph.features.neighbours, graph.layout) == (1, False)
    data.obsm["X_pca"] = data.obsm["X_umap"] = PATH / 2
    data.uns["neighbors"] = {"params": {"n_neighbors": 3, "n_pcs": 2}}
    graph = load(data)
    assert (graph.features.values.toarray() == PATH[:, :2] / 2).all()
    assert (graph.features.neighbours, graph.layout) == (2, True)
    nodes = pd.DataFrame({"id": list("abc"), "tSNE_1": [0.5, 1, 2], "tSNE_2": [3, 4, 5]})
    assert load(EDGES, nodes=nodes).layout


@pytest.mark.parametrize("diagonal", [1, 0, np.nan])
def test_correlations_are_kept_with_their_signs(diagonal, tmp_path):
    signed = np.corrcoef(np.random.default_rng(0).normal(size=(6, 20)))
    frame = pd.DataFrame(np.where(np.eye(6), diagonal, signed), [*"abcdef"], [*"abcdef"])
    frame[[*"fedcba"]].to_csv(tmp_path / "r.csv", na_rep="NA")
    for source in (frame, frame.to_numpy(), tmp_path / "r.csv"):
        kept = load(source, negatives="absolute").correlations
        assert (kept.matrix, kept.negatives) == (pytest.approx(signed), "absolute")
    assert (
        load(np.eye(6) - 0.9 * (1 - np.eye(6)) - np.eye(6), negatives="absolute").correlations
        is None
    )
    assert load(np.ones((6, 6))).correlations is None
