"""Uneven degrees and close eigenvalues, against solves that neither can upset."""

import awkward_graphs
import mpmath
import networkx as nx
import numpy as np
import pytest
from awkward_graphs import check, check_vectors, disjoint, from_edges, isolates
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial import KDTree

from eigenlens.core import Graph, load, spectra, spectrum
from eigenlens.core.solvers import light_nodes
from eigenlens.core.spectral.operators import OPERATORS

pytestmark = pytest.mark.usefixtures("no_dense_fallback")

KARATE = nx.to_scipy_sparse_array(nx.karate_club_graph(), weight=None, dtype=float)


def with_leaf(weights, weight):
    n = weights.shape[0]
    return disjoint(weights, isolates(1)) + from_edges(n + 1, [5], [n], weight)


def gaussian_neighbours(n, seed):
    """Log-normal points, each joined to its ten nearest by a Gaussian of one width."""
    points = np.random.default_rng(seed).lognormal(size=(n, 3))
    distances, nearest = (part[:, 1:] for part in KDTree(points).query(points, 11))
    weights = np.exp(-np.minimum((distances / np.median(distances)) ** 2 / 2, 400))
    one_way = sparse.csr_array(
        (weights.ravel(), (np.repeat(np.arange(n), 10), nearest.ravel())), (n, n)
    )
    return one_way.maximum(one_way.T)


def graded_twins(half, degree, decades, gap, seed):
    """Two copies of a graph with degrees over so many decades, joined node to node by `gap`."""
    rng = np.random.default_rng(seed)
    edges = sparse.triu(
        awkward_graphs.random_graph(half, degree, seed) + awkward_graphs.path(half), format="coo"
    )
    levels = 10 ** -(decades * rng.random(half) * (rng.random(half) < rng.random()))
    ends = levels[edges.row], levels[edges.col]
    weights = np.minimum(*ends) if seed % 2 else np.sqrt(ends[0] * ends[1])
    one = from_edges(half, edges.row, edges.col, weights * rng.uniform(0.5, 1, edges.nnz))
    rungs = sparse.diags_array(gap * one.sum(axis=1) * rng.uniform(0.5, 1, half))
    order = rng.permutation(2 * half)
    return sparse.block_array([[one, rungs], [rungs, one]], format="csr")[order][:, order]


def in_120_digits(weights, operator):
    """All values and vectors, in rank order."""
    with mpmath.workdps(120):
        exact = np.vectorize(mpmath.mpf)(weights.toarray())
        full = awkward_graphs.dense_operator(exact, operator)
        root = awkward_graphs.masses(exact.sum(axis=1)[:, None], operator) ** 0.5
        values, vectors = mpmath.eigsy(mpmath.matrix((root * full / root.T).tolist()))
        vectors = np.array(vectors.tolist()) / root
        vectors /= np.abs(vectors).max(axis=0)
    order = slice(None, None, 1 if operator in ("laplacian", "normalized") else -1)
    return np.array(list(values), float)[order], vectors.astype(float)[:, order]


any_decades = st.sampled_from([60, 30, 12, 4, 0])
any_gap = st.sampled_from([1e-12, 1e-11, 1e-10, 1e-9, 1e-8, 1e-6, 1e-3, 1])
any_operator = st.sampled_from(["walk"] * 4 + list(OPERATORS))


@settings(max_examples=60)
@given(st.integers(3, 7), any_decades, any_gap, st.integers(0, 999), any_operator)
def test_small_graphs_match_a_solve_in_120_digits(half, decades, gap, seed, operator):
    weights = graded_twins(half, 3, decades, gap, seed)
    values, vectors = in_120_digits(weights, operator)
    result = spectrum(Graph.from_matrix(weights), operator=operator)
    np.testing.assert_allclose(result.values, values, atol=1e-12 * np.abs(values).max(), rtol=0)
    check_vectors(result, values, slice(None), vectors)
    check(result, 100)


@given(
    st.sampled_from([100, 260]),
    any_decades,
    any_gap,
    st.integers(0, 999),
    any_operator,
    st.sampled_from([None, None, 0.6]),
)
def test_larger_graphs_match_a_dense_solve(half, decades, gap, seed, operator, near):
    graph = Graph.from_matrix(graded_twins(half, 16, decades, gap, seed))
    check(spectrum(graph, 9, operator=operator, near=near), 9)


@pytest.mark.parametrize("weight", [1e-8, 1e-40, 1e-250])
@pytest.mark.parametrize(
    "host",
    [
        KARATE,
        awkward_graphs.random_graph(200, 12),
        awkward_graphs.random_graph(600, 20),
        awkward_graphs.path(600),
    ],
    ids=["batched", "dense", "Lanczos", "inverse"],
)
def test_a_light_leaf_follows_its_neighbour(host, weight):
    for near in (None, 0.4):
        plain = spectrum(Graph.from_matrix(host), 4, near=near)
        expected = np.vstack([plain.vectors, plain.vectors[5] / plain.values]) ** 2
        result = spectrum(Graph.from_matrix(with_leaf(host, weight)), 4, near=near)
        np.testing.assert_allclose(result.csl, expected / expected.sum(axis=0), atol=1e-5)


def test_light_leaves_on_several_components():
    parts = (
        with_leaf(awkward_graphs.random_graph(600, 20), 1e-50),
        with_leaf(KARATE, 1e-40),
        isolates(1),
    )
    check(spectrum(Graph.from_matrix(disjoint(*parts)), 12), 12)


@pytest.mark.parametrize("seed", range(10))
def test_gaussian_graphs_of_heavy_tailed_points(seed):
    result = spectrum(Graph.from_matrix(gaussian_neighbours(600, seed)), 12)
    check(result, 12)
    np.testing.assert_allclose(result.ipr[0], 1 / 600)


def test_close_eigenvalues_are_resolved_or_marked():
    graph = load("twolevel", count=8, identical=True)
    for result in spectra(graph, np.geomspace(1e-10, 1e-3, 29)[::2], k=20):
        check(result, 20)


@pytest.mark.parametrize("gap", [0, 3e-11, 3e-10])
def test_close_eigenvalues_of_two_components(gap):
    one = awkward_graphs.random_graph(700, 8)
    order = np.random.default_rng(0).permutation(700)
    other = one[order][:, order] + gap * sparse.diags_array(one.sum(axis=1)[order])
    check(spectrum(Graph.from_matrix(disjoint(one, other)), 30), 30)


@pytest.mark.parametrize("gap", [0.9995e-10, 1.0005e-10])
def test_the_resolution_is_sharp_between_components(gap):
    one, order = awkward_graphs.random_graph(3000, 40), np.random.default_rng(0).permutation(3000)
    other = one[order][:, order] + gap * one.sum(axis=1).max() * sparse.eye_array(3000)
    result = spectrum(Graph.from_matrix(disjoint(one, other)), 9, operator="adjacency")
    assert (result.repeated == (gap < 1e-10)).all()


def test_many_light_nodes_need_no_factorization(monkeypatch):
    monkeypatch.setattr(light_nodes, "QUICK_TO_FACTOR", 0)
    monkeypatch.setattr(light_nodes, "_by_factors", None)
    heavy, light = (
        awkward_graphs.random_graph(400, 12),
        1e-40 * awkward_graphs.random_graph(200, 12),
    )
    ties = from_edges(600, np.arange(100), 400 + np.arange(100), 1e-40)
    check(spectrum(Graph.from_matrix(disjoint(heavy, light) + ties), 8), 8)
