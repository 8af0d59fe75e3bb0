import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import DrawnTrial, false_alarms
from scipy import linalg, stats

from eigenlens.core import Graph
from eigenlens.core.nulls.shuffles import Shuffles
from eigenlens.core.places import trials
from eigenlens.core.places.evidence import adjusted, tail_probability
from eigenlens.core.processes import Crew


@pytest.mark.parametrize("family", ["standard_normal", "gumbel", "standard_exponential"])
def test_the_level_holds_although_the_draws_are_looked_at_as_they_come(family):
    assert false_alarms(family, 0.05, 1000, seed=1) <= 0.05 + 2 * np.sqrt(0.05 / 1000)


def test_far_beyond_the_draws_the_level_holds_too():
    draws = 10 + np.random.default_rng(0).gumbel(size=(20_000, 9))
    p = np.array([tail_probability(row[0], row[1:]) for row in draws])
    assert 0 < np.mean(p <= 0.01) <= 0.01


@given(st.lists(st.floats(1e-6, 1), min_size=1, max_size=12))
def test_adjusting_is_benjamini_and_hochberg_s(p):
    assert adjusted(np.array(p), len(p)) == pytest.approx(stats.false_discovery_control(p))
    assert (adjusted(np.array(p), 1) >= np.array(p) - 1e-12).all()


def test_a_near_miss_is_undecided_until_more_is_drawn():
    def verdict(most):
        values = iter(10 + np.tile(np.linspace(-1, 1, 20)[np.arange(20) * 7 % 20], 10))
        trial = DrawnTrial(lambda count: np.array([next(values) for _ in range(count)]))
        trial.most_draws = most
        (evidence,) = trials.tested([trials.Claim(trial, 10, np.exp(-11.1))], 0.05, Crew(0))
        return evidence.verdict(survives=True), evidence.draws

    assert (verdict(8), verdict(99)) == (("undecided", 8), ("real", 39))


def test_a_claim_pays_for_the_other_trials_in_which_noise_had_a_try():
    def claim(tightness):
        values = iter(10 + np.tile(np.linspace(-1, 1, 20)[np.arange(20) * 7 % 20], 10))
        trial = DrawnTrial(lambda count: np.array([next(values) for _ in range(count)]))
        return trials.Claim(trial, 10, np.exp(-tightness))

    alone = trials.tested([claim(11.1)], 0.05, Crew(0))[0]
    among_noise = trials.tested([claim(11.1), *(claim(9) for _ in range(9))], 0.05, Crew(0))[0]
    assert alone.beyond and not among_noise.beyond
    assert among_noise.p == pytest.approx(10 * alone.p)


def test_a_union_of_components_is_claimed_as_its_largest_part():
    graph = Graph.from_matrix(linalg.block_diag(*(1 - np.eye(size) for size in (5, 8, 30))))
    trial = trials.Trial(Shuffles(graph, 1.0, np.arange(graph.n)), 3, 0, None)
    assert trial.claim(np.arange(13)).size == 8
