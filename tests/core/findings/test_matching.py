import networkx as nx
import numpy as np
import pytest
from awkward_graphs import cycle, disjoint, isolates

from eigenlens.core import Graph, InputError, compare, load, spectrum
from eigenlens.core.findings.fiedler import compare_with_group
from eigenlens.core.findings.matching import follow


def test_with_no_coupling_a_localized_vector_is_its_group_s_fiedler_vector():
    compared = compare_with_group(spectrum(load("twolevel"), k=9, eps=0), 5)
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


def part_of(graph, nodes):
    return Graph.from_matrix(graph.weights()[nodes][:, nodes], ids=[graph.ids[i] for i in nodes])


def test_nodes_are_matched_by_id_and_signs_are_aligned():
    a = spectrum(load("twolevel"), 12)
    nodes = np.random.default_rng(0).permutation(500)
    same = compare(a, spectrum(part_of(a.graph, nodes), 12))
    assert (same.matched_rank.tolist(), same.overlap) == (
        list(range(13)),
        pytest.approx(1, abs=1e-6),
    )
    assert same.on_a(7) == pytest.approx(a.vectors[:, 7], abs=1e-3)


def test_the_overlap_is_a_squared_cosine_on_the_shared_nodes():
    a = spectrum(load("twolevel"), 9, eps=1)
    b = spectrum(part_of(a.graph, np.arange(200, 500)), 9)
    found = compare(a, b)
    x, y = a.vectors[200:, 6], b.vectors[:, found.matched_rank[6]]
    d = b.graph.degrees()
    assert found.overlap[6] == pytest.approx((d @ (x * y)) ** 2 / (d @ x**2) / (d @ y**2))
    assert found.overlap[6] > 0.9
    assert found.overlap[5] == 0  # it lives on the first bead, of which only a tail is shared


def test_two_ranks_of_les_miserables_overlap_by_zero_wherever_they_are_compared():
    """The walk's vectors are orthogonal under the degrees, and far from it in the plain sense."""
    whole = spectrum(load(nx.les_miserables_graph()), 20)
    plain = np.triu((whole.vectors.T @ whole.vectors) ** 2, 1)
    first, later = np.unravel_index(plain.argmax(), plain.shape)
    assert plain[first, later] == pytest.approx(0.46, abs=0.005)
    assert whole.overlaps(whole.vectors) == pytest.approx(np.eye(21), abs=1e-12)
    assert follow(whole.vectors[:, later], whole, first)[1] == pytest.approx(0, abs=1e-9)
    without_later = spectrum(whole.graph, later - 1)
    assert compare(whole, without_later).overlap[later] == pytest.approx(0, abs=1e-12)


def test_a_vector_on_nodes_that_have_no_edges_in_the_other_graph_matches_nothing():
    a = spectrum(load("twolevel"), 9, eps=0.1)
    kept = np.arange(500) >= 100
    cut = Graph.from_matrix(a.graph.weights(0.1).toarray() * np.outer(kept, kept), ids=a.graph.ids)
    on_first_bead = a.group_mass[0].argmax()
    assert compare(a, spectrum(cut, 20)).overlap[on_first_bead] == 0


def test_graphs_that_share_only_nodes_without_edges_match_nowhere():
    a = spectrum(Graph.from_matrix(cycle(4), ids="abcd"))
    b = spectrum(Graph.from_matrix(disjoint(isolates(2), cycle(4)), ids="abwxyz"))
    assert not compare(a, b).overlap.any()


def test_another_draw_s_noise_matches_nothing():
    a, b = (spectrum(load("twolevel", preset="gnp", seed=seed), 30) for seed in (0, 1))
    assert compare(a, b).overlap[1:].max() < 0.1


def test_a_repeated_eigenvalue_is_matched_whatever_its_basis():
    ring = Graph.from_matrix(cycle(40))
    turned = part_of(ring, np.random.default_rng(0).permutation(40))
    assert compare(spectrum(ring, 6), spectrum(turned, 6)).overlap == pytest.approx(1)


def test_graphs_with_other_ids_are_refused():
    other = Graph.from_matrix(cycle(5), ids="abcde")
    with pytest.raises(InputError, match="share too few node ids"):
        compare(spectrum(other), spectrum(Graph.from_matrix(cycle(5))))


def test_a_repeated_rank_is_matched_with_its_own_vector_where_the_bases_agree():
    ring = spectrum(Graph.from_matrix(cycle(40)), 6)
    assert compare(ring, ring).matched_rank.tolist() == list(range(7))


def test_an_eigenspace_is_matched_under_uneven_degrees_too():
    beads = load("twolevel", preset="identical", size=30)
    a = spectrum(beads, 9, eps=0)
    assert a.repeated.all() and np.ptp(a.metric) > 0.1
    assert compare(a, a).overlap == pytest.approx(1, abs=1e-9)
