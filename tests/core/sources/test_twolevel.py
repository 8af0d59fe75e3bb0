import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenlens.core import InputError, load, spectrum
from eigenlens.core.findings import headline, shape


def draws(preset, count=10, eps=1, **settings):
    graphs = (load("twolevel", preset=preset, seed=seed, **settings) for seed in range(count))
    return [spectrum(graph, k=12, eps=eps) for graph in graphs]


def median(results, measure):
    return np.median([measure(result) for result in results], axis=0)


def n_ipr(result):
    return result.graph.n * result.ipr


def top_bead(result):
    return result.group_mass.max(axis=0)


def test_path_of_two_modules():
    results = draws("path", 60)
    assert median(results, n_ipr)[1:5] == pytest.approx(1.5, abs=0.1)
    assert all(4.0 <= value <= 5.4 for value in median(results, n_ipr)[5:10])
    assert median(results, lambda r: r.group_mass[[0, 4], 5:7].sum(axis=0)).min() > 0.97
    assert all(shape(r, rank).sign_follows == "module" for r in results for rank in (5, 6))


@pytest.mark.parametrize(("eps", "mass"), [(0.1, 0.99), (1, 0.87), (3, 0.64), (10, 0.30)])
def test_the_top_bead_loses_its_mass_as_eps_grows(eps, mass):
    masses = median(draws("path", 20, eps), lambda r: top_bead(r)[5:10].mean())
    assert masses == pytest.approx(mass, abs=0.05)


def test_unstructured_graph_of_two_modules():
    results = draws("unstructured", 20)
    assert median(results, lambda r: n_ipr(r)[1:5].mean()) == pytest.approx(2.2, abs=0.3)
    assert median(results, lambda r: n_ipr(r)[5:10].mean()) == pytest.approx(3.5, abs=0.4)


def test_path_of_unstructured_graphs():
    masses = median(draws("random-beads", 60), top_bead)[5:10]
    assert (masses.min(), masses.max()) == pytest.approx((0.5, 0.85), abs=0.04)


@pytest.mark.parametrize(("preset", "ends"), [("EE2E2", {4}), ("22E2E", {0})])
def test_mixed_beads_localize_on_the_modules_an_end_bead_first(preset, ends):
    modules = {bead for bead, kind in enumerate(preset) if kind == "2"}
    hosts = [r.group_mass.argmax(axis=0)[5 : 5 + len(modules)] for r in draws(preset, 20)]
    assert all(set(each) == modules for each in hosts)
    assert sum(each[0] in ends for each in hosts) >= 18


def test_the_controls_are_flat_and_have_no_transition():
    grid = spectrum(load("twolevel", preset="grid"))
    assert grid.graph.edge_count == 19 * 25 + 20 * 24
    assert 1.4 < n_ipr(grid)[1:].min() < n_ipr(grid)[1:].max() < 2.4
    assert grid.transition is None
    random = draws("gnp")
    assert median(random, n_ipr)[1:] == pytest.approx(3, abs=0.3)
    assert {result.transition for result in random} == {None}


def test_identical_beads_are_a_tensor_product_and_do_not_localize():
    results = draws("identical")
    within = results[0].graph.within.toarray()
    assert np.array_equal(within, np.kron(np.eye(5), within[:100, :100]))
    assert median(results, lambda r: n_ipr(r)[5:10].mean()) == pytest.approx(1.5, abs=0.15)
    assert {result.transition for result in results} == {None}


@pytest.mark.parametrize("count", [2, 3, 5, 8, 20])
@pytest.mark.parametrize("eps", [0.001, 0.1, 1])
def test_the_transition_is_at_the_number_of_beads(count, eps):
    for seed in range(2 if count > 5 else 6):
        graph = load("twolevel", count=count, seed=seed)
        assert spectrum(graph, k=count + 10, eps=eps).transition == count


def test_the_transition_needs_no_groups():
    assert spectrum(load(load("twolevel").weights(1))).transition == 5


def test_the_model_of_the_senate_localizes_first_on_its_last_bead():
    result = spectrum(load("twolevel", preset="senate-model"), k=45)
    assert result.transition == 41
    assert result.group_mass[:, 41].argmax() >= 38


@given(
    name=st.sampled_from(["p1", "p2", "e_density", "link_density"]),
    densities=st.tuples(st.floats(0, 1), st.floats(0, 1)),
    seed=st.integers(0, 99),
)
def test_raising_a_density_only_adds_edges(name, densities, seed):
    low, high = (
        load("twolevel", beads="2E3", size=20, seed=seed, **{name: density}).weights()
        for density in sorted(densities)
    )
    assert (high - low).min() >= 0
    assert high.max() == 1


def test_more_or_larger_beads_keep_the_edges_there_were():
    small = load("twolevel", beads="EE", size=30).weights().toarray()
    large = load("twolevel", beads="EEE", size=40).weights().toarray()
    kept = np.r_[:30, 40:70]
    assert np.array_equal(large[np.ix_(kept, kept)], small)


@pytest.mark.parametrize("density", [1e-4, 0.003, 0.3, 0.75, 1])
def test_edges_are_drawn_at_the_density_asked_for(density):
    size = 3000 if density < 0.01 else 300
    graph = load("twolevel", beads="EE", size=size, e_density=density, link_density=density)
    for edges, pairs in ((graph.within.nnz, size * (size - 1)), (graph.between.nnz, size**2)):
        assert edges / 2 == pytest.approx(
            density * pairs, abs=4 * np.sqrt(pairs * density * (1 - density))
        )


@pytest.mark.parametrize(
    ("scaffold", "links"), [("path", 5), ("ring", 6), ("grid", 7), ("unstructured", 15)]
)
def test_scaffolds_join_the_right_number_of_beads(scaffold, links):
    graph = load("twolevel", count=6, size=10, scaffold=scaffold, links="matched")
    assert graph.between.nnz == 2 * links * 10


def test_growing_beads_make_a_cone():
    assert load("twolevel", count=4, growing=True).partition.sizes.tolist() == [25, 50, 75, 100]


@pytest.mark.parametrize(
    ("settings", "blamed"),
    [
        ({"beads": "2x"}, "beads"),
        ({"p1": 1.5}, "p1"),
        ({"size": 1_000_000}, "size"),
        ({"count": 10_000, "size": 1000}, "size"),
        ({"count": 5000, "scaffold": "unstructured"}, "scaffold"),
    ],
)
def test_impossible_settings_are_refused_by_name(settings, blamed):
    with pytest.raises(InputError) as refused:
        load("twolevel", **settings)
    assert refused.value.setting == blamed


def test_a_bead_without_modules_is_not_said_to_lie_on_one():
    result = spectrum(load("twolevel", beads="22E2E"), k=12)
    assert not any("none" in headline(result, rank) for rank in range(13))
