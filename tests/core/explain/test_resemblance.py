import pytest

from eigenlens.core import load, spectrum
from eigenlens.core.explain import fit_twolevel, resemblance


def likeness(graph, k, eps):
    fit = fit_twolevel(graph, eps)
    return resemblance(spectrum(graph, k, eps), spectrum(fit.graph, k, fit.eps))


@pytest.mark.parametrize(("beads", "eps"), [("22222", 0.5), ("2E2E", 1), ("EEEEEE", 2)])
def test_a_fit_resembles_the_models_own_graphs(beads, eps):
    found = likeness(load("twolevel", beads=beads, size=80, seed=41), 30, eps)
    assert found.close and "model resembles" in found.sentence


def test_the_senates_fit_has_its_transition_but_not_its_ipr(senate):
    found = likeness(senate, 100, 0.1)
    assert found.transitions == (41, 41) and found.ipr_factor == pytest.approx(2.7, abs=0.1)
    assert "does not resemble" in found.sentence


def test_the_same_ipr_at_other_eigenvalues_is_no_resemblance():
    found = resemblance(*(spectrum(load("twolevel", p2=p2), 9, 0.1) for p2 in (0.05, 0.3)))
    assert found.ipr_factor < 1.5 and not found.close
