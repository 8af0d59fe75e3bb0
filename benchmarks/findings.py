"""How often noise is taken for a finding, how often a host is recovered, and what verdicts cost.

`--first-seed` gives new draws, and `--scale` multiplies the sizes.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np

from eigenlens.core import load, spectrum
from eigenlens.core.findings import findings, shape

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import planted as graphs


def noise(seeds: range, n: int) -> None:
    print("| Graph | Operator | Ranks | Real or fragile | Worst draw |\n|---|---|---|---|---|")
    senate, both = load("senate"), ("walk", "adjacency")
    cases = [
        *((f"G(n, p), degree {d}", graphs.gnp, d, both, 0) for d in (5, 10, 30)),
        *((f"Preferential attachment, m = {m}", graphs.attachment, m, both, 0) for m in (2, 5)),
        *((f"Regular, degree {d}", graphs.regular, d, both, 0) for d in (3, 10)),
        ("G(n, p), log-normal weights", graphs.log_normal, 20, both[:1], 0),
        *((f"Gaussian cloud in {d}-D", graphs.cloud, d, both, 0) for d in (1, 2, 3, 10)),
        (
            "`EEEEE`, past the waves",
            lambda n, _, seed: load("twolevel", preset="random-beads", size=n // 15, seed=seed),
            None,
            both[:1],
            5,
        ),
        (
            "Permuted Senate, past the waves",
            lambda n, _, seed: graphs.permuted_within_groups(senate, seed),
            None,
            both[:1],
            41,
        ),
    ]
    for title, family, parameter, operators, first in cases:
        for operator in operators:
            ranks, shares = range(first, 101), []
            for seed in seeds:
                found = findings(spectrum(family(n, parameter, seed), operator=operator), ranks)
                shares.append(sum(each.verdict != "chance" for each in found) / len(ranks))
            count = len(ranks) * len(seeds)
            print(f"| {title} | {operator} | {count} | {np.mean(shares):.1%} | {max(shares):.1%} |")


def hosts(seeds: range, n: int) -> None:
    print("\n| Planted | Ranks on it | Jaccard 0.9 or more |\n|---|---|---|")
    for kind, sizes in (("clique", (18, 35)), ("pocket", (25, 80)), ("2-module", (50, 120))):
        scores = []
        for seed in seeds:
            for size in sizes:
                graph, host = graphs.planted(kind, n, 10, size, seed)
                result = spectrum(graph, 5)
                ranks = np.flatnonzero(result.csl[host].sum(axis=0) > 0.5)
                scores += [graphs.jaccard(shape(result, rank).members, host) for rank in ranks]
        print(f"| {kind} | {len(scores)} | {np.mean(np.array(scores) >= 0.9):.0%} |")


def cost() -> None:
    print("\n| Graph | Edges | CPU for all verdicts | In solves |\n|---|---|---|---|")
    for title, graph in (
        ("Senate", load("senate")),
        ("Migration", load("migration")),
        ("TwoLevel, beads of 100", load("twolevel")),
        ("TwoLevel, beads of 316", load("twolevel", size=316)),
        ("A pocket in 2,000 nodes", graphs.planted("pocket", 2000, 10, 30, 0)[0]),
        ("A pocket in 6,300 nodes", graphs.planted("pocket", 6300, 32, 30, 0)[0]),
    ):
        start = time.process_time()
        result = spectrum(graph)
        solved = time.process_time()
        findings(result)
        spent = time.process_time() - solved
        print(
            f"| {title} | {graph.edge_count:,} | {spent:.2f} s | {spent / (solved - start):.0f} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--scale", type=float, default=1)
    asked = parser.parse_args()
    drawn, nodes = range(asked.first_seed, asked.first_seed + asked.draws), int(3000 * asked.scale)
    noise(drawn, nodes)
    hosts(drawn, nodes)
    cost()
