from itertools import pairwise

import numpy as np
import pytest
from awkward_graphs import LARGE, SMALL, awkward, joined_grids, nested, path, product, random_graph

from eigenlens.core import Graph, InputError, accuracy, find_community, load, spectrum
from eigenlens.core.community.measures import resident_ranks

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def assert_ladder(found, *truths):
    assert len(found.levels) == len(truths)
    for level, truth in zip(found.levels, truths, strict=True):
        assert accuracy(level, np.asarray(truth)).f1 >= 0.9


def test_the_ladder_holds_party_and_congress(real_data):
    real_data("senate/S108_votes.csv")
    graph = load("senate")
    found = find_community(graph, ["1366-108", "4812-108"])
    byrd, party = graph.node("1366-108"), graph.attributes["party"].codes
    congress = graph.partition.members(graph.partition.codes[byrd])
    assert_ladder(found, congress[party[congress] == party[byrd]], congress)
    assert 41 in resident_ranks(spectrum(graph, 45).vectors, found.levels[0])[0]


@pytest.mark.parametrize("draw", range(3))
@pytest.mark.parametrize("seeds", [[3, 17], [160], [255, 290]])
def test_the_ladder_holds_module_and_bead_but_no_run_of_beads(seeds, draw):
    module, bead = (np.arange(size) + seeds[0] // size * size for size in (50, 100))
    assert_ladder(find_community(load("twolevel", seed=draw), seeds), module, bead)


@pytest.mark.parametrize(
    ("sizes", "degrees"),
    [
        ((25, 100, 500), (14, 6, 2)),
        ((40, 320, 1920), (16, 8, 2)),
        ((500, 2000, 16_000), (12, 3, 1)),
        ((30, 120, 480, 1920), (20, 8, 3, 0.7)),
    ],
)
def test_the_ladder_holds_every_level_of_nested_blocks(sizes, degrees):
    found = find_community(Graph.from_matrix(nested(sizes, degrees)), [3, 17])
    assert_ladder(found, *map(np.arange, sizes[:-1]))


@pytest.mark.parametrize(
    "weights",
    [
        nested((50, 200), (20, 4)),
        nested((100, 1000), (10, 3)),
        *(random_graph(500, degree) for degree in (2, 4, 10, 60)),
        product(path(25), path(20)),
        path(300),
        joined_grids(8, 6),
        load("lfr").weights(),
        load("twolevel", preset="random-beads").weights(),
    ],
)
def test_no_ladder_is_invented(weights):
    graph = Graph.from_matrix(weights)
    for seed in np.flatnonzero(graph.degrees() > 1)[:160:40]:
        assert len(find_community(graph, [seed]).levels) == 1


@pytest.mark.parametrize("method", ["auto", "talk"])
@pytest.mark.parametrize("name", [*SMALL, *LARGE])
def test_levels_are_nested_and_firmness_is_a_share_on_awkward_graphs(name, method):
    graph = awkward(name)
    found = find_community(graph, np.flatnonzero(graph.degrees())[:2], method=method, reseeds=1)
    assert found.levels[found.level].tolist() == found.members.tolist()
    assert all(set(inner) < set(outer) for inner, outer in pairwise(found.levels))
    for at, nodes in enumerate(found.levels):
        level = found.at_level(at)
        assert level.members.tolist() == nodes.tolist()
        assert (level.firmness[found.seeds] == 1).all()
        assert 0 <= level.firmness.min() <= level.firmness.max() <= 1


def test_a_level_that_is_not_there_is_refused():
    found = find_community(load("twolevel"), [3])
    assert found.at_level(-1).level == 1
    with pytest.raises(InputError, match="no level 2"):
        found.at_level(2)
