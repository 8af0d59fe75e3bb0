from dataclasses import replace
from itertools import repeat

import numpy as np
import planted
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import anonymous, recovered

import eigenlens as el
from eigenlens.core.nulls.shuffles import Shuffles
from eigenlens.core.places import fates, telling
from eigenlens.core.places.contrasts import separating_items
from eigenlens.core.spectral.operators import OPERATORS


def hidden(graph, seed, k=100):
    """Its places without its groups and with its nodes shuffled, and where the groups went."""
    bare, old = anonymous(graph, seed)
    codes = graph.partition.codes[old]
    return el.places(el.spectrum(bare, k)), [np.flatnonzero(codes == c) for c in np.unique(codes)]


def test_migration_gives_its_states_unaided(migration):
    found, states = hidden(migration, 7)
    assert len(found) <= 150 and recovered(found, states, 0.7) >= 30


def test_football_gives_its_conferences_unaided(real_data):
    real_data("graphs/football.gml")
    found, conferences = hidden(el.load("football"), 7)
    assert len(found) <= 25 and recovered(found, conferences, 0.7) >= 10


def test_both_levels_of_nested_blocks_are_found_with_few_extras():
    graph, truth = planted.nested_blocks(11)
    found = el.places(el.spectrum(graph, 40))
    assert recovered(found, truth, 0.9) >= 27 and len(found) <= 31
    assert sorted(len(each.members) for each in found if each.parent is None) == [240] * 4


def test_a_chain_gives_its_beads_and_their_modules_but_no_unions_and_no_noise():
    result = el.spectrum(el.load("twolevel", beads="E2EE2", seed=3), 30)
    found = el.places(result)
    modules = [f"module {m} of bead {b}" for b in (2, 5) for m in (1, 2)]
    assert sorted(p.name for p in found) == sorted([f"bead {b}" for b in range(1, 6)] + modules)
    assert {p.verdict for p in found} == {"real"}
    for at, place in enumerate(found):
        if place.parent is not None:
            assert place.name.endswith(place.parent.name) and place.parent in found[:at]
            assert place.ranks[0] in (5, 6) and place.evidence.nodes == 100
    assert found.to_frame()["name"].tolist() == [p.name for p in found]
    assert [(p.name, p.evidence) for p in el.findings(result).places] == [
        (p.name, p.evidence) for p in found
    ]


def test_half_of_what_a_pocket_leaves_is_no_place():
    graph, pocket = planted.planted("pocket", 500, 30, 90, 2)
    found = el.places(el.spectrum(graph, 10))
    assert [each.members.tolist() for each in found] == [pocket.tolist()]


@pytest.mark.parametrize(
    ("family", "degree"), [(planted.gnp, 4), (planted.gnp, 25), (planted.attachment, 3)]
)
def test_random_graphs_give_none(family, degree):
    found = el.places(el.spectrum(family(700, degree, 23), 60))
    assert found == [] and telling.summary(found).startswith("No place is beyond chance")
    assert found.to_frame().empty


def test_a_window_gives_the_places_that_lie_in_it():
    top = el.spectrum(el.load("twolevel", beads="E2E2E"), 6, 0.1)
    found = el.places(el.spectrum(top.graph, 1, 0.1, near=top.values[5]))
    parts = [f"{part}bead {b}" for part in ("", "module 1 of ", "module 2 of ") for b in (2, 4)]
    assert {(p.name, p.verdict) for p in found} == {(name, "real") for name in parts}


@pytest.mark.parametrize("seed", range(3))
def test_two_camps_are_told_from_one_line_of_ideal_points(seed):
    random = np.random.default_rng(seed)
    camps = np.append(random.normal(-1, 0.3, 45), random.normal(1, 0.3, 55))
    for positions, distinct in (
        (camps, True),
        (random.uniform(-1, 1, 100), False),
        (random.normal(size=100), False),
    ):
        graph = planted.vote_table(planted.ideal_points(positions, 200, seed))
        best = el.places(el.spectrum(graph, 5))[0]
        assert (best.verdict.beyond_chance, best.distinct) == (True, distinct)
        assert ("smooth axis" in telling.place_facts(graph, best)["Border"]) != distinct


def test_items_are_those_that_both_sides_voted_on_and_that_differ():
    votes = np.array([[1, 1, 1, 1], [1, 1, 1, -1], [-1, 1, 0, 1], [-1, 1, 0, -1]])
    features = replace(
        planted.coin_flips(4, 30, 0).features,
        names="abcd",
        descriptions=None,
        values=planted.sparse.csr_array(votes),
    )
    graph = el.Graph.from_matrix(1 - np.eye(4), features=features)
    (item,) = separating_items(graph, np.array([0, 1]), np.array([2, 3]))
    assert (item.name, item.positive, item.negative) == ("a", 1, 0)


def test_roll_calls_that_read_alike_are_told_once():
    features = replace(
        planted.coin_flips(4, 30, 0).features,
        names="abcde",
        descriptions=("a bill", "a bill", "", "", "a treaty"),
        values=planted.sparse.csr_array(np.outer([1, 1, -1, -1], np.ones(5))),
    )
    graph = el.Graph.from_matrix(1 - np.eye(4), features=features)
    items = separating_items(graph, np.array([0, 1]), np.array([2, 3]))
    assert [item.name for item in items] == ["a", "c", "d", "e"]


def test_groups_that_mean_nothing_name_nothing():
    graph, _ = planted.nested_blocks(1)
    random = tuple(map(str, np.random.default_rng(0).integers(24, size=graph.n)))
    found = el.places(el.spectrum(replace(graph, groups=random), 5))
    assert found and not any(each.known for each in found) and found.borders is None
    assert "borders" not in telling.summary(found)


def test_distance_explains_tightness_but_not_the_borders(migration_spectrum):
    found = el.findings(migration_spectrum).places
    first = [each.name for each in found if each.parent is None][:5]
    assert first[0] == "Michigan" and "New England" in first
    assert next(each for each in found if each.name == "Maine").parent.name == "New England"
    assert found.borders.matched > 3 * max(found.borders.by_chance)
    said = telling.summary(found)
    assert "Distance makes regions as tight" in said and "Yet places follow" in said


def test_a_place_outside_b_s_ranks_is_not_lost():
    def outcomes(b):
        return {(each.place.depth, each.outcome) for each in fates(a, el.places(b), b)}

    graph = el.load("twolevel", beads="222", size=50)
    a = el.places(el.spectrum(graph, 6))
    assert outcomes(el.spectrum(graph, 6, 0.5)) == {(0, "survives"), (1, "survives")}
    assert outcomes(el.spectrum(graph, 2)) == {(0, "survives"), (1, "outside B's ranks")}
    plain = el.load("twolevel", beads="EEE", size=50)
    assert outcomes(el.spectrum(plain, 6)) == {(0, "survives"), (1, "lost")}


@given(
    n=st.integers(2, 40),
    seed=st.integers(0, 9999),
    density=st.floats(0.03, 1),
    operator=st.sampled_from(OPERATORS),
    mapped=st.booleans(),
)
def test_any_small_graph_s_places_nest_and_can_be_told(n, seed, density, operator, mapped):
    random = np.random.default_rng(seed)
    group = random.integers(3, size=n)
    weights = np.triu(random.random((n, n)) < density * np.where(group[:, None] == group, 1, 0.05))
    weights[0, 1] = True
    where = random.integers(4, size=(n, 2)) * 1.0 if mapped else None
    graph = el.Graph.from_matrix(1.0 * weights + weights.T, groups=group, coordinates=where)
    result = el.spectrum(graph, operator=operator)
    found = el.places(result)
    said = telling.summary(found) + telling.methods(found, result)
    for each in found:
        assert 0 < each.evidence.p <= 1 and (np.sort(each.leaders) == each.members).all()
        assert each.parent is None or np.isin(each.members, each.parent.members).mean() >= 0.8
        said += telling.place_headline(each) + "".join(telling.place_facts(graph, each).values())
    assert "nan " not in said and "None" not in said
    assert len({each.name for each in found}) == len(found)


def test_a_p_value_that_counting_cannot_give_says_where_it_comes_from():
    result = el.spectrum(el.load("twolevel", beads="EE", size=40), 3, 0.1)
    evidence = el.places(result)[0].evidence
    assert evidence.p < 1 / (evidence.draws + 1)
    assert "a fitted tail gives p" in telling.chance_sentence(result.graph, evidence)
    counted = telling.chance_sentence(result.graph, replace(evidence, p=0.4, reached=1))
    assert counted.endswith("as well (p = 0.4).")


@pytest.mark.parametrize(("noun", "said"), [("bead", "2 beads"), ("louvain", "2 groups")])
def test_a_column_s_heading_is_not_put_in_the_plural(noun, said):
    graph = replace(el.load("twolevel", beads="EE", size=40), group_noun=noun)
    assert f"borders of 2 of the {said}," in telling.summary(el.places(el.spectrum(graph, 3, 0.1)))


@pytest.mark.parametrize(("large", "small"), [(170, 40), (90, 60)])
def test_each_of_two_chambers_gives_its_own_wings(large, small):
    positions = np.random.default_rng(3).uniform(-1, 1, large + small)
    chambers = [planted.ideal_points(each, 200, 3) for each in np.split(positions, [large])]
    graph = planted.vote_table(planted.sparse.block_diag(chambers).toarray())
    wings = [each for each in el.places(el.spectrum(graph, 20)) if each.verdict == "real"]
    sides = {(bool(p.members[0] < large), bool(positions[p.members].mean() < 0)) for p in wings}
    assert len(sides) == 4
    # A wing is compared with its own chamber, with which it has items in common.
    assert all(each.items and not each.distinct for each in wings)


def test_two_chambers_of_coin_flips_give_no_place():
    random = np.random.default_rng(0)
    chambers = [random.choice([-1, 1], (voters, 200)) for voters in (170, 40)]
    graph = planted.vote_table(planted.sparse.block_diag(chambers).toarray())
    assert el.places(el.spectrum(graph, 20)) == []


def test_a_place_that_resampling_dissolves_is_fragile():
    class Scrambled(Shuffles):
        def resample(self, random):
            order = random.permutation(len(self.nodes))
            return self.weights[order][:, order]

    result = el.spectrum(el.load("twolevel", beads="EEE", size=40), 3, 0.1)
    assert [each.verdict for each in el.places(result)] == ["real"] * 3
    assert [each.verdict for each in el.places(result, Scrambled)] == ["fragile"] * 3


def test_a_place_that_b_lists_without_passing_its_test_does_not_survive():
    class TheDataAgain(Shuffles):
        def surrogates(self, random):
            return repeat(self.weights)

    result = el.spectrum(el.load("twolevel", beads="EEE", size=40), 3, 0.1)
    a, b = (el.findings(result, null=null).places for null in (None, TheDataAgain))
    assert [each.outcome for each in fates(a, b, result)] == ["chance"] * 3
