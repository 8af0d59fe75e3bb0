from itertools import pairwise

import numpy as np
import pytest
from awkward_graphs import LARGE, SMALL, awkward, joined_grids, nested, path, product, random_graph
from scipy import sparse

from eigenlens.core import Graph, InputError, accuracy, find_community, load, spectrum
from eigenlens.core.community.inner_places import places_inside
from eigenlens.core.community.levels import ladder
from eigenlens.core.community.measures import resident_ranks
from eigenlens.core.community.region import region_around
from eigenlens.core.community.rounds import LOOSE
from eigenlens.core.neighbours import joined
from eigenlens.core.origins import Features
from eigenlens.core.readers.readings.agreement import agreement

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


def party_of(graph, node):
    layers, parties = graph.layers.codes, graph.attributes["party"].codes
    return np.flatnonzero((layers == layers[node]) & (parties == parties[node]))


def senators(graph, *names):
    """Each is given by a surname and a Congress."""
    ends = [(f"{name.split()[0]},", f"{name.split()[1]} Congress") for name in names]
    return [
        next(i for i, text in enumerate(graph.labels) if text.startswith(a) and text.endswith(b))
        for a, b in ends
    ]


@pytest.mark.parametrize(
    "names",
    [("KENNEDY 96th", "CRANSTON 96th"), ("DOLE 98th", "HELMS 98th"), ("TAFT 79th", "WHERRY 79th")],
)
def test_a_party_that_keeps_little_of_its_weight_is_a_level(senate, names):
    seeds = senators(senate, *names)
    *inner, congress = find_community(senate, seeds).levels
    assert len(congress) > 95
    assert max(accuracy(level, party_of(senate, seeds[0])).f1 for level in inner) >= 0.85


def test_senators_of_opposite_camps_share_no_party(senate):
    for names in (("KENNEDY 96th", "HELMS 96th"), ("KENNEDY 108th", "FRIST 108th")):
        assert len(find_community(senate, senators(senate, *names)).levels) == 1


def voters(positions, items=300):
    """Votes that follow the positions, from -1 to 1, and are coin flips at 0."""
    rng = np.random.default_rng(0)
    leaning = 0.5 + 0.25 * np.outer(positions, rng.choice([-1, 1], items))
    votes = np.where(rng.random(leaning.shape) < leaning, 1, -1).astype(np.int8)
    features = Features([*map(str, range(items))], sparse.csr_array(votes), votes=True)
    return Graph.from_matrix(agreement(votes), features=features)


def inner_places(graph, nodes, seeds):
    return places_inside(region_around(graph, seeds, None, graph.n), None, nodes)


def test_a_camp_takes_in_a_moderate_seed_but_no_opponent():
    graph, chamber = voters([*[1] * 30, -0.25, *[-1] * 30]), np.arange(61)
    (camp,) = inner_places(graph, chamber, [0, 30])
    assert camp.loose and camp.nodes.tolist() == list(range(31))
    assert not inner_places(graph, chamber, [0, 1])[0].loose
    assert not inner_places(graph, chamber, [0, 40])


def test_a_level_that_took_in_a_seed_says_so(senate):
    for names, notes in ((("DOLE 96th", "HEINZ 96th"), (LOOSE,)), (("DOLE 96th", "GARN 96th"), ())):
        party = find_community(senate, senators(senate, *names)).at_level(-2)
        assert party.notes == notes


def test_a_slow_mode_that_the_null_gives_too_is_no_level():
    # On a few items, even coin flips agree in camps.
    graph = voters(np.zeros(80), items=12)
    assert not any(inner_places(graph, np.arange(80), [i]) for i in range(6))


def test_a_patch_of_a_cloud_has_no_inner_level():
    points = np.random.default_rng(0).normal(size=(600, 2))
    graph = Graph.from_matrix(joined(points, 25, len(points)))
    for seed in range(6):
        patch = np.sort(np.argsort(np.linalg.norm(points - points[seed], axis=1))[:30])
        assert not inner_places(graph, patch, [seed])


def test_a_small_circle_in_a_crowd_is_a_level():
    rng = np.random.default_rng(0)
    crowd = np.arange(240) // 60
    chance = np.where(crowd[:, None] == crowd, 0.3, 0.005)
    chance[:10, 10:60], chance[:10, :10] = 0.1, 1
    edges = np.triu(rng.random(chance.shape) < chance, 1)
    graph = Graph.from_matrix(edges + edges.T)
    (circle,) = inner_places(graph, np.arange(60), [2, 7])
    assert circle.nodes.tolist() == list(range(10))
    assert_ladder(find_community(graph, [2, 7]), range(10), range(60))


def test_a_cut_follows_the_ladder(senate):
    found = find_community(senate, senators(senate, "CORZINE 108th", "LIEBERMAN 108th"))
    assert len(found.members) == 100
    assert np.isin(found.sweep.cut(48), party_of(senate, found.seeds[0])).sum() >= 47


@pytest.mark.parametrize(
    ("sizes", "degrees"), [((25, 100, 500), (14, 6, 2)), ((100, 1600, 4800), (12, 6, 1))]
)
def test_scores_and_cuts_follow_the_ladder_at_every_level(sizes, degrees):
    found = find_community(Graph.from_matrix(nested(sizes, degrees)), [3, 17])
    assert len(found.levels) == 2
    for shown in map(found.at_level, range(2)):
        assert np.flatnonzero(shown.scores >= 0.5).tolist() == shown.members.tolist()
        assert shown.sweep.members.tolist() == shown.members.tolist()
        for level in found.levels:
            assert shown.sweep.cut(len(level)).tolist() == level.tolist()
            assert shown.scores[level].min() > np.delete(shown.scores, level).max()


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


def test_a_middle_level_is_found_on_the_way_up():
    # From the smallest block, the largest is a better level than the one between them.
    found = find_community(Graph.from_matrix(nested((15, 60, 240, 960), (10, 5, 2.5, 0.1))), [3, 7])
    assert accuracy(found.levels[1], np.arange(60)).f1 >= 0.9


def test_a_middle_level_is_found_on_the_way_down():
    # Inside the largest block, the smallest is a better level than the one between them.
    graph = Graph.from_matrix(nested((20, 80, 320, 1280), (16, 3, 2, 0.3)))
    region = region_around(graph, [3, 7], None, graph.n)
    found = ladder(graph, None, region, region.holding(np.arange(320)))
    assert_ladder(found, range(20), range(80), range(320))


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
