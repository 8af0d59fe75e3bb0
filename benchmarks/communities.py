"""Accuracy and speed of `find_community` beside NetworKit's methods and cdlib's LEMON.

A query is some random members of a random known community of five or more nodes. Every method
gets the same queries, and none is told the size. It needs the `benchmarks` extra.
"""

import argparse
import contextlib
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import networkit as nk
import networkx as nx
import numpy as np
from community_graphs import Query, block_graphs, draw_queries, other_graphs, row, standard_graphs
from merit_fit import left_out, trials_in
from scipy import sparse

from eigenlens.core import Graph, accuracy, find_community
from eigenlens.core.community import merit

Method = Callable[[np.ndarray], np.ndarray]
PEERS = {
    "LTE": nk.scd.LocalTightnessExpansion,
    "GCE": lambda graph: nk.scd.GCE(graph, "M"),
    "LFM": nk.scd.LFMLocal,
}
LEMON_QUERIES = 15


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
            spent, searched = time.process_time() - start, len(found.region.nodes)
            results.append((accuracy(found.members, truth).f1, bool(found.notes), searched, spent))
        f1, noted, *costs = np.array(results).T
        searched, spent = np.median(costs, axis=1)
        row(
            name, f"{f1.mean():.3f}", f"{f1.min():.3f}", int(noted.sum()), f"{searched:,.0f}", spent
        )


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
    """Each query's F1, and the median CPU time in ms."""
    scores, times = [], []
    for seeds, truth in queries:
        start = time.process_time()
        found = method(seeds)
        times.append(time.process_time() - start)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--other", action="store_true", help="use graphs of other kinds")
    parser.add_argument("--blocks", action="store_true", help="large blocks, with 1 and 2 seeds")
    parser.add_argument("--queries", type=int, default=100, help="for each graph")
    parser.add_argument("--seeds", type=int, default=2, choices=range(1, 6), help="in a query")
    parser.add_argument("--random-seed", type=int, default=2012)
    parser.add_argument("--no-talk", action="store_true", help="skip the talk's method and LEMON")
    parser.add_argument("--lfr", type=Path, help="a folder of mu05, mu06 and ov03 .dat files")
    parser.add_argument("--ego", type=Path, help="a folder of SNAP's .edges and .circles files")
    parser.add_argument(
        "--left-out",
        type=Path,
        metavar="CACHE",
        help="judge each family with weights fitted on the others; as for merit_fit.py",
    )
    options = parser.parse_args()
    if options.blocks:
        large_blocks(options.queries, options.random_seed)
        return
    nk.setSeed(options.random_seed, False)

    weights = {}
    if options.left_out:
        weights = left_out(trials_in(options.left_out, options.ego), list(merit.WEIGHTS))
    graphs = (
        other_graphs(options.random_seed)
        if options.other
        else standard_graphs(options.lfr, options.ego)
    )
    scores: dict[str, list[np.ndarray]] = {}  # each family's graphs, by method and query
    times, lemon = {}, 0.0
    for family, name, graph in graphs:
        merit.WEIGHTS.update(weights.get(family, {}))
        queries = draw_queries(graph, options.queries, options.seeds, options.random_seed)
        methods = methods_on(graph, talk=not (options.other or options.no_talk))
        if not scores:
            row("Mean F1", *methods, "Eigenlens, ms", "LTE, ms")
            row(*["---"] * (len(methods) + 3))
        results = {key: measure(method, queries) for key, method in methods.items()}
        scores.setdefault(family, []).append(f1 := np.array([f for f, _ in results.values()]))
        times[name] = results["Eigenlens"][1]
        row(name, *f1.mean(axis=1), round(times[name]), f"{results['LTE'][1]:.1f}")
        if name == "LFR 0.5" and not options.no_talk:
            lemon = lemon_ms(graph, queries[:LEMON_QUERIES])
    summarize({family: np.hstack(each) for family, each in scores.items()}, list(methods))
    if lemon:
        print(
            f"LEMON takes {lemon:.0f} ms on LFR 0.5: {lemon / times['LFR 0.5']:.0f} times as long."
        )
        print(f"A query on DBLP takes {times['DBLP'] / times['LFR 0.5']:.1f} times one on LFR 0.5.")


def summarize(scores: dict[str, np.ndarray], methods: list[str]) -> None:
    """Each family counts once. Its scores are by method and query."""
    means = np.array([each.mean(axis=1) for each in scores.values()])
    row("mean of the families", *(f"{mean:.3f}" for mean in means.mean(axis=0)), "", "")
    best = means.mean(axis=0)[-len(PEERS) :].argmax() - len(PEERS)
    leads = [each[0] - each[best] for each in scores.values()]
    error = np.sqrt(sum(lead.var() / len(lead) for lead in leads)) / len(leads)
    print(
        f"\nLead over the best peer, {methods[best]}: "
        f"{np.mean([lead.mean() for lead in leads]):.3f} (standard error {error:.3f})."
    )
    own = means[:, 0] - means[:, -len(PEERS) :].max(axis=1)
    each = (f"{family} {lead:+.3f}" for family, lead in zip(scores, own, strict=True))
    print(f"Over each family's own best peer: {', '.join(each)}.")


if __name__ == "__main__":
    main()
