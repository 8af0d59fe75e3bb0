import shutil

import numpy as np
import pytest

from eigenlens.core import InputError, load, spectrum
from eigenlens.core.community.conductance import sweep_cut
from eigenlens.core.findings import mass_by_group, shape
from eigenlens.core.findings.fiedler import compare_with_group
from eigenlens.core.sources import voteview
from eigenlens.core.sources.files import cache_folder


def mass(result, rank, congress, norm=2):
    return 100 * mass_by_group(result, norm)[congress - 70, rank]


@pytest.mark.parametrize(
    ("coupling", "ipr", "on_108", "on_106", "square", "difference"),
    [
        ("all", (0.0051, 0.0113), (99.93, 92.7), (97.7, 73.6), (0.704, 0.423), 2.98e-3),
        ("adjacent", (0.0015, 0.0113), (99.97, 97.6), (99.7, 92.9), (0.706, 0.424), 2.2e-4),
    ],
)
def test_the_published_figures(senate, coupling, ipr, on_108, on_106, square, difference):
    result = spectrum(load("senate", coupling=coupling))
    assert (result.graph.n, result.eps, result.transition) == (4197, 0.1, 41)
    assert result.graph.notes == ("734 senator ids; 19,829 of 22,885 roll calls.",)
    assert result.ipr[40:42] == pytest.approx(ipr, abs=5e-5)
    assert mass(result, 41, 108) == pytest.approx(on_108[0], abs=0.005)
    assert mass(result, 41, 108, 1) == pytest.approx(on_108[1], abs=0.05)
    assert (mass(result, 43, 106), mass(result, 43, 106, 1)) == pytest.approx(on_106, abs=0.05)
    assert 100 * result.square_spectrum[[41, 43]] == pytest.approx(square, abs=5e-4)
    compared = compare_with_group(result, 41)
    assert compared.largest_difference == pytest.approx(difference, rel=0.025)
    assert (compared.group, compared.same_side) == ("108th Congress", 100)


def test_the_sweep_cut_of_rank_41_matches_party_for_99_senators(senate):
    result = spectrum(senate)
    nodes = senate.partition.members(108 - 70)
    cut = sweep_cut(senate.within[nodes][:, nodes], result.vectors[nodes, 41]).members
    party = senate.attributes["party"]
    agreed = (party.codes[nodes] == party.names.index("Republican")) == np.isin(range(100), cut)
    assert max(agreed.sum(), 100 - agreed.sum()) == 99
    assert shape(result, 45).hosts[0][0] == "110th Congress"
    assert shape(result, 91).top_mass > 0.6


@pytest.mark.parametrize(("eps", "share"), [(0.01, 100), (1, 81), (10, 6)])
def test_rank_41_leaks_as_eps_grows(senate, eps, share):
    assert mass(spectrum(senate, k=41, eps=eps), 41, 108) == pytest.approx(share, abs=0.5)


@pytest.mark.parametrize(
    ("first", "last"), [(1, 2), (1, 12), (30, 45), (60, 80), (107, 108), (100, 110), (109, 118)]
)
def test_the_transition_is_at_the_number_of_congresses(real_data, first, last):
    real_data("senate/sen01kh.ord", "senate/S118_votes.csv")
    assert spectrum(load("senate", first=first, last=last)).transition == last - first + 1


def test_the_ice_cream_cone(real_data):
    real_data("senate/sen01kh.ord")
    result = spectrum(load("senate", preset="cone"), k=120)
    assert (result.graph.n, result.transition) == (8975, 110)


def test_a_minimum_of_votes_drops_the_senator_who_cast_two(senate):
    lone = senate.ids[shape(spectrum(senate), 91).top_node]
    assert lone in load("senate", min_votes=2).ids
    assert lone not in load("senate", min_votes=3).ids
    with pytest.raises(InputError, match="without senators"):
        load("senate", min_votes=5000)


def test_the_two_file_formats_give_one_graph(real_data, tmp_path, monkeypatch):
    from_csv = load("senate", first=110, last=110) if real_data("senate/S110_votes.csv") else None
    (tmp_path / "senate").mkdir()
    shutil.copy(real_data("senate/sen110kh.ord") / "senate/sen110kh.ord", tmp_path / "senate")
    monkeypatch.setenv("EIGENLENS_DATA", str(tmp_path))
    assert spectrum(load("senate", first=110, last=110)).values == pytest.approx(
        spectrum(from_csv).values
    )


@pytest.mark.parametrize("damage", [b"", b"PK\x03\x04 torn", b"\x93NUMPY", "half", "flipped"])
def test_a_damaged_cache_is_rebuilt(senate, damage, tmp_path, monkeypatch):
    monkeypatch.setenv("EIGENLENS_CACHE", str(tmp_path))
    (paths,) = voteview.files_of(range(70, 71))
    votes = voteview.roll_calls(paths).votes
    (cached,) = (cache_folder() / "derived").iterdir()
    whole = cached.read_bytes()
    half = len(whole) // 2
    damaged = {"half": whole[:half], "flipped": whole[:half] + b"\xff" * 9 + whole[half + 9 :]}
    cached.write_bytes(damaged.get(damage, damage))
    assert np.array_equal(voteview.roll_calls(paths).votes, votes)
    assert np.array_equal(np.load(cached)["votes"], votes)


def test_a_cache_that_cannot_be_written_only_costs_time(senate, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("EIGENLENS_CACHE", str(tmp_path / "file"))
    assert load("senate", first=108, last=108).n == 100
