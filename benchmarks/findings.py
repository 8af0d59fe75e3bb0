"""How often noise is taken for a finding, what is found, and what verdicts cost.

Name the parts to run: level, noise, power, hosts, places, cost. `--first-seed` gives new draws, and
`--scale` multiplies the sizes.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np

from eigenlens.core import load, spectrum
from eigenlens.core.findings import findings, shape
from eigenlens.core.places import places

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import planted as graphs


def level(seeds: range, scale: float) -> None:
    print("| Draws | Pass at 0.05 | Pass at 0.01 |\n|---|---|---|")
    for family in ("standard_normal", "gumbel", "standard_exponential"):
        rates = (graphs.false_alarms(family, alpha, 10_000, seeds[0]) for alpha in (0.05, 0.01))
        print(f"| {family} | {' | '.join(f'{rate:.1%}' for rate in rates)} |")


def noise(seeds: range, scale: float) -> None:
    print("| Noise | Ranks | Real or fragile | Worst draw | Draws with a real place |")
    print("|---|---|---|---|---|")
    senate, n = load("senate"), int(1000 * scale)
    plain = {
        **{f"G(n, p), degree {d}": (graphs.gnp, d) for d in (5, 10, 30)},
        **{f"preferential attachment, m = {m}": (graphs.attachment, m) for m in (2, 5)},
        **{f"regular, degree {d}": (graphs.regular, d) for d in (3, 10)},
        "G(n, p), log-normal weights": (graphs.log_normal, 20),
        **{f"Gaussian cloud in {d}-D": (graphs.cloud, d) for d in (1, 2, 10)},
        **{f"small world, {p:.0%} rewired": (graphs.small_world, p) for p in (0.02, 0.1, 0.3)},
    }
    cases = {
        **{name: lambda seed, s, f=f, x=x: f(n, x, seed) for name, (f, x) in plain.items()},
        **graphs.NOISE,
        "heavy-tailed cloud in 3-D": lambda seed, s: graphs.observations(
            graphs.points("heavy-tailed", n, 3, seed)
        ),
        "Senate, votes shuffled": lambda seed, s: graphs.permuted_votes(senate, seed),
        "Senate, weights shuffled": lambda seed, s: graphs.permuted_within_groups(senate, seed),
        "`EEEEE`": lambda seed, s: load("twolevel", preset="random-beads", size=n // 10, seed=seed),
    }
    for title, make in cases.items():
        both = title in plain and "cloud" not in title and "world" not in title
        # The beads of `EEEEE` are real, and so are the waves along them.
        first, depth = (5, 1) if title == "`EEEEE`" else (0, 0)
        shares, with_places, count = [], [], 0
        for operator in (None, "adjacency")[: 1 + both]:
            for seed in seeds:
                result = spectrum(make(seed, scale), operator=operator)
                found, ranks = findings(result), len(result.values) - first
                shares.append(
                    sum(f.verdict.beyond_chance and f.rank >= first for f in found) / ranks
                )
                with_places.append(
                    any(p.evidence.beyond and p.depth >= depth for p in found.places)
                )
                count += ranks
        figures = f"{np.mean(shares):.1%} | {max(shares):.1%} | {sum(with_places)} of {len(shares)}"
        print(f"| {title} | {count:,} | {figures} |", flush=True)


def power(seeds: range, scale: float) -> None:
    """A planted set counts as found if a place beyond chance has a Jaccard index of 0.5 with it."""

    def split_bead(p2, seed):
        graph = load("twolevel", beads="E2E", p1=1 - p2, p2=p2, seed=seed)
        return graph, 100 + np.flatnonzero(
            graph.attributes["module"].codes[100:200] == graph.attributes["module"].codes[100]
        )

    kinds = {
        "a clique of so many nodes, in G(1000, p) of degree 10": (
            (8, 11, 15),
            lambda size, seed: graphs.planted("clique", 1000, 10, size, seed),
        ),
        "two modules in a bead of 100, with this p2 and p1 = 1 - p2": (
            (0.44, 0.41, 0.35),
            split_bead,
        ),
        "15 of 120 voters, who follow one line on this share of 150 items": (
            (0.3, 0.4, 0.5),
            lambda loyalty, seed: (
                graph := graphs.bloc(120, 15, loyalty, seed),
                [graph.ids.index(f"v{i}") for i in range(15) if f"v{i}" in graph.ids],
            ),
        ),
        "8 of 500 points in a plane, so many deviations away": (
            (4, 6, 10),
            lambda distance, seed: (graphs.far_points(500, 8, distance, seed), range(8)),
        ),
        "15 of 150 variables that correlate so, in 100 observations": (
            (0.15, 0.3, 0.57),
            lambda strength, seed: (graphs.gene_module(seed, strength), range(15)),
        ),
    }
    print("| Planted | Weak | Middling | Strong |\n|---|---|---|---|")
    for title, (strengths, make) in kinds.items():
        cells = []
        for strength in strengths:
            hits = 0
            for seed in seeds:
                graph, nodes = make(strength, seed)
                real = [each for each in places(spectrum(graph, 20)) if each.evidence.beyond]
                hits += graphs.recovered(real, [nodes], 0.5)
            cells.append(f"{strength}: {hits} of {len(seeds)}")
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


def hosts(seeds: range, scale: float) -> None:
    print("| Planted | Ranks on it | Jaccard 0.9 or more |\n|---|---|---|")
    for kind, sizes in (("clique", (18, 35)), ("pocket", (25, 80)), ("2-module", (50, 120))):
        scores = []
        for seed in seeds:
            for size in sizes:
                graph, host = graphs.planted(kind, int(3000 * scale), 10, size, seed)
                result = spectrum(graph, 5)
                ranks = np.flatnonzero(result.csl[host].sum(axis=0) > 0.5)
                scores += [graphs.jaccard(shape(result, rank).members, host) for rank in ranks]
        print(f"| {kind} | {len(scores)} | {np.mean(np.array(scores) >= 0.9):.0%} |")


def recovery(seeds: range, scale: float) -> None:
    """With the groups and the map hidden, and the nodes shuffled."""

    def hidden(graph):
        bare, old = graphs.anonymous(graph, seeds[0])
        codes = graph.partition.codes[old]
        return bare, [np.flatnonzero(codes == each) for each in np.unique(codes)]

    cases = {
        **{
            f"Migration, kernel `{k}`": hidden(load("migration", kernel=k))
            for k in ("squared", "sum", "product")
        },
        **{name: hidden(load(name)) for name in ("football", "email")},
        "LFR": hidden(load("lfr", seed=seeds[0])),
        **{f"24 blocks in 4, draw {seed}": graphs.nested_blocks(seed) for seed in seeds[:3]},
    }
    print("| Graph | Groups | Places | Matched at 0.7 | At 0.9 |\n|---|---|---|---|---|")
    for title, (graph, truth) in cases.items():
        found = places(spectrum(graph))
        matched = " | ".join(str(graphs.recovered(found, truth, index)) for index in (0.7, 0.9))
        print(f"| {title} | {len(truth)} | {len(found)} | {matched} |", flush=True)


def cost(seeds: range, scale: float) -> None:
    print("| Graph | Edges | Solve | All verdicts | In solves |\n|---|---|---|---|---|")
    for title, make, k in (
        ("Senate", lambda: load("senate"), 100),
        ("Migration", lambda: load("migration"), 100),
        ("DBLP", lambda: load("dblp"), 20),
        *(
            (f"TwoLevel, beads of {size}", lambda size=size: load("twolevel", size=size), 30)
            for size in (100, 316, 1000)
        ),
    ):
        graph, start = make(), time.perf_counter()
        result = spectrum(graph, k)
        solve = time.perf_counter() - start
        findings(result)
        spent = time.perf_counter() - start - solve
        figures = f"{solve:.2f} s | {spent:.2f} s | {spent / solve:.1f}"
        print(f"| {title} | {graph.edge_count:,} | {figures} |", flush=True)


PARTS = {
    "level": level,
    "noise": noise,
    "power": power,
    "hosts": hosts,
    "places": recovery,
    "cost": cost,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--scale", type=float, default=1.3)
    asked = parser.parse_args()
    for part in asked.parts:
        PARTS[part](range(asked.first_seed, asked.first_seed + asked.draws), asked.scale)
        print()
