from dataclasses import replace

import awkward_graphs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenlens.core import Graph, load
from eigenlens.core.solvers.chebyshev import Filter
from eigenlens.core.solvers.matrix import Family
from eigenlens.core.solvers.rayleigh_ritz import orthonormal, rayleigh_ritz
from eigenlens.core.spectral.operators import OPERATORS, WALK, definition_of


@pytest.fixture(scope="module")
def solved():
    """A matrix with its exact pairs, largest first."""
    graph = Graph.from_matrix(awkward_graphs.random_graph(300, 12))
    matrix = Family(graph.within, graph.between, WALK).at(0)
    values, vectors = np.linalg.eigh(matrix.toarray())
    return matrix, values[::-1], vectors[:, ::-1]


@pytest.mark.parametrize("operator", OPERATORS)
def test_dense_blocks_hold_the_symmetric_form(operator):
    graph = load("twolevel", growing=True)
    matrix = Family(graph.within, graph.between, definition_of(operator)).at(0.3)
    assert len(matrix.blocks.spans) == 5
    definition, weights = definition_of(operator), graph.weights(0.3).toarray()
    root = np.sqrt(awkward_graphs.masses(weights.sum(axis=1)[:, None], operator))
    full = root * awkward_graphs.dense_operator(weights, operator) / root.T
    identity, spike = np.eye(graph.n), matrix.spike
    if definition.counts_up_from is not None:
        full = definition.counts_up_from * identity - full
    full /= matrix.terms.unit
    np.testing.assert_allclose(matrix @ identity, full, atol=1e-14)
    unspiked = full if spike is None else full + np.outer(spike, spike)
    np.testing.assert_allclose(matrix.entries.toarray(), unspiked, atol=1e-14)
    shifted = matrix.product(0.25, 3, np.float64)(identity[:, :2])
    np.testing.assert_allclose(shifted, 3 * (matrix.toarray() - identity / 4)[:, :2], atol=1e-12)


@given(
    rank=st.integers(0, 6), dtype=st.sampled_from([np.float32, np.float64]), seed=st.integers(0, 99)
)
def test_dependent_rows_still_come_out_orthonormal(rank, dtype, seed):
    rng = np.random.default_rng(seed)
    against = orthonormal(rng.standard_normal((4, 50), dtype))
    rows = rng.standard_normal((6, rank), dtype) @ rng.standard_normal((rank, 50), dtype)
    both = np.vstack([against, orthonormal(rows + against[0] * (seed % 2), against)])
    np.testing.assert_allclose(both @ both.T, np.eye(10), atol=100 * np.finfo(dtype).eps)


@pytest.mark.parametrize("rough", [False, True])
def test_the_check_fails_pairs_that_are_slightly_off(solved, rough):
    matrix, _, vectors = solved
    assert rayleigh_ritz(matrix, vectors[:, :20], 10, 20, rough=rough).converged
    spoiled = vectors[:, :20].copy()
    spoiled[:, 5] += 1e-4 * vectors[:, 100]
    assert not rayleigh_ritz(matrix, spoiled, 10, 20, rough=rough).converged


def test_filtering_is_not_limited_to_single_precision(solved):
    matrix, values, vectors = solved
    noisy = vectors[:, :30] + 1e-8 * np.random.default_rng(0).standard_normal((300, 30))
    ritz = replace(rayleigh_ritz(matrix, noisy, 10, 30), excess=np.full(10, 1e3))
    basis = Filter(ritz, values[-1], 400, probes=2).apply(matrix, seed=1)[0]
    assert rayleigh_ritz(matrix, basis, 10, 30).norms[9] < 1e-9 < ritz.norms[9]


def test_probes_find_an_eigenvector_that_the_block_lacks(solved):
    matrix, values, vectors = solved
    ritz = rayleigh_ritz(matrix, np.delete(vectors[:, :21], 7, axis=1), 10, 20)
    assert ritz.converged
    basis = Filter(ritz, values[-1], 400, probes=2).apply(matrix, seed=1)[0]
    assert rayleigh_ritz(matrix, basis, 10, 20).values[7] > values[8] + 1e-6
