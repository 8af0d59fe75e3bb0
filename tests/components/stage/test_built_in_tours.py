"""Each scene of the supplied tours says something. Here it is held to its own frame."""

import re
from dataclasses import dataclass

import numpy as np
import pytest

from eigenlens.components.figures.gallery import gallery_ranks
from eigenlens.components.page.frames import Board
from eigenlens.components.results.chosen_community import ChosenCommunity
from eigenlens.components.results.embeddings import embedding_of
from eigenlens.components.results.judgement import judge
from eigenlens.components.stage.tours import built_in_tours
from eigenlens.components.storage import Storage
from eigenlens.components.views import community_walks, explain, lens_for
from eigenlens.components.views.view import Pace
from eigenlens.core import decay, embed, scan
from eigenlens.core.community.candidates import WALKS
from eigenlens.core.embedding.clusters import agreements
from eigenlens.core.findings import shape
from eigenlens.core.findings.fiedler import compare_with_group

STORAGE = Storage()  # shared, so that each graph is solved and judged once
SCENES = {scene.title: scene for tour in built_in_tours().values() for scene in tour.scenes}
NEEDS = {
    "senate": "senate/sen01kh.ord",
    "migration": "migration/adj.npz",
    "football": "graphs/football.gml",
    "dolphins": "graphs/dolphins.gml",
}
CLAIMS = {}


def claim(title):
    return lambda check: CLAIMS.setdefault(title, check)


@dataclass
class Shown:
    """A scene as the audience sees it, maybe with some settings changed."""

    lens: object

    @classmethod
    def of(cls, title, **changed):
        query = SCENES[title].query() | {name: str(value) for name, value in changed.items()}
        return cls(lens_for(query, STORAGE))

    @property
    def caption(self):
        return Board(self.lens).texts()["caption"]

    def figure(self, panel):
        return Board(self.lens).drawn(list(Pace)[:2])[panel]["figure"]

    def words(self, panel):
        traces = self.figure(panel)["data"]
        return [text.strip("◂▸ ") for trace in traces for text in trace.get("text", ())]

    def values(self, panel):
        """What a plot draws for each node or rank."""
        traces = [trace for trace in self.figure(panel)["data"] if "customdata" in trace]
        drawn = {
            k: y for each in traces for k, y in zip(each["customdata"], each["y"], strict=True)
        }
        return np.array([drawn[key] for key in sorted(drawn)])

    @property
    def n_ipr(self):
        return self.lens.graph.n * self.lens.spectrum.ipr

    @property
    def hosts(self):
        """For each rank or mode, the name of its heaviest group."""
        return np.array(self.lens.graph.partition.names)[self.lens.basis.group_mass.argmax(axis=0)]

    @property
    def masses(self):
        return self.lens.basis.group_mass.max(axis=0)

    def ranks(self, *verdicts):
        return [found.rank for found in judge(self.lens).found if found.verdict in verdicts]

    def level_share(self, rank):
        """How much of a vector is in the means of its groups."""
        groups = self.lens.graph.partition
        return np.sum((groups.indicator @ self.lens.basis.vectors[:, rank]) ** 2 / groups.sizes)

    def splits_by(self, rank):
        return shape(self.lens.basis, rank).sign_follows

    @property
    def search(self):
        return ChosenCommunity(self.lens)

    @property
    def least_conductance_at(self):
        return self.search.round.sweep.conductance.argmin() + 1

    def separation(self, panel):
        """How often a true member is drawn higher than an outsider."""
        scores = self.values(panel)
        inside = np.isin(np.arange(len(scores)), self.search.truth)
        return np.mean(scores[inside, None] > scores[~inside])


@pytest.mark.parametrize("title", SCENES)
def test_a_scene_s_claim_holds(title, real_data):
    if needed := NEEDS.get(SCENES[title].settings.get("source")):
        real_data(needed)
    shown = Shown.of(title)
    assert Board(shown.lens).warning() == ""
    assert not set("{}?") & set(shown.caption)
    assert "eps" not in shown.caption.split()
    CLAIMS[title](shown)


def test_every_claim_has_its_scene():
    assert len(SCENES) == sum(len(tour.scenes) for tour in built_in_tours().values())
    assert CLAIMS.keys() == SCENES.keys()


@claim("A grid does not localize")
def _(shown):
    assert (shown.values("ipr") * shown.lens.graph.n).max() < 3
    assert not judge(shown.lens).found


@claim("Nor does a random graph")
def _(shown):
    assert np.median(shown.values("ipr")[1:]) * shown.lens.graph.n == pytest.approx(3, rel=0.05)
    assert not judge(shown.lens).found


@claim("Beads on a path")
def _(shown):
    assert all(shown.level_share(rank) > 0.95 for rank in range(1, 5))
    assert shown.caption.startswith("Take 5 beads")


@claim("The transition")
def _(shown):
    judge(shown.lens)
    assert "transition at 5" in shown.words("ipr")
    assert shown.ranks("real") == [5, 6, 7, 8, 9]
    assert len(set(shown.hosts[5:10])) == 5
    assert {shown.splits_by(rank) for rank in range(5, 10)} == {"module"}


@claim("All the first ranks")
def _(shown):
    tiles = gallery_ranks(shown.lens.spectrum, shown.lens.rank)
    assert tiles[:9] == [*range(1, 10)]
    assert set(shown.hosts[5:7]) == {"bead 1", "bead 5"}
    assert tiles[9:]
    assert not set(tiles[9:]) & set(shown.ranks("real", "fragile"))


@claim("Turning up the coupling")
def _(shown):
    masses = [Shown.of("Turning up the coupling", eps=eps).masses[5] for eps in (0.1, 1, 3, 10)]
    assert masses == sorted(masses, reverse=True)
    assert masses[-1] < 0.5 < 0.99 < masses[0]


@claim("No path, weaker localization")
def _(shown):
    path = Shown.of("The transition")
    assert np.median(shown.n_ipr[5:10]) < 0.7 * np.median(path.n_ipr[5:10])
    assert 0 < np.sum(shown.masses[5:10] > 0.7) < 5


@claim("Noise localizes too")
def _(shown):
    assert np.median(shown.n_ipr[5:10]) > Shown.of("The transition").n_ipr[5:10].max()
    assert shown.lens.rank in shown.ranks("chance")
    assert not shown.ranks("real", "fragile")


@claim("Two structured beads")
def _(shown):
    assert shown.ranks("real", "fragile") == shown.ranks("real") == [5, 6]
    assert set(shown.hosts[5:7]) == {"bead 3", "bead 5"}


@claim("Three structured beads")
def _(shown):
    assert shown.ranks("real", "fragile") == shown.ranks("real") == [5, 6, 7]
    assert set(shown.hosts[5:8]) == {"bead 1", "bead 2", "bead 4"}
    highest = np.argsort(-shown.values("ipr"))[:6]
    assert set(shown.hosts[highest]) <= {"bead 3", "bead 5"}
    assert highest.min() > 7
    beads = [place for place in judge(shown.lens).found.places if place.parent is None]
    assert [(len(place.members), place.verdict) for place in beads] == [(100, "real")] * 5


@claim("Identical beads do not localize")
def _(shown):
    assert shown.lens.graph.n * np.sum(shown.values("pinned-vector") ** 4) < 2
    assert shown.n_ipr[5:10].max() < 2
    assert len(set(shown.hosts[5:10])) == 5
    assert shown.masses[5:10].min() > 0.99
    assert shown.splits_by(5) == "module"


@claim("Why: levels further apart than the coupling")
def _(shown):
    strong = Shown.of("Why: levels further apart than the coupling", eps=5, rank=7)
    for each in (shown, strong):
        judge(each.lens)
    assert "cannot spread" in explain.headline(shown.lens)
    # The text gives bead 1's level once, and it is the one in the diagram.
    text = Board(shown.lens).drawn(list(Pace)[:2])["why"]["html"]
    (level,) = re.findall(r"\b0\.6\d*", text)
    dots = next(trace for trace in shown.figure("levels")["data"] if "customdata" in trace)
    assert float(level) == pytest.approx(dots["y"][0], abs=0.001)
    assert "cannot spread" not in explain.headline(strong.lens)
    assert strong.masses[7] < 0.6 < 0.99 < shown.masses[5]


@claim("Beads as sites: Anderson's chain")
def _(shown):
    graph, vectors = shown.lens.graph, shown.lens.spectrum.vectors
    assert all(0 < decay(graph, vector).length < 5 for vector in vectors.T)
    length = shown.caption.removesuffix(".").partition("has a decay length of ")[2]
    assert f"length {length}," in shown.figure("decay")["layout"]["meta"]["note"]
    assert "has no decay length" in Shown.of("Beads as sites: Anderson's chain", eps=100).caption


@claim("A sharp transition")
def _(shown):
    below, above = (scan(shown.lens.graph, eps).ipr for eps in (0.45, 0.55))
    assert np.nanmin(below) > 0.05 > np.nanmax(above)


@claim("The eigenvalues can tell")
def _(shown):
    ratios = (Shown.of("The eigenvalues can tell", eps=eps).caption[-6:-1] for eps in (0.01, 0.2))
    assert shown.caption[-6:-1] in shown.figure("spacing")["layout"]["meta"]["note"]
    assert list(map(float, ratios)) == pytest.approx([0.386, 0.531], abs=0.03)


@claim("Eighty years of roll calls")
def _(shown):
    signs = np.sign(shown.lens.graph.partition.indicator @ shown.lens.vector)
    assert np.count_nonzero(np.diff(signs)) == 1
    assert shown.level_share(1) > 0.95


@claim("A transition deep in the spectrum")
def _(shown):
    judge(shown.lens)
    assert "transition at 41" in shown.words("ipr")
    assert len(shown.lens.graph.partition.names) == 41
    assert shown.n_ipr[41] > 2 * shown.n_ipr[40]
    assert set(range(41, 72)) <= set(shown.ranks("real", "fragile"))


@claim("The eigenvectors")
def _(shown):
    tiles = gallery_ranks(shown.lens.spectrum, shown.lens.rank)
    assert all(shown.level_share(rank) > 0.9 for rank in tiles if rank < 41)
    assert set(range(41, 46)) <= set(tiles)
    assert shown.masses[41:46].min() > 0.85
    assert {shown.splits_by(rank) for rank in range(41, 46)} == {"party"}


@claim("Leverage and entries")
def _(shown):
    counts = shown.figure("histogram")["data"][0]
    assert abs(counts["x"][counts["y"].argmax()]) < counts["width"]
    assert counts["y"].max() > 0.95 * shown.lens.graph.n
    assert shown.words("csl") == [shown.hosts[41]]


@claim("Little variance, much meaning")
def _(shown):
    assert shown.lens.spectrum.square_spectrum[41] < 0.01
    assert f"holds {shown.words('square')[0].removeprefix('rank 41: ')} of" in shown.caption
    difference = compare_with_group(shown.lens.spectrum, 41).largest_difference
    assert difference < 0.01
    assert f"{difference:.2g}" in shown.caption
    assert f"{difference:.2g}" in shown.figure("fiedler")["layout"]["meta"]["note"]


@claim("Polarized Congresses come first")
def _(shown):
    found, graph = judge(shown.lens), shown.lens.graph
    dots = next(trace for trace in shown.figure("levels")["data"] if "customdata" in trace)
    highest = np.array(graph.partition.names)[dots["x"][np.argsort(-dots["y"])[:3]]]
    assert set(highest) == set(shown.hosts[41:44])
    assert all(found.of(r).evidence.null < found.of(r).evidence.observed / 2 for r in range(41, 46))
    party, within = graph.attributes["party"].codes, graph.within.toarray()
    apart = []
    for code in dots["x"]:
        nodes = graph.partition.members(code)
        weights, same = within[np.ix_(nodes, nodes)], party[nodes, None] == party[nodes]
        apart.append(weights[same].mean() - weights[~same].mean())
    assert np.corrcoef(apart, dots["y"])[0, 1] > 0.9


@claim("Two parties, and a third camp")
def _(shown):
    threads = {each.name: each.places for each in judge(shown.lens).found.places.timeline}
    layers = {name: {place.layer for place in places} for name, places in threads.items()}
    assert min(len(layers["Democrats"]), len(layers["Republicans"])) > 41 / 2
    sixties = {*range(17, 22)}  # the 87th to the 91st Congress
    assert not sixties & layers["Democrats"]
    assert all(len(sixties & layers[f"{side}ern Democrats"]) >= 4 for side in ("North", "South"))
    assert shown.lens.place in threads["Southern Democrats"] and shown.lens.place.distinct
    assert {"Democrats", "Republicans", "Southern Democrats"} <= set(shown.words("places"))


@claim("Stronger coupling blurs it")
def _(shown):
    weak = Shown(Board(shown.lens).pinned)
    assert (weak.lens.eps, weak.hosts[41]) == (0.1, shown.hosts[41])
    assert shown.masses[41] < 0.9 < weak.masses[41]
    assert shown.values("vector") @ shown.values("pinned-vector") > 0.8


@claim("The ice cream cone")
def _(shown):
    sizes = shown.lens.graph.partition.sizes
    assert sizes[-10:].min() > 2 * sizes[:10].max()
    assert shown.caption.endswith("With 110 Congresses, the transition moves to rank 110.")
    assert "transition at 110?" in shown.words("ipr")  # until the verdicts are in


@claim("Migration between counties")
def _(shown):
    assert shown.lens.spectrum.transition is None
    assert shown.masses[1:4].max() < 0.2
    early, middle, late = map(np.median, np.split(shown.values("ipr"), [11, 50]))
    assert early < middle < late


@claim("State lines appear")
def _(shown):
    assert shown.masses[24] > 0.5
    judge(shown.lens)
    maine = shown.lens.place
    assert (maine.name, maine.parent.name, shown.hosts[24]) == ("Maine", "New England", "Maine")
    assert (maine.verdict, maine.parent.verdict) == ("real", "real")


@claim("Unmixing the ranks")
def _(shown):
    groups, mixed = shown.lens.graph.partition, Board(shown.lens).pinned.vector
    first, second = np.argsort(-(groups.indicator @ mixed**2))[:2]
    assert (groups.names[first], groups.names[second]) == ("Michigan", "Kentucky")
    sums = groups.indicator @ mixed
    assert sums[first] > 0 > sums[second]
    assert np.sum(mixed[np.isin(groups.codes, (first, second))] ** 2) > 0.6
    assert (shown.hosts[7], shown.masses[7] > 0.9) == ("Michigan", True)
    assert mixed @ shown.lens.vector > 0


@claim("The states, from the flows alone")
def _(shown):
    found = judge(shown.lens).found.places
    assert found.borders.matched >= 30 and max(found.borders.by_chance) < 10
    assert shown.figure("places")["layout"]["meta"]["note"].startswith("pale ones")


@claim("Spectral bisection")
def _(shown):
    above = shown.values("bisection") > 0
    assert np.mean(above == shown.lens.graph.attributes["module"].codes) in (0, 1)


@claim("Three clusters")
def _(shown):
    dots = shown.figure("embedding")["data"]
    assert {frozenset(each["customdata"]) for each in dots} == set(
        map(frozenset, shown.lens.graph.communities)
    )
    points = [np.array([each["x"], each["y"]]) for each in dots]
    assert max(each.std(axis=1).max() for each in points) < np.hstack(points).std(axis=1).min() / 3
    assert shown.caption.startswith("With 3 eigenvectors")


@claim("Overlap")
def _(shown):
    graph = shown.lens.graph
    assert shown.figure("gap")["layout"]["meta"]["note"].startswith("3 eigenvalues")
    leading = np.linalg.qr(shown.lens.spectrum.vectors[:, :3])[0]
    for nodes in graph.communities:
        assert np.sum(leading[nodes].sum(axis=0) ** 2) > 0.8 * len(nodes)
    assert shown.separation("subspace") > 0.98


@claim("A random walk mixes fast, then slowly")
def _(shown):
    groups, backward = shown.lens.graph.partition, shown.values("backward")
    bead = groups.codes == groups.codes[250]
    assert shown.values("forward")[bead].sum() > 0.75
    assert backward[bead] == pytest.approx(backward[250], rel=0.3)
    assert backward[250] == pytest.approx(np.median(backward[bead]), rel=0.02)
    assert backward[bead].min() > backward[~bead].max()


@claim("Zachary's karate club")
def _(shown):
    assert shown.search.accuracy.f1 > 0.9
    assert shown.figure("scores")["layout"]["meta"]["title"] == "Refined scores"


@claim("College football")
def _(shown):
    gap = int(shown.figure("gap")["layout"]["meta"]["note"].split()[0])
    assert abs(gap - community_walks.dimensions(shown.lens)) <= 1
    assert max(vectors for _, vectors, _ in WALKS) == 3 < gap / 2
    assert shown.search.accuracy.f1 > 0.9


@claim("Dolphins")
def _(shown):
    assert shown.search.accuracy.f1 > 0.9
    assert f"finds {len(shown.search.members)} dolphins" in shown.caption


@claim("A benchmark with half the edges leaving")
def _(shown):
    graph = shown.lens.graph
    weights = graph.weights(shown.lens.eps)
    inside = sum(weights[nodes][:, nodes].sum() for nodes in graph.communities)
    assert inside / weights.sum() == pytest.approx(0.5, abs=0.03)
    assert shown.separation("scores") > 0.99


@claim("With most edges leaving")
def _(shown):
    true_size, curve = len(shown.search.truth), shown.search.round.sweep.conductance
    assert curve[: 2 * true_size].argmin() + 1 == pytest.approx(true_size, abs=3)
    assert shown.separation("scores") > 0.95
    assert min(shown.least_conductance_at, shown.search.size) > 3 * true_size
    assert shown.search.accuracy.f1 < 0.5


@claim("Reseeding")
def _(shown):
    before, curve = Shown.of("With most edges leaving"), shown.search.round.sweep.conductance
    assert before.search.community is shown.search.community
    assert shown.separation("scores") == 1 > before.separation("scores")
    assert curve[: 2 * len(shown.search.truth)].argmin() + 1 == shown.search.size
    assert shown.search.accuracy.f1 > 0.95


@claim("Where to cut")
def _(shown):
    graph = shown.lens.graph
    assert np.mean(np.bincount(np.concatenate(graph.communities)) == 2) == pytest.approx(0.5, 0.05)
    assert shown.least_conductance_at == pytest.approx(graph.n / 2, rel=0.2)
    assert shown.search.accuracy.f1 > 0.8


@claim("Communities inside communities")
def _(shown):
    module, bead = shown.search.answer.levels
    assert (sorted(module), sorted(bead)) == ([*range(200, 250)], [*range(200, 300)])
    assert "has 50 members" in shown.caption


@claim("When the eigenvectors are wasted")
def _(shown):
    graph, found = shown.lens.graph, embedding_of(shown.lens)
    assert found.remedy == "regularize" and len(found.waste) == 8 and "first 8 " in shown.caption
    plain = embed(graph, 8, remedy="none").coordinates
    before, after = (
        agreements(each, graph.partition, graph.degrees() > 0)
        for each in (plain, found.coordinates)
    )
    assert min(after) > 0.4 > 0.25 > max(before)
