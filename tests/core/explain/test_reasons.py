from dataclasses import replace

import numpy as np
import pytest
from planted import anonymous, attachment, gnp, permuted_within_groups, planted

from eigenlens.core import Graph, load, spectrum
from eigenlens.core.explain import EffectiveModel, why, with_groups
from eigenlens.core.explain.reasons import reason_for
from eigenlens.core.findings import Cause, findings, shape


def reasons(result, ranks):
    """As `why` gives them, with the nulls and the model shared."""
    model = EffectiveModel(with_groups(result.graph, known=result)).predict(result)
    found = {each.rank: each for each in findings(result, ranks)}
    return [reason_for(result, found.get(rank) or shape(result, rank), model) for rank in ranks]


def words(reason):
    return " ".join([reason.headline, *reason.facts.values()])


def test_the_senates_splits_stay_or_mix_as_their_exact_vectors_do(senate):
    result = spectrum(senate, 70)
    first, *rest = said = reasons(result, range(41, 71))
    assert first.headline == why(result, 41).headline
    assert first.headline.startswith("Rank 41 cannot spread: the 108th Congress's split is 0.11 ab")
    assert first.mixing.level == pytest.approx(0.56, abs=0.005)
    assert {"stays", "mixes"} <= {each.kind for each in rest}
    for each in said:
        most, second = np.sort(result.group_mass[:, each.rank])[:-3:-1]
        assert "cannot spread" not in words(each) or most >= 0.9
        assert "the two mix" not in words(each) or second >= 0.1


@pytest.mark.parametrize(("eps", "kind"), [(0.1, "stays"), (1, "mixes")])
def test_gap_and_coupling_have_a_closed_form_on_two_beads_among_others(eps, kind):
    """Beads of two cliques, tied by `across`. The first two are joined node to node."""
    half, across = 12, (0.1, 0.16, 0.3, 0.4, 0.5, 0.6)
    beads = [np.kron([[1, a], [a, 1]], np.ones((half, half))) - np.eye(2 * half) for a in across]
    within = np.zeros((len(beads) * 2 * half,) * 2)
    for at, bead in zip(range(0, len(within), 2 * half), beads, strict=True):
        within[at : at + 2 * half, at : at + 2 * half] = bead
    joined = np.zeros((len(beads),) * 2)
    joined[0, 1] = joined[1, 0] = 1
    groups = np.repeat(list("abcdef"), 2 * half)
    graph = Graph.from_matrix(within, np.kron(joined, np.eye(2 * half)), groups=groups)
    result = spectrum(graph, 12, eps)
    split = np.repeat([1, -1, 0], [half, half, graph.n - 2 * half])
    reason = why(result, int(result.overlaps(split[:, None]).argmax()))
    degree = half - 1 + half * np.array(across[:2]) + eps
    level = (half - 1 - half * np.array(across[:2])) / degree
    assert (reason.kind, reason.mixing.group, reason.mixing.neighbour) == (kind, "a", "b")
    assert reason.mixing.gap == pytest.approx(level[0] - level[1])
    assert reason.mixing.coupling == pytest.approx(eps / np.sqrt(degree.prod()))


def test_the_senate_without_parties_is_noise_though_the_model_reproduces_it(senate):
    result = spectrum(permuted_within_groups(senate, 3), 50)
    for each in reasons(result, range(41, 51)):
        assert each.kind == "chance" and "noise" in each.headline and each.mixing is None
    assert "weak coupling" in why(result, 45).headline
    prediction = EffectiveModel(result.graph).predict(result)
    assert prediction.verdict == "holds" and "none is localized beyond" in prediction.sentence


@pytest.mark.parametrize(
    ("graph", "eps", "ranks"),
    [
        (lambda: load("twolevel"), 1, range(10, 21)),
        (lambda: load("twolevel"), 10, [0, 1, 2, *range(5, 21)]),
        (lambda: load("twolevel", beads="EEEEE", seed=8), 1, range(5, 21)),
        (lambda: gnp(600, 6, 2), None, range(21)),
    ],
    ids=["past the splits", "strong coupling", "EEEEE", "G(n, p)"],
)
def test_nothing_is_explained_where_there_is_nothing(graph, eps, ranks):
    for each in reasons(spectrum(graph(), 20, eps), ranks):
        assert each.kind in ("spread", "chance") and "cannot spread" not in words(each)


def test_the_end_beads_keep_a_split_under_strong_coupling_but_it_is_not_said_to_stay():
    for each in reasons(spectrum(load("twolevel"), 20, 10), [3, 4]):
        assert each.finding.sign_follows == "module" and "cannot spread" not in words(each)


def test_weak_coupling_is_not_blamed_for_a_hub():
    hub = why(spectrum(attachment(600, 2, 1), 5, operator="adjacency"), 2)
    assert hub.kind == "chance" and "degrees" in hub.headline and "coupling" not in words(hub)


def test_a_graph_without_groups_gets_the_same_figures():
    graph = load("twolevel")
    named, found = (why(spectrum(g, 12), 5).mixing for g in (graph, anonymous(graph, 1)[0]))
    assert found.group.startswith("cluster")
    assert (found.gap, found.coupling) == pytest.approx((named.gap, named.coupling))


def test_other_causes_and_operators_give_the_findings_facts():
    pocket = why(spectrum(planted("pocket", 600, 10, 30, 1)[0], 5), 1)
    assert pocket.kind == "cause" and "pocket" in pocket.headline
    assert f"{pocket.finding.conductance:.1%}" in pocket.facts["Why"]
    split = why(spectrum(load("twolevel"), 10, 0.1, operator="adjacency"), 5)
    assert split.kind == "cause" and split.mixing is None and "two sides" in split.facts["Why"]
    assert "separate component" in why(spectrum(load("twolevel"), 10, 0), 1).headline


def test_a_mixture_inside_one_group_is_not_explained_as_that_group_s_split():
    result = spectrum(load("twolevel"), 10, 0.1)
    (split,), model = findings(result, [5]), EffectiveModel(result.graph).predict(result)
    assert reason_for(result, split, model).kind == "stays"
    assert reason_for(result, replace(split, cause=Cause.MIXTURE), model).kind == "cause"
