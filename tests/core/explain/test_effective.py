import numpy as np
import pytest

from eigenlens.core import Graph, InputError, load, spectrum
from eigenlens.core.explain import EffectiveModel, groups


def predicted(graph, eps=None, k=100, modes=2):
    return EffectiveModel(graph, modes).predict(spectrum(graph, k, eps))


@pytest.mark.parametrize(
    ("eps", "right_groups", "ipr_error", "verdict"),
    [(0.1, 30, 0.006, "holds"), (0.3, 26, 0.027, "holds"), (1, 9, 0.12, "fails")],
)
def test_senate_figures(senate, eps, right_groups, ipr_error, verdict):
    found = predicted(senate, eps)
    assert found.levels.matrix.shape == (82, 82)
    assert (found.top_group == found.exact_top_group)[41:71].sum() == right_groups
    for name in ("host", "host_mass", "exact_host", "exact_host_mass"):  # as the manual has them
        assert getattr(found, name) is getattr(found, name.replace("host", "top_group"))
    assert np.median(found.ipr_error[1:71]) == pytest.approx(ipr_error, rel=0.03)
    assert found.verdict == verdict
    assert ("too strong" in found.sentence) == (verdict == "fails")


def test_senate_error_falls_as_the_square_of_eps_for_values_and_as_eps_for_ipr(senate):
    found = [predicted(senate, eps, k=70) for eps in (0.1, 0.01, 0.001)]
    ipr = np.array([np.median(each.ipr_error[1:]) for each in found])
    values = np.array([np.abs(each.value_error).max() for each in found])
    assert (ipr[1:] < ipr[:-1] / 8).all()
    assert (values[1:] < values[:-1] / 50).all()


def test_the_more_polarized_congresses_come_first(senate):
    found = predicted(senate, 0.01)
    party = senate.attributes["party"].codes
    edges = senate.within.tocoo()
    congress, same = senate.partition.codes[edges.row], party[edges.row] == party[edges.col]
    within, across = (
        np.bincount(congress[kind], edges.data[kind]) / np.bincount(congress[kind])
        for kind in (same, ~same)
    )
    level = found.levels.level[found.levels.mode == 1]
    assert np.corrcoef(level, (within - across) / (within + across))[0, 1] > 0.9
    assert found.exact_top_group[41:46].tolist() == np.argsort(-level)[:5].tolist()


def test_levels_and_couplings_of_identical_cliques_have_a_closed_form():
    size, eps = 6, 0.5
    cliques = np.kron(np.eye(2), 1 - np.eye(size))
    links = np.kron(1 - np.eye(2), np.eye(size))
    graph = Graph.from_matrix(cliques, links, groups="a" * size + "b" * size)
    levels = EffectiveModel(graph, modes=1).levels(eps)
    degree = size - 1 + eps
    assert levels.level == pytest.approx([(size - 1) / degree] * 2)
    assert levels.coupling == pytest.approx([eps / degree] * 2)
    assert levels.floor == pytest.approx(-1 / degree)


def test_with_every_mode_the_model_is_exact():
    weights = np.random.default_rng(1).random((12, 12))
    found = predicted(Graph.from_matrix(weights + weights.T, groups="abc" * 4), 2, modes=4)
    assert found.values == pytest.approx(found.exact_values)
    assert found.ipr_error.max() < 1e-6
    assert found.overlap == pytest.approx(1)
    assert found.matched_rank.tolist() == list(range(12))


def test_the_verdict_follows_the_coupling():
    graph = load("twolevel")
    assert [predicted(graph, eps).verdict for eps in (0, 1, 30)] == ["holds", "holds", "fails"]
    assert predicted(graph, 1).mode.tolist() == [0] * 5 + [1] * 5


def test_an_eigenspace_cut_short_is_not_blamed_on_the_coupling():
    assert predicted(load("twolevel", count=30, size=20), eps=0, k=10).verdict == "untested"


def test_nor_are_modes_that_the_model_leaves_out():
    graph = load("twolevel", beads="444", size=40, p1=1, p2=0)
    assert "slow modes that the model leaves out" in predicted(graph, 0.01).sentence
    assert predicted(graph, 0.01, modes=4).verdict == "holds"


def test_large_groups_give_what_a_dense_solve_gives(monkeypatch):
    model = EffectiveModel(load("twolevel"))
    dense = model.levels(0.5)
    monkeypatch.setattr(groups, "DENSE_BLOCK", 10)
    assert np.abs(model.levels(0.5).matrix) == pytest.approx(np.abs(dense.matrix), abs=1e-6)


def test_refusals():
    graph = load("twolevel", size=10)
    with pytest.raises(InputError, match="no groups"):
        EffectiveModel(Graph.from_matrix(1 - np.eye(3)))
    with pytest.raises(InputError, match="1,001 groups"):
        EffectiveModel(load("twolevel", count=1001, size=2))
    with pytest.raises(InputError, match="at least one mode"):
        EffectiveModel(graph, 0)
    with pytest.raises(InputError, match="random walk"):
        EffectiveModel(graph).predict(spectrum(graph, operator="adjacency"))
    with pytest.raises(InputError, match="other groups"):
        EffectiveModel(graph).predict(spectrum(load("twolevel", size=12)))
