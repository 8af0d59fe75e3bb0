"""Connected graphs whose nodes each have one known class, for `embedding.py`."""

from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pandas as pd
from community_graphs import nested_blocks, read_ego, read_lfr
from scipy import sparse
from scipy.sparse import csgraph
from sklearn import datasets

from eigenlens.core import Graph, load
from eigenlens.core.sources.networks import unweighted

Case = tuple[str, sparse.csr_array, np.ndarray]  # a name, weights, and each node's class or -1


def chosen_on(data: Path) -> Iterator[Case]:
    """The graphs that the rule and its constants were chosen on."""
    own = data / "own"
    yield case("political blogs", load(own / "polblogs.gml"), "value")
    yield case("Cora", load(own / "cora.csv", nodes=own / "cora_nodes.csv"))
    for name in ("email", "migration", "dolphins", "karate"):
        yield case(name, load(name))
    yield case("3 sparse blocks, uneven degrees", uneven_blocks(3, 1000, 4, 0.2, seed=0))
    yield case("3 sparse blocks, clearer", uneven_blocks(3, 1000, 4, 0.12, seed=0))
    yield case("2 sparse blocks", uneven_blocks(2, 1000, 3, 0.1, seed=1))
    yield case("4 sparse blocks", uneven_blocks(4, 600, 5, 0.25, seed=6, spread=0.6))
    yield case("8 blocks", uneven_blocks(8, 200, 8, 0.25, seed=2))
    yield case("LFR 0.2, degree 6", load("lfr", mixing=0.2, degree=6, min_size=40, max_size=150))
    yield case("LFR 0.55", load("lfr", mixing=0.55, seed=1))
    yield case("TwoLevel beads", load("twolevel"))
    yield points("iris", *datasets.load_iris(return_X_y=True))
    yield points("digits", *datasets.load_digits(return_X_y=True))
    yield points("two moons", *datasets.make_moons(1000, noise=0.11, random_state=0))
    yield points("unequal clouds", *datasets.make_blobs([900, 300, 100, 40], 6, **_blobs(3, 0)))
    yield case("Facebook circles 1684", read_ego(data / "ego" / "1684"))
    yield case("football", load("football"))
    yield case("LFR 0.6", read_lfr(data / "lfr" / "mu06"))
    yield case("blood cells", load(own / "pbmc68k_reduced.h5ad"), "bulk_labels")
    contacts = pd.read_csv(own / "school_hourly.csv").groupby(["source", "target"]).weight.sum()
    yield case("school", load(contacts.reset_index(), nodes=own / "school_nodes.csv"))
    for ego in ("0", "3437", "3980"):
        yield case(f"Facebook circles {ego}", read_ego(data / "ego" / ego))
    yield points("wine", *datasets.load_wine(return_X_y=True))
    yield points("breast cancer", *datasets.load_breast_cancer(return_X_y=True))
    yield points("two rings", *datasets.make_circles(1000, noise=0.09, factor=0.5, random_state=1))
    yield points("12 clouds", *datasets.make_blobs([200] * 12, 10, **_blobs(3.5, 1)))
    yield case("5 sparse blocks", uneven_blocks(5, 800, 5, 0.2, seed=3, spread=1.2))
    yield case("4 sparse blocks, even degrees", uneven_blocks(4, 700, 3.5, 0.12, seed=4, spread=0))
    nested = nested_blocks((20, 100), (0.25, 0.02, 0.0005), np.random.default_rng(5))
    yield case("nested blocks", nested)
    house = load(own / "H119_votes.csv.gz", nodes=own / "H119_members.csv")
    yield case("House 119", house, "party")
    yield case("House 112", load(own / "hou112kh.ord"), "party")
    yield case("Senate, by Congress", load("senate"))
    yield case("Facebook circles 686", read_ego(data / "ego" / "686"))
    yield case("LFR 0.5", read_lfr(data / "lfr" / "mu05"))
    yield case("LFR overlapping", read_lfr(data / "lfr" / "ov03"))
    yield from assortments(range(4))


def held_out() -> Iterator[Case]:
    """Graphs that played no part in choosing them: other Congresses, venues and random draws."""
    return assortments(range(4, 10))


def assortments(draws: range) -> Iterator[Case]:
    """A largest component that holds just one class is passed over."""
    dblp = load("dblp")
    for draw in draws:
        yield from (each for each in assortment(draw, dblp) if len(set(each[2]) - {-1}) > 1)


def assortment(draw: int, dblp: Graph) -> Iterator[Case]:
    """29 graphs, none of which is in another draw."""
    for congress in np.array([80, 95, 108]) - 3 * (draw % 4) + draw // 4:
        yield case(f"Senate {congress}", load("senate", first=congress, last=congress), "party")
    venues = sorted(dblp.communities, key=len, reverse=True)
    for first, stop in pairwise(np.array([0, 3, 7, 13, 23]) + 23 * draw):
        nodes = np.unique(np.concatenate(venues[first:stop]))
        members = tuple(np.searchsorted(nodes, each) for each in venues[first:stop])
        part = Graph.from_matrix(dblp.weights()[nodes][:, nodes], communities=members)
        yield case(f"DBLP, communities {first + 1}-{stop} by size", part)
    start = 100 * draw
    for seed, (mixing, degree) in enumerate(product((0.1, 0.3, 0.45), (5, 12)), start + 30):
        graph = load("lfr", mixing=mixing, degree=degree, min_size=50, max_size=200, seed=seed)
        yield case(f"LFR {mixing}, degree {degree}", graph)
    settings = product((2, 3, 6), (3.5, 7), (0.7, 1.4))
    for seed, (count, degree, spread) in enumerate(settings, start + 40):
        graph = uneven_blocks(count, 3000 // count, degree, 0.18, seed, spread)
        yield case(f"blocks: {count}, degree {degree}, spread {spread}", graph)
    for seed, sizes in enumerate(([300] * 3, [500, 250, 120, 60, 30], [100] * 20), start + 60):
        yield points(f"clouds: {len(sizes)}", *datasets.make_blobs(sizes, 8, **_blobs(3.5, seed)))
    nested = nested_blocks((8, 60), (0.5, 0.08, 0.002), np.random.default_rng(start + 20))
    yield case("nested blocks, dense", nested)


def uneven_blocks(
    count: int, size: int, degree: float, mixing: float, seed: int, spread: float = 1.0
) -> Graph:
    """Equal blocks with log-normal degrees. A share `mixing` of the edges join two blocks."""
    rng, n = np.random.default_rng(seed), count * size
    reach = rng.lognormal(0, spread, size)
    edges = int(n * degree / 2)
    home = rng.integers(count, size=edges)
    away = (home + (rng.random(edges) < mixing) * rng.integers(1, count, edges)) % count
    ends = np.c_[home, away] * size + rng.choice(size, (edges, 2), p=reach / reach.sum())
    return Graph.from_matrix(unweighted(ends, n), communities=tuple(np.arange(n).reshape(-1, size)))


def case(name: str, graph: Graph, attribute: str | None = None) -> Case:
    """The largest component. A node in several known communities, or in none, is not scored."""
    if attribute or graph.partition:
        classes = (graph.attributes[attribute] if attribute else graph.partition).codes
    else:
        classes, homes = np.full(graph.n, -1), np.zeros(graph.n, int)
        for code, members in enumerate(graph.communities):
            classes[members] = code
            homes[members] += 1
        classes[homes != 1] = -1
    weights = graph.weights()
    component = csgraph.connected_components(weights)[1]
    inside = component == np.bincount(component).argmax()
    return name, weights[inside][:, inside], classes[inside]


def points(name: str, table: np.ndarray, classes: np.ndarray) -> Case:
    return case(name, load(table, kind="observations", groups=classes))


def _blobs(spread: float, seed: int) -> dict[str, float]:
    return {"cluster_std": spread, "random_state": seed}
