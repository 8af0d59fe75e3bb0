import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigenlens.core import Graph, InputError
from eigenlens.core.sources import SOURCES
from eigenlens.core.sources.twolevel import TwoLevel
from eigenlens.core.sweep import parse_values, plan_sweep, variable_settings
from eigenlens.core.sweep.results_csv import RESULTS

EPS = {"eps": [1]}


def test_points_run_through_the_axes_and_then_the_replicates():
    plan = plan_sweep("twolevel", {"size": [20.0, 30], "eps": [1, 2]}, {"seed": 7}, replicates=2)
    points = [(plan.source_at(i).size, plan.eps_at(i), plan.source_at(i).seed) for i in range(8)]
    assert points == list(itertools.product([20, 30], [1, 2], [7, 8]))
    assert [type(value) for value in plan.values_at(0).values()] == [int, float]


def test_plans_that_ask_for_the_same_table_are_equal():
    plans = [
        plan_sweep("twolevel", {"p2": [0.1, 0.1, 0.3]}, {"size": "20"}),
        plan_sweep(TwoLevel(size=20, p2=0.9), {"p2": np.array([0.1, 0.3])}, k=100),
    ]
    assert len(set(plans)) == 1
    assert plans[0] != plan_sweep("twolevel", {"p2": [0.3, 0.1]}, {"size": 20})


def test_fixed_settings_are_judged_with_the_varied_ones():
    plan = plan_sweep("senate", {"last": [100, 116]}, {"first": 115})
    assert plan.source_at(1).last == 116
    with pytest.raises(InputError, match="after the last"):
        plan.source_at(0)


def test_a_graph_is_known_by_its_content():
    def planned(weight, groups):
        return plan_sweep(Graph.from_matrix(weight * (1 - np.eye(3)), groups=groups), EPS)

    assert planned(1, "aab") == planned(1, "aab")
    assert planned(2, "aab") != planned(1, "aab") != planned(1, "abb")


@pytest.mark.parametrize("source", [*SOURCES, None])
def test_no_setting_has_the_name_of_a_column(source):
    assert not variable_settings(source).keys() & {"point", "replicate", "plan", *RESULTS}


@pytest.mark.parametrize(
    ("source", "vary", "options", "message"),
    [
        ("twolevel", {}, {}, "Choose a setting"),
        ("twolevel", {"eps": []}, {}, "at least one value"),
        ("twolevel", {"kernel": ["sum"]}, {}, "'kernel' cannot be varied"),
        ("twolevel", {"growing": [2]}, {}, "one of no, yes"),
        ("twolevel", {"size": [2.5]}, {}, "whole numbers, not 2.5"),
        ("twolevel", {"eps": [np.nan]}, {}, "varied value"),
        ("twolevel", {"eps": ["weak"]}, {}, "varied value"),
        ("twolevel", {"size": [10**400]}, {}, "too large"),
        ("twolevel", {"p2": [2, 3]}, {}, "p2 should be less"),
        ("twolevel", {"eps": itertools.count()}, {}, "at most 1,000"),
        ("twolevel", {"eps": range(400), "size": range(400)}, {}, "160,000 points"),
        ("twolevel", EPS, {"replicates": 10**400}, "the limit is 100,000"),
        ("twolevel", EPS, {"replicates": 0}, "Replicates should be"),
        ("twolevel", {"seed": [1]}, {"replicates": 2}, "one or the other"),
        ("twolevel", EPS, {"band": (9, 5)}, "must run upwards"),
        ("twolevel", EPS, {"band": (5, 11), "k": 10}, "0 to 10"),
        ("twolevel", EPS, {"settings": {"sise": 1}}, "no setting 'sise'"),
        ("senate", EPS, {"replicates": 2}, "not random"),
        ("no-such-data", EPS, {}, "no data set"),
    ],
)
def test_refusals(source, vary, options, message):
    with pytest.raises(InputError, match=message):
        plan_sweep(source, vary, **options)


def test_lists_and_ranges():
    assert parse_values("0:1:11")[3] == 0.3
    assert parse_values("5, 1e-2:1:3:log, 2:0:3") == [5, 0.01, 0.1, 1, 2, 1, 0]
    for text in ("", "1,,2", "nan", "1:2", "0:1:0.1", "0:1:3:log", "1:2:3:lin", "0:1:1e9"):
        with pytest.raises(InputError):
            parse_values(text)


@pytest.mark.filterwarnings("error")
@settings(max_examples=200)
@given(st.lists(st.sampled_from([*"0123-.,::: ", "log", "1e308", "inf"])), st.booleans())
def test_any_text_gives_numbers_or_a_message(pieces, whole):
    try:
        assert np.isfinite(np.array(parse_values("".join(pieces), whole), dtype=float)).all()
    except InputError as error:
        assert "\n" not in str(error)
