import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from planted import (
    anonymous,
    attachment,
    cloud,
    gnp,
    jaccard,
    log_normal,
    of_network,
    permuted_within_groups,
    planted,
    regular,
    two_mode,
)
from scipy import sparse

from eigenlens.core import Graph, InputError, limits, load, spectrum
from eigenlens.core.findings import best_first, findings
from eigenlens.core.findings.sentences import description, facts
from eigenlens.core.solving import Solver
from eigenlens.core.spectral.operators import OPERATORS


def beyond_chance(result, ranks=None):
    return [each.rank for each in findings(result, ranks) if each.verdict.beyond_chance]


@pytest.mark.parametrize("operator", ["walk", "adjacency"])
@pytest.mark.parametrize(
    ("family", "degree"), [(gnp, 5), (gnp, 12), (attachment, 2), (attachment, 4), (regular, 3)]
)
def test_random_graphs_have_hardly_a_finding(family, degree, operator):
    assert len(beyond_chance(spectrum(family(1200, degree, 11), 99, operator=operator))) <= 2


@pytest.mark.parametrize("degree", [10, 60])
def test_a_heavy_edge_is_no_finding(degree):
    assert len(beyond_chance(spectrum(log_normal(800, degree, 3, sigma=2), 99))) <= 2


@pytest.mark.parametrize(("dimensions", "operator"), [(1, "walk"), (2, "adjacency"), (8, "walk")])
def test_one_gaussian_cloud_has_hardly_a_finding(dimensions, operator):
    assert len(beyond_chance(spectrum(cloud(1500, dimensions, 5), 99, operator=operator))) <= 2


@pytest.mark.parametrize(("apart", "expected"), [(0, []), (6, [3])])
def test_of_several_clouds_only_one_with_two_halves_is_split(apart, expected):
    points = np.random.default_rng(9).standard_normal((900, 8))
    points[:, 0] += 6 * (np.arange(900) // 300)
    points[:300:2, 1] += apart * 0.85
    found = findings(spectrum(load(points, standardize="no"), 20), range(3, 21))
    assert [each.rank for each in found if each.verdict != "chance"] == expected
    assert len(found) > 5 and {each.evidence.drawn for each in found} == {"single clouds of points"}


@pytest.mark.parametrize("eps", [0, 0.05, 1])
def test_noise_that_weak_coupling_localizes_is_chance(eps):
    result = spectrum(load("twolevel", preset="random-beads", seed=4), 54, eps)
    found = findings(result, range(5, 55))
    assert {each.verdict for each in found} == {"chance"}


def test_noise_in_a_sparse_group_is_judged_against_that_group():
    """Its levels are far above those of the whole graph, shuffled."""
    parts = [gnp(300, degree, seed).within for seed, degree in enumerate((8, 80, 80))]
    ties = 0.02 * sparse.kron(1 - np.eye(3), sparse.eye_array(300))
    assert (
        beyond_chance(
            spectrum(Graph.from_matrix(sparse.block_diag(parts) + ties), 30), range(3, 31)
        )
        == []
    )


@pytest.mark.parametrize(("seed", "size"), [(0, 100), (21, 100), (22, 70), (23, 130)])
def test_the_default_model_gives_its_band_and_no_more(seed, size):
    assert beyond_chance(spectrum(load("twolevel", seed=seed, size=size), 40)) == [5, 6, 7, 8, 9]


@pytest.mark.parametrize("operator", OPERATORS)
def test_each_operator_finds_the_five_splits(operator):
    found = findings(spectrum(load("twolevel"), 14, 0.1, operator))
    splits = [each for each in found if each.sign_follows == "module" and each.verdict != "chance"]
    assert len(splits) == 5


@pytest.mark.parametrize("preset", ["identical", "grid", "gnp"])
def test_the_controls_have_none(preset):
    assert beyond_chance(spectrum(load("twolevel", preset=preset), 40)) == []


def test_a_vector_that_close_levels_mix_is_fragile():
    """Two copies of a bead, barely tied: the least change chooses one of them."""
    bead = load("twolevel", beads="2").within
    plain = gnp(300, 50, 0).within
    twins = sparse.kron(np.eye(2), bead) + 1e-4 * sparse.kron(1 - np.eye(2), sparse.eye_array(100))
    weights = sparse.block_diag([twins, plain], format="lil")
    weights[0, 200] = weights[200, 0] = weights[100, 200] = weights[200, 100] = 1e-3
    found = findings(spectrum(Graph.from_matrix(weights.tocsr()), 4), [3, 4])
    assert [each.verdict for each in found] == ["fragile"] * 2


def test_a_window_is_judged_too():
    top = spectrum(load("twolevel"), 9, 0.1)
    window = spectrum(top.graph, 2, 0.1, near=top.values[7])
    assert beyond_chance(window) == [0, 1, 2]


def test_a_component_is_real_if_shuffling_breaks_off_none_so_large():
    sparse_graph = nx.fast_gnp_random_graph(600, 2.5 / 600, seed=1)
    result = spectrum(of_network(nx.disjoint_union(sparse_graph, nx.complete_graph(15))), 12)
    apart = {len(f.members): f.verdict for f in findings(result) if f.cause.name == "COMPONENT"}
    assert (apart[15], apart[2]) == ("real", "chance")


def test_an_isolated_node_is_no_finding():
    network = nx.complete_graph(3)
    network.add_node(3)
    assert findings(spectrum(of_network(network))) == []


def test_verdicts_depend_on_neither_the_other_ranks_nor_the_order_nor_the_scale():
    graph = load("twolevel", beads="E2E22", seed=2)

    def told(found):
        return [(f.rank, f.verdict, f.evidence, round(f.stability or 0, 3)) for f in found]

    whole = findings(spectrum(graph, 30))
    assert told(findings(spectrum(graph, 30), [6])) == told(f for f in whole if f.rank == 6)
    hidden = Graph.from_matrix(1e9 * anonymous(graph, 0)[0].within)
    assert beyond_chance(spectrum(hidden, 12)) == beyond_chance(spectrum(graph, 30)) == [5, 6, 7]


def test_the_level_is_that_of_a_dense_solve():
    result = spectrum(load("twolevel"), 5, eps=0)
    (found,) = findings(result, [5])
    block = result.graph.within[found.members][:, found.members].toarray()
    degrees, module = block.sum(axis=1), np.isin(found.members, found.parts[0].place.members)
    contrast = module - np.average(module, weights=degrees)
    level = contrast @ block @ contrast / (degrees @ contrast**2)
    assert found.evidence.observed == pytest.approx(level, abs=1e-3)  # half an edge is added
    assert found.host_overlap == pytest.approx(1)
    # No set can pass the semicircle's edge, which is 0.2 at p = 1/2, and the best comes near it.
    assert 0.1 < found.evidence.null < 0.2


def test_the_low_end_is_judged_against_the_low_end():
    """Two sides that are joined only to each other, and noise that leans the same way."""
    weights = gnp(500, 12, 3).within.toarray()
    weights[:12, 12:24] = weights[12:24, :12] = 1
    window = spectrum(Graph.from_matrix(weights), 2, near=-1)
    (found,) = findings(window, [2])
    assert found.verdict == "real" and jaccard(found.members, range(24)) > 0.9
    # Two-mode noise alternates perfectly, and so do its surrogates, but only at their low end.
    mirrored = findings(spectrum(two_mode(300, 200, 1, degree=3), 25, near=-1))
    assert len(mirrored) > 3 and not any(each.verdict.beyond_chance for each in mirrored)


@pytest.mark.parametrize(("kept", "verdict"), [(0.79, "fragile"), (0.81, "real")])
def test_a_vector_must_keep_four_fifths(monkeypatch, kept, verdict):
    monkeypatch.setattr("eigenlens.core.findings.verdicts.stability", lambda *_: kept)
    assert findings(spectrum(load("twolevel", beads="E2", size=50), 2), [2])[0].verdict == verdict


def test_identical_shuffles_are_no_evidence():
    pairs = Graph.from_matrix(np.kron(np.eye(10), [[0, 1], [1, 0]]))
    found = findings(spectrum(pairs, operator="modularity"))
    assert found and {(each.verdict, each.evidence.p) for each in found} == {("chance", 1)}


def test_a_star_s_first_vector_is_on_its_hub():
    (found,) = findings(spectrum(of_network(nx.star_graph(30)), operator="adjacency"), [0])
    assert (found.cause.name, found.verdict) == ("HUB", "chance")


def test_ranks_that_only_tell_layers_apart_are_no_findings(senate):
    assert min(each.rank for each in findings(spectrum(senate, 45))) == 41


def test_an_anderson_ground_state_is_one_place_that_its_disorder_explains():
    (found,) = findings(spectrum(load("anderson", lattice="chain"), 5), [0])
    assert (found.cause.name, found.verdict) == ("SPOT", "chance")


def test_a_preview_is_not_judged():
    solver = Solver(load("twolevel"), 9)
    solver.prepare(0.1), solver.prepare(1.0)
    with pytest.raises(InputError, match="preview"):
        findings(solver.preview(0.5))


def test_a_graph_past_the_limit_is_not_shuffled(monkeypatch):
    monkeypatch.setattr(limits, "NULL_EDGES", 1000)
    with pytest.raises(InputError, match="limit is 1,000"):
        findings(spectrum(load("twolevel"), 6))


@pytest.mark.parametrize(
    "bad",
    [{"seed": -1}, {"ranks": [5.0]}, {"ranks": 5}, {"alpha": 5}, {"draws": 1}, {"null": "votes"}],
)
def test_bad_arguments_are_input_errors(bad):
    with pytest.raises(InputError):
        findings(spectrum(load("karate"), 6), **bad)


def test_findings_are_frozen_and_keep_their_frame_when_sorted():
    found = best_first(findings(spectrum(load("twolevel", size=40), 7, 0.1)))
    assert found.to_frame()["rank"].tolist() == [each.rank for each in found]
    with pytest.raises(ValueError, match="read-only"):
        found[0].members[0] = 0


@settings(max_examples=40)
@given(
    n=st.integers(2, 14),
    seed=st.integers(0, 9999),
    density=st.floats(0.1, 1),
    operator=st.sampled_from(OPERATORS),
)
def test_any_small_graph_is_judged_and_described(n, seed, density, operator):
    random = np.random.default_rng(seed)
    weights = np.triu((random.random((n, n)) < density) * random.choice([1, 1, 1e-6, 30], (n, n)))
    weights[0, 1] = 1
    result = spectrum(Graph.from_matrix(weights + weights.T), operator=operator)
    for each in findings(result):
        assert each.mass == pytest.approx(result.csl[each.members, each.rank].sum())
        assert 0 <= each.host_overlap <= 1 + 1e-9
        said = description(result, each) + "".join(facts(result.graph, each).values())
        assert "nan" not in said and "inf" not in said


def test_a_planted_host_is_the_best_finding_and_the_only_one():
    graph, host = planted("clique", 1000, 10, 18, seed=6)
    found = best_first(findings(spectrum(graph, 40)))
    assert (found[0].members.tolist(), found[0].verdict) == (host.tolist(), "real")
    assert all(each.verdict == "chance" for each in found[1:])


def test_the_senate_keeps_its_band_and_loses_it_without_parties(senate):
    found = findings(spectrum(senate, 70), range(41, 71))
    assert [each.rank for each in found if each.verdict.beyond_chance] == list(range(41, 71))
    first = best_first(found)[0]
    assert (first.rank, first.verdict, first.sign_follows) == (41, "real", "party")
    assert {round(abs(item.positive - item.negative)) for item in first.items} == {1}
    assert all("108th Congress" in item.name for item in first.items)
    assert len(beyond_chance(spectrum(permuted_within_groups(senate, 1)), range(41, 101))) <= 1


def test_migration_keeps_its_states(migration_spectrum):
    found = findings(result := migration_spectrum, [7, 24, 98])
    assert [(f.hosts[0][0], f.evidence.beyond) for f in found] == [
        ("Michigan", True),
        ("Maine", True),
        ("New York", True),
    ]
    assert (
        description(result, found[0])
        == "Rank 7 is mostly Michigan, against Kentucky. Beyond chance."
    )


@pytest.mark.parametrize("operator", ["walk", "normalized"])
def test_what_resampling_breaks_off_does_not_make_a_pocket_fragile(operator):
    graph, pocket = planted("pocket", 600, 12, 40, 1)
    network, core = nx.from_scipy_sparse_array(graph.within), np.setdiff1d(range(600), pocket)
    for twig in range(600, 1800, 2):  # every twentieth breaks off, and has the top eigenvalue
        nx.add_path(network, [int(core[twig // 2 % len(core)]), twig, twig + 1])
    (found,) = findings(spectrum(of_network(network), 3, operator=operator), [1])
    assert np.isin(found.members, pocket).all() and found.verdict == "real"
