"""The lattices, and their known transitions."""

import numpy as np
import pytest
from scipy import optimize

import eigenlens as el
from eigenlens.core import sweep


def test_the_ring_is_aubry_and_andre_s():
    ring = el.load("anderson", preset="quasiperiodic")
    np.testing.assert_allclose(
        ring.within.diagonal(), np.cos(2 * np.pi * 377 / 610 * np.arange(610) + 0.3), atol=1e-12
    )
    assert ring.edge_count == 610 and ring.between[0, 609] == 1


@pytest.mark.parametrize(("lattice", "dimensions"), [("square", 2), ("cube", 3)])
def test_a_lattice_has_the_waves_of_a_torus_and_a_place_for_each_site(lattice, dimensions):
    graph = el.load("anderson", lattice=lattice, size=5)
    waves = sum(np.meshgrid(*[2 * np.cos(2 * np.pi * np.arange(5) / 5)] * dimensions))
    found = np.linalg.eigvalsh(graph.between.toarray())
    np.testing.assert_allclose(found, np.sort(waves.ravel()), atol=1e-12)
    assert len(np.unique(graph.coordinates, axis=0)) == graph.n
    assert np.abs(graph.within.diagonal()).max() <= 0.5


def test_too_large_a_cube_is_refused():
    with pytest.raises(el.InputError, match="nodes; the limit"):
        el.load("anderson", size=200)


def test_the_ring_s_transition_is_at_one_half():
    """There the IPR lies midway, in its logarithm, between staying level and falling as 1/n."""
    small, large = (el.load("anderson", lattice="quasiperiodic", size=n) for n in (144, 610))

    def exponent(eps):
        before, after = (np.nanmedian(el.scan(ring, eps).ipr) for ring in (small, large))
        return np.log(before / after) / np.log(610 / 144)

    assert exponent(0.45) < 0.1 and exponent(0.55) > 0.9
    assert optimize.brentq(lambda eps: exponent(eps) - 0.5, 0.45, 0.55, xtol=1e-3) == pytest.approx(
        0.5, 0.02
    )


@pytest.mark.parametrize("eps", [0.2, 0.4])
def test_the_ring_s_vectors_decay_at_the_known_rate(eps):
    ring = el.load("anderson", preset="quasiperiodic")
    lengths = [el.decay(ring, vector).length for vector in el.spectrum(ring, 40, eps).vectors.T]
    assert np.median(lengths) == pytest.approx(1 / np.log(0.5 / eps), rel=0.1)


def test_spread_vectors_have_no_decay_length():
    for graph, eps in (
        (el.load("anderson", preset="quasiperiodic"), 0.6),
        (el.load("anderson"), 0.3),
    ):
        vectors = el.spectrum(graph, 30, eps, near=0).vectors
        assert [el.decay(graph, vector).length for vector in vectors.T] == [None] * 31


def test_the_spacing_ratio_has_a_closed_form_and_two_limits():
    doubling = el.Graph.from_matrix(np.diag(-(1.5 ** np.arange(20))), signed=True)
    assert el.spacing_ratio(doubling) == pytest.approx(1 / 1.5)
    cubes = [el.load("anderson", size=8, seed=seed) for seed in range(8)]
    ratios = [np.mean([el.spacing_ratio(cube, eps) for cube in cubes]) for eps in (0.005, 0.15)]
    assert ratios == pytest.approx([0.386, 0.531], abs=0.02)
    with pytest.raises(el.InputError, match="distinct eigenvalues"):
        el.spacing_ratio(el.Graph.from_matrix(1 - np.eye(30)))
    with pytest.raises(el.InputError, match="the limit is 5,000"):
        el.spacing_ratio(el.load("anderson", size=18))


def crossing_of(lattice, couplings, sizes, replicates):
    vary = {"eps": couplings, "size": sizes}
    plan = sweep.plan_sweep(
        "anderson", vary, {"lattice": lattice}, replicates=replicates, k=1, spacing=True
    )
    rows = sorted(sweep.run_sweep(plan), key=lambda row: row.point)
    assert sweep.read_table(sweep.table_bytes(plan, rows)) == (plan, rows)
    return sweep.critical_coupling(plan, sweep.summarize(plan, rows, "spacing"))


def test_a_chain_s_curves_do_not_cross():
    assert crossing_of("chain", np.geomspace(0.1, 10, 7), [50, 200], 4) is None


@pytest.mark.parametrize(
    ("power", "crossing", "found"), [(0.6, 0.05, True), (0, 0.05, False), (0.6, 0.3, False)]
)
def test_a_crossing_is_reported_only_where_curves_of_known_shape_have_one(power, crossing, found):
    eps, size = np.geomspace(0.02, 0.125, 9), np.array([5, 7, 10])
    plan = sweep.plan_sweep("anderson", {"eps": eps, "size": size.tolist()}, spacing=True)
    mean = 0.531 - 0.145 * np.exp(-((eps[:, None] / crossing) ** (0.6 * size**power)))
    mean += np.random.default_rng(0).normal(0, 0.001, mean.shape)
    result = sweep.critical_coupling(plan, sweep.Summary(mean, *[np.ones_like(mean)] * 4))
    assert result.eps == pytest.approx(crossing, 0.05) if found else result is None
