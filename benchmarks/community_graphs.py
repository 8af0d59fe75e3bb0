"""Graphs with known communities, by family, and queries on them."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from sklearn import datasets
from sklearn.preprocessing import scale

from eigenlens.core import Graph, load
from eigenlens.core.sources.networks import unweighted

Query = tuple[np.ndarray, np.ndarray]  # seeds, and their community
Case = tuple[str, str, Graph]  # the family, and the graph's own name
LFR = {"LFR 0.5": "mu-0.5", "LFR 0.6": "mu-0.6", "LFR overlapping": "overlapping"}
LFR_FILES = dict(zip(LFR, ("mu05", "mu06", "ov03"), strict=True))
EGOS = (0, 686, 1684, 3437, 3980)
BLOCKS = (  # size, count, edges inside, edges outside
    *((size, count, 12, 1) for size in (2_000, 10_000, 100_000) for count in (2, 10)),
    (2_000, 500, 12, 1),
    (30_000, 5, 6, 1),
    (15_000, 12, 14, 7),
    (8_000, 6, 60, 30),
    (5_000, 2, 12, 5),
)


def standard_graphs(lfr_folder: Path | None, ego_folder: Path | None) -> Iterator[Case]:
    for name in ("karate", "dolphins", "football", "email"):
        yield name, name, load(name)
    for name, preset in LFR.items():
        graph = read_lfr(lfr_folder / LFR_FILES[name]) if lfr_folder else load("lfr", preset=preset)
        yield "LFR", name, graph
    yield "DBLP", "DBLP", load("dblp")
    if ego_folder:
        for ego in EGOS:
            yield "ego networks", f"ego {ego}", read_ego(ego_folder / str(ego))


def other_graphs(random_seed: int) -> Iterator[Case]:
    rng = np.random.default_rng(random_seed)
    sparse_lfr = load("lfr", mixing=0.2, degree=8, min_size=10, nodes=3000)
    yield "LFR", "LFR 0.2, degree 8", sparse_lfr
    yield "LFR", "LFR 0.7", load("lfr", mixing=0.7)
    large_lfr = load("lfr", mixing=0.4, nodes=20_000, min_size=100, max_size=500)
    yield "LFR", "LFR 0.4, sizes 100-500", large_lfr

    yield "blocks", "TwoLevel, modules", load("twolevel")
    yield "blocks", "TwoLevel, random beads", load("twolevel", preset="random-beads")
    yield "blocks", "overlapping blocks", load("overlap")
    blocks = np.arange(2000) // 500
    same = blocks[:, None] == blocks
    reach = rng.lognormal(0, 0.5, len(blocks))
    edges = rng.random(same.shape) < np.where(same, 0.03, 0.003) * np.outer(reach, reach)
    yield "blocks", "blocks of 500, uneven degrees", labelled(edges, blocks)
    blocks = np.arange(600) // 100
    same = blocks[:, None] == blocks
    weights = rng.exponential(np.where(same, 4, 1)) * (rng.random(same.shape) < 0.3)
    yield "blocks", "blocks in the weights alone", labelled(weights, blocks)

    for name, title in (("senate", "Senate, by Congress"), ("migration", "migration, by state")):
        graph = load(name)
        yield name, title, labelled(graph.weights(), np.array(graph.groups))

    clouds = datasets.make_blobs([400] * 12, 10, cluster_std=3.0, random_state=random_seed)
    yield "neighbours", "neighbours, 12 clouds of 400", nearest(*clouds)
    rings = datasets.make_circles(1000, noise=0.07, factor=0.5, random_state=random_seed)
    yield "neighbours", "neighbours, 2 rings of 500", nearest(*rings)
    yield "neighbours", "neighbours, digits", nearest(*datasets.load_digits(return_X_y=True))
    for name in ("iris", "wine", "breast_cancer"):
        points, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield "neighbours", f"neighbours, {name.replace('_', ' ')}", nearest(scale(points), classes)

    for title, sizes, densities in (
        ("dense", (8, 60), (0.5, 0.08, 0.002)),
        ("small", (5, 20), (0.7, 0.12, 0.01)),
        ("sparse", (20, 100), (0.25, 0.02, 0.0005)),
    ):
        yield "nested blocks", f"nested blocks, {title}", nested_blocks(sizes, densities, rng)

    for side in (10, 20):
        yield "grids", f"6 grids of {side} x {side}, in a ring", joined_grids(side, 6, rng)


def block_graphs() -> Iterator[tuple[str, Graph]]:
    """Equal random blocks, with so many edges inside and outside at a node, on average."""
    rng = np.random.default_rng(11)
    for size, count, inside, outside in BLOCKS:
        n = size * count
        near, far = (rng.integers(n, size=n * degree // 2) for degree in (inside, outside))
        homes = np.append(near // size, (far // size + rng.integers(1, count, len(far))) % count)
        ends = homes * size + rng.integers(size, size=len(homes))
        weights = unweighted(np.column_stack([np.append(near, far), ends]), n)
        graph = Graph.from_matrix(weights, communities=tuple(np.arange(n).reshape(count, size)))
        yield f"{count} of {size:,}, edges {inside} + {outside}", graph


def nested_blocks(
    sizes: tuple[int, int], densities: tuple[float, float, float], rng: np.random.Generator
) -> Graph:
    """24 blocks in 4 groups, with uneven sizes and degrees. The blocks are the communities."""
    block = np.arange(24).repeat(np.geomspace(*sizes, 24).astype(int))
    group = rng.integers(4, size=24)[block]
    chance = np.array(densities)[(block[:, None] != block).astype(int) + (group[:, None] != group)]
    reach = rng.lognormal(0, 0.4, len(block))
    return labelled(rng.random(chance.shape) < chance * np.outer(reach, reach), block)


def joined_grids(side: int, count: int, rng: np.random.Generator) -> Graph:
    """Each grid has one edge to the next, between random nodes."""
    nodes = np.arange(count * side**2).reshape(count, side, side)
    starts, ends = nodes[:, 0, 0] + rng.integers(side**2, size=(2, count))
    pairs = (
        (nodes[:, 1:], nodes[:, :-1]),
        (nodes[..., 1:], nodes[..., :-1]),
        (starts[:-1], ends[1:]),
    )
    edges = np.hstack([np.reshape(pair, (2, -1)) for pair in (*pairs, (starts[-1], ends[0]))])
    weights = unweighted(edges.T, nodes.size)
    return Graph.from_matrix(weights, communities=tuple(nodes.reshape(count, -1)))


def labelled(weights: np.ndarray, classes: np.ndarray) -> Graph:
    """The graph of the upper triangle of `weights`, with a community for each class."""
    upper = sparse.triu(weights, 1)
    members = tuple(np.flatnonzero(classes == name) for name in np.unique(classes))
    return Graph.from_matrix(upper + upper.T, communities=members)


def nearest(points: np.ndarray, classes: np.ndarray, k: int = 10) -> Graph:
    """Each point joined to its k nearest, with Gaussian weights on the local scale."""
    distances, others = (a[:, 1:] for a in KDTree(points).query(points, k + 1))
    weights = np.exp(-(distances**2) / (distances[:, -1:] * distances[others, -1]))
    rows = np.arange(len(points)).repeat(k)
    directed = sparse.csr_array((weights.ravel(), (rows, others.ravel())), (len(points),) * 2)
    return labelled(directed.maximum(directed.T), classes)


def read_lfr(stem: Path) -> Graph:
    """The output of the original LFR program, which counts nodes from 1."""
    lines = stem.with_suffix(".community.dat").read_text().splitlines()
    members: dict[str, list[int]] = {}
    for node, *homes in map(str.split, lines):
        for home in homes:
            members.setdefault(home, []).append(int(node) - 1)
    edges = np.loadtxt(stem.with_suffix(".network.dat"), dtype=int) - 1
    communities = tuple(map(np.array, members.values()))
    return Graph.from_matrix(unweighted(edges, len(lines)), communities=communities)


def read_ego(stem: Path) -> Graph:
    """One of SNAP's ego networks, without its owner and the friends who have no edge."""
    ids, ends = np.unique(np.loadtxt(stem.with_suffix(".edges"), dtype=int), return_inverse=True)
    lines = stem.with_suffix(".circles").read_text().splitlines()
    circles = (np.flatnonzero(np.isin(ids, np.array(line.split()[1:], int))) for line in lines)
    weights = unweighted(ends.reshape(-1, 2), len(ids))
    return Graph.from_matrix(weights, communities=tuple(filter(len, circles)))


def draw_queries(graph: Graph, count: int, seeds: int, random_seed: int) -> list[Query]:
    """Random members of a random known community of five or more nodes."""
    rng, degrees = np.random.default_rng(random_seed), graph.degrees()
    eligible = [known for known in graph.communities if np.count_nonzero(degrees[known]) >= 5]
    chosen = [eligible[i] for i in rng.integers(len(eligible), size=count)]
    return [
        (rng.choice(known[degrees[known] > 0], seeds, replace=False), known) for known in chosen
    ]


def row(*cells: object) -> None:
    print("|", " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells), "|")
