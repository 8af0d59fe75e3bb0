import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from eigenlens.core.community.l1_program import sparsest
from eigenlens.core.community.short_walks import scores_in_span


@given(st.integers(0, 1000), st.integers(1, 8), st.integers(1, 3))
def test_it_reaches_the_optimum_of_the_whole_program(seed, dimension, seed_count):
    basis = np.random.default_rng(seed).normal(size=(600, dimension))
    basis[:, 0] = np.abs(basis[:, 0]) + 0.5
    bound = 1.0 * (np.arange(600) < seed_count)
    whole = linprog(basis.sum(axis=0), A_ub=-basis, b_ub=-bound, bounds=(None, None))
    scores = sparsest(basis, np.arange(seed_count))
    assert scores.sum() == pytest.approx(whole.fun, rel=1e-5)
    assert (scores >= bound * (1 - 1e-6)).all()


def test_repeated_tiny_and_zero_columns_do_no_harm():
    small, large = np.array([1.0, 1, 0, 0]), np.ones(4)
    basis = np.column_stack([large, large, 1e-20 * (small - large), np.zeros(4)])
    assert sparsest(basis, np.array([0])) == pytest.approx(small)


def test_an_infeasible_program_is_reported_and_can_be_mended():
    basis, seeds = np.array([[1.0], [-1], [0]]), np.array([0])
    assert sparsest(basis, seeds) is None
    assert sparsest(0 * basis, seeds) is None
    scores, feasible = scores_in_span(basis, seeds)
    assert scores == pytest.approx([1, 0, 0])
    assert not feasible
