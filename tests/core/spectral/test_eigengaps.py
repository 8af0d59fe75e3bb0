import numpy as np
from awkward_graphs import cube

from eigenlens.core import Graph, spectrum
from eigenlens.core.spectral.eigengaps import cluster_count, wide_gaps, widest_gap


def test_rounding_does_not_choose_between_equal_gaps():
    """The walk on a cube of 6 dimensions has the eigenvalues 1, 2/3 six times, 1/3 15 times, ..."""
    values = spectrum(Graph.from_matrix(cube(6)), 30).values
    for seed in range(8):
        rounded = values + 1e-13 * np.random.default_rng(seed).normal(size=31)
        assert wide_gaps(rounded, np.ones(31, bool)).tolist() == [1, 7, 22]
        assert cluster_count(rounded) == 7


def test_a_gap_that_is_not_allowed_hides_no_later_one():
    values = np.array([1, 0.5, 0.4, 0.2, 0.15])
    assert wide_gaps(values, np.arange(5) != 1).tolist() == [2, 3]


def test_rising_eigenvalues_have_the_same_gaps():
    values = np.array([1, 0.9, 0.8, 0.3, 0.2])
    assert widest_gap(1 - values) == widest_gap(values) == 3


def test_only_the_eigenvalue_before_a_gap_must_be_above_the_floor():
    values = np.array([1, 0.9, 0.8, 0.5, -0.2])
    assert [cluster_count(values, floor) for floor in (0, 0.6, 0.85)] == [4, 3, 2]
