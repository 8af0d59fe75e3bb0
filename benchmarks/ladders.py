"""How true the levels, the firmness and the word on seeds in different communities are."""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from community_graphs import EGOS, draw_queries, joined_grids, nearest, read_ego, row
from sklearn.datasets import load_digits
from sklearn.metrics import roc_auc_score

from eigenlens.core import Graph, accuracy, find_community, load, spectrum
from eigenlens.core.places import places
from eigenlens.core.sources.networks import unweighted

MODELS = (  # the size of a block at each scale, the last being the graph's; edges a node in each
    ((20, 60, 600), (12, 5, 1.5)),
    ((64, 256, 1024), (13, 4, 1)),
    ((150, 900, 2700), (18, 9, 3)),
    ((800, 2400, 24_000), (10, 3, 1)),
    ((32, 128, 512), (10, 6, 4)),
    ((25, 100, 400, 1600), (18, 7, 2.5, 0.6)),
    ((80, 640), (14, 4)),
    ((300, 900), (9, 2)),
    ((1000,), (3,)),
    ((1000,), (20,)),
)
PARTIES = {"Democrats": "Democrat", "Republicans": "Republican"}  # as a place, and as an attribute
MODERN = 100  # the Congress from which the parties are counted apart


def nested(sizes: tuple[int, ...], degrees: tuple[float, ...], rng: np.random.Generator) -> Graph:
    edges = []
    for size, degree in zip(sizes, degrees, strict=True):
        starts = rng.integers(sizes[-1], size=int(sizes[-1] * degree / 2))
        edges.append([starts, starts - starts % size + rng.integers(size, size=len(starts))])
    return Graph.from_matrix(unweighted(np.hstack(edges).T, sizes[-1]))


def levels(queries: int, rng: np.random.Generator) -> None:
    row("Sizes", "Edges", "Every true level at F1 0.9", "With a level too many")
    row(*["---"] * 4)
    for sizes, degrees in MODELS:
        whole = extra = 0
        for _ in range(queries):
            graph, truths = nested(sizes, degrees, rng), [np.arange(size) for size in sizes[:-1]]
            seeds = rng.choice(np.flatnonzero(graph.degrees()[: sizes[0]]), 2, replace=False)
            found = find_community(graph, seeds).levels
            whole += all(max(accuracy(each, t).f1 for each in found) >= 0.9 for t in truths)
            extra += len(found) > max(len(truths), 1)
        row(", ".join(map(str, sizes)), " + ".join(map(str, degrees)), whole, extra)


def timed_levels(graph: Graph, seeds: np.ndarray) -> tuple[tuple[np.ndarray, ...], float, float]:
    """The levels, and the CPU time of the search and of the levels."""
    start = time.process_time()
    found = find_community(graph, seeds)
    searched = time.process_time()
    return found.levels, searched - start, time.process_time() - searched


def parties(queries: int, rng: np.random.Generator) -> None:
    """Random senators of a random Congress that has a party among its real places."""
    graph = load("senate")
    assert graph.layers is not None
    real = (each for each in places(spectrum(graph)) if each.verdict == "real")
    split = np.unique([each.layer for each in real if each.short_name in PARTIES])
    party = np.array(graph.attributes["party"].names)[graph.attributes["party"].codes]
    results = []
    for number, layer in enumerate(rng.choice(split, queries)):
        congress = np.flatnonzero(graph.layers.codes == layer)
        own, other = (congress[party[congress] == n] for n in rng.permutation([*PARTIES.values()]))
        opposed = number % 4 == 3
        seeds = rng.choice(own, 2, replace=False)
        seeds[1] = rng.choice(other) if opposed else seeds[1]
        found, *times = timed_levels(graph, seeds)
        # A large majority is much like its whole Congress, which must not count as its level.
        inner = [level for level in found if len(level) <= 0.85 * len(congress)]
        known = (own, other) if opposed else (own,)
        f1 = max((accuracy(level, each).f1 for level in inner for each in known), default=0)
        results.append((int(graph.layers.names[layer].split()[0][:-2]), opposed, f1, *times))
    number, opposed, f1, searching, climbing = np.array(results).T
    row("Congresses", "Senators", "Pairs", "A party level at F1 0.8", "At F1 0.7")
    row(*["---"] * 5)
    eras = {"all": number > 0, "before the 100th": number < MODERN, "from it": number >= MODERN}
    for kind, senators in enumerate(("of one party", "one of each")):
        for era, during in eras.items():
            own = f1[during & (opposed == kind)]
            row(era, senators, len(own), *(f"{np.mean(own >= least):.0%}" for least in (0.8, 0.7)))
    print(f"\nThe levels take {climbing.sum() / searching.sum():.1f} times as long as the search.")


def circles(folder: Path, queries: int, rng: np.random.Generator) -> None:
    results = []
    for ego in EGOS:
        graph = read_ego(folder / str(ego))
        for seeds, circle in draw_queries(graph, queries, 2, int(rng.integers(2, 1000))):
            found, *times = timed_levels(graph, seeds)
            best = max(accuracy(level, circle).f1 for level in found)
            results.append((len(circle), len(found[0]), best, *times))
    sizes, smallest, best, searching, climbing = np.array(results).T
    print(f"Median sizes: circle {np.median(sizes):g}, smallest level {np.median(smallest):g}.")
    print(f"The best level has a mean F1 of {best.mean():.3f}.")
    print(f"The levels take {climbing.sum() / searching.sum():.1f} times as long as the search.")


def labelled_graphs(rng: np.random.Generator) -> Iterator[tuple[str, Graph]]:
    for name in ("karate", "football", "email", "lfr"):
        yield name, load(name)
    yield "digits", nearest(*load_digits(return_X_y=True))
    yield "six grids", joined_grids(14, 6, rng)


def words(queries: int, rng: np.random.Generator) -> None:
    row("Graph", "Said of seeds that differ", "Said of seeds that do not", "AUC of firmness")
    row(*["---"] * 4)
    for name, graph in labelled_graphs(rng):
        asked = draw_queries(graph, 4 * queries, 2, int(rng.integers(1000)))
        pairs = zip(asked[::2], asked[1::2], strict=True)
        mixed = [[a[0], b[0]] for (a, known), (b, _) in pairs if b[0] not in known]
        right, wrong, ranked = sum(bool(find_community(graph, s).homes) for s in mixed), 0, []
        for seeds, truth in asked[: 2 * queries]:
            found = find_community(graph, seeds)
            wrong += bool(found.homes)
            if 3 <= (true := np.isin(found.members, truth)).sum() <= len(true) - 3:
                ranked.append(roc_auc_score(true, found.firmness[found.members].round(6)))
        auc = f"{np.mean(ranked):.2f} on {len(ranked)}" if ranked else ""
        row(name, f"{right} of {len(mixed)}", f"{wrong} of {2 * queries}", auc)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, default=20, help="for each model, each a new draw")
    parser.add_argument("--parties", action="store_true", help="only pairs of senators, in all")
    parser.add_argument("--ego", type=Path, help="only the circles in a folder of SNAP's files")
    parser.add_argument("--random-seed", type=int, default=2012)
    options = parser.parse_args()
    queries, rng = options.queries, np.random.default_rng(options.random_seed)
    if options.parties:
        parties(queries, rng)
    elif options.ego:
        circles(options.ego, queries, rng)
    else:
        levels(queries, rng)
        print()
        words(queries, rng)


if __name__ == "__main__":
    main()
