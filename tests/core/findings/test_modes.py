import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenlens.core import InputError, Modes, load, spectrum, unmix
from eigenlens.core.findings.modes import suggested_band
from eigenlens.core.findings.phrases import shares_text
from eigenlens.core.spectral.operators import OPERATORS


@pytest.mark.parametrize(
    ("source", "settings", "band", "before", "after", "hosts"),
    [
        ("migration", {}, range(101), 0.29, 0.91, 44),
        ("senate", {}, range(82), 0.31, 0.98, 41),
        ("twolevel", {"preset": "identical"}, range(5, 10), 0.33, 1.00, 5),
        ("football", {}, range(12), 0.33, 0.93, 11),
    ],
)
def test_modes_find_the_groups(senate, migration, source, settings, band, before, after, hosts):
    result = spectrum(load(source, **settings), band[-1], eps=1)
    mass = result.graph.partition.indicator @ unmix(result, band).vectors ** 2
    assert np.median(result.group_mass[:, band].max(axis=0)) == pytest.approx(before, abs=0.01)
    assert round(np.median(mass.max(axis=0)), 2) >= after
    assert len(set(mass.argmax(axis=0))) >= hosts


@given(
    seed=st.integers(0, 999),
    ranks=st.sets(st.integers(0, 15), min_size=1),
    operator=st.sampled_from(OPERATORS),
)
def test_modes_span_their_ranks_and_know_what_they_are_made_of(seed, ranks, operator):
    result = spectrum(load("twolevel", size=12, seed=seed), 15, operator=operator)
    modes, vectors = unmix(result, ranks), result.vectors[:, sorted(ranks)]
    for one, other in ((modes.vectors, vectors), (vectors, modes.vectors)):
        assert one @ np.linalg.lstsq(one, other)[0] == pytest.approx(other, abs=1e-10)
    assert modes.shares == pytest.approx(
        result.overlaps(modes.vectors)[:, sorted(ranks)].T, abs=1e-8
    )
    assert np.linalg.norm(modes.vectors, axis=0) == pytest.approx(1)


def test_a_mode_s_mean_and_spread_are_its_rayleigh_quotient_and_residual():
    result = spectrum(load("twolevel"), 9, operator="adjacency")
    modes = unmix(result, range(10))
    image = result.graph.weights() @ modes.vectors
    assert modes.values == pytest.approx((image * modes.vectors).sum(axis=0))
    assert modes.spread == pytest.approx(
        np.linalg.norm(image - modes.vectors * modes.values, axis=0)
    )


def test_a_mode_takes_the_number_of_its_rank():
    modes = unmix(spectrum(load("twolevel"), 9, eps=0.1), range(5, 10))
    assert [modes.made_of(rank)[0][0] for rank in range(5, 10)] == [5, 6, 7, 8, 9]
    assert (
        shares_text("rank", [(7, 0.5), (3, 0.3), (2, 0.04)])
        == "50% rank 7, 30% rank 3 and 20% others"
    )


def test_the_gaps_suggest_a_band(real_data):
    real_data("graphs/football.gml")
    model = spectrum(load("twolevel"), 30)
    assert [suggested_band(model, rank) for rank in (0, 7)] == [range(5), range(5, 10)]
    assert suggested_band(spectrum(load("football"))) == range(11)


@pytest.mark.parametrize("ranks", [[], [-1], [2, 9], [0.5]])
def test_ranks_that_the_spectrum_lacks_are_refused(ranks):
    with pytest.raises(InputError, match="from 0 to 3"):
        unmix(spectrum(load("karate"), 3), ranks)


@pytest.mark.parametrize("operator", ["walk", "laplacian"])
def test_a_repeated_eigenvalue_comes_in_its_most_localized_basis(operator):
    """Each triangle on the ring has the vector (1, -1) on its two outer nodes."""
    ring = nx.cycle_graph(7)
    for node in range(7):
        nx.add_cycle(ring, [node, 7 + 2 * node, 8 + 2 * node])
    result = spectrum(load(ring), 20, operator=operator)
    outer = np.isclose(result.values, -0.5 if operator == "walk" else 3)
    assert np.sort(result.ipr[outer])[-7:] == pytest.approx([0.5] * 7, abs=1e-3)


def test_the_tail_of_a_small_mode_does_not_claim_the_nodes_of_a_large_one():
    result = spectrum(load("twolevel"), 1)
    large, small = np.full(500, 500**-0.5), np.zeros(500)
    small[:2] = 0.998, 0.063  # the second entry is larger than any of the large mode's
    modes = Modes(result, np.arange(2), np.column_stack([large, small]), np.eye(2))
    assert modes.strongest[:3].tolist() == [1, 0, 0]
