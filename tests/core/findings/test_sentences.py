import re
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import gnp, of_network

from eigenlens.core import InputError, load, spectrum
from eigenlens.core.findings import Cause, findings, headline, mass_by_group, shape
from eigenlens.core.findings.phrases import host_phrase, taking_part
from eigenlens.core.findings.sentences import CAUSE_MEANINGS, description, facts
from eigenlens.core.phrasing import own_name, shared_group


def test_a_split_is_named_with_its_mass_its_attribute_and_its_verdict():
    result = spectrum(load("twolevel"), k=9, eps=0.1)
    host, mass = shape(result, 5).hosts[0]
    assert mass == pytest.approx(result.csl[np.array(result.graph.groups) == host, 5].sum())
    said = f"Rank 5 has {mass:.1%} of its mass on {host} and splits it by module"
    assert headline(result, 5) == f"{said}. Beyond chance."
    assert description(result, shape(result, 5)) == said


def test_noise_on_a_bead_is_called_chance():
    result = spectrum(load("twolevel", preset="random-beads"), k=9, eps=0.1)
    assert all(headline(result, rank).endswith("Chance gives this too.") for rank in range(5, 10))
    said = facts(result.graph, findings(result, [7])[0])["Verdict"]
    assert (
        said.startswith("Chance. ") and "shuffles of the edges, on the 100 nodes around it" in said
    )


def test_a_random_graph_s_vectors_are_spread_out():
    result = spectrum(gnp(1000, 20, 0), k=6)
    assert all("is spread" in headline(result, rank) for rank in range(7))


def test_a_weakly_tied_node_holds_a_vector_alone():
    network = nx.complete_graph(30)
    network.add_edge(0, 30, weight=0.01)
    assert "of its mass on node 30." in headline(
        spectrum(of_network(network), operator="laplacian"), 1
    )


def test_a_repeated_eigenvalue_is_never_described_by_its_basis():
    result = spectrum(of_network(nx.star_graph(30)))
    assert all("most localized basis" in headline(result, rank) for rank in (1, 15, 29))


def test_a_rank_past_the_last_is_refused():
    with pytest.raises(InputError, match="from 0 to 3"):
        headline(spectrum(load("karate"), k=3), 4)


@given(
    seed=st.integers(0, 999),
    beads=st.text("E23", min_size=2, max_size=5),
    norm=st.sampled_from([1, 2]),
)
def test_masses_are_shares_of_the_norm(seed, beads, norm):
    result = spectrum(load("twolevel", beads=beads, size=12, seed=seed), k=8)
    by_bead = (np.abs(result.vectors) ** norm).reshape(len(beads), 12, -1).sum(axis=1)
    assert mass_by_group(result, norm) == pytest.approx(by_bead / by_bead.sum(axis=0))
    for rank in range(9):
        assert description(result, shape(result, rank)).startswith(f"Rank {rank} ")


def test_what_splits_a_host_does_not_name_it_again():
    assert headline(spectrum(load("twolevel", beads="22E2E"), 6), 5).count("module") == 1


def test_a_layer_s_name_is_said_once():
    ties = {"source": list("abab"), "target": list("bcbc"), "layer": [7, 7, 8, 8]}
    graph = load(pd.DataFrame(ties))
    first, last = (graph.labels.index(label) for label in ("a (7)", "c (8)"))
    assert own_name(graph, first) == "a"
    assert [shared_group(graph, nodes) for nodes in ([first], [first, last])] == ["layer 7", None]
    assert [taking_part(ipr) for ipr in (0.9, 0.5)] == ["1 node", "2 nodes"]


def test_a_high_ipr_that_is_not_localized_says_why():
    result = spectrum(load("twolevel"), k=20)
    assert result.ipr[18] > result.ipr[7] and headline(result, 7).endswith("Beyond chance.")
    assert headline(result, 18).endswith("take part, but they do not lie together")
    ring = spectrum(of_network(nx.path_graph(60)), k=3)
    assert "is spread out" in headline(ring, 2) and "together" not in headline(ring, 2)


def test_a_wave_over_the_layers_says_that_it_splits_none(senate):
    result = spectrum(senate, k=5)
    assert result.ipr[4] * senate.n > 10
    assert headline(result, 4).endswith("it only tells one Congress from another")


def test_a_trace_of_a_place_does_not_name_a_rank_that_lives_elsewhere(real_data):
    real_data("graphs/football.gml")
    result = spectrum(load("football"), k=30)
    (pocket,) = findings(result, [10])
    assert not np.isin(pocket.parts[0].place.members, pocket.members).any()
    assert "of its mass on Sun Belt" in headline(result, 10)
    assert "Places" not in facts(result.graph, pocket)
    assert headline(result, 12).startswith("Rank 12 is mostly a part of Mid-American")


def test_a_place_that_is_a_list_of_names_gives_the_headline_only_its_first():
    caves = nx.connected_caveman_graph(2, 9)
    result = spectrum(of_network(nx.relabel_nodes(caves, lambda node: f"Name{node}")), k=5)
    assert re.search(
        r"sets \w+( \d+)? and 8 more against \w+( \d+)? and 8 more$", headline(result, 1)
    )


@pytest.mark.parametrize(
    ("members", "said"),
    [
        (range(100), "100 nodes (all of bead 1)"),
        (range(90), "90 nodes (part of bead 1)"),
        (range(10, 110), "100 nodes (90 of them in bead 1)"),
    ],
)
def test_a_host_is_told_from_the_class_that_names_it(members, said):
    result = spectrum(load("twolevel"), k=5)
    assert host_phrase(result.graph, replace(shape(result, 5), members=np.array(members))) == said


def test_every_cause_is_explained():
    assert CAUSE_MEANINGS.keys() == set(Cause)
