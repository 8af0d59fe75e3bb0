import pytest

from eigenlens.core import load, spectrum
from eigenlens.core.findings.comparison import compare_with_host, follow


def test_with_no_coupling_a_localized_vector_is_its_host_s_fiedler_vector():
    compared = compare_with_host(spectrum(load("twolevel"), k=9, eps=0), 5)
    assert compared.largest_difference < 1e-8
    assert compared.same_side == 100


def test_a_vector_is_followed_past_the_wave_that_overtakes_it():
    graph = load("twolevel")
    before, after = (spectrum(graph, k=12, eps=eps) for eps in (1, 2.6))
    rank, cosine = follow(before.vectors[:, 5], after)
    assert rank == 4
    assert abs(cosine) > 0.9
    assert follow(-before.vectors[:, 5], after) == (4, pytest.approx(-cosine))
    assert follow(before.vectors[:, 5], after, rank=5)[0] == 5
