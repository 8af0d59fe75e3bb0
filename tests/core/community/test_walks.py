import numpy as np
import pytest
from awkward_graphs import cycle, disjoint, isolates, random_graph, uneven
from scipy import linalg

from eigenlens.core import Graph, InputError, heat_scores, lazy_walk, load, pagerank_scores
from eigenlens.core.community import walks

WEIGHTS = uneven(random_graph(30, 4) + cycle(30), 1).toarray()
GRAPH, DEGREES = Graph.from_matrix(WEIGHTS), WEIGHTS.sum(axis=1)
SEEDS = [2, 9]
START = np.isin(np.arange(30), SEEDS) * 1.0
STEP = WEIGHTS / DEGREES[:, None]


@pytest.mark.parametrize("room", [30, 200, 10**6])
def test_each_step_is_a_power_of_the_transition_matrix(room, monkeypatch):
    monkeypatch.setattr(walks, "KEPT_ENTRIES", room)
    walk = lazy_walk(GRAPH, SEEDS, laziness=0.5, steps=40)
    assert walk.kept.size <= room
    for step in (0, 1, 13, 40):
        power = np.linalg.matrix_power((0.5 * np.eye(30) + STEP.T) / 1.5, step)
        forward, backward = power @ (START * DEGREES) / (START @ DEGREES), power.T @ START
        assert walk.forward(step) == pytest.approx(forward)
        assert walk.backward(step) == pytest.approx(backward / backward.sum())
        assert walk.distance[step] == pytest.approx(
            abs(forward - DEGREES / DEGREES.sum()).sum() / 2
        )


def test_a_bead_mixes_long_before_the_graph_does():
    walk = lazy_walk(load("twolevel"), [3], eps=0.01, steps=50)
    bead = walk.backward(50)[:100]
    assert bead.std() < 0.02 * bead.mean()
    assert walk.group_mass[50, 0] > 0.95
    assert walk.distance[50] > 0.75


def test_an_isolated_node_is_never_visited():
    walk = lazy_walk(Graph.from_matrix(disjoint(cycle(3), isolates(1))), [0], steps=60)
    assert walk.backward(60) == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0])


def test_pagerank_solves_its_linear_system():
    expected = np.linalg.solve(np.eye(30) - 0.9 * STEP, START)
    assert pagerank_scores(GRAPH, SEEDS, damping=0.9) == pytest.approx(expected / expected.max())


@pytest.mark.parametrize("time", [0.1, 5, 900])
def test_heat_is_the_matrix_exponential(time):
    expected = linalg.expm(time * (STEP - np.eye(30))) @ START
    assert heat_scores(GRAPH, SEEDS, time=time) == pytest.approx(expected / expected.max())


@pytest.mark.parametrize(
    "call",
    [
        lambda: lazy_walk(GRAPH, SEEDS, steps=10**6),
        lambda: lazy_walk(GRAPH, SEEDS, laziness=-1),
        lambda: lazy_walk(GRAPH, SEEDS, steps=5).forward(6),
        lambda: pagerank_scores(GRAPH, SEEDS, damping=1),
        lambda: heat_scores(GRAPH, SEEDS, time=0),
    ],
)
def test_settings_out_of_range_are_refused(call):
    with pytest.raises(InputError):
        call()
