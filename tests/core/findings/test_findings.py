import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenlens.core import Graph, load, spectrum
from eigenlens.core.findings import Kind, finding, findings, headline, mass_by_group
from eigenlens.core.findings.comparison import compare_with_host, follow


def solved(network, **options):
    return spectrum(Graph.from_matrix(nx.to_scipy_sparse_array(network)), **options)


def test_the_model_s_band_is_found_with_its_hosts_and_its_attribute():
    result = spectrum(load("twolevel"), k=9, eps=0.1)
    found = findings(result)
    assert [each.rank for each in found] == [5, 6, 7, 8, 9]
    assert {each.hosts[0][0] for each in found} == {f"bead {b}" for b in range(1, 6)}
    assert {(each.kind, each.sign_follows) for each in found} == {(Kind.GROUP, "module")}
    host, mass = found[0].hosts[0]
    assert mass == pytest.approx(result.csl[np.array(result.graph.groups) == host, 5].sum())
    assert (
        headline(result, 5)
        == f"Rank 5 has {mass:.1%} of its mass on {host} and splits it by module"
    )


def test_an_isolated_node_is_no_finding():
    network = nx.complete_graph(3)
    network.add_node(3)
    result = solved(network)
    assert findings(result) == []
    assert "1 isolated node" in result.graph.notes[0]


def test_a_small_component_is_called_one():
    result = solved(nx.disjoint_union(nx.path_graph(40), nx.path_graph(3)))
    apart = [each for each in findings(result) if each.top_node >= 40]
    assert [each.kind for each in apart] == [Kind.COMPONENT] * 3
    assert "separate component" in headline(result, apart[0].rank)


def test_twin_leaves_are_a_few_nodes_and_not_a_component():
    network = nx.complete_graph(30)
    network.add_edges_from([(0, 30), (0, 31)])
    result = solved(network)
    twins = finding(result, int(np.abs(result.values).argmin()))
    assert (twins.kind, twins.nodes) == (Kind.FEW_NODES, pytest.approx(2))


def test_a_weakly_tied_node_holds_a_vector_alone():
    network = nx.complete_graph(30)
    network.add_edge(0, 30, weight=0.01)
    assert headline(solved(network, operator="laplacian"), 1).endswith("of its mass on node 30")


def test_a_repeated_eigenvalue_is_never_described_by_its_basis():
    result = solved(nx.star_graph(30))
    assert all("depend on the basis" in headline(result, rank) for rank in range(1, 30))
    assert {each.kind for each in findings(result) if 0 < each.rank < 30} <= {Kind.REPEATED}


@given(
    seed=st.integers(0, 999),
    beads=st.text("E23", min_size=2, max_size=5),
    norm=st.sampled_from([1, 2]),
)
def test_masses_are_shares_of_the_norm(seed, beads, norm):
    result = spectrum(load("twolevel", beads=beads, size=12, seed=seed), k=8)
    by_bead = (np.abs(result.vectors) ** norm).reshape(len(beads), 12, -1).sum(axis=1)
    assert mass_by_group(result, norm) == pytest.approx(by_bead / by_bead.sum(axis=0))
    assert all(headline(result, rank).startswith(f"Rank {rank} ") for rank in range(9))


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
