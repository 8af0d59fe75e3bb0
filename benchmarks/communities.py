"""Accuracy and speed of `find_community` beside NetworKit's methods and cdlib's LEMON.

A query is some random members of a random known community of five or more nodes. Every method
gets the same queries, and none is told the size. It needs the `benchmarks` extra.
"""

import argparse
import contextlib
import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import networkit as nk
import networkx as nx
import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from sklearn import datasets
from sklearn.preprocessing import scale

from eigenlens.core import Graph, accuracy, find_community, load
from eigenlens.core.sources.networks import unweighted

Query = tuple[np.ndarray, np.ndarray]  # seeds, and their community
Method = Callable[[np.ndarray], np.ndarray]
PEERS = {
    "LTE": nk.scd.LocalTightnessExpansion,
    "GCE": lambda graph: nk.scd.GCE(graph, "M"),
    "LFM": nk.scd.LFMLocal,
}
LFR = {"LFR 0.5": "mu-0.5", "LFR 0.6": "mu-0.6", "LFR overlapping": "overlapping"}
LFR_FILES = dict(zip(LFR, ("mu05", "mu06", "ov03"), strict=True))
LEMON_QUERIES = 15
BLOCKS = (  # size, count, edges inside, edges outside
    *((size, count, 12, 1) for size in (2_000, 10_000, 100_000) for count in (2, 10)),
    (2_000, 500, 12, 1),
    (30_000, 5, 6, 1),
    (15_000, 12, 14, 7),
    (8_000, 6, 60, 30),
    (5_000, 2, 12, 5),
)


def standard_graphs(lfr_folder: Path | None) -> Iterator[tuple[str, Graph]]:
    for name in ("karate", "dolphins", "football", "email"):
        yield name, load(name)
    for name, preset in LFR.items():
        if lfr_folder:
            yield name, read_lfr(lfr_folder / LFR_FILES[name])
        else:
            yield name, load("lfr", preset=preset)
    yield "DBLP", load("dblp")


def other_graphs() -> Iterator[tuple[str, Graph]]:
    """Other draws of the first three were used in fitting the method; the rest were not."""
    rng = np.random.default_rng(11)
    yield "TwoLevel, modules", load("twolevel")
    yield "TwoLevel, random beads", load("twolevel", preset="random-beads")
    yield "overlapping blocks", load("overlap")
    yield "LFR 0.2, degree 8", load("lfr", mixing=0.2, degree=8, min_size=10, nodes=3000)
    yield "LFR 0.7", load("lfr", mixing=0.7)
    yield (
        "LFR 0.4, sizes 100-500",
        load("lfr", mixing=0.4, nodes=20_000, min_size=100, max_size=500),
    )

    blocks = np.arange(2000) // 500
    same = blocks[:, None] == blocks
    reach = rng.lognormal(0, 0.5, len(blocks))
    chance = np.where(same, 0.03, 0.003) * np.outer(reach, reach)
    yield "blocks of 500, uneven degrees", labelled(rng.random(same.shape) < chance, blocks)
    blocks = np.arange(600) // 100
    same = blocks[:, None] == blocks
    weights = rng.exponential(np.where(same, 4, 1)) * (rng.random(same.shape) < 0.3)
    yield "blocks in the weights alone", labelled(weights, blocks)
    for name, title in (("senate", "Senate, by Congress"), ("migration", "migration, by state")):
        graph = load(name)
        yield title, labelled(graph.weights(), np.array(graph.groups))

    points, classes = datasets.make_blobs([400] * 12, 10, cluster_std=3.0, random_state=11)
    yield "10 neighbours, 12 clouds of 400", nearest(points, classes, 10)
    points, classes = datasets.make_circles(1000, noise=0.07, factor=0.5, random_state=11)
    yield "10 neighbours, 2 rings of 500", nearest(points, classes, 10)
    for name in ("iris", "wine", "breast_cancer"):
        points, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield f"10 neighbours, {name.replace('_', ' ')}", nearest(scale(points), classes, 10)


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


def large_blocks(queries: int, random_seed: int) -> None:
    row("Blocks", "Mean F1", "Least F1", "With a note", "Nodes in the answer's region", "CPU, s")
    row(*["---"] * 6)
    for name, graph in block_graphs():
        results = []
        for seeds, truth in (
            q for k in (1, 2) for q in draw_queries(graph, queries, k, random_seed + k)
        ):
            start = time.process_time()
            found = find_community(graph, seeds)
            spent, searched = time.process_time() - start, len(found.rounds[-1].region.nodes)
            results.append((accuracy(found.members, truth).f1, bool(found.notes), searched, spent))
        f1, noted, *costs = np.array(results).T
        searched, spent = np.median(costs, axis=1)
        row(
            name, f"{f1.mean():.3f}", f"{f1.min():.3f}", int(noted.sum()), f"{searched:,.0f}", spent
        )


def labelled(weights: np.ndarray, classes: np.ndarray) -> Graph:
    """The graph of the upper triangle of `weights`, with a community for each class."""
    upper = sparse.triu(weights, 1)
    members = tuple(np.flatnonzero(classes == name) for name in np.unique(classes))
    return Graph.from_matrix(upper + upper.T, communities=members)


def nearest(points: np.ndarray, classes: np.ndarray, k: int) -> Graph:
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


def draw_queries(graph: Graph, count: int, seeds: int, random_seed: int) -> list[Query]:
    rng, degrees = np.random.default_rng(random_seed), graph.degrees()
    eligible = [known for known in graph.communities if np.count_nonzero(degrees[known]) >= 5]
    chosen = [eligible[i] for i in rng.integers(len(eligible), size=count)]
    return [
        (rng.choice(known[degrees[known] > 0], seeds, replace=False), known) for known in chosen
    ]


def methods_on(graph: Graph, talk: bool) -> dict[str, Method]:
    upper = sparse.triu(graph.weights(), format="coo")
    ends = (upper.row.astype(np.uint64), upper.col.astype(np.uint64))
    theirs = nk.GraphFromCoo((upper.data, ends), n=graph.n, weighted=bool(np.ptp(upper.data)))
    methods: dict[str, Method] = {"Eigenlens": lambda seeds: find_community(graph, seeds).members}
    if talk:
        methods["the talk"] = lambda seeds: find_community(graph, seeds, method="talk").members
    for name, peer in PEERS.items():
        # The bound graph keeps it alive: the peers hold only a pointer to it.
        methods[name] = partial(expand, peer(theirs), theirs)
    return methods


def expand(peer: nk.scd.SelectiveCommunityDetector, _: nk.Graph, seeds: np.ndarray) -> np.ndarray:
    return np.array(list(peer.expandOneCommunity(seeds.tolist())))


def measure(method: Method, queries: list[Query]) -> tuple[np.ndarray, float]:
    """Each query's F1, and the median time in ms."""
    scores, times = [], []
    for seeds, truth in queries:
        start = time.perf_counter()
        found = method(seeds)
        times.append(time.perf_counter() - start)
        scores.append(accuracy(found, truth).f1)
    return np.array(scores), 1e3 * float(np.median(times))


def lemon_ms(graph: Graph, queries: list[Query]) -> float:
    network, terminal = nx.from_scipy_sparse_array(graph.weights()), os.dup(1)
    with Path(os.devnull).open("w") as nowhere, contextlib.redirect_stdout(nowhere):
        os.dup2(nowhere.fileno(), 1)  # its solver is a child process, and talks at length
        from cdlib.algorithms import lemon

        _, median = measure(lambda seeds: lemon(network, list(seeds)).communities[0], queries)
        os.dup2(terminal, 1)
    return median


def row(*cells: object) -> None:
    print("|", " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--other", action="store_true", help="use 15 graphs of other kinds")
    parser.add_argument("--blocks", action="store_true", help="large blocks, with 1 and 2 seeds")
    parser.add_argument("--queries", type=int, default=100, help="for each graph")
    parser.add_argument("--seeds", type=int, default=2, choices=range(1, 6), help="in a query")
    parser.add_argument("--random-seed", type=int, default=2012)
    parser.add_argument("--no-talk", action="store_true", help="skip the talk's slower method")
    parser.add_argument("--lfr", type=Path, help="a folder of mu05, mu06 and ov03 .dat files")
    options = parser.parse_args()
    if options.blocks:
        large_blocks(options.queries, options.random_seed)
        return
    nk.setSeed(options.random_seed, False)

    scores, times, lemon = [], {}, 0.0
    for name, graph in other_graphs() if options.other else standard_graphs(options.lfr):
        queries = draw_queries(graph, options.queries, options.seeds, options.random_seed)
        methods = methods_on(graph, talk=not (options.other or options.no_talk))
        if not scores:
            row("Mean F1", *methods, "Eigenlens, ms", "LTE, ms")
            row(*["---"] * (len(methods) + 3))
        results = {key: measure(method, queries) for key, method in methods.items()}
        scores.append([f1 for f1, _ in results.values()])
        times[name] = results["Eigenlens"][1]
        row(name, *np.mean(scores[-1], axis=1), round(times[name]), f"{results['LTE'][1]:.1f}")
        if name == "LFR 0.5":
            lemon = lemon_ms(graph, queries[:LEMON_QUERIES])
    means = np.mean(scores, axis=(0, 2))
    row("mean", *(f"{mean:.3f}" for mean in means), "", "")

    best = len(means) - len(PEERS) + np.argmax(means[-len(PEERS) :])
    lead = np.array(scores)[:, 0] - np.array(scores)[:, best]
    error = np.sqrt(lead.var(axis=1).sum() / options.queries) / len(lead)
    print(
        f"\nLead over the best peer, {list(methods)[best]}: {lead.mean():.3f} "
        f"(standard error {error:.3f}); on the worst graph {lead.mean(axis=1).min():+.3f}."
    )
    if lemon:
        print(
            f"LEMON takes {lemon:.0f} ms on LFR 0.5: {lemon / times['LFR 0.5']:.0f} times as long."
        )
        print(f"A query on DBLP takes {times['DBLP'] / times['LFR 0.5']:.1f} times one on LFR 0.5.")


if __name__ == "__main__":
    main()
