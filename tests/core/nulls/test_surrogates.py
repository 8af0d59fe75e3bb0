"""Each null keeps what it says that it keeps, and noise of its kind gives no finding."""

import numpy as np
import planted
import pytest
from scipy import sparse

import eigenlens as el
from eigenlens.core.nulls import NULLS, null_for, nulls_for
from eigenlens.core.nulls.ballots import DealtVotes
from eigenlens.core.nulls.sides import sides_of


def drawn(graph, name=None):
    null = null_for(graph, name)(graph, graph.default_eps, np.arange(graph.n))
    return null, next(null.surrogates(np.random.default_rng(0)))


@pytest.mark.parametrize("kind", planted.NOISE)
def test_noise_of_every_kind_has_hardly_a_finding(kind):
    result = el.spectrum(planted.NOISE[kind](41, 0.8), 49)
    assert planted.share_beyond_chance(result) <= 0.02
    assert not any(each.verdict.beyond_chance for each in el.findings(result).places)


def test_the_un_with_its_votes_dealt_out_has_no_place(un):
    found = el.findings(el.spectrum(planted.permuted_votes(un, 2), 60))
    assert not found.places and not any(each.verdict.beyond_chance for each in found)


def test_shuffled_edges_alone_would_call_that_noise_real():
    result = el.spectrum(planted.coin_flips(110, 70, 0), 20)
    assert el.places(result, null="shuffles") and not el.places(result)


@pytest.mark.parametrize(
    ("graph", "names"),
    [
        (lambda: planted.coin_flips(20, 30, 0), ["votes", "shuffles"]),
        (lambda: planted.scattered(60, "radius", 0, True), ["map", "shuffles"]),
        (lambda: planted.annotated(planted.points("uniform", 60, 3, 0)), ["clouds", "shuffles"]),
        (lambda: planted.two_mode(30, 20, 0), ["two-mode", "shuffles"]),
        (lambda: planted.correlations(20, 30, 0, negatives="keep"), ["correlations", "weights"]),
        (lambda: el.load("karate"), ["shuffles"]),
    ],
)
def test_the_strictest_null_is_the_default_and_a_layout_is_no_map(graph, names):
    graph = graph()
    assert [each.name for each in nulls_for(graph) if each.strictness >= 0] == names
    for name in names:
        null, surrogate = drawn(graph, name)
        for weights in (surrogate, null.resample(np.random.default_rng(0))):
            assert weights.shape == (graph.n, graph.n) and abs(weights - weights.T).max() < 1e-12
        assert abs(surrogate - null.weights).max() > 0


def test_every_null_says_what_it_keeps():
    assert NULLS and all(each.keeps and each.drawn for each in NULLS.values())


def test_shuffled_votes_keep_tallies_and_absences(monkeypatch):
    graph = planted.coin_flips(30, 40, 1)
    monkeypatch.setattr("eigenlens.core.nulls.ballots.agreement", np.array)
    null, votes = drawn(graph)
    assert ((votes == 0) == (null.votes == 0)).all() and (votes != null.votes).mean() > 0.3
    assert (np.sort(votes, axis=0) == np.sort(null.votes, axis=0)).all()


def test_votes_are_no_null_for_weights_that_were_replaced(senate):
    assert DealtVotes.applies(senate)
    assert not DealtVotes.applies(planted.permuted_within_groups(senate, 0))


def test_two_mode_shuffles_keep_both_sides_degrees():
    null, surrogate = drawn(planted.two_mode(60, 25, 3))
    rows, columns = surrogate.nonzero()
    side = sides_of(null.weights)
    assert (side[rows] != side[columns]).all()
    assert (surrogate.sum(axis=1) == null.weights.sum(axis=1)).all()


def test_a_map_s_surrogate_keeps_distance_and_forgets_a_border():
    where = np.random.default_rng(0).random((400, 2))
    apart = np.linalg.norm(where[:, None] - where, axis=2)
    across = (where[:, None, 0] < 0.5) != (where[:, 0] < 0.5)
    weights = np.exp(-apart / 0.06) * np.where(across, 0.05, 1) * ~np.eye(400, dtype=bool)
    graph = el.Graph.from_matrix(weights, coordinates=where)
    surrogate = drawn(graph)[1].toarray()
    assert surrogate.sum(axis=1) == pytest.approx(weights.sum(axis=1), rel=0.01)
    assert (surrogate * apart).sum() == pytest.approx((weights * apart).sum(), rel=0.05)
    assert surrogate[across].sum() > 10 * weights[across].sum()
    best = el.places(el.spectrum(graph, 8))[0]
    assert best.verdict == "real" and np.ptp(where[best.members, 0]) < 0.5


def test_a_flat_graph_without_points_is_undecided_and_a_chain_of_cliques_is_not():
    flat = el.places(el.spectrum(planted.scattered(600, "nearness", 5, False), 15))
    assert flat and {each.verdict for each in flat} == {"undecided"}
    assert any(each.evidence.flat and each.evidence.p <= 0.05 for each in flat)
    cliques = el.places(el.spectrum(planted.of_network(planted.nx.ring_of_cliques(16, 8)), 20))
    assert sum(each.verdict == "real" and len(each.members) == 8 for each in cliques) == 16


def test_a_null_of_one_s_own():
    class Itself(el.Null):
        name, drawn, keeps = "itself", "copies", "everything"

        def surrogates(self, random):
            while True:
                yield self.weights

    class Even(Itself):
        def surrogates(self, random):
            while True:
                yield sparse.csr_array(1 - np.eye(len(self.nodes)))

    result = el.spectrum(el.load("twolevel", beads="22", size=40), 4, eps=0.1)
    assert {each.verdict for each in el.places(result, null=Itself)} == {"chance"}
    assert {each.evidence.drawn for each in el.places(result, null=Itself)} == {"copies"}
    assert {each.verdict for each in el.places(result, null=Even)} == {"real"}


@pytest.mark.parametrize("seed", range(5))
def test_small_structure_that_a_null_must_not_swallow(seed):
    assert planted.is_found(el.spectrum(planted.far_points(400, 8, 30, seed), 10), range(8))
    assert planted.is_found(el.spectrum(planted.gene_module(seed), 10), range(15))


def test_the_cd34_cells_are_found_as_observations(real_data):
    path = real_data("own/pbmc68k_reduced.h5ad") / "own/pbmc68k_reduced.h5ad"
    graph = el.load(path, kind="observations")
    cells = [each for each in el.places(el.spectrum(graph, 8)) if each.name == "CD34+"]
    assert [(each.verdict, each.known) for each in cells] == [("real", True)]


def test_the_house_s_splits_survive_resampled_roll_calls(real_data):
    own = real_data("own/H119_votes.csv.gz", "own/H119_members.csv") / "own"
    found = el.findings(
        el.spectrum(el.load(own / "H119_votes.csv.gz", nodes=own / "H119_members.csv"), 4)
    )
    assert {each.name for each in found.places[:2]} == {"Democrats", "Republicans"}
    assert (found[0].rank, found[0].verdict) == (2, "real") and found[0].stability > 0.9
